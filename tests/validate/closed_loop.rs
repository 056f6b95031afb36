//! Tests the Cassini-like craft with dynamics. Its flight code holds and turns a rigid body with
//! three reaction wheels, unloads the wheels with thrusters, and protects the craft from faults.
//!
//! `TURN` takes a roll, a pitch and a yaw in degrees. A step that is tagged `C` waits for the step
//! above it, so its due time shows when a turn ended.
//!
//! To *fly* a sequence is to run it with `flatsat validate`. In a sequence, `R5` is 5 s after the
//! step above. `--fault PATH@START,DURATION` injects a failure. The start and the duration are
//! optional.
//!
//! `aacs_a` is the attitude computer, and `aacs_b` is its backup. `CDS_A` is the command computer.
//! With `aacs=functional` a model in Rhai takes the place of the attitude computers' processors,
//! and with `attitude_link=bypass` they reach their devices with no bus. A *digest* is a hash of a
//! craft's whole state. A *slice* is the longest simulated time for which parts of the craft may
//! run apart.

use serde::Deserialize;

use crate::bench::{Bench, Report, assert_says, repository_file};

/// A roll of 30 degrees, and a command that waits for its end.
const TURN: &str = "R10 TURN 30 0 0\nC NO_OP";

/// The propellant that the craft starts with, in kilograms.
const FULL_TANK: f64 = 130.0;

const SECONDS_PER_SAMPLE: usize = 10;

/// A script that prints a [`Sample`] every [`SECONDS_PER_SAMPLE`].
const PRINT_SAMPLES: &str = r#"
    let paths = ["body.quaternion", "wheel_x.speed", "wheel_y.speed", "wheel_z.speed", "tank.mass"];
    on_period("10 s", paths, |values| print(#{
        attitude: values[0],
        wheel_speeds: values.extract(1, 3),
        propellant: values[4],
    }.to_json()));
"#;

/// An attitude, with the scalar part first.
type Quaternion = [f64; 4];

/// The craft's true state at one time.
#[derive(Debug, Deserialize)]
struct Sample {
    attitude: Quaternion,
    /// The speeds of the wheels on x, y and z, in radians a second.
    wheel_speeds: [f64; 3],
    /// The kilograms that are left in the tank.
    propellant: f64,
}

fn bench(sequence: &str, script: &str) -> Bench {
    Bench::with(&[
        ("a.seqn", sequence),
        ("watch.rhai", &format!("{script}{PRINT_SAMPLES}")),
    ])
}

fn fly(sequence: &str, options: &str) -> Report {
    fly_with_script(sequence, "", options)
}

fn fly_with_script(sequence: &str, script: &str, options: &str) -> Report {
    bench(sequence, script).validate(&format!(
        "cassini a.seqn --monitor watch.rhai --set dynamics=true {options}"
    ))
}

fn samples(report: &Report) -> Vec<Sample> {
    report.printed_json()
}

fn last_sample(report: &Report) -> Sample {
    samples(report).pop().unwrap()
}

/// Returns the angle of the rotation from one attitude to another.
fn degrees_between(first: Quaternion, second: Quaternion) -> f64 {
    let dot_product: f64 = (0..4).map(|part| first[part] * second[part]).sum();
    2.0 * dot_product.abs().min(1.0).acos().to_degrees()
}

/// Returns how far a sample's attitude is from the target of [`TURN`].
fn degrees_off_target(sample: &Sample) -> f64 {
    let half_roll = 15_f64.to_radians();
    degrees_between(
        sample.attitude,
        [half_roll.cos(), half_roll.sin(), 0.0, 0.0],
    )
}

/// Asserts that a flight ended within a tenth of a degree of the target of [`TURN`].
#[track_caller]
fn assert_ends_on_target(report: &Report) {
    let degrees = degrees_off_target(&last_sample(report));
    assert!(
        degrees < 0.1,
        "the flight ended {degrees} degrees off its target"
    );
}

/// Returns the largest angle between the attitudes that two flights had at the same time.
fn most_degrees_apart(first: &Report, second: &Report) -> f64 {
    let mut most: f64 = 0.0;
    for (first, second) in samples(first).into_iter().zip(samples(second)) {
        most = most.max(degrees_between(first.attitude, second.attitude));
    }
    most
}

