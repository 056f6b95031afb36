//! Times the 1802 as an element of a craft, in each engine, against its bare interpreter on flat
//! memory. The difference between the two interpreted cases is what the kernel costs.
//!
//! The *kernel* is Flatsat's scheduler, which runs the *elements*, or parts, of an emulated craft.
//! An *engine* is a way of running their code: by interpreting it, or by translating it to host
//! code.

use criterion::{BatchSize, Criterion, Throughput};
use flatsat::kernel::time::SECOND;
use flatsat::kernel::{Engine, Settings};
use flatsat_cdp1802::{ADDRESS_SPACE, Bus, Cpu, FlatMemory};

const PROGRAMS: [(&str, &str); 3] = [
    ("sieve", include_str!("../../tests/data/cdp1802/sieve.asm")),
    ("crc16", include_str!("../../tests/data/cdp1802/crc16.asm")),
    ("calls", include_str!("../../tests/data/cdp1802/calls.asm")),
];

const SECONDS: u64 = 500;

/// At the default clock of 1.6128 MHz, with eight clocks in a machine cycle.
const CYCLES_PER_SECOND: u64 = 201_600;
const CYCLES: u64 = SECONDS * CYCLES_PER_SECOND;

/// RAM with no devices.
struct PlainBus {
    bytes: Vec<u8>,
}

impl Bus for PlainBus {
    fn read(&mut self, address: u16) -> u8 {
        self.bytes[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8) {
        self.bytes[usize::from(address)] = value;
    }

    fn input(&mut self, _: u8) -> u8 {
        0
    }

    fn output(&mut self, _: u8, _: u8) {}
}

pub fn bench(criterion: &mut Criterion) {
    for (name, source) in PROGRAMS {
        let program = crate::assemble_program(source);
        let mut group = criterion.benchmark_group(format!("core/{name}"));
        // Nearly every instruction takes two machine cycles.
        group.throughput(Throughput::Elements(CYCLES / 2));
        for engine in [Engine::Interpreter, Engine::Translator] {
            let settings = Settings {
                engine,
                ..Settings::default()
            };
            group.bench_function(format!("{engine:?}"), |bencher| {
                bencher.iter_batched(
                    || crate::boards(settings, &[&program]),
                    |mut board| board.run_until(SECONDS * SECOND, &mut Vec::new()),
                    BatchSize::PerIteration,
                );
            });
        }
        group.bench_function("core alone", |bencher| {
            bencher.iter(|| {
                let mut cpu = Cpu::default();
                let mut memory = PlainBus {
                    bytes: program.clone(),
                };
                // The first step is the cycle that follows a reset.
                cpu.step(&mut memory);
                let bytes = memory.bytes.first_chunk_mut().unwrap();
                cpu.run(
                    &mut FlatMemory {
                        bytes,
                        // No address is marked as one whose accesses must be seen by a device.
                        traps: &[0; ADDRESS_SPACE],
                    },
                    CYCLES,
                );
                cpu
            });
        });
    }
}
