//! Tests of as1750's macros, macro symbols, conditionals and loops.

use crate::linking::{assert_refused, words_of};

#[test]
fn a_macro_names_its_arguments_by_number() {
    let source = "
        macro   pair.m
next    set     `1` + 1
        lr      r`1`,r`next`
        data    `#`, '`'
        endmacro
next    pair.m  4, unused
        data    next";
    assert_eq!(words_of(source), [0x8145, 2, 0x60, 0x100]);
}

#[test]
fn a_macro_symbol_can_stand_in_any_field() {
    let source = "
label   set     here
action  set     lim
target  set     r5
`label` `action` `target`,`label`+`unit`";
    assert_eq!(words_of(source), [0x8550, 0x103]);
}

#[test]
fn macro_expressions_have_the_operators_of_c() {
    for (expression, value) in [
        ("1 + 1 << 2", 8),
        ("17 % 5 * 2", 4),
        ("6 & 3 == 2", 1),
        ("2 > 1 && !0", 1),
        ("0 || 1 != 1", 0),
        ("~0 + 3", 2),
        ("abc < cd", 1),
        ("r0 = R0", 1),
        ("unit * 2", 6),
        ("DEF(unit) + DEF(other)", 1),
        ("ORD(\"AB\")", 0x4142),
    ] {
        let source = format!("value set {expression}\n data `value`");
        assert_eq!(words_of(&source), [value], "{expression}");
    }
}

#[test]
fn the_first_branch_that_holds_is_assembled() {
    let source = "
off     equ     0
        if      off
        data    `undefined`
        elseif  `unit` = 3
        data    1
        elsif   `undefined`
        else
        data    2
        endif";
    assert_eq!(words_of(source), [1]);
}

#[test]
fn loops_nest() {
    let source = "
row     set     1
        while   `row` <= 3
column  set     0
        while   `column` < `row`
at`row``column` data `row``column`
column  set     `column` + 1
        endwhile
row     set     `row` + 1
        endwhile
        data    at21";
    assert_eq!(words_of(source), [10, 20, 21, 30, 31, 32, 0x102]);
}

#[test]
fn a_malformed_line_is_refused_with_its_cause() {
    assert_refused(" data `n`", 1, "gives `n` a SET");
    assert_refused(" data `n", 1, "closing backquote");
    assert_refused(" data `1`", 1, "only in a macro");
    assert_refused(" macro mac\n data `2`\n endmacro\n mac 1", 2, "was given 1");
    assert_refused(" normal\n macro m", 2, "has no ENDMACRO");
    assert_refused(" macro lr\n endmacro", 1, "cannot be the name of a macro");
    assert_refused(" while 1", 1, "has no ENDWHILE");
    assert_refused(" endwhile", 1, "has no WHILE");
    assert_refused(" normal\n if typo\n endif", 2, "`TYPO` is not a number");
    assert_refused(" normal\n if n = 1\n endif\nn equ 1", 2, "later line");
    assert_refused("n set 1 / 0\n data `n`", 1, "division by zero");
}

#[test]
fn runaway_sources_stop_at_a_limit() {
    assert_refused(" while 1\n endwhile", 1, "expands past the limit");
    assert_refused(" macro mac\n mac\n endmacro\n mac", 2, "limit of 64");
    assert_refused(
        "t set a\n while 1\nt set `t``t`\n endwhile",
        3,
        "4096 characters",
    );
    assert_refused(
        &format!(" normal\nn set {}1", "(".repeat(999)),
        2,
        "limit of 64",
    );
}
