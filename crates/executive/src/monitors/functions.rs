//! The script functions that make conditions and monitors.

use std::sync::Arc;

use rhai::{Array, Dynamic, Engine, FnPtr, INT, NativeCallContext};

use super::condition::{Comparison, Condition, Form, Input};
use super::{Action, Trigger};
use crate::callback::Callback;
use crate::convert::{duration_with_unit, paths, to_value};
use crate::errors::Outcome;
use crate::host::Host;
use crate::scene;
use crate::world::World;
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::Period;

/// Each operator, with the comparison that it makes where the variable is on its left, and on its right.
const OPERATORS: [(&str, Comparison, Comparison); 6] = [
    ("==", Comparison::Equal, Comparison::Equal),
    ("!=", Comparison::Unequal, Comparison::Unequal),
    ("<", Comparison::Below, Comparison::Above),
    ("<=", Comparison::AtMost, Comparison::AtLeast),
    (">", Comparison::Above, Comparison::Below),
    (">=", Comparison::AtLeast, Comparison::AtMost),
];

pub(crate) fn register(engine: &mut Engine, host: &Arc<Host>) {
    register_conditions(engine, host);
    super::hit::register(engine);
    let own = host.clone();
    engine.register_fn(
        "on_change",
        move |context: NativeCallContext, watched: Dynamic, action: FnPtr| {
            add(&own, &context, Trigger::Change, watched, action)
        },
    );
    let own = host.clone();
    engine.register_fn(
        "on_period",
        move |context: NativeCallContext, period: &str, sampled: Dynamic, action: FnPtr| {
            add(
                &own,
                &context,
                Trigger::Period(Period::parse(period)?),
                sampled,
                action,
            )
        },
    );
    for (name, make) in [
        ("on_condition", Action::Call as fn(_) -> _),
        ("when", Action::Act),
    ] {
        let own = host.clone();
        engine.register_fn(
            name,
            move |context: NativeCallContext,
                  condition: Condition,
                  action: FnPtr|
                  -> Outcome<INT> {
                let action = make(Callback::new(&own, &context, action, 0)?);
                let World {
                    machine, monitors, ..
                } = &mut *own.world()?;
                Ok(monitors.add(
                    machine,
                    Vec::new(),
                    Trigger::Condition(condition.able_to_hold()?),
                    action,
                )? as INT)
            },
        );
    }
    let own = host.clone();
    engine.register_fn("remove_monitor", move |id: INT| -> Outcome {
        if let Some(removed) = scene::with(|scene| scene.remove_monitor(id as usize)) {
            return Ok(removed?);
        }
        let World {
            machine, monitors, ..
        } = &mut *own.world()?;
        monitors.remove(id as usize);
        monitors.drop_removed(machine);
        Ok(())
    });
}

fn inputs(host: &Host, declared: Dynamic) -> Result<Vec<Input>> {
    let (world, paths) = (host.world()?, paths(declared)?);
    if paths.is_empty() {
        refuse!("a monitor needs at least one variable");
    }
    paths.iter().map(|path| Input::new(&world, path)).collect()
}

fn add(
    host: &Host,
    context: &NativeCallContext,
    trigger: Trigger,
    declared: Dynamic,
    action: FnPtr,
) -> Outcome<INT> {
    let action = Callback::new(host, context, action, 1)?;
    let action = if declared.is_array() {
        Action::CallWithList(action)
    } else {
        Action::CallWithValue(action)
    };
    let inputs = inputs(host, declared)?;
    let World {
        machine, monitors, ..
    } = &mut *host.world()?;
    Ok(monitors.add(machine, inputs, trigger, action)? as INT)
}

fn register_conditions(engine: &mut Engine, host: &Arc<Host>) {
    fn compare(input: Input, comparison: Comparison, with: &Dynamic) -> Outcome<Condition> {
        Ok(Condition::compare(input, comparison, to_value(with)?)?)
    }
    fn make(form: Form) -> Outcome<Condition> {
        Ok(Condition::new(form)?)
    }
    engine
        .register_type_with_name::<Input>("Variable")
        .register_type_with_name::<Condition>("Condition");
    for (operator, on_left, on_right) in OPERATORS {
        engine.register_fn(operator, move |input: Input, with: Dynamic| {
            compare(input, on_left, &with)
        });
        engine.register_fn(operator, move |with: Dynamic, input: Input| {
            compare(input, on_right, &with)
        });
    }
    let own = host.clone();
    let value = move |path: &str| -> Outcome<Input> { Ok(Input::new(&*own.world()?, path)?) };
    let (for_flag, for_unchanged) = (value.clone(), value.clone());
    let own = host.clone();
    engine
        .register_fn("value", value)
        .register_fn("flag", move |path: &str| {
            compare(for_flag(path)?, Comparison::Unequal, &Dynamic::from_int(0))
        })
        .register_fn("unchanged_for", move |path: &str, time: Dynamic| {
            make(Form::UnchangedFor(
                for_unchanged(path)?,
                duration_with_unit(&time)?,
            ))
        })
        .register_fn(
            "test",
            move |context: NativeCallContext, declared: Array, test: FnPtr| {
                make(Form::Test(
                    inputs(&own, declared.into())?,
                    Callback::new(&own, &context, test, 1)?,
                ))
            },
        )
        .register_fn("!", |inner: Condition| make(Form::Not(inner)))
        .register_fn("&", |a: Condition, b: Condition| make(Form::Both(a, b)))
        .register_fn("|", |a: Condition, b: Condition| make(Form::Either(a, b)))
        .register_fn("held_for", |inner: Condition, time: Dynamic| {
            make(Form::HeldFor(inner, duration_with_unit(&time)?))
        })
        .register_fn("within", |inner: Condition, time: Dynamic| {
            make(Form::Within(inner, duration_with_unit(&time)?))
        })
        .register_fn("begins", |inner: Condition| make(Form::Begins(inner)));
}
