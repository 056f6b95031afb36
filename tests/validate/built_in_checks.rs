//! The checks that apply to every craft, and what the report says could not be checked.

use crate::bench::{Bench, DIAL, Report, assert_says, fly, fly_with};

/// An 1802 whose RAM lies at 0x4000. It idles, and each command pokes one byte of that RAM.
const BOARD: &str = r#"
    create("cdp1802", "cpu");
    create("rom", "rom", #{ size: 16 });
    create("ram", "ram", #{ size: 256 });
    splice("cpu.memory", "rom.bus");
    splice("cpu.memory", "ram.bus", #{ at: 0x4000 });
    define_command("PUT", #{ args: [#{ name: "address", type: "integer", min: 0, max: 255 }] });
    mission(#{ epoch: "2030-001T00:00:00", encode: |command| [command.args.address], deliver: |command| {
        poke(`ram.data[${command.bytes[0]}]`, 0x55);
        command_executed(command.tag);
    } });"#;

/// Two bytes of instructions, and then two of data.
const PROGRAM: &str = " ORG 4010H\n LDI 1\n BYTE 2,3\n";

fn fly_dial(sequence: &str, script: &str) -> Report {
    Bench::with(&[
        ("craft.rhai", &format!("{DIAL}{script}")),
        ("a.seqn", sequence),
    ])
    .validate(". a.seqn")
}

fn fly_board(sequence: &str, script: &str) -> Report {
    let craft = format!("{BOARD}{script}");
    let files = [
        ("craft.rhai", &*craft),
        ("a.seqn", sequence),
        ("code.asm", PROGRAM),
        ("code.hex", ":02001000F801F5\n:00000001FF\n"),
    ];
    Bench::with(&files).validate(". a.seqn")
}

fn unchecked<'a>(report: &'a Report, kind: &str) -> Vec<&'a str> {
    report
        .unchecked
        .iter()
        .filter(|entry| entry.kind == kind)
        .map(|entry| &*entry.name)
        .collect()
}

#[test]
fn an_effect_must_come_about_within_its_time() {
    let counted_after = |delay: &str| {
        let effect = r#"command_effect("SET", |args| #{ state: value("dial.count") == args.level, within: "3 s" });"#;
        let device = format!(
            r#"when(value("dial.level") == 4, || after("{delay}", || poke("dial.count", 4)));"#
        );
        fly_dial("R1 SET 4", &format!("{effect}{device}"))
    };
    assert_eq!(counted_after("2.999 s").verdict, "pass");
    let late = counted_after("3.001 s");
    late.assert_violations(&[("COMMAND_NO_EFFECT", 1, 1.0, 4.0)]);
    assert_says(
        &late.violations[0].message,
        &["SET had not had its effect after 3 s", "dial.count is 0"],
    );
}

#[test]
fn a_state_that_held_already_or_holds_for_an_instant_is_an_effect() {
    let sequence = "R1 POWER \"CAMERA\" \"OFF\"\nR1 RECORDER \"STOP\"\nR1 SAFE\nR1 POWER \"HEATER_A\" \"ON\"\n\
                    R0 POWER \"HEATER_A\" \"OFF\"\nR1 SCAN_SLEW 120 0\nR5 SCAN_SLEW 90 0";
    assert_eq!(fly(sequence).verdict, "pass");
}

#[test]
fn a_command_to_an_unpowered_recorder_has_no_effect() {
    fly("R1 RECORDER \"RECORD\"\nR9 RECORDER \"STOP\"").assert_violations(&[(
        "COMMAND_NO_EFFECT",
        1,
        1.0,
        2.0,
    )]);
}

#[test]
fn a_stuck_gimbal_is_found_though_the_next_slew_goes_back() {
    let report = fly_with(
        "R1 SCAN_SLEW 120 0\nR9 SCAN_SLEW 90 0",
        "",
        "--set dynamics=true --fault cone_gimbal.no_torque",
    );
    assert_eq!(report.broken_rules(), ["COMMAND_NO_EFFECT"]);
}

