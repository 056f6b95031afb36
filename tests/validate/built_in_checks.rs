//! Tests the checks that apply to every craft, and what the report says could not be checked.
//!
//! The checks are that each command is executed once and on time, has the *effect* that the craft
//! declares for it, and completes; that no code is overwritten; and that no processor faults. Many
//! tests fly the dial, a small craft that [`DIAL`] describes.
//!
//! The dial's `SET` sets `dial.level`, its `SLOW` takes 2 s to complete, its `MUTE` never
//! completes, its `WRONG` is rejected, and its `LOST` is never executed. `fly` and its variants run
//! a sequence on the Galileo-like craft with `flatsat validate`, and return the report. In a
//! sequence, `R5` is 5 s after the step above, and `C` waits for the step above to complete.
//! `--fault PATH@START,DURATION` injects a failure. The start and the duration are optional.
//!
//! `assert_violations` asserts that a report has just the given violations. Each has its rule, the
//! line of the sequence that is blamed, and its times in seconds, which may be up to 0.2 s late.

use crate::bench::{Bench, DIAL, Report, assert_says, fly, fly_craft, fly_with_options, violation};

/// A craft with an 1802 that idles, and RAM at 0x4000. `PUT` pokes 0x55 into one byte of that RAM.
const BOARD: &str = r#"
    create("cdp1802", "cpu");
    create("rom", "rom", #{ size: 16 });
    create("ram", "ram", #{ size: 256 });
    splice("cpu.memory", "rom.bus");
    splice("cpu.memory", "ram.bus", #{ at: 0x4000 });
    define_command("PUT", #{ args: [#{ name: "address", type: "integer", min: 0, max: 255 }] });
    mission(#{
        epoch: "2030-001T00:00:00",
        encode: |command| [command.args.address],
        deliver: |command| {
            poke(`ram.data[${command.bytes[0]}]`, 0x55);
            command_executed(command.tag);
        },
    });"#;

/// A program with an instruction at 0x10 and 0x11 of the board's RAM, and then two bytes of data.
const PROGRAM_SOURCE: &str = " ORG 4010H\n LDI 1\n BYTE 2,3\n";

/// The same instruction as an Intel HEX image, which does not say what is code.
const PROGRAM_IMAGE: &str = ":02001000F801F5\n:00000001FF\n";

/// Returns a bench with the dial, to whose script `script` is added.
fn dial_bench(sequence: &str, script: &str) -> Bench {
    Bench::with(&[
        ("craft.rhai", &format!("{DIAL}{script}")),
        ("a.seqn", sequence),
    ])
}

fn fly_dial(sequence: &str, script: &str) -> Report {
    dial_bench(sequence, script).validate(". a.seqn")
}

/// Flies the board, to whose script `script` is added.
fn fly_board(sequence: &str, script: &str) -> Report {
    let bench = Bench::with(&[
        ("craft.rhai", &format!("{BOARD}{script}")),
        ("a.seqn", sequence),
        ("code.asm", PROGRAM_SOURCE),
        ("code.hex", PROGRAM_IMAGE),
    ]);
    bench.validate(". a.seqn")
}

/// Returns the names of the things of one kind that the report lists as unchecked.
fn unchecked_names<'a>(report: &'a Report, kind: &str) -> Vec<&'a str> {
    report
        .unchecked
        .iter()
        .filter(|entry| entry.kind == kind)
        .map(|entry| entry.name.as_str())
        .collect()
}

#[test]
fn an_effect_must_come_about_within_its_time() {
    let fly_with_effect_after = |delay: &str| {
        let script = format!(
            r#"command_effect("SET", |args| #{{
                state: value("dial.count") == args.level,
                within: "3 s",
            }});
            when(value("dial.level") == 4, || after("{delay}", || poke("dial.count", 4)));"#
        );
        fly_dial("R1 SET 4", &script)
    };
    fly_with_effect_after("2.999 s").assert_passes();
    let late = fly_with_effect_after("3.001 s");
    late.assert_violations(&[violation("COMMAND_NO_EFFECT").on_line(1).during(1.0, 4.0)]);
    assert_says(
        &late.violations[0].message,
        &["SET had not had its effect after 3 s", "dial.count is 0"],
    );
}

