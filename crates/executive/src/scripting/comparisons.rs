//! Comparisons between values of different types in Rhai scripts.
//!
//! Rhai calls all of those false, so a rule or a monitor that made one by mistake would never fire.
//! Here they are errors, except that a number can be compared with `true` and `false`.

use flatsat_base::Error;
use rhai::{Array, Blob, Engine, FLOAT, INT, ImmutableString, Map};

use super::{ScriptResult, throw};

const EQUALITIES: [&str; 2] = ["==", "!="];
const ORDERINGS: [&str; 4] = ["<", "<=", ">", ">="];

// How errors describe each type.
const NUMBER: &str = "a number";
const FLAG: &str = "true or false";
const LIST: &str = "a list; give an index, such as `[0]`";
const BLOB: &str = "a blob; give an index, such as `[0]`";
const MAP: &str = "a map; name one of its fields";
const NOTHING: &str = "`()`, which is no value";

pub(super) fn register(engine: &mut Engine) {
    // A script sets a flag of the craft with `true`, but reads it back as 1. So the two must
    // compare as equal.
    engine.register_fn("==", |number: INT, flag: bool| number == INT::from(flag));
    engine.register_fn("==", |flag: bool, number: INT| number == INT::from(flag));
    engine.register_fn("!=", |number: INT, flag: bool| number != INT::from(flag));
    engine.register_fn("!=", |flag: bool, number: INT| number != INT::from(flag));

    for operator in EQUALITIES.into_iter().chain(ORDERINGS) {
        refuse_with_scalars::<Array>(engine, operator, LIST);
        refuse_with_scalars::<Blob>(engine, operator, BLOB);
        refuse_with_scalars::<Map>(engine, operator, MAP);
        refuse_pair::<ImmutableString, Array>(engine, operator, "text", LIST);
        engine.register_fn(operator, |_: INT, text: &str| refuse_text(text));
        engine.register_fn(operator, |_: FLOAT, text: &str| refuse_text(text));
        engine.register_fn(operator, |text: &str, _: INT| refuse_text(text));
        engine.register_fn(operator, |text: &str, _: FLOAT| refuse_text(text));
    }
    // `x == ()` and `x != ()` stay allowed, as that is how a script tests for a missing value. But
    // `x < ()` and the like make no sense.
    for operator in ORDERINGS {
        refuse_pair::<INT, ()>(engine, operator, NUMBER, NOTHING);
        refuse_pair::<FLOAT, ()>(engine, operator, NUMBER, NOTHING);
        refuse_pair::<INT, bool>(engine, operator, NUMBER, FLAG);
        refuse_pair::<FLOAT, bool>(engine, operator, NUMBER, FLAG);
    }
}

/// Refuses to compare a number with text. The likely mistake is `now() > "5 s"`.
fn refuse_text(text: &str) -> ScriptResult<bool> {
    Err(throw(Error::new(format!(
        "a number cannot be compared with the text {text:?}; `now()` counts nanoseconds"
    ))))
}

/// Makes an operator an error between a number or a flag and a `Container`.
fn refuse_with_scalars<Container: Clone + Send + Sync + 'static>(
    engine: &mut Engine,
    operator: &str,
    description: &'static str,
) {
    refuse_pair::<INT, Container>(engine, operator, NUMBER, description);
    refuse_pair::<FLOAT, Container>(engine, operator, NUMBER, description);
    refuse_pair::<bool, Container>(engine, operator, FLAG, description);
}

/// Makes an operator an error between two types, in either order.
fn refuse_pair<First, Second>(
    engine: &mut Engine,
    operator: &str,
    first: &'static str,
    second: &'static str,
) where
    First: Clone + Send + Sync + 'static,
    Second: Clone + Send + Sync + 'static,
{
    let refusal = move || -> ScriptResult<bool> {
        let message = format!("{first} cannot be compared with {second}");
        Err(throw(Error::new(message)))
    };
    engine.register_fn(operator, move |_: First, _: Second| refusal());
    engine.register_fn(operator, move |_: Second, _: First| refusal());
}
