//! The web console: a page, and an API, through which a live craft is watched and steered.
//!
//! The server has a thread of its own, and never touches the craft. It passes each *call* of the
//! API to the [`WebConsole`], which answers on the craft's thread between two *legs*: the short
//! stretches in which a live craft is run. *History* is the set of snapshots and inputs from which
//! the craft's past can be run again.

#![warn(missing_docs)]

pub mod calls;
mod charts;
mod server;
mod status;
mod transcript;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use flatsat_base::Result;
use flatsat_base::time::{Nanos, SECOND};
use flatsat_debug::shell::{Session, stop_flight_if_run_failed};
use flatsat_executive::{DEFAULT_PERIOD, Simulation};
use flatsat_ground::live::{Frontend, Presence};
use flatsat_ground::pace::Pace;
use flatsat_validate::FlightHandle;

use self::calls::{Context, Effect, UrdfCache};
use self::charts::Charts;
use self::server::{Request, Server};
use self::status::StatusSchedule;
pub use self::transcript::Transcript;

/// When the host has no time to spare, reading calls are rationed: after one that took 1 ms, the
/// craft runs for 24 ms before the next is answered. So open pages cost about 4 % of the craft's
/// speed.
const FLIGHT_TIME_PER_READ: u32 = 24;

/// History gets a snapshot after this much host time, so that going back is quick on a slow craft.
const WORK_PER_SNAPSHOT: Duration = Duration::from_millis(50);

/// The host seconds that a call may spend on replaying history.
const MAX_REPLAY_SECONDS: f64 = 0.5;

/// The console of one live craft.
pub struct WebConsole {
    craft_name: String,
    flight: FlightHandle,
    /// Keeps the variables of the Rhai prompt.
    session: Session,
    transcript: Arc<Transcript>,
    server: Server,
    /// The calls that have been taken from the server, and not yet answered.
    waiting: VecDeque<Request>,
    charts: Charts,
    urdf_cache: UrdfCache,
    status_schedule: StatusSchedule,
    /// While the host has no time to spare, no reading call is answered before this.
    next_read_allowed: Instant,
    /// The craft's instant at the last snapshot.
    last_snapshot: Nanos,
    work_since_snapshot: Duration,
    was_told_to_quit: bool,
}

impl WebConsole {
    /// Starts serving at `address`, and has the simulation keep history.
    ///
    /// `transcript` must be where the simulation prints, which is its `Console`. `craft` is the
    /// name that the page shows.
    pub fn open(
        simulation: &mut Simulation,
        flight: FlightHandle,
        transcript: Arc<Transcript>,
        craft: &Path,
        address: SocketAddr,
    ) -> Result<Self> {
        let session = Session::new(simulation)?;
        // Asking about the past starts the history.
        simulation.past()?;
        Ok(Self {
            craft_name: craft.display().to_string(),
            flight,
            session,
            server: Server::start(address, transcript.clone())?,
            transcript,
            waiting: VecDeque::new(),
            charts: Charts::default(),
            urdf_cache: UrdfCache::default(),
            status_schedule: StatusSchedule::default(),
            next_read_allowed: Instant::now(),
            last_snapshot: 0,
            work_since_snapshot: Duration::ZERO,
            was_told_to_quit: false,
        })
    }

    /// The page's address, with the token that lets a browser in.
    pub fn url(&self) -> &str {
        &self.server.url
    }

    /// Only reading calls are rationed. A call that changes the craft is answered at once, and so
    /// are the calls ahead of it in the queue.
    fn may_answer_now(&self, pace: &Pace) -> bool {
        let is_a_change = |request: &Request| request.call.effect != Effect::Reads;
        !pace.is_saturated
            || Instant::now() >= self.next_read_allowed
            || self.waiting.iter().any(is_a_change)
    }
}

impl Context<'_> {
    fn answer_read(&mut self, request: Request) {
        let began = Instant::now();
        let answer = (request.call.answer)(self, &request.arguments);
        (request.reply)(answer);
        self.console.next_read_allowed = Instant::now();
        if self.pace.is_saturated {
            self.console.next_read_allowed += began.elapsed() * FLIGHT_TIME_PER_READ;
        }
    }

    /// Answers a call that may move the craft in time, or give it a new future.
    fn answer_change(&mut self, request: Request) -> Result<()> {
        self.console.charts.suspend(&mut self.simulation.craft);
        let transcript = self.console.transcript.clone();
        if request.call.effect == Effect::Interrupts {
            // This call asked for an interrupt when it was queued. The change that was under way
            // then has ended by now, so the request is withdrawn.
            transcript.withdraw_interrupt();
        }
        let status_before = self.status()?;
        self.console.server.begin_work(status_before);
        let answer = transcript.interruptibly(|| (request.call.answer)(self, &request.arguments));
        self.console.server.end_work();
        stop_flight_if_run_failed(self.simulation)?;

        // The present is the latest instant that the craft has reached, even if it has gone back.
        let (_, present) = self.simulation.history_span()?;
        transcript.forget_notices_after(self.simulation.since_zero(present));
        self.console.charts.forget_after(self.simulation.now());
        self.pace.restart();
        // The new status goes first, so that a page has it by the time that its call returns.
        self.console.status_schedule.send_soon();
        self.send_status_if_due()?;
        (request.reply)(answer);
        Ok(())
    }
}

/// How much of the last `wanted` nanoseconds of flight a call has the time to replay.
fn replayable(pace: &Pace, wanted: Nanos) -> Nanos {
    let seconds_of_flight = pace.speed * MAX_REPLAY_SECONDS;
    wanted.min((seconds_of_flight * SECOND as f64) as Nanos)
}

impl Frontend for WebConsole {
    fn answer_requests(
        &mut self,
        simulation: &mut Simulation,
        pace: &mut Pace,
        timeout: Duration,
    ) -> Result<ControlFlow<()>> {
        self.server.take_requests(&mut self.waiting, timeout);
        if self.server.take_new_socket_flag() {
            self.status_schedule.send_soon();
        }
        let mut context = Context {
            console: self,
            simulation,
            pace,
        };
        context.send_status_if_due()?;
        while context.console.may_answer_now(context.pace)
            && let Some(request) = context.console.waiting.pop_front()
        {
            if request.call.effect == Effect::Reads {
                context.answer_read(request);
            } else {
                context.answer_change(request)?;
            }
        }

        if !pace.is_paused {
            self.charts.resume(simulation, pace);
        }
        if self.was_told_to_quit {
            return Ok(ControlFlow::Break(()));
        }
        Ok(ControlFlow::Continue(()))
    }

    fn after_leg(
        &mut self,
        simulation: &mut Simulation,
        pace: &Pace,
        work: Duration,
    ) -> Result<()> {
        self.work_since_snapshot += work;
        let now = simulation.now();
        // History takes a snapshot by itself after each `DEFAULT_PERIOD` of flight.
        let history_took_snapshot = now.abs_diff(self.last_snapshot) >= DEFAULT_PERIOD;
        let needs_snapshot = self.work_since_snapshot >= WORK_PER_SNAPSHOT && !pace.is_paused;
        if needs_snapshot && !history_took_snapshot {
            simulation.snapshot_here()?;
        }
        if needs_snapshot || history_took_snapshot {
            self.last_snapshot = now;
            self.work_since_snapshot = Duration::ZERO;
        }
        self.charts.drop_unread(&mut simulation.craft);
        Ok(())
    }

    fn presence(&self) -> Presence {
        self.server.presence()
    }
}
