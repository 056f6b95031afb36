//! The `sequence` command.

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};

const SECOND: i64 = 1_000_000_000;

/// Standard output and standard error.
fn run(file: &str, text: &str, options: &[&str], status: i32) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), text).unwrap();
    let outcome = cargo_bin_cmd!("flatsat")
        .current_dir(&folder)
        .args(["sequence", file])
        .args(options)
        .assert();
    let output = outcome.code(status).get_output().clone();
    (
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn listing(file: &str, text: &str) -> Value {
    serde_json::from_str(&run(file, text, &["--json"], 0).0).unwrap()
}

/// One key of each step.
fn column(listing: &Value, key: &str) -> Value {
    listing["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step[key].clone())
        .collect()
}

fn time(from: &str, nanoseconds: i64) -> Value {
    json!({"from": from, "nanoseconds": nanoseconds})
}

fn assert_errors(file: &str, text: &str, expected: &[(usize, &str)]) {
    let (output, errors) = run(file, text, &[], 2);
    let messages: Vec<_> = errors
        .lines()
        .filter(|line| line.starts_with("error: "))
        .collect();
    assert_eq!((&*output, messages.len()), ("", expected.len()), "{errors}");
    for (message, (line, cause)) in messages.iter().zip(expected) {
        assert!(
            message.contains(&format!("{file}:{line}: ")) && message.contains(cause),
            "{cause}: {message}"
        );
    }
}

/// Puts the faulty lines in one file, each of which must get its own error.
fn assert_each_line_is_refused(file: &str, cases: &[(&str, &str)]) {
    let text: String = cases.iter().map(|(line, _)| format!("{line}\n")).collect();
    assert_errors(
        file,
        &text,
        &(1..)
            .zip(cases.iter().map(|&(_, cause)| cause))
            .collect::<Vec<_>>(),
    );
}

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
fn seqn_lists_every_kind_of_step() {
    let listing = listing("a.seqn", SURVEY);
    assert_eq!(listing["id"], "survey");
    assert_eq!(listing["directives"][0]["name"], "@MISSION_FLAG");
    assert_eq!(
        column(&listing, "line"),
        json!([10, 11, 12, 15, 18, 20, 22])
    );
    assert_eq!(
        column(&listing, "type"),
        json!([
            "command",
            "command",
            "activate",
            "request",
            "command",
            "immediate_load",
            "command"
        ])
    );
    let times = json!([
        time("absolute", 1_714_622_706_123_000_000),
        time("previous_start", 86_400 * SECOND + 1000),
        time("epoch", -90 * SECOND),
        {"from": "epoch", "nanoseconds": SECOND, "ground_epoch": "dusk"},
        time("previous_end", 0),
        null,
        null,
    ]);
    assert_eq!(column(&listing, "time"), times);
    let steps = &listing["steps"];
    assert_eq!(steps[0]["args"], json!(["CAMERA", "a # \"b\" A"]));
    assert_eq!(
        steps[1]["args"],
        json!([1000, 31, -2500.0, u64::MAX, true, [1, 2], {"symbol": "gain"}])
    );
    assert_eq!(steps[3]["steps"][0]["time"], time("block", 1_500_000_000));
}

#[test]
fn the_way_a_file_was_saved_or_typed_changes_nothing() {
    let clean = listing("a.seqn", SURVEY);
    for text in [
        SURVEY.replace('\n', "\r\n"),
        format!("\u{feff}{SURVEY}"),
        SURVEY.replace('\n', " \t\n\t"),
        SURVEY.trim_end().to_owned(),
        SURVEY
            .replace("R001T", "r001t")
            .replace("C B1", "c\tB1")
            .replace("@IMMEDIATE", "@Immediate"),
    ] {
        assert_eq!(listing("A.TXT", &text), clean);
    }
}

#[test]
fn seqn_errors_name_their_cause() {
    let cases = [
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
    assert_each_line_is_refused("a.seqn", &cases);
    assert_errors("a.seqn", "@IMMEDIATE\nR1 GO", &[(2, "takes no time tag")]);
    assert_errors(
        "a.seqn",
        "# hides the rest\rR1 GO\r",
        &[(1, "carriage return")],
    );
}

#[test]
fn fprime_counts_from_the_previous_commands_end() {
    let text = "; heading\r\nA2015-075T22:32:40.123 cam.ON; now\r\nR00:00:01.5 cam.SET, TRUE_NORTH True \\\r\n\
                'a;\\n' -0X1f, [1, {x: .5},]\nR00:00:00 cam.OFF";
    let listing = listing("a.SEQ", text);
    assert_eq!(column(&listing, "line"), json!([2, 3, 5]));
    assert_eq!(
        column(&listing, "time"),
        json!([
            time("absolute", 1_426_545_160_123_000_000),
            time("previous_end", 1_500_000_000),
            time("previous_end", 0)
        ])
    );
    assert_eq!(
        listing["steps"][1]["args"],
        json!(["TRUE_NORTH", true, "a;\\n", -31, [1, {"x": 0.5}]])
    );
}

#[test]
fn fprime_errors_name_their_cause() {
    let deep = format!("R00:00:00 go {}", "[".repeat(100_000));
    let cases = [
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
        (&deep, "32 deep"),
    ];
    assert_each_line_is_refused("a.seq", &cases);
}

#[test]
fn seqjson_steps_have_their_own_lines_and_exact_numbers() {
    let text = r#"{"id": "survey", "metadata": {"steps": [{}]},
        "immediate_commands": [{"stem": "NOW", "args": []}],
        "steps": [
          {"type": "command", "stem": "SET", "time": {"type": "COMMAND_RELATIVE", "tag": "00:00:00.123"},
           "args": [{"type": "number", "value": 9007199254740993}, {"type": "hex", "value": "0x1F"},
                    {"type": "repeat", "value": [[{"type": "boolean", "value": true}]]}]},

          {"type": "note", "string_arg": "done", "time": {"type": "COMMAND_COMPLETE"}}]}"#;
    let listing = listing("a.seq.JSON", text);
    assert_eq!(column(&listing, "line"), json!([4, 8, 2]));
    assert_eq!(
        column(&listing, "time"),
        json!([
            time("previous_start", 123_000_000),
            time("previous_end", 0),
            null
        ])
    );
    assert_eq!(
        listing["steps"][0]["args"],
        json!([9_007_199_254_740_993_i64, 31, [[true]]])
    );
}

#[test]
fn seqjson_is_held_to_its_schema() {
    let cases = [
        (r#"{"id": 1, "metadata": {},"#, "`id` needs a string"),
        (r#""metadata": {},"#, "`metadata` is given twice"),
        (r#""step": [],"#, "did you mean `steps`"),
        (r#""locals": [], "parameters": ["#, "must not be empty"),
        (r#"{"name": "a", "type": "ENUM"},"#, "needs `enum_name`"),
        (r#"{"name": "1", "type": "INT"},"#, "is a letter"),
        (
            r#"{"name": "a", "type": "STRING", "allowable_ranges": []}], "immediate_commands": ["#,
            "only for an INT",
        ),
        (r#"{"stem": "GO"},"#, "needs `args`"),
        (
            r#"{"stem": "GO", "args": [], "metadata": {"a": [{"b": 1, "b": 2}]}},"#,
            "`b` is given twice",
        ),
        (
            r#"{"stem": "GO", "args": [{"type": "hex", "value": "0x1f"}]},"#,
            "upper-case",
        ),
        (
            r#"{"stem": "GO", "args": [{"type": "number", "value": "1"}]},"#,
            "needs a number",
        ),
        (
            r#"{"type": "immediate_load", "sequence": "s", "engine": 1.5}], "steps": ["#,
            "needs an integer",
        ),
        (
            r#"{"type": "comand", "time": {"type": "COMMAND_COMPLETE"}},"#,
            "did you mean `command`",
        ),
        (
            r#"{"type": "note", "string_arg": "", "time": {"type": "COMMAND_COMPLETE", "tag": "1"}},"#,
            "not allowed",
        ),
        (
            r#"{"type": "note", "string_arg": "", "time": {"type": "ABSOLUTE", "tag": "soon"}}],"#,
            "date `soon`",
        ),
        (
            r#""requests": [{"type": "request", "name": "r", "ground_epoch": {}, "steps": []}]}"#,
            "must not be empty",
        ),
    ];
    assert_each_line_is_refused("a.json", &cases);
    assert_errors("a.json", "{\n“id”: 1}", &[(2, "curly quotes")]);
    assert_errors("a.json", "{\"id\": 1,\n}", &[(2, "delete the comma")]);
    assert_errors("a.json", "", &[(1, "empty")]);
    let deep = format!(
        r#"{{"id": "", "metadata": {{"a": {}{}}}}}"#,
        "[".repeat(100_000),
        "]".repeat(100_000)
    );
    assert_errors("a.json", &deep, &[(1, "32 deep")]);
}

#[test]
fn the_text_listing_escapes_control_characters() {
    let (listing, _) = run("night.seqn", "R90 SAY \"\x1b[2J\" 0x1f\n", &[], 0);
    assert_eq!(
        listing,
        "night: SeqN, 1 step\n     1  R00:01:30               SAY \"\\u001b[2J\" 0x1F\n"
    );
}

#[test]
fn a_file_of_errors_is_not_read_to_its_end() {
    let (_, errors) = run("a.seqn", &"?\n".repeat(5000), &[], 2);
    assert!(errors.contains("a.seqn:1000: ") && errors.ends_with("stopped after 1000 errors\n"));
}
