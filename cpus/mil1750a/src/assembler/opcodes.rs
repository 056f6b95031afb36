//! The instruction set as a table, which the assembler and the disassembler read in opposite directions.

/// The operands of an instruction, and where they go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Bare,
    /// One operand, in bits 8 to 11.
    Upper(Nibble),
    /// One operand, in bits 12 to 15.
    Lower(Nibble),
    Pair(Nibble, Nibble),
    /// `RB,N`: the count is written last but lies in bits 8 to 11.
    Shift,
    /// `x,ADDR[,RX]`, or `ADDR[,RX]`.
    Memory(Option<Nibble>),
    /// `RA,DATA[,RX]`.
    IndexedImmediate,
    /// `RA,DATA`, with an opcode extension in place of the index.
    Immediate,
    /// `RA,COMMAND[,RX]`.
    InputOutput,
    /// `BR,DISPLACEMENT`.
    Base,
    /// `BR,RX`.
    BaseIndexed,
    /// An address within a signed byte of the instruction.
    Relative,
    /// An opcode extension that fills the low byte.
    Extension,
}

/// What a field of four bits holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nibble {
    Register,
    /// 0 to 15.
    Number,
    /// 1 to 16, stored less one.
    Count,
    Condition,
}

use Form::*;
use Nibble::*;

impl Form {
    /// The bits of the first word that hold operands.
    fn operand_bits(self) -> u16 {
        match self {
            Bare => 0,
            Upper(_) | Immediate => 0x00F0,
            Lower(_) | Memory(None) => 0x000F,
            Base => 0x03FF,
            BaseIndexed => 0x030F,
            _ => 0x00FF,
        }
    }
}

/// The first of the four base registers.
pub const FIRST_BASE: u16 = 12;

type Names = &'static [(&'static str, u16)];

