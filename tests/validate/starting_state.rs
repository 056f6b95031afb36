//! `--state` and `--poke`: the flight starts from what the user gave, or is refused.

use crate::bench::{Bench, DIAL};

const DYNAMICS: &str = "--set dynamics=true";

/// The numbers that `paths` hold at `time` in a flight, with the items of arrays in a row.
fn values_at(bench: &Bench, flight: &str, time: f64, paths: &[&str]) -> Vec<f64> {
    let script = format!(
        r#"at("{time} s", || for path in {paths:?} {{ print(`seen ${{peek(path)}}`); }});"#
    );
    bench.write("show.rhai", &script);
    let report = bench.validate(&format!("{flight} --monitor show.rhai"));
    let seen = report
        .printed
        .iter()
        .filter_map(|line| Some(line.split_once("seen ")?.1));
    seen.flat_map(|text| text.trim_matches(['[', ']']).split(", "))
        .map(|number| number.parse().unwrap())
        .collect()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    let is_near = found
        .iter()
        .zip(expected)
        .all(|(found, expected)| (found - expected).abs() <= tolerance);
    assert!(
        is_near && found.len() == expected.len(),
        "{found:?} is not within {tolerance} of {expected:?}"
    );
}

#[test]
fn a_value_that_is_given_twice_is_refused_with_both_lines() {
    for (first, second) in [
        (r#""recorder.tape": 1"#, r#""recorder.tape": 1"#),
        (r#""recorder": {"tape": 1}"#, r#""recorder.tape": 2"#),
        (r#""hlm1a.ram.data[0x3000]": 1"#, r#""a.hlm[12288]": 2"#),
        (
            r#""a.hlm.ram.data[0x3000]": [1, 2, 3]"#,
            r#""a.hlm.ram.data[0x3002]": 4"#,
        ),
    ] {
        let bench = Bench::with(&[("s.json", &format!("{{\n{first},\n\n{second}\n}}"))]);
        bench.assert_refused(
            "validate galileo --for 1s --state s.json",
            &["s.json:4", "given twice", "on line 2"],
        );
    }
    let twice = "validate galileo --for 1s --poke platform.cone=100 --poke platform.cone=110";
    Bench::with(&[]).assert_refused(twice, &["platform.cone", "given twice"]);
}

#[test]
fn a_poke_overrides_the_file_item_by_item() {
    let bench = Bench::with(&[(
        "s.json",
        r#"{"recorder.tape": 5, "a.hlm.ram.data[0x3000]": [1, 2]}"#,
    )]);
    let flight = "galileo --for 1s --state s.json --poke recorder.tape=7 --poke a.hlm[0x3001]=9";
    let paths = ["recorder.tape", "a.hlm[0x3000]", "a.hlm[0x3001]"];
    assert_eq!(values_at(&bench, flight, 0.5, &paths), [7.0, 1.0, 9.0]);
}

#[test]
fn a_value_out_of_range_is_refused_by_line() {
    let bench = Bench::with(&[
        (
            "galileo.json",
            "{\n\"platform.cone\": 370,\n\"recorder.tape\": -1}",
        ),
        ("angle.json", "{\n\"platform.clock\": 360}"),
        (
            "stores.json",
            "{\"battery.charge\": 101,\n\"tank.mass\": -2}",
        ),
        ("attitude.json", "{\n\"body.quaternion\": [1, 1, 0, 0]}"),
        ("empty.json", "{\n\"power\": {},\n\"a.hlm.ram.data\": []}"),
    ]);
    let refused = |craft: &str, file: &str, parts: &[&str]| {
        bench.assert_refused(&format!("validate {craft} --for 1s --state {file}"), parts);
    };
    refused(
        "galileo",
        "galileo.json",
        &["galileo.json:2", "0 to 180", "galileo.json:3", "0 to 3600"],
    );
    refused(
        "galileo --set dynamics=true",
        "angle.json",
        &["angle.json:2", "0 to 359"],
    );
    refused(
        "cassini --set dynamics=true",
        "stores.json",
        &["stores.json:1", "0 to 100", "stores.json:2", "0 or more"],
    );
    refused(
        "cassini --set dynamics=true",
        "attitude.json",
        &["attitude.json:2", "length"],
    );
    refused("galileo", "empty.json", &["empty.json:2", "empty.json:3"]);
}

#[test]
fn a_value_that_does_not_hold_is_refused() {
    let bench = Bench::with(&[]);
    let refused = |options: &str, parts: &[&str]| {
        bench.assert_refused(&format!("validate {options} --for 1s"), parts)
    };
    refused(
        "galileo --poke recorder.mode=record",
        &["`recorder.mode` did not hold", "stop"],
    );
    refused(
        "galileo --poke camera.powered=1",
        &["`camera.powered` did not hold", "power.camera"],
    );
    refused(
        "cassini --poke recorder.powered=1",
        &["`recorder.powered` did not hold", "power.recorder"],
    );
    refused(
        "cassini --set dynamics=true --poke body.tanks.hydrazine.mass=5",
        &["tank.contents"],
    );
    refused(
        "galileo --set dynamics=true --poke platform.moving=1",
        &["only be read"],
    );
    refused(
        "galileo --set dynamics=true --poke platform.cone=120 --poke body.joints.cone.angle=1",
        &["platform.cone", "body.joints.cone.angle"],
    );
    let agreeing = bench.validate("galileo --for 1s --poke camera.powered=1 --poke power.camera=1");
    assert_eq!(agreeing.verdict, "pass");
}

/// Added to the dial: a meter with an output, a copy of an input, and true state.
const METER: &str = r#"
    define_element("meter", #{
        variables: #{
            reading: 0.0, powered: false, ticks: 0, is_armed: false,
            level: #{ value: 1.0, min: 0, max: 10 },
            serial_number: #{ value: 7, read_only: true },
        },
        inputs: #{ power: #{ type: "line", receive: |level| this.powered = level == 1 } },
        start: || repeat_timer("sample", "5 s"),
        poked: || if this.is_armed { set_timer("disarm", "100 ms") },
        timers: #{
            sample: || { this.reading = 2.0 * this.level; this.ticks += 1; },
            disarm: || this.is_armed = false,
        },
    });
    create("meter", "meter");
    create("power_switches", "power", #{ loads: [#{ name: "meter", watts: 1 }] });
    splice("power.meter", "meter.power");"#;

#[test]
fn a_scripted_elements_outputs_and_copies_are_refused_and_its_state_is_taken() {
    let bench = Bench::with(&[("craft.rhai", &format!("{DIAL}{METER}"))]);
    let refused = |poke: &str, part| {
        bench.assert_refused(&format!("validate . --for 1s --poke meter.{poke}"), &[part])
    };
    refused("reading=3", "overwrites it");
    refused("powered=1", "only follows `power.meter`");
    refused("serial_number=8", "only be read");
    refused("level=11", "0 to 10");
    let flight = ". --for 6s --poke meter.level=4 --poke meter.ticks=10 --poke meter.is_armed=1 \
                  --poke meter.powered=1 --poke power.meter=1";
    assert_eq!(
        values_at(
            &bench,
            flight,
            5.5,
            &["meter.reading", "meter.ticks", "meter.powered"]
        ),
        [8.0, 11.0, 1.0]
    );
}

#[test]
fn a_scripted_element_that_leaves_its_range_fails() {
    let script = r#"define_element("pump", #{
        variables: #{ strokes: #{ value: 0, max: 2 } },
        start: || repeat_timer("stroke", "1 s"),
        timers: #{ stroke: || this.strokes += 1 },
    });
    create("pump", "pump");
    run_for("5 s");"#;
    let bench = Bench::with(&[
        ("a.rhai", script),
        ("b.rhai", &script.replace("max: 2", "min: 1")),
    ]);
    bench.assert_refused(
        "run a.rhai",
        &[
            "a.rhai:1",
            "this.strokes",
            "3 is out of its range",
            "2 or less",
        ],
    );
    bench.assert_refused("run b.rhai", &["b.rhai:1", "strokes", "1 or more"]);
}

