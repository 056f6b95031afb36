//! Tests of reading SeqN, JPL's text form of a sequence.
//!
//! `list_as_json` runs `flatsat sequence` on a file, and `of_each_step` picks one key from each
//! step of that listing. `time(from, nanoseconds)` is a step's time as the listing has it.
//! `assert_errors` takes the line and a part of each error that a file must have. `passes` asserts
//! that a command succeeded with no warning, and returns what it printed.

use serde_json::{Value as Json, json};

use crate::{
    SECOND, assert_each_line_is_refused, assert_errors, list, list_as_json, of_each_step, time,
};

/// A sequence with every kind of line.
const SURVEY: &str = r#"@ID "survey"
@INPUT_PARAMS_BEGIN
  mode ENUM Modes "" "FAST, SLOW"
@INPUT_PARAMS_END
@LOCALS gain { "type": "FLOAT" } count
@METADATA "plan" {
  "orbits": [1, 2]
}
@MISSION_FLAG "x"
A2024-123T04:05:06.123 POWER "CAMERA" "a # \"b\" \x41" # comment
R001T00:00:00.000001 SET 1_000 0x1f -2.5e3 18446744073709551615 true [1 2] gain
E-90 @ACTIVATE("other") 1
@ENGINE 2
@EPOCH "dawn"
G+00:00:01 "dusk" @REQUEST_BEGIN("pass")
  B1.5 @NOTE("begun")
@REQUEST_END
C B1_ON
@IMMEDIATE
@LOAD("next")
@HARDWARE
RESET
"#;

#[test]
fn the_listing_has_every_kind_of_step() {
    let listing = list_as_json("a.seqn", SURVEY);
    assert_eq!(listing["id"], "survey");
    assert_eq!(listing["directives"][0]["name"], "@MISSION_FLAG");
    assert_eq!(of_each_step(&listing, "line"), [10, 11, 12, 15, 18, 20, 22]);
    let types = [
        "command",
        "command",
        "activate",
        "request",
        "command",
        "immediate_load",
        "command",
    ];
    assert_eq!(of_each_step(&listing, "type"), types);
}

#[test]
fn each_time_tag_says_what_it_counts_from() {
    let listing = list_as_json("a.seqn", SURVEY);
    let expected = [
        // 2024-123T04:05:06.123, in nanoseconds since the start of 1970.
        time("absolute", 1_714_622_706_123_000_000),
        time("previous_start", 86_400 * SECOND + 1000),
        time("epoch", -90 * SECOND),
        json!({"from": "epoch", "nanoseconds": SECOND, "ground_epoch": "dusk"}),
        time("previous_end", 0),
        // The immediate and hardware commands have no time.
        Json::Null,
        Json::Null,
    ];
    assert_eq!(of_each_step(&listing, "time"), expected);
    let note_in_request = &listing["steps"][3]["steps"][0];
    assert_eq!(note_in_request["time"], time("block", 1_500_000_000));
}

#[test]
fn arguments_keep_their_exact_values() {
    let args = of_each_step(&list_as_json("a.seqn", SURVEY), "args");
    assert_eq!(args[0], json!(["CAMERA", "a # \"b\" A"]));
    assert_eq!(
        args[1],
        json!([1000, 31, -2500.0, u64::MAX, true, [1, 2], {"symbol": "gain"}])
    );
}

#[test]
fn the_way_a_file_was_saved_or_typed_changes_nothing() {
    let expected = list_as_json("a.seqn", SURVEY);
    let with_crlf = SURVEY.replace('\n', "\r\n");
    let with_byte_order_mark = format!("\u{feff}{SURVEY}");
    let with_stray_blanks = SURVEY.replace('\n', " \t\n\t");
    let without_last_line_feed = SURVEY.trim_end().to_owned();
    let in_other_case = SURVEY
        .replace("R001T", "r001t")
        .replace("C B1", "c\tB1")
        .replace("@IMMEDIATE", "@Immediate");
    for text in [
        with_crlf,
        with_byte_order_mark,
        with_stray_blanks,
        without_last_line_feed,
        in_other_case,
    ] {
        assert_eq!(list_as_json("A.TXT", &text), expected);
    }
}

#[test]
fn errors_name_their_cause() {
    let lines_and_causes = [
        ("R00:61:00 GO", "up to 59"),
        ("A2023-366T00:00:00 GO", "no day 366"),
        ("A2023-001 GO", "time of day"),
        ("R-10 GO", "no sign"),
        ("R0130 GO", "leading zero"),
        ("R99999999999999999999999 GO", "1000 days"),
        ("R 00:00:01 GO", "joined to its time"),
        ("R1", "stem, but the line ends"),
        ("C GO \"x", "no closing quote"),
        ("C GO “ON”", "curly quotes"),
        ("R1\u{a0}GO", "no-break space"),
        ("C\u{a0}GO", "no-break space"),
        ("C GO 1, 2", "not commas"),
        ("C GO \"A\", \"B\"", "not commas"),
        ("C GO \"C:\\data\"", "unknown escape"),
        ("C GO 18446744073709551616", "64 bits"),
        ("C GO 1e999", "64-bit float"),
        ("C GO [[1]]", "do not nest"),
        ("C GO [1", "no closing `]`"),
        ("R00:00:01 camera.GO", "F Prime"),
        ("@ENGINE 1", "must follow"),
        ("@METADATA \"a\" {\"b\" 1}", "bad JSON"),
        ("@LOCALS_END", "no @LOCALS_BEGIN"),
        ("C @REQUEST_BEGIN(\"r\")", "no @REQUEST_END"),
        ("@LOCALS_BEGIN", "no @LOCALS_END"),
    ];
    assert_each_line_is_refused("a.seqn", &lines_and_causes);
    assert_errors("a.seqn", "@IMMEDIATE\nR1 GO", &[(2, "takes no time tag")]);
    assert_errors(
        "a.seqn",
        "# hides the rest\rR1 GO\r",
        &[(1, "carriage return")],
    );
}

#[test]
fn the_text_listing_escapes_control_characters() {
    let listing = list("night.seqn", "R90 SAY \"\x1b[2J\" 0x1f\n", "").passes();
    let expected = r#"night: SeqN, 1 step
     1  R00:01:30               SAY "\u001b[2J" 0x1F
"#;
    assert_eq!(listing, expected);
}

#[test]
fn a_file_of_errors_is_not_read_to_its_end() {
    let output = list("a.seqn", &"?\n".repeat(5000), "");
    output.assert_refused(&["a.seqn:1000: "]);
    assert!(output.err.ends_with("stopped after 1000 errors\n"));
}
