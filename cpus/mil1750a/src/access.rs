//! The three ways in which an instruction reaches memory: directly, through the map, or through the board.

use crate::bus::{Bus, Fault, FlatMemory, LOGICAL_SPACE};
use crate::cpu::Cpu;
use crate::map::{BLOCK, Destination, Reference};
use crate::model::Model;

/// Why an instruction did not run to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// It needs the board, and has changed nothing.
    Declined,
    /// It met a fault, and the next instruction follows.
    Aborted,
    /// It is one that [`crate::system`] runs, and has changed nothing.
    System(u16),
    /// It is a `MOV` with words still to move.
    Unfinished,
}

pub(crate) type Outcome<T = ()> = Result<T, Stop>;

pub(crate) trait Access {
    /// Whether it declines whatever the board must know of.
    const DECLINES: bool = true;

    fn read(&mut self, cpu: &mut Cpu, reference: Reference, address: u16) -> Outcome<u16>;
    fn write(&mut self, cpu: &mut Cpu, address: u16, value: u16) -> Outcome;
    /// Declines if a write would, so that an instruction that writes several words can ask first.
    fn reserve(&mut self, cpu: &Cpu, address: u16) -> Outcome;
}

/// For when the map changes no address and refuses none.
pub(crate) struct Direct<'a> {
    pub words: &'a mut [u16; LOGICAL_SPACE],
    pub traps: &'a [u16; LOGICAL_SPACE],
}

impl Access for Direct<'_> {
    #[inline(always)]
    fn read(&mut self, _: &mut Cpu, _: Reference, address: u16) -> Outcome<u16> {
        let at = usize::from(address);
        if self.traps[at] & FlatMemory::TRAP_READ == 0 {
            Ok(self.words[at])
        } else {
            Err(Stop::Declined)
        }
    }

    #[inline(always)]
    fn write(&mut self, cpu: &mut Cpu, address: u16, value: u16) -> Outcome {
        self.reserve(cpu, address)
            .map(|()| self.words[usize::from(address)] = value)
    }

    #[inline(always)]
    fn reserve(&mut self, _: &Cpu, address: u16) -> Outcome {
        if self.traps[usize::from(address)] == 0 {
            Ok(())
        } else {
            Err(Stop::Declined)
        }
    }
}

/// For each kind of reference and each logical block, the physical block plus one; 0 until it is known.
pub(crate) type Translations = [[u16; LOGICAL_SPACE / BLOCK as usize]; 3];

/// It lasts for one run, in which nothing can change the map, the key or the address state.
pub(crate) struct Mapped<'a> {
    pub memory: FlatMemory<'a>,
    pub model: &'a Model,
    pub translations: &'a mut Translations,
}

/// Where the first word of a block goes to main memory, the rest follow it.
#[cold]
#[inline(never)]
fn translate_block(cpu: &Cpu, model: &Model, reference: Reference, block: u16) -> u16 {
    match cpu.map.translate(model, cpu.sw, reference, block * BLOCK) {
        Destination::Memory(physical) => (physical / u32::from(BLOCK)) as u16 + 1,
        _ => 0,
    }
}

impl Mapped<'_> {
    #[inline(always)]
    fn word(&mut self, cpu: &Cpu, reference: Reference, address: u16) -> Outcome<&mut u16> {
        let known = &mut self.translations[reference as usize][usize::from(address / BLOCK)];
        if *known == 0 {
            *known = translate_block(cpu, self.model, reference, address / BLOCK);
        }
        // A block that the map refuses comes out beyond any memory.
        let physical =
            usize::from(known.wrapping_sub(1)) * usize::from(BLOCK) + usize::from(address % BLOCK);
        let trapping = if reference == Reference::Write {
            u16::MAX
        } else {
            FlatMemory::TRAP_READ
        };
        match (
            self.memory.words.get_mut(physical),
            self.memory.traps.get(physical),
        ) {
            (Some(word), Some(traps)) if traps & trapping == 0 => Ok(word),
            _ => Err(Stop::Declined),
        }
    }
}

impl Access for Mapped<'_> {
    #[inline(always)]
    fn read(&mut self, cpu: &mut Cpu, reference: Reference, address: u16) -> Outcome<u16> {
        self.word(cpu, reference, address).copied()
    }

    #[inline(always)]
    fn write(&mut self, cpu: &mut Cpu, address: u16, value: u16) -> Outcome {
        self.word(cpu, Reference::Write, address)
            .map(|word| *word = value)
    }

    #[inline(always)]
    fn reserve(&mut self, cpu: &Cpu, address: u16) -> Outcome {
        self.word(cpu, Reference::Write, address).map(drop)
    }
}

pub(crate) struct Board<'a, B> {
    pub bus: &'a mut B,
    pub model: &'a Model,
}

impl<B: Bus> Board<'_, B> {
    /// Makes a reference under the key and address state of `sw`; only a write uses `value`.
    ///
    /// A read that fails aborts the instruction, as does a wrong key (4.5.2.2). Any other write that fails is
    /// lost alone (4.5.4).
    pub fn refer(
        &mut self,
        cpu: &mut Cpu,
        sw: u16,
        reference: Reference,
        address: u16,
        value: u16,
    ) -> Outcome<u16> {
        let destination = cpu.map.translate(self.model, sw, reference, address);
        let result = match destination {
            Destination::Memory(at) if reference == Reference::Write => {
                self.bus.write(at, value).map(|()| value)
            }
            Destination::Memory(at) => self.bus.read(at),
            Destination::StartupRom(at) => self.bus.read_startup_rom(at),
            Destination::Locked | Destination::Protected => {
                self.bus.report(Fault::MemoryProtection, address, sw);
                Err(Fault::MemoryProtection)
            }
        };
        result.or_else(|fault| {
            cpu.set_faults(fault as u16);
            cpu.map.note_fault(sw, reference, address);
            let goes_on = reference == Reference::Write && destination != Destination::Locked;
            if goes_on {
                Ok(value)
            } else {
                Err(Stop::Aborted)
            }
        })
    }
}

impl<B: Bus> Access for Board<'_, B> {
    const DECLINES: bool = false;

    fn read(&mut self, cpu: &mut Cpu, reference: Reference, address: u16) -> Outcome<u16> {
        self.refer(cpu, cpu.sw, reference, address, 0)
    }

    fn write(&mut self, cpu: &mut Cpu, address: u16, value: u16) -> Outcome {
        self.refer(cpu, cpu.sw, Reference::Write, address, value)
            .map(drop)
    }

    fn reserve(&mut self, _: &Cpu, _: u16) -> Outcome {
        Ok(())
    }
}
