//! Tests of the commands that a script defines, and of checking a sequence's arguments against
//! them.
//!
//! SeqN (`.seqn`), SeqJSON (`.json`) and F Prime (`.seq`) are the three formats of sequence files.
//! A command's *stem* is its name. The `C` or `R00:00:00` before it says when it is due, which does
//! not matter here.

use serde_json::{Value as Json, json};

use crate::dictionary::Dictionary;
use crate::test_support::commands_of;

fn dictionary() -> Dictionary {
    let definitions = json!({
        "NO_OP": {},
        "POWER": {"help": "Switches a load", "args": [
            {"name": "load", "type": "enum", "values": ["CAMERA", "RECORDER"]},
            {"name": "state", "type": "enum", "values": {"OFF": 0, "ON": 1}, "help": "the state"},
        ]},
        "SHUTTER": {"args": [
            {"name": "ms", "type": "integer", "min": 1, "max": 60000, "unit": "ms"},
        ]},
        "COUNT": {"args": [{"name": "n", "type": "integer"}]},
        "TUNE": {"args": [
            {"name": "gain", "type": "float", "min": 0},
            {"name": "label", "type": "string", "max_length": 3},
            {"name": "keep", "type": "boolean"},
        ]},
        "PATCH": {"args": [
            {"name": "cells", "type": "repeat", "min": 1, "max": 2, "args": [
                {"name": "address", "type": "integer"},
                {"name": "value", "type": "integer", "min": 0, "max": 255},
            ]},
        ]},
    });
    let mut dictionary = Dictionary::default();
    for (stem, definition) in definitions.as_object().unwrap() {
        dictionary.define(stem, definition).unwrap();
    }
    dictionary
}

/// Checks the first command of a file, and gives its arguments by name, or else the error's text.
fn check_file(file_name: &str, text: &str) -> Result<Json, String> {
    let command = &commands_of(file_name, text)[0];
    match dictionary().check(&command.stem, &command.args) {
        Ok(arguments) => Ok(Json::Object(arguments)),
        Err(error) => Err(error.to_string()),
    }
}

fn check_seqn(command: &str) -> Result<Json, String> {
    check_file("a.seqn", &format!("C {command}"))
}

fn check_fprime(command: &str) -> Result<Json, String> {
    check_file("a.seq", &format!("R00:00:00 {command}"))
}

fn check_seqjson(stem: &str, args: &[Json]) -> Result<Json, String> {
    let command = json!({"stem": stem, "args": args});
    let sequence = json!({"id": "", "metadata": {}, "immediate_commands": [command]});
    check_file("a.json", &sequence.to_string())
}

/// Asserts that a SeqN command has exactly these problems, each given by some of its words.
#[track_caller]
fn assert_problems(command: &str, causes: &[&str]) {
    let message = check_seqn(command).unwrap_err();
    assert_eq!(message.lines().count(), causes.len(), "{message}");
    for (problem, cause) in message.lines().zip(causes) {
        assert!(problem.contains(cause), "{message}");
    }
}

