//! The script functions that make conditions and monitors.
//!
//! A *condition* is a statement about the craft's variables, such as `value("power.watts") > 400`.
//! A *monitor* calls a script's function when variables change, at each period, or when a condition
//! becomes true. That function can only look at the craft, except with `when`, which calls it as an
//! event with the craft paused.

use flatsat_base::time::Period;
use flatsat_base::{Result, refuse};
use rhai::{Array, Dynamic, Engine, FnPtr, INT, NativeCallContext};

use super::condition::Form;
use super::{Action, Comparison, Condition, Monitor, MonitorInput, SubscriptionId, Trigger};
use crate::caller::{with_context, with_simulation};
use crate::craft::Craft;
use crate::scripting::convert::{duration_with_unit, paths, to_value};
use crate::scripting::{Callback, throwing};
use crate::simulation::Simulation;

/// The function of a monitor of variables, and that of a `test`, is given one argument: a value, or
/// a list of values.
const ONE_ARGUMENT: usize = 1;

/// Each operator, with the comparison that it makes when the variable is on its left.
const OPERATORS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<", Comparison::Below),
    ("<=", Comparison::AtMost),
    (">", Comparison::Above),
    (">=", Comparison::AtLeast),
];

pub(crate) fn register(engine: &mut Engine) {
    super::hit::register(engine);
    register_monitors(engine);
    register_simple_conditions(engine);
    register_compound_conditions(engine);
}

fn register_monitors(engine: &mut Engine) {
    engine.register_fn(
        "on_change",
        |context: NativeCallContext, watched: Dynamic, function: FnPtr| {
            with_simulation(|simulation| {
                monitor_variables(simulation, &context, Trigger::Change, watched, function)
            })
        },
    );
    engine.register_fn(
        "on_period",
        |context: NativeCallContext, period: &str, sampled: Dynamic, function: FnPtr| {
            with_simulation(|simulation| {
                let trigger = Trigger::Period(Period::parse(period)?);
                monitor_variables(simulation, &context, trigger, sampled, function)
            })
        },
    );
    engine.register_fn(
        "on_condition",
        |context: NativeCallContext, condition: Condition, function: FnPtr| {
            with_simulation(|simulation| {
                let action = Action::Call(Callback::new(
                    simulation,
                    &context,
                    function,
                    Callback::NO_ARGUMENTS,
                )?);
                monitor_condition(&mut simulation.craft, condition, action)
            })
        },
    );
    engine.register_fn(
        "when",
        |context: NativeCallContext, condition: Condition, function: FnPtr| {
            with_simulation(|simulation| {
                let action = Action::AddEvent(Callback::new(
                    simulation,
                    &context,
                    function,
                    Callback::NO_ARGUMENTS,
                )?);
                monitor_condition(&mut simulation.craft, condition, action)
            })
        },
    );
    engine.register_fn("remove_monitor", |id: INT| {
        throwing(|| with_context(|context| context.remove_subscription(id as SubscriptionId)))
    });
}

/// Adds the monitor of `on_change` or `on_period`. If `declared` is one path, `function` is called
/// with that variable's value. If it is a list of paths, `function` is called with a list of
/// values.
fn monitor_variables(
    simulation: &mut Simulation,
    context: &NativeCallContext,
    trigger: Trigger,
    declared: Dynamic,
    function: FnPtr,
) -> Result<INT> {
    let function = Callback::new(simulation, context, function, ONE_ARGUMENT)?;
    let action = if declared.is_array() {
        Action::CallWithList(function)
    } else {
        Action::CallWithValue(function)
    };
    let inputs = inputs(&simulation.craft, declared)?;
    let monitor = Monitor::new(inputs, trigger, action);
    Ok(simulation.craft.subscribe(monitor)? as INT)
}

fn monitor_condition(craft: &mut Craft, condition: Condition, action: Action) -> Result<INT> {
    let trigger = Trigger::Condition(condition.require_can_hold()?);
    Ok(craft.subscribe(Monitor::new(Vec::new(), trigger, action))? as INT)
}

fn inputs(craft: &Craft, declared: Dynamic) -> Result<Vec<MonitorInput>> {
    let paths = paths(declared)?;
    if paths.is_empty() {
        refuse!("a monitor needs at least one variable");
    }
    let input = |path: &String| MonitorInput::new(craft, path);
    paths.iter().map(input).collect()
}

/// Registers the conditions that are made of variables.
fn register_simple_conditions(engine: &mut Engine) {
    engine.register_type_with_name::<MonitorInput>("Variable");
    engine.register_type_with_name::<Condition>("Condition");
    for (operator, comparison) in OPERATORS {
        engine.register_fn(operator, move |input: MonitorInput, value: Dynamic| {
            throwing(|| Condition::compare(input, comparison, to_value(&value)?))
        });
        engine.register_fn(operator, move |value: Dynamic, input: MonitorInput| {
            throwing(|| Condition::compare(input, comparison.mirrored(), to_value(&value)?))
        });
    }
    engine.register_fn("value", |path: &str| {
        with_simulation(|simulation| MonitorInput::new(&simulation.craft, path))
    });
    engine.register_fn("flag", |path: &str| {
        with_simulation(|simulation| {
            let input = MonitorInput::new(&simulation.craft, path)?;
            Condition::compare(input, Comparison::Unequal, 0_i64.into())
        })
    });
    engine.register_fn("unchanged_for", |path: &str, time: Dynamic| {
        with_simulation(|simulation| {
            let input = MonitorInput::new(&simulation.craft, path)?;
            Condition::new(Form::UnchangedFor(input, duration_with_unit(&time)?))
        })
    });
    engine.register_fn(
        "test",
        |context: NativeCallContext, declared: Array, function: FnPtr| {
            with_simulation(|simulation| {
                let inputs = inputs(&simulation.craft, declared.into())?;
                let function = Callback::new(simulation, &context, function, ONE_ARGUMENT)?;
                Condition::new(Form::Test(inputs, function))
            })
        },
    );
}

/// Registers the conditions that are made of other conditions.
fn register_compound_conditions(engine: &mut Engine) {
    engine.register_fn("!", |inner: Condition| throwing(|| inner.negated()));
    engine.register_fn("&", |left: Condition, right: Condition| {
        throwing(|| left.and(right))
    });
    engine.register_fn("|", |left: Condition, right: Condition| {
        throwing(|| left.or(right))
    });
    engine.register_fn("held_for", |inner: Condition, time: Dynamic| {
        throwing(|| inner.held_for(duration_with_unit(&time)?))
    });
    engine.register_fn("within", |inner: Condition, time: Dynamic| {
        throwing(|| Condition::new(Form::Within(inner, duration_with_unit(&time)?)))
    });
    engine.register_fn("begins", |inner: Condition| {
        throwing(|| Condition::new(Form::Begins(inner)))
    });
}
