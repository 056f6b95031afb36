//! The elements of a craft and the splices between them, and the checks that a splice must pass.

use serde::{Deserialize, Serialize};

use super::element::{Activity, ElementId, Spec};
use super::port::{Port, PortId, PortType, Role};
use super::registry::Options;
use super::variable::Variable;
use flatsat_base::refuse;
use flatsat_base::time::{MICROSECOND, Nanos};
use flatsat_base::{Error, Result};

/// An element as it was created.
#[derive(Clone)]
#[non_exhaustive]
pub struct Declaration {
    pub name: String,
    pub kind: String,
    pub options: Options,
    pub(super) spec: Spec,
}

impl Declaration {
    pub fn ports(&self) -> &[Port] {
        &self.spec.ports
    }

    pub fn is_processor(&self) -> bool {
        matches!(self.spec.activity, Activity::Processor(_))
    }

    /// For a processor: the port through which it fetches.
    pub fn memory_port(&self) -> Option<PortId> {
        if let Activity::Processor(port) = self.spec.activity {
            Some(port)
        } else {
            None
        }
    }

    /// For a memory: how many addresses it has.
    pub fn memory_size(&self) -> Option<u32> {
        self.spec.storage.map(|storage| storage.size)
    }

    /// The value of type `T` that its blueprint, or else its kind, has attached.
    pub fn interface<T: std::any::Any>(&self) -> Option<&T> {
        self.spec
            .interfaces
            .iter()
            .find_map(|interface| interface.downcast_ref())
    }

    pub fn variables(&self) -> &[Variable] {
        &self.spec.variables
    }
}

/// One port of one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct End {
    pub element: ElementId,
    pub port: PortId,
}

/// The master's addresses `at..at + size` reach the target's from `offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mapping {
    pub at: u32,
    pub size: u64,
    pub offset: u32,
}

impl Mapping {
    /// The last of the master's addresses.
    pub fn last(self) -> u32 {
        self.at + (self.size - 1) as u32
    }

    /// The target's address that the master's `address` reaches, if the mapping takes that.
    pub fn translate(self, address: u32) -> Option<u32> {
        (self.at..=self.last())
            .contains(&address)
            .then(|| self.offset + (address - self.at))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Splice {
    pub source: End,
    pub sink: End,
    /// Zero makes the splice direct: a call, within one cell.
    pub latency: Nanos,
    pub mapping: Option<Mapping>,
}

/// What may be said of a splice. All of it is optional.
#[derive(Clone, Copy, Debug, Default)]
pub struct SpliceOptions {
    pub at: Option<u32>,
    pub size: Option<u64>,
    pub offset: Option<u32>,
    pub latency: Option<Nanos>,
}

/// One direction of a splice that carries messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Link {
    pub splice: usize,
    pub backward: bool,
}

const DEFAULT_BUS_LATENCY: Nanos = MICROSECOND;

#[derive(Clone, Default)]
pub(super) struct Wiring {
    pub elements: Vec<Declaration>,
    pub splices: Vec<Splice>,
}

impl Wiring {
    pub fn port(&self, end: End) -> &Port {
        &self.elements[end.element].spec.ports[end.port]
    }

    pub fn path(&self, end: End) -> String {
        format!(
            "{}.{}",
            self.elements[end.element].name,
            self.port(end).name
        )
    }

    /// The directions in which the splice numbered `splice` carries messages.
    pub fn links(&self, splice: usize) -> impl Iterator<Item = Link> + use<> {
        let Splice {
            source, mapping, ..
        } = self.splices[splice];
        let count = if mapping.is_some() {
            0
        } else {
            1 + usize::from(self.port(source).carries.is_duplex())
        };
        [false, true]
            .into_iter()
            .take(count)
            .map(move |backward| Link { splice, backward })
    }

    /// A link's sender and receiver.
    pub fn ends(&self, link: Link) -> (End, End) {
        let Splice { source, sink, .. } = self.splices[link.splice];
        if link.backward {
            (sink, source)
        } else {
            (source, sink)
        }
    }

