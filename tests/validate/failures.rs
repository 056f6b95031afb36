//! The Galileo-like craft with dead computers, damaged code and a noisy uplink.

use crate::bench::{assert_says, assert_soon_after, fly, fly_with};

#[test]
fn garbage_over_any_computers_code_fails_and_names_it() {
    for computer in ["HLM1A", "LLM1A", "LLM2A", "HLM1B", "LLM1B", "LLM2B"] {
        for garbage in [0x00, 0xFF, 0x68, 0x73, 0x63, 0xD1] {
            let report = fly_with(
                &format!("R0 MEM_FILL \"{computer}\" 0 8192 {garbage}"),
                "",
                "--for 3s",
            );
            let health = Vec::from_iter(
                report
                    .violations
                    .iter()
                    .filter(|violation| violation.rule == "CPU_HEALTH"),
            );
            assert_eq!(
                (report.broken_rules()[0], health.len()),
                ("CODE_OVERWRITTEN", 1),
                "{computer} {garbage}"
            );
            assert_says(&health[0].message, &[computer]);
        }
    }
}

#[test]
fn a_command_is_given_up_after_60_s_and_ends_the_wait_for_it() {
    let report = fly("R1 MEM_FILL \"LLM1A\" 0 8192 0\nR5 SAFE\nC NO_OP\nR1 SAFE\n");
    assert_eq!(report.dues(), [1.0, 6.0, 66.0, 67.0]);
    assert_soon_after(report.commands[2].executed.unwrap(), 66.0);
    assert_eq!(
        (report.commands[1].executed, report.simulated_seconds),
        (None, 137.0)
    );
    report.assert_violations(&[
        ("CODE_OVERWRITTEN", 1, 1.0, 1.0),
        ("CPU_HEALTH", 1, 3.0, 137.0),
        ("COMMAND_LATE", 2, 7.0, 137.0),
        ("COMMAND_INCOMPLETE", 2, 66.0, 66.0),
        ("COMMAND_LATE", 4, 68.0, 137.0),
    ]);
}

#[test]
fn string_b_drives_the_devices_once_it_is_prime() {
    let sequence =
        "R1 MEM_FILL \"HLM1A\" 0 8192 0\nR5 SCAN_SLEW 92 0\nC NO_OP\nC CAMERA_SHUTTER 500\n";
    let report = fly_with(sequence, "at(\"4 s\", || poke(\"prime.output\", 2));", "");
    assert_eq!(
        report.broken_rules_of_state(),
        ["CPU_HEALTH", "CAMERA_WARMUP"]
    );
    report.assert_punctual();
}

#[test]
fn a_long_sequence_is_uplinked_whichever_string_is_dead() {
    for (dead, command) in [
        ("HLM1B", "NO_OP"),
        ("HLM1A", "MEM_WRITE \"LLM1B\" 0x3000 1"),
    ] {
        let report = fly(&format!(
            "R1 MEM_FILL \"{dead}\" 0 8192 0\n{}",
            format!("R0.1 {command}\n").repeat(700)
        ));
        assert_eq!(report.broken_rules_of_state(), ["CPU_HEALTH"]);
        report.assert_punctual();
    }
}

#[test]
fn a_wait_that_only_the_backup_string_sees_end_is_over() {
    let write = "MEM_WRITE \"LLM1B\" 0x3000 1";
    let report = fly(&format!(
        "R1 MEM_FILL \"HLM1A\" 0 8192 0\nR5 {write}\nC {write}\n"
    ));
    report.assert_punctual();
    assert!(report.simulated_seconds < 18.0);
}

#[test]
fn a_corrupted_record_is_rejected_and_the_next_is_not() {
    // An event cannot come before time zero, so the damage is to the first record uplinked after it.
    let script = r#"
        tap("noise", "uplink.tx", "a.hlm.decoder.input");
        let sent = 0;
        every("1/1920 s", || if sent < 2 && peek("noise.count") >= 255 * 16 + 14 + sent {
            sent += 1;
            poke("noise.flip", 2 - sent);
        });"#;
    let report = fly_with(&"R0.02 SAFE\n".repeat(260), script, "--for 8s");
    let lost: Vec<_> = report
        .commands
        .iter()
        .filter(|command| command.executed.is_none())
        .collect();
    assert_eq!(
        lost.iter().map(|command| command.line).collect::<Vec<_>>(),
        [256]
    );
    assert_says(lost[0].rejected.as_ref().unwrap(), &["checksum"]);
    assert_says(&report.violations[0].message, &["SAFE was rejected"]);
}

#[test]
fn a_record_whose_tag_is_corrupted_too_is_still_reported() {
    let report = fly_with(
        "R1 SAFE",
        r#"tap("noise", "uplink.tx", "a.hlm.decoder.input", #{ flip: 1 });"#,
        "",
    );
    assert_eq!(report.broken_rules(), ["COMMAND_LATE"]);
    assert_says(
        &report.warnings[0].message,
        &["rejected a command", "checksum"],
    );
}

#[test]
fn patching_one_byte_of_flight_code_changes_the_verdict() {
    let sequence = "R1 POWER \"CAMERA\" \"ON\"\nR61 CAMERA_SHUTTER 100\n";
    // LLM1 compares each slot's device with its first one's number, 0x0C, by `XRI`.
    let patch = r#"
        let at = 0;
        while peek(`llm1a.ram.data[${at}]`) != 0xFB || peek(`llm1a.ram.data[${at + 1}]`) != 0x0C { at += 1; }
        poke(`llm1a.ram.data[${at + 1}]`, 0x0E);"#;
    assert_eq!(fly(sequence).verdict, "pass");
    assert_eq!(
        fly_with(sequence, patch, "").broken_rules(),
        ["COMMAND_NO_EFFECT", "CAMERA_WARMUP"]
    );
}

#[test]
fn a_fault_that_is_due_after_the_end_leaves_the_flight_incomplete() {
    let bench = crate::bench::Bench::with(&[]);
    let report =
        bench.validate("galileo --for 2s --fault camera.stuck_open@3s --fault hlm1b.off@1s,5s");
    assert_says(&report.incomplete[0].message, &["1 fault not yet due"]);
    assert!(
        bench
            .run("diff galileo --for 1s --only camera --other-fault camera.stuck_open@3s")
            .err
            .contains("not yet due")
    );
}
