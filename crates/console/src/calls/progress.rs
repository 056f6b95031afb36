//! The calls that say how the flight has gone so far.
//!
//! A *call* is a request from the web console's page. A *flight* is one run of the emulated
//! spacecraft, the *craft*, under its flight rules. A *digest* is the hash of a craft's whole
//! state.

use flatsat_base::Result;
use flatsat_base::time::{DAY, Nanos, SECOND};
use flatsat_validate::progress;
use serde_json::{Value as Json, json};

use super::{Arguments, Context};
use crate::charts::{Charts, MAX_POINTS};

const DEFAULT_COMMANDS: usize = 100;
const MAX_COMMANDS: usize = 10_000;

const DEFAULT_CHART_WINDOW: Nanos = 60 * SECOND;
const MAX_CHART_WINDOW: Nanos = 7 * DAY;
const DEFAULT_POINTS: usize = 1_000;

pub fn status(context: &mut Context, _: &Arguments) -> Result<Json> {
    context.status()
}

pub fn digest(context: &mut Context, _: &Arguments) -> Result<Json> {
    Ok(context.simulation.craft.machine.digest()?.into())
}

/// The log of all that has been done to the craft from outside, which `replay` repeats.
pub fn inputs(context: &mut Context, _: &Arguments) -> Result<Json> {
    Ok(context.simulation.input_log()?.into())
}

/// A page of the sequence's commands, with their times.
pub fn commands(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let first = arguments.get("from")?;
    let count = arguments.count("count", DEFAULT_COMMANDS, MAX_COMMANDS)?;
    let page = progress::commands(context.simulation, &context.console.flight, first, count)?;
    Ok(json!(page))
}

/// The lines that have been printed, from the one numbered `from` on.
pub fn output(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let first = arguments.get::<Option<usize>>("from")?.unwrap_or(0);
    let transcript = &context.console.transcript;
    Ok(json!({ "next": transcript.line_count(), "lines": transcript.lines_from(first) }))
}

/// The recent values of some variables, each thinned to about `points`.
pub fn charts(context: &mut Context, arguments: &Arguments) -> Result<Json> {
    let window = arguments.window(DEFAULT_CHART_WINDOW, MAX_CHART_WINDOW)?;
    let points = arguments.count("points", DEFAULT_POINTS, MAX_POINTS)?;
    let paths: Vec<String> = arguments.get("paths")?;
    Charts::check_count(paths.len())?;

    let charts = &mut context.console.charts;
    // Charts that no page has asked for lately stop recording.
    charts.drop_unread(&mut context.simulation.craft);
    let mut series = Vec::new();
    for path in &paths {
        let mut plot = charts.read(path, window, context.simulation, context.pace)?;
        plot.thin(points);
        series.push(json!(plot.series()));
    }
    Ok(series.into())
}
