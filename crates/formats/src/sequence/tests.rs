use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{Argument, Command, Role, Timing, parse};

const SECOND: u64 = 1_000_000_000;

pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1802),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// The commands of a file that has nothing to refuse.
pub fn commands(file: &str, text: &str) -> Vec<Command> {
    let (commands, refusals) = parse(Path::new(file), text).unwrap().commands_to_fly();
    assert_eq!(refusals, []);
    commands
}

fn assert_refused(file: &str, text: &str, expected: &[(usize, &str)]) {
    let (_, refusals) = parse(Path::new(file), text).unwrap().commands_to_fly();
    assert_eq!(refusals.len(), expected.len(), "{refusals:#?}");
    for (refusal, (line, cause)) in refusals.iter().map(ToString::to_string).zip(expected) {
        assert!(
            refusal.starts_with(&format!("{file}:{line}: ")) && refusal.contains(cause),
            "{refusal}"
        );
    }
}

fn seqjson(steps: &Value) -> String {
    json!({"id": "test", "metadata": {}, "steps": steps}).to_string()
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
    let flown = commands("a.seqn", text);
    assert_eq!(
        flown
            .iter()
            .map(|command| (
                command.line,
                &*command.stem,
                command.time,
                command.role == Role::Note
            ))
            .collect::<Vec<_>>(),
        [
            (
                4,
                "FIRST",
                Timing::Absolute("2024-05-02T04:05:06".parse().unwrap()),
                false
            ),
            (6, "@NOTE", Timing::PreviousStart(10 * SECOND), true),
            (7, "THIRD", Timing::PreviousEnd(0), false),
            (8, "FOURTH", Timing::Epoch(-1_500_000_000), false),
            (10, "FIFTH", Timing::Immediate, false),
        ]
    );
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
    assert_refused("a.seqn", text, &expected);
}

#[test]
fn a_returned_value_and_a_symbol_are_refused() {
    let text = seqjson(
        &json!([{"type": "command", "stem": "GET", "time": {"type": "COMMAND_COMPLETE"},
        "return_assign_to": "x", "args": [{"type": "symbol", "name": "from", "value": "y"}]}]),
    );
    assert_refused(
        "a.json",
        &text,
        &[(1, "return_assign_to `x`"), (1, "`y` has no value")],
    );
}

fn scalar() -> impl Strategy<Value = Argument> {
    prop_oneof![
        any::<i64>().prop_map(|number| Argument::Number(number.into())),
        any::<u64>().prop_map(|number| Argument::Number(number.into())),
        any::<f64>().prop_filter_map("finite", |float| serde_json::Number::from_f64(float)
            .map(Argument::Number)),
        any::<u64>().prop_map(Argument::Hex),
        any::<bool>().prop_map(Argument::Boolean),
        r#"(?s)(.|[\\x"\#]){0,8}"#.prop_map(|text| Argument::String(text.into())),
    ]
}

fn as_seqjson(argument: &Argument) -> Value {
    match argument {
        Argument::Hex(_) => json!({"type": "hex", "value": argument.to_string()}),
        Argument::Number(_) => json!({"type": "number", "value": argument}),
        Argument::Boolean(_) => json!({"type": "boolean", "value": argument}),
        _ => json!({"type": "string", "value": argument}),
    }
}

/// Text that gets further into the readers than random characters would.
fn debris() -> impl Strategy<Value = String> {
    const PIECES: &str = r#"R A C E G B R1 R00:00:01 A2016-366T23:59:60 G1 - + . : , ; # " ' \ [ ] { } ( ) 0x 9 e T é “ X
        "x" @ @ID @METADATA @MODEL @LOCALS @LOCALS_BEGIN @LOCALS_END @REQUEST_BEGIN("r") @REQUEST_END @NOTE @IMMEDIATE"#;
    let pieces = prop::sample::select(
        PIECES
            .split_whitespace()
            .map(String::from)
            .collect::<Vec<_>>(),
    );
    prop::collection::vec(prop_oneof![8 => pieces, 6 => "[ \n]", 1 => "(?s)."], 0..40)
        .prop_map(|all| all.concat())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_listing_reads_back_as_seqn(
        wait in 0..1000 * 86_400 * SECOND,
        mut args in prop::collection::vec(scalar(), 0..5),
        group in prop::collection::vec(scalar(), 0..3),
    ) {
        args.push(Argument::List(group.into()));
        let written: Vec<_> = args.iter().map(Argument::to_string).collect();
        let text = format!("R{}.{:09} GO {}", wait / SECOND, wait % SECOND, written.join(" "));
        let expected = [Command { line: 1, stem: "GO".into(), args, time: Timing::PreviousStart(wait), role: Role::Command, needs_success: false, start_options: None }];
        prop_assert_eq!(commands("a.seqn", &text), expected.clone());

        let listing = parse(Path::new("a.seqn"), &text).unwrap().to_string();
        let (_, step) = listing.split_once("\n     1").unwrap();
        prop_assert_eq!(commands("a.seqn", step), expected);
    }

    #[test]
    fn seqjson_keeps_every_argument_exactly(args in prop::collection::vec(scalar(), 0..5)) {
        let written: Vec<_> = args.iter().map(as_seqjson).collect();
        let step = json!({"type": "command", "stem": "GO", "time": {"type": "COMMAND_COMPLETE"}, "args": written});
        prop_assert_eq!(&commands("a.json", &seqjson(&json!([step])))[0].args, &args);
    }

    #[test]
    fn no_text_panics_or_reaches_the_terminal_raw(text in debris()) {
        let step = json!({"type": "command", "stem": text, "time": {"type": "EPOCH_RELATIVE", "tag": "1"}, "args": []});
        let bad_time = json!({"type": "note", "string_arg": "", "time": {"type": "ABSOLUTE", "tag": text}, &text: 1});
        let files = [
            ("a.seqn", text.clone()),
            ("a.seq", text.clone()),
            ("a.seq", format!("R00:00:00 GO {text}")),
            ("a.json", text.clone()),
            ("a.json", seqjson(&json!([step]))),
            ("a.json", seqjson(&json!([bad_time]))),
        ];
        for (file, text) in files {
            let printed = match parse(Path::new(file), &text) {
                Ok(sequence) => sequence.commands_to_fly().1.iter().fold(sequence.to_string(), |all, one| all + one.to_string().as_str()),
                Err(error) => error.to_string(),
            };
            prop_assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{printed:?}");
        }
    }
}
