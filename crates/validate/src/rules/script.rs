//! The script functions that state flight rules and activities. Each makes a [`Rule`] with one
//! condition.
//!
//! A rule is broken when its condition holds. An *activity* is something that the craft's script
//! declares it to be busy with, such as a slew. It is never a violation, but the flight waits for
//! it to end.

use flatsat_base::{Error, Result, refuse};
use flatsat_executive::subscriptions::{Comparison, Condition, MonitorInput};
use flatsat_executive::{
    Craft, Fields, ScriptResult, Simulation, calling_line, duration_with_unit, paths,
};
use rhai::{Dynamic, Engine, Map, NativeCallContext};

use super::{Deadline, Rule, RuleKind};
use crate::Time;
use crate::setup::{SharedSetup, with_setup};

/// The options that every rule takes.
const COMMON_OPTIONS: [&str; 4] = ["message", "show", "blame", "blame_from"];

/// The parts of a rule that differ from one script function to the next.
struct RuleLogic {
    kind: RuleKind,
    condition: Condition,
    /// How many of the condition's first variables belong to the rule's `state` argument. If none
    /// of them changes, the report says that the flight never exercised the rule.
    state_inputs: usize,
}

impl RuleLogic {
    /// It is an error if the condition can never hold, as the rule would then check nothing.
    fn new(kind: RuleKind, state: &Condition, condition: Condition) -> Result<Self> {
        Ok(Self {
            kind,
            condition: condition.require_can_hold()?,
            state_inputs: state.inputs().len(),
        })
    }
}

fn never(state: Condition) -> Result<RuleLogic> {
    RuleLogic::new(RuleKind::Never, &state, state.clone())
}

fn never_while(state: Condition, other_state: Condition) -> Result<RuleLogic> {
    RuleLogic::new(RuleKind::Never, &state, state.clone().and(other_state)?)
}

/// `state` must not hold until `earlier_state` has held for `time`.
fn at_least_after(state: Condition, time: Dynamic, earlier_state: Condition) -> Result<RuleLogic> {
    let too_soon = earlier_state
        .held_for(duration_with_unit(&time)?)?
        .negated()?;
    RuleLogic::new(RuleKind::Never, &state, state.clone().and(too_soon)?)
}

/// `state` must not hold for longer than `time`.
fn at_most(state: Condition, time: Dynamic) -> Result<RuleLogic> {
    let too_long = state.clone().held_for(duration_with_unit(&time)?)?;
    RuleLogic::new(RuleKind::Never, &state, too_long)
}

fn end_state(required: Condition) -> Result<RuleLogic> {
    RuleLogic::new(RuleKind::NotAtEnd, &required, required.clone().negated()?)
}

fn warn_at_end(state: Condition) -> Result<RuleLogic> {
    RuleLogic::new(RuleKind::WarnAtEnd, &state, state.clone())
}

/// The logic of an activity, and its options, from which the caller reads the remaining ones.
fn activity(state: Condition, options: Map) -> Result<(RuleLogic, Fields)> {
    let mut options = Fields::new(options, &["ends_by_itself", "blame"])?;
    let ends_by_itself = options.flag("ends_by_itself")?.unwrap_or(true);
    let logic = RuleLogic::new(RuleKind::Activity { ends_by_itself }, &state, state.clone())?;
    Ok((logic, options))
}

/// The logic of a limit, and its options, from which the caller reads the remaining ones.
fn limit(craft: &Craft, path: &str, options: Map) -> Result<(RuleLogic, Fields)> {
    let mut options = Fields::new(options, &[&COMMON_OPTIONS[..], &["min", "max"]].concat())?;
    let min = options.read("min", read_number)?;
    let max = options.read("max", read_number)?;
    let input = MonitorInput::new(craft, path)?;
    let beyond = |side, bound: f64| Condition::bound(input.clone(), side, bound.into());
    let below_min = min.map(|min| beyond(Comparison::Below, min)).transpose()?;
    let above_max = max.map(|max| beyond(Comparison::Above, max)).transpose()?;
    let condition = match (below_min, above_max) {
        (Some(below), Some(above)) if min <= max => below.or(above)?,
        (Some(only), None) | (None, Some(only)) => only,
        _ => refuse!("a limit needs `min`, `max`, or both in order"),
    };
    if !condition.can_be(true) {
        refuse!("`{path}` can never pass this limit");
    }
    let logic = RuleLogic {
        kind: RuleKind::Limit { min, max },
        state_inputs: condition.inputs().len(),
        condition,
    };
    Ok((logic, options))
}

