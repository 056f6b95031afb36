//! Orbits, sunlight and the small forces.

use crate::{check, run};

fn about_the_earth(script: &str) -> String {
    check(&format!(
        r#"const MU = 3.986004418e14; const R = 6378137.0; const A = 7e6; const AU = 149597870700.0; let n = sqrt(MU / A ** 3);
        fn wait(seconds) {{ run_until((seconds * 1e9).to_int()) }} {script}"#
    ))
}

#[test]
fn elements_give_the_state_of_a_textbook() {
    // Vallado, Fundamentals of Astrodynamics and Applications, example 2-6.
    about_the_earth(
        r#"create("orbit", "o", #{ mu: MU, elements: #{ semi_major_axis: 11067790.0 / (1.0 - 0.83285 ** 2), eccentricity: 0.83285,
            inclination: 87.87.to_radians(), ascending_node: 227.89.to_radians(),
            argument_of_periapsis: 53.38.to_radians(), true_anomaly: 92.335.to_radians() } });
        near(peek("o.position"), [6525368.0, 6861532.0, 6449119.0], 1.0);
        near(peek("o.velocity"), [4902.279, 5533.140, -1975.710], 1e-3);"#,
    );
    run(r#"create("orbit", "o", #{ mu: 1, elements: #{ semi_major_axis: 1, eccentricity: 2 } })"#)
        .says(2, &["hyperbola"]);
}

#[test]
fn an_ellipse_follows_keplers_equation() {
    for options in [
        r#"step: "5 s""#,
        r#"step: "1 h", integrator: "dormand_prince", tolerance: 1e-13"#,
    ] {
        about_the_earth(&format!(
            r#"create("orbit", "o", #{{ mu: MU, {options}, elements: #{{ semi_major_axis: A, eccentricity: 0.3 }} }});
            wait((2.0 - 0.3 * sin(2.0)) / n);
            near(peek("o.position"), [A * (cos(2.0) - 0.3), A * sqrt(0.91) * sin(2.0), 0.0], 0.05);"#
        ));
    }
}

#[test]
fn j2_turns_the_node_back() {
    about_the_earth(
        r#"create("orbit", "o", #{ mu: MU, equatorial_radius: R, j2: 1.08263e-3, step: "20 s",
            elements: #{ semi_major_axis: A, inclination: 0.9 } });
        wait(20.0 * PI() / n);
        let r = peek("o.position"); let v = peek("o.velocity");
        let node = atan(r[1] * v[2] - r[2] * v[1], r[0] * v[2] - r[2] * v[0]);
        near(node / (-30.0 * PI() * 1.08263e-3 * (R / A) ** 2 * cos(0.9)), 1.0, 0.01);"#,
    );
}

#[test]
fn a_craft_stays_at_a_moons_fourth_lagrange_point() {
    about_the_earth(
        r#"let moon = MU / 81.3; let d = 3.844e8; let turn = sqrt((MU + moon) / d ** 3);
        let circle = |angle| #{ position: [d * cos(angle), d * sin(angle), 0], velocity: [-d * turn * sin(angle), d * turn * cos(angle), 0] };
        create("orbit", "o", circle.call(PI() / 3.0) + #{ mu: MU, step: "5 min", bodies: #{ moon: moon } });
        create("orbit", "moon", circle.call(0.0) + #{ mu: MU + moon, step: "2 min" }); splice("moon.state", "o.bodies.moon");
        wait(3e5); near(peek("o.position"), circle.call(PI() / 3.0 + 3e5 * turn).position, 1.0);"#,
    );
}

#[test]
fn an_eclipse_begins_and_ends_between_steps() {
    about_the_earth(
        r#"create("orbit", "o", #{ mu: MU, step: "10 s", elements: #{ semi_major_axis: A } });
        create("environment", "sky", #{ equatorial_radius: R }); splice("o.state", "sky.orbit");
        let edges = []; on_change("sky.eclipse", |level| edges.push(now() / 1e9));
        let entry = acos(R / A) + acos(R / AU);
        wait(entry / n - 10.0); has("sky.illumination", 1.0);
        wait(entry / n); near(peek("sky.illumination"), 0.5, 0.005);
        wait(PI() / n); has("sky.illumination", 0.0); near(peek("sky.earth_direction"), [1.0, 0.0, 0.0], 1e-4);
        near(peek("sky.earth_range"), A, 5.0); near(peek("sky.sun_direction"), [1.0, 0.0, 0.0], 1e-6);
        wait(2.0 * PI() / n); assert(edges.len() == 2); near(edges, [entry / n, (2.0 * PI() - entry) / n], 1e-3);"#,
    );
}

#[test]
fn an_orbit_that_is_switched_off_is_not_flung_away() {
    about_the_earth(
        r#"create("orbit", "o", #{ mu: MU, elements: #{ semi_major_axis: A } });
        create("environment", "sky"); splice("o.state", "sky.orbit");
        wait(2.5); switch_off("o"); wait(100.0); has("sky.earth_range", 0.0);"#,
    );
}

#[test]
fn the_gravity_gradient_makes_a_body_librate_in_pitch() {
    about_the_earth(
        r#"create("orbit", "o", #{ mu: MU, elements: #{ semi_major_axis: A } });
        body("rigid", #{ step: "1 s", mounts: #{ m: #{} } }); create("gravity_gradient", "g", #{ mu: MU });
        splice("o.state", "g.orbit"); splice("sc.attitude", "g.attitude"); splice("sc.inertia", "g.inertia");
        splice("g.torque", "sc.mounts.m.torque");
        poke("sc.quaternion", [cos(0.005), 0, 0, sin(0.005)]); poke("sc.omega", [0, 0, n]);
        near(peek("g.torque"), [0.0, 0.0, -15.0 * n * n * sin(0.02)], 1e-18);
        wait(1500.0); let q = peek("sc.quaternion");
        near(2.0 * atan(q[3], q[0]) - 1500.0 * n, 0.01 * cos(1500.0 * n * sqrt(0.75)), 1e-5);"#,
    );
}

#[test]
fn sunlight_pushes_a_mirror_along_its_normal_and_a_black_plate_away() {
    for (surface, force) in [
        ("specular: 0", "[-push, 0.0, 0.0]"),
        ("specular: 1", "[-push, -push, 0.0]"),
        (
            "diffuse: 1",
            "[-push - push * sqrt(2.0) / 3.0, -push * sqrt(2.0) / 3.0, 0.0]",
        ),
    ] {
        about_the_earth(&format!(
            r#"body("rigid", #{{ mounts: #{{ m: #{{}} }} }}); create("environment", "sky");
            create("solar_pressure", "p", #{{ plates: [#{{ area: 3, normal: [1, 1, 0], point: [0, 0, 2], {surface} }}, #{{ area: 9, normal: [-1, 0, 0] }}] }});
            splice("sc.attitude", "p.attitude"); splice("sky.sunlight", "p.sunlight");
            splice("p.force", "sc.mounts.m.force"); splice("p.torque", "sc.mounts.m.torque"); run_for("1 s");
            let push = 1361.17 / 299792458.0 * 3.0 / sqrt(2.0); let force = {force};
            near(peek("sc.momentum"), force, 1e-10);
            near(peek("sc.angular_momentum"), [-2.0 * force[1], 2.0 * force[0], 0.0], 2e-10);"#
        ));
    }
}