#[rustfmt::skip]
const INSTRUCTIONS: &[(Form, Names)] = &[
    (Bare, &[("NOP", 0xFF00), ("BPT", 0xFFFF)]),
    (Upper(Register), &[("URS", 0x7F00), ("XBR", 0xEC00)]),
    (Lower(Number), &[("BEX", 0x7700)]),
    (Extension, &[("BIF", 0x4F00)]),
    (Pair(Register, Register), &[
        ("SVBR", 0x5A00), ("RVBR", 0x5C00), ("TVBR", 0x5E00),
        ("SLR", 0x6A00), ("SAR", 0x6B00), ("SCR", 0x6C00), ("DSLR", 0x6D00), ("DSAR", 0x6E00), ("DSCR", 0x6F00),
        ("LR", 0x8100), ("DLR", 0x8700), ("POPM", 0x8F00), ("MOV", 0x9300), ("PSHM", 0x9F00),
        ("AR", 0xA100), ("ABS", 0xA400), ("DABS", 0xA500), ("DAR", 0xA700), ("FAR", 0xA900), ("EFAR", 0xAB00),
        ("FABS", 0xAC00),
        ("SR", 0xB100), ("NEG", 0xB400), ("DNEG", 0xB500), ("DSR", 0xB700), ("FSR", 0xB900), ("EFSR", 0xBB00),
        ("FNEG", 0xBC00),
        ("MSR", 0xC100), ("MR", 0xC500), ("DMR", 0xC700), ("FMR", 0xC900), ("EFMR", 0xCB00),
        ("DVR", 0xD100), ("DR", 0xD500), ("DDR", 0xD700), ("FDR", 0xD900), ("EFDR", 0xDB00),
        ("ORR", 0xE100), ("ANDR", 0xE300), ("XORR", 0xE500), ("NR", 0xE700),
        ("FIX", 0xE800), ("FLT", 0xE900), ("EFIX", 0xEA00), ("EFLT", 0xEB00), ("XWR", 0xED00),
        ("CR", 0xF100), ("DCR", 0xF700), ("FCR", 0xF900), ("EFCR", 0xFB00),
    ]),
    (Pair(Register, Count), &[
        ("LISP", 0x8200), ("LISN", 0x8300), ("AISP", 0xA200), ("SISP", 0xB200), ("MISP", 0xC200), ("MISN", 0xC300),
        ("DISP", 0xD200), ("DISN", 0xD300), ("CISP", 0xF200), ("CISN", 0xF300),
    ]),
    (Pair(Number, Register), &[("SBR", 0x5100), ("RBR", 0x5400), ("TBR", 0x5700)]),
    (Shift, &[
        ("SLL", 0x6000), ("SRL", 0x6100), ("SRA", 0x6200), ("SLC", 0x6300),
        ("DSLL", 0x6500), ("DSRL", 0x6600), ("DSRA", 0x6700), ("DSLC", 0x6800),
    ]),
    (Memory(Some(Register)), &[
        ("VIO", 0x4900), ("JS", 0x7200), ("SOJ", 0x7300), ("SJS", 0x7E00),
        ("L", 0x8000), ("LI", 0x8400), ("DL", 0x8600), ("DLI", 0x8800), ("EFL", 0x8A00),
        ("LUB", 0x8B00), ("LLB", 0x8C00), ("LUBI", 0x8D00), ("LLBI", 0x8E00),
        ("ST", 0x9000), ("STI", 0x9400), ("DST", 0x9600), ("SRM", 0x9700), ("DSTI", 0x9800), ("EFST", 0x9A00),
        ("STUB", 0x9B00), ("STLB", 0x9C00), ("SUBI", 0x9D00), ("SLBI", 0x9E00),
        ("A", 0xA000), ("DA", 0xA600), ("FA", 0xA800), ("EFA", 0xAA00),
        ("S", 0xB000), ("DS", 0xB600), ("FS", 0xB800), ("EFS", 0xBA00),
        ("MS", 0xC000), ("M", 0xC400), ("DM", 0xC600), ("FM", 0xC800), ("EFM", 0xCA00),
        ("DV", 0xD000), ("D", 0xD400), ("DD", 0xD600), ("FD", 0xD800), ("EFD", 0xDA00),
        ("OR", 0xE000), ("AND", 0xE200), ("XOR", 0xE400), ("N", 0xE600),
        ("C", 0xF000), ("CBL", 0xF400), ("DC", 0xF600), ("FC", 0xF800), ("EFC", 0xFA00),
    ]),
    (Memory(Some(Number)), &[
        ("SB", 0x5000), ("SBI", 0x5200), ("RB", 0x5300), ("RBI", 0x5500), ("TB", 0x5600), ("TBI", 0x5800),
        ("TSB", 0x5900), ("LM", 0x8900), ("STC", 0x9100), ("STCI", 0x9200), ("STM", 0x9900),
    ]),
    (Memory(Some(Count)), &[("INCM", 0xA300), ("DECM", 0xB300)]),
    (Memory(Some(Condition)), &[("JC", 0x7000), ("JCI", 0x7100)]),
    (Memory(None), &[("LSTI", 0x7C00), ("LST", 0x7D00)]),
    (IndexedImmediate, &[("LIM", 0x8500)]),
    (Immediate, &[
        ("AIM", 0x4A01), ("SIM", 0x4A02), ("MIM", 0x4A03), ("MSIM", 0x4A04), ("DIM", 0x4A05), ("DVIM", 0x4A06),
        ("ANDM", 0x4A07), ("ORIM", 0x4A08), ("XORM", 0x4A09), ("CIM", 0x4A0A), ("NIM", 0x4A0B),
    ]),
    (InputOutput, &[("XIO", 0x4800)]),
    (Base, &[
        ("LB", 0x0000), ("DLB", 0x0400), ("STB", 0x0800), ("DSTB", 0x0C00),
        ("AB", 0x1000), ("SBB", 0x1400), ("MB", 0x1800), ("DB", 0x1C00),
        ("FAB", 0x2000), ("FSB", 0x2400), ("FMB", 0x2800), ("FDB", 0x2C00),
        ("ORB", 0x3000), ("ANDB", 0x3400), ("CB", 0x3800), ("FCB", 0x3C00),
    ]),
    (BaseIndexed, &[
        ("LBX", 0x4000), ("DLBX", 0x4010), ("STBX", 0x4020), ("DSTX", 0x4030),
        ("ABX", 0x4040), ("SBBX", 0x4050), ("MBX", 0x4060), ("DBX", 0x4070),
        ("FABX", 0x4080), ("FSBX", 0x4090), ("FMBX", 0x40A0), ("FDBX", 0x40B0),
        ("CBX", 0x40C0), ("FCBX", 0x40D0), ("ANDX", 0x40E0), ("ORBX", 0x40F0),
    ]),
    (Relative, &[
        ("BR", 0x7400), ("BEZ", 0x7500), ("BLT", 0x7600), ("BLE", 0x7800), ("BGT", 0x7900), ("BNZ", 0x7A00),
        ("BGE", 0x7B00),
    ]),
    // Other names for the instructions above, which come first and so are the ones that are disassembled.
    (Memory(None), &[
        ("J", 0x70F0), ("JLT", 0x7010), ("JEZ", 0x7020), ("JLE", 0x7030), ("JGT", 0x7040), ("JNZ", 0x7050),
        ("JGE", 0x7060), ("STZ", 0x9100), ("STZI", 0x9200),
    ]),
];

