//! What is known of the flight code: its symbols and source lines, and the addresses that users name by them.

mod listing;
mod program;
mod targets;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use self::listing::Listing;
pub use self::program::Program;
use super::craft::Craft;
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_kernel::{ElementId, Machine};

/// The names and listings of a craft, which can be read while it runs.
#[derive(Default)]
pub struct Directory {
    /// For each element.
    pub names: Vec<String>,
    /// For each element.
    pub ports: Vec<Vec<String>>,
    /// For each processor.
    pub listings: BTreeMap<ElementId, Listing>,
}

impl Directory {
    fn new(machine: &Machine, programs: &[Arc<Program>]) -> Self {
        let elements = machine.elements();
        let processors = (0..elements.len()).filter(|&element| elements[element].is_processor());
        Self {
            names: elements
                .iter()
                .map(|element| element.name.clone())
                .collect(),
            ports: elements
                .iter()
                .map(|it| it.ports().iter().map(|port| port.name.clone()).collect())
                .collect(),
            listings: processors
                .map(|processor| (processor, Listing::new(machine, processor, programs)))
                .collect(),
        }
    }
}

impl Craft {
    pub fn directory(&self) -> Arc<Directory> {
        let (mut cached, edition) = (self.directory.borrow_mut(), self.machine.revision());
        cached.take_if(|(own, _)| *own != edition);
        cached
            .get_or_insert_with(|| {
                (
                    edition,
                    Directory::new(&self.machine, &self.programs).into(),
                )
            })
            .1
            .clone()
    }

    pub(crate) fn add_program(&mut self, program: Program) {
        self.programs.retain(|other| **other != program);
        self.programs.push(program.into());
        self.directory.take();
    }

    /// A processor, by its name or that of an assembly in which it is the only one.
    pub fn processor(&self, name: &str) -> Result<ElementId> {
        let (full_name, elements) = (self.assemblies.full_name(name), self.machine.elements());
        let named = self
            .machine
            .element(&full_name)
            .map(|element| vec![element])
            .or_else(|_| self.machine.group(&full_name))?;
        match named
            .into_iter()
            .filter(|&element| elements[element].is_processor())
            .collect::<Vec<_>>()[..]
        {
            [processor] => Ok(processor),
            [] => refuse!("`{name}` is not a processor"),
            [first, second, ..] => {
                refuse!(
                    "`{name}` has several processors, such as `{}` and `{}`",
                    elements[first].name,
                    elements[second].name
                )
            }
        }
    }
}
