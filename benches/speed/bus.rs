//! A 1553 bus with no idle time, and eight terminals. An element of throughput is a simulated microsecond.

use criterion::{BatchSize, Criterion, Throughput};
use flatsat::kernel::time::{MICROSECOND, MILLISECOND};
use flatsat::kernel::{Machine, Message, Settings, SpliceOptions};
use flatsat_mil1553::Command;
use serde_json::{Map, json};

const TERMINALS: u8 = 8;
const DURATION: u64 = 200 * MILLISECOND;

/// A controller with more reads of `words` words waiting than it has time for.
fn saturated(words: u8) -> Machine {
    let mut machine = Machine::new(flatsat::built_in_kinds(), Settings::default());
    machine.create("mil1553_bus", "bus", Map::new()).unwrap();
    machine
        .create("mil1553_controller", "controller", Map::new())
        .unwrap();
    machine
        .splice("bus.stubs", "controller.bus", SpliceOptions::default())
        .unwrap();
    for address in 0..TERMINALS {
        let options = Map::from_iter([("address".into(), json!(address))]);
        machine
            .create("mil1553_terminal", &format!("rt{address}"), options)
            .unwrap();
        machine
            .splice(
                "bus.stubs",
                &format!("rt{address}.bus"),
                SpliceOptions::default(),
            )
            .unwrap();
    }
    let (port, message_time) = (
        machine.port("controller.request").unwrap(),
        20 * MICROSECOND * (2 + u64::from(words)),
    );
    for address in (0..TERMINALS)
        .cycle()
        .take((DURATION / message_time) as usize)
    {
        machine.inject(
            port,
            Message::burst(&u32::from(Command::new(address, true, 1, words).0).to_be_bytes()),
        );
    }
    machine
}

pub fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("saturated 1553 bus");
    group.throughput(Throughput::Elements(DURATION / MICROSECOND));
    for words in [1, 32] {
        group.bench_function(format!("{words} words"), |bencher| {
            let run = |machine: &mut Machine| machine.run_until(DURATION, &mut Vec::new()).unwrap();
            bencher.iter_batched_ref(|| saturated(words), run, BatchSize::PerIteration);
        });
    }
}
