//! Times a MIL-STD-1553B bus that has eight terminals and no idle time.
//!
//! Criterion's unit of throughput is one simulated microsecond here, so 1 Melem/s is real time.

use criterion::{BatchSize, Criterion, Throughput};
use flatsat::kernel::time::{MICROSECOND, MILLISECOND};
use flatsat::kernel::{Machine, Message, Settings, SpliceOptions};
use flatsat_mil1553::Command;
use serde_json::{Map, json};

const TERMINALS: u8 = 8;
const DURATION: u64 = 200 * MILLISECOND;

/// The time that one word takes on the wire.
const WORD_TIME: u64 = 20 * MICROSECOND;

/// A bus whose controller has enough reads of `words` words queued to fill the whole run.
fn saturated_bus(words: u8) -> Machine {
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
    let request_port = machine.port("controller.request").unwrap();
    // Beside its data, a read has a command word and a status word.
    let message_time = WORD_TIME * (2 + u64::from(words));
    let reads = (DURATION / message_time) as usize;
    for address in (0..TERMINALS).cycle().take(reads) {
        let is_transmit = true;
        let subaddress = 1;
        // A request is a word of flags, here zero, and then the command word.
        let request = u32::from(Command::new(address, is_transmit, subaddress, words).0);
        machine.inject(request_port, Message::burst(&request.to_be_bytes()));
    }
    machine
}

pub fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("saturated 1553 bus");
    group.throughput(Throughput::Elements(DURATION / MICROSECOND));
    for words in [1, 32] {
        group.bench_function(format!("{words} words"), |bencher| {
            // The vector takes the machine's log, which is not needed.
            let run = |machine: &mut Machine| machine.run_until(DURATION, &mut Vec::new()).unwrap();
            bencher.iter_batched_ref(|| saturated_bus(words), run, BatchSize::PerIteration);
        });
    }
}
