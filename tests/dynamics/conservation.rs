//! Multibodies conserve energy and momentum, and their flexible modes follow closed forms.
//!
//! A *multibody* is a tree of rigid links and joints, which a URDF file describes.
//! `create_body(tree, options)` creates a multibody called `body`. The tree `rigid` is one link,
//! the *hub*, of 100 kg and with moments of 20, 30 and 40 kg m².
//!
//! `assert_passes` runs a Rhai script, and asserts that the script's own assertions hold. `passes`
//! asserts that a command succeeded with no warning, and returns what it printed. `says` asserts a
//! command's exit status, and that its output has each of the given texts.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::support::{REFUSED, assert_passes, link, robot, run_script, run_with_files};

const LINK_COUNT: usize = 8;

/// The last link of a random tree is a balanced wheel, which the solver treats specially.
const WHEEL: usize = LINK_COUNT - 1;

const JOINT_TYPES: [&str; 4] = ["continuous", "revolute", "prismatic", "fixed"];

/// What acts on the joints of a random tree.
#[derive(Clone, Copy, PartialEq)]
enum Joints {
    /// Only springs, which conserve energy.
    Sprung,
    /// Also motors, dampers, stops and prescribed accelerations, which do not.
    Driven,
}

/// Draws a tree that has joints of every type, two flexible modes and a tank.
struct RandomTree {
    random: ChaCha8Rng,
    urdf_parts: Vec<String>,
    /// The entries of the option `joints`.
    joint_options: Vec<String>,
}

impl RandomTree {
    fn new(seed: u64, joints: Joints) -> Self {
        let mut tree = Self {
            random: ChaCha8Rng::seed_from_u64(seed),
            urdf_parts: Vec::new(),
            joint_options: Vec::new(),
        };
        for index in 0..LINK_COUNT {
            let axis = tree.add_link(index);
            if index == WHEEL {
                tree.add_joint(index, "continuous", &axis, joints);
            } else if index > 0 {
                let joint_type = JOINT_TYPES[(index + seed as usize) % JOINT_TYPES.len()];
                tree.add_joint(index, joint_type, &axis, joints);
            }
        }
        tree
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.random.next_u32()) / f64::from(u32::MAX)
    }

    /// Three numbers from `-bound` to `bound`.
    fn vector(&mut self, bound: f64) -> [f64; 3] {
        std::array::from_fn(|_| self.between(-bound, bound))
    }

    fn vector_attribute(&mut self, bound: f64) -> String {
        self.vector(bound)
            .map(|number| number.to_string())
            .join(" ")
    }

    fn origin(&mut self) -> String {
        let xyz = self.vector_attribute(0.7);
        let rpy = self.vector_attribute(3.0);
        format!(r#"<origin xyz="{xyz}" rpy="{rpy}"/>"#)
    }

    /// Adds a link, and returns the axis for its joint.
    fn add_link(&mut self, index: usize) -> String {
        let name = format!("link{index}");
        let mass = self.between(5.0, 20.0);
        let [ixx, iyy, izz] = self.vector(0.5).map(|offset| 2.0 + offset);
        if index == WHEEL {
            self.urdf_parts.push(link(&name, mass, [iyy, iyy, izz]));
            return "0 0 1".into();
        }
        let off_centre = format!("<inertial>{}", self.origin());
        self.urdf_parts
            .push(link(&name, mass, [ixx, iyy, izz]).replace("<inertial>", &off_centre));
        self.vector_attribute(1.0)
    }

    /// Hangs the link that has `index` from one of the earlier links.
    fn add_joint(&mut self, index: usize, joint_type: &str, axis: &str, joints: Joints) {
        let parent = self.random.next_u32() as usize % index;
        let origin = self.origin();
        self.urdf_parts.push(format!(
            r#"<joint name="joint{index}" type="{joint_type}">
                <parent link="link{parent}"/><child link="link{index}"/>{origin}
                <axis xyz="{axis}"/><limit lower="-99" upper="99"/>
            </joint>"#
        ));
        let angle = self.between(-0.5, 0.5);
        let rate = self.between(-1.5, 1.5);
        let effort = self.between(-0.5, 0.5);
        let stiffness = self.between(0.0, 30.0);
        let drive = match joints {
            Joints::Sprung => String::new(),
            Joints::Driven if index.is_multiple_of(3) => format!("acceleration: {effort}"),
            Joints::Driven => format!("torque: {effort}, damping: 0.5, limits: [-0.6, 0.6]"),
        };
        if joint_type != "fixed" {
            self.joint_options.push(format!(
                "joint{index}: #{{ angle: {angle}, rate: {rate}, stiffness: {stiffness}, {drive} }}"
            ));
        }
    }

    fn mode(&mut self, link: &str) -> String {
        let linear = self.vector(0.5);
        let angular = self.vector(0.3);
        format!(
            r#"#{{ link: "{link}", frequency: 0.7, linear: {linear:?}, angular: {angular:?} }}"#
        )
    }

    /// The multibody's options, as a Rhai map.
    fn options(&mut self) -> String {
        let joints = self.joint_options.join(", ");
        let root_mode = self.mode("link0");
        let branch_mode = self.mode("link3");
        format!(
            r#"#{{
                step: "2 ms",
                joints: #{{ {joints} }},
                modes: #{{ root: {root_mode}, branch: {branch_mode} }},
                tanks: #{{ fuel: #{{ link: "link2", point: [0.1, 0.2, 0.3], mass: 4 }} }},
            }}"#
        )
    }
}

