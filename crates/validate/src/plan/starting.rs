//! Plans the directives by which one sequence starts another: `@LOAD`, which gives a sequence its
//! arguments and options, and `@ACTIVATE`, which starts it.
//!
//! A started sequence is not planned at once. It waits until all earlier starts have been planned,
//! because those decide which engine is free for it.
//!
//! A *step* is a line of a sequence, and a *run* is one pass through a sequence. An *engine* is one
//! of the slots in which the flight code runs a sequence, and has its own queue of commands.

use std::sync::Arc;

use flatsat_base::{Error, Result, SourceLocation};
use flatsat_formats::sequence::{Argument, Command, Role, Sequence, StartOptions};
use flatsat_formats::text::shown;

use super::engines::StartingStep;
use super::planner::{Cursor, Planner, SequenceRun};
use super::timing::{Epoch, StepTime, has_fixed_time};
use super::{HEAP_PER_COMMAND, TimeOrigin, index_of_file};
use crate::commands::CommandId;

/// What directives have given a sequence.
#[derive(Clone, Default)]
pub(super) struct LoadedSequence {
    arguments: Vec<Argument>,
    options: StartOptions,
}

impl LoadedSequence {
    /// Overrides what an earlier `@LOAD` has given with what this directive gives.
    fn updated_by(mut self, directive: &Command) -> Self {
        if !directive.args.is_empty() {
            self.arguments = directive.args.clone();
        }
        let options = directive
            .start_options
            .as_deref()
            .cloned()
            .unwrap_or_default();
        self.options = options.or(self.options);
        self
    }
}

/// A sequence that a step has started, and whose commands are still to be planned.
pub(super) struct PendingStart {
    sequence: Arc<Sequence>,
    arguments: Vec<Argument>,
    /// The engine that the step names, if it names one.
    engine: Option<usize>,
    /// The line of the step.
    location: SourceLocation,
    run: SequenceRun,
}

/// A craft that stores commands need report only the completions for which one of them waits. So a
/// sequence cannot be started by any other completion.
pub(super) fn unawaited_start_error(location: &SourceLocation) -> Error {
    let message = "the craft may never report the completion that starts this sequence, as no \
                   command waits for it: follow this step with a command tagged `C` or `R`";
    Error::new(message).or_at(location)
}

impl Planner<'_> {
    /// Plans an `@ACTIVATE` or a `@LOAD`, which is a step of the run `caller`. The `cursor` says
    /// how far the planning of that run has come.
    pub fn add_directive(
        &mut self,
        step: &Command,
        time: StepTime,
        cursor: &mut Cursor,
        caller: &SequenceRun,
        location: &SourceLocation,
    ) -> Result<()> {
        let sequence = self.library.find(&step.stem)?;
        let earlier_load = cursor.loaded.get(&sequence.file).cloned();
        let loaded = earlier_load.unwrap_or_default().updated_by(step);
        let engine = self.engines.named(loaded.options.engine)?;
        let starts_now = step.role == Role::Activate || sequence.starts_when_loaded;
        if starts_now || !step.args.is_empty() {
            sequence.check_values(&loaded.arguments)?;
        }
        let file = index_of_file(&mut self.plan.files, &sequence.file);
        if !starts_now {
            cursor.loaded.insert(sequence.file.clone(), loaded);
            return Ok(());
        }

        let depth = caller.depth + 1;
        self.count_start(&sequence, &loaded.arguments, depth)?;
        // This start becomes an error unless a later command waits for the same completion.
        if time.origin == TimeOrigin::Completion && self.mission.stores_commands {
            cursor
                .unawaited_start
                .get_or_insert_with(|| location.clone());
        }
        // The epoch is what the started sequence's `E` time tags count from.
        let epoch = match loaded.options.epoch {
            Some(text) => match text.parse() {
                Ok(date) => Epoch::Date(date),
                Err(_) => Epoch::Named(text, location.clone()),
            },
            None => caller.epoch.clone(),
        };
        let run = SequenceRun {
            file,
            // This restates the time so that it holds outside the caller's queue.
            start: self.as_gate(cursor.queue, time),
            depth,
            epoch,
            started_by: Some(starting_step(step, location, cursor, engine)),
        };
        let start = PendingStart {
            sequence,
            arguments: loaded.arguments,
            engine,
            location: location.clone(),
            run,
        };
        // The count keeps starts with equal times in order.
        self.pending_starts
            .insert((time.earliest, self.started.count), start);
        Ok(())
    }

    /// Counts a start against the limits. Planning ends if one of them is passed.
    fn count_start(
        &mut self,
        sequence: &Sequence,
        arguments: &[Argument],
        depth: usize,
    ) -> Result<()> {
        match self.started.add(sequence, arguments, depth) {
            Ok(bytes) => {
                // This memory must not count against the limit on what scripts allocate.
                self.simulation.excuse_heap(bytes + HEAP_PER_COMMAND);
                Ok(())
            }
            Err(error) => {
                self.errors.give_up();
                Err(error)
            }
        }
    }

    /// Chooses an engine for a sequence that has been started, and plans its steps.
    pub fn add_started_run(&mut self, start: PendingStart) {
        let file = start.run.file;
        // Another run of a sequence that had errors would only repeat them.
        if self.files_with_errors.contains(&file) {
            return;
        }
        let engine = match self
            .engines
            .choose(start.engine, start.run.start.as_busy_until())
        {
            Ok(engine) => engine,
            Err(error) => {
                self.errors.push(error.or_at(&start.location));
                return;
            }
        };
        if self.plan.queues.len() <= engine {
            self.plan.queues.resize(engine + 1, Vec::new());
        }
        let problems_before = self.errors.problems_found();
        let (steps, refusals) = start.sequence.commands_with(&start.arguments);
        self.errors.extend(refusals);
        self.simulation.excuse_heap(steps.len() * HEAP_PER_COMMAND);
        self.add_run(engine, steps, start.run);
        if self.errors.problems_found() > problems_before {
            self.files_with_errors.insert(file);
        }
    }
}

/// What the flight needs to know of a directive, to check afterwards that its start was possible.
fn starting_step(
    step: &Command,
    location: &SourceLocation,
    cursor: &Cursor,
    named_engine: Option<usize>,
) -> StartingStep {
    let directive = if step.role == Role::Activate {
        "@ACTIVATE"
    } else {
        "@LOAD"
    };
    // A command is *uncertain* if its time is known only in flight. A step below it that has a
    // fixed time must not turn out to be due first.
    let uncertain_command_above = match cursor.last_uncertain_command {
        Some(index) if has_fixed_time(step) => Some(CommandId {
            queue: cursor.queue,
            index,
        }),
        _ => None,
    };
    StartingStep {
        location: location.clone(),
        text: format!("{directive}({:?})", shown(&step.stem)),
        names_engine: named_engine.is_some(),
        uncertain_command_above,
    }
}
