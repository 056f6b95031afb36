//! The calls of the console's API, which are the same over HTTP and the WebSocket.
//!
//! `docs/console.md` describes each call's arguments and answer.

mod alarms;
mod arguments;
mod bodies;
mod buses;
mod control;
mod idle;
mod messages;
mod processors;
mod progress;
mod structure;
mod terminals;
mod times;

use flatsat_base::{Error, Result};
use flatsat_executive::Simulation;
use flatsat_ground::pace::Pace;
use serde_json::{Map, Value as Json};

pub(crate) use self::arguments::Arguments;
pub(crate) use self::bodies::UrdfCache;
use crate::WebConsole;

/// All that a call can read or change.
pub(crate) struct Context<'a> {
    pub console: &'a mut WebConsole,
    pub simulation: &'a mut Simulation,
    pub pace: &'a mut Pace,
}

/// What a call may do, which decides how it may be sent and how long it may wait.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    Reads,
    Changes,
    /// It changes something, and first cuts short whatever change is under way.
    Interrupts,
}

type Answer = fn(&mut Context, &Arguments) -> Result<Json>;

/// One call of the API.
pub struct Call {
    /// The name by which a client asks for it.
    pub name: &'static str,
    /// The names of its arguments.
    pub takes: &'static [&'static str],
    pub(crate) effect: Effect,
    pub(crate) answer: Answer,
}

/// Every call.
#[rustfmt::skip]
pub static CALLS: &[Call] = &[
    reads("status", &[], progress::status),
    reads("digest", &[], progress::digest),
    reads("inputs", &[], progress::inputs),
    reads("craft", &[], structure::craft),
    reads("variables", &[], structure::variables),
    reads("peek", &["paths"], structure::peek),
    reads("failures", &[], structure::failures),
    reads("charts", &["paths", "window", "points"], progress::charts),
    reads("commands", &["from", "count"], progress::commands),
    reads("alarms", &["count", "before", "standing"], alarms::alarms),
    reads("registers", &["processor"], processors::registers),
    reads("code", &["processor", "at", "count"], processors::code),
    reads("source", &["file"], processors::source),
    reads("memory", &["name", "at", "count"], processors::memory),
    reads("breakpoints", &[], processors::breakpoints),
    reads("idle", &[], idle::idle),
    reads("bus", &["name", "window", "count", "terminal", "text", "errors", "skip"], buses::bus),
    reads("body", &["name"], bodies::body),
    reads("output", &["from"], progress::output),
    reads("complete", &["entry"], control::complete),
    changes("run", &[], control::run),
    interrupts("pause", control::pause),
    changes("rate", &["rate"], control::rate),
    changes("step", &["processor", "stride", "count"], control::step),
    changes("step_back", &["processor", "count"], control::step_back),
    changes("run_back", &[], control::run_back),
    changes("go_to", &["time"], control::go_to),
    changes("poke", &["path", "value", "keep_history"], control::poke),
    changes("break_at", &["processor", "at", "condition"], control::break_at),
    changes("remove_breakpoint", &["number"], control::remove_breakpoint),
    changes("set_failure", &["path", "clears", "keep_history"], control::set_failure),
    changes("clear_failure", &["path", "keep_history"], control::clear_failure),
    changes("evaluate", &["entry", "keep_history"], control::evaluate),
    interrupts("quit", control::quit),
];

/// A call that only reads the craft.
const fn reads(name: &'static str, takes: &'static [&'static str], answer: Answer) -> Call {
    Call {
        name,
        takes,
        effect: Effect::Reads,
        answer,
    }
}

const fn changes(name: &'static str, takes: &'static [&'static str], answer: Answer) -> Call {
    Call {
        effect: Effect::Changes,
        ..reads(name, takes, answer)
    }
}

const fn interrupts(name: &'static str, answer: Answer) -> Call {
    Call {
        effect: Effect::Interrupts,
        ..reads(name, &[], answer)
    }
}

impl Call {
    pub(crate) fn named(name: &str) -> Result<&'static Self> {
        let found = CALLS.iter().find(|call| call.name == name);
        found.ok_or_else(|| Error::unknown("call", name, CALLS.iter().map(|call| call.name)))
    }

    /// Refuses any argument that this call does not take.
    pub(crate) fn check_arguments(&self, by_name: Map<String, Json>) -> Result<Arguments> {
        for name in by_name.keys() {
            if !self.takes.contains(&name.as_str()) {
                let unknown = Error::unknown("argument", name, self.takes);
                return Err(unknown.about(format!("`{}`", self.name)));
            }
        }
        Ok(Arguments { by_name })
    }
}
