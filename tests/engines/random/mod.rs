//! Runs random programs in the interpreter and in the eager translator, and compares every state.
//!
//! The programs rewrite themselves. Between runs of random length they also meet interrupts, DMA,
//! pokes, probes and restores. The environment variable `FLATSAT_PROGRAMS` sets how many programs
//! are tried on each processor.
//!
//! The *eager* translator compiles code to host code the first time that it runs. A `MachinePair`
//! is one computer in each of the two engines, and asserts after each run that they agree. A *poke*
//! sets a variable from outside, and a *probe* logs an instruction or an access.

mod cdp1802;
mod generator;
mod mil1750a;
mod threaded;
mod watched;

use flatsat::kernel::time::Nanos;
use flatsat::kernel::{Addresses, Engine, Interest, Stats};
use rayon::prelude::*;

use self::generator::Generator;
use crate::machine_pair::MachinePair;

const DEFAULT_PROGRAM_COUNT: u64 = 24;

/// How many times each program is disturbed and then run on.
const ROUNDS: u32 = 120;

/// The parts of the test that differ between processors.
trait RandomBoard {
    /// Roughly how many nanoseconds an instruction takes.
    const INSTRUCTION_TIME: u32;

    /// Returns machines with random options, and a random program in memory. The tested one uses
    /// `engine`.
    fn build(engine: Engine, random: &mut Generator) -> MachinePair;

    /// Returns the first byte or word of a random instruction.
    fn random_instruction(random: &mut Generator) -> u16;

    /// Brings the processor back to the start of its program, with random registers.
    fn restart(pair: &mut MachinePair, random: &mut Generator);

    /// Sends a random message to one of the board's ports, such as an interrupt.
    fn send_input(pair: &mut MachinePair, random: &mut Generator);
}

/// Runs for `duration` with a probe on either the instruction at `code_address` or some data.
fn run_with_probe(
    pair: &mut MachinePair,
    random: &mut Generator,
    code_address: u32,
    duration: Nanos,
) {
    let accesses = Interest::Accesses {
        addresses: Addresses::one(random.word().into()),
        reads: random.one_in(2),
        writes: true,
    };
    let (element, interest) = if random.one_in(2) {
        ("cpu", Interest::Instructions(Addresses::one(code_address)))
    } else {
        ("ram", accesses)
    };
    pair.run_with(|machine, log| {
        let element = machine.element(element).unwrap();
        let probe = machine.probe(element, interest.clone(), Vec::new());
        machine.run_until(machine.now() + duration, log).unwrap();
        machine.remove_probe(probe);
    });
}

/// Runs one random program in both engines, and returns the translator's statistics.
fn compare_engines<Board: RandomBoard>(seed: u64) -> Stats {
    let random = &mut Generator::new(seed);
    let mut pair = Board::build(Engine::Eager, random);
    pair.name += &format!(" program {seed}");
    pair.for_both(|machine| machine.prepare().unwrap());
    // A state that one engine saves is restored in both.
    let mut saved_state = pair.reference.state().unwrap();

    for round in 0..ROUNDS {
        let code_address = random.code_address();
        let duration = Nanos::from(1 + random.below(400 * Board::INSTRUCTION_TIME));
        // The first round is always a restart.
        let percentile = if round == 0 { 100 } else { random.below(100) };
        match percentile {
            0..2 => pair.poke(
                &format!("ram.data[{code_address}]"),
                Board::random_instruction(random),
            ),
            2 => saved_state = pair.tested.state().unwrap(),
            3 => pair.for_both(|machine| machine.set_state(&saved_state).unwrap()),
            4 => {
                // About a quarter of the RAM's first twelve blocks become write-protected.
                // Each bit stands for a block, and is set only if it is set in both random numbers.
                let blocks = random.below(0x1000) & random.below(0x1000);
                pair.poke("ram.protected", blocks as u16);
            }
            5..7 => run_with_probe(&mut pair, random, code_address, duration),
            7..15 => {
                let steps = u64::from(1 + random.below(200));
                pair.run_to_instruction(
                    pair.instruction_count() + steps,
                    pair.reference.now() + duration,
                );
            }
            15..40 => Board::send_input(&mut pair, random),
            40..50 => {}
            // A random program soon strays from its code, so half of the rounds bring it back.
            _ => Board::restart(&mut pair, random),
        }
        // Two runs in five are much shorter.
        pair.run_for(duration / random.pick(&[1, 1, 1, 8, 64]));
    }
    pair.finish()
}

/// How many programs to try on each processor.
fn program_count() -> u64 {
    match std::env::var("FLATSAT_PROGRAMS") {
        Ok(count) => count.parse().unwrap(),
        Err(_) => DEFAULT_PROGRAM_COUNT,
    }
}

fn compare_engines_on_many_programs<Board: RandomBoard>() {
    let program_count = program_count();
    let runs: Vec<Stats> = (0..program_count)
        .into_par_iter()
        .map(compare_engines::<Board>)
        .collect();
    let translated: u64 = runs.iter().map(|stats| stats.translated).sum();
    let interpreted: u64 = runs.iter().map(|stats| stats.interpreted).sum();
    let total = translated + interpreted;
    println!("{program_count} programs ran {total} instructions, {translated} of them translated");
    assert!(
        translated > total / 5,
        "too little was translated to prove much"
    );
}

#[test]
fn random_1802_programs_end_alike_in_both_engines() {
    compare_engines_on_many_programs::<cdp1802::Board>();
}

#[test]
fn random_1750a_programs_end_alike_in_both_engines() {
    compare_engines_on_many_programs::<mil1750a::Board>();
}
