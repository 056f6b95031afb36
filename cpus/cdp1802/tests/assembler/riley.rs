//! Tests of the dialect of Mike Riley's assemblers, rcasm and Asm/02.

use crate::{all_bytes, assemble_files, assert_refused, bytes_of};

/// Assembles lines that follow rcasm's form of include, which defines `far` as 12FFH.
fn rcasm(lines: &str) -> Vec<u8> {
    let main = format!("include bios.inc\n{lines}");
    let files = [("main", main.as_str()), ("bios.inc", "far: equ 12ffh")];
    all_bytes(&assemble_files(&files, &[]).unwrap())
}

#[test]
fn operators_bind_as_in_asm02() {
    assert_eq!(rcasm(" db high far+2, 1+far.1, 1+1<<2"), [0x14, 0x13, 8]);
    assert_eq!(rcasm(" db 2|1&1, 1==1, 1-2<0, 7%4"), [1, 1, 1, 3]);
}

#[test]
fn a_byte_is_the_low_half_of_a_word() {
    assert_eq!(rcasm(" ldi far"), [0xF8, 0xFF]);
}

#[test]
fn strings_have_no_escapes_and_a_list_may_end_in_a_comma() {
    assert_eq!(rcasm(r" db '\n', '\', ''', ';', ; remark"), br"\n\';");
}

#[test]
fn the_operations_of_rcasm_are_built_in() {
    assert_eq!(rcasm(" mov r7,far"), [0xF8, 0xFF, 0xA7, 0xF8, 0x12, 0xB7]);
    assert_eq!(rcasm(" mov r7,r8"), [0x88, 0xA7, 0x98, 0xB7]);
    assert_eq!(rcasm(" mov r7,8"), [0xF8, 8, 0xA7, 0xF8, 0, 0xB7]);
    assert_eq!(rcasm(" push r9"), [0x89, 0x73, 0x99, 0x73]);
    assert_eq!(rcasm(" pop r9"), [0x60, 0x72, 0xB9, 0xF0, 0xA9]);
    assert_eq!(rcasm(" call far\n rtn"), [0xD4, 0x12, 0xFF, 0xD5]);
    assert_eq!(rcasm(" nbr\n nlbr"), [0x38, 0xC8]);
}

#[test]
fn op_defines_an_operation_by_its_operands() {
    let source = r#"
.op "PUSH","N","9$1 73 8$1 73"
.op "PUT","B","f8 L1"
.op "PUT","W","d4 W1"
        push  r9
        put   0ffh
        put   100h"#;
    let expected = [0x99, 0x73, 0x89, 0x73, 0xF8, 0xFF, 0xD4, 1, 0];
    assert_eq!(bytes_of(source), expected);
}

#[test]
fn data_is_aligned_and_lines_after_end_count() {
    let source = ".arch=elf2k\n db 1\n.align dword\n end 0\n dd $+10000h";
    assert_eq!(rcasm(source), [1, 0, 1, 0, 4]);
}

#[test]
fn what_a18_would_read_otherwise_is_refused_if_the_source_could_be_for_either() {
    let cause = "is 19 in Asm/02 but 18 in A18";
    assert_refused("#define X 1234h\n db high X+1", 2, cause);
    assert_refused("#define X\n db 'a\\n'", 2, "has other characters");
    assert_refused("#define X 1234h\n db X", 2, "a byte is");
    assert_refused("#define X\n end\n nop", 2, "lines after END");
}

#[test]
fn an_unsupported_or_malformed_form_is_refused_by_its_name() {
    for (line, cause) in [
        (" proc copy", "`PROC` is not supported"),
        (" ever", "`EVER` is not supported"),
        (".1805", "`.1805` is not supported"),
        (".align 4", ".align takes word"),
        (" push 16", "no form of PUSH takes `16`"),
        (r#".op "A","N","H2""#, "`H2` is not a byte"),
        (r#".op "A","Q","00""#, "other than N, B, W and R"),
        (r#".op "A""#, ".op is written"),
    ] {
        assert_refused(&format!(".op \"CLC\",\"\",\"FC 00\"\n{line}"), 2, cause);
    }
}
