//! The `flatsat` program.

use std::alloc::System;
use std::process::ExitCode;

use cap::Cap;

/// Counts what is allocated, so that a script that allocates without end can be stopped.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

fn main() -> ExitCode {
    flatsat::cli::main(flatsat::built_in_kinds(), || HEAP.allocated())
}
