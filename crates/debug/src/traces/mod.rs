//! Files that a run writes as it goes: traces, coverage, profiles and host time. None of them changes the run.

mod coverage;
mod profile;
mod rows;
mod tally;
mod trace;
mod waves;

use rhai::{Dynamic, Engine, INT, Map, NativeCallContext};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flatsat_executive::traces::Tracer;
pub use flatsat_executive::traces::{STANDARD_OUTPUT, Window};

pub use self::profile::host_time;
pub use self::tally::{Summary, count};
pub use self::trace::{Choice, Format, trace};
use flatsat_base::files::{self, Destination};
use flatsat_base::refuse;
use flatsat_base::time::Period;
use flatsat_base::{Error, Result};
use flatsat_executive::subscriptions::SubscriptionId;
use flatsat_executive::with_simulation;
use flatsat_executive::{Craft, Fields, Simulation, calling_script, paths};

type Output = BufWriter<Destination>;

fn open(path: &Path) -> Result<Output> {
    let is_standard = path == Path::new(STANDARD_OUTPUT);
    Ok(BufWriter::new(if is_standard {
        Destination::StandardOutput
    } else {
        Destination::open(path)?
    }))
}

fn close(mut output: Output) -> io::Result<()> {
    output.flush()?;
    output.into_inner()?.commit()
}

type Begin = Box<dyn FnOnce(&mut Craft) -> Result<Vec<SubscriptionId>> + Send>;
type Finish = Box<dyn FnOnce(&mut Craft) -> io::Result<()> + Send>;

/// A tracer that is made of two functions.
struct Job {
    /// `None` once it has been called.
    begin: Option<Begin>,
    finish: Finish,
}

impl Tracer for Job {
    fn begin(&mut self, craft: &mut Craft) -> Result<Vec<SubscriptionId>> {
        match self.begin.take() {
            Some(begin) => begin(craft),
            None => Ok(Vec::new()),
        }
    }

    fn finish(self: Box<Self>, craft: &mut Craft) -> io::Result<()> {
        (self.finish)(craft)
    }
}

/// Has `begin` subscribe for a window, and `finish` complete the file when that or the command
/// ends. Gives the number by which a script can end it sooner.
fn schedule(
    simulation: &mut Simulation,
    path: &Path,
    window: Window,
    begin: Begin,
    finish: Finish,
) -> Result<usize> {
    let job = Box::new(Job {
        begin: Some(begin),
        finish,
    });
    simulation
        .traces
        .add(&mut simulation.craft, path, window, job)
}

fn destination(context: &NativeCallContext, file: &str) -> PathBuf {
    if file == STANDARD_OUTPUT {
        file.into()
    } else {
        files::beside(&calling_script(context), file)
    }
}

fn window(fields: &mut Fields) -> Result<Window> {
    let mut time = |key| Ok::<_, Error>(fields.duration(key)?.map(|time| time as i64));
    Ok(Window {
        begin: time("begin")?,
        end: time("end")?,
    })
}

fn trace_of_script(simulation: &mut Simulation, path: &Path, options: Map) -> Result<usize> {
    let known = [
        "instructions",
        "buses",
        "accesses",
        "variables",
        "every",
        "format",
        "begin",
        "end",
    ];
    let mut fields = Fields::new(options, &known)?;
    let mut list = |key| Ok::<_, Error>(fields.read(key, paths)?.unwrap_or_default());
    let choice = Choice {
        instructions: list("instructions")?,
        buses: list("buses")?,
        accesses: list("accesses")?,
        variables: list("variables")?,
        every: fields
            .text("every")?
            .map(|period| Period::parse(&period))
            .transpose()?,
        format: fields
            .text("format")?
            .map(|name| name.parse())
            .transpose()?,
    };
    trace(simulation, path, &choice, window(&mut fields)?)
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn(
        "trace",
        move |context: NativeCallContext, file: &str, options: Map| {
            with_simulation(|simulation| {
                Ok(trace_of_script(simulation, &destination(&context, file), options)? as INT)
            })
        },
    );
    for (name, summary) in [
        ("coverage", Summary::Coverage),
        ("profile", Summary::Profile),
    ] {
        let with_options = move |context: NativeCallContext, file: &str, options: Map| {
            with_simulation(|simulation| {
                let mut fields = Fields::new(options, &["processors", "begin", "end"])?;
                let processors = fields.read("processors", paths)?.unwrap_or_default();
                Ok(count(
                    simulation,
                    &destination(&context, file),
                    summary,
                    &processors,
                    window(&mut fields)?,
                )? as INT)
            })
        };
        engine.register_fn(name, with_options);
        engine.register_fn(name, move |context: NativeCallContext, file: &str| {
            with_options(context, file, Map::new())
        });
    }
    engine.register_fn(
        "host_time",
        move |context: NativeCallContext, file: &str| {
            with_simulation(|simulation| {
                Ok(host_time(simulation, &destination(&context, file), Window::default())? as INT)
            })
        },
    );
    engine.register_fn("end_trace", move |number: Dynamic| {
        with_simulation(|simulation| {
            let Some(number) = number.as_int().ok().and_then(|it| usize::try_from(it).ok()) else {
                refuse!("`{number}` is not the number of a trace")
            };
            simulation.traces.end(&mut simulation.craft, number)
        })
    });
}
