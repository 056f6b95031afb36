//! Controllers: peers that run, read and change the craft, one request at a time.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, Sender, bounded};
use parking_lot::Mutex;
use rhai::Dynamic;
use serde_json::Value as Json;

use super::Cosimulation;
use super::hub::{MAX_PEERS, welcome};
use super::protocol::request::Action;
use super::protocol::{Call, Reply, Request, from_hub, to_hub};
use super::wire::{Break, MAX_MESSAGE, Wire};
use flatsat_base::time::MAX_TIME;
use flatsat_base::{Error, Result};
use flatsat_debug::shell::Session;
use flatsat_executive::{Console, Notice, Simulation, from_json, to_json};

/// How long a controller may leave a reply unread.
const PATIENCE: Duration = Duration::from_secs(30);
/// How often an idle hub looks for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(100);
/// How long the process waits at its end for its last reply to go out.
const LAST_CALL: Duration = Duration::from_secs(1);
/// Bytes of text that are kept for one reply.
const MAX_TRANSCRIPT: usize = 4 << 20;

/// A request, where its reply goes, and a channel that closes once that has been sent.
type Order = (Request, Sender<Reply>, Receiver<()>);

/// Where controllers' threads hand their requests to the craft's.
pub struct Counter {
    orders: (Sender<Order>, Receiver<Order>),
    controllers: AtomicUsize,
}

impl Default for Counter {
    fn default() -> Self {
        Self {
            orders: bounded(0),
            controllers: AtomicUsize::new(0),
        }
    }
}

impl Counter {
    /// Passes on a controller's requests, until it leaves.
    pub fn serve(&self, wire: &mut Wire) -> Result<(), Break> {
        let served = match self.controllers.fetch_add(1, Ordering::Relaxed) {
            ..MAX_PEERS => self.converse(wire),
            _ => Err(Break::by(format!(
                "has come when there are {MAX_PEERS} controllers"
            ))),
        };
        self.controllers.fetch_sub(1, Ordering::Relaxed);
        served
    }

    fn converse(&self, wire: &mut Wire) -> Result<(), Break> {
        wire.send(welcome(), Instant::now() + PATIENCE)?;
        loop {
            let request =
                match wire.receive(MAX_MESSAGE, Instant::now() + Duration::from_nanos(MAX_TIME))? {
                    to_hub::Body::Request(request) => request,
                    to_hub::Body::Bye(_) => return Ok(()),
                    _ => return Err(Break::by("sent what is not a request")),
                };
            let ((answer, answered), (_sending, sent)) = (bounded(1), bounded(0));
            self.orders
                .0
                .send((request, answer, sent))
                .map_err(|_| Break::Closed)?;
            let reply = answered.recv().map_err(|_| Break::Closed)?;
            wire.send(from_hub::Body::Reply(reply), Instant::now() + PATIENCE)?;
        }
    }
}

#[derive(Default)]
struct Lines {
    printed: Vec<String>,
    notices: Vec<String>,
    bytes: usize,
}

/// A console that keeps its lines for the next reply.
pub struct Transcript {
    terminal: Arc<dyn Console>,
    lines: Mutex<Lines>,
}

impl Transcript {
    pub fn new(terminal: Arc<dyn Console>) -> Arc<Self> {
        Arc::new(Self {
            terminal,
            lines: Mutex::default(),
        })
    }

    fn keep(&self, line: String, list: fn(&mut Lines) -> &mut Vec<String>) {
        let lines = &mut *self.lines.lock();
        let had_room = lines.bytes <= MAX_TRANSCRIPT;
        lines.bytes = lines.bytes.saturating_add(line.len() + size_of::<String>());
        if lines.bytes <= MAX_TRANSCRIPT {
            list(lines).push(line);
        } else if had_room {
            lines.notices.push(format!(
                "lines past {} MiB were left out",
                MAX_TRANSCRIPT >> 20
            ));
        }
    }
}

impl Console for Transcript {
    fn print(&self, line: &str) {
        self.keep(line.into(), |lines| &mut lines.printed);
    }

    fn notice(&self, notice: Notice) {
        self.warn(&notice.to_string());
    }

    fn warn(&self, warning: &str) {
        self.keep(warning.into(), |lines| &mut lines.notices);
    }

    fn is_interrupted(&self) -> bool {
        self.terminal.is_interrupted()
    }

    fn heap_size(&self) -> usize {
        self.terminal.heap_size()
    }
}

/// Plain data as it is, and anything else as the shell shows it.
fn shown(simulation: &Simulation, value: Dynamic) -> Result<Json> {
    to_json(&value).or_else(|_| Ok(flatsat_debug::shell::display(simulation, value)?.into()))
}

fn call(
    simulation: &mut Simulation,
    Call {
        function,
        arguments,
    }: &Call,
) -> Result<Dynamic> {
    let arguments: Vec<Json> = serde_json::from_str(arguments).map_err(|cause| {
        Error::new(format!(
            "the arguments of `{function}` are not a JSON list: {cause}"
        ))
    })?;
    simulation.call_function(
        function,
        arguments.iter().map(from_json).collect::<Result<_>>()?,
    )
}

impl Cosimulation {
    /// Answers controllers until one says to quit, or the user does.
    pub fn obey(
        &self,
        simulation: &mut Simulation,
        session: &mut Session,
        transcript: &Transcript,
    ) {
        let Some(counter) = self.hub.as_ref().and_then(|hub| hub.counter.as_ref()) else {
            return;
        };
        while !simulation.console.is_interrupted() {
            let Ok((Request { id, action }, answer, sent)) = counter.orders.1.recv_timeout(GLANCE)
            else {
                continue;
            };
            let (mut reply, before) = (
                Reply {
                    id,
                    ..Reply::default()
                },
                simulation.now(),
            );
            match self.act(simulation, session, action.as_ref(), &mut reply) {
                Ok(result) => reply.json = result.to_string(),
                Err(error) => {
                    (reply.error, reply.finding) = (error.to_string(), error.is_finding())
                }
            }
            // A sample of the instant at which a run ends comes before any poke there. The next run reports a failure.
            if simulation.now() != before {
                self.logs.lock().sample(simulation).ok();
            }
            let Lines {
                printed, notices, ..
            } = std::mem::take(&mut *transcript.lines.lock());
            answer
                .send(Reply {
                    printed,
                    notices,
                    ..reply
                })
                .ok();
            if action == Some(Action::Quit(true)) {
                sent.recv_timeout(LAST_CALL).ok();
                return;
            }
        }
    }

    fn act(
        &self,
        simulation: &mut Simulation,
        session: &mut Session,
        action: Option<&Action>,
        reply: &mut Reply,
    ) -> Result<Json> {
        match action
            .ok_or_else(|| Error::new("the request has no action that this Flatsat knows"))?
        {
            Action::Evaluate(entry) => {
                let value = session.evaluate(simulation, entry, 1)?;
                return shown(simulation, value);
            }
            Action::Call(function) => {
                let value = call(simulation, function)?;
                return shown(simulation, value);
            }
            Action::StartLog(log) => return Ok(self.logs.lock().start(simulation, log)?.into()),
            Action::ReadLog(number) => {
                reply.columns = self.logs.lock().read(simulation, *number)?
            }
            Action::EndLog(number) => self.logs.lock().end(*number),
            Action::Quit(_) => {}
        }
        Ok(Json::Null)
    }
}
