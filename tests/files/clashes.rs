//! Tests that an output is refused if it is the same file as an input or another output, by
//! whatever path it is named.
//!
//! `craft_folder` is a scratch folder with a small craft, and with every input file that is named
//! here. Its sequences are `plain.txt` and `starting.txt`, of which the second starts
//! `lib/started.txt`. `assert_refused_and_unchanged` asserts that a command is refused with the
//! given words, and changes no file.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;

use crate::folder::{Folder, REFUSED, SUCCEEDED};
use crate::{assert_refused_and_unchanged, craft_folder, craft_folder_with_checkpoint};

const IS_AN_INPUT: &str = "will not be overwritten";
const IS_ANOTHER_OUTPUT: &str = "two outputs";

/// The options that give a flight each kind of input.
const INPUT_OPTIONS: &str =
    "--rules rules.txt --monitor monitor.txt --library lib --state state.json --load ram=patch.asm";

/// All that such a flight reads, whether the command line names it or a script does.
const FLIGHT_INPUTS: [&str; 13] = [
    "craft.rhai",
    "part.rhai",
    "code.asm",
    "code.inc",
    "body.urdf",
    "commands.xml",
    "starting.txt",
    "rules.txt",
    "monitor.txt",
    "lib/started.txt",
    "lib/unused.txt",
    "state.json",
    "patch.asm",
];

// The options that name the outputs of each command.
const VALIDATE_OUTPUTS: &[&str] = &[
    "--report",
    "--junit",
    "--events",
    "--telemetry",
    "--uplink",
    "--save-end",
    "--save-inputs",
    "--record",
];
const SERVE_OUTPUTS: &[&str] = &["--telemetry", "--save-inputs", "--record"];
const HUNT_OUTPUTS: &[&str] = &["--save", "--record"];
const TRACE_OUTPUTS: &[&str] = &[
    "--out",
    "--coverage",
    "--profile",
    "--host-time",
    "--record",
];

/// Makes a hard and a symbolic link to a file, and gives four paths that all lead to it.
fn make_aliases(folder: &Folder, name: &str) -> [String; 4] {
    let flat_name = name.replace(['/', '.'], "-");
    let hard_link = format!("hard-{flat_name}");
    let symbolic_link = format!("soft-{flat_name}");
    fs::hard_link(folder.path().join(name), folder.path().join(&hard_link)).unwrap();
    symlink(name, folder.path().join(&symbolic_link)).unwrap();
    [
        hard_link,
        symbolic_link,
        format!("sub/../{name}"),
        name.into(),
    ]
}

#[test]
fn no_output_of_a_flight_replaces_an_input_by_any_name() {
    let validate = format!("validate . starting.txt {INPUT_OPTIONS}");
    let serve = format!(
        "serve . starting.txt {INPUT_OPTIONS} --no-console --tcp 127.0.0.1:0 --for 1s --rate max"
    );
    let flight = format!(". --sequence starting.txt {INPUT_OPTIONS}");
    let commands_and_outputs = [
        (validate.clone(), VALIDATE_OUTPUTS),
        (
            format!("{validate} --checkpoint-every 1s"),
            &["--checkpoint"],
        ),
        (serve, SERVE_OUTPUTS),
        (format!("hunt {flight} --when now()>5"), HUNT_OUTPUTS),
        (format!("trace {flight} --instructions cpu"), TRACE_OUTPUTS),
        (format!("shell {flight}"), &["--record"]),
    ];
    let folder = craft_folder();
    folder.run(&validate).assert_succeeded(&["PASS"]);
    let aliases_of_inputs = FLIGHT_INPUTS.map(|input| make_aliases(&folder, input));

    // Each input is tried with each option, but by only one of its aliases, which keeps the test
    // short. The aliases take turns.
    let mut run_count = 0;
    for (command, options) in &commands_and_outputs {
        for option in *options {
            for aliases in &aliases_of_inputs {
                let alias = &aliases[run_count % aliases.len()];
                assert_refused_and_unchanged(
                    &folder,
                    &format!("{command} {option} {alias}"),
                    IS_AN_INPUT,
                );
                run_count += 1;
            }
        }
    }
}

