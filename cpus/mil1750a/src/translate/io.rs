//! Emits the host code that reaches devices: `XIO` (MIL-STD-1750A, 5.1), and the loads and stores
//! of devices that are mapped into memory.
//!
//! A method that returns `None` leaves the instruction to the interpreter. So does `give_up_if`,
//! but only when its condition holds as the code runs.

use std::mem::offset_of;

use flatsat_translator::Width::I16;

use super::InstructionTranslator;
use crate::cpu::Cpu;
use crate::status_word::PROCESSOR_STATE;

/// The bit of an `XIO` command that makes it one for input.
const IS_INPUT: u16 = 0x8000;

/// A command that has neither of these bits is always for a device. Any other may be one that the
/// processor carries out itself.
const MAY_BE_INTERNAL: u16 = 0x6000;

impl InstructionTranslator<'_, '_> {
    /// XIO: reads a device into RA, or writes RA to one.
    pub(super) fn input_or_output(&mut self) -> Option<()> {
        let emitter = self.emitter;
        let second_word = self.fetch()?.known()? as u16;
        if second_word & MAY_BE_INTERNAL != 0 {
            return None;
        }
        // The instruction is privileged.
        let status_word = emitter.state(I16, offset_of!(Cpu, sw));
        emitter.give_up_if(status_word & i64::from(PROCESSOR_STATE));
        // An index register might turn the command into another kind.
        let command = self.add_index(self.constant(second_word));
        let changed_bits = command ^ i64::from(second_word);
        emitter.give_up_if(changed_bits & i64::from(IS_INPUT | MAY_BE_INTERNAL));

        let address = command & i64::from(!IS_INPUT);
        if second_word & IS_INPUT != 0 {
            self.set_register(self.word.ra(), emitter.input(address, I16));
        } else {
            emitter.output(address, self.register(self.word.ra()));
        }
        Some(())
    }

    /// Whether the instruction's operand in memory is one word, which it either reads or writes,
    /// and after which it cannot be left to the interpreter. Only such an access can reach a device
    /// from translated code.
    pub(super) fn may_reach_device(&self) -> bool {
        matches!(
            self.word.opcode(),
            // LB, STB.
            0x00..=0x03 | 0x08..=0x0B
            // TB, TBI.
            | 0x56 | 0x58
            // L, LI.
            | 0x80 | 0x84
            // ST, STC, STCI, STI.
            | 0x90..=0x92 | 0x94
            // OR, AND, XOR, C.
            | 0xE0 | 0xE2 | 0xE4 | 0xF0
        )
    }
}
