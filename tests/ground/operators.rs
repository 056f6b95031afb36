//! Tests of the files that operators give a flight and take from it: `--state` and `--uplink`.
//!
//! A *flight* is a run of `flatsat validate`. Its *starting state* is the values that `--state`
//! gives to the craft's variables after the boot. The *uplink* file has the bytes of the commands,
//! ready to be sent. In a sequence, `R5` is 5 s after the step above. `says` asserts a command's
//! exit status, and that its output has each of the given texts.

use sha2::{Digest, Sha256};

use crate::Folder;
use crate::folder::FAILED;

#[test]
fn the_starting_state_comes_from_json_or_from_the_last_packets() {
    let state = r#"{
        "recorder": {"mode": "record", "tape": 100},
        "power.recorder": true,
        "power.heater_a": 1,
        "platform.cone": 120
    }"#;
    let monitor = r#"at("1 s", || {
        print(`heater ${peek("power.heater_a")}, cone ${peek("platform.cone")};`);
        print(`mode ${peek("recorder.mode")}, tape ${peek("recorder.tape")};`);
    });"#;
    let folder = Folder::with(&[("state.json", state), ("show.rhai", monitor)]);
    let fly = |options| {
        folder.run(&format!(
            "validate galileo --for 3s --monitor show.rhai {options}"
        ))
    };
    fly("--state state.json --telemetry last.pkts")
        .assert_succeeded(&["heater 1, cone 120.0;", "mode record, tape 101.0;"]);
    // The first flight's last packet showed the tape at about 102.9 s.
    fly("--state last.pkts").assert_succeeded(&["heater 1, cone 120.0;", "mode record, tape 103."]);
}

#[test]
fn a_state_that_cannot_be_set_is_refused_by_line() {
    let state = r#"{
        "power.heater": 1,
        "power.watts": 1,
        "recorder": {
            "mode": "REWIND"
        }
    }"#;
    let output =
        Folder::with(&[("state.json", state)]).run("validate galileo --for 1s --state state.json");
    output.assert_refused(&["state.json:2", "heater_a"]);
    output.assert_refused(&["state.json:3", "only be read"]);
    output.assert_refused(&["state.json:5", "REWIND"]);
}

#[test]
fn a_checkpoint_is_no_starting_state() {
    let folder = Folder::with(&[]);
    folder
        .run("validate galileo --for 1s --save-end end")
        .assert_succeeded(&[]);
    folder
        .run("validate galileo --for 1s --state end")
        .assert_refused(&["is a checkpoint", "--from"]);
}

#[test]
fn the_uplink_file_has_the_bytes_that_the_radio_sent() {
    const BYTES_PER_COMMAND: usize = 20;
    let print_each_byte =
        r#"on_change(["uplink.sent", "uplink.last_sent"], |seen| print(seen[1]));"#;
    let folder = Folder::with(&[
        ("a.seqn", "R1 NO_OP\nR1 NO_OP\nR1 NO_OP"),
        ("b.seqn", "R2 SAFE\nR2 SAFE"),
        ("listen.rhai", print_each_byte),
    ]);
    let output = folder.run("validate cassini a.seqn b.seqn --monitor listen.rhai --uplink up.bin");
    let sent: Vec<u8> = output
        .err
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    let saved = folder.read("up.bin");
    // The two sequences have five commands between them.
    assert_eq!(saved.len(), 5 * BYTES_PER_COMMAND);
    assert_eq!(saved, sent);

    let checksum: String = Sha256::digest(&saved)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    assert_eq!(
        folder.read_text("up.bin.sha256"),
        format!("{checksum}  up.bin\n")
    );
}

#[test]
fn the_uplink_file_is_written_only_if_the_flight_passes() {
    let folder = Folder::with(&[
        ("breaks_a_rule.seqn", "R1 CAMERA_SHUTTER 5"),
        ("takes_4_s.seqn", "R2 SAFE\nR2 SAFE"),
    ]);
    folder
        .run("validate cassini breaks_a_rule.seqn --uplink up.bin")
        .says(FAILED, &["up.bin was not written"]);
    folder
        .run("validate cassini takes_4_s.seqn --for 3s --uplink up.bin")
        .says(FAILED, &["INCOMPLETE", "up.bin was not written"]);
    assert!(!folder.path().join("up.bin").exists());
}

#[test]
fn an_uplink_file_is_refused_if_the_times_are_jittered() {
    Folder::with(&[])
        .run("validate galileo a.seqn --uplink a.bin --jitter 1s..2s")
        .assert_refused(&["--uplink", "--jitter"]);
}

#[test]
fn no_result_replaces_a_file_that_the_flight_has_read() {
    let files = [
        ("a.seqn", r#"R1 @ACTIVATE("b")"#),
        ("lib/b.seqn", "R1 NO_OP"),
        ("state.json", "{}"),
        ("rules.rhai", r#"import "module";"#),
        ("module.rhai", ""),
    ];
    let folder = Folder::with(&files);
    let flight = "galileo a.seqn --library lib --state state.json --rules rules.rhai --for 1s";
    for command in [
        "validate --events lib/b.seqn",
        "validate --report state.json",
        "validate --junit module.rhai",
        "serve --telemetry state.json",
    ] {
        folder
            .run(&format!("{command} {flight}"))
            .assert_refused(&["is a source file"]);
    }
    for (name, text) in files {
        assert_eq!(folder.read_text(name), text, "{name}");
    }
}
