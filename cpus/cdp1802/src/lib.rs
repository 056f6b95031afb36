//! The RCA CDP1802: core, assembler and disassembler.

pub mod assembler;
pub mod disassembler;

mod architecture;
mod bus;
mod calls;
mod cpu;
mod execute;
#[cfg(feature = "translator")]
mod translate;

pub use architecture::Cdp1802;
pub use bus::{ADDRESS_SPACE, Bus, FlatMemory};
pub use cpu::{CLOCKS_PER_CYCLE, Cpu, RESET_CLOCKS, Step};
#[cfg(feature = "translator")]
pub use translate::Translator;
