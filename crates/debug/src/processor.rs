//! A processor as a debugger sees it: its registers, its program's addresses, and the instructions
//! there. All that is particular to one type of processor comes from its [`Architecture`].
//!
//! A *unit* of memory is what one address holds: a byte or a 16-bit word. A [`Reference`] says
//! whether an address is used to fetch an instruction or an operand, as page registers can map the
//! two differently. A *hit* is the record of one watched event, such as an instruction, a write or
//! a message.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use flatsat_base::{Result, refuse};
use flatsat_cpu_common::disassembler::Instruction;
use flatsat_cpu_common::{Architecture, Reference, Registers};
use flatsat_executive::subscriptions::Hit;
use flatsat_executive::symbols::Listing;
use flatsat_executive::{Craft, Simulation};
use flatsat_kernel::{ElementId, Machine, Occurrence};

/// The most addresses of a processor's code that [`Processor::code`] copies.
const MAX_CODE_ADDRESSES: usize = 1 << 22;

/// A view of a processor. It reads the craft as it stands, and never disturbs it.
///
/// Its addresses are logical ones: those that the processor's instructions use.
#[derive(Clone, Copy)]
pub struct Processor<'a> {
    machine: &'a Machine,
    /// The name of the processor's element.
    pub name: &'a str,
    /// The processor's memory map and programs.
    pub listing: &'a Listing,
}

impl<'a> Processor<'a> {
    /// Makes the view of a processor, whose listing comes from [`Craft::directory`].
    pub fn new(craft: &'a Craft, id: ElementId, listing: &'a Listing) -> Self {
        Self {
            machine: &craft.machine,
            name: &craft.machine.elements()[id].name,
            listing,
        }
    }

