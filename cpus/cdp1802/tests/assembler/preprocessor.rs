//! Tests of `#define`, `#include` and `#if`.

use crate::{all_bytes, assemble_files, assert_refused, bytes_of, errors_of};

#[test]
fn a_definition_replaces_whole_words_outside_strings() {
    let source = "
#define n     2 ; a remark
#define twice n+n
#define ptr   r7
#define on
N:      db    n, twice, 'n', N, nn, on
nn:     inc   ptr";
    assert_eq!(bytes_of(source), [2, 4, b'n', 0, 6, 1, 0x17]);
}

#[test]
fn a_definition_can_take_arguments_and_hold_several_statements() {
    let source = r"
#define   DB        .BYTE
#define   HI(x)     ((x) >> 8)
#define   SET(r, x) LDI HI(x)
#defcont            \ PHI r
HERE      SET(3, HI(1200H) * 256)
          DB HERE";
    assert_eq!(bytes_of(source), [0xF8, 0x12, 0xB3, 0]);
}

#[test]
fn conditionals_choose_one_branch() {
    let source = "
SYMBOL: equ 1
#define MODEL 2
#if MODEL == 1
        db 1
#elif MODEL == 2 && !0
        db 2
#elif UNDEFINED
#else
#error no model
#endif
#undef MODEL
#ifndef MODEL
        db 3
#endif
#ifdef SYMBOL
        db 4
#endif";
    assert_eq!(bytes_of(source), [2, 3]);
}

#[test]
fn the_caller_and_included_files_define_names() {
    let files = [
        ("main", "#include \"rate\"\n db RATE"),
        ("rate", "#ifndef RATE\n#define RATE 1\n#endif"),
    ];
    assert_eq!(all_bytes(&assemble_files(&files, &[]).unwrap()), [1]);
    let overridden = assemble_files(&files, &[("RATE", 9)]).unwrap();
    assert_eq!(all_bytes(&overridden), [9]);

    let errors = assemble_files(&[("main", "#define RATE 1")], &[("RATE", 9)]).unwrap_err();
    assert!(errors[0].contains("#ifndef RATE"), "{errors:?}");
}

#[test]
fn a_malformed_line_is_refused_with_its_cause() {
    assert_refused("#define A 1\n#define A 2", 2, "already has a #define");
    assert_refused("#define 1", 1, "needs a name");
    assert_refused("#define F(a) a\n db F(1, 2)", 2, "is written F(a)");
    assert_refused("#define A A\n db A", 2, "undefined symbol `A`");
    assert_refused("#error too small", 1, "too small");
    assert_refused("#define A\n#pragma once", 2, "`#PRAGMA` is not supported");
    assert_refused("#ifdef A", 1, "has no ENDIF");
    assert_refused("#if 1\n#else\n#elif 1\n#endif", 3, "after the ELSE");
}

#[test]
fn runaway_definitions_stop_at_a_limit() {
    let chain = |count: usize, text: fn(usize) -> String| {
        let define = |level| format!("#define D{level}(x) {}\n", text(level + 1));
        let definitions: String = (0..count).map(define).collect();
        let errors = errors_of(&format!("{definitions}#define D{count}(x)\n db D0(1)"));
        errors[0].clone()
    };
    let deep = chain(100, |next| format!("D{next}(x)"));
    assert!(deep.contains("limit of 64"), "{deep}");
    let long = chain(20, |next| format!("D{next}(x+x)"));
    assert!(long.contains("limit of 4096 characters"), "{long}");
    let empty = chain(40, |next| format!("D{next}(x)D{next}(x)"));
    assert!(empty.contains("expands past the limit"), "{empty}");
}
