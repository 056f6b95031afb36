//! The log of inputs as a file of JSON lines: a heading, and then one input a line.

use std::path::Path;
use std::sync::Arc;

use rhai::{Engine, NativeCallContext};
use serde::{Deserialize, Serialize};

use crate::errors::{Outcome, file_of};
use crate::host::Host;
use crate::world::World;
use flatsat_base::files::EARLIER_CRAFT;
use flatsat_base::files::guard::{self, Content};
use flatsat_base::refuse;
use flatsat_base::time::{MAX_TIME, Nanos, seconds};
use flatsat_base::{Error, Result, SourceLocation, files};
use flatsat_kernel::{Input, Machine, Message, Role, Value};

const FORMAT: &str = "flatsat input log";

/// Raised with each change that an older reader would get wrong. A file of each stays in `tests/data/checkpoints`.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Format {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct Heading {
    #[serde(flatten)]
    format: Format,
    start: Mark,
    end: Mark,
    inputs: usize,
}

/// An instant from the craft's creation, and the digest then.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Mark {
    nanoseconds: Nanos,
    digest: String,
}

impl Mark {
    fn of(machine: &Machine) -> Result<Self> {
        Ok(Self {
            nanoseconds: machine.now(),
            digest: machine.digest()?,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "input", rename_all = "snake_case", deny_unknown_fields)]
enum Line {
    Poke {
        nanoseconds: Nanos,
        variable: String,
        value: Value,
    },
    Inject {
        nanoseconds: Nanos,
        port: String,
        message: Message,
    },
    Reset {
        nanoseconds: Nanos,
        element: String,
    },
}

impl Line {
    fn new(machine: &Machine, nanoseconds: Nanos, input: Input) -> Self {
        match input {
            Input::Poke(handle, value) => Self::Poke {
                nanoseconds,
                variable: machine.path_of(handle),
                value,
            },
            Input::Inject(to, message) => Self::Inject {
                nanoseconds,
                port: machine.path(to),
                message,
            },
            Input::Reset(element) => Self::Reset {
                nanoseconds,
                element: machine.elements()[element].name.clone(),
            },
        }
    }

    fn resolve(self, machine: &Machine) -> Result<(Nanos, Input)> {
        Ok(match self {
            Self::Poke {
                nanoseconds,
                variable,
                value,
            } => (nanoseconds, Input::Poke(machine.handle(&variable)?, value)),
            Self::Reset {
                nanoseconds,
                element,
            } => (nanoseconds, Input::Reset(machine.element(&element)?)),
            Self::Inject {
                nanoseconds,
                port,
                message,
            } => {
                let to = machine.port(&port)?;
                let own = &machine.elements()[to.element].ports()[to.port];
                if own.role != Role::Sink || !own.carries.admits(&message) {
                    refuse!("`{port}` ({}) cannot take this message", own.describe());
                }
                (nanoseconds, Input::Inject(to, message))
            }
        })
    }
}

pub(super) fn register(engine: &mut Engine, host: &Arc<Host>) {
    let own = host.clone();
    engine.register_fn(
        "save_inputs",
        move |context: NativeCallContext, file: &str| -> Outcome {
            let path = files::beside(&file_of(&context), file);
            guard::claim_working_file(&path, Content::InputLog)?;
            Ok(own.save_inputs(&path)?)
        },
    );
    let own = host.clone();
    engine.register_fn(
        "replay",
        move |context: NativeCallContext, file: &str| -> Outcome {
            Ok(own.replay(&files::beside(&file_of(&context), file))?)
        },
    );
}

fn json_line(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value)
        .map(|line| line + "\n")
        .map_err(|cause| Error::new(cause.to_string()))
}

/// An input with its instant and its line.
type Entry = (Nanos, Input, SourceLocation);

/// The lines that are not blank, each with its number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty())
}

