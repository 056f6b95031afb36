//! The 1750A's mnemonics and their opcodes, with the names of conditions and I/O commands. The
//! assembler and the disassembler read these tables in opposite directions.
//!
//! Most instructions' first word is an 8-bit opcode and two 4-bit fields, called upper and lower.

use std::collections::HashMap;
use std::sync::LazyLock;

use Form::{
    Bare, Base, BaseIndexed, Extension, Immediate, IndexedImmediate, InputOutput, Lower, Memory,
    Pair, Relative, Shift, Upper,
};
use Nibble::{Condition, Count, Number, Register};

/// How an instruction's operands are written, and where they go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// No operand.
    Bare,
    /// One operand, in the upper field.
    Upper(Nibble),
    /// One operand, in the lower field.
    Lower(Nibble),
    /// Two operands, in the upper and lower fields.
    Pair(Nibble, Nibble),
    /// `RB,COUNT`, where the count is written last but lies in the upper field.
    Shift,
    /// `FIRST,ADDRESS[,RX]`, or `ADDRESS[,RX]` if there is no first operand. The address is the
    /// second word, and the index register RX is the lower field.
    Memory(Option<Nibble>),
    /// `RA,DATUM[,RX]`, where the datum is the second word.
    IndexedImmediate,
    /// `RA,DATUM`, with an opcode extension in place of the index register.
    Immediate,
    /// `RA,COMMAND[,RX]`, where the command is the second word.
    InputOutput,
    /// `BASE,DISPLACEMENT`, where the displacement is the low byte.
    Base,
    /// `BASE,RX`, with an opcode extension in the upper field.
    BaseIndexed,
    /// An address, held in the low byte as a signed distance from the instruction.
    Relative,
    /// An opcode extension that fills the low byte.
    Extension,
}

/// What a field of four bits holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nibble {
    /// The number of a register.
    Register,
    /// A number from 0 to 15.
    Number,
    /// A number from 1 to 16, which is stored as 0 to 15.
    Count,
    /// One of the [`CONDITIONS`] of a jump.
    Condition,
}

impl Form {
    /// Returns the bits of the first word that hold operands.
    fn operand_bits(self) -> u16 {
        const UPPER_FIELD: u16 = 0x00F0;
        const LOWER_FIELD: u16 = 0x000F;
        const BASE_REGISTER_FIELD: u16 = 0x0300;
        match self {
            Bare => 0,
            Upper(_) | Immediate => UPPER_FIELD,
            Lower(_) | Memory(None) => LOWER_FIELD,
            Base => BASE_REGISTER_FIELD | UPPER_FIELD | LOWER_FIELD,
            BaseIndexed => BASE_REGISTER_FIELD | LOWER_FIELD,
            _ => UPPER_FIELD | LOWER_FIELD,
        }
    }
}

/// The number of the first of the four base registers.
pub const FIRST_BASE: u16 = 12;

/// Names in upper case, each with its value.
type NameTable = &'static [(&'static str, u16)];

