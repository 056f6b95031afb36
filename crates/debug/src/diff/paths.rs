//! Which paths of two crafts are compared.

use std::collections::BTreeMap;

use super::Request;
use crate::selection::{Pattern, chosen};
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_elements::mil1553;
use flatsat_executive::Craft;
use flatsat_kernel::{Addresses, Declaration, PortType, Role, Variable};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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

struct Candidate {
    path: String,
    kind: Kind,
    /// The path by which patterns choose it.
    chooser: String,
    length: u32,
}

/// An element's paths that can be compared.
fn candidates(element: &Declaration, is_review: bool) -> Vec<Candidate> {
    let is_bus = element.kind == "mil1553_bus";
    let member = |name: &str, kind, length| {
        let path = format!("{}.{name}", element.name);
        Candidate {
            chooser: path.clone(),
            path,
            kind,
            length,
        }
    };
    // What cannot be poked on a bus only tells of its messages again.
    let variables = element
        .variables()
        .iter()
        .filter(|it| !it.drifts && (it.is_writable() || !(is_bus && is_review)));
    let kind = |variable: &Variable| {
        if variable.is_contents() {
            Kind::Memory
        } else {
            Kind::Variable
        }
    };
    let ports = element.ports().iter().filter(|port| match &port.carries {
        PortType::Bus { protocol } => protocol != mil1553::PROTOCOL,
        carries => *carries == PortType::Bytes && port.role == Role::Source,
    });
    let bus = is_bus.then(|| Candidate {
        path: element.name.clone(),
        ..member("stubs", Kind::Messages, 1)
    });
    let ports = ports.map(|port| member(&port.name, Kind::Messages, 1));
    bus.into_iter()
        .chain(ports)
        .chain(variables.map(|it| member(&it.name, kind(it), it.length.unwrap_or(1))))
        .collect()
}

/// A path need be known to only one of the crafts.
fn patterns(worlds: [&Craft; 2], texts: &[String]) -> Result<Vec<Pattern>> {
    texts
        .iter()
        .map(|text| {
            Pattern::new(worlds[0], text)
                .or_else(|error| Pattern::new(worlds[1], text).or(Err(error)))
        })
        .collect()
}

/// The paths to compare, and those that were chosen but that only one craft has.
pub fn choose(worlds: [&Craft; 2], request: &Request) -> Result<(Vec<Compared>, Vec<String>)> {
    let (only, ignored) = (
        patterns(worlds, &request.only)?,
        patterns(worlds, &request.ignore)?,
    );
    let items = |Candidate {
                     chooser, length, ..
                 }: &Candidate| {
        let unwanted = if only.is_empty() {
            Addresses::default()
        } else {
            chosen(&only, chooser).others(*length)
        };
        Addresses::from_iter([unwanted.ranges(), chosen(&ignored, chooser).ranges()].concat())
            .others(*length)
    };
    let wanted = |craft: &Craft| {
        let is_device = |it: &&Declaration| !it.is_processor() && it.memory_size().is_none();
        let elements = craft
            .machine
            .elements()
            .iter()
            .filter(|it| !request.all || !only.is_empty() || is_device(it));
        Vec::from_iter(
            elements
                .flat_map(|it| candidates(it, request.all))
                .filter(|it| !items(it).ranges().is_empty()),
        )
    };
    let [first, second] = worlds.map(wanted);
    let mut others =
        BTreeMap::from_iter(second.into_iter().map(|it| ((it.path, it.kind), it.length)));
    let (mut compared, mut lone, mut choosers) = (Vec::new(), Vec::new(), Vec::new());
    for own in first {
        let Some(other_length) = others.remove(&(own.path.clone(), own.kind)) else {
            lone.push(own.path);
            continue;
        };
        let (length, longer) = (own.length.min(other_length), own.length.max(other_length));
        lone.extend((length < longer).then(|| format!("{}[{length}..{longer}]", own.path)));
        let common = Candidate { length, ..own };
        compared.push(Compared {
            items: items(&common),
            path: common.path,
            kind: common.kind,
        });
        choosers.push(common.chooser);
    }
    lone.extend(others.into_keys().map(|(path, _)| path));
    let is_idle = |pattern: &Pattern| choosers.iter().all(|path| pattern.choose(path).is_none());
    if let Some((_, text)) = only
        .iter()
        .zip(&request.only)
        .find(|(pattern, _)| is_idle(pattern))
    {
        refuse!(
            "`{text}` leaves nothing to compare: it is ignored, in one craft only, a line, or a counter that moves with time"
        );
    }
    if compared.is_empty() {
        refuse!("the crafts have no path in common to compare");
    }
    Ok((compared, lone))
}
