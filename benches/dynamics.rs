//! Counts the RK4 steps that the `multibody` element takes in a second.
//!
//! Each case in `benches/data` is a JSON file of inputs beside a URDF model, and
//! `dynamics_peers.py` times the same cases in MuJoCo and Basilisk. Two chains of bodies then show
//! how the cost grows with the number of bodies.

use std::path::Path;
use std::time::Instant;

use flatsat::kernel::time::MILLISECOND;
use flatsat::kernel::{Machine, Settings, Value};
use serde_json::{Map, Value as Json, json};

const CASES: [&str; 4] = ["tumble", "wheels", "dual_spin", "panels"];
const RUNS: usize = 5;

/// An unoptimised build only shows that the benchmark works.
const STEPS: u64 = if cfg!(debug_assertions) { 100 } else { 200_000 };

/// A machine with one multibody that steps each millisecond. `initial` gives any of the root
/// link's position, attitude and rates.
fn multibody(mut options: Json, initial: &Json) -> Machine {
    let settings = Settings {
        threads: 1,
        ..Settings::default()
    };
    let mut machine = Machine::new(flatsat::built_in_kinds(), settings);
    options["step"] = "1 ms".into();
    let options = options.as_object().unwrap().clone();
    machine.create("multibody", "body", options).unwrap();
    for name in ["position", "quaternion", "velocity", "omega"] {
        if let Some(numbers) = initial[name].as_array() {
            let items = numbers.iter().map(|number| number.as_f64().unwrap().into());
            let variable = machine.handle(&format!("body.{name}")).unwrap();
            machine
                .poke(variable, Value::List(items.collect()))
                .unwrap();
        }
    }
    machine.prepare().unwrap();
    machine
}

/// The machine for one of `CASES`.
fn load_case(name: &str) -> Machine {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/data");
    let text = std::fs::read_to_string(folder.join(format!("{name}.json"))).unwrap();
    let case: Json = serde_json::from_str(&text).unwrap();
    let initial = &case["initial"];
    let mut joints = Map::new();
    for (index, joint) in case["joints"].as_array().unwrap().iter().enumerate() {
        let mut joint = joint.clone();
        let joint_name = joint.as_object_mut().unwrap().remove("name").unwrap();
        joint["angle"] = initial["joint_angles"][index].clone();
        joint["rate"] = initial["joint_rates"][index].clone();
        joints.insert(joint_name.as_str().unwrap().into(), joint);
    }
    let urdf = folder.join(case["urdf"].as_str().unwrap());
    let options = json!({ "urdf": urdf, "joints": joints, "forces": case["body_forces"] });
    multibody(options, initial)
}

/// The machine for a free-floating chain, whose joints' axes are x, y and z in turn.
fn chain(bodies: u32) -> Machine {
    const AXES: [&str; 3] = ["1 0 0", "0 1 0", "0 0 1"];
    let mut urdf = String::new();
    for body in 0..bodies {
        urdf += &format!(
            r#"<link name="b{body}"><inertial><origin xyz="0.25 0.01 0"/><mass value="2"/>
            <inertia ixx="0.1" iyy="0.15" izz="0.2" ixy="0" ixz="0" iyz="0"/></inertial></link>"#
        );
    }
    let mut joints = Map::new();
    for body in 1..bodies {
        let parent = body - 1;
        let axis = AXES[body as usize % AXES.len()];
        urdf += &format!(
            r#"<joint name="j{body}" type="continuous">
            <parent link="b{parent}"/><child link="b{body}"/>
            <origin xyz="0.5 0 0"/><axis xyz="{axis}"/></joint>"#
        );
        let (sine, cosine) = f64::from(body).sin_cos();
        let joint = json!({ "angle": 0.3 * sine, "rate": 0.1 * cosine, "torque": 0.01 });
        joints.insert(format!("j{body}"), joint);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("<robot>{urdf}</robot>")).unwrap();
    let options = json!({ "urdf": file.path(), "joints": joints });
    multibody(options, &json!({ "omega": [0.01, 0.02, 0.03] }))
}

/// Prints the best and the median number of steps in a second, and gives the best.
fn measure(name: &str, steps: u64, build_machine: impl Fn() -> Machine) -> f64 {
    let last_step = steps * MILLISECOND;
    let mut rates = Vec::new();
    for _ in 0..RUNS {
        let mut machine = build_machine();
        let mut log = Vec::new();
        let start = Instant::now();
        // A run leaves out what starts at its end time, so it ends 1 ns after the last step.
        machine.run_until(last_step + 1, &mut log).unwrap();
        rates.push(steps as f64 / start.elapsed().as_secs_f64());
        assert!(machine.now() > last_step, "{name} was halted");
    }
    rates.sort_by(f64::total_cmp);
    let best = rates[RUNS - 1];
    let median = rates[RUNS / 2];
    let label = format!("{name} Flatsat RK4 steps");
    println!("{label:32} best {best:9.0}/s  median {median:9.0}/s");
    best
}

fn main() {
    for name in CASES {
        measure(name, STEPS, || load_case(name));
    }
    let short_chain_rate = measure("chain 10", STEPS / 20, || chain(10));
    let long_chain_rate = measure("chain 100", STEPS / 20, || chain(100));
    let cost_ratio = short_chain_rate / long_chain_rate;
    println!("a 100-body chain costs {cost_ratio:.1} times a 10-body one");
}
