//! The names of the operators and functions that compiled code carries out itself. Rhai is left to
//! call any other function that is registered with it.
//!
//! A *builtin* is one of Rhai's own functions, such as `abs`. A *service* is a function that needs
//! the element, such as `send`.

use std::f64::consts;

use rhai::{Blob, Dynamic, FLOAT};

use crate::scripted::compiler::code::{Builtin, Change, Numeric, Operator, Query, Service};
use crate::scripting::maths::UNARY_FUNCTIONS;

pub(super) fn operator_named(syntax: &str) -> Option<Operator> {
    Some(match syntax {
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "/" => Operator::Divide,
        "%" => Operator::Remainder,
        "**" => Operator::Power,
        "<<" => Operator::ShiftLeft,
        ">>" => Operator::ShiftRight,
        "&" => Operator::And,
        "|" => Operator::Or,
        "^" => Operator::Xor,
        "==" => Operator::Equal,
        "!=" => Operator::NotEqual,
        "<" => Operator::Less,
        "<=" => Operator::LessOrEqual,
        ">" => Operator::Greater,
        ">=" => Operator::GreaterOrEqual,
        _ => return None,
    })
}

/// `argument_count` includes what a method is called on.
pub(super) fn builtin_named(name: &str, argument_count: usize) -> Option<Builtin> {
    let of_real = |function: fn(FLOAT) -> FLOAT| Builtin::Numeric(Numeric::OfReal(function));
    Some(match (name, argument_count) {
        ("abs", 1) => Builtin::Numeric(Numeric::Abs),
        ("min", 2) => Builtin::Numeric(Numeric::Min),
        ("max", 2) => Builtin::Numeric(Numeric::Max),
        ("to_int", 1) => Builtin::Numeric(Numeric::ToInt),
        ("to_float", 1) => Builtin::Numeric(Numeric::ToFloat),
        ("to_hex", 1) => Builtin::Numeric(Numeric::ToHex),
        ("blob", 1) => Builtin::Numeric(Numeric::Blob),
        ("atan", 2) => Builtin::Numeric(Numeric::OfTwoReals(libm::atan2)),
        ("hypot", 2) => Builtin::Numeric(Numeric::OfTwoReals(libm::hypot)),
        ("round", 1) => of_real(FLOAT::round),
        ("floor", 1) => of_real(FLOAT::floor),
        ("ceiling", 1) => of_real(FLOAT::ceil),
        ("sqrt", 1) => of_real(FLOAT::sqrt),
        ("to_radians", 1) => of_real(FLOAT::to_radians),
        ("to_degrees", 1) => of_real(FLOAT::to_degrees),
        ("len", 1) => Builtin::Query(Query::Len),
        ("is_empty", 1) => Builtin::Query(Query::IsEmpty),
        ("contains", 2) => Builtin::Query(Query::Contains),
        ("extract", 2 | 3) => Builtin::Query(Query::Extract),
        ("sub_string", 2 | 3) => Builtin::Query(Query::SubString),
        ("push", 2) => Builtin::Change(Change::Push),
        ("pop", 1) => Builtin::Change(Change::Pop),
        ("shift", 1) => Builtin::Change(Change::Shift),
        ("clear", 1) => Builtin::Change(Change::Clear),
        (_, 1) => of_real(UNARY_FUNCTIONS.iter().find(|(known, _)| *known == name)?.1),
        _ => return None,
    })
}

pub(super) fn service_named(name: &str, argument_count: usize) -> Option<Service> {
    Some(match (name, argument_count) {
        ("send", 1..=3) => Service::Send,
        ("read", 2 | 3) => Service::Read,
        ("write", 3 | 4) => Service::Write,
        ("set_timer", 2) => Service::SetTimer,
        ("repeat_timer", 2) => Service::RepeatTimer,
        ("cancel_timer", 1) => Service::CancelTimer,
        ("failed", 1) => Service::Failed,
        ("random", 0) => Service::Random,
        ("now", 0) => Service::Now,
        _ => return None,
    })
}

/// The value of a function that has no arguments and always gives the same.
pub(super) fn constant_named(name: &str) -> Option<Dynamic> {
    match name {
        "PI" => Some(consts::PI.into()),
        "E" => Some(consts::E.into()),
        "blob" => Some(Dynamic::from_blob(Blob::new())),
        _ => None,
    }
}
