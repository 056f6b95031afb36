//! Compares each opcode's translation with the interpreter, on operands that lie mostly at the
//! edges of their ranges.
//!
//! A *translation* is the host code that is compiled for a 1750A instruction. The two ways to run
//! it are called *engines*.

#![cfg(feature = "translator")]

use flatsat_mil1750a::{Cpu, FlatMemory, LOGICAL_SPACE, Model, Timing, Translator, interrupt};
use flatsat_translator::{Thresholds, Window};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

// Where the instruction and its operands lie in memory.
const CODE: usize = 0x4321;
const DATA: usize = 0x200;
const LAST_ADDRESS: u16 = 0xFFFF;

/// How many sets of operands are tried on each instruction.
const TRIALS: u32 = 200;

/// The breakpoint instruction. All other memory holds it, so the run ends wherever the instruction
/// leads.
const BPT: u16 = 0xFFFF;

/// The cycle at which a run ends, if the instruction loops.
const LAST_CYCLE: u64 = 3_000;

/// Returns whether the translator should take an opcode.
fn is_translated(opcode: u16) -> bool {
    // XIO, which needs a device; VIO, BIF, BEX, LSTI, LST, MOV, and BPT with NOP.
    let is_interpreted = matches!(
        opcode,
        0x48 | 0x49 | 0x4F | 0x77 | 0x7C | 0x7D | 0x93 | 0xFF
    );
    let is_unassigned = matches!(
        opcode,
        0x44..=0x47 | 0x4B..=0x4E | 0x5B | 0x5D | 0x5F | 0x64 | 0x69 | 0x95 | 0xAD..=0xAF
            | 0xBD..=0xBF | 0xCC..=0xCF | 0xDC..=0xDF | 0xEE | 0xEF | 0xF5 | 0xFC..=0xFE
    );
    !is_interpreted && !is_unassigned
}

/// Returns some first words with `opcode`. If a four-bit extension of it chooses the instruction,
/// there is one for each. Otherwise there are four, of which the first has no index register.
fn first_words(opcode: u16, rng: &mut TestRng) -> Vec<u16> {
    let mut any_field = || rng.random_range(0..16_u16);
    let fields: Vec<u16> = match opcode {
        0x40..=0x43 => (0..16)
            .map(|extension| extension << 4 | any_field())
            .collect(),
        0x4A => (0..16)
            .map(|extension| any_field() << 4 | extension)
            .collect(),
        _ => {
            let mut fields = vec![any_field() << 4];
            fields.resize_with(4, || any_field() << 4 | any_field());
            fields
        }
    };
    fields
        .into_iter()
        .map(|fields| opcode << 8 | fields)
        .collect()
}

fn pick(choices: &[u16], rng: &mut TestRng) -> u16 {
    choices[rng.random_range(..choices.len())]
}

fn random_operand(rng: &mut TestRng) -> u16 {
    const EDGES: [u16; 12] = [
        0, 0, 0, 1, 0x7F, 0x80, 0x4000, 0x7FFF, 0x8000, 0xBFFF, 0xFF00, 0xFFFF,
    ];
    match rng.random_range(0..8) {
        0..=2 => pick(&EDGES, rng),
        // The count of a shift.
        3 => rng.random_range(-35..35_i16) as u16,
        // The second word of a float, with a moderate exponent.
        4 => u16::from_be_bytes([rng.random(), rng.random_range(-45..45_i8) as u8]),
        // The address of another operand.
        5 => DATA as u16 + rng.random_range(0..8),
        _ => rng.random(),
    }
}

/// Returns a processor with random registers, which is about to run the instruction.
fn random_cpu(model: &Model, rng: &mut TestRng) -> Cpu {
    // Each condition status has one sign, with or without the carry.
    const STATUS_WORDS: [u16; 6] = [0x1000, 0x2000, 0x4000, 0x9000, 0xA000, 0xC000];
    let now = 0;
    let mut cpu = Cpu::new(model, now);
    cpu.r.fill_with(|| random_operand(rng));
    cpu.ic = CODE as u16;
    cpu.sw = pick(&STATUS_WORDS, rng);
    // Code is translated differently once an overflow is pending.
    cpu.pi = pick(&[0, interrupt::FIXED_OVERFLOW], rng);
    cpu
}

/// Asserts that both engines agree on an instruction, for many operands. Returns how many times it
/// ran as translated code.
fn compare_engines(instruction: [u16; 2], model: &Model, rng: &mut TestRng) -> u64 {
    let mut memory = vec![BPT; LOGICAL_SPACE];
    memory[CODE..CODE + 2].copy_from_slice(&instruction);
    // These are the flags that make an access to an address leave translated code.
    let mut traps = vec![0; LOGICAL_SPACE];
    let mut translator = Translator::default();
    let mut translated_count = 0;
    for trial in 0..TRIALS {
        let mut cpu = random_cpu(model, rng);
        let registers_before = cpu.r;
        memory[DATA..DATA + 16].fill_with(|| random_operand(rng));

        let mut interpreted_cpu = cpu.clone();
        let mut interpreted_memory = memory.clone();
        interpreted_cpu.run(
            model,
            FlatMemory {
                words: &mut interpreted_memory,
                traps: &traps,
            },
            LAST_CYCLE,
        );

        // A new stamp tells the translator that memory may have changed.
        let mut window = Window {
            units: &mut memory,
            traps: &mut traps,
            stamp: trial.into(),
        };
        let report = translator.run(&mut cpu, model, &mut window, LAST_CYCLE, &Thresholds::EAGER);
        translated_count += report.translated;
        // The translator may stop before an instruction that has always trapped, and so leave it to
        // its caller. After a jump into the random operands, it need not trap this time.
        let flat_memory = FlatMemory {
            words: &mut memory,
            traps: &traps,
        };
        cpu.run(model, flat_memory, LAST_CYCLE);

        assert_eq!(
            cpu, interpreted_cpu,
            "{instruction:04X?} on {registers_before:04X?}"
        );
        assert!(
            memory == interpreted_memory,
            "{instruction:04X?} on {registers_before:04X?}"
        );
    }
    translated_count
}

#[test]
fn every_opcode_does_what_the_interpreter_does() {
    let rng = &mut TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let models: Vec<Model> = Timing::names()
        .map(|name| Model {
            timing: Timing::named(name).unwrap(),
            ..Model::default()
        })
        .collect();
    for opcode in 0..=0xFF {
        let mut translated_count = 0;
        for (index, first_word) in first_words(opcode, rng).into_iter().enumerate() {
            // Every fourth instruction has its operand at the last address, so that an operand of
            // several words wraps around to address 0.
            let second_word = if index % 4 == 3 {
                LAST_ADDRESS
            } else {
                DATA as u16
            };
            let model = &models[index % models.len()];
            translated_count += compare_engines([first_word, second_word], model, rng);
        }
        if is_translated(opcode) {
            // Many trials are rightly left to the interpreter, such as those that overflow. The
            // bound is low, and only shows that the opcode has really run as translated code.
            let enough = u64::from(TRIALS) / 4;
            assert!(
                translated_count > enough,
                "{opcode:02X} was translated {translated_count} times"
            );
        }
    }
}
