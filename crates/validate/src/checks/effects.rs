//! `COMMAND_NO_EFFECT`: the states that a craft declares for its commands, and whether each comes about in time.
//!
//! Each variable that an effect names has one monitor for the whole flight. The conditions themselves are evaluated
//! here, and only from a command's execution until they hold.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use rhai::{Array, Dynamic, Engine, FnPtr, Map, NativeCallContext};
use serde::{Deserialize, Serialize};

use super::awaited::Awaited;
use crate::flight::CommandId;
use crate::judge::{quantity, rounded};
use crate::report::Seconds;
use crate::{Desk, Time};
use flatsat_base::refuse;
use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result, SourceLocation};
use flatsat_executive::subscriptions::Monitor;
use flatsat_executive::subscriptions::{
    Action, Condition, Evaluation, MonitorInput, MonitorReport, Reading, SubscriptionId, Trigger,
};
use flatsat_executive::with_simulation;
use flatsat_executive::{
    Callback, Craft, Fields, Simulation, calling_line, duration_with_unit, from_json, with_values,
};
use flatsat_formats::dictionary::Dictionary;
use flatsat_kernel::Value;

/// One call of `command_effect`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Declaration {
    stem: String,
    /// From a command's arguments to its effects. `None` where its execution is all that it does.
    function: Option<Callback>,
    place: Option<SourceLocation>,
}

/// A state that one command must bring about.
#[derive(Clone, Serialize, Deserialize)]
struct Effect {
    state: Condition,
    within: Time,
    /// What the command keeps busy until then. A later command that occupies the same replaces it.
    occupies: Option<String>,
    /// The positions of the state's inputs among the watched variables.
    variables: Vec<usize>,
}

/// What has become of one effect of one executed command.
#[derive(Clone, Serialize, Deserialize)]
pub struct Verification {
    pub command: CommandId,
    pub executed: Time,
    /// The position of the command's list of effects, and of this one in it.
    effect: (usize, usize),
    /// `None` while it is awaited.
    pub outcome: Option<(Time, Fate)>,
    /// When another command took over what this one occupies, and which.
    pub replaced: Option<(Time, CommandId)>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Seen,
    Replaced,
    /// It did not come about. The text is the rest of a sentence that begins with the command's stem.
    Missed(String),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Effects {
    declarations: Vec<Declaration>,
    /// The craft is another release's, and may lack a variable that a declaration names. Such a command has no effect
    /// declared.
    is_for_saved_craft: bool,
    /// The effects of each distinct command.
    lists: Vec<Vec<Effect>>,
    /// The position of each list, by its command's stem and arguments.
    #[serde(skip)]
    planned: HashMap<String, usize>,
    variables: Vec<MonitorInput>,
    /// The position of each of those, by its path in full.
    positions: BTreeMap<String, usize>,
    monitors: BTreeMap<SubscriptionId, usize>,
    /// For each variable that has its monitor.
    readings: Vec<Reading>,
    pub verifications: Vec<Verification>,
    awaited: Awaited,
    /// How each verification stood before each look at it. It is kept while the craft has history.
    #[serde(skip)]
    past: Vec<(Time, usize, Evaluation)>,
    /// The verifications of the last command that occupied each thing.
    occupants: BTreeMap<String, Vec<usize>>,
    /// How many of the flight's executions have been taken in.
    pub executions_taken: usize,
    /// When the last effect was seen, replaced or missed.
    last_settled: Time,
}

/// An executed command, with the position of its list of effects.
pub struct Execution {
    pub time: Time,
    pub command: CommandId,
    pub list: usize,
}

pub fn register(engine: &mut Engine, desk: &Arc<Mutex<Desk>>) {
    let desk = desk.clone();
    let declare = move |context: NativeCallContext, stem: &str, function: Option<FnPtr>| {
        with_simulation(|simulation| {
            if simulation.has_flight() {
                refuse!("effects are declared before the flight begins");
            }
            let function = function
                .map(|function| Callback::new(simulation, &context, function, 1))
                .transpose()?;
            desk.lock().effects.push(Declaration {
                stem: stem.into(),
                function,
                place: calling_line(&context),
            });
            Ok(())
        })
    };
    let without_function = declare.clone();
    engine.register_fn(
        "command_effect",
        move |context: NativeCallContext, stem: &str| without_function(context, stem, None),
    );
    engine.register_fn(
        "command_effect",
        move |context: NativeCallContext, stem: &str, function: FnPtr| {
            declare(context, stem, Some(function))
        },
    );
}

impl Effects {
    pub fn new(declarations: Vec<Declaration>, is_for_saved_craft: bool) -> Self {
        Self {
            declarations,
            is_for_saved_craft,
            ..Self::default()
        }
    }

