//! The elements of a craft, the splices between their ports, and the checks that a splice must
//! pass.
//!
//! A *splice* connects two ports. It is *direct* if it has no latency, and *crossing* if it has
//! one. The elements that direct splices join form a *cell*, which one thread runs. A *master* is
//! the element that makes an access, and the *target* is the memory or device that answers it.

use std::any::Any;
use std::collections::BTreeSet;

use flatsat_base::time::{MICROSECOND, Nanos};
use flatsat_base::{Error, Result, refuse};
use serde::{Deserialize, Serialize};

use crate::access::FULL_SPAN;
use crate::blueprint::Spec;
use crate::element::ElementId;
use crate::options::Options;
use crate::port::{Port, PortId, PortType, Role};
use crate::variable::Variable;

const DEFAULT_BUS_LATENCY: Nanos = MICROSECOND;

/// An element as it was created, with all that it declared.
#[derive(Clone)]
#[non_exhaustive]
pub struct Declaration {
    /// The element's full name.
    pub name: String,
    /// The name of its kind.
    pub kind: String,
    /// The options from which it was made.
    pub options: Options,
    pub(crate) spec: Spec,
}

impl Declaration {
    /// The ports, in the order of their [`PortId`]s.
    pub fn ports(&self) -> &[Port] {
        &self.spec.ports
    }

    /// The variables, with those that the kernel adds for the element's health.
    pub fn variables(&self) -> &[Variable] {
        &self.spec.variables
    }

    /// Whether the element runs instructions.
    pub fn is_processor(&self) -> bool {
        self.memory_port().is_some()
    }

    /// The port through which the element fetches instructions, if it is a processor.
    pub fn memory_port(&self) -> Option<PortId> {
        self.spec.memory_port()
    }

    /// The number of addresses that the element has, if it is a memory.
    pub fn memory_size(&self) -> Option<u32> {
        self.spec.storage.map(|storage| storage.size)
    }

    /// The value of type `T` that the element's blueprint, or else its kind, has attached. See
    /// [`Kind::with_interface`](crate::Kind::with_interface).
    pub fn interface<T: Any>(&self) -> Option<&T> {
        self.spec.interfaces.get()
    }
}

/// One port of one element, which can be an end of a splice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct End {
    /// The element.
    pub element: ElementId,
    /// The port of that element.
    pub port: PortId,
}

/// Which of a master's addresses an address splice takes, and where they land in the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mapping {
    /// The first of the master's addresses.
    pub at: u32,
    /// The number of addresses, which is at least 1.
    pub size: u64,
    /// The target's address that `at` reaches.
    pub offset: u32,
}

impl Mapping {
    /// The last of the master's addresses.
    #[inline]
    pub fn last(self) -> u32 {
        self.at + (self.size - 1) as u32
    }

    /// The target's address that the master's `address` reaches, if the mapping takes that.
    #[inline]
    pub fn translate(self, address: u32) -> Option<u32> {
        if self.at <= address && address <= self.last() {
            Some(self.offset + (address - self.at))
        } else {
            None
        }
    }
}

/// A connection between two ports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Splice {
    /// The output, master or controller.
    pub source: End,
    /// The input, target or terminal.
    pub sink: End,
    /// How long a message takes. Zero makes the splice direct, and puts both ends in one cell.
    pub latency: Nanos,
    /// The addresses, if it is an address splice.
    pub mapping: Option<Mapping>,
}

/// The options of a new splice, each of which has a default.
#[derive(Clone, Copy, Debug, Default)]
pub struct SpliceOptions {
    /// See [`Mapping::at`]. The default is 0.
    pub at: Option<u32>,
    /// See [`Mapping::size`]. The default is all of the target from `offset` on.
    pub size: Option<u64>,
    /// See [`Mapping::offset`]. The default is 0.
    pub offset: Option<u32>,
    /// See [`Splice::latency`]. The default is 1 us for a bus, and 0 for anything else.
    pub latency: Option<Nanos>,
}

/// One direction of a splice that carries messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Link {
    /// The splice's position among the craft's splices.
    pub splice: usize,
    /// Whether the link goes from the sink to the source.
    pub backward: bool,
}

/// A craft's elements and splices, each in the order of their creation.
#[derive(Clone, Default)]
pub(crate) struct Wiring {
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

    /// Every direction in which a splice carries messages, in the order of the splices.
    pub fn links(&self) -> Vec<Link> {
        let mut links = Vec::new();
        for (position, splice) in self.splices.iter().enumerate() {
            if splice.mapping.is_none() {
                links.push(Link {
                    splice: position,
                    backward: false,
                });
            }
            if self.port(splice.source).carries.is_duplex() {
                links.push(Link {
                    splice: position,
                    backward: true,
                });
            }
        }
        links
    }

    pub fn sender(&self, link: Link) -> End {
        let splice = &self.splices[link.splice];
        if link.backward {
            splice.sink
        } else {
            splice.source
        }
    }

