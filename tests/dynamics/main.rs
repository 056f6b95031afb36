//! Dynamics, units and failures, from scripts, against closed forms and conserved quantities.

mod bypass;
mod conservation;
mod continuous;
mod cost;
mod ephemeris;
mod failures;
mod joints;
mod orbits;
mod propulsion;
mod signals;
mod switching;
mod units;
mod urdf;

#[path = "../common/folder.rs"]
mod folder;

use folder::{Folder, Output};

/// What every script has, on one line. `body` makes a multibody of one of the trees that every folder has.
const PRELUDE: &str = concat!(
    r#"fn near(got, want, slack) { if type_of(want) == "array" { for (it, n) in want { near(got[n], it, slack) } } "#,
    r#"else { assert(abs(got - want) <= slack, `${got} is not within ${slack} of ${want}`) } } "#,
    r#"fn has(path, want) { assert(peek(path) == want, `${path} is ${peek(path)}, not ${want}`) } "#,
    r#"fn body(tree, options) { create("multibody", "sc", options + #{ urdf: `${tree}.urdf` }) } "#,
    r#"fn energy() { peek("sc.kinetic_energy") + peek("sc.potential_energy") } "#
);

/// A processor that counts in R7, two machine cycles of 1 us to an instruction.
const COMPUTER: &str = concat!(
    r#"create("cdp1802", "cpu", #{ clock: "8 MHz" }); create("ram", "ram", #{ size: 256 }); "#,
    r#"splice("cpu.memory", "ram.bus"); poke("ram.data", [0x17, 0x30, 0x00]);"#
);

/// A link whose centre of mass is its origin.
fn link(name: &str, mass: f64, [x, y, z]: [f64; 3]) -> String {
    format!(
        r#"<link name="{name}"><inertial><mass value="{mass}"/><inertia ixx="{x}" iyy="{y}" izz="{z}" ixy="0" ixz="0" iyz="0"/></inertial></link>"#
    ) + "\n"
}

/// A joint on the z axis of both links. Where it has limits, they are 1 either way.
fn joint(name: &str, kind: &str, parent: &str, child: &str) -> String {
    format!(
        r#"<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/><axis xyz="0 0 1"/><limit lower="-1" upper="1"/></joint>"#
    ) + "\n"
}

fn robot(parts: &[String]) -> String {
    format!("<robot>\n{}</robot>\n", parts.concat())
}

fn hub() -> String {
    link("hub", 100.0, [20.0, 30.0, 40.0])
}

/// The hub, and on its joint `j` a link `arm` of 25 kg and 10 kg m2 about that joint.
fn pair(kind: &str) -> String {
    robot(&[
        hub(),
        link("arm", 25.0, [6.0, 6.0, 10.0]),
        joint("j", kind, "hub", "arm"),
    ])
}

/// Runs `flatsat` in a new folder that holds `files`, the trees, and the script as `a.rhai`.
fn flatsat(arguments: &str, script: &str, files: &[(&str, &str)]) -> Output {
    let folder = Folder::with(&[]);
    let write = |name: &str, text: &str| folder.write(name, text.as_bytes());
    write(
        "a.rhai",
        &[PRELUDE, &script.replace("COMPUTER", COMPUTER)].concat(),
    );
    write("rigid.urdf", &robot(&[hub()]));
    ["continuous", "revolute", "prismatic"]
        .iter()
        .for_each(|kind| write(&format!("{kind}.urdf"), &pair(kind)));
    files.iter().for_each(|(name, text)| write(name, text));
    folder.run(arguments)
}

fn run(script: &str) -> Output {
    flatsat("run a.rhai", script, &[])
}

/// Runs a script whose assertions hold, and gives what it printed.
#[track_caller]
fn check(script: &str) -> String {
    run(script).passes()
}
