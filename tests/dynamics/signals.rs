//! Physical signals: their units, the order in which they flow, their loops, and that reading them
//! changes nothing.
//!
//! A *splice* is a connection between two ports. A *digest* is a hash of a craft's whole state.
//! `assert_passes` runs a Rhai script, and asserts that the script's own assertions hold. `says`
//! asserts a command's exit status, and that its output has each of the given texts.
//!
//! `create_body(tree, options)` creates a multibody called `body`. The tree `rigid` is one link,
//! the *hub*, of 100 kg and with moments of 20, 30 and 40 kg m². The trees `continuous`, `revolute`
//! and `prismatic` add an *arm* of 25 kg to the hub, on a joint of that type called `shoulder`. An
//! *order* in `orders[0]` is a word that commands an actuator: a wheel's torque, or a thruster's
//! pulse in milliseconds.

use crate::support::{REFUSED, assert_passes, run_flatsat, run_script};

/// Two amplifiers, of which the first feeds the second. The variable `output` must be defined
/// first, as the declaration of their output port.
const AMPLIFIERS: &str = r#"
    define_element("amplifier", #{
        inputs: #{
            input: #{ type: "signal", unit: "V", receive: |volts| send("output", volts / 2.0) },
        },
        outputs: #{ output: output },
    });
    create("amplifier", "first");
    create("amplifier", "second");
    splice("first.output", "second.input");
"#;

/// An output that follows its element's input at once, and one that is declared not to.
const DIRECT_OUTPUT: &str = r#"let output = #{ type: "signal", unit: "V" };"#;
const STATE_OUTPUT: &str = r#"let output = #{ type: "signal", unit: "V", state: true };"#;

const CLOSE_THE_LOOP: &str = r#"
    splice("second.output", "first.input");
    run_for("1 s");
"#;

#[test]
fn ports_of_different_units_or_lengths_cannot_be_spliced() {
    let elements = r#"
        create_body("prismatic", #{ mounts: #{ centre: #{} } });
        create("reaction_wheel", "wheel");
        create("gyro", "gyro");
    "#;
    let assert_refused = |source, sink, [source_type, sink_type]: [&str; 2]| {
        run_script(&format!("{elements} splice({source:?}, {sink:?});"))
            .says(REFUSED, &[source, sink, source_type, sink_type]);
    };
    assert_refused(
        "wheel.torque",
        "body.joints.shoulder.torque",
        ["(N m)", "(N)"],
    );
    assert_refused("body.acceleration", "gyro.rate", ["(m/s2)", "(rad/s)"]);
    assert_refused(
        "wheel.torque",
        "body.mounts.centre.torque",
        ["signal", "vector of 3"],
    );
}

#[test]
fn an_unbroken_loop_is_refused_and_its_splices_are_named() {
    let splices = [
        "`first.output` to `second.input`",
        "`second.output` to `first.input`",
    ];
    run_script(&[DIRECT_OUTPUT, AMPLIFIERS, CLOSE_THE_LOOP].concat()).says(REFUSED, &splices);
}

#[test]
fn a_latency_breaks_a_loop() {
    let script = r#"
        splice("second.output", "first.input", #{ latency: "100 ms" });
        inject("first.input", 1.0);
        run_for("1 s");
    "#;
    assert_passes(&[DIRECT_OUTPUT, AMPLIFIERS, script].concat());
}

#[test]
fn an_output_that_is_declared_as_state_breaks_a_loop() {
    assert_passes(&[STATE_OUTPUT, AMPLIFIERS, CLOSE_THE_LOOP].concat());
}

/// The joint turns at 1 rad/s, and sends its angle every 100 ms. The sampler is created first, and
/// yet at 300 ms and 600 ms, when both act, it sees that instant's own angle.
#[test]
fn elements_of_mixed_rates_act_in_the_order_of_their_data() {
    let printed = assert_passes(
        r#"
        define_element("sampler", #{
            state: #{ angle: 0.0 },
            start: || repeat_timer("sample", "150 ms"),
            timers: #{ sample: || print(round(this.angle * 1e3)) },
            inputs: #{
                motion: #{
                    type: "vector",
                    length: 2,
                    unit: "rad, rad/s",
                    receive: |motion| this.angle = motion[0],
                },
            },
        });
        create("sampler", "sampler");
        create_body("continuous", #{ step: "100 ms", joints: #{ shoulder: #{ rate: 1 } } });
        splice("body.joints.shoulder.motion", "sampler.motion");
        run_for("601 ms");
        "#,
    );
    let milliradians: Vec<f64> = printed.lines().map(|line| line.parse().unwrap()).collect();
    // The samples at 150 ms and 450 ms see the angles that were sent at 100 ms and 400 ms.
    assert_eq!(milliradians, [100.0, 300.0, 400.0, 600.0]);
}

