//! Continuous states of an element in Rhai, and states that stop being finite.

use crate::{check, flatsat, run};

/// It moves at the rate of its input, less its own value, and counts its steps.
const LAG: &str = r#"define_element("lag", #{
    variables: #{ x: 0.0, u: 0.0, steps: 0 },
    inputs: #{ u: #{ type: "signal", unit: "V", receive: |u| this.u = u } },
    continuous: #{ states: ["x"], step: "20 ms", rates: || [this.u - this.x], stepped: || this.steps += 1 },
}); create("lag", "lag");"#;

#[test]
fn an_input_splits_the_step() {
    check(&format!(
        r#"{LAG} run_for("33 ms"); inject("lag.u", 2.0); run_for("1 s");
        near(peek("lag.x"), 2.0 - 2.0 * exp(-1.0), 1e-8); has("lag.steps", 51);"#
    ));
}

#[test]
fn a_poke_at_the_instant_of_a_step_does_not_lose_that_step() {
    check(&format!(
        r#"{LAG} at("100 ms", || poke("lag.x", 1.0)); run_for("201 ms");
        has("lag.steps", 10); near(peek("lag.x"), exp(-0.101), 1e-9);"#
    ));
}

#[test]
fn a_ball_bounces_at_the_nanosecond() {
    for integrator in ["rk4", "dormand_prince"] {
        check(&format!(
            r#"define_element("ball", #{{
                variables: #{{ height: 5.0, speed: 0.0, first: 0, last: 0 }},
                continuous: #{{
                    states: ["height", "speed"], step: "300 ms", integrator: "{integrator}", rates: || [this.speed, -10.0],
                    crossing: || this.height,
                    crossed: || {{ this.height = 0.0; this.speed *= -0.5; this.first = this.last; this.last = now(); }},
                }},
            }});
            create("ball", "ball"); run_for("2250 ms");
            near([peek("ball.first"), peek("ball.last")], [1000000000, 2000000000], 4); near(peek("ball.height"), 0.3125, 1e-7);"#
        ));
    }
}

#[test]
fn rates_can_follow_the_time() {
    check(
        r#"define_element("k", #{ variables: #{ x: 0.0 }, continuous: #{ states: "x", step: "50 ms", rates: || [cos(now() / 1e9)] } });
        create("k", "k"); run_for("1234 ms"); near(peek("k.x"), sin(1.234), 1e-8);"#,
    );
}

#[test]
fn wrong_equations_are_refused() {
    for (continuous, part) in [
        (r#"states: ["y"], rates: || [1.0]"#, "`y`"),
        (
            r#"states: ["x"], rates: || [1.0, 2.0]"#,
            "a number for each state",
        ),
        (
            r#"states: ["x"], rates: || [1.0], crossing: || this.x"#,
            "go together",
        ),
    ] {
        let script = format!(
            r#"define_element("k", #{{ variables: #{{ x: 0.0 }}, continuous: #{{ step: "1 s", {continuous} }} }});
            create("k", "k"); run_for("2 s")"#
        );
        run(&script).says(2, &[part]);
    }
}

const UNSTABLE: &str = r#"create("multibody", "sc", #{ urdf: "continuous.urdf", joints: #{ j: #{ stiffness: 1e30, angle: 1 } } });"#;

#[test]
fn a_state_that_stops_being_finite_halts_with_element_and_time() {
    let scripted = r#"define_element("k", #{ variables: #{ x: 1e200 }, continuous: #{ states: ["x"], step: "1 s", rates: || [this.x * this.x] } });
        create("k", "sc");"#;
    let heater = r#"create("heater", "sc", #{ watts: 1, heat_capacity: 1e-30, radiating_area: 1, temperature: 300 });"#;
    let orbit = r#"create("orbit", "sc", #{ mu: 1 });"#;
    for (craft, time) in [
        (UNSTABLE, "0.02 s"),
        (scripted, "1 s"),
        (heater, "1 s"),
        (orbit, "1 s"),
    ] {
        run(&format!(r#"{craft} run_for("1 h")"#)).says(1, &[&format!("`sc` at {time}"), "finite"]);
    }
}

#[test]
fn such_a_flight_does_not_pass() {
    let files = [("a.seqn", "R00:00:01 POWER \"RECORDER\" \"ON\"\n")];
    let script = format!(
        r#"import "galileo"; {} at("500 ms", || poke("sc.joints.j.angle", 1));"#,
        UNSTABLE.replace("angle: 1", "")
    );
    let output = flatsat("validate a.rhai a.seqn", &script, &files);
    assert!(
        output.status != 0 && !output.out.contains("PASS"),
        "{output:#?}"
    );
    output.says(output.status, &["`sc`", "finite"]);
}
