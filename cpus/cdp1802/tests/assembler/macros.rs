//! Tests of macros and `REPT` blocks.
//!
//! `assert_refused(source, line, cause)` asserts that the source has exactly one error, which is on
//! that line and contains `cause`. A source line that starts with a space has no label.

use crate::{assert_refused, bytes_of, errors_of};

// The opcodes that these sources assemble to.
const INC_R3: u8 = 0x13;
const BR: u8 = 0x30;
const B1: u8 = 0x34;
const SEP_R7: u8 = 0xD7;

#[test]
fn parameters_are_replaced_as_whole_words_outside_strings() {
    let source = "
AB      EQU   9
put     MACRO a, b, op
        BYTE  A, ab, 'a', b.1, 0AH, $A
        op    3
        ENDM
        PUT   ',', 1234H, inc";
    // `b.1` is the high byte of `b`, and `0AH` and `$A` are hexadecimal numbers.
    assert_eq!(bytes_of(source), [b',', 9, b'a', 0x12, 10, 10, INC_R3]);
}

#[test]
fn each_use_of_a_macro_has_its_own_local_labels() {
    let source = "
WAIT    MACRO
        ; spins
        LOCAL again, done
again   B1    done
        BR    again
done
        ENDM
        WAIT
L       WAIT
        BR    L";
    assert_eq!(bytes_of(source), [B1, 4, BR, 0, B1, 8, BR, 4, BR, 4]);
}

#[test]
fn each_repeat_has_its_own_local_labels() {
    assert_eq!(bytes_of(" REPT 2\n LOCAL X\nX BR X\n ENDM"), [BR, 0, BR, 2]);
}

#[test]
fn a_macro_can_use_itself() {
    let source = "
DOWN    MACRO N
        IF    N
        BYTE  N
        DOWN  (N-1)
        ENDI
        ENDM
        DOWN  3";
    assert_eq!(bytes_of(source), [3, 2, 1]);
}

#[test]
fn a_macro_can_define_a_macro() {
    let source = "
MAKE    MACRO NAME, V
NAME    MACRO
        BYTE  V
        ENDM
        ENDM
        MAKE  SIX, 6
        SIX
        SIX";
    assert_eq!(bytes_of(source), [6, 6]);
}

#[test]
fn repeats_nest_and_count() {
    let source = "
N       SET   0
        REPT  2
        REPT  2
N       SET   N+1
        BYTE  N
        ENDM
        ENDM
        REPT  0
        NOP
ENDM";
    assert_eq!(bytes_of(source), [1, 2, 3, 4]);
}

#[test]
fn a_macro_replaces_a_built_in_sequence() {
    let source = "
CALL    MACRO TO
        SEP   7
        BYTE  TO
        ENDM
        CALL  5";
    assert_eq!(bytes_of(source), [SEP_R7, 5]);
}

#[test]
fn an_error_in_a_macro_names_each_use() {
    let source = "\
IN      MACRO V
        LDI   V
        ENDM
OUTER   MACRO
        IN    400
        ENDM
        IN    300
        OUTER";
    let expected = [
        "main:2: `300` is 300, but a byte is -128 to 255 (in macro IN, used at main:7)",
        "main:2: `400` is 400, but a byte is -128 to 255 \
         (in macro IN, used at main:5, within OUTER, used at main:8)",
    ];
    assert_eq!(errors_of(source), expected);
}

#[test]
fn an_error_in_a_repeat_is_reported_once() {
    assert_refused(" REPT 5\n LDI X\n ENDM", 2, "undefined symbol `X`");
}

#[test]
fn malformed_macros_are_refused() {
    assert_refused(" BR L\nM MACRO\nL NOP", 2, "MACRO has no ENDM");
    assert_refused(" ENDM", 1, "ENDM has no MACRO");
    assert_refused(" MACRO\n ENDM", 1, "needs a name");
    assert_refused("ORG MACRO\n ENDM", 1, "cannot be the name of a macro");
    assert_refused("M MACRO\n ENDM\nm MACRO\n ENDM", 3, "already defined");
    assert_refused("M MACRO A, a\n ENDM", 1, "named twice");
    assert_refused("M MACRO LOW\n ENDM", 1, "cannot be the name of a parameter");
    assert_refused("M MACRO A, B\n ENDM\n M 1", 3, "M takes 2 operands, not 1");
    assert_refused("M MACRO\n IF 1\n ENDM\n M", 2, "IF has no ENDI");
    assert_refused(
        "M MACRO\n END\n ENDM\n M",
        2,
        "END belongs in the main file",
    );
    assert_refused(" LOCAL X", 1, "LOCAL belongs");
}
