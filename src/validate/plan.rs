//! From sequence files to queues of checked and encoded commands.

use std::path::{Path, PathBuf};

use rhai::{Blob, Dynamic, INT};
use serde::{Deserialize, Serialize};

use super::mission::Mission;
use super::{Request, Time};
use crate::error::refuse;
use crate::executive::{Host, from_json};
use crate::formats::date::Date;
use crate::formats::dictionary::Dictionary;
use crate::formats::sequence::{self, Command, Timing};
use crate::kernel::time::{DAY, Nanos};
use crate::{Error, Place, Result};

/// The longest flight. Anything longer is more likely a mistyped year.
pub const MAX_FLIGHT: Nanos = 300 * DAY;

/// Bytes of heap that a command takes, from its reading to its report.
const HEAP_PER_COMMAND: usize = 2_000;

/// From when a command's offset counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// Time zero: it is known beforehand when the command is due.
    Zero,
    /// The completion of the previous command, which becomes the queue's anchor.
    Completion,
    /// The last completion that a command of the queue waited for.
    Anchor,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Planned {
    /// Its position among the plan's files.
    pub file: usize,
    pub line: usize,
    pub stem: String,
    /// Its arguments, as SeqN writes them.
    pub arguments: String,
    pub origin: Origin,
    pub offset: Time,
    /// It and all before it cannot be due before this.
    pub earliest: Time,
    #[serde(with = "serde_bytes")]
    pub bytes: Blob,
}

pub struct Plan {
    /// The date of time zero.
    pub start: Date,
    pub files: Vec<PathBuf>,
    /// The immediate commands, then each sequence's.
    pub queues: Vec<Vec<Planned>>,
}

/// The sequences as they were read.
pub struct Sequences {
    commands: Vec<Vec<Command>>,
    /// The date at which each starts.
    starts: Vec<Date>,
    /// The date of time zero.
    pub start: Date,
    errors: Vec<Error>,
}

/// Reads every sequence. One with no date of its own starts at `usual_start`.
pub fn read(request: &Request, mission: &Mission, usual_start: Date, host: &Host) -> Result<Sequences> {
    let files = &request.sequences;
    if files.len() > mission.sequences {
        refuse!("the craft runs at most {} sequence(s) at once, not {}", mission.sequences, files.len());
    }
    if request.duration.is_some_and(|duration| duration == 0 || duration > MAX_FLIGHT) {
        refuse!("--for must be above zero, and at most {} d", MAX_FLIGHT / DAY);
    }
    let mut errors = Vec::new();
    let heap = host.console.heap_size();
    let mut read_one = |file: &PathBuf| {
        let (commands, mut refusals) =
            sequence::read(file).map_or_else(|error| (Vec::new(), vec![error]), |it| it.commands_to_fly());
        if commands.iter().all(|command| command.note) && refusals.is_empty() && request.duration.is_none() {
            refusals.push(Error::at(file, 1, "the sequence has no commands; to fly the craft without any, give --for"));
        }
        errors.append(&mut refusals);
        commands
    };
    let sequences: Vec<Vec<Command>> = files.iter().map(&mut read_one).collect();
    let count: usize = sequences.iter().map(Vec::len).sum();
    host.excuse_heap(host.console.heap_size().saturating_sub(heap) + count * HEAP_PER_COMMAND);

    // A first `E` tag sets the start only for want of --start.
    let epoch = request.epoch.filter(|_| request.start.is_none());
    let first_dates: Vec<_> = sequences.iter().map(|commands| first_date(commands, epoch)).collect();
    let common = request.start.or(first_dates.iter().flatten().min().copied()).unwrap_or(usual_start);
    let starts: Vec<_> = first_dates.into_iter().map(|date| date.unwrap_or(common)).collect();
    Ok(Sequences { commands: sequences, start: starts.iter().copied().min().unwrap_or(common), starts, errors })
}

/// Checks and encodes every command, and reports all that is wrong with the sequences at once.
pub fn make(request: &Request, sequences: Sequences, dictionary: &Dictionary, mission: &Mission) -> Result<Plan> {
    let (files, Sequences { commands, starts, start, errors }) = (&request.sequences, sequences);
    let mut planner = Planner { request, dictionary, mission, start, errors, queues: Vec::new() };
    planner.queues.resize_with(1 + files.len(), Vec::new);
    for (file, (commands, own_start)) in commands.into_iter().zip(starts).enumerate() {
        planner.add_sequence(file, commands, own_start);
    }
    let place = |error: &Error| {
        error.problems()[0].place.as_ref().map(|it| (files.iter().position(|file| *file == it.file), it.line))
    };
    planner.errors.sort_by_cached_key(place);
    Error::gather(planner.errors)?;
    Ok(Plan { start, files: files.clone(), queues: planner.queues })
}

fn first_date(commands: &[Command], epoch: Option<Date>) -> Option<Date> {
    match commands.iter().find(|command| command.time != Timing::Immediate)?.time {
        Timing::Absolute(date) => Some(date),
        Timing::Epoch(offset) => Some(epoch?.after(offset.into())),
        _ => None,
    }
}

