//! Reading URDF files: a bad one is refused with its line and the name of the link or joint at
//! fault.
//!
//! URDF is the XML format that describes a multibody as links and joints.
//! `link(name, mass, moments)` and `joint(name, type, parent, child)` each make one line of it, and
//! `robot` puts such parts into a file from line 2 on. `hub()` is a link, and `hub_with_arm` is a
//! whole file in which a joint `shoulder` adds a second link.
//!
//! `passes` asserts that a command succeeded with no warning, and returns what it printed. `says`
//! asserts a command's exit status, and that its output has each of the given texts.

use crate::folder::Output;
use crate::support::{REFUSED, hub, hub_with_arm, joint, link, robot, run_with_files};

/// Makes a multibody of `urdf`, and prints its mass. `create_body` reads `tree.urdf`, and names the
/// multibody `body`.
fn load(urdf: &str) -> Output {
    let script = r#"
        create_body("tree", #{});
        print(peek("body.mass"));
    "#;
    run_with_files(script, &[("tree.urdf", urdf)])
}

fn leg() -> String {
    link("leg", 1.0, [1.0; 3])
}

#[test]
fn a_cycle_is_refused_naming_a_link_on_it() {
    let hinge = |name, parent, child| joint(name, "continuous", parent, child);
    let two_parents = hinge("first", "hub", "leg") + &hinge("second", "hub", "leg");
    let own_parent = hinge("first", "leg", "leg");
    let each_others_parent = hinge("first", "leg", "hub") + &hinge("second", "hub", "leg");
    for joints in [two_parents, own_parent, each_others_parent] {
        load(&robot(&[leg(), hub(), joints])).says(REFUSED, &["tree.urdf:", "link `leg`", "cycle"]);
    }
}

#[test]
fn a_joint_to_a_missing_link_is_refused() {
    let urdf = robot(&[hub(), joint("hip", "fixed", "hub", "leg")]);
    load(&urdf).says(REFUSED, &["tree.urdf:3", "link", "`leg`"]);
}

#[test]
fn a_link_with_no_joint_is_refused() {
    load(&robot(&[hub(), leg()])).says(REFUSED, &["tree.urdf:3", "link `leg`", "no joint"]);
}

#[test]
fn a_body_that_cannot_exist_is_refused_by_name() {
    for (bad_leg, message) in [
        (link("leg", -1.0, [1.0; 3]), "negative"),
        // No principal moment of inertia can exceed the sum of the other two.
        (link("leg", 1.0, [1.0, 1.0, 2.1]), "inertia"),
        // No moment of inertia can be negative.
        (link("leg", 1.0, [1.0, 1.0, -0.1]), "inertia"),
        // With this product of inertia, the principal moments are 0.4, 1 and 1.6, so again one
        // exceeds the sum of the other two.
        (leg().replace(r#"ixy="0""#, r#"ixy="0.6""#), "inertia"),
        // A body with no mass can have no inertia.
        (link("leg", 0.0, [1.0; 3]), "inertia"),
        (link("leg", f64::NAN, [1.0; 3]), "NaN"),
        // A link that a joint turns needs some inertia.
        (link("leg", 0.0, [0.0; 3]), "too little"),
        (leg().replace("inertial", "inertal"), "inertal"),
    ] {
        let urdf = robot(&[hub(), bad_leg, joint("hip", "continuous", "hub", "leg")]);
        load(&urdf).says(REFUSED, &["tree.urdf:3", "link `leg`", message]);
    }
}

#[test]
fn what_is_not_supported_is_refused_rather_than_skipped() {
    load(&hub_with_arm("floating")).says(REFUSED, &["joint `shoulder`", "floating"]);
    let with_mimic = hub_with_arm("revolute").replace("<axis", r#"<mimic joint="elbow"/><axis"#);
    load(&with_mimic).says(REFUSED, &["joint `shoulder`", "mimic"]);
}

#[test]
fn a_file_that_is_cut_short_or_empty_is_refused() {
    load(&hub_with_arm("fixed")[..200]).says(REFUSED, &["tree.urdf:", "not XML"]);
    load("").says(REFUSED, &["tree.urdf:1"]);
}

#[test]
fn a_file_may_be_saved_in_many_ways() {
    let plain = hub_with_arm("revolute");
    let from_windows = format!(
        "\u{feff}<?xml version=\"1.0\"?>\r\n{}",
        plain.replace('\n', "\r\n\r\n")
    );
    let with_tabs = plain.replace(' ', "\t").trim_end().to_owned();
    let deep_nest = "<group>".repeat(20_000) + &"</group>".repeat(20_000);
    let with_deep_visuals =
        plain.replace("</link>", &format!("<visual>{deep_nest}</visual></link>"));
    for urdf in [from_windows, with_tabs, with_deep_visuals] {
        let mass: f64 = load(&urdf).passes().trim().parse().unwrap();
        // The hub has 100 kg, and the arm 25 kg.
        assert_eq!(mass, 125.0);
    }
}
