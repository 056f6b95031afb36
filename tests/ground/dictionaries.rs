//! Tests of sequences against the dictionaries of AMPCS and F Prime, and of writing any dictionary
//! as XTCE.
//!
//! A *dictionary* lists the commands that a craft takes. AMPCS is a ground system of NASA's, and F
//! Prime is a framework for flight software. XTCE is the standard XML format for dictionaries of
//! commands and telemetry.
//!
//! In a sequence, a command follows its time tag, such as `C` or `R1`. `command_dictionary` has one
//! command, `GO`, whose bytes begin with `GO_HEADER`. `passes` asserts that a run of `flatsat`
//! succeeded with no warning, and returns what it printed.

use serde_json::{Value as Json, json};

use crate::xtce::{GO_HEADER, command_dictionary};
use crate::{Folder, Output, commands, from_hex};

/// It has the commands `RESET`, `SET` and `STORE`, and `ODD`, whose argument is
/// [`UNKNOWN_ARGUMENT`].
const AMPCS: &str = include_str!("../data/ground/ampcs.xml");
const UNKNOWN_ARGUMENT: &str = r#"<quantum_arg name="q"/>"#;

/// A craft that executes any command of `d.xml` at once.
const CRAFT: &str = r#"
    load_dictionary("d.xml");
    mission(#{
        epoch: "2030-001T00:00:00",
        encode: |command| [1],
        deliver: |command| { command_executed(command.tag); true },
    });"#;

/// The AMPCS dictionary, with this argument for the command `ODD`.
fn ampcs_with(argument: &str) -> String {
    AMPCS.replace(UNKNOWN_ARGUMENT, argument)
}

/// The AMPCS dictionary with nothing unknown in it, so that it can be written as XTCE.
fn complete_ampcs() -> String {
    ampcs_with("<time_arg name='q'/>")
}

fn as_xtce(dictionary: &str) -> String {
    Folder::with(&[("d.xml", dictionary)])
        .run("dictionary d.xml")
        .passes()
}

fn check_seqn(dictionary: &str, sequence: &str) -> Output {
    Folder::with(&[("d.xml", dictionary), ("a.seqn", sequence)])
        .run("sequence a.seqn --dictionary d.xml")
}

#[test]
fn an_ampcs_dictionary_passes_a_good_sequence() {
    let sequence = r#"
        C SET "B" 16
        C SET "A" 1 "NO"
        C STORE "abcd" [-8 1.5 7 2]
        @HARDWARE
        RESET"#;
    check_seqn(AMPCS, sequence).passes();
}

