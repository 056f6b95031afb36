//! Tests the Galileo-like craft as a dual spinner, and the change of its prime string.
//!
//! With dynamics, the craft is a spinning *rotor* and a *stator* that a motor holds still. The
//! stator carries the scan platform, which `SCAN_SLEW` points by a cone and a clock angle, at a
//! degree a second. Of the craft's two redundant *strings* of computers, A and B, only the *prime*
//! one drives the devices.
//!
//! `fly_with` and its variants run a sequence on that craft with `flatsat validate`, and return the
//! report. In a sequence, `R5` is 5 s after the step above, and `C` waits for the step above to
//! complete. `--fault PATH@START,DURATION` injects a failure. The start and the duration are
//! optional. `assert_soon_after(time, cause)` asserts that `time` is at most 0.2 s after `cause`. A
//! *slice* is the longest simulated time for which parts of the craft may run apart.
//!
//! The rule `SMEAR` forbids an exposure during a slew, `SUN_AVOID` forbids a cone angle below 20
//! degrees, and `CPU_HEALTH` is broken by a computer that has stopped.

use std::f64::consts::TAU;

use serde::Deserialize;

use crate::bench::{assert_soon_after, fly_with, fly_with_options, fly_with_script};

const DYNAMICS: &str = "--set dynamics=true";

/// The most seconds that the platform takes after a slew to settle and to say so.
const SETTLING_SECONDS: f64 = 1.0;

#[test]
fn slews_leave_the_stator_still_the_rotor_spinning_and_the_momentum_as_it_was() {
    /// The rotor's 3.15 turns a minute, in radians a second.
    const SPIN_RATE: f64 = 3.15 * TAU / 60.0;
    /// The rotor's moment of inertia, in kg m².
    const ROTOR_INERTIA: f64 = 5_000.0;

    #[derive(Debug, Deserialize)]
    struct Sample {
        /// The stator's angle about the spin axis, in radians.
        turn: f64,
        /// The stator's angle away from the spin axis, in radians.
        tilt: f64,
        spin_rate: f64,
        momentum: [f64; 3],
    }
    // The quaternion is [w, x, y, z]. For a small rotation, x, y and z are half of its angles.
    let print_samples = r#"every("1/7 s", || {
        let attitude = peek("body.quaternion");
        print(#{
            turn: 2.0 * attitude[3],
            tilt: 2.0 * hypot(attitude[1], attitude[2]),
            spin_rate: peek("body.joints.spin.rate"),
            momentum: peek("body.angular_momentum"),
        }.to_json());
    });"#;
    let sequence = "R1 SCAN_SLEW 80 6\nC SCAN_SLEW 85 0\nR2 SCAN_SLEW 78 3";
    let samples: Vec<Sample> = fly_with(sequence, print_samples, DYNAMICS).printed_json();
    assert!(samples.len() > 150);
    for sample in samples {
        assert!(sample.turn.abs().to_degrees() < 0.005, "{sample:?}");
        assert!(sample.tilt.to_degrees() < 0.03, "{sample:?}");
        assert!(
            (sample.spin_rate / SPIN_RATE - 1.0).abs() < 1e-3,
            "{sample:?}"
        );
        // The craft's whole momentum is the rotor's at the start, along z.
        let [x, y, z] = sample.momentum;
        let momentum_change = x.hypot(y).hypot(z - ROTOR_INERTIA * SPIN_RATE);
        assert!(momentum_change < 1e-9 * z, "{sample:?}");
    }
}

#[test]
fn the_gyro_is_what_stops_a_stator_that_the_bearing_let_go() {
    let print_stator_turn = r#"at("29 s", || print(2.0 * peek("body.quaternion[3]")));"#;
    let degrees_off = |more_faults: &str| {
        let options =
            format!("{DYNAMICS} --for 30s --fault spin_bearing.no_torque@1s,5s {more_faults}");
        let radians = fly_with("R0 NO_OP", print_stator_turn, &options).printed_numbers()[0];
        radians.abs().to_degrees()
    };
    assert!(degrees_off("") < 0.02);
    // After a reset the bearing no longer knows how far it slipped.
    assert!(degrees_off("--fault spin_bearing.off@5s,1s") < 0.02);
    assert!(degrees_off("--fault spin_bearing.off@5s,1s --fault gyro.silent") > 0.2);
}

