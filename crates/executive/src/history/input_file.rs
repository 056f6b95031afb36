//! The log of inputs as a file of JSON lines: a heading, and then one input on each line.
//!
//! The heading has the craft's digest at the log's start and at its end. A replay checks both. If the
//! craft was rewired or restored on the way, the log has a *part*, with a heading of its own, for each
//! stretch between those changes.
//!
//! An *input* is a poke, an injected message, a reset, or the start or end of a stuck bit, that the
//! machine got from outside. The *digest* is a hash of the craft's whole state.

use std::path::Path;

use flatsat_base::files::{self, EARLIER_CRAFT};
use flatsat_base::time::{MAX_TIME, Nanos, seconds};
use flatsat_base::{Error, Result, SourceLocation, refuse};
use flatsat_kernel::{Addresses, Input, Machine, Message, Role, StuckBit, Value};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::History;
use crate::simulation::Simulation;

const FORMAT_NAME: &str = "flatsat input log";

/// Raised with each change that an older reader would get wrong. A file of each version stays in
/// `tests/data/checkpoints`.
const VERSION: u64 = 1;

/// The fields that the heading has in every version.
#[derive(Serialize, Deserialize)]
struct Format {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct Heading {
    #[serde(flatten)]
    format: Format,
    start: CraftState,
    end: CraftState,
    /// How many lines follow.
    inputs: usize,
}

/// An instant from the craft's creation, and the craft's digest then.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct CraftState {
    nanoseconds: Nanos,
    digest: String,
}

impl CraftState {
    fn of(machine: &Machine) -> Result<Self> {
        Ok(Self {
            nanoseconds: machine.now(),
            digest: machine.digest()?,
        })
    }
}

/// An input, with names in place of the numbers that only one machine knows.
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
    StickBit {
        nanoseconds: Nanos,
        memory: String,
        stuck: StuckBit,
    },
    ReleaseBit {
        nanoseconds: Nanos,
        memory: String,
        bit: u8,
        addresses: Addresses,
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
            Input::Inject(end, message) => Self::Inject {
                nanoseconds,
                port: machine.path(end),
                message,
            },
            Input::Reset(element) => Self::Reset {
                nanoseconds,
                element: machine.elements()[element].name.clone(),
            },
            Input::StickBit(memory, stuck) => Self::StickBit {
                nanoseconds,
                memory: machine.elements()[memory].name.clone(),
                stuck,
            },
            Input::ReleaseBit(memory, bit, addresses) => Self::ReleaseBit {
                nanoseconds,
                memory: machine.elements()[memory].name.clone(),
                bit,
                addresses,
            },
        }
    }

    fn instant(&self) -> Nanos {
        match self {
            Self::Poke { nanoseconds, .. }
            | Self::Inject { nanoseconds, .. }
            | Self::Reset { nanoseconds, .. }
            | Self::StickBit { nanoseconds, .. }
            | Self::ReleaseBit { nanoseconds, .. } => *nanoseconds,
        }
    }

    fn into_input(self, machine: &Machine) -> Result<Input> {
        match self {
            Self::Poke {
                variable, value, ..
            } => Ok(Input::Poke(machine.handle(&variable)?, value)),
            Self::Reset { element, .. } => Ok(Input::Reset(machine.element(&element)?)),
            Self::StickBit { memory, stuck, .. } => {
                Ok(Input::StickBit(machine.element(&memory)?, stuck))
            }
            Self::ReleaseBit {
                memory,
                bit,
                addresses,
                ..
            } => Ok(Input::ReleaseBit(machine.element(&memory)?, bit, addresses)),
            Self::Inject {
                port: path,
                message,
                ..
            } => {
                let end = machine.port(&path)?;
                let port = &machine.elements()[end.element].ports()[end.port];
                if port.role != Role::Sink || !port.carries.admits(&message) {
                    refuse!("`{path}` ({}) cannot take this message", port.describe());
                }
                Ok(Input::Inject(end, message))
            }
        }
    }
}

impl Simulation {
    /// Writes a file of the inputs up to the craft's instant.
    pub fn save_inputs(&mut self, path: &Path) -> Result<()> {
        files::write(path, self.input_log()?.as_bytes())
    }

    /// The text of the file that [`Simulation::save_inputs`] writes. It warns of any input that the
    /// run had and the text lacks.
    pub fn input_log(&mut self) -> Result<String> {
        let mut text = match &self.history {
            Some(history) => history.earlier_logs.text(),
            None => String::new(),
        };
        // A craft that has been left half rewired has no part of its own yet.
        if text.is_empty() || self.craft.prepare().is_ok() {
            let past = self.past()?;
            text += &log_text(past.history, &mut past.craft.machine)?;
        } else if let Some(history) = &mut self.history {
            let inputs = self.craft.machine.take_inputs();
            history.earlier_logs.note_unlogged(inputs.len());
        }
        self.warn_of_missing_inputs();
        Ok(text)
    }

    fn warn_of_missing_inputs(&self) {
        let Some(history) = &self.history else {
            return;
        };
        let forgotten = history.earlier_logs.forgotten + history.inputs.forgotten();
        if forgotten > 0 {
            self.console.warn(&format!(
                "the input log lacks the earliest {forgotten} of the run's inputs, which history \
                 has dropped: give `keep_history` more `megabytes`"
            ));
        }
        let unlogged = history.earlier_logs.unlogged;
        if unlogged > 0 {
            self.console.warn(&format!(
                "the input log lacks {unlogged} of the run's inputs, given along with a rewiring or \
                 a restore: give them again before replaying the part that follows"
            ));
        }
    }
}

