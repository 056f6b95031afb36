//! A live flight: the craft keeps pace with the wall clock, and takes the operator's orders.
//!
//! The craft is run in *legs*: short stretches between which the operator and the network are
//! attended to. An *order* is a line that the operator types, such as `pause`.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use flatsat_base::time::{MAX_TIME, Nanos, SECOND};
use flatsat_base::{Error, Result};
use flatsat_debug::shell::{explain, stop_flight_if_run_failed};
use flatsat_executive::{Console, RunOutcome, Simulation};
use flatsat_formats::text::shown;

use crate::pace::{POLL_INTERVAL, Pace, parse_rate};
use crate::relay::Relay;

/// What the operator can type.
const ORDERS: [&str; 5] = ["pause", "resume", "rate N", "status", "quit"];

/// Whether anybody is using a [`Frontend`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// Nobody has come yet.
    Awaited,
    /// Somebody is connected.
    Here,
    /// Everybody has left.
    Gone,
}

/// A user interface, such as the web console, that may read and change the craft between its legs.
pub trait Frontend {
    /// Answers its users' requests, after waiting at most `timeout` for the first. Returns `Break`
    /// if a user has asked to quit.
    fn answer_requests(
        &mut self,
        simulation: &mut Simulation,
        pace: &mut Pace,
        timeout: Duration,
    ) -> Result<ControlFlow<()>>;

    /// Called after each leg, with the host time that the leg took.
    fn after_leg(&mut self, simulation: &mut Simulation, pace: &Pace, work: Duration)
    -> Result<()>;

    /// Whether anybody is using it.
    fn presence(&self) -> Presence;
}

/// A live flight, with all that can steer it.
pub struct Live<'a> {
    /// The craft that is flown.
    pub simulation: &'a mut Simulation,
    /// The terminal whose Ctrl-C ends the run.
    pub terminal: &'a dyn Console,
    /// The lines that the operator types.
    pub orders: Receiver<String>,
    /// How fast to fly.
    pub pace: Pace,
    /// The links to a ground system, if there are any.
    pub relay: Option<Relay>,
    /// The user interface, if there is one.
    pub frontend: Option<Box<dyn Frontend + 'a>>,
    /// The instant at which the flight is over, if one was given.
    pub end: Option<Nanos>,
}

