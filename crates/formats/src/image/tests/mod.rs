//! Tests of the formats that hold bytes, and the helpers that the tests of words share.
//!
//! The formats are those of *load modules*, such as Intel HEX, which hold a program's contents of
//! memory. Reading one gives an `Image`. The 1802 processor addresses bytes, and the 1750A
//! addresses 16-bit words.

mod dump;
mod mil1750a;

use flatsat_cdp1802::Cdp1802;
use flatsat_mil1750a::Mil1750a;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Reads a file of that name and contents as an image of bytes.
fn load_as(name: &str, contents: impl AsRef<[u8]>, format: Option<Format>) -> Result<Image> {
    let options = ImageOptions {
        format,
        ..ImageOptions::new(&Cdp1802)
    };
    load_with(name, contents, &options)
}

fn load_with(name: &str, contents: impl AsRef<[u8]>, options: &ImageOptions) -> Result<Image> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, contents).unwrap();
    read(&path, options)
}

fn load(text: &str) -> Image {
    load_as("a.hex", text, None).unwrap()
}

#[track_caller]
fn assert_error_says(result: Result<Image>, parts: &[&str]) {
    let error = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}

fn segment(address: u32, units: &[u16]) -> Segment {
    Segment {
        address,
        units: units.to_vec(),
    }
}

/// An Intel HEX record that puts 7B 7A at 0x100.
const TWO_BYTES: &str = ":020100007B7A08\n";

#[test]
fn intel_records_set_the_base_and_the_start() {
    let linear = load(&format!(
        ":020000040002F8\n{TWO_BYTES}:0400000500020100F4\n:00000001FF"
    ));
    assert_eq!(
        (linear.segments, linear.start),
        (vec![segment(0x2_0100, &[0x7B, 0x7A])], Some(0x2_0100))
    );
    let segmented = load(":020000021000EC\n:02FFFF000102FD\n:0400000310000002E7\n");
    assert_eq!(
        segmented.segments,
        [segment(0x1_0000, &[2]), segment(0x1_FFFF, &[1])]
    );
    assert_eq!(segmented.start, Some(0x1_0002));
}

#[test]
fn an_end_record_gives_a_start_only_inside_the_code() {
    let start_with = |end_record: &str| load(&format!("{TWO_BYTES}{end_record}")).start;
    assert_eq!(start_with(""), None, "no end record");
    assert_eq!(start_with(":00000001FF"), None, "address 0");
    assert_eq!(start_with(":0000000000"), None, "an empty data record");
    assert_eq!(start_with(":00010201FC"), None, "just after the code");
    assert_eq!(start_with(":00020001FD"), None, "far from the code");
    assert_eq!(start_with(":00010101FD"), Some(0x101));
}

#[test]
fn s_records_hold_addresses_of_32_bits() {
    let image = Image {
        segments: vec![segment(0xFFFF_FFFE, &[1, 2])],
        start: Some(0x4000_0000),
        ..Image::default()
    };
    let module = encode(&image, &Cdp1802, Format::Srec).unwrap();
    assert_eq!(load_as("a.srec", module, None).unwrap(), image);
}

/// The name of the processor that the first of some files seems to be for.
fn likely_processor(files: &[(&str, &str)]) -> &'static str {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let path = folder.path().join(files[0].0);
    let architecture = likely_architecture(&path, None, &[&Cdp1802, &Mil1750a]);
    architecture.unwrap().name()
}

#[test]
fn a_source_is_for_the_processor_that_knows_its_mnemonics() {
    assert_eq!(likely_processor(&[("a.asm", " LDI 1\n PLO R2")]), "cdp1802");
    assert_eq!(
        likely_processor(&[("a.asm", " LIM R1,1\n BPT")]),
        "mil1750a"
    );
}

#[test]
fn mnemonics_that_both_processors_have_choose_the_first() {
    assert_eq!(likely_processor(&[("a.asm", "L NOP\n BR L")]), "cdp1802");
}

#[test]
fn a_mnemonic_that_no_processor_has_does_not_sway_the_choice() {
    let misspelt = "start lim r0,1\n addd r0,r1\n br start";
    assert_eq!(likely_processor(&[("a.asm", misspelt)]), "mil1750a");
}

#[test]
fn included_files_count_and_macros_do_not() {
    let main = "LDI MACRO\n ENDM\n LDI\n LDI\n INCLUDE b.asm";
    let included = " BPT\n INCLUDE b.asm";
    assert_eq!(
        likely_processor(&[("a.asm", main), ("b.asm", included)]),
        "mil1750a"
    );
}