/// Sets a tree tumbling, asserts that it keeps its momenta, and prints the change of its energy.
const TUMBLE: &str = r#"
    fn energy() {
        peek("body.kinetic_energy") + peek("body.potential_energy")
    }
    poke("body.omega", [0.4, -0.3, 0.5]);
    poke("body.velocity", [1, 2, 3]);
    poke("body.modes.root.displacement", 0.2);
    poke("body.modes.branch.rate", 0.5);
    let first_energy = energy();
    let first_momentum = peek("body.momentum");
    let first_angular_momentum = peek("body.angular_momentum");
    run_for("1 s");
    assert_near(peek("body.momentum"), first_momentum, 1e-7);
    assert_near(peek("body.angular_momentum"), first_angular_momentum, 1e-7);
    print(energy() - first_energy);
"#;

/// Asserts that a random tree keeps its momenta, and returns the change of its energy in J.
fn tumble_random_tree(seed: u64, joints: Joints) -> f64 {
    let mut tree = RandomTree::new(seed, joints);
    let script = format!(r#"create_body("tree", {}); {TUMBLE}"#, tree.options());
    let printed = run_with_files(&script, &[("tree.urdf", &robot(&tree.urdf_parts))]).passes();
    printed.trim().parse().unwrap()
}

#[test]
fn free_trees_keep_their_energy_and_momentum() {
    for seed in 0..6 {
        let energy_change = tumble_random_tree(seed, Joints::Sprung);
        assert!(
            energy_change.abs() <= 1e-7,
            "seed {seed}: {energy_change} J"
        );
    }
}

#[test]
fn motors_dampers_stops_and_prescribed_joints_change_energy_but_keep_momentum() {
    for seed in 0..6 {
        let energy_change = tumble_random_tree(seed, Joints::Driven);
        assert!(energy_change.abs() > 1e-7, "seed {seed}: {energy_change} J");
    }
}

#[test]
fn a_symmetric_top_precesses_at_eulers_rate() {
    let urdf = robot(&[link("top", 10.0, [2.0, 2.0, 3.0])]);
    let script = r#"
        create_body("top", #{});
        poke("body.omega", [0.1, 0, 1]);
        run_for("3 s");
        // Euler's rate is the spin, 1 rad/s, times (axial - transverse moment) / transverse moment.
        let precession_rate = (3.0 - 2.0) / 2.0;
        let angle = 3.0 * precession_rate;
        assert_near(peek("body.omega"), [0.1 * cos(angle), 0.1 * sin(angle), 1.0], 1e-10);
    "#;
    run_with_files(script, &[("top.urdf", &urdf)]).passes();
}

/// A mode has a modal mass of 1 while its base is held. If the base is free, the modal mass is less
/// by `coupling² / inertia`, which is here 4² over the hub's 40 kg m² about z. The frequency with
/// the base held is 0.5 Hz, or π rad/s.
#[test]
fn a_base_that_is_free_to_turn_raises_a_modes_frequency() {
    assert_passes(
        r#"
        let boom = #{ frequency: 0.5, angular: [0, 0, 4] };
        create_body("rigid", #{ step: "2 ms", modes: #{ boom: boom } });
        poke("body.modes.boom.displacement", 0.01);
        run_for("3 s");
        let free_frequency = PI() / sqrt(1.0 - 4.0 * 4.0 / 40.0);
        let phase = 3.0 * free_frequency;
        assert_near(peek("body.modes.boom.displacement"), 0.01 * cos(phase), 1e-10);
        let modal_rate = -0.01 * free_frequency * sin(phase);
        assert_near(peek("body.omega[2]"), -modal_rate * 4.0 / 40.0, 1e-10);
        "#,
    );
}

/// As in the test above, but the coupling is 6 and the inertia is the hub's mass of 100 kg.
#[test]
fn a_base_that_is_free_to_slide_raises_a_modes_frequency() {
    assert_passes(
        r#"
        let boom = #{ frequency: 0.5, linear: [6, 0, 0] };
        create_body("rigid", #{ step: "2 ms", modes: #{ boom: boom } });
        poke("body.modes.boom.displacement", 0.01);
        run_for("3 s");
        let free_frequency = PI() / sqrt(1.0 - 6.0 * 6.0 / 100.0);
        assert_near(peek("body.modes.boom.displacement"), 0.01 * cos(3.0 * free_frequency), 1e-10);
        "#,
    );
}

#[test]
fn a_mode_decays_by_its_damping_ratio() {
    assert_passes(
        r#"
        let boom = #{ frequency: 1, damping_ratio: 0.6 };
        create_body("rigid", #{ step: "2 ms", modes: #{ boom: boom } });
        poke("body.modes.boom.displacement", 1);
        // The damped frequency is 0.8 Hz, so this is one whole cycle.
        run_for("1250 ms");
        assert_near(peek("body.modes.boom.displacement"), exp(-0.6 * 2.0 * PI() * 1.25), 1e-9);
        "#,
    );
}

/// The square of the coupling, 121, exceeds the hub's 100 kg, so the modal mass would be negative.
#[test]
fn a_mode_that_outweighs_its_link_is_refused() {
    let script = r#"
        let boom = #{ frequency: 1, linear: [11, 0, 0] };
        create_body("rigid", #{ modes: #{ boom: boom } });
    "#;
    run_script(script).says(REFUSED, &["link `hub`"]);
}
