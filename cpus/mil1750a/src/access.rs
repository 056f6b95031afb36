//! The three ways in which an instruction reaches memory.
//!
//! [`BoardAccess`] asks the board for each word, and can do anything. The other two are faster:
//! they work straight on [`FlatMemory`], and *decline* an instruction that meets a trap flag or a
//! fault, so that the caller can run that one again through the board.
//!
//! The *board* is everything around the processor. A *trap flag* marks an address that only the
//! board may access, such as a device's. A *fault* is a machine error of the 1750A. The *key* and
//! the *address state* are fields of the status word: the first must fit a page's lock, and the
//! second selects the page registers. Numbers such as 4.5.2 are paragraphs of MIL-STD-1750A.

use crate::bus::{Bus, Fault, FlatMemory, LOGICAL_SPACE};
use crate::cpu::Cpu;
use crate::map::{BLOCK_WORDS, Destination, Reference};
use crate::model::Model;

/// Why an instruction did not run to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The instruction needs the board, and has changed nothing.
    Declined,
    /// The instruction met a fault, and the next instruction follows.
    Aborted,
    /// The instruction with this first word is left to [`crate::system`], and has changed nothing.
    System(u16),
    /// The instruction is a `MOV` with words still to move.
    Unfinished,
}

/// A way to reach memory. Addresses are logical.
pub(crate) trait Access {
    /// Whether this kind of access has no board at hand, and so must decline any instruction that
    /// the board has to know of.
    const DECLINES: bool = true;

    fn read(&mut self, cpu: &mut Cpu, reference: Reference, address: u16) -> Result<u16, Stop>;

    fn write(&mut self, cpu: &mut Cpu, address: u16, value: u16) -> Result<(), Stop>;

    /// Declines if a write to `address` would be declined. An instruction that writes several words
    /// asks this of each before it writes any.
    fn check_write(&mut self, cpu: &Cpu, address: u16) -> Result<(), Stop>;
}

/// Returns the trap flags that leave a reference of this kind to the board.
#[inline(always)]
fn trapping_flags(reference: Reference) -> u16 {
    match reference {
        Reference::Fetch => FlatMemory::TRAP_READ | FlatMemory::TRAP_FETCH,
        Reference::Read => FlatMemory::TRAP_READ,
        Reference::Write => !FlatMemory::TRAP_FETCH,
    }
}

/// Access to flat memory while the memory map changes no address and refuses none.
pub(crate) struct DirectAccess<'a> {
    pub words: &'a mut [u16; LOGICAL_SPACE],
    pub traps: &'a [u16; LOGICAL_SPACE],
}

impl Access for DirectAccess<'_> {
    #[inline(always)]
    fn read(&mut self, _: &mut Cpu, reference: Reference, address: u16) -> Result<u16, Stop> {
        let address = usize::from(address);
        if self.traps[address] & trapping_flags(reference) == 0 {
            Ok(self.words[address])
        } else {
            Err(Stop::Declined)
        }
    }

    #[inline(always)]
    fn write(&mut self, cpu: &mut Cpu, address: u16, value: u16) -> Result<(), Stop> {
        self.check_write(cpu, address)?;
        self.words[usize::from(address)] = value;
        Ok(())
    }

    #[inline(always)]
    fn check_write(&mut self, _: &Cpu, address: u16) -> Result<(), Stop> {
        if self.traps[usize::from(address)] & trapping_flags(Reference::Write) == 0 {
            Ok(())
        } else {
            Err(Stop::Declined)
        }
    }
}

/// For each kind of [`Reference`] and each logical block, the number of the physical block plus
/// one, or [`UNTRANSLATED`].
pub(crate) type BlockCache = [[u16; LOGICAL_SPACE / BLOCK_WORDS as usize]; 3];

/// The entry of a block that has not been looked up yet, or that does not go to main memory.
const UNTRANSLATED: u16 = 0;

pub(crate) const EMPTY_BLOCK_CACHE: BlockCache = [[UNTRANSLATED; _]; _];

/// Access to flat memory through the memory map. It lasts for one run of instructions, in which
/// nothing can change the map, the key or the address state, so its cache stays right.
pub(crate) struct MappedAccess<'a> {
    pub memory: FlatMemory<'a>,
    pub model: &'a Model,
    pub cache: &'a mut BlockCache,
}

/// Returns the cache entry for a logical block. Pages and protection apply to whole blocks, so if
/// the first word goes to main memory, the rest follow it.
#[cold]
#[inline(never)]
fn translate_block(cpu: &Cpu, model: &Model, reference: Reference, block: u16) -> u16 {
    match cpu
        .map
        .translate(model, cpu.sw, reference, block * BLOCK_WORDS)
    {
        Destination::Memory(physical) => (physical / u32::from(BLOCK_WORDS)) as u16 + 1,
        _ => UNTRANSLATED,
    }
}

