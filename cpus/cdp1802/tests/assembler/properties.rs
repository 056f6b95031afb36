//! What holds for any input.

use flatsat_cdp1802::disassembler::disassemble;
use flatsat_cpu_common::SegmentBuilder;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{assemble_files, assembled};

const LABELS: &str = "||||A|B:|M|R1|1|\u{E9}:";
const OPERATIONS: &str = "|LDI|BR|LBR|LDN|BYTE|TEXT|FILL|LOAD|ORG|BLK|PAGE|EQU|SET|IF|ELSE|ENDI|MACRO|REPT|ENDM|LOCAL|M|END|INCL";
const WORDS: &str = "A|B|R1|main|0|2|0FFFFH|9223372036854775807|$|%|@|.1|,|(|)|-|*|/|SHL|NOT|HIGH|'|\"|\\|x|;|\u{E9}| ";

fn one_of(choices: &'static str) -> impl Strategy<Value = &'static str> {
    select(choices.split('|').collect::<Vec<_>>())
}

fn line() -> impl Strategy<Value = String> {
    (one_of(LABELS), one_of(OPERATIONS), vec(one_of(WORDS), 0..4))
        .prop_map(|(label, operation, words)| format!("{label} {operation} {}\n", words.concat()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: RngSeed::Fixed(1802), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_disassembly_assembles_to_the_same_bytes(
        base in select(vec![0, 0x1280, 0xFE00]),
        pieces in vec((0..0x1C1_u32, vec(0..256_u16, 1..=64)), 1..4),
        labels in btree_map("[LR][0-9A-F]", 0..0x200_u32, 0..20),
        start in proptest::option::of(0..0x200_u32),
    ) {
        let mut builder = SegmentBuilder::default();
        for (offset, units) in pieces {
            builder.add(base + offset, &units).ok();
        }
        let segments = builder.finish();
        let assembly = assembled(&disassemble(&segments, &labels, start));
        prop_assert_eq!((assembly.segments, assembly.start), (segments, start));
    }

    #[test]
    fn jumbled_source_gives_a_program_or_errors(lines in vec(line(), 0..12)) {
        let outcome = assemble_files(&[("main", &lines.concat())], &[]);
        prop_assert!(outcome.err().is_none_or(|errors| !errors.is_empty()));
    }

    #[test]
    fn arbitrary_text_never_panics(text in "( LDI )?(?s:.){0,40}") {
        assemble_files(&[("main", &text)], &[]).ok();
    }
}
