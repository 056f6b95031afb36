//! The [`Element`] trait, which every part of a craft implements, and helpers for its state.
//!
//! A *splice* is a connection between two ports. A *master* is the element that makes an access,
//! and the *target* is the memory or device that answers it. To *poke* a variable is to set it from
//! outside the craft. A *digest* is the hash of a craft's whole state, by which runs are compared.

use std::any::Any;

use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::access::Access;
use crate::context::Context;
use crate::message::Message;
use crate::port::PortId;

/// An element's position in the order of creation.
pub type ElementId = usize;

/// Plain data with named fields, in which an element gives its state.
pub type Data = ciborium::Value;

/// One part of a craft. It owns its state, and knows its neighbours only as ports.
///
/// Nothing that an element does may depend on the host. It must not read the host's clock, depend
/// on the order of a hash map, or share state with another element. A snapshot of an element is a
/// clone of it.
#[expect(unused_variables, reason = "the defaults ignore their arguments")]
pub trait Element: Any + Send + dyn_clone::DynClone {
    /// Called when the element is first wired in. It is also called, before [`Element::reset`],
    /// each time that the element is switched on again.
    fn start(&mut self, cx: &mut Context) {}

    /// Called when the element is reset from outside the craft, or is switched on again.
    fn reset(&mut self, cx: &mut Context) {}

    /// Called when a port of a started element has a new splice. The value that the far end holds
    /// has already been sent.
    fn spliced(&mut self, cx: &mut Context) {}

    /// Called when `port` has lost a splice, and before [`Element::spliced`] for any that replaces
    /// it. What was in flight on the splice is lost, so an answer that the element awaits there will
    /// not come. If the port holds a value, the kernel gives it zero afterwards.
    fn unspliced(&mut self, port: PortId, cx: &mut Context) {}

    /// The last call before the element is switched off. The kernel then cancels its timer, and
    /// sets its outputs to zero.
    fn switched_off(&mut self, cx: &mut Context) {}

    /// Called when a message arrives on `port`.
    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {}

    /// Called at the time that was given to [`Context::wake_at`]. A processor runs its instructions
    /// here, until [`Context::limit`].
    fn wake(&mut self, cx: &mut Context) {}

    /// Called when a master reads the target port `port`. Gives the value that is read.
    fn read(&mut self, port: PortId, access: Access, cx: &mut Context) -> u64 {
        0
    }

    /// Whether a read of `address` would change nothing, and would give the same value until the
    /// element is next called for something else. If so, a processor that polls the address can
    /// skip ahead in time without running its loop.
    fn is_steady(&self, port: PortId, address: u32) -> bool {
        false
    }

    /// Called when a master writes `value` to the target port `port`.
    fn write(&mut self, port: PortId, access: Access, value: u64, cx: &mut Context) {}

    /// Called after a variable or a failure mode was poked, so that the element can bring its
    /// outputs and its timer up to date.
    fn poked(&mut self, cx: &mut Context) {}

    /// Tells a processor that [`Context::goal`], the point to which a debugger is stepping it, may
    /// have changed. A processor that counts instructions while it waits must set its timer again
    /// here, and do nothing else.
    fn goal_changed(&mut self, cx: &mut Context) {}

    /// All of the element's state as of `now`. The result must not depend on the instants at which
    /// the run has paused before.
    fn state(&self, now: Nanos) -> Result<Data>;

    /// The part of the state that goes into a digest. Override it only if some state lies in
    /// foreign code, where it may be out of reach or may hold something of the host.
    fn digested_state(&self, now: Nanos) -> Result<Data> {
        self.state(now)
    }

    /// Restores a state that [`Element::state`] gave.
    fn set_state(&mut self, state: &Data) -> Result<()>;
}

dyn_clone::clone_trait_object!(Element);

/// Turns anything that serde can serialize into [`Data`].
pub fn to_data(state: &impl Serialize) -> Result<Data> {
    Data::serialized(state)
        .map_err(|cause| Error::new(format!("the state is not plain data: {cause}")))
}

/// The inverse of [`to_data`].
pub fn from_data<T: DeserializeOwned>(state: &Data) -> Result<T> {
    state
        .deserialized()
        .map_err(|cause| Error::new(format!("the state does not fit: {cause}")))
}

/// Implements [`Element::state`] and [`Element::set_state`] for an element that derives `Serialize`
/// and `Deserialize`. Call it inside the `impl Element` block.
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
