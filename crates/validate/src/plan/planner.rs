//! When each step is due, and in which queue: the sequences given, and those that they start.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::engines::{Busy, EngineRun, Engines, Moment, Starter};
use super::limits::{Complaints, Started};
use super::{
    Gate, HEAP_PER_COMMAND, Held, MAX_FLIGHT, Order, Origin, Plan, Planned, Sequences, Sequencing,
};
use crate::checks::effects::Effects;
use crate::checks::verifiers::VerifierWatch;
use crate::library::Library;
use crate::mission::Mission;
use crate::{Request, Time};
use flatsat_base::refuse;
use flatsat_base::time::DAY;
use flatsat_base::{Error, Result, SourceLocation};
use flatsat_executive::Simulation;
use flatsat_formats::date::Date;
use flatsat_formats::dictionary::Dictionary;
use flatsat_formats::sequence::{Argument, Command, Role, Sequence, StartOptions, Timing};
use flatsat_formats::text::shown;

/// Checks and encodes every command, and reports what is wrong with all the sequences at once.
pub fn make(
    request: &Request,
    sequences: Sequences,
    dictionary: &Dictionary,
    mission: &Mission,
    effects: &mut Effects,
    simulation: &mut Simulation,
) -> Result<Plan> {
    let Sequences {
        commands,
        starts,
        start,
        errors,
    } = sequences;
    let files = request.sequences.clone();
    let mut planner = Planner {
        request,
        dictionary,
        mission,
        effects,
        simulation,
        library: Library::open(&request.library)?,
        errors: Complaints::new(errors),
        plan: Plan {
            start,
            queues: vec![Vec::new(); 1 + files.len()],
            files,
            engine_runs: Vec::new(),
            verifiers: VerifierWatch::default(),
        },
        engines: Engines::new(mission.sequences),
        waiting: BTreeMap::new(),
        started: Started::default(),
        failed: BTreeSet::new(),
    };
    for (file, (commands, first_date)) in commands.into_iter().zip(starts).enumerate() {
        let start = Due::at(first_date.since(start));
        let epoch = request.epoch.map_or(Epoch::Missing, Epoch::Date);
        planner.add_sequence(
            file + 1,
            commands,
            Run {
                file,
                start,
                depth: 0,
                epoch,
                starter: None,
            },
        );
    }
    while !planner.errors.are_enough()
        && let Some((_, next)) = planner.waiting.pop_first()
    {
        planner.add_started(next);
    }
    planner
        .errors
        .in_order_of(&planner.plan.files)
        .map(|()| planner.plan)
}

struct Planner<'a> {
    request: &'a Request,
    dictionary: &'a Dictionary,
    mission: &'a Mission,
    effects: &'a mut Effects,
    simulation: &'a mut Simulation,
    library: Library,
    errors: Complaints,
    plan: Plan,
    engines: Engines,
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
    /// The one that the step names.
    engine: Option<usize>,
    place: SourceLocation,
    run: Run,
}

/// One run of a sequence.
struct Run {
    file: usize,
    start: Due,
    depth: usize,
    epoch: Epoch,
    starter: Option<Starter>,
}

/// What a sequence's `E` tags count from.
#[derive(Clone)]
enum Epoch {
    Missing,
    Date(Date),
    /// A name that `@EPOCH` gave, with the line of its step.
    Named(Arc<str>, SourceLocation),
}

/// How far the planning of one run has come.
struct Cursor {
    queue: usize,
    /// The last timed step, from which the next one counts.
    previous: Due,
    /// That step is a command. Any other is complete as soon as it is due, as is the start of the sequence.
    after_command: bool,
    /// The soonest that all its timed steps so far can be due, and that those which are no command can.
    latest_step: i128,
    latest_other_step: i128,
    /// The position of its last command in the queue, once one of its commands has waited for a completion.
    last_unsure_command: Option<usize>,
    /// What it has given the sequences that it has loaded.
    loaded: BTreeMap<PathBuf, (Vec<Argument>, StartOptions)>,
    /// The step that starts a sequence on the last command's completion, until a command waits for that too.
    unawaited: Option<SourceLocation>,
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
        Self {
            origin: Origin::Zero,
            offset,
            earliest: offset,
            gate: None,
        }
    }

    fn later(self, delay: impl Into<i128> + Copy) -> Self {
        Self {
            offset: self.offset + delay.into(),
            earliest: self.earliest + delay.into(),
            ..self
        }
    }

    fn busy(self) -> Busy {
        Busy {
            is_unsure: self.origin != Origin::Zero || self.gate.is_some(),
            until: self.earliest,
        }
    }

    /// It must count from time zero or a gate.
    fn moment(self) -> Moment {
        Moment {
            gate: self.gate,
            offset: self.offset as Time,
        }
    }
}

