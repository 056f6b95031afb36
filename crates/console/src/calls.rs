//! The calls of the API, which are the same over HTTP and the WebSocket. `docs/console.md` describes each.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json, json};

use super::{Desk, alarms, bodies, buses, charts, control, processors, structure};
use flatsat_base::refuse;
use flatsat_base::time::{Nanos, parse_time};
use flatsat_base::{Error, Result};
use flatsat_executive::Simulation;
use flatsat_ground::pace::Pace;
use flatsat_validate::progress;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Looks,
    Changes,
    /// It also cuts short whatever change is under way.
    Stops,
}

type Answer = fn(&mut Desk, &mut Simulation, &mut Pace, &Arguments) -> Result<Json>;

pub struct Call {
    pub name: &'static str,
    pub effect: Effect,
    pub takes: &'static [&'static str],
    pub answer: Answer,
}

const fn call(
    name: &'static str,
    effect: Effect,
    takes: &'static [&'static str],
    answer: Answer,
) -> Call {
    Call {
        name,
        effect,
        takes,
        answer,
    }
}

pub static CALLS: &[Call] = {
    use Effect::{Changes, Looks, Stops};
    &[
        call("status", Looks, &[], |desk, simulation, pace, _| {
            desk.status(simulation, pace)
        }),
        call("digest", Looks, &[], |_, simulation, _, _| {
            Ok(simulation.craft.machine.digest()?.into())
        }),
        call("inputs", Looks, &[], |_, simulation, _, _| {
            Ok(simulation.past()?.input_log()?.into())
        }),
        call("craft", Looks, &[], structure::craft),
        call("variables", Looks, &[], structure::variables),
        call("peek", Looks, &["paths"], structure::peek),
        call("failures", Looks, &[], structure::failures),
        call(
            "charts",
            Looks,
            &["paths", "window", "points"],
            charts::charts,
        ),
        call(
            "commands",
            Looks,
            &["from", "count"],
            |desk, simulation, _, given| {
                Ok(json!(progress::commands(
                    simulation,
                    &desk.flight,
                    given.get("from")?,
                    given.count("count", 100, 10_000)?
                )?))
            },
        ),
        call("alarms", Looks, &["count"], alarms::alarms),
        call("registers", Looks, &["processor"], processors::registers),
        call(
            "code",
            Looks,
            &["processor", "at", "count"],
            processors::code,
        ),
        call("source", Looks, &["file"], processors::source),
        call(
            "memory",
            Looks,
            &["name", "at", "count"],
            processors::memory,
        ),
        call("breakpoints", Looks, &[], processors::breakpoints),
        call("idle", Looks, &[], processors::idle),
        call(
            "bus",
            Looks,
            &["name", "window", "count", "terminal", "text", "errors"],
            buses::bus,
        ),
        call("body", Looks, &["name"], bodies::body),
        call("output", Looks, &["from"], |desk, _, _, given| {
            let lines = desk
                .transcript
                .lines(given.get::<Option<_>>("from")?.unwrap_or(0));
            Ok(json!({ "next": desk.transcript.count(), "lines": lines }))
        }),
        call("complete", Looks, &["entry"], control::complete),
        call("run", Changes, &[], |desk, simulation, pace, _| {
            control::set_paused(desk, simulation, pace, false)
        }),
        call("pause", Stops, &[], |desk, simulation, pace, _| {
            control::set_paused(desk, simulation, pace, true)
        }),
        call("rate", Changes, &["rate"], control::rate),
        call(
            "step",
            Changes,
            &["processor", "stride", "count"],
            control::step,
        ),
        call(
            "step_back",
            Changes,
            &["processor", "count"],
            control::step_back,
        ),
        call("run_back", Changes, &[], control::run_back),
        call("go_to", Changes, &["time"], control::go_to),
        call("poke", Changes, &["path", "value"], control::poke),
        call(
            "break_at",
            Changes,
            &["processor", "at", "condition"],
            control::break_at,
        ),
        call(
            "remove_breakpoint",
            Changes,
            &["number"],
            |_, simulation, _, given| {
                control::script(
                    simulation,
                    "remove_breakpoint",
                    [given.get::<i64>("number")?.into()],
                )
            },
        ),
        call(
            "set_failure",
            Changes,
            &["path", "clears"],
            control::set_failure,
        ),
        call(
            "clear_failure",
            Changes,
            &["path"],
            |_, simulation, _, given| {
                control::script(simulation, "clear_failure", [given.text("path")?.into()])
            },
        ),
        call("evaluate", Changes, &["entry"], control::evaluate),
        call("quit", Stops, &[], |desk, _, _, _| {
            desk.quits = true;
            Ok(Json::Null)
        }),
    ]
};

pub fn find(name: &str) -> Result<&'static Call> {
    CALLS
        .iter()
        .find(|it| it.name == name)
        .ok_or_else(|| Error::unknown("call", name, CALLS.iter().map(|it| it.name)))
}

impl Call {
    pub fn arguments(&self, given: Map<String, Json>) -> Result<Arguments> {
        match given
            .keys()
            .find(|name| !self.takes.contains(&name.as_str()))
        {
            Some(name) => {
                Err(Error::unknown("argument", name, self.takes).about(format!("`{}`", self.name)))
            }
            None => Ok(Arguments(given)),
        }
    }
}

pub struct Arguments(Map<String, Json>);

impl Arguments {
    /// A query has only text, so text is also tried as JSON.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let given = self.0.get(name).unwrap_or(&Json::Null);
        T::deserialize(given).or_else(|cause| match given {
            Json::Null => refuse!("the argument `{name}` is missing"),
            Json::String(text) if let Ok(value) = serde_json::from_str(text) => Ok(value),
            _ => refuse!("the argument `{name}`: {cause}"),
        })
    }

    /// A number will do for text, as in an address.
    pub fn any_text(&self, name: &str) -> Result<Option<String>> {
        self.0
            .get(name)
            .and_then(Json::as_number)
            .map_or_else(|| self.get(name), |number| Ok(Some(number.to_string())))
    }

    pub fn text(&self, name: &str) -> Result<String> {
        self.any_text(name)?.map_or_else(|| self.get(name), Ok)
    }

    pub fn count(&self, name: &str, usual: usize, most: usize) -> Result<usize> {
        match self.get::<Option<usize>>(name)?.unwrap_or(usual) {
            count if count > most => refuse!("the argument `{name}` is limited to {most}"),
            count => Ok(count),
        }
    }

    /// Nanoseconds, which can be negative, or a duration as text.
    pub fn time(&self, name: &str) -> Result<i64> {
        self.get(name).or_else(|_| parse_time(&self.text(name)?))
    }

    pub fn window(&self, usual: Nanos, most: Nanos) -> Result<Nanos> {
        match if self.0.contains_key("window") {
            self.time("window")?
        } else {
            usual as i64
        } {
            length if (1..=most as i64).contains(&length) => Ok(length as Nanos),
            _ => refuse!(
                "the `window` must be above zero, and at most {} s",
                flatsat_base::time::seconds(most)
            ),
        }
    }
}
