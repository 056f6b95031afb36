//! Orbits about the Earth, its shadow, the gravity gradient and the pressure of sunlight.
//!
//! `assert_passes` runs a Rhai script, and asserts that the script's own assertions hold. In a
//! script, `assert_is(path, value)` asserts the value of the variable at `path`.
//! `create_body(tree, options)` creates a multibody called `body`. The tree `rigid` is one link,
//! the *hub*, of 100 kg and with moments of 20, 30 and 40 kg m². `says` asserts a command's exit
//! status, and that its output has each of the given texts.

use crate::support::{REFUSED, assert_passes, run_script};

/// Constants in SI units, for the Earth and for a low orbit about it.
const EARTH: &str = r#"
    const MU = 3.986004418e14;
    const EARTH_RADIUS = 6378137.0;
    const ASTRONOMICAL_UNIT = 149597870700.0;
    const SEMI_MAJOR_AXIS = 7e6;
    const MEAN_MOTION = sqrt(MU / SEMI_MAJOR_AXIS ** 3);
    const PERIOD = 2.0 * PI() / MEAN_MOTION;
    const CIRCLE = #{ semi_major_axis: SEMI_MAJOR_AXIS };

    fn run_until_second(seconds) {
        run_until((seconds * 1e9).to_int());
    }
"#;

/// Runs `script` after the constants of [`EARTH`], and asserts that its assertions hold.
#[track_caller]
fn about_the_earth(script: &str) {
    assert_passes(&[EARTH, script].concat());
}

/// The figures are those of Vallado, *Fundamentals of Astrodynamics and Applications*, example 2-6.
#[test]
fn classical_elements_give_the_state_of_a_textbook() {
    about_the_earth(
        r#"
        let semi_latus_rectum = 11067790.0;
        let eccentricity = 0.83285;
        create("orbit", "orbit", #{
            mu: MU,
            elements: #{
                semi_major_axis: semi_latus_rectum / (1.0 - eccentricity ** 2),
                eccentricity: eccentricity,
                inclination: to_radians(87.87),
                ascending_node: to_radians(227.89),
                argument_of_periapsis: to_radians(53.38),
                true_anomaly: to_radians(92.335),
            },
        });
        assert_near(peek("orbit.position"), [6525368.0, 6861532.0, 6449119.0], 1.0);
        assert_near(peek("orbit.velocity"), [4902.279, 5533.140, -1975.710], 1e-3);
        "#,
    );
}

