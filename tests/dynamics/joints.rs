//! Springs, limits and prescribed joints, and the integrators on them. Against the hub the arm has 8 kg m2, or 20 kg.

use crate::{check, run};

#[test]
fn a_spring_and_a_damper_follow_their_closed_form() {
    for (tree, inertia) in [("continuous", 8), ("prismatic", 20)] {
        check(&format!(
            r#"body("{tree}", #{{ joints: #{{ j: #{{ stiffness: {inertia}, damping: 1.2 * {inertia}, rest_angle: 0.2, angle: 0.7 }} }} }});
            run_for("2 s");
            near(peek("sc.joints.j.angle"), 0.2 + 0.5 * exp(-1.2) * (cos(1.6) + 0.75 * sin(1.6)), 1e-9);"#
        ));
    }
}

#[test]
fn a_stop_is_met_at_its_instant_and_shares_the_momentum() {
    for integrator in ["rk4", "dormand_prince"] {
        check(&format!(
            r#"body("prismatic", #{{ step: "1 s", integrator: "{integrator}", joints: #{{ j: #{{ rate: 0.7 }} }} }});
            run_for("3 s"); has("sc.joints.j.angle", 1.0); has("sc.joints.j.rate", 0.0);
            near(peek("sc.velocity[2]"), 0.14, 1e-12);
            near(peek("sc.position[2]"), 0.14 * (3.0 - 1.0 / 0.7), 1e-10);"#
        ));
    }
}

#[test]
fn a_stop_holds_while_it_is_pushed_on_and_then_lets_go() {
    check(
        r#"body("revolute", #{ joints: #{ j: #{ torque: -8 } } });
        run_for("3 s"); has("sc.joints.j.angle", -1.0); near(peek("sc.omega[2]"), 0.0, 1e-10);
        inject("sc.joints.j.torque", 4.0); run_for("2 s"); near(peek("sc.joints.j.angle"), 0.0, 1e-10);
        run_for("2 s"); has("sc.joints.j.angle", 1.0);"#,
    );
}

#[test]
fn a_prescribed_joint_follows_its_acceleration_and_the_base_recoils() {
    check(
        r#"body("continuous", #{ joints: #{ j: #{ acceleration: 0.5, stiffness: 1000 } } });
        run_for("2 s"); near(peek("sc.joints.j.angle"), 1.0, 1e-12); near(peek("sc.omega[2]"), -0.2, 1e-12);
        inject("sc.joints.j.acceleration", -1.0); run_for("1 s");
        near([peek("sc.joints.j.angle"), peek("sc.omega[2]")], [1.5, 0.0], 1e-12);
        near(peek("sc.quaternion"), [cos(0.15), 0.0, 0.0, -sin(0.15)], 1e-11);"#,
    );
}

#[test]
fn dormand_prince_meets_its_tolerance_at_a_step_that_is_too_long_for_rk4() {
    for (tolerance, slack) in [("1e-6", "1e-4"), ("1e-11", "1e-9")] {
        check(&format!(
            r#"body("continuous", #{{ step: "2 s", integrator: "dormand_prince", tolerance: {tolerance},
                joints: #{{ j: #{{ stiffness: 72, angle: 0.5 }} }} }});
            run_for("4 s"); near(peek("sc.joints.j.angle"), 0.5 * cos(12.0), {slack});"#
        ));
    }
}

#[test]
fn a_mount_turns_with_its_link() {
    check(
        r#"body("continuous", #{ joints: #{ j: #{ rate: 0.25 } }, mounts: #{ m: #{ link: "arm", rpy: [PI() / 2.0, 0, 0] } } });
        create("pointing", "p"); splice("sc.mounts.m.attitude", "p.attitude"); splice("sc.mounts.m.rate", "p.rate");
        poke("p.target", [1, 1, 0, 0]); run_for("2001 ms");
        near([peek("p.error"), peek("p.speed"), peek("p.closing")], [0.5, 0.25, -0.25].map(|it| it.to_degrees()), 1e-9);"#,
    );
}

#[test]
fn wrong_options_are_refused_by_name() {
    for (options, part) in [
        ("joints: #{ k: #{} }", "`k`"),
        ("joints: #{ j: #{ angle: 2 } }", "joint `j`"),
        ("joints: #{ j: #{ stifness: 2 } }", "stifness"),
        (r#"mounts: #{ m: #{ link: "leg" } }"#, "`leg`"),
        ("mounts: #{ m: #{ axis: [0, 0, 0] } }", "mount `m`"),
        ("modes: #{ m: #{} }", "mode `m`"),
        ("tanks: #{ t: #{ mass: -1 } }", "tank `t`"),
        (r#"integrator: "euler""#, "`euler`"),
    ] {
        run(&format!(r#"body("revolute", #{{ {options} }})"#)).says(2, &[part]);
    }
}
