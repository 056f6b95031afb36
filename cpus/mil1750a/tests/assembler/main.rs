//! Tests of the assembler and disassembler, from source text to words and back.

mod linking;
mod macro_language;

use flatsat_cpu_common::Segment;
use flatsat_mil1750a::assembler::{Assembly, Source, assemble};
use flatsat_mil1750a::disassembler::{disassemble, instruction};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Assembles `text` as the file `main`, with the symbol `UNIT` defined as 3. Any included file
/// defines `port` as 0x110. Each error is `FILE:LINE: message`.
fn try_assemble(text: &str) -> Result<Assembly, Vec<String>> {
    let source = |name: &str, text: &str| Source {
        file: name.into(),
        text: text.into(),
    };
    let defines = [("UNIT".to_owned(), 3)].into();
    let mut include = |_: &_, name: &str| Ok(source(name, "port equ 0x0100 | 1 << 4"));
    let outcome = assemble(&source("main", text), &defines, &mut include);
    outcome.map_err(|errors| errors.iter().map(ToString::to_string).collect())
}

fn segments_of(text: &str) -> Vec<Segment> {
    try_assemble(text).unwrap().segments
}

/// Asserts the words of each statement, at address 0x100.
#[track_caller]
fn assert_encoded(cases: &[(&str, &[u16])]) {
    for &(statement, words) in cases {
        let segments = segments_of(&format!(" org 0x100\n {statement}"));
        assert_eq!(segments[0].units, words, "{statement}");
    }
}

#[test]
fn each_addressing_mode_fills_its_fields() {
    assert_encoded(&[
        ("nop", &[0xFF00]),
        ("urs r15", &[0x7FF0]),
        ("bex 9", &[0x7709]),
        ("bif 0xA5", &[0x4FA5]),
        ("ar r1, R12", &[0xA11C]),
        ("lisn r2,16", &[0x832F]),
        ("tbr 15,r3", &[0x57F3]),
        ("dsra r4,1", &[0x6704]),
        ("ds r2,0x1234", &[0xB620, 0x1234]),
        ("sti r2,-1,r7", &[0x9427, 0xFFFF]),
        ("stm 3,$+2", &[0x9930, 0x0102]),
        ("incm 1,5,r1", &[0xA301, 5]),
        ("lst 0x20,r2", &[0x7D02, 0x20]),
        ("lim r3,-1,r5", &[0x8535, 0xFFFF]),
        ("cim r4,'A'", &[0x4A4A, 65]),
        ("dstb b13,255", &[0x0DFF]),
        ("fcb r15,0", &[0x3F00]),
        ("orbx b14,r1", &[0x42F1]),
    ]);
}

#[test]
fn jumps_and_branches_reach_their_targets() {
    assert_encoded(&[
        ("jc lt,0x300", &[0x7010, 0x300]),
        ("jci 8,0x300,r1", &[0x7181, 0x300]),
        ("j 0,r9", &[0x70F9, 0]),
        ("jnz 7", &[0x7050, 7]),
        ("br $", &[0x7400]),
        ("bge 0x17F", &[0x7B7F]),
        ("bez $-128", &[0x7580]),
        ("bnz +6", &[0x7A06]),
    ]);
}

#[test]
fn xio_takes_names_and_numbers() {
    assert_encoded(&[
        ("xio r0,smk", &[0x4800, 0x2000]),
        ("go: xio r1,GO", &[0x4810, 0x400B]),
        ("xio r1,wopr + 0x12,r2", &[0x4812, 0x5212]),
        ("xio r1,0x8000+unit", &[0x4810, 0x8003]),
    ]);
}

/// as1750 is the assembler whose syntax this one follows.
#[test]
fn numbers_and_data_follow_as1750() {
    assert_encoded(&[
        ("data 27,033,0x1B,#1B,16#1B#,1BH,@11011", &[27; 7]),
        (
            "data -6/2,-8>>1,~0x8000,\"AB\"",
            &[0xFFFD, 0xFFFC, 0x7FFF, 0x4142],
        ),
        (
            "datal -2,0x12345678,1<<20",
            &[0xFFFF, 0xFFFE, 0x1234, 0x5678, 0x10, 0],
        ),
        ("datac \"a;b\",10,'c'", &[0x613B, 0x620A, 0x6300]),
        ("block 2", &[0, 0]),
    ]);
}

#[test]
fn floats_match_tables_iii_and_iv_of_the_standard() {
    assert_encoded(&[
        ("dataf 1.7014116317805963e+38", &[0x7FFF, 0xFF7F]),
        (
            "dataf 10,0.25,0.0,-1",
            &[0x5000, 0x0004, 0x4000, 0x00FF, 0, 0, 0x8000, 0],
        ),
        ("dataf 1.4693679385278594e-39", &[0x4000, 0x0080]),
        ("dataf -12.000001907348633", &[0x9FFF, 0xFF04]),
        (
            "dataef -0.375,-1.7014118346046923e+38",
            &[0xA000, 0x00FF, 0, 0x8000, 0x007F, 0],
        ),
        (
            "dataef 0.99995,-0.8",
            &[0x7FFE, 0x5C00, 0x91D1, 0x9999, 0x9900, 0x9999],
        ),
    ]);
}

