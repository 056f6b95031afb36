//! Addresses in memories and devices, as users write them: `ram.data[0x20..0x30]`, `cpu[COUNT+1]`, `timer`.

use std::ops::Range;

use crate::craft::Craft;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_kernel::{Addresses, ElementId, Handle, PortType, Role};

/// Reads numbers and symbols, with `+` and `-` between them.
pub(super) fn sum(text: &str, symbol: &dyn Fn(&str) -> Result<i64>) -> Result<u32> {
    let signs = std::iter::once("+").chain(text.matches(['+', '-']));
    let mut total = 0i128;
    for (sign, term) in signs.zip(text.split(['+', '-']).map(str::trim)) {
        let value = match flatsat_kernel::whole_number(term) {
            Some(number) => number,
            None if term.starts_with(|c: char| !c.is_ascii_digit()) => symbol(term)?,
            None => refuse!(
                "`{}` is not an address: give a number such as 0x1A, or a symbol",
                text.trim()
            ),
        };
        total += if sign == "+" {
            i128::from(value)
        } else {
            -i128::from(value)
        };
    }
    u32::try_from(total)
        .ok()
        .filter(|&total| total < u32::MAX)
        .ok_or_else(|| Error::new(format!("`{}` is {total}, which is no address", text.trim())))
}

/// Reads one address, `FROM..END` or `FROM..=LAST`.
pub(super) fn range(text: &str, address: &dyn Fn(&str) -> Result<u32>) -> Result<Range<u32>> {
    let (from, end) = match text.split_once("..") {
        None => (address(text)?, address(text)? + 1),
        Some((from, end)) => match end.strip_prefix('=') {
            Some(last) => (address(from)?, address(last)? + 1),
            None => (address(from)?, address(end)?),
        },
    };
    if from >= end {
        refuse!("the range `{}` is empty", text.trim());
    }
    Ok(from..end)
}

fn split_index(text: &str) -> (&str, Option<&str>) {
    let text = text.trim();
    text.strip_suffix(']')
        .and_then(|rest| rest.split_once('['))
        .map_or((text, None), |(name, index)| (name, Some(index)))
}

/// Whether a path's index is meant as a number.
fn is_plain(path: &str) -> bool {
    split_index(path).1.is_some_and(|index| {
        !index.trim().starts_with(|c: char| c.is_alphabetic()) && !index.contains('+')
    })
}

impl Craft {
    /// Resolves a variable's path as a script wrote it, or one address as [`Craft::addressed`] takes it.
    pub fn handle(&self, path: &str) -> Result<Handle> {
        let path = self.assemblies.full_name(path);
        self.machine.handle(&path).or_else(|error| {
            let (name, Some(_)) = split_index(&path) else {
                return Err(error);
            };
            let is_memory = |element| self.is_memory(element);
            let owner = self
                .machine
                .handle(name)
                .map(Handle::element)
                .or_else(|_| self.machine.element(name));
            if !owner.is_ok_and(is_memory) && self.processor(&format!("/{name}")).is_err() {
                return Err(error);
            }
            match &self.addressed(&format!("/{path}")).map_err(|own| {
                if name.ends_with(".data") && is_plain(&path) {
                    error
                } else {
                    own
                }
            })?[..]
            {
                [(memory, one)]
                    if is_memory(*memory)
                        && matches!(one.ranges(), [range] if range.len() == 1) =>
                {
                    self.machine.handle(&format!(
                        "{}.data[{}]",
                        self.machine.elements()[*memory].name,
                        one.ranges()[0].start
                    ))
                }
                _ => refuse!("`{path}` is not one address of a memory"),
            }
        })
    }

    fn is_memory(&self, element: ElementId) -> bool {
        self.machine.elements()[element].memory_size().is_some()
    }

