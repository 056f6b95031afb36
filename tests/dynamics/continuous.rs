//! The continuous states of elements that are written in Rhai, and what happens when any element's
//! state stops being finite.
//!
//! A *continuous state* is a variable that is integrated from its rate, in steps. `assert_passes`
//! runs a Rhai script, and asserts that the script's own assertions hold. In a script,
//! `assert_is(path, value)` asserts the value of the variable at `path`. `says` asserts a command's
//! exit status, and that its output has each of the given texts.
//!
//! `create_body("continuous", options)` creates a multibody called `body`: two links on a joint,
//! `shoulder`, that turns freely.

use crate::support::{FAILED, REFUSED, assert_passes, run_flatsat, run_script};

/// Runs `script` on a first-order lag with a time constant of 1 s, which also counts its steps.
#[track_caller]
fn with_lag(script: &str) {
    let lag = r#"
        define_element("lag", #{
            variables: #{ level: 0.0, target: 0.0, steps: 0 },
            inputs: #{
                target: #{ type: "signal", unit: "V", receive: |volts| this.target = volts },
            },
            continuous: #{
                states: ["level"],
                step: "20 ms",
                rates: || [this.target - this.level],
                stepped: || this.steps += 1,
            },
        });
        create("lag", "lag");
    "#;
    assert_passes(&[lag, script].concat());
}

#[test]
fn an_input_splits_the_step() {
    with_lag(
        r#"
        run_for("33 ms");
        inject("lag.target", 2.0);
        run_for("1 s");
        assert_near(peek("lag.level"), 2.0 - 2.0 * exp(-1.0), 1e-8);
        // The input at 33 ms adds nothing to the count of one step for each whole 20 ms.
        assert_is("lag.steps", 1033 / 20);
        "#,
    );
}

#[test]
fn a_poke_at_the_instant_of_a_step_does_not_lose_that_step() {
    with_lag(
        r#"
        at("100 ms", || poke("lag.level", 1.0));
        run_for("201 ms");
        assert_is("lag.steps", 10);
        // The level has decayed from 1 for the 101 ms since the poke.
        assert_near(peek("lag.level"), exp(-0.101), 1e-9);
        "#,
    );
}

/// The ball falls for 1 s, and bounces at half its speed, so that it lands again at 2 s.
#[test]
fn a_balls_bounces_are_timed_to_within_nanoseconds() {
    let script = r#"
        define_element("ball", #{
            variables: #{ height: 5.0, speed: 0.0, previous_bounce: 0, last_bounce: 0 },
            continuous: #{
                states: ["height", "speed"],
                step: "300 ms",
                integrator: integrator,
                rates: || [this.speed, -10.0],
                crossing: || this.height,
                crossed: || {
                    this.height = 0.0;
                    this.speed *= -0.5;
                    this.previous_bounce = this.last_bounce;
                    this.last_bounce = now();
                },
            },
        });
        create("ball", "ball");
        run_for("2250 ms");
        assert_near(peek("ball.previous_bounce"), 1_000_000_000, 4);
        assert_near(peek("ball.last_bounce"), 2_000_000_000, 4);
        // It left the ground at 2.5 m/s, 0.25 s ago: 2.5 * 0.25 - 10 / 2 * 0.25² = 0.3125 m.
        assert_near(peek("ball.height"), 0.3125, 1e-7);
    "#;
    for integrator in ["rk4", "dormand_prince"] {
        assert_passes(&format!("let integrator = {integrator:?}; {script}"));
    }
}

#[test]
fn rates_can_follow_the_time() {
    assert_passes(
        r#"
        define_element("wave", #{
            variables: #{ level: 0.0 },
            continuous: #{ states: "level", step: "50 ms", rates: || [cos(now() / 1e9)] },
        });
        create("wave", "wave");
        run_for("1234 ms");
        assert_near(peek("wave.level"), sin(1.234), 1e-8);
        "#,
    );
}

#[test]
fn wrong_equations_are_refused() {
    for (equations, message) in [
        (r#"states: ["missing"], rates: || [1.0]"#, "`missing`"),
        (
            r#"states: ["level"], rates: || [1.0, 2.0]"#,
            "a number for each state",
        ),
        (
            r#"states: ["level"], rates: || [1.0], crossing: || this.level"#,
            "go together",
        ),
    ] {
        let script = format!(
            r#"
            define_element("wrong", #{{
                variables: #{{ level: 0.0 }},
                continuous: #{{ step: "1 s", {equations} }},
            }});
            create("wrong", "wrong");
            run_for("2 s");
            "#
        );
        run_script(&script).says(REFUSED, &[message]);
    }
}

/// A multibody whose spring is far too stiff for its step. It blows up once the joint is deflected.
const STIFF_BODY: &str = r#"
    create_body("continuous", #{ joints: #{ shoulder: #{ stiffness: 1e30 } } });
"#;

#[test]
fn a_state_that_stops_being_finite_fails_with_the_element_and_the_time() {
    let multibody = r#"
        create_body("continuous", #{ joints: #{ shoulder: #{ stiffness: 1e30, angle: 1 } } });
    "#;
    let scripted = r#"
        define_element("runaway", #{
            variables: #{ level: 1e200 },
            continuous: #{ states: ["level"], step: "1 s", rates: || [this.level * this.level] },
        });
        create("runaway", "runaway");
    "#;
    let heater = r#"
        let options = #{ watts: 1, heat_capacity: 1e-30, radiating_area: 1, temperature: 300 };
        create("heater", "heater", options);
    "#;
    let orbit_at_the_centre = r#"create("orbit", "orbit", #{ mu: 1 });"#;
    for (craft, element_and_time) in [
        (multibody, "`body` at 0.02 s"),
        (scripted, "`runaway` at 1 s"),
        (heater, "`heater` at 1 s"),
        (orbit_at_the_centre, "`orbit` at 1 s"),
    ] {
        run_script(&format!(r#"{craft} run_for("1 h");"#))
            .says(FAILED, &[element_and_time, "finite"]);
    }
}

#[test]
fn a_flight_whose_state_stops_being_finite_does_not_pass() {
    let craft = format!(
        r#"
        import "galileo";
        {STIFF_BODY}
        at("500 ms", || poke("body.joints.shoulder.angle", 1));
        "#
    );
    let files = [("power.seqn", "R00:00:01 POWER \"RECORDER\" \"ON\"\n")];
    let output = run_flatsat("validate script.rhai power.seqn", &craft, &files);
    assert_ne!(output.status, 0, "{output:#?}");
    assert!(!output.out.contains("PASS"), "{output:#?}");
    output.says(output.status, &["`body`", "finite"]);
}