/// Gives it with the number of its line.
fn read_heading(path: &Path, text: &str) -> Result<(usize, Heading)> {
    let (number, first) = lines(text).next().unwrap_or((1, ""));
    match serde_json::from_str(first) {
        Ok(Format {
            format,
            version: 1..=VERSION,
        }) if format == FORMAT => {}
        Ok(Format { format, version }) if format == FORMAT => {
            let cause =
                format!("it has format version {version}, and this Flatsat reads up to {VERSION}");
            return Err(Error::at(path, number, cause));
        }
        _ => {
            return Err(Error::at(
                path,
                number,
                "this is not the heading of a Flatsat input log",
            ));
        }
    }
    let heading =
        serde_json::from_str(first).map_err(|cause| Error::at(path, number, cause.to_string()))?;
    Ok((number, heading))
}

fn read_inputs(
    path: &Path,
    text: &str,
    heading_line: usize,
    heading: &Heading,
    machine: &Machine,
) -> Result<Vec<Entry>> {
    let (mut inputs, mut last) = (Vec::new(), heading.start.nanoseconds);
    for (line, text) in lines(text).skip(1) {
        let place = SourceLocation {
            file: path.into(),
            line,
        };
        let parsed =
            serde_json::from_str::<Line>(text).map_err(|cause| Error::new(cause.to_string()));
        let (time, input) = parsed
            .and_then(|line| line.resolve(machine))
            .map_err(|error| error.or_at(&place))?;
        if !(std::mem::replace(&mut last, time)..=heading.end.nanoseconds.min(MAX_TIME))
            .contains(&time)
        {
            return Err(Error::at(
                path,
                line,
                "this input is out of order, or after the log's end",
            ));
        }
        inputs.push((time, input, place));
    }
    if inputs.len() != heading.inputs {
        return Err(Error::at(
            path,
            heading_line,
            format!(
                "it should have {} inputs, and has {}",
                heading.inputs,
                inputs.len()
            ),
        ));
    }
    Ok(inputs)
}

impl Host {
    /// Writes the inputs from the start of history to the craft's instant.
    pub fn save_inputs(&self, path: &Path) -> Result<()> {
        files::write(path, self.input_log()?.as_bytes())
    }

    /// The text of that file.
    pub fn input_log(&self) -> Result<String> {
        self.open_history()?;
        let World {
            history: Some(history),
            machine,
            ..
        } = &mut *self.world()?
        else {
            return Ok(String::new());
        };
        let (end, inputs) = (Mark::of(machine)?, history.cursor - history.forgotten);
        let start = history.excursion(machine, |history, machine| {
            history.enter(machine, 0);
            Mark::of(machine)
        })?;
        let mut text = json_line(&Heading {
            format: Format {
                format: FORMAT.into(),
                version: VERSION,
            },
            start,
            end,
            inputs,
        })?;
        for logged in history.inputs.range(..inputs) {
            text.push_str(&json_line(&Line::new(
                machine,
                logged.time,
                logged.input.clone(),
            ))?);
        }
        Ok(text)
    }

    /// Runs the craft from a log's start to its end, with its inputs in place of any events.
    fn replay(&self, path: &Path) -> Result<()> {
        self.check_can_run()?;
        self.world()?.prepare()?;
        let text = files::read_text(path)?;
        let (line, heading) = read_heading(path, &text)?;
        // This comes before the inputs are read, as they may name what only the log's own craft has.
        if self.has_pilot() || Mark::of(&self.world()?.machine)? != heading.start {
            refuse!(
                "{} begins with another state, at {} s: the craft differs from the one that it was made on. Build \
                 or restore that as it was then, with no sequence. {EARLIER_CRAFT}",
                path.display(),
                seconds(heading.start.nanoseconds)
            );
        }
        let inputs = read_inputs(path, &text, line, &heading, &self.world()?.machine)?;
        let end = heading.end;
        for (time, input, place) in inputs {
            self.run_without_events(time)?;
            self.change(|world| world.machine.apply_input(input))
                .map_err(|error| error.or_at(&place))?;
        }
        self.run_without_events(end.nanoseconds)?;
        if Mark::of(&self.world()?.machine)? != end {
            return Err(Error::finding(format!(
                "the replay of {} has ended on another digest",
                path.display()
            )));
        }
        Ok(())
    }
}
