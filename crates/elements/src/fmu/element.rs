//! The craft's side of an FMU. The element samples its inputs, has the FMU take a step at each
//! communication point, and drives its outputs with the results.
//!
//! An FMU (Functional Mock-up Unit) is a model that another tool has exported as native code. The
//! *communication points* are one fixed step apart, and there is an exchange at each. An *exchange*
//! gives the FMU its changed inputs, has it take one step, and reads its outputs. The first
//! exchange initialises it instead of stepping it. A variable's value is a list of *items*: one for
//! a scalar, and several for an array.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use flatsat_base::time::{Nanos, Period};
use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{
    At, Context, Data, Element, Message, Policy, PortId, Role, Value, Variable, from_data, to_data,
};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::binding::{ItemRef, item_in_message};
use super::driver::Driver;
use super::history::{InputHistory, Position, ReplayStart};
use super::interface::{Changes, Interface};
use super::variable::ExposedVariable;

/// The most warnings of one FMU that are shown.
const MAX_WARNINGS: u32 = 20;

#[derive(Clone)]
pub struct Fmu {
    interface: Arc<Interface>,
    /// The kernel copies elements for its snapshots, and all the copies share one driver.
    driver: Arc<Mutex<Driver>>,
    step: Period,
    /// The inputs that lead to the FMU's state, as of this copy of the element.
    history: InputHistory,
    sampled: Sampled,
}

/// The state that is kept outside the FMU.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Sampled {
    /// The items of each variable: what the FMU last gave, or what the craft has set since.
    values: Vec<Vec<Value>>,
    /// Changes up to the last communication point. The step from that point uses them.
    for_this_step: Changes,
    /// Changes since the last communication point, which wait for the step after.
    for_next_step: Changes,
    /// The input ports that have had a value.
    #[serde(rename = "heard")]
    driven_inputs: BTreeSet<PortId>,
    /// The instant at which the element was started or last switched on.
    #[serde(rename = "since")]
    started_at: Nanos,
    /// The number of communication points after that instant.
    #[serde(rename = "points")]
    point_count: u64,
    #[serde(rename = "warnings")]
    warning_count: u32,
    /// The reason why the FMU cannot go on.
    fault: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct SavedState {
    sampled: Sampled,
    position: Position,
    /// The FMU's own state, unless it is yet to be initialised or has failed.
    serialised: Option<ByteBuf>,
}

impl Fmu {
    pub fn new(interface: Arc<Interface>, driver: Driver, step: Period) -> Self {
        let mut values: Vec<_> = interface
            .variables
            .iter()
            .map(ExposedVariable::zeros)
            .collect();
        for (&variable, start) in &interface.start_values {
            values[variable] = start.clone();
        }
        let sampled = Sampled {
            values,
            for_this_step: interface.start_values.clone(),
            ..Sampled::default()
        };
        Self {
            interface,
            driver: Arc::new(Mutex::new(driver)),
            step,
            history: InputHistory::default(),
            sampled,
        }
    }

    /// Declares to the kernel the variable that has index `variable` in the interface.
    pub fn declare_variable(variable: usize, exposed: &ExposedVariable) -> Variable {
        let get = move |fmu: &Self, at: At| fmu.sampled.values[variable][at.index].clone();
        let mut declared = Variable::new(&exposed.name, exposed.value_type(), &exposed.help, get)
            .unit(&exposed.unit);
        declared.length = exposed.length;
        if !exposed.is_writable() {
            return declared;
        }
        // The variable repeats what comes to any input port of the same name.
        declared
            .copy_of(&exposed.name)
            .writable(move |fmu: &mut Self, at, value| {
                fmu.set_item(
                    ItemRef {
                        variable,
                        index: at.index,
                    },
                    value,
                    at.now,
                );
            })
    }

    fn time_of_point(&self, point: u64) -> Nanos {
        self.sampled
            .started_at
            .saturating_add(self.step.time_of(point))
    }

    fn is_initialised(&self) -> bool {
        self.history.end.exchanges > 0
    }

    /// Changes an input or a parameter. A change at the very instant of a communication point
    /// counts from that point, whether it comes before that point's exchange or after it.
    fn set_item(&mut self, item: ItemRef, value: Value, now: Nanos) {
        let is_at_last_point = now <= self.time_of_point(self.sampled.point_count);
        let pending_changes = if is_at_last_point || !self.is_initialised() {
            &mut self.sampled.for_this_step
        } else {
            &mut self.sampled.for_next_step
        };
        let items = &mut self.sampled.values[item.variable];
        items[item.index] = value;
        pending_changes.insert(item.variable, items.clone());
    }

    fn set_input(&mut self, port: PortId, message: &Message, now: Nanos) {
        let interface = self.interface.clone();
        self.sampled.driven_inputs.insert(port);
        for (index_in_message, &item) in interface.bindings[port].items.iter().enumerate() {
            let scalar_type = interface.variables[item.variable].scalar_type;
            self.set_item(
                item,
                item_in_message(message, index_in_message, scalar_type),
                now,
            );
        }
    }

    /// Does the work of a communication point. An FMU that has failed fails the run again at every
    /// point, so that no run goes on without it.
    fn communicate(&mut self, cx: &mut Context) {
        if self.sampled.fault.is_none()
            && let Err(error) = self.exchange(cx)
        {
            self.sampled.fault = Some(error.to_string());
        }
        if let Some(fault) = &self.sampled.fault {
            cx.fail(Error::new(fault));
        }
    }

