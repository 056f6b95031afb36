//! When each step is due, and in which queue: the sequences given, and those that they start.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rhai::Blob;

use super::limits::{Complaints, Started};
use super::{Gate, HEAP_PER_COMMAND, Held, MAX_FLIGHT, Order, Origin, Plan, Planned, Sequences};
use crate::error::refuse;
use crate::executive::Host;
use crate::formats::dictionary::Dictionary;
use crate::formats::sequence::{Argument, Command, Role, Sequence, Timing};
use crate::kernel::time::DAY;
use crate::validate::library::Library;
use crate::validate::mission::Mission;
use crate::validate::report::Warning;
use crate::validate::{Request, Time};
use crate::{Error, Place, Result};

/// Checks and encodes every command, and reports what is wrong with all the sequences at once.
pub fn make(
    request: &Request,
    sequences: Sequences,
    dictionary: &Dictionary,
    mission: &Mission,
    host: &Host,
) -> Result<Plan> {
    let (files, Sequences { commands, starts, start, errors }) = (request.sequences.clone(), sequences);
    let (library, queues) = (Library::open(&request.library)?, vec![Vec::new(); 1 + files.len()]);
    let (errors, (waiting, warnings, started, failed)) = (Complaints::new(errors), Default::default());
    let plan = Plan { start, files, queues, warnings };
    let mut planner = Planner { request, dictionary, mission, host, library, errors, plan, waiting, started, failed };
    for (file, (commands, own_start)) in commands.into_iter().zip(starts).enumerate() {
        planner.add_sequence(file + 1, Run { file, commands, start: Due::at(own_start.since(start)), depth: 0 });
    }
    while let Some((_, next)) = planner.waiting.pop_first().filter(|_| !planner.errors.are_enough()) {
        planner.add_started(next);
    }
    planner.errors.in_order_of(&planner.plan.files).map(|()| planner.plan)
}

struct Planner<'a> {
    request: &'a Request,
    dictionary: &'a Dictionary,
    mission: &'a Mission,
    host: &'a Host,
    library: Library,
    errors: Complaints,
    plan: Plan,
    /// The sequences that steps have started, the earliest first.
    waiting: BTreeMap<(i128, usize), Waiting>,
    started: Started,
    /// The files of those that had errors, which another start would only repeat.
    failed: BTreeSet<usize>,
}

/// A sequence that the step at `place` has started. Its commands are made when its turn comes.
struct Waiting {
    sequence: Arc<Sequence>,
    values: Vec<Argument>,
    file: usize,
    start: Due,
    depth: usize,
    place: Place,
}

/// One run of a sequence.
struct Run {
    file: usize,
    commands: Vec<Command>,
    start: Due,
    depth: usize,
}

/// When a step is due, and the soonest that could be.
#[derive(Clone, Copy)]
struct Due {
    origin: Origin,
    offset: i128,
    earliest: i128,
    /// What takes the place of time zero.
    gate: Option<Gate>,
}

impl Due {
    fn at(offset: i128) -> Self {
        Self { origin: Origin::Zero, offset, earliest: offset, gate: None }
    }

    fn later(self, delay: impl Into<i128> + Copy) -> Self {
        Self { offset: self.offset + delay.into(), earliest: self.earliest + delay.into(), ..self }
    }
}

/// A craft that stores commands need report only the completions for which one of them waits.
fn never_awaited(place: Place) -> Error {
    let cause = "the craft may never report the completion that starts this sequence, as no command waits for it";
    Error::new(format!("{cause}: follow this step with a command tagged `C` or `R`")).or_at(&place)
}