/// The true angles of the scan platform, in degrees.
#[derive(Debug, Deserialize)]
struct Angles {
    cone: f64,
    clock: f64,
}

#[track_caller]
fn assert_points_at(found: &Angles, expected: Angles) {
    assert!((found.cone - expected.cone).abs() < 0.005, "{found:?}");
    assert!((found.clock - expected.clock).abs() < 0.005, "{found:?}");
}

#[test]
fn the_platform_truly_goes_where_it_is_told_at_a_degree_a_second() {
    let script = r#"
        let print_angles = || print(#{
            cone: peek("body.joints.cone.angle").to_degrees(),
            clock: peek("body.joints.clock.angle").to_degrees(),
        }.to_json());
        at("4 s", print_angles);
        at("5 s", print_angles);
        when(begins(!flag("platform.moving")), print_angles);"#;
    let report = fly_with(
        "R1 SCAN_SLEW 82 6\nC SCAN_SLEW 85 0\nC NO_OP",
        script,
        DYNAMICS,
    );
    let angles: Vec<Angles> = report.printed_json();
    let [at_4_s, at_5_s, first_stop, second_stop] = &angles[..] else {
        panic!("the platform did not stop twice: {angles:?}")
    };
    assert_points_at(
        at_5_s,
        Angles {
            cone: at_4_s.cone - 1.0,
            clock: at_4_s.clock + 1.0,
        },
    );
    assert_points_at(
        first_stop,
        Angles {
            cone: 82.0,
            clock: 6.0,
        },
    );
    assert_points_at(
        second_stop,
        Angles {
            cone: 85.0,
            clock: 0.0,
        },
    );

    let degrees_of_each_slew = [8.0, 6.0];
    for (index, degrees) in degrees_of_each_slew.into_iter().enumerate() {
        let seconds = report.due_times()[index + 1] - report.execution_times()[index];
        assert!(
            (degrees..degrees + SETTLING_SECONDS).contains(&seconds),
            "{seconds} s"
        );
    }
}

#[test]
fn with_dynamics_smear_and_sun_avoid_are_found_and_20_degrees_is_allowed() {
    // The cone angle may not go below 20 degrees. The first slew is still under way at 65 s.
    let sequence = r#"R0 POWER "CAMERA" "ON"
        R0 SCAN_SLEW 20 0
        R65 CAMERA_SHUTTER 500
        R1 SCAN_SLEW 20 0
        C CAMERA_SHUTTER 500
        C SCAN_SLEW 18 0"#;
    let report = fly_with_options(sequence, DYNAMICS);
    assert_eq!(report.broken_rules(), ["SMEAR", "SUN_AVOID"]);
    assert!(report.blames("SMEAR", 3));
    assert!(report.blames("SUN_AVOID", 6));
    assert_soon_after(report.violations[1].start, report.execution_times()[5]);
}

#[test]
fn a_gimbal_with_no_torque_never_arrives() {
    let options = format!("{DYNAMICS} --fault cone_gimbal.no_torque --for 8s");
    let report = fly_with_options("R1 SCAN_SLEW 88 0\nC NO_OP", &options);
    assert_eq!(report.commands[1].due, None);
}

#[test]
fn threads_and_the_slice_change_nothing() {
    let sequence = "R0 SCAN_SLEW 88 1\nR1 PRIME \"B\"\nC SCAN_SLEW 89 2";
    let fly = |options: &str| fly_with_options(sequence, &format!("{DYNAMICS} --for 5s {options}"));
    let expected = fly("--threads 1");
    assert_eq!(fly("--threads 2 --slice 7ms"), expected);
    assert_eq!(fly("--threads 3 --slice 10s"), expected);
}

