//! Tests the telemetry packets that `--telemetry` writes, and flights that start from the state
//! that such packets show, with `--state`.
//!
//! The packets are CCSDS space packets. An *APID* (application process identifier) says which kind
//! a packet is.
//!
//! A *flight* is a run of `flatsat validate`. `Snapshot::take` flies one, and reads some variables
//! at a given second. In a sequence, `R5` is 5 s after the step above, and `C` waits for the step
//! above to complete. Galileo has two redundant *strings* of computers, A and B, and `PRIME`
//! chooses the one that drives the devices.

use crate::bench::Bench;
use crate::starting_state::Snapshot;

const GALILEO_WITH_DYNAMICS: &str = "galileo --set dynamics=true";
const CASSINI_WITH_DYNAMICS: &str = "cassini --set dynamics=true";

/// A sequence that records 12.3 s of tape.
const RECORDING: &str = r#"R1 POWER "RECORDER" "ON"
    R1 RECORDER "RECORD"
    R12.3 RECORDER "STOP""#;

/// A flight whose packets are the starting state of a second flight.
#[derive(Clone, Copy)]
struct RoundTrip<'a> {
    craft: &'a str,
    sequence: &'a str,
    /// Options for the first flight alone.
    options: &'a str,
}

impl RoundTrip<'_> {
    /// Asserts that the second flight starts where the first ended. `tolerances` gives each path to
    /// compare, and by how much its value may differ.
    fn assert_carries(self, tolerances: &[(&str, f64)]) {
        let paths: Vec<&str> = tolerances.iter().map(|&(path, _)| path).collect();
        let bench = Bench::with(&[("a.seqn", self.sequence)]);
        let first_flight = format!("{} a.seqn {}", self.craft, self.options);
        let seconds = bench
            .validate(&format!("{first_flight} --telemetry a.pkts"))
            .simulated_seconds;
        let end = Snapshot::take(&bench, &first_flight, seconds - 0.001, &paths);

        let second_flight = format!("{} --for 1s --state a.pkts", self.craft);
        let start = Snapshot::take(&bench, &second_flight, 0.001, &paths);
        for &(path, tolerance) in tolerances {
            let expected = end.numbers(path);
            assert!(
                expected.iter().any(|&value| value != 0.0),
                "{path} was never moved"
            );
            start.assert_near(path, &expected, tolerance);
        }
    }
}

/// Returns one of the three 16-bit words of a packet's primary header (CCSDS 133.0-B, 4.1.3).
fn header_word(packet: &[u8], index: usize) -> u16 {
    u16::from_be_bytes([packet[2 * index], packet[2 * index + 1]])
}

/// Returns the packets with one APID from a file of the bench.
fn read_packets(bench: &Bench, file: &str, apid: u16) -> Vec<Vec<u8>> {
    const HEADER_BYTES: usize = 6;
    const APID_MASK: u16 = 0x7FF;
    let bytes = std::fs::read(bench.path(file)).unwrap();
    let mut packets = Vec::new();
    let mut unread = bytes.as_slice();
    while !unread.is_empty() {
        // The header's third word is the length of the data, less one.
        let data_bytes = usize::from(header_word(unread, 2)) + 1;
        let packet = unread.split_off(..HEADER_BYTES + data_bytes).unwrap();
        if header_word(packet, 0) & APID_MASK == apid {
            packets.push(packet.to_vec());
        }
    }
    packets
}