#[test]
fn a_hyperbola_with_a_positive_semi_major_axis_is_refused() {
    let script = r#"
        create("orbit", "orbit", #{ mu: 1, elements: #{ semi_major_axis: 1, eccentricity: 2 } });
    "#;
    run_script(script).says(REFUSED, &["hyperbola"]);
}

#[test]
fn an_ellipse_follows_keplers_equation() {
    let script = r#"
        let eccentricity = 0.3;
        let elements = #{ semi_major_axis: SEMI_MAJOR_AXIS, eccentricity: eccentricity };
        create("orbit", "orbit", integration + #{ mu: MU, elements: elements });
        let eccentric_anomaly = 2.0;
        let mean_anomaly = eccentric_anomaly - eccentricity * sin(eccentric_anomaly);
        run_until_second(mean_anomaly / MEAN_MOTION);
        let x = SEMI_MAJOR_AXIS * (cos(eccentric_anomaly) - eccentricity);
        let y = SEMI_MAJOR_AXIS * sqrt(1.0 - eccentricity ** 2) * sin(eccentric_anomaly);
        assert_near(peek("orbit.position"), [x, y, 0.0], 0.05);
    "#;
    for integration in [
        r#"#{ step: "5 s" }"#,
        r#"#{ step: "1 h", integrator: "dormand_prince", tolerance: 1e-13 }"#,
    ] {
        about_the_earth(&format!("let integration = {integration}; {script}"));
    }
}

#[test]
fn j2_turns_the_ascending_node_back() {
    about_the_earth(
        r#"
        let j2 = 1.08263e-3;
        let inclination = 0.9;
        create("orbit", "orbit", #{
            mu: MU,
            equatorial_radius: EARTH_RADIUS,
            j2: j2,
            step: "20 s",
            elements: CIRCLE + #{ inclination: inclination },
        });
        run_until_second(10.0 * PERIOD);

        // The node follows from the orbit's normal, the cross product of position and velocity.
        let position = peek("orbit.position");
        let velocity = peek("orbit.velocity");
        let normal_x = position[1] * velocity[2] - position[2] * velocity[1];
        let normal_y = position[2] * velocity[0] - position[0] * velocity[2];
        let node = atan(normal_x, -normal_y);
        let radius_ratio = EARTH_RADIUS / SEMI_MAJOR_AXIS;
        let turn_per_orbit = -3.0 * PI() * j2 * radius_ratio ** 2 * cos(inclination);
        assert_near(node / (10.0 * turn_per_orbit), 1.0, 0.01);
        "#,
    );
}

/// The fourth Lagrange point leads the moon by 60 degrees, on the moon's own circle.
#[test]
fn a_craft_stays_at_a_moons_fourth_lagrange_point() {
    about_the_earth(
        r#"
        // The Earth has 81.3 times the mass of the Moon.
        let moon_mu = MU / 81.3;
        let distance = 3.844e8;
        let rate = sqrt((MU + moon_mu) / distance ** 3);
        let on_circle = |angle| #{
            position: [distance * cos(angle), distance * sin(angle), 0],
            velocity: [-distance * rate * sin(angle), distance * rate * cos(angle), 0],
        };
        let lead = PI() / 3.0;
        let craft_options = #{ mu: MU, step: "5 min", bodies: #{ moon: moon_mu } };
        create("orbit", "craft", on_circle.call(lead) + craft_options);
        create("orbit", "moon", on_circle.call(0.0) + #{ mu: MU + moon_mu, step: "2 min" });
        splice("moon.state", "craft.bodies.moon");
        run_until_second(3e5);
        assert_near(peek("craft.position"), on_circle.call(lead + 3e5 * rate).position, 1.0);
        "#,
    );
}

/// The craft starts on the line from the Earth to the Sun, which is x.
#[test]
fn an_eclipse_begins_and_ends_between_steps() {
    about_the_earth(
        r#"
        create("orbit", "orbit", #{ mu: MU, step: "10 s", elements: CIRCLE });
        create("environment", "sky", #{ equatorial_radius: EARTH_RADIUS });
        splice("orbit.state", "sky.orbit");
        let edge_times = [];
        on_change("sky.eclipse", |level| edge_times.push(now() / 1e9));
        // At this angle from x, the line from the craft to the Sun's centre grazes the Earth.
        let entry_angle =
            acos(EARTH_RADIUS / SEMI_MAJOR_AXIS) + acos(EARTH_RADIUS / ASTRONOMICAL_UNIT);
        let entry_time = entry_angle / MEAN_MOTION;

        run_until_second(entry_time - 10.0);
        assert_is("sky.illumination", 1.0);
        run_until_second(entry_time);
        assert_near(peek("sky.illumination"), 0.5, 0.005);

        run_until_second(PERIOD / 2.0);
        assert_is("sky.illumination", 0.0);
        assert_near(peek("sky.earth_direction"), [1.0, 0.0, 0.0], 1e-4);
        assert_near(peek("sky.earth_range"), SEMI_MAJOR_AXIS, 5.0);
        assert_near(peek("sky.sun_direction"), [1.0, 0.0, 0.0], 1e-6);

        run_until_second(PERIOD);
        assert(edge_times.len() == 2);
        assert_near(edge_times, [entry_time, PERIOD - entry_time], 1e-3);
        "#,
    );
}

/// An orbit that is switched off sends zeros, and that jump must not count as an acceleration.
#[test]
fn an_orbit_that_is_switched_off_is_not_flung_away() {
    about_the_earth(
        r#"
        create("orbit", "orbit", #{ mu: MU, elements: CIRCLE });
        create("environment", "sky");
        splice("orbit.state", "sky.orbit");
        run_until_second(2.5);
        switch_off("orbit");
        run_until_second(100.0);
        assert_is("sky.earth_range", 0.0);
        "#,
    );
}

/// The hub's moments are 20, 30 and 40 kg m², and it starts with x almost along the local vertical.
#[test]
fn the_gravity_gradient_makes_a_body_librate_in_pitch() {
    about_the_earth(
        r#"
        create("orbit", "orbit", #{ mu: MU, elements: CIRCLE });
        create_body("rigid", #{ step: "1 s", mounts: #{ centre: #{} } });
        create("gravity_gradient", "gradient", #{ mu: MU });
        splice("orbit.state", "gradient.orbit");
        splice("body.attitude", "gradient.attitude");
        splice("body.inertia", "gradient.inertia");
        splice("gradient.torque", "body.mounts.centre.torque");

        let first_pitch = 0.01;
        poke("body.quaternion", [cos(first_pitch / 2.0), 0, 0, sin(first_pitch / 2.0)]);
        poke("body.omega", [0, 0, MEAN_MOTION]);
        let torque = -1.5 * MEAN_MOTION ** 2 * (30.0 - 20.0) * sin(2.0 * first_pitch);
        assert_near(peek("gradient.torque"), [0.0, 0.0, torque], 1e-18);

        run_until_second(1500.0);
        let attitude = peek("body.quaternion");
        let pitch = 2.0 * atan(attitude[3], attitude[0]) - 1500.0 * MEAN_MOTION;
        let libration_rate = MEAN_MOTION * sqrt(3.0 * (30.0 - 20.0) / 40.0);
        assert_near(pitch, first_pitch * cos(1500.0 * libration_rate), 1e-5);
        "#,
    );
}

/// The Sun lies along x. One plate is turned 45 degrees from it, and the other faces away.
#[test]
fn sunlight_pushes_a_plate_as_its_surface_dictates() {
    let script = r#"
        create_body("rigid", #{ mounts: #{ panel: #{} } });
        create("environment", "sky");
        let lit_plate = surface + #{ area: 3, normal: [1, 1, 0], point: [0, 0, 2] };
        let unlit_plate = #{ area: 9, normal: [-1, 0, 0] };
        create("solar_pressure", "pressure", #{ plates: [lit_plate, unlit_plate] });
        splice("body.attitude", "pressure.attitude");
        splice("sky.sunlight", "pressure.sunlight");
        splice("pressure.force", "body.mounts.panel.force");
        splice("pressure.torque", "body.mounts.panel.torque");
        run_for("1 s");

        // This is the flux of sunlight at the Earth, in W/m², over the speed of light.
        let pressure = 1361.17 / 299792458.0;
        // The lit plate has 3 m², and is foreshortened by the cosine of 45 degrees.
        let force_if_black = pressure * 3.0 / sqrt(2.0);
        let force = relative_force.map(|component| component * force_if_black);
        assert_near(peek("body.momentum"), force, 1e-10);
        assert_near(peek("body.angular_momentum"), [-2.0 * force[1], 2.0 * force[0], 0.0], 2e-10);
    "#;
    // Scattered light adds 2/3 of the force on a black plate, against the plate's normal. The
    // normal is at 45 degrees, so x and y each get 2/3 / sqrt(2) of that force.
    let scattering_push = 2.0_f64.sqrt() / 3.0;
    for (surface, relative_force) in [
        ("#{ specular: 0 }", [-1.0, 0.0, 0.0]),
        ("#{ specular: 1 }", [-1.0, -1.0, 0.0]),
        (
            "#{ diffuse: 1 }",
            [-1.0 - scattering_push, -scattering_push, 0.0],
        ),
    ] {
        about_the_earth(&format!(
            "let surface = {surface}; let relative_force = {relative_force:?}; {script}"
        ));
    }
}
