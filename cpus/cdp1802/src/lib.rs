//! The RCA CDP1802: core, assembler and disassembler.

pub mod assembler;
pub mod disassembler;
