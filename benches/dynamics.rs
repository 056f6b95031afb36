//! RK4 steps a second through the `multibody` element: `cargo bench --bench dynamics -- [CASE_FOLDER]`.
//!
//! The folder holds the four tree cases, each a JSON file of inputs beside its URDF.

use std::path::Path;
use std::time::Instant;

use flatsat::kernel::time::MILLISECOND;
use flatsat::kernel::{Machine, Settings, Value};
use serde_json::{Map, Value as Json, json};

const CASES: [&str; 4] = ["a_tumble", "b_wheels", "c_dual_spin", "d_panels"];
const RUNS: usize = 5;

/// An unoptimised build only shows that it works.
const STEPS: u64 = if cfg!(debug_assertions) { 100 } else { 200_000 };

/// A body that steps each millisecond, with the parts of its root's state that `initial` gives.
fn machine(mut options: Json, initial: &Json) -> Machine {
    let mut settings = Settings::default();
    settings.threads = 1;
    options["step"] = "1 ms".into();
    let mut machine = Machine::new(flatsat::built_in_kinds(), settings);
    machine
        .create("multibody", "body", options.as_object().unwrap().clone())
        .unwrap();
    for name in ["position", "quaternion", "velocity", "omega"] {
        if let Some(items) = initial[name].as_array() {
            let value = Value::List(
                items
                    .iter()
                    .map(|item| item.as_f64().unwrap().into())
                    .collect(),
            );
            machine
                .poke(machine.handle(&format!("body.{name}")).unwrap(), value)
                .unwrap();
        }
    }
    machine.prepare().unwrap();
    machine
}

fn case(folder: &Path, name: &str) -> Machine {
    let case: Json =
        serde_json::from_slice(&std::fs::read(folder.join(format!("{name}.json"))).unwrap())
            .unwrap();
    let (initial, mut joints) = (&case["initial"], Map::new());
    for (index, joint) in case["joints"].as_array().unwrap().iter().enumerate() {
        let mut joint = joint.clone();
        let name = joint.as_object_mut().unwrap().remove("name").unwrap();
        joint["angle"] = initial["joint_angles"][index].clone();
        joint["rate"] = initial["joint_rates"][index].clone();
        joints.insert(name.as_str().unwrap().into(), joint);
    }
    let urdf = folder.join(case["urdf"].as_str().unwrap());
    machine(
        json!({ "urdf": urdf, "joints": joints, "forces": case["body_forces"] }),
        initial,
    )
}

/// Its joints' axes go round x, y and z.
fn chain(bodies: u32) -> Machine {
    let (mut text, mut joints) = (String::new(), Map::new());
    for body in 0..bodies {
        text += &format!(
            r#"<link name="b{body}"><inertial><origin xyz="0.25 0.01 0"/><mass value="2"/>
            <inertia ixx="0.1" iyy="0.15" izz="0.2" ixy="0" ixz="0" iyz="0"/></inertial></link>"#
        );
    }
    for body in 1..bodies {
        let (parent, axis) = (body - 1, ["1 0 0", "0 1 0", "0 0 1"][body as usize % 3]);
        text += &format!(
            r#"<joint name="j{body}" type="continuous"><parent link="b{parent}"/><child link="b{body}"/>
            <origin xyz="0.5 0 0"/><axis xyz="{axis}"/></joint>"#
        );
        let (sine, cosine) = f64::from(body).sin_cos();
        joints.insert(
            format!("j{body}"),
            json!({ "angle": 0.3 * sine, "rate": 0.1 * cosine, "torque": 0.01 }),
        );
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("<robot>{text}</robot>")).unwrap();
    machine(
        json!({ "urdf": file.path(), "joints": joints }),
        &json!({ "omega": [0.01, 0.02, 0.03] }),
    )
}

/// Prints the best and the median rate, and gives the best.
fn report(label: &str, steps: u64, prepare: impl Fn() -> Machine) -> f64 {
    let mut rates = [0.0; RUNS].map(|_| {
        let (mut machine, start) = (prepare(), Instant::now());
        machine
            .run_until(steps * MILLISECOND + 1, &mut Vec::new())
            .unwrap();
        assert!(machine.now() > steps * MILLISECOND, "{label} was halted");
        steps as f64 / start.elapsed().as_secs_f64()
    });
    rates.sort_by(f64::total_cmp);
    let label = format!("{label} flatsat RK4 steps");
    println!(
        "{label:52} best {:9.0}/s  median {:9.0}/s",
        rates[RUNS - 1],
        rates[RUNS / 2]
    );
    rates[RUNS - 1]
}

fn main() {
    let folder = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'));
    match folder
        .as_deref()
        .map(Path::new)
        .filter(|folder| folder.is_dir())
    {
        Some(folder) => CASES
            .into_iter()
            .for_each(|name| _ = report(name, STEPS, || case(folder, name))),
        None => println!("no folder of cases was found, so they are skipped"),
    }
    let [short, long] =
        [10, 100].map(|bodies| report(&format!("chain {bodies}"), STEPS / 20, || chain(bodies)));
    println!(
        "a 100-body chain costs {:.1} times a 10-body one",
        short / long
    );
}
