//! Tests of the core against MIL-STD-1750A, on a board of plain memory.

mod computer;
mod interrupts;
mod io;
mod memory;
mod properties;
mod vectors;