impl MappedAccess<'_> {
    /// Returns the word of flat memory that a reference goes to, or declines.
    #[inline(always)]
    fn locate(&mut self, cpu: &Cpu, reference: Reference, address: u16) -> Result<&mut u16, Stop> {
        let logical_block = address / BLOCK_WORDS;
        let entry = &mut self.cache[reference as usize][usize::from(logical_block)];
        if *entry == UNTRANSLATED {
            *entry = translate_block(cpu, self.model, reference, logical_block);
        }
        // If the entry is still untranslated, this wraps to a block beyond any memory.
        let physical_block = usize::from(entry.wrapping_sub(1));
        let physical =
            physical_block * usize::from(BLOCK_WORDS) + usize::from(address % BLOCK_WORDS);
        match (
            self.memory.words.get_mut(physical),
            self.memory.traps.get(physical),
        ) {
            (Some(word), Some(flags)) if flags & trapping_flags(reference) == 0 => Ok(word),
            _ => Err(Stop::Declined),
        }
    }
}

impl Access for MappedAccess<'_> {
    #[inline(always)]
    fn read(&mut self, cpu: &mut Cpu, reference: Reference, address: u16) -> Result<u16, Stop> {
        self.locate(cpu, reference, address).copied()
    }

    #[inline(always)]
    fn write(&mut self, cpu: &mut Cpu, address: u16, value: u16) -> Result<(), Stop> {
        *self.locate(cpu, Reference::Write, address)? = value;
        Ok(())
    }

    #[inline(always)]
    fn check_write(&mut self, cpu: &Cpu, address: u16) -> Result<(), Stop> {
        self.locate(cpu, Reference::Write, address)?;
        Ok(())
    }
}

/// Access through the memory map and the board, which never declines.
pub(crate) struct BoardAccess<'a, B> {
    pub bus: &'a mut B,
    pub model: &'a Model,
}

impl<B: Bus> BoardAccess<'_, B> {
    /// Returns the word that a fetch or a read would give, if that would have no other effect.
    #[inline(always)]
    pub fn peek_under(
        &mut self,
        cpu: &Cpu,
        sw: u16,
        reference: Reference,
        address: u16,
    ) -> Option<u16> {
        match cpu.map.translate(self.model, sw, reference, address) {
            Destination::Memory(physical) => self.bus.peek(physical),
            _ => None,
        }
    }

    /// Fetches or reads a word under the key and address state of `sw`. A fault aborts the
    /// instruction.
    #[inline(never)]
    pub fn read_under(
        &mut self,
        cpu: &mut Cpu,
        sw: u16,
        reference: Reference,
        address: u16,
    ) -> Result<u16, Stop> {
        match self.peek_under(cpu, sw, reference, address) {
            Some(word) => Ok(word),
            None => self.read_from_board(cpu, sw, reference, address),
        }
    }

    #[inline(never)]
    fn read_from_board(
        &mut self,
        cpu: &mut Cpu,
        sw: u16,
        reference: Reference,
        address: u16,
    ) -> Result<u16, Stop> {
        let result = match cpu.map.translate(self.model, sw, reference, address) {
            Destination::Memory(physical) => self.bus.read(physical),
            Destination::StartupRom(physical) => self.bus.read_startup_rom(physical),
            Destination::Locked | Destination::Protected => Err(self.protection_fault(address, sw)),
        };
        result.map_err(|fault| {
            record_fault(cpu, fault, sw, reference, address);
            Stop::Aborted
        })
    }

    /// Writes a word under the key and address state of `sw`. A wrong key aborts the instruction
    /// (4.5.2.2). After any other fault only this write is lost, and the instruction goes on
    /// (4.5.4).
    pub fn write_under(
        &mut self,
        cpu: &mut Cpu,
        sw: u16,
        address: u16,
        value: u16,
    ) -> Result<(), Stop> {
        let destination = cpu.map.translate(self.model, sw, Reference::Write, address);
        let result = match destination {
            // The start-up ROM overlays only reads.
            Destination::Memory(physical) | Destination::StartupRom(physical) => {
                self.bus.write(physical, value)
            }
            Destination::Locked | Destination::Protected => Err(self.protection_fault(address, sw)),
        };
        if let Err(fault) = result {
            record_fault(cpu, fault, sw, Reference::Write, address);
            if destination == Destination::Locked {
                return Err(Stop::Aborted);
            }
        }
        Ok(())
    }

    /// Tells the board of a reference that the map has refused, and returns its fault.
    fn protection_fault(&mut self, address: u16, sw: u16) -> Fault {
        self.bus.report(Fault::MemoryProtection, address, sw);
        Fault::MemoryProtection
    }
}

/// Puts a failed reference into the fault register and the memory fault status register.
fn record_fault(cpu: &mut Cpu, fault: Fault, sw: u16, reference: Reference, address: u16) {
    cpu.set_faults(fault as u16);
    cpu.map.set_fault_status(sw, reference, address);
}

impl<B: Bus> Access for BoardAccess<'_, B> {
    const DECLINES: bool = false;

    fn read(&mut self, cpu: &mut Cpu, reference: Reference, address: u16) -> Result<u16, Stop> {
        self.read_under(cpu, cpu.sw, reference, address)
    }

    fn write(&mut self, cpu: &mut Cpu, address: u16, value: u16) -> Result<(), Stop> {
        self.write_under(cpu, cpu.sw, address, value)
    }

    fn check_write(&mut self, _: &Cpu, _: u16) -> Result<(), Stop> {
        Ok(())
    }
}
