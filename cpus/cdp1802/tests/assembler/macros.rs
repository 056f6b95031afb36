//! Macros and repeats.

use crate::{assert_refused, bytes, errors};

#[test]
fn parameters_are_replaced_as_whole_words_outside_strings() {
    let text = "AB EQU 9\nput MACRO a, b, op\n BYTE A, ab, 'a', b.1, 0AH, $A\n op 3\n ENDM\n PUT ',', 1234H, inc";
    assert_eq!(bytes(text), [b',', 9, b'a', 0x12, 10, 10, 0x13]);
}

#[test]
fn each_use_has_its_own_local_labels() {
    let text = "WAIT MACRO\n ; spins\n LOCAL again, done\nagain B1 done\n BR again\ndone\n ENDM\n WAIT\nL WAIT\n BR L";
    assert_eq!(bytes(text), [0x34, 4, 0x30, 0, 0x34, 8, 0x30, 4, 0x30, 4]);
    assert_eq!(
        bytes(" REPT 2\n LOCAL X\nX BR X\n ENDM"),
        [0x30, 0, 0x30, 2]
    );
}

#[test]
fn macros_use_and_define_macros() {
    assert_eq!(
        bytes("DOWN MACRO N\n IF N\n BYTE N\n DOWN (N-1)\n ENDI\n ENDM\n DOWN 3"),
        [3, 2, 1]
    );
    assert_eq!(
        bytes("MAKE MACRO NAME, V\nNAME MACRO\n BYTE V\n ENDM\n ENDM\n MAKE SIX, 6\n SIX\n SIX"),
        [6, 6]
    );
}

#[test]
fn repeats_nest_and_count() {
    assert_eq!(
        bytes("N SET 0\n REPT 2\n REPT 2\nN SET N+1\n BYTE N\n ENDM\n ENDM\n REPT 0\n NOP\nENDM"),
        [1, 2, 3, 4]
    );
}

#[test]
fn a_macro_replaces_a_built_in_sequence() {
    assert_eq!(
        bytes("CALL MACRO TO\n SEP 7\n BYTE TO\n ENDM\n CALL 5"),
        [0xD7, 5]
    );
}

#[test]
fn an_error_in_a_macro_names_each_use() {
    assert_eq!(
        errors("IN MACRO V\n LDI V\n ENDM\nOUTER MACRO\n IN 400\n ENDM\n IN 300\n OUTER"),
        [
            "main:2: `300` is 300, but a byte is -128 to 255 (in macro IN, used at main:7)",
            "main:2: `400` is 400, but a byte is -128 to 255 (in macro IN, used at main:5, within OUTER, used at main:8)",
        ]
    );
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
