//! The calls that move or change the craft. What they do to it goes through the executive, which logs it.

use rhai::Dynamic;
use serde_json::{Value as Json, json};

use super::Desk;
use super::calls::Arguments;
use flatsat_base::{Error, Result};
use flatsat_debug::shell::display;
use flatsat_debug::stepping::{self, Stride};
use flatsat_executive::{STEP_LIMIT, Simulation, from_json, to_json};
use flatsat_ground::pace::{Pace, parse_rate};

/// Calls a script function, which has no file or line to be blamed.
pub fn script<const N: usize>(
    simulation: &mut Simulation,
    function: &str,
    arguments: [Dynamic; N],
) -> Result<Json> {
    to_json(
        &simulation
            .call_function(function, arguments.into())
            .map_err(|error| error.unplaced())?,
    )
}

pub fn set_paused(
    desk: &mut Desk,
    simulation: &mut Simulation,
    pace: &mut Pace,
    is_paused: bool,
) -> Result<Json> {
    if is_paused {
        pace.pause(None)
    } else {
        pace.resume()
    }
    desk.status(simulation, pace)
}

pub fn rate(
    desk: &mut Desk,
    simulation: &mut Simulation,
    pace: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    pace.rate = parse_rate(&given.text("rate")?)?;
    desk.status(simulation, pace)
}

/// Pauses, and moves the craft. `go` says whether it got where it was going, with no halt.
fn travel(
    desk: &Desk,
    simulation: &mut Simulation,
    pace: &mut Pace,
    go: impl FnOnce(&mut Simulation) -> Result<bool>,
) -> Result<Json> {
    pace.pause(None);
    match go(simulation) {
        Err(_) if simulation.console.is_interrupted() => {}
        went => {
            pace.pause_reason = if went? {
                None
            } else {
                simulation.halt_reason()?
            }
        }
    }
    desk.status(simulation, pace)
}

pub fn step(
    desk: &mut Desk,
    simulation: &mut Simulation,
    pace: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let strides = [
        ("over", Stride::Over),
        ("line", Stride::Line),
        ("into", Stride::Into),
        ("out", Stride::Out),
    ];
    let stride = |name: String| {
        let found = strides.into_iter().find(|(known, _)| *known == name);
        found
            .map(|(_, stride)| stride)
            .ok_or_else(|| Error::unknown("stride", &name, strides.map(|(known, _)| known)))
    };
    let (id, stride) = (
        simulation.craft.processor(&given.text("processor")?)?,
        given.any_text("stride")?.map(stride),
    );
    let (stride, count) = (stride.transpose()?, given.count("count", 1, usize::MAX)?);
    travel(desk, simulation, pace, |simulation| match stride {
        Some(stride) => (0..count).try_fold(true, |goes, _| {
            Ok(goes && stepping::step(simulation, id, stride, STEP_LIMIT)?)
        }),
        None => simulation.step(id, count as u64, STEP_LIMIT),
    })
}

pub fn step_back(
    desk: &mut Desk,
    simulation: &mut Simulation,
    pace: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let (id, count) = (
        simulation.craft.processor(&given.text("processor")?)?,
        given.count("count", 1, usize::MAX)?,
    );
    travel(desk, simulation, pace, |simulation| {
        simulation.step_back(id, count as u64).map(|()| true)
    })
}

pub fn run_back(
    desk: &mut Desk,
    simulation: &mut Simulation,
    pace: &mut Pace,
    _: &Arguments,
) -> Result<Json> {
    if simulation
        .craft
        .subscriptions
        .breakpoints()
        .next()
        .is_none()
    {
        return Err(Error::new("there is no breakpoint to run back to"));
    }
    travel(desk, simulation, pace, |simulation| {
        Ok(simulation.reverse_continue()?.is_none())
    })
}

pub fn go_to(
    desk: &mut Desk,
    simulation: &mut Simulation,
    pace: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let instant = simulation
        .zero()
        .checked_add_signed(given.time("time")?)
        .ok_or_else(|| simulation.before_history())?;
    travel(desk, simulation, pace, |simulation| {
        simulation.go_to(instant).map(|()| true)
    })
}

pub fn poke(
    _: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    script(
        simulation,
        "poke",
        [
            given.text("path")?.into(),
            from_json(&given.get::<Json>("value")?)?,
        ],
    )
}

pub fn break_at(
    _: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let condition = given
        .any_text("condition")?
        .map_or(Dynamic::UNIT, Dynamic::from);
    script(
        simulation,
        "break_at",
        [
            given.text("processor")?.into(),
            given.text("at")?.into(),
            condition,
        ],
    )
}

pub fn set_failure(
    _: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let options = rhai::Map::from_iter(
        given
            .any_text("clears")?
            .map(|clears| ("clears".into(), clears.into())),
    );
    script(
        simulation,
        "set_failure",
        [given.text("path")?.into(), options.into()],
    )
}

pub fn evaluate(
    desk: &mut Desk,
    simulation: &mut Simulation,
    pace: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let (entry, before) = (given.text("entry")?, simulation.now());
    desk.transcript.add("entry", &entry);
    if entry.trim() == "run" {
        pace.resume();
        return Ok(json!({ "text": null, "value": null }));
    }
    let (outcome, has_moved) = (
        desk.session.evaluate(simulation, &entry, 1),
        simulation.now() != before,
    );
    if has_moved {
        let stop = simulation.craft.breakpoint_hit.is_some();
        pace.pause(simulation.halt_reason()?.filter(|_| stop));
    }
    let value = outcome.inspect_err(|error| desk.transcript.add("error", &error.to_string()))?;
    let (data, text) = (to_json(&value).ok(), display(simulation, value)?);
    text.iter()
        .for_each(|text| desk.transcript.add("value", text));
    Ok(json!({ "text": text, "value": data }))
}

pub fn complete(
    desk: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let entry = given.text("entry")?;
    let (start, candidates) = desk.session.complete(&simulation.craft, &entry);
    Ok(json!({ "word": entry[start..], "candidates": candidates }))
}
