//! A processor as a debugger sees it: its program's addresses, and the instructions there.

use std::collections::BTreeMap;

use flatsat_cpu_common::disassembler::Instruction;

use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_executive::subscriptions::Hit;
use flatsat_executive::symbols::Listing;
use flatsat_executive::{Craft, Simulation};
use flatsat_formats::image::Cpu;
use flatsat_kernel::{ElementId, Machine, Occurrence};

/// Addresses that a program can use, on either processor.
pub const ADDRESSES: u32 = 1 << 16;

/// It reads the craft as it stands, and never disturbs it.
#[derive(Clone, Copy)]
pub struct Processor<'a> {
    machine: &'a Machine,
    pub name: &'a str,
    pub listing: &'a Listing,
}

impl<'a> Processor<'a> {
    /// `listing` is the processor's own, from [`Craft::directory`].
    pub fn new(craft: &'a Craft, id: ElementId, listing: &'a Listing) -> Self {
        Self {
            machine: &craft.machine,
            name: &craft.machine.elements()[id].name,
            listing,
        }
    }

    /// One of its variables, such as `r[3]`.
    pub fn register(&self, name: &str) -> Option<i64> {
        Some(
            self.machine
                .peek(self.machine.handle(&format!("{}.{name}", self.name)).ok()?)
                .integer(),
        )
    }

    /// The address of the next instruction.
    pub fn pc(&self) -> u32 {
        self.register(if self.listing.cpu == Cpu::Cdp1802 {
            "pc"
        } else {
            "ic"
        })
        .unwrap_or(0) as u32
    }

    /// The memory, and the address there, that a fetch or an operand of the program reaches. `None` for a device,
    /// which cannot be read without disturbing it.
    pub fn locate(&self, address: u32, is_fetch: bool) -> Option<(ElementId, u32)> {
        // MIL-STD-1750A 4.5.2: the address state and the top four bits choose a page register.
        let (table, state) = (
            if is_fetch {
                "instruction_pages"
            } else {
                "operand_pages"
            },
            self.register("sw").unwrap_or(0) & 15,
        );
        let page = self.register(&format!(
            "{table}[{}]",
            16 * state + i64::from(address >> 12)
        ));
        let physical = page.map_or(address, |page| (page as u32 & 0xFF) << 12 | address & 0xFFF);
        let target = self
            .listing
            .target(physical)
            .filter(|_| address < ADDRESSES);
        target.filter(|(element, _)| self.machine.elements()[*element].memory_size().is_some())
    }

    /// The path of the unit that [`Processor::locate`] finds.
    pub fn path(&self, address: u32, is_fetch: bool) -> Option<String> {
        self.locate(address, is_fetch)
            .map(|(memory, at)| format!("{}.data[{at}]", self.machine.elements()[memory].name))
    }

    pub fn read(&self, address: u32, is_fetch: bool) -> Option<u16> {
        Some(
            self.machine
                .peek(self.machine.handle(&self.path(address, is_fetch)?).ok()?)
                .integer() as u16,
        )
    }

    /// What its programs' instructions now are, by address.
    pub fn code(&self) -> BTreeMap<u32, u16> {
        let addresses = self.listing.code().ranges().to_vec().into_iter().flatten();
        addresses
            .take(ADDRESSES as usize)
            .filter_map(|address| Some((address, self.read(address, true)?)))
            .collect()
    }

    /// The first of the addresses that `places` names.
    pub fn address(&self, places: &str) -> Result<u32> {
        let first = self
            .listing
            .addresses(places)?
            .ranges()
            .first()
            .map(|range| range.start);
        first
            .filter(|&address| address < ADDRESSES)
            .ok_or_else(|| Error::new("a program's last address is 0xFFFF"))
    }

    /// The start of the instruction before `address`. Only source can tell where 1802 instructions start.
    pub fn previous(&self, address: u32) -> Option<u32> {
        let fits = |start: &u32| {
            self.decode(*start)
                .is_some_and(|(it, _)| start + it.length as u32 == address)
        };
        let is_statement = |start: &u32| {
            self.listing
                .programs
                .iter()
                .any(|it| it.statements.contains_key(start))
        };
        let starts = || (address.saturating_sub(3)..address).filter(fits);
        starts().find(is_statement).or(starts().next())
    }

    /// The instruction at an address, with its units.
    pub fn decode(&self, address: u32) -> Option<(Instruction, Vec<u16>)> {
        let mut units: Vec<_> = (address..address.saturating_add(3))
            .map_while(|address| self.read(address, true))
            .collect();
        let instruction = decode(self.listing, address, &units)?;
        units.truncate(instruction.length);
        Some((instruction, units))
    }
}

/// Gives `action` a processor to look at.
pub fn inspect<T>(
    simulation: &Simulation,
    id: ElementId,
    action: impl FnOnce(Processor) -> Result<T>,
) -> Result<T> {
    let craft = &simulation.craft;
    let directory = craft.directory();
    let Some(listing) = directory.listings.get(&id) else {
        refuse!("the craft has no such processor")
    };
    action(Processor::new(craft, id, listing))
}

/// The instruction with which `units` start, with a label for any address that has one.
pub fn decode(listing: &Listing, address: u32, units: &[u16]) -> Option<Instruction> {
    let mut instruction = match listing.cpu {
        Cpu::Cdp1802 => {
            let bytes: Vec<_> = units.iter().map(|&unit| unit as u8).collect();
            flatsat_cdp1802::disassembler::instruction(address as u16, &bytes)
        }
        Cpu::Mil1750a => flatsat_mil1750a::disassembler::instruction(address as u16, units),
    }?;
    if let Some((name, 0)) = instruction.target.and_then(|target| listing.label(target)) {
        instruction.operand = format!("{} <{name}>", instruction.operand);
    }
    Some(instruction)
}

/// The instruction that a hit is on, unless its processor is paged.
pub fn instruction_of(hit: &Hit) -> Option<Instruction> {
    let Occurrence::Instruction { address, code, .. } = hit.occurrence else {
        return None;
    };
    decode(hit.directory.listings.get(&hit.element)?, address, &code?)
}
