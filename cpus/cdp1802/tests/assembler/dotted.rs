//! Tests of the dialects with dotted directives: those of TASM and PseudoSam.

use crate::{assembly_of, assert_refused, bytes_of};

#[test]
fn dotted_directives_place_and_emit_data() {
    let source = r#"
BASE    .EQU  100H
SIZE = 2
.ORG BASE
        .DB   1, "ab"
        .BYTE 2
        .DW   1234H
        .WORD *
        .TEXT "c\n"
        .BLOCK SIZE
        .FILL 2
        .FILL 1, 7
        .LIST
        .END  BASE
        not assembled"#;
    let assembly = assembly_of(source);
    let [data, filled] = &assembly.segments[..] else {
        panic!("{:?}", assembly.segments);
    };
    assert_eq!(data.address, 0x100);
    assert_eq!(data.units, [1, 0x61, 0x62, 2, 0x12, 0x34, 1, 6, 0x63, 10]);
    assert_eq!(filled.address, 0x10C);
    assert_eq!(filled.units, [0xFF, 0xFF, 7]);
    assert_eq!(assembly.start, Some(0x100));
}

#[test]
fn the_byte_order_of_data_can_be_chosen() {
    let source = " .LSFIRST\n .DW 1234H\n LBR 1234H\n .MSFIRST\n .DW 1234H";
    assert_eq!(bytes_of(source), [0x34, 0x12, 0xC0, 0x12, 0x34, 0x12, 0x34]);
}

#[test]
fn a_star_and_an_equals_sign_set_the_origin_unless_they_draw_a_line() {
    let assembly = assembly_of("*=====\n*= $20\n .BYTE 1");
    assert_eq!(assembly.segments[0].address, 0x20);
}

#[test]
fn pseudosam_has_its_own_numbers_and_order_of_operators() {
    let source = "
        .equ  mask, h'0F
        .db   077, d'10, b'101, q'17, 0x'1F, 'a' ; it's a letter
        .db   h'21 + h'11 & mask, 27 % 5
        .dw   -6 / 2
        .drw  h'1234";
    let expected = [63, 10, 5, 15, 0x1F, b'a', 0x22, 2, 0xFF, 0xFD, 0x34, 0x12];
    assert_eq!(bytes_of(source), expected);
}

#[test]
fn page_moves_only_in_pseudosam() {
    let next_label = |source: &str| assembly_of(source).symbols["NEXT"];
    assert_eq!(next_label(" .db h'1\n .page\nnext:"), 0x100);
    assert_eq!(next_label(" .byte 1\n .page\nnext:"), 1);
    assert_refused(" .db 1\n .page", 2, "but not in TASM");
}

#[test]
fn a_value_that_depends_on_the_assembler_is_refused() {
    assert_refused(" .DB 1+2*3", 1, "is 9 in TASM but 7 in A18");
    assert_refused(" .DB 010", 1, "is 10 in TASM but 8 in PseudoSam");
    assert_refused(" .DB HIGH(1234H)+1", 1, "is 19 in TASM but 18 in A18");
    assert_eq!(bytes_of(" .DB 1+(2*3), 2*3+1, 07"), [7, 7, 7]);
    // PseudoSam has no `.BYTE`, so this number cannot be octal.
    assert_eq!(bytes_of(" .BYTE 010"), [10]);
}

#[test]
fn an_unsupported_directive_is_refused_by_its_name() {
    assert_refused(" .db 1\n .segment ram", 2, "`.SEGMENT` is not supported");
    assert_refused(" .db 1\n.module io", 2, "`.MODULE` is not supported");
    assert_refused(" .db 1\n .frob", 2, "unknown instruction `.FROB`");
}
