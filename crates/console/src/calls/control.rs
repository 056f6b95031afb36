//! The calls that move or change the craft.
//!
//! Every change goes through a script function, so that it is logged as an input and replays.
//!
//! A *call* is a request from the web console's page. The *pace* says whether the craft is running,
//! and how fast. A pause has a *reason* only if the user did not ask for it.

use flatsat_base::{Error, Result, refuse};
use flatsat_debug::shell::{display, explain, help};
use flatsat_debug::stepping::{self, StepKind};
use flatsat_executive::{HistoryLoss, RunOutcome, STEP_LIMIT, Simulation, from_json, to_json};
use flatsat_ground::pace::parse_rate;
use flatsat_kernel::{ElementId, Interest};
use rhai::Dynamic;
use serde_json::{Value as Json, json};

use super::{Arguments, Context, times};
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

/// The first line of `help` at the page's prompt.
const PROMPT_KEYS: &str = "Entries are Rhai. Ctrl+Space completes, Shift+Enter starts a new line, the \
                           up and down arrows recall entries, and Pause interrupts one.";

/// Makes a change to the craft. With the argument `keep_history`, a change that would discard
/// history is refused, and the inner result says what would have been lost.
fn unless_history_is_kept<T>(
    simulation: &mut Simulation,
    arguments: &Arguments,
    change: impl FnOnce(&mut Simulation) -> T,
) -> Result<std::result::Result<T, HistoryLoss>> {
    if arguments.flag("keep_history")? {
        return Ok(simulation.guarding_history(change));
    }
    Ok(Ok(change(simulation)))
}

/// Calls a script function. Any error is given without a file or line, since the call comes from
/// the page and not from a script.
fn call_script(simulation: &mut Simulation, function: &str, values: Vec<Dynamic>) -> Result<Json> {
    let outcome = simulation.call_function(function, values);
    to_json(&outcome.map_err(Error::without_locations)?)
}

impl Context<'_> {
    /// Calls a script function that changes the craft.
    fn change(
        &mut self,
        arguments: &Arguments,
        function: &str,
        values: Vec<Dynamic>,
    ) -> Result<Json> {
        let change = |simulation: &mut Simulation| call_script(simulation, function, values);
        match unless_history_is_kept(self.simulation, arguments, change)? {
            Ok(answer) => answer,
            Err(loss) => Ok(self.wait_for_consent(loss)),
        }
    }

    /// The answer to a change that would have discarded history. The craft is paused, so that it
    /// still stands at this instant when the user has decided.
    fn wait_for_consent(&mut self, loss: HistoryLoss) -> Json {
        if !self.pace.is_paused {
            self.pace.pause(None);
        }
        json!({ "would_discard_history": true, "whole": loss == HistoryLoss::Whole })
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
    // A craft that lacks a splice cannot run.
    context.simulation.craft.prepare()?;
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

/// Goes to an instant, past any breakpoints. A halt or the flight's end stops the craft sooner, as
/// it would in a run.
pub fn go_to(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let time = times::read(context, arguments, "time")?;
    let Some(instant) = context.simulation.zero().checked_add_signed(time) else {
        return Err(context.simulation.before_history());
    };
    let mut outcome = RunOutcome::Reached;
    context.move_craft(|simulation| {
        let present = simulation.past()?.present();
        simulation.go_to(instant.min(present))?;
        if instant > present {
            outcome =
                simulation.passing_breakpoints(|simulation| simulation.run_on(Some(instant)))?;
        }
        Ok(outcome != RunOutcome::Halted)
    })?;
    if let Some(reason) = explain(outcome) {
        context.pace.pause_reason = Some(reason.into());
    }
    context.status()
}

pub fn poke(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let path = arguments.text("path")?;
    let value = from_json(&arguments.get::<Json>("value")?)?;
    context.change(arguments, "poke", vec![path.into(), value])
}

/// Sets a breakpoint and returns its number, or returns that of one which is just the same.
pub fn break_at(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let id = context.processor(arguments)?;
    let location = arguments.text("at")?;
    let condition = arguments.optional_text("condition")?;
    let condition = condition.filter(|text| !text.trim().is_empty());

    let craft = &context.simulation.craft;
    let addresses = craft.directory().listings[&id].addresses(&location)?;
    let targets = [(id, Interest::Instructions(addresses))];
    for (number, breakpoint) in craft.subscriptions.breakpoints() {
        if breakpoint.targets == targets && breakpoint.condition() == condition {
            return Ok(number.into());
        }
    }
    let processor = arguments.text("processor")?;
    let condition = condition.map_or(Dynamic::UNIT, Dynamic::from);
    let values = vec![processor.into(), location.into(), condition];
    // An error keeps its location, which says that it is in the condition.
    to_json(&context.simulation.call_function("break_at", values)?)
}

pub fn remove_breakpoint(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let number: i64 = arguments.get("number")?;
    call_script(context.simulation, "remove_breakpoint", vec![number.into()])
}

/// Injects a failure. The argument `clears` says what ends it, such as `reset` or `2 s`.
pub fn set_failure(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let path = arguments.text("path")?;
    let mut options = rhai::Map::new();
    if let Some(clears) = arguments.optional_text("clears")? {
        options.insert("clears".into(), clears.into());
    }
    context.change(arguments, "set_failure", vec![path.into(), options.into()])
}

pub fn clear_failure(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let path = arguments.text("path")?;
    context.change(arguments, "clear_failure", vec![path.into()])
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
    // If the craft cannot run, the entry is evaluated as any other, which shows the reason.
    if entry.trim() == "run" && simulation.craft.prepare().is_ok() {
        pace.resume();
        return Ok(json!({ "text": null, "value": null }));
    }

    if matches!(entry.trim().trim_end_matches(';'), "help" | "help()") {
        let text = format!("{PROMPT_KEYS}\n{}", help::OVERVIEW);
        console.transcript.add(LineKind::Value, &text);
        return Ok(json!({ "text": text, "value": text }));
    }

    let instant_before = simulation.now();
    let first_line = 1;
    let outcome = unless_history_is_kept(simulation, arguments, |simulation| {
        console.session.evaluate(simulation, &entry, first_line)
    })?;
    if simulation.now() != instant_before {
        let mut reason = None;
        if simulation.craft.breakpoint_hit.is_some() {
            reason = simulation.halt_reason()?;
        }
        pace.pause(reason);
    }
    let outcome = match outcome {
        Ok(outcome) => outcome,
        Err(loss) => {
            let lost = match loss {
                HistoryLoss::Future => "the later history",
                HistoryLoss::Whole => "all history",
            };
            let warning = format!("the entry was stopped at a change that would discard {lost}");
            console.transcript.add(LineKind::Warning, &warning);
            return Ok(context.wait_for_consent(loss));
        }
    };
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
