//! Tests `--state` and `--poke`, which set a craft's variables at time zero. The flight must start
//! from what the user gave, or else be refused.
//!
//! A *flight* is a run of `flatsat validate`, and *time zero* is its start, after the craft's boot.
//! `DIAL` is the script of a small craft with no processor. With `dynamics=true` the built-in
//! crafts have moving bodies, and Galileo is then a *dual spinner*, with a spinning part and a
//! still one. A `Bench` is a scratch folder in which the binary runs.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::bench::{Bench, DIAL};

/// An addition to the dial's script: a meter whose `level` is a value of its own, whose `reading`
/// is computed from that every 5 s, and whose `powered` only follows an input.
const METER: &str = r#"
    define_element("meter", #{
        variables: #{
            reading: 0.0, powered: false, ticks: 0, is_armed: false,
            level: #{ value: 1.0, min: 0, max: 10 },
            serial_number: #{ value: 7, read_only: true },
        },
        inputs: #{ power: #{ type: "line", receive: |level| this.powered = level == 1 } },
        start: || repeat_timer("sample", "5 s"),
        poked: || if this.is_armed { set_timer("disarm", "100 ms") },
        timers: #{
            sample: || { this.reading = 2.0 * this.level; this.ticks += 1; },
            disarm: || this.is_armed = false,
        },
    });
    create("meter", "meter");
    create("power_switches", "power", #{ loads: [#{ name: "meter", watts: 1 }] });
    splice("power.meter", "meter.power");"#;

/// The values of some variables at one time, by their paths.
pub struct Snapshot {
    values: BTreeMap<String, Json>,
}

impl Snapshot {
    /// Flies `flight`, and reads the variables at `paths` when it reaches `seconds`.
    pub fn take(bench: &Bench, flight: &str, seconds: f64, paths: &[&str]) -> Self {
        let script = format!(
            r#"at("{seconds} s", || {{
                let values = #{{}};
                for path in {paths:?} {{ values[path] = peek(path); }}
                print(values.to_json());
            }});"#
        );
        bench.write("snapshot.rhai", &script);
        let report = bench.validate(&format!("{flight} --monitor snapshot.rhai"));
        let line = report
            .printed
            .iter()
            .find(|line| line.starts_with('{'))
            .unwrap();
        Self {
            values: serde_json::from_str(line).unwrap(),
        }
    }

    pub fn number(&self, path: &str) -> f64 {
        self.values[path].as_f64().unwrap()
    }

    /// Returns the items of an array, or else the variable's one number.
    pub fn numbers(&self, path: &str) -> Vec<f64> {
        match self.values[path].as_array() {
            Some(items) => items.iter().map(|item| item.as_f64().unwrap()).collect(),
            None => vec![self.number(path)],
        }
    }

    #[track_caller]
    pub fn assert_near(&self, path: &str, expected: &[f64], tolerance: f64) {
        let found = self.numbers(path);
        assert_eq!(found.len(), expected.len(), "{path}");
        for (item, expected_item) in found.iter().zip(expected) {
            assert!(
                (item - expected_item).abs() <= tolerance,
                "{path} is {found:?}, which is not within {tolerance} of {expected:?}"
            );
        }
    }
}

/// Asserts that `craft` refuses to start from a file `s.json` that holds `state`.
#[track_caller]
fn assert_state_refused(craft: &str, state: &str, parts: &[&str]) {
    let bench = Bench::with(&[("s.json", state)]);
    bench.assert_refused(&format!("validate {craft} --for 1s --state s.json"), parts);
}

#[track_caller]
fn assert_pokes_refused(craft_and_pokes: &str, parts: &[&str]) {
    Bench::empty().assert_refused(&format!("validate {craft_and_pokes} --for 1s"), parts);
}

