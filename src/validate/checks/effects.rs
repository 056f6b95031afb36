//! `COMMAND_NO_EFFECT`: the states that a craft declares for its commands, and whether each comes about in time.
//!
//! Each variable that an effect names has one monitor for the whole flight. The conditions themselves are evaluated
//! here, and only from a command's execution until they hold.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use parking_lot::Mutex;
use rhai::{Array, Dynamic, Engine, FnPtr, Map, NativeCallContext};
use serde::{Deserialize, Serialize};

use crate::error::refuse;
use crate::executive::monitors::{Action, Condition, Evaluation, Input, MonitorId, Reading, Sighting, Trigger};
use crate::executive::{Callback, Fields, Host, Outcome, World, duration_with_unit, from_json, place_of};
use crate::formats::dictionary::Dictionary;
use crate::kernel::time::Nanos;
use crate::validate::flight::CommandId;
use crate::validate::judge::{quantity, rounded};
use crate::validate::report::Seconds;
use crate::validate::{Desk, Time};
use crate::{Error, Place, Result};

/// One call of `command_effect`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Declaration {
    stem: String,
    /// From a command's arguments to its effects. `None` where its execution is all that it does.
    function: Option<Callback>,
    place: Option<Place>,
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
    /// With the rest of a sentence that begins with the command's stem.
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
    variables: Vec<Input>,
    /// The position of each of those, by its path in full.
    positions: BTreeMap<String, usize>,
    monitors: BTreeMap<MonitorId, usize>,
    /// For each variable that has its monitor.
    readings: Vec<Reading>,
    pub verifications: Vec<Verification>,
    /// The positions of those that are awaited.
    awaited: Vec<(usize, Evaluation)>,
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

pub fn register(engine: &mut Engine, host: &Arc<Host>, desk: &Arc<Mutex<Desk>>) {
    let (host, desk) = (host.clone(), desk.clone());
    let declare = move |context: NativeCallContext, stem: &str, function: Option<FnPtr>| -> Outcome {
        if host.has_pilot() {
            refuse!("effects are declared before the flight begins");
        }
        let function = function.map(|function| Callback::new(&host, &context, function, 1)).transpose()?;
        desk.lock().effects.push(Declaration { stem: stem.into(), function, place: place_of(&context) });
        Ok(())
    };
    let without_function = declare.clone();
    engine.register_fn("command_effect", move |context: NativeCallContext, stem: &str| {
        without_function(context, stem, None)
    });
    engine.register_fn("command_effect", move |context: NativeCallContext, stem: &str, function: FnPtr| {
        declare(context, stem, Some(function))
    });
}

impl Effects {
    pub fn new(declarations: Vec<Declaration>, is_for_saved_craft: bool) -> Self {
        Self { declarations, is_for_saved_craft, ..Self::default() }
    }

