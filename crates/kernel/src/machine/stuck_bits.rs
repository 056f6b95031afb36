//! Making bits of a memory stick, and freeing them. Both are inputs, which a replay does again.
//!
//! To *poke* a variable is to set it from outside the craft. A *unit* is what one address holds: a
//! byte or a 16-bit word.

use flatsat_base::{Result, refuse};

use super::{Input, Machine};
use crate::access::unit_bits;
use crate::addresses::Addresses;
use crate::cell::StuckBit;
use crate::element::ElementId;
use crate::variable::Handle;

/// The most addresses at which one input can make a bit stick, since each of them may be poked.
const MAX_STUCK_ADDRESSES: usize = 1 << 16;

impl Machine {
    /// The stuck bits of an element. Only a memory has any.
    pub fn stuck_bits(&self, element: ElementId) -> &[StuckBit] {
        &self.instance(element).kept.stuck_bits
    }

    /// Checks that [`Machine::stick_bit`] could make `bit` stick at these addresses of `memory`.
    pub fn check_stuck_bit(&self, memory: ElementId, bit: u8, addresses: &Addresses) -> Result<()> {
        self.check_bit(memory, bit, addresses)?;
        let count: usize = addresses.ranges().iter().map(|range| range.len()).sum();
        if !(1..=MAX_STUCK_ADDRESSES).contains(&count) {
            refuse!(
                "one fault can stick a bit at 1 to {MAX_STUCK_ADDRESSES} addresses, not {count}"
            );
        }
        Ok(())
    }

    /// Holds one bit at a level, at some addresses of a memory, against every later write and poke.
    pub fn stick_bit(&mut self, memory: ElementId, mut stuck: StuckBit) -> Result<()> {
        // The ranges may have come from a file, in any order.
        stuck.addresses = stuck.addresses.ranges().iter().cloned().collect();
        self.check_stuck_bit(memory, stuck.bit, &stuck.addresses)?;
        self.act_on_cell(memory, |state, plan, local| {
            state.change_restrictions(plan, local, |kept| kept.stick_bit(stuck.clone()));
        });
        // The units that change are poked, so that whatever watches the memory, or searches its
        // past, sees that change as it sees any other from outside.
        let data = self.handle(&format!("{}.data", self.elements()[memory].name))?;
        for address in stuck.addresses.ranges().iter().cloned().flatten() {
            let handle = Handle {
                index: Some(address),
                ..data
            };
            let unit = self.peek(handle).integer() as u16;
            if stuck.force(unit) != unit {
                self.poke(handle, stuck.force(unit).into())?;
            }
        }
        self.keep_input(|| Input::StickBit(memory, stuck));
        Ok(())
    }

    /// Lets writes change a bit again, at some addresses of a memory. The bit keeps its level until
    /// the next of them.
    pub fn release_bit(&mut self, memory: ElementId, bit: u8, addresses: &Addresses) -> Result<()> {
        self.check_bit(memory, bit, addresses)?;
        self.act_on_cell(memory, |state, plan, local| {
            state.change_restrictions(plan, local, |kept| kept.release_bit(bit, addresses));
        });
        self.keep_input(|| Input::ReleaseBit(memory, bit, addresses.clone()));
        Ok(())
    }

    /// Checks that `memory` is one, and has this bit and these addresses.
    fn check_bit(&self, memory: ElementId, bit: u8, addresses: &Addresses) -> Result<()> {
        let declaration = &self.elements()[memory];
        let name = &declaration.name;
        let Some(storage) = declaration.spec.storage else {
            refuse!("`{name}` is no memory, and only a memory's bits can stick")
        };
        let highest_bit = unit_bits(storage.width) - 1;
        if bit > highest_bit {
            refuse!("an address of `{name}` holds the bits 0 to {highest_bit}, and no bit {bit}");
        }
        let mut ranges = addresses.ranges().iter();
        if ranges.any(|range| range.end > storage.size) {
            let last = storage.size.saturating_sub(1);
            refuse!("the addresses of `{name}` end at 0x{last:X}");
        }
        Ok(())
    }
}