#[test]
fn an_ampcs_dictionary_refuses_a_bad_command_on_its_line() {
    for (command, cause) in [
        (r#"C SET "BOTH" 1"#, "unknown value `BOTH`"),
        (r#"C SET "A" 5"#, "from 1 to 3, or from 10 to 16 dB"),
        (r#"C SET "A""#, "takes 3 arguments"),
        (r#"C STORE "A1" [0 0]"#, "does not match"),
        (r#"C STORE "abcde" [0 0]"#, "the most is 4"),
        (r#"C STORE "a" [8 0]"#, "from -8 to 7"),
        (r#"C STORE "a" [0 1e39]"#, "out of range"),
        ("C ODD 1", "<quantum_arg> is not supported here (d.xml:13)"),
    ] {
        check_seqn(AMPCS, command).assert_refused(&["a.seqn:1", cause]);
    }
}

#[test]
fn a_hardware_command_goes_under_its_directive_and_no_other_does() {
    for dictionary in [complete_ampcs(), as_xtce(&complete_ampcs())] {
        check_seqn(&dictionary, "@HARDWARE\nRESET").passes();
        check_seqn(&dictionary, "@HARDWARE\nODD 1")
            .assert_refused(&["a.seqn:2", "ODD is no hardware command"]);
        for sequence in ["\nR5 RESET", "@IMMEDIATE\nRESET"] {
            let refusal = ["a.seqn:2", "RESET is a hardware command"];
            check_seqn(&dictionary, sequence).assert_refused(&refusal);
            let files = [
                ("craft.rhai", CRAFT),
                ("d.xml", &dictionary),
                ("a.seqn", sequence),
            ];
            Folder::with(&files)
                .run("validate craft.rhai a.seqn")
                .assert_refused(&refusal);
        }
    }
}

/// Asserts that an AMPCS argument takes the value `fits` but not `too_much`, and that it does the
/// same once it has been written as XTCE.
#[track_caller]
fn assert_limit(argument: &str, [fits, too_much]: [&str; 2], cause: &str) {
    // This gives the enum value `BOTH` a code that needs more than a byte.
    let ampcs = ampcs_with(argument).replace(r#"numeric="2""#, r#"numeric="300""#);
    let xtce = as_xtce(&ampcs);
    for (dictionary, cause) in [(ampcs, cause), (xtce, "argument `q`")] {
        check_seqn(&dictionary, &format!("C ODD {fits}")).passes();
        check_seqn(&dictionary, &format!("C ODD {too_much}")).assert_refused(&["a.seqn:1", cause]);
    }
}

#[test]
fn an_ampcs_argument_must_fit_its_field() {
    let string = "<var_string_arg name='q' prefix_bit_length='2' max_bit_length='800'/>";
    // A length prefix of 2 bits can count only to 3.
    assert_limit(string, [r#""abc""#, r#""abcd""#], "the most is 3");
    let time = "<time_arg name='q' bit_length='32'/>";
    assert_limit(time, ["4294967295", "4294967296"], "from 0 to 4294967295");
    assert_limit(time, ["1.5", "1e30"], "from 0 to 4294967295");
    let side = "<enum_arg name='q' bit_length='8' enum_name='Side'/>";
    assert_limit(side, [r#""B""#, r#""BOTH""#], "stands for 300");
    let nibble = "<unsigned_arg name='q' bit_length='4'>
        <range_of_values><include min='1' max='99'/></range_of_values>
        </unsigned_arg>";
    assert_limit(nibble, ["15", "16"], "from 0 to 15");
}

#[test]
fn a_clock_reading_must_fit_its_field() {
    let dictionary = ampcs_with("<time_arg name='q' bit_length='32'/>");
    check_seqn(&dictionary, r#"C ODD "4294967295-128""#).passes();
    check_seqn(&dictionary, r#"C ODD "4294967296.5""#).assert_refused(&["out of range"]);
}

#[test]
fn the_number_of_repetitions_must_fit_its_prefix() {
    let dictionary = ampcs_with(
        "<repeat_arg name='q' prefix_bit_length='1'>
          <repeat max='9'><arguments><time_arg name='at'/></arguments></repeat>
        </repeat_arg>",
    );
    check_seqn(&dictionary, "C ODD [1]").passes();
    check_seqn(&dictionary, "C ODD [1 2]").assert_refused(&["repetitions must be at most 1"]);
}

#[test]
fn the_report_has_the_defaults_that_are_sent() {
    let dictionary = AMPCS.replace(r#"name="x""#, r#"name="x" default_value="0.5""#);
    let sequence = r#"
        R1 SET "A" 0x10
        R1 SET "A" 1 "NO"
        R1 STORE "a" [1 2.5 3]"#;
    let folder = Folder::with(&[
        ("craft.rhai", CRAFT),
        ("d.xml", &dictionary),
        ("a.seqn", sequence),
    ]);
    let report = folder.run("validate craft.rhai a.seqn --json").json();
    let commands = &report["commands"];
    assert_eq!(commands[0]["arguments"], r#""A" 0x10 "YES""#);
    assert_eq!(commands[1]["arguments"], r#""A" 1 "NO""#);
    assert_eq!(commands[2]["arguments"], r#""a" [1 2.5 3 0.5]"#);
}

/// `GO` takes a struct and a string of two bytes. The type of `SPIN`'s argument holds itself.
fn fprime_dictionary() -> Json {
    let named = |name| json!({ "name": name, "kind": "qualifiedIdentifier" });
    let byte = json!({ "name": "U8", "kind": "integer", "size": 8, "signed": false });
    let fast = json!({ "name": "FAST", "value": 1 });
    json!({
        "typeDefinitions": [
            { "kind": "enum", "qualifiedName": "Mode", "enumeratedConstants": [fast] },
            { "kind": "alias", "qualifiedName": "Count", "type": byte, "underlyingType": byte },
            { "kind": "array", "qualifiedName": "Pair", "size": 2, "elementType": named("Count") },
            { "kind": "array", "qualifiedName": "Loop", "size": 1, "elementType": named("Loop") },
            { "kind": "struct", "qualifiedName": "Plan", "members": {
                "pair": { "type": named("Pair"), "index": 0 },
                "mode": { "type": named("Mode"), "index": 1 },
            }},
        ],
        "commands": [
            { "name": "Ref.camera.GO", "opcode": 1, "formalParams": [
                { "name": "plan", "type": named("Plan") },
                { "name": "label", "type": { "name": "string", "kind": "string", "size": 2 } },
            ]},
            { "name": "Ref.camera.SPIN", "opcode": 2, "formalParams": [
                { "name": "a", "type": named("Loop") },
            ]},
        ],
    })
}

/// Checks one F Prime command, which is on line 1 of `a.seq`.
fn check_fprime(dictionary: &str, command: &str) -> Output {
    let sequence = format!("R00:00:01 {command}");
    Folder::with(&[("d.json", dictionary), ("a.seq", &sequence)])
        .run("sequence a.seq --dictionary d.json")
}

#[test]
fn an_f_prime_dictionary_judges_a_sequence() {
    let dictionary = format!("{:#}", fprime_dictionary());
    check_fprime(
        &dictionary,
        "Ref.camera.GO {mode: FAST, pair: [1, 255]} 'ab'",
    )
    .passes();
    check_fprime(&dictionary, "camera.GO {pair: [0, 0], mode: FAST} ''").passes();
    for (command, cause) in [
        (
            "camera.GO {mode: SLOW, pair: [1, 2]} ''",
            "unknown value `SLOW`",
        ),
        (
            "camera.GO {mode: FAST, pair: [1, 256]} ''",
            "item 2: 256 is out of range",
        ),
        ("camera.GO {mode: FAST, pair: [1]} ''", "an array of 2"),
        ("camera.GO {pair: [1, 2]} ''", "takes 2 arguments"),
        ("amera.GO", "did you mean `Ref.camera.GO`"),
        ("camera.SPIN [1]", "holds itself"),
    ] {
        check_fprime(&dictionary, command).assert_refused(&["a.seq:1", cause]);
    }
}

#[test]
fn json_of_another_shape_is_no_f_prime_dictionary() {
    check_fprime("{\n\"commands\": 1}", "camera.GO")
        .assert_refused(&["d.json:2", "no F Prime dictionary"]);
}

#[test]
fn an_f_prime_string_must_fit_the_buffer_that_holds_it_on_board() {
    let check = |buffer_size: Json, label: &str| {
        let mut dictionary = fprime_dictionary();
        let constant = json!({ "qualifiedName": "FW_CMD_STRING_MAX_SIZE", "value": buffer_size });
        dictionary["constants"] = json!([constant]);
        let command = format!("camera.GO {{mode: FAST, pair: [1, 2]}} \"{label}\"");
        check_fprime(&dictionary.to_string(), &command)
    };
    // The limit is the smaller of the buffer's size and the string's own size, which is 2.
    check(json!(1), "a").passes();
    check(json!(1), "ab").assert_refused(&["a.seq:1", "the most is 1"]);
    check(json!(40), "abc").assert_refused(&["a.seq:1", "the most is 2"]);
    check(json!("many"), "a").assert_refused(&["d.json:1", "must be a count"]);
}

#[test]
fn a_crafts_dictionary_written_as_xtce_judges_and_encodes_as_it_did() {
    let good = r#"
        C POWER "CAMERA" "ON"
        C MEM_FILL "HLM1B" 0x3000 2 7"#;
    let folder = Folder::with(&[("good.seqn", good), ("bad.seqn", "C SCAN_SLEW 181 0")]);
    let xtce = folder.run("dictionary galileo").passes();
    folder.write("galileo.xml", xtce.as_bytes());
    for dictionary in ["galileo.xml", "galileo"] {
        let run = |command: &str| folder.run(&format!("{command} --dictionary {dictionary}"));
        run("sequence good.seqn").passes();
        run("sequence bad.seqn").assert_refused(&["bad.seqn:1", "181 is out of range"]);
        // After the header come the opcode, `cone` and `clock`. The opcode is the command's place
        // in the alphabetical list.
        let packet = run("command SCAN_SLEW cone=90 clock=300").passes();
        assert_eq!(from_hex(&packet), from_hex("1064c0000000 0009 5a 012c"));
    }
}

#[test]
fn a_repeat_group_written_as_xtce_follows_its_count() {
    let folder = Folder::with(&[("x.xml", &as_xtce(&complete_ampcs()))]);
    let arguments = r#"file=a cells_count=1 cells=[{"n":-1,"x":2}]"#;
    let packet = folder
        .run(&format!("command --dictionary x.xml STORE {arguments}"))
        .passes();
    // After the header come the opcode, the string with its length, the count, `n` and `x`.
    let expected = "1064c0000000 0004 0001 61 01 ff 4000000000000000";
    assert_eq!(from_hex(&packet), from_hex(expected));
}

#[test]
fn a_craft_takes_its_commands_and_their_bytes_from_xtce() {
    let craft = r#"
        load_dictionary("d.xml");
        create("serial", "uplink", #{ baud: 9600 });
        mission(#{
            epoch: "2030-001T00:00:00",
            deliver: |command| {
                inject("uplink.send", command.bytes);
                command_executed(command.tag);
            },
        });"#;
    let folder = Folder::with(&[
        ("craft.rhai", craft),
        ("d.xml", &command_dictionary(&[&commands::integer("")])),
        ("good.seqn", "R1 GO 1\nR1 GO 255"),
        ("bad.seqn", "\nR1 GO 256"),
    ]);
    folder
        .run("validate craft.rhai good.seqn --uplink up.bin")
        .assert_succeeded(&["2 of 2 commands"]);
    assert_eq!(
        folder.read("up.bin"),
        from_hex(&format!("{GO_HEADER} 01 {GO_HEADER} ff"))
    );
    folder
        .run("validate craft.rhai bad.seqn")
        .assert_refused(&["bad.seqn:2", "0 to 255"]);
}
