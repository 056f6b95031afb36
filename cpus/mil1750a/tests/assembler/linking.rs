//! Tests of as1750's sections, library modules and common blocks.

use flatsat_mil1750a::assembler::{Assembly, Source, assemble};

/// Assembles the first of `files`, which are names with their texts. Each error is
/// `FILE:LINE: message`.
pub fn link(files: &[(&str, &str)]) -> Result<Assembly, Vec<String>> {
    let open = |wanted: &str| match files.iter().find(|(name, _)| *name == wanted) {
        Some(&(name, text)) => Ok(Source {
            file: name.into(),
            text: text.into(),
        }),
        None => Err(format!("there is no {wanted}")),
    };
    let defines = [("UNIT".to_owned(), 3)].into();
    let outcome = assemble(&open(files[0].0).unwrap(), &defines, &mut |_, name| {
        open(name)
    });
    outcome.map_err(|errors| errors.iter().map(ToString::to_string).collect())
}

/// Returns the words of a program that has one run of them, at the linker's origin.
#[track_caller]
pub fn words_of(text: &str) -> Vec<u16> {
    let segments = link(&[("main.s", text)]).unwrap().segments;
    assert_eq!(segments.len(), 1);
    assert_eq!(segments[0].address, 0x100);
    segments[0].units.clone()
}

/// Asserts that the first error of a program is on `line`, and says `cause`.
#[track_caller]
pub fn assert_refused(text: &str, line: usize, cause: &str) {
    let errors = link(&[("main.s", text)]).unwrap_err();
    assert!(
        errors[0].starts_with(&format!("main.s:{line}: ")),
        "{errors:?}"
    );
    assert!(errors[0].contains(cause), "{errors:?}");
}

#[test]
fn sections_follow_each_other_from_0x100() {
    let source = "
        data    variable
        static
variable res    1
        konst
constant data   0xC
        init
        data    constant
        normal
        data    0xB";
    assert_eq!(words_of(source), [0x103, 0x104, 0xB, 0xC, 0]);
    assert_eq!(link(&[("main.s", source)]).unwrap().start, Some(0x100));
}

#[test]
fn the_spellings_of_the_gnu_and_tld_tools_are_known() {
    let source = "
# a remark
.file \"a.c\"
.rodata
low:    .float  0f1.0
$c$     csect   instruction,read_only,rom
$go     equ     *
count.0 .word   low, $go, count.0
$c$     csect   operand,read_write,ram
abs
        .long   abs";
    assert_eq!(words_of(source), [0x103, 0x100, 0x100, 0x4000, 1, 0, 0x105]);
}

#[test]
fn org_leaves_a_section_until_unorg_and_resume_returns() {
    let source = "
        konst
vectors org     0x20
        data    1
        unorg
        data    2
        resume  vectors
        data    3
        resume  normal
        data    4";
    let segments = link(&[("main.s", source)]).unwrap().segments;
    assert_eq!(
        (segments[0].address, &segments[0].units[..]),
        (0x20, &[1, 3][..])
    );
    assert_eq!(
        (segments[1].address, &segments[1].units[..]),
        (0x100, &[4, 2][..])
    );
}

#[test]
fn a_program_above_64k_sees_the_low_bits_of_its_addresses() {
    let source = " assign 1.Eo, 1F, 2\n org 0x12000\nhere lim r0,here";
    let assembly = link(&[("main.s", source)]).unwrap();
    assert_eq!(assembly.segments[0].address, 0x12000);
    assert_eq!(assembly.segments[0].units, [0x8500, 0x2000]);
    assert_eq!(assembly.start, Some(0x2000));
    assert_eq!(assembly.registers["operand_pages[30]"], 0x1F);
    assert_eq!(assembly.registers["operand_pages[31]"], 0x20);
}

