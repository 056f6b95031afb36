//! Tests the Galileo-like craft with dead computers, damaged code and a noisy uplink.
//!
//! The craft has two redundant *strings* of computers, A and B, of which A is *prime* and drives
//! the devices. A test kills a computer by filling its 8,192 bytes of code with `MEM_FILL`.
//!
//! `fly` and its variants run a sequence on the Galileo-like craft with `flatsat validate`, and
//! return the report. In a sequence, `R5` is 5 s after the step above, and `C` waits for the step
//! above to complete. A *record* is one command as it is sent up to the craft. The rule
//! `CPU_HEALTH` is broken when a computer's *heartbeat*, a count that its code advances, stands
//! still.
//!
//! `assert_violations` asserts that a report has just the given violations. Each has its rule, the
//! line of the sequence that is blamed, and its times in seconds, which may be up to 0.2 s late.
//! `assert_punctual` asserts that every command was executed within 0.2 s after it was due.
//! `assert_soon_after(time, cause)` asserts that `time` is at most 0.2 s after `cause`.

use crate::bench::{
    Bench, CommandRecord, assert_says, assert_soon_after, fly, fly_with, fly_with_options,
    fly_with_script, violation,
};

#[test]
fn garbage_over_any_computers_code_fails_and_names_it() {
    for computer in ["HLM1A", "LLM1A", "LLM2A", "HLM1B", "LLM1B", "LLM2B"] {
        // As 1802 code these are IDL, SMI, an undefined opcode, STXD, OUT 3 and SEP 1.
        for garbage in [0x00, 0xFF, 0x68, 0x73, 0x63, 0xD1] {
            let sequence = format!(r#"R0 MEM_FILL "{computer}" 0 8192 {garbage}"#);
            let report = fly_with_options(&sequence, "--for 3s");
            assert_eq!(report.broken_rules()[0], "CODE_OVERWRITTEN", "{sequence}");
            let stopped_heartbeats = report.violations_of("CPU_HEALTH");
            assert_eq!(stopped_heartbeats.len(), 1, "{sequence}");
            assert_says(&stopped_heartbeats[0].message, &[computer]);
        }
    }
}

#[test]
fn a_command_is_given_up_after_60_s_and_ends_the_wait_for_it() {
    // `SAFE` goes through the dead computer, and `NO_OP` does not.
    let sequence = r#"R1 MEM_FILL "LLM1A" 0 8192 0
        R5 SAFE
        C NO_OP
        R1 SAFE"#;
    let report = fly(sequence);
    assert_eq!(report.due_times(), [1.0, 6.0, 66.0, 67.0]);
    assert_eq!(report.commands[1].executed, None);
    assert_soon_after(report.commands[2].executed.unwrap(), 66.0);
    // The last `SAFE` is due at 67 s and is given up 60 s later. The flight then goes on for 10 s.
    // A heartbeat may stand still for 2 s, and a command may be 1 s late.
    assert_eq!(report.simulated_seconds, 137.0);
    report.assert_violations(&[
        violation("CODE_OVERWRITTEN").on_line(1).at_time(1.0),
        violation("CPU_HEALTH").on_line(1).during(3.0, 137.0),
        violation("COMMAND_LATE").on_line(2).during(7.0, 137.0),
        violation("COMMAND_INCOMPLETE").on_line(2).at_time(66.0),
        violation("COMMAND_LATE").on_line(4).during(68.0, 137.0),
    ]);
}

#[test]
fn string_b_drives_the_devices_once_it_is_prime() {
    let sequence = r#"R1 MEM_FILL "HLM1A" 0 8192 0
        R5 SCAN_SLEW 92 0
        C NO_OP
        C CAMERA_SHUTTER 500"#;
    // Bit 1 of `prime.output` lets string B drive the devices.
    let make_b_prime = r#"at("4 s", || poke("prime.output", 2));"#;
    let report = fly_with_script(sequence, make_b_prime);
    assert_eq!(
        report.broken_rules_without_code_checks(),
        ["CPU_HEALTH", "CAMERA_WARMUP"]
    );
    report.assert_punctual();
}

#[test]
fn a_long_sequence_is_uplinked_whichever_string_is_dead() {
    for (dead_computer, command) in [
        ("HLM1B", "NO_OP"),
        ("HLM1A", r#"MEM_WRITE "LLM1B" 0x3000 1"#),
    ] {
        let kill = format!("R1 MEM_FILL \"{dead_computer}\" 0 8192 0\n");
        let commands = format!("R0.1 {command}\n").repeat(700);
        let report = fly(&(kill + &commands));
        assert_eq!(report.broken_rules_without_code_checks(), ["CPU_HEALTH"]);
        report.assert_punctual();
    }
}

#[test]
fn a_wait_ends_though_only_the_backup_string_sees_the_completion() {
    let sequence = r#"R1 MEM_FILL "HLM1A" 0 8192 0
        R5 MEM_WRITE "LLM1B" 0x3000 1
        C MEM_WRITE "LLM1B" 0x3000 1"#;
    let report = fly(sequence);
    report.assert_punctual();
    // The last command is due soon after 6 s, and the flight then goes on for 10 s.
    assert!(report.simulated_seconds < 18.0);
}

#[test]
fn a_corrupted_record_is_rejected_and_the_next_is_not() {
    // The first 255 records, of 16 bytes each, go up before time zero, when no script can act yet.
    // So the script flips a bit in one byte near the end of the 256th. A byte takes 1/1920 s.
    let script = r#"
        tap("noise", "uplink.tx", "a.hlm.decoder.input");
        let changes = 0;
        every("1/1920 s", || if changes < 2 && peek("noise.count") >= 255 * 16 + 14 + changes {
            poke("noise.flip", if changes == 0 { 1 } else { 0 });
            changes += 1;
        });"#;
    let report = fly_with(&"R0.02 SAFE\n".repeat(260), script, "--for 8s");
    let lost: Vec<&CommandRecord> = report
        .commands
        .iter()
        .filter(|command| command.executed.is_none())
        .collect();
    assert_eq!(lost.len(), 1);
    assert_eq!(lost[0].line, 256);
    assert_says(lost[0].rejected.as_ref().unwrap(), &["checksum"]);
    assert_says(&report.violations[0].message, &["SAFE was rejected"]);
}

#[test]
fn a_record_whose_tag_is_corrupted_too_is_still_reported() {
    let damage_every_byte = r#"tap("noise", "uplink.tx", "a.hlm.decoder.input", #{ flip: 1 });"#;
    let report = fly_with_script("R1 SAFE", damage_every_byte);
    assert_eq!(report.broken_rules(), ["COMMAND_LATE"]);
    assert_says(
        &report.warnings[0].message,
        &["rejected a command", "checksum"],
    );
}

#[test]
fn patching_one_byte_of_flight_code_changes_the_verdict() {
    let sequence = "R1 POWER \"CAMERA\" \"ON\"\nR61 CAMERA_SHUTTER 100";
    // LLM1 finds the commands for its first device with `XRI 0CH`, whose bytes are FB 0C. The
    // patch puts the second device's number, 0EH, in its place.
    let patch = r#"
        let code = peek("llm1a.ram.data");
        let address = 0;
        while code[address] != 0xFB || code[address + 1] != 0x0C { address += 1; }
        poke(`llm1a.ram.data[${address + 1}]`, 0x0E);"#;
    fly(sequence).assert_passes();
    let patched = fly_with_script(sequence, patch);
    assert_eq!(
        patched.broken_rules(),
        ["COMMAND_NO_EFFECT", "CAMERA_WARMUP"]
    );
}

#[test]
fn a_fault_that_is_due_after_the_end_leaves_the_flight_incomplete() {
    let bench = Bench::empty();
    let report =
        bench.validate("galileo --for 2s --fault camera.stuck_open@3s --fault hlm1b.off@1s,5s");
    assert_says(&report.incomplete[0].message, &["1 fault not yet due"]);

    let comparison =
        bench.run("diff galileo --for 1s --only camera --other-fault camera.stuck_open@3s");
    assert_says(&comparison.stderr, &["not yet due"]);
}
