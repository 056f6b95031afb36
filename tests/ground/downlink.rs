//! The packets that the built-in crafts' flight code sends.

use crate::Folder;

const SEQUENCE: &str =
    "R2 POWER \"RECORDER\" \"ON\"\nR1 RECORDER \"RECORD\"\nR1 NO_OP\nR1 RECORDER \"STOP\"";

fn split_packets(mut bytes: &[u8]) -> Vec<&[u8]> {
    let mut packets = Vec::new();
    while let [_, _, _, _, high, low, ..] = *bytes {
        let (packet, rest) = bytes.split_at(usize::from(u16::from_be_bytes([high, low])) + 7);
        packets.push(packet);
        bytes = rest;
    }
    packets
}

#[test]
fn each_sender_has_numbered_checksummed_space_packets_at_1200_bits_a_second_or_more() {
    for (craft, apids, length, unit) in
        [("galileo", &[16, 17][..], 44, 1), ("cassini", &[32], 80, 2)]
    {
        let folder = Folder::with(&[("a.seqn", SEQUENCE)]);
        let digest = |options| {
            folder
                .run(&format!(
                    "validate {craft} a.seqn --for 130s --json {options}"
                ))
                .json()["digest"]
                .take()
        };
        assert_eq!(digest("--telemetry a.pkts"), digest(""));
        let bytes = folder.read("a.pkts");
        for &apid in apids {
            let packets = Vec::from_iter(
                split_packets(&bytes)
                    .into_iter()
                    .filter(|packet| packet[..2] == [0, apid]),
            );
            assert!(8 * length * packets.len() >= 1_200 * 130);
            for (packet, count) in packets.iter().zip(0xC000_u16..) {
                assert_eq!(
                    packet[2..6],
                    [count.to_be_bytes(), (length as u16 - 7).to_be_bytes()].concat()
                );
                let sum: u32 = packet
                    .chunks(unit)
                    .map(|word| word.iter().fold(0, |all, &byte| all << 8 | u32::from(byte)))
                    .sum();
                assert_eq!((sum + 1) % (1 << (8 * unit)), 0);
            }
        }
    }
}

#[test]
fn the_packets_show_what_the_commands_did() {
    for (craft, prefix) in [("galileo", "A_"), ("galileo", "B_"), ("cassini", "")] {
        let folder = Folder::with(&[("a.seqn", SEQUENCE)]);
        folder
            .run(&format!("validate {craft} a.seqn --telemetry a.pkts"))
            .passes();
        folder.write(
            "a.xml",
            folder
                .run(&format!("dictionary {craft}"))
                .passes()
                .as_bytes(),
        );
        let decoded = folder.run("telemetry a.pkts --dictionary a.xml --json");
        let history = |name: &str| {
            let mut values =
                Vec::from_iter(decoded.lines().iter().filter_map(|it| {
                    Some(it["values"].get(format!("{prefix}{name}"))?.to_string())
                }));
            values.dedup();
            values.join(" ").replace('"', "")
        };
        assert_eq!(
            [
                history("POWER_RECORDER"),
                history("RECORDER_MODE"),
                history("NO_OPS")
            ],
            ["OFF ON", "STOP RECORD STOP", "0 1"]
        );
        assert_eq!(
            folder
                .run(&format!("telemetry a.pkts --dictionary {craft} --json"))
                .passes(),
            decoded.passes()
        );
    }
}

#[test]
fn a_rule_reads_decoded_telemetry() {
    let rules = r#"decode_telemetry("ground"); never("SEEN_RECORDING", value("ground.RECORDER_MODE") == "RECORD");"#;
    let report = Folder::with(&[("a.seqn", SEQUENCE), ("r.rhai", rules)])
        .run("validate cassini a.seqn --rules r.rhai --json")
        .json();
    let [violation] = &report["violations"].as_array().unwrap()[..] else {
        panic!("{report}")
    };
    let [start, end] = ["start", "end"].map(|key| violation[key].as_f64().unwrap());
    assert!(
        (3.0..4.2).contains(&start) && (5.0..6.2).contains(&end),
        "{violation}"
    );
}