#[test]
fn a_turn_of_30_degrees_settles_and_is_the_same_at_half_the_step() {
    let report = fly(TURN, "--for 400s");
    report.assert_passes_without_warnings();
    let arrival = report.due_times()[1];
    assert!((200.0..300.0).contains(&arrival), "{arrival}");
    let first_settled_sample = arrival as usize / SECONDS_PER_SAMPLE + 2;
    for sample in &samples(&report)[first_settled_sample..] {
        assert!(degrees_off_target(sample) < 0.1, "{sample:?}");
    }

    // This step is that of the body's integration, which is 1/16 s by default.
    let at_half_the_step = fly(TURN, "--for 400s --set step=1/32s");
    assert!(most_degrees_apart(&report, &at_half_the_step) < 0.01);
}

#[test]
fn the_sample_sequence_passes() {
    let sequence = repository_file("firmware-samples/sequences/turn.seqn");
    fly(&sequence, "").assert_passes_without_warnings();
}

#[test]
fn a_target_is_yaw_then_pitch_then_roll() {
    // A yaw of 90 degrees and then a roll of 90 take x to y, y to z and z to x.
    let expected_attitude = [0.5; 4];
    let report = fly("R1 TURN 90 0 90\nC NO_OP", "--set attitude_link=bypass");
    assert!(degrees_between(last_sample(&report).attitude, expected_attitude) < 0.1);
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
    assert!(degrees_off_target(&last_sample(&report)) > 30.0);
    assert_eq!(report.violations[0].rule, "POINTING");
    assert_eq!(report.violations[0].line, Some(1));
}

#[test]
fn flight_code_closes_off_a_stuck_thruster() {
    let report = fly(TURN, "--fault thruster3.stuck_open@60s --for 400s");
    assert_eq!(
        report.warning_messages(),
        ["thruster 3 has been closed off"]
    );
    assert_eq!(report.violations, []);
    assert_ends_on_target(&report);
    // An open thruster uses 0.5 g/s, so this one was closed within 2 s.
    let kilograms_lost = FULL_TANK - last_sample(&report).propellant;
    assert!((1e-5..1e-3).contains(&kilograms_lost), "{kilograms_lost}");
}

#[test]
fn the_backup_finishes_the_turn_of_a_dead_attitude_computer() {
    for fault in [
        "aacs_a.off@60s",
        "aacs_a.cpu.off@9.9s",
        "aacs_a.chip.off@100s",
    ] {
        let report = fly(TURN, &format!("--fault {fault}"));
        assert_eq!(
            report.warning_messages(),
            ["CDS_A has handed the attitude over to AACS_B"],
            "{fault}"
        );
        assert_ends_on_target(&report);
        assert!(report.execution_times()[0] < 11.5, "{fault}");
        let arrival = report.due_times()[1];
        assert!(arrival < 300.0, "{fault}");
    }
}

#[test]
fn the_backup_takes_over_from_erased_flight_code_and_takes_later_commands() {
    let sequence = r#"R1 MEM_FILL "AACS_A" 0 8192 0
        R9 TURN 30 0 0
        C NO_OP"#;
    let report = fly(sequence, "");
    assert_eq!(report.broken_rules(), ["CODE_OVERWRITTEN", "CPU_HEALTH"]);
    assert_ends_on_target(&report);
}

#[test]
fn the_craft_turns_on_gyros_alone_and_on_the_other_bus_channel() {
    let cut = r#"at("20 s", || bus_fault("attitude_bus", "dead", #{ channel: "A" }));"#;
    let report = fly_with_script(TURN, cut, "--fault star_tracker.blind@20s");
    assert_eq!(report.violations, []);
    assert_ends_on_target(&report);
}

#[test]
fn unloading_stops_the_wheels_with_the_propellant_that_their_momentum_needs() {
    /// A wheel's moment of inertia, in kg m².
    const WHEEL_INERTIA: f64 = 0.16;
    /// A thruster's lever arm, in metres.
    const LEVER_ARM: f64 = 1.5;
    /// The specific impulse of 195 s, as a speed in metres a second.
    const EXHAUST_SPEED: f64 = 195.0 * 9.80665;

    let spin_up = r#"
        poke("body.joints.wheel_x.rate", 100.0);
        poke("body.joints.wheel_z.rate", -60.0);"#;
    let report = fly_with_script("R1 UNLOAD_WHEELS\nC NO_OP", spin_up, "--for 200s");
    assert_eq!(report.violations, []);
    assert!(report.due_times()[1] < 100.0);
    let end = last_sample(&report);
    assert!(
        end.wheel_speeds.iter().all(|speed| speed.abs() < 3.0),
        "{end:?}"
    );

    let momentum = WHEEL_INERTIA * (100.0 + 60.0);
    let kilograms_needed = momentum / LEVER_ARM / EXHAUST_SPEED;
    let kilograms_used = FULL_TANK - end.propellant;
    assert!(
        (kilograms_used / kilograms_needed - 1.0).abs() < 0.05,
        "{end:?}"
    );
}

