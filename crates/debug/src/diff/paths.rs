//! Chooses the paths of two crafts that are to be compared.
//!
//! A *path* names a variable, a memory or a port, such as `cpu.r`. Some buses *announce* each whole
//! message that they carry, so their traffic can be compared in one place. A variable that *drifts*
//! changes with no event, as a count of cycles does, so only sampling sees its changes. It is never
//! compared.

use std::collections::BTreeMap;

use flatsat_base::{Result, refuse};
use flatsat_elements::bus_protocol::announcing_protocol_of;
use flatsat_executive::Craft;
use flatsat_kernel::{Addresses, Declaration, Port, PortType, Role};

use super::Request;
use crate::selection::{Pattern, chosen};

/// What a path leads to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Variable,
    Memory,
    /// The messages that a port sends, or that a bus announces.
    Messages,
}

/// A path that both crafts have, and that is compared.
pub struct Compared {
    pub path: String,
    pub kind: Kind,
    /// The items of an array or a memory that are compared. A single value or a port counts as
    /// having one item, number 0.
    pub items: Addresses,
}

/// A path of one craft that could be compared.
struct Candidate {
    path: String,
    kind: Kind,
    /// The path that the user's patterns are matched with. For a bus it is that of its port.
    matched_path: String,
    /// The number of items.
    length: u32,
}

/// The user's patterns of what to compare and what to ignore.
struct Patterns {
    only: Vec<Pattern>,
    ignored: Vec<Pattern>,
}

impl Patterns {
    fn new(crafts: [&Craft; 2], request: &Request) -> Result<Self> {
        let parse_all = |texts: &[String]| {
            let patterns = texts.iter().map(|text| parse_pattern(crafts, text));
            patterns.collect::<Result<Vec<_>>>()
        };
        Ok(Self {
            only: parse_all(&request.only)?,
            ignored: parse_all(&request.ignore)?,
        })
    }

    /// The items of a candidate that are to be compared.
    fn wanted_items(&self, candidate: &Candidate) -> Addresses {
        let mut unwanted = chosen(&self.ignored, &candidate.matched_path);
        if !self.only.is_empty() {
            let not_chosen =
                chosen(&self.only, &candidate.matched_path).complement(candidate.length);
            unwanted = unwanted.with(&not_chosen);
        }
        unwanted.complement(candidate.length)
    }
}

/// Resolves a pattern in the first craft, or failing that in the second. It is an error only if
/// neither craft has what the pattern names.
fn parse_pattern([first, second]: [&Craft; 2], text: &str) -> Result<Pattern> {
    Pattern::new(first, text).or_else(|error| Pattern::new(second, text).or(Err(error)))
}

/// Gives the paths to compare, and the paths that were wanted but that only one craft has.
pub fn choose(crafts: [&Craft; 2], request: &Request) -> Result<(Vec<Compared>, Vec<String>)> {
    let patterns = Patterns::new(crafts, request)?;
    let [of_first, of_second] = crafts.map(|craft| wanted_candidates(craft, request, &patterns));
    let mut lengths_in_second = BTreeMap::new();
    for candidate in of_second {
        lengths_in_second.insert((candidate.path, candidate.kind), candidate.length);
    }

    let mut common = Vec::new();
    let mut in_one_craft = Vec::new();
    for mut candidate in of_first {
        let key = (candidate.path.clone(), candidate.kind);
        let Some(length_in_second) = lengths_in_second.remove(&key) else {
            in_one_craft.push(candidate.path);
            continue;
        };
        let shorter = candidate.length.min(length_in_second);
        let longer = candidate.length.max(length_in_second);
        if shorter < longer {
            in_one_craft.push(format!("{}[{shorter}..{longer}]", candidate.path));
        }
        candidate.length = shorter;
        common.push(candidate);
    }
    in_one_craft.extend(lengths_in_second.into_keys().map(|(path, _)| path));

    for (pattern, text) in patterns.only.iter().zip(&request.only) {
        let matches = |candidate: &Candidate| pattern.choose(&candidate.matched_path).is_some();
        if !common.iter().any(matches) {
            refuse!(
                "`{text}` leaves nothing to compare: it is ignored, in one craft only, a line, or \
                 a counter that moves with time"
            );
        }
    }
    if common.is_empty() {
        refuse!("the crafts have no path in common to compare");
    }
    let compared = common.into_iter().map(|candidate| Compared {
        items: patterns.wanted_items(&candidate),
        path: candidate.path,
        kind: candidate.kind,
    });
    Ok((compared.collect(), in_one_craft))
}

fn wanted_candidates(craft: &Craft, request: &Request, patterns: &Patterns) -> Vec<Candidate> {
    let elements = craft.machine.elements();
    let announced_ports = elements.iter().filter_map(announced_port);
    let announced_types: Vec<&PortType> = announced_ports.map(|port| &port.carries).collect();
    // `all` asks for every difference, not only the first. That list would be swamped by those
    // inside the computers.
    let wants_only_devices = request.all && patterns.only.is_empty();

    let mut candidates = Vec::new();
    for element in elements {
        let is_device = !element.is_processor() && element.memory_size().is_none();
        if is_device || !wants_only_devices {
            candidates.extend(message_candidates(element, &announced_types));
            candidates.extend(variable_candidates(element, request));
        }
    }
    candidates.retain(|candidate| !patterns.wanted_items(candidate).ranges().is_empty());
    candidates
}

/// The port of a bus whose traffic the bus announces as messages.
fn announced_port(element: &Declaration) -> Option<&Port> {
    announcing_protocol_of(element)?;
    let mut ports = element.ports().iter();
    ports.find(|port| matches!(port.carries, PortType::Bus { .. }))
}

/// The candidates for an element's messages. A port of one of `announced_types` is left out,
/// because its bus announces the same messages, and they are compared there.
fn message_candidates(element: &Declaration, announced_types: &[&PortType]) -> Vec<Candidate> {
    let path_of = |port: &Port| format!("{}.{}", element.name, port.name);
    let mut candidates = Vec::new();
    if announcing_protocol_of(element).is_some() {
        candidates.push(Candidate {
            path: element.name.clone(),
            kind: Kind::Messages,
            matched_path: announced_port(element).map_or_else(|| element.name.clone(), path_of),
            length: 1,
        });
    }
    for port in element.ports() {
        let is_compared = match &port.carries {
            bus @ PortType::Bus { .. } => !announced_types.contains(&bus),
            PortType::Bytes => port.role == Role::Source,
            _ => false,
        };
        if is_compared {
            candidates.push(Candidate {
                path: path_of(port),
                kind: Kind::Messages,
                matched_path: path_of(port),
                length: 1,
            });
        }
    }
    candidates
}

fn variable_candidates(element: &Declaration, request: &Request) -> Vec<Candidate> {
    let is_bus = announcing_protocol_of(element).is_some();
    let mut candidates = Vec::new();
    for variable in element.variables() {
        // A bus's read-only variables follow from its messages. In a list of all differences they
        // would only repeat the differences of those messages.
        let repeats_messages = request.all && is_bus && !variable.is_writable();
        if variable.drifts || repeats_messages {
            continue;
        }
        let path = format!("{}.{}", element.name, variable.name);
        candidates.push(Candidate {
            matched_path: path.clone(),
            path,
            kind: if variable.is_contents() {
                Kind::Memory
            } else {
                Kind::Variable
            },
            length: variable.length.unwrap_or(1),
        });
    }
    candidates
}
