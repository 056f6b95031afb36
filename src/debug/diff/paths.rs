//! Which paths of two crafts are compared.

use std::collections::BTreeMap;

use super::Request;
use crate::Result;
use crate::debug::selection::{Pattern, chosen};
use crate::error::refuse;
use crate::executive::World;
use crate::kernel::{Addresses, Declaration, PortType};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Variable,
    Memory,
    /// Those that a port sends, or that a 1553 bus carries.
    Messages,
}

pub struct Compared {
    pub path: String,
    pub kind: Kind,
    /// A scalar is item 0.
    pub items: Addresses,
}

/// An element's paths that can be compared: each with the path by which patterns choose it, its kind and its length.
fn candidates(element: &Declaration, is_review: bool) -> Vec<(String, String, Kind, u32)> {
    let (path, is_bus) = (|member: &str| format!("{}.{member}", element.name), element.kind == "mil1553_bus");
    // A bus's variables only tell of its messages again.
    let variables = element.variables().iter().filter(|it| !it.drifts && (it.is_writable() || !(is_bus && is_review)));
    let variables = variables.map(|it| {
        (
            path(&it.name),
            path(&it.name),
            if it.is_contents() { Kind::Memory } else { Kind::Variable },
            it.length.unwrap_or(1),
        )
    });
    let ports = element.ports().iter().filter(|port| match &port.carries {
        PortType::Bus { protocol } => !is_bus && protocol != crate::elements::mil1553::PROTOCOL,
        carries => *carries == PortType::Bytes && port.role == crate::kernel::Role::Source,
    });
    let ports = ports.map(|port| (path(&port.name), path(&port.name), Kind::Messages, 1));
    let bus = is_bus.then(|| (element.name.clone(), path("stubs"), Kind::Messages, 1));
    bus.into_iter().chain(ports).chain(variables).collect()
}

/// A path need be known to only one of the crafts.
fn patterns(worlds: [&World; 2], texts: &[String]) -> Result<Vec<Pattern>> {
    texts
        .iter()
        .map(|text| Pattern::new(worlds[0], text).or_else(|error| Pattern::new(worlds[1], text).or(Err(error))))
        .collect()
}

/// The paths to compare, and those that were chosen but that only one craft has.
pub fn choose(worlds: [&World; 2], request: &Request) -> Result<(Vec<Compared>, Vec<String>)> {
    let (only, ignored) = (patterns(worlds, &request.only)?, patterns(worlds, &request.ignore)?);
    let wanted = |world: &World| {
        let is_device = |it: &&Declaration| !it.is_processor() && it.memory_size().is_none();
        let elements = world.machine.elements().iter().filter(|it| !request.all || !only.is_empty() || is_device(it));
        Vec::from_iter(elements.flat_map(|element| candidates(element, request.all)))
    };
    let [first, second] = worlds.map(wanted);
    let mut others: BTreeMap<_, _> =
        second.into_iter().map(|(path, chooser, kind, length)| (path, (chooser, kind, length))).collect();
    let items = |chooser: &str, length: u32| {
        let unwanted = if only.is_empty() { Addresses::default() } else { chosen(&only, chooser).others(length) };
        Addresses::from_iter([unwanted.ranges(), chosen(&ignored, chooser).ranges()].concat()).others(length)
    };
    let (mut compared, mut lone, mut choosers) = (Vec::new(), Vec::new(), Vec::new());
    for (path, chooser, kind, length) in first {
        let other = others.remove(&path).filter(|(_, other, _)| *other == kind);
        match (items(&chooser, other.as_ref().map_or(length, |other| other.2.min(length))), other) {
            (items, _) if items.ranges().is_empty() => {}
            (items, Some((_, _, other_length))) => {
                let common = length.min(other_length);
                lone.extend(
                    (length != other_length).then(|| format!("{path}[{common}..{}]", length.max(other_length))),
                );
                compared.push(Compared { path, kind, items });
                choosers.push(chooser);
            }
            (_, None) => lone.push(path),
        }
    }
    lone.extend(
        others
            .into_iter()
            .filter(|(_, (chooser, _, length))| !items(chooser, *length).ranges().is_empty())
            .map(|(path, _)| path),
    );
    let is_idle = |pattern: &Pattern| choosers.iter().all(|path| pattern.choose(path).is_none());
    if let Some((_, text)) = only.iter().zip(&request.only).find(|(pattern, _)| is_idle(pattern)) {
        refuse!(
            "`{text}` leaves nothing to compare: it is ignored, in one craft only, a line, or a counter that moves with time"
        );
    }
    if compared.is_empty() {
        refuse!("the crafts have no path in common to compare");
    }
    Ok((compared, lone))
}