#[test]
fn an_effect_that_is_still_to_come_leaves_the_flight_incomplete() {
    let craft = format!(
        r#"{DIAL} command_effect("SET", |args| #{{ state: value("dial.count") == 1, within: "9 s" }});"#
    );
    let report = Bench::with(&[("craft.rhai", &craft), ("a.seqn", "R1 SET 1")])
        .validate(". a.seqn --for 5s");
    assert_eq!(report.verdict, "incomplete");
    assert_says(
        &report.incomplete[0].message,
        &["the effect of SET (a.seqn:1)"],
    );
}

#[test]
fn a_faulty_declaration_of_an_effect_is_an_input_error() {
    let faults = [
        (r#"command_effect("SETT");"#, "did you mean `SET`"),
        (
            r#"command_effect("SET", |args| flag("dial.count"));"#,
            "an effect is a map",
        ),
        (
            r#"command_effect("SET", |args| #{ state: flag("dial.count") });"#,
            "`within` must be given",
        ),
        (
            r#"command_effect("SET", |args| #{ state: flag("dial.count"), within: 5 });"#,
            "no unit",
        ),
        (
            r#"command_effect("SET", |args| #{ state: flag("dial.cont"), within: "5 s" });"#,
            "count",
        ),
    ];
    for (script, cause) in faults {
        let bench = Bench::with(&[
            ("craft.rhai", DIAL),
            ("a.seqn", "R1 SET 1"),
            ("effects.rhai", script),
        ]);
        bench.assert_refused(
            "validate . a.seqn --rules effects.rhai",
            &["effects.rhai:1", cause],
        );
    }
}

#[test]
fn the_built_in_crafts_declare_every_commands_effect() {
    let common = "R1 NO_OP\nR1 POWER \"RECORDER\" \"ON\"\nR1 RECORDER \"STOP\"\nR1 CAMERA_SHUTTER 5\nR1 SAFE\n";
    let crafts = [
        ("galileo", "LLM1B", "R1 SCAN_SLEW 91 1\nR2 PRIME \"B\"", ""),
        (
            "cassini",
            "AACS_B",
            "R1 TURN 0 0 1\nC UNLOAD_WHEELS\nC NO_OP",
            "--set dynamics=true",
        ),
    ];
    for (craft, computer, own_commands, options) in crafts {
        let memory = format!(
            "R1 MEM_WRITE \"{computer}\" 0x3000 1\nR1 MEM_FILL \"{computer}\" 0x3001 200 2\n"
        );
        let bench = Bench::with(&[("a.seqn", &format!("{common}{memory}{own_commands}"))]);
        let report = bench.validate(&format!("{craft} a.seqn {options}"));
        assert_eq!(report.broken_rules(), ["CAMERA_WARMUP"]);
        assert_eq!((report.unchecked, report.incomplete), (vec![], vec![]));
    }
}

#[test]
fn commands_with_no_declared_effect_are_listed_and_pass() {
    let report = fly_dial("R1 SET 1\nR1 SLOW\nR1 MUTE", r#"command_effect("MUTE");"#);
    assert_eq!(
        (&*report.verdict, unchecked(&report, "effect")),
        ("pass", vec!["SET", "SLOW"])
    );
}

#[test]
fn a_command_that_is_executed_early_or_twice_is_a_violation() {
    let again = fly_dial("R1 SET 1", r#"at("1.5 s", || command_executed(2));"#);
    again.assert_violations(&[("COMMAND_REPEATED", 1, 1.5, 1.5)]);
    let early = fly("R1 MEM_WRITE \"HLM1A\" 0x205F 0x40\nR100 POWER \"HEATER_A\" \"ON\"");
    assert!(
        early
            .violations
            .iter()
            .any(|found| found.rule == "COMMAND_EARLY" && found.line == Some(2))
    );
}

#[test]
fn a_command_that_is_rejected_after_its_execution_is_a_violation() {
    let report = fly_dial(
        "R1 SET 1",
        r#"at("1.5 s", || command_rejected(2, "it jammed"));"#,
    );
    report.assert_violations(&[("COMMAND_NOT_EXECUTED", 1, 1.5, 1.5)]);
}

#[test]
fn a_wait_must_end_in_the_completion_of_its_own_command() {
    fly_dial("R1 MUTE\nC SET 1", "").assert_violations(&[("COMMAND_INCOMPLETE", 1, 8.0, 8.0)]);
    assert_eq!(
        fly_dial("R1 LOST\nC SET 1", "").broken_rules(),
        ["COMMAND_NOT_EXECUTED", "COMMAND_INCOMPLETE"]
    );

    let bench = Bench::with(&[
        ("a.seqn", "R1 SCAN_SLEW 120 0\nC NO_OP"),
        ("b.seqn", "R5 SCAN_SLEW 100 0"),
    ]);
    let replaced = bench.validate("galileo a.seqn b.seqn");
    assert_eq!(replaced.broken_rules(), ["COMMAND_INCOMPLETE"]);
    assert_says(
        &replaced.violations[0].message,
        &["replaced by the SCAN_SLEW of b.seqn:1"],
    );
}

#[test]
fn a_completion_that_comes_before_the_declared_effect_is_none() {
    let effect = |time: &str| {
        let effect = r#"command_effect("SLOW", |args| #{ state: flag("dial.count"), within: "5 s", occupies: "dial" });"#;
        fly_dial(
            "R1 SLOW\nC SET 1",
            &format!(r#"{effect} at("{time}", || poke("dial.count", 1));"#),
        )
    };
    assert_eq!(effect("3 s").verdict, "pass");
    assert_eq!(effect("3.1 s").broken_rules(), ["COMMAND_INCOMPLETE"]);
}

#[test]
fn a_fill_of_code_is_one_violation_on_either_craft() {
    for (craft, computer, memory) in [
        ("galileo", "LLM1B", "b.llm1.ram"),
        ("cassini", "CDS_B", "cds_b.ram"),
    ] {
        let bench = Bench::with(&[(
            "a.seqn",
            &format!("R1 NO_OP\nR0 MEM_FILL \"{computer}\" 0 8 0x11"),
        )]);
        let report = bench.validate(&format!("{craft} a.seqn"));
        report.assert_violations(&[("CODE_OVERWRITTEN", 2, 1.0, 1.0)]);
        assert_says(
            &report.violations[0].message,
            &[memory, "0x0000", "more change"],
        );
    }
}

#[test]
fn code_is_guarded_where_it_was_loaded_and_data_is_not() {
    let load = r#"load("ram", "code.asm", #{ from: 0x4000 });"#;
    let verdicts = [0x0F, 0x10, 0x11, 0x12]
        .map(|address| fly_board(&format!("R1 PUT {address}"), load).verdict);
    assert_eq!(verdicts, ["pass", "fail", "fail", "pass"]);
    assert_says(
        &fly_board("R1 PUT 0x11", load).violations[0].message,
        &["0x55 over 0x01", "code.asm:2"],
    );
    assert_eq!(
        fly_board(
            "R1 PUT 0x11",
            &format!(r#"{load} declare_writable("cpu[0x4011]");"#)
        )
        .verdict,
        "pass"
    );
}

#[test]
fn an_image_with_no_source_is_listed_until_its_code_is_declared() {
    let load = r#"load("ram", "code.hex");"#;
    let unknown = fly_board("R1 PUT 0x10", load);
    assert_eq!(
        (&*unknown.verdict, unchecked(&unknown, "code")),
        ("pass", vec!["ram"])
    );
    let declared = fly_board(
        "R1 PUT 0x10",
        &format!(r#"{load} declare_code("cpu[0x4010..0x4012]");"#),
    );
    assert_eq!(
        (declared.broken_rules(), unchecked(&declared, "code")),
        (vec!["CODE_OVERWRITTEN"], vec![])
    );
    assert_eq!(unchecked(&fly_board("R1 PUT 0", ""), "code"), ["cpu"]);
}

#[test]
fn a_flipped_bit_or_a_poke_in_code_is_judged_and_a_loaded_patch_is_not() {
    let bench = Bench::with(&[("a.seqn", "R1 NO_OP"), ("patch.asm", " ORG 3000H\n NOP\n")]);
    let broken = |options: &str| {
        bench
            .validate(&format!("galileo a.seqn {options}"))
            .violations
            .len()
    };
    assert_eq!(broken("--fault llm1b.ram.data[0].bit0@2s"), 1);
    assert_eq!(broken("--poke llm1b.ram.data[0]=1"), 1);
    assert_eq!(broken("--load llm1b.ram=patch.asm"), 0);
    assert_eq!(
        broken("--load llm1b.ram=patch.asm --poke llm1b.ram.data[0x3000]=1"),
        1
    );
}

#[test]
fn a_fault_of_flight_code_is_a_violation_unless_the_craft_sets_a_policy() {
    let illegal = r#"poke("rom.data", [0x68, 0x00]);"#;
    assert_eq!(
        fly_board("R1 PUT 0", illegal).broken_rules(),
        ["GUEST_FAULT"]
    );
    let writes_rom = r#"poke("rom.data", [0x51, 0x00]);"#;
    assert_eq!(
        fly_board("R1 PUT 0", writes_rom).broken_rules(),
        ["GUEST_FAULT"]
    );
    let tolerated = fly_board(
        "R1 PUT 0",
        &format!(r#"{illegal} on_fault("any", "warn");"#),
    );
    assert_eq!((&*tolerated.verdict, tolerated.warnings.len()), ("pass", 1));
}

#[test]
fn the_last_fault_that_is_recorded_stands_for_all_later_ones() {
    let report = fly_board("R1 PUT 0", r#"poke("rom.data", [0x68, 0x30, 0x00]);"#);
    let open = Vec::from_iter(report.violations.iter().map(|violation| violation.open));
    assert_eq!(open, [&[false; 19][..], &[true]].concat());
}

#[test]
fn rules_whose_state_never_changed_are_listed() {
    let report = fly("R1 POWER \"CAMERA\" \"ON\"\nR1 SCAN_SLEW 91 0");
    assert_eq!(
        report.unexercised_rules,
        ["CAMERA_WARMUP", "SMEAR", "TAPE_FULL", "TAPE_REVERSAL"]
    );
}

#[test]
fn an_effects_test_sees_the_instant_that_is_judged() {
    let effect = |test: &str| {
        format!(
            r#"command_effect("SET", |args| #{{ state: test(["dial.level"], |v| {test}), within: "3 s" }});"#
        )
    };
    let sequence = "R1 SET 4\nR0.1 SET 5";
    let at_its_own_time = effect(r#"peek("dial.level") == args.level && now() <= 1_100_000_000"#);
    assert_eq!(fly_dial(sequence, &at_its_own_time).verdict, "pass");
    let craft = format!("{DIAL}{}", effect(r#"peek("dial.count") == 0"#));
    Bench::with(&[("craft.rhai", &craft), ("a.seqn", sequence)])
        .assert_refused("validate . a.seqn", &["dial.count"]);
}

#[test]
fn an_exposure_that_is_cut_short_has_not_had_its_effect() {
    let sequence = "R1 POWER \"CAMERA\" \"ON\"\nR61 CAMERA_SHUTTER 5000";
    assert_eq!(fly(sequence).verdict, "pass");
    assert_eq!(
        fly_with(sequence, "", "--fault camera.off@63s").broken_rules(),
        ["COMMAND_NO_EFFECT"]
    );
}

#[test]
fn a_command_that_another_sequence_overrules_has_not_had_its_effect() {
    let files = [
        ("a.seqn", "R1 SCAN_SLEW 150 0"),
        ("b.seqn", "R5 SCAN_SLEW 100 0"),
    ];
    let report = Bench::with(&files).validate("galileo a.seqn b.seqn");
    assert_eq!(report.broken_rules(), ["COMMAND_NO_EFFECT"]);
    assert_says(
        &report.violations[0].message,
        &["replaced by the SCAN_SLEW of b.seqn:1"],
    );
}
