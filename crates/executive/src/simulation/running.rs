//! Running the craft, and changing it between runs.
//!
//! A run alternates between the machine and whatever acts on it from outside. The machine advances
//! to the next instant at which a peer, the flight or an event has something to do, and stands
//! still while that is done.
//!
//! A *peer* is another program that runs in step with the craft. A *flight* is a run of the craft
//! in which a sequence of commands is delivered and rules are checked. An *event* is a scheduled
//! call of a script's function. What any of them does to the machine is an *input*, which history
//! logs so that the past can be replayed. A *leg* is a stretch of the run that does not pass the
//! flight's end.

use flatsat_base::time::{DAY, MAX_TIME, NEVER, Nanos, SECOND};
use flatsat_base::{Result, refuse};
use flatsat_kernel::{ElementId, Ending, Goal};

use super::{Simulation, peers};
use crate::caller::Caller;
use crate::craft::Craft;
use crate::history::{InputSource, InputTiming, Observers};
use crate::scripting::limits;
use crate::subscriptions::{self, Dispatcher, Findings};
use crate::{events, recording};

/// Why [`Simulation::run_on`] has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunOutcome {
    /// The craft is at the instant that was asked for.
    Reached,
    /// A breakpoint, a monitor, a fault or the user has halted the craft.
    Halted,
    /// The craft is at the end of its flight.
    FlightOver,
    /// Nothing more can happen.
    Still,
}

/// Whether a condition that becomes true sets off the event that `when` attached to it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TriggeredEvents {
    Scheduled,
    Dropped,
}

impl Simulation {
    /// Runs to `end`, and calls the events on the way, unless something halts the craft first.
    pub fn run_until(&mut self, end: Nanos) -> Result<Ending> {
        self.run(end, None)
    }

    /// Like [`Simulation::run_until`], but a processor also halts the craft at its goal, a count of
    /// instructions.
    pub fn run(&mut self, end: Nanos, goal: Option<(ElementId, Goal)>) -> Result<Ending> {
        if end > MAX_TIME {
            refuse!("a craft runs for at most {} d", MAX_TIME / DAY);
        }
        self.check_can_run()?;
        self.craft.breakpoint_hit = None;
        let was_flight_stopped = self.is_flight_stopped()?;
        let first_revision = self.craft.machine.revision();
        loop {
            self.prepare_to_run()?;
            let now = self.now();
            if now >= end {
                return Ok(Ending::Reached);
            }
            let next_input = self.take_due_inputs();
            let next_input = self.noting_failure(now, next_input)?;
            let next_event = self.craft.events.next_instant();
            let mut ending = if next_event <= now {
                self.call_next_event()
            } else if self.pauses_at_rewiring && self.craft.machine.revision() != first_revision {
                return Ok(Ending::Reached);
            } else {
                let until = end.min(next_input).min(next_event);
                self.advance(until, goal, TriggeredEvents::Scheduled)
            };
            // At a breakpoint, an error is that of the breakpoint's condition, and not the craft's.
            if self.craft.breakpoint_hit.is_none() {
                ending = self.noting_failure(now, ending);
            }
            // `ending` is checked only afterwards, so that the flight takes in what led up to a
            // failure too.
            let collected = self.drive(|flight, simulation| flight.collect_reports(simulation));
            self.noting_failure(now, collected)?;
            // A script may take only so much host time without running the craft. That starts anew.
            limits::note_progress();
            if ending? == Ending::Halted
                || self.console.is_interrupted()
                || (!was_flight_stopped && self.is_flight_stopped()?)
            {
                return Ok(Ending::Halted);
            }
        }
    }

    /// Like [`Simulation::run`], as a script sees it: the result says whether the craft got to
    /// `end`, and an interruption is an error.
    pub fn run_for_script(&mut self, end: Nanos, goal: Option<(ElementId, Goal)>) -> Result<bool> {
        let ending = self.run(end, goal)?;
        self.check_interrupt()?;
        Ok(ending == Ending::Reached)
    }

