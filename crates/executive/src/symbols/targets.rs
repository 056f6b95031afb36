//! Finds the addresses in memories and devices that a user has named.
//!
//! `ram.data[0x20..0x30]` gives a memory's own addresses, `cpu[COUNT+1]` gives an address as a
//! processor sees it, and `timer` stands for all of a device's registers.
//!
//! An element's *own* addresses count from its start, wherever a processor sees it. A processor's
//! *listing* has its memory map and its symbols. An *assembly* is a named group of elements. While
//! one is being built, a name is relative to it unless the name begins with `/`.

use std::ops::Range;

use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{Addresses, ElementId, Handle, Mapping, PortType, Role, whole_number};

use super::address_text::{parse_address, parse_range};
use super::listing::Listing;
use crate::craft::Craft;

/// Splits `name[index]` into its name and any index.
fn split_index(text: &str) -> (&str, Option<&str>) {
    let text = text.trim();
    if let Some(unclosed) = text.strip_suffix(']')
        && let Some((name, index)) = unclosed.split_once('[')
    {
        return (name, Some(index));
    }
    (text, None)
}

/// Whether an index is meant as a number, rather than as a symbol or a sum.
fn is_meant_as_number(index: &str) -> bool {
    !index.trim().starts_with(char::is_alphabetic) && !index.contains('+')
}

impl Craft {
    /// Resolves a path as a script wrote it. That is a variable's path, or one address of a memory
    /// in any form that [`Craft::addressed`] takes.
    pub fn handle(&self, path: &str) -> Result<Handle> {
        let path = self.full_name(path);
        if let Some(handle) = self.unit_of_processor(&path) {
            return Ok(handle);
        }
        let variable_error = match self.machine.handle(&path) {
            Ok(handle) => return Ok(handle),
            Err(error) => error,
        };
        let (name, Some(index)) = split_index(&path) else {
            return Err(variable_error);
        };
        // A leading slash keeps a full name from being put into an assembly a second time.
        if !self.names_memory(name) && self.processor(&format!("/{name}")).is_err() {
            return Err(variable_error);
        }
        let targets = match self.addressed(&format!("/{path}")) {
            Ok(targets) => targets,
            // `ram.data[5]` is written as a variable's path, so its error as a variable is given.
            Err(_) if name.ends_with(".data") && is_meant_as_number(index) => {
                return Err(variable_error);
            }
            Err(address_error) => return Err(address_error),
        };
        if let [(memory, addresses)] = &targets[..]
            && let [range] = addresses.ranges()
            && range.len() == 1
            && self.is_memory(*memory)
        {
            let memory = &self.machine.elements()[*memory].name;
            return self
                .machine
                .handle(&format!("{memory}.data[{}]", range.start));
        }
        refuse!("`{path}` is not one address of a memory")
    }

    /// Resolves a path such as `cpu[0x4000]`. Scripts that walk through memory use many of those,
    /// and the general way first works out an error, with its suggestions, for each.
    fn unit_of_processor(&self, full_path: &str) -> Option<Handle> {
        let (name, index) = split_index(full_path);
        let address = whole_number(index?)?;
        let directory = self.directory();
        let mut listings = directory.listings.iter();
        let (_, listing) = listings.find(|&(&id, _)| directory.names[id] == name)?;
        let (memory, own_address) = listing.target(address)?;
        let unit = format!("{}.data[{own_address}]", directory.names[memory]);
        self.is_memory(memory)
            .then(|| self.machine.handle(&unit).ok())?
    }

    /// The memories and devices that `text` stands for, each with its own addresses.
    ///
    /// The text names a memory, a device or a processor. In brackets after that it may give
    /// addresses and ranges, as that element sees them.
    pub fn addressed(&self, text: &str) -> Result<Vec<(ElementId, Addresses)>> {
        let (name, index) = split_index(text);
        let element = self.addressable_element(name)?;
        let directory = self.directory();
        let Some(listing) = directory.listings.get(&element) else {
            return Ok(vec![(element, self.addresses_within(element, index)?)]);
        };
        let wanted = match index {
            Some(index) => listing.physical_addresses(index)?,
            None => Addresses::all(),
        };
        let reached = reached_through(listing, &wanted);
        if reached.is_empty() {
            refuse!("nothing answers `{text}`");
        }
        Ok(reached)
    }

