//! A flight just either side of each limit of the built-in rules, so that moving one changes a verdict.

use crate::bench::Bench;

/// A rule; a value that keeps it and one that breaks it; and the sequence, the script for time zero and the options,
/// in which `?` stands for that value.
type Limit = (
    &'static str,
    [&'static str; 2],
    &'static str,
    &'static str,
    &'static str,
);

const SHARED: &[Limit] = &[
    // 470 W and 475 W: loads come in steps of 5 W.
    (
        "POWER_BUDGET",
        [
            "R1 POWER \"CAMERA\" \"ON\"\nR1 POWER \"RECORDER\" \"ON\"\nR1 POWER \"MAGNETOMETER\" \"ON\"\n",
            "R1 POWER \"HEATER_B\" \"ON\"\nR1 POWER \"SPECTROMETER\" \"ON\"\n",
        ],
        "R1 POWER \"TRANSMITTER\" \"ON\"\nR1 POWER \"HEATER_A\" \"ON\"\n?",
        "",
        "",
    ),
    (
        "CAMERA_WARMUP",
        ["60.125", "59.8"],
        "R1 POWER \"CAMERA\" \"ON\"\nR? CAMERA_SHUTTER 10",
        "",
        "",
    ),
    (
        "TAPE_REVERSAL",
        ["5.125", "4.8"],
        "R1 POWER \"RECORDER\" \"ON\"\nR1 RECORDER \"PLAYBACK\"\nR1 RECORDER \"STOP\"\nR? RECORDER \"RECORD\"\nR1 SAFE",
        "",
        "",
    ),
    (
        "TAPE_REVERSAL",
        ["5.125", "4.8"],
        "R1 POWER \"RECORDER\" \"ON\"\nR1 RECORDER \"RECORD\"\nR1 RECORDER \"STOP\"\nR? RECORDER \"PLAYBACK\"",
        "",
        "",
    ),
    (
        "COMMAND_LATE",
        ["2.15", "1.95"],
        "A2030-001T00:00:00 NO_OP\nR3 NO_OP\nA2030-001T00:00:0? NO_OP",
        "",
        "",
    ),
    // The heartbeat stands still for an RTI or two longer than the clock is off.
    (
        "CPU_HEALTH",
        ["1.7", "1.98"],
        "",
        "",
        "--for 5s --fault rti.off@1s,?s",
    ),
    (
        "TAPE_FULL",
        ["1.5", "2.5"],
        "R1 POWER \"RECORDER\" \"ON\"\nR1 RECORDER \"RECORD\"\nR? RECORDER \"STOP\"",
        r#"poke("recorder.tape", 3598.0);"#,
        "",
    ),
];

const PLATFORM: &[Limit] = &[(
    "SUN_AVOID",
    ["20", "19"],
    "R1 SCAN_SLEW ? 0\nC NO_OP",
    "",
    "",
)];

const ATTITUDE: &[Limit] = &[
    // With its wheel off, the craft stays as far from the target as the turn was long.
    (
        "POINTING",
        ["0.47", "0.53"],
        "R1 TURN 0 0 ?",
        "",
        "--fault wheel_z.off --for 125s",
    ),
    (
        "POINTING",
        ["0.0011", "0.0009"],
        "R1 TURN 0 0 5",
        r#"poke("body.omega[2]", ?.to_radians());"#,
        "--fault wheel_z.off --for 125s",
    ),
    (
        "POINTING",
        ["120.6", "121.6"],
        "R1 TURN 0 0 5",
        "",
        "--fault wheel_z.off --for ?s",
    ),
    (
        "POINTING",
        ["0.085", "0.115"],
        "R1 POWER \"CAMERA\" \"ON\"\nR60 TURN 0 0 ?\nR1 CAMERA_SHUTTER 500",
        "",
        "--fault wheel_z.off --for 63s",
    ),
    (
        "SUN_AVOID",
        ["69.9", "70.1"],
        "",
        r#"let a = ?.to_radians() / 2.0; poke("body.quaternion", [a.cos(), 0.0, -a.sin(), 0.0]);"#,
        "--for 1s",
    ),
    (
        "BODY_RATE",
        ["0.645", "0.655"],
        "",
        r#"poke("body.omega[2]", ?.to_radians());"#,
        "--for 1s",
    ),
    (
        "BATTERY_CHARGE",
        ["40.1", "39.9"],
        "",
        r#"poke("battery.charge", ?);"#,
        "--for 1s",
    ),
    (
        "WHEEL_SPEED",
        ["279.5", "280.5"],
        "",
        r#"poke("body.joints.wheel_y.rate", ?);"#,
        "--for 1s",
    ),
    (
        "WHEEL_SPEED",
        ["-279.5", "-280.5"],
        "",
        r#"poke("body.joints.wheel_z.rate", ?);"#,
        "--for 1s",
    ),
    // The time to lose 0.2 % holds the battery's capacity too.
    (
        "BATTERY_CHARGE",
        ["11.4", "12.6"],
        "",
        r#"poke("battery.charge", 40.2);"#,
        "--fault array.off --for ?s",
    ),
];

fn straddle(craft: &str, limits: &[Limit]) {
    for &(rule, values, sequence, script, options) in limits {
        for (value, expected) in values.into_iter().zip([vec![], vec![rule]]) {
            let [sequence, script, options] =
                [sequence, script, options].map(|text| text.replace('?', value));
            // A script's own statements run before the boot, in which the flight code would undo them.
            let script = format!("at(\"0 s\", || {{ {script} }});");
            let bench = Bench::with(&[
                ("a.seqn", sequence.as_str()),
                ("start.rhai", script.as_str()),
            ]);
            let report = bench.validate(&format!("{craft} a.seqn --monitor start.rhai {options}"));
            let mut broken = report.broken_rules();
            broken.dedup();
            assert_eq!(
                (report.stopped.as_deref(), broken),
                (None, expected),
                "{rule} at {value}"
            );
        }
    }
}

#[test]
fn galileos_limits_are_where_they_are_said_to_be() {
    straddle("galileo", SHARED);
    straddle("galileo", PLATFORM);
}

#[test]
fn cassinis_limits_are_where_they_are_said_to_be() {
    straddle("cassini", SHARED);
    straddle("cassini --set dynamics=true", ATTITUDE);
}

#[test]
fn a_turn_is_under_way_at_the_end_if_over_a_tenth_of_a_degree_is_left() {
    for (degrees, is_under_way) in [(0.085, false), (0.115, true)] {
        let bench = Bench::with(&[("a.seqn", format!("R1 TURN 0 0 {degrees}").as_str())]);
        let report =
            bench.validate("cassini a.seqn --set dynamics=true --fault wheel_z.off --for 3s");
        assert_eq!(report.verdict == "incomplete", is_under_way);
    }
}
