//! Opcodes, against the data sheet.

use flatsat_cdp1802::disassembler::instruction;

use crate::{assert_refused, bytes};

/// The rows of the opcode map that hold no register number. Operands are 12H, or 1234H for a long branch.
const ROWS: [(u8, &str); 5] = [
    (
        0x30,
        "BR* BQ* BZ* BDF* B1* B2* B3* B4* SKP BNQ* BNZ* BNF* BN1* BN2* BN3* BN4*",
    ),
    (
        0x60,
        "IRX OUT_1 OUT_2 OUT_3 OUT_4 OUT_5 OUT_6 OUT_7 BYTE_68H INP_1 INP_2 INP_3 INP_4 INP_5 INP_6 INP_7",
    ),
    (
        0x70,
        "RET DIS LDXA STXD ADC SDB SHRC SMB SAV MARK REQ SEQ ADCI# SDBI# SHLC SMBI#",
    ),
    (
        0xC0,
        "LBR@ LBQ@ LBZ@ LBDF@ NOP LSNQ LSNZ LSNF LSKP LBNQ@ LBNZ@ LBNF@ LSIE LSQ LSZ LSDF",
    ),
    (
        0xF0,
        "LDX OR AND XOR ADD SD SHR SM LDI# ORI# ANI# XRI# ADI# SDI# SHL SMI#",
    ),
];

#[track_caller]
fn assert_both_ways(text: &str, code: &[u8]) {
    assert_eq!(bytes(&format!(" {text}")), code, "{text}");
    let decoded = instruction(0, &[code, &[0xAA; 2]].concat()).unwrap();
    assert_eq!(
        (decoded.to_string().as_str(), decoded.length),
        (text, code.len())
    );
}

#[test]
fn the_opcode_map_assembles_and_disassembles() {
    for (row, names) in ROWS {
        for (name, opcode) in names.split(' ').zip(row..=row + 15) {
            match name.split_at(name.len() - 1) {
                (name, "*") => assert_both_ways(&format!("{name} 0012H"), &[opcode, 0x12]),
                (name, "#") => assert_both_ways(&format!("{name} 12H"), &[opcode, 0x12]),
                (name, "@") => assert_both_ways(&format!("{name} 1234H"), &[opcode, 0x12, 0x34]),
                _ => assert_both_ways(&name.replace('_', " "), &[opcode]),
            }
        }
    }
}

#[test]
fn register_instructions_take_every_spelling() {
    let names = "LDN INC DEC LDA STR GLO GHI PLO PHI SEP SEX".split(' ');
    for (name, row) in names.zip([
        0x00, 0x10, 0x20, 0x40, 0x50, 0x80, 0x90, 0xA0, 0xB0, 0xD0, 0xE0,
    ]) {
        for number in (0..16).filter(|number| row + number != 0) {
            assert_both_ways(&format!("{name} R{number:X}"), &[row + number]);
            assert_eq!(
                bytes(&format!(" {name} {number}\n {name} r{number}")),
                [row + number; 2]
            );
        }
    }
    assert_both_ways("IDL", &[0x00]);
}

#[test]
fn aliases_share_their_opcodes() {
    assert_eq!(
        bytes(" BPZ 1\n BGE 2\n BM 3\n BL 4\n NBR 5"),
        [0x33, 1, 0x33, 2, 0x3B, 3, 0x3B, 4, 0x38, 5]
    );
    assert_eq!(bytes(" RSHR\n RSHL\n NLBR 102H"), [0x76, 0x7E, 0xC8, 1, 2]);
}

#[test]
fn load_call_and_retn_stand_for_their_sequences() {
    assert_eq!(
        bytes(" LOAD RA, 1234H"),
        [0xF8, 0x12, 0xBA, 0xF8, 0x34, 0xAA]
    );
    assert_eq!(bytes(" CALL SUB\nSUB RETN"), [0xD4, 0x00, 0x03, 0xD5]);
}

#[test]
fn a_short_branch_reaches_the_page_of_its_operand() {
    assert_eq!(bytes(" ORG 0FEH\n BR 0"), [0x30, 0x00]);
    assert_eq!(bytes(" ORG 0FFH\n BR 1FFH"), [0x30, 0xFF]);
    assert_refused(
        " ORG 0FEH\n BR NEXT\nNEXT IDL",
        2,
        "short branch to 0100H is off its page, 0000H to 00FFH",
    );
    assert_refused(" ORG 0FFH\n BR $", 2, "off its page, 0100H to 01FFH");
    assert_eq!(
        instruction(0x00FF, &[0x30, 0x10]).unwrap().target,
        Some(0x0110)
    );
    assert_eq!(
        instruction(0xFFFF, &[0x30, 0x10]).unwrap().target,
        Some(0x0010)
    );
}

#[test]
fn an_instruction_that_is_cut_off_shows_as_a_byte() {
    assert_eq!(
        instruction(0, &[0xC0, 0x12]).unwrap().to_string(),
        "BYTE 0C0H"
    );
    assert_eq!(instruction(0, &[]), None);
}
