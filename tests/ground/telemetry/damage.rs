//! Tests that a file with damaged or foreign packets is decoded as far as it can be.
//!
//! `telemetry_dictionary(types)` describes packets of APID 5, whose parameters `a`, `b` and so on
//! have those types. An *APID* is the number in a packet's header that says which kind it is. The
//! packets' layout is the XTCE *container* `Mine`. `numbered_packet(count, data)` makes such a
//! packet from a sequence count, and data in hexadecimal. `decode` runs `flatsat telemetry`, which
//! prints a line of JSON for each packet.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{decode, numbered_packet, packet_of_apid, unsigned};
use crate::xtce::telemetry_dictionary;
use crate::{Output, from_hex};

const UNKNOWN_APID: u8 = 6;

/// The sequence count of each packet that was decoded.
fn decoded_counts(output: &Output) -> Vec<u64> {
    const SEQUENCE_COUNT_MASK: u64 = 0x3FFF;
    let lines = output.lines();
    lines
        .iter()
        .map(|line| line["values"]["count"].as_u64().unwrap() & SEQUENCE_COUNT_MASK)
        .collect()
}

/// `count` packets with the same data, and sequence counts from 0.
fn numbered_packets(count: u8, data: &str) -> Vec<u8> {
    (0..count)
        .flat_map(|sequence_count| numbered_packet(sequence_count, data))
        .collect()
}

#[test]
fn cut_unknown_and_long_packets_are_counted_and_the_rest_decoded() {
    let dictionary = telemetry_dictionary(&[&unsigned(8), &unsigned(64)]);
    let good = |sequence_count| numbered_packet(sequence_count, "000102030405060708");
    let shorter_than_its_container = numbered_packet(1, "01");
    let longer_than_its_container = numbered_packet(7, "00010203040506070809");
    let noise = vec![0xFF; 3];
    let pieces = [
        good(0),
        shorter_than_its_container,
        packet_of_apid(UNKNOWN_APID, 2, "01"),
        good(3),
        good(4)[..9].into(),
        good(5),
        noise,
        good(6),
        longer_than_its_container,
        good(8)[..10].into(),
    ];
    let output = decode(&dictionary, &pieces.concat());
    assert_eq!(decoded_counts(&output), [0, 3, 5, 6, 7]);
    output.assert_succeeded(&[
        "1 packet(s) of APID 5 are cut",
        "1 packet(s) of APID 6 are unknown",
        "longer than `Mine`",
        // These are the 9 bytes of packet 4, the 3 of noise, and the 10 of packet 8.
        "22 byte(s) are a cut",
    ]);
}

#[test]
fn a_file_with_no_packets_is_refused() {
    let dictionary = telemetry_dictionary(&[&unsigned(8), &unsigned(64)]);
    decode(&dictionary, b"This is no file of packets at all.")
        .assert_refused(&["a.pkts has no packet"]);
}

#[test]
fn a_file_may_start_anywhere_in_a_packet() {
    const PACKET_BYTES: usize = 22;
    let dictionary = telemetry_dictionary(&[&unsigned(64), &unsigned(64)]);
    let bytes = numbered_packets(60, "0000000000000000 01020304000F0708");
    let all_but_the_first: Vec<u64> = (1..60).collect();
    for cut in 1..PACKET_BYTES {
        let without_its_start = bytes[cut..].to_vec();
        let without_its_end = [&bytes[..cut], &bytes[PACKET_BYTES..]].concat();
        for damaged in [without_its_start, without_its_end] {
            let counts = decoded_counts(&decode(&dictionary, &damaged));
            assert_eq!(counts, all_but_the_first, "cut at {cut}");
        }
    }
}

#[test]
fn a_packet_inside_another_is_not_decoded_and_an_idle_one_is_skipped_silently() {
    let holding_a_known_packet = packet_of_apid(UNKNOWN_APID, 0, "FFFF 0005C0090000 63 FFFF");
    // APID 0x7FF marks an idle packet.
    let idle = from_hex("07FFC0000001 5555");
    let packets = [
        numbered_packet(0, "01"),
        holding_a_known_packet,
        idle,
        numbered_packet(1, "02"),
    ];
    let output = decode(&telemetry_dictionary(&[&unsigned(8)]), &packets.concat());
    let values: Vec<_> = output
        .lines()
        .iter()
        .map(|line| line["values"]["a"].clone())
        .collect();
    assert_eq!(values, [1, 2]);
    assert_eq!(output.err.lines().count(), 1, "{output:?}");
    assert!(output.err.contains("APID 6 are unknown"), "{output:?}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(7),
        ..ProptestConfig::default()
    })]

    #[test]
    fn damage_costs_only_the_packets_that_it_touches(
        offset in 30_usize..130,
        lost_count in 0_usize..9,
        added_bytes: Vec<u8>,
    ) {
        let mut bytes = numbered_packets(20, "AAAAAAAA");
        bytes.splice(offset..offset + lost_count, added_bytes);
        let output = decode(&telemetry_dictionary(&[&unsigned(32)]), &bytes);
        prop_assert_eq!(output.status, 0, "{:?}", output);
        // The damage may cost up to three of the 20 packets.
        prop_assert!(output.lines().len() >= 17, "{output:?}");
    }
}
