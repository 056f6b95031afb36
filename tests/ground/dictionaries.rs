//! Sequences against the dictionaries of other ground systems, and a craft's own as XTCE.

use serde_json::json;

use crate::{Folder, Output, commands};

const AMPCS: &str = include_str!("../data/ground/ampcs.xml");

fn fprime() -> String {
    let named = |name| json!({ "name": name, "kind": "qualifiedIdentifier" });
    let byte = json!({ "name": "U8", "kind": "integer", "size": 8, "signed": false });
    let dictionary = json!({
        "typeDefinitions": [
            { "kind": "enum", "qualifiedName": "Mode", "enumeratedConstants": [{ "name": "FAST", "value": 1 }] },
            { "kind": "alias", "qualifiedName": "Count", "type": byte, "underlyingType": byte },
            { "kind": "array", "qualifiedName": "Pair", "size": 2, "elementType": named("Count") },
            { "kind": "array", "qualifiedName": "Loop", "size": 1, "elementType": named("Loop") },
            { "kind": "struct", "qualifiedName": "Plan", "members": {
                "pair": { "type": named("Pair"), "index": 0 }, "mode": { "type": named("Mode"), "index": 1 } } }],
        "commands": [
            { "name": "Ref.camera.GO", "opcode": 1, "formalParams": [
                { "name": "plan", "type": named("Plan") }, { "name": "label", "type": { "name": "string", "kind": "string", "size": 2 } }] },
            { "name": "Ref.camera.SPIN", "opcode": 2, "formalParams": [{ "name": "a", "type": named("Loop") }] }],
    });
    serde_json::to_string_pretty(&dictionary).unwrap()
}

fn check(dictionary: (&str, &str), sequence: (&str, &str)) -> Output {
    Folder::with(&[dictionary, sequence]).run(&format!(
        "sequence {} --dictionary {}",
        sequence.0, dictionary.0
    ))
}

#[test]
fn an_ampcs_dictionary_judges_a_sequence() {
    let judge = |text| check(("d.xml", AMPCS), ("a.seqn", text));
    judge("C SET \"B\" 16\nC SET \"A\" 1 \"NO\"\nC STORE \"abcd\" [-8 1.5 7 2]\n@HARDWARE\nRESET")
        .passes();
    for (text, cause) in [
        ("C SET \"BOTH\" 1", "unknown value `BOTH`"),
        ("C SET \"A\" 5", "from 1 to 3, or from 10 to 16 dB"),
        ("C SET \"A\"", "takes 3 arguments"),
        ("C STORE \"A1\" [0 0]", "does not match"),
        ("C STORE \"abcde\" [0 0]", "the most is 4"),
        ("C STORE \"a\" [8 0]", "from -8 to 7"),
        ("C STORE \"a\" [0 1e39]", "out of range"),
        ("C ODD 1", "<quantum_arg> is not supported here (d.xml:13)"),
    ] {
        judge(text).says(2, &["a.seqn:1", cause]);
    }
}

