//! The script functions that state flight rules. Each comes down to a condition that must never hold.

use std::sync::Arc;

use parking_lot::Mutex;
use rhai::{Dynamic, Engine, Map, NativeCallContext};
use serde::{Deserialize, Serialize};

use super::checks::{self, NOT_EXECUTED};
use super::{Desk, Time};
use flatsat_base::refuse;
use flatsat_base::{Error, Result, SourceLocation};
use flatsat_executive::subscriptions::{Comparison, Condition, MonitorInput};
use flatsat_executive::with_simulation;
use flatsat_executive::{Fields, Simulation, calling_line, duration_with_unit, paths};
use flatsat_formats::dictionary::Dictionary;

const COMMON_OPTIONS: [&str; 4] = ["message", "show", "blame", "blame_from"];

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// It is broken while the condition holds.
    Never,
    /// The same, for the first of the shown variables going past these.
    Limit { min: Option<f64>, max: Option<f64> },
    /// It is broken if the condition holds when the run ends.
    NotAtEnd,
    /// The same, but only a warning.
    WarnAtEnd,
    /// It is never broken: the craft is not at rest while the condition holds.
    Activity { ends_by_itself: bool },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Rule {
    pub name: String,
    pub form: Form,
    pub broken: Condition,
    /// `{path}` stands for a shown variable's value.
    pub message: Option<String>,
    /// The variables whose values go with a violation.
    pub shown: Vec<MonitorInput>,
    /// The stems that can be to blame; none stands for all.
    pub blame: Vec<String>,
    /// The command to blame is the last one when this became true, not when the violation began.
    pub blame_from: Option<Condition>,
    pub place: Option<SourceLocation>,
    /// How many of the shown variables are those of its state, whose change exercises it. `None` stands for all.
    #[serde(default)]
    pub state_inputs: Option<usize>,
}

impl Rule {
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        std::iter::once(&self.broken).chain(&self.blame_from)
    }

    pub fn can_be_broken(&self) -> bool {
        !matches!(self.form, Form::WarnAtEnd | Form::Activity { .. })
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Rules {
    pub rules: Vec<Rule>,
    /// Each deadline's rule, and how long a command may be due without being executed.
    pub deadlines: Vec<(String, Time)>,
    /// The variables that are device state.
    pub logged: Vec<MonitorInput>,
}

impl Rules {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let of_state = self
            .rules
            .iter()
            .filter(|rule| rule.can_be_broken())
            .map(|rule| &*rule.name);
        of_state
            .chain(self.deadlines.iter().map(|(name, _)| &**name))
            .chain(self.deadlines.is_empty().then_some(NOT_EXECUTED))
            .chain(checks::NAMES)
    }

    /// How many rules and logged variables scripts have added.
    pub fn additions(&self) -> usize {
        self.rules.len() + self.deadlines.len() + self.logged.len()
    }

    /// An error for each stem that a rule blames and the dictionary lacks.
    pub fn check(&self, dictionary: &Dictionary) -> Vec<Error> {
        let blamed = self
            .rules
            .iter()
            .flat_map(|rule| rule.blame.iter().map(move |stem| (rule, stem)));
        let unknown = blamed.filter(|(_, stem)| dictionary.stems().all(|known| known != *stem));
        unknown
            .map(|(rule, stem)| {
                rule.place.iter().fold(
                    Error::unknown("stem", stem, dictionary.stems()),
                    Error::or_at,
                )
            })
            .collect()
    }
}

#[derive(Clone)]
struct Registrar(Arc<Mutex<Desk>>);

impl Registrar {
    fn add(
        &self,
        simulation: &Simulation,
        context: &NativeCallContext,
        name: &str,
        form: Form,
        (state, broken): (&Condition, Condition),
        mut options: Fields,
    ) -> Result<()> {
        if name.trim().is_empty() {
            refuse!("a rule needs a name");
        }
        let mut shown = broken.inputs();
        let message = options.text("message")?;
        let placeholders = message
            .iter()
            .flat_map(|message| message.split('{').skip(1))
            .filter_map(|rest| rest.split_once('}'));
        for path in placeholders
            .map(|(path, _)| path.into())
            .chain(options.read("show", paths)?.unwrap_or_default())
        {
            if shown.iter().all(|input| input.path != path) {
                shown.push(MonitorInput::new(&simulation.craft, &path)?);
            }
        }
        let (blame, blame_from) = (
            options.read("blame", paths)?.unwrap_or_default(),
            options.get("blame_from", "a condition")?,
        );
        let state_inputs = Some(state.inputs().len());
        let place = calling_line(context);
        let rule = Rule {
            name: name.into(),
            form,
            broken,
            message,
            shown,
            blame,
            blame_from,
            place,
            state_inputs,
        };
        self.with_rules(simulation, |rules| rules.rules.push(rule))?;
        self.0
            .lock()
            .rule_imports
            .push(simulation.scripts.outermost_import());
        Ok(())
    }

