//! Tests of the telemetry packets that the flight code of the built-in crafts sends.
//!
//! An *APID* is the number in a packet's header that says which kind it is. In a sequence, `R5` is
//! 5 s after the step above. A *digest* is a hash of a craft's whole state. `passes` asserts that a
//! command succeeded with no warning, and returns what it printed.

use serde_json::Value as Json;

use crate::{Folder, packet_length};

/// The recorder records from 3 s to 5 s.
const SEQUENCE: &str = r#"
    R2 POWER "RECORDER" "ON"
    R1 RECORDER "RECORD"
    R1 NO_OP
    R1 RECORDER "STOP""#;

/// The packets that a craft sends.
struct Downlink {
    craft: &'static str,
    /// Each computer that sends packets has an APID of its own.
    apids: &'static [u8],
    packet_bytes: usize,
    /// The size of the words that the checksum adds up.
    word_bytes: usize,
}

const DOWNLINKS: [Downlink; 2] = [
    Downlink {
        craft: "galileo",
        apids: &[16, 17],
        packet_bytes: 44,
        word_bytes: 1,
    },
    Downlink {
        craft: "cassini",
        apids: &[32],
        packet_bytes: 80,
        word_bytes: 2,
    },
];

fn split_packets(mut bytes: &[u8]) -> Vec<&[u8]> {
    let mut packets = Vec::new();
    while !bytes.is_empty() {
        let (packet, rest) = bytes.split_at(packet_length(bytes));
        packets.push(packet);
        bytes = rest;
    }
    packets
}

/// Whether the big-endian words of a packet add up to all ones.
fn has_good_checksum(packet: &[u8], word_bytes: usize) -> bool {
    let mut sum = 0;
    for word in packet.chunks(word_bytes) {
        sum += word
            .iter()
            .fold(0, |value, &byte| value << 8 | u32::from(byte));
    }
    let all_ones = (1 << (8 * word_bytes)) - 1;
    sum & all_ones == all_ones
}

#[test]
fn each_sender_has_numbered_checksummed_space_packets_at_1200_bits_a_second_or_more() {
    const SECONDS: usize = 130;
    /// The header's second word in the first packet: both sequence flags, and a count of 0.
    const FIRST_SEQUENCE_WORD: u16 = 0xC000;
    for downlink in DOWNLINKS {
        let folder = Folder::with(&[("a.seqn", SEQUENCE)]);
        let validate = format!("validate {} a.seqn --for {SECONDS}s --json", downlink.craft);
        let with_telemetry = folder.run(&format!("{validate} --telemetry a.pkts")).json();
        let without_telemetry = folder.run(&validate).json();
        assert_eq!(with_telemetry["digest"], without_telemetry["digest"]);

        let bytes = folder.read("a.pkts");
        for &apid in downlink.apids {
            let mut packets = split_packets(&bytes);
            packets.retain(|packet| packet[..2] == [0, apid]);
            let bits_sent = 8 * downlink.packet_bytes * packets.len();
            assert!(bits_sent >= 1_200 * SECONDS);
            for (packet, sequence_word) in packets.into_iter().zip(FIRST_SEQUENCE_WORD..) {
                assert_eq!(packet[2..4], sequence_word.to_be_bytes());
                assert_eq!(packet.len(), downlink.packet_bytes);
                assert!(has_good_checksum(packet, downlink.word_bytes));
            }
        }
    }
}

/// The values that a parameter takes in decoded packets, without repeats.
fn history(packets: &[Json], parameter: &str) -> Vec<Json> {
    let mut values: Vec<Json> = packets
        .iter()
        .filter_map(|packet| packet["values"].get(parameter).cloned())
        .collect();
    values.dedup();
    values
}

#[test]
fn the_packets_show_what_the_commands_did() {
    // The parameters of Galileo's two computers have a prefix each.
    for (craft, prefix) in [("galileo", "A_"), ("galileo", "B_"), ("cassini", "")] {
        let folder = Folder::with(&[("a.seqn", SEQUENCE)]);
        folder
            .run(&format!("validate {craft} a.seqn --telemetry a.pkts"))
            .passes();
        let xtce = folder.run(&format!("dictionary {craft}")).passes();
        folder.write("a.xml", xtce.as_bytes());

        let by_xtce = folder.run("telemetry a.pkts --dictionary a.xml --json");
        let packets = by_xtce.lines();
        let history_of = |name: &str| history(&packets, &format!("{prefix}{name}"));
        assert_eq!(history_of("POWER_RECORDER"), ["OFF", "ON"]);
        assert_eq!(history_of("RECORDER_MODE"), ["STOP", "RECORD", "STOP"]);
        assert_eq!(history_of("NO_OPS"), [0, 1]);

        let by_craft = folder.run(&format!("telemetry a.pkts --dictionary {craft} --json"));
        assert_eq!(by_craft.passes(), by_xtce.passes());
    }
}

#[test]
fn a_rule_reads_decoded_telemetry() {
    let rules = r#"
        decode_telemetry("ground");
        never("SEEN_RECORDING", value("ground.RECORDER_MODE") == "RECORD");"#;
    let folder = Folder::with(&[("a.seqn", SEQUENCE), ("rules.rhai", rules)]);
    let report = folder
        .run("validate cassini a.seqn --rules rules.rhai --json")
        .json();
    let [violation] = &report["violations"].as_array().unwrap()[..] else {
        panic!("expected one violation: {report}")
    };
    // The ground sees each change up to 1.2 s late.
    let start = violation["start"].as_f64().unwrap();
    let end = violation["end"].as_f64().unwrap();
    assert!((3.0..4.2).contains(&start), "{violation}");
    assert!((5.0..6.2).contains(&end), "{violation}");
}