impl Planner<'_> {
    fn add_started(&mut self, Waiting { sequence, values, file, start, depth, place }: Waiting) {
        if self.failed.contains(&file) {
            return;
        }
        let (found, (commands, refusals)) = (self.errors.found(), sequence.commands_with(&values));
        self.errors.extend(refusals);
        self.host.excuse_heap(commands.len() * HEAP_PER_COMMAND);
        let run = Run { file, commands, start, depth };
        let outcome = self.engine_for(&run, &place).map(|queue| self.add_sequence(queue, run));
        if self.errors.found() > found {
            self.failed.insert(file);
        }
        self.errors.extend(outcome.err().map(|error| error.or_at(&place)));
    }

    fn add_sequence(&mut self, queue: usize, Run { file, commands, start, depth }: Run) {
        let (path, zero) = (self.plan.files[file].clone(), self.plan.start);
        // The start of a sequence, and a step that is no command, are complete as soon as they are due.
        let (mut previous, mut after_command, mut loaded) = (start, false, BTreeMap::new());
        // The step that starts a sequence on the last command's completion, until a command waits for that too.
        let mut unawaited = None;
        for command in commands {
            if self.errors.are_enough() {
                return;
            }
            let place = Place { file: path.clone(), line: command.line };
            let mut refuse = |cause: String| self.errors.push(Error::new(cause).or_at(&place));
            let mut due = match (command.time, self.request.epoch) {
                (Timing::Immediate, _) => start,
                (Timing::Absolute(date), _) => Due::at(date.since(zero)),
                (Timing::Epoch(offset), Some(epoch)) => Due::at(epoch.since(zero)).later(offset),
                (Timing::Epoch(_), None) => {
                    refuse("an `E` tag counts from an epoch: give --epoch DATE".into());
                    previous
                }
                (Timing::Block(offset), _) => start.later(offset),
                (Timing::PreviousEnd(delay), _) if after_command => {
                    Due { origin: Origin::Completion, offset: 0, gate: None, ..previous }.later(delay)
                }
                (Timing::PreviousStart(delay) | Timing::PreviousEnd(delay), _) => previous.later(delay),
            };
            if depth > 0 && matches!(command.time, Timing::Absolute(_) | Timing::Epoch(_)) {
                if due.earliest < start.earliest {
                    refuse(format!("this is due before its sequence is started, at {}", zero.after(start.earliest)));
                } else if start.gate.is_some() {
                    let message =
                        "this is flown at its date, even if the completion that starts its sequence comes later";
                    self.plan.warnings.push(Warning::new(due.earliest as Time, message.into()).on(&path, command.line));
                }
            }
            if due.earliest.unsigned_abs() > MAX_FLIGHT.into() {
                let (days, limit) = (due.earliest / i128::from(DAY), MAX_FLIGHT / DAY);
                refuse(format!("this is due {days} d from the start, {zero}; a flight is limited to {limit} d"));
                due = Due::at(0);
            }
            let is_immediate = command.time == Timing::Immediate;
            let (queue, due) = if is_immediate && depth == 0 { (0, Due::at(0)) } else { (queue, due) };
            let started = self.started.count;
            let outcome = match command.role {
                Role::Command if is_immediate => self.add(queue, file, &command, due),
                Role::Command => self.add(queue, file, &command, self.jittered(queue, due, previous)),
                Role::Note => Ok(()),
                Role::Activate | Role::Load => {
                    self.call(&command, &mut loaded, self.gated(queue, due), depth + 1, &place)
                }
            };
            self.errors.extend(outcome.err().map(|error| error.or_at(&place)));
            let awaits = due.origin == Origin::Completion;
            if command.role == Role::Command && queue > 0 {
                self.errors.extend(unawaited.take().filter(|_| !awaits).map(never_awaited));
            } else if awaits && self.mission.stored && self.started.count > started {
                unawaited.get_or_insert(place);
            }
            if !is_immediate {
                (previous, after_command) = (due, command.role == Role::Command);
                if after_command && previous.origin == Origin::Completion {
                    previous.origin = Origin::Anchor;
                }
            }
        }
        self.errors.extend(unawaited.map(never_awaited));
    }

    /// The steps after it count from where it would have been. It does not pass the command before it, or its origin.
    fn jittered(&self, queue: usize, due: Due, previous: Due) -> Due {
        let (Some(jitter), commands) = (self.request.jitter, &self.plan.queues[queue]) else { return due };
        let follows = |last: &&Planned| {
            let is_same_origin =
                due.origin == Origin::Anchor || (due.origin, last.origin) == (Origin::Zero, Origin::Zero);
            is_same_origin && due.offset >= previous.offset && last.held.is_some() == due.gate.is_some()
        };
        let least = commands.last().filter(follows).map_or(due.offset.min(0), |last| last.offset.into());
        let delay = jitter.delay(self.request.machine.seed, queue, commands.len());
        due.later(i128::from(delay).max(least - due.offset))
    }

    /// The same instant, for another queue.
    fn gated(&self, queue: usize, due: Due) -> Due {
        match self.plan.queues[queue].len().checked_sub(1).filter(|_| due.origin != Origin::Zero) {
            Some(index) => Due { origin: Origin::Zero, gate: Some(Gate { queue, index, origin: due.origin }), ..due },
            None => due,
        }
    }

    /// `loaded` has the values with which this sequence has loaded others.
    fn call(
        &mut self,
        step: &Command,
        loaded: &mut BTreeMap<std::path::PathBuf, Vec<Argument>>,
        start: Due,
        depth: usize,
        place: &Place,
    ) -> Result<()> {
        let sequence = self.library.find(&step.stem)?;
        let values = loaded.get(&sequence.file).filter(|_| step.args.is_empty()).unwrap_or(&step.args);
        let is_started = step.role == Role::Activate || sequence.starts_when_loaded;
        if is_started || !step.args.is_empty() {
            sequence.check_values(values)?;
        }
        let file = self.plan.files.iter().position(|file| *file == sequence.file).unwrap_or_else(|| {
            self.plan.files.push(sequence.file.clone());
            self.plan.files.len() - 1
        });
        if !is_started {
            if !step.args.is_empty() {
                loaded.insert(sequence.file.clone(), step.args.clone());
            }
            return Ok(());
        }
        self.host.excuse_heap(self.started.admit(&sequence, values, depth).inspect_err(|_| self.errors.give_up())?);
        let waiting = Waiting { sequence, values: values.clone(), file, start, depth, place: place.clone() };
        self.waiting.insert((start.earliest, self.started.count), waiting);
        Ok(())
    }

    /// The queue for a sequence that a step starts: one that is sure to be free, or else one that may be.
    fn engine_for(&mut self, run: &Run, place: &Place) -> Result<usize> {
        let queues = &mut self.plan.queues;
        let last = |queue: usize| {
            queues[queue].last().map(|last| (last.earliest, last.origin != Origin::Zero || last.held.is_some()))
        };
        let maybe_free =
            (1..queues.len()).filter(|&queue| last(queue).is_none_or(|(end, _)| i128::from(end) <= run.start.earliest));
        match maybe_free.min_by_key(|&queue| last(queue).map(|(end, is_unsure)| (is_unsure, end))) {
            Some(queue) if last(queue).is_none_or(|(_, is_unsure)| !is_unsure) => Ok(queue),
            _ if queues.len() < self.mission.queues() => {
                queues.push(Vec::new());
                Ok(queues.len() - 1)
            }
            Some(queue) => {
                let message = "this sequence shares its engine with an earlier one, and waits if that has not ended";
                self.plan
                    .warnings
                    .push(Warning::new(run.start.earliest as Time, message.into()).on(&place.file, place.line));
                Ok(queue)
            }
            None => refuse!(
                "the craft runs at most {} sequence(s) at once, and all are still running",
                self.mission.sequences
            ),
        }
    }

    /// A command that is refused keeps its place.
    fn add(&mut self, queue: usize, file: usize, command: &Command, due: Due) -> Result<()> {
        let known = self.dictionary.stem(&command.stem);
        let stem = known.as_ref().map_or(&*command.stem, |stem| stem).into();
        let (bytes, held, outcome) = match known.and_then(|stem| self.encode(queue, stem, command, due)) {
            Ok((bytes, held)) => (bytes, held, Ok(())),
            Err(error) => (Blob::new(), None, Err(error)),
        };
        let queue = &mut self.plan.queues[queue];
        let earliest = queue.last().map_or(Time::MIN, |last| last.earliest).max(due.earliest as Time);
        let arguments = self.dictionary.written(&command.stem, &command.args);
        let (line, origin, offset) = (command.line, due.origin, due.offset as Time);
        queue.push(Planned { file, line, stem, arguments, origin, offset, earliest, bytes, held });
        outcome
    }

    fn encode(&self, queue: usize, stem: &str, command: &Command, due: Due) -> Result<(Blob, Option<Box<Held>>)> {
        let arguments = self.dictionary.check(&command.stem, &command.args)?;
        let (index, origin, packet) =
            (self.plan.queues[queue].len(), due.origin, self.dictionary.encode(stem, &arguments));
        let (offset, kept) = (due.gate.map_or(due.offset, |_| due.earliest) as Time, due.gate.and(packet.clone()));
        let bytes = Order { queue, index, stem, arguments: &arguments, origin, offset }.encode(self.mission, packet)?;
        Ok((
            bytes,
            due.gate.map(|gate| Box::new(Held { gate, arguments, packet: kept.and_then(Result::ok).map(Into::into) })),
        ))
    }
}