    /// An error for each declaration whose stem the dictionary lacks.
    pub fn check(&self, dictionary: &Dictionary) -> Vec<Error> {
        let unknown = |declaration: &Declaration| {
            let is_known = dictionary.stems().any(|stem| stem == declaration.stem);
            let error = (!is_known)
                .then(|| Error::unknown("stem", &declaration.stem, dictionary.stems()))?;
            Some(declaration.place.iter().fold(error, Error::or_at))
        };
        self.declarations.iter().filter_map(unknown).collect()
    }

    /// Works out a command's effects, and gives the position of their list. `None` if none are declared.
    pub fn plan(
        &mut self,
        stem: &str,
        arguments: &serde_json::Map<String, serde_json::Value>,
    ) -> Result<Option<usize>> {
        let declared = Vec::from_iter(
            self.declarations
                .iter()
                .filter(|declaration| declaration.stem == stem),
        );
        if declared.is_empty() {
            return Ok(None);
        }
        let key = format!("{stem} {}", serde_json::json!(arguments));
        if let Some(&position) = self.planned.get(&key) {
            return Ok(Some(position));
        }
        let mut list = Vec::new();
        for function in declared
            .into_iter()
            .filter_map(|declaration| declaration.function.as_ref())
        {
            let given = match function.call(None, [from_json(arguments)?]) {
                Err(_) if self.is_for_saved_craft => return Ok(None),
                given => given?,
            };
            for effect in given
                .try_cast_result::<Array>()
                .unwrap_or_else(|single| vec![single])
            {
                list.push(Effect::read(effect).map_err(|error| function.blame(error.about(stem)))?);
            }
        }
        for effect in &mut list {
            effect.variables = effect
                .state
                .inputs()
                .into_iter()
                .map(|input| self.position_of(input))
                .collect();
        }
        self.planned.insert(key, self.lists.len());
        self.lists.push(list);
        Ok(Some(self.lists.len() - 1))
    }

    fn position_of(&mut self, input: MonitorInput) -> usize {
        *self
            .positions
            .entry(input.variable.clone())
            .or_insert_with(|| {
                self.variables.push(input);
                self.variables.len() - 1
            })
    }

    /// Starts a monitor on each variable that has none yet.
    pub fn watch(&mut self, craft: &mut Craft) -> Result<()> {
        for position in self.readings.len()..self.variables.len() {
            let input = &self.variables[position];
            self.readings.push(reading_of(input, craft)?);
            let monitor = craft.subscribe(Monitor::new(
                vec![input.clone()],
                Trigger::Change,
                Action::Report,
            ))?;
            self.monitors.insert(monitor, position);
        }
        Ok(())
    }

    /// Takes in the changes and the executions from before `now`.
    pub fn advance(
        &mut self,
        simulation: &mut Simulation,
        sightings: Vec<MonitorReport>,
        executions: &[Execution],
        now: Time,
    ) -> Result<()> {
        let mut sightings = sightings.into_iter().peekable();
        let mut executions = executions.iter().peekable();
        loop {
            let next_change = sightings
                .peek()
                .map_or(Time::MAX, |sighting| simulation.since_zero(sighting.time));
            let next_execution = executions
                .peek()
                .map_or(Time::MAX, |execution| execution.time);
            let time = next_change
                .min(next_execution)
                .min(self.awaited.next_look());
            if time >= now && sightings.peek().is_none() {
                return Ok(());
            }
            let instant = simulation.zero().saturating_add_signed(time);
            let mut due = BTreeSet::from_iter(self.awaited.due_by(time));
            while let Some(mut sighting) = sightings.next_if(|sighting| sighting.time == instant) {
                if let Some(&variable) = self.monitors.get(&sighting.monitor) {
                    self.readings[variable].change(
                        sighting.values.swap_remove(0),
                        sighting.rate,
                        instant,
                    );
                    due.extend(self.awaited.readers_of(variable));
                }
            }
            // What held before a command of this instant replaced it has been seen.
            for position in due {
                self.look(simulation, position, time)?;
            }
            while let Some(execution) = executions.next_if(|execution| execution.time == time) {
                for position in self.expect(execution) {
                    self.look(simulation, position, time)?;
                }
            }
        }
    }

