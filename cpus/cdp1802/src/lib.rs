//! The RCA CDP1802: core, assembler and disassembler.