    /// An element's own address. A symbol is a processor's address that reaches the element.
    fn address_in(&self, element: ElementId, text: &str) -> Result<u32> {
        let directory = self.directory();
        let symbol = |name: &str| {
            let reaching = directory
                .listings
                .values()
                .filter(|it| it.map.iter().any(|(_, target)| *target == element));
            let mut refusal = Error::new(format!("`{name}`: no processor with symbols reaches it"));
            for listing in reaching {
                match listing.symbol(name).map(|value| {
                    (
                        value,
                        u32::try_from(value).ok().and_then(|it| listing.target(it)),
                    )
                }) {
                    Ok((_, Some((target, address)))) if target == element => {
                        return Ok(address.into());
                    }
                    Ok((value, _)) => {
                        refusal =
                            Error::new(format!("`{name}` is 0x{value:04X}, which lies elsewhere"))
                    }
                    Err(error) => refusal = error,
                }
            }
            Err(refusal.about(format!("`{}`", directory.names[element])))
        };
        sum(text, &symbol)
    }

    /// The memories and devices, with their own addresses, that `text` stands for. It names one of them or a
    /// processor, and then in brackets any addresses and ranges as that sees them.
    pub fn addressed(&self, text: &str) -> Result<Vec<(ElementId, Addresses)>> {
        let (name, index) = split_index(text);
        let full_name = self.assemblies.full_name(name);
        let contents = self
            .machine
            .handle(&full_name)
            .ok()
            .map(Handle::element)
            .filter(|&it| self.is_memory(it));
        let element = match contents.map_or_else(|| self.machine.element(&full_name), Ok) {
            Ok(element) => element,
            Err(_) if self.machine.handle(&full_name).is_ok() => {
                refuse!(
                    "`{name}` is not in a memory; `on_change` and conditions watch any variable"
                )
            }
            Err(_) => self.processor(name)?,
        };
        let directory = self.directory();
        let Some(listing) = directory.listings.get(&element) else {
            return self.own_addresses(element, index);
        };
        let wanted = index.map_or(Ok(Addresses::all()), |index| listing.addresses(index))?;
        let mut reached: Vec<(ElementId, Vec<Range<u32>>)> = Vec::new();
        for (mapping, target) in &listing.map {
            let inner = |address: u32| {
                address.clamp(mapping.at, mapping.last().saturating_add(1)) - mapping.at
                    + mapping.offset
            };
            let ranges = wanted
                .ranges()
                .iter()
                .map(|range| inner(range.start)..inner(range.end));
            match reached.iter_mut().find(|(other, _)| other == target) {
                Some((_, known)) => known.extend(ranges),
                None => reached.push((*target, ranges.collect())),
            }
        }
        let reached = reached
            .into_iter()
            .map(|(target, ranges)| (target, Addresses::from_iter(ranges)));
        let reached: Vec<_> = reached
            .filter(|(_, addresses)| !addresses.ranges().is_empty())
            .collect();
        if reached.is_empty() {
            refuse!("nothing answers `{text}`");
        }
        Ok(reached)
    }

    fn own_addresses(
        &self,
        element: ElementId,
        index: Option<&str>,
    ) -> Result<Vec<(ElementId, Addresses)>> {
        let declaration = &self.machine.elements()[element];
        let ports = declaration.ports().iter();
        let targets = ports.filter(|port| {
            port.role == Role::Sink && matches!(port.carries, PortType::Address { .. })
        });
        let Some(span) = targets
            .map(|port| u32::try_from(port.span).unwrap_or(u32::MAX))
            .max()
        else {
            refuse!(
                "`{}` is a {}, which has no addresses",
                declaration.name,
                declaration.kind
            )
        };
        let ranges = |index: &str| {
            index
                .split(',')
                .map(|part| range(part, &|it| self.address_in(element, it)))
                .collect()
        };
        let addresses: Addresses = index.map_or(Ok(Addresses::default().others(span)), ranges)?;
        if addresses
            .ranges()
            .last()
            .is_some_and(|last| last.end > span)
        {
            refuse!(
                "the addresses of `{}` end at 0x{:X}",
                declaration.name,
                span - 1
            );
        }
        Ok(vec![(element, addresses)])
    }
}
