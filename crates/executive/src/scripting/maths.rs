//! Mathematics that gives the same bits on every host, in place of Rhai's, which calls the host's library.

use rhai::{Engine, FLOAT, INT};

pub fn register(engine: &mut Engine) {
    type Unary = fn(FLOAT) -> FLOAT;
    let unary: [(&str, Unary); 15] = [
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
    for (name, function) in unary {
        engine.register_fn(name, function);
    }
    engine
        .register_fn("atan", libm::atan2)
        .register_fn("hypot", libm::hypot)
        .register_fn("log", |x: FLOAT, base: FLOAT| {
            libm::log(x) / libm::log(base)
        })
        // Fast operators would pass over these.
        .set_fast_operators(false)
        .register_fn("**", libm::pow)
        .register_fn("**", |x: FLOAT, y: INT| libm::pow(x, y as FLOAT))
        .register_fn("**", |x: INT, y: FLOAT| libm::pow(x as FLOAT, y))
        .register_fn("**=", |x: &mut FLOAT, y: FLOAT| *x = libm::pow(*x, y))
        .register_fn("**=", |x: &mut FLOAT, y: INT| {
            *x = libm::pow(*x, y as FLOAT)
        });
}
