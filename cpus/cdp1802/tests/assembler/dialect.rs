//! Tests of the syntax of lines, expressions and directives in the 1802 assembler, which follows
//! the A18 assembler. A source line that starts with a space has no label. `bytes_of` assembles a
//! source and returns its code.

use std::collections::BTreeMap;

use crate::{all_bytes, assemble_files, assembly_of, bytes_of};

/// Asserts the value of each expression, in a statement at address 0x120.
#[track_caller]
fn assert_values(cases: &[(&str, u16)]) {
    for (expression, value) in cases {
        let bytes = bytes_of(&format!(" ORG 120H\n WORD {expression}"));
        assert_eq!(bytes, value.to_be_bytes(), "{expression}");
    }
}

#[test]
fn numbers_come_in_every_base() {
    for spelling in [
        "%11111111",
        "$FF",
        "0ffH",
        "255",
        "255D",
        "@377",
        "377O",
        "377q",
        "11111111B",
        "0xFF",
    ] {
        assert_values(&[(spelling, 255)]);
    }
}

#[test]
fn a_hexadecimal_digit_is_no_suffix_and_a_leading_zero_is_no_prefix() {
    assert_values(&[("$1B", 0x1B), ("0x1D", 0x1D), ("1BH", 0x1B), ("010", 10)]);
}

#[test]
fn a_dollar_sign_alone_is_the_statements_address() {
    assert_values(&[("$", 0x120), ("$+2", 0x122)]);
}

#[test]
fn a_string_of_up_to_two_characters_is_a_number() {
    assert_values(&[
        ("''", 0),
        ("'a'", 0x61),
        ("\"AB\"", 0x4142),
        ("';'", 0x3B),
        ("','", 0x2C),
        ("'\\''", 0x27),
    ]);
}

#[test]
fn operators_bind_as_in_a18() {
    assert_values(&[
        ("2 + 3 * 4", 14),
        ("(2 + 3) * 4", 20),
        ("10 - 3 - 2", 5),
        ("17 MOD 5 + 17 / 5", 5),
        ("1 + 1 SHL 4", 17),
        ("NOT %11110000 XOR %00001010", 0xFF05),
        ("1 OR 6 AND 3", 3),
        ("HIGH 1234H SHL 1", 0x24),
        ("high 12FFH + 1", 0x13),
        ("(HIGH 1234H) + 1", 0x13),
        ("LOW(1234H)", 0x34),
        // The suffixes `.0` and `.1` take a value's low and high bytes.
        ("1234H.0", 0x34),
        ("$.1", 0x01),
        ("001Q = 2 SHR 1", 0xFFFF),
        ("1 << 4 | 3 & 1 ^ 2", 0x13),
    ]);
}

#[test]
fn comparisons_give_all_ones_or_zero() {
    const TRUE: u8 = 0xFF;
    const FALSE: u8 = 0;
    // The spellings of each comparison, and its results for 1, 2 and 3 against 2.
    for (spellings, results) in [
        ("LT <", [TRUE, FALSE, FALSE]),
        ("LE <= =<", [TRUE, TRUE, FALSE]),
        ("EQ = ==", [FALSE, TRUE, FALSE]),
        ("GE >= =>", [FALSE, TRUE, TRUE]),
        ("GT >", [FALSE, FALSE, TRUE]),
        ("NE <> >< !=", [TRUE, FALSE, TRUE]),
    ] {
        for operator in spellings.split(' ') {
            let source = format!(" BYTE 1 {operator} 2, 2 {operator} 2, 3 {operator} 2");
            assert_eq!(bytes_of(&source), results, "{operator}");
        }
    }
}

#[test]
fn negative_values_act_as_unsigned_words() {
    assert_values(&[
        ("-1", 0xFFFF),
        ("-1 EQ 0FFFFH", 0xFFFF),
        ("-2 / 2", 0x7FFF),
        ("-1 SHR 12", 15),
        ("HIGH -2", 255),
    ]);
    assert_eq!(
        bytes_of(" BYTE -128, NOT 1, 0FFFFH, NOT 0FF00H"),
        [0x80, 0xFE, 0xFF, 0xFF]
    );
}

