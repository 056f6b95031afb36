//! Comparisons across types, which Rhai would call false. A monitor that made one would never fire.

use rhai::{Engine, FLOAT, INT};

use super::errors::Outcome;
use crate::error::refuse;

pub fn register(engine: &mut Engine) {
    // A flag is poked with `true`, and peeked as 1.
    for (operator, when_equal) in [("==", true), ("!=", false)] {
        engine.register_fn(operator, move |number: INT, flag: bool| (number == INT::from(flag)) == when_equal);
        engine.register_fn(operator, move |flag: bool, number: INT| (number == INT::from(flag)) == when_equal);
    }
    for operator in ["<", "<=", ">", ">="] {
        engine.register_fn(operator, |_: INT, text: &str| has_no_order(text));
        engine.register_fn(operator, |_: FLOAT, text: &str| has_no_order(text));
        engine.register_fn(operator, |text: &str, _: INT| has_no_order(text));
        engine.register_fn(operator, |text: &str, _: FLOAT| has_no_order(text));
    }
}

fn has_no_order(text: &str) -> Outcome<bool> {
    refuse!("a number cannot be compared with the text {text:?}; `now()` counts nanoseconds")
}