const CRAFT: &str = r#"load_dictionary("d.xml");
    mission(#{ epoch: "2030-001T00:00:00", encode: |command| [1], deliver: |command| { command_executed(command.tag); true } });"#;

/// The dictionary, and the same written as XTCE.
fn ampcs_and_its_xtce(ampcs: &str) -> [String; 2] {
    let ampcs = ampcs.replace("quantum_arg", "time_arg");
    let xtce = Folder::with(&[("d.xml", &ampcs)])
        .run("dictionary d.xml")
        .passes();
    [ampcs, xtce]
}

#[test]
fn a_hardware_command_goes_under_its_directive_and_no_other_does() {
    for dictionary in ampcs_and_its_xtce(AMPCS) {
        let judge = |text| check(("d.xml", &dictionary), ("a.seqn", text));
        judge("@HARDWARE\nRESET").passes();
        judge("@HARDWARE\nODD 1").says(2, &["a.seqn:2", "ODD is no hardware command"]);
        for text in ["\nR5 RESET", "@IMMEDIATE\nRESET"] {
            let folder = Folder::with(&[
                ("craft.rhai", CRAFT),
                ("d.xml", &dictionary),
                ("a.seqn", text),
            ]);
            for command in [
                "sequence a.seqn --dictionary d.xml",
                "validate craft.rhai a.seqn",
            ] {
                folder
                    .run(command)
                    .says(2, &["a.seqn:2", "RESET is a hardware command"]);
            }
        }
    }
}

#[test]
fn an_ampcs_argument_must_fit_its_field() {
    let with_argument = |argument: &str| {
        AMPCS
            .replace(r#"<quantum_arg name="q"/>"#, argument)
            .replace(r#"numeric="2""#, r#"numeric="300""#)
    };
    let string = "<var_string_arg name='q' prefix_bit_length='2' max_bit_length='800'/>";
    let time = "<time_arg name='q' bit_length='32'/>";
    let side = "<enum_arg name='q' bit_length='8' enum_name='Side'/>";
    let nibble = "<unsigned_arg name='q' bit_length='4'><range_of_values><include min='1' max='99'/></range_of_values></unsigned_arg>";
    for (argument, fits, too_much, cause) in [
        (string, r#""abc""#, r#""abcd""#, "the most is 3"),
        (time, "4294967295", "4294967296", "from 0 to 4294967295"),
        (time, "1.5", "1e30", "from 0 to 4294967295"),
        (side, r#""B""#, r#""BOTH""#, "stands for 300"),
        (nibble, "15", "16", "from 0 to 15"),
    ] {
        let [ampcs, xtce] = ampcs_and_its_xtce(&with_argument(argument));
        for (dictionary, cause) in [(ampcs, cause), (xtce, "argument `q`")] {
            check(("d.xml", &dictionary), ("a.seqn", &format!("C ODD {fits}"))).passes();
            check(
                ("d.xml", &dictionary),
                ("a.seqn", &format!("C ODD {too_much}")),
            )
            .says(2, &["a.seqn:1", cause]);
        }
    }

    let judge = |argument, text| check(("d.xml", &with_argument(argument)), ("a.seqn", text));
    judge(time, r#"C ODD "4294967295-128""#).passes();
    judge(time, r#"C ODD "4294967296.5""#).says(2, &["out of range"]);
    let group = "<repeat_arg name='q' prefix_bit_length='1'><repeat max='9'><arguments><time_arg name='at'/></arguments></repeat></repeat_arg>";
    judge(group, "C ODD [1]").passes();
    judge(group, "C ODD [1 2]").says(2, &["repetitions must be at most 1"]);
}

#[test]
fn the_report_has_the_defaults_that_are_sent() {
    let dictionary = AMPCS.replace(
        r#"<float_arg name="x""#,
        r#"<float_arg default_value="0.5" name="x""#,
    );
    let sequence = "R1 SET \"A\" 0x10\nR1 SET \"A\" 1 \"NO\"\nR1 STORE \"a\" [1 2.5 3]";
    let folder = Folder::with(&[
        ("craft.rhai", CRAFT),
        ("d.xml", &dictionary),
        ("a.seqn", sequence),
    ]);
    let report = folder.run("validate craft.rhai a.seqn --json").json();
    let written = [0, 1, 2].map(|index| report["commands"][index]["arguments"].as_str().unwrap());
    assert_eq!(
        written,
        [r#""A" 0x10 "YES""#, r#""A" 1 "NO""#, r#""a" [1 2.5 3 0.5]"#]
    );
}

#[test]
fn an_f_prime_string_must_fit_the_buffer_that_holds_it_on_board() {
    let with_limit = |limit: serde_json::Value| {
        let mut dictionary: serde_json::Value = serde_json::from_str(&fprime()).unwrap();
        dictionary["constants"] =
            json!([{ "qualifiedName": "FW_CMD_STRING_MAX_SIZE", "value": limit }]);
        dictionary.to_string()
    };
    let judge = |limit, label| {
        let sequence = format!("R00:00:01 camera.GO {{mode: FAST, pair: [1, 2]}} \"{label}\"");
        check(("d.json", &with_limit(limit)), ("a.seq", &sequence))
    };
    judge(json!(1), "a").passes();
    judge(json!(1), "ab").says(2, &["a.seq:1", "the most is 1"]);
    judge(json!(40), "abc").says(2, &["a.seq:1", "the most is 2"]);
    judge(json!("many"), "a").says(2, &["d.json:1", "must be a count"]);
}

#[test]
fn an_f_prime_dictionary_judges_a_sequence() {
    let judge = |text| check(("d.json", &fprime()), ("a.seq", text));
    judge("R00:00:01 Ref.camera.GO {mode: FAST, pair: [1, 255]} \"ab\"\nR00:00:01 camera.GO {pair: [0, 0], mode: FAST} \"\"").passes();
    for (text, cause) in [
        (
            "R00:00:01 camera.GO {mode: SLOW, pair: [1, 2]} \"\"",
            "unknown value `SLOW`",
        ),
        (
            "R00:00:01 camera.GO {mode: FAST, pair: [1, 256]} \"\"",
            "item 2: 256 is out of range",
        ),
        (
            "R00:00:01 camera.GO {mode: FAST, pair: [1]} \"\"",
            "an array of 2",
        ),
        (
            "R00:00:01 camera.GO {pair: [1, 2]} \"\"",
            "takes 2 arguments",
        ),
        ("R00:00:01 amera.GO", "did you mean `Ref.camera.GO`"),
        ("R00:00:01 camera.SPIN [1]", "holds itself"),
    ] {
        judge(text).says(2, &["a.seq:1", cause]);
    }
    check(("d.json", "{\n\"commands\": 1}"), ("a.seq", ""))
        .says(2, &["d.json:2", "no F Prime dictionary"]);
}

#[test]
fn a_dictionary_written_as_xtce_judges_and_encodes_as_it_did() {
    let folder = Folder::with(&[
        ("bad.seqn", "C SCAN_SLEW 181 0"),
        (
            "good.seqn",
            "C POWER \"CAMERA\" \"ON\"\nC MEM_FILL \"HLM1B\" 0x3000 2 7",
        ),
    ]);
    folder.write(
        "g.xml",
        folder.run("dictionary galileo").passes().as_bytes(),
    );
    for dictionary in ["g.xml", "galileo"] {
        folder
            .run(&format!("sequence good.seqn --dictionary {dictionary}"))
            .passes();
        folder
            .run(&format!("sequence bad.seqn --dictionary {dictionary}"))
            .says(2, &["bad.seqn:1", "181 is out of range"]);
    }
    // The ninth stem, and then a byte and a word.
    for source in ["--dictionary g.xml", "--dictionary galileo"] {
        let encoded = folder
            .run(&format!("command {source} SCAN_SLEW cone=90 clock=300"))
            .passes();
        assert_eq!(encoded, "1064c000000000095a012c\n");
    }

    folder.write("d.xml", AMPCS.replace("quantum_arg", "time_arg").as_bytes());
    folder.write("x.xml", folder.run("dictionary d.xml").passes().as_bytes());
    let stored = folder
        .run(r#"command --dictionary x.xml STORE file=a cells_count=1 cells=[{"n":-1,"x":2}]"#);
    assert_eq!(
        stored.passes(),
        "1064c0000000000400016101ff4000000000000000\n"
    );
}

#[test]
fn a_craft_takes_its_commands_and_their_bytes_from_xtce() {
    let craft = r#"load_dictionary("d.xml");
        create("serial", "uplink", #{ baud: 9600 });
        mission(#{ epoch: "2030-001T00:00:00", deliver: |command| { inject("uplink.send", command.bytes); command_executed(command.tag); } });"#;
    let dictionary = commands::dictionary(&[&commands::integer("")]);
    let folder = Folder::with(&[
        ("craft.rhai", craft),
        ("d.xml", &dictionary),
        ("a.seqn", "R1 GO 1\nR1 GO 255"),
        ("b.seqn", "\nR1 GO 256"),
    ]);
    folder
        .run("validate craft.rhai a.seqn --uplink up.bin")
        .says(0, &["2 of 2 commands"]);
    assert_eq!(
        folder.read("up.bin"),
        crate::from_hex("1007c00000000901 1007c000000009ff")
    );
    folder
        .run("validate craft.rhai b.seqn")
        .says(2, &["b.seqn:2", "0 to 255"]);
}
