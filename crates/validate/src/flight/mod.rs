//! The state of a flight: the commands that it is to deliver, and all that has happened so far.
//!
//! A [`Flight`] is plain data, which a checkpoint holds whole. Its fields' stored names and their
//! order must not change. A field that an earlier release did not store has a default.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. *Time
//! zero* is the instant at which the sequences start, after the craft's boot. A *stem* is a
//! command's name without its arguments. A *tag* is the serial number with which a command is sent,
//! and by which the craft reports on it. An *engine* is one of the slots in which the flight code
//! runs a sequence, and has its own queue of commands. In a *chain* of flights, each starts from
//! the saved end of the one before.

mod checks_state;
mod delivery;
mod driver;
mod ending;
mod executions;

use std::collections::BTreeMap;
use std::path::PathBuf;

use flatsat_base::time::Nanos;
use flatsat_formats::date::Date;
use serde::{Deserialize, Serialize};

use self::delivery::RefusedOffer;
use crate::Time;
use crate::chain::ChainState;
use crate::checks::code::CodeCheck;
use crate::checks::effects::EffectCheck;
use crate::checks::guest_faults::GuestFault;
use crate::checks::verifiers::VerifierCheck;
use crate::commands::{CommandId, CommandQueue, Execution, TrackedCommand};
use crate::mission::Mission;
use crate::plan::{EngineRun, Plan, PlannedCommand};
use crate::report::{Unchecked, Warning};
use crate::rules::RuleChecker;
use crate::setup::SharedSetup;
use crate::starting_state::StartingValues;

/// The most warnings that are kept for the report. Further ones are only counted.
const MAX_WARNINGS: usize = 10_000;

/// Whether a flight has been cut short.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FlightOutcome {
    /// Nothing has cut the flight short so far.
    Flown,
    /// The user has stopped the flight.
    Interrupted,
    /// A halt, a breakpoint, a failed assertion or a limit has ended the flight, for this reason.
    Stopped(String),
}

/// A flight of sequences. It delivers their commands as the craft runs, and applies the rules.
#[derive(Clone, Serialize, Deserialize)]
pub struct Flight {
    /// How the craft takes commands, as its script has stated.
    pub(crate) mission: Mission,
    /// Where the craft's scripts leave their reports on commands.
    #[serde(skip)]
    setup: SharedSetup,
    /// What a later flight needs in order to go on from a checkpoint of this one.
    #[serde(rename = "legacy")]
    pub(crate) chain: ChainState,
    /// How long to fly, if the user has said.
    pub(crate) duration: Option<Nanos>,
    /// The flight's end is to be saved for a next flight.
    #[serde(default)]
    pub(crate) is_handed_on: bool,
    /// Whether every change of device state is kept for the report.
    pub(crate) logs_changes: bool,
    /// The values that variables are set to at time zero.
    #[serde(rename = "state", default)]
    pub(crate) starting_values: StartingValues,
    /// The devices' other variables, with the values that they had at time zero.
    #[serde(rename = "defaults", default)]
    pub(crate) default_values: StartingValues,
    /// The craft has gone back to before its starting values were set, so they must be set again.
    #[serde(rename = "is_state_undone", default)]
    needs_starting_values_again: bool,
    /// How many commands the previous flight of a chain has left on board.
    #[serde(default)]
    pub(crate) inherited_commands: usize,
    /// When the latest injected fault so far was due.
    #[serde(default)]
    last_fault: Time,
    /// How many events (calls for a later time) the scripts had set when the flight was ready.
    #[serde(default)]
    pub(crate) script_events: usize,
    /// The start of some sequence waits for a completion.
    #[serde(rename = "has_gates", default)]
    has_starts_that_wait: bool,
    /// The date of time zero.
    pub(crate) start: Date,
    /// The files of the sequences, which commands refer to by index.
    pub(crate) files: Vec<PathBuf>,
    /// The immediate commands, followed by the commands of each sequence engine.
    pub(crate) queues: Vec<CommandQueue>,
    /// Each run of a sequence on an engine.
    #[serde(default)]
    pub(crate) engine_runs: Vec<EngineRun>,
    /// For each queue, the latest times at which the craft had no room for its next command.
    #[serde(rename = "offers")]
    refused_offers: Vec<Vec<RefusedOffer>>,
    /// The command that was last delivered with each tag.
    #[serde(rename = "tags")]
    commands_by_tag: BTreeMap<u32, CommandId>,
    /// The first execution of each command, in time order.
    pub(crate) executions: Vec<Execution>,
    /// For each stem, the positions of its commands among the executions.
    #[serde(skip)]
    executions_by_stem: BTreeMap<String, Vec<usize>>,
    /// Each execution of a command after its first.
    #[serde(rename = "repeats", default)]
    pub(crate) repeated_executions: Vec<Execution>,
    #[serde(rename = "judge")]
    pub(crate) checker: RuleChecker,
    /// The check that commands bring about the states that the craft's script declares for them.
    #[serde(default)]
    pub(crate) effects: EffectCheck,
    /// The check that telemetry shows what the XTCE dictionary expects after each command.
    #[serde(default)]
    pub(crate) verifiers: VerifierCheck,
    /// The check that no instruction in memory is overwritten.
    #[serde(default)]
    pub(crate) code: CodeCheck,
    /// The flight code's mistakes, such as illegal instructions.
    #[serde(default)]
    pub(crate) guest_faults: Vec<GuestFault>,
    pub(crate) warnings: Vec<Warning>,
    /// How many further warnings there were.
    pub(crate) unlisted_warnings: usize,
    /// In a chain of flights: the rules that could not be applied, or that were applied without
    /// knowing what happened in the earlier flights.
    #[serde(rename = "unchecked", default)]
    pub(crate) unchecked_rules: Vec<Unchecked>,
    /// Whether a checkpoint of the flight is one to resume from. It is `None` in checkpoints from
    /// Flatsat's first release, which did not record this.
    #[serde(rename = "is_progress", default)]
    pub(crate) is_for_resuming: Option<bool>,
    /// The time up to which the flight has taken in what happened.
    pub(crate) now: Time,
    pub(crate) outcome: FlightOutcome,
}

