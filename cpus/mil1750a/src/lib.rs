//! The MIL-STD-1750A processor: core, assembler and disassembler.

mod access;
mod architecture;
pub mod assembler;
mod bus;
mod cpu;
pub mod disassembler;
mod execute;
mod float;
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
pub use map::MemoryMap;
pub use model::Model;
pub use timer::Timer;
pub use timing::Timing;
#[cfg(feature = "translator")]
pub use translate::Translator;