#[test]
fn a_state_that_held_already_or_holds_for_an_instant_is_an_effect() {
    let sequence = r#"R1 POWER "CAMERA" "OFF"
        R1 RECORDER "STOP"
        R1 SAFE
        R1 POWER "HEATER_A" "ON"
        R0 POWER "HEATER_A" "OFF"
        R1 SCAN_SLEW 120 0
        R5 SCAN_SLEW 90 0"#;
    fly(sequence).assert_passes();
}

#[test]
fn a_command_to_an_unpowered_recorder_has_no_effect() {
    let report = fly("R1 RECORDER \"RECORD\"\nR9 RECORDER \"STOP\"");
    report.assert_violations(&[violation("COMMAND_NO_EFFECT").on_line(1).during(1.0, 2.0)]);
}

#[test]
fn a_stuck_gimbal_is_found_though_the_next_slew_goes_back() {
    let report = fly_with_options(
        "R1 SCAN_SLEW 120 0\nR9 SCAN_SLEW 90 0",
        "--set dynamics=true --fault cone_gimbal.no_torque",
    );
    assert_eq!(report.broken_rules(), ["COMMAND_NO_EFFECT"]);
}

#[test]
fn an_effect_that_is_still_to_come_leaves_the_flight_incomplete() {
    let effect =
        r#"command_effect("SET", |args| #{ state: value("dial.count") == 1, within: "9 s" });"#;
    let report = dial_bench("R1 SET 1", effect).validate(". a.seqn --for 5s");
    assert_eq!(report.verdict, "incomplete");
    assert_says(
        &report.incomplete[0].message,
        &["the effect of SET (a.seqn:1)"],
    );
}