#[test]
fn string_b_takes_over_from_a_dead_a_by_a_stored_command() {
    #[derive(Deserialize)]
    struct State {
        cone: f64,
        watts: f64,
    }
    // The first slew is lost in string A, and the second is due with the change of string.
    let sequence = r#"R31 SCAN_SLEW 80 0
        R2 PRIME "B"
        R0 SCAN_SLEW 88 1
        C NO_OP
        C POWER "HEATER_A" "ON""#;
    let print_state = r#"at("39 s", || {
        print(#{ cone: peek("platform.cone"), watts: peek("power.watts") }.to_json());
    });"#;
    // The part `a` is the whole of string A, and `hlm1a` is its main computer.
    for (failed_part, dead_computers) in [("a", 3), ("hlm1a", 1)] {
        for dynamics in ["", DYNAMICS] {
            let options = format!("--fault {failed_part}.off@30s --for 40s {dynamics}");
            let report = fly_with(sequence, print_state, &options);
            let mut expected_rules = vec!["CPU_HEALTH"; dead_computers];
            expected_rules.push("COMMAND_LATE");
            assert_eq!(report.broken_rules(), expected_rules);
            let state: &State = &report.printed_json()[0];
            assert_eq!(state.cone, 88.0);
            // The craft draws 300 W, and the heater 40 W.
            assert_eq!(state.watts, 340.0);

            assert_eq!(report.commands[0].executed, None);
            let string_change = report.commands[1].executed.unwrap();
            let slew_start = report.commands[2].executed.unwrap();
            let slew_seconds = report.commands[3].executed.unwrap() - slew_start;
            assert_soon_after(string_change, 33.0);
            assert_soon_after(slew_start, string_change);
            // The cone angle moves by 2 degrees, from 90, and the next command may be 0.2 s late.
            assert!(
                (2.0..2.2 + SETTLING_SECONDS).contains(&slew_seconds),
                "{slew_seconds} s"
            );
        }
    }
}

#[test]
fn string_b_takes_over_by_an_immediate_command() {
    let sequence = r#"@IMMEDIATE
        PRIME "B"
        POWER "HEATER_A" "ON"
        NO_OP"#;
    for options in [
        "--fault a.off@0s",
        "--fault hlm1a.off@0s",
        "--fault a.off@0s --set dynamics=true",
    ] {
        let report = fly_with_options(sequence, options);
        assert_eq!(report.distinct_broken_rules(), ["CPU_HEALTH"], "{options}");
        for time in report.execution_times() {
            assert!(time < 0.5, "{options}");
        }
    }
}

#[test]
fn between_live_strings_no_command_is_lost_or_done_twice() {
    const COMMANDS_PER_ROUND: usize = 7;
    // Each round changes the string in the middle of a slew of one degree.
    let mut sequence = String::new();
    for (string, cone) in [("B", 89), ("A", 90), ("A", 91), ("B", 90)] {
        sequence += &format!(
            r#"R1 SAFE
            R0 SCAN_SLEW {cone} 0
            R0 NO_OP
            R0 PRIME "{string}"
            R0 SAFE
            R0 SCAN_SLEW {cone} 0
            C NO_OP
            "#
        );
    }
    let script = r#"on_change("platform.moving", |moving| print(moving));"#;
    let report = fly_with_script(&sequence, script);
    report.assert_passes_without_warnings();
    for times in report.execution_times().chunks(COMMANDS_PER_ROUND) {
        assert!(times.is_sorted(), "{times:?}");
        // This is from the round's first `SCAN_SLEW` to the `NO_OP` that waits for the slew's end.
        let slew_seconds = times[6] - times[1];
        assert!((1.0..1.3).contains(&slew_seconds), "{times:?}");
    }
    let starts_and_stops = report.printed.len();
    // The platform starts and stops once in each of the four rounds.
    assert_eq!(starts_and_stops, 8);
}

#[test]
fn a_dead_string_cannot_be_made_prime() {
    let report = fly_with_options("R1 PRIME \"B\"\nR1 SAFE", "--fault hlm1b.off@0s --for 4s");
    assert_eq!(report.commands[0].executed, None);
    assert_soon_after(report.commands[1].executed.unwrap(), 2.0);
}
