//! Mathematical functions for Rhai scripts, which give the same bits on every host.
//!
//! Rhai's own functions call the host's mathematical library, whose last bit differs between
//! systems. These take their place, and call `libm`.

use rhai::{Engine, FLOAT, INT};

pub type UnaryFunction = fn(FLOAT) -> FLOAT;

/// Each by its name in Rhai, where `log` is to base 10.
pub const UNARY_FUNCTIONS: [(&str, UnaryFunction); 15] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("asinh", libm::asinh),
    ("acosh", libm::acosh),
    ("atanh", libm::atanh),
    ("exp", libm::exp),
    ("ln", libm::log),
    ("log", libm::log10),
];

pub(super) fn register(engine: &mut Engine) {
    for (name, function) in UNARY_FUNCTIONS {
        engine.register_fn(name, function);
    }
    engine.register_fn("atan", libm::atan2);
    engine.register_fn("hypot", libm::hypot);
    engine.register_fn("log", |number: FLOAT, base: FLOAT| {
        libm::log(number) / libm::log(base)
    });

    // With fast operators, Rhai would use its own `**` without looking for another.
    engine.set_fast_operators(false);
    engine.register_fn("**", libm::pow);
    engine.register_fn("**", |base: FLOAT, exponent: INT| {
        libm::pow(base, exponent as FLOAT)
    });
    engine.register_fn("**", |base: INT, exponent: FLOAT| {
        libm::pow(base as FLOAT, exponent)
    });
    engine.register_fn("**=", |base: &mut FLOAT, exponent: FLOAT| {
        *base = libm::pow(*base, exponent);
    });
    engine.register_fn("**=", |base: &mut FLOAT, exponent: INT| {
        *base = libm::pow(*base, exponent as FLOAT);
    });
}
