//! How compiled code calls the functions that need its element: those of ports, timers and failure
//! modes, `random` and `now`.
//!
//! A call whose arguments have other types than the usual is left to Rhai, which raises the error.
//! A *slot* is a place in which compiled code keeps a value.

use flatsat_base::Result;
use flatsat_base::time::{Nanos, Period};
use flatsat_kernel::PortId;
use rhai::{Dynamic, INT, ImmutableString};

use super::Run;
use crate::scripted::compiler::code::{ElementCall, Operand, Service, Slot};
use crate::scripted::compiler::value::{Scalar, SlotValue};
use crate::scripted::{Firing, Names, random_fraction};
use crate::scripting::convert::duration;
use crate::scripting::{ScriptResult, throw};

/// How many texts of durations an element remembers.
const MAX_PARSED_DURATIONS: usize = 8;

/// The texts that an element has lately given as durations, so that a literal or an option such as
/// `"100 us"` is parsed only once.
#[derive(Default)]
pub(super) struct ParsedDurations(Vec<(ImmutableString, Nanos)>);

impl ParsedDurations {
    fn parse(&mut self, value: &Dynamic) -> Result<Nanos> {
        let Some(text) = value.read_lock::<ImmutableString>() else {
            return duration(value);
        };
        if let Some((_, parsed)) = self.0.iter().find(|(known, _)| *known == *text) {
            return Ok(*parsed);
        }
        let parsed = duration(value)?;
        // Once the list is full, each new text replaces the last entry. So texts that are made anew
        // for each call do not push out the others.
        self.0.truncate(MAX_PARSED_DURATIONS - 1);
        self.0.push((text.clone(), parsed));
        Ok(parsed)
    }
}

impl Service {
    /// The index of the port, timer or failure mode that a call's first argument names.
    pub fn find(self, names: &Names, name: &str) -> Option<usize> {
        match self {
            Self::Send | Self::Read | Self::Write => names.port(name).ok(),
            Self::SetTimer | Self::RepeatTimer | Self::CancelTimer => names.timer(name).ok(),
            Self::Failed => names.failure(name).ok(),
            Self::Random | Self::Now => None,
        }
    }
}

impl Run<'_> {
    /// Gives `None` if the call is left to Rhai.
    #[inline(never)]
    pub(super) fn call_service(
        &mut self,
        to: Slot,
        call: &ElementCall,
    ) -> ScriptResult<Option<()>> {
        match self.serve(call) {
            None => return Ok(None),
            Some(Ok(Some(result))) => self.slots[to].set(result),
            Some(Ok(None)) => self.slots[to] = SlotValue::Unit,
            Some(Err(error)) => {
                let mut error = throw(error);
                error.set_position(call.position);
                return Err(error);
            }
        }
        Ok(Some(()))
    }

    /// Gives `None` if the call is left to Rhai, and otherwise its error or any value that it has.
    #[inline(always)]
    fn serve(&mut self, call: &ElementCall) -> Option<Result<Option<Scalar>>> {
        let arguments = call.arguments.as_slice();
        let done = match call.service {
            Service::Now => {
                let now = self.program.time_zero.since(self.context.now());
                return Some(Ok(Some(Scalar::Integer(now))));
            }
            Service::Random => {
                let bits = self.context.ports()?.random();
                return Some(Ok(Some(Scalar::Real(random_fraction(bits)))));
            }
            Service::Failed => {
                let mode = self.named_by(call)?;
                let has_failed = self.context.ports()?.has_failed(mode);
                return Some(Ok(Some(Scalar::Flag(has_failed))));
            }
            Service::Read => {
                let port = self.named_by(call)?;
                let address = self.integer(arguments.get(1)?.slot)?;
                let size = self.optional_integer(arguments.get(2))?;
                let read = self.context.ports()?.read(port, address, size);
                return Some(read.map(|value| Some(Scalar::Integer(value))));
            }
            Service::Write => {
                let port = self.named_by(call)?;
                let address = self.integer(arguments.get(1)?.slot)?;
                let value = self.integer(arguments.get(2)?.slot)?;
                let size = self.optional_integer(arguments.get(3))?;
                self.context.ports()?.write(port, address, value, size)
            }
            Service::Send => {
                let port = self.named_by(call)?;
                let delay = match arguments.get(2) {
                    Some(delay) => self.duration(delay.slot)?,
                    None => 0,
                };
                self.send(port, arguments.get(1), delay)?
            }
            Service::SetTimer => {
                let delay = self.duration(arguments.get(1)?.slot)?;
                self.set_timer(call, Firing::After(delay))?
            }
            Service::RepeatTimer => {
                let text = self.object(arguments.get(1)?.slot)?;
                let period = Period::parse(&text.read_lock::<ImmutableString>()?).ok()?;
                self.set_timer(call, Firing::Every(period))?
            }
            Service::CancelTimer => self.set_timer(call, Firing::Never)?,
        };
        Some(done.map(|()| None))
    }

    #[inline(always)]
    fn send(&mut self, port: PortId, value: Option<&Operand>, delay: Nanos) -> Option<Result<()>> {
        let ports = self.context.ports()?;
        let Some(value) = value else {
            return Some(ports.send(port, &Dynamic::UNIT, delay));
        };
        let constants = &self.program.constants;
        let sent =
            self.slots[value.slot].inspect(constants, |value| ports.send(port, value, delay));
        // The message holds a copy of a blob, a list or a text.
        if self.object(value.slot).is_some() {
            self.note_allocation();
        }
        Some(sent)
    }

    fn set_timer(&mut self, call: &ElementCall, firing: Firing) -> Option<Result<()>> {
        let timer = self.named_by(call)?;
        self.context.ports()?.set_timer(timer, firing);
        Some(Ok(()))
    }

    /// The index of the port, timer or failure mode that a call's first argument names.
    #[inline]
    fn named_by(&mut self, call: &ElementCall) -> Option<usize> {
        if call.named.is_some() {
            return call.named;
        }
        let name = self.slots[call.arguments.first()?.slot].object(&self.program.constants)?;
        let name = name.read_lock::<ImmutableString>()?;
        call.service.find(self.context.ports()?.names(), &name)
    }

    /// An argument that may be left out. The outer `None` is for one that is given and is no integer.
    #[inline]
    fn optional_integer(&self, argument: Option<&Operand>) -> Option<Option<INT>> {
        match argument {
            Some(argument) => self.integer(argument.slot).map(Some),
            None => Some(None),
        }
    }

    fn duration(&mut self, slot: Slot) -> Option<Nanos> {
        let parsed = &mut self.scratch.durations;
        self.slots[slot].inspect(&self.program.constants, |value| parsed.parse(value).ok())
    }
}
