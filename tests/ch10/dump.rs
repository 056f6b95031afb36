//! Tests of `flatsat bus dump`, which lists the messages of a recording.
//!
//! `traffic.rhai` sends the same 13 messages on a MIL-STD-1553 bus in each of 12 *rounds*.
//! `folder_with_recording` has that script, and its IRIG 106 Chapter 10 recording in `a.c10`.
//! `dump` returns the listed messages as JSON. `passes` asserts that a command succeeded with no
//! warning, and returns what it printed.

use std::fs::File;

use crate::{
    ALL_MESSAGES, MESSAGES_PER_ROUND, Output, ROUNDS, dump, folder_with_recording,
    folder_with_script,
};

#[test]
fn the_listing_decodes_each_message() {
    let listing = folder_with_recording().run("bus dump a.c10").passes();
    let with_single_spaces = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let messages: Vec<String> = listing.lines().skip(1).map(with_single_spaces).collect();
    assert_eq!(messages.len(), ALL_MESSAGES);
    // The columns after the time are the channel, the bus, the transfer and the words. `x2` is a
    // count of data words, and `~4.5` is a terminal's response time in microseconds. The lines are
    // the messages 1, 2, 4, 12 and 13 of a round of `traffic.rhai`, each from one of the rounds.
    for expected in [
        "2 B RT1/1 > BC x2 0C22 ~4.5 0800 0000 BEEF",
        "2 B RT1/1 > RT2/30 x2 13C2 0C22 ~4.5 0800 0000 BEEF ~11.0 1000",
        "2 A BC > RT2/4 x3 1083 0001 0002 0005 ~11.0 1008 (busy)",
        "2 A all mode 17 F811 0001",
        "2 A RT9/1 > BC x1 4C21 !message_error !response_timeout",
    ] {
        let is_listed = messages.iter().any(|message| message.ends_with(expected));
        assert!(is_listed, "{expected} is not in\n{listing}");
    }
}

#[test]
fn filters_narrow_the_list() {
    let folder = folder_with_recording();
    let count = |filters: &str| dump(&folder, &format!("a.c10 {filters}")).len();
    assert_eq!(count("--channel 2,7"), ALL_MESSAGES);
    assert_eq!(count("--channel 3"), 0);
    // Every third round is on bus B.
    assert_eq!(count("--bus b"), ROUNDS / 3 * MESSAGES_PER_ROUND);
    // Each round has four broadcasts, and three messages in which terminal 1 sends from its
    // subaddress 1.
    assert_eq!(count("--terminal 31"), 4 * ROUNDS);
    assert_eq!(count("--terminal 1 --subaddress 1"), 3 * ROUNDS);
    // Some transfers involve both terminal 1 and a subaddress 30, but that is terminal 2's.
    assert_eq!(count("--terminal 1 --subaddress 30"), 0);
    // There is no terminal 9, so the one message to it in each round gets no response.
    assert_eq!(count("--errors --terminal 9"), ROUNDS);
    // The first rounds are 70 ms apart, so this range has those that start at 70 ms and 140 ms.
    assert_eq!(count("--begin 69ms --end 209ms"), 2 * MESSAGES_PER_ROUND);
    folder
        .run("bus dump a.c10 --begin 2s --end 1s")
        .assert_refused(&["--begin must be before --end"]);
}

#[test]
fn a_cut_recording_is_listed_with_a_warning() {
    let folder = folder_with_recording();
    let mut bytes = folder.read("a.c10");
    bytes.pop();
    folder.write("cut.c10", &bytes);
    let output = folder.run("bus dump cut.c10 --json");
    output.assert_succeeded(&["cut off"]);
    // The cut spoils the last packet, which holds the last round.
    assert_eq!(output.lines().len(), ALL_MESSAGES - MESSAGES_PER_ROUND);
}

#[test]
fn a_damaged_recording_is_listed_with_a_warning() {
    const BYTE_IN_SETUP_RECORD: usize = 30;
    let folder = folder_with_recording();
    let mut bytes = folder.read("a.c10");
    bytes[BYTE_IN_SETUP_RECORD] ^= 1;
    folder.write("bad.c10", &bytes);
    let output = folder.run("bus dump bad.c10 --json");
    output.assert_succeeded(&["damaged packet at byte 0 (wrong data checksum)"]);
    assert_eq!(output.lines().len(), ALL_MESSAGES);
}

#[test]
fn what_is_no_recording_is_refused() {
    let folder = folder_with_script();
    folder.write("empty.c10", b"");
    for (file, cause) in [
        ("empty.c10", "not a Chapter 10 recording"),
        ("traffic.rhai", "not a Chapter 10 recording"),
        ("missing.c10", "cannot read missing.c10"),
    ] {
        folder
            .run(&format!("bus dump {file}"))
            .assert_refused(&[cause]);
    }
}

#[test]
fn a_dash_stands_for_standard_input() {
    let folder = folder_with_recording();
    let recording = File::open(folder.path().join("a.c10")).unwrap();
    let output = folder.command("bus dump -").stdin(recording).output();
    let from_file = folder.run("bus dump a.c10").passes();
    assert_eq!(Output::from(output.unwrap()).passes(), from_file);
}

#[test]
fn a_closed_pipe_ends_the_listing_quietly() {
    let folder = folder_with_recording();
    folder.write("long.c10", &folder.read("a.c10").repeat(100));
    let mut process = folder.command("bus dump long.c10 --json").spawn().unwrap();
    drop(process.stdout.take());
    Output::from(process.wait_with_output().unwrap()).passes();
}
