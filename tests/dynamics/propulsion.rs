//! A thruster and its tank on a rigid body of 100 kg. A thruster's order 0 is a pulse length in ms.
//!
//! An *order* is a numbered 16-bit word that commands an actuator. `create_body(tree, options)`
//! creates a multibody called `body`. The tree `rigid` is one link of 100 kg, with moments of
//! inertia of 20, 30 and 40 kg m². A *mount* is a point of the body at which a force can act.
//!
//! `assert_passes` runs a Rhai script, and asserts that the script's own assertions hold. In a
//! script, `assert_is(path, value)` asserts the value of the variable at `path`.

use crate::support::assert_passes;

/// Runs `script` on a body with a thruster of 500 N, which pushes through its centre along z.
#[track_caller]
fn with_rocket(script: &str) {
    let rocket = r#"
        create_body("rigid", #{ step: "100 ms", mounts: #{ nozzle: #{} }, tanks: #{ fuel: #{} } });
        create("thruster", "jet", #{ thrust: 500, specific_impulse: 10 });
        splice("jet.thrust", "body.mounts.nozzle.thrust");
    "#;
    assert_passes(&[rocket, script].concat());
}

#[test]
fn a_7_ms_pulse_gives_its_impulse_within_a_step_or_across_two() {
    let pulse = r#"
        poke("jet.orders[0]", 7);
        run_for("1 s");
        assert_near(peek("body.momentum"), [0.0, 0.0, 500.0 * 0.007], 1e-12);
    "#;
    for start in ["20 ms", "96500 us", "100 ms"] {
        with_rocket(&format!("run_for({start:?}); {pulse}"));
    }
}

#[test]
fn a_pulse_off_the_centre_gives_its_moment() {
    assert_passes(
        r#"
        let nozzle = #{ point: [2, 0, 0], axis: [0, 1, 0] };
        create_body("rigid", #{ step: "100 ms", mounts: #{ nozzle: nozzle } });
        create("thruster", "jet", #{ thrust: 1 });
        splice("jet.thrust", "body.mounts.nozzle.thrust");
        poke("jet.orders[0]", 7);
        run_for("1 s");
        let angular_impulse = 2.0 * 0.007;
        let moment_of_inertia = 40.0;
        assert_near(peek("body.omega"), [0.0, 0.0, angular_impulse / moment_of_inertia], 1e-15);
        "#,
    );
}

#[test]
fn a_burn_to_depletion_follows_the_rocket_equation() {
    with_rocket(
        r#"
        const UNTIL_STOPPED = 65535;
        const EXHAUST_SPEED = 10.0 * 9.80665;
        create("tank", "tank", #{ mass: 50 });
        splice("jet.flow", "tank.flow0");
        splice("tank.fuel", "jet.fuel");
        splice("tank.contents", "body.tanks.fuel.contents");
        poke("jet.orders[0]", UNTIL_STOPPED);

        run_for("5 s");
        let mass = 150.0 - 5.0 * 500.0 / EXHAUST_SPEED;
        assert_near(peek("body.mass"), mass, 1e-8);
        assert_near(peek("body.velocity[2]"), EXHAUST_SPEED * ln(150.0 / mass), 1e-8);

        run_for("15 s");
        assert_is("jet.thrust", 0.0);
        assert_is("tank.mass", 0.0);
        assert_near(peek("body.mass"), 100.0, 1e-8);
        assert_near(peek("body.velocity[2]"), EXHAUST_SPEED * ln(150.0 / 100.0), 1e-8);
        "#,
    );
}

#[test]
fn a_burn_moves_the_orbit() {
    // With `mu: 0` there is no gravity, so only the burn changes the velocity.
    with_rocket(
        r#"
        create("orbit", "orbit", #{ mu: 0, position: [1e7, 0, 0] });
        splice("body.acceleration", "orbit.acceleration");
        run_for("20 ms");
        poke("jet.orders[0]", 7);
        run_for("2 s");
        assert_near(peek("orbit.velocity[2]"), 500.0 * 0.007 / 100.0, 1e-14);
        "#,
    );
}
