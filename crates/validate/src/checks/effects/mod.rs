//! The check `COMMAND_NO_EFFECT`: the states that a craft declares for its commands, and whether
//! each comes about in time.
//!
//! A script declares a stem's *effects* with `command_effect`. They are worked out for each command
//! when it is planned. Its execution begins one *verification* for each, which lasts until the
//! state holds, the time runs out, or another command replaces it.
//!
//! Each variable that an effect names has one monitor for the whole flight. The conditions
//! themselves are evaluated here, and only while they are awaited.
//!
//! A *stem* is a command's name without its arguments. A *monitor* watches some of the craft's
//! variables, and reports when they change or meet a condition. A *reading* is a variable's last
//! reported value, with its rate of change.

mod awaited;
mod declaring;
mod replay;
mod verifying;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_executive::Craft;
use flatsat_executive::subscriptions::{
    Action, Condition, Monitor, MonitorInput, Reading, SubscriptionId, Trigger,
};
use serde::{Deserialize, Serialize};

use self::awaited::AwaitedEffects;
pub use self::declaring::{EffectDeclaration, register};
use self::replay::ReplayLog;
use crate::Time;
use crate::commands::{CommandId, Execution};
use crate::stored::stored_as_tuple;

/// A state that one command must bring about.
#[derive(Clone, Serialize, Deserialize)]
struct Effect {
    state: Condition,
    within: Time,
    /// What the command keeps busy until then. A later command that occupies the same replaces it.
    occupies: Option<String>,
    /// The indexes of the state's inputs among the watched variables.
    variables: Vec<usize>,
}

/// Identifies one effect of a planned command.
#[derive(Clone, Copy)]
struct EffectId {
    /// The index of the command's list of effects.
    list: usize,
    /// The position in that list.
    index: usize,
}

stored_as_tuple!(EffectId { list, index });

/// What has become of one effect of one executed command.
#[derive(Clone, Serialize, Deserialize)]
pub struct Verification {
    pub command: CommandId,
    pub executed: Time,
    effect: EffectId,
    /// When and how the verification ended. `None` while the effect is awaited.
    pub outcome: Option<(Time, EffectOutcome)>,
    /// The execution of the command that took over what this one occupies.
    #[serde(rename = "replaced")]
    pub replaced_by: Option<Execution>,
}

/// How a verification has ended.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EffectOutcome {
    Seen,
    Replaced,
    /// The state did not come about. The text is the rest of a sentence that begins with the
    /// command's stem.
    Missed(String),
}

/// The execution of a command that has declared effects.
pub struct ExecutionWithEffects {
    pub execution: Execution,
    /// The index of the command's list of effects.
    pub list: usize,
}

/// A variable as it was when its monitor was started.
#[derive(Clone)]
struct FirstReading {
    instant: Nanos,
    reading: Reading,
}

/// The part of an [`EffectCheck`] that changes as the flight goes on.
#[derive(Clone, Default)]
pub struct EffectState {
    readings: Vec<Reading>,
    verifications: Vec<Verification>,
    awaited: AwaitedEffects,
    occupants: BTreeMap<String, Vec<usize>>,
    executions_taken: usize,
    last_settled: Time,
}

impl EffectState {
    /// The number of items held, from which the memory that they take is estimated.
    pub fn entry_count(&self) -> usize {
        self.readings.len() + self.verifications.len()
    }
}

