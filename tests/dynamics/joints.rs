//! Joints with springs, stops and prescribed motion, and the two integrators on them.
//!
//! The hub recoils when the arm moves, so the joint feels their reduced inertia. That is 8 kg m²
//! for a joint that turns (from 40 and 10), and 20 kg for one that slides (from 100 and 25). The
//! hub takes a fifth of the joint's motion, the other way.
//!
//! `create_body(tree, options)` creates a multibody called `body`. The tree `rigid` is one link,
//! the *hub*, of 100 kg and with moments of 20, 30 and 40 kg m². The trees `continuous`, `revolute`
//! and `prismatic` add an *arm* of 25 kg to the hub, on a joint of that type called `shoulder`.
//! The last two have stops at -1 and 1.
//!
//! `assert_passes` runs a Rhai script, and asserts that the script's own assertions hold. In a
//! script, `assert_is(path, value)` asserts the value of the variable at `path`. `says` asserts a
//! command's exit status, and that its output has each of the given texts.

use crate::support::{REFUSED, assert_passes, run_script};

/// The oscillator has a natural frequency of 1 rad/s and a damping ratio of 0.6.
#[test]
fn a_spring_and_a_damper_follow_their_closed_form() {
    let script = r#"
        let shoulder = #{ stiffness: inertia, damping: 1.2 * inertia, rest_angle: 0.2, angle: 0.7 };
        create_body(tree, #{ joints: #{ shoulder: shoulder } });
        run_for("2 s");
        // It starts 0.5 from rest. In 2 s it decays by exp(-0.6 * 2), and its phase advances by 2 s
        // times the damped frequency of 0.8 rad/s. The factor 0.75 is 0.6 / 0.8.
        let deflection = 0.5 * exp(-1.2) * (cos(1.6) + 0.75 * sin(1.6));
        assert_near(peek("body.joints.shoulder.angle"), 0.2 + deflection, 1e-9);
    "#;
    for (tree, reduced_inertia) in [("continuous", 8), ("prismatic", 20)] {
        assert_passes(&format!(
            "let tree = {tree:?}; let inertia = {reduced_inertia}; {script}"
        ));
    }
}

#[test]
fn a_stop_is_met_at_its_instant_and_shares_the_momentum() {
    let script = r#"
        let joints = #{ shoulder: #{ rate: 0.7 } };
        create_body("prismatic", #{ step: "1 s", integrator: integrator, joints: joints });
        run_for("3 s");
        assert_is("body.joints.shoulder.angle", 1.0);
        assert_is("body.joints.shoulder.rate", 0.0);
        // The arm, of 25 kg, meets the stop at 1 m. Then it and the hub, 125 kg in all, move as
        // one.
        let impact_time = 1.0 / 0.7;
        let shared_speed = 0.7 * 25.0 / 125.0;
        assert_near(peek("body.velocity[2]"), shared_speed, 1e-12);
        assert_near(peek("body.position[2]"), shared_speed * (3.0 - impact_time), 1e-10);
    "#;
    for integrator in ["rk4", "dormand_prince"] {
        assert_passes(&format!("let integrator = {integrator:?}; {script}"));
    }
}

#[test]
fn a_stop_holds_while_it_is_pushed_on_and_then_lets_go() {
    assert_passes(
        r#"
        create_body("revolute", #{ joints: #{ shoulder: #{ torque: -8 } } });
        run_for("3 s");
        assert_is("body.joints.shoulder.angle", -1.0);
        assert_near(peek("body.omega[2]"), 0.0, 1e-10);

        // 4 N m on 8 kg m² gives 0.5 rad/s², at which the joint takes 2 s to turn by 1 rad.
        inject("body.joints.shoulder.torque", 4.0);
        run_for("2 s");
        assert_near(peek("body.joints.shoulder.angle"), 0.0, 1e-10);
        run_for("2 s");
        assert_is("body.joints.shoulder.angle", 1.0);
        "#,
    );
}

#[test]
fn a_prescribed_joint_follows_its_acceleration_and_the_hub_recoils() {
    assert_passes(
        r#"
        let shoulder = #{ acceleration: 0.5, stiffness: 1000 };
        create_body("continuous", #{ joints: #{ shoulder: shoulder } });
        run_for("2 s");
        // After 2 s at 0.5 rad/s² the joint is at 1 rad, and turns at 1 rad/s.
        assert_near(peek("body.joints.shoulder.angle"), 1.0, 1e-12);
        assert_near(peek("body.omega[2]"), -0.2, 1e-12);

        inject("body.joints.shoulder.acceleration", -1.0);
        run_for("1 s");
        // Braking from 1 rad/s to rest in 1 s adds 0.5 rad.
        assert_near(peek("body.joints.shoulder.angle"), 1.5, 1e-12);
        assert_near(peek("body.omega[2]"), 0.0, 1e-12);
        let hub_angle = -1.5 / 5.0;
        let attitude = [cos(hub_angle / 2.0), 0.0, 0.0, sin(hub_angle / 2.0)];
        assert_near(peek("body.quaternion"), attitude, 1e-11);
        "#,
    );
}

/// The joint swings at sqrt(72 / 8) = 3 rad/s, so one step of 2 s is almost a whole cycle.
#[test]
fn dormand_prince_meets_its_tolerance_at_a_step_that_is_too_long_for_rk4() {
    let script = r#"
        create_body("continuous", #{
            step: "2 s",
            integrator: "dormand_prince",
            tolerance: tolerance,
            joints: #{ shoulder: #{ stiffness: 72, angle: 0.5 } },
        });
        run_for("4 s");
        assert_near(peek("body.joints.shoulder.angle"), 0.5 * cos(3.0 * 4.0), 100.0 * tolerance);
    "#;
    for tolerance in ["1e-6", "1e-11"] {
        assert_passes(&format!("let tolerance = {tolerance}; {script}"));
    }
}

/// A mount is a frame that is fixed on a link. A `pointing` element gives the angle from its target
/// (`error`), the angular `speed`, and the rate at which the error shrinks (`closing`).
#[test]
fn a_mount_turns_with_its_link() {
    assert_passes(
        r#"
        create_body("continuous", #{
            joints: #{ shoulder: #{ rate: 0.25 } },
            mounts: #{ hand: #{ link: "arm", rpy: [PI() / 2.0, 0, 0] } },
        });
        create("pointing", "pointing");
        splice("body.mounts.hand.attitude", "pointing.attitude");
        splice("body.mounts.hand.rate", "pointing.rate");
        // This is the mount's quarter turn about x, as a quaternion that is not normalised.
        let first_attitude = [1, 1, 0, 0];
        poke("pointing.target", first_attitude);
        run_for("2001 ms");
        // At 0.25 rad/s, the mount has turned 0.5 rad away from that attitude in 2 s.
        assert_near(peek("pointing.error"), to_degrees(0.5), 1e-9);
        assert_near(peek("pointing.speed"), to_degrees(0.25), 1e-9);
        assert_near(peek("pointing.closing"), to_degrees(-0.25), 1e-9);
        "#,
    );
}

#[test]
fn wrong_options_are_refused_by_name() {
    for (options, message) in [
        ("joints: #{ elbow: #{} }", "`elbow`"),
        ("joints: #{ shoulder: #{ angle: 2 } }", "joint `shoulder`"),
        ("joints: #{ shoulder: #{ stifness: 2 } }", "stifness"),
        (r#"mounts: #{ foot: #{ link: "leg" } }"#, "`leg`"),
        ("mounts: #{ hand: #{ axis: [0, 0, 0] } }", "mount `hand`"),
        ("modes: #{ boom: #{} }", "mode `boom`"),
        ("tanks: #{ fuel: #{ mass: -1 } }", "tank `fuel`"),
        (r#"integrator: "euler""#, "`euler`"),
    ] {
        run_script(&format!(r#"create_body("revolute", #{{ {options} }});"#))
            .says(REFUSED, &[message]);
    }
}
