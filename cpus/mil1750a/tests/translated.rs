//! Each opcode, translated, against the interpreter, on operands that lie mostly at the edges of their ranges.

#![cfg(feature = "translator")]

use flatsat_mil1750a::{Cpu, FlatMemory, LOGICAL_SPACE, Model, Timing, Translator};
use flatsat_translator::{Thresholds, Window};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

const CODE: usize = 0x4321;
const DATA: usize = 0x200;

/// Sets of operands for each instruction, and instructions for each opcode.
const TRIALS: u32 = 200;
const FORMS: u32 = 4;

/// What the translator leaves to the interpreter, and the opcodes that are not assigned.
fn is_translated(opcode: u16) -> bool {
    !matches!(opcode, 0x44..=0x49 | 0x4B..=0x4F | 0x5B | 0x5D | 0x5F | 0x64 | 0x69 | 0x77 | 0x7C | 0x7D | 0x93 | 0x95)
        && !matches!(opcode, 0xAD..=0xAF | 0xBD..=0xBF | 0xCC..=0xCF | 0xDC..=0xDF | 0xEE | 0xEF | 0xF5 | 0xFC..=0xFF)
}

fn operand(rng: &mut TestRng) -> u16 {
    const EDGES: [u16; 12] = [
        0, 0, 0, 1, 0x7F, 0x80, 0x4000, 0x7FFF, 0x8000, 0xBFFF, 0xFF00, 0xFFFF,
    ];
    let [choice, any] = [(); 2].map(|()| rng.next_u32() as u16);
    match choice % 8 {
        0..=2 => EDGES[usize::from(any) % EDGES.len()],
        3 => (any % 70).wrapping_sub(35),
        4 => any & 0xFF00 | (any % 90).wrapping_sub(45) & 0xFF,
        5 => DATA as u16 + any % 8,
        _ => any,
    }
}

#[test]
fn every_opcode_does_what_the_interpreter_does() {
    let rng = &mut TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let (mut words, mut traps) = (vec![0; LOGICAL_SPACE], vec![0; LOGICAL_SPACE]);
    for opcode in 0..=0xFF {
        let mut translated = 0;
        for form in 0..if matches!(opcode, 0x40..=0x43 | 0x4A) {
            16
        } else {
            FORMS
        } {
            let timing = Timing::named(
                Timing::names()
                    .nth(form as usize % Timing::names().count())
                    .unwrap(),
            )
            .unwrap();
            let (model, mut translator) = (
                Model {
                    timing,
                    ..Model::default()
                },
                Translator::default(),
            );
            let fields = match (opcode, rng.next_u32() as u16 & 0xFF) {
                (0x40..=0x43, any) => (form as u16) << 4 | any & 15,
                (0x4A, any) => any & 0xF0 | form as u16,
                (_, any) => any & if form == 0 { 0xF0 } else { 0xFF },
            };
            // A `BPT` ends the run, wherever the instruction leads. It is also the second word of half the forms.
            words.fill(0xFFFF);
            traps.fill(0);
            words[CODE..][..2].copy_from_slice(&[
                opcode << 8 | fields,
                if form % 4 == 3 { 0xFFFF } else { DATA as u16 },
            ]);
            for trial in 0..TRIALS {
                let mut cpu = Cpu {
                    r: [(); 16].map(|()| operand(rng)),
                    ic: CODE as u16,
                    ..Cpu::new(&model, 0)
                };
                (cpu.sw, cpu.pi) = (
                    [1, 2, 4, 9, 10, 12][rng.next_u32() as usize % 6] << 12,
                    (trial % 2 * 0x0800) as u16,
                );
                words[DATA..][..16].fill_with(|| operand(rng));
                // A budget that is not spent on a loop.
                let (mut reference, mut memory, until) = (cpu.clone(), words.clone(), 3_000);
                reference.run(
                    &model,
                    FlatMemory {
                        words: &mut memory,
                        traps: &traps,
                    },
                    until,
                );
                let (before, window) = (
                    cpu.r,
                    &mut Window {
                        units: &mut words,
                        traps: &mut traps,
                        stamp: trial.into(),
                    },
                );
                translated += translator
                    .run(&mut cpu, &model, window, until, &Thresholds::EAGER)
                    .translated;
                assert!(
                    cpu == reference && words == memory,
                    "{:04X} on {before:04X?}:\n{cpu:04X?}\n{reference:04X?}",
                    words[CODE]
                );
            }
        }
        assert!(
            !is_translated(opcode) || translated > u64::from(TRIALS) / 4,
            "{opcode:02X} was translated {translated} times"
        );
    }
}
