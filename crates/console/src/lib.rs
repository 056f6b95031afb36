//! The console: a page and an API through which a live craft is watched and steered.
//!
//! The server has a thread of its own, and never touches the craft. It passes calls to the desk, which answers them
//! between the craft's legs.

mod alarms;
mod bodies;
mod buses;
pub mod calls;
mod charts;
mod control;
mod guard;
mod processors;
mod server;
mod structure;
mod transcript;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use self::calls::Effect;
use self::charts::Charts;
use self::server::{Request, Server};
pub use self::transcript::Transcript;
use flatsat_base::Result;
use flatsat_base::time::{Nanos, SECOND, seconds};
use flatsat_debug::shell::Session;
use flatsat_executive::{DEFAULT_PERIOD, Simulation};
use flatsat_ground::live::{Frontend, Presence};
use flatsat_ground::pace::Pace;
use flatsat_validate::{FlightHandle, progress};

/// Host time between two statuses of a running craft. It is doubled for one that has no time to spare, as a page that
/// is drawn on the same machine takes some of its speed.
const BEAT: Duration = Duration::from_millis(250);

/// A craft that has no time to spare runs so many times as long as a look at it took, before the next.
const WORK_PER_LOOK: u32 = 24;

/// Host time that going back should take at most, however slow the craft.
const WORK_PER_SNAPSHOT: Duration = Duration::from_millis(50);

/// Host seconds that a view may spend on replaying history.
const RECALL_SECONDS: f64 = 0.5;

pub struct Desk {
    flight: FlightHandle,
    name: String,
    session: Session,
    transcript: Arc<Transcript>,
    server: Server,
    waiting: VecDeque<Request>,
    charts: Charts,
    bodies: bodies::Cache,
    /// No look is answered before this, while the craft is pressed.
    rests_until: Instant,
    /// The craft's instant at the last snapshot, and the work since.
    unsaved: (Nanos, Duration),
    /// When the status was last told, the craft's instant then, and how things stood.
    told: (Instant, Nanos, Option<(bool, u64, usize)>),
    /// The craft's rate between the last two of those.
    achieved: Option<f64>,
    quits: bool,
}

impl Desk {
    pub fn open(
        simulation: &mut Simulation,
        flight: FlightHandle,
        transcript: Arc<Transcript>,
        craft: &Path,
        address: SocketAddr,
    ) -> Result<Self> {
        let session = Session::new(simulation)?;
        simulation.past()?;
        Ok(Self {
            flight,
            name: craft.display().to_string(),
            session,
            server: Server::start(address, transcript.clone())?,
            transcript,
            waiting: VecDeque::new(),
            charts: Charts::default(),
            bodies: bodies::Cache::default(),
            rests_until: Instant::now(),
            unsaved: Default::default(),
            told: (Instant::now(), 0, None),
            achieved: None,
            quits: false,
        })
    }

    pub fn url(&self) -> &str {
        &self.server.url
    }

    fn status(&self, simulation: &mut Simulation, pace: &Pace) -> Result<Json> {
        let past = simulation.past()?;
        let (start, present) = (past.start(), past.present());
        let (date, alarms) = (
            progress::date(simulation, &self.flight)?.map(|date| date.to_string()),
            alarms::count(self, simulation)?,
        );
        let craft = &simulation.craft;
        let stopped = craft
            .breakpoint_hit
            .as_ref()
            .and_then(|hit| hit.processor())
            .filter(|_| pace.is_paused);
        Ok(json!({
            "state": if pace.is_paused { "paused" } else { "running" },
            "reason": pace.pause_reason,
            "processor": stopped.map(|id| &craft.machine.elements()[id].name),
            "nanoseconds": simulation.since_zero(craft.machine.now()),
            "start": simulation.since_zero(start),
            "present": simulation.since_zero(present),
            "date": date,
            "rate": if pace.rate.is_finite() { json!(pace.rate) } else { json!("max") },
            "achieved": self.achieved.filter(|_| !pace.is_paused),
            "revision": craft.machine.revision() + craft.programs.len() as u64,
            "alarms": alarms,
            "lines": self.transcript.count(),
        }))
    }