impl Flight {
    pub(crate) fn new(
        setup: SharedSetup,
        mission: Mission,
        plan: Plan,
        checker: RuleChecker,
        chain: ChainState,
    ) -> Self {
        let has_starts_that_wait = plan
            .queues
            .iter()
            .flatten()
            .any(|command| command.gated.is_some());
        Self {
            mission,
            setup,
            chain,
            duration: None,
            is_handed_on: false,
            logs_changes: false,
            starting_values: Vec::new(),
            default_values: Vec::new(),
            needs_starting_values_again: false,
            inherited_commands: 0,
            last_fault: 0,
            script_events: 0,
            has_starts_that_wait,
            start: plan.start,
            files: plan.files,
            refused_offers: vec![Vec::new(); plan.queues.len()],
            queues: plan.queues.into_iter().map(CommandQueue::new).collect(),
            engine_runs: plan.engine_runs,
            commands_by_tag: BTreeMap::new(),
            executions: Vec::new(),
            executions_by_stem: BTreeMap::new(),
            repeated_executions: Vec::new(),
            checker,
            effects: EffectCheck::default(),
            verifiers: plan.verifiers,
            code: CodeCheck::default(),
            guest_faults: Vec::new(),
            warnings: Vec::new(),
            unlisted_warnings: 0,
            unchecked_rules: Vec::new(),
            is_for_resuming: Some(false),
            now: Time::MIN,
            outcome: FlightOutcome::Flown,
        }
    }

    /// Fills in what a checkpoint does not hold.
    pub(crate) fn complete_after_restore(&mut self, setup: SharedSetup) {
        self.setup = setup;
        self.rebuild_index_of_executions();
        // A checkpoint of the first release lacks the spans of time in which conditions held.
        self.checker.restore_spans();
        // The variables that `unchanged_for` times are gathered from every list of effects.
        let first_list = 0;
        self.effects.note_timed_variables(first_list);
    }

    pub(crate) fn command(&self, id: CommandId) -> &TrackedCommand {
        &self.queues[id.queue].commands[id.index]
    }

    /// All the commands, queue by queue.
    pub(crate) fn commands(&self) -> impl Iterator<Item = (CommandId, &TrackedCommand)> {
        self.queues.iter().enumerate().flat_map(|(number, queue)| {
            let numbered = queue.commands.iter().enumerate();
            numbered.map(move |(index, command)| {
                (
                    CommandId {
                        queue: number,
                        index,
                    },
                    command,
                )
            })
        })
    }

    /// Whether a command and all before it have been executed, given up or cancelled.
    pub(crate) fn is_settled(&self, id: CommandId) -> bool {
        id.index < self.queues[id.queue].settled
    }

    /// The name of a command's sequence, as reports show it.
    pub(crate) fn file_of(&self, command: &PlannedCommand) -> String {
        self.files[command.file].display().to_string()
    }

    /// A command's `file:line`.
    pub(crate) fn line_of(&self, command: &PlannedCommand) -> String {
        format!("{}:{}", self.file_of(command), command.line)
    }

    pub(crate) fn warn(&mut self, warning: Warning) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        } else {
            self.unlisted_warnings += 1;
        }
    }
}
