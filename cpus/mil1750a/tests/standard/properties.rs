//! Random memory, run as code from random states.

use flatsat_mil1750a::{Activity, FlatMemory, Model, Timing};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::Computer;

const COMPUTERS: u8 = 200;

/// Words at the edges of the arithmetic, and commands and instructions that chance would seldom give.
const TELLING: [u16; 24] = [
    0, 1, 0xFFFF, 0x8000, 0x7FFF, 0x4000, 0x007F, 0x0080, 0xFFF0, 0x0020, 0x4810, 0x4820, 0x4910,
    0x2002, 0x2005, 0x200E, 0x4003, 0x4005, 0x400A, 0x5000, 0x5100, 0x5203, 0x7701, 0x7D00,
];

fn word(rng: &mut TestRng) -> u16 {
    if rng.random_ratio(1, 4) {
        TELLING[rng.random_range(..TELLING.len())]
    } else {
        rng.random()
    }
}

fn random_computer(seed: u8) -> (Computer, TestRng) {
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let mut computer = Computer::blank(Model {
        timing: Timing::named(
            Timing::names()
                .nth(usize::from(seed) % Timing::names().count())
                .unwrap(),
        )
        .unwrap(),
        address_states: [0, 0, 2, 16][rng.random_range(..4usize)],
        block_protect: rng.random_ratio(1, 4),
        startup_rom: if rng.random_ratio(1, 4) {
            rng.random_range(..0x2000)
        } else {
            0
        },
        go_timeout: None,
        maintenance_console: rng.random_ratio(1, 8),
    });
    computer.board.memory.fill_with(|| word(&mut rng));
    (computer, rng)
}

fn scramble(Computer { cpu, model, .. }: &mut Computer, rng: &mut TestRng) {
    cpu.resume(0);
    cpu.r.fill_with(|| word(rng));
    (cpu.ic, cpu.mk, cpu.interrupts_enabled) = (word(rng), word(rng), rng.random());
    (cpu.sw, cpu.pi) = if rng.random_ratio(1, 4) {
        (word(rng), word(rng))
    } else {
        (word(rng) & 0xF000, 0)
    };
    cpu.map.protect_ram_enabled = rng.random_ratio(7, 8);
    cpu.map.protect_ram[0].fill_with(|| word(rng) & word(rng) & word(rng));
    if model.address_states == 16 {
        let pages = cpu
            .map
            .instruction_pages
            .iter_mut()
            .chain(&mut cpu.map.operand_pages)
            .flatten();
        pages.for_each(|page| {
            *page = word(rng)
                & if rng.random_ratio(1, 8) {
                    0xFFFF
                } else {
                    0xF01F
                }
        });
    }
}

fn step_until(Computer { cpu, model, board }: &mut Computer, until: u64) {
    while cpu.cycles < until && cpu.activity != Activity::Breakpoint {
        cpu.step(model, board);
    }
}

#[test]
fn no_instruction_in_any_state_panics_or_stops_time() {
    for seed in 0..COMPUTERS {
        let (mut computer, mut rng) = random_computer(seed);
        for _ in 0..300 {
            scramble(&mut computer, &mut rng);
            for _ in 0..50 {
                let cycles = computer.cpu.cycles;
                computer.cpu.step(&computer.model, &mut computer.board);
                assert!(
                    computer.cpu.cycles > cycles || computer.cpu.activity == Activity::Breakpoint,
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn the_fast_path_agrees_with_single_steps_whatever_its_budgets_and_traps() {
    let mut fast_instructions = 0;
    for seed in 0..COMPUTERS {
        let (mut slow, mut rng) = random_computer(seed);
        let mut fast = slow.clone();
        let trap = |_| {
            if rng.random_ratio(1, 16) {
                rng.random_range(1..8)
            } else {
                0
            }
        };
        let traps: Vec<u16> = slow.board.memory.iter().map(trap).collect();
        for _ in 0..100 {
            scramble(&mut slow, &mut rng);
            fast.cpu = slow.cpu.clone();
            let end = slow.cpu.cycles + 1_000;
            step_until(&mut slow, end);
            while fast.cpu.cycles < end && fast.cpu.activity != Activity::Breakpoint {
                let (until, before) = (
                    end.min(fast.cpu.cycles + rng.random_range(..300u64)),
                    fast.cpu.instructions,
                );
                fast.cpu.run(
                    &fast.model,
                    FlatMemory {
                        words: &mut fast.board.memory,
                        traps: &traps,
                    },
                    until,
                );
                fast_instructions += fast.cpu.instructions - before;
                let one_step = until.min(fast.cpu.cycles + 1);
                step_until(&mut fast, one_step);
            }
            assert_eq!(fast.cpu, slow.cpu, "seed {seed}");
        }
        assert!(fast.board == slow.board, "seed {seed}");
    }
    assert!(
        fast_instructions > 50_000,
        "only {fast_instructions} instructions took the fast path"
    );
}