#[test]
fn a_faulty_declaration_of_an_effect_is_an_input_error() {
    let bench = dial_bench("R1 SET 1", "");
    let assert_refused = |declaration: &str, cause: &str| {
        bench.write("effects.rhai", declaration);
        bench.assert_refused(
            "validate . a.seqn --rules effects.rhai",
            &["effects.rhai:1", cause],
        );
    };
    let set_has = |effect: &str| format!(r#"command_effect("SET", |args| {effect});"#);
    assert_refused(r#"command_effect("SETT");"#, "did you mean `SET`");
    assert_refused(&set_has(r#"flag("dial.count")"#), "an effect is a map");
    assert_refused(
        &set_has(r#"#{ state: flag("dial.count") }"#),
        "`within` must be given",
    );
    assert_refused(
        &set_has(r#"#{ state: flag("dial.count"), within: 5 }"#),
        "no unit",
    );
    assert_refused(
        &set_has(r#"#{ state: flag("dial.cont"), within: "5 s" }"#),
        "count",
    );
}

/// Asserts that a built-in craft checks the effect of each command that both crafts have, and of
/// `more_commands`. The memory commands go to `computer`.
fn assert_declares_every_effect(craft: &str, computer: &str, more_commands: &str, options: &str) {
    let sequence = format!(
        r#"R1 NO_OP
        R1 POWER "RECORDER" "ON"
        R1 RECORDER "STOP"
        R1 CAMERA_SHUTTER 5
        R1 SAFE
        R1 MEM_WRITE "{computer}" 0x3000 1
        R1 MEM_FILL "{computer}" 0x3001 200 2
        {more_commands}"#
    );
    let report = fly_craft(craft, &sequence, "", options);
    // The shutter has opened though the camera was never switched on.
    assert_eq!(report.broken_rules(), ["CAMERA_WARMUP"]);
    assert_eq!(report.unchecked, []);
    assert_eq!(report.incomplete, []);
}

#[test]
fn galileo_declares_every_commands_effect() {
    assert_declares_every_effect("galileo", "LLM1B", "R1 SCAN_SLEW 91 1\nR2 PRIME \"B\"", "");
}

#[test]
fn cassini_declares_every_commands_effect() {
    let attitude_commands = "R1 TURN 0 0 1\nC UNLOAD_WHEELS\nC NO_OP";
    assert_declares_every_effect(
        "cassini",
        "AACS_B",
        attitude_commands,
        "--set dynamics=true",
    );
}

#[test]
fn commands_with_no_declared_effect_are_listed_and_pass() {
    // The script declares that being executed is all that `MUTE` does.
    let report = fly_dial("R1 SET 1\nR1 SLOW\nR1 MUTE", r#"command_effect("MUTE");"#);
    report.assert_passes();
    assert_eq!(unchecked_names(&report, "effect"), ["SET", "SLOW"]);
}

#[test]
fn a_command_that_is_executed_twice_is_a_violation() {
    // A *tag* is the number by which a craft reports on a command. The first tag, 1, goes to the
    // queue of immediate commands, so this sequence's first command has the tag 2.
    let report = fly_dial("R1 SET 1", r#"at("1.5 s", || command_executed(2));"#);
    report.assert_violations(&[violation("COMMAND_REPEATED").on_line(1).at_time(1.5)]);
}

#[test]
fn a_command_that_is_executed_early_is_a_violation() {
    // The write puts the sequencer's clock forward: 0x205F is the third of the four bytes of
    // `TICKS`, its count of real-time interrupts.
    let sequence = r#"R1 MEM_WRITE "HLM1A" 0x205F 0x40
        R100 POWER "HEATER_A" "ON""#;
    assert!(fly(sequence).blames("COMMAND_EARLY", 2));
}

#[test]
fn a_command_that_is_rejected_after_its_execution_is_a_violation() {
    // 2 is the tag, or serial number, of the sequence's first command.
    let report = fly_dial(
        "R1 SET 1",
        r#"at("1.5 s", || command_rejected(2, "it jammed"));"#,
    );
    report.assert_violations(&[violation("COMMAND_NOT_EXECUTED").on_line(1).at_time(1.5)]);
}

#[test]
fn a_wait_must_end_in_the_completion_of_its_own_command() {
    // `MUTE` is executed at 1 s, and the dial ends a wait after 7 s.
    let never_completed = fly_dial("R1 MUTE\nC SET 1", "");
    never_completed.assert_violations(&[violation("COMMAND_INCOMPLETE").on_line(1).at_time(8.0)]);

    let lost = fly_dial("R1 LOST\nC SET 1", "");
    assert_eq!(
        lost.broken_rules(),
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
fn a_completion_that_comes_before_the_declared_effect_does_not_count() {
    // `SLOW` reports its completion at 3 s. `occupies` names what it keeps busy until its effect.
    let fly_with_effect_at = |time: &str| {
        let script = format!(
            r#"command_effect("SLOW", |args| #{{
                state: flag("dial.count"),
                within: "5 s",
                occupies: "dial",
            }});
            at("{time}", || poke("dial.count", 1));"#
        );
        fly_dial("R1 SLOW\nC SET 1", &script)
    };
    fly_with_effect_at("3 s").assert_passes();
    assert_eq!(
        fly_with_effect_at("3.1 s").broken_rules(),
        ["COMMAND_INCOMPLETE"]
    );
}

#[test]
fn a_fill_of_code_is_one_violation_on_either_craft() {
    let assert_one_violation = |craft: &str, computer: &str, memory: &str| {
        let sequence = format!("R1 NO_OP\nR0 MEM_FILL \"{computer}\" 0 8 0x11");
        let report = fly_craft(craft, &sequence, "", "");
        report.assert_violations(&[violation("CODE_OVERWRITTEN").on_line(2).at_time(1.0)]);
        assert_says(
            &report.violations[0].message,
            &[memory, "0x0000", "more change"],
        );
    };
    assert_one_violation("galileo", "LLM1B", "b.llm1.ram");
    assert_one_violation("cassini", "CDS_B", "cds_b.ram");
}

#[test]
fn code_is_guarded_where_it_was_loaded_and_data_is_not() {
    let load = r#"load("ram", "code.asm", #{ from: 0x4000 });"#;
    fly_board("R1 PUT 0x0F", load).assert_passes();
    assert_eq!(fly_board("R1 PUT 0x10", load).verdict, "fail");
    let operand_overwritten = fly_board("R1 PUT 0x11", load);
    assert_eq!(operand_overwritten.verdict, "fail");
    assert_says(
        &operand_overwritten.violations[0].message,
        &["0x55 over 0x01", "code.asm:2"],
    );
    fly_board("R1 PUT 0x12", load).assert_passes();

    let allow_write = format!(r#"{load} declare_writable("cpu[0x4011]");"#);
    fly_board("R1 PUT 0x11", &allow_write).assert_passes();
}

#[test]
fn an_image_with_no_source_is_listed_until_its_code_is_declared() {
    let load = r#"load("ram", "code.hex");"#;
    let undeclared = fly_board("R1 PUT 0x10", load);
    undeclared.assert_passes();
    assert_eq!(unchecked_names(&undeclared, "code"), ["ram"]);

    let declared = fly_board(
        "R1 PUT 0x10",
        &format!(r#"{load} declare_code("cpu[0x4010..0x4012]");"#),
    );
    assert_eq!(declared.broken_rules(), ["CODE_OVERWRITTEN"]);
    assert!(unchecked_names(&declared, "code").is_empty());

    let nothing_loaded = fly_board("R1 PUT 0", "");
    assert_eq!(unchecked_names(&nothing_loaded, "code"), ["cpu"]);
}

#[test]
fn a_flipped_bit_or_a_poke_in_code_is_judged_and_a_loaded_patch_is_not() {
    let bench = Bench::with(&[("a.seqn", "R1 NO_OP"), ("patch.asm", " ORG 3000H\n NOP\n")]);
    let count_violations = |options: &str| {
        let report = bench.validate(&format!("galileo a.seqn {options}"));
        report.violations.len()
    };
    assert_eq!(count_violations("--fault llm1b.ram.data[0].bit0@2s"), 1);
    assert_eq!(count_violations("--poke llm1b.ram.data[0]=1"), 1);
    assert_eq!(count_violations("--load llm1b.ram=patch.asm"), 0);
    assert_eq!(
        count_violations("--load llm1b.ram=patch.asm --poke llm1b.ram.data[0x3000]=1"),
        1
    );
}

#[test]
fn a_fault_of_flight_code_is_a_violation_unless_the_craft_sets_a_policy() {
    // 0x68 is no instruction, 0x51 stores at address 0, and 0x00 idles.
    let illegal_opcode = r#"poke("rom.data", [0x68, 0x00]);"#;
    let write_to_rom = r#"poke("rom.data", [0x51, 0x00]);"#;
    for program in [illegal_opcode, write_to_rom] {
        assert_eq!(
            fly_board("R1 PUT 0", program).broken_rules(),
            ["GUEST_FAULT"]
        );
    }

    let tolerated = fly_board(
        "R1 PUT 0",
        &format!(r#"{illegal_opcode} on_fault("any", "warn");"#),
    );
    tolerated.assert_passes();
    assert_eq!(tolerated.warnings.len(), 1);
}

#[test]
fn the_last_fault_that_is_recorded_stands_for_all_later_ones() {
    // The program is an illegal opcode, and a branch back to it.
    let report = fly_board("R1 PUT 0", r#"poke("rom.data", [0x68, 0x30, 0x00]);"#);
    // Only 20 faults are recorded. A violation is `open` if it had not ended when the run did.
    assert_eq!(report.violations.len(), 20);
    let (last, earlier) = report.violations.split_last().unwrap();
    assert!(last.open);
    assert!(earlier.iter().all(|violation| !violation.open));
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
    let effect_if = |expression: &str| {
        format!(
            r#"command_effect("SET", |args| #{{
                state: test(["dial.level"], |values| {expression}),
                within: "3 s",
            }});"#
        )
    };
    let sequence = "R1 SET 4\nR0.1 SET 5";
    let reads_level_and_time =
        effect_if(r#"peek("dial.level") == args.level && now() <= 1_100_000_000"#);
    fly_dial(sequence, &reads_level_and_time).assert_passes();

    let reads_unlisted_variable = effect_if(r#"peek("dial.count") == 0"#);
    dial_bench(sequence, &reads_unlisted_variable)
        .assert_refused("validate . a.seqn", &["dial.count"]);
}

#[test]
fn an_exposure_that_is_cut_short_has_not_had_its_effect() {
    let sequence = "R1 POWER \"CAMERA\" \"ON\"\nR61 CAMERA_SHUTTER 5000";
    fly(sequence).assert_passes();
    let cut_short = fly_with_options(sequence, "--fault camera.off@63s");
    assert_eq!(cut_short.broken_rules(), ["COMMAND_NO_EFFECT"]);
}

#[test]
fn a_command_that_another_sequence_overrules_has_not_had_its_effect() {
    let bench = Bench::with(&[
        ("a.seqn", "R1 SCAN_SLEW 150 0"),
        ("b.seqn", "R5 SCAN_SLEW 100 0"),
    ]);
    let report = bench.validate("galileo a.seqn b.seqn");
    assert_eq!(report.broken_rules(), ["COMMAND_NO_EFFECT"]);
    assert_says(
        &report.violations[0].message,
        &["replaced by the SCAN_SLEW of b.seqn:1"],
    );
}
