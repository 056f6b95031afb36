//! The planner's main loop. It goes through the steps of each sequence that was given, and then
//! through the sequences that those start, the earliest first.
//!
//! A *step* is a line of a sequence: a command, a note, or a *directive* that loads or starts
//! another sequence. A *run* is one pass through a sequence, which may be started many times.
//!
//! The planner turns sequences into queues of timed commands before the flight. An *engine* is one
//! of the slots in which the flight code runs a sequence, and has its own queue of commands. A
//! queue's *anchor* is the last completion that one of its commands has waited for. An *effect* is
//! a state that the craft's script says a command must bring about, such as an open shutter.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use flatsat_base::{Result, SourceLocation};
use flatsat_executive::Simulation;
use flatsat_formats::dictionary::Dictionary;
use flatsat_formats::sequence::{Command, Role, Timing};

use super::engines::{BusyUntil, EngineRun, Engines, GatedTime, StartingStep};
use super::library::Library;
use super::limits::{PlanErrors, StartedSequences};
use super::reading::Sequences;
use super::starting::{LoadedSequence, PendingStart, unawaited_start_error};
use super::timing::{Epoch, StepTime};
use super::{Plan, TimeOrigin};
use crate::FlightSpec;
use crate::checks::effects::EffectCheck;
use crate::checks::verifiers::VerifierCheck;
use crate::mission::Mission;

pub(super) struct Planner<'a> {
    pub spec: &'a FlightSpec,
    pub dictionary: &'a Dictionary,
    pub mission: &'a Mission,
    pub effects: &'a mut EffectCheck,
    pub simulation: &'a mut Simulation,
    pub library: Library,
    pub errors: PlanErrors,
    pub plan: Plan,
    pub engines: Engines,
    /// The sequences that steps have started and that are still to be planned. The key is the
    /// earliest time of the start, and then a count that keeps equal times in order.
    pub pending_starts: BTreeMap<(i128, usize), PendingStart>,
    pub started: StartedSequences,
    /// The files of the started sequences that had errors. Another run would only repeat those.
    pub files_with_errors: BTreeSet<usize>,
}

/// One run of a sequence.
pub(super) struct SequenceRun {
    /// The sequence, as an index into the plan's files.
    pub file: usize,
    pub start: StepTime,
    /// 0 for a sequence that was given, 1 for a sequence that it starts, and so on.
    pub depth: usize,
    pub epoch: Epoch,
    /// `None` for a sequence that was given.
    pub started_by: Option<StartingStep>,
}

/// How far the planning of one run has come.
pub(super) struct Cursor {
    pub queue: usize,
    /// The time of the last timed step, from which a relative time counts.
    pub previous: StepTime,
    /// Whether that step is a command. Any other step is complete as soon as it is due, and so is
    /// the start of the sequence.
    pub previous_is_command: bool,
    /// The earliest time by which all the timed steps so far can be due.
    pub latest_step: i128,
    /// The earliest time by which all the timed directives so far can be due.
    pub latest_directive: i128,
    /// The time of the last timed step that is not a command.
    pub last_non_command: Option<GatedTime>,
    /// The position in the queue of the run's last command, once one of its commands has a time
    /// that is known only in flight.
    pub last_uncertain_command: Option<usize>,
    /// The sequences that the run has loaded and may start later, by their files.
    pub loaded: BTreeMap<PathBuf, LoadedSequence>,
    /// A step that starts a sequence on the last command's completion, as long as no command waits
    /// for that completion too.
    pub unawaited_start: Option<SourceLocation>,
}

impl Cursor {
    fn new(queue: usize, start: StepTime) -> Self {
        Self {
            queue,
            previous: start,
            previous_is_command: false,
            latest_step: i128::MIN,
            latest_directive: i128::MIN,
            last_non_command: None,
            last_uncertain_command: None,
            loaded: BTreeMap::new(),
            unawaited_start: None,
        }
    }
}