/// The declared effects of a flight's commands, and their verifications so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct EffectCheck {
    declarations: Vec<EffectDeclaration>,
    /// Whether the craft is one that another release saved, and so may lack a variable that a
    /// declaration names. A command whose declaration then fails is given no effects.
    pub is_for_saved_craft: bool,
    /// The effects of each distinct command.
    lists: Vec<Vec<Effect>>,
    /// The index of each list, by its command's stem and arguments.
    #[serde(skip)]
    lists_by_command: HashMap<String, usize>,
    /// The watched variables, which are all that the effects name.
    variables: Vec<MonitorInput>,
    /// The index of each watched variable, by its full path.
    #[serde(rename = "positions")]
    variables_by_path: BTreeMap<String, usize>,
    /// The index of the variable that each monitor watches.
    monitors: BTreeMap<SubscriptionId, usize>,
    /// The latest reading of each variable that has a monitor.
    readings: Vec<Reading>,
    pub verifications: Vec<Verification>,
    awaited: AwaitedEffects,
    /// By the variable's index. An [`EffectState`] from before a variable was watched has no
    /// reading of it.
    #[serde(skip)]
    first_readings: BTreeMap<usize, FirstReading>,
    /// The indexes of the variables whose last change matters, as an `unchanged_for` names them.
    #[serde(skip)]
    timed_variables: BTreeSet<usize>,
    /// What is needed to judge the effects again when the flight goes back in time.
    #[serde(skip)]
    replay_log: ReplayLog,
    /// For each thing that can be occupied, the verifications of the last command that occupied it.
    occupants: BTreeMap<String, Vec<usize>>,
    /// How many of the flight's executions have been taken in.
    pub executions_taken: usize,
    /// When the last effect was seen, replaced or missed.
    last_settled: Time,
}

impl EffectCheck {
    pub fn new(declarations: Vec<EffectDeclaration>) -> Self {
        Self {
            declarations,
            ..Self::default()
        }
    }

    fn effect(&self, id: EffectId) -> &Effect {
        &self.lists[id.list][id.index]
    }

    /// Starts a monitor on each variable that has none yet.
    pub fn watch_new_variables(&mut self, craft: &mut Craft) -> Result<()> {
        for index in self.readings.len()..self.variables.len() {
            let input = &self.variables[index];
            let reading = read_variable(input, craft)?;
            self.readings.push(reading.clone());
            let instant = craft.machine.now();
            self.first_readings
                .insert(index, FirstReading { instant, reading });
            let monitor = Monitor::new(vec![input.clone()], Trigger::Change, Action::Report);
            self.monitors.insert(craft.subscribe(monitor)?, index);
        }
        Ok(())
    }

    /// When each watched variable last changed, by its full path.
    pub fn last_changes(&self) -> BTreeMap<String, Nanos> {
        let readings = self.variables.iter().zip(&self.readings);
        readings
            .map(|(input, reading)| (input.variable.clone(), reading.since))
            .collect()
    }

    /// When the last verification ended, once no effect is awaited.
    pub fn all_settled_time(&self) -> Option<Time> {
        self.awaited.is_empty().then_some(self.last_settled)
    }

    /// The commands whose effects are still awaited.
    pub fn awaited_commands(&self) -> impl Iterator<Item = CommandId> {
        self.awaited
            .verifications()
            .map(|index| self.verifications[index].command)
    }

    /// The verifications of the effects that occupy something.
    pub fn occupying_verifications(&self) -> impl Iterator<Item = &Verification> {
        self.verifications
            .iter()
            .filter(|verification| self.effect(verification.effect).occupies.is_some())
    }

    pub fn state(&self) -> EffectState {
        EffectState {
            readings: self.readings.clone(),
            verifications: self.verifications.clone(),
            awaited: self.awaited.clone(),
            occupants: self.occupants.clone(),
            executions_taken: self.executions_taken,
            last_settled: self.last_settled,
        }
    }

    /// Puts the check back as it was. The caller must then call [`EffectCheck::begin_replay`].
    pub fn set_state(&mut self, state: EffectState) {
        self.replay_log.later_readings = std::mem::replace(&mut self.readings, state.readings);
        self.verifications = state.verifications;
        self.awaited = state.awaited;
        self.occupants = state.occupants;
        self.executions_taken = state.executions_taken;
        self.last_settled = state.last_settled;
    }
}

/// A variable as the craft has it now. When it last changed is not known. So one that is not
/// drifting counts as unchanged since the craft was created; otherwise `unchanged_for` would report
/// a change that may never have happened.
fn read_variable(input: &MonitorInput, craft: &Craft) -> Result<Reading> {
    let handle = input.present_handle(craft)?;
    let rate = craft.machine.rate(handle);
    let since = if rate == 0.0 { 0 } else { craft.machine.now() };
    Ok(Reading::new(craft.machine.peek(handle), rate, since))
}