#[test]
fn macros_includes_and_conditionals_shape_a_program() {
    let text = r#"
        include "ports.inc"
        ifndef  unit
unit    equ     0
        endif
sp      equ     r15
out     macro   value,offset
        lim     r0,value
        xio     r0,port+offset
        endm
        if      unit == 3
        out     table,unit*2
        else
        bpt
        endif
        res     2
table   rept    2
        data    $
        endm
        urs     sp
"#;
    let table = 6;
    let macro_code = Segment {
        address: 0,
        units: vec![0x8500, table, 0x4800, 0x110 + 3 * 2],
    };
    let after_reserved_words = Segment {
        address: table.into(),
        units: vec![table, table + 1, 0x7FF0],
    };
    assert_eq!(segments_of(text), [macro_code, after_reserved_words]);
}

#[test]
fn a_wrong_statement_is_refused_with_its_cause() {
    for (statement, cause) in [
        ("br $+128", "128 words away"),
        ("blt $-129", "-129 words away"),
        ("br 300", "a displacement is -128 to 127"),
        ("l r0,5,r0", "an index register is 1 to 15"),
        ("l r0,r1", "`r1` is a register"),
        ("ar r1,1", "`1` is a number"),
        ("lr r16,r0", "undefined symbol `R16`"),
        ("aisp r1,0", "a count is 1 to 16"),
        ("lb r11,0", "a base register is 12 to 15"),
        ("aim r1,1,r2", "takes 2 operands, not 3"),
        ("st r1", "takes 2 or 3 operands, not 1"),
        ("lim r0,1<<16", "a word is -32768 to 65535"),
        ("data 08", "base 8"),
        ("dataf 2e38", "outside the range"),
        ("dataef nan", "outside the range"),
        ("dataf one", "not a decimal number"),
        (
            "uar r1,r2",
            "`UAR` is not supported: it is an instruction of the 1750B",
        ),
    ] {
        let errors = try_assemble(&format!(" org 0x100\n {statement}")).unwrap_err();
        assert_eq!(errors.len(), 1, "{errors:?}");
        assert!(errors[0].starts_with("main:2: "), "{errors:?}");
        assert!(errors[0].contains(cause), "{errors:?}");
    }
}

#[test]
fn instructions_are_shown_as_they_are_written() {
    let shown = |words: &[u16]| instruction(0x100, words).unwrap().to_string();
    assert_eq!(shown(&[0x7013, 0x200]), "JC LT,0x0200,R3");
    assert_eq!(shown(&[0x4810, 0x4000]), "XIO R1,CO");
    assert_eq!(shown(&[0x74FF]), "BR 0x00FF");
    assert_eq!(shown(&[0x8000]), "DATA 0x8000");
    assert_eq!(shown(&[0x4A00, 0]), "DATA 0x4A00");
}

#[test]
fn every_first_word_assembles_back() {
    const NOP: u16 = 0xFF00;
    // Each word is followed by a NOP, which may serve as its second word. So only half of the words
    // fit in memory at once.
    for first_words in [0..=0x7FFF, 0x8000..=0xFFFF_u16] {
        let units = first_words.flat_map(|word| [word, NOP]).collect();
        let program = [Segment { address: 0, units }];
        let source = disassemble(&program, &Default::default(), None);
        assert!(segments_of(&source) == program);
    }
}

/// A pattern for up to four statements, whose operands are jumbles of registers, numbers and signs.
const JUMBLED_STATEMENTS: &str = "( (l|lb|br|xio|jc|sll|dataf|datal|datac|block) \
                                  (r1|b12|smk|16#|1e9|<<|[-+,$#@~/'09\u{E9}]){0,6}\n){1,4}";

/// A pattern for a jumble of the linker's directives and the macro language.
const JUMBLED_PROGRAM: &str = "((a|b|) (konst|org|unorg|resume|global|common|assign|set|if|elseif|\
                               endif|macro|endmacro|a|j|block|equ|end) \
                               (a|b|0xFFFF|0x1FFFF|`a`|`1`|DEF|[-*,()`'\u{E9}]){0,3}\n){1,8}";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1750),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_labelled_disassembly_assembles_back(
        address in 0..0xFFC0_u32,
        units in vec(any::<u16>(), 1..64),
    ) {
        // Each label is also the name of an XIO command, a register, a mnemonic or a condition.
        let names = ["GO", "R1", "B12", "L", "LT", "DATA"].map(str::to_owned);
        let labels = names.into_iter().zip(address..).collect();
        let program = [Segment { address, units }];
        let source = disassemble(&program, &labels, Some(address));
        prop_assert_eq!(segments_of(&source), program);
    }

    #[test]
    fn a_jumbled_program_is_linked_or_gives_errors(text in JUMBLED_PROGRAM) {
        if let Err(errors) = try_assemble(&format!(" normal\n{text}")) {
            prop_assert!(!errors.is_empty());
        }
    }

    #[test]
    fn jumbled_operands_give_a_program_or_errors(text in JUMBLED_STATEMENTS) {
        if let Err(errors) = try_assemble(&text) {
            prop_assert!(!errors.is_empty());
        }
    }
}
