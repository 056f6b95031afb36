//! A thruster and its tank on a body.

use crate::check;

const ROCKET: &str = r#"body("rigid", #{ step: "100 ms", mounts: #{ m: #{} }, tanks: #{ t: #{} } });
    create("thruster", "jet", #{ thrust: 500, specific_impulse: 10 }); splice("jet.thrust", "sc.mounts.m.thrust");"#;

#[test]
fn a_7_ms_pulse_gives_its_impulse_within_a_step_or_across_two() {
    for start in ["20 ms", "96500 us", "100 ms"] {
        check(&format!(
            r#"{ROCKET} run_for("{start}"); poke("jet.orders[0]", 7); run_for("1 s");
            near(peek("sc.momentum"), [0.0, 0.0, 3.5], 1e-12);"#
        ));
    }
}

#[test]
fn a_pulse_off_the_centre_gives_its_moment() {
    check(
        r#"body("rigid", #{ step: "100 ms", mounts: #{ m: #{ point: [2, 0, 0], axis: [0, 1, 0] } } });
        create("thruster", "jet"); splice("jet.thrust", "sc.mounts.m.thrust");
        poke("jet.orders[0]", 7); run_for("1 s"); near(peek("sc.omega"), [0.0, 0.0, 0.014 / 40.0], 1e-15);"#,
    );
}

#[test]
fn a_burn_to_depletion_follows_the_rocket_equation() {
    check(&format!(
        r#"{ROCKET} create("tank", "tank", #{{ mass: 50 }});
        splice("jet.flow", "tank.flow0"); splice("tank.fuel", "jet.fuel"); splice("tank.contents", "sc.tanks.t.contents");
        poke("jet.orders[0]", 65535); run_for("5 s");
        let mass = 150.0 - 2500.0 / 98.0665;
        near([peek("sc.mass"), peek("sc.velocity[2]")], [mass, 98.0665 * ln(150.0 / mass)], 1e-8);
        run_for("15 s"); has("jet.thrust", 0.0); has("tank.mass", 0.0);
        near([peek("sc.mass"), peek("sc.velocity[2]")], [100.0, 98.0665 * ln(1.5)], 1e-8);"#
    ));
}

#[test]
fn a_burn_moves_the_orbit() {
    check(&format!(
        r#"{ROCKET} create("orbit", "orbit", #{{ mu: 0, position: [1e7, 0, 0] }}); splice("sc.acceleration", "orbit.acceleration");
        run_for("20 ms"); poke("jet.orders[0]", 7); run_for("2 s"); near(peek("orbit.velocity[2]"), 0.035, 1e-14);"#
    ));
}
