//! Tests of reading the `.seq` files of the F Prime framework.
//!
//! `list_as_json` runs `flatsat sequence` on a file, and `of_each_step` picks one key from each
//! step of that listing. `time(from, nanoseconds)` is a step's time as the listing has it.
//! `assert_each_line_is_refused` takes pairs of a faulty line and a part of its error.

use serde_json::json;

use crate::{assert_each_line_is_refused, list_as_json, of_each_step, time};

/// Its second command is continued on the next line.
const SEQUENCE: &str = r"; heading
A2015-075T22:32:40.123 cam.ON; now
R00:00:01.5 cam.SET, TRUE_NORTH True \
    'a;\n' -0X1f, [1, {x: .5},]
R00:00:00 cam.OFF";

#[test]
fn a_relative_time_counts_from_the_previous_commands_end() {
    let listing = list_as_json("a.SEQ", SEQUENCE);
    let expected = [
        // 2015-075T22:32:40.123, in nanoseconds since the start of 1970.
        time("absolute", 1_426_545_160_123_000_000),
        time("previous_end", 1_500_000_000),
        time("previous_end", 0),
    ];
    assert_eq!(of_each_step(&listing, "time"), expected);
}

#[test]
fn a_command_may_run_over_lines_with_either_line_end() {
    for line_end in ["\n", "\r\n"] {
        let listing = list_as_json("a.seq", &SEQUENCE.replace('\n', line_end));
        assert_eq!(of_each_step(&listing, "line"), [2, 3, 5]);
        let expected = json!(["TRUE_NORTH", true, r"a;\n", -31, [1, {"x": 0.5}]]);
        assert_eq!(listing["steps"][1]["args"], expected);
    }
}

#[test]
fn errors_name_their_cause() {
    let deeply_nested = format!("R00:00:00 go {}", "[".repeat(100_000));
    let lines_and_causes = [
        ("go", "time tag"),
        ("# comment", "`;` starts a comment"),
        ("R24:00:00 go", "under 24 hours"),
        ("R00:00:00.0000001 go", "microsecond"),
        ("R00:00:00 go 010", "leading zero"),
        ("R00:00:00 go 1,,2", "expected an argument"),
        ("R00:00:00 go [1 2]", "`,` or `]`"),
        ("R00:00:00 go {a: 1, a: 2}", "given twice"),
        ("C go", "name a SeqN file"),
        ("R1.5 go", "name a SeqN file"),
        (&deeply_nested, "32 deep"),
    ];
    assert_each_line_is_refused("a.seq", &lines_and_causes);
}
