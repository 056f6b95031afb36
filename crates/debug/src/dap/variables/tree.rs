//! The tree of values that an editor shows: registers, symbols, and all the craft's variables.
//!
//! A *path* names a variable of the craft, such as `cpu.r[3]`. A processor's *listing* holds its
//! memory map, and the symbols and source lines of its programs.

use std::collections::BTreeMap;

use flatsat_base::{Error, Result};
use flatsat_cpu_common::Reference;
use flatsat_executive::Craft;
use flatsat_kernel::ElementId;

use crate::processor::Processor;

/// A branch of the tree, which the editor can unfold.
pub enum Container {
    /// The variables of a processor.
    Registers(ElementId),
    /// The symbols of a processor's program that name data.
    Symbols(ElementId),
    /// Everything whose path begins with the prefix. The prefix is empty for the whole craft, and
    /// otherwise ends in a dot.
    Group { prefix: String },
    /// The items of an array variable.
    Array { path: String },
}

/// One row under a container.
pub struct Member {
    pub name: String,
    pub content: Content,
}

pub enum Content {
    Group {
        prefix: String,
    },
    Variable {
        path: String,
        /// For a symbol, its processor and its address.
        address: Option<(ElementId, u32)>,
    },
}

impl Member {
    /// The variable whose path is `prefix` followed by `name`.
    fn variable(prefix: &str, name: String) -> Self {
        let content = Content::Variable {
            path: format!("{prefix}{name}"),
            address: None,
        };
        Self { name, content }
    }
}

impl Container {
    /// Up to `count` members, from the position `start` on.
    pub fn members(&self, craft: &Craft, start: usize, count: usize) -> Result<Vec<Member>> {
        let members = match self {
            Self::Registers(processor) => registers(craft, *processor)?,
            Self::Symbols(processor) => data_symbols(craft, *processor)?,
            Self::Group { prefix } => group_members(craft, prefix),
            // A memory can have 2^30 items, so only those that are wanted are made.
            Self::Array { path } => {
                let machine = &craft.machine;
                let length = machine.variable(machine.handle(path)?).length.unwrap_or(0);
                let indices = (0..length).skip(start).take(count);
                let item = |index| Member::variable(path, format!("[{index}]"));
                return Ok(indices.map(item).collect());
            }
        };
        Ok(members.into_iter().skip(start).take(count).collect())
    }

    /// The member that has this name, if there is one.
    pub fn member(&self, craft: &Craft, name: &str) -> Result<Option<Member>> {
        let candidates = if let Self::Array { .. } = self {
            let Ok(index) = name.trim_matches(['[', ']']).parse() else {
                return Ok(None);
            };
            self.members(craft, index, 1)?
        } else {
            self.members(craft, 0, usize::MAX)?
        };
        Ok(candidates.into_iter().find(|member| member.name == name))
    }
}

/// The error for a processor that a restore has removed since the editor was shown it.
fn no_such_processor() -> Error {
    Error::new("the craft has no such processor")
}

/// A processor's variables, with each of its general registers in a row of its own.
fn registers(craft: &Craft, processor: ElementId) -> Result<Vec<Member>> {
    let directory = craft.directory();
    let listing = directory.listings.get(&processor);
    let architecture = listing.ok_or_else(no_such_processor)?.architecture;
    let element = &craft.machine.elements()[processor];
    let prefix = format!("{}.", element.name);
    let mut members = Vec::new();
    for variable in element.variables() {
        let name = &variable.name;
        if name == architecture.general_registers()
            && let Some(length) = variable.length
        {
            for index in 0..length {
                members.push(Member::variable(&prefix, format!("{name}[{index}]")));
            }
        } else {
            members.push(Member::variable(&prefix, name.clone()));
        }
    }
    Ok(members)
}

/// The symbols that could name data: those whose value is an address in memory that holds no
/// instruction.
fn data_symbols(craft: &Craft, id: ElementId) -> Result<Vec<Member>> {
    let directory = craft.directory();
    let listing = directory.listings.get(&id).ok_or_else(no_such_processor)?;
    let processor = Processor::new(craft, id, listing);
    let code = listing.code();
    // Where programs share a symbol, the one that was loaded last counts. The listing has that
    // program first, so the order is reversed to let it overwrite the others.
    let programs = listing.programs.iter().rev();
    let symbols: BTreeMap<_, _> = programs.flat_map(|program| &program.symbols).collect();
    let mut members = Vec::new();
    for (name, &value) in symbols {
        if let Ok(address) = u32::try_from(value)
            && !code.contains(address)
            && let Some(path) = processor.path(address, Reference::Operand)
        {
            let address = Some((id, address));
            members.push(Member {
                name: name.clone(),
                content: Content::Variable { path, address },
            });
        }
    }
    Ok(members)
}

/// The variables of the element that `prefix` names, and then the elements and assemblies below it.
fn group_members(craft: &Craft, prefix: &str) -> Vec<Member> {
    let mut members = Vec::new();
    for element in craft.machine.elements() {
        if prefix.strip_suffix('.') == Some(&element.name) {
            for variable in element.variables() {
                members.push(Member::variable(prefix, variable.name.clone()));
            }
        }
    }
    for element in craft.machine.elements() {
        if let Some(rest) = element.name.strip_prefix(prefix)
            && let Some(child) = rest.split('.').next()
            && members.iter().all(|member| member.name != child)
        {
            let prefix = format!("{prefix}{child}.");
            members.push(Member {
                name: child.into(),
                content: Content::Group { prefix },
            });
        }
    }
    members
}