    fn is_memory(&self, element: ElementId) -> bool {
        self.machine.elements()[element].memory_size().is_some()
    }

    /// Whether a full name is that of a memory, or of a variable of one.
    fn names_memory(&self, full_name: &str) -> bool {
        let element = match self.machine.handle(full_name) {
            Ok(variable) => Ok(variable.element()),
            Err(_) => self.machine.element(full_name),
        };
        element.is_ok_and(|element| self.is_memory(element))
    }

    /// Finds an element by its name, a memory by its variable, or a processor by its assembly.
    fn addressable_element(&self, name: &str) -> Result<ElementId> {
        let full_name = self.full_name(name);
        let variable = self.machine.handle(&full_name).ok();
        if let Some(variable) = variable
            && self.is_memory(variable.element())
        {
            return Ok(variable.element());
        }
        if let Ok(element) = self.machine.element(&full_name) {
            return Ok(element);
        }
        if variable.is_some() {
            refuse!("`{name}` is not in a memory; `on_change` and conditions watch any variable");
        }
        self.processor(name)
    }

    /// The addresses of a memory or a device that `index` gives, or all of them.
    fn addresses_within(&self, element: ElementId, index: Option<&str>) -> Result<Addresses> {
        let declaration = &self.machine.elements()[element];
        let target_ports = declaration.ports().iter().filter(|port| {
            port.role == Role::Sink && matches!(port.carries, PortType::Address { .. })
        });
        let Some(span) = target_ports.map(|port| port.span).max() else {
            refuse!(
                "`{}` is a {}, which has no addresses",
                declaration.name,
                declaration.kind
            )
        };
        let span = u32::try_from(span).unwrap_or(u32::MAX);
        let Some(index) = index else {
            return Ok(Addresses::default().complement(span));
        };
        let address = |text: &str| parse_address(text, &|name| self.symbol_within(element, name));
        let mut ranges = Vec::new();
        for part in index.split(',') {
            ranges.push(parse_range(part, &address)?);
        }
        if ranges.iter().any(|range| range.end > span) {
            refuse!(
                "the addresses of `{}` end at 0x{:X}",
                declaration.name,
                span - 1
            );
        }
        Ok(ranges.into_iter().collect())
    }

    /// The element's own address for a symbol of a processor that reaches the element.
    fn symbol_within(&self, element: ElementId, name: &str) -> Result<i64> {
        let directory = self.directory();
        let mut refusal = Error::new(format!("`{name}`: no processor with symbols reaches it"));
        for listing in directory.listings.values() {
            if !listing.map.iter().any(|&(_, mapped)| mapped == element) {
                continue;
            }
            let value = match listing.symbol(name) {
                Ok(value) => value,
                Err(error) => {
                    refusal = error;
                    continue;
                }
            };
            if let Ok(address) = u32::try_from(value)
                && let Some((target, target_address)) = listing.target(address)
                && target == element
            {
                return Ok(target_address.into());
            }
            refusal = Error::new(format!("`{name}` is 0x{value:04X}, which lies elsewhere"));
        }
        Err(refusal.about(format!("`{}`", directory.names[element])))
    }
}

/// The memories and devices that some of a processor's addresses reach, each with its own
/// addresses.
fn reached_through(listing: &Listing, wanted: &Addresses) -> Vec<(ElementId, Addresses)> {
    let mut reached: Vec<(ElementId, Addresses)> = Vec::new();
    for &(mapping, element) in &listing.map {
        let ranges = wanted.ranges().iter();
        let addresses: Addresses = ranges
            .filter_map(|range| part_within(mapping, range))
            .collect();
        // An element may be mapped more than once.
        match reached.iter_mut().find(|(known, _)| *known == element) {
            Some((_, known)) => *known = known.with(&addresses),
            None => reached.push((element, addresses)),
        }
    }
    reached.retain(|(_, addresses)| !addresses.ranges().is_empty());
    reached
}

/// The part of a range of a processor's addresses that reaches an element, as that element's own.
fn part_within(mapping: Mapping, range: &Range<u32>) -> Option<Range<u32>> {
    let first = mapping.translate(range.start.max(mapping.at))?;
    let last = mapping.translate((range.end - 1).min(mapping.last()))?;
    Some(first..last.saturating_add(1))
}
