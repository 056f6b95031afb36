//! Tests of each sensor and actuator by itself, on the bench that `bench.rhai` sets up.
//! `docs/units.md` says what each unit's readings and orders mean.
//!
//! A *unit* is a sensor or actuator. It gives *readings* and takes *orders*, both of which are
//! numbered 16-bit words.

mod actuators;
mod common_behaviour;
mod power;
mod radio;
mod sensors;

use crate::support::assert_passes;

const BENCH: &str = include_str!("bench.rhai");

/// Asserts that the assertions of `script` hold on the bench.
#[track_caller]
fn on_bench(script: &str) {
    assert_passes(&[BENCH, script].concat());
}
