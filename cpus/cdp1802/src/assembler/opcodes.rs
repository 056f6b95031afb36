//! The instruction set as assembly source spells it, after table 1 of the CDP1802A data sheet.

/// What follows a mnemonic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    None,
    /// Added to the opcode. `LDN` starts at 1, because its opcode for R0 is `IDL`.
    Register {
        first: u8,
    },
    /// 1 to 7, added to the opcode.
    Port,
    Byte,
    /// An address in the page of the operand byte.
    Short,
    Long,
}

use Operand::{Byte, Long, Port, Short};
const NONE: Operand = Operand::None;
const REGISTER: Operand = Operand::Register { first: 0 };

/// Where an opcode has several names, the disassembler uses the first.
#[rustfmt::skip]
const INSTRUCTIONS: &[(&str, u8, Operand)] = &[
    ("IDL", 0x00, NONE), ("LDN", 0x00, Operand::Register { first: 1 }),
    ("INC", 0x10, REGISTER), ("DEC", 0x20, REGISTER),

    ("BR", 0x30, Short), ("BQ", 0x31, Short), ("BZ", 0x32, Short),
    ("BDF", 0x33, Short), ("BPZ", 0x33, Short), ("BGE", 0x33, Short),
    ("B1", 0x34, Short), ("B2", 0x35, Short), ("B3", 0x36, Short), ("B4", 0x37, Short),
    ("SKP", 0x38, NONE), ("NBR", 0x38, Short), ("BNQ", 0x39, Short), ("BNZ", 0x3A, Short),
    ("BNF", 0x3B, Short), ("BM", 0x3B, Short), ("BL", 0x3B, Short),
    ("BN1", 0x3C, Short), ("BN2", 0x3D, Short), ("BN3", 0x3E, Short), ("BN4", 0x3F, Short),

    ("LDA", 0x40, REGISTER), ("STR", 0x50, REGISTER),
    ("IRX", 0x60, NONE), ("OUT", 0x60, Port), ("INP", 0x68, Port),

    ("RET", 0x70, NONE), ("DIS", 0x71, NONE), ("LDXA", 0x72, NONE), ("STXD", 0x73, NONE),
    ("ADC", 0x74, NONE), ("SDB", 0x75, NONE), ("SHRC", 0x76, NONE), ("RSHR", 0x76, NONE), ("SMB", 0x77, NONE),
    ("SAV", 0x78, NONE), ("MARK", 0x79, NONE), ("REQ", 0x7A, NONE), ("SEQ", 0x7B, NONE),
    ("ADCI", 0x7C, Byte), ("SDBI", 0x7D, Byte), ("SHLC", 0x7E, NONE), ("RSHL", 0x7E, NONE), ("SMBI", 0x7F, Byte),

    ("GLO", 0x80, REGISTER), ("GHI", 0x90, REGISTER), ("PLO", 0xA0, REGISTER), ("PHI", 0xB0, REGISTER),

    ("LBR", 0xC0, Long), ("LBQ", 0xC1, Long), ("LBZ", 0xC2, Long), ("LBDF", 0xC3, Long),
    ("NOP", 0xC4, NONE), ("LSNQ", 0xC5, NONE), ("LSNZ", 0xC6, NONE), ("LSNF", 0xC7, NONE),
    ("LSKP", 0xC8, NONE), ("NLBR", 0xC8, Long), ("LBNQ", 0xC9, Long), ("LBNZ", 0xCA, Long), ("LBNF", 0xCB, Long),
    ("LSIE", 0xCC, NONE), ("LSQ", 0xCD, NONE), ("LSZ", 0xCE, NONE), ("LSDF", 0xCF, NONE),

    ("SEP", 0xD0, REGISTER), ("SEX", 0xE0, REGISTER),

    ("LDX", 0xF0, NONE), ("OR", 0xF1, NONE), ("AND", 0xF2, NONE), ("XOR", 0xF3, NONE),
    ("ADD", 0xF4, NONE), ("SD", 0xF5, NONE), ("SHR", 0xF6, NONE), ("SM", 0xF7, NONE),
    ("LDI", 0xF8, Byte), ("ORI", 0xF9, Byte), ("ANI", 0xFA, Byte), ("XRI", 0xFB, Byte),
    ("ADI", 0xFC, Byte), ("SDI", 0xFD, Byte), ("SHL", 0xFE, NONE), ("SMI", 0xFF, Byte),
];

impl Operand {
    /// The numbers that may be added to the opcode.
    pub fn numbers(self) -> std::ops::RangeInclusive<u8> {
        match self {
            Self::Register { first } => first..=15,
            Port => 1..=7,
            _ => 0..=0,
        }
    }
}

pub fn by_mnemonic(mnemonic: &str) -> Option<(u8, Operand)> {
    INSTRUCTIONS
        .iter()
        .find(|(name, ..)| *name == mnemonic)
        .map(|&(_, opcode, operand)| (opcode, operand))
}

/// The mnemonic, its operand, and the register or port within `opcode`.
pub fn by_opcode(opcode: u8) -> Option<(&'static str, Operand, u8)> {
    INSTRUCTIONS.iter().find_map(|&(name, base, operand)| {
        let number = opcode
            .checked_sub(base)
            .filter(|number| operand.numbers().contains(number))?;
        Some((name, operand, number))
    })
}

/// The number of `R0` to `RF`, or `R10` to `R15`.
pub fn register(name: &str) -> Option<u8> {
    match name.as_bytes() {
        [b'R', digit] => char::from(*digit).to_digit(16).map(|number| number as u8),
        [b'R', b'1', digit @ b'0'..=b'5'] => Some(10 + digit - b'0'),
        _ => None,
    }
}