/// For each form, its mnemonics, with their first words when all operands are zero.
#[rustfmt::skip]
const INSTRUCTIONS: &[(Form, NameTable)] = &[
    (Bare, &[("NOP", 0xFF00), ("BPT", 0xFFFF)]),
    (Upper(Register), &[("URS", 0x7F00), ("XBR", 0xEC00)]),
    (Lower(Number), &[("BEX", 0x7700)]),
    (Extension, &[("BIF", 0x4F00)]),
    (Pair(Register, Register), &[
        ("SVBR", 0x5A00), ("RVBR", 0x5C00), ("TVBR", 0x5E00), ("SLR", 0x6A00), ("SAR", 0x6B00),
        ("SCR", 0x6C00), ("DSLR", 0x6D00), ("DSAR", 0x6E00), ("DSCR", 0x6F00), ("LR", 0x8100),
        ("DLR", 0x8700), ("POPM", 0x8F00), ("MOV", 0x9300), ("PSHM", 0x9F00), ("AR", 0xA100),
        ("ABS", 0xA400), ("DABS", 0xA500), ("DAR", 0xA700), ("FAR", 0xA900), ("EFAR", 0xAB00),
        ("FABS", 0xAC00), ("SR", 0xB100), ("NEG", 0xB400), ("DNEG", 0xB500), ("DSR", 0xB700),
        ("FSR", 0xB900), ("EFSR", 0xBB00), ("FNEG", 0xBC00), ("MSR", 0xC100), ("MR", 0xC500),
        ("DMR", 0xC700), ("FMR", 0xC900), ("EFMR", 0xCB00), ("DVR", 0xD100), ("DR", 0xD500),
        ("DDR", 0xD700), ("FDR", 0xD900), ("EFDR", 0xDB00), ("ORR", 0xE100), ("ANDR", 0xE300),
        ("XORR", 0xE500), ("NR", 0xE700), ("FIX", 0xE800), ("FLT", 0xE900), ("EFIX", 0xEA00),
        ("EFLT", 0xEB00), ("XWR", 0xED00), ("CR", 0xF100), ("DCR", 0xF700), ("FCR", 0xF900),
        ("EFCR", 0xFB00),
    ]),
    (Pair(Register, Count), &[
        ("LISP", 0x8200), ("LISN", 0x8300), ("AISP", 0xA200), ("SISP", 0xB200), ("MISP", 0xC200),
        ("MISN", 0xC300), ("DISP", 0xD200), ("DISN", 0xD300), ("CISP", 0xF200), ("CISN", 0xF300),
    ]),
    (Pair(Number, Register), &[("SBR", 0x5100), ("RBR", 0x5400), ("TBR", 0x5700)]),
    (Shift, &[
        ("SLL", 0x6000), ("SRL", 0x6100), ("SRA", 0x6200), ("SLC", 0x6300), ("DSLL", 0x6500),
        ("DSRL", 0x6600), ("DSRA", 0x6700), ("DSLC", 0x6800),
    ]),
    (Memory(Some(Register)), &[
        ("VIO", 0x4900), ("JS", 0x7200), ("SOJ", 0x7300), ("SJS", 0x7E00), ("L", 0x8000),
        ("LI", 0x8400), ("DL", 0x8600), ("DLI", 0x8800), ("EFL", 0x8A00), ("LUB", 0x8B00),
        ("LLB", 0x8C00), ("LUBI", 0x8D00), ("LLBI", 0x8E00), ("ST", 0x9000), ("STI", 0x9400),
        ("DST", 0x9600), ("SRM", 0x9700), ("DSTI", 0x9800), ("EFST", 0x9A00), ("STUB", 0x9B00),
        ("STLB", 0x9C00), ("SUBI", 0x9D00), ("SLBI", 0x9E00), ("A", 0xA000), ("DA", 0xA600),
        ("FA", 0xA800), ("EFA", 0xAA00), ("S", 0xB000), ("DS", 0xB600), ("FS", 0xB800),
        ("EFS", 0xBA00), ("MS", 0xC000), ("M", 0xC400), ("DM", 0xC600), ("FM", 0xC800),
        ("EFM", 0xCA00), ("DV", 0xD000), ("D", 0xD400), ("DD", 0xD600), ("FD", 0xD800),
        ("EFD", 0xDA00), ("OR", 0xE000), ("AND", 0xE200), ("XOR", 0xE400), ("N", 0xE600),
        ("C", 0xF000), ("CBL", 0xF400), ("DC", 0xF600), ("FC", 0xF800), ("EFC", 0xFA00),
    ]),
    (Memory(Some(Number)), &[
        ("SB", 0x5000), ("SBI", 0x5200), ("RB", 0x5300), ("RBI", 0x5500), ("TB", 0x5600),
        ("TBI", 0x5800), ("TSB", 0x5900), ("LM", 0x8900), ("STC", 0x9100), ("STCI", 0x9200),
        ("STM", 0x9900),
    ]),
    (Memory(Some(Count)), &[("INCM", 0xA300), ("DECM", 0xB300)]),
    (Memory(Some(Condition)), &[("JC", 0x7000), ("JCI", 0x7100)]),
    (Memory(None), &[("LSTI", 0x7C00), ("LST", 0x7D00)]),
    (IndexedImmediate, &[("LIM", 0x8500)]),
    (Immediate, &[
        ("AIM", 0x4A01), ("SIM", 0x4A02), ("MIM", 0x4A03), ("MSIM", 0x4A04), ("DIM", 0x4A05),
        ("DVIM", 0x4A06), ("ANDM", 0x4A07), ("ORIM", 0x4A08), ("XORM", 0x4A09), ("CIM", 0x4A0A),
        ("NIM", 0x4A0B),
    ]),
    (InputOutput, &[("XIO", 0x4800)]),
    (Base, &[
        ("LB", 0x0000), ("DLB", 0x0400), ("STB", 0x0800), ("DSTB", 0x0C00), ("AB", 0x1000),
        ("SBB", 0x1400), ("MB", 0x1800), ("DB", 0x1C00), ("FAB", 0x2000), ("FSB", 0x2400),
        ("FMB", 0x2800), ("FDB", 0x2C00), ("ORB", 0x3000), ("ANDB", 0x3400), ("CB", 0x3800),
        ("FCB", 0x3C00),
    ]),
    (BaseIndexed, &[
        ("LBX", 0x4000), ("DLBX", 0x4010), ("STBX", 0x4020), ("DSTX", 0x4030), ("ABX", 0x4040),
        ("SBBX", 0x4050), ("MBX", 0x4060), ("DBX", 0x4070), ("FABX", 0x4080), ("FSBX", 0x4090),
        ("FMBX", 0x40A0), ("FDBX", 0x40B0), ("CBX", 0x40C0), ("FCBX", 0x40D0), ("ANDX", 0x40E0),
        ("ORBX", 0x40F0),
    ]),
    (Relative, &[
        ("BR", 0x7400), ("BEZ", 0x7500), ("BLT", 0x7600), ("BLE", 0x7800), ("BGT", 0x7900),
        ("BNZ", 0x7A00), ("BGE", 0x7B00),
    ]),
    // These are other names for JC, STC and STCI with a fixed first operand. They come last, so the
    // disassembler never uses them.
    (Memory(None), &[
        ("J", 0x70F0), ("JLT", 0x7010), ("JEZ", 0x7020), ("JLE", 0x7030), ("JGT", 0x7040),
        ("JNZ", 0x7050), ("JGE", 0x7060), ("STZ", 0x9100), ("STZI", 0x9200),
    ]),
];