    /// The splice that joins two ports, given in either order, if it may be made.
    pub fn check(&self, a: End, b: End, options: SpliceOptions) -> Result<Splice> {
        let (source, sink) = if self.port(a).role == Role::Source {
            (a, b)
        } else {
            (b, a)
        };
        self.check_in_order(source, sink, options).map_err(|error| {
            error.about(format!(
                "cannot splice `{}` to `{}`",
                self.path(a),
                self.path(b)
            ))
        })
    }

    fn check_in_order(&self, source: End, sink: End, options: SpliceOptions) -> Result<Splice> {
        let (from, to) = (self.port(source), self.port(sink));
        if from.carries != to.carries || from.role == to.role {
            refuse!(
                "they do not match: `{}` ({}) and `{}` ({})",
                self.path(source),
                from.describe(),
                self.path(sink),
                to.describe()
            );
        }
        if matches!(from.carries, PortType::Address { .. }) {
            if options.latency.is_some_and(|latency| latency > 0) {
                refuse!("an address splice is a call, and cannot have a latency");
            }
            return Ok(Splice {
                source,
                sink,
                latency: 0,
                mapping: Some(self.mapping(source, sink, options)?),
            });
        }
        if options.at.or(options.offset).is_some() || options.size.is_some() {
            refuse!(
                "`at`, `size` and `offset` are for address splices, and this carries {}",
                from.carries
            );
        }
        let is_bus = matches!(from.carries, PortType::Bus { .. });
        let latency = options
            .latency
            .unwrap_or(if is_bus { DEFAULT_BUS_LATENCY } else { 0 });
        if is_bus && latency == 0 {
            refuse!("a bus needs a latency above zero");
        }
        for other in &self.splices {
            if (other.source, other.sink) == (source, sink) {
                refuse!("they are already spliced");
            }
            if other.sink == sink && (from.carries.holds() || from.carries == PortType::Dma) {
                refuse!(
                    "`{}` is already driven by `{}`",
                    self.path(sink),
                    self.path(other.source)
                );
            }
            if other.source == source && from.carries == PortType::Dma {
                refuse!(
                    "`{}` is already served by `{}`",
                    self.path(source),
                    self.path(other.sink)
                );
            }
        }
        Ok(Splice {
            source,
            sink,
            latency,
            mapping: None,
        })
    }

    fn mapping(&self, master: End, target: End, options: SpliceOptions) -> Result<Mapping> {
        let (space, span) = (self.port(master).span, self.port(target).span);
        let (at, offset) = (options.at.unwrap_or(0), options.offset.unwrap_or(0));
        let size = options.size.unwrap_or(span.saturating_sub(offset.into()));
        let last = |first: u32| u64::from(first) + size.max(1) - 1;
        if size == 0 || last(offset) >= span {
            refuse!(
                "{size} addresses from offset 0x{offset:X} are not among the {span} of `{}`",
                self.path(target)
            );
        }
        if last(at) >= space {
            refuse!(
                "0x{at:X} to 0x{:X} goes past the last address of `{}`, 0x{:X}",
                last(at),
                self.path(master),
                space - 1
            );
        }
        for other in self.splices.iter().filter(|other| other.source == master) {
            if let Some(taken) = other
                .mapping
                .filter(|taken| u64::from(taken.at) <= last(at) && at <= taken.last())
            {
                let (name, end) = (self.path(other.sink), taken.last());
                refuse!(
                    "0x{at:X} to 0x{:X} overlaps `{name}`, at 0x{:X} to 0x{end:X}",
                    last(at),
                    taken.at
                );
            }
        }
        Ok(Mapping { at, size, offset })
    }

    /// An error for each required port that has no splice, with its element.
    pub fn unspliced(&self) -> Vec<(ElementId, Error)> {
        let spliced: std::collections::BTreeSet<_> = self
            .splices
            .iter()
            .flat_map(|s| [s.source, s.sink])
            .collect();
        let ends = self
            .elements
            .iter()
            .enumerate()
            .flat_map(|(element, declaration)| {
                (0..declaration.spec.ports.len()).map(move |port| End { element, port })
            });
        let complaint = |end| {
            format!(
                "`{}` ({}) must be spliced before the craft runs",
                self.path(end),
                self.port(end).describe()
            )
        };
        let missing = ends.filter(|&end| self.port(end).required && !spliced.contains(&end));
        missing
            .map(|end| (end.element, Error::new(complaint(end))))
            .collect()
    }
}
