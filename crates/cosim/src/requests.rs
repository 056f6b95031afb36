//! Carries out the requests of controllers, on the craft's thread.
//!
//! A *controller* is another program that runs, reads and changes the craft through the server that
//! is called the *hub*. A *log* is a series of samples of variables that a controller has asked
//! for.

use std::time::Duration;

use flatsat_base::{Error, Result, refuse};
use flatsat_debug::shell::{self, Session};
use flatsat_executive::{Simulation, from_json, to_json};
use rhai::Dynamic;
use serde_json::Value as Json;

use crate::protocol::request::Action;
use crate::protocol::{Call, Column, Reply, Request};
use crate::{Cosimulation, Transcript};

/// How often a hub with no requests looks for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// How long the process waits at its end for its last reply to go out.
const LAST_REPLY_TIMEOUT: Duration = Duration::from_secs(1);

/// What a request that succeeds gives back.
#[derive(Default)]
struct Answer {
    value: Json,
    /// Only the reading of a log has any.
    columns: Vec<Column>,
}

impl Cosimulation {
    /// Answers the controllers' requests until one says to quit, or the user presses Ctrl-C.
    ///
    /// `session` keeps the variables of the Rhai that they send, and `transcript` must be the
    /// simulation's console.
    pub fn answer_controllers(
        &self,
        simulation: &mut Simulation,
        session: &mut Session,
        transcript: &Transcript,
    ) {
        let Some(controllers) = self.hub.as_ref().and_then(|hub| hub.controllers.as_ref()) else {
            return;
        };
        while !simulation.console.is_interrupted() {
            let Some(pending) = controllers.next_request(POLL_INTERVAL) else {
                continue;
            };
            let reply = self.reply_to(&pending.request, simulation, session, transcript);
            // The controller may have left meanwhile.
            let _ = pending.reply_to.send(reply);
            if pending.request.action == Some(Action::Quit(true)) {
                let _ = pending.reply_was_sent.recv_timeout(LAST_REPLY_TIMEOUT);
                return;
            }
        }
    }

    fn reply_to(
        &self,
        request: &Request,
        simulation: &mut Simulation,
        session: &mut Session,
        transcript: &Transcript,
    ) -> Reply {
        let instant_before = simulation.now();
        let outcome = self.carry_out(request, simulation, session);
        if simulation.now() != instant_before {
            // A sample that is due just as a run ends is taken now, before a later request can poke
            // the craft at that instant. If sampling fails, the next run reports the error.
            let _ = self.logs.lock().sample(simulation);
        }

        let lines = transcript.take_lines();
        let mut reply = Reply {
            id: request.id,
            printed: lines.printed,
            notices: lines.notices,
            ..Reply::default()
        };
        match outcome {
            Ok(answer) => {
                reply.json = answer.value.to_string();
                reply.columns = answer.columns;
            }
            Err(error) => {
                reply.error = error.to_string();
                reply.finding = error.is_finding();
            }
        }
        reply
    }

    fn carry_out(
        &self,
        request: &Request,
        simulation: &mut Simulation,
        session: &mut Session,
    ) -> Result<Answer> {
        let mut answer = Answer::default();
        match &request.action {
            Some(Action::Evaluate(source)) => {
                let first_line = 1;
                let value = session.evaluate(simulation, source, first_line)?;
                answer.value = value_as_json(simulation, value)?;
            }
            Some(Action::Call(call)) => {
                let value = call_function(simulation, call)?;
                answer.value = value_as_json(simulation, value)?;
            }
            Some(Action::StartLog(log)) => {
                answer.value = self.logs.lock().start(simulation, log)?.into();
            }
            Some(Action::ReadLog(number)) => {
                answer.columns = self.logs.lock().read(simulation, *number)?;
            }
            Some(Action::EndLog(number)) => self.logs.lock().end(*number),
            Some(Action::Quit(_)) => {}
            None => refuse!("the request has no action that this Flatsat knows"),
        }
        Ok(answer)
    }
}

fn call_function(simulation: &mut Simulation, call: &Call) -> Result<Dynamic> {
    let function = &call.function;
    let arguments: Vec<Json> = serde_json::from_str(&call.arguments).map_err(|cause| {
        Error::new(format!(
            "the arguments of `{function}` are not a JSON list: {cause}"
        ))
    })?;
    let arguments = arguments.iter().map(from_json).collect::<Result<_>>()?;
    simulation.call_function(function, arguments)
}

/// Plain data goes as it is. Any other value goes as the text that the shell would show.
fn value_as_json(simulation: &Simulation, value: Dynamic) -> Result<Json> {
    match to_json(&value) {
        Ok(json) => Ok(json),
        Err(_) => Ok(shell::display(simulation, value)?.into()),
    }
}