/// Checks, times and encodes every command, and adds each command's effects to `effects`. It fails
/// with all that is wrong with all the sequences at once.
pub fn make(
    spec: &FlightSpec,
    sequences: Sequences,
    dictionary: &Dictionary,
    mission: &Mission,
    effects: &mut EffectCheck,
    simulation: &mut Simulation,
) -> Result<Plan> {
    let mut planner = Planner {
        spec,
        dictionary,
        mission,
        effects,
        simulation,
        library: Library::open(&spec.library)?,
        errors: PlanErrors::new(sequences.errors),
        plan: Plan {
            start: sequences.start,
            files: spec.sequences.clone(),
            // Queue 0 is for the immediate commands, and each given sequence has the next.
            queues: vec![Vec::new(); 1 + spec.sequences.len()],
            engine_runs: Vec::new(),
            verifiers: VerifierCheck::default(),
        },
        engines: Engines::new(mission.engines),
        pending_starts: BTreeMap::new(),
        started: StartedSequences::default(),
        files_with_errors: BTreeSet::new(),
    };
    for (file, sequence) in sequences.sequences.into_iter().enumerate() {
        let run = SequenceRun {
            file,
            start: StepTime::at(sequence.start.since(sequences.start)),
            depth: 0,
            epoch: spec.epoch.map_or(Epoch::Missing, Epoch::Date),
            started_by: None,
        };
        let engine = file + 1;
        planner.add_run(engine, sequence.steps, run);
    }
    while !planner.errors.should_stop()
        && let Some((_, start)) = planner.pending_starts.pop_first()
    {
        planner.add_started_run(start);
    }
    planner.errors.into_result(&planner.plan.files)?;
    Ok(planner.plan)
}

impl Planner<'_> {
    /// Plans all the steps of one run of a sequence on an engine.
    pub fn add_run(&mut self, engine: usize, steps: Vec<Command>, run: SequenceRun) {
        let first_command = self.plan.queues[engine].len();
        let mut cursor = Cursor::new(engine, run.start);
        // A started sequence's immediate commands share its queue. They go first, so that they do
        // not wait behind its timed steps.
        let (immediate_steps, timed_steps): (Vec<_>, Vec<_>) = steps
            .into_iter()
            .partition(|step| step.time == Timing::Immediate);
        for step in immediate_steps.into_iter().chain(timed_steps) {
            if self.errors.should_stop() {
                return;
            }
            self.add_step(&step, &mut cursor, &run);
        }
        if let Some(location) = cursor.unawaited_start {
            self.errors.push(unawaited_start_error(&location));
        }
        self.plan.engine_runs.push(EngineRun {
            engine,
            commands: first_command..self.plan.queues[engine].len(),
            start: run.start.as_gated_time(),
            last_non_command: cursor.last_non_command,
            started_by: run.started_by,
        });
    }

    fn add_step(&mut self, step: &Command, cursor: &mut Cursor, run: &SequenceRun) {
        let location = SourceLocation {
            file: self.plan.files[run.file].clone(),
            line: step.line,
        };
        let time = match self.time_of_step(step, cursor, run) {
            Ok(time) => time,
            // The step is planned all the same, so that it causes no errors in later steps.
            Err(error) => {
                self.errors.push(error.or_at(&location));
                cursor.previous
            }
        };
        let is_immediate = step.time == Timing::Immediate;
        let added = match step.role {
            Role::Command if is_immediate && run.depth == 0 => {
                self.add_immediate_command(step, run)
            }
            Role::Command => self.add_sequenced_command(step, time, cursor, run),
            Role::Note => Ok(()),
            Role::Activate | Role::Load => self.add_directive(step, time, cursor, run, &location),
        };
        if let Err(error) = added {
            self.errors.push(error.or_at(&location));
        }
        if !is_immediate {
            self.move_past_step(step.role, time, cursor);
        }
    }

    /// Makes a timed step the one from which the next step counts.
    fn move_past_step(&mut self, role: Role, time: StepTime, cursor: &mut Cursor) {
        cursor.previous = time;
        cursor.previous_is_command = role == Role::Command;
        cursor.latest_step = cursor.latest_step.max(time.earliest);
        if role == Role::Command {
            // The completion that this command has waited for is now the queue's anchor.
            if time.origin == TimeOrigin::Completion {
                cursor.previous.origin = TimeOrigin::Anchor;
            }
            return;
        }
        // A sequence keeps its engine until its last step, even if that is not a command.
        let busy = BusyUntil {
            is_uncertain: time.is_uncertain() || cursor.last_uncertain_command.is_some(),
            earliest: time.earliest,
        };
        self.engines.occupy(cursor.queue, busy);
        // The time is restated so that it has a meaning outside this queue.
        cursor.last_non_command = Some(self.as_gate(cursor.queue, time).as_gated_time());
        if role != Role::Note {
            cursor.latest_directive = cursor.latest_directive.max(time.earliest);
        }
    }
}
