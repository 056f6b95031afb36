//! Tests of reading SeqJSON, the JSON form of a SeqN sequence.
//!
//! A *sequence* is a file of timed commands, and SeqN is JPL's text form of one. `list_as_json`
//! runs `flatsat sequence` on a file, and `of_each_step` picks one key from each step of that
//! listing. `time(from, nanoseconds)` is a step's time as the listing has it. `assert_errors` takes
//! the line and a part of each error that a file must have.

use serde_json::{Value as Json, json};

use crate::{assert_each_line_is_refused, assert_errors, list_as_json, of_each_step, time};

#[test]
fn steps_have_their_own_lines_and_exact_numbers() {
    let text = r#"{"id": "survey", "metadata": {"steps": [{}]},
        "immediate_commands": [{"stem": "NOW", "args": []}],
        "steps": [
          {"type": "command", "stem": "SET",
           "time": {"type": "COMMAND_RELATIVE", "tag": "00:00:00.123"},
           "args": [{"type": "number", "value": 9007199254740993},
                    {"type": "hex", "value": "0x1F"},
                    {"type": "repeat", "value": [[{"type": "boolean", "value": true}]]}]},

          {"type": "note", "string_arg": "done", "time": {"type": "COMMAND_COMPLETE"}}]}"#;
    let listing = list_as_json("a.seq.JSON", text);
    // The immediate command is listed last, wherever it is in the file.
    assert_eq!(of_each_step(&listing, "line"), [4, 10, 2]);
    let times = [
        time("previous_start", 123_000_000),
        time("previous_end", 0),
        Json::Null,
    ];
    assert_eq!(of_each_step(&listing, "time"), times);
    assert_eq!(
        listing["steps"][0]["args"],
        // The first number is 2^53 + 1, which a 64-bit float cannot hold.
        json!([9_007_199_254_740_993_i64, 31, [[true]]])
    );
}

/// Asserts that each item of one array of a sequence gets an error with the words beside it.
#[track_caller]
fn assert_each_item_is_refused(key: &str, items_and_causes: &[(&str, &str)]) {
    let items: Vec<&str> = items_and_causes.iter().map(|&(item, _)| item).collect();
    let text = format!(
        r#"{{"id": "", "metadata": {{}}, "{key}": [{}]}}"#,
        items.join(",\n")
    );
    let causes = items_and_causes.iter().map(|&(_, cause)| cause);
    let expected: Vec<(usize, &str)> = (1..).zip(causes).collect();
    assert_errors("a.json", &text, &expected);
}

#[test]
fn the_keys_of_a_sequence_are_held_to_the_schema() {
    let lines_and_causes = [
        (r#"{"id": 1, "metadata": {},"#, "`id` needs a string"),
        (r#""metadata": {},"#, "`metadata` is given twice"),
        (r#""step": [],"#, "did you mean `steps`"),
        (r#""locals": []}"#, "must not be empty"),
    ];
    assert_each_line_is_refused("a.json", &lines_and_causes);
}

#[test]
fn variables_are_held_to_the_schema() {
    let items_and_causes = [
        (r#"{"name": "a", "type": "ENUM"}"#, "needs `enum_name`"),
        (r#"{"name": "1", "type": "INT"}"#, "is a letter"),
        (
            r#"{"name": "a", "type": "STRING", "allowable_ranges": []}"#,
            "only for an INT",
        ),
    ];
    assert_each_item_is_refused("parameters", &items_and_causes);
}

#[test]
fn immediate_commands_are_held_to_the_schema() {
    let items_and_causes = [
        (r#"{"stem": "GO"}"#, "needs `args`"),
        (
            r#"{"stem": "GO", "args": [], "metadata": {"a": [{"b": 1, "b": 2}]}}"#,
            "`b` is given twice",
        ),
        (
            r#"{"stem": "GO", "args": [{"type": "hex", "value": "0x1f"}]}"#,
            "upper-case",
        ),
        (
            r#"{"stem": "GO", "args": [{"type": "number", "value": "1"}]}"#,
            "needs a number",
        ),
        (
            r#"{"type": "immediate_load", "sequence": "s", "engine": 1.5}"#,
            "needs an integer",
        ),
    ];
    assert_each_item_is_refused("immediate_commands", &items_and_causes);
}

#[test]
fn timed_steps_and_requests_are_held_to_the_schema() {
    let note_at = |time: &str| format!(r#"{{"type": "note", "string_arg": "", "time": {time}}}"#);
    let misspelt = r#"{"type": "comand", "time": {"type": "COMMAND_COMPLETE"}}"#;
    let with_needless_tag = note_at(r#"{"type": "COMMAND_COMPLETE", "tag": "1"}"#);
    let with_bad_date = note_at(r#"{"type": "ABSOLUTE", "tag": "soon"}"#);
    let steps_and_causes = [
        (misspelt, "did you mean `command`"),
        (&with_needless_tag, "not allowed"),
        (&with_bad_date, "date `soon`"),
    ];
    assert_each_item_is_refused("steps", &steps_and_causes);

    let without_steps = r#"{"type": "request", "name": "r", "ground_epoch": {}, "steps": []}"#;
    assert_each_item_is_refused("requests", &[(without_steps, "must not be empty")]);
}

#[test]
fn a_common_fault_of_syntax_gets_advice() {
    assert_errors("a.json", "{\n“id”: 1}", &[(2, "curly quotes")]);
    assert_errors("a.json", "{\"id\": 1,\n}", &[(2, "delete the comma")]);
    assert_errors("a.json", "", &[(1, "empty")]);
}

#[test]
fn metadata_may_not_nest_without_limit() {
    let nested = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let text = format!(r#"{{"id": "", "metadata": {{"a": {nested}}}}}"#);
    assert_errors("a.json", &text, &[(1, "32 deep")]);
}
