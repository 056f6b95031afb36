//! The Galileo-like craft as a dual spinner, and the change of its prime string.

use crate::bench::{Report, assert_soon_after, fly_with};

const DYNAMICS: &str = "--set dynamics=true";

/// The longest that the platform takes to settle and say so, in seconds, beyond a degree a second.
const SETTLING: f64 = 1.0;

/// Each printed line's numbers.
fn printed(report: &Report) -> Vec<Vec<f64>> {
    report
        .printed
        .iter()
        .map(|line| {
            line.split(' ')
                .map(|number| number.parse().unwrap())
                .collect()
        })
        .collect()
}

#[test]
fn slews_leave_the_stator_still_the_rotor_spinning_and_the_momentum_as_it_was() {
    let script = r#"
        every("1/7 s", || {
            let q = peek("body.quaternion");
            let h = peek("body.angular_momentum");
            print(`${2.0 * q[3]} ${2.0 * hypot(q[1], q[2])} ${peek("body.joints.spin.rate")} ${h[0]} ${h[1]} ${h[2]}`);
        });"#;
    let report = fly_with(
        "R1 SCAN_SLEW 80 6\nC SCAN_SLEW 85 0\nR2 SCAN_SLEW 78 3\n",
        script,
        DYNAMICS,
    );
    let (samples, spin) = (printed(&report), 3.15 * std::f64::consts::TAU / 60.0);
    assert!(samples.len() > 150);
    for sample in samples {
        let [turn, tilt, rate, x, y, z] = sample[..] else {
            panic!("{sample:?}")
        };
        assert!(
            turn.abs().to_degrees() < 0.005 && tilt.to_degrees() < 0.03,
            "{sample:?}"
        );
        assert!((rate / spin - 1.0).abs() < 1e-3, "{sample:?}");
        // All of it is the rotor's 5,000 kg m2.
        assert!(x.hypot(y).hypot(z - 5000.0 * spin) < 1e-9 * z, "{sample:?}");
    }
}

#[test]
fn the_gyro_is_what_stops_a_stator_that_the_bearing_let_go() {
    let script = r#"at("29 s", || print(2.0 * peek("body.quaternion[3]")));"#;
    let turn = |more: &str| {
        let options = format!("{DYNAMICS} --for 30s --fault spin_bearing.no_torque@1s,5s {more}");
        printed(&fly_with("R0 NO_OP", script, &options))[0][0]
            .abs()
            .to_degrees()
    };
    assert!(turn("") < 0.02);
    // After a reset the bearing no longer knows how far it slipped.
    assert!(turn("--fault spin_bearing.off@5s,1s") < 0.02);
    assert!(turn("--fault spin_bearing.off@5s,1s --fault gyro.silent") > 0.2);
}

#[test]
fn the_platform_truly_goes_where_it_is_told_at_a_degree_a_second() {
    let script = r#"
        let angles = || print(`${peek("body.joints.cone.angle").to_degrees()} ${peek("body.joints.clock.angle").to_degrees()}`);
        at("4 s", angles);
        at("5 s", angles);
        when(begins(!flag("platform.moving")), angles);"#;
    let report = fly_with(
        "R1 SCAN_SLEW 82 6\nC SCAN_SLEW 85 0\nC NO_OP\n",
        script,
        DYNAMICS,
    );
    let angles = printed(&report);
    let expected = [
        [angles[0][0] - 1.0, angles[0][1] + 1.0],
        [82.0, 6.0],
        [85.0, 0.0],
    ];
    assert_eq!(angles.len(), 4);
    for (found, expected) in angles[1..].iter().flatten().zip(expected.as_flattened()) {
        assert!((found - expected).abs() < 0.005, "{angles:?}");
    }
    for (slew, degrees) in [8.0, 6.0].into_iter().enumerate() {
        let took = report.dues()[slew + 1] - report.executions()[slew];
        assert!((degrees..degrees + SETTLING).contains(&took), "{took} s");
    }
}

#[test]
fn smear_and_the_sun_are_still_found_but_not_at_the_limit_itself() {
    let sequence = "R0 POWER \"CAMERA\" \"ON\"\nR0 SCAN_SLEW 20 0\nR65 CAMERA_SHUTTER 500\nR1 SCAN_SLEW 20 0\n\
                    C CAMERA_SHUTTER 500\nC SCAN_SLEW 18 0\n";
    let report = fly_with(sequence, "", DYNAMICS);
    let found: Vec<_> = report
        .violations
        .iter()
        .map(|it| (&*it.rule, it.line))
        .collect();
    assert_eq!(found, [("SMEAR", Some(3)), ("SUN_AVOID", Some(6))]);
    assert_soon_after(report.violations[1].start, report.executions()[5]);
}

