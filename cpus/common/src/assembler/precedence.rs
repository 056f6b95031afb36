//! How tightly each dialect's operators bind. A higher number binds more tightly.

use super::Dialect;

/// Below this, no operator binds.
pub const LOWEST: u8 = 0;

/// The precedence of `+`, `-`, `~` and `!` before a value.
pub const SIGN: u8 = u8::MAX;

/// Groups of the operators that follow a value, from the loosest to the tightest.
pub type Levels = &'static [&'static [&'static str]];

pub const COMPARISONS: &[&str] = &["LT", "LE", "EQ", "GE", "GT", "NE"];

/// `.0` and `.1` give the low and the high byte of the value before them.
const BYTE_OF: &[&str] = &[".0", ".1"];

const A18: Levels = &[
    BYTE_OF,
    &["OR", "XOR"],
    &["AND"],
    COMPARISONS,
    &["+", "-"],
    &["*", "/", "MOD", "SHL", "SHR"],
];

const RILEY: Levels = &[
    &["&&", "||"],
    COMPARISONS,
    &["AND", "OR", "XOR"],
    &["SHL", "SHR"],
    &["+", "-"],
    &["*", "/", "MOD"],
    BYTE_OF,
];

/// TASM applies its operators from left to right. It has no `&&` or `||`, which bind as in C.
#[rustfmt::skip]
const TASM: Levels = &[
    &["||"],
    &["&&"],
    &[
        "LT", "LE", "EQ", "GE", "GT", "NE", "OR", "XOR", "AND", "+", "-", "*", "/", "MOD", "SHL",
        "SHR", ".0", ".1",
    ],
];

/// Between two values, PseudoSam's `~` is the first or the complement of the second.
const PSEUDOSAM: Levels = &[
    COMPARISONS,
    &["+", "-"],
    &["AND", "OR", "XOR"],
    &["*", "/", "MOD", "SHL", "SHR", "~"],
];

/// Returns the position of `operator` among `levels`.
pub fn level_of(operator: &str, levels: Levels) -> Option<u8> {
    let level = levels.iter().position(|group| group.contains(&operator))?;
    Some(level as u8)
}

/// Returns the precedence of an operator that can follow a value.
pub fn after_value(operator: &str, dialect: Dialect) -> Option<u8> {
    let levels = match dialect {
        Dialect::A18 | Dialect::As1750 | Dialect::As1750Linked => A18,
        Dialect::Riley => RILEY,
        Dialect::Tasm => TASM,
        Dialect::PseudoSam => PSEUDOSAM,
    };
    level_of(operator, levels)
}

/// Returns the least precedence of the operators in the operand of `NOT`, `HIGH` or `LOW`.
pub fn of_prefix(operator: &str, dialect: Dialect) -> u8 {
    if dialect.has_preprocessor() {
        SIGN
    } else if operator == "NOT" {
        level_of("EQ", A18).unwrap_or(LOWEST)
    } else {
        LOWEST
    }
}
