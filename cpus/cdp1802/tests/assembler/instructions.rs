//! Tests of the opcodes, against the data sheet's opcode map.
//!
//! `assert_refused(source, line, cause)` asserts that the source has exactly one error, which is on
//! that line and contains `cause`. A source line that starts with a space has no label.

use flatsat_cdp1802::disassembler::instruction;

use crate::{assert_refused, bytes_of};

/// The rows of the opcode map that hold no register number, by their first opcodes. An operand is
/// written as the disassembler writes it.
#[rustfmt::skip]
const OPCODE_MAP: [(u8, [&str; 16]); 5] = [
    (0x30, [
        "BR 0012H", "BQ 0012H", "BZ 0012H", "BDF 0012H",
        "B1 0012H", "B2 0012H", "B3 0012H", "B4 0012H",
        "SKP", "BNQ 0012H", "BNZ 0012H", "BNF 0012H",
        "BN1 0012H", "BN2 0012H", "BN3 0012H", "BN4 0012H",
    ]),
    (0x60, [
        "IRX", "OUT 1", "OUT 2", "OUT 3", "OUT 4", "OUT 5", "OUT 6", "OUT 7",
        "BYTE 68H", "INP 1", "INP 2", "INP 3", "INP 4", "INP 5", "INP 6", "INP 7",
    ]),
    (0x70, [
        "RET", "DIS", "LDXA", "STXD", "ADC", "SDB", "SHRC", "SMB",
        "SAV", "MARK", "REQ", "SEQ", "ADCI 12H", "SDBI 12H", "SHLC", "SMBI 12H",
    ]),
    (0xC0, [
        "LBR 1234H", "LBQ 1234H", "LBZ 1234H", "LBDF 1234H", "NOP", "LSNQ", "LSNZ", "LSNF",
        "LSKP", "LBNQ 1234H", "LBNZ 1234H", "LBNF 1234H", "LSIE", "LSQ", "LSZ", "LSDF",
    ]),
    (0xF0, [
        "LDX", "OR", "AND", "XOR", "ADD", "SD", "SHR", "SM",
        "LDI 12H", "ORI 12H", "ANI 12H", "XRI 12H", "ADI 12H", "SDI 12H", "SHL", "SMI 12H",
    ]),
];

/// Asserts that `statement` assembles to `code`, and that `code` disassembles to `statement`.
#[track_caller]
fn assert_both_ways(statement: &str, code: &[u8]) {
    assert_eq!(bytes_of(&format!(" {statement}")), code, "{statement}");
    let with_following_bytes = [code, &[0xAA; 2]].concat();
    let decoded = instruction(0, &with_following_bytes).unwrap();
    assert_eq!(decoded.to_string(), statement);
    assert_eq!(decoded.length, code.len(), "{statement}");
}

#[test]
fn the_opcode_map_assembles_and_disassembles() {
    for (first_opcode, statements) in OPCODE_MAP {
        for (column, statement) in (0..).zip(statements) {
            let opcode = first_opcode + column;
            if statement.ends_with("1234H") {
                assert_both_ways(statement, &[opcode, 0x12, 0x34]);
            } else if statement.ends_with("12H") {
                assert_both_ways(statement, &[opcode, 0x12]);
            } else {
                assert_both_ways(statement, &[opcode]);
            }
        }
    }
    assert_both_ways("IDL", &[0x00]);
}

#[test]
fn register_instructions_take_every_spelling_of_a_register() {
    for (mnemonic, first_opcode) in [
        ("LDN", 0x00),
        ("INC", 0x10),
        ("DEC", 0x20),
        ("LDA", 0x40),
        ("STR", 0x50),
        ("GLO", 0x80),
        ("GHI", 0x90),
        ("PLO", 0xA0),
        ("PHI", 0xB0),
        ("SEP", 0xD0),
        ("SEX", 0xE0),
    ] {
        // The opcode of `LDN R0` is `IDL`.
        let first_register = if mnemonic == "LDN" { 1 } else { 0 };
        for number in first_register..16 {
            let opcode = first_opcode + number;
            assert_both_ways(&format!("{mnemonic} R{number:X}"), &[opcode]);
            assert_eq!(bytes_of(&format!(" {mnemonic} {number}")), [opcode]);
            assert_eq!(bytes_of(&format!(" {mnemonic} r{number}")), [opcode]);
        }
    }
}

#[test]
fn aliases_share_their_opcodes() {
    assert_eq!(bytes_of(" BPZ 1"), [0x33, 1]);
    assert_eq!(bytes_of(" BGE 2"), [0x33, 2]);
    assert_eq!(bytes_of(" BM 3"), [0x3B, 3]);
    assert_eq!(bytes_of(" BL 4"), [0x3B, 4]);
    assert_eq!(bytes_of(" NBR 5"), [0x38, 5]);
    assert_eq!(bytes_of(" RSHR"), [0x76]);
    assert_eq!(bytes_of(" RSHL"), [0x7E]);
    assert_eq!(bytes_of(" NLBR 102H"), [0xC8, 1, 2]);
}

#[test]
fn load_call_and_retn_stand_for_their_sequences() {
    // `LOAD` is `LDI`, `PHI`, `LDI`, `PLO`. `CALL` is `SEP R4` and an address. `RETN` is `SEP R5`.
    assert_eq!(
        bytes_of(" LOAD RA, 1234H"),
        [0xF8, 0x12, 0xBA, 0xF8, 0x34, 0xAA]
    );
    assert_eq!(bytes_of(" CALL SUB\nSUB RETN"), [0xD4, 0x00, 0x03, 0xD5]);
}

#[test]
fn a_short_branch_reaches_the_page_of_its_operand() {
    assert_eq!(bytes_of(" ORG 0FEH\n BR 0"), [0x30, 0x00]);
    assert_eq!(bytes_of(" ORG 0FFH\n BR 1FFH"), [0x30, 0xFF]);
    assert_refused(
        " ORG 0FEH\n BR NEXT\nNEXT IDL",
        2,
        "short branch to 0100H is off its page, 0000H to 00FFH",
    );
    assert_refused(" ORG 0FFH\n BR $", 2, "off its page, 0100H to 01FFH");
}

#[test]
fn a_short_branch_is_disassembled_into_the_page_of_its_operand() {
    let target_from = |address| instruction(address, &[0x30, 0x10]).unwrap().target;
    assert_eq!(target_from(0x00FF), Some(0x0110));
    assert_eq!(target_from(0xFFFF), Some(0x0010));
}

#[test]
fn an_instruction_that_is_cut_off_shows_as_a_byte() {
    assert_eq!(
        instruction(0, &[0xC0, 0x12]).unwrap().to_string(),
        "BYTE 0C0H"
    );
    assert_eq!(instruction(0, &[]), None);
}