    /// Tells the sockets of the status, if there is news.
    fn tell(&mut self, simulation: &mut Simulation, pace: &Pace) -> Result<()> {
        let (then, instant, told) = self.told;
        let (now, state) = (
            simulation.now(),
            (pace.is_paused, pace.rate.to_bits(), self.transcript.count()),
        );
        let was_running = told.is_some_and(|(was_paused, ..)| !was_paused);
        let is_due = then.elapsed() >= BEAT * (1 + u32::from(pace.is_saturated))
            && (now != instant || told != Some(state));
        if is_due || told.is_none() || was_running == pace.is_paused {
            self.achieved = was_running
                .then(|| seconds(now.saturating_sub(instant)) / then.elapsed().as_secs_f64());
            self.told = (Instant::now(), now, Some(state));
            if self.server.has_sockets() {
                self.server.tell(self.status(simulation, pace)?);
            }
        }
        Ok(())
    }

    fn answer(
        &mut self,
        simulation: &mut Simulation,
        Request {
            call,
            arguments,
            reply,
        }: Request,
        pace: &mut Pace,
    ) -> Result<()> {
        let began = Instant::now();
        if call.effect == Effect::Looks {
            reply((call.answer)(self, simulation, pace, &arguments));
            self.rests_until =
                Instant::now() + began.elapsed() * WORK_PER_LOOK * u32::from(pace.is_saturated);
            return Ok(());
        }
        self.charts.suspend(simulation)?;
        if call.effect == Effect::Stops {
            self.transcript.withdraw_stop();
        }
        let transcript = self.transcript.clone();
        let answer = transcript.interruptibly(|| (call.answer)(self, simulation, pace, &arguments));
        let present = simulation.past()?.present();
        self.transcript
            .forget_notices_after(simulation.since_zero(present));
        self.charts.forget_after(simulation.now());
        pace.restart();
        self.told.2 = None;
        self.tell(simulation, pace)?;
        reply(answer);
        Ok(())
    }
}

/// How much of `wanted` a view can have replayed.
fn reach(pace: &Pace, wanted: Nanos) -> Nanos {
    wanted.min((pace.speed * RECALL_SECONDS * SECOND as f64) as Nanos)
}

impl Frontend for Desk {
    fn answer_requests(
        &mut self,
        simulation: &mut Simulation,
        pace: &mut Pace,
        patience: Duration,
    ) -> Result<std::ops::ControlFlow<()>> {
        self.waiting
            .extend(self.server.requests(patience, self.waiting.len()));
        if self.server.has_newcomer() {
            self.told.2 = None;
        }
        self.tell(simulation, pace)?;
        // A change is never kept waiting, and nor is what was asked before it.
        while !pace.is_saturated
            || Instant::now() >= self.rests_until
            || self
                .waiting
                .iter()
                .any(|request| request.call.effect != Effect::Looks)
        {
            let Some(request) = self.waiting.pop_front() else {
                break;
            };
            self.answer(simulation, request, pace)?;
        }
        if !pace.is_paused {
            self.charts.resume(simulation, pace);
        }
        Ok(if self.quits {
            std::ops::ControlFlow::Break(())
        } else {
            std::ops::ControlFlow::Continue(())
        })
    }

    fn after_leg(
        &mut self,
        simulation: &mut Simulation,
        pace: &Pace,
        work: Duration,
    ) -> Result<()> {
        let (now, (since, unsaved)) = (simulation.now(), &mut self.unsaved);
        *unsaved += work;
        if now.abs_diff(*since) >= DEFAULT_PERIOD {
            self.unsaved = (now, Duration::ZERO);
        } else if *unsaved >= WORK_PER_SNAPSHOT && !pace.is_paused {
            self.unsaved = (now, Duration::ZERO);
            simulation.snapshot_here()?;
        }
        self.charts.drop_unread(simulation)
    }

    fn presence(&self) -> Presence {
        self.server.presence()
    }
}
