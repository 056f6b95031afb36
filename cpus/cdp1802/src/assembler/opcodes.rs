//! The 1802's instruction set as assembly source spells it, after table 1 of the CDP1802A data
//! sheet. The assembler and the disassembler read it in opposite directions.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use OperandKind::{Byte, LongAddress, NoOperand, NonzeroRegister, Port, Register, ShortAddress};

/// What follows a mnemonic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OperandKind {
    NoOperand,
    /// A register number from 0 to 15, which is added to the opcode.
    Register,
    /// A register number from 1 to 15. `LDN` has this, because its opcode for R0 is `IDL`.
    NonzeroRegister,
    /// A port number from 1 to 7, which is added to the opcode.
    Port,
    /// A byte after the opcode.
    Byte,
    /// An address in the page of the operand byte, which holds its low half.
    ShortAddress,
    /// Any address, in two bytes with the high one first.
    LongAddress,
}

impl OperandKind {
    /// Returns the numbers that may be added to the opcode.
    pub fn numbers(self) -> RangeInclusive<u8> {
        match self {
            Register => 0..=15,
            NonzeroRegister => 1..=15,
            Port => 1..=7,
            NoOperand | Byte | ShortAddress | LongAddress => 0..=0,
        }
    }
}

/// One spelling of an instruction.
pub struct Definition {
    pub mnemonic: &'static str,
    /// The opcode, before any register or port number is added.
    pub opcode: u8,
    pub operand: OperandKind,
}

const fn define(mnemonic: &'static str, opcode: u8, operand: OperandKind) -> Definition {
    Definition {
        mnemonic,
        opcode,
        operand,
    }
}

/// Where an opcode has several mnemonics, the disassembler uses the first.
const INSTRUCTIONS: &[Definition] = &[
    define("IDL", 0x00, NoOperand),
    define("LDN", 0x00, NonzeroRegister),
    define("INC", 0x10, Register),
    define("DEC", 0x20, Register),
    define("BR", 0x30, ShortAddress),
    define("BQ", 0x31, ShortAddress),
    define("BZ", 0x32, ShortAddress),
    define("BDF", 0x33, ShortAddress),
    define("BPZ", 0x33, ShortAddress),
    define("BGE", 0x33, ShortAddress),
    define("B1", 0x34, ShortAddress),
    define("B2", 0x35, ShortAddress),
    define("B3", 0x36, ShortAddress),
    define("B4", 0x37, ShortAddress),
    define("SKP", 0x38, NoOperand),
    define("NBR", 0x38, ShortAddress),
    define("BNQ", 0x39, ShortAddress),
    define("BNZ", 0x3A, ShortAddress),
    define("BNF", 0x3B, ShortAddress),
    define("BM", 0x3B, ShortAddress),
    define("BL", 0x3B, ShortAddress),
    define("BN1", 0x3C, ShortAddress),
    define("BN2", 0x3D, ShortAddress),
    define("BN3", 0x3E, ShortAddress),
    define("BN4", 0x3F, ShortAddress),
    define("LDA", 0x40, Register),
    define("STR", 0x50, Register),
    define("IRX", 0x60, NoOperand),
    define("OUT", 0x60, Port),
    define("INP", 0x68, Port),
    define("RET", 0x70, NoOperand),
    define("DIS", 0x71, NoOperand),
    define("LDXA", 0x72, NoOperand),
    define("STXD", 0x73, NoOperand),
    define("ADC", 0x74, NoOperand),
    define("SDB", 0x75, NoOperand),
    define("SHRC", 0x76, NoOperand),
    define("RSHR", 0x76, NoOperand),
    define("SMB", 0x77, NoOperand),
    define("SAV", 0x78, NoOperand),
    define("MARK", 0x79, NoOperand),
    define("REQ", 0x7A, NoOperand),
    define("SEQ", 0x7B, NoOperand),
    define("ADCI", 0x7C, Byte),
    define("SDBI", 0x7D, Byte),
    define("SHLC", 0x7E, NoOperand),
    define("RSHL", 0x7E, NoOperand),
    define("SMBI", 0x7F, Byte),
    define("GLO", 0x80, Register),
    define("GHI", 0x90, Register),
    define("PLO", 0xA0, Register),
    define("PHI", 0xB0, Register),
    define("LBR", 0xC0, LongAddress),
    define("LBQ", 0xC1, LongAddress),
    define("LBZ", 0xC2, LongAddress),
    define("LBDF", 0xC3, LongAddress),
    define("NOP", 0xC4, NoOperand),
    define("LSNQ", 0xC5, NoOperand),
    define("LSNZ", 0xC6, NoOperand),
    define("LSNF", 0xC7, NoOperand),
    define("LSKP", 0xC8, NoOperand),
    define("NLBR", 0xC8, LongAddress),
    define("LBNQ", 0xC9, LongAddress),
    define("LBNZ", 0xCA, LongAddress),
    define("LBNF", 0xCB, LongAddress),
    define("LSIE", 0xCC, NoOperand),
    define("LSQ", 0xCD, NoOperand),
    define("LSZ", 0xCE, NoOperand),
    define("LSDF", 0xCF, NoOperand),
    define("SEP", 0xD0, Register),
    define("SEX", 0xE0, Register),
    define("LDX", 0xF0, NoOperand),
    define("OR", 0xF1, NoOperand),
    define("AND", 0xF2, NoOperand),
    define("XOR", 0xF3, NoOperand),
    define("ADD", 0xF4, NoOperand),
    define("SD", 0xF5, NoOperand),
    define("SHR", 0xF6, NoOperand),
    define("SM", 0xF7, NoOperand),
    define("LDI", 0xF8, Byte),
    define("ORI", 0xF9, Byte),
    define("ANI", 0xFA, Byte),
    define("XRI", 0xFB, Byte),
    define("ADI", 0xFC, Byte),
    define("SDI", 0xFD, Byte),
    define("SHL", 0xFE, NoOperand),
    define("SMI", 0xFF, Byte),
];

static BY_MNEMONIC: LazyLock<HashMap<&str, &Definition>> = LazyLock::new(|| {
    INSTRUCTIONS
        .iter()
        .map(|definition| (definition.mnemonic, definition))
        .collect()
});

pub fn by_mnemonic(mnemonic: &str) -> Option<&'static Definition> {
    BY_MNEMONIC.get(mnemonic).copied()
}

/// Returns the instruction that `opcode` stands for, with any register or port number in it.
pub fn by_opcode(opcode: u8) -> Option<&'static Definition> {
    INSTRUCTIONS.iter().find(|definition| {
        let number = opcode.checked_sub(definition.opcode);
        number.is_some_and(|number| definition.operand.numbers().contains(&number))
    })
}

/// Returns the number of the register called `R0` to `RF`, or `R10` to `R15`.
pub fn register(name: &str) -> Option<u8> {
    match *name.as_bytes() {
        [b'R', digit] => char::from(digit).to_digit(16).map(|number| number as u8),
        [b'R', b'1', digit @ b'0'..=b'5'] => Some(10 + digit - b'0'),
        _ => None,
    }
}