    /// The type of the processor.
    pub fn architecture(&self) -> &'static dyn Architecture {
        self.listing.architecture
    }

    /// The value of one of the processor's variables, such as `r[3]`.
    pub fn register(&self, name: &str) -> Option<i64> {
        self.peek(&format!("{}.{name}", self.name))
    }

    fn peek(&self, path: &str) -> Option<i64> {
        let handle = self.machine.handle(path).ok()?;
        Some(self.machine.peek(handle).integer())
    }

    /// The address of the next instruction.
    pub fn pc(&self) -> u32 {
        let program_counter = self.architecture().program_counter();
        self.register(program_counter).unwrap_or(0) as u32
    }

    /// Up to `count` addresses from `start` on, as far as the processor has them. `count` is not 0.
    pub fn addresses_from(&self, start: u32, count: u32) -> RangeInclusive<u32> {
        let last = start.saturating_add(count - 1);
        start..=last.min(self.architecture().last_address())
    }

    /// The variable's path, such as `ram.data[5]`, of the unit of memory that an address reaches.
    /// It is `None` for a device, which cannot be read without disturbing it.
    pub fn path(&self, address: u32, reference: Reference) -> Option<String> {
        let architecture = self.architecture();
        if address > architecture.last_address() {
            return None;
        }
        let physical = architecture.physical_address(address, reference, self);
        let (element, element_address) = self.listing.target(physical)?;
        let element = &self.machine.elements()[element];
        element.memory_size()?;
        Some(format!("{}.data[{element_address}]", element.name))
    }

    /// The unit of memory that an address reaches. An instruction is given as the processor would
    /// fetch it, with what any taps on the way do to it.
    pub fn read(&self, address: u32, reference: Reference) -> Option<u16> {
        let mut unit = self.peek(&self.path(address, reference)?)?;
        if reference == Reference::Operand {
            return Some(unit as u16);
        }
        let architecture = self.architecture();
        let physical = architecture.physical_address(address, reference, self);
        // The tap that is nearest to the memory acts first.
        for &(range, tap) in self.listing.taps.iter().rev() {
            let tap = &self.machine.elements()[tap].name;
            if range.translate(physical).is_none() {
                continue;
            }
            unit ^= self.peek(&format!("{tap}.flip"))?;
            if self.peek(&format!("{tap}.drop"))? != 0 {
                unit = 0;
            }
        }
        Some((unit & ((1 << architecture.unit_bits()) - 1)) as u16)
    }

    /// The present contents of the addresses that may hold its programs' instructions.
    pub fn code(&self) -> BTreeMap<u32, u16> {
        let code_addresses = self.listing.possible_code();
        let addresses = code_addresses.ranges().iter().cloned().flatten();
        let mut code = BTreeMap::new();
        for address in addresses.take(MAX_CODE_ADDRESSES) {
            if let Some(unit) = self.read(address, Reference::Instruction) {
                code.insert(address, unit);
            }
        }
        code
    }

    /// The first of the addresses, symbols and source lines that `text` names.
    pub fn address(&self, text: &str) -> Result<u32> {
        let last_address = self.architecture().last_address();
        match self.listing.addresses(text)?.ranges().first() {
            Some(first) if first.start <= last_address => Ok(first.start),
            _ => refuse!("a program's last address is {last_address:#X}"),
        }
    }

    /// The start of the instruction that ends just before `address`.
    ///
    /// Where instructions differ in length, several starts may fit. A start at which the source has
    /// a statement, or at which a symbol stands, is preferred. If there is none, the longest instruction that fits is taken.
    pub fn previous(&self, address: u32) -> Option<u32> {
        let earliest = address.saturating_sub(self.architecture().longest_instruction());
        let mut unconfirmed = None;
        for start in earliest..address {
            let length = self
                .decode_row(start)
                .map(|(instruction, _)| instruction.length);
            if length != Some((address - start) as usize) {
                continue;
            }
            if self.listing.is_boundary(start) {
                return Some(start);
            }
            unconfirmed.get_or_insert(start);
        }
        unconfirmed
    }

    /// The instruction at an address, and its units.
    pub fn decode(&self, address: u32) -> Option<(Instruction, Vec<u16>)> {
        self.decode_within(address, self.architecture().longest_instruction())
    }

    /// The row of a disassembly at an address, and its units. A row ends before a symbol, a source
    /// statement or the next instruction, so that data cannot swallow the start of those.
    pub fn decode_row(&self, address: u32) -> Option<(Instruction, Vec<u16>)> {
        let (instruction, units) = self.decode(address)?;
        let pc = self.pc();
        let starts_row = |&length: &u32| {
            let next = address.saturating_add(length);
            next == pc || self.listing.is_boundary(next)
        };
        match (1..units.len() as u32).find(starts_row) {
            // The next instruction is shown whole, as that is how it will run.
            Some(length) if address != pc => self.decode_within(address, length),
            _ => Some((instruction, units)),
        }
    }

    fn decode_within(&self, address: u32, length: u32) -> Option<(Instruction, Vec<u16>)> {
        let addresses = self.addresses_from(address, length);
        let mut units: Vec<u16> = addresses
            .map_while(|address| self.read(address, Reference::Instruction))
            .collect();
        let instruction = decode(self.listing, address, &units)?;
        units.truncate(instruction.length);
        Some((instruction, units))
    }
}

impl Registers for Processor<'_> {
    fn register(&self, name: &str) -> Option<i64> {
        Processor::register(self, name)
    }
}

/// Gives `action` the view of a processor.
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

/// Decodes the instruction at the start of `units`, and adds the label of any address that it
/// names.
pub fn decode(listing: &Listing, address: u32, units: &[u16]) -> Option<Instruction> {
    let mut instruction = listing.architecture.decode(address, units)?;
    if let Some(target) = instruction.target
        && let Some((label, 0)) = listing.label(target)
    {
        instruction.operand += &format!(" <{label}>");
    }
    Some(instruction)
}

/// The instruction that a hit is on. It is `None` for a processor that translates its addresses
/// through page registers, as such a processor's hits do not carry the instruction's code.
pub fn instruction_of(hit: &Hit) -> Option<Instruction> {
    let Occurrence::Instruction { address, code, .. } = hit.occurrence else {
        return None;
    };
    decode(hit.directory.listings.get(&hit.element)?, address, &code?)
}