    fn effect(&self, verification: &Verification) -> &Effect {
        let (list, position) = verification.effect;
        &self.lists[list][position]
    }

    fn deadline(&self, verification: &Verification) -> Time {
        verification.executed + self.effect(verification).within
    }

    /// Gives the positions of the command's verifications.
    fn expect(
        &mut self,
        &Execution {
            time,
            command,
            list,
        }: &Execution,
    ) -> Range<usize> {
        let first = self.verifications.len();
        for (position, effect) in self.lists[list].iter().enumerate() {
            let verification = Verification {
                command,
                executed: time,
                effect: (list, position),
                outcome: None,
                replaced: None,
            };
            self.awaited.add(
                first + position,
                &effect.variables,
                Evaluation::new(&effect.state),
                time,
            );
            self.verifications.push(verification);
            let Some(occupied) = &effect.occupies else {
                continue;
            };
            let occupants = self.occupants.entry(occupied.clone()).or_default();
            for occupant in occupants.extract_if(.., |occupant| *occupant < first) {
                let earlier = &mut self.verifications[occupant];
                earlier.replaced = Some((time, command));
                earlier.outcome.get_or_insert((time, Fate::Replaced));
                self.past.extend(
                    self.awaited
                        .remove(occupant)
                        .map(|evaluation| (time, occupant, evaluation)),
                );
            }
            occupants.push(first + position);
        }
        first..self.verifications.len()
    }

    /// Settles an awaited effect if it holds, or its time has run out.
    fn look(&mut self, simulation: &Simulation, position: usize, time: Time) -> Result<()> {
        let Some(mut evaluation) = self.awaited.remove(position) else {
            return Ok(());
        };
        self.past.push((time, position, evaluation.clone()));
        let instant = simulation.zero().saturating_add_signed(time);
        let verification = &self.verifications[position];
        let deadline = self.deadline(verification);
        let effect = &self.lists[verification.effect.0][verification.effect.1];
        let readings = Vec::from_iter(
            effect
                .variables
                .iter()
                .map(|&variable| self.readings[variable].clone()),
        );
        // The craft has run on since, so a test must see the readings and not the craft.
        let peek = |path: &str| -> Result<Value> {
            let is_named = |&&variable: &&usize| {
                [
                    &self.variables[variable].path,
                    &self.variables[variable].variable,
                ]
                .map(String::as_str)
                .contains(&path)
            };
            let Some(&variable) = effect.variables.iter().find(is_named) else {
                refuse!(
                    "an effect's `test` can peek only at the variables that it lists, and `{path}` is none"
                )
            };
            Ok(self.readings[variable].at(instant))
        };
        let fate = if with_values(&*simulation.console, &|| instant, &peek, || {
            evaluation.holds(&readings, instant)
        })? {
            Fate::Seen
        } else if time >= deadline {
            Fate::Missed(self.describe_miss(effect, instant))
        } else {
            let change = Time::try_from(evaluation.deadline)
                .map_or(Time::MAX, |_| simulation.since_zero(evaluation.deadline));
            self.awaited.add(
                position,
                &effect.variables,
                evaluation,
                change.min(deadline),
            );
            return Ok(());
        };
        self.verifications[position].outcome = Some((time, fate));
        self.last_settled = time;
        Ok(())
    }

    /// For a craft that cannot go back.
    pub fn forget_past(&mut self) {
        self.past.clear();
    }