struct Planner<'a> {
    request: &'a Request,
    dictionary: &'a Dictionary,
    mission: &'a Mission,
    start: Date,
    errors: Vec<Error>,
    queues: Vec<Vec<Planned>>,
}

/// When a step is due, and the soonest that could be.
#[derive(Clone, Copy)]
struct Due {
    origin: Origin,
    offset: i128,
    earliest: i128,
}

impl Due {
    fn at(offset: i128) -> Self {
        Self { origin: Origin::Zero, offset, earliest: offset }
    }

    fn later(self, delay: u64) -> Self {
        Self { offset: self.offset + i128::from(delay), earliest: self.earliest + i128::from(delay), ..self }
    }
}

impl Planner<'_> {
    fn add_sequence(&mut self, file: usize, commands: Vec<Command>, own_start: Date) {
        let path = &self.request.sequences[file];
        // The start of a sequence and a note are complete as soon as they are due.
        let (mut previous, mut after_command) = (Due::at(own_start.since(self.start)), false);
        for command in commands {
            let due = match command.time {
                Timing::Immediate => {
                    self.add(0, file, &command, Due::at(0));
                    continue;
                }
                Timing::Absolute(date) => Due::at(date.since(self.start)),
                Timing::Epoch(offset) => self
                    .request
                    .epoch
                    .map(|epoch| Due::at(epoch.since(self.start) + i128::from(offset)))
                    .unwrap_or_else(|| {
                        self.errors.push(Error::at(
                            path,
                            command.line,
                            "an `E` tag counts from an epoch: give --epoch DATE",
                        ));
                        previous
                    }),
                Timing::PreviousEnd(delay) if after_command => {
                    Due { origin: Origin::Completion, offset: 0, ..previous }.later(delay)
                }
                Timing::PreviousStart(delay) | Timing::PreviousEnd(delay) => previous.later(delay),
            };
            if due.earliest.unsigned_abs() > MAX_FLIGHT.into() {
                let (days, limit) = (due.earliest / i128::from(DAY), MAX_FLIGHT / DAY);
                let cause =
                    format!("this is due {days} d from the start, {}; a flight is limited to {limit} d", self.start);
                self.errors.push(Error::at(path, command.line, cause));
                previous = Due::at(0);
            } else {
                previous = due;
            }
            after_command = !command.note;
            if after_command {
                self.add(file + 1, file, &command, previous);
                if previous.origin == Origin::Completion {
                    previous.origin = Origin::Anchor;
                }
            }
        }
    }

    fn add(&mut self, queue: usize, file: usize, command: &Command, due: Due) {
        let path = &self.request.sequences[file];
        let bytes = self.encode(queue, path, command, due).unwrap_or_else(|error| {
            self.errors.push(error.or_at(&Place { file: path.clone(), line: command.line }));
            Blob::new()
        });
        let earliest = self.queues[queue].last().map_or(Time::MIN, |last| last.earliest).max(due.earliest as Time);
        let arguments = command.args.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
        let (line, stem) = (command.line, command.stem.clone());
        self.queues[queue].push(Planned {
            file,
            line,
            stem,
            arguments,
            origin: due.origin,
            offset: due.offset as Time,
            earliest,
            bytes,
        });
    }

    fn encode(&self, queue: usize, path: &Path, command: &Command, due: Due) -> Result<Blob> {
        let index = self.queues[queue].len();
        let from = match due.origin {
            Origin::Zero => "zero",
            Origin::Completion => "completion",
            Origin::Anchor => "anchor",
        };
        let (mut fields, elapsed) =
            (self.mission.identity(queue, index), self.mission.elapsed * Time::from(due.origin == Origin::Zero));
        fields.extend([
            ("stem".into(), command.stem.as_str().into()),
            ("args".into(), from_json(&self.dictionary.check(&command.stem, &command.args)?)?),
            ("from".into(), from.into()),
            ("nanoseconds".into(), (due.offset as INT).saturating_add(elapsed).into()),
        ]);
        // The hook refuses a command by throwing, and the line to mend is the sequence's.
        let blame_line = |error: Error| {
            let problem = &error.problems()[0];
            let source = problem.place.as_ref().map(|place| format!(" (refused by {place})")).unwrap_or_default();
            Error::at(path, command.line, format!("{}: {}{source}", command.stem, problem.message))
        };
        let encoded = self.mission.encode.call(None, [fields.into()]).map_err(blame_line)?;
        to_bytes(encoded).ok_or_else(|| {
            blame_line(self.mission.encode.blame(Error::new("`encode` must give a list of bytes, 0 to 255")))
        })
    }
}

fn to_bytes(encoded: Dynamic) -> Option<Blob> {
    let from_list =
        |list: Dynamic| list.into_array().ok()?.iter().map(|byte| byte.as_int().ok()?.try_into().ok()).collect();
    encoded.try_cast_result().map_or_else(from_list, Some)
}