#[test]
fn the_dual_spinners_platform_stays_at_its_starting_angles() {
    let bench = Bench::with(&[]);
    let clock = 200f64.to_radians();
    let flight = format!(
        "galileo {DYNAMICS} --for 9s --poke platform.cone=120.5 --poke body.joints.clock.angle={clock}"
    );
    for time in [0.1, 8.0] {
        let paths = [
            "platform.cone",
            "platform.clock",
            "platform.moving",
            "body.joints.cone.angle",
        ];
        assert_near(
            &values_at(&bench, &flight, time, &paths),
            &[120.5, 200.0, 0.0, 120.5f64.to_radians()],
            1e-5,
        );
    }
}

#[test]
fn cassini_holds_its_starting_attitude_and_wheel_speeds() {
    // The second attitude turns the star tracker to the Sun, so that the craft has only its estimate to go by.
    for (attitude, options) in [
        ([0.866, 0.0, 0.0, 0.5], ""),
        ([0.0, 1.0, 0.0, 0.0], ""),
        ([0.0, 1.0, 0.0, 0.0], "--set aacs=functional"),
        ([-0.866, 0.5, 0.0, 0.0], "--fault aacs_a.off@5s"),
    ] {
        let bench = Bench::with(&[(
            "s.json",
            &format!(r#"{{"body.quaternion": {attitude:?}, "wheel_y.speed": -150}}"#),
        )]);
        let flight = format!("cassini {DYNAMICS} {options} --for 61s --state s.json");
        let found = values_at(
            &bench,
            &flight,
            60.0,
            &["body.quaternion", "pointing.error", "wheel_y.speed"],
        );
        assert_near(&found[..4], &attitude, 5e-4);
        assert_near(&found[4..5], &[0.0], 0.05);
        assert_near(&found[5..], &[-150.0], 0.5);
    }
}

#[test]
fn cassini_turns_to_a_starting_target_that_is_not_its_attitude() {
    let state = r#"{"body.quaternion": [0.99996, 0, 0, 0.00873], "pointing.target": [1, 0, 0, 0]}"#;
    let bench = Bench::with(&[("s.json", state)]);
    let flight = format!("cassini {DYNAMICS} --for 121s --state s.json");
    assert_near(
        &values_at(&bench, &flight, 0.1, &["pointing.error"]),
        &[1.0],
        0.01,
    );
    assert_near(
        &values_at(&bench, &flight, 120.0, &["pointing.error"]),
        &[0.0],
        0.03,
    );
}

/// Flies `sequence`, starts another flight from its packets, and compares each path within its tolerance.
fn assert_round_trip(craft: &str, first_options: &str, sequence: &str, compared: &[(&str, f64)]) {
    let bench = Bench::with(&[("a.seqn", sequence)]);
    let first = format!("{craft} a.seqn {first_options}");
    let end = bench
        .validate(&format!("{first} --telemetry a.pkts"))
        .simulated_seconds;
    for (path, tolerance) in compared {
        let at_end = values_at(&bench, &first, end - 0.001, &[path]);
        let at_start = values_at(
            &bench,
            &format!("{craft} --for 1s --state a.pkts"),
            0.001,
            &[path],
        );
        assert!(
            at_end.iter().any(|&value| value != 0.0),
            "{path} was never moved"
        );
        assert_near(&at_start, &at_end, *tolerance);
    }
}

const RECORDING: &str =
    "R1 POWER \"RECORDER\" \"ON\"\nR1 RECORDER \"RECORD\"\nR12.3 RECORDER \"STOP\"\n";

#[test]
fn galileos_packets_carry_the_tape_and_both_angles() {
    let sequence = format!("R0 SCAN_SLEW 97 9\n{RECORDING}");
    let compared = [
        ("recorder.tape", 0.01),
        ("platform.cone", 0.0),
        ("platform.clock", 0.0),
        ("power.recorder", 0.0),
    ];
    assert_round_trip("galileo", "", &sequence, &compared);
    assert_round_trip(&format!("galileo {DYNAMICS}"), "", &sequence, &compared);
    assert_round_trip(
        "galileo",
        "",
        &format!("R1.5 PRIME \"B\"\n{sequence}"),
        &compared,
    );
    assert_round_trip(
        "galileo",
        "--poke platform.clock=358.25",
        "R1 NO_OP\n",
        &[("platform.clock", 0.0)],
    );
}

#[test]
fn packets_follow_a_tape_that_is_still_running() {
    let sequence = "R1 POWER \"RECORDER\" \"ON\"\nR1 RECORDER \"RECORD\"\n";
    for craft in ["galileo", "cassini"] {
        assert_round_trip(craft, "--for 23.5s", sequence, &[("recorder.tape", 2.0)]);
    }
}

#[test]
fn cassinis_packets_carry_the_tape_the_attitude_the_wheels_the_fuel_and_the_battery() {
    assert_round_trip("cassini", "", RECORDING, &[("recorder.tape", 0.01)]);
    let start = "--poke tank.mass=88.8 --poke battery.charge=70 --poke wheel_x.speed=120";
    let sequence = format!("{RECORDING}R0 TURN 3 0 -2\nC NO_OP\n");
    let compared = [
        ("recorder.tape", 0.01),
        ("body.quaternion", 2e-4),
        ("wheel_x.speed", 0.5),
        ("wheel_y.speed", 0.5),
        ("tank.mass", 0.001),
        ("battery.charge", 0.1),
    ];
    assert_round_trip(&format!("cassini {DYNAMICS}"), start, &sequence, &compared);
    let other_computer =
        format!("cassini {DYNAMICS} --set aacs=functional --set attitude_link=bypass");
    assert_round_trip(
        &other_computer,
        &format!("{start} --fault aacs_a.off@1s"),
        &sequence,
        &compared[1..],
    );
}

/// The packets of one APID.
fn packets_of(file: &[u8], apid: u16) -> Vec<u8> {
    let mut kept = Vec::new();
    let mut rest = file;
    while let [first, second, _, _, high, low, ..] = *rest {
        let (packet, after) = rest.split_at(usize::from(u16::from_be_bytes([high, low])) + 7);
        if u16::from_be_bytes([first, second]) & 0x7FF == apid {
            kept.extend(packet);
        }
        rest = after;
    }
    kept
}

#[test]
fn packets_that_lack_a_value_are_refused_unless_it_is_poked() {
    let bench = Bench::with(&[]);
    bench.validate("galileo --for 9s --poke power.heater_a=1 --telemetry all.pkts");
    let engineering = packets_of(&std::fs::read(bench.path("all.pkts")).unwrap(), 16);
    std::fs::write(bench.path("old.pkts"), engineering).unwrap();
    let lacking = [
        "old.pkts",
        "`recorder.tape`",
        "`platform.cone`",
        "`platform.clock`",
        "--poke",
    ];
    bench.assert_refused("validate galileo --for 1s --state old.pkts", &lacking);
    let flight = "galileo --for 1s --state old.pkts --poke recorder.tape=4 --poke platform.cone=5 --poke platform.clock=6";
    let paths = [
        "power.heater_a",
        "recorder.tape",
        "platform.cone",
        "platform.clock",
    ];
    assert_eq!(values_at(&bench, flight, 0.5, &paths), [1.0, 4.0, 5.0, 6.0]);

    bench.validate("cassini --for 9s --telemetry rigid.pkts");
    let lacking = [
        "`body.quaternion`",
        "wheel_z",
        "`tank.mass`",
        "`battery.charge`",
    ];
    bench.assert_refused(
        &format!("validate cassini {DYNAMICS} --for 1s --state rigid.pkts"),
        &lacking,
    );
}

#[test]
fn packets_that_end_in_a_slew_or_a_turn_do_not_say_where_it_stands() {
    let bench = Bench::with(&[
        ("slew.seqn", "R1 SCAN_SLEW 150 0\n"),
        ("turn.seqn", "R1 TURN 20 0 0\n"),
    ]);
    bench.validate("galileo slew.seqn --for 20s --telemetry slew.pkts");
    bench.assert_refused(
        "validate galileo --for 1s --state slew.pkts",
        &["`platform.cone`"],
    );
    bench.validate(&format!(
        "cassini turn.seqn {DYNAMICS} --for 20s --telemetry turn.pkts"
    ));
    bench.assert_refused(
        &format!("validate cassini {DYNAMICS} --for 1s --state turn.pkts"),
        &["`body.quaternion`"],
    );
}

#[test]
fn every_packet_has_its_checksum_and_the_next_sequence_count() {
    for (craft, apids, word_bytes) in [
        ("galileo", &[16, 17, 18, 19][..], 1),
        ("cassini --set dynamics=true", &[32, 33, 34], 2),
    ] {
        let bench = Bench::with(&[]);
        bench.validate(&format!("{craft} --for 140s --telemetry all.pkts"));
        for &apid in apids {
            let bytes = packets_of(&std::fs::read(bench.path("all.pkts")).unwrap(), apid);
            let packets: Vec<_> = bytes.chunks(usize::from(bytes[5]) + 7).collect();
            assert!(
                packets.len() > 30,
                "APID {apid} has {} packets",
                packets.len()
            );
            let count_of = |packet: &[u8]| u16::from_be_bytes([packet[2], packet[3]]);
            for (number, packet) in (count_of(packets[0])..).zip(&packets) {
                let words = packet
                    .chunks(word_bytes)
                    .map(|word| word.iter().fold(0, |sum, &byte| sum << 8 | u32::from(byte)));
                let all_ones = (1 << (8 * word_bytes)) - 1;
                assert_eq!(
                    (words.sum::<u32>() & all_ones, count_of(packet)),
                    (all_ones, number),
                    "APID {apid}"
                );
            }
        }
    }
}

#[test]
fn a_whole_number_that_was_saved_as_a_float_or_as_text_is_refused_as_that() {
    for (value, cause) in [("1.0", "the float `1.0`"), ("\"1\"", "the text `1`")] {
        let bench = Bench::with(&[("s.json", &format!("{{ \"power.camera\": {value} }}"))]);
        bench.assert_refused(
            "validate galileo --for 1s --state s.json",
            &["s.json:1", cause],
        );
    }
}