/// The conditions of a jump. From the highest, their bits stand for carry, positive, zero and
/// negative. The disassembler uses each value's first name.
#[rustfmt::skip]
pub const CONDITIONS: NameTable = &[
    ("LT", 1), ("EQ", 2), ("LE", 3), ("GT", 4), ("NE", 5), ("GE", 6), ("ALL", 7), ("CY", 8),
    ("CLT", 9), ("CEQ", 10), ("CLE", 11), ("CGT", 12), ("CNZ", 13), ("CGE", 14), ("UC", 15),
    ("LZ", 1), ("EZ", 2), ("LEZ", 3), ("GTZ", 4), ("NZ", 5), ("GEZ", 6), ("CEZ", 10),
];

/// The commands of XIO (MIL-STD-1750A, 5.1). Those with the top bit set are for input.
#[rustfmt::skip]
pub const COMMANDS: NameTable = &[
    ("SMK", 0x2000), ("CLIR", 0x2001), ("ENBL", 0x2002), ("DSBL", 0x2003), ("RPI", 0x2004),
    ("SPI", 0x2005), ("OD", 0x2008), ("RNS", 0x200A), ("WSW", 0x200E), ("CO", 0x4000),
    ("CLC", 0x4001), ("MPEN", 0x4003), ("ESUR", 0x4004), ("DSUR", 0x4005), ("DMAE", 0x4006),
    ("DMAD", 0x4007), ("TAS", 0x4008), ("TAH", 0x4009), ("OTA", 0x400A), ("GO", 0x400B),
    ("TBS", 0x400C), ("TBH", 0x400D), ("OTB", 0x400E), ("LMP", 0x5000), ("WIPR", 0x5100),
    ("WOPR", 0x5200), ("RMK", 0xA000), ("RIC1", 0xA001), ("RIC2", 0xA002), ("RPIR", 0xA004),
    ("RDOR", 0xA008), ("RDI", 0xA009), ("TPIO", 0xA00B), ("RMFS", 0xA00D), ("RSW", 0xA00E),
    ("RCFR", 0xA00F), ("CI", 0xC000), ("RCS", 0xC001), ("ITA", 0xC00A), ("ITB", 0xC00E),
    ("RMP", 0xD000), ("RIPR", 0xD100), ("ROPR", 0xD200),
];