#[test]
fn a_value_that_is_given_twice_is_refused_with_both_lines() {
    // `hlm1a` is another name of the computer `a.hlm`, and `a.hlm[N]` is its memory at address N.
    for (first, second) in [
        (r#""recorder.tape": 1"#, r#""recorder.tape": 1"#),
        (r#""recorder": {"tape": 1}"#, r#""recorder.tape": 2"#),
        (r#""hlm1a.ram.data[0x3000]": 1"#, r#""a.hlm[12288]": 2"#),
        (
            r#""a.hlm.ram.data[0x3000]": [1, 2, 3]"#,
            r#""a.hlm.ram.data[0x3002]": 4"#,
        ),
    ] {
        let state = format!("{{\n{first},\n\n{second}\n}}");
        assert_state_refused("galileo", &state, &["s.json:4", "given twice", "on line 2"]);
    }
    assert_pokes_refused(
        "galileo --poke platform.cone=100 --poke platform.cone=110",
        &["platform.cone", "given twice"],
    );
}

#[test]
fn a_poke_overrides_the_file_item_by_item() {
    let state = r#"{"recorder.tape": 5, "a.hlm.ram.data[0x3000]": [1, 2]}"#;
    let bench = Bench::with(&[("s.json", state)]);
    let flight = "galileo --for 1s --state s.json --poke recorder.tape=7 --poke a.hlm[0x3001]=9";
    let start = Snapshot::take(
        &bench,
        flight,
        0.5,
        &["recorder.tape", "a.hlm[0x3000]", "a.hlm[0x3001]"],
    );
    assert_eq!(start.number("recorder.tape"), 7.0);
    assert_eq!(start.number("a.hlm[0x3000]"), 1.0);
    assert_eq!(start.number("a.hlm[0x3001]"), 9.0);
}

#[test]
fn a_value_out_of_range_is_refused_by_line() {
    assert_state_refused(
        "galileo",
        r#"{
            "platform.cone": 370,
            "recorder.tape": -1
        }"#,
        &["s.json:2", "0 to 180", "s.json:3", "0 to 3600"],
    );
    assert_state_refused(
        "galileo --set dynamics=true",
        r#"{
            "platform.clock": 360
        }"#,
        &["s.json:2", "0 to 359"],
    );
    assert_state_refused(
        "cassini --set dynamics=true",
        r#"{ "battery.charge": 101,
             "tank.mass": -2 }"#,
        &["s.json:1", "0 to 100", "s.json:2", "0 or more"],
    );
    assert_state_refused(
        "cassini --set dynamics=true",
        r#"{
            "body.quaternion": [1, 1, 0, 0]
        }"#,
        &["s.json:2", "length"],
    );
}

#[test]
fn an_empty_value_is_refused_by_line() {
    let state = r#"{
        "power": {},
        "a.hlm.ram.data": []
    }"#;
    assert_state_refused("galileo", state, &["s.json:2", "s.json:3"]);
}

#[test]
fn a_whole_number_that_was_saved_as_a_float_or_as_text_is_refused_as_that() {
    assert_state_refused(
        "galileo",
        r#"{ "power.camera": 1.0 }"#,
        &["s.json:1", "the float `1.0`"],
    );
    assert_state_refused(
        "galileo",
        r#"{ "power.camera": "1" }"#,
        &["s.json:1", "the text `1`"],
    );
}

#[test]
fn a_value_that_the_craft_would_at_once_overwrite_is_refused() {
    // The recorder has no power, and so it stops.
    assert_pokes_refused(
        "galileo --poke recorder.mode=record",
        &["`recorder.mode` did not hold", "stop"],
    );
    assert_pokes_refused(
        "galileo --poke camera.powered=1",
        &["`camera.powered` did not hold", "power.camera"],
    );
    assert_pokes_refused(
        "cassini --poke recorder.powered=1",
        &["`recorder.powered` did not hold", "power.recorder"],
    );
    assert_pokes_refused(
        "cassini --set dynamics=true --poke body.tanks.hydrazine.mass=5",
        &["tank.contents"],
    );
    assert_pokes_refused(
        "galileo --set dynamics=true --poke platform.moving=1",
        &["only be read"],
    );
    assert_pokes_refused(
        "galileo --set dynamics=true --poke platform.cone=120 --poke body.joints.cone.angle=1",
        &["platform.cone", "body.joints.cone.angle"],
    );

    let agreeing = "galileo --for 1s --poke camera.powered=1 --poke power.camera=1";
    Bench::empty().validate(agreeing).assert_passes();
}

#[test]
fn a_scripted_elements_own_state_can_be_poked_and_its_derived_values_cannot() {
    let bench = Bench::with(&[("craft.rhai", &format!("{DIAL}{METER}"))]);
    for (poke, cause) in [
        ("meter.reading=3", "overwrites it"),
        ("meter.powered=1", "only follows `power.meter`"),
        ("meter.serial_number=8", "only be read"),
        ("meter.level=11", "0 to 10"),
    ] {
        bench.assert_refused(&format!("validate . --for 1s --poke {poke}"), &[cause]);
    }

    let flight = ". --for 6s --poke meter.level=4 --poke meter.ticks=10 --poke meter.is_armed=1 \
                  --poke meter.powered=1 --poke power.meter=1";
    let after_a_sample = Snapshot::take(
        &bench,
        flight,
        5.5,
        &["meter.reading", "meter.ticks", "meter.powered"],
    );
    // The one sample, at 5 s, has doubled the level of 4, and has added one to the 10 ticks.
    assert_eq!(after_a_sample.number("meter.reading"), 8.0);
    assert_eq!(after_a_sample.number("meter.ticks"), 11.0);
    assert_eq!(after_a_sample.number("meter.powered"), 1.0);
}