#[test]
fn no_output_of_another_command_replaces_an_input() {
    let folder = craft_folder_with_checkpoint();
    let suite = "craft = \"..\"\nwaive = [\"../waivers.toml\"]\n";
    let empty_sequence = r#"{"id": "a", "metadata": {}, "steps": []}"#;
    let script = r#"create("ram", "ram", #{ size: 256 }); load("ram", "../patch.asm");"#;
    folder.write("suite/suite.toml", suite.as_bytes());
    folder.write("suite/a.json", empty_sequence.as_bytes());
    folder.write("suite/b.rhai", script.as_bytes());

    // Each command ends with an option that names an output. The second item of its pair is a file
    // that the command reads, which the test then gives to that option.
    let commands_and_inputs = [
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
    let mut aliases_by_input = BTreeMap::new();
    for (command, input) in commands_and_inputs {
        let aliases = aliases_by_input
            .entry(input)
            .or_insert_with(|| make_aliases(&folder, input));
        for alias in aliases {
            assert_refused_and_unchanged(&folder, &format!("{command} {alias}"), IS_AN_INPUT);
        }
    }
}

#[test]
fn two_outputs_are_never_one_file() {
    let folder = craft_folder();
    symlink("out", folder.path().join("link")).unwrap();
    symlink(".", folder.path().join("here")).unwrap();
    let mut aliases_of_out = ["out", "sub/../out", "link", "here/out"]
        .into_iter()
        .cycle();
    let commands_and_outputs = [
        ("validate . plain.txt", VALIDATE_OUTPUTS),
        (
            "validate . plain.txt --checkpoint-every 1s",
            &["--checkpoint", "--save-end", "--report"],
        ),
        (
            "serve . --no-console --tcp 127.0.0.1:0 --for 1s",
            SERVE_OUTPUTS,
        ),
        ("hunt . --for 1s --when now()>5", HUNT_OUTPUTS),
        ("trace . --for 1s --instructions cpu", TRACE_OUTPUTS),
        ("asm code.asm", &["--out", "--listing", "--symbols"]),
    ];
    for (command, options) in commands_and_outputs {
        for (index, first_option) in options.iter().enumerate() {
            for second_option in &options[index + 1..] {
                let alias = aliases_of_out.next().unwrap();
                let command = format!("{command} {first_option} out {second_option} {alias}");
                assert_refused_and_unchanged(&folder, &command, IS_ANOTHER_OUTPUT);
            }
        }
    }
}

#[test]
fn the_checksum_beside_an_uplink_is_an_output_too() {
    let command = "validate . plain.txt --uplink out --events out.sha256";
    assert_refused_and_unchanged(&craft_folder(), command, IS_ANOTHER_OUTPUT);
}

#[test]
fn a_device_can_take_any_number_of_outputs() {
    craft_folder()
        .run("validate . plain.txt --report /dev/null --junit /dev/null")
        .assert_succeeded(&[]);
}

#[test]
fn what_a_script_writes_replaces_no_input_and_no_other_output() {
    let folder = craft_folder_with_checkpoint();
    for writer in [
        r#"save("FILE");"#,
        r#"keep_history(); save_inputs("FILE");"#,
        r#"trace("FILE", #{ instructions: "cpu" });"#,
        r#"coverage("FILE");"#,
        r#"profile("FILE");"#,
        r#"host_time("FILE");"#,
    ] {
        let assert_cannot_write = |file: &str, options: &str, cause: &str| {
            folder.write("writer.rhai", writer.replace("FILE", file).as_bytes());
            let command = format!("validate . plain.txt --monitor writer.rhai {options}");
            assert_refused_and_unchanged(&folder, &command, cause);
        };
        assert_cannot_write("end.ckpt", "--from end.ckpt", IS_AN_INPUT);
        assert_cannot_write("waivers.toml", "--waive waivers.toml", IS_AN_INPUT);
        assert_cannot_write("plain.txt", "", IS_AN_INPUT);
        assert_cannot_write("code.inc", "", IS_AN_INPUT);
        assert_cannot_write("out", "--events out", IS_ANOTHER_OUTPUT);
    }
}

#[test]
fn a_trace_does_not_replace_what_is_read_later_even_if_the_error_is_caught() {
    let folder = craft_folder();
    let script = r#"
        import "craft";
        trace("patch.asm", #{ instructions: "cpu" });
        run_for("1 s");
        try { load("ram", "patch.asm"); } catch { }"#;
    folder.write("late.rhai", script.as_bytes());
    assert_refused_and_unchanged(&folder, "run late.rhai", "patch.asm is a source file");
}

#[test]
fn a_script_may_restore_and_save_again_only_what_it_has_saved() {
    let folder = craft_folder();
    let saving_first = r#"
        import "craft";
        for turn in 0..3 { save("a.ckpt"); save(`${turn}.ckpt`); restore("a.ckpt"); }"#;
    folder.write("saving_first.rhai", saving_first.as_bytes());
    // The second run finds the files of the first.
    for _ in 0..2 {
        folder.run("run saving_first.rhai").assert_succeeded(&[]);
    }

    let restoring_first = r#"restore("a.ckpt"); run_for("1 s"); save("a.ckpt");"#;
    folder.write("restoring_first.rhai", restoring_first.as_bytes());
    assert_refused_and_unchanged(
        &folder,
        "run restoring_first.rhai",
        "a.ckpt is a source file",
    );
}

#[test]
fn an_output_option_that_lacks_its_file_does_not_overwrite_the_sequence_after_it() {
    let folder = craft_folder();
    folder.write("first.seqn", b"R1 NOTHING\n");
    assert_refused_and_unchanged(
        &folder,
        "validate . --junit first.seqn plain.txt",
        "first.seqn is a source file",
    );
}

#[test]
fn the_file_that_standard_output_goes_to_is_an_output() {
    let folder = craft_folder();
    let status_with_junit_in = |file: &str| {
        let log = fs::File::create(folder.path().join("log")).unwrap();
        let mut command = folder.command(&format!("validate . plain.txt --junit {file}"));
        command.stdout(log).output().unwrap().status.code()
    };
    assert_eq!(status_with_junit_in("log"), Some(REFUSED));
    assert_eq!(status_with_junit_in("/dev/stdout"), Some(SUCCEEDED));
}

const CAMPAIGN: &[u8] = br#"campaign(#{ craft: ".", sequences: "plain.txt" });"#;

#[test]
fn a_campaign_takes_no_folder_that_has_other_files() {
    let folder = craft_folder();
    folder.write("campaign.rhai", CAMPAIGN);
    let names = [
        "runs.csv",
        "runs.jsonl",
        "summary.html",
        "slurm/job.sh",
        "notes",
    ];
    for (index, name) in names.iter().enumerate() {
        folder.write(&format!("out{index}/{name}"), b"precious");
        let command = format!("campaign campaign.rhai --out out{index}");
        assert_refused_and_unchanged(&folder, &command, "holds other files");
    }
}

#[test]
fn a_campaign_takes_an_empty_folder_but_follows_no_link_to_an_input() {
    let folder = craft_folder();
    folder.write("campaign.rhai", CAMPAIGN);
    fs::create_dir(folder.path().join("out")).unwrap();
    let command = "campaign campaign.rhai --out out";
    folder.run(command).assert_succeeded(&["PASS"]);

    let table = folder.path().join("out/runs.csv");
    fs::remove_file(&table).unwrap();
    symlink("../plain.txt", &table).unwrap();
    assert_refused_and_unchanged(&folder, command, "is a source file");
}