    fn with_rules(&self, simulation: &Simulation, action: impl FnOnce(&mut Rules)) -> Result<()> {
        let mut desk = self.0.lock();
        if simulation.has_flight() {
            refuse!("rules are stated before the flight begins");
        }
        action(&mut desk.rules);
        Ok(())
    }

    fn limit(
        &self,
        simulation: &Simulation,
        context: &NativeCallContext,
        name: &str,
        path: &str,
        options: Map,
    ) -> Result<()> {
        let mut options = Fields::new(options, &[&COMMON_OPTIONS[..], &["min", "max"]].concat())?;
        let number = |value: Dynamic| {
            let number = value
                .as_float()
                .or(value.as_int().map(|integer| integer as f64));
            number.map_err(|found| Error::new(format!("expected a number, not {found}")))
        };
        let (min, max) = (options.read("min", number)?, options.read("max", number)?);
        let input = MonitorInput::new(&simulation.craft, path)?;
        let beyond = |bound: Option<f64>, side| {
            bound
                .map(|bound| Condition::bound(input.clone(), side, bound.into()))
                .transpose()
        };
        let broken = match (
            beyond(min, Comparison::Below)?,
            beyond(max, Comparison::Above)?,
        ) {
            (Some(below), Some(above)) if min <= max => below.or(above)?,
            (Some(one), None) | (None, Some(one)) => one,
            _ => refuse!("a limit needs `min`, `max`, or both in order"),
        };
        if !broken.can_be(true) {
            refuse!("`{path}` can never pass this limit");
        }
        self.add(
            simulation,
            context,
            name,
            Form::Limit { min, max },
            (&broken, broken.clone()),
            options,
        )
    }
}

pub fn register(engine: &mut Engine, desk: &Arc<Mutex<Desk>>) {
    let registrar = Registrar(desk.clone());
    // Each kind of rule is registered with options, and without.
    macro_rules! rule {
        ($function:literal, $form:expr, |$state:ident $(, $argument:ident: $type:ty)*| $broken:expr) => {
            let own = registrar.clone();
            let add = move |context: NativeCallContext, name: &str, $state: Condition, $($argument: $type,)* options: Map| {
                let state = $state.clone();
                let make_broken = || -> Result<Condition> { $broken };
                with_simulation(|simulation| {
                    own.add(simulation, &context, name, $form, (&state, make_broken()?.able_to_hold()?), Fields::new(options, &COMMON_OPTIONS)?)
                })
            };
            engine.register_fn($function, add.clone());
            engine.register_fn($function, move |context: NativeCallContext, name: &str, $state: Condition, $($argument: $type),*| {
                add(context, name, $state, $($argument,)* Map::new())
            });
        };
    }
    rule!("never", Form::Never, |state| Ok(state));
    rule!("never_while", Form::Never, |state, other: Condition| state
        .and(other));
    rule!(
        "at_least_after",
        Form::Never,
        |state, time: Dynamic, first: Condition| {
            state.and(first.held_for(duration_with_unit(&time)?)?.negated()?)
        }
    );
    rule!("at_most", Form::Never, |state, time: Dynamic| state
        .held_for(duration_with_unit(&time)?));
    rule!("end_state", Form::NotAtEnd, |required| required.negated());
    rule!("warn_at_end", Form::WarnAtEnd, |state| Ok(state));

    let activities = registrar.clone();
    let activity = move |context: NativeCallContext, name: &str, state: Condition, options: Map| {
        with_simulation(|simulation| {
            let mut options = Fields::new(options, &["ends_by_itself", "blame"])?;
            let form = Form::Activity {
                ends_by_itself: options.flag("ends_by_itself")?.unwrap_or(true),
            };
            activities.add(
                simulation,
                &context,
                name,
                form,
                (&state, state.clone().able_to_hold()?),
                options,
            )
        })
    };
    engine.register_fn("activity", activity.clone());
    engine.register_fn(
        "activity",
        move |context: NativeCallContext, name: &str, state: Condition| {
            activity(context, name, state, Map::new())
        },
    );

    let own = registrar.clone();
    engine.register_fn(
        "limit",
        move |context: NativeCallContext, name: &str, path: &str, options: Map| {
            with_simulation(|simulation| own.limit(simulation, &context, name, path, options))
        },
    );
    let own = registrar.clone();
    engine.register_fn("command_deadline", move |name: &str, time: Dynamic| {
        with_simulation(|simulation| {
            let time = duration_with_unit(&time)? as Time;
            own.with_rules(simulation, |rules| {
                rules.deadlines.push((name.into(), time))
            })
        })
    });
    engine.register_fn("log_changes", move |logged: Dynamic| {
        with_simulation(|simulation| {
            let craft = &simulation.craft;
            let inputs = paths(logged)?
                .iter()
                .map(|path| MonitorInput::new(craft, path))
                .collect::<Result<Vec<_>>>()?;
            registrar.with_rules(simulation, |rules| rules.logged.extend(inputs))
        })
    });
}