/// One part of a log: the inputs from the start of history to the machine's instant.
pub(super) fn log_text(history: &mut History, machine: &mut Machine) -> Result<String> {
    let end = CraftState::of(machine)?;
    // The machine visits history's first snapshot, frame 0, and is then put back.
    let start = history.excursion(machine, |history, machine| {
        history.restore_frame(machine, 0);
        CraftState::of(machine)
    })?;
    let inputs = history.inputs.so_far();
    let mut text = json_line(&Heading {
        format: Format {
            format: FORMAT_NAME.into(),
            version: VERSION,
        },
        start,
        end,
        inputs: inputs.len(),
    })?;
    for logged in inputs {
        text += &json_line(&Line::new(machine, logged.time, logged.input.clone()))?;
    }
    Ok(text)
}

fn json_line(value: &impl Serialize) -> Result<String> {
    match serde_json::to_string(value) {
        Ok(json) => Ok(json + "\n"),
        Err(cause) => Err(Error::new(cause.to_string())),
    }
}

/// Runs the craft through the part of a log that begins with the craft's state, with the log's inputs
/// in place of any events.
pub(super) fn replay(simulation: &mut Simulation, path: &Path) -> Result<()> {
    simulation.check_can_run()?;
    simulation.craft.prepare()?;
    let text = files::read_text(path)?;
    let parts = read_parts(path, &text)?;

    // The craft is checked before the inputs are read. On the wrong craft, an input might name a
    // variable that does not exist, and that error would hide the real problem.
    let machine = &simulation.craft.machine;
    let state = CraftState::of(machine)?;
    let position = parts.iter().rposition(|part| part.heading.start == state);
    let Some(position) = position.filter(|_| !simulation.has_flight()) else {
        refuse!(
            "{} begins with another state, at {} s: the craft differs from the one that it was \
             made on. Build or restore that as it was then, with no sequence. {EARLIER_CRAFT}",
            path.display(),
            seconds(parts[0].heading.start.nanoseconds)
        );
    };
    let Part {
        heading,
        heading_location,
        lines,
    } = &parts[position];
    let inputs = read_inputs(path, lines.iter().copied(), heading, machine)?;
    if inputs.len() != heading.inputs {
        let message = format!(
            "it should have {} inputs, and has {}",
            heading.inputs,
            inputs.len()
        );
        return Err(Error::new(message).or_at(heading_location));
    }

    for read in inputs {
        simulation.run_without_events(read.time)?;
        simulation
            .change(|craft| craft.machine.apply_input(read.input))
            .map_err(|error| error.or_at(&read.location))?;
    }
    simulation.run_without_events(heading.end.nanoseconds)?;
    if CraftState::of(&simulation.craft.machine)? != heading.end {
        return Err(Error::finding(format!(
            "the replay of {} has ended on another digest",
            path.display()
        )));
    }
    if position + 1 < parts.len() {
        simulation.console.warn(&format!(
            "{} goes on after the craft was rewired or restored at {} s: do the same, and replay it \
             again",
            path.display(),
            seconds(heading.end.nanoseconds)
        ));
    }
    Ok(())
}

/// A heading, and the lines that follow it with their numbers.
struct Part<'a> {
    heading: Heading,
    heading_location: SourceLocation,
    lines: Vec<(usize, &'a str)>,
}

/// Splits a log at its headings. There is at least one part.
fn read_parts<'a>(path: &Path, text: &'a str) -> Result<Vec<Part<'a>>> {
    let read_part = |(number, line): (usize, &str)| -> Result<Part<'a>> {
        let heading_location = location(path, number);
        Ok(Part {
            heading: read_heading(line).map_err(|error| error.or_at(&heading_location))?,
            heading_location,
            lines: Vec::new(),
        })
    };
    let mut lines = numbered_lines(text);
    let mut parts = Vec::new();
    let mut part = read_part(lines.next().unwrap_or((1, "")))?;
    for (number, line) in lines {
        if parse_json::<Format>(line).is_ok() {
            parts.push(part);
            part = read_part((number, line))?;
        } else {
            part.lines.push((number, line));
        }
    }
    parts.push(part);
    Ok(parts)
}

/// An input that has been read from a file.
struct ReadInput {
    time: Nanos,
    input: Input,
    location: SourceLocation,
}

/// The lines that are not blank, each with its number.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty())
}

fn location(path: &Path, line: usize) -> SourceLocation {
    SourceLocation {
        file: path.into(),
        line,
    }
}

fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| Error::new(cause.to_string()))
}

fn read_heading(text: &str) -> Result<Heading> {
    let version = match parse_json::<Format>(text) {
        Ok(format) if format.format == FORMAT_NAME => format.version,
        _ => refuse!("this is not the heading of a Flatsat input log"),
    };
    if !(1..=VERSION).contains(&version) {
        refuse!("it has format version {version}, and this Flatsat reads up to {VERSION}");
    }
    parse_json(text)
}

fn read_inputs<'a>(
    path: &Path,
    lines: impl Iterator<Item = (usize, &'a str)>,
    heading: &Heading,
    machine: &Machine,
) -> Result<Vec<ReadInput>> {
    let mut inputs = Vec::new();
    let mut earliest = heading.start.nanoseconds;
    let latest = heading.end.nanoseconds.min(MAX_TIME);
    for (number, text) in lines {
        let location = location(path, number);
        let at_line = |error: Error| error.or_at(&location);
        let line: Line = parse_json(text).map_err(at_line)?;
        let time = line.instant();
        let input = line.into_input(machine).map_err(at_line)?;
        if !(earliest..=latest).contains(&time) {
            let message = "this input is out of order, or after the log's end";
            return Err(at_line(Error::new(message)));
        }
        earliest = time;
        inputs.push(ReadInput {
            time,
            input,
            location,
        });
    }
    Ok(inputs)
}
