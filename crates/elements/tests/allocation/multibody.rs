//! Integrating a multibody (a tree of rigid bodies) must not use the heap, because a long
//! simulation takes millions of steps.

use flatsat_base::time::MILLISECOND;
use flatsat_kernel::{Machine, Settings, SpliceOptions};
use serde_json::json;

const HUB_WITH_ARM: &str = r#"<robot>
    <link name="hub"><inertial>
        <mass value="100"/><inertia ixx="20" iyy="30" izz="40" ixy="0" ixz="0" iyz="0"/>
    </inertial></link>
    <link name="arm"><inertial>
        <mass value="25"/><inertia ixx="6" iyy="6" izz="10" ixy="0" ixz="0" iyz="0"/>
    </inertial></link>
    <joint name="shoulder" type="revolute">
        <parent link="hub"/><child link="arm"/><axis xyz="0 0 1"/><limit lower="-1" upper="1"/>
    </joint>
</robot>"#;

const STEP: u64 = 10 * MILLISECOND;

/// A body with a flexible mode, a tank, a gyro, and a joint whose spring keeps taking it to its
/// stop.
fn swinging_craft(integrator: &str) -> Machine {
    let urdf = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&urdf, HUB_WITH_ARM).unwrap();
    let options = json!({
        "urdf": urdf.path(),
        "step": "10 ms",
        "integrator": integrator,
        "joints": { "shoulder": { "stiffness": 900, "rest_angle": 0.5 } },
        "modes": { "boom": { "frequency": 1, "angular": [0, 0, 1] } },
        "mounts": { "hand": { "link": "arm" } },
        "tanks": { "fuel": { "mass": 1 } },
    });
    let settings = Settings {
        threads: 1,
        ..Settings::default()
    };
    let mut machine = Machine::new(flatsat_elements::built_in_kinds(), settings);
    machine
        .create("multibody", "body", options.as_object().unwrap().clone())
        .unwrap();
    machine.create("gyro", "gyro", Default::default()).unwrap();
    machine
        .splice(
            "body.mounts.hand.rate",
            "gyro.rate",
            SpliceOptions::default(),
        )
        .unwrap();
    machine
}

/// The allocations of a run up to `step_count` steps, after two steps that fill the buffers.
fn allocations(integrator: &str, step_count: u64) -> u64 {
    let mut machine = swinging_craft(integrator);
    machine.run_until(2 * STEP, &mut Vec::new()).unwrap();
    let measured = allocation_counter::measure(|| {
        machine
            .run_until(step_count * STEP, &mut Vec::new())
            .unwrap();
    });
    measured.count_total
}

#[test]
fn a_long_run_of_a_multibody_allocates_no_more_than_a_short_one() {
    for integrator in ["rk4", "dormand_prince"] {
        assert_eq!(
            allocations(integrator, 200),
            allocations(integrator, 4),
            "{integrator}"
        );
    }
}
