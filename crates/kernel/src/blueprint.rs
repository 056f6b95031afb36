//! What a new element declares about itself: its ports, variables, failure modes, timer and memory.
//!
//! An element is one part of the simulated craft. A *master* port makes reads and writes, and a
//! *target* port answers them. A processor's *window* is its direct view of its address space,
//! which it uses without calling the kernel.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::Arc;

use flatsat_base::{Result, refuse};

use crate::access::unit_bits;
use crate::element::Element;
use crate::health::MAX_FAILURE_MODES;
use crate::names::check_spelling;
use crate::port::{Port, PortId};
use crate::variable::Variable;

/// How an element acts when nothing has been sent to it. Within one instant, timers run before
/// processors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Activity {
    /// The element acts only when a message or an access reaches it.
    #[default]
    Passive,
    /// The element has a timer, which wakes it.
    Timer,
    /// The element runs instructions, which it fetches through this master port.
    Processor(PortId),
}

/// The shape of a memory element's contents, which the kernel holds on the element's behalf.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Storage {
    /// The target port through which masters reach the memory.
    pub port: PortId,
    /// The number of addresses.
    pub size: u32,
    /// The width of the port, in bits.
    pub width: u8,
}

impl Storage {
    /// The bytes that one address holds.
    pub fn unit_bytes(self) -> usize {
        usize::from(unit_bits(self.width) / 8)
    }

    pub fn size_in_bytes(self) -> usize {
        self.size as usize * self.unit_bytes()
    }
}

#[derive(Clone)]
pub(crate) struct FailureMode {
    pub name: String,
    pub help: String,
}

/// Values that higher layers attach to a kind or an element, and find again by their type.
#[derive(Clone, Default)]
pub(crate) struct Interfaces(Vec<Arc<dyn Any + Send + Sync>>);

impl Interfaces {
    pub fn add(&mut self, interface: impl Any + Send + Sync) {
        self.0.push(Arc::new(interface));
    }

    /// Adds `defaults` after the present values, so that each is found only if no present value has
    /// its type.
    pub fn add_defaults(&mut self, defaults: &Self) {
        self.0.extend_from_slice(&defaults.0);
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|interface| interface.downcast_ref())
    }
}

/// Everything that an element declares.
#[derive(Clone, Default)]
pub(crate) struct Spec {
    pub ports: Vec<Port>,
    pub variables: Vec<Variable>,
    pub failure_modes: Vec<FailureMode>,
    pub activity: Activity,
    pub storage: Option<Storage>,
    /// For a processor that maps its program's addresses to physical ones: the addresses in a page.
    pub mapped_page_size: Option<u32>,
    /// See [`Blueprint::foreign_state`].
    pub has_foreign_state: bool,
    pub interfaces: Interfaces,
}

impl Spec {
    /// Checks the parts of the declaration that a user's script or options can get wrong: the
    /// names, and the number of failure modes.
    pub fn check(&self) -> Result<()> {
        if self.failure_modes.len() > MAX_FAILURE_MODES {
            refuse!("it can have {MAX_FAILURE_MODES} failure modes");
        }
        check_names("ports", self.ports.iter().map(|port| &port.name))?;
        check_names(
            "variables",
            self.variables.iter().map(|variable| &variable.name),
        )
    }

    /// The port through which a processor fetches its instructions.
    #[inline]
    pub fn memory_port(&self) -> Option<PortId> {
        match self.activity {
            Activity::Processor(port) => Some(port),
            Activity::Passive | Activity::Timer => None,
        }
    }
}

fn check_names<'a>(plural_noun: &str, names: impl Iterator<Item = &'a String>) -> Result<()> {
    let mut seen = BTreeSet::new();
    for name in names {
        check_spelling(name)?;
        if !seen.insert(name) {
            refuse!("two of its {plural_noun} are called `{name}`");
        }
    }
    Ok(())
}

/// A new element with its declarations. A [`Kind`](crate::Kind) makes one from its options.
#[must_use]
pub struct Blueprint {
    pub(crate) element: Box<dyn Element>,
    pub(crate) spec: Spec,
}

impl Blueprint {
    /// Starts the blueprint of an element that has declared nothing yet.
    pub fn new(element: impl Element) -> Self {
        Self {
            element: Box::new(element),
            spec: Spec::default(),
        }
    }

    /// Declares that some of the element's state lies in foreign code, which may be slow or unable
    /// to go back in time. The craft's threads then never run ahead on a guess, so the element is
    /// never given an input that has to be taken back.
    pub fn foreign_state(mut self) -> Self {
        self.spec.has_foreign_state = true;
        self
    }

    /// Declares ports. They are numbered from 0, in the order of their declaration.
    pub fn ports(mut self, ports: impl IntoIterator<Item = Port>) -> Self {
        self.spec.ports.extend(ports);
        self
    }

    /// Declares variables.
    pub fn variables(mut self, variables: impl IntoIterator<Item = Variable>) -> Self {
        self.spec.variables.extend(variables);
        self
    }

    /// Declares failure modes, each by its name and help. They are numbered from 0 for
    /// [`Context::has_failed`](crate::Context::has_failed).
    pub fn failures<S: Into<String>>(mut self, modes: impl IntoIterator<Item = (S, S)>) -> Self {
        for (name, help) in modes {
            self.spec.failure_modes.push(FailureMode {
                name: name.into(),
                help: help.into(),
            });
        }
        self
    }

    /// Lets the element use [`Context::wake_at`](crate::Context::wake_at).
    pub fn timer(mut self) -> Self {
        self.spec.activity = Activity::Timer;
        self
    }

    /// Makes the element a processor that fetches through the master port `memory`.
    ///
    /// If that port is 8 or 16 bits wide, the processor has a flat
    /// [`Context::window`](crate::Context::window) on its memories. If it is 32 bits wide, the
    /// processor has a [`Context::paged_window`](crate::Context::paged_window).
    pub fn processor(mut self, memory: PortId) -> Self {
        self.spec.activity = Activity::Processor(memory);
        self
    }

    /// Says that the processor maps its program's addresses to physical ones, in pages of `size`
    /// addresses. The size must divide the span of its memory port. `None` says that the processor
    /// does no such mapping.
    pub fn paged(mut self, size: Option<u32>) -> Self {
        self.spec.mapped_page_size = size;
        self
    }

    /// Makes the element a memory of `size` addresses, which starts as zeros. It gets a target port
    /// `bus` that is `width` bits wide, and a variable `data`. The kernel holds the contents and
    /// serves every access, so [`Element::read`] and [`Element::write`] are not called for them.
    pub fn memory(mut self, size: u32, width: u8) -> Self {
        let port = self.spec.ports.len();
        self.spec.storage = Some(Storage { port, size, width });
        self.ports([Port::target(
            "bus",
            width,
            size.into(),
            "Reads and writes of the memory's contents",
        )])
        .variables([Variable::contents(size, unit_bits(width))])
    }

    /// Attaches a value that tools find by its type, with
    /// [`Declaration::interface`](crate::Declaration::interface). Use it for a description that
    /// depends on the element's options. Such a value takes the place of one of the same type on
    /// the element's kind.
    pub fn with_interface(mut self, interface: impl Any + Send + Sync) -> Self {
        self.spec.interfaces.add(interface);
        self
    }
}
