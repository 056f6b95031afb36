//! The calls that move or change the craft.
//!
//! Every change goes through a script function, so that it is logged as an input and replays.
//!
//! A *call* is a request from the web console's page. The *pace* says whether the craft is running,
//! and how fast. A pause has a *reason* only if the user did not ask for it.

use flatsat_base::{Error, Result, refuse};
use flatsat_debug::shell::display;
use flatsat_debug::stepping::{self, StepKind};
use flatsat_executive::{STEP_LIMIT, Simulation, from_json, to_json};
use flatsat_ground::pace::parse_rate;
use flatsat_kernel::ElementId;
use rhai::Dynamic;
use serde_json::{Value as Json, json};

use super::{Arguments, Context};
use crate::transcript::LineKind;

/// The number of steps that are taken if the call gives no `count`.
const DEFAULT_STEP_COUNT: usize = 1;

/// The kinds of step, by the names that the argument `stride` gives them.
const STRIDES: [(&str, StepKind); 4] = [
    ("over", StepKind::Over),
    ("line", StepKind::Line),
    ("into", StepKind::Into),
    ("out", StepKind::Out),
];

impl Context<'_> {
    /// Calls a script function. Any error is given without a file or line, since the call comes
    /// from the page and not from a script.
    fn call_script(&mut self, function: &str, arguments: Vec<Dynamic>) -> Result<Json> {
        let outcome = self.simulation.call_function(function, arguments);
        to_json(&outcome.map_err(Error::without_locations)?)
    }

    /// Pauses the craft, moves it in time, and returns its status.
    ///
    /// `travel` returns whether it got where it was going, and was not halted on the way.
    fn move_craft(&mut self, travel: impl FnOnce(&mut Simulation) -> Result<bool>) -> Result<Json> {
        self.pace.pause(None);
        match travel(self.simulation) {
            Ok(true) => {}
            Ok(false) => self.pace.pause_reason = self.simulation.halt_reason()?,
            // The user has pressed Pause, which is no error.
            Err(_) if self.simulation.console.is_interrupted() => {}
            Err(error) => return Err(error),
        }
        self.status()
    }

    fn processor(&self, arguments: &Arguments) -> Result<ElementId> {
        self.simulation
            .craft
            .processor(&arguments.text("processor")?)
    }
}

pub fn run(context: &mut Context, _: &Arguments) -> Result<Json> {
    context.pace.resume();
    context.status()
}

pub fn pause(context: &mut Context, _: &Arguments) -> Result<Json> {
    context.pace.pause(None);
    context.status()
}

pub fn rate(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    context.pace.rate = parse_rate(&arguments.text("rate")?)?;
    context.status()
}

pub fn quit(context: &mut Context, _: &Arguments) -> Result<Json> {
    context.console.was_told_to_quit = true;
    Ok(Json::Null)
}

/// Takes `count` steps of a processor. With no `stride`, each is one instruction.
pub fn step(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let processor = context.processor(arguments)?;
    let stride_name = arguments.optional_text("stride")?;
    let stride = stride_name.as_deref().map(stride_named).transpose()?;
    let count = arguments.count("count", DEFAULT_STEP_COUNT, usize::MAX)?;
    context.move_craft(|simulation| {
        let Some(stride) = stride else {
            return simulation.step(processor, count as u64, STEP_LIMIT);
        };
        for _ in 0..count {
            if !stepping::step(simulation, processor, stride, STEP_LIMIT)? {
                return Ok(false);
            }
        }
        Ok(true)
    })
}

fn stride_named(name: &str) -> Result<StepKind> {
    match STRIDES.into_iter().find(|(known, _)| *known == name) {
        Some((_, stride)) => Ok(stride),
        None => Err(Error::unknown(
            "stride",
            name,
            STRIDES.map(|(known, _)| known),
        )),
    }
}

pub fn step_back(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let processor = context.processor(arguments)?;
    let count: Option<u64> = arguments.get("count")?;
    context.move_craft(|simulation| {
        match count {
            Some(count) => simulation.step_back(processor, count)?,
            None => simulation.step_back_once(processor)?,
        }
        Ok(true)
    })
}

/// Goes back to the last breakpoint that the craft has passed.
pub fn run_back(context: &mut Context, _: &Arguments) -> Result<Json> {
    let subscriptions = &context.simulation.craft.subscriptions;
    if subscriptions.breakpoints().next().is_none() {
        refuse!("there is no breakpoint to run back to");
    }
    context.move_craft(|simulation| {
        let breakpoint_hit = simulation.reverse_continue()?;
        Ok(breakpoint_hit.is_none())
    })
}

pub fn go_to(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let time = arguments.time("time")?;
    let Some(instant) = context.simulation.zero().checked_add_signed(time) else {
        return Err(context.simulation.before_history());
    };
    context.move_craft(|simulation| {
        simulation.go_to(instant)?;
        Ok(true)
    })
}

pub fn poke(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let path = arguments.text("path")?;
    let value = from_json(&arguments.get::<Json>("value")?)?;
    context.call_script("poke", vec![path.into(), value])
}

pub fn break_at(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let processor = arguments.text("processor")?;
    let location = arguments.text("at")?;
    let condition = match arguments.optional_text("condition")? {
        Some(expression) => expression.into(),
        None => Dynamic::UNIT,
    };
    let script_arguments = vec![processor.into(), location.into(), condition];
    context.call_script("break_at", script_arguments)
}

pub fn remove_breakpoint(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let number: i64 = arguments.get("number")?;
    context.call_script("remove_breakpoint", vec![number.into()])
}

/// Injects a failure. The argument `clears` says what ends it, such as `reset` or `2 s`.
pub fn set_failure(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let path = arguments.text("path")?;
    let mut options = rhai::Map::new();
    if let Some(clears) = arguments.optional_text("clears")? {
        options.insert("clears".into(), clears.into());
    }
    context.call_script("set_failure", vec![path.into(), options.into()])
}

pub fn clear_failure(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let path = arguments.text("path")?;
    context.call_script("clear_failure", vec![path.into()])
}

/// Runs what the user has entered at the Rhai prompt.
pub fn evaluate(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let Context {
        console,
        simulation,
        pace,
    } = context;
    let entry = arguments.text("entry")?;
    console.transcript.add(LineKind::Entry, &entry);
    // The script function `run` would fly to the end at full speed, and the page would get no
    // answers meanwhile. So `run` does what the page's Run button does.
    if entry.trim() == "run" {
        pace.resume();
        return Ok(json!({ "text": null, "value": null }));
    }

    let instant_before = simulation.now();
    let first_line = 1;
    let outcome = console.session.evaluate(simulation, &entry, first_line);
    if simulation.now() != instant_before {
        let mut reason = None;
        if simulation.craft.breakpoint_hit.is_some() {
            reason = simulation.halt_reason()?;
        }
        pace.pause(reason);
    }
    if let Err(error) = &outcome {
        console.transcript.add(LineKind::Error, &error.to_string());
    }

    let value = outcome?;
    let data = to_json(&value).ok();
    let text = display(simulation, value)?;
    if let Some(text) = &text {
        console.transcript.add(LineKind::Value, text);
    }
    Ok(json!({ "text": text, "value": data }))
}

/// The ways in which the last word of an entry can be completed.
pub fn complete(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let entry = arguments.text("entry")?;
    let craft = &context.simulation.craft;
    let (word_start, candidates) = context.console.session.complete(craft, &entry);
    Ok(json!({ "word": entry[word_start..], "candidates": candidates }))
}