#[test]
fn arguments_come_back_by_name() {
    let camera_on = Ok(json!({"load": "CAMERA", "state": "ON"}));
    assert_eq!(check_seqn(r#"POWER "CAMERA" "ON""#), camera_on);
    assert_eq!(check_fprime("POWER CAMERA, 'ON'"), camera_on);
    let tuned = json!({"gain": 2.0, "label": "abc", "keep": true});
    assert_eq!(check_seqn(r#"TUNE 2 "abc" true"#), Ok(tuned));
}

#[test]
fn an_integer_is_exact_however_it_is_written() {
    assert_eq!(check_seqn("SHUTTER 3.0"), Ok(json!({"ms": 3})));
    assert_eq!(check_seqn("SHUTTER 0xEA60"), Ok(json!({"ms": 60000})));
    // This is 2^53 + 1, the first integer that an `f64` cannot hold.
    let beyond_floats = json!({"n": 9_007_199_254_740_993_i64});
    assert_eq!(check_seqn("COUNT 9007199254740993"), Ok(beyond_floats));
}

#[test]
fn stems_are_in_alphabetical_order() {
    assert_eq!(dictionary().stems().next(), Some("COUNT"));
}

#[test]
fn every_format_gives_the_same_repetitions() {
    let number = |value| json!({"type": "number", "value": value});
    let expected = Ok(json!({"cells": [{"address": 1, "value": 2}, {"address": 3, "value": 4}]}));
    assert_eq!(check_seqn("PATCH [1 2 3 4]"), expected);
    assert_eq!(
        check_fprime("PATCH [[1, 2], {address: 3, value: 4}]"),
        expected
    );
    let repetitions = json!([[number(1), number(2)], [number(3), number(4)]]);
    let group = json!({"type": "repeat", "name": "cells", "value": repetitions});
    assert_eq!(check_seqjson("PATCH", &[group]), expected);

    let too_short_and_too_long = json!([[number(1)], [number(2), number(3), number(4)]]);
    let group = json!({"type": "repeat", "value": too_short_and_too_long});
    let message = check_seqjson("PATCH", &[group]).unwrap_err();
    assert_eq!(message.lines().count(), 2, "{message}");
}

#[test]
fn every_problem_of_a_command_is_reported() {
    assert_problems("POWR", &["did you mean `POWER`"]);
    assert_problems("NO_OP 1", &["takes no arguments, not 1"]);
    assert_problems(
        r#"POWER "camera""#,
        &[
            "takes 2 arguments (load, state), not 1; `state`: the state",
            "did you mean `CAMERA`",
        ],
    );
    assert_problems(r#"POWER "CAMERA" 1"#, &[r#"such as "ON", found 1"#]);
    assert_problems("SHUTTER 0", &["from 1 to 60000 ms"]);
    assert_problems("SHUTTER 3.5", &["expected an integer, found 3.5"]);
    assert_problems("COUNT 9007199254740993.0", &["expected an integer"]);
    assert_problems("COUNT 0x8000000000000000", &["out of range"]);
    assert_problems(
        r#"TUNE -0.5 "abcd" 1"#,
        &["at least 0.0", "the most is 3", "true or false"],
    );
    assert_problems("PATCH []", &["from 1 to 2, not 0"]);
    assert_problems(
        "PATCH [1 256 3]",
        &[
            "repetition 1: argument `value`: 256 is out",
            "repetition 2: takes 2 arguments",
        ],
    );
}

#[test]
fn named_arguments_must_be_in_the_dictionarys_order() {
    let load = json!({"type": "string", "name": "load", "value": "CAMERA"});
    let state = json!({"type": "string", "name": "state", "value": "ON"});
    assert!(check_seqjson("POWER", &[load.clone(), state.clone()]).is_ok());
    let message = check_seqjson("POWER", &[state, load]).unwrap_err();
    assert!(
        message.contains("argument `load`: the sequence has `state` in its place"),
        "{message}"
    );
}

/// Asserts that a command with these `args` is refused, with these words.
#[track_caller]
fn assert_arguments_refused(args: &[Json], cause: &str) {
    let error = Dictionary::default()
        .define("GO", &json!({"args": args}))
        .unwrap_err();
    let message = error.to_string();
    assert!(message.starts_with("command `GO`: "), "{message}");
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_faulty_argument_is_refused() {
    let inner_repeat = json!({"name": "y", "type": "repeat"});
    for (argument, cause) in [
        (
            json!({"name": "x", "type": "integr"}),
            "did you mean `integer`",
        ),
        (
            json!({"name": "x", "typ": "integer"}),
            "did you mean `type`",
        ),
        (
            json!({"name": "x", "type": "integer", "mx": 1}),
            "did you mean `max`",
        ),
        (
            json!({"name": "x", "type": "integer", "max": 1.5}),
            "`max` must be an integer",
        ),
        (
            json!({"name": "x", "type": "float", "min": 2, "max": 1}),
            "above the `max`",
        ),
        (
            json!({"name": "x", "type": "enum", "values": []}),
            "needs `values`",
        ),
        (
            json!({"name": "x", "type": "enum", "values": ["A", "A"]}),
            "listed twice",
        ),
        (
            json!({"name": "x", "type": "repeat"}),
            "at least one argument",
        ),
        (
            json!({"name": "x", "type": "repeat", "args": [inner_repeat]}),
            "may not hold another",
        ),
        (json!({"type": "boolean"}), "argument 1: needs a `name`"),
        (json!("x"), "expected a map"),
    ] {
        assert_arguments_refused(&[argument], cause);
    }
}

#[test]
fn two_arguments_may_not_share_a_name() {
    let flag = json!({"name": "x", "type": "boolean"});
    assert_arguments_refused(&[flag.clone(), flag], "listed twice");
}

#[test]
fn a_command_may_not_be_defined_twice() {
    let error = dictionary().define("NO_OP", &json!({})).unwrap_err();
    assert!(error.to_string().contains("defined twice"), "{error}");
}

#[test]
fn a_misspelt_key_of_a_command_is_refused() {
    let error = dictionary().define("GO", &json!({"arg": []})).unwrap_err();
    assert!(error.to_string().contains("did you mean `args`"), "{error}");
}
