//! Logging inputs, and taking the observers back to the craft's instant.
//!
//! The *observers* are all that follows a run besides the machine: subscriptions, events, the
//! variables that their functions have captured, and the flight. They stay as of the present while
//! the craft visits its past. They are taken back for good when an input in the past starts a new
//! future, and for a moment when the craft is saved or reported on there.
//!
//! An *input* is a poke, an injected message or a reset that the machine got from outside. The
//! *present* is the latest instant that the craft has reached, from which it may have gone back. A
//! *frame* is a snapshot of the machine that history has stored. A *flight* is a run of the craft
//! in which a sequence of commands is delivered and rules are checked, by the simulation's
//! `driver`. The *journal* holds the earlier values of the captured variables.

use flatsat_base::Result;
use flatsat_base::time::{Nanos, exact_seconds};

use super::{History, InputSource, InputTiming, Observers, Poke};
use crate::caller::Caller;
use crate::events::Events;
use crate::simulation::Simulation;
use crate::simulation::driver::DriverState;
use crate::subscriptions::{Dispatcher, SubscriptionStates};

/// A copy of the observers' state, apart from the captured variables, which the journal has.
struct ObserverState {
    subscriptions: SubscriptionStates,
    events: Events,
    flight: Option<DriverState>,
}

impl History {
    /// Drops the frames and steps that came after the craft's arrival at `now`, and the inputs
    /// other than those that a script has given it there.
    fn drop_future(&mut self, now: Nanos) {
        self.present = now;
        let script_inputs = self.inputs.drop_after_arrival(now);
        self.steps.forget_from(now);
        self.drop_future_observations(now);
        while let [_, .., last] = &self.frames[..]
            && (last.instant() > now || last.inputs_before > self.inputs.given())
        {
            self.remove_frame(self.frames.len() - 1);
        }
        self.inputs
            .append(now, script_inputs, InputTiming::OnArrival);
    }
}

impl Simulation {
    /// Runs `action` with the monitors, events and flight as they were at the craft's instant, and
    /// then restores those of the present.
    pub fn as_of_now<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.check_outside_hook()?;
        if let Some(history) = &self.history
            && !history.frames.is_empty()
        {
            self.log_inputs(match self.caller {
                Caller::Event => InputTiming::OnDeparture,
                _ => InputTiming::OnArrival,
            })?;
        }
        if !self.is_in_the_past() {
            return action(self);
        }

