//! The script functions that start and end traces, coverage, profiles and measurements of host
//! time. `docs/traces.md` describes each.
//!
//! Each of those writes a file, and has a number by which `end_trace` ends it. A *window* is the
//! span of simulated time that such a file covers. A *summary* is either coverage or a profile,
//! both of which are made from counts of instructions. *Host time* is the real time that Flatsat
//! spends on each element.

use std::path::{Path, PathBuf};

use flatsat_base::time::Period;
use flatsat_base::{Result, files, refuse};
use flatsat_executive::{Fields, Simulation, calling_script, paths, with_simulation};
use rhai::{Dynamic, Engine, INT, Map, NativeCallContext as Context};

use super::{Choice, STANDARD_OUTPUT, Summary, Window, count, host_time, trace};

const TRACE_OPTIONS: [&str; 8] = [
    "instructions",
    "buses",
    "accesses",
    "variables",
    "every",
    "format",
    "begin",
    "end",
];

const SUMMARY_OPTIONS: [&str; 3] = ["processors", "begin", "end"];

pub(crate) fn register(engine: &mut Engine) {
    engine.register_fn("trace", |context: Context, file: &str, options: Map| {
        let path = output_path(&context, file);
        with_simulation(|simulation| start_trace(simulation, &path, options))
    });
    register_summary(engine, "coverage", Summary::Coverage);
    register_summary(engine, "profile", Summary::Profile);
    engine.register_fn("host_time", |context: Context, file: &str| {
        let path = output_path(&context, file);
        with_simulation(|simulation| Ok(host_time(simulation, &path, Window::default())? as INT))
    });
    engine.register_fn("end_trace", |number: Dynamic| {
        with_simulation(|simulation| end_trace(simulation, &number))
    });
}

/// Registers `coverage` or `profile`, with and without its options.
fn register_summary(engine: &mut Engine, name: &str, summary: Summary) {
    let with_options = move |context: Context, file: &str, options: Map| {
        let path = output_path(&context, file);
        with_simulation(|simulation| start_summary(simulation, &path, summary, options))
    };
    engine.register_fn(name, with_options);
    engine.register_fn(name, move |context: Context, file: &str| {
        with_options(context, file, Map::new())
    });
}

/// A file's path is relative to the script that names it.
fn output_path(context: &Context, file: &str) -> PathBuf {
    if file == STANDARD_OUTPUT {
        file.into()
    } else {
        files::beside(&calling_script(context), file)
    }
}

fn start_trace(simulation: &mut Simulation, path: &Path, options: Map) -> Result<INT> {
    let mut options = Fields::new(options, &TRACE_OPTIONS)?;
    let mut choice = Choice {
        instructions: read_paths(&mut options, "instructions")?,
        buses: read_paths(&mut options, "buses")?,
        accesses: read_paths(&mut options, "accesses")?,
        variables: read_paths(&mut options, "variables")?,
        ..Choice::default()
    };
    if let Some(period) = options.text("every")? {
        choice.every = Some(Period::parse(&period)?);
    }
    if let Some(format) = options.text("format")? {
        choice.format = Some(format.parse()?);
    }
    let window = read_window(&mut options)?;
    Ok(trace(simulation, path, &choice, window)? as INT)
}

fn start_summary(
    simulation: &mut Simulation,
    path: &Path,
    summary: Summary,
    options: Map,
) -> Result<INT> {
    let mut options = Fields::new(options, &SUMMARY_OPTIONS)?;
    let processors = read_paths(&mut options, "processors")?;
    let window = read_window(&mut options)?;
    Ok(count(simulation, path, summary, &processors, window)? as INT)
}

fn end_trace(simulation: &mut Simulation, number: &Dynamic) -> Result<()> {
    if let Ok(integer) = number.as_int()
        && let Ok(number) = usize::try_from(integer)
    {
        return simulation.traces.end(&mut simulation.craft, number);
    }
    refuse!("`{number}` is not the number of a trace")
}

/// Reads an option that is one path or a list of them, and may be left out.
fn read_paths(options: &mut Fields, key: &str) -> Result<Vec<String>> {
    Ok(options.read(key, paths)?.unwrap_or_default())
}

fn read_window(options: &mut Fields) -> Result<Window> {
    Ok(Window {
        begin: options.duration("begin")?.map(|time| time as i64),
        end: options.duration("end")?.map(|time| time as i64),
    })
}
