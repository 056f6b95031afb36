//! The MIL-STD-1750A processor: core, assembler and disassembler.

pub mod assembler;
pub mod disassembler;
