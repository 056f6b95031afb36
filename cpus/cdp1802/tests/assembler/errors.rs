//! Tests of the sources that the assembler refuses, and of its limits.
//!
//! `assert_refused(source, line, cause)` asserts that the source has exactly one error, which is on
//! that line and contains `cause`. A source line that starts with a space has no label.

use crate::{assemble_files, assert_refused, errors_of};

#[test]
fn all_errors_are_reported_together_and_none_leads_to_a_false_one() {
    let files = [
        (
            "main",
            " LDI 256\n INCL 'a'\n LBR NOWHERE\n BR LAST\nLAST FROB",
        ),
        ("a", "\n INC 16"),
    ];
    assert_eq!(
        assemble_files(&files, &[]).unwrap_err(),
        [
            "main:1: `256` is 256, but a byte is -128 to 255",
            "a:2: `16` is 16, but a register is 0 to 15",
            "main:3: undefined symbol `NOWHERE`",
            "main:5: unknown instruction `FROB`",
        ]
    );
}

#[test]
fn a_bad_statement_is_refused_with_its_cause() {
    for (text, cause) in [
        (" BYTE -129", "a byte is -128 to 255"),
        (" WORD 32768 * 2", "is 65536, but a word is"),
        (" LDN 0", "the register of LDN is 1 to 15"),
        (" OUT 0", "a port is 1 to 7"),
        (" INP 8", "a port is 1 to 7"),
        (" ORG 10000H", "an address is 0 to 65535"),
        (" END -1", "an address is"),
        (" BLK -1", "a count is"),
        (" LDI", "takes 1 operand, not 0"),
        (" NOP 1", "takes no operand"),
        (" LOAD 1", "takes 2 operands, not 1"),
        (" BYTE 1,", "lacks a value"),
        (" TEXT 1", "only strings"),
        (" TEXT 'abc", "no closing quote"),
        (" TEXT '\\q'", "unknown escape"),
        (" TEXT '5\u{B0}'", "not ASCII"),
        (" WORD 'abc'", "more than two characters"),
        (" LDI 19Q", "not a number in base 8"),
        (" LDI FFH", "it is written 0FFH"),
        (" LDI #FF", "hexadecimal is written"),
        (" LDI 99999999999999999999", "too large"),
        (" LDI 9999999999 * 9999999999", "too large"),
        (" LDI 1 / 0", "division by zero"),
        (" LDI 1 SHL 16", "0 to 15 bits"),
        (" LDI (1", "a `)` is missing"),
        (" LDI 1)", "a `(` is missing"),
        (" LDI 1 +", "a value is missing"),
        (" LDI 1 load one", "the `;` of a comment"),
        (" CPU 1805", "only CPU 1802"),
        (
            " RLDI 1, 2",
            "`RLDI` is not supported: it is an instruction of the 1804",
        ),
        (".. REMARK\n NOP;NOP", "RCA's own assembler"),
        (" EQU 1", "needs a name"),
        ("1ST NOP", "cannot be the name"),
        ("HIGH NOP", "cannot be the name"),
        ("SEQ", "indent it"),
        ("LDI 5", "indent it"),
        (" ELSE", "has no IF"),
        (" ENDI", "has no IF"),
        (" IF 1", "has no ENDI"),
        ("L IF 1\n ENDI", "takes no label"),
        (" INCL 'gone'\n BR ITS_LABEL", "there is no gone"),
        ("\0\0\0", "not assembly source"),
    ] {
        assert_refused(text, 1, cause);
    }
    assert_refused(
        " IF 0\n ELSEIF 1\n NOP\n ENDI",
        2,
        "ELSEIF is not supported",
    );
    assert_refused(" IF 1\n ELSE\n ELSE\n ENDI", 3, "second ELSE");
}

#[test]
fn a_symbol_has_one_definition() {
    for text in [
        "A NOP\nA NOP",
        "A\nA EQU 0",
        "A EQU 1\na EQU 2",
        "A SET 1\nA EQU 1",
        "A\nA SET 0",
        "A EQU 1\nA NOP",
    ] {
        assert_refused(text, 2, "`A` is already defined at main:1");
    }
}

#[test]
fn a_source_that_redefines_the_callers_symbol_is_told_to_use_ifndef() {
    let errors = assemble_files(&[("main", "A EQU 1")], &[("A", 2)]).unwrap_err();
    assert!(errors[0].contains("IFNDEF A"), "{errors:?}");
}

#[test]
fn a_symbol_cannot_be_used_before_it_has_a_value() {
    assert_refused(" BYTE N\nN SET 1", 1, "before its first SET");
    assert_refused(" BYTE A\nA EQU B\nB EQU 1", 1, "has no value yet");
    assert_refused("A EQU A", 1, "has no value yet");
}

#[test]
fn an_address_cannot_depend_on_a_later_line() {
    for text in [
        " ORG N",
        " BLK N",
        " FILL 0, N",
        " IF N\n NOP\n ENDI",
        " REPT N\n NOP\n ENDM",
    ] {
        assert_refused(&format!("{text}\nL BR L\nN EQU 2"), 1, "phase error");
    }
    assert_refused("A EQU N\n BLK A\nN EQU 2", 2, "phase error");
}

#[test]
fn output_neither_overlaps_nor_wraps() {
    assert_refused(
        " LBR 0\n ORG 2\n NOP",
        3,
        "overlaps the output of main:1 at 0002H",
    );
    assert_refused(
        " ORG 2\n NOP\n ORG 0\n LBR 0",
        4,
        "overlaps the output of main:2 at 0002H",
    );
    assert_refused(" ORG 0FFFFH\n LDI 0", 2, "past the last address");
}

#[test]
fn runaway_sources_stop_at_a_limit() {
    assert_refused(
        " INCL 'main'",
        1,
        "includes nest deeper than the limit of 16",
    );
    assert_refused(
        "M MACRO\n M\n M\n ENDM\n M",
        2,
        "macros nest deeper than the limit of 64",
    );
    assert_refused(
        "M MACRO A\n M A+A\n ENDM\n M 1",
        2,
        "limit of 4096 characters",
    );
    assert_refused(
        &format!(" LDI {}1", "(".repeat(2000)),
        1,
        "nests deeper than the limit of 64",
    );
    assert_refused(
        &format!(" LDI {}1", "-".repeat(2000)),
        1,
        "nests deeper than the limit of 64",
    );
    assert_refused(
        &format!(" BYTE {}1", "1,".repeat(3000)),
        1,
        "limit of 4096 characters",
    );
    for body in [" REPT 65536\n ENDM", " ORG 0\n FILL 0, 65536"] {
        let errors = errors_of(&format!(" REPT 65536\n{body}\n ENDM"));
        assert!(errors[0].contains("expands past the limit"), "{errors:?}");
    }
}

#[test]
fn assembly_stops_after_100_errors() {
    let errors = errors_of(&" FROB\n".repeat(500));
    assert_eq!(errors[100..], ["main:101: stopped here after 100 errors"]);
}