#[test]
fn data_directives_emit_their_operands() {
    assert_eq!(
        bytes_of(" BYTE -2, , 'Hi', 'a'+1"),
        [0xFE, 0, b'H', b'i', b'b']
    );
    assert_eq!(bytes_of(" DB 7"), [7]);
    assert_eq!(bytes_of(" WORD 0FEFFH, , 102H"), [0xFE, 0xFF, 0, 0, 1, 2]);
    assert_eq!(bytes_of(" DW 3"), [0, 3]);
    assert_eq!(
        bytes_of(r#" TEXT "a;b" 'c"', "\r\n\x7F\101\\""#),
        b"a;bc\"\r\n\x7FA\\"
    );
    assert_eq!(bytes_of(" FILL 0AAH, 3"), [0xAA; 3]);
}

#[test]
fn titles_page_breaks_and_the_cpu_directive_emit_nothing() {
    assert_eq!(bytes_of(" TITL \"A title\"\n EJCT 60\n CPU 1802"), []);
}

#[test]
fn space_is_reserved_without_being_filled() {
    let assembly = assembly_of(
        "
A       ORG  200H
        NOP
B       BLK  2
        DS   1
        NOP
C       PAGE
D       PAGE
        NOP
        ORG  1FFH
        NOP",
    );
    let segments = assembly.segments.iter();
    let filled: Vec<_> = segments
        .map(|segment| segment.address.into()..segment.end())
        .collect();
    assert_eq!(filled, [0x1FF..0x201, 0x204..0x205, 0x300..0x301]);
    assert_eq!(assembly.symbols["A"], 0x200);
    assert_eq!(assembly.symbols["B"], 0x201);
    assert_eq!(assembly.symbols["C"], 0x300);
    assert_eq!(assembly.symbols["D"], 0x300);
}

#[test]
fn the_last_address_can_be_used() {
    let assembly = assembly_of(" ORG 0FFFFH\n NOP\n END");
    assert_eq!(assembly.segments[0].end(), 0x1_0000);
}

#[test]
fn labels_have_several_forms() {
    let assembly = assembly_of(
        "
one     NOP
Two:NOP
  three: NOP
.four
ADD     ADD
SEQ:
* remark
size    EQU  $-ONE",
    );
    let expected = [
        ("ONE", 0),
        ("TWO", 1),
        ("THREE", 2),
        (".FOUR", 3),
        ("ADD", 3),
        ("SEQ", 4),
        ("SIZE", 4),
    ];
    let expected = BTreeMap::from(expected.map(|(name, value)| (name.to_owned(), value)));
    assert_eq!(assembly.symbols, expected);
    assert!(assembly.labels.contains("ONE"));
    assert!(!assembly.labels.contains("SIZE"));
}

#[test]
fn a_constant_can_refer_to_a_later_label() {
    assert_eq!(bytes_of("SIZE EQU LAST-1\n BYTE SIZE, LAST\nLAST"), [1, 2]);
}

#[test]
fn a_label_may_restate_a_constant() {
    let assembly = assembly_of("NEXT EQU 1\n NOP\nNEXT BR NEXT");
    assert_eq!(all_bytes(&assembly), [0xC4, 0x30, 1]);
    assert!(assembly.labels.contains("NEXT"));
}

#[test]
fn the_signs_of_another_dialect_do_not_change_a_source_that_a18_takes() {
    let source = "
.DB     MACRO
        WORD HIGH 12FFH + 1
        ENDM
        IF   0
#define X
        ENDI
PUSH    .DB";
    assert_eq!(bytes_of(source), [0, 0x13]);
}

#[test]
fn set_can_change_a_symbol() {
    assert_eq!(bytes_of("N SET 1\n BYTE N\nN SET N*5\n BYTE N"), [1, 5]);
}

#[test]
fn a_source_may_define_the_registers_itself() {
    let source = "
RA      EQU  10
RA      EQU  10
ra      EQU  10
SP      EQU  R2
        GLO  ra
        SEX  SP";
    assert_eq!(bytes_of(source), [0x8A, 0xE2]);
}

#[test]
fn a_label_hides_the_register_of_the_same_name() {
    assert_eq!(bytes_of(" BR RD\nRD IDL"), [0x30, 2, 0]);
}

#[test]
fn conditionals_nest_and_ignore_errors_in_what_they_skip() {
    let source = "
        IF   0
          IF   UNKNOWN
            junk '
          ELSE
            BYTE 1
          ENDI
ELSE
          IF   2 GT 1
            BYTE 2
          ENDIF
ENDI";
    assert_eq!(bytes_of(source), [2]);
}

#[test]
fn the_caller_overrides_a_default() {
    let source = "
        IFNDEF RATE
RATE    EQU    1
        ENDI
        IFDEF  RATE
        BYTE   RATE
        ENDI";
    assert_eq!(bytes_of(source), [1]);
    let overridden = assemble_files(&[("main", source)], &[("rate", 9)]).unwrap();
    assert_eq!(all_bytes(&overridden), [9]);
}

#[test]
fn end_gives_the_start_address_and_later_lines_are_ignored() {
    assert_eq!(
        assembly_of(" NOP\nGO IDL\n END GO\nany text at all").start,
        Some(1)
    );
    assert_eq!(assembly_of(" NOP\n END").start, None);
}

#[test]
fn addresses_map_to_the_lines_of_each_file() {
    let main = "\
TWO     MACRO
        NOP
        NOP
        ENDM
        INCL    \"a\"
        TWO
        INCLUDE b";
    let files = [("main", main), ("a", "\n LDI 1"), ("b", " IDL")];
    let lines = assemble_files(&files, &[]).unwrap().lines;
    assert_eq!(lines.len(), 4);
    assert_eq!(lines[&0].to_string(), "a:2");
    assert_eq!(lines[&2].to_string(), "main:6");
    assert_eq!(lines[&3].to_string(), "main:6");
    assert_eq!(lines[&4].to_string(), "b:1");
}

#[test]
fn line_endings_tabs_and_editors_marks_do_not_change_the_code() {
    let plain = "GO LDI 1 ; one\n BR GO\n";
    let with_byte_order_mark_and_ctrl_z = format!("\u{FEFF}{plain}\x1A");
    for text in [
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.replace(' ', "\t"),
        plain.trim_end().to_owned(),
        with_byte_order_mark_and_ctrl_z,
    ] {
        assert_eq!(bytes_of(&text), bytes_of(plain), "{text:?}");
    }
}

#[test]
fn the_listing_shows_addresses_code_and_symbols() {
    let source = "N EQU 7\nHI TEXT 'Hello, 1' ; greet\n REPT 1\n LDI N\n ENDM";
    let expected = "\
; main
0007                         1  N EQU 7
0000  48 65 6C 6C 6F 2C      2  HI TEXT 'Hello, 1' ; greet
0006  20 31
                             3   REPT 1
0008  F8 07                  4+  LDI N
                             5   ENDM

; Symbols
HI                      0000H
N                       0007H
";
    assert_eq!(assembly_of(source).listing.to_string(), expected);
}
