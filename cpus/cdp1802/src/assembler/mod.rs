//! An assembler for the 1802, in the dialect of William Colley's A18, with macros. It also takes
//! sources for TASM, PseudoSam and Mike Riley's assemblers.
//!
//! The passes, expressions and macros are those of [`flatsat_cpu_common::assembler`]. This module
//! adds the 1802's instructions and data directives.

pub(crate) mod opcodes;

use std::collections::BTreeMap;

use flatsat_cpu_common::assembler::{self, Dialect, Statement, Target, hex};
pub use flatsat_cpu_common::assembler::{Assembly, Diagnostic, Include, Source};
use opcodes::OperandKind;

// The opcodes that `LOAD`, `CALL` and `RETN` stand for. All but LDI take a register number.
const SEP: u8 = 0xD0;
const LDI: u8 = 0xF8;
const PHI: u8 = 0xB0;
const PLO: u8 = 0xA0;

// In RCA's standard call and return technique, these registers point at the two routines.
const CALL_REGISTER: u8 = 4;
const RETURN_REGISTER: u8 = 5;

/// The directives that stand for instructions. The rest emit data, or nothing.
const PSEUDO_INSTRUCTIONS: [&str; 3] = ["LOAD", "CALL", "RETN"];

/// The operations that Mike Riley's rcasm adds to the instruction set, as `.op` would define them.
const RCASM_TEMPLATES: &[[&str; 3]] = &[
    ["PUSH", "N", "8$1 73 9$1 73"],
    ["POP", "N", "60 72 B$1 F0 A$1"],
    ["MOV", "NR", "8$2 A$1 9$2 B$1"],
    ["MOV", "NW", "F8 L2 A$1 F8 H2 B$1"],
    ["RTN", "", "D5"],
];

/// The instructions that the later processors of the family add, after the prefix 68.
const LATER_INSTRUCTIONS: &[&str] = &[
    "BCI", "BXI", "CID", "CIE", "DACI", "DADC", "DADD", "DADI", "DBNZ", "DSAV", "DSBI", "DSM",
    "DSMB", "DSMI", "DTC", "ETQ", "GEC", "LDC", "RLDI", "RLXA", "RNX", "RSXD", "SCAL", "SCM1",
    "SCM2", "SPM1", "SPM2", "SRET", "STM", "STPC", "XID", "XIE",
];

/// Assembles `source` with the symbols of `defines` already defined, or returns all of its errors.
///
/// ```
/// use flatsat_cdp1802::assembler::{Source, assemble};
///
/// let source = Source { file: "blink.asm".into(), text: "LOOP SEQ\n REQ\n BR LOOP".into() };
/// let defines = Default::default();
/// let assembly = assemble(&source, &defines, &mut |_, name| Err(format!("no {name}"))).unwrap();
/// assert_eq!(assembly.segments[0].units, [0x7B, 0x7A, 0x30, 0x00]);
/// ```
pub fn assemble(
    source: &Source,
    defines: &BTreeMap<String, i64>,
    include: &mut Include,
) -> Result<Assembly, Vec<Diagnostic>> {
    assembler::assemble(&AssemblerTarget, source, defines, include)
}

/// What the shared assembler needs to know of this processor.
pub(crate) struct AssemblerTarget;

impl Target for AssemblerTarget {
    fn unit_bits(&self) -> u32 {
        8
    }

    fn dialect(&self) -> Dialect {
        Dialect::A18
    }

    /// Whether the directive reserves memory without filling it, as `DS COUNT` does.
    fn reserves(&self, mnemonic: &str) -> bool {
        mnemonic == "DS"
    }

    fn register(&self, name: &str) -> Option<i64> {
        opcodes::register(name).map(i64::from)
    }

    fn is_instruction(&self, mnemonic: &str) -> bool {
        opcodes::by_mnemonic(mnemonic).is_some() || PSEUDO_INSTRUCTIONS.contains(&mnemonic)
    }

    /// Whether this is an instruction or a directive that `encode` handles.
    fn knows(&self, mnemonic: &str) -> bool {
        opcodes::by_mnemonic(mnemonic).is_some() || find_directive(mnemonic).is_some()
    }

    fn encode(&self, mnemonic: &str, statement: &mut Statement) {
        if let Some(definition) = opcodes::by_mnemonic(mnemonic) {
            // Assemblers other than A18 take these two for the skips, which have no address.
            let is_skip = matches!(mnemonic, "NBR" | "NLBR")
                && statement.dialect() != Dialect::A18
                && statement.operand_count() == 0;
            let operand = if is_skip {
                OperandKind::NoOperand
            } else {
                definition.operand
            };
            encode_instruction(definition.opcode, operand, statement);
        } else if let Some(encode_directive) = find_directive(mnemonic) {
            encode_directive(statement);
        }
    }

