//! The whole `flatsat` command line, with one more kind of element.
//!
//! ```console
//! $ cargo run --example command_line -- validate examples/tank examples/tank/vent.seqn
//! ```

mod tank;

use std::alloc::System;
use std::process::ExitCode;

use cap::Cap;

/// Counts what is allocated, so that a script that allocates without end can be stopped.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

fn main() -> flatsat::Result<ExitCode> {
    Ok(flatsat::cli::main(tank::kinds()?, || HEAP.allocated()))
}