#[test]
fn galileos_packets_carry_the_tape_and_both_angles() {
    let tolerances = [
        ("recorder.tape", 0.01),
        ("platform.cone", 0.0),
        ("platform.clock", 0.0),
        ("power.recorder", 0.0),
    ];
    let sequence = format!("R0 SCAN_SLEW 97 9\n{RECORDING}");
    let on_string_a = RoundTrip {
        craft: "galileo",
        sequence: &sequence,
        options: "",
    };
    on_string_a.assert_carries(&tolerances);

    let with_dynamics = RoundTrip {
        craft: GALILEO_WITH_DYNAMICS,
        ..on_string_a
    };
    with_dynamics.assert_carries(&tolerances);

    let on_string_b = RoundTrip {
        sequence: &format!("R1.5 PRIME \"B\"\n{sequence}"),
        ..on_string_a
    };
    on_string_b.assert_carries(&tolerances);

    let near_a_full_turn = RoundTrip {
        craft: "galileo",
        sequence: "R1 NO_OP",
        options: "--poke platform.clock=358.25",
    };
    near_a_full_turn.assert_carries(&[("platform.clock", 0.0)]);
}

#[test]
fn packets_follow_a_tape_that_is_still_running() {
    for craft in ["galileo", "cassini"] {
        let cut_short = RoundTrip {
            craft,
            sequence: "R1 POWER \"RECORDER\" \"ON\"\nR1 RECORDER \"RECORD\"",
            options: "--for 23.5s",
        };
        cut_short.assert_carries(&[("recorder.tape", 2.0)]);
    }
}

#[test]
fn cassinis_packets_carry_the_tape_the_attitude_the_wheels_the_fuel_and_the_battery() {
    let tape = [("recorder.tape", 0.01)];
    let without_dynamics = RoundTrip {
        craft: "cassini",
        sequence: RECORDING,
        options: "",
    };
    without_dynamics.assert_carries(&tape);

    let dynamics = [
        ("body.quaternion", 2e-4),
        ("wheel_x.speed", 0.5),
        ("wheel_y.speed", 0.5),
        ("tank.mass", 0.001),
        ("battery.charge", 0.1),
    ];
    let turn = RoundTrip {
        craft: CASSINI_WITH_DYNAMICS,
        sequence: &format!("{RECORDING}\nR0 TURN 3 0 -2\nC NO_OP"),
        options: "--poke tank.mass=88.8 --poke battery.charge=70 --poke wheel_x.speed=120",
    };
    turn.assert_carries(&[tape.as_slice(), &dynamics].concat());

    // The attitude computers (`aacs`) are models that run no flight code, and the first is
    // switched off.
    let turn_by_functional_backup = RoundTrip {
        craft: &format!("{CASSINI_WITH_DYNAMICS} --set aacs=functional --set attitude_link=bypass"),
        options: &format!("{} --fault aacs_a.off@1s", turn.options),
        ..turn
    };
    turn_by_functional_backup.assert_carries(&dynamics);
}

#[test]
fn packets_that_lack_a_value_are_refused_unless_it_is_poked() {
    /// Galileo's engineering packets have the power switches, but not the tape or the angles.
    const ENGINEERING_APID: u16 = 16;
    let bench = Bench::empty();
    bench.validate("galileo --for 9s --poke power.heater_a=1 --telemetry all.pkts");
    let engineering = read_packets(&bench, "all.pkts", ENGINEERING_APID).concat();
    std::fs::write(bench.path("some.pkts"), engineering).unwrap();
    let flight = "galileo --for 1s --state some.pkts";
    bench.assert_refused(
        &format!("validate {flight}"),
        &[
            "some.pkts",
            "`recorder.tape`",
            "`platform.cone`",
            "`platform.clock`",
            "--poke",
        ],
    );

    let pokes = "--poke recorder.tape=4 --poke platform.cone=5 --poke platform.clock=6";
    let paths = [
        "power.heater_a",
        "recorder.tape",
        "platform.cone",
        "platform.clock",
    ];
    let start = Snapshot::take(&bench, &format!("{flight} {pokes}"), 0.5, &paths);
    assert_eq!(start.number("power.heater_a"), 1.0);
    assert_eq!(start.number("recorder.tape"), 4.0);
    assert_eq!(start.number("platform.cone"), 5.0);
    assert_eq!(start.number("platform.clock"), 6.0);
}

