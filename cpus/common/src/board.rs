//! The description of a bare board: one processor and one RAM, for running a single program.

use crate::Segment;

/// How to build a bare board for a processor, and how to tell that its program has ended.
///
/// Registers and flags have the names by which scripts know them, such as `r[0]` or `idle`. A
/// *unit* is what one address holds: a byte, or a 16-bit word.
#[derive(Clone, Debug, Default)]
pub struct Board {
    /// The options that are set to `true` when the processor is created.
    pub enabled_options: &'static [&'static str],
    /// The physical address of the RAM's first unit.
    pub ram_address: u32,
    /// The size of the RAM, in units.
    pub ram_size: u32,
    /// What a program with a start address expects a resident monitor to have put in memory. The
    /// program is loaded over it.
    pub resident_monitor: Vec<Segment>,
    /// The register into which a program's start address is put.
    pub start_register: &'static str,
    /// The flags that show that the program has stopped. The first that is set is reported.
    pub stop_flags: &'static [StopFlag],
    /// The registers that are reported at the end, or `None` for all.
    pub reported_registers: Option<&'static [&'static str]>,
    /// The variable that holds an unfinished line of console output, if there is a console.
    pub console_line: Option<&'static str>,
}

/// A flag of the processor that shows that its program has stopped.
#[derive(Clone, Copy, Debug)]
pub struct StopFlag {
    /// The name of the flag.
    pub flag: &'static str,
    /// The word that a report has for this way of stopping.
    pub reason: &'static str,
}
