//! What a scripted element's function can reach while it is called: the element's ports, timers,
//! failure modes and random stream.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. A port's
//! `replies_to` is the script's promise that it sends on that port only in answer to the ports
//! listed.

use flatsat_base::time::Nanos;
use flatsat_base::{Result, refuse};
use flatsat_kernel::{Access, Context, Policy, PortId, PortType, Role, Value};
use rhai::{Dynamic, INT};

use super::{Timer, earliest_of};
use crate::caller::{CallContext, Caller};
use crate::repetition::Repetition;
use crate::scripted::accesses::{bits_of, fit_to_size, requested_size};
use crate::scripted::definition::Definition;
use crate::scripted::{Firing, Names, Ports, to_message};

/// The context of one call of an element's function.
pub(super) struct ElementContext<'a, 'b> {
    pub definition: &'a Definition,
    pub timers: &'a mut [Option<Timer>],
    /// The port whose message or access the function is answering.
    pub answered_port: Option<PortId>,
    /// Once the function has set a timer: when the earliest timer was due before the call.
    pub earliest_before: Option<Nanos>,
    pub cx: &'a mut Context<'b>,
}

impl ElementContext<'_, '_> {
    /// Checks an access that a script asks for through the master port `id`.
    #[inline]
    fn master_access(&self, id: PortId, address: INT, size: Option<INT>) -> Result<Access> {
        let port = &self.definition.ports[id];
        let name = &port.name;
        let (&PortType::Address { width }, Role::Source) = (&port.carries, port.role) else {
            refuse!("`{name}` ({}) is not an address master", port.describe())
        };
        let address = match u32::try_from(address) {
            Ok(address) if u64::from(address) < port.span => address,
            _ => refuse!("`{name}` has no address {address}"),
        };
        let size = requested_size(width, size)?;
        let order = self.definition.handlers[id].byte_order;
        Ok(Access {
            address,
            size,
            order,
        })
    }
}

impl CallContext for ElementContext<'_, '_> {
    fn caller(&self) -> Caller {
        Caller::Element
    }

    fn now(&self) -> Nanos {
        self.cx.now()
    }

    fn print(&mut self, line: &str) {
        self.cx.print(line.into());
    }

    fn report(&mut self, message: &str, policy: Policy) -> Result<()> {
        self.cx.notice(message.into(), policy);
        Ok(())
    }

    fn peek(&self, _: &str) -> Result<Value> {
        refuse!("an element cannot peek: it has only `this` and its ports")
    }

    fn ports(&mut self) -> Option<&mut dyn Ports> {
        Some(self)
    }
}

impl Ports for ElementContext<'_, '_> {
    fn names(&self) -> &Names {
        &self.definition.names
    }

    fn send(&mut self, id: PortId, value: &Dynamic, delay: Nanos) -> Result<()> {
        let port = &self.definition.ports[id];
        let name = &port.name;
        let is_bus = matches!(port.carries, PortType::Bus { .. });
        let is_two_way = is_bus || port.carries == PortType::Dma;
        if port.role == Role::Sink && !is_two_way {
            refuse!("`{name}` is an input");
        }
        if delay > 0 && !is_bus {
            refuse!("only a bus can send after a delay; `set_timer` delays anything");
        }
        // `replies_to` is checked here. The kernel would notice a send that breaks it only if the
        // receiver happened to have been run ahead of this element, which depends on the threads.
        if let Some(cause) = self.answered_port
            && let Some(replies_to) = &self.definition.handlers[id].replies_to
            && !replies_to.contains(&cause)
        {
            let cause = &self.definition.ports[cause].name;
            refuse!("`{name}` is sent in reply to `{cause}`, which its `replies_to` lacks");
        }
        let message = to_message(port, value)?;
        // Some ports, such as lines, hold their last value. The others carry one-off messages.
        if port.carries.holds() {
            self.cx.drive(id, message);
        } else {
            self.cx.send_after(id, delay, message);
        }
        Ok(())
    }

    fn read(&mut self, port: PortId, address: INT, size: Option<INT>) -> Result<INT> {
        let access = self.master_access(port, address, size)?;
        Ok(self.cx.read_sized(port, access) as INT)
    }

    fn write(&mut self, port: PortId, address: INT, value: INT, size: Option<INT>) -> Result<()> {
        let access = self.master_access(port, address, size)?;
        let bits = match bits_of(value, access.size) {
            Some(bits) => bits,
            None => fit_to_size(value.into(), access.size)?,
        };
        self.cx.write_sized(port, access, bits);
        Ok(())
    }

    fn set_timer(&mut self, timer: usize, firing: Firing) {
        if self.earliest_before.is_none() {
            self.earliest_before = Some(earliest_of(self.timers));
        }
        let now = self.cx.now();
        self.timers[timer] = match firing {
            Firing::Never => None,
            // At least a nanosecond passes, so that a timer cannot stop time by setting itself.
            Firing::After(delay) => Some(Timer {
                due: now + delay.max(1),
                repeat: None,
            }),
            Firing::Every(period) => Some(Timer::repeating(Repetition::new(now, period))),
        };
    }

    fn has_failed(&self, mode: usize) -> bool {
        self.cx.has_failed(mode)
    }

    fn random(&mut self) -> u64 {
        self.cx.random()
    }
}

impl Timer {
    pub(super) fn repeating(repetition: Repetition) -> Self {
        Self {
            due: repetition.next_instant(),
            repeat: Some(repetition),
        }
    }
}
