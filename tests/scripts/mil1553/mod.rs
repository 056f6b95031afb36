//! The elements of a MIL-STD-1553B bus, terminals that are written in Rhai, and injected faults.
//! The scripts use the functions in `bench.rhai`.

mod faults;
mod messages;
mod refusals;

use crate::folder::Output;
use crate::support::{assert_passes, run_flatsat, with_prelude};

const BENCH: &str = include_str!("bench.rhai");

/// Asserts that the assertions of `script` hold.
#[track_caller]
fn on_bench(script: &str) {
    assert_passes(&[BENCH, script].concat());
}

/// Runs `script` with more `arguments` for `flatsat run`.
fn run_on_bench(script: &str, arguments: &str) -> Output {
    let script = with_prelude(&[BENCH, script].concat());
    run_flatsat(
        &format!("run script.rhai {arguments}"),
        &[("script.rhai", &script)],
    )
}
