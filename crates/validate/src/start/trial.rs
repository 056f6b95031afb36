//! Finds the starting values that a scripted element takes, and then does not keep.
//!
//! A built-in kind declares which of its variables are outputs or copies. A script need not, so its element is tried
//! on a copy of the craft, which boots and is given no commands.

use super::merge::{Merged, Setting};
use super::{read_back, set};
use flatsat_base::time::{NEVER, Nanos, SECOND};
use flatsat_base::{Error, Result};
use flatsat_executive::Simulation;
use flatsat_kernel::{End, Handle, Machine, Message, PortType, State, Value, ValueType};

/// An element is followed until its timer has fired, if that is due within this time.
const LONGEST_CYCLE: Nanos = 60 * SECOND;

/// One that has no such timer may be worked by its neighbours, and is followed for this long.
const USUAL_CYCLE: Nanos = SECOND;

pub fn check_scripted(simulation: &mut Simulation, merged: &Merged) -> Result<()> {
    let settings = merged.in_force();
    let craft = &mut simulation.craft;
    let mut suspects = Vec::new();
    for (position, (setting, _)) in settings.iter().enumerate() {
        let variable = craft.machine.variable(setting.handle);
        // The craft answers for a value of which it has said what goes with it.
        let is_vouched_for =
            setting.implied_by.is_some() || variable.starting.implication.is_some();
        if craft.is_scripted(setting.handle.element()) && !variable.is_health() && !is_vouched_for {
            suspects.push(position);
        }
    }
    if suspects.is_empty() {
        return Ok(());
    }
    let copy = copy_of(&mut craft.machine);

    // If the copy cannot be made or run, the values are still read back in the flight, which shows any fault itself.
    let Ok(mut trial) = copy.and_then(|machine| Trial::boot(machine, simulation.zero(), &settings))
    else {
        return Ok(());
    };
    let mut errors = Vec::new();
    for position in suspects {
        if let Ok(Some(reason)) = trial.why_not_kept(position) {
            let setting = settings[position].0;
            errors.push(setting.source.blame(&setting.path, Error::new(reason)));
        }
    }
    Error::gather(errors)
}

fn copy_of(machine: &mut Machine) -> Result<Machine> {
    let mut settings = machine.settings();
    settings.threads = 1;
    Machine::restored(&machine.saved()?, machine.registry().clone(), settings)
}

struct Trial<'a> {
    machine: Machine,
    at_zero: State,
    settings: &'a [(&'a Setting, Value)],
}

impl<'a> Trial<'a> {
    fn boot(
        mut machine: Machine,
        zero: Nanos,
        settings: &'a [(&'a Setting, Value)],
    ) -> Result<Self> {
        machine.run_until(zero, &mut Vec::new())?;
        Ok(Self {
            at_zero: machine.state()?,
            machine,
            settings,
        })
    }

    /// Goes back to time zero, and sets all the values but the one at `left_out`.
    fn start(&mut self, left_out: Option<usize>) -> Result<()> {
        self.machine.set_state(&self.at_zero)?;
        for (position, (setting, value)) in self
            .settings
            .iter()
            .enumerate()
            .cycle()
            .take(2 * self.settings.len())
        {
            if left_out != Some(position) {
                set(&mut self.machine, setting.handle, value)?;
            }
        }
        Ok(())
    }

    fn why_not_kept(&mut self, position: usize) -> Result<Option<String>> {
        let (setting, value) = &self.settings[position];
        let element = setting.handle.element();
        self.start(Some(position))?;
        if read_back(&self.machine, setting.handle, value).is_ok() {
            return Ok(None);
        }
        let now = self.machine.now();
        let timer = self.machine.timer_of(element);
        if let Some(source) = self.repeated_source(setting.handle, value)? {
            return Ok(Some(format!(
                "it only follows `{}`",
                self.machine.path(source)
            )));
        }

        // A value that starts a timer is meant to last only so long.
        self.start(None)?;
        if self.machine.timer_of(element) != timer {
            return Ok(None);
        }
        let is_due_soon = timer != NEVER && timer.saturating_sub(now) <= LONGEST_CYCLE;
        let end = if is_due_soon {
            timer + 1
        } else {
            now + USUAL_CYCLE
        };
        self.machine.run_until(end, &mut Vec::new())?;
        if read_back(&self.machine, setting.handle, value).is_ok() {
            return Ok(None);
        }

        // A value may well change. It is lost only if the craft is then just as it would have been without it.
        let digest_with_value = self.machine.digest()?;
        self.start(Some(position))?;
        self.machine.run_until(end, &mut Vec::new())?;
        let is_lost = self.machine.digest()? == digest_with_value;
        Ok(is_lost
            .then(|| "its element overwrites it in the next cycle, and nothing comes of it".into()))
    }

    /// The output that a variable only repeats: one that is spliced to an input, whose every value the variable takes.
    fn repeated_source(&mut self, handle: Handle, value: &Value) -> Result<Option<End>> {
        let is_flag = self.machine.variable(handle).value_type == ValueType::FLAG;
        let inputs: Vec<_> = self
            .machine
            .splices()
            .iter()
            .map(|splice| (splice.source, splice.sink))
            .collect();
        for (source, sink) in inputs
            .into_iter()
            .filter(|(_, sink)| sink.element == handle.element())
        {
            let probes = match self.machine.elements()[sink.element].ports()[sink.port].carries {
                // A mode that power sets to 1, and that has other values too, is more than a copy.
                PortType::Line if is_flag || matches!(value, Value::Integer(0 | 1)) => {
                    [0, 1].map(|level| (Message::Word(level), level as f64))
                }
                PortType::Word { .. } => [0, 1].map(|word| (Message::Word(word), word as f64)),
                PortType::Signal { .. } => [1.0, 2.0].map(|real| (Message::Real(real), real)),
                _ => continue,
            };
            let mut follows = true;
            for (message, number) in probes {
                self.start(None)?;
                self.machine.inject(sink, message);
                follows &= self.machine.peek(handle).real() == number;
            }
            if follows {
                return Ok(Some(source));
            }
        }
        Ok(None)
    }
}