    /// Runs to `end`, but not past the end of the craft's flight. With neither an `end` nor a
    /// flight, it runs for as long as anything can happen.
    pub fn run_on(&mut self, end: Option<Nanos>) -> Result<RunOutcome> {
        loop {
            self.prepare_to_run()?;
            let now = self.now();
            let Some(leg_end) = self.next_leg_end_despite_halts()? else {
                return Ok(RunOutcome::FlightOver);
            };
            let until = match end {
                Some(end) if now >= end => return Ok(RunOutcome::Reached),
                Some(end) => end.min(leg_end),
                None if leg_end < NEVER => leg_end,
                None => {
                    let next_activity = self.next_activity();
                    if next_activity >= MAX_TIME {
                        return Ok(RunOutcome::Still);
                    }
                    // The run goes a second past the next activity, and then looks for more.
                    (next_activity.max(now) + SECOND).min(MAX_TIME)
                }
            };
            if self.run_until(until)? == Ending::Halted {
                return Ok(RunOutcome::Halted);
            }
        }
    }

    /// Does something to the craft between runs, and shows what its elements print because of it.
    pub fn change(&mut self, action: impl FnOnce(&mut Craft) -> Result<()>) -> Result<()> {
        self.check_may_change()?;
        action(&mut self.craft)?;
        let zero = self.zero();
        let machine = &mut self.craft.machine;
        let (records, outcome) = match machine.take_reports() {
            Ok(records) => (records, Ok(())),
            // The machine gives an element's error first, and then what led up to it.
            Err(error) => (machine.take_reports()?, Err(error)),
        };
        let subscriptions = &mut self.craft.subscriptions;
        let mut dispatcher = Dispatcher::new(subscriptions, machine, &mut self.notices, zero);
        for record in &records {
            dispatcher.show(record);
        }
        match dispatcher.finish().failure {
            Some(error) => Err(error),
            None => outcome,
        }
    }

    /// The first instant at which the machine, an event, a monitor or a logged input may act.
    pub fn next_activity(&self) -> Nanos {
        if self.is_in_the_past() {
            return self.now();
        }
        let craft = &self.craft;
        let next_event = craft.machine.next_event().min(craft.events.next_instant());
        next_event.min(craft.subscriptions.next_deadline())
    }

    /// Runs to `end` through any halts, with the monitors but without the events.
    pub(crate) fn run_without_events(&mut self, end: Nanos) -> Result<()> {
        while self.now() < end {
            self.prepare_to_run()?;
            self.advance(end, None, TriggeredEvents::Dropped)?;
            self.check_interrupt()?;
        }
        self.craft.events.skip_to(end);
        Ok(())
    }

    /// Refuses a run within a run.
    pub(crate) fn check_can_run(&self) -> Result<()> {
        if self.caller != Caller::Script {
            refuse!("an event cannot run the craft, as it is called in the middle of a run");
        }
        Ok(())
    }

    /// Starts new elements, and logs what the script has done to the craft since it last ran.
    fn prepare_to_run(&mut self) -> Result<()> {
        self.craft.prepare()?;
        if let Some(recordings) = &self.environment.recordings {
            recording::record_new_buses(recordings, &mut self.craft)?;
        }
        // A craft that goes back to this instant is given these inputs as soon as it arrives.
        self.log_inputs(InputTiming::OnArrival)
    }

    /// Lets the peers and the flight act, and gives the next instant at which either will.
    fn take_due_inputs(&mut self) -> Result<Nanos> {
        // In the past, the peers and the flight are not called. Their inputs are replayed from the
        // log.
        if self.is_in_the_past() {
            return Ok(NEVER);
        }
        let next_exchange = self.logging_inputs(InputSource::Peer, peers::exchange)?;
        let next_delivery = self.logging_inputs(InputSource::Sequence, |simulation| {
            simulation.drive(|flight, simulation| flight.deliver_due(simulation))
        })?;
        Ok(next_exchange.min(next_delivery.unwrap_or(NEVER)))
    }

