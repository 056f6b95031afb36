//! A craft that keeps pace with the clock on the wall, and takes orders as they come.

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::pace::{Pace, TURN, parse_rate};
use super::relay::Relay;
use flatsat_base::time::{MAX_TIME, Nanos, SECOND};
use flatsat_base::{Error, Result};
use flatsat_debug::shell::explain;
use flatsat_executive::{Console, RunOutcome, Simulation};
use flatsat_formats::text::shown;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// Nobody has come yet.
    Awaited,
    Here,
    Gone,
}

/// Whoever else may look at the craft and steer it between its legs.
pub trait Visitor {
    /// Does what has been asked, having waited for that for at most `patience`. Says whether to go on.
    fn attend(
        &mut self,
        simulation: &mut Simulation,
        pace: &mut Pace,
        patience: Duration,
    ) -> Result<bool>;

    /// It is told of each leg, with the host time that it took.
    fn note_leg(&mut self, simulation: &mut Simulation, pace: &Pace, work: Duration) -> Result<()>;

    fn presence(&self) -> Presence;
}

pub struct Live<'a> {
    pub simulation: &'a mut Simulation,
    /// Its Ctrl-C ends the run.
    pub terminal: &'a dyn Console,
    /// Lines that the operator has typed.
    pub orders: Receiver<String>,
    pub pace: Pace,
    pub relay: Option<Relay>,
    pub visitor: Option<Box<dyn Visitor + 'a>>,
    /// The instant at which it is over, if one was given.
    pub end: Option<Nanos>,
}

impl Live<'_> {
    fn seconds(&self) -> Result<f64> {
        Ok(self.simulation.since_zero(self.simulation.now()) as f64 / SECOND as f64)
    }

    /// Says whether to go on.
    fn obey(&mut self, order: &str) -> Result<bool> {
        let (pace, say) = (&mut self.pace, |line: &str| {
            self.simulation.console.print(line)
        });
        match order
            .trim()
            .to_lowercase()
            .split_whitespace()
            .collect::<Vec<_>>()[..]
        {
            [] => return Ok(true),
            ["quit"] => return Ok(false),
            [word @ ("pause" | "resume")] => pace.set_paused(word == "pause", None),
            ["rate", rate] => parse_rate(rate)
                .map_or_else(|error| say(&error.to_string()), |rate| pace.rate = rate),
            ["status"] => {}
            _ => say(&Error::unknown(
                "order",
                &shown(order.trim()),
                ["pause", "resume", "rate N", "status", "quit"],
            )
            .to_string()),
        }
        pace.restart();
        let pace = if pace.is_paused {
            "paused".into()
        } else {
            format!("running at {} times real time", pace.rate)
        };
        say(&format!("at {:.3} s, {pace}", self.seconds()?));
        Ok(true)
    }

    /// Whether a halt is to end the run, as nobody is likely to go on from it.
    fn is_unattended(&self) -> bool {
        self.visitor
            .as_ref()
            .is_none_or(|visitor| self.end.is_some() && visitor.presence() == Presence::Awaited)
    }

    /// Runs towards `instant`, and pauses if something comes between. Says whether to go on.
    fn run_to(&mut self, instant: Nanos) -> Result<bool> {
        let end = self.end.unwrap_or(MAX_TIME);
        let reason = match self.simulation.run_on(Some(instant.min(end))) {
            _ if self.terminal.is_interrupted() => return Ok(false),
            Ok(RunOutcome::Halted) => self.simulation.halt_reason()?.unwrap_or("halted".into()),
            Ok(RunOutcome::Reached) if self.simulation.now() < end => return Ok(true),
            Ok(_) => {
                self.pace
                    .set_paused(true, explain(RunOutcome::FlightOver).map(String::from));
                return Ok(true);
            }
            Err(error)
                if self.is_unattended()
                    && !(error.is_finding() && self.simulation.has_flight()) =>
            {
                return Err(error);
            }
            Err(error) => {
                self.simulation.console.warn(&error.to_string());
                self.simulation
                    .with_flight(|flight| flight.stop(error.to_string()))?;
                error.to_string()
            }
        };
        if self.is_unattended() {
            return self
                .simulation
                .with_flight(|flight| flight.stop(reason))
                .map(|_| false);
        }
        self.pace.set_paused(true, Some(reason));
        Ok(true)
    }

    /// Goes to `start` at once, and then keeps pace until it is told to quit, or is over and nobody is looking.
    pub fn run(&mut self, start: Nanos) -> Result<()> {
        let (began, from) = (Instant::now(), self.simulation.now());
        let mut goes_on = from >= start || self.run_to(start)?;
        self.pace
            .note_speed(self.simulation.now() - from, began.elapsed());
        while goes_on && !self.terminal.is_interrupted() {
            self.relay.iter_mut().try_for_each(Relay::exchange)?;
            while goes_on && let Ok(order) = self.orders.try_recv() {
                goes_on = self.obey(&order)?;
            }
            let (now, seconds) = (self.simulation.now(), self.seconds()?);
            let is_watched = self
                .visitor
                .as_ref()
                .is_some_and(|visitor| visitor.presence() == Presence::Here);
            if !goes_on || now >= self.end.unwrap_or(MAX_TIME) && !is_watched {
                break;
            }
            let warn = |line: &str| {
                self.simulation
                    .console
                    .warn(&format!("falling behind at {seconds:.0} s: {line}"))
            };
            let leg = self.pace.next_leg(now, &warn);
            if let Some(end) = leg {
                goes_on = self.run_to(end)?;
                let work = self.pace.end_leg();
                self.visitor
                    .iter_mut()
                    .try_for_each(|visitor| visitor.note_leg(self.simulation, &self.pace, work))?;
            }
            let patience = if leg.is_some() {
                Duration::ZERO
            } else {
                TURN / 4
            };
            match &mut self.visitor {
                Some(visitor) => {
                    goes_on &= visitor.attend(self.simulation, &mut self.pace, patience)?
                }
                None => std::thread::sleep(patience),
            }
        }
        self.relay.iter_mut().for_each(Relay::flush);
        Ok(())
    }
}
