//! Stuck bits: bits of a memory that keep one level, whatever is written to them.
//!
//! Users name one as `ADDRESSES.bitN=LEVEL`, such as `cpu[0x4080].bit6=0`, and set and clear it as
//! they do a failure mode. A path with a leading `/` is absolute, and not relative to an assembly
//! that is being built.

use flatsat_base::{Result, refuse};
use flatsat_kernel::{Addresses, ElementId, Machine, Restart, StuckBit};

use super::FailureEntry;
use crate::craft::Craft;
use crate::subscriptions::ranges_text;

/// The parts of `ADDRESSES.bitN[=LEVEL]`.
pub(super) struct StuckText<'a> {
    target: &'a str,
    bit: &'a str,
    level: Option<&'a str>,
}

impl<'a> StuckText<'a> {
    /// Gives `None` for a path of another form, such as `ELEMENT.MODE`.
    pub fn parse(path: &'a str) -> Option<Self> {
        let (target, rest) = path.trim().rsplit_once(".bit")?;
        if let Some((bit, level)) = rest.split_once('=') {
            return Some(Self {
                target,
                bit: bit.trim_end(),
                level: Some(level.trim_start()),
            });
        }
        // Without the brackets, the path could be that of a failure mode called `bit3`.
        target.ends_with(']').then_some(Self {
            target,
            bit: rest,
            level: None,
        })
    }

    pub fn has_level(&self) -> bool {
        self.level.is_some()
    }

    /// The whole text as an absolute path, if it gives a level at a processor's addresses.
    pub fn by_processor(&self, craft: &Craft) -> Option<String> {
        let addresses = craft.processor_addresses(self.target)?;
        Some(format!("{addresses}.bit{}={}", self.bit, self.level?))
    }

    /// Finds the bit in each memory that the addresses reach.
    pub fn resolve(&self, craft: &Craft) -> Result<Vec<MemoryBit>> {
        let Ok(bit) = self.bit.parse() else {
            refuse!(
                "`bit{}` names no bit; bits count from 0, the lowest",
                self.bit
            )
        };
        let level = match self.level {
            None => None,
            Some("0") => Some(false),
            Some("1") => Some(true),
            Some(other) => refuse!("a bit sticks at 0 or at 1, not at `{other}`"),
        };
        let mut bits = Vec::new();
        for (memory, addresses) in self.addresses(craft)? {
            craft.machine.check_stuck_bit(memory, bit, &addresses)?;
            bits.push(MemoryBit {
                memory,
                addresses,
                bit,
                level,
            });
        }
        Ok(bits)
    }

    fn addresses(&self, craft: &Craft) -> Result<Vec<(ElementId, Addresses)>> {
        let target = self.target;
        if let Ok(handle) = craft.handle(target) {
            if !craft.machine.variable(handle).is_contents() {
                refuse!("`{target}` is not in a memory, and only a memory's bits can stick");
            }
            if let Some(address) = handle.index() {
                return Ok(vec![(handle.element(), Addresses::one(address))]);
            }
        }
        craft.addressed(target)
    }
}

/// One bit, at some of one memory's own addresses.
pub(super) struct MemoryBit {
    memory: ElementId,
    addresses: Addresses,
    bit: u8,
    /// The level at which it sticks. That may be left out to clear the failure.
    pub level: Option<bool>,
}

impl MemoryBit {
    /// The absolute path of the bit, with no alias, symbol or level in it.
    pub fn path(&self, machine: &Machine) -> String {
        let name = &machine.elements()[self.memory].name;
        format!(
            "/{name}.data[{}].bit{}",
            ranges_text(&self.addresses),
            self.bit
        )
    }

    pub fn stick(&self, machine: &mut Machine, cleared_by: Option<Restart>) -> Result<()> {
        let stuck = StuckBit {
            bit: self.bit,
            level: self.level == Some(true),
            cleared_by,
            addresses: self.addresses.clone(),
        };
        machine.stick_bit(self.memory, stuck)
    }

    pub fn release(&self, machine: &mut Machine) -> Result<()> {
        machine.release_bit(self.memory, self.bit, &self.addresses)
    }
}

/// The bits of an element that are stuck now, as `failures()` lists them.
pub(super) fn entries(machine: &Machine, element: ElementId) -> Vec<FailureEntry> {
    let name = &machine.elements()[element].name;
    let mut entries = Vec::new();
    for stuck in machine.stuck_bits(element) {
        let level = u8::from(stuck.level);
        for range in stuck.addresses.ranges() {
            let addresses = ranges_text(&Addresses::from_iter([range.clone()]));
            entries.push(FailureEntry {
                path: format!("{name}.data[{addresses}].bit{}={level}", stuck.bit),
                failed: true,
                help: format!("The bit stays at {level}, whatever is written"),
            });
        }
    }
    entries
}
