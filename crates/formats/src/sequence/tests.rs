//! Tests of what the three formats are read as, and of which steps can be flown.
//!
//! The formats of sequences are SeqN (`.seqn`), SeqJSON (`.json`) and F Prime (`.seq`). To *fly* a
//! step is to carry it out on a simulated spacecraft, and a *refusal* is the error for a step that
//! cannot be flown.

use std::path::Path;

use flatsat_base::time::{DAY, SECOND};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Number, Value as Json, json};

use super::{Argument, Command, Role, Timing, parse};
use crate::test_support::{commands_of, fixed_seed};

/// Asserts which steps of a file cannot be flown. `expected` has the line number of each refusal,
/// and words that its message must contain.
#[track_caller]
fn assert_refusals(file_name: &str, text: &str, expected: &[(usize, &str)]) {
    let (_, refusals) = parse(Path::new(file_name), text).unwrap().commands_to_fly();
    assert_eq!(refusals.len(), expected.len(), "{refusals:#?}");
    for (refusal, (line, cause)) in refusals.iter().zip(expected) {
        let message = refusal.to_string();
        assert!(
            message.starts_with(&format!("{file_name}:{line}: ")),
            "{message}"
        );
        assert!(message.contains(cause), "{message}");
    }
}

/// A SeqJSON file that has one step.
fn seqjson_with_step(step: &Json) -> String {
    json!({"id": "test", "metadata": {}, "steps": [step]}).to_string()
}

/// A command with no arguments.
fn command(line: usize, stem: &str, time: Timing) -> Command {
    Command {
        line,
        stem: stem.into(),
        args: Vec::new(),
        time,
        role: Role::Command,
        needs_success: false,
        start_options: None,
    }
}

#[test]
fn annotations_are_harmless_and_a_note_keeps_its_place_in_time() {
    let text = r#"@LOCALS unused
        @METADATA "author" "ops"
        @LOAD_AND_GO
        A2024-123T04:05:06 FIRST # a description
        @MODEL "warm" true "00:05:00"
        R10 @NOTE("halfway")
        C THIRD
        E-1.5 FOURTH
        @IMMEDIATE
        FIFTH"#;
    let date = "2024-05-02T04:05:06".parse().unwrap();
    let note = Command {
        role: Role::Note,
        args: vec![Argument::String("halfway".into())],
        ..command(6, "@NOTE", Timing::PreviousStart(10 * SECOND))
    };
    let expected = [
        command(4, "FIRST", Timing::Absolute(date)),
        note,
        command(7, "THIRD", Timing::PreviousEnd(0)),
        command(8, "FOURTH", Timing::Epoch(-1_500_000_000)),
        command(10, "FIFTH", Timing::Immediate),
    ];
    assert_eq!(commands_of("a.seqn", text), expected);
}

#[test]
fn all_that_cannot_be_flown_is_refused_by_name() {
    let text = r#"@LOCALS gain
        @LOAD_AND_G0
        C @ACTIVATE("a")
        C @LOAD("b")
        C @GROUND_BLOCK("c")
        C @GROUND_EVENT("d")
        C @REQUEST_BEGIN("e")
          C INSIDE
        @REQUEST_END
        B1 IN_BLOCK
        G1 "sunrise" ON_GROUND
        UNTIMED
        C SET [gain] ON True
        @HARDWARE
        RESET"#;
    let expected = [
        (2, "directive `@LOAD_AND_G0`; did you mean `@LOAD_AND_GO`"),
        (5, "@GROUND_BLOCK(\"c\")"),
        (6, "@GROUND_EVENT(\"d\")"),
        (7, "@REQUEST_BEGIN(\"e\")"),
        (11, "`ON_GROUND` with a G tag"),
        (12, "`UNTIMED` without a time tag"),
        (13, "`gain` has no value; write the value"),
        (13, "quoted, as in \"ON\""),
        (13, "lower case"),
        (15, "`RESET` as a @HARDWARE command"),
    ];
    assert_refusals("a.seqn", text, &expected);
}

#[test]
fn a_returned_value_and_a_symbol_are_refused() {
    let step = json!({
        "type": "command",
        "stem": "GET",
        "time": {"type": "COMMAND_COMPLETE"},
        "return_assign_to": "x",
        "args": [{"type": "symbol", "name": "from", "value": "y"}],
    });
    let expected = [(1, "return_assign_to `x`"), (1, "`y` has no value")];
    assert_refusals("a.json", &seqjson_with_step(&step), &expected);
}

