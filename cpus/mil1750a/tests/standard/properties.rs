//! Property tests, which run random memory as code from random states.
//!
//! The 1750A has two ways to run. `step` goes through the board's bus. `run` works straight on an
//! array, *flat memory*, and stops at any address that has *trap flags*.

use flatsat_mil1750a::{Activity, FlatMemory, Model, Timing};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::computer::Computer;

/// How many random computers each test tries.
const SEEDS: u8 = 200;

/// Words that are worth trying more often than chance would give them.
#[rustfmt::skip]
const INTERESTING_WORDS: [u16; 24] = [
    // The limits of integers and exponents, and the address of the interrupt vectors.
    0, 1, 0xFFFF, 0x8000, 0x7FFF, 0x4000, 0x007F, 0x0080, 0xFFF0, 0x0020,
    // XIO and VIO.
    0x4810, 0x4820, 0x4910,
    // The commands ENBL, SPI, WSW, MPEN, DSUR, OTA, LMP, WIPR and WOPR.
    0x2002, 0x2005, 0x200E, 0x4003, 0x4005, 0x400A, 0x5000, 0x5100, 0x5203,
    // BEX and LST.
    0x7701, 0x7D00,
];

fn seeded_rng(seed: u8) -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32])
}

fn pick<T: Copy>(choices: &[T], rng: &mut TestRng) -> T {
    choices[rng.random_range(..choices.len())]
}

fn random_word(rng: &mut TestRng) -> u16 {
    if rng.random_ratio(1, 4) {
        pick(&INTERESTING_WORDS, rng)
    } else {
        rng.random()
    }
}

/// Returns a computer with random options and random memory.
fn random_computer(rng: &mut TestRng) -> Computer {
    let timing_names: Vec<_> = Timing::names().collect();
    let has_startup_rom = rng.random_ratio(1, 4);
    let mut computer = Computer::blank(Model {
        timing: Timing::named(pick(&timing_names, rng)).unwrap(),
        address_states: pick(&[0, 0, 2, 16], rng),
        block_protect: rng.random_ratio(1, 4),
        startup_rom: if has_startup_rom {
            rng.random_range(..0x2000)
        } else {
            0
        },
        go_timeout: None,
        maintenance_console: rng.random_ratio(1, 8),
    });
    computer.board.memory.fill_with(|| random_word(rng));
    computer
}

/// Puts the processor in a random state. Most states let it run for a while without a fault.
fn randomize_state(computer: &mut Computer, rng: &mut TestRng) {
    const CONDITION_STATUS: u16 = 0xF000;
    let cpu = &mut computer.cpu;
    let now = 0;
    cpu.resume(now);
    cpu.r.fill_with(|| random_word(rng));
    cpu.ic = random_word(rng);
    cpu.mk = random_word(rng);
    cpu.interrupts_enabled = rng.random();
    if rng.random_ratio(1, 4) {
        cpu.sw = random_word(rng);
        cpu.pi = random_word(rng);
    } else {
        cpu.sw = random_word(rng) & CONDITION_STATUS;
        cpu.pi = 0;
    }

    // About one block in eight is protected.
    cpu.map.protect_ram_enabled = rng.random_ratio(7, 8);
    cpu.map.protect_ram[0].fill_with(|| random_word(rng) & random_word(rng) & random_word(rng));

    if computer.model.address_states == 16 {
        // Most pages keep their random lock, but are not protected and lie in memory that exists.
        const LOCK_AND_EXISTING_PAGE: u16 = 0xF01F;
        for groups in [&mut cpu.map.instruction_pages, &mut cpu.map.operand_pages] {
            for page_register in groups.as_flattened_mut() {
                *page_register = random_word(rng);
                if rng.random_ratio(7, 8) {
                    *page_register &= LOCK_AND_EXISTING_PAGE;
                }
            }
        }
    }
}

/// Returns trap flags for `size` words, of which about one in 16 has any.
fn random_traps(size: usize, rng: &mut TestRng) -> Vec<u16> {
    let mut traps = vec![0; size];
    for flags in &mut traps {
        if rng.random_ratio(1, 16) {
            // The lowest flag traps reads, and any flag traps writes.
            *flags = rng.random_range(1..8);
        }
    }
    traps
}

fn can_run_before(computer: &Computer, cycle: u64) -> bool {
    computer.cpu.cycles < cycle && computer.cpu.activity != Activity::Breakpoint
}

fn step_until(computer: &mut Computer, end: u64) {
    while can_run_before(computer, end) {
        computer.cpu.step(&computer.model, &mut computer.board);
    }
}

/// Runs on flat memory up to cycle `end`, in slices of random length, and steps through the board
/// wherever that stops. Returns how many instructions ran on flat memory.
fn run_until(computer: &mut Computer, traps: &[u16], end: u64, rng: &mut TestRng) -> u64 {
    let mut fast_instructions = 0;
    while can_run_before(computer, end) {
        let slice_end = end.min(computer.cpu.cycles + rng.random_range(..300u64));
        let instructions_before = computer.cpu.instructions;
        let memory = FlatMemory {
            words: &mut computer.board.memory,
            traps,
        };
        computer.cpu.run(&computer.model, memory, slice_end);
        fast_instructions += computer.cpu.instructions - instructions_before;
        if can_run_before(computer, slice_end) {
            computer.cpu.step(&computer.model, &mut computer.board);
        }
    }
    fast_instructions
}

#[test]
fn no_instruction_in_any_state_panics_or_stops_time() {
    for seed in 0..SEEDS {
        let mut rng = seeded_rng(seed);
        let mut computer = random_computer(&mut rng);
        for _ in 0..300 {
            randomize_state(&mut computer, &mut rng);
            let Computer { cpu, model, board } = &mut computer;
            for _ in 0..50 {
                let cycles_before = cpu.cycles;
                cpu.step(model, board);
                let is_stopped = cpu.activity == Activity::Breakpoint;
                assert!(cpu.cycles > cycles_before || is_stopped, "seed {seed}");
            }
        }
    }
}

#[test]
fn running_on_flat_memory_agrees_with_single_steps_whatever_its_budgets_and_traps() {
    let mut fast_instructions = 0;
    for seed in 0..SEEDS {
        let mut rng = seeded_rng(seed);
        let mut stepped = random_computer(&mut rng);
        let mut running = stepped.clone();
        let traps = random_traps(stepped.board.memory.len(), &mut rng);
        for _ in 0..100 {
            randomize_state(&mut stepped, &mut rng);
            running.cpu = stepped.cpu.clone();
            let end = stepped.cpu.cycles + 1_000;
            step_until(&mut stepped, end);
            fast_instructions += run_until(&mut running, &traps, end, &mut rng);
            assert_eq!(running.cpu, stepped.cpu, "seed {seed}");
        }
        assert!(running.board == stepped.board, "seed {seed}");
    }
    // This only guards against a test that compares stepping with stepping, as it would if traps or
    // faults kept nearly all instructions off flat memory. The exact number does not matter.
    assert!(
        fast_instructions > 50_000,
        "only {fast_instructions} instructions ran on flat memory"
    );
}