/// The conditions of a jump. The bits are carry, positive, zero and negative.
#[rustfmt::skip]
pub const CONDITIONS: Names = &[
    ("LT", 1), ("EQ", 2), ("LE", 3), ("GT", 4), ("NE", 5), ("GE", 6), ("ALL", 7), ("CY", 8),
    ("CLT", 9), ("CEQ", 10), ("CLE", 11), ("CGT", 12), ("CNZ", 13), ("CGE", 14), ("UC", 15),
    ("LZ", 1), ("EZ", 2), ("LEZ", 3), ("GTZ", 4), ("NZ", 5), ("GEZ", 6), ("CEZ", 10),
];

/// The commands of XIO (5.1).
#[rustfmt::skip]
pub const COMMANDS: Names = &[
    ("SMK", 0x2000), ("CLIR", 0x2001), ("ENBL", 0x2002), ("DSBL", 0x2003), ("RPI", 0x2004), ("SPI", 0x2005),
    ("OD", 0x2008), ("RNS", 0x200A), ("WSW", 0x200E),
    ("CO", 0x4000), ("CLC", 0x4001), ("MPEN", 0x4003), ("ESUR", 0x4004), ("DSUR", 0x4005), ("DMAE", 0x4006),
    ("DMAD", 0x4007), ("TAS", 0x4008), ("TAH", 0x4009), ("OTA", 0x400A), ("GO", 0x400B), ("TBS", 0x400C),
    ("TBH", 0x400D), ("OTB", 0x400E), ("LMP", 0x5000), ("WIPR", 0x5100), ("WOPR", 0x5200),
    ("RMK", 0xA000), ("RIC1", 0xA001), ("RIC2", 0xA002), ("RPIR", 0xA004), ("RDOR", 0xA008), ("RDI", 0xA009),
    ("TPIO", 0xA00B), ("RMFS", 0xA00D), ("RSW", 0xA00E), ("RCFR", 0xA00F),
    ("CI", 0xC000), ("RCS", 0xC001), ("ITA", 0xC00A), ("ITB", 0xC00E),
    ("RMP", 0xD000), ("RIPR", 0xD100), ("ROPR", 0xD200),
];

pub fn value_of(names: Names, name: &str) -> Option<u16> {
    names
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
        .map(|&(_, value)| value)
}

pub fn name_of(names: Names, value: u16) -> Option<&'static str> {
    names
        .iter()
        .find(|&&(_, known)| known == value)
        .map(|&(name, _)| name)
}

/// The first word of an instruction with its operands at zero, and their form.
pub fn by_mnemonic(mnemonic: &str) -> Option<(u16, Form)> {
    INSTRUCTIONS
        .iter()
        .find_map(|&(form, names)| Some((value_of(names, mnemonic)?, form)))
}

/// The instruction that starts with `word`.
pub fn by_word(word: u16) -> Option<(&'static str, Form)> {
    INSTRUCTIONS
        .iter()
        .find_map(|&(form, names)| Some((name_of(names, word & !form.operand_bits())?, form)))
}

/// The number of `R0` to `R15`.
pub fn register(name: &str) -> Option<u16> {
    numbered(name, 'R').filter(|&number| number < 16)
}

/// The number of `B12` to `B15`.
pub fn base_register(name: &str) -> Option<u16> {
    numbered(name, 'B').filter(|number| (FIRST_BASE..16).contains(number))
}

fn numbered(name: &str, letter: char) -> Option<u16> {
    let digits = name.strip_prefix([letter, letter.to_ascii_lowercase()])?;
    digits
        .parse()
        .ok()
        .filter(|number: &u16| number.to_string() == digits)
}