#[test]
fn a_gimbal_with_no_torque_never_arrives() {
    let options = format!("{DYNAMICS} --fault cone_gimbal.no_torque --for 8s");
    let report = fly_with("R1 SCAN_SLEW 88 0\nC NO_OP\n", "", &options);
    assert_eq!(report.commands[1].due, None);
}

#[test]
fn threads_and_the_slice_change_nothing() {
    let sequence = "R0 SCAN_SLEW 88 1\nR1 PRIME \"B\"\nC SCAN_SLEW 89 2\n";
    let [first, others @ ..] = [
        "--threads 1",
        "--threads 2 --slice 7ms",
        "--threads 3 --slice 10s",
    ]
    .map(|options| fly_with(sequence, "", &format!("{DYNAMICS} --for 5s {options}")));
    others.iter().for_each(|other| assert_eq!(*other, first));
}

#[test]
fn string_b_takes_over_from_a_dead_a_by_a_stored_command() {
    // The first slew is lost in string A, and the second is due with the change.
    let sequence = "R31 SCAN_SLEW 80 0\nR2 PRIME \"B\"\nR0 SCAN_SLEW 88 1\nC NO_OP\nC POWER \"HEATER_A\" \"ON\"\n";
    for (dead, computers) in [("a", 3), ("hlm1a", 1)] {
        for model in ["", DYNAMICS] {
            let script =
                r#"at("39 s", || print(`${peek("platform.cone")} ${peek("power.watts")}`));"#;
            let report = fly_with(
                sequence,
                script,
                &format!("--fault {dead}.off@30s --for 40s {model}"),
            );
            assert_eq!(
                report.broken_rules(),
                [vec!["CPU_HEALTH"; computers], vec!["COMMAND_LATE"]].concat()
            );
            assert_eq!(
                (report.commands[0].executed, printed(&report)),
                (None, vec![vec![88.0, 340.0]])
            );
            let executed: Vec<_> = report.commands[1..]
                .iter()
                .map(|command| command.executed.unwrap())
                .collect();
            assert_soon_after(executed[0], 33.0);
            assert_soon_after(executed[1], executed[0]);
            assert!(
                (2.0..2.2 + SETTLING).contains(&(executed[2] - executed[1])),
                "{executed:?}"
            );
        }
    }
}

#[test]
fn string_b_takes_over_by_an_immediate_command() {
    let sequence = "@IMMEDIATE\nPRIME \"B\"\nPOWER \"HEATER_A\" \"ON\"\nNO_OP\n";
    for options in [
        "--fault a.off@0s",
        "--fault hlm1a.off@0s",
        "--fault a.off@0s --set dynamics=true",
    ] {
        let report = fly_with(sequence, "", options);
        assert!(
            report
                .broken_rules()
                .iter()
                .all(|&rule| rule == "CPU_HEALTH"),
            "{options}"
        );
        assert!(
            report.executions().iter().all(|&executed| executed < 0.5),
            "{options}"
        );
    }
}

#[test]
fn between_live_strings_no_command_is_lost_or_done_twice() {
    let slews = ["B", "A", "A", "B"].iter().zip([89, 90, 91, 90]).map(|(string, cone)| {
        format!(
            "R1 SAFE\nR0 SCAN_SLEW {cone} 0\nR0 NO_OP\nR0 PRIME \"{string}\"\nR0 SAFE\nR0 SCAN_SLEW {cone} 0\nC NO_OP\n"
        )
    });
    let script = r#"on_change("platform.moving", |moving| print(moving));"#;
    let report = fly_with(&slews.collect::<String>(), script, "");
    assert_eq!((&*report.verdict, &report.warnings), ("pass", &Vec::new()));
    for round in report.executions().chunks(7) {
        assert!(
            round.is_sorted() && (1.0..1.3).contains(&(round[6] - round[1])),
            "{round:?}"
        );
    }
    assert_eq!(report.printed.len(), 8);
}

#[test]
fn a_dead_string_cannot_be_made_prime() {
    let report = fly_with(
        "R1 PRIME \"B\"\nR1 SAFE\n",
        "",
        "--fault hlm1b.off@0s --for 4s",
    );
    assert_eq!(report.commands[0].executed, None);
    assert_soon_after(report.commands[1].executed.unwrap(), 2.0);
}