/// Returns the value of `name`, in either letter case.
pub fn value_of(table: NameTable, name: &str) -> Option<u16> {
    let (_, value) = table
        .iter()
        .find(|(entry_name, _)| entry_name.eq_ignore_ascii_case(name))?;
    Some(*value)
}

/// Returns the first name that has `value`.
pub fn name_of(table: NameTable, value: u16) -> Option<&'static str> {
    let (name, _) = table
        .iter()
        .find(|(_, entry_value)| *entry_value == value)?;
    Some(name)
}

static BY_MNEMONIC: LazyLock<HashMap<&str, (u16, Form)>> = LazyLock::new(|| {
    let mut by_mnemonic = HashMap::new();
    for &(form, mnemonics) in INSTRUCTIONS {
        for &(mnemonic, first_word) in mnemonics {
            by_mnemonic.insert(mnemonic, (first_word, form));
        }
    }
    by_mnemonic
});

/// Returns an instruction's first word when all its operands are zero, and their form. `mnemonic`
/// is in upper case.
pub fn by_mnemonic(mnemonic: &str) -> Option<(u16, Form)> {
    BY_MNEMONIC.get(mnemonic).copied()
}

/// Returns the opcode of the branch that has the same condition as `J`, `JEZ` or one of their kin.
pub fn branch_for_jump(mnemonic: &str) -> Option<u16> {
    let branch = match mnemonic {
        "J" => "BR",
        "JEZ" => "BEZ",
        "JNZ" => "BNZ",
        "JLT" => "BLT",
        "JLE" => "BLE",
        "JGT" => "BGT",
        "JGE" => "BGE",
        _ => return None,
    };
    by_mnemonic(branch).map(|(opcode, _)| opcode)
}

/// Returns the mnemonic and form of the instruction that starts with `first_word`.
pub fn by_word(first_word: u16) -> Option<(&'static str, Form)> {
    for &(form, mnemonics) in INSTRUCTIONS {
        if let Some(mnemonic) = name_of(mnemonics, first_word & !form.operand_bits()) {
            return Some((mnemonic, form));
        }
    }
    None
}

/// Returns the number of the register called `R0` to `R15`.
pub fn register(name: &str) -> Option<u16> {
    number_after('R', name).filter(|&number| number < 16)
}

/// Returns the number of the base register called `B12` to `B15`.
pub fn base_register(name: &str) -> Option<u16> {
    number_after('B', name).filter(|number| (FIRST_BASE..16).contains(number))
}

/// Reads a name that is `letter`, in either case, and a number with no sign or leading zero.
fn number_after(letter: char, name: &str) -> Option<u16> {
    let digits = name.strip_prefix([letter, letter.to_ascii_lowercase()])?;
    if digits != "0" && digits.starts_with(['+', '0']) {
        return None;
    }
    digits.parse().ok()
}