fn any_scalar() -> impl Strategy<Value = Argument> {
    let finite_float = any::<f64>().prop_filter_map("finite", Number::from_f64);
    let text_with_awkward_characters = r#"(?s)(.|[\\x"\#]){0,8}"#;
    prop_oneof![
        any::<i64>().prop_map(|number| Argument::Number(number.into())),
        any::<u64>().prop_map(|number| Argument::Number(number.into())),
        finite_float.prop_map(Argument::Number),
        any::<u64>().prop_map(Argument::Hex),
        any::<bool>().prop_map(Argument::Boolean),
        text_with_awkward_characters.prop_map(|text| Argument::String(text.into())),
    ]
}

fn as_seqjson(argument: &Argument) -> Json {
    match argument {
        Argument::Hex(_) => json!({"type": "hex", "value": argument.to_string()}),
        Argument::Number(_) => json!({"type": "number", "value": argument}),
        Argument::Boolean(_) => json!({"type": "boolean", "value": argument}),
        _ => json!({"type": "string", "value": argument}),
    }
}

/// Random pieces of the formats' syntax, which get further into a reader than random characters.
fn jumbled_syntax() -> impl Strategy<Value = String> {
    const TOKENS: &str = r#"
        R A C E G B R1 R00:00:01 A2016-366T23:59:60 G1 - + . : , ; # " ' \ [ ] { } ( ) 0x 9 e T é “
        X "x" @ @ID @METADATA @MODEL @LOCALS @LOCALS_BEGIN @LOCALS_END @REQUEST_BEGIN("r")
        @REQUEST_END @NOTE @IMMEDIATE"#;
    let tokens: Vec<String> = TOKENS.split_whitespace().map(String::from).collect();
    let piece = prop_oneof![8 => prop::sample::select(tokens), 6 => "[ \n]", 1 => "(?s)."];
    vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

/// All that a user could be shown of a file: its errors, or its listing and what cannot be flown.
fn all_output(file_name: &str, text: &str) -> String {
    let sequence = match parse(Path::new(file_name), text) {
        Ok(sequence) => sequence,
        Err(error) => return error.to_string(),
    };
    let mut output = sequence.to_string();
    let (_, refusals) = sequence.commands_to_fly();
    for refusal in refusals {
        output += &refusal.to_string();
    }
    output
}

proptest! {
    #![proptest_config(fixed_seed())]

    #[test]
    fn a_listing_reads_back_as_seqn(
        wait in 0..1000 * DAY,
        mut args in vec(any_scalar(), 0..5),
        repeat_group in vec(any_scalar(), 0..3),
    ) {
        args.push(Argument::List(repeat_group.into()));
        let written: Vec<String> = args.iter().map(Argument::to_string).collect();
        let text = format!("R{}.{:09} GO {}", wait / SECOND, wait % SECOND, written.join(" "));
        let expected = [Command { args, ..command(1, "GO", Timing::PreviousStart(wait)) }];
        prop_assert_eq!(commands_of("a.seqn", &text), expected.clone());

        let listing = parse(Path::new("a.seqn"), &text).unwrap().to_string();
        let (_, after_line_number) = listing.split_once("\n     1").unwrap();
        prop_assert_eq!(commands_of("a.seqn", after_line_number), expected);
    }

    #[test]
    fn seqjson_keeps_every_argument_exactly(args in vec(any_scalar(), 0..5)) {
        let step = json!({
            "type": "command",
            "stem": "GO",
            "time": {"type": "COMMAND_COMPLETE"},
            "args": args.iter().map(as_seqjson).collect::<Vec<_>>(),
        });
        let commands = commands_of("a.json", &seqjson_with_step(&step));
        prop_assert_eq!(&commands[0].args, &args);
    }

    #[test]
    fn no_text_panics_or_reaches_the_terminal_raw(text in jumbled_syntax()) {
        let with_text_as_stem = json!({
            "type": "command",
            "stem": text,
            "time": {"type": "EPOCH_RELATIVE", "tag": "1"},
            "args": [],
        });
        let with_text_as_time_and_key = json!({
            "type": "note",
            "string_arg": "",
            "time": {"type": "ABSOLUTE", "tag": text},
            &text: 1,
        });
        let files = [
            ("a.seqn", text.clone()),
            ("a.seq", text.clone()),
            ("a.seq", format!("R00:00:00 GO {text}")),
            ("a.json", text.clone()),
            ("a.json", seqjson_with_step(&with_text_as_stem)),
            ("a.json", seqjson_with_step(&with_text_as_time_and_key)),
        ];
        let is_raw = |character: char| character.is_control() && character != '\n';
        for (file_name, text) in files {
            let output = all_output(file_name, &text);
            prop_assert!(!output.contains(is_raw), "{output:?}");
        }
    }
}