/// A craft that stores commands need report only the completions for which one of them waits.
fn never_awaited(place: SourceLocation) -> Error {
    let cause = "the craft may never report the completion that starts this sequence, as no command waits for it";
    Error::new(format!(
        "{cause}: follow this step with a command tagged `C` or `R`"
    ))
    .or_at(&place)
}

fn has_fixed_time(step: &Command) -> bool {
    matches!(
        step.time,
        Timing::Absolute(_) | Timing::Epoch(_) | Timing::Block(_)
    )
}

impl Planner<'_> {
    fn add_started(
        &mut self,
        Waiting {
            sequence,
            values,
            engine,
            place,
            run,
        }: Waiting,
    ) {
        let file = run.file;
        if self.failed.contains(&file) {
            return;
        }
        let engine = match self.engines.choose(engine, run.start.busy()) {
            Ok(engine) => engine,
            Err(error) => return self.errors.push(error.or_at(&place)),
        };
        if self.plan.queues.len() <= engine {
            self.plan.queues.resize(engine + 1, Vec::new());
        }
        let errors_before = self.errors.found();
        let (commands, refusals) = sequence.commands_with(&values);
        self.errors.extend(refusals);
        self.simulation
            .excuse_heap(commands.len() * HEAP_PER_COMMAND);
        self.add_sequence(engine, commands, run);
        if self.errors.found() > errors_before {
            self.failed.insert(file);
        }
    }

    fn add_sequence(&mut self, queue: usize, steps: Vec<Command>, run: Run) {
        let first_command = self.plan.queues[queue].len();
        let mut last_other_step = None;
        let mut cursor = Cursor {
            queue,
            previous: run.start,
            after_command: false,
            latest_step: i128::MIN,
            latest_other_step: i128::MIN,
            last_unsure_command: None,
            loaded: BTreeMap::new(),
            unawaited: None,
        };
        // A started sequence's immediate commands share its queue, where they must not wait behind its other steps.
        let (immediate, stored): (Vec<_>, Vec<_>) = steps
            .into_iter()
            .partition(|step| step.time == Timing::Immediate);
        for step in immediate.into_iter().chain(stored) {
            if self.errors.are_enough() {
                return;
            }
            let place = SourceLocation {
                file: self.plan.files[run.file].clone(),
                line: step.line,
            };
            // A step that is refused keeps its place, so that the later ones get no errors by it.
            let due = self.due(&step, &cursor, &run).unwrap_or_else(|error| {
                self.errors.push(error.or_at(&place));
                cursor.previous
            });
            let outcome = match (step.role, step.time) {
                (Role::Command, Timing::Immediate) if run.depth == 0 => {
                    self.add(0, run.file, &step, Due::at(0), false)
                }
                (Role::Command, _) => self.add_stored(&step, due, &mut cursor, &run),
                (Role::Note, _) => Ok(()),
                (Role::Activate | Role::Load, _) => {
                    self.call(&step, due, &mut cursor, &run, &place)
                }
            };
            self.errors
                .extend(outcome.err().map(|error| error.or_at(&place)));
            if step.time == Timing::Immediate {
                continue;
            }
            cursor.previous = due;
            cursor.after_command = step.role == Role::Command;
            cursor.latest_step = cursor.latest_step.max(due.earliest);
            if !cursor.after_command {
                let is_unsure = due.busy().is_unsure || cursor.last_unsure_command.is_some();
                self.engines.occupy(
                    queue,
                    Busy {
                        is_unsure,
                        until: due.earliest,
                    },
                );
                last_other_step = Some(self.gated(queue, due).moment());
                if step.role != Role::Note {
                    cursor.latest_other_step = cursor.latest_other_step.max(due.earliest);
                }
            } else if due.origin == Origin::Completion {
                cursor.previous.origin = Origin::Anchor;
            }
        }
        self.errors.extend(cursor.unawaited.map(never_awaited));
        self.plan.engine_runs.push(EngineRun {
            engine: queue,
            commands: first_command..self.plan.queues[queue].len(),
            start: run.start.moment(),
            last_other_step,
            starter: run.starter,
        });
    }

    fn due(&self, step: &Command, cursor: &Cursor, run: &Run) -> Result<Due> {
        let zero = self.plan.start;
        let due = match (step.time, &run.epoch) {
            (Timing::Immediate, _) if run.depth == 0 => Due::at(0),
            (Timing::Immediate, _) => run.start,
            (Timing::Absolute(date), _) => Due::at(date.since(zero)),
            (Timing::Epoch(offset), Epoch::Date(epoch)) => Due::at(epoch.since(zero)).later(offset),
            (Timing::Epoch(_), Epoch::Missing) => {
                refuse!("an `E` tag counts from an epoch: give --epoch DATE")
            }
            (Timing::Epoch(_), Epoch::Named(name, place)) => {
                let file = self.plan.files[run.file].display();
                let message = format!(
                    "the epoch `{}` has no date, and the `E` tags of {file} count from it: give @EPOCH the date itself",
                    shown(name)
                );
                return Err(Error::new(message).or_at(place));
            }
            (Timing::Block(offset), _) => run.start.later(offset),
            (Timing::PreviousEnd(delay), _) if cursor.after_command => Due {
                origin: Origin::Completion,
                offset: 0,
                gate: None,
                ..cursor.previous
            }
            .later(delay),
            (Timing::PreviousStart(delay) | Timing::PreviousEnd(delay), _) => {
                cursor.previous.later(delay)
            }
        };
        if due.earliest.unsigned_abs() > MAX_FLIGHT.into() {
            let days = due.earliest / i128::from(DAY);
            refuse!(
                "this is due {days} d from the start, {zero}; a flight is limited to {} d",
                MAX_FLIGHT / DAY
            );
        }
        if run.depth > 0 && has_fixed_time(step) && due.earliest < run.start.earliest {
            refuse!(
                "this is due before its sequence is started, at {}",
                zero.after(run.start.earliest)
            );
        }
        // An engine takes steps in file order. The flight shows a command that is late behind another, but starts
        // and loads are worked out beforehand.
        let step_above = match step.role {
            Role::Activate | Role::Load => cursor.latest_step,
            Role::Command => cursor.latest_other_step,
            Role::Note => i128::MIN,
        };
        if has_fixed_time(step) && due.earliest < step_above {
            refuse!(
                "this is due before a step above it, which is due at {}",
                zero.after(step_above)
            );
        }
        Ok(due)
    }

    /// Adds a command to its sequence's queue.
    fn add_stored(
        &mut self,
        command: &Command,
        due: Due,
        cursor: &mut Cursor,
        run: &Run,
    ) -> Result<()> {
        let queue = cursor.queue;
        if let Some(place) = cursor.unawaited.take()
            && due.origin != Origin::Completion
        {
            self.errors.push(never_awaited(place));
        }
        let due = if command.time == Timing::Immediate {
            due
        } else {
            self.jittered(queue, due, cursor.previous)
        };
        let needs_success = command.needs_success && cursor.after_command;
        let is_unsure = due.busy().is_unsure || needs_success;
        if is_unsure || cursor.last_unsure_command.is_some() {
            cursor.last_unsure_command = Some(self.plan.queues[queue].len());
        }
        self.engines.occupy(
            queue,
            Busy {
                is_unsure,
                until: due.earliest,
            },
        );
        self.add(queue, run.file, command, due, needs_success)
    }

    /// The steps after it count from where it would have been. It does not pass the command before it, or its origin.
    fn jittered(&self, queue: usize, due: Due, previous: Due) -> Due {
        let (Some(jitter), commands) = (self.request.jitter, &self.plan.queues[queue]) else {
            return due;
        };
        let follows = |last: &&Planned| {
            let is_same_origin = due.origin == Origin::Anchor
                || (due.origin, last.origin) == (Origin::Zero, Origin::Zero);
            is_same_origin
                && due.offset >= previous.offset
                && last.held.is_some() == due.gate.is_some()
        };
        let least = commands
            .last()
            .filter(follows)
            .map_or(due.offset.min(0), |last| last.offset.into());
        let delay = jitter.delay(self.request.machine.seed, queue, commands.len());
        due.later(i128::from(delay).max(least - due.offset))
    }

    /// The same instant, for another queue.
    fn gated(&self, queue: usize, due: Due) -> Due {
        match self.plan.queues[queue]
            .len()
            .checked_sub(1)
            .filter(|_| due.origin != Origin::Zero)
        {
            Some(index) => Due {
                origin: Origin::Zero,
                gate: Some(Gate {
                    queue,
                    index,
                    origin: due.origin,
                }),
                ..due
            },
            None => due,
        }
    }

    /// Plans an `@ACTIVATE` or a `@LOAD`.
    fn call(
        &mut self,
        step: &Command,
        due: Due,
        cursor: &mut Cursor,
        caller: &Run,
        place: &SourceLocation,
    ) -> Result<()> {
        let sequence = self.library.find(&step.stem)?;
        let (loaded_values, loaded_options) = cursor
            .loaded
            .get(&sequence.file)
            .cloned()
            .unwrap_or_default();
        let values = if step.args.is_empty() {
            loaded_values
        } else {
            step.args.clone()
        };
        let options = step
            .start_options
            .as_deref()
            .cloned()
            .unwrap_or_default()
            .or(loaded_options);
        let engine = self.engines.named(options.engine)?;
        let is_started = step.role == Role::Activate || sequence.starts_when_loaded;
        if is_started || !step.args.is_empty() {
            sequence.check_values(&values)?;
        }
        let file = self
            .plan
            .files
            .iter()
            .position(|file| *file == sequence.file)
            .unwrap_or_else(|| {
                self.plan.files.push(sequence.file.clone());
                self.plan.files.len() - 1
            });
        if !is_started {
            cursor
                .loaded
                .insert(sequence.file.clone(), (values, options));
            return Ok(());
        }

        let depth = caller.depth + 1;
        let bytes = self
            .started
            .admit(&sequence, &values, depth)
            .inspect_err(|_| self.errors.give_up())?;
        self.simulation.excuse_heap(bytes + HEAP_PER_COMMAND);
        if due.origin == Origin::Completion && self.mission.stored {
            cursor.unawaited.get_or_insert_with(|| place.clone());
        }
        let epoch = match options.epoch {
            Some(text) => text
                .parse()
                .map_or_else(|_| Epoch::Named(text, place.clone()), Epoch::Date),
            None => caller.epoch.clone(),
        };
        let directive = if step.role == Role::Activate {
            "@ACTIVATE"
        } else {
            "@LOAD"
        };
        let starter = Starter {
            place: place.clone(),
            text: format!("{directive}({:?})", shown(&step.stem)),
            names_engine: engine.is_some(),
            after: cursor
                .last_unsure_command
                .filter(|_| has_fixed_time(step))
                .map(|index| (cursor.queue, index)),
        };
        let run = Run {
            file,
            start: self.gated(cursor.queue, due),
            depth,
            epoch,
            starter: Some(starter),
        };
        let waiting = Waiting {
            sequence,
            values,
            engine,
            place: place.clone(),
            run,
        };
        self.waiting
            .insert((due.earliest, self.started.count), waiting);
        Ok(())
    }

    /// A command that is refused keeps its place. `needs_success` says that the one before it must have succeeded.
    fn add(
        &mut self,
        queue: usize,
        file: usize,
        command: &Command,
        due: Due,
        needs_success: bool,
    ) -> Result<()> {
        let stem = self.dictionary.stem(&command.stem);
        let earlier = self.plan.queues[queue]
            .last()
            .map_or(Time::MIN, |last| last.earliest);
        let mut planned = Planned {
            file,
            line: command.line,
            stem: stem.as_ref().map_or(&*command.stem, |stem| stem).into(),
            arguments: self.dictionary.written(&command.stem, &command.args),
            origin: due.origin,
            offset: due.offset as Time,
            earliest: earlier.max(due.earliest as Time),
            bytes: Vec::new(),
            held: None,
            sequencing: Sequencing {
                waits: needs_success && due.origin == Origin::Zero,
                ends_on_failure: needs_success,
            },
            effects: None,
            verifiers: None,
        };
        let outcome = stem.and_then(|_| self.encode(queue, command, due, &mut planned));
        self.plan.queues[queue].push(planned);
        outcome
    }

    /// Checks a command's arguments, and gives it its bytes and its effects.
    fn encode(
        &mut self,
        queue: usize,
        command: &Command,
        due: Due,
        planned: &mut Planned,
    ) -> Result<()> {
        let arguments = self.dictionary.check(&command.stem, &command.args)?;
        let packet = self.dictionary.encode(&planned.stem, &arguments);
        let order = Order {
            queue,
            index: self.plan.queues[queue].len(),
            stem: &planned.stem,
            arguments: &arguments,
            origin: due.origin,
            offset: if due.gate.is_some() {
                due.earliest
            } else {
                due.offset
            } as Time,
            sequencing: planned.sequencing,
        };
        planned.bytes = self
            .simulation
            .lend(|| order.encode(self.mission, packet.clone()))?;

        let heap = self.simulation.console.heap_size();
        planned.effects = self
            .simulation
            .lend(|| self.effects.plan(&planned.stem, &arguments))?;
        if planned.effects.is_none() {
            planned.verifiers = self.plan.verifiers.plan(
                self.dictionary,
                self.mission,
                &planned.stem,
                &arguments,
            )?;
        }
        self.simulation
            .excuse_heap(self.simulation.console.heap_size().saturating_sub(heap));

        if let Some(gate) = due.gate {
            let packet = packet.and_then(Result::ok).map(Into::into);
            planned.held = Some(Box::new(Held {
                gate,
                arguments,
                packet,
            }));
        }
        Ok(())
    }
}
