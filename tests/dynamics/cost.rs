//! What a step may not use: the heap, or the host's mathematics.

use flatsat::kernel::time::MILLISECOND;
use flatsat::kernel::{Machine, Settings, SpliceOptions};
use serde_json::json;

use crate::pair;

/// A body with a joint that keeps meeting its stop, a mode, a tank, and a gyro.
fn allocations(integrator: &str, steps: u64) -> u64 {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, pair("revolute")).unwrap();
    let options = json!({
        "urdf": file.path(), "integrator": integrator, "mounts": { "m": { "link": "arm" } }, "tanks": { "t": { "mass": 1 } },
        "joints": { "j": { "stiffness": 900, "rest_angle": 0.5 } }, "modes": { "m": { "frequency": 1, "angular": [0, 0, 1] } },
    });
    let mut settings = Settings::default();
    settings.threads = 1;
    let mut machine = Machine::new(flatsat::built_in_kinds(), settings);
    machine
        .create("multibody", "sc", options.as_object().unwrap().clone())
        .unwrap();
    machine.create("gyro", "gyro", Default::default()).unwrap();
    machine
        .splice("sc.mounts.m.rate", "gyro.rate", SpliceOptions::default())
        .unwrap();
    machine
        .run_until(20 * MILLISECOND, &mut Vec::new())
        .unwrap();
    allocation_counter::measure(|| {
        _ = machine
            .run_until(steps * 10 * MILLISECOND, &mut Vec::new())
            .unwrap()
    })
    .count_total
}

#[test]
fn a_step_allocates_nothing() {
    for integrator in ["rk4", "dormand_prince"] {
        assert_eq!(
            allocations(integrator, 200),
            allocations(integrator, 4),
            "{integrator}"
        );
    }
}

/// Common hosts round some in a hundred of these otherwise.
#[test]
fn rotations_have_the_bits_of_libm() {
    for angle in (0..10_000).map(|step| f64::from(step) * 0.001) {
        let column = glam::DMat3::from_rotation_z(angle).x_axis;
        assert_eq!((column.y, column.x), libm::sincos(angle));
    }
}
