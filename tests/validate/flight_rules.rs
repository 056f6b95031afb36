//! The Galileo-like craft's rules: when each is broken, and by which line.

use crate::bench::{fly, fly_with};

const RECORDER_ON: &str = "R1 POWER \"RECORDER\" \"ON\"\n";

fn power(steps: &[(&str, &str, &str)]) -> String {
    steps
        .iter()
        .map(|(tag, load, state)| format!("{tag} POWER \"{load}\" \"{state}\"\n"))
        .collect()
}

#[test]
fn power_budget_counts_a_state_between_two_commands_due_together() {
    let heavy = power(&[
        ("R1", "TRANSMITTER", "ON"),
        ("R1", "HEATER_A", "ON"),
        ("R1", "HEATER_B", "ON"),
    ]);
    let (on, off) = (("R0", "CAMERA", "ON"), ("R0", "HEATER_B", "OFF"));
    fly(&(heavy.clone() + &power(&[off, on]))).assert_violations(&[]);
    let report = fly(&(heavy + &power(&[on, off])));
    report.assert_violations(&[("POWER_BUDGET", 4, 3.0, 3.0)]);
    assert_eq!(report.violations[0].message, "485 W, limit 470 W");
}

#[test]
fn camera_warmup_ends_at_60_s_and_begins_again_when_power_goes() {
    let report = fly(
        "R1 POWER \"CAMERA\" \"ON\"\nR58 CAMERA_SHUTTER 9000\nR1 POWER \"CAMERA\" \"ON\"\nR5 SAFE\n",
    );
    report.assert_violations(&[
        ("CAMERA_WARMUP", 2, 59.0, 61.0),
        ("CAMERA_WARMUP", 4, 65.0, 68.0),
    ]);
    fly("R1 POWER \"CAMERA\" \"ON\"\nR60 CAMERA_SHUTTER 10\n").assert_violations(&[]);
}

#[test]
fn smear_blames_whichever_came_second() {
    let report = fly(
        "R1 POWER \"CAMERA\" \"ON\"\nR61 CAMERA_SHUTTER 3000\nR1 SCAN_SLEW 90 6\nR4 CAMERA_SHUTTER 9000\n",
    );
    report.assert_violations(&[("SMEAR", 3, 63.0, 65.0), ("SMEAR", 4, 67.0, 69.0)]);
}

#[test]
fn sun_avoid_blames_the_slew_and_allows_20_degrees() {
    fly("R1 SCAN_SLEW 15 0\nR5 NO_OP\nR75 SCAN_SLEW 20 0\n").assert_violations(&[(
        "SUN_AVOID",
        1,
        71.0,
        86.0,
    )]);
    fly("R1 SCAN_SLEW 20 0\nC NO_OP\n").assert_violations(&[]);
}

#[test]
fn tape_reversal_is_an_instant_less_than_5_s_after_the_other_mode() {
    let modes = [
        (1, "RECORD"),
        (1, "STOP"),
        (5, "PLAYBACK"),
        (1, "STOP"),
        (4, "RECORD"),
        (9, "PLAYBACK"),
    ];
    let steps: String = modes
        .iter()
        .map(|(wait, mode)| format!("R{wait} RECORDER \"{mode}\"\n"))
        .collect();
    let report = fly(&format!("{RECORDER_ON}{steps}"));
    report.assert_violations(&[
        ("TAPE_REVERSAL", 6, 13.0, 13.0),
        ("TAPE_REVERSAL", 7, 22.0, 22.0),
    ]);
    assert!(
        report
            .violations
            .iter()
            .all(|violation| violation.start == violation.end)
    );
}

#[test]
fn tape_full_blames_the_command_that_started_the_recording() {
    let steps = "R1 RECORDER \"RECORD\"\nR1 RECORDER \"RECORD\"\nR1 NO_OP\nR18 RECORDER \"STOP\"\n";
    let report = fly_with(
        &format!("{RECORDER_ON}{steps}"),
        "poke(\"recorder.tape\", 3590.0);",
        "",
    );
    report.assert_violations(&[("TAPE_FULL", 2, 12.0, 22.0)]);
}

#[test]
fn command_late_is_broken_once_for_each_command_out_of_order() {
    let report =
        fly("A2030-001T00:00:00 NO_OP\nR9 NO_OP\nA2030-001T00:00:02 SAFE\nR1 NO_OP\nR5.5 NO_OP\n");
    report.assert_violations(&[("COMMAND_LATE", 3, 3.0, 9.0), ("COMMAND_LATE", 4, 4.0, 9.0)]);
}

#[test]
fn what_is_still_under_way_at_the_end_is_listed() {
    let sequence = format!(
        "{RECORDER_ON}R1 RECORDER \"RECORD\"\nR1 SCAN_SLEW 180 0\nR1 CAMERA_SHUTTER 60000\n"
    );
    let report = fly_with(&sequence, "", "--for 9s");
    let warned = Vec::from_iter(
        report
            .warnings
            .iter()
            .map(|warning| (&*warning.message, warning.line)),
    );
    assert_eq!(
        warned,
        [("a recording is still under way at the end", Some(2))]
    );
    let shortfalls = Vec::from_iter(
        report
            .incomplete
            .iter()
            .map(|shortfall| &*shortfall.message),
    );
    assert_eq!(
        shortfalls[..2],
        [
            "an exposure is still under way at the end",
            "a slew is still under way at the end"
        ]
    );
}
