//! The verdict of a `serve` that is quit.

use serde_json::Value as Json;

use crate::folder::{Folder, Output};

/// `OPEN` starts a flow that lasts until `SHUT`.
const CRAFT: &str = r#"
    define_element("valve", #{ variables: #{ open: false } });
    create("valve", "valve");
    define_command("OPEN");
    define_command("SHUT");
    mission(#{
        epoch: "2030-001T00:00:00", linger: "5 s", encode: |command| [if command.stem == "OPEN" { 1 } else { 0 }],
        deliver: |command| { poke("valve.open", command.bytes[0] == 1); command_executed(command.tag); true },
    });
    at_most("LEFT_OPEN", flag("valve.open"), "100 s");"#;

#[test]
fn it_passes_only_once_nothing_is_left_undone() {
    let cases = [
        ("--at 1s", "pass"),
        ("--at 1s --for 1h", "pass"),
        ("--at 1s --fault valve.open.bit0@1h", "incomplete"),
        ("both.seqn --at 5s", "incomplete"),
        ("both.seqn --at 12s", "incomplete"),
        ("both.seqn --at 20s", "pass"),
        ("both.seqn --at 5s --for 5s", "incomplete"),
        ("open.seqn --at 20s", "incomplete"),
        ("open.seqn --at 200s", "fail"),
    ];
    let folder = Folder::with(&[
        ("craft.rhai", CRAFT),
        ("both.seqn", "R1 OPEN\nR10 SHUT\n"),
        ("open.seqn", "R1 OPEN\n"),
    ]);
    for (arguments, verdict) in cases {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_flatsat"));
        command
            .args(format!("serve . {arguments} --json --no-console --tcp 127.0.0.1:0").split(' '));
        let output = Output::from(
            command
                .current_dir(folder.path())
                .write_stdin("quit\n")
                .output()
                .unwrap(),
        );
        let report: Json = output.json();
        assert_eq!(
            (&report["verdict"], output.status),
            (&verdict.into(), i32::from(verdict != "pass")),
            "{arguments}"
        );
    }
}
