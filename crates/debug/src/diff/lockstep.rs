//! Runs the two crafts of a comparison side by side. They run in *legs*, which are short stretches
//! of simulated time, and their changes are matched after each leg.
//!
//! A change's *counterpart* is the same change in the other craft, at most a *tolerance* earlier or
//! later. A change that has none is a *mismatch*. [`run_in_legs`] drives the run: it calls
//! `plan_leg` for the end of each leg, and `review_leg` once the leg has been run.

use std::ops::ControlFlow;

use flatsat_base::Result;
use flatsat_base::time::{MAX_TIME, MILLISECOND, Nanos, SECOND};
use flatsat_executive::subscriptions::Tracepoint;
use flatsat_executive::{Leg, Simulation, Supervisor, run_in_legs};

use super::feed::Feed;
use super::matching::{Matcher, Mismatch};
use super::memories::UnequalAddresses;
use super::reporting::MAX_LISTED;
use super::{Comparison, Request};

/// The length of a leg is adjusted so that one craft makes about this many changes in it.
const CHANGES_IN_A_LEG: usize = 20_000;

const FIRST_LEG: Nanos = MILLISECOND;
const LONGEST_LEG: Nanos = 10 * SECOND;

/// A quiet processor can become busy at any moment, and each of its instructions makes several
/// changes. So legs are kept short while a processor's variable is compared.
const LONGEST_LEG_WITH_PROCESSOR: Nanos = SECOND / 10;

impl Comparison<'_> {
    /// Runs both crafts from `start`. With [`Request::all`] it runs to the end and lists the
    /// mismatches. Otherwise it runs until there are any, and returns those. `unequal` has the
    /// addresses at which the two crafts' memories differ from the start.
    pub(super) fn run(
        &mut self,
        request: &Request,
        start: i64,
        unequal: &UnequalAddresses,
        mismatches_at_start: Vec<Mismatch>,
    ) -> Result<Vec<Mismatch>> {
        let longest_leg = if self.compares_processor() {
            LONGEST_LEG_WITH_PROCESSOR
        } else {
            LONGEST_LEG
        };
        for simulation in &mut self.simulations {
            for text in request.only.iter().chain(&request.ignore) {
                let craft = &mut simulation.craft;
                if let Some(guard) = Tracepoint::against_remapping(craft, text, "a comparison") {
                    craft.subscribe(guard)?;
                }
            }
        }
        let tolerance = request.tolerance as i64;
        let mut lockstep = Lockstep {
            feeds: [
                Feed::new(self.simulations[0], &self.compared, unequal)?,
                Feed::new(self.simulations[1], &self.compared, unequal)?,
            ],
            comparison: self,
            matcher: Matcher::new(tolerance),
            mismatches: mismatches_at_start,
            lists_all: request.all,
            margin: 2 * tolerance,
            start,
            now: start,
            end: None,
            leg_length: FIRST_LEG as i64,
            longest_leg: longest_leg as i64,
        };
        let end = request.duration.map(|duration| start + duration as i64);
        run_in_legs(&mut lockstep, end)?;
        Ok(lockstep.mismatches)
    }

    fn compares_processor(&self) -> bool {
        let machine = &self.simulations[0].craft.machine;
        let mut handles = self
            .compared
            .iter()
            .filter_map(|compared| machine.handle(&compared.path).ok());
        handles.any(|handle| machine.elements()[handle.element()].is_processor())
    }
}

/// The state of the two crafts' run. All its times are nanoseconds from time zero, when the
/// sequence starts.
struct Lockstep<'a, 'b> {
    comparison: &'a mut Comparison<'b>,
    /// Each feed collects the changes of one craft.
    feeds: [Feed; 2],
    matcher: Matcher,
    /// The mismatches that have not been listed in the report.
    mismatches: Vec<Mismatch>,
    lists_all: bool,
    /// How long both crafts must run past a change before it is known whether the other craft has a
    /// counterpart to it. This is twice the tolerance.
    margin: i64,
    start: i64,
    now: i64,
    /// The end of the comparison, once the crafts have reached it. They are then run for `margin`
    /// more, as a change just before the end may have its counterpart just after.
    end: Option<i64>,
    leg_length: i64,
    longest_leg: i64,
}

impl Lockstep<'_, '_> {
    /// The time before which neither craft does anything. It is the present if either craft flies a
    /// sequence, as a flight may act at any time.
    fn quiet_until(&self) -> i64 {
        let mut quiet_until = i64::MAX;
        for simulation in &self.comparison.simulations {
            if simulation.has_flight() {
                return self.now;
            }
            let next_activity = simulation.next_activity().min(MAX_TIME);
            quiet_until = quiet_until.min(simulation.since_zero(next_activity));
        }
        quiet_until.max(self.now)
    }

    fn adapt_leg_length(&mut self, change_count: usize) {
        self.leg_length = if change_count > CHANGES_IN_A_LEG {
            self.leg_length / 2 + 1
        } else {
            self.longest_leg.min(2 * self.leg_length)
        };
    }
}

impl Supervisor for Lockstep<'_, '_> {
    fn simulations(&mut self) -> impl Iterator<Item = &mut Simulation> {
        self.comparison
            .simulations
            .iter_mut()
            .map(|simulation| &mut **simulation)
    }

    fn plan_leg(&mut self, limit: Option<i64>) -> Result<Option<i64>> {
        // There is no limit once both crafts have reached their ends. Only the margin is then left.
        let limit = match (limit, self.end) {
            (Some(limit), None) => limit,
            _ => *self.end.get_or_insert(self.now) + self.margin,
        };
        Ok(Some(limit.min(self.quiet_until() + self.leg_length)))
    }

    fn review_leg(&mut self, leg: Result<Leg>) -> Result<ControlFlow<()>> {
        let leg = leg?;
        self.now = leg.end;
        let [first, second] = &mut self.comparison.simulations;
        first.check_interrupt()?;
        let changes = [self.feeds[0].take(first), self.feeds[1].take(second)];
        self.adapt_leg_length(changes[0].len().max(changes[1].len()));

        let compared_until = match self.end {
            Some(end) if leg.is_halted => end,
            _ => self.now - self.margin,
        };
        let report = &mut self.comparison.report;
        report.end_nanoseconds = compared_until.max(self.start);
        report.halted = leg.is_halted && self.end.is_none();
        self.mismatches
            .extend(self.matcher.advance(changes, compared_until));
        if !self.lists_all && !self.mismatches.is_empty() {
            return Ok(ControlFlow::Break(()));
        }
        self.comparison
            .list(std::mem::take(&mut self.mismatches), MAX_LISTED)?;

        if leg.is_halted || self.end == Some(compared_until) {
            return Ok(ControlFlow::Break(()));
        }
        Ok(ControlFlow::Continue(()))
    }
}