#[test]
fn packets_of_a_flight_without_dynamics_cannot_start_one_with_dynamics() {
    let bench = Bench::empty();
    bench.validate("cassini --for 9s --telemetry a.pkts");
    bench.assert_refused(
        &format!("validate {CASSINI_WITH_DYNAMICS} --for 1s --state a.pkts"),
        &[
            "`body.quaternion`",
            "wheel_z",
            "`tank.mass`",
            "`battery.charge`",
        ],
    );
}

#[test]
fn packets_that_end_in_a_slew_or_a_turn_do_not_say_where_it_stands() {
    let assert_refused = |craft: &str, sequence: &str, unknown: &str| {
        let bench = Bench::with(&[("a.seqn", sequence)]);
        bench.validate(&format!("{craft} a.seqn --for 20s --telemetry a.pkts"));
        bench.assert_refused(
            &format!("validate {craft} --for 1s --state a.pkts"),
            &[unknown],
        );
    };
    assert_refused("galileo", "R1 SCAN_SLEW 150 0", "`platform.cone`");
    assert_refused(CASSINI_WITH_DYNAMICS, "R1 TURN 20 0 0", "`body.quaternion`");
}

#[test]
fn packets_that_end_in_an_exposure_are_refused() {
    for craft in ["galileo", "cassini"] {
        let bench = Bench::with(&[("a.seqn", "R1 CAMERA_SHUTTER 10000")]);
        bench.validate(&format!("{craft} a.seqn --for 8s --telemetry open.pkts"));
        bench.assert_refused(
            &format!("validate {craft} --for 1s --state open.pkts"),
            &["camera busy"],
        );

        bench.validate(&format!("{craft} a.seqn --telemetry closed.pkts"));
        bench
            .validate(&format!("{craft} --for 1s --state closed.pkts"))
            .assert_passes();
    }
}

#[test]
fn packets_in_which_a_string_of_computers_has_gone_silent_are_refused() {
    for (string, cause) in [
        ("a", "string A has gone silent"),
        ("b", "string B has gone silent"),
    ] {
        let bench = Bench::empty();
        bench.validate(&format!(
            "galileo --for 15s --fault {string}.off@5s --telemetry a.pkts"
        ));
        bench.assert_refused("validate galileo --for 1s --state a.pkts", &[cause]);
    }
}

/// Asserts that the packets of each APID count up by one, and that `has_good_checksum` accepts
/// them.
fn assert_counted_and_summed(craft: &str, apids: &[u16], has_good_checksum: fn(&[u8]) -> bool) {
    let bench = Bench::empty();
    bench.validate(&format!("{craft} --for 140s --telemetry all.pkts"));
    for &apid in apids {
        let packets = read_packets(&bench, "all.pkts", apid);
        assert!(
            packets.len() > 30,
            "APID {apid} has {} packets",
            packets.len()
        );
        // The header's second word ends in the packet's sequence count.
        let first_count = header_word(&packets[0], 1);
        for (count, packet) in (first_count..).zip(&packets) {
            assert_eq!(header_word(packet, 1), count, "APID {apid}");
            assert!(has_good_checksum(packet), "APID {apid}: {packet:02X?}");
        }
    }
}

#[test]
fn galileos_packets_are_counted_and_their_bytes_sum_to_all_ones() {
    // 16 and 17 are the two strings' engineering packets, and 18 and 19 their packets of positions.
    assert_counted_and_summed("galileo", &[16, 17, 18, 19], |packet| {
        packet.iter().copied().fold(0, u8::wrapping_add) == u8::MAX
    });
}

#[test]
fn cassinis_packets_are_counted_and_their_words_sum_to_all_ones() {
    // 32 is the engineering packet, 33 has the tape's position, and 34 has the attitude.
    assert_counted_and_summed(CASSINI_WITH_DYNAMICS, &[32, 33, 34], |packet| {
        let words = packet
            .chunks(2)
            .map(|bytes| u16::from_be_bytes([bytes[0], bytes[1]]));
        words.fold(0, u16::wrapping_add) == u16::MAX
    });
}
