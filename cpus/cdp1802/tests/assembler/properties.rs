//! Property tests: disassembly can be assembled again, and no source makes the assembler panic.

use flatsat_cdp1802::disassembler::disassemble;
use flatsat_cpu_common::SegmentBuilder;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{assemble_files, assembly_of};

// The parts from which jumbled lines are made. Many lines have no label.
const LABELS: &[&str] = &["", "", "", "", "A", "B:", "M", "R1", "1", "\u{E9}:"];
const OPERATIONS: &[&str] = &[
    "",
    "LDI",
    "BR",
    "LBR",
    "LDN",
    "BYTE",
    "TEXT",
    "FILL",
    "LOAD",
    "ORG",
    "BLK",
    "PAGE",
    "EQU",
    "SET",
    "IF",
    "ELSE",
    "ENDI",
    "MACRO",
    "REPT",
    "ENDM",
    "LOCAL",
    "M",
    "END",
    "INCL",
    "#define",
    "#define A",
    "#define M(A)",
    "#defcont",
    "#if",
    "#elif",
    "#endif",
    ".DB",
    ".EQU",
    ".FILL",
    ".op",
    ".align",
    "MOV",
    "=",
    "DD",
];
#[rustfmt::skip]
const OPERAND_PARTS: &[&str] = &[
    "A", "B", "R1", "main", "0", "2", "0FFFFH", "9223372036854775807", "$", "%", "@", ".1", ",",
    "(", ")", "-", "*", "/", "SHL", "NOT", "HIGH", "'", "\"", "\\", "x", ";", "\u{E9}", " ",
    "H'", "!", "&&", "~", "M(",
];

prop_compose! {
    fn jumbled_line()(
        label in select(LABELS),
        operation in select(OPERATIONS),
        operand_parts in vec(select(OPERAND_PARTS), 0..4),
    ) -> String {
        format!("{label} {operation} {}\n", operand_parts.concat())
    }
}

/// Asserts that `text` gives a program, or at least one error.
fn assert_program_or_errors(text: &str) {
    if let Err(errors) = assemble_files(&[("main", text)], &[]) {
        assert!(!errors.is_empty());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1802),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The random runs of bytes lie within two 256-byte pages, which may be the last two of memory.
    /// Some labels are registers' names.
    #[test]
    fn a_disassembly_assembles_to_the_same_bytes(
        base in select(vec![0, 0x1280, 0xFE00]),
        pieces in vec((0..=0x200_u32 - 64, vec(0..256_u16, 1..=64)), 1..4),
        labels in btree_map("[LR][0-9A-F]", 0..0x200_u32, 0..20),
        start in proptest::option::of(0..0x200_u32),
    ) {
        let mut builder = SegmentBuilder::default();
        for (offset, bytes) in pieces {
            // A piece that overlaps an earlier one is left out.
            _ = builder.add(base + offset, &bytes);
        }
        let segments = builder.finish();
        let assembly = assembly_of(&disassemble(&segments, &labels, start));
        prop_assert_eq!(assembly.segments, segments);
        prop_assert_eq!(assembly.start, start);
    }

    #[test]
    fn jumbled_source_gives_a_program_or_errors(lines in vec(jumbled_line(), 0..12)) {
        assert_program_or_errors(&lines.concat());
    }

    #[test]
    fn arbitrary_text_gives_a_program_or_errors(text in "( LDI )?(?s:.){0,40}") {
        assert_program_or_errors(&text);
    }
}
