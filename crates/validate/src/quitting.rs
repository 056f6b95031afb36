//! A flight that its operator ends, at an instant that nobody planned.

use super::FlightHandle;
use super::flight::Flight;
use super::report::Outcome;
use super::rules::Form;
use flatsat_base::Result;

/// Has any flight count as interrupted, unless it has reached its end, or the end that it would have with no `--for`.
pub fn note_quit(handle: &FlightHandle) -> Result<()> {
    handle.with(|flight| {
        if flight.outcome == Outcome::Flown && !flight.is_over() {
            let duration = flight.duration.take();
            if !flight.has_nothing_left() {
                flight.outcome = Outcome::Interrupted;
            }
            flight.duration = duration;
        }
        Ok(())
    })?;
    Ok(())
}

impl Flight {
    fn has_nothing_left(&self) -> bool {
        let Some(unrest) = self.unrest() else {
            return false;
        };
        let is_only_a_warning =
            |&rule: &usize| matches!(self.judge.rules.rules[rule].form, Form::WarnAtEnd);
        // Queue 0 has the immediate commands, after which the flight has no planned end to reach.
        let has_sequence = self
            .queues
            .iter()
            .skip(1)
            .any(|queue| !queue.commands.is_empty());
        unrest.waits_for.iter().all(is_only_a_warning) && (!has_sequence || self.is_over())
    }
}