#[test]
fn library_modules_have_their_own_labels_and_share_included_files() {
    let assembly = link(&[
        (
            "main.s",
            " include k\n global first, unused\nown data first, own",
        ),
        (
            "first.s",
            " include k\n global second\nfirst\nown data second, own, k\n global first",
        ),
        (
            "second.s",
            " global second\nown\nsecond data own\n end\n data 0",
        ),
        ("unused.s", " data 0"),
        ("k", "k equ 7\n macro empty\n endmacro"),
    ])
    .unwrap();
    assert_eq!(
        assembly.segments[0].units,
        [0x102, 0x100, 0x105, 0x102, 7, 0x105]
    );
    assert_eq!(assembly.symbols["FIRST@OWN"], 0x102);
    assert_eq!(assembly.lines[&0x105].to_string(), "second.s:3");
}

#[test]
fn a_module_does_not_take_another_modules_private_label() {
    let errors = link(&[
        ("main.s", " global used\nprivate data used"),
        ("used.s", " global used, private\nused data private"),
    ])
    .unwrap_err();
    assert!(
        errors[0].contains("not where it is defined at main.s:2"),
        "{errors:?}"
    );
}

#[test]
fn common_blocks_follow_the_sections_in_the_order_of_as1750() {
    // `m` is mentioned first, so it comes before the smaller name, and that before the greater.
    let source = " common m,2\n common z\n common a,3\n common m,4\n data m, a, z";
    assert_eq!(words_of(source), [0x103, 0x107, 0x10A]);
}

#[test]
fn a_common_block_never_overlaps_a_variable() {
    let source = " common shared,2\n data shared, own\n static\nown data 5";
    assert_eq!(words_of(source), [0x103, 0x102, 5]);
}

#[test]
fn a_jump_is_short_if_it_reaches() {
    assert_eq!(
        words_of(" normal\nback jez back\n j 0,r1"),
        [0x7500, 0x70F1, 0]
    );

    // The first jump reaches until the second is made long.
    let words = words_of(" normal\n jnz near\n j far\n block 125\nnear block 9\nfar jlt far");
    assert_eq!(words[..4], [0x7050, 0x181, 0x70F0, 0x18A]);
    assert_eq!(words.last(), Some(&0x7600));
}

#[test]
fn a_branch_to_a_constant_is_a_displacement() {
    assert_eq!(
        words_of(" normal\nskip equ 2\n br skip\n br 0x10"),
        [0x7402, 0x7410]
    );
}

#[test]
fn data_has_the_words_that_as1750_gives_it() {
    assert_eq!(words_of(" konst\n datac \"a\\n\""), [0x615C, 0x6E00]);
    assert_eq!(
        words_of(" konst\n datae -1, -0.375"),
        [0x8000, 0, 0, 0xA000, 0xFF, 0]
    );
    // These are 2^-40 below -1, and 2^-58 below -2^-18.
    assert_eq!(words_of(" konst\n dataf -1.0000000000009095"), [0x8000, 0]);
    assert_eq!(
        words_of(" konst\n dataef -3.8146972656284694e-6"),
        [0x8000, 0x00EE, 0x1FFF]
    );
    // as1750 has no true digit of this one, which is -2^-50.
    assert_eq!(
        words_of(" konst\n dataef -8.881784197001252e-16"),
        [0x8000, 0x00CE, 0]
    );
}

#[test]
fn what_cannot_be_linked_is_refused_with_its_cause() {
    for (line, cause) in [
        (" sjs r15,sine", "neither this source nor a file sine.s"),
        (" resume nowhere", "neither a section nor the label"),
        ("c csect other", "CSECT takes"),
        (" assign 0.Fi, 10, 2", "ASSIGN is written"),
        (" org 0x100000", "an address is 0 to 1048575"),
        (" block 0xFF01", "past the last address"),
        (" common big,0xFF01", "past the last address"),
    ] {
        assert_refused(&format!(" global sine\n{line}"), 2, cause);
    }
    assert_refused(" konst\n data 1\n org 0x100\n data 2", 4, "overlaps");
}
