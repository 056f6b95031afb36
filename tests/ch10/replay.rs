//! Tests of the element `mil1553_replay`, which answers a controller as the terminals of a
//! recording did.
//!
//! `traffic.rhai` sends the same 13 messages on a MIL-STD-1553 bus in each of 12 *rounds*.
//! `folder_with_recording` has that script, and its IRIG 106 Chapter 10 recording in `a.c10`. `BUS`
//! is the start of a script, which creates `bus` and its controller `bc`. `passes` asserts that a
//! command succeeded with no warning, and returns what it printed.

use serde::Deserialize;

use crate::{BUS, Output, folder_with_recording, run_script};

/// The scripts here ask terminal 1 for two words from its subaddress 1. The recording has that
/// command twice in each of its 12 rounds. In 3 of the rounds `traffic.rhai` makes both responses
/// get lost, which leaves 18 responses and 6 silences.
const RECORDED_RESPONSES: u32 = 18;
const RECORDED_SILENCES: u32 = 6;

/// The variables of the replay at the end of a script.
#[derive(Debug, Default, PartialEq, Deserialize)]
struct Counts {
    responses: u32,
    silences: u32,
    unmatched: u32,
}

/// A script that sends the same command `poll_count` times to a replay with these options, and then
/// prints the replay's [`Counts`].
fn polling_script(options: &str, poll_count: u32) -> String {
    format!(
        r#"{BUS}
        create("mil1553_replay", "replay", #{{ {options} }});
        splice("bus.stubs", "replay.bus");
        for poll in 0..{poll_count} {{
            bus_send("bc", #{{ terminal: 1, subaddress: 1, count: 2 }});
        }}
        run_for("1 s");
        print(#{{
            responses: peek("replay.responses"),
            silences: peek("replay.silences"),
            unmatched: peek("replay.unmatched"),
        }}.to_json());"#
    )
}

/// Polls a replay 26 times, which is two polls more than the recording has.
fn poll_beyond_the_recording(options: &str) -> Output {
    let script = polling_script(options, RECORDED_RESPONSES + RECORDED_SILENCES + 2);
    run_script(&folder_with_recording(), &script, "")
}

#[track_caller]
fn counts(printed: &str) -> Counts {
    serde_json::from_str(printed).unwrap()
}

#[test]
fn a_replay_makes_the_same_recording_again() {
    let folder = folder_with_recording();
    folder
        .run("run traffic.rhai --set replay=a.c10 --record b.c10")
        .passes();
    // A difference is easier to read in the listings than in the bytes.
    assert_eq!(
        folder.run("bus dump b.c10").out,
        folder.run("bus dump a.c10").out
    );
    assert_eq!(folder.read("b.c10"), folder.read("a.c10"));
}

#[test]
fn polls_beyond_the_end_of_the_recording_are_unmatched() {
    let printed = poll_beyond_the_recording(r#"file: "a.c10""#).passes();
    let expected = Counts {
        responses: RECORDED_RESPONSES,
        silences: RECORDED_SILENCES,
        unmatched: 2,
    };
    assert_eq!(counts(&printed), expected);
}

#[test]
fn with_repeat_the_recorded_responses_start_over() {
    let printed = poll_beyond_the_recording(r#"file: "a.c10", repeat: true"#).passes();
    let expected = Counts {
        responses: RECORDED_RESPONSES + 2,
        silences: RECORDED_SILENCES,
        unmatched: 0,
    };
    assert_eq!(counts(&printed), expected);
}

#[test]
fn a_command_to_a_terminal_that_is_not_replayed_is_ignored() {
    let printed = poll_beyond_the_recording(r#"file: "a.c10", terminals: [2]"#).passes();
    assert_eq!(counts(&printed), Counts::default());
}

#[test]
fn the_file_is_found_beside_the_script_and_a_cut_is_warned_of() {
    let folder = folder_with_recording();
    let recording = folder.read("a.c10");
    folder.write("craft/cut.c10", &recording[..recording.len() - 9]);
    folder.write(
        "craft/a.rhai",
        polling_script(r#"file: "cut.c10""#, 1).as_bytes(),
    );
    let output = folder.run("run craft/a.rhai");
    output.assert_succeeded(&["cut off"]);
    assert_eq!(
        counts(&output.out),
        Counts {
            responses: 1,
            ..Counts::default()
        }
    );
}

#[test]
fn options_that_fit_no_recording_are_refused() {
    let folder = folder_with_recording();
    for (options, cause) in [
        (r#"file: "none.c10""#, "cannot read none.c10"),
        (r#"file: "traffic.rhai""#, "not a Chapter 10 recording"),
        (r#"file: "a.c10", channel: 5"#, "one of those in a.c10: [2]"),
        (
            r#"file: "a.c10", terminals: [1, 7]"#,
            "no command to terminal 7",
        ),
        (r#"file: "a.c10", terminals: [31]"#, "from 0 to 30"),
    ] {
        run_script(&folder, &polling_script(options, 1), "").assert_refused(&[cause]);
    }
}
