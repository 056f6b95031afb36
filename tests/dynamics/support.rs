//! Runs the scripts of the dynamics tests, and writes the URDF files that they use.
//!
//! Every script can use four trees. `rigid` is a single link, the *hub*, of 100 kg and with moments
//! of 20, 30 and 40 kg m². `continuous`, `revolute` and `prismatic` each add an *arm* of 25 kg, on
//! a joint of that type along z. The arm has 10 kg m² about that axis.

use crate::folder::{Folder, Output};

/// The exit status of a run that has found something wrong with the spacecraft.
pub const FAILED: i32 = 1;

/// The exit status of a run whose input cannot be used.
pub const REFUSED: i32 = 2;

const PRELUDE: &str = include_str!("prelude.rhai");

/// One line of URDF for a link whose centre of mass is its origin.
pub fn link(name: &str, mass: f64, [ixx, iyy, izz]: [f64; 3]) -> String {
    let inertia = format!(r#"ixx="{ixx}" iyy="{iyy}" izz="{izz}" ixy="0" ixz="0" iyz="0""#);
    let inertial = format!(r#"<inertial><mass value="{mass}"/><inertia {inertia}/></inertial>"#);
    format!("<link name=\"{name}\">{inertial}</link>\n")
}

/// One line of URDF for a joint along z. If its type has limits, they are -1 and 1.
pub fn joint(name: &str, joint_type: &str, parent: &str, child: &str) -> String {
    let links = format!(r#"<parent link="{parent}"/><child link="{child}"/>"#);
    let motion = r#"<axis xyz="0 0 1"/><limit lower="-1" upper="1"/>"#;
    format!("<joint name=\"{name}\" type=\"{joint_type}\">{links}{motion}</joint>\n")
}

/// A URDF file, whose first part is on line 2.
pub fn robot(parts: &[String]) -> String {
    format!("<robot>\n{}</robot>\n", parts.concat())
}

pub fn hub() -> String {
    link("hub", 100.0, [20.0, 30.0, 40.0])
}

/// The hub, with the arm on a joint called `shoulder`.
pub fn hub_with_arm(joint_type: &str) -> String {
    let arm = link("arm", 25.0, [6.0, 6.0, 10.0]);
    robot(&[hub(), arm, joint("shoulder", joint_type, "hub", "arm")])
}

/// Runs `flatsat` with `arguments` in a new folder. That holds the four trees, the `files`, and the
/// prelude followed by `script` as `script.rhai`.
pub fn run_flatsat(arguments: &str, script: &str, files: &[(&str, &str)]) -> Output {
    let folder = Folder::with(files);
    folder.write("script.rhai", [PRELUDE, script].concat().as_bytes());
    folder.write("rigid.urdf", robot(&[hub()]).as_bytes());
    for joint_type in ["continuous", "revolute", "prismatic"] {
        folder.write(
            &format!("{joint_type}.urdf"),
            hub_with_arm(joint_type).as_bytes(),
        );
    }
    folder.run(arguments)
}

pub fn run_with_files(script: &str, files: &[(&str, &str)]) -> Output {
    run_flatsat("run script.rhai", script, files)
}

pub fn run_script(script: &str) -> Output {
    run_with_files(script, &[])
}

/// Asserts that a script's own assertions hold, and returns what it has printed.
#[track_caller]
pub fn assert_passes(script: &str) -> String {
    run_script(script).passes()
}

/// Asserts that a script prints the same twice with one seed, and something else with another.
#[track_caller]
pub fn assert_output_follows_seed(script: &str) {
    let output_with_seed =
        |seed: u64| run_flatsat(&format!("run script.rhai --seed {seed}"), script, &[]).passes();
    let first_output = output_with_seed(1);
    assert_eq!(output_with_seed(1), first_output, "{script}");
    assert_ne!(output_with_seed(2), first_output, "{script}");
}