    pub fn receiver(&self, link: Link) -> End {
        let splice = &self.splices[link.splice];
        if link.backward {
            splice.source
        } else {
            splice.sink
        }
    }

    /// The splice that would join two ports, given in either order, or the reason why none can.
    pub fn check_splice(&self, first: End, second: End, options: SpliceOptions) -> Result<Splice> {
        let checked = match self.port(first).role {
            Role::Source => self.check_from_source(first, second, options),
            Role::Sink => self.check_from_source(second, first, options),
        };
        checked.map_err(|error| {
            error.about(format!(
                "cannot splice `{}` to `{}`",
                self.path(first),
                self.path(second)
            ))
        })
    }

    fn check_from_source(&self, source: End, sink: End, options: SpliceOptions) -> Result<Splice> {
        let source_port = self.port(source);
        let sink_port = self.port(sink);
        let carries = &source_port.carries;
        if *carries != sink_port.carries || source_port.role == sink_port.role {
            refuse!(
                "they do not match: `{}` ({}) and `{}` ({})",
                self.path(source),
                source_port.describe(),
                self.path(sink),
                sink_port.describe()
            );
        }
        if matches!(carries, PortType::Address { .. }) {
            if options.latency.is_some_and(|latency| latency > 0) {
                refuse!("an address splice is a call, and cannot have a latency");
            }
            let mapping = self.check_mapping(source, sink, options)?;
            return Ok(Splice {
                source,
                sink,
                latency: 0,
                mapping: Some(mapping),
            });
        }
        if options.at.is_some() || options.size.is_some() || options.offset.is_some() {
            refuse!(
                "`at`, `size` and `offset` are for address splices, and this carries {carries}"
            );
        }
        let is_bus = matches!(carries, PortType::Bus { .. });
        let default_latency = if is_bus { DEFAULT_BUS_LATENCY } else { 0 };
        let latency = options.latency.unwrap_or(default_latency);
        if is_bus && latency == 0 {
            refuse!("a bus needs a latency above zero");
        }
        self.check_ports_are_free(source, sink)?;
        Ok(Splice {
            source,
            sink,
            latency,
            mapping: None,
        })
    }

    /// Checks that the ports can take another splice. An input that holds a value can have only one
    /// driver, and DMA joins exactly two ports.
    fn check_ports_are_free(&self, source: End, sink: End) -> Result<()> {
        let carries = &self.port(source).carries;
        let is_dma = *carries == PortType::Dma;
        for existing in &self.splices {
            if existing.source == source && existing.sink == sink {
                refuse!("they are already spliced");
            }
            if existing.sink == sink && (carries.holds() || is_dma) {
                let driver = self.path(existing.source);
                refuse!("`{}` is already driven by `{driver}`", self.path(sink));
            }
            if existing.source == source && is_dma {
                let server = self.path(existing.sink);
                refuse!("`{}` is already served by `{server}`", self.path(source));
            }
        }
        Ok(())
    }

    fn check_mapping(&self, master: End, target: End, options: SpliceOptions) -> Result<Mapping> {
        let master_span = self.port(master).span.min(FULL_SPAN);
        let target_span = self.port(target).span.min(FULL_SPAN);
        let at = options.at.unwrap_or(0);
        let offset = options.offset.unwrap_or(0);
        let available = target_span.saturating_sub(offset.into());
        let size = options.size.unwrap_or(available);
        if size == 0 || size > available {
            refuse!(
                "{size} addresses from offset 0x{offset:X} are not among the {target_span} of `{}`",
                self.path(target)
            );
        }
        let last = u64::from(at) + size - 1;
        if last >= master_span {
            refuse!(
                "0x{at:X} to 0x{last:X} goes past the last address of `{}`, 0x{:X}",
                self.path(master),
                master_span.saturating_sub(1)
            );
        }
        let mapping = Mapping { at, size, offset };
        for existing in self.splices.iter().filter(|splice| splice.source == master) {
            if let Some(taken) = existing.mapping
                && taken.at <= mapping.last()
                && at <= taken.last()
            {
                refuse!(
                    "0x{at:X} to 0x{last:X} overlaps `{}`, at 0x{:X} to 0x{:X}",
                    self.path(existing.sink),
                    taken.at,
                    taken.last()
                );
            }
        }
        Ok(mapping)
    }

    /// An error for each required port that has no splice, with the port's element.
    pub fn missing_splices(&self) -> Vec<(ElementId, Error)> {
        let spliced: BTreeSet<End> = self
            .splices
            .iter()
            .flat_map(|splice| [splice.source, splice.sink])
            .collect();
        let mut errors = Vec::new();
        for (element, declaration) in self.elements.iter().enumerate() {
            for (port_id, port) in declaration.ports().iter().enumerate() {
                let end = End {
                    element,
                    port: port_id,
                };
                if port.required && !spliced.contains(&end) {
                    let message = format!(
                        "`{}` ({}) must be spliced before the craft runs",
                        self.path(end),
                        port.describe()
                    );
                    errors.push((element, Error::new(message)));
                }
            }
        }
        errors
    }
}
