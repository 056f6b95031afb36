//! Flies just either side of each limit of the built-in flight rules, so that a test fails if a
//! limit is moved.
//!
//! To *fly* a sequence is to run it with `flatsat validate`. In a sequence, `R5` is 5 s after the
//! step above, and `C` waits for the step above to complete. `A` gives a date.
//! `--fault PATH@START,DURATION` injects a failure. The start and the duration are optional. *Time
//! zero* is the start of the sequence, after the craft's boot. A *heartbeat* is a count that a
//! computer's code advances.

use crate::bench::{Report, fly_craft};

const BOTH_CRAFTS: &[&str] = &["galileo", "cassini"];
const CASSINI_WITH_DYNAMICS: &[&str] = &["cassini --set dynamics=true"];

/// Two flights that differ in one value. `?` stands for that value in the sequence, the script and
/// the options.
#[derive(Default)]
struct Limit {
    rule: &'static str,
    /// A value with which the flight breaks no rule.
    allowed: &'static str,
    /// A value with which the flight breaks `rule`, and no other.
    forbidden: &'static str,
    sequence: &'static str,
    /// Statements that run at time zero.
    script: &'static str,
    options: &'static str,
}

impl Limit {
    fn fly(&self, craft: &str, value: &str) -> Report {
        let with_value = |text: &str| text.replace('?', value);
        // Outside `at`, the statements would run before the boot, and the flight code would undo
        // them.
        let script = format!(r#"at("0 s", || {{ {} }});"#, with_value(self.script));
        let report = fly_craft(
            craft,
            &with_value(self.sequence),
            &script,
            &with_value(self.options),
        );
        assert_eq!(report.stopped, None, "{craft} at {value}");
        report
    }

    /// Asserts on each craft that the allowed value breaks no rule, and that the forbidden value
    /// breaks just this one.
    #[track_caller]
    fn assert_holds_on(&self, crafts: &[&str]) {
        for craft in crafts {
            assert_eq!(self.fly(craft, self.allowed).violations, [], "{craft}");
            let beyond = self.fly(craft, self.forbidden);
            assert_eq!(beyond.distinct_broken_rules(), [self.rule], "{craft}");
        }
    }
}

#[test]
fn the_power_budget_is_470_watts() {
    // Loads come in steps of 5 W, so these flights draw 470 W and 475 W.
    Limit {
        rule: "POWER_BUDGET",
        allowed: r#"R1 POWER "CAMERA" "ON"
            R1 POWER "RECORDER" "ON"
            R1 POWER "MAGNETOMETER" "ON""#,
        forbidden: r#"R1 POWER "HEATER_B" "ON"
            R1 POWER "SPECTROMETER" "ON""#,
        sequence: r#"R1 POWER "TRANSMITTER" "ON"
            R1 POWER "HEATER_A" "ON"
            ?"#,
        ..Limit::default()
    }
    .assert_holds_on(BOTH_CRAFTS);
}

#[test]
fn the_camera_warms_up_in_60_s() {
    Limit {
        rule: "CAMERA_WARMUP",
        allowed: "60.125",
        forbidden: "59.8",
        sequence: "R1 POWER \"CAMERA\" \"ON\"\nR? CAMERA_SHUTTER 10",
        ..Limit::default()
    }
    .assert_holds_on(BOTH_CRAFTS);
}

#[test]
fn the_tape_must_rest_for_5_s_before_it_reverses_either_way() {
    let playback_then_record = r#"R1 POWER "RECORDER" "ON"
        R1 RECORDER "PLAYBACK"
        R1 RECORDER "STOP"
        R? RECORDER "RECORD"
        R1 SAFE"#;
    let record_then_playback = r#"R1 POWER "RECORDER" "ON"
        R1 RECORDER "RECORD"
        R1 RECORDER "STOP"
        R? RECORDER "PLAYBACK""#;
    for sequence in [playback_then_record, record_then_playback] {
        Limit {
            rule: "TAPE_REVERSAL",
            allowed: "5.125",
            forbidden: "4.8",
            sequence,
            ..Limit::default()
        }
        .assert_holds_on(BOTH_CRAFTS);
    }
}

#[test]
fn the_tape_is_full_at_3600_s() {
    Limit {
        rule: "TAPE_FULL",
        allowed: "1.5",
        forbidden: "2.5",
        sequence: r#"R1 POWER "RECORDER" "ON"
            R1 RECORDER "RECORD"
            R? RECORDER "STOP""#,
        script: r#"poke("recorder.tape", 3598.0);"#,
        ..Limit::default()
    }
    .assert_holds_on(BOTH_CRAFTS);
}

#[test]
fn a_command_may_be_1_s_late() {
    // The last command has to wait until 3 s for the one above it. That makes it 0.85 s late in one
    // flight, and 1.05 s in the other.
    Limit {
        rule: "COMMAND_LATE",
        allowed: "2.15",
        forbidden: "1.95",
        sequence: "A2030-001T00:00:00 NO_OP\nR3 NO_OP\nA2030-001T00:00:0? NO_OP",
        ..Limit::default()
    }
    .assert_holds_on(BOTH_CRAFTS);
}

#[test]
fn a_heartbeat_may_stand_still_for_2_s() {
    // The fault switches off the clock of the real-time interrupts for `?` seconds. The heartbeats
    // stand still for one or two of its periods longer than that.
    Limit {
        rule: "CPU_HEALTH",
        allowed: "1.7",
        forbidden: "1.98",
        options: "--for 5s --fault rti.off@1s,?s",
        ..Limit::default()
    }
    .assert_holds_on(BOTH_CRAFTS);
}

#[test]
fn galileos_platform_may_come_to_20_degrees_from_the_sun() {
    // The rule limits the cone angle, which is the slew's first argument.
    Limit {
        rule: "SUN_AVOID",
        allowed: "20",
        forbidden: "19",
        sequence: "R1 SCAN_SLEW ? 0\nC NO_OP",
        ..Limit::default()
    }
    .assert_holds_on(&["galileo"]);
}

#[test]
fn cassini_may_pitch_by_70_degrees_towards_the_sun() {
    Limit {
        rule: "SUN_AVOID",
        allowed: "69.9",
        forbidden: "70.1",
        script: r#"
            let half_pitch = ?.to_radians() / 2.0;
            poke("body.quaternion", [half_pitch.cos(), 0.0, -half_pitch.sin(), 0.0]);"#,
        options: "--for 1s",
        ..Limit::default()
    }
    .assert_holds_on(CASSINI_WITH_DYNAMICS);
}

#[test]
fn cassini_may_stay_half_a_degree_off_its_target() {
    // With its wheel off, the craft stays as far from the target as the turn was long. `TURN`
    // takes a roll, a pitch and a yaw, in degrees.
    Limit {
        rule: "POINTING",
        allowed: "0.47",
        forbidden: "0.53",
        sequence: "R1 TURN 0 0 ?",
        options: "--fault wheel_z.off --for 125s",
        ..Limit::default()
    }
    .assert_holds_on(CASSINI_WITH_DYNAMICS);
}

#[test]
fn cassini_must_close_on_its_target_by_a_thousandth_of_a_degree_a_second() {
    Limit {
        rule: "POINTING",
        allowed: "0.0011",
        forbidden: "0.0009",
        sequence: "R1 TURN 0 0 5",
        script: r#"poke("body.omega[2]", ?.to_radians());"#,
        options: "--fault wheel_z.off --for 125s",
    }
    .assert_holds_on(CASSINI_WITH_DYNAMICS);
}

#[test]
fn cassini_may_come_no_closer_to_its_target_for_120_s() {
    // The 120 s count from the turn, which is due at 1 s.
    Limit {
        rule: "POINTING",
        allowed: "120.6",
        forbidden: "121.6",
        sequence: "R1 TURN 0 0 5",
        options: "--fault wheel_z.off --for ?s",
        ..Limit::default()
    }
    .assert_holds_on(CASSINI_WITH_DYNAMICS);
}

#[test]
fn an_exposure_may_be_a_tenth_of_a_degree_off_its_target() {
    Limit {
        rule: "POINTING",
        allowed: "0.085",
        forbidden: "0.115",
        sequence: r#"R1 POWER "CAMERA" "ON"
            R60 TURN 0 0 ?
            R1 CAMERA_SHUTTER 500"#,
        options: "--fault wheel_z.off --for 63s",
        ..Limit::default()
    }
    .assert_holds_on(CASSINI_WITH_DYNAMICS);
}

#[test]
fn the_body_may_turn_by_0_65_degrees_a_second() {
    Limit {
        rule: "BODY_RATE",
        allowed: "0.645",
        forbidden: "0.655",
        script: r#"poke("body.omega[2]", ?.to_radians());"#,
        options: "--for 1s",
        ..Limit::default()
    }
    .assert_holds_on(CASSINI_WITH_DYNAMICS);
}

#[test]
fn a_wheel_may_spin_at_280_radians_a_second_either_way() {
    for script in [
        r#"poke("body.joints.wheel_y.rate", ?);"#,
        r#"poke("body.joints.wheel_z.rate", -?);"#,
    ] {
        Limit {
            rule: "WHEEL_SPEED",
            allowed: "279.5",
            forbidden: "280.5",
            script,
            options: "--for 1s",
            ..Limit::default()
        }
        .assert_holds_on(CASSINI_WITH_DYNAMICS);
    }
}

#[test]
fn the_battery_must_keep_40_percent_of_its_charge() {
    Limit {
        rule: "BATTERY_CHARGE",
        allowed: "40.1",
        forbidden: "39.9",
        script: r#"poke("battery.charge", ?);"#,
        options: "--for 1s",
        ..Limit::default()
    }
    .assert_holds_on(CASSINI_WITH_DYNAMICS);
}

#[test]
fn without_the_array_the_battery_loses_a_fifth_of_a_percent_in_12_s() {
    // A fifth of a percent of 500 Wh is 3,600 J, which the craft's 300 W use up in 12 s.
    Limit {
        rule: "BATTERY_CHARGE",
        allowed: "11.4",
        forbidden: "12.6",
        script: r#"poke("battery.charge", 40.2);"#,
        options: "--fault array.off --for ?s",
        ..Limit::default()
    }
    .assert_holds_on(CASSINI_WITH_DYNAMICS);
}

#[test]
fn a_turn_is_under_way_at_the_end_if_over_a_tenth_of_a_degree_is_left() {
    let verdict_with_degrees_left = |degrees: f64| {
        let options = "--set dynamics=true --fault wheel_z.off --for 3s";
        fly_craft("cassini", &format!("R1 TURN 0 0 {degrees}"), "", options).verdict
    };
    assert_eq!(verdict_with_degrees_left(0.085), "pass");
    assert_eq!(verdict_with_degrees_left(0.115), "incomplete");
}
