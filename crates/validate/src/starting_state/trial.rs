//! Finds the starting values that a scripted element takes, and then does not keep.
//!
//! A built-in kind declares which of its variables are outputs or copies. A script need not, so its
//! element is tried on a copy of the craft, which boots and is given no commands.
//!
//! The *starting values* are those that the user gives variables at *time zero*, when the craft's
//! boot is over. A *scripted element* is a part of the craft that is written in Rhai. A *digest* is
//! the hash of the craft's whole state.

use flatsat_base::time::{NEVER, Nanos, SECOND};
use flatsat_base::{Error, Result};
use flatsat_executive::{Craft, Simulation};
use flatsat_kernel::{End, Handle, Machine, Message, PortType, State, Value, ValueType};

use super::merge::Assignment;
use super::{read_back, set_variable};

/// An element is followed until its timer has fired, if that is due within this time.
const LONGEST_CYCLE: Nanos = 60 * SECOND;

/// An element that has no such timer may be driven by its neighbours, and is followed for this
/// long.
const USUAL_CYCLE: Nanos = SECOND;

/// Refuses each of the assignments that its scripted element would not keep.
///
/// If the copy of the craft cannot be made or run, nothing is refused. The values are still read
/// back in the flight, which reports any value that does not hold.
pub fn check_scripted_elements(
    simulation: &mut Simulation,
    assignments: &[(&Assignment, Value)],
) -> Result<()> {
    let indexes_to_try: Vec<usize> = (0..assignments.len())
        .filter(|&index| needs_trial(&simulation.craft, assignments[index].0))
        .collect();
    if indexes_to_try.is_empty() {
        return Ok(());
    }
    let Ok(mut trial) = Trial::boot(simulation, assignments) else {
        return Ok(());
    };
    let mut errors = Vec::new();
    for index in indexes_to_try {
        if let Ok(Some(reason)) = trial.why_not_kept(index) {
            let (assignment, _) = assignments[index];
            errors.push(
                assignment
                    .source
                    .explain(&assignment.path, Error::new(reason)),
            );
        }
    }
    Error::gather(errors)
}

fn needs_trial(craft: &Craft, assignment: &Assignment) -> bool {
    let variable = craft.machine.variable(assignment.handle);
    // No trial is needed if the craft's script has declared which other values this one implies, or
    // that another value implies this one.
    let is_vouched_for = assignment.implied_by.is_some() || variable.starting.implication.is_some();
    // A health variable is not the script's: the kernel adds it, to fail or switch off the element.
    craft.is_scripted(assignment.handle.element()) && !variable.is_health() && !is_vouched_for
}

struct Trial<'a> {
    machine: Machine,
    state_at_zero: State,
    assignments: &'a [(&'a Assignment, Value)],
}

impl<'a> Trial<'a> {
    /// Copies the simulation's machine, and runs the copy to time zero.
    fn boot(
        simulation: &mut Simulation,
        assignments: &'a [(&'a Assignment, Value)],
    ) -> Result<Self> {
        let original = &mut simulation.craft.machine;
        let mut settings = original.settings();
        settings.threads = 1;
        let mut machine =
            Machine::restored(&original.saved()?, original.registry().clone(), settings)?;
        machine.use_resources(original.resources().clone());
        machine.run_until(simulation.zero(), &mut Vec::new())?;
        Ok(Self {
            state_at_zero: machine.state()?,
            machine,
            assignments,
        })
    }

    /// Goes back to time zero, and sets all the values but the one whose index is `left_out`.
    fn restart(&mut self, left_out: Option<usize>) -> Result<()> {
        self.machine.set_state(&self.state_at_zero)?;
        // Each is set twice, as in the flight: a device may take a mode only once its power is on.
        for _ in 0..2 {
            for (index, (assignment, value)) in self.assignments.iter().enumerate() {
                if left_out != Some(index) {
                    set_variable(&mut self.machine, assignment.handle, value)?;
                }
            }
        }
        Ok(())
    }

    fn holds(&self, index: usize) -> bool {
        let (assignment, value) = &self.assignments[index];
        read_back(&self.machine, assignment.handle, value).is_ok()
    }

    fn why_not_kept(&mut self, index: usize) -> Result<Option<String>> {
        let (assignment, value) = &self.assignments[index];
        let element = assignment.handle.element();
        self.restart(Some(index))?;
        // The variable may have the value even without being given it.
        if self.holds(index) {
            return Ok(None);
        }
        let now = self.machine.now();
        let timer = self.machine.timer_of(element);
        if let Some(source) = self.followed_output(assignment.handle, value)? {
            return Ok(Some(format!(
                "it only follows `{}`",
                self.machine.path(source)
            )));
        }

        // A value that starts a timer is meant to last only so long.
        self.restart(None)?;
        if self.machine.timer_of(element) != timer {
            return Ok(None);
        }
        let is_timer_due_soon = timer != NEVER && timer.saturating_sub(now) <= LONGEST_CYCLE;
        let end = if is_timer_due_soon {
            timer + 1
        } else {
            now + USUAL_CYCLE
        };
        self.machine.run_until(end, &mut Vec::new())?;
        if self.holds(index) {
            return Ok(None);
        }

        // A value may well change. It is lost only if the craft is then just as it would have been
        // without it.
        let digest_with_value = self.machine.digest()?;
        self.restart(Some(index))?;
        self.machine.run_until(end, &mut Vec::new())?;
        if self.machine.digest()? != digest_with_value {
            return Ok(None);
        }
        Ok(Some(
            "its element overwrites it in the next cycle, and nothing comes of it".into(),
        ))
    }

    /// The output that a variable only repeats, if there is one. That is an output which is spliced
    /// to an input of the variable's element, and whose every value the variable takes.
    fn followed_output(&mut self, handle: Handle, value: &Value) -> Result<Option<End>> {
        let splices = self.machine.splices().iter();
        let incoming = splices.filter(|splice| splice.sink.element == handle.element());
        let connections: Vec<(End, End)> = incoming
            .map(|splice| (splice.source, splice.sink))
            .collect();
        for (output, input) in connections {
            if self.follows_input(handle, value, input)? {
                return Ok(Some(output));
            }
        }
        Ok(None)
    }

    /// Sends two messages to an input, and sees whether the variable takes the value of each.
    fn follows_input(&mut self, handle: Handle, value: &Value, input: End) -> Result<bool> {
        let is_flag = self.machine.variable(handle).value_type == ValueType::FLAG;
        let words = [(Message::Word(0), 0.0), (Message::Word(1), 1.0)];
        let port = &self.machine.elements()[input.element].ports()[input.port];
        let probes = match port.carries {
            // A logic line carries only 0 or 1. So a variable that is to be 2, say, is no copy of
            // the line, even if the line sets it to 1.
            PortType::Line if is_flag || matches!(value, Value::Integer(0 | 1)) => words,
            PortType::Word { .. } => words,
            PortType::Signal { .. } => [(Message::Real(1.0), 1.0), (Message::Real(2.0), 2.0)],
            _ => return Ok(false),
        };
        let mut follows = true;
        for (message, expected) in probes {
            self.restart(None)?;
            self.machine.inject(input, message);
            follows &= self.machine.peek(handle).real() == expected;
        }
        Ok(follows)
    }
}