pub fn register(engine: &mut Engine, setup: &SharedSetup) {
    /// Registers a function of this file under its own name. In a script it takes the rule's name
    /// before the listed arguments, and may take a map of options after them.
    macro_rules! register_rule {
        ($function:ident($($argument:ident: $type:ty),+)) => {
            let shared = setup.clone();
            let with_options = move |call: NativeCallContext,
                                     name: &str,
                                     $($argument: $type,)+
                                     options: Map| {
                add_rule(&shared, &call, name, |_| {
                    Ok(($function($($argument),+)?, Fields::new(options, &COMMON_OPTIONS)?))
                })
            };
            engine.register_fn(stringify!($function), with_options.clone());
            let plain = move |call: NativeCallContext, name: &str, $($argument: $type),+| {
                with_options(call, name, $($argument,)+ Map::new())
            };
            engine.register_fn(stringify!($function), plain);
        };
    }
    register_rule!(never(state: Condition));
    register_rule!(never_while(state: Condition, other_state: Condition));
    register_rule!(at_least_after(state: Condition, time: Dynamic, earlier_state: Condition));
    register_rule!(at_most(state: Condition, time: Dynamic));
    register_rule!(end_state(required: Condition));
    register_rule!(warn_at_end(state: Condition));

    let shared = setup.clone();
    let function = move |call: NativeCallContext, name: &str, state: Condition, options: Map| {
        add_rule(&shared, &call, name, |_| activity(state, options))
    };
    engine.register_fn("activity", function);

    let shared = setup.clone();
    let function = move |call: NativeCallContext, name: &str, state: Condition| {
        add_rule(&shared, &call, name, |_| activity(state, Map::new()))
    };
    engine.register_fn("activity", function);

    let shared = setup.clone();
    let function = move |call: NativeCallContext, name: &str, path: &str, options: Map| {
        add_rule(&shared, &call, name, |craft| limit(craft, path, options))
    };
    engine.register_fn("limit", function);

    let shared = setup.clone();
    engine.register_fn("command_deadline", move |name: &str, time: Dynamic| {
        add_deadline(&shared, name, &time)
    });

    let shared = setup.clone();
    engine.register_fn("log_changes", move |variables: Dynamic| {
        log_changes(&shared, variables)
    });
}

/// `read` gives the rule's logic, and the options that all rules have in common.
fn add_rule(
    setup: &SharedSetup,
    call: &NativeCallContext,
    name: &str,
    read: impl FnOnce(&Craft) -> Result<(RuleLogic, Fields)>,
) -> ScriptResult {
    with_setup(setup, |setup, simulation| {
        let (logic, mut options) = read(&simulation.craft)?;
        if name.trim().is_empty() {
            refuse!("a rule needs a name");
        }
        let message = options.text("message")?;
        let mut paths_to_show = placeholders_in(message.as_deref().unwrap_or_default());
        paths_to_show.extend(options.read("show", paths)?.unwrap_or_default());
        let mut shown = logic.condition.inputs();
        for path in paths_to_show {
            if !shown.iter().any(|input| input.path == path) {
                shown.push(MonitorInput::new(&simulation.craft, &path)?);
            }
        }
        let rule = Rule {
            name: name.into(),
            kind: logic.kind,
            condition: logic.condition,
            message,
            shown,
            // A stem is a command's name, and `paths` reads any text or list of texts.
            blamed_stems: options.read("blame", paths)?.unwrap_or_default(),
            blame_from: options.get("blame_from", "a condition")?,
            location: calling_line(call),
            state_inputs: Some(logic.state_inputs),
        };
        check_flight_has_not_begun(simulation)?;
        setup.rule_set.rules.push(rule);
        // The import tells a craft's own rules from those that a test script brings in.
        setup
            .rule_imports
            .push(simulation.scripts.outermost_import());
        Ok(())
    })
}

fn add_deadline(setup: &SharedSetup, name: &str, time: &Dynamic) -> ScriptResult {
    with_setup(setup, |setup, simulation| {
        let deadline = Deadline {
            rule: name.into(),
            allowed_delay: duration_with_unit(time)? as Time,
        };
        check_flight_has_not_begun(simulation)?;
        setup.rule_set.deadlines.push(deadline);
        Ok(())
    })
}

/// Chooses the variables that the report plots, and whose changes `--events` lists.
fn log_changes(setup: &SharedSetup, variables: Dynamic) -> ScriptResult {
    with_setup(setup, |setup, simulation| {
        let mut inputs = Vec::new();
        for path in paths(variables)? {
            inputs.push(MonitorInput::new(&simulation.craft, &path)?);
        }
        check_flight_has_not_begun(simulation)?;
        setup.rule_set.logged.extend(inputs);
        Ok(())
    })
}

fn check_flight_has_not_begun(simulation: &Simulation) -> Result<()> {
    if simulation.has_flight() {
        refuse!("rules are stated before the flight begins");
    }
    Ok(())
}

/// The paths that stand between braces in a rule's message.
fn placeholders_in(message: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for after_brace in message.split('{').skip(1) {
        if let Some((path, _)) = after_brace.split_once('}') {
            paths.push(path.into());
        }
    }
    paths
}

fn read_number(value: Dynamic) -> Result<f64> {
    let integer = value.as_int().map(|integer| integer as f64);
    let number = value.as_float().or(integer);
    number.map_err(|found| Error::new(format!("expected a number, not {found}")))
}