    /// An error for each declaration whose stem the dictionary lacks.
    pub fn check(&self, dictionary: &Dictionary) -> Vec<Error> {
        let unknown = |declaration: &Declaration| {
            let is_known = dictionary.stems().any(|stem| stem == declaration.stem);
            let error = (!is_known).then(|| Error::unknown("stem", &declaration.stem, dictionary.stems()))?;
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
        let declared = Vec::from_iter(self.declarations.iter().filter(|declaration| declaration.stem == stem));
        if declared.is_empty() {
            return Ok(None);
        }
        let key = format!("{stem} {}", serde_json::json!(arguments));
        if let Some(&position) = self.planned.get(&key) {
            return Ok(Some(position));
        }
        let mut list = Vec::new();
        for function in declared.into_iter().filter_map(|declaration| declaration.function.as_ref()) {
            let given = match function.call(None, [from_json(arguments)?]) {
                Err(_) if self.is_for_saved_craft => return Ok(None),
                given => given?,
            };
            for effect in given.try_cast_result::<Array>().unwrap_or_else(|single| vec![single]) {
                list.push(Effect::read(effect).map_err(|error| function.blame(error.about(stem)))?);
            }
        }
        for effect in &mut list {
            effect.variables = effect.state.inputs().into_iter().map(|input| self.position_of(input)).collect();
        }
        self.planned.insert(key, self.lists.len());
        self.lists.push(list);
        Ok(Some(self.lists.len() - 1))
    }

    fn position_of(&mut self, input: Input) -> usize {
        *self.positions.entry(input.variable.clone()).or_insert_with(|| {
            self.variables.push(input);
            self.variables.len() - 1
        })
    }

    /// Starts a monitor on each variable that has none yet.
    pub fn watch(&mut self, world: &mut World) -> Result<()> {
        for position in self.readings.len()..self.variables.len() {
            let input = &self.variables[position];
            self.readings.push(reading_of(input, world)?);
            let monitor = world.monitors.add(&mut world.machine, vec![input.clone()], Trigger::Change, Action::Note)?;
            self.monitors.insert(monitor, position);
        }
        Ok(())
    }

    /// Takes in the changes and the executions from before `now`. `zero` is the machine's instant at time zero.
    pub fn advance(
        &mut self,
        sightings: Vec<Sighting>,
        executions: &[Execution],
        zero: Nanos,
        now: Time,
    ) -> Result<()> {
        let mut sightings = sightings.into_iter().peekable();
        let mut executions = executions.iter().peekable();
        loop {
            let next_change = sightings.peek().map_or(Time::MAX, |sighting| sighting.time as Time - zero as Time);
            let next_execution = executions.peek().map_or(Time::MAX, |execution| execution.time);
            let time = next_change.min(next_execution).min(self.next_look(zero));
            if time >= now && sightings.peek().is_none() {
                return Ok(());
            }
            let instant = zero.saturating_add_signed(time);
            while let Some(mut sighting) = sightings.next_if(|sighting| sighting.time == instant) {
                if let Some(&position) = self.monitors.get(&sighting.monitor) {
                    self.readings[position].change(sighting.values.swap_remove(0), sighting.rate, instant);
                }
            }
            // What held before a command of this instant replaced it has been seen.
            self.look(instant, time)?;
            while let Some(execution) = executions.next_if(|execution| execution.time == time) {
                self.expect(execution);
                self.look(instant, time)?;
            }
        }
    }

    /// The next time at which an awaited effect may be settled with no variable changing.
    fn next_look(&self, zero: Nanos) -> Time {
        let of_one = |(position, evaluation): &(usize, Evaluation)| {
            let change = Time::try_from(evaluation.deadline).map_or(Time::MAX, |instant| instant - zero as Time);
            change.min(self.deadline(&self.verifications[*position]))
        };
        self.awaited.iter().map(of_one).min().unwrap_or(Time::MAX)
    }

    fn effect(&self, verification: &Verification) -> &Effect {
        let (list, position) = verification.effect;
        &self.lists[list][position]
    }

    fn deadline(&self, verification: &Verification) -> Time {
        verification.executed + self.effect(verification).within
    }

    fn expect(&mut self, &Execution { time, command, list }: &Execution) {
        let first = self.verifications.len();
        for position in 0..self.lists[list].len() {
            let verification =
                Verification { command, executed: time, effect: (list, position), outcome: None, replaced: None };
            let effect = self.effect(&verification);
            let occupied = effect.occupies.clone();
            self.awaited.push((first + position, Evaluation::new(&effect.state)));
            self.verifications.push(verification);
            let Some(occupied) = occupied else { continue };
            let occupants = self.occupants.entry(occupied).or_default();
            for earlier in occupants.extract_if(.., |occupant| *occupant < first) {
                let earlier = &mut self.verifications[earlier];
                earlier.replaced = Some((time, command));
                earlier.outcome.get_or_insert((time, Fate::Replaced));
            }
            occupants.push(first + position);
        }
        self.awaited.retain(|(position, _)| self.verifications[*position].outcome.is_none());
    }

    /// Settles each awaited effect that holds, or whose time has run out.
    fn look(&mut self, instant: Nanos, time: Time) -> Result<()> {
        for (position, mut evaluation) in std::mem::take(&mut self.awaited) {
            let verification = &self.verifications[position];
            let effect = self.effect(verification);
            let readings = Vec::from_iter(effect.variables.iter().map(|&variable| self.readings[variable].clone()));
            let fate = if evaluation.holds(&readings, instant)? {
                Fate::Seen
            } else if time >= self.deadline(verification) {
                Fate::Missed(self.describe_miss(effect, instant))
            } else {
                self.awaited.push((position, evaluation));
                continue;
            };
            self.verifications[position].outcome = Some((time, fate));
            self.last_settled = time;
        }
        Ok(())
    }

    fn describe_miss(&self, effect: &Effect, instant: Nanos) -> String {
        let state = |&variable: &usize| {
            let Input { path, unit, .. } = &self.variables[variable];
            format!("{path} is {}", quantity(&self.readings[variable].at(instant), unit))
        };
        let states = Vec::from_iter(effect.variables.iter().map(state)).join(", ");
        format!("had not had its effect after {} s: {states}", rounded(&Seconds(effect.within).real().into()))
    }

    /// When each watched variable last changed, by its path in full.
    pub fn last_changes(&self) -> BTreeMap<String, Nanos> {
        let changes = self.variables.iter().zip(&self.readings);
        changes.map(|(input, reading)| (input.variable.clone(), reading.since)).collect()
    }

    /// When the last effect was settled, once none is awaited.
    pub fn settled(&self) -> Option<Time> {
        self.awaited.is_empty().then_some(self.last_settled)
    }

    /// The commands whose effects are still awaited.
    pub fn awaited(&self) -> impl Iterator<Item = CommandId> {
        self.awaited.iter().map(|(position, _)| self.verifications[*position].command)
    }

    /// The verifications of effects that occupy something.
    pub fn of_activities(&self) -> impl Iterator<Item = &Verification> {
        self.verifications.iter().filter(|verification| self.effect(verification).occupies.is_some())
    }

    /// Forgets what happened from `now` on. The timers of an effect that is awaited again start afresh.
    pub fn go_back(&mut self, world: &World, now: Time) -> Result<()> {
        let instant = world.machine.now();
        for (reading, input) in self.readings.iter_mut().zip(&self.variables) {
            if reading.since >= instant {
                *reading = reading_of(input, world)?;
            }
        }
        self.verifications.retain(|verification| verification.executed < now);
        self.awaited.clear();
        self.occupants.clear();
        self.last_settled = 0;
        for (position, verification) in self.verifications.iter_mut().enumerate() {
            verification.outcome.take_if(|(time, _)| *time >= now);
            verification.replaced.take_if(|(time, _)| *time >= now);
            let effect = &self.lists[verification.effect.0][verification.effect.1];
            match verification.outcome {
                Some((time, _)) => self.last_settled = self.last_settled.max(time),
                None => self.awaited.push((position, Evaluation::due_at(&effect.state, instant))),
            }
            if let (Some(occupied), None) = (&effect.occupies, verification.replaced) {
                self.occupants.entry(occupied.clone()).or_default().push(position);
            }
        }
        Ok(())
    }
}

/// A variable as the craft has it. One that stands still is taken to have always done so, since `unchanged_for` in an
/// effect must not show a change that nobody saw.
fn reading_of(input: &Input, world: &World) -> Result<Reading> {
    let handle = input.handle(&world.machine)?;
    let rate = world.machine.rate(handle);
    Ok(Reading::new(world.machine.peek(handle), rate, if rate == 0.0 { 0 } else { world.machine.now() }))
}

impl Effect {
    fn read(given: Dynamic) -> Result<Self> {
        let Some(fields) = given.flatten().try_cast::<Map>() else {
            refuse!("an effect is a map with a `state` and the time `within` which it comes about, or a list of those")
        };
        let mut fields = Fields::new(fields, &["state", "within", "occupies"])?;
        let state = Fields::needed("state", fields.get("state", "a condition")?)?;
        let within = Fields::needed("within", fields.read("within", |time| duration_with_unit(&time))?)?;
        Ok(Self { state, within: within as Time, occupies: fields.text("occupies")?, variables: Vec::new() })
    }
}
