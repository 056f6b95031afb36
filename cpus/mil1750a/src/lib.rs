//! The MIL-STD-1750A processor: its core, an [`assembler`] and a [`disassembler`].
//!
//! A [`Cpu`] is plain data, and a [`Model`] gives the options and speed of its computer.
//! [`Cpu::step`] does one thing through a [`Bus`], which stands for everything around the
//! processor. [`Cpu::run`] runs many instructions straight on a [`FlatMemory`], and stops where a
//! step is needed.
//!
//! Paragraph and table numbers are those of the standard.

#![warn(missing_docs)]

mod access;
mod architecture;
pub mod assembler;
mod bus;
mod cpu;
pub mod disassembler;
mod execute;
mod float;
mod flow;
mod map;
mod model;
mod status_word;
mod system;
mod timer;
mod timing;
#[cfg(feature = "translator")]
mod translate;

pub use architecture::Mil1750a;
pub use bus::{Bus, EXPANDED_SPACE, Fault, FlatMemory, LOGICAL_SPACE};
pub use cpu::{Activity, Cpu, interrupt};
pub use execute::register;
pub use map::MemoryMap;
pub use model::Model;
pub use timer::Timer;
pub use timing::Timing;
#[cfg(feature = "translator")]
pub use translate::Translator;