impl Live<'_> {
    /// Goes to `start` at once, and then keeps pace. It returns when it is told to quit, or when
    /// the flight is over and nobody is watching.
    pub fn run(&mut self, start: Nanos) -> Result<()> {
        let mut flow = self.hurry_to(start)?;
        while flow.is_continue() && !self.terminal.is_interrupted() {
            flow = self.poll_and_fly_leg()?;
        }
        if let Some(relay) = &mut self.relay {
            relay.flush();
        }
        Ok(())
    }

    /// Flies to `start` as fast as it can, which also gives a first measure of the craft's speed.
    fn hurry_to(&mut self, start: Nanos) -> Result<ControlFlow<()>> {
        let from = self.simulation.now();
        if from >= start {
            return Ok(Continue(()));
        }
        let began = Instant::now();
        let flow = self.fly_to(start)?;
        let flown = self.simulation.now() - from;
        self.pace.note_speed(flown, began.elapsed());
        Ok(flow)
    }

    /// Attends to the links, the operator and the frontend, and flies a leg if one is due.
    fn poll_and_fly_leg(&mut self) -> Result<ControlFlow<()>> {
        if let Some(relay) = &mut self.relay {
            relay.exchange(self.simulation)?;
        }
        while let Ok(order) = self.orders.try_recv() {
            if self.obey(&order).is_break() {
                return Ok(Break(()));
            }
        }
        let is_over = self.simulation.now() >= self.end.unwrap_or(MAX_TIME);
        if is_over && self.presence() != Some(Presence::Here) {
            return Ok(Break(()));
        }

        let mut flow = Continue(());
        // If no leg is due, the loop waits this long before it looks again.
        let mut time_to_spare = POLL_INTERVAL / 4;
        if let Some(leg_end) = self.begin_leg() {
            let leg_start = self.simulation.now();
            flow = self.fly_to(leg_end)?;
            time_to_spare = Duration::ZERO;
            let work = self.pace.end_leg(self.simulation.now() - leg_start);
            if let Some(frontend) = &mut self.frontend {
                frontend.after_leg(self.simulation, &self.pace, work)?;
            }
        }

        let Some(frontend) = &mut self.frontend else {
            std::thread::sleep(time_to_spare);
            return Ok(flow);
        };
        let answered = frontend.answer_requests(self.simulation, &mut self.pace, time_to_spare)?;
        Ok(if answered.is_break() { answered } else { flow })
    }

    fn begin_leg(&mut self) -> Option<Nanos> {
        let seconds = self.seconds_from_zero();
        let console = &self.simulation.console;
        let warn = |lag: &str| console.warn(&format!("falling behind at {seconds:.0} s: {lag}"));
        self.pace.begin_leg(self.simulation.now(), &warn)
    }

    /// Flies towards `instant`. A halt pauses the craft, or ends the run if nobody could resume it.
    fn fly_to(&mut self, instant: Nanos) -> Result<ControlFlow<()>> {
        let end = self.end.unwrap_or(MAX_TIME);
        let outcome = self.simulation.run_on(Some(instant.min(end)));
        if self.terminal.is_interrupted() {
            return Ok(Break(()));
        }
        let reason = match outcome {
            Ok(RunOutcome::Reached) if self.simulation.now() < end => return Ok(Continue(())),
            Ok(RunOutcome::Halted) => self.simulation.halt_reason()?.unwrap_or("halted".into()),
            Ok(_) => {
                let reason = explain(RunOutcome::FlightOver);
                self.pace.pause(reason.map(String::from));
                return Ok(Continue(()));
            }
            Err(error) => self.reason_for(error)?,
        };
        if self.is_unattended() {
            self.simulation.stop_flight(self.simulation.now(), reason)?;
            return Ok(Break(()));
        }
        self.pace.pause(Some(reason));
        Ok(Continue(()))
    }

    /// Shows the error with which a leg has ended, and returns its text as the reason for the
    /// pause. If there is neither a user to look into it nor a report to put it in, it returns
    /// `Err` instead, which ends the run.
    fn reason_for(&mut self, error: Error) -> Result<String> {
        // A finding is a problem of the spacecraft, as opposed to a mistake in the input.
        let belongs_in_report = error.is_finding() && self.simulation.has_flight();
        if self.is_unattended() && !belongs_in_report {
            return Err(error);
        }
        let reason = error.to_string();
        self.simulation.console.warn(&reason);
        stop_flight_if_run_failed(self.simulation)?;
        Ok(reason)
    }

    /// Carries out a line that the operator has typed, and says how things then stand.
    fn obey(&mut self, line: &str) -> ControlFlow<()> {
        let console = self.simulation.console.clone();
        let lower_case = line.to_lowercase();
        let words: Vec<&str> = lower_case.split_whitespace().collect();
        match words[..] {
            [] => return Continue(()),
            ["quit"] => return Break(()),
            ["pause"] => self.pace.pause(None),
            ["resume"] => self.pace.resume(),
            ["rate", rate] => match parse_rate(rate) {
                Ok(rate) => self.pace.rate = rate,
                Err(error) => console.print(&error.to_string()),
            },
            ["status"] => {}
            _ => console.print(&Error::unknown("order", &shown(line.trim()), ORDERS).to_string()),
        }
        // The pace is counted afresh from here, since the order may have changed it.
        self.pace.restart();
        let state = if self.pace.is_paused {
            "paused".into()
        } else {
            format!("running at {} times real time", self.pace.rate)
        };
        console.print(&format!("at {:.3} s, {state}", self.seconds_from_zero()));
        Continue(())
    }

    fn presence(&self) -> Option<Presence> {
        self.frontend.as_ref().map(|frontend| frontend.presence())
    }

    /// Whether nobody is likely to go on from a halt: there is no frontend, or the run has a set
    /// length and nobody has come to it.
    fn is_unattended(&self) -> bool {
        match self.presence() {
            None => true,
            Some(presence) => self.end.is_some() && presence == Presence::Awaited,
        }
    }

    fn seconds_from_zero(&self) -> f64 {
        self.simulation.since_zero(self.simulation.now()) as f64 / SECOND as f64
    }
}
