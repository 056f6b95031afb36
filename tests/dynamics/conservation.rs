//! Energy and momentum, and flexible modes.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::{check, flatsat, robot};

struct Dice(ChaCha8Rng);

impl Dice {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / f64::from(u32::MAX)
    }

    fn three(&mut self, size: f64) -> [f64; 3] {
        [0; 3].map(|_| self.between(-size, size))
    }

    fn attribute(&mut self, size: f64) -> String {
        self.three(size).map(|it| it.to_string()).join(" ")
    }

    fn origin(&mut self) -> String {
        format!(
            r#"<origin xyz="{}" rpy="{}"/>"#,
            self.attribute(0.7),
            self.attribute(3.0)
        )
    }
}

/// A tree with joints of every kind, two modes, a tank, and last a balanced wheel; and its options.
fn random_tree(seed: u64, is_driven: bool) -> (String, String) {
    let (mut dice, mut parts, mut joints) = (
        Dice(ChaCha8Rng::seed_from_u64(seed)),
        Vec::new(),
        String::new(),
    );
    for n in 0..8 {
        let (mass, [x, y, z]) = (dice.between(5.0, 20.0), dice.three(0.5).map(|it| it + 2.0));
        let (origin, x, axis) = if n == 7 {
            (String::new(), y, "0 0 1".into())
        } else {
            (dice.origin(), x, dice.attribute(1.0))
        };
        parts.push(format!(
            r#"<link name="b{n}"><inertial>{origin}<mass value="{mass}"/>
            <inertia ixx="{x}" iyy="{y}" izz="{z}" ixy="0" ixz="0" iyz="0"/></inertial></link>"#
        ));
        if n == 0 {
            continue;
        }
        let kind = if n == 7 {
            "continuous"
        } else {
            ["continuous", "revolute", "prismatic", "fixed"][(n + seed as usize) % 4]
        };
        let (parent, origin) = (dice.0.next_u32() as usize % n, dice.origin());
        parts.push(format!(
            r#"<joint name="j{n}" type="{kind}"><parent link="b{parent}"/><child link="b{n}"/>{origin}
            <axis xyz="{axis}"/><limit lower="-99" upper="99"/></joint>"#
        ));
        let ([angle, rate, effort], stiffness) = (dice.three(0.5), dice.between(0.0, 30.0));
        let drive = match (is_driven, n % 3) {
            (false, _) => String::new(),
            (true, 0) => format!("acceleration: {effort}"),
            (true, _) => format!("torque: {effort}, damping: 0.5, limits: [-0.6, 0.6]"),
        };
        if kind != "fixed" {
            joints += &format!(
                "j{n}: #{{ angle: {angle}, rate: {}, stiffness: {stiffness}, {drive} }}, ",
                3.0 * rate
            );
        }
    }
    let mut mode = |link| {
        format!(
            r#"#{{ link: "{link}", frequency: 0.7, linear: {:?}, angular: {:?} }}"#,
            dice.three(0.5),
            dice.three(0.3)
        )
    };
    let modes = format!("modes: #{{ a: {}, b: {} }}", mode("b0"), mode("b3"));
    let tanks = r#"tanks: #{ t: #{ link: "b2", point: [0.1, 0.2, 0.3], mass: 4 } }"#;
    (
        robot(&parts),
        format!(r#"#{{ step: "2 ms", joints: #{{ {joints} }}, {modes}, {tanks} }}"#),
    )
}

fn fly_random_trees(is_driven: bool) {
    for seed in 0..6 {
        let (urdf, options) = random_tree(seed, is_driven);
        let script = format!(
            r#"body("tree", {options}); poke("sc.omega", [0.4, -0.3, 0.5]); poke("sc.velocity", [1, 2, 3]);
            poke("sc.modes.a.displacement", 0.2); poke("sc.modes.b.rate", 0.5);
            let first = [energy(), peek("sc.momentum"), peek("sc.angular_momentum")];
            run_for("1 s");
            near([peek("sc.momentum"), peek("sc.angular_momentum")], first.extract(1), 1e-7);
            assert((abs(energy() - first[0]) > 1e-7) == {is_driven}, `seed {seed}: ${{energy() - first[0]}}`);"#
        );
        flatsat("run a.rhai", &script, &[("tree.urdf", &urdf)]).passes();
    }
}

#[test]
fn free_trees_keep_their_energy_and_momentum() {
    fly_random_trees(false);
}

#[test]
fn motors_dampers_stops_and_prescribed_joints_keep_momentum() {
    fly_random_trees(true);
}

#[test]
fn a_symmetric_top_precesses_at_eulers_rate() {
    let urdf = robot(&[crate::link("top", 10.0, [2.0, 2.0, 3.0])]);
    let script = r#"body("top", #{}); poke("sc.omega", [0.1, 0, 1]); run_for("3 s");
        near(peek("sc.omega"), [0.1 * cos(1.5), 0.1 * sin(1.5), 1.0], 1e-10);"#;
    flatsat("run a.rhai", script, &[("top.urdf", &urdf)]).passes();
}

/// A free base takes `coupling² / inertia` from the modal mass.
#[test]
fn a_free_base_raises_a_modes_frequency() {
    check(
        r#"body("rigid", #{ step: "2 ms", modes: #{ boom: #{ frequency: 0.5, angular: [0, 0, 4] } } });
        poke("sc.modes.boom.displacement", 0.01); run_for("3 s");
        let speed = PI() / sqrt(1.0 - 16.0 / 40.0);
        near(peek("sc.modes.boom.displacement"), 0.01 * cos(3.0 * speed), 1e-10);
        near(peek("sc.omega[2]"), 0.1 * 0.01 * speed * sin(3.0 * speed), 1e-10);"#,
    );
    check(
        r#"body("rigid", #{ step: "2 ms", modes: #{ boom: #{ frequency: 0.5, linear: [6, 0, 0] } } });
        poke("sc.modes.boom.displacement", 0.01); run_for("3 s");
        near(peek("sc.modes.boom.displacement"), 0.01 * cos(3.0 * PI() / 0.8), 1e-10);"#,
    );
}

#[test]
fn a_mode_decays_by_its_damping_ratio() {
    check(
        r#"body("rigid", #{ step: "2 ms", modes: #{ boom: #{ frequency: 1, damping_ratio: 0.6 } } });
        poke("sc.modes.boom.displacement", 1); run_for("1250 ms");
        near(peek("sc.modes.boom.displacement"), exp(-1.5 * PI()), 1e-9);"#,
    );
}

#[test]
fn a_mode_that_outweighs_its_link_is_refused() {
    crate::run(r#"body("rigid", #{ modes: #{ boom: #{ frequency: 1, linear: [11, 0, 0] } } })"#)
        .says(2, &["link `hub`"]);
}