        let now = self.now();
        let inputs_given = self
            .history
            .as_ref()
            .map_or(0, |history| history.inputs.given());
        let present_state = self.observer_state()?;
        self.rewind_scripts();
        let result = self
            .rewind_subscriptions()
            .and_then(|()| self.rewind_flight())
            .and_then(|()| action(self));
        if let Some(history) = &mut self.history {
            history.journal.redo(now);
            // The rewinding has left out any inputs of a departure that had begun.
            history
                .inputs
                .repeat_until(&mut self.craft.machine, inputs_given);
        }
        self.restore_observers(present_state);
        result
    }

    /// Says who gives the inputs that are logged from now on.
    pub(crate) fn set_input_source(&mut self, source: InputSource) {
        if let Some(history) = &mut self.history {
            history.inputs.source = source;
        }
    }

    /// Logs the inputs that the machine has had since this was last called. In the past, any input
    /// starts a new future. A change to the wiring starts history anew.
    pub(crate) fn log_inputs(&mut self, timing: InputTiming) -> Result<()> {
        let has_other_change = false;
        self.log_changes(timing, has_other_change)
    }

    /// Is called before an event is scheduled for `instant`. If the craft has flown past that
    /// instant without the event, that is a change in its past, and starts a new future.
    pub(crate) fn make_way_for_event(&mut self, instant: Nanos) -> Result<()> {
        let present = self.history.as_ref().map_or(0, History::present);
        if instant >= present {
            return Ok(());
        }
        self.check_may_change()?;
        let has_other_change = true;
        self.log_changes(InputTiming::OnArrival, has_other_change)
    }

    /// Like [`Simulation::log_inputs`]. `has_other_change` says that the craft's future changes even
    /// if there are no inputs.
    fn log_changes(&mut self, timing: InputTiming, has_other_change: bool) -> Result<()> {
        let Some(history) = &mut self.history else {
            return Ok(());
        };
        let machine = &mut self.craft.machine;
        let now = machine.now();
        let inputs = machine.take_inputs();
        let is_in_the_past = now < history.present;
        if let Some(pokes) = &mut self.collected_pokes {
            pokes.extend(inputs.iter().filter_map(|input| Poke::of(now, input)));
        }

        if history.revision != Some(machine.revision()) {
            history.earlier_logs.note_unlogged(inputs.len());
            self.leave_future()?;
            return self.restart_history();
        } else if inputs.is_empty() && !has_other_change {
            return Ok(());
        } else if is_in_the_past {
            history.drop_future(now);
            history.inputs.append(now, inputs, InputTiming::OnArrival);
            self.rewind_scripts_for_good();
            self.rewind_subscriptions()?;
            self.rewind_flight()?;
        } else {
            history.inputs.append(now, inputs, timing);
        }

        if is_in_the_past {
            self.traces
                .end_all(&mut self.craft, "an input in the past")?;
        }
        Ok(())
    }

    /// Takes the observers back for good, if the craft has been rewired in its past. The
    /// subscriptions are left as they are, since the frames that could bring them back no longer fit.
    pub(super) fn leave_future(&mut self) -> Result<()> {
        if self.is_in_the_past() {
            self.rewind_scripts_for_good();
            self.rewind_flight()?;
            self.traces
                .end_all(&mut self.craft, "an input in the past")?;
        }
        Ok(())
    }

    /// Makes the craft's instant the start of history.
    fn restart_history(&mut self) -> Result<()> {
        let stop = self.notices.first_stop().map(String::from);
        self.notices.set_stop_before_history(stop);
        let craft = &mut self.craft;
        // This restarts the subscriptions that have seen later instants than the craft's.
        craft.subscriptions.wake_all(&craft.machine);
        craft.prepare()?;
        if let Some(history) = &mut self.history {
            history.start_anew(&mut craft.machine);
            history.earlier_logs.has_history_begun = true;
            // The flight's checks cannot be copied while the flight is calling a hook (one of the
            // script's functions). Leaving the wiring's revision unset then makes history start
            // once more, after the hook has returned.
            if self.caller != Caller::MissionHook {
                history.revision = Some(craft.machine.revision());
            }
            let observers = Observers {
                subscriptions: &craft.subscriptions,
                flight: self.driver.as_deref(),
            };
            let position = 0;
            history.add_frame(&mut craft.machine, Some(observers), position);
        }
        Ok(())
    }

    fn observer_state(&self) -> Result<ObserverState> {
        Ok(ObserverState {
            subscriptions: self.craft.subscriptions.states(),
            events: self.craft.events.clone(),
            flight: match &self.driver {
                Some(driver) => driver.state()?,
                None => None,
            },
        })
    }

    fn restore_observers(&mut self, state: ObserverState) {
        self.craft.subscriptions.restore(state.subscriptions);
        self.craft.events = state.events;
        if let Some(flight) = state.flight {
            flight.restore();
        }
    }

    /// Takes the events and the captured variables back to the craft's instant.
    fn rewind_scripts(&mut self) {
        let now = self.now();
        let zero = self.time_zero().clone();
        let Some(history) = &mut self.history else {
            return;
        };
        let fired = history.fired_events.iter();
        let fired_since = fired.filter(|fired| fired.instant >= now);
        self.craft.events.rewind(now, fired_since.cloned());
        if let Some(instant) = history.journal.gap_since(now) {
            self.console.warn(&format!(
                "the variables that monitors and events have captured go back only to {} s",
                exact_seconds(zero.since(instant))
            ));
        }
        history.journal.undo(now);
    }

    fn rewind_scripts_for_good(&mut self) {
        self.rewind_scripts();
        self.forget_later_stops();
        let now = self.now();
        if let Some(history) = &mut self.history {
            history.fired_events.retain(|fired| fired.instant < now);
            history.journal.forget(now);
        }
    }

    /// Gives the monitors the states that they had at the craft's instant. It restores the last
    /// frame that holds their states, and replays from there without calling their actions.
    fn rewind_subscriptions(&mut self) -> Result<()> {
        let now = self.now();
        let zero = self.zero();
        let Some(history) = &mut self.history else {
            return Ok(());
        };
        let machine = &mut self.craft.machine;
        let subscriptions = &mut self.craft.subscriptions;
        let position = history
            .frames_before(now)
            .iter()
            .rposition(|frame| frame.subscriptions.is_some())
            .unwrap_or(0);
        history.restore_frame(machine, position);
        let no_states = SubscriptionStates::default();
        let states = history.frames[position].subscriptions.as_ref();
        subscriptions.begin_replay(machine, states.unwrap_or(&no_states), now);

        let dispatcher = Dispatcher::new(subscriptions, machine, &mut self.notices, zero);
        history.replay(machine, now, &mut dispatcher.silent())?;
        subscriptions.wake_all(machine);
        Ok(())
    }

    /// Takes the flight back to the craft's instant. Its *checks*, the part that judges the run,
    /// get the last state that was stored before that instant. They are then given again what they
    /// observed between that state and the instant.
    fn rewind_flight(&mut self) -> Result<()> {
        let (Some(history), Some(driver)) = (&self.history, &self.driver) else {
            return Ok(());
        };
        let (copy, observations) = history.way_to_checks_at(self.now());
        match copy {
            Some(copy) => copy.state.restore()?,
            None => driver.reset_checks()?,
        }
        self.drive(|flight, simulation| flight.rewind(simulation, observations))?;
        Ok(())
    }
}