#[test]
fn each_rule_finds_its_own_danger() {
    let fly = |sequence: &str, script: &str, options: &str| {
        fly_with_script(
            sequence,
            script,
            &format!("--set attitude_link=bypass {options}"),
        )
    };

    let facing_the_sun = fly("R1 TURN 0 -80 0\nC NO_OP", "", "--for 450s");
    assert_eq!(facing_the_sun.distinct_broken_rules(), ["SUN_AVOID"]);

    let exposure_in_a_turn = r#"R1 POWER "CAMERA" "ON"
        R61 TURN 1 0 0
        R1 CAMERA_SHUTTER 100"#;
    assert_eq!(
        fly(exposure_in_a_turn, "", "").distinct_broken_rules(),
        ["POINTING"]
    );

    // This is 0.8 degree a second, and the limit is 0.65.
    let spinning = fly("R1 NO_OP", r#"poke("body.omega[2]", 0.014);"#, "--for 11s");
    assert_eq!(spinning.distinct_broken_rules(), ["BODY_RATE"]);

    // The turn takes this wheel past its limit of 280 rad/s.
    let fast_wheel = r#"poke("body.joints.wheel_x.rate", 200.0);"#;
    let saturating = fly("R1 TURN -30 0 0", fast_wheel, "--for 90s");
    assert_eq!(saturating.distinct_broken_rules(), ["WHEEL_SPEED"]);

    // The limit is 40 %.
    let low_battery = r#"poke("battery.charge", 40.1);"#;
    let draining = fly("R1 NO_OP", low_battery, "--fault array.off --for 20s");
    assert_eq!(draining.distinct_broken_rules(), ["BATTERY_CHARGE"]);
}

#[test]
fn the_simplified_computer_and_link_fly_the_same_turn_as_the_full_ones() {
    let reference = fly(TURN, "");
    for options in [
        "--set aacs=functional",
        "--set attitude_link=bypass",
        "--set aacs=functional --set attitude_link=bypass",
    ] {
        let report = fly(TURN, options);
        report.assert_passes_without_warnings();
        assert!(most_degrees_apart(&reference, &report) < 0.01, "{options}");
    }
}

#[test]
fn the_functional_computer_unloads_and_protects_too() {
    let report = fly_with_script(
        "R1 UNLOAD_WHEELS\nC MEM_WRITE \"AACS_B\" 0x3000 1",
        r#"poke("body.joints.wheel_y.rate", 20.0);"#,
        "--set aacs=functional --fault thruster5.stuck_open@2s --fault aacs_a.off@30s --for 60s",
    );
    let warnings = report.warning_messages().join("\n");
    assert_says(
        &warnings,
        &["thruster 5 has been closed off", "over to AACS_B"],
    );
    assert!(report.execution_times()[1] < 30.0);
    let [_, wheel_y_speed, _] = last_sample(&report).wheel_speeds;
    assert!(wheel_y_speed.abs() < 5.0);
}

#[test]
fn the_digest_is_the_same_for_any_threads_and_slice_and_across_a_checkpoint() {
    const OPTIONS: &str =
        "--set dynamics=true --fault thruster1.stuck_open@20s --fault aacs_a.off@25s --for 40s";
    let bench = bench("R2 TURN 5 -3 4\nR10 UNLOAD_WHEELS\nR20 TURN 0 0 0", "");
    let digest_with = |options: &str| {
        bench
            .validate(&format!("cassini a.seqn {OPTIONS} {options}"))
            .digest
    };
    let expected = digest_with("");
    for options in ["--threads 2", "--threads 3 --slice 7ms", "--slice 10s"] {
        assert_eq!(digest_with(options), expected, "{options}");
    }
    assert_ne!(digest_with("--seed 1"), expected);

    let shell = format!("shell cassini --sequence a.seqn {OPTIONS} --at 17.3s");
    bench.run_with_input(&shell, r#"save("middle.ckpt");"#);
    bench.write(
        "rest.rhai",
        r#"restore("middle.ckpt"); run_until("40 s"); print(digest());"#,
    );
    assert_eq!(
        bench.run("run rest.rhai --threads 2").stdout.trim(),
        expected
    );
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
