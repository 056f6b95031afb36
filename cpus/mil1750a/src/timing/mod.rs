//! How many cycles of the clock each instruction takes. MIL-STD-1750A leaves that to each computer
//! (3.15).
//!
//! An instruction has a *base* time, and an *extra* time for each word that it moves, each place
//! that it shifts, or a branch that it takes. Its *slot* in the table is its opcode. The
//! instructions that share an opcode, and differ in an opcode extension, have slots above 0xFF.

mod chips;

use chips::{CHIPS, INSTRUCTIONS, InstructionTimes};

pub(crate) const BEX_SLOT: u16 = 0x77;
pub(crate) const MOV_SLOT: u16 = 0x93;
const NOP_SLOT: u16 = 0xFF;

/// The first slot of the base relative indexed instructions. Their extension is added to it.
pub(crate) const BASE_INDEXED_SLOTS: u16 = 0x100;

/// The first slot of the immediate instructions. Their extension is added to it.
pub(crate) const IMMEDIATE_SLOTS: u16 = 0x110;

const SLOT_COUNT: usize = 0x120;

/// Below this opcode, an instruction has an opcode for each of the four base registers (4.2.3).
const BASE_RELATIVE_END: u16 = 0x40;
const BASE_REGISTERS: usize = 4;

/// The name of the default table, which gives one million instructions a second at 10 MHz.
const UNIFORM: &str = "uniform";
const UNIFORM_BASE_CYCLES: u16 = 10;
const UNIFORM_CYCLES_PER_WORD: u16 = 4;
const MULTIPLE_WORD_TRANSFERS: [&str; 5] = ["LM", "STM", "POPM", "PSHM", "MOV"];

/// A table of instruction times, in cycles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The base time of each slot, or 0 if the slot has no instruction.
    base: [u32; SLOT_COUNT],
    /// The extra time of each slot.
    extra: [u32; SLOT_COUNT],
    /// The least base time of any instruction.
    shortest: u64,
}

impl Default for Timing {
    /// Returns the table called `uniform`, in which every instruction has the same base time.
    fn default() -> Self {
        Self::from_fn(|instruction| {
            let moves_words = MULTIPLE_WORD_TRANSFERS.contains(&instruction.mnemonic);
            let extra = if moves_words {
                UNIFORM_CYCLES_PER_WORD
            } else {
                0
            };
            (UNIFORM_BASE_CYCLES, extra)
        })
    }
}

impl Timing {
    /// Returns the names of the built-in tables, the default first.
    pub fn names() -> impl Iterator<Item = &'static str> {
        [UNIFORM].into_iter().chain(CHIPS)
    }

    /// Returns the built-in table with one of the [`Timing::names`].
    pub fn named(name: &str) -> Option<Self> {
        if name == UNIFORM {
            return Some(Self::default());
        }
        let chip = CHIPS.iter().position(|&chip_name| chip_name == name)?;
        Some(Self::from_fn(|instruction| {
            instruction.cycles_by_chip[chip]
        }))
    }

    /// Returns the fewest cycles that any instruction takes.
    #[inline]
    pub fn shortest(&self) -> u64 {
        self.shortest
    }

    /// Returns the mnemonics that [`Timing::set`] knows.
    pub fn mnemonics() -> impl Iterator<Item = &'static str> {
        INSTRUCTIONS.iter().map(|instruction| instruction.mnemonic)
    }

    /// Changes one instruction's base time, and its extra time if one is given. Returns `None` if
    /// there is no such instruction.
    ///
    /// So that time always moves on, a base time is at least one cycle, and so is a word of `MOV`.
    pub fn set(&mut self, mnemonic: &str, base: u16, extra: Option<u16>) -> Option<()> {
        let instruction = INSTRUCTIONS
            .iter()
            .find(|instruction| instruction.mnemonic.eq_ignore_ascii_case(mnemonic))?;
        let old_extra = self.extra(instruction.slot) as u16;
        self.set_slot(instruction.slot, base, extra.unwrap_or(old_extra));
        Some(())
    }

    /// Builds a table from a function that returns each instruction's base and extra times.
    fn from_fn(times_of: impl Fn(&InstructionTimes) -> (u16, u16)) -> Self {
        let mut timing = Self {
            base: [0; SLOT_COUNT],
            extra: [0; SLOT_COUNT],
            shortest: 1,
        };
        for instruction in INSTRUCTIONS {
            let (base, extra) = times_of(instruction);
            timing.set_slot(instruction.slot, base, extra);
        }
        timing
    }

    fn set_slot(&mut self, slot: u16, base: u16, extra: u16) {
        let base = base.max(1);
        let extra = if slot == MOV_SLOT {
            extra.max(1)
        } else {
            extra
        };
        let slot_count = if slot < BASE_RELATIVE_END {
            BASE_REGISTERS
        } else {
            1
        };
        let first = usize::from(slot);
        self.base[first..first + slot_count].fill(base.into());
        self.extra[first..first + slot_count].fill(extra.into());

        let base_times = self.base.iter().copied().filter(|&cycles| cycles != 0);
        self.shortest = base_times.min().unwrap_or(1).into();
    }

    /// Returns a slot's base time. That is 0 for an opcode that has extensions, because their own
    /// slots hold their times.
    #[inline(always)]
    pub(crate) fn base(&self, slot: u16) -> u32 {
        self.base[usize::from(slot)]
    }

    /// Returns a slot's extra time for each word, place or taken branch.
    #[inline(always)]
    pub(crate) fn extra(&self, slot: u16) -> u32 {
        self.extra[usize::from(slot)]
    }

    /// Returns the time of an instruction that is illegal or meets a fault, which is that of `NOP`.
    #[inline(always)]
    pub(crate) fn aborted(&self) -> u32 {
        self.base(NOP_SLOT)
    }
}
