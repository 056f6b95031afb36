//! How many cycles of the clock each instruction takes. The standard leaves that to each computer (3.15).
//!
//! An instruction has a base time, and an extra time for each word that it moves, each place that it shifts, or a
//! branch that it takes. Its slot in the table is its opcode, or follows from its opcode extension.

mod chips;

use chips::{CHIPS, INSTRUCTIONS};

pub(crate) const BEX: u16 = 0x77;
pub(crate) const MOV: u16 = 0x93;
const NOP: u16 = 0xFF;
pub(crate) const BASE_INDEXED: u16 = 0x100;
pub(crate) const IMMEDIATE: u16 = 0x110;
const SLOTS: usize = 0x120;

/// Below this, an instruction has an opcode for each of the four base registers (4.2.3).
const BASE_RELATIVE_END: u16 = 0x40;

/// One million instructions a second at 10 MHz.
const UNIFORM: &str = "uniform";
const UNIFORM_CYCLES: u16 = 10;
const UNIFORM_CYCLES_A_WORD: u16 = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timing {
    base: [u32; SLOTS],
    extra: [u32; SLOTS],
    shortest: u64,
}

impl Default for Timing {
    fn default() -> Self {
        Self::with(|mnemonic, _| {
            let moves_words = ["LM", "STM", "POPM", "PSHM", "MOV"].contains(&mnemonic);
            (
                UNIFORM_CYCLES,
                if moves_words {
                    UNIFORM_CYCLES_A_WORD
                } else {
                    0
                },
            )
        })
    }
}

impl Timing {
    /// The names of the tables, the default first.
    pub fn names() -> impl Iterator<Item = &'static str> {
        [UNIFORM].into_iter().chain(CHIPS)
    }

    pub fn named(name: &str) -> Option<Self> {
        let chip = CHIPS.iter().position(|&chip| chip == name);
        chip.map(|chip| Self::with(|_, times| times[chip]))
            .or_else(|| (name == UNIFORM).then(Self::default))
    }

    /// The fewest cycles that any instruction takes.
    #[inline]
    pub fn shortest(&self) -> u64 {
        self.shortest
    }

    pub fn mnemonics() -> impl Iterator<Item = &'static str> {
        INSTRUCTIONS.iter().map(|&(mnemonic, ..)| mnemonic)
    }

    /// Changes one instruction's times, or gives `None` if there is no such instruction. So that time always
    /// moves on, no base time is less than a cycle, nor is a word of `MOV`.
    pub fn set(&mut self, mnemonic: &str, base: u16, extra: Option<u16>) -> Option<()> {
        let &(_, slot, _) = INSTRUCTIONS
            .iter()
            .find(|(name, ..)| name.eq_ignore_ascii_case(mnemonic))?;
        self.fill(slot, (base, extra.unwrap_or(self.extra(slot) as u16)));
        Some(())
    }

    fn with(times: impl Fn(&str, &[(u16, u16)]) -> (u16, u16)) -> Self {
        let mut timing = Self {
            base: [0; SLOTS],
            extra: [0; SLOTS],
            shortest: 1,
        };
        for (mnemonic, slot, chips) in INSTRUCTIONS {
            timing.fill(*slot, times(mnemonic, chips));
        }
        timing
    }

    fn fill(&mut self, slot: u16, (base, extra): (u16, u16)) {
        let first = usize::from(slot);
        let slots = first..first + if slot < BASE_RELATIVE_END { 4 } else { 1 };
        self.base[slots.clone()].fill(base.max(1).into());
        self.extra[slots].fill(extra.max((slot == MOV).into()).into());
        self.shortest = self
            .base
            .iter()
            .copied()
            .filter(|&cycles| cycles != 0)
            .min()
            .map_or(1, u64::from);
    }

    /// It is 0 for an opcode that has extensions, whose own slots hold their times.
    #[inline(always)]
    pub(crate) fn base(&self, slot: u16) -> u32 {
        self.base[usize::from(slot)]
    }

    #[inline(always)]
    pub(crate) fn extra(&self, slot: u16) -> u32 {
        self.extra[usize::from(slot)]
    }

    /// For an instruction that is illegal or meets a fault.
    #[inline(always)]
    pub(crate) fn aborted(&self) -> u32 {
        self.base(NOP)
    }
}
