//! Tests `save` and `restore`, and the checkpoint files of every version of the format.
//!
//! A *checkpoint* is a file that holds a whole craft at one instant. A *digest* is a hash of a
//! craft's whole state. `counter()` is a scratch folder with an 1802 computer. Its program,
//! `COUNTER`, adds one to the byte `COUNT` (at 0x100) and to R7 every 10 µs. The store has the
//! label `KEEP`, on line 5, and first runs at 13,125 ns.
//!
//! `check_script` runs a Rhai script, and asserts that the script's own assertions hold.
//! `check_on_craft` does so after building the folder's craft and starting its history.
//! `assert_ends` asserts the exit status, and that the messages have each of the given texts.

use std::path::Path;
use std::process::Command;

use crate::bench::{Bench, FLATSAT, INPUT_ERROR};
use crate::support::{COUNTER, counter};

/// A script that adds to the counter one of everything that a checkpoint must hold, and saves it:
/// scripted elements with timers and random numbers, a message under way, monitors with captured
/// variables and a running timer, a repeating event, and a breakpoint.
const BUILD_AND_SAVE: &str = r#"
    import "craft";
    const STEP = 2;
    fn twice(number) { number * global::STEP }
    define_element("ticker", #{
        variables: #{ ticks: 0 },
        outputs: #{ out: "pulse" },
        start: || repeat_timer("tick", "30 us"),
        timers: #{ tick: || { this.ticks += 1 + (random() * 3.0).to_int(); send("out"); } },
    });
    define_element("listener", #{
        inputs: #{ input: #{ type: "pulse", receive: || print(`heard at ${now()}`) } },
    });
    create("ticker", "ticker");
    create("listener", "listener");
    splice("ticker.out", "listener.input", #{ latency: "25 us" });
    let calls = 0;
    on_change("ticker.ticks", |ticks| { calls += 1; print(`${ticks} ${twice(calls)}`) });
    on_condition((value("ram.data[COUNT]") > 5).held_for("60 us"), || print(`held at ${now()}`));
    every("70 us", || poke("cpu.r[9]", calls));
    break_at("cpu", "KEEP", `peek("cpu.d") == 17`);
    run_for("100 us");
    print("saved");
    save("a.ckpt");
"#;

const RUN_ON: &str = r#"run_for("100 us"); print(now()); print(digest()); print(last_stop());"#;

#[test]
fn scripted_elements_monitors_events_and_messages_in_flight_go_on_in_a_new_process() {
    let bench = counter();
    let unbroken = bench.check_script(&format!("{BUILD_AND_SAVE}{RUN_ON}"));
    // The pulse of the tick at 90 µs takes 25 µs, so it is under way at the save. The count passes
    // 5 at 63,125 ns, so the condition's 60 µs end after the save too.
    unbroken.assert_says(&["heard at 115000", "held at 123125", "(KEEP, a.asm:5)"]);
    let (_, printed_after_the_save) = unbroken.stdout.split_once("saved\n").unwrap();

    // The checkpoint needs none of the craft's files.
    std::fs::remove_file(bench.path("a.asm")).unwrap();
    std::fs::remove_file(bench.path("craft.rhai")).unwrap();
    let restored = bench.check_script(&format!(r#"restore("a.ckpt"); {RUN_ON}"#));
    assert_eq!(restored.stdout, printed_after_the_save);
}

#[test]
fn a_damaged_checkpoint_is_refused_and_the_craft_is_untouched() {
    let bench = counter();
    bench.check_on_craft(r#"run_for("1 ms"); save("a.ckpt");"#);
    let good = std::fs::read(bench.path("a.ckpt")).unwrap();
    let middle = good.len() / 2;

    let mut altered = good.clone();
    altered[middle] = !good[middle];

    // The version's number is the byte that follows its key.
    let key = b"version";
    let key_position = good
        .windows(key.len())
        .position(|bytes| bytes == key)
        .unwrap();
    let mut later_version = good.clone();
    later_version[key_position + key.len()] = 9;

    let assert_refused = |bytes: &[u8], cause: &str| {
        std::fs::write(bench.path("a.ckpt"), bytes).unwrap();
        let caught = bench.check_on_craft(
            r#"run_for("2 ms");
            let digest_before = digest();
            try { restore("a.ckpt"); } catch (error) { print(error); }
            assert_equal(digest(), digest_before);
            // The history is still there too.
            step_back("cpu", 5);"#,
        );
        caught.assert_says(&["a.ckpt", cause]);
        let uncaught = bench.run_script(r#"restore("a.ckpt");"#);
        uncaught.assert_ends(INPUT_ERROR, &["a.rhai:1", cause]);
    };
    assert_refused(b"", "it is empty");
    assert_refused(b"print(1);", "not a Flatsat checkpoint");
    assert_refused(&good[..middle], "cut short");
    assert_refused(&good[..good.len() - 1], "cut short");
    assert_refused(&altered, "altered");
    assert_refused(&later_version, "format version 9");
}

#[test]
fn a_save_that_cannot_be_finished_leaves_the_old_file_whole() {
    let bench = Bench::empty();
    bench.check_script(r#"import "balloon"; save("a.ckpt");"#);
    let old_file = std::fs::read(bench.path("a.ckpt")).unwrap();
    bench.write("a.rhai", r#"import "galileo"; save("a.ckpt");"#);

    // Runs the script under a limit on the size of files, and returns its exit status.
    let save_with_size_limit = |shell_setup: &str| {
        let shell_script =
            format!(r#"{shell_setup} ulimit -c 0; ulimit -f 8; exec "$0" run a.rhai"#);
        let mut command = Command::new("sh");
        command
            .current_dir(bench.path(""))
            .args(["-c", &shell_script, FLATSAT]);
        Bench::finish(command, "").status
    };
    // If the limit's signal is ignored, the write fails as it does on a full disk.
    assert_eq!(save_with_size_limit("trap '' XFSZ;"), Some(INPUT_ERROR));
    assert_eq!(std::fs::read(bench.path("a.ckpt")).unwrap(), old_file);
    // Otherwise the signal kills the process.
    assert_eq!(save_with_size_limit(""), None);
    assert_eq!(std::fs::read(bench.path("a.ckpt")).unwrap(), old_file);
}

#[test]
fn a_save_does_not_overwrite_another_kind_of_file() {
    let bench = counter();
    let output = bench.run_on_craft(r#"save("a.asm");"#);
    output.assert_ends(INPUT_ERROR, &["a.asm", "not be overwritten"]);
    assert_eq!(bench.read("a.asm"), COUNTER);
}

#[test]
fn the_files_of_every_format_version_open() {
    // Each folder has files as a release wrote them, a script that uses them, and what that
    // printed.
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/checkpoints");
    let paths = std::fs::read_dir(root)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let folders: Vec<_> = paths.filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let mut command = Command::new(FLATSAT);
        command.current_dir(&folder).args(["run", "open.rhai"]);
        let expected = std::fs::read_to_string(folder.join("printed.txt")).unwrap();
        let expected_lines: Vec<&str> = expected.lines().collect();
        Bench::finish(command, "").assert_prints(&expected_lines);
    }
}
