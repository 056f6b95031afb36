//! What is known of the flight code, and the addresses that users name by it.
//!
//! Each `load` makes a [`Program`], with its symbols and source lines. A processor's [`Listing`]
//! joins the programs that it can see. The [`Directory`] holds every listing, with the names that
//! are needed to describe what happens in a run.

mod address_text;
mod listing;
mod memory_map;
mod placement;
mod program;
mod targets;

use std::collections::BTreeMap;
use std::sync::Arc;

use flatsat_base::{Result, refuse};
use flatsat_elements::bus_protocol::{SharedProtocol, announcing_protocol_of};
use flatsat_elements::processor::architecture_of;
use flatsat_kernel::{Addresses, ElementId, Machine};

pub use self::address_text::parse_range;
pub use self::listing::Listing;
pub(crate) use self::memory_map::MemoryMap;
pub(crate) use self::placement::pages_of;
pub use self::program::{CodeOrigin, Program, SourceFile, SourceLine, Statement};
use crate::craft::Craft;

/// The names and listings of a craft. It is a copy, so it can be read while the craft runs.
#[derive(Default)]
pub struct Directory {
    /// The name of each element.
    pub names: Vec<String>,
    /// The names of each element's ports.
    pub ports: Vec<Vec<String>>,
    /// The listing of each processor.
    pub listings: BTreeMap<ElementId, Listing>,
    /// The protocol of each bus that logs its whole messages. The protocol decodes them.
    pub protocols: BTreeMap<ElementId, SharedProtocol>,
}

impl Directory {
    fn new(machine: &Machine, programs: &[Arc<Program>]) -> Self {
        let mut directory = Self::default();
        for (id, element) in machine.elements().iter().enumerate() {
            directory.names.push(element.name.clone());
            let port_names = element.ports().iter().map(|port| port.name.clone());
            directory.ports.push(port_names.collect());
            if let Some(architecture) = architecture_of(element) {
                let listing = Listing::new(machine, id, architecture, programs);
                directory.listings.insert(id, listing);
            }
            if let Some(protocol) = announcing_protocol_of(element) {
                directory.protocols.insert(id, protocol.clone());
            }
        }
        directory
    }

    /// A processor that sees one of an element's own addresses, and its address for that. It is
    /// `preferred` if that processor sees the address.
    pub fn seen_by_processor(
        &self,
        element: ElementId,
        own_address: u32,
        preferred: Option<ElementId>,
    ) -> Option<(ElementId, u32)> {
        let mut processors = preferred.into_iter().chain(self.listings.keys().copied());
        processors.find_map(|processor| {
            let listing = self.listings.get(&processor)?;
            Some((processor, listing.address_of(element, own_address)?))
        })
    }

    /// One of an element's own addresses as a processor sees it, for a message. The element's own
    /// follows if it differs, as in ``0x4007 (`ram[0x0007]`)``.
    pub fn describe_own_address(
        &self,
        element: ElementId,
        own_address: u32,
        preferred: Option<ElementId>,
    ) -> String {
        match self.seen_by_processor(element, own_address, preferred) {
            Some((_, address)) if address != own_address => {
                let name = &self.names[element];
                format!("0x{address:04X} (`{name}[0x{own_address:04X}]`)")
            }
            _ => format!("0x{own_address:04X}"),
        }
    }
}

impl Craft {
    /// The directory of the craft as it is now wired and loaded.
    pub fn directory(&self) -> Arc<Directory> {
        let revision = self.machine.revision();
        let mut cache = self.directory.borrow_mut();
        if let Some((cached_revision, directory)) = &*cache
            && *cached_revision == revision
        {
            return directory.clone();
        }
        let directory = Arc::new(Directory::new(&self.machine, &self.programs));
        *cache = Some((revision, directory.clone()));
        directory
    }

    /// Notes a program that has just been loaded. One that is loaded again moves to the end.
    pub(crate) fn add_program(&mut self, program: Program) {
        self.programs.retain(|earlier| **earlier != program);
        self.programs.push(program.into());
        self.directory.take();
    }

    /// Notes that these of a memory's own addresses hold instructions. In each of its programs that
    /// has no source, only what has been noted so is code from now on.
    pub fn add_code(&mut self, memory: ElementId, addresses: &Addresses, origin: CodeOrigin) {
        for program in &mut self.programs {
            if program.memory == memory {
                Arc::make_mut(program).add_code(addresses, origin);
            }
        }
        self.directory.take();
    }

    /// Finds a processor by its name, or by that of an assembly (a named group of elements) in
    /// which it is the only one. The processor has a listing in the [`Craft::directory`].
    pub fn processor(&self, name: &str) -> Result<ElementId> {
        let full_name = self.full_name(name);
        let elements = self.machine.elements();
        let mut processors = match self.machine.element(&full_name) {
            Ok(element) => vec![element],
            Err(_) => self.machine.group(&full_name)?,
        };
        processors.retain(|&element| elements[element].is_processor());
        match processors[..] {
            [processor] if architecture_of(&elements[processor]).is_some() => Ok(processor),
            [processor] => refuse!(
                "`{name}` is a {}, a kind that declares no architecture",
                elements[processor].kind
            ),
            [] => refuse!("`{name}` is not a processor"),
            [first, second, ..] => refuse!(
                "`{name}` has several processors, such as `{}` and `{}`",
                elements[first].name,
                elements[second].name
            ),
        }
    }
}