/// The body has turned by 0.1 rad when it is spliced. `pointing.error` is its angle from the target
/// attitude, in degrees.
#[test]
fn a_splice_that_is_made_late_has_its_value_at_once() {
    assert_passes(
        r#"
        create_body("rigid", #{ step: "1 s" });
        poke("body.omega", [0, 0, 1]);
        run_for("100 ms");
        create("pointing", "pointing");
        splice("body.attitude", "pointing.attitude");
        run_for("1 ms");
        assert_near(peek("pointing.error"), to_degrees(0.1), 1e-5);
        "#,
    );
}

/// A craft with every sort of continuous state, and a variable of each in `paths`.
const BUSY_CRAFT: &str = r#"
    create_body("continuous", #{
        step: "70 ms",
        integrator: "dormand_prince",
        mounts: #{ nozzle: #{ point: [1, 0, 0] } },
    });
    create("orbit", "orbit", #{ mu: 4e14, elements: #{ semi_major_axis: 7e6 } });
    splice("body.acceleration", "orbit.acceleration");
    create("reaction_wheel", "wheel", #{ friction: 0.01 });
    splice("wheel.torque", "body.joints.shoulder.torque");
    splice("body.joints.shoulder.motion", "wheel.motion");
    create("thruster", "jet", #{ noise: 0.1 });
    splice("jet.thrust", "body.mounts.nozzle.thrust", #{ latency: "1 ms" });
    create("heater", "heater", #{ watts: 5, heat_capacity: 9, conductance: 1, on: true });
    define_element("decay", #{
        variables: #{ level: 1.0 },
        continuous: #{ states: ["level"], step: "90 ms", rates: || [-this.level] },
    });
    create("decay", "decay");
    poke("wheel.orders[0]", 9000);
    every("300 ms", || poke("jet.orders[0]", 7));
    let paths = [
        "body.omega", "body.kinetic_energy", "orbit.position", "heater.temperature", "decay.level",
    ];
"#;

/// The busy craft's digest at 2 s, with `interference` run first.
fn digest_after(interference: &str, threads: usize) -> String {
    let script = format!(r#"{BUSY_CRAFT} {interference} run_until("2 s"); print(digest());"#);
    run_flatsat(
        &format!("run script.rhai --threads {threads}"),
        &script,
        &[],
    )
    .passes()
}

#[test]
fn the_digest_does_not_depend_on_reading_threads_slices_or_a_checkpoint() {
    let peeks = r#"
        for pause in 0..30 {
            run_for("33 ms");
            paths.map(|path| peek(path));
            digest();
        }
    "#;
    let monitor = r#"on_period("13 ms", paths, |values| ());"#;
    // These elements may run at once, in slices of at most 3 ms.
    let schedule = r#"schedule(parallel(["jet", "heater", "decay"]), "3 ms");"#;
    let checkpoint = r#"
        run_for("903 ms");
        save("middle.ckpt");
        run_for("500 ms");
        restore("middle.ckpt");
    "#;
    let undisturbed_digest = digest_after("", 1);
    for interference in [peeks, monitor, schedule, checkpoint] {
        assert_eq!(
            digest_after(interference, 2),
            undisturbed_digest,
            "{interference}"
        );
    }
}