    fn why_unsupported(&self, mnemonic: &str) -> Option<&'static str> {
        LATER_INSTRUCTIONS
            .contains(&mnemonic)
            .then_some("it is an instruction of the 1804, 1805 or 1806")
    }

    fn templates(&self) -> &'static [[&'static str; 3]] {
        RCASM_TEMPLATES
    }
}

fn encode_instruction(opcode: u8, operand: OperandKind, statement: &mut Statement) {
    match operand {
        OperandKind::NoOperand => {
            statement.expect_no_operands();
            statement.emit(opcode);
        }
        OperandKind::Port | OperandKind::Register | OperandKind::NonzeroRegister => {
            let description = match operand {
                OperandKind::Port => "a port",
                OperandKind::Register => "a register",
                _ => "the register of LDN",
            };
            let [text] = statement.operands();
            let (first, last) = operand.numbers().into_inner();
            let number = statement.value_in_range(text, first.into()..=last.into(), description);
            statement.emit(opcode + number as u8);
        }
        OperandKind::Byte => {
            let [text] = statement.operands();
            let byte = statement.byte(text);
            statement.emit_all([opcode, byte]);
        }
        OperandKind::ShortAddress => {
            let [text] = statement.operands();
            let low_byte = short_branch_target(text, statement);
            statement.emit_all([opcode, low_byte]);
        }
        OperandKind::LongAddress => {
            let [text] = statement.operands();
            let [high_byte, low_byte] = statement.word(text).to_be_bytes();
            statement.emit_all([opcode, high_byte, low_byte]);
        }
    }
}

/// Returns the low byte of a short branch's target. The branch replaces the low byte of the program
/// counter while that points at the operand, so the target must be in the operand's page.
fn short_branch_target(text: &str, statement: &mut Statement) -> u8 {
    let target = statement.word(text);
    let page = (statement.address() + 1) as u16 & 0xFF00;
    if target & 0xFF00 != page {
        let target = hex(target.into(), 4);
        let first = hex(page.into(), 4);
        let last = hex((page | 0xFF).into(), 4);
        statement.fail(format!(
            "short branch to {target} is off its page, {first} to {last}; use a long branch"
        ));
    }
    target as u8
}

/// Returns the function that encodes the directive called `name`.
fn find_directive(name: &str) -> Option<fn(&mut Statement)> {
    match name {
        "BYTE" | "DB" => Some(encode_bytes),
        "WORD" | "DW" => Some(encode_words),
        "TEXT" => Some(encode_text),
        "FILL" => Some(encode_fill),
        "LOAD" => Some(encode_load),
        "CALL" => Some(encode_call),
        "RETN" => Some(encode_return),
        "CPU" => Some(check_cpu),
        _ => None,
    }
}

/// `BYTE VALUE, ...` emits bytes and strings.
fn encode_bytes(statement: &mut Statement) {
    for operand in statement.operand_list() {
        let bytes = statement.string_or_byte(operand);
        statement.emit_all(bytes);
    }
}

/// `WORD VALUE, ...` emits words, high byte first.
fn encode_words(statement: &mut Statement) {
    for operand in statement.operand_list() {
        let word = statement.word(operand);
        statement.emit_all(word.to_be_bytes());
    }
}

/// `TEXT STRING, ...` emits strings.
fn encode_text(statement: &mut Statement) {
    for operand in statement.operand_list() {
        match statement.string_bytes(operand) {
            Some(bytes) => statement.emit_all(bytes),
            None => statement.fail("TEXT takes only strings; BYTE takes numbers as well"),
        }
    }
}

/// `FILL VALUE, COUNT` emits one byte many times.
fn encode_fill(statement: &mut Statement) {
    let [value, count] = statement.operands();
    let byte = statement.byte(value);
    for _ in 0..statement.count(count) {
        statement.emit(byte);
    }
}

/// `LOAD REGISTER, VALUE` loads a 16-bit register by way of the accumulator, D.
fn encode_load(statement: &mut Statement) {
    let [register, value] = statement.operands();
    let register = statement.value_in_range(register, 0..=15, "a register") as u8;
    let [high_byte, low_byte] = statement.word(value).to_be_bytes();
    statement.emit_all([
        LDI,
        high_byte,
        PHI + register,
        LDI,
        low_byte,
        PLO + register,
    ]);
}

/// `CALL ADDRESS` enters the call routine, which reads the address that follows.
fn encode_call(statement: &mut Statement) {
    encode_instruction(SEP + CALL_REGISTER, OperandKind::LongAddress, statement);
}

/// `RETN` enters the return routine.
fn encode_return(statement: &mut Statement) {
    encode_instruction(SEP + RETURN_REGISTER, OperandKind::NoOperand, statement);
}

/// `CPU MODEL` emits nothing, and refuses the later models that A18 also supports.
fn check_cpu(statement: &mut Statement) {
    let [model] = statement.operands();
    let model = statement.word(model);
    if model != 1802 {
        statement.fail(format!("only CPU 1802 is supported, not {model}"));
    }
}
