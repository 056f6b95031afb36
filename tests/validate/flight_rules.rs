//! Tests the Galileo-like craft's flight rules: when each is broken, and which line is to blame.
//!
//! In a sequence, `R5` is 5 s after the step above, `A` gives a date, and `C` waits for the step
//! above to complete. The scan platform starts at a cone angle of 90 degrees, and `SCAN_SLEW` moves
//! it by a degree a second.
//!
//! `fly` and its variants run a sequence on the Galileo-like craft with `flatsat validate`, and
//! return the report. `assert_violations` asserts that a report has just the given violations. Each
//! has its rule, the line of the sequence that is blamed, and its times in seconds, which may be up
//! to 0.2 s late.

use crate::bench::{fly, fly_with_options, fly_with_script, violation};

#[test]
fn power_budget_counts_a_state_between_two_commands_due_together() {
    let up_to_460_watts = r#"R1 POWER "TRANSMITTER" "ON"
        R1 POWER "HEATER_A" "ON"
        R1 POWER "HEATER_B" "ON""#;
    let camera_on = r#"R0 POWER "CAMERA" "ON""#;
    let heater_off = r#"R0 POWER "HEATER_B" "OFF""#;

    let off_first = fly(&[up_to_460_watts, heater_off, camera_on].join("\n"));
    assert_eq!(off_first.violations, []);

    let on_first = fly(&[up_to_460_watts, camera_on, heater_off].join("\n"));
    on_first.assert_violations(&[violation("POWER_BUDGET").on_line(4).at_time(3.0)]);
    // The camera adds 25 W to the 460 W.
    assert_eq!(on_first.violations[0].message, "485 W, limit 470 W");
}

#[test]
fn camera_warmup_ends_at_60_s_and_begins_again_when_power_goes() {
    // The exposure lasts from 59 s to 68 s, and `SAFE` switches the camera off.
    let sequence = r#"R1 POWER "CAMERA" "ON"
        R58 CAMERA_SHUTTER 9000
        R1 POWER "CAMERA" "ON"
        R5 SAFE"#;
    fly(sequence).assert_violations(&[
        violation("CAMERA_WARMUP").on_line(2).during(59.0, 61.0),
        violation("CAMERA_WARMUP").on_line(4).during(65.0, 68.0),
    ]);

    let just_warm = fly("R1 POWER \"CAMERA\" \"ON\"\nR60 CAMERA_SHUTTER 10");
    assert_eq!(just_warm.violations, []);
}

#[test]
fn smear_blames_whichever_of_the_exposure_and_the_slew_came_second() {
    // The exposures last from 62 s to 65 s and from 67 s on. The slew lasts from 63 s to 69 s.
    let sequence = r#"R1 POWER "CAMERA" "ON"
        R61 CAMERA_SHUTTER 3000
        R1 SCAN_SLEW 90 6
        R4 CAMERA_SHUTTER 9000"#;
    fly(sequence).assert_violations(&[
        violation("SMEAR").on_line(3).during(63.0, 65.0),
        violation("SMEAR").on_line(4).during(67.0, 69.0),
    ]);
}

#[test]
fn sun_avoid_blames_the_slew_and_allows_20_degrees() {
    // The cone angle passes 20 degrees after 70 s of the first slew, and stops at 15. The second
    // slew begins at 81 s, and needs 5 s to get back to 20.
    let too_near = fly("R1 SCAN_SLEW 15 0\nR5 NO_OP\nR75 SCAN_SLEW 20 0");
    too_near.assert_violations(&[violation("SUN_AVOID").on_line(1).during(71.0, 86.0)]);

    let at_the_limit = fly("R1 SCAN_SLEW 20 0\nC NO_OP");
    assert_eq!(at_the_limit.violations, []);
}

#[test]
fn tape_reversal_is_an_instant_less_than_5_s_after_the_other_mode() {
    // The playback at 8 s follows a rest of just 5 s, which is allowed. The recording at 13 s
    // follows a rest of 4 s, and the playback at 22 s follows none.
    let sequence = r#"R1 POWER "RECORDER" "ON"
        R1 RECORDER "RECORD"
        R1 RECORDER "STOP"
        R5 RECORDER "PLAYBACK"
        R1 RECORDER "STOP"
        R4 RECORDER "RECORD"
        R9 RECORDER "PLAYBACK""#;
    let report = fly(sequence);
    report.assert_violations(&[
        violation("TAPE_REVERSAL").on_line(6).at_time(13.0),
        violation("TAPE_REVERSAL").on_line(7).at_time(22.0),
    ]);
    for reversal in report.violations {
        assert_eq!(reversal.start, reversal.end);
    }
}

#[test]
fn tape_full_blames_the_command_that_started_the_recording() {
    // The tape holds 3,600 s. The recording begins at 2 s, and is stopped at 22 s.
    let sequence = r#"R1 POWER "RECORDER" "ON"
        R1 RECORDER "RECORD"
        R1 RECORDER "RECORD"
        R1 NO_OP
        R18 RECORDER "STOP""#;
    let leave_10_s_of_tape = r#"poke("recorder.tape", 3590.0);"#;
    let report = fly_with_script(sequence, leave_10_s_of_tape);
    report.assert_violations(&[violation("TAPE_FULL").on_line(2).during(12.0, 22.0)]);
}

#[test]
fn command_late_is_broken_once_for_each_command_out_of_order() {
    // Lines 3 and 4 are due at 2 s and 3 s, but must wait for line 2. A command may be 1 s late.
    let sequence = "A2030-001T00:00:00 NO_OP
                    R9 NO_OP
                    A2030-001T00:00:02 SAFE
                    R1 NO_OP
                    R5.5 NO_OP";
    fly(sequence).assert_violations(&[
        violation("COMMAND_LATE").on_line(3).during(3.0, 9.0),
        violation("COMMAND_LATE").on_line(4).during(4.0, 9.0),
    ]);
}

#[test]
fn what_is_still_under_way_at_the_end_is_listed() {
    let sequence = r#"R1 POWER "RECORDER" "ON"
        R1 RECORDER "RECORD"
        R1 SCAN_SLEW 180 0
        R1 CAMERA_SHUTTER 60000"#;
    let report = fly_with_options(sequence, "--for 9s");
    assert_eq!(
        report.warning_messages(),
        ["a recording is still under way at the end"]
    );
    assert_eq!(report.warnings[0].line, Some(2));
    assert_eq!(
        report.incomplete[0].message,
        "an exposure is still under way at the end"
    );
    assert_eq!(
        report.incomplete[1].message,
        "a slew is still under way at the end"
    );
}