    fn call_next_event(&mut self) -> Result<Ending> {
        // Describing an event takes time, which only a craft with a history has any use for.
        let source = if self.has_history() {
            self.craft.events.source_of_next()
        } else {
            InputSource::Event(None)
        };
        self.logging_inputs(source, events::call_next)
    }

    /// Runs `action`, and logs the inputs that it gave the craft, even if it then failed.
    fn logging_inputs<T>(
        &mut self,
        source: InputSource,
        action: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.set_input_source(source);
        let result = action(self);
        // A craft that goes back to this instant is given these inputs only when it runs on.
        let logged = self.log_inputs(InputTiming::OnDeparture);
        self.set_input_source(InputSource::Script);
        logged.and(result)
    }

    /// Runs the machine towards `end`. It may pause sooner, which counts as [`Ending::Reached`].
    fn advance(
        &mut self,
        end: Nanos,
        goal: Option<(ElementId, Goal)>,
        triggered_events: TriggeredEvents,
    ) -> Result<Ending> {
        self.craft.follow_rewiring()?;
        let mut until = end.min(events::run_due_trace_events(self)?);
        until = until.min(self.traces.sample(&self.craft)?);
        if let Some(history) = &mut self.history {
            let craft = &mut self.craft;
            let is_at_present = craft.machine.now() >= history.present();
            let observers = is_at_present.then_some(Observers {
                subscriptions: &craft.subscriptions,
                flight: self.driver.as_deref(),
            });
            // History takes a snapshot if one is due, and says when the machine must next pause.
            until = until.min(history.depart(&mut craft.machine, observers));
        }

        let (ending, findings) = self.run_machine(until, goal);

        let craft = &mut self.craft;
        craft.subscriptions.remove_spent_probes(&mut craft.machine);
        if let Some(history) = &mut self.history {
            history.arrive(&mut craft.machine);
        }
        if triggered_events == TriggeredEvents::Scheduled {
            for action in findings.triggered {
                craft.events.add_triggered(craft.machine.now(), action);
            }
        }
        if let Some(error) = findings.failure {
            return Err(error);
        }
        // The machine also reports a halt where a monitor only wanted a pause.
        let is_halted = ending? == Ending::Halted
            && (findings.wants_halt || craft.machine.was_halted_by_element());
        // Some tests of breakpoints can be evaluated only now that the craft has paused.
        let has_stopped = subscriptions::confirm_stops(craft, &*self.console, findings.stops)?;
        if is_halted || has_stopped {
            Ok(Ending::Halted)
        } else {
            Ok(Ending::Reached)
        }
    }

    /// Runs the machine once, with its log going to the subscriptions.
    fn run_machine(
        &mut self,
        until: Nanos,
        goal: Option<(ElementId, Goal)>,
    ) -> (Result<Ending>, Findings) {
        let zero = self.zero();
        let craft = &mut self.craft;
        // The directory has the names and symbols with which a tracepoint's hits are described.
        if craft.subscriptions.has_tracepoints() {
            craft.subscriptions.directory = craft.directory();
        }
        let machine = &mut craft.machine;
        let subscriptions = &mut craft.subscriptions;
        let mut dispatcher = Dispatcher::new(subscriptions, machine, &mut self.notices, zero);
        if let Some(history) = &mut self.history {
            // What elements printed before the latest instant reached is not shown again. The
            // journal notes the changes to captured variables, so that they can be undone.
            dispatcher.shown_until = history.present();
            dispatcher.journal = Some(&mut history.journal);
        }
        let start = machine.now();
        let ending = match goal {
            #[cfg(test)]
            _ if craft.uses_reference_scheduler => {
                machine.run_reference(until, goal, &mut dispatcher)
            }
            Some((processor, goal)) => machine.run_to_goal(processor, goal, until, &mut dispatcher),
            None => machine.run_until(until, &mut dispatcher),
        };
        // If an element has failed in starting, the machine refuses to run, and so has not shown what
        // the elements printed before that.
        if ending.is_err() && machine.now() == start {
            for record in machine.take_reports().unwrap_or_default() {
                dispatcher.show(&record);
            }
        }
        (ending, dispatcher.finish())
    }
}
