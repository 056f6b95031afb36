//! Tests of `flatsat telemetry --against`, which compares the values in two files of packets.
//!
//! `telemetry_dictionary(types)` describes packets of APID 5, whose parameters `a`, `b` and so on
//! have those types. An *APID* is the number in a packet's header that says which kind it is.
//! `numbered_packet(count, data)` makes such a packet from a sequence count, and data in
//! hexadecimal. `says` asserts a command's exit status, and that its output has each of the given
//! texts.

use serde_json::json;

use super::{numbered_packet, packet_of_apid, unsigned};
use crate::folder::FAILED;
use crate::xtce::telemetry_dictionary;
use crate::{Folder, Output};

/// Three packets in which the parameter `a` is 100, and `b` is 1.
fn baseline() -> Vec<Vec<u8>> {
    (1..=3)
        .map(|sequence_count| numbered_packet(sequence_count, "64 01"))
        .collect()
}

/// `a` is 100, 102 and 101, and `b` is 1, 2 and 1.
fn slightly_different() -> Vec<Vec<u8>> {
    vec![
        numbered_packet(1, "64 01"),
        numbered_packet(2, "66 02"),
        numbered_packet(3, "65 01"),
    ]
}

/// Compares the baseline with other packets.
fn compare_with(packets: &[Vec<u8>], options: &str) -> Output {
    let dictionary = telemetry_dictionary(&[&unsigned(8), &unsigned(8)]);
    let folder = Folder::with(&[("a.xml", &dictionary)]);
    folder.write("first", &baseline().concat());
    folder.write("second", &packets.concat());
    folder.run(&format!(
        "telemetry first --dictionary a.xml --against second {options}"
    ))
}

#[test]
fn equal_files_are_the_same() {
    compare_with(&baseline(), "").assert_succeeded(&["SAME: 3 pairs"]);
}

#[test]
fn each_parameter_that_differs_is_summed_up() {
    // `a` differs in 2 pairs of packets, and `b` in 1.
    let of_a = "a: in 2, by up to 2; first 100 and 102, at APID 5 count 2";
    compare_with(&slightly_different(), "").says(FAILED, &[of_a, "b: in 1"]);
}

#[test]
fn differences_within_a_tolerance_do_not_count() {
    let packets = slightly_different();
    let report = compare_with(&packets, "--tolerance a=1 --ignore b --json").json();
    assert_eq!(report["differences"]["a"]["count"], 1);
    compare_with(&packets, "--tolerance *=1 --tolerance a=2%").assert_succeeded(&["SAME"]);
    // `count` is a parameter of the packets' header.
    compare_with(&packets, "--tolerance cuont=1").assert_refused(&["did you mean `count`"]);
}

#[test]
fn packets_that_only_one_file_has_are_a_difference() {
    let mut packets = baseline();
    packets.push(packet_of_apid(9, 0, "01"));
    compare_with(&packets, "").says(FAILED, &["APID 9 are only in the second"]);
}

#[test]
fn packets_can_be_paired_by_their_sequence_counts() {
    let mut packets = baseline();
    packets.remove(1);
    let report = compare_with(&packets, "--by-count --json").json();
    assert_eq!(report["pairs"], 2);
    // The first file has one unpaired packet, of APID 5, and the second has none.
    assert_eq!(report["unpaired"], json!([{ "5": 1 }, {}]));
    assert_eq!(report["differences"], json!({}));
}
