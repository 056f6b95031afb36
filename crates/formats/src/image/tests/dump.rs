//! Hexadecimal dumps, as people and programs write them.

use std::path::Path;

use flatsat_base::Result;

use crate::image::{Segment, dump};

fn read(text: &str, unit_bits: u32) -> Result<Vec<Segment>> {
    Ok(dump::read(Path::new("a.txt"), text, unit_bits)?.segments)
}

fn segment(address: u32, units: &[u16]) -> Vec<Segment> {
    let units = units.to_vec();
    vec![Segment { address, units }]
}

#[test]
fn blanks_letter_case_and_comments_make_no_difference() {
    let forms = [
        "4000: 31 3B 0A 41\n",
        "4000:313b0a41",
        "; a patch\r\n\r\n0x4000: 0x31, 0x3B,\r\n0A\t41\r\n",
        "4002: 0A 41\n4000: 31 3B\n",
        "00004000: 313b 0a41                                1;.A\n",
        "4000: 31 3b  0a 41  |1;.A|\n",
    ];
    for form in forms {
        let expected = segment(0x4000, &[0x31, 0x3B, 0x0A, 0x41]);
        assert_eq!(read(form, 8).unwrap(), expected, "{form}");
    }
}

#[test]
fn a_column_of_text_that_looks_like_numbers_is_not_loaded() {
    let expected = segment(0, &[0x41, 0x42, 0x31, 0x32]);
    assert_eq!(read("00000000: 4142 3132  AB12", 8).unwrap(), expected);
}

#[test]
fn the_addresses_of_a_processor_of_words_count_words() {
    let expected = segment(0x100, &[0x8510, 5, 0xFFFF]);
    assert_eq!(read("0100: 8510 0005\n0102: FF FF", 16).unwrap(), expected);
}

#[test]
fn a_dump_that_could_be_misread_is_refused_with_its_cause() {
    let cases = [
        (
            "17 17\n17 1\n",
            8,
            "a.txt:2: the record ends in half a byte",
        ),
        ("17 1G\n", 8, "`G` is not a hexadecimal digit"),
        ("10: 17 17\n11: 17\n", 8, "loaded a second time"),
        ("4000 01 02 03 04\n4004 05\n", 8, "put a colon"),
        ("0100: 85 10 00\n", 16, "half a word"),
        ("0: 1111 2222\n4: 3333 4444\n8: 5555\n", 16, "count bytes"),
        ("FFFFFFFF: 01 02\n", 8, "past the last address"),
    ];
    for (text, unit_bits, cause) in cases {
        let error = read(text, unit_bits).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