    fn describe_miss(&self, effect: &Effect, instant: Nanos) -> String {
        let state = |&variable: &usize| {
            let MonitorInput { path, unit, .. } = &self.variables[variable];
            format!(
                "{path} is {}",
                quantity(&self.readings[variable].at(instant), unit)
            )
        };
        let states = Vec::from_iter(effect.variables.iter().map(state)).join(", ");
        format!(
            "had not had its effect after {} s: {states}",
            rounded(&Seconds(effect.within).real().into())
        )
    }

    /// When each watched variable last changed, by its path in full.
    pub fn last_changes(&self) -> BTreeMap<String, Nanos> {
        let changes = self.variables.iter().zip(&self.readings);
        changes
            .map(|(input, reading)| (input.variable.clone(), reading.since))
            .collect()
    }

    /// When the last effect was settled, once none is awaited.
    pub fn settled(&self) -> Option<Time> {
        self.awaited.is_empty().then_some(self.last_settled)
    }

    /// The commands whose effects are still awaited.
    pub fn awaited(&self) -> impl Iterator<Item = CommandId> {
        self.awaited
            .positions()
            .map(|position| self.verifications[position].command)
    }

    /// The verifications of effects that occupy something.
    pub fn of_activities(&self) -> impl Iterator<Item = &Verification> {
        self.verifications
            .iter()
            .filter(|verification| self.effect(verification).occupies.is_some())
    }

    /// Forgets what happened from `now` on.
    pub fn go_back(&mut self, craft: &Craft, now: Time) -> Result<()> {
        let instant = craft.machine.now();
        for (reading, input) in self.readings.iter_mut().zip(&self.variables) {
            if reading.since >= instant {
                *reading = reading_of(input, craft)?;
            }
        }
        self.verifications
            .retain(|verification| verification.executed < now);
        let mut evaluations = std::mem::take(&mut self.awaited).into_evaluations();
        while let Some((_, position, evaluation)) = self.past.pop_if(|(time, ..)| *time >= now) {
            evaluations.insert(position, evaluation);
        }
        self.occupants.clear();
        self.last_settled = 0;
        for (position, verification) in self.verifications.iter_mut().enumerate() {
            verification.outcome.take_if(|(time, _)| *time >= now);
            verification.replaced.take_if(|(time, _)| *time >= now);
            let effect = &self.lists[verification.effect.0][verification.effect.1];
            match verification.outcome {
                Some((time, _)) => self.last_settled = self.last_settled.max(time),
                None => {
                    let evaluation = evaluations
                        .remove(&position)
                        .unwrap_or_else(|| Evaluation::new(&effect.state));
                    self.awaited
                        .add(position, &effect.variables, evaluation, now);
                }
            }
            if let (Some(occupied), None) = (&effect.occupies, verification.replaced) {
                self.occupants
                    .entry(occupied.clone())
                    .or_default()
                    .push(position);
            }
        }
        Ok(())
    }
}

/// A variable as the craft has it. One that stands still is taken to have always done so, since `unchanged_for` in an
/// effect must not show a change that nobody saw.
fn reading_of(input: &MonitorInput, craft: &Craft) -> Result<Reading> {
    let handle = input.handle(&craft.machine)?;
    let rate = craft.machine.rate(handle);
    Ok(Reading::new(
        craft.machine.peek(handle),
        rate,
        if rate == 0.0 { 0 } else { craft.machine.now() },
    ))
}

impl Effect {
    fn read(given: Dynamic) -> Result<Self> {
        let Some(fields) = given.flatten().try_cast::<Map>() else {
            refuse!(
                "an effect is a map with a `state` and the time `within` which it comes about, or a list of those"
            )
        };
        let mut fields = Fields::new(fields, &["state", "within", "occupies"])?;
        let state = Fields::needed("state", fields.get("state", "a condition")?)?;
        let within = Fields::needed(
            "within",
            fields.read("within", |time| duration_with_unit(&time))?,
        )?;
        Ok(Self {
            state,
            within: within as Time,
            occupies: fields.text("occupies")?,
            variables: Vec::new(),
        })
    }
}
