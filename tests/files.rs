//! No command loses a file: an output never replaces an input or another output, and an earlier result is never left
//! to be taken for a new one.

#![cfg(unix)]

#[path = "common/folder.rs"]
mod folder;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::folder::Folder;

const CRAFT: &str = r#"
    import "part";
    create("cdp1802", "cpu");
    create("ram", "ram", #{ size: 256 });
    splice("cpu.memory", "ram.bus");
    load("ram", "code.asm");
    create("multibody", "body", #{ urdf: "body.urdf", step: "100 ms" });
    define_element("dial", #{ variables: #{ level: 0 } });
    create("dial", "dial");
    load_dictionary("commands.xml");
    mission(#{
        epoch: "2030-001T00:00:00", sequences: 2, linger: "1 s", encode: |command| [1],
        deliver: |command| { command_executed(command.tag); command_completed(command.tag); true },
    });"#;

const BODY: &str = r#"<robot name="body"><link name="hub"><inertial><mass value="1"/>
    <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link></robot>"#;

const COMMANDS: &str = r#"<command_dictionary><command_definitions>
    <fsw_command opcode="0x01" stem="NOTHING" class="FSW"/></command_definitions></command_dictionary>"#;

/// The options that give a flight each kind of input.
const INPUTS: &str =
    "--rules rules.txt --monitor monitor.txt --library lib --state state.json --load ram=patch.asm";

/// All that such a flight reads, whether the command line names it or a script does.
const FLIGHT_INPUTS: [&str; 13] = [
    "craft.rhai",
    "part.rhai",
    "code.asm",
    "code.inc",
    "body.urdf",
    "commands.xml",
    "flown.txt",
    "rules.txt",
    "monitor.txt",
    "lib/started.txt",
    "lib/unused.txt",
    "state.json",
    "patch.asm",
];

fn mission() -> Folder {
    Folder::with(&[
        ("craft.rhai", CRAFT),
        ("part.rhai", "// Nothing yet."),
        ("code.asm", " INCL \"code.inc\"\n IDL\n END\n"),
        ("code.inc", " SEQ\n"),
        ("body.urdf", BODY),
        ("commands.xml", COMMANDS),
        ("flown.txt", "R1 NOTHING\nR1 @ACTIVATE(\"started\")\n"),
        ("plain.txt", "R1 NOTHING\n"),
        ("rules.txt", r#"limit("LEVEL", "dial.level", #{ max: 5 });"#),
        (
            "monitor.txt",
            r#"on_change("dial.level", |level| print(level));"#,
        ),
        ("lib/started.txt", "B1 NOTHING\n"),
        ("lib/unused.txt", "B1 NOTHING\n"),
        ("state.json", r#"{"dial.level": 1}"#),
        ("patch.asm", " ORG 80H\n IDL\n END\n"),
        ("waivers.toml", "# None yet.\nwaiver = []\n"),
        ("sub/note", "A folder to go through."),
    ])
}

impl Folder {
    /// Every file with its bytes.
    fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = walkdir::WalkDir::new(self.path())
            .into_iter()
            .map(|entry| entry.unwrap().into_path());
        entries
            .filter(|path| path.is_file())
            .map(|path| (path.clone(), fs::read(path).unwrap()))
            .collect()
    }

    fn has(&self, name: &str) -> bool {
        self.path().join(name).exists()
    }

    #[track_caller]
    fn assert_refused_and_unchanged(&self, command: &str, cause: &str) {
        let before = self.contents();
        let output = self.run(command);
        assert!(
            output.status == 2 && output.err.contains(cause),
            "{command}: {output:#?}"
        );
        assert!(self.contents() == before, "{command} has changed a file");
    }

    /// Makes new names for a file, and gives all that it has.
    fn aliases(&self, name: &str) -> Vec<String> {
        let flat_name = name.replace(['/', '.'], "-");
        let (hard, soft) = (format!("hard-{flat_name}"), format!("soft-{flat_name}"));
        fs::hard_link(self.path().join(name), self.path().join(&hard)).unwrap();
        symlink(name, self.path().join(&soft)).unwrap();
        vec![hard, soft, format!("sub/../{name}"), name.into()]
    }
}

#[test]
fn no_output_of_a_flight_replaces_an_input_by_any_name() {
    let validate = format!("validate . flown.txt {INPUTS}");
    let subject = format!(". --sequence flown.txt {INPUTS}");
    let serve =
        format!("serve . flown.txt {INPUTS} --no-console --tcp 127.0.0.1:0 --for 1s --rate max");
    let commands = [
        (
            validate.clone(),
            &[
                "--report",
                "--junit",
                "--events",
                "--telemetry",
                "--uplink",
                "--save-end",
            ][..],
        ),
        (
            validate,
            &[
                "--save-inputs",
                "--checkpoint-every 1s --checkpoint",
                "--record",
            ],
        ),
        (serve, &["--telemetry", "--save-inputs", "--record"]),
        (
            format!("hunt {subject} --when now()>5"),
            &["--save", "--record"],
        ),
        (
            format!("trace {subject} --instructions cpu"),
            &["--out", "--coverage", "--profile", "--host-time"],
        ),
        (format!("shell {subject}"), &["--record"]),
    ];
    let folder = mission();
    folder.run(&commands[0].0).says(0, &["PASS"]);
    let aliases = FLIGHT_INPUTS.map(|input| folder.aliases(input));
    let mut turn = 0;
    for (command, options) in &commands {
        for option in *options {
            // Each input meets each option, and over the options it has each of its names.
            for names in &aliases {
                let name = &names[turn % names.len()];
                folder.assert_refused_and_unchanged(
                    &format!("{command} {option} {name}"),
                    "will not be overwritten",
                );
                turn += 1;
            }
        }
    }
}

#[test]
fn no_output_of_another_command_replaces_an_input() {
    let folder = mission();
    folder
        .run("validate . plain.txt --save-end end.ckpt")
        .says(0, &[]);
    folder.write(
        "suite/suite.toml",
        b"craft = \"..\"\nwaive = [\"../waivers.toml\"]\n",
    );
    folder.write(
        "suite/a.json",
        br#"{"id": "a", "metadata": {}, "steps": []}"#,
    );
    folder.write(
        "suite/b.rhai",
        br#"create("ram", "ram", #{ size: 256 }); load("ram", "../patch.asm");"#,
    );
    let cases = [
        (
            "validate . plain.txt --waive waivers.toml --junit",
            "waivers.toml",
        ),
        (
            "validate . plain.txt --from end.ckpt --save-end",
            "end.ckpt",
        ),
        (
            "validate . plain.txt --from end.ckpt --checkpoint-every 1s --checkpoint",
            "end.ckpt",
        ),
        (
            "hunt . --sequence plain.txt --from end.ckpt --when now()>5 --save",
            "end.ckpt",
        ),
        ("hunt end.ckpt --for 1s --when now()>5 --save", "end.ckpt"),
        (
            "trace end.ckpt --for 1s --instructions cpu --out",
            "body.urdf",
        ),
        ("asm code.asm --out", "code.inc"),
        ("asm code.asm --listing", "code.asm"),
        ("asm code.asm --symbols", "code.inc"),
        ("exec code.asm --record", "code.asm"),
        ("run craft.rhai --record", "commands.xml"),
        ("test suite --junit", "suite/suite.toml"),
        ("test suite --junit", "suite/a.json"),
        ("test suite --junit", "waivers.toml"),
        ("test suite --junit", "code.inc"),
        ("test suite --junit", "patch.asm"),
    ];
    let mut aliases = BTreeMap::new();
    for (command, input) in cases {
        for name in aliases
            .entry(input)
            .or_insert_with(|| folder.aliases(input))
        {
            folder.assert_refused_and_unchanged(
                &format!("{command} {name}"),
                "will not be overwritten",
            );
        }
    }
}

#[test]
fn two_outputs_are_never_one_file() {
    let folder = mission();
    symlink("out", folder.path().join("link")).unwrap();
    symlink(".", folder.path().join("here")).unwrap();
    let validate = [
        "--report",
        "--junit",
        "--events",
        "--telemetry",
        "--uplink",
        "--save-end",
        "--save-inputs",
        "--record",
    ];
    let commands = [
        ("validate . plain.txt", &validate[..]),
        (
            "validate . plain.txt --checkpoint-every 1s",
            &["--checkpoint", "--save-end", "--report"],
        ),
        (
            "serve . --no-console --tcp 127.0.0.1:0 --for 1s",
            &["--telemetry", "--save-inputs", "--record"],
        ),
        ("hunt . --for 1s --when now()>5", &["--save", "--record"]),
        (
            "trace . --for 1s --instructions cpu",
            &[
                "--out",
                "--coverage",
                "--profile",
                "--host-time",
                "--record",
            ],
        ),
        ("asm code.asm", &["--out", "--listing", "--symbols"]),
    ];
    let mut names = ["out", "sub/../out", "link", "here/out"]
        .into_iter()
        .cycle();
    for (command, options) in commands {
        for (position, first) in options.iter().enumerate() {
            for (second, name) in options[position + 1..].iter().zip(&mut names) {
                folder.assert_refused_and_unchanged(
                    &format!("{command} {first} out {second} {name}"),
                    "two outputs",
                );
            }
        }
    }
    folder.assert_refused_and_unchanged(
        "validate . plain.txt --uplink out --events out.sha256",
        "two outputs",
    );
    folder
        .run("validate . plain.txt --report /dev/null --junit /dev/null")
        .says(0, &[]);
}

#[test]
fn what_a_script_writes_replaces_no_input_and_no_other_output() {
    let folder = mission();
    folder
        .run("validate . plain.txt --save-end end.ckpt")
        .says(0, &[]);
    let writers = [
        r#"save("FILE");"#,
        r#"keep_history(); save_inputs("FILE");"#,
        r#"trace("FILE", #{ instructions: "cpu" });"#,
        r#"coverage("FILE");"#,
        r#"profile("FILE");"#,
        r#"host_time("FILE");"#,
    ];
    let clashes = [
        ("end.ckpt", "--from end.ckpt", "will not be overwritten"),
        (
            "waivers.toml",
            "--waive waivers.toml",
            "will not be overwritten",
        ),
        ("plain.txt", "", "will not be overwritten"),
        ("code.inc", "", "will not be overwritten"),
        ("out", "--events out", "two outputs"),
    ];
    for writer in writers {
        for (file, options, cause) in clashes {
            folder.write("writer.rhai", writer.replace("FILE", file).as_bytes());
            folder.assert_refused_and_unchanged(
                &format!("validate . plain.txt --monitor writer.rhai {options}"),
                cause,
            );
        }
    }
}

#[test]
fn a_trace_does_not_replace_what_is_read_later_even_if_the_error_is_caught() {
    let folder = mission();
    let script = r#"import "craft"; trace("patch.asm", #{ instructions: "cpu" }); run_for("1 s");
        try { load("ram", "patch.asm"); } catch { }"#;
    folder.write("late.rhai", script.as_bytes());
    folder.assert_refused_and_unchanged("run late.rhai", "patch.asm is a source file");
}

#[test]
fn a_script_may_restore_and_save_again_only_what_it_has_saved() {
    let folder = mission();
    folder.write(
        "own.rhai",
        br#"import "craft"; for turn in 0..3 { save("a.ckpt"); save(`${turn}.ckpt`); restore("a.ckpt"); }"#,
    );
    for _ in 0..2 {
        folder.run("run own.rhai").says(0, &[]);
    }
    folder.write(
        "other.rhai",
        br#"restore("a.ckpt"); run_for("1 s"); save("a.ckpt");"#,
    );
    folder.assert_refused_and_unchanged("run other.rhai", "a.ckpt is a source file");
}

#[test]
fn an_option_whose_file_is_forgotten_does_not_take_a_sequence() {
    let folder = mission();
    folder.write("first.seqn", b"R1 NOTHING\n");
    folder.assert_refused_and_unchanged(
        "validate . --junit first.seqn plain.txt",
        "first.seqn is a source file",
    );
}

#[test]
fn the_file_that_standard_output_goes_to_is_an_output() {
    let folder = mission();
    for (report, status) in [("log", 2), ("/dev/stdout", 0)] {
        let log = fs::File::create(folder.path().join("log")).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_flatsat"));
        command
            .current_dir(folder.path())
            .args(["validate", ".", "plain.txt", "--junit", report])
            .stdout(log);
        assert_eq!(
            command.output().unwrap().status.code(),
            Some(status),
            "{report}"
        );
    }
}

#[test]
fn a_campaign_takes_only_a_new_or_empty_folder() {
    let folder = mission();
    folder.write(
        "c.rhai",
        br#"campaign(#{ craft: ".", sequences: "plain.txt" });"#,
    );
    for (number, name) in [
        "runs.csv",
        "runs.jsonl",
        "summary.html",
        "slurm/job.sh",
        "notes",
    ]
    .iter()
    .enumerate()
    {
        folder.write(&format!("{number}/{name}"), b"precious");
        folder.assert_refused_and_unchanged(
            &format!("campaign c.rhai --out {number}"),
            "holds other files",
        );
    }
    fs::create_dir(folder.path().join("empty")).unwrap();
    folder.run("campaign c.rhai --out empty").says(0, &["PASS"]);
    fs::remove_file(folder.path().join("empty/runs.csv")).unwrap();
    symlink("../plain.txt", folder.path().join("empty/runs.csv")).unwrap();
    folder.assert_refused_and_unchanged("campaign c.rhai --out empty", "is a source file");
}

const RESULTS: &str = "--uplink load.bin --report page.html --junit junit.xml --save-end end.ckpt";
const RESULT_FILES: [&str; 5] = [
    "load.bin",
    "load.bin.sha256",
    "page.html",
    "junit.xml",
    "end.ckpt",
];

#[test]
fn an_earlier_uplink_is_set_aside_by_any_run_that_does_not_pass() {
    let runs = [
        ("plain.txt --rules rules.txt --poke dial.level=9", 1),
        ("plain.txt --for 500ms", 1),
        ("missing.txt", 2),
        ("plain.txt --for soon", 2),
        ("plain.txt --report twice --junit twice", 2),
    ];
    for (arguments, status) in runs {
        let folder = mission();
        folder
            .run("validate . plain.txt --uplink load.bin")
            .says(0, &[]);
        let uplink = folder.read("load.bin");
        folder
            .run(&format!("validate . {arguments} --uplink load.bin"))
            .says(status, &["is now load.bin.superseded"]);
        assert!(
            !folder.has("load.bin") && !folder.has("load.bin.sha256"),
            "{arguments}"
        );
        assert_eq!(folder.read("load.bin.superseded"), uplink);
    }
}

#[test]
fn no_earlier_result_outlives_an_input_error_or_a_kill() {
    for wrong_input in [Some("missing.txt"), Some("--misspelt"), None] {
        let folder = mission();
        folder
            .run(&format!("validate . plain.txt {RESULTS}"))
            .says(0, &[]);
        if let Some(wrong_input) = wrong_input {
            folder
                .run(&format!("validate . {wrong_input} {RESULTS}"))
                .says(2, &[wrong_input]);
        } else {
            folder.write("endless.rhai", b"loop { blob(1000000); }");
            let mut command = Command::new(env!("CARGO_BIN_EXE_flatsat"));
            command
                .args(format!("validate . plain.txt --monitor endless.rhai {RESULTS}").split(' '));
            let mut child = command
                .current_dir(folder.path())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            let deadline = Instant::now() + Duration::from_secs(60);
            while RESULT_FILES.iter().any(|name| folder.has(name)) && Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(10));
            }
            child.kill().unwrap();
            child.wait().unwrap();
        }
        for name in RESULT_FILES {
            assert!(
                !folder.has(name) && folder.has(&format!("{name}.superseded")),
                "{name}"
            );
        }
    }
}

#[test]
fn a_command_line_that_cannot_be_parsed_sets_no_input_aside() {
    let folder = mission();
    folder
        .run("validate . plain.txt --save-end end.ckpt")
        .says(0, &[]);
    folder.assert_refused_and_unchanged(
        "validate . --misspelt --from=end.ckpt --save-end end.ckpt",
        "--misspelt",
    );
}

#[test]
fn a_pass_replaces_earlier_results_and_leaves_nothing_aside() {
    let folder = mission();
    folder.write("load.bin.superseded", b"precious");
    folder
        .run(&format!("validate . plain.txt {RESULTS}"))
        .passes();
    let names = Vec::from_iter(folder.contents().into_keys());
    let uplink = folder.path().join("load.bin");
    fs::set_permissions(&uplink, fs::Permissions::from_mode(0o600)).unwrap();
    folder
        .run(&format!("validate . plain.txt {RESULTS}"))
        .passes();
    assert_eq!(Vec::from_iter(folder.contents().into_keys()), names);
    assert_eq!(folder.read("load.bin.superseded"), b"precious");
    assert_eq!(
        uplink.metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[test]
fn only_what_is_evidently_an_earlier_result_is_set_aside() {
    let folder = mission();
    for name in RESULT_FILES {
        folder.write(name, b"precious");
    }
    folder
        .assert_refused_and_unchanged(&format!("validate . missing.txt {RESULTS}"), "missing.txt");
}

#[test]
fn an_earlier_result_that_a_script_reads_is_put_back() {
    let folder = mission();
    folder
        .run("validate . plain.txt --uplink load.bin")
        .says(0, &[]);
    folder.write(
        "reader.rhai",
        br#"load("ram", "load.bin", #{ format: "raw" });"#,
    );
    let command = "validate . plain.txt --monitor reader.rhai --uplink load.bin";
    folder.assert_refused_and_unchanged(command, "load.bin is a source file");
}
