//! Tests that the results of an earlier run are *set aside* when a new run starts. They are renamed
//! to end with `.superseded`, so that nobody takes them for new results if this run fails.
//!
//! `craft_folder` is a scratch folder with a small craft. Its sequence `plain.txt` has one command,
//! at 1 s, and its `rules.txt` limits `dial.level` to 5. An *uplink* file has the bytes of a
//! sequence's commands, ready to be sent.
//!
//! `passes` asserts that a command succeeded with no warning, and returns what it printed. `says`
//! asserts a command's exit status, and that its output has each of the given texts.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, Instant};

use crate::folder::{FAILED, Folder, REFUSED};
use crate::{all_files, assert_refused_and_unchanged, craft_folder, craft_folder_with_checkpoint};

const RESULT_OPTIONS: &str =
    "--uplink load.bin --report page.html --junit junit.xml --save-end end.ckpt";

/// The files that those options write.
const RESULT_FILES: [&str; 5] = [
    "load.bin",
    "load.bin.sha256",
    "page.html",
    "junit.xml",
    "end.ckpt",
];

fn exists(folder: &Folder, name: &str) -> bool {
    folder.path().join(name).exists()
}

fn pass_and_write_results(folder: &Folder) {
    folder
        .run(&format!("validate . plain.txt {RESULT_OPTIONS}"))
        .passes();
}

#[track_caller]
fn assert_all_set_aside(folder: &Folder) {
    for name in RESULT_FILES {
        assert!(!exists(folder, name), "{name}");
        assert!(exists(folder, &format!("{name}.superseded")), "{name}");
    }
}

#[test]
fn an_earlier_uplink_is_set_aside_by_any_run_that_does_not_pass() {
    for (arguments, status) in [
        ("plain.txt --rules rules.txt --poke dial.level=9", FAILED),
        ("plain.txt --for 500ms", FAILED),
        ("missing.txt", REFUSED),
        ("plain.txt --for soon", REFUSED),
        ("plain.txt --report twice --junit twice", REFUSED),
    ] {
        let folder = craft_folder();
        folder
            .run("validate . plain.txt --uplink load.bin")
            .assert_succeeded(&[]);
        let earlier_uplink = folder.read("load.bin");
        folder
            .run(&format!("validate . {arguments} --uplink load.bin"))
            .says(status, &["is now load.bin.superseded"]);
        assert!(!exists(&folder, "load.bin"), "{arguments}");
        assert!(!exists(&folder, "load.bin.sha256"), "{arguments}");
        assert_eq!(folder.read("load.bin.superseded"), earlier_uplink);
    }
}

#[test]
fn no_earlier_result_outlives_an_input_error() {
    for wrong_input in ["missing.txt", "--misspelt"] {
        let folder = craft_folder();
        pass_and_write_results(&folder);
        folder
            .run(&format!("validate . {wrong_input} {RESULT_OPTIONS}"))
            .assert_refused(&[wrong_input]);
        assert_all_set_aside(&folder);
    }
}

#[test]
fn no_earlier_result_outlives_a_kill() {
    let folder = craft_folder();
    pass_and_write_results(&folder);
    folder.write("endless.rhai", b"loop { blob(1000000); }");
    let command = format!("validate . plain.txt --monitor endless.rhai {RESULT_OPTIONS}");
    let mut process = folder.command(&command).spawn().unwrap();
    let deadline = Instant::now() + Duration::from_secs(60);
    while RESULT_FILES.iter().any(|name| exists(&folder, name)) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    process.kill().unwrap();
    process.wait().unwrap();
    assert_all_set_aside(&folder);
}

#[test]
fn a_command_line_that_cannot_be_parsed_sets_no_input_aside() {
    let folder = craft_folder_with_checkpoint();
    let command = "validate . --misspelt --from=end.ckpt --save-end end.ckpt";
    assert_refused_and_unchanged(&folder, command, "--misspelt");
}

#[test]
fn a_pass_replaces_earlier_results_and_leaves_nothing_aside() {
    const OWNER_ONLY: u32 = 0o600;
    let folder = craft_folder();
    folder.write("load.bin.superseded", b"precious");
    pass_and_write_results(&folder);
    let paths = || all_files(&folder).into_keys().collect::<Vec<_>>();
    let paths_before = paths();
    let uplink = folder.path().join("load.bin");
    fs::set_permissions(&uplink, fs::Permissions::from_mode(OWNER_ONLY)).unwrap();

    pass_and_write_results(&folder);
    assert_eq!(paths(), paths_before);
    assert_eq!(folder.read_text("load.bin.superseded"), "precious");
    assert_eq!(
        uplink.metadata().unwrap().permissions().mode() & 0o777,
        OWNER_ONLY
    );
}

#[test]
fn only_what_is_evidently_an_earlier_result_is_set_aside() {
    let folder = craft_folder();
    for name in RESULT_FILES {
        folder.write(name, b"precious");
    }
    assert_refused_and_unchanged(
        &folder,
        &format!("validate . missing.txt {RESULT_OPTIONS}"),
        "missing.txt",
    );
}

#[test]
fn an_earlier_result_that_a_script_reads_is_put_back() {
    let folder = craft_folder();
    folder
        .run("validate . plain.txt --uplink load.bin")
        .assert_succeeded(&[]);
    folder.write(
        "reader.rhai",
        br#"load("ram", "load.bin", #{ format: "raw" });"#,
    );
    let command = "validate . plain.txt --monitor reader.rhai --uplink load.bin";
    assert_refused_and_unchanged(&folder, command, "load.bin is a source file");
}
