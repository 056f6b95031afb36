//! Moving the craft to another instant of its history.
//!
//! The *present* is the latest instant that the craft has reached, from which it may have gone
//! back. History stores snapshots, called *frames*, and reaches the instants between them by
//! replaying. *Time zero* is the instant from which scripts count time: the start of the sequence,
//! if one is flown.

use flatsat_base::time::{Nanos, SECOND};
use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::Machine;

use super::History;
use crate::caller::Caller;
use crate::simulation::Simulation;
use crate::subscriptions::{Hit, confirm_stops};

impl Simulation {
    /// Goes to an instant of the past without printing anything, or runs on to an instant after the
    /// present.
    pub fn go_to(&mut self, instant: Nanos) -> Result<()> {
        if self.has_history() || instant < self.now() {
            let past = self.past()?;
            let present = past.present();
            if instant < past.start() {
                return Err(self.before_history());
            }
            self.travel(|history, machine| history.go_to(machine, instant.min(present)))?;
        }
        while self.now() < instant {
            self.passing_breakpoints(|simulation| simulation.run_until(instant))?;
            self.check_interrupt()?;
        }
        Ok(())
    }

    /// Like [`Simulation::go_to`], for a time in nanoseconds from time zero. The time is negative
    /// while the craft boots, before its sequence starts.
    pub fn go_to_time(&mut self, time: i64) -> Result<()> {
        match self.zero().checked_add_signed(time) {
            Some(instant) => self.go_to(instant),
            None => Err(self.before_history()),
        }
    }

    /// Goes back to the last stop at a breakpoint before the craft's instant, and returns what set
    /// the breakpoint off. Where there is none, it goes to the start of history.
    pub fn reverse_continue(&mut self) -> Result<Option<Hit>> {
        // This fails if no history is kept.
        self.past()?;
        self.check_can_travel()?;
        loop {
            let mut past = self.past()?;
            let stops = past.last_stops()?;
            let Some(first_stop) = stops.first() else {
                let start = past.start();
                self.go_to(start)?;
                return Ok(None);
            };
            self.go_to(first_stop.hit.stop_instant())?;
            // A breakpoint's test may turn out false here, and then the search goes further back.
            if confirm_stops(&mut self.craft, &*self.console, stops)? {
                return Ok(self.craft.breakpoint_hit.clone());
            }
        }
    }

    /// Takes a snapshot now, so that later returns to this instant need no replay.
    pub fn snapshot_here(&mut self) -> Result<()> {
        self.travel(|history, machine| {
            let now = machine.now();
            let frames = &history.frames;
            if let Err(position) = frames.binary_search_by_key(&now, |frame| frame.instant()) {
                // No state of the subscriptions or of the flight is copied for this frame.
                let observers = None;
                history.add_frame(machine, observers, position);
            }
            Ok(())
        })
    }

    /// The error for an attempt to go back to before the start of history.
    pub fn before_history(&mut self) -> Error {
        let start = match self.past().map(|past| past.start()) {
            Ok(start) => self.since_zero(start),
            Err(_) => 0,
        };
        Error::new(format!(
            "that is before the start of history, which is at {} s",
            start as f64 / SECOND as f64
        ))
    }

    /// Lets `go` move the machine within its history, and tells the subscriptions.
    pub(super) fn travel<T>(
        &mut self,
        go: impl FnOnce(&mut History, &mut Machine) -> Result<T>,
    ) -> Result<T> {
        // This fails if no history is kept.
        self.past()?;
        self.check_can_travel()?;
        let past = self.past()?;
        let craft = past.craft;
        let left_at = craft.machine.now();
        let result = go(past.history, &mut craft.machine);
        craft
            .subscriptions
            .note_time_travel(&craft.machine, left_at);
        craft.breakpoint_hit = None;
        result
    }

    fn check_can_travel(&self) -> Result<()> {
        if self.caller != Caller::Script {
            refuse!(
                "an event cannot move the craft in time, as it is called in the middle of a run"
            );
        }
        Ok(())
    }
}