#[test]
fn a_scripted_element_that_leaves_its_range_fails() {
    let script = r#"define_element("pump", #{
        variables: #{ strokes: #{ value: 0, max: 2 } },
        start: || repeat_timer("stroke", "1 s"),
        timers: #{ stroke: || this.strokes += 1 },
    });
    create("pump", "pump");
    run_for("5 s");"#;
    let bench = Bench::with(&[("a.rhai", script)]);
    bench.assert_refused(
        "run a.rhai",
        &[
            "a.rhai:1",
            "this.strokes",
            "3 is out of its range",
            "2 or less",
        ],
    );

    // Now even the first value is out of range.
    bench.edit("a.rhai", "max: 2", "min: 1");
    bench.assert_refused("run a.rhai", &["a.rhai:1", "strokes", "1 or more"]);
}

#[test]
fn the_dual_spinners_platform_stays_at_its_starting_angles() {
    const TOLERANCE: f64 = 1e-5;
    // One angle is given as the platform's, in degrees, and the other as the joint's, in radians.
    let clock_radians = 200_f64.to_radians();
    let pokes =
        format!("--poke platform.cone=120.5 --poke body.joints.clock.angle={clock_radians}");
    let flight = format!("galileo --set dynamics=true --for 9s {pokes}");
    let paths = [
        "platform.cone",
        "platform.clock",
        "platform.moving",
        "body.joints.cone.angle",
    ];
    for seconds in [0.1, 8.0] {
        let state = Snapshot::take(&Bench::empty(), &flight, seconds, &paths);
        state.assert_near("platform.cone", &[120.5], TOLERANCE);
        state.assert_near("platform.clock", &[200.0], TOLERANCE);
        state.assert_near(
            "body.joints.cone.angle",
            &[120.5_f64.to_radians()],
            TOLERANCE,
        );
        assert_eq!(state.number("platform.moving"), 0.0);
    }
}

#[test]
fn cassini_holds_its_starting_attitude_and_wheel_speeds() {
    let assert_holds = |attitude: [f64; 4], options: &str| {
        let state = format!(r#"{{"body.quaternion": {attitude:?}, "wheel_y.speed": -150}}"#);
        let bench = Bench::with(&[("s.json", &state)]);
        let flight = format!("cassini --set dynamics=true {options} --for 61s --state s.json");
        let later = Snapshot::take(
            &bench,
            &flight,
            60.0,
            &["body.quaternion", "pointing.error", "wheel_y.speed"],
        );
        later.assert_near("body.quaternion", &attitude, 5e-4);
        // The error is in degrees.
        later.assert_near("pointing.error", &[0.0], 0.05);
        later.assert_near("wheel_y.speed", &[-150.0], 0.5);
    };
    assert_holds([0.866, 0.0, 0.0, 0.5], "");
    // The first of the two attitude computers fails.
    assert_holds([-0.866, 0.5, 0.0, 0.0], "--fault aacs_a.off@5s");
    // This attitude turns the star tracker to the Sun, so the craft has only its estimate to go by.
    let blinded = [0.0, 1.0, 0.0, 0.0];
    assert_holds(blinded, "");
    // A model in Rhai takes the place of the attitude computers' processors.
    assert_holds(blinded, "--set aacs=functional");
}

#[test]
fn cassini_turns_to_a_starting_target_that_is_not_its_attitude() {
    // The attitude has the cosine and the sine of half a degree, so it is turned by 1 degree about
    // z.
    let one_degree_off =
        r#"{"body.quaternion": [0.99996, 0, 0, 0.00873], "pointing.target": [1, 0, 0, 0]}"#;
    let bench = Bench::with(&[("s.json", one_degree_off)]);
    let flight = "cassini --set dynamics=true --for 121s --state s.json";
    let start = Snapshot::take(&bench, flight, 0.1, &["pointing.error"]);
    start.assert_near("pointing.error", &[1.0], 0.01);
    let end = Snapshot::take(&bench, flight, 120.0, &["pointing.error"]);
    end.assert_near("pointing.error", &[0.0], 0.03);
}
