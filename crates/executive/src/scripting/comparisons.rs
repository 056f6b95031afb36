//! Comparisons across types, which Rhai would call false. A rule or a monitor that made one would never fire.

use rhai::{Array, Blob, Engine, FLOAT, INT, ImmutableString, Map};

use super::{ScriptResult, throwing};
use flatsat_base::refuse;

const EQUALITIES: [&str; 2] = ["==", "!="];
const ORDERINGS: [&str; 4] = ["<", "<=", ">", ">="];

pub fn register(engine: &mut Engine) {
    // A flag is poked with `true`, and peeked as 1.
    for (operator, when_equal) in [("==", true), ("!=", false)] {
        engine.register_fn(operator, move |number: INT, flag: bool| {
            (number == INT::from(flag)) == when_equal
        });
        engine.register_fn(operator, move |flag: bool, number: INT| {
            (number == INT::from(flag)) == when_equal
        });
    }
    for operator in EQUALITIES.into_iter().chain(ORDERINGS) {
        refuse_scalars::<Array>(engine, operator, "a list; give an index, such as `[0]`");
        refuse_scalars::<Blob>(engine, operator, "a blob; give an index, such as `[0]`");
        refuse_scalars::<Map>(engine, operator, "a map; name one of its fields");
        refuse_pair::<ImmutableString, Array>(
            engine,
            operator,
            "text",
            "a list; give an index, such as `[0]`",
        );
        engine.register_fn(operator, |_: INT, text: &str| is_no_number(text));
        engine.register_fn(operator, |_: FLOAT, text: &str| is_no_number(text));
        engine.register_fn(operator, |text: &str, _: INT| is_no_number(text));
        engine.register_fn(operator, |text: &str, _: FLOAT| is_no_number(text));
    }
    // Anything can be asked whether it is `()`, but that has no order.
    for operator in ORDERINGS {
        refuse_pair::<INT, ()>(engine, operator, "a number", "`()`, which is no value");
        refuse_pair::<FLOAT, ()>(engine, operator, "a number", "`()`, which is no value");
        refuse_pair::<INT, bool>(engine, operator, "a number", "true or false");
        refuse_pair::<FLOAT, bool>(engine, operator, "a number", "true or false");
    }
}

fn is_no_number(text: &str) -> ScriptResult<bool> {
    throwing(|| {
        refuse!("a number cannot be compared with the text {text:?}; `now()` counts nanoseconds")
    })
}

fn refuse_scalars<T: Clone + Send + Sync + 'static>(
    engine: &mut Engine,
    operator: &str,
    other: &'static str,
) {
    refuse_pair::<INT, T>(engine, operator, "a number", other);
    refuse_pair::<FLOAT, T>(engine, operator, "a number", other);
    refuse_pair::<bool, T>(engine, operator, "true or false", other);
}

/// Makes an operator an error between two types, in either order.
fn refuse_pair<A, B>(engine: &mut Engine, operator: &str, first: &'static str, second: &'static str)
where
    A: Clone + Send + Sync + 'static,
    B: Clone + Send + Sync + 'static,
{
    let refusal = move || throwing::<bool>(|| refuse!("{first} cannot be compared with {second}"));
    engine.register_fn(operator, move |_: A, _: B| refusal());
    engine.register_fn(operator, move |_: B, _: A| refusal());
}
