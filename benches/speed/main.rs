//! Criterion benchmarks of the kernel, a processor and a bus. Each group holds the cases of one
//! ratio that docs/performance.md states.

mod bus;
mod core;
mod rendezvous;

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use flatsat::kernel::{Machine, Settings, SpliceOptions, Value};
use serde_json::{Map, json};

/// The bytes of one of the 1802 benchmark programs, from address 0.
fn assemble_program(source: &str) -> Vec<u8> {
    use flatsat_cdp1802::assembler::{Source, assemble};
    let source = Source {
        file: "benchmark.asm".into(),
        text: source.into(),
    };
    let assembly = assemble(&source, &Default::default(), &mut |_, _| {
        Err("no includes".into())
    })
    .unwrap();
    let mut bytes = vec![0; 1 << 16];
    for segment in assembly.segments {
        for (byte, unit) in bytes[segment.address as usize..]
            .iter_mut()
            .zip(segment.units)
        {
            *byte = unit as u8;
        }
    }
    bytes
}

/// Unconnected 1802s, each with one of `programs` in its own RAM.
fn boards(settings: Settings, programs: &[&[u8]]) -> Machine {
    let mut machine = Machine::new(flatsat::built_in_kinds(), settings);
    for (number, program) in programs.iter().enumerate() {
        machine
            .create("cdp1802", &format!("cpu{number}"), Map::new())
            .unwrap();
        machine
            .create(
                "ram",
                &format!("ram{number}"),
                Map::from_iter([("size".into(), json!(65536))]),
            )
            .unwrap();
        machine
            .splice(
                &format!("cpu{number}.memory"),
                &format!("ram{number}.bus"),
                SpliceOptions::default(),
            )
            .unwrap();
        let contents = Value::List(program.iter().map(|&byte| byte.into()).collect());
        machine
            .poke(
                machine.handle(&format!("ram{number}.data")).unwrap(),
                contents,
            )
            .unwrap();
    }
    machine.prepare().unwrap();
    machine
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = bus::bench, core::bench, rendezvous::bench
}
criterion_main!(benches);
