use serde_json::{Value, json};

use super::Dictionary;
use crate::sequence::tests::commands;

fn dictionary() -> Dictionary {
    let definitions = json!({
        "NO_OP": {},
        "POWER": {"help": "Switches a load", "args": [
            {"name": "load", "type": "enum", "values": ["CAMERA", "RECORDER"]},
            {"name": "state", "type": "enum", "values": {"OFF": 0, "ON": 1}, "help": "the new state"}]},
        "SHUTTER": {"args": [{"name": "ms", "type": "integer", "min": 1, "max": 60000, "unit": "ms"}]},
        "COUNT": {"args": [{"name": "n", "type": "integer"}]},
        "TUNE": {"args": [
            {"name": "gain", "type": "float", "min": 0},
            {"name": "label", "type": "string", "max_length": 3},
            {"name": "keep", "type": "boolean"}]},
        "PATCH": {"args": [{"name": "cells", "type": "repeat", "min": 1, "max": 2, "args": [
            {"name": "address", "type": "integer"}, {"name": "value", "type": "integer", "min": 0, "max": 255}]}]},
    });
    let mut dictionary = Dictionary::default();
    for (stem, definition) in definitions.as_object().unwrap() {
        dictionary.define(stem, definition).unwrap();
    }
    dictionary
}

fn check(file: &str, text: &str) -> Result<Value, String> {
    let command = &commands(file, text)[0];
    dictionary()
        .check(&command.stem, &command.args)
        .map(Value::Object)
        .map_err(|error| error.to_string())
}

fn seqjson(stem: &str, args: &Value) -> String {
    json!({"id": "", "metadata": {}, "immediate_commands": [{"stem": stem, "args": args}]})
        .to_string()
}

#[test]
fn arguments_come_back_by_name() {
    for (text, expected) in [
        (
            r#"C POWER "CAMERA" "ON""#,
            json!({"load": "CAMERA", "state": "ON"}),
        ),
        ("C SHUTTER 3.0", json!({"ms": 3})),
        ("C SHUTTER 0xEA60", json!({"ms": 60000})),
        (
            "C COUNT 9007199254740993",
            json!({"n": 9_007_199_254_740_993_i64}),
        ),
        (
            r#"C TUNE 2 "abc" true"#,
            json!({"gain": 2.0, "label": "abc", "keep": true}),
        ),
    ] {
        assert_eq!(check("a.seqn", text), Ok(expected));
    }
    assert_eq!(
        check("a.seq", "R00:00:00 POWER CAMERA, 'ON'"),
        Ok(json!({"load": "CAMERA", "state": "ON"}))
    );
    assert_eq!(dictionary().stems().next(), Some("COUNT"));
}

#[test]
fn every_format_gives_the_same_repetitions() {
    let number = |value| json!({"type": "number", "value": value});
    let group = json!([{"type": "repeat", "name": "cells", "value": [[number(1), number(2)], [number(3), number(4)]]}]);
    let expected = json!({"cells": [{"address": 1, "value": 2}, {"address": 3, "value": 4}]});
    assert_eq!(check("a.seqn", "C PATCH [1 2 3 4]"), Ok(expected.clone()));
    assert_eq!(
        check("a.seq", "R00:00:00 PATCH [[1, 2], {address: 3, value: 4}]"),
        Ok(expected.clone())
    );
    assert_eq!(check("a.json", &seqjson("PATCH", &group)), Ok(expected));

    let ragged =
        json!([{"type": "repeat", "value": [[number(1)], [number(2), number(3), number(4)]]}]);
    assert_eq!(
        check("a.json", &seqjson("PATCH", &ragged))
            .unwrap_err()
            .lines()
            .count(),
        2
    );
}

#[test]
fn every_problem_of_a_command_is_reported() {
    let cases: [(&str, &[&str]); 11] = [
        ("POWR", &["did you mean `POWER`"]),
        ("NO_OP 1", &["takes no arguments, not 1"]),
        (
            r#"POWER "camera""#,
            &[
                "takes 2 arguments (load, state), not 1; `state`: the new",
                "did you mean `CAMERA`",
            ],
        ),
        (r#"POWER "CAMERA" 1"#, &[r#"such as "ON", found 1"#]),
        ("SHUTTER 0", &["from 1 to 60000 ms"]),
        ("SHUTTER 3.5", &["expected an integer, found 3.5"]),
        ("COUNT 9007199254740993.0", &["expected an integer"]),
        ("COUNT 0x8000000000000000", &["out of range"]),
        (
            r#"TUNE -0.5 "abcd" 1"#,
            &["at least 0.0", "the most is 3", "true or false"],
        ),
        ("PATCH []", &["from 1 to 2, not 0"]),
        (
            "PATCH [1 256 3]",
            &[
                "repetition 1: argument `value`: 256 is out",
                "repetition 2: takes 2 arguments",
            ],
        ),
    ];
    for (text, causes) in cases {
        let message = check("a.seqn", &format!("C {text}")).unwrap_err();
        assert_eq!(message.lines().count(), causes.len(), "{message}");
        assert!(
            message
                .lines()
                .zip(causes)
                .all(|(line, cause)| line.contains(cause)),
            "{message}"
        );
    }
}

#[test]
fn named_arguments_must_be_in_the_dictionarys_order() {
    let named = |name, value| json!({"type": "string", "name": name, "value": value});
    assert!(
        check(
            "a.json",
            &seqjson(
                "POWER",
                &json!([named("load", "CAMERA"), named("state", "ON")])
            )
        )
        .is_ok()
    );
    let swapped = check(
        "a.json",
        &seqjson(
            "POWER",
            &json!([named("state", "ON"), named("load", "CAMERA")]),
        ),
    );
    assert!(
        swapped
            .unwrap_err()
            .contains("argument `load`: the sequence has `state` in its place")
    );
}

#[test]
fn a_faulty_definition_is_refused() {
    let flag = json!({"name": "x", "type": "boolean"});
    for (args, cause) in [
        (
            json!([{"name": "x", "type": "integr"}]),
            "did you mean `integer`",
        ),
        (
            json!([{"name": "x", "typ": "integer"}]),
            "did you mean `type`",
        ),
        (
            json!([{"name": "x", "type": "integer", "mx": 1}]),
            "did you mean `max`",
        ),
        (
            json!([{"name": "x", "type": "integer", "max": 1.5}]),
            "`max` must be an integer",
        ),
        (
            json!([{"name": "x", "type": "float", "min": 2, "max": 1}]),
            "above the `max`",
        ),
        (
            json!([{"name": "x", "type": "enum", "values": []}]),
            "needs `values`",
        ),
        (
            json!([{"name": "x", "type": "enum", "values": ["A", "A"]}]),
            "listed twice",
        ),
        (
            json!([{"name": "x", "type": "repeat"}]),
            "at least one argument",
        ),
        (
            json!([{"name": "x", "type": "repeat", "args": [{"name": "y", "type": "repeat"}]}]),
            "may not hold another",
        ),
        (json!([{"type": "boolean"}]), "argument 1: needs a `name`"),
        (json!([flag, flag]), "listed twice"),
        (json!(["x"]), "expected a map"),
    ] {
        let message = Dictionary::default()
            .define("GO", &json!({"args": args}))
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with("command `GO`: ") && message.contains(cause),
            "{message}"
        );
    }
    assert!(
        dictionary()
            .define("NO_OP", &json!({}))
            .unwrap_err()
            .to_string()
            .contains("defined twice")
    );
    assert!(
        dictionary()
            .define("GO", &json!({"arg": []}))
            .unwrap_err()
            .to_string()
            .contains("did you mean `args`")
    );
}
