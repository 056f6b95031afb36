//! Tests of recording a bus, by the option `--record` and by the script function `record_bus`.
//!
//! `traffic.rhai` sends the same 13 messages on a MIL-STD-1553 bus in each of 12 *rounds*.
//! `folder_with_recording` has that script, and its IRIG 106 Chapter 10 recording in `a.c10`. `BUS`
//! is the start of a script, which creates `bus` and its controller `bc`. `dump` returns a
//! recording's messages as JSON. A *digest* is a hash of a craft's whole state.
//!
//! `passes` asserts that a command succeeded with no warning, and returns what it printed. `says`
//! asserts a command's exit status, and that its output has each of the given texts.

use serde_json::Value as Json;

use crate::folder::FAILED;
use crate::{
    ALL_MESSAGES, BUS, TRAFFIC, dump, folder_with_recording, folder_with_script, run_script,
};

/// A broadcast, which needs no terminal to answer it.
const MESSAGE: &str = "#{ terminal: 31, mode: 1 }";

/// The statements that send one message on [`BUS`], and wait for it.
fn send_one() -> String {
    format!(r#"bus_send("bc", {MESSAGE}); run_for("1 ms");"#)
}

/// A recorded message as the bus's own log prints it.
fn as_logged(message: &Json) -> String {
    const TICKS_PER_SECOND: f64 = 1e7;
    // `rtc` is the message's time, in ticks of the recording's relative time counter.
    let seconds = message["rtc"].as_f64().unwrap() / TICKS_PER_SECOND;
    let mut line = format!("{seconds:.9} bus {}", message["bus"].as_str().unwrap());
    for word in message["words"].as_array().unwrap() {
        line += &format!(" {:04X}", word.as_u64().unwrap());
    }
    // The log leaves out the first error, `message_error`, which only says that there are others.
    for error in message["errors"].as_array().unwrap().iter().skip(1) {
        line += &format!(" {}", error.as_str().unwrap());
    }
    line
}

#[test]
fn a_recording_holds_what_the_bus_logged() {
    let folder = folder_with_script();
    let log = folder.run("run traffic.rhai --record a.c10").passes();
    let logged: Vec<&str> = log.lines().collect();
    let recorded: Vec<String> = dump(&folder, "a.c10").iter().map(as_logged).collect();
    assert_eq!(logged.len(), ALL_MESSAGES);
    assert_eq!(recorded, logged);
}

#[test]
fn recording_changes_no_digest_and_threads_change_no_recording() {
    let folder = folder_with_recording();
    let script = format!("{TRAFFIC} print(digest());");
    let recorded = run_script(&folder, &script, "--record b.c10 --threads 2 --slice 90us");
    let unrecorded = run_script(&folder, &script, "--threads 1");
    assert_eq!(recorded.passes(), unrecorded.passes());
    assert_eq!(folder.read("a.c10"), folder.read("b.c10"));
}

#[test]
fn a_script_chooses_buses_and_the_option_takes_all_even_late_ones() {
    let send_one = send_one();
    let script = format!(
        r#"{BUS}
        {send_one}
        create("mil1553_bus", "late");
        create("mil1553_controller", "late_bc");
        splice("late.stubs", "late_bc.bus");
        record_bus("late", "one.c10");
        record_bus(["late", "bus"], "both.c10");
        // A script cannot end a recording by removing monitors.
        for id in 0..9 {{ remove_monitor(id); }}
        bus_send("late_bc", {MESSAGE});
        bus_send("late_bc", {MESSAGE});
        {send_one}"#
    );
    let folder = folder_with_script();
    run_script(&folder, &script, "--record all.c10").passes();
    // Each recording numbers its buses from channel 2, in the order in which it was given them.
    // `late` carries two messages. `bus` carries one before the calls of `record_bus` and one
    // after.
    let channels = |file| -> Vec<Json> {
        let messages = dump(&folder, file);
        messages
            .iter()
            .map(|message| message["channel"].clone())
            .collect()
    };
    assert_eq!(channels("one.c10"), [2, 2]);
    assert_eq!(channels("both.c10"), [2, 2, 3]);
    assert_eq!(channels("all.c10"), [2, 2, 3, 3]);
}

#[test]
fn a_recording_is_finished_after_an_error() {
    let folder = folder_with_script();
    let script = format!("{BUS} {} assert(false, `broken`);", send_one());
    run_script(&folder, &script, "--record a.c10").says(FAILED, &["broken"]);
    assert_eq!(dump(&folder, "a.c10").len(), 1);
}

#[test]
fn a_recording_is_finished_after_a_halt() {
    let folder = folder_with_script();
    let script = format!(
        r#"{BUS} on_change("bus.messages", |count| halt()); {}"#,
        send_one()
    );
    run_script(&folder, &script, "--record a.c10").assert_succeeded(&["halted"]);
    assert_eq!(dump(&folder, "a.c10").len(), 1);
}

#[cfg(unix)]
#[test]
fn a_recording_gets_its_name_only_when_whole_even_after_an_interrupt() {
    use std::io::{BufRead, BufReader};
    use std::process::Command;

    let folder = folder_with_script();
    let send_one = send_one();
    let endless = format!("{BUS} {send_one} print(`started`); loop {{ {send_one} }}");
    folder.write("a.rhai", endless.as_bytes());
    let mut process = folder.command("run a.rhai --record a.c10").spawn().unwrap();
    let mut printed = BufReader::new(process.stdout.as_mut().unwrap());
    printed.read_line(&mut String::new()).unwrap();
    let existed_while_running = folder.path().join("a.c10").exists();

    let interrupt = format!("kill -INT {}", process.id());
    Command::new("sh")
        .args(["-c", &interrupt])
        .status()
        .unwrap();
    crate::Output::from(process.wait_with_output().unwrap()).says(FAILED, &["interrupted"]);
    assert!(!existed_while_running);
    assert!(!dump(&folder, "a.c10").is_empty());
}

#[test]
fn validate_records_too() {
    let folder = folder_with_script();
    let monitor = format!(r#"{BUS} at("1 ms", || bus_send("bc", {MESSAGE}));"#);
    folder.write("bus.rhai", monitor.as_bytes());
    folder
        .run("validate galileo --for 1s --monitor bus.rhai --record a.c10")
        .assert_succeeded(&[]);
    assert_eq!(dump(&folder, "a.c10").len(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let folder = folder_with_script();
    // A single message is written only when the run ends. 2,000 messages fill a packet, so that the
    // write fails in the middle of the run.
    for count in [1, 2_000] {
        let script = format!("{BUS} for turn in 0..{count} {{ {} }}", send_one());
        run_script(&folder, &script, "--record /dev/full")
            .assert_refused(&["cannot write /dev/full"]);
    }
}

#[test]
fn misuse_is_refused_and_spoils_no_file() {
    let folder = folder_with_recording();
    let recording_before = folder.read("a.c10");
    let assert_refused = |statements: &str, options: &str, cause: &str| {
        run_script(&folder, &format!("{BUS} {statements}"), options).assert_refused(&[cause]);
    };
    assert_refused("", "--record traffic.rhai", "will not be overwritten");
    assert_refused("", "--record no/a.c10", "cannot write no/a.c10");
    assert_refused(r#"record_bus("bc", "b.c10");"#, "", "not a mil1553_bus");
    assert_refused(r#"record_bus([], "b.c10");"#, "", "at least one bus");
    assert_refused(
        r#"record_bus("bus", "b.c10");"#,
        "--record b.c10",
        "two outputs",
    );

    let replay = r#"create("mil1553_replay", "replay", #{ file: "a.c10" });"#;
    assert_refused(
        &format!("{replay} run_for(1);"),
        "--record a.c10",
        "source file",
    );
    assert_refused(
        &format!(r#"record_bus("bus", "a.c10"); {replay}"#),
        "",
        "source file",
    );

    let without_a_bus = "run_for(1);";
    run_script(&folder, without_a_bus, "--record a.c10").assert_refused(&["nothing to record"]);

    assert_eq!(folder.read("a.c10"), recording_before);
    let entries = std::fs::read_dir(folder.path()).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["a.c10", "a.rhai", "traffic.rhai"]);
}
