//! The RCA CDP1802 processor: its core, an [`assembler`] and a [`disassembler`].
//!
//! A [`Cpu`] is plain data. [`Cpu::step`] runs one instruction, or one cycle of DMA, interrupt or
//! idling, through a [`Bus`], which stands for everything around the processor. [`Cpu::run`] runs
//! many instructions straight on a [`FlatMemory`], and stops where a step is needed.

#![warn(missing_docs)]

pub mod assembler;
pub mod disassembler;

mod architecture;
mod bus;
mod calls;
mod cpu;
mod execute;
mod flow;
#[cfg(feature = "translator")]
mod translate;

pub use architecture::Cdp1802;
pub use bus::{ADDRESS_SPACE, Bus, FlatMemory};
pub use cpu::{CLOCKS_PER_CYCLE, Cpu, RESET_CLOCKS, Step};
pub use execute::register;
#[cfg(feature = "translator")]
pub use translate::Translator;
