//! Lines, expressions and directives.

use crate::{assemble_files, assembled, bytes, bytes_of};

#[track_caller]
fn assert_values(cases: &[(&str, u16)]) {
    for (expression, value) in cases {
        assert_eq!(
            bytes(&format!(" ORG 120H\n WORD {expression}")),
            value.to_be_bytes(),
            "{expression}"
        );
    }
}

#[test]
fn numbers_come_in_every_base() {
    let spellings = [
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
    ];
    assert_values(&spellings.map(|spelling| (spelling, 255)));
    assert_values(&[
        ("$1B", 0x1B),
        ("0x1D", 0x1D),
        ("1BH", 0x1B),
        ("010", 10),
        ("$", 0x120),
        ("$+2", 0x122),
    ]);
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
        ("1234H.0", 0x34),
        ("$.1", 0x01),
        ("001Q = 2 SHR 1", 0xFFFF),
        ("1 << 4 | 3 & 1 ^ 2", 0x13),
    ]);
}

#[test]
fn comparisons_give_all_ones_or_zero() {
    let spellings = [
        "LT <",
        "LE <= =<",
        "EQ = ==",
        "GE >= =>",
        "GT >",
        "NE <> >< !=",
    ];
    let truths = [
        [255, 0, 0],
        [255, 255, 0],
        [0, 255, 0],
        [0, 255, 255],
        [0, 0, 255],
        [255, 0, 255],
    ];
    for (spellings, truth) in spellings.into_iter().zip(truths) {
        for sign in spellings.split(' ') {
            assert_eq!(
                bytes(&format!(" BYTE 1 {sign} 2, 2 {sign} 2, 3 {sign} 2")),
                truth,
                "{sign}"
            );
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
        bytes(" BYTE -128, NOT 1, 0FFFFH, NOT 0FF00H"),
        [0x80, 0xFE, 0xFF, 0xFF]
    );
}

#[test]
fn data_directives_emit_their_operands() {
    assert_eq!(
        bytes(" BYTE -2, , 'Hi', 'a'+1\n DB 7"),
        [0xFE, 0, b'H', b'i', b'b', 7]
    );
    assert_eq!(
        bytes(" WORD 0FEFFH, , 102H\n DW 3"),
        [0xFE, 0xFF, 0, 0, 1, 2, 0, 3]
    );
    assert_eq!(
        bytes(r#" TEXT "a;b" 'c"', "\r\n\x7F\101\\""#),
        b"a;bc\"\r\n\x7FA\\"
    );
    assert_eq!(
        bytes(" TITL \"A title\"\n EJCT 60\n CPU 1802\n FILL 0AAH, 3"),
        [0xAA; 3]
    );
}

#[test]
fn space_is_reserved_without_being_filled() {
    let assembly =
        assembled("A ORG 200H\n NOP\nB BLK 2\n DS 1\n NOP\nC PAGE\nD PAGE\n NOP\n ORG 1FFH\n NOP");
    let extents: Vec<_> = assembly
        .segments
        .iter()
        .map(|segment| (segment.address, segment.end()))
        .collect();
    assert_eq!(extents, [(0x1FF, 0x201), (0x204, 0x205), (0x300, 0x301)]);
    assert_eq!(
        assembly.symbols.into_values().collect::<Vec<_>>(),
        [0x200, 0x201, 0x300, 0x300]
    );
}

#[test]
fn the_last_address_can_be_used() {
    assert_eq!(
        assembled(" ORG 0FFFFH\n NOP\n END").segments[0].end(),
        0x1_0000
    );
}

#[test]
fn labels_have_several_forms() {
    let assembly =
        assembled("one NOP\nTwo:NOP\n  three: NOP\n.four\nADD ADD\nSEQ:\n* remark\nsize EQU $-ONE");
    let symbols: Vec<_> = assembly
        .symbols
        .iter()
        .map(|(name, &value)| (name.as_str(), value))
        .collect();
    assert_eq!(
        symbols,
        [
            (".FOUR", 3),
            ("ADD", 3),
            ("ONE", 0),
            ("SEQ", 4),
            ("SIZE", 4),
            ("THREE", 2),
            ("TWO", 1)
        ]
    );
    assert!(assembly.labels.contains("ONE") && !assembly.labels.contains("SIZE"));
}

#[test]
fn symbols_can_refer_ahead_and_vary() {
    assert_eq!(bytes("SIZE EQU LAST-1\n BYTE SIZE, LAST\nLAST"), [1, 2]);
    assert_eq!(bytes("N SET 1\n BYTE N\nN SET N*5\n BYTE N"), [1, 5]);
}

#[test]
fn a_source_may_define_the_registers_itself() {
    assert_eq!(
        bytes("RA EQU 10\nRA EQU 10\nra EQU 10\nSP EQU R2\n GLO ra\n SEX SP"),
        [0x8A, 0xE2]
    );
    assert_eq!(bytes(" BR RD\nRD IDL"), [0x30, 2, 0]);
}

#[test]
fn conditionals_nest_and_skip_what_is_wrong() {
    let text = " IF 0\n IF UNKNOWN\n junk '\n ELSE\n BYTE 1\n ENDI\nELSE\n IF 2 GT 1\n BYTE 2\n ENDIF\nENDI";
    assert_eq!(bytes(text), [2]);
}

#[test]
fn the_caller_overrides_a_default() {
    let files = [(
        "main",
        " IFNDEF RATE\nRATE EQU 1\n ENDI\n IFDEF RATE\n BYTE RATE\n ENDI",
    )];
    assert_eq!(bytes_of(&assemble_files(&files, &[]).unwrap()), [1]);
    assert_eq!(
        bytes_of(&assemble_files(&files, &[("rate", 9)]).unwrap()),
        [9]
    );
}

#[test]
fn end_gives_the_start_and_hides_the_rest() {
    assert_eq!(
        assembled(" NOP\nGO IDL\n END GO\nany text at all").start,
        Some(1)
    );
    assert_eq!(assembled(" NOP\n END").start, None);
}

#[test]
fn addresses_map_to_the_lines_of_each_file() {
    let main = "TWO MACRO\n NOP\n NOP\n ENDM\n INCL \"a\"\n TWO\n INCLUDE b";
    let assembly =
        assemble_files(&[("main", main), ("a", "\n LDI 1"), ("b", " IDL")], &[]).unwrap();
    let lines: Vec<_> = assembly
        .lines
        .iter()
        .map(|(address, line)| format!("{address} {line}"))
        .collect();
    assert_eq!(lines, ["0 a:2", "2 main:6", "3 main:6", "4 b:1"]);
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let clean = "GO LDI 1 ; one\n BR GO\n";
    let (crlf, marked) = (clean.replace('\n', "\r\n"), format!("\u{FEFF}{clean}\x1A"));
    for text in [
        &crlf,
        &marked,
        &clean.replace('\n', "\r"),
        &clean.replace(' ', "\t"),
        clean.trim_end(),
    ] {
        assert_eq!(bytes(text), bytes(clean), "{text:?}");
    }
}

#[test]
fn the_listing_shows_addresses_code_and_symbols() {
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
    assert_eq!(
        assembled("N EQU 7\nHI TEXT 'Hello, 1' ; greet\n REPT 1\n LDI N\n ENDM").listing,
        expected
    );
}
