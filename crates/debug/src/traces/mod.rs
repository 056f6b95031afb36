//! Files that a run writes as it goes: traces, coverage, profiles and host time. None of them changes the run.

mod coverage;
mod profile;
mod rows;
mod tally;
mod trace;
mod waves;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rhai::{Dynamic, Engine, INT, Map, NativeCallContext};

pub use self::profile::host_time;
pub use self::tally::{Summary, count};
pub use self::trace::{Choice, Format, trace};
use flatsat_base::files::{self, Destination, cannot_write};
use flatsat_base::refuse;
use flatsat_base::time::Period;
use flatsat_base::{Error, Result};
use flatsat_executive::monitors::MonitorId;
use flatsat_executive::{Fields, Host, Outcome, World, file_of, paths};

/// The name that stands for standard output.
pub const STANDARD_OUTPUT: &str = "-";

/// From time zero. With no beginning, a trace begins at time zero and a count at once.
#[derive(Clone, Copy, Default)]
pub struct Window {
    pub begin: Option<i64>,
    pub end: Option<i64>,
}

type Output = BufWriter<Destination>;

fn open(path: &Path) -> Result<Output> {
    let is_standard = path == Path::new(STANDARD_OUTPUT);
    Ok(BufWriter::new(if is_standard {
        Destination::Standard
    } else {
        Destination::open(path)?
    }))
}

fn close(mut output: Output) -> io::Result<()> {
    output.flush()?;
    output.into_inner()?.commit()
}

/// What ends a run once nobody reads its trace.
pub const READER_GONE: &str = "the reader of the trace has closed its pipe";

type Begin = Box<dyn FnOnce(&mut World) -> Result<Vec<MonitorId>> + Send>;
type Finish = Box<dyn FnOnce(&mut World) -> io::Result<()> + Send>;

struct Job {
    path: PathBuf,
    /// `None` until it has begun.
    monitors: Option<Vec<MonitorId>>,
    finish: Option<Finish>,
}

impl Job {
    fn finish(&mut self, world: &mut World) -> Result<()> {
        match self.finish.take().map(|finish| finish(world)) {
            Some(Err(cause)) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(cannot_write(&self.path, &cause))
            }
            _ => Ok(()),
        }
    }
}

/// Has `begin` post monitors for a window, and `finish` complete the file when that or the command ends. Gives the
/// number by which a script can end it sooner.
fn schedule(
    host: &Arc<Host>,
    path: &Path,
    window: Window,
    begin: Begin,
    finish: Finish,
) -> Result<usize> {
    let (from, end) = (
        window.begin.unwrap_or(i64::MIN),
        window.end.unwrap_or(i64::MAX),
    );
    if from >= end {
        refuse!("a window must begin before it ends");
    }
    let job = Arc::new(Mutex::new(Job {
        path: path.into(),
        monitors: None,
        finish: Some(finish),
    }));
    let (own, (first, second, last)) = (host.clone(), (job.clone(), job.clone(), job));
    let at_the_end = move |has_run: bool| {
        let mut job = last.lock();
        job.finish.take_if(|_| !has_run);
        if has_run && job.monitors.is_none() {
            own.console.warn(&format!(
                "{} shows nothing, as the craft never ran in its window",
                job.path.display()
            ));
        }
        job.finish(&mut *own.world()?)
    };
    let number = host.finish_later(
        Some(path).filter(|&path| path != STANDARD_OUTPUT),
        Box::new(at_the_end),
    )?;
    let mut world = host.world()?;
    world.add_errand(
        from,
        number,
        Box::new(move |world| begin(world).map(|ids| first.lock().monitors = Some(ids))),
    );
    let stop = move |world: &mut World| {
        let mut job = second.lock();
        job.monitors
            .iter()
            .flatten()
            .for_each(|&id| world.monitors.dismiss(&mut world.machine, id));
        job.finish(world)
    };
    world.add_errand(end, number, Box::new(stop));
    Ok(number)
}

fn destination(context: &NativeCallContext, file: &str) -> PathBuf {
    if file == STANDARD_OUTPUT {
        file.into()
    } else {
        files::beside(&file_of(context), file)
    }
}

fn window(fields: &mut Fields) -> Result<Window> {
    let mut time = |key| Ok::<_, Error>(fields.duration(key)?.map(|time| time as i64));
    Ok(Window {
        begin: time("begin")?,
        end: time("end")?,
    })
}

fn trace_of_script(host: &Arc<Host>, path: &Path, options: Map) -> Result<usize> {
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
    trace(host, path, &choice, window(&mut fields)?)
}

pub(super) fn register(engine: &mut Engine, host: &Arc<Host>) {
    let own = host.clone();
    engine.register_fn(
        "trace",
        move |context: NativeCallContext, file: &str, options: Map| -> Outcome<INT> {
            Ok(trace_of_script(&own, &destination(&context, file), options)? as INT)
        },
    );
    for (name, summary) in [
        ("coverage", Summary::Coverage),
        ("profile", Summary::Profile),
    ] {
        let own = host.clone();
        let with_options =
            move |context: NativeCallContext, file: &str, options: Map| -> Outcome<INT> {
                let mut fields = Fields::new(options, &["processors", "begin", "end"])?;
                let processors = fields.read("processors", paths)?.unwrap_or_default();
                Ok(count(
                    &own,
                    &destination(&context, file),
                    summary,
                    &processors,
                    window(&mut fields)?,
                )? as INT)
            };
        engine.register_fn(name, with_options.clone());
        engine.register_fn(name, move |context: NativeCallContext, file: &str| {
            with_options(context, file, Map::new())
        });
    }
    let own = host.clone();
    engine.register_fn(
        "host_time",
        move |context: NativeCallContext, file: &str| -> Outcome<INT> {
            Ok(host_time(&own, &destination(&context, file), Window::default())? as INT)
        },
    );
    let own = host.clone();
    engine.register_fn("end_trace", move |number: Dynamic| -> Outcome {
        let Some(number) = number.as_int().ok().and_then(|it| usize::try_from(it).ok()) else {
            refuse!("`{number}` is not the number of a trace")
        };
        Ok(own.world()?.hasten_errands(number)?)
    });
}
