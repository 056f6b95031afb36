//! An assembler for the 1802, in the dialect of William Colley's A18, with macros.

pub(crate) mod opcodes;

use std::collections::BTreeMap;

use flatsat_cpu_common::assembler::{self, Dialect, Statement, Target, hex};
pub use flatsat_cpu_common::assembler::{Assembly, Diagnostic, Include, Source};
use opcodes::Operand;

const SEP: u8 = 0xD0;
const LDI: u8 = 0xF8;
const PHI: u8 = 0xB0;
const PLO: u8 = 0xA0;

// The registers of RCA's standard call and return technique.
const CALL_REGISTER: u8 = 4;
const RETURN_REGISTER: u8 = 5;

/// Assembles `source` with the symbols of `defines` already defined, or gives all of its errors.
///
/// ```
/// use flatsat_cdp1802::assembler::{Source, assemble};
///
/// let source = Source { file: "blink.asm".into(), text: "LOOP SEQ\n REQ\n BR LOOP".into() };
/// let assembly = assemble(&source, &Default::default(), &mut |_, name| Err(format!("no {name}"))).unwrap();
/// assert_eq!(assembly.segments[0].units, [0x7B, 0x7A, 0x30, 0x00]);
/// ```
pub fn assemble(
    source: &Source,
    defines: &BTreeMap<String, i64>,
    include: &mut Include,
) -> Result<Assembly, Vec<Diagnostic>> {
    assembler::assemble(&Cdp1802, source, defines, include)
}

pub(crate) struct Cdp1802;

impl Target for Cdp1802 {
    fn unit_bits(&self) -> u32 {
        8
    }

    fn dialect(&self) -> Dialect {
        Dialect::A18
    }

    fn reserves(&self, mnemonic: &str) -> bool {
        mnemonic == "DS"
    }

    fn register(&self, name: &str) -> Option<i64> {
        opcodes::register(name).map(i64::from)
    }

    fn is_instruction(&self, mnemonic: &str) -> bool {
        opcodes::by_mnemonic(mnemonic).is_some() || ["LOAD", "CALL", "RETN"].contains(&mnemonic)
    }

    fn knows(&self, mnemonic: &str) -> bool {
        opcodes::by_mnemonic(mnemonic).is_some() || directive(mnemonic).is_some()
    }

    fn encode(&self, mnemonic: &str, statement: &mut Statement) {
        if let Some((opcode, operand)) = opcodes::by_mnemonic(mnemonic) {
            instruction(opcode, operand, statement);
        } else if let Some(directive) = directive(mnemonic) {
            directive(statement);
        }
    }
}

fn instruction(opcode: u8, operand: Operand, statement: &mut Statement) {
    if operand == Operand::None {
        let [] = statement.operands();
        return statement.emit(opcode);
    }
    let [text] = statement.operands();
    let (first, last) = operand.numbers().into_inner();
    let numbers = first.into()..=last.into();
    let bytes: &[u8] = match operand {
        Operand::Port => &[opcode + statement.within(text, numbers, "a port") as u8],
        Operand::Register { first: 0 } => {
            &[opcode + statement.within(text, numbers, "a register") as u8]
        }
        Operand::Register { .. } => {
            &[opcode + statement.within(text, numbers, "the register of LDN") as u8]
        }
        Operand::Byte => &[opcode, statement.byte(text)],
        Operand::Short => &[opcode, short_target(text, statement)],
        _ => &with_address(opcode, statement.word(text)),
    };
    emit(statement, bytes);
}

/// A short branch replaces the low byte of the program counter while that points at the operand.
fn short_target(text: &str, statement: &mut Statement) -> u8 {
    let target = statement.word(text);
    let page = (statement.address() + 1) as u16 & 0xFF00;
    if target & 0xFF00 != page {
        let [target, first, last] =
            [target, page, page | 0xFF].map(|address| hex(address.into(), 4));
        statement.fail(format!(
            "short branch to {target} is off its page, {first} to {last}; use a long branch"
        ));
    }
    target as u8
}

fn with_address(opcode: u8, address: u16) -> [u8; 3] {
    let [high, low] = address.to_be_bytes();
    [opcode, high, low]
}

fn emit(statement: &mut Statement, bytes: &[u8]) {
    bytes.iter().for_each(|&byte| statement.emit(byte));
}

fn directive(name: &str) -> Option<fn(&mut Statement)> {
    Some(match name {
        "BYTE" | "DB" => bytes,
        "WORD" | "DW" => words,
        "TEXT" => text,
        "FILL" => fill,
        "LOAD" => load,
        "CALL" => call,
        "RETN" => |statement| instruction(SEP + RETURN_REGISTER, Operand::None, statement),
        "CPU" => cpu,
        _ => return None,
    })
}

fn bytes(statement: &mut Statement) {
    for operand in statement.list() {
        let bytes = statement
            .text(operand)
            .unwrap_or_else(|| vec![statement.byte(operand)]);
        emit(statement, &bytes);
    }
}

fn words(statement: &mut Statement) {
    for operand in statement.list() {
        let word = statement.word(operand);
        emit(statement, &word.to_be_bytes());
    }
}

fn text(statement: &mut Statement) {
    for operand in statement.list() {
        match statement.text(operand) {
            Some(bytes) => emit(statement, &bytes),
            None => statement.fail("TEXT takes only strings; BYTE takes numbers as well"),
        }
    }
}

fn fill(statement: &mut Statement) {
    let [value, count] = statement.operands();
    let bytes = vec![statement.byte(value); statement.count(count) as usize];
    emit(statement, &bytes);
}

fn load(statement: &mut Statement) {
    let [register, value] = statement.operands();
    let register = statement.within(register, 0..=15, "a register") as u8;
    let [high, low] = statement.word(value).to_be_bytes();
    emit(
        statement,
        &[LDI, high, PHI + register, LDI, low, PLO + register],
    );
}

fn call(statement: &mut Statement) {
    instruction(SEP + CALL_REGISTER, Operand::Long, statement);
}

fn cpu(statement: &mut Statement) {
    let [model] = statement.operands();
    let model = statement.word(model);
    if model != 1802 {
        statement.fail(format!("only CPU 1802 is supported, not {model}"));
    }
}
