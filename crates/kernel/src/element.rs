//! What an element does, and what it declares about itself.

use std::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::context::Context;
use super::port::{Message, Port, PortId};
use super::variable::Variable;
use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result};

/// An element's place in the order of creation.
pub type ElementId = usize;

/// Plain data with named fields.
pub type Data = ciborium::Value;

/// One part of a craft. It owns its state, and knows its neighbours only as ports.
///
/// Nothing that it does may depend on the host: no host clock, hash order or shared state.
#[expect(unused_variables, reason = "the defaults ignore their arguments")]
pub trait Element: Any + Send + dyn_clone::DynClone {
    /// Called when the element is first wired in, and before the reset with which it is switched on again.
    fn start(&mut self, cx: &mut Context) {}

    fn reset(&mut self, cx: &mut Context) {}

    /// One of its ports has a new splice, after it has started. What the far end holds has been sent.
    fn spliced(&mut self, cx: &mut Context) {}

    /// It is called no more until it is switched on. The kernel cancels its timer, and rests its outputs.
    fn switched_off(&mut self, cx: &mut Context) {}

    /// A message has arrived.
    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {}

    /// The time given to [`Context::wake_at`] has come. A processor runs until [`Context::limit`].
    fn wake(&mut self, cx: &mut Context) {}

    /// A master reads a target port.
    fn read(&mut self, port: PortId, access: crate::Access, cx: &mut Context) -> u64 {
        0
    }

    /// Whether reading an address would change nothing, and give the same until the element is next called for
    /// anything else. A processor that polls such an address is jumped ahead.
    fn is_steady(&self, port: PortId, address: u32) -> bool {
        false
    }

    /// A master writes a target port.
    fn write(&mut self, port: PortId, access: crate::Access, value: u64, cx: &mut Context) {}

    /// A variable or a failure mode was poked, so outputs and timers may be out of date.
    fn poked(&mut self, cx: &mut Context) {}

    /// For a processor: [`Context::goal`] may have changed. One that counts instructions while it waits sets its
    /// timer anew, and does nothing else.
    fn goal_changed(&mut self, cx: &mut Context) {}

    /// All of the element's state as of `now`, the same wherever the run has paused before.
    fn state(&self, now: Nanos) -> Result<Data>;

    /// What a digest takes of the state. It differs only for an element whose state is partly in foreign code, and so
    /// may be out of reach, or hold something of the host.
    fn digested_state(&self, now: Nanos) -> Result<Data> {
        self.state(now)
    }

    /// Takes back what [`Element::state`] gave.
    fn set_state(&mut self, state: &Data) -> Result<()>;
}

dyn_clone::clone_trait_object!(Element);

pub fn to_data(state: &impl Serialize) -> Result<Data> {
    Data::serialized(state)
        .map_err(|cause| Error::new(format!("the state is not plain data: {cause}")))
}

pub fn from_data<T: DeserializeOwned>(state: &Data) -> Result<T> {
    state
        .deserialized()
        .map_err(|cause| Error::new(format!("the state does not fit: {cause}")))
}

/// [`Element::state`] and [`Element::set_state`] for an element that is serde data as a whole.
#[macro_export]
macro_rules! serde_state {
    () => {
        fn state(&self, _: $crate::time::Nanos) -> $crate::Result<$crate::Data> {
            $crate::to_data(self)
        }

        fn set_state(&mut self, state: &$crate::Data) -> $crate::Result<()> {
            *self = $crate::from_data(state)?;
            Ok(())
        }
    };
}

/// When an element acts of its own accord. At one instant timers go before processors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Activity {
    #[default]
    Passive,
    Timer,
    /// It runs instructions, fetching them through the master port given.
    Processor(PortId),
}

/// Memory that the cell holds for an element.
#[derive(Clone, Copy, Debug)]
pub(super) struct Storage {
    pub port: PortId,
    pub size: u32,
    pub width: u8,
}

/// What an element declares.
#[derive(Clone, Default)]
pub(super) struct Spec {
    pub ports: Vec<Port>,
    pub variables: Vec<Variable>,
    /// Each mode's name and help.
    pub failures: Vec<(String, String)>,
    pub activity: Activity,
    pub storage: Option<Storage>,
    /// For a processor that maps its addresses: how many a page has.
    pub page: Option<u32>,
    pub interfaces: Vec<std::sync::Arc<dyn Any + Send + Sync>>,
}

impl Spec {
    /// Scripts and options can name ports and variables, so their names are checked.
    pub fn check(&self) -> Result<()> {
        if self.failures.len() > super::health::MAX_FAILURES {
            return Err(Error::new(format!(
                "it can have {} failure modes",
                super::health::MAX_FAILURES
            )));
        }
        let ports = self.ports.iter().map(|port| ("ports", &port.name));
        let mut seen = std::collections::BTreeSet::new();
        for (what, name) in ports.chain(
            self.variables
                .iter()
                .map(|variable| ("variables", &variable.name)),
        ) {
            super::names::check_spelling(name)?;
            if !seen.insert((what, name)) {
                return Err(Error::new(format!("two of its {what} are called `{name}`")));
            }
        }
        Ok(())
    }
}

/// A new element with its declarations.
#[must_use]
pub struct Blueprint {
    pub(super) element: Box<dyn Element>,
    pub(super) spec: Spec,
}

impl Blueprint {
    pub fn new(element: impl Element) -> Self {
        Self {
            element: Box::new(element),
            spec: Spec::default(),
        }
    }

    /// Declares ports, numbered from 0 in the order given.
    pub fn ports(mut self, ports: impl IntoIterator<Item = Port>) -> Self {
        self.spec.ports.extend(ports);
        self
    }

    pub fn variables(mut self, variables: impl IntoIterator<Item = Variable>) -> Self {
        self.spec.variables.extend(variables);
        self
    }

    /// Declares failure modes by name and help, numbered from 0, for [`Context::has_failed`].
    pub fn failures<S: Into<String>>(mut self, modes: impl IntoIterator<Item = (S, S)>) -> Self {
        self.spec.failures.extend(
            modes
                .into_iter()
                .map(|(name, help)| (name.into(), help.into())),
        );
        self
    }

    /// Attaches a value that tools find by its type.
    pub fn with_interface(mut self, interface: impl Any + Send + Sync) -> Self {
        self.spec.interfaces.push(std::sync::Arc::new(interface));
        self
    }

    /// Lets the element use [`Context::wake_at`].
    pub fn timer(mut self) -> Self {
        self.spec.activity = Activity::Timer;
        self
    }

    /// Makes the element a processor, with a flat [`Context::window`] on what the master port `memory` reaches.
    pub fn processor(mut self, memory: PortId) -> Self {
        self.spec.activity = Activity::Processor(memory);
        self
    }

    /// For a processor whose program's addresses reach memory through pages of `size`, which divides its window.
    pub fn paged(mut self, size: Option<u32>) -> Self {
        self.spec.page = size;
        self
    }

    /// Adds a target port `bus` and a variable `data` for `size` units of memory, which the cell holds and serves.
    pub fn memory(mut self, size: u32, width: u8) -> Self {
        self.spec.storage = Some(Storage {
            port: self.spec.ports.len(),
            size,
            width,
        });
        self.ports([Port::target("bus", width, size.into(), "The contents")])
            .variables([Variable::contents(size, width)])
    }
}