    /// Initialises the FMU or steps it, and takes its results.
    fn exchange(&mut self, cx: &mut Context) -> Result<()> {
        let host_start = Instant::now();
        let changes = std::mem::take(&mut self.sampled.for_this_step);
        self.sampled.for_this_step = std::mem::take(&mut self.sampled.for_next_step);
        self.check_ranges(&changes)?;
        let reply =
            self.driver
                .lock()
                .exchange(&mut self.history, &self.sampled.values, &changes)?;
        // Host time only guides how elements are shared among threads, and changes no result.
        cx.charge(host_start.elapsed().as_nanos() as u64);
        for (variable, items) in reply.values {
            self.sampled.values[variable] = items;
        }
        self.show_warnings(reply.warnings, cx);
        self.drive_outputs(cx)
    }

    /// Refuses an input that does not fit the FMU's type. For example, a port can carry a number
    /// that is too large for a 32-bit float.
    fn check_ranges(&self, changes: &Changes) -> Result<()> {
        for (&index, items) in changes {
            let variable = &self.interface.variables[index];
            for item in items {
                variable
                    .admit(item.clone())
                    .map_err(|error| error.about(format!("`{}`", variable.name)))?;
            }
        }
        Ok(())
    }

    fn show_warnings(&mut self, warnings: Vec<String>, cx: &mut Context) {
        for mut warning in warnings {
            if self.sampled.warning_count >= MAX_WARNINGS {
                return;
            }
            self.sampled.warning_count += 1;
            if self.sampled.warning_count == MAX_WARNINGS {
                warning += " (no more of its warnings are shown)";
            }
            cx.notice(warning, Policy::Warn);
        }
    }

    fn drive_outputs(&self, cx: &mut Context) -> Result<()> {
        for (port, binding) in self.interface.bindings.iter().enumerate() {
            if binding.port.role != Role::Source {
                continue;
            }
            let Some(message) = binding.message(&self.sampled.values) else {
                refuse!("the output `{}` is not finite", binding.port.name)
            };
            cx.drive(port, message);
        }
        Ok(())
    }

    fn saved_state(&self, serialised: Option<ByteBuf>) -> Result<Data> {
        to_data(&SavedState {
            sampled: self.sampled.clone(),
            position: self.history.end,
            serialised,
        })
    }

    /// Whether a saved state has the variables of this FMU, each with the right number of items.
    fn matches_interface(&self, saved: &Sampled) -> bool {
        let variables = &self.interface.variables;
        let fits = |index: usize, items: &[Value]| {
            variables
                .get(index)
                .is_some_and(|variable| variable.item_count() == items.len())
        };
        let mut values = saved.values.iter().enumerate();
        let mut changes = saved.for_this_step.iter().chain(&saved.for_next_step);
        saved.values.len() == variables.len()
            && values.all(|(index, items)| fits(index, items))
            && changes.all(|(&index, items)| fits(index, items))
    }
}

impl Element for Fmu {
    fn start(&mut self, cx: &mut Context) {
        let sampled = &mut self.sampled;
        sampled.started_at = cx.now();
        sampled.point_count = 0;
        sampled.for_this_step.append(&mut sampled.for_next_step);
        self.spliced(cx);
        if !self.is_initialised() {
            self.communicate(cx);
        }
        cx.wake_at(self.time_of_point(1));
    }

    /// A source sends nothing while its value is zero. That zero must still take the place of the
    /// input's start value, so each connected input that has had no value is set to zero here.
    fn spliced(&mut self, cx: &mut Context) {
        let interface = self.interface.clone();
        for (port, binding) in interface.bindings.iter().enumerate() {
            let is_spliced_input = binding.port.role == Role::Sink && cx.is_spliced(port);
            if is_spliced_input && !self.sampled.driven_inputs.contains(&port) {
                self.set_input(port, &Message::Word(0), cx.now());
            }
        }
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        self.set_input(port, &message, cx.now());
    }

    fn wake(&mut self, cx: &mut Context) {
        self.sampled.point_count += 1;
        self.communicate(cx);
        cx.wake_at(self.time_of_point(self.sampled.point_count + 1));
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        let mut driver = self.driver.lock();
        driver.check_can_serialise()?;
        if !self.is_initialised() || self.sampled.fault.is_some() {
            return self.saved_state(None);
        }
        let serialised = driver.serialise(&self.history, &self.sampled.values)?;
        self.saved_state(Some(serialised.into()))
    }

    /// The digest (the hash by which runs are compared) leaves out the FMU's own bytes, which may
    /// hold host addresses. The [`Position`] stands for them, because it has a hash of every input
    /// from which they follow.
    fn digested_state(&self, _: Nanos) -> Result<Data> {
        self.saved_state(None)
    }

    fn set_state(&mut self, state: &Data) -> Result<()> {
        let saved: SavedState = from_data(state)?;
        if !self.matches_interface(&saved.sampled) {
            refuse!("the state is of an FMU with other variables");
        }
        let mut driver = self.driver.lock();
        driver.check_can_serialise()?;
        self.history = match saved.serialised {
            Some(bytes) => driver.deserialise(&bytes, saved.position)?,
            None => InputHistory::empty(ReplayStart::NewInstance, saved.position),
        };
        self.sampled = saved.sampled;
        Ok(())
    }
}
