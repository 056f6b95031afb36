//! The Cassini-like craft with dynamics: flight code that holds and turns a body, and protects it from faults.

use crate::bench::{Bench, Report, assert_says, repository_file};

const TURN: &str = "R10 TURN 30 0 0\nC NO_OP\n";

/// Prints the true attitude and the wheels' speeds every 10 s.
const WATCH: &str = r#"
    let paths = ["body.quaternion", "wheel_x.speed", "wheel_y.speed", "wheel_z.speed", "tank.mass"];
    on_period("10 s", paths, |seen| print(`${seen[0] + seen.extract(1)}`));
"#;

fn bench(sequence: &str, script: &str) -> Bench {
    Bench::with(&[
        ("a.seqn", sequence),
        ("watch.rhai", &format!("{script}{WATCH}")),
    ])
}

fn fly(sequence: &str, script: &str, options: &str) -> Report {
    bench(sequence, script).validate(&format!(
        "cassini a.seqn --monitor watch.rhai --set dynamics=true {options}"
    ))
}

fn samples(report: &Report) -> Vec<Vec<f64>> {
    report
        .printed
        .iter()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn degrees_between(a: &[f64], b: &[f64]) -> f64 {
    2.0 * (0..4)
        .map(|part| a[part] * b[part])
        .sum::<f64>()
        .abs()
        .min(1.0)
        .acos()
        .to_degrees()
}

fn about(axis: usize, degrees: f64) -> [f64; 4] {
    let (sine, cosine) = (degrees / 2.0).to_radians().sin_cos();
    [0, 1, 2, 3].map(|part| {
        if part == 0 {
            cosine
        } else {
            f64::from(part == axis + 1) * sine
        }
    })
}

/// Degrees from where `TURN` leads, at the last sample.
fn miss(report: &Report) -> f64 {
    degrees_between(samples(report).last().unwrap(), &about(0, 30.0))
}

/// The most degrees by which two flights part.
fn parting(a: &Report, b: &Report) -> f64 {
    samples(a)
        .iter()
        .zip(samples(b))
        .map(|(a, b)| degrees_between(a, &b))
        .fold(0.0, f64::max)
}

fn warnings(report: &Report) -> String {
    report
        .warnings
        .iter()
        .map(|warning| &*warning.message)
        .collect()
}

#[test]
fn a_turn_of_30_degrees_settles_and_is_the_same_at_half_the_step() {
    let report = fly(TURN, "", "--for 400s");
    assert_eq!((&*report.verdict, report.warnings.len()), ("pass", 0));
    let arrival = report.dues()[1];
    assert!((200.0..300.0).contains(&arrival), "{arrival}");
    for sample in &samples(&report)[arrival as usize / 10 + 2..] {
        assert!(degrees_between(sample, &about(0, 30.0)) < 0.1);
    }
    assert!(parting(&report, &fly(TURN, "", "--for 400s --set step=1/32s")) < 0.01);
}

#[test]
fn the_sample_passes() {
    let report = fly(
        &repository_file("firmware-samples/sequences/turn.seqn"),
        "",
        "",
    );
    assert_eq!((&*report.verdict, report.warnings.len()), ("pass", 0));
}

#[test]
fn a_target_is_yaw_then_pitch_then_roll() {
    // Yaw 90, then roll 90, takes x to y, y to z and z to x.
    let report = fly(
        "R1 TURN 90 0 90\nC NO_OP\n",
        "",
        "--set attitude_link=bypass",
    );
    assert!(degrees_between(samples(&report).last().unwrap(), &[0.5; 4]) < 0.1);
}

#[test]
fn one_flipped_sign_in_the_flight_code_spoils_the_turn_and_a_rule_says_so() {
    let bench = bench(TURN, "");
    assert_eq!(bench.run("init copy --from cassini").status, Some(0));
    bench.edit(
        "copy/firmware-samples/cassini/attitude.inc",
        "angle_gain      dataf   0.1",
        "angle_gain dataf -0.1",
    );
    let report = bench.validate("copy a.seqn --monitor watch.rhai --set dynamics=true --for 300s");
    assert!(miss(&report) > 30.0);
    assert_eq!(
        (&*report.violations[0].rule, report.violations[0].line),
        ("POINTING", Some(1))
    );
}

#[test]
fn flight_code_closes_off_a_stuck_thruster() {
    let report = fly(TURN, "", "--fault thruster3.stuck_open@60s --for 400s");
    assert_eq!(warnings(&report), "thruster 3 has been closed off");
    assert!(report.violations.is_empty() && miss(&report) < 0.1);
    // It flows at 0.5 g/s.
    assert!((1e-5..1e-3).contains(&(130.0 - samples(&report).last().unwrap()[7])));
}

#[test]
fn the_backup_finishes_the_turn_of_a_dead_attitude_computer() {
    for death in [
        "--fault aacs_a.off@60s",
        "--fault aacs_a.cpu.off@9.9s",
        "--fault aacs_a.chip.off@100s",
    ] {
        let report = fly(TURN, "", death);
        assert_eq!(
            warnings(&report),
            "CDS_A has handed the attitude over to AACS_B",
            "{death}"
        );
        assert!(miss(&report) < 0.1 && report.dues()[1] < 300.0, "{death}");
        assert!(report.executions()[0] < 11.5, "{death}");
    }
}

#[test]
fn the_backup_takes_over_from_erased_flight_code_and_takes_later_orders() {
    let report = fly(
        "R1 MEM_FILL \"AACS_A\" 0 8192 0\nR9 TURN 30 0 0\nC NO_OP\n",
        "",
        "",
    );
    assert_eq!(report.broken_rules(), ["CODE_OVERWRITTEN", "CPU_HEALTH"]);
    assert!(miss(&report) < 0.1);
}

#[test]
fn it_turns_on_gyros_alone_and_on_the_other_channel() {
    let cut = r#"at("20 s", || bus_fault("attitude_bus", "dead", #{ channel: "A" }));"#;
    let report = fly(TURN, cut, "--fault star_tracker.blind@20s");
    assert!(report.violations.is_empty() && miss(&report) < 0.1);
}

#[test]
fn unloading_stops_the_wheels_with_the_propellant_that_their_momentum_needs() {
    let spin =
        r#"poke("body.joints.wheel_x.rate", 100.0); poke("body.joints.wheel_z.rate", -60.0);"#;
    let report = fly("R1 UNLOAD_WHEELS\nC NO_OP\n", spin, "--for 200s");
    let last = samples(&report).pop().unwrap();
    assert!(report.violations.is_empty() && report.dues()[1] < 100.0);
    assert!(last[4..7].iter().all(|speed| speed.abs() < 3.0), "{last:?}");
    let needed = 0.16 * 160.0 / 1.5 / (195.0 * 9.80665);
    assert!(((130.0 - last[7]) / needed - 1.0).abs() < 0.05, "{last:?}");
}

#[test]
fn each_rule_finds_its_own_danger() {
    let broken = |sequence, script, options| {
        let report = fly(
            sequence,
            script,
            &format!("--set attitude_link=bypass {options}"),
        );
        let mut rules = Vec::from_iter(report.broken_rules().into_iter().map(String::from));
        rules.dedup();
        rules
    };
    assert_eq!(
        broken("R1 TURN 0 -80 0\nC NO_OP\n", "", "--for 450s"),
        ["SUN_AVOID"]
    );
    assert_eq!(
        broken(
            "R1 POWER \"CAMERA\" \"ON\"\nR61 TURN 1 0 0\nR1 CAMERA_SHUTTER 100\n",
            "",
            ""
        ),
        ["POINTING"]
    );
    assert_eq!(
        broken(
            "R1 NO_OP\n",
            r#"poke("body.omega[2]", 0.014);"#,
            "--for 11s"
        ),
        ["BODY_RATE"]
    );
    assert_eq!(
        broken(
            "R1 TURN -30 0 0\n",
            r#"poke("body.joints.wheel_x.rate", 200.0);"#,
            "--for 90s"
        ),
        ["WHEEL_SPEED"]
    );
    assert_eq!(
        broken(
            "R1 NO_OP\n",
            r#"poke("battery.charge", 40.1);"#,
            "--fault array.off --for 20s"
        ),
        ["BATTERY_CHARGE"]
    );
}

#[test]
fn every_fidelity_flies_the_same_turn() {
    let reference = fly(TURN, "", "");
    for fidelity in [
        "aacs=functional",
        "attitude_link=bypass",
        "aacs=functional --set attitude_link=bypass",
    ] {
        let report = fly(TURN, "", &format!("--set {fidelity}"));
        assert_eq!(
            (&*report.verdict, report.warnings.len()),
            ("pass", 0),
            "{fidelity}"
        );
        assert!(parting(&reference, &report) < 0.01, "{fidelity}");
    }
}

#[test]
fn the_functional_computer_unloads_and_protects_too() {
    let sequence = "R1 UNLOAD_WHEELS\nC MEM_WRITE \"AACS_B\" 0x3000 1\n";
    let faults =
        "--set aacs=functional --fault thruster5.stuck_open@2s --fault aacs_a.off@30s --for 60s";
    let report = fly(
        sequence,
        r#"poke("body.joints.wheel_y.rate", 20.0);"#,
        faults,
    );
    assert_says(
        &warnings(&report),
        &["thruster 5 has been closed off", "over to AACS_B"],
    );
    assert!(report.executions()[1] < 30.0 && samples(&report).last().unwrap()[5].abs() < 5.0);
}

#[test]
fn the_digest_is_the_same_for_any_threads_and_slice_and_across_a_checkpoint() {
    let bench = bench("R2 TURN 5 -3 4\nR10 UNLOAD_WHEELS\nR20 TURN 0 0 0\n", "");
    let flight = "cassini a.seqn --set dynamics=true --fault thruster1.stuck_open@20s --fault aacs_a.off@25s --for 40s";
    let digest = bench.validate(flight).digest;
    for options in ["--threads 2", "--threads 3 --slice 7ms", "--slice 10s"] {
        assert_eq!(
            bench.validate(&format!("{flight} {options}")).digest,
            digest,
            "{options}"
        );
    }
    let shell = flight.replace("cassini a.seqn", "shell cassini --sequence a.seqn");
    Bench::finish(
        bench.command(&format!("{shell} --at 17.3s")),
        "save(\"middle.ckpt\");\n",
    );
    bench.write(
        "rest.rhai",
        r#"restore("middle.ckpt"); run_until("40 s"); print(digest());"#,
    );
    assert_eq!(bench.run("run rest.rhai --threads 2").out.trim(), digest);
    assert_ne!(bench.validate(&format!("{flight} --seed 1")).digest, digest);
}

#[test]
fn attitude_commands_and_fidelities_need_dynamics() {
    let bench = bench(TURN, "");
    bench.assert_refused("validate cassini a.seqn", &["a.seqn:1", "TURN"]);
    bench.assert_refused(
        "validate cassini --for 1s --set aacs=functional",
        &["dynamics=true"],
    );
    bench.assert_refused(
        "validate cassini --for 1s --set dynamics=true --set aacs=fast",
        &["bit_level or functional"],
    );
}