#[test]
fn riley_hex_is_told_apart_by_its_contents() {
    let image = load(".big\n:0102 30 00\n:0100 7b 7A\n@0100\n");
    assert_eq!(
        (image.segments, image.start),
        (vec![segment(0x100, &[0x7B, 0x7A, 0x30, 0])], Some(0x100))
    );
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let text = "\u{FEFF}; made by hand\r\n\r\n  :020100007b7a08 \r\n:00000001ff\r\n\x1A";
    assert_eq!(load(text), load(TWO_BYTES));
}

#[test]
fn a_damaged_module_is_refused_with_line_and_cause() {
    let intel = [
        (
            ":020200007B7A08",
            "checksum is 08, but the record's bytes give 07",
        ),
        (
            ":020200007B",
            "has 10 digits, but its length field calls for 14",
        ),
        (":020200007G7A07", "`G` is not a hexadecimal digit"),
        ("020200007B7A07", "starts with `:`"),
        (":00000006FA", "unknown record type 06"),
        (":0100000400FB", "cannot hold 1 bytes"),
        (":0101010000FD", "0x0101 is loaded a second time"),
    ];
    let riley = [
        (":0200 7b7", "`7b7` is not a byte"),
        (":020 7b", "`020` is not an address"),
        (":ffff 01 02", "past address 0xFFFF"),
        ("+0001", "link the file first"),
        ("0200 7b", "starts with `:`"),
    ];
    let assert_second_line_refused = |first_line: &str, second_line: &str, cause: &str| {
        let result = load_as("a.hex", format!("{first_line}{second_line}"), None);
        assert_error_says(result, &["a.hex:2: ", cause]);
    };
    for (record, cause) in intel {
        assert_second_line_refused(TWO_BYTES, record, cause);
    }
    for (record, cause) in riley {
        assert_second_line_refused(":0100 7b\n", record, cause);
    }
    assert_second_line_refused(":00000001FF\n", TWO_BYTES, "after the end record");
}

#[test]
fn only_a_name_or_an_option_makes_a_file_raw() {
    let named_raw = load_as("A.ROM", b":\0\xFF", None).unwrap();
    assert_eq!(named_raw.segments, [segment(0, &[0x3A, 0, 0xFF])]);

    let declared_raw = load_as("a.bin", TWO_BYTES, Some(Format::Raw)).unwrap();
    assert_eq!(declared_raw.segments[0].units.len(), TWO_BYTES.len());

    assert_error_says(load_as("a.bin", TWO_BYTES, None), &["holds hex"]);
    assert_error_says(
        load_as("a.img", b"\x71\0", None),
        &["a.img:1: this is no known"],
    );
}

#[test]
fn an_empty_image_is_refused() {
    let empty_files = [
        ("a.hex", ""),
        ("a.hex", ":00000001FF"),
        ("a.bin", ""),
        ("a.asm", "A EQU 1"),
    ];
    for (name, text) in empty_files {
        assert_error_says(load_as(name, text, None), &["nothing to load"]);
    }
}

/// The settings of a property test that tries the same cases in every run.
fn repeatable(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1802),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(repeatable(100))]

    #[test]
    fn hex_reads_back_as_written(
        address in 0..0xFF00_u32,
        units in vec(0..256_u16, 1..100),
        start: Option<u16>,
    ) {
        let image = Image {
            segments: vec![segment(address, &units), segment(address + 0x9C, &units)],
            start: start.map(u32::from),
            ..Image::default()
        };
        for format in [Format::Intel, Format::Riley] {
            let module = encode(&image, &Cdp1802, format).unwrap();
            prop_assert_eq!(&load_as("a.hex", module, None).unwrap(), &image);
        }
    }

    #[test]
    fn a_changed_digit_of_intel_hex_is_noticed(
        position in 0..TWO_BYTES.len() - 1,
        digit in "[0-9A-F:\u{E9} ]",
    ) {
        let mut text = TWO_BYTES.to_owned();
        text.replace_range(position..=position, &digit);
        prop_assert_eq!(load_as("a.hex", &text, None).is_ok(), text == TWO_BYTES);
    }

    #[test]
    fn jumbled_records_never_panic(text in "([:@.\u{E9}]?[0F\u{E9} ]{0,12}\n){0,4}") {
        for format in [None, Some(Format::Intel), Some(Format::Riley)] {
            load_as("a.hex", &text, format).ok();
        }
    }
}
