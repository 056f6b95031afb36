//! Tests what the Galileo-like craft's commands do, and what its flight code does unasked.
//!
//! The craft has two redundant *strings*, A and B. Each has a high-level module (HLM), which runs
//! the sequences, and two low-level modules (LLM), which drive the devices. The flight code acts
//! once in each real-time interrupt (RTI), 15 times a second.
//!
//! `fly` and its variants run a sequence on the Galileo-like craft with `flatsat validate`, and
//! return the report. In a sequence, `R5` is 5 s after the step above, and `C` waits for the step
//! above to complete. `assert_punctual` asserts that every command was executed within 0.2 s after
//! it was due.
//!
//! With `scrub=true` the processors checksum their code instead of idling. A *slice* is the longest
//! simulated time for which parts of the craft may run apart.

use crate::bench::{Bench, fly, fly_with, fly_with_script};

const COMPUTERS: [&str; 6] = ["HLM1A", "LLM1A", "LLM2A", "HLM1B", "LLM1B", "LLM2B"];

/// Returns each value that the variable at `path` changes to during `sequence`.
fn changes_of(path: &str, sequence: &str) -> Vec<String> {
    let script = format!(r#"on_change("{path}", |value| print(value));"#);
    fly_with_script(sequence, &script).printed
}

#[test]
fn each_load_draws_its_power_and_safe_sheds_four() {
    // The craft draws 300 W with every load off. In the order of the sequence, the loads draw 25,
    // 15, 5, 20, 80, 40 and 40 W. The second command changes nothing, and `SAFE` switches off the
    // first four loads, which draw 65 W.
    let sequence = r#"R1 POWER "CAMERA" "ON"
        R1 POWER "CAMERA" "ON"
        R1 POWER "SPECTROMETER" "ON"
        R1 POWER "MAGNETOMETER" "ON"
        R1 POWER "RECORDER" "ON"
        R1 POWER "TRANSMITTER" "ON"
        R1 POWER "HEATER_A" "ON"
        R1 POWER "HEATER_B" "ON"
        R1 SAFE
        R1 POWER "TRANSMITTER" "OFF""#;
    assert_eq!(
        changes_of("power.watts", sequence),
        [
            "325.0", "340.0", "345.0", "365.0", "445.0", "485.0", "525.0", "460.0", "380.0"
        ]
    );
}

#[test]
fn both_strings_count_no_ops() {
    // 0x2005 is the address of the flight code's counter `NO_OPS`.
    for computer in ["hlm1a", "hlm1b"] {
        let no_op_count = format!("{computer}.ram.data[0x2005]");
        assert_eq!(changes_of(&no_op_count, "R1 NO_OP\nR0 NO_OP"), ["1", "2"]);
    }
}

#[test]
fn an_unpowered_recorder_is_stopped_and_ignores_commands() {
    let sequence = r#"R1 RECORDER "PLAYBACK"
        R1 POWER "RECORDER" "ON"
        R1 RECORDER "RECORD"
        R1 SAFE"#;
    assert_eq!(changes_of("recorder.mode", sequence), ["record", "stop"]);
}

/// Returns the whole seconds at which the scan platform starts or stops. It begins at a cone angle
/// of 90 degrees and a clock angle of 0, and each angle changes by a degree a second.
fn platform_starts_and_stops(sequence: &str, options: &str) -> Vec<u32> {
    let script = r#"on_change(["platform.moving"], |values| print(now() / 1_000_000_000));"#;
    fly_with(sequence, script, options).printed_json()
}

#[test]
fn a_new_slew_replaces_one_under_way() {
    // At 11 s the angles are 100 and 10 degrees. The clock angle then needs 6 s to go back to 4.
    let sequence = "R1 SCAN_SLEW 180 359\nR10 SCAN_SLEW 98 4";
    assert_eq!(platform_starts_and_stops(sequence, ""), [1, 17]);
}

#[test]
fn the_clock_angle_does_not_wrap_around() {
    assert_eq!(
        platform_starts_and_stops("R1 SCAN_SLEW 90 359", "--for 400s"),
        [1, 360]
    );
}

#[test]
fn memory_commands_write_just_their_bytes_in_just_their_computer() {
    // Each computer gets a fill and a write that differ from the others' by its number.
    let mut sequence = String::new();
    for (number, computer) in (1..).zip(COMPUTERS) {
        sequence += &format!(
            "R0 MEM_FILL \"{computer}\" 0x3001 {} {number}\n",
            1_000 + number
        );
        sequence += &format!("R0 MEM_WRITE \"{computer}\" 0x3FFF {}\n", 100 + number);
    }
    let print_0x3000_to_0x3fff = format!(
        r#"at("5 s", || for computer in {COMPUTERS:?} {{
            print(peek(`${{computer.to_lower()}}.ram.data`).extract(0x3000, 0x1000));
        }});"#
    );
    let memories: Vec<Vec<usize>> =
        fly_with_script(&sequence, &print_0x3000_to_0x3fff).printed_json();
    assert_eq!(memories.len(), COMPUTERS.len());
    for (number, memory) in (1..).zip(memories) {
        let mut expected = vec![0; 0x1000];
        expected[1..=1_000 + number].fill(number);
        expected[0xFFF] = 100 + number;
        assert_eq!(memory, expected, "computer {number}");
    }
}

#[test]
fn the_longest_fills_end_within_5_s_however_many_are_due() {
    let fills: String = (1..=40)
        .map(|value| format!("R0 MEM_FILL \"HLM1B\" 0x4000 8192 {value}\n"))
        .collect();
    let watch_last_byte = r#"on_change("hlm1b.ram.data[0x5FFF]", |value| print(now() / 1e9));"#;
    let report = fly_with_script(&fills, watch_last_byte);
    let end_times = report.printed_numbers();
    assert_eq!(end_times.len(), 40);
    for (end, start) in end_times.into_iter().zip(report.execution_times()) {
        assert!(end - start < 5.0, "a fill ran from {start} s to {end} s");
    }
}

#[test]
fn later_commands_do_not_wait_for_a_fill() {
    let round = r#"R1 MEM_FILL "HLM1A" 0x4000 8192 1
        R0 MEM_FILL "HLM1A" 0x6000 8192 1
        R0 SAFE
        C NO_OP
    "#;
    fly(&round.repeat(3)).assert_punctual();
}

#[test]
fn every_terminal_is_read_for_eight_bytes_in_every_rti() {
    let paths = COMPUTERS.map(|computer| format!("{}.adapter.bytes_read", computer.to_lowercase()));
    let script =
        format!(r#"at("30 ms", || on_period("1/15 s", {paths:?}, |counts| print(counts)));"#);
    let report = fly_with(&"R0 SAFE\n".repeat(40), &script, "--for 2s");
    let counts_by_rti: Vec<[u32; COMPUTERS.len()]> = report.printed_json();
    assert!(counts_by_rti.len() > 25);
    for consecutive in counts_by_rti.windows(2) {
        for (before, after) in consecutive[0].into_iter().zip(consecutive[1]) {
            // Once in 64 RTIs the bus also reads one or two 3-byte positions of an LLM's devices.
            assert!([8, 11, 14].contains(&(after - before)), "{consecutive:?}");
        }
    }
}

#[test]
fn scrubbing_keeps_the_processors_busy_and_notices_a_changed_byte() {
    /// The instructions that one processor runs in a second, if it never idles: its clock is 1.6128
    /// MHz, and most instructions take 16 of its periods.
    const FULL_SPEED: f64 = 100_800.0;
    let sequence = "R2 MEM_WRITE \"LLM2B\" 0x1F00 1\nC SAFE";
    // 0x2002 is the flight code's `CHECKSUM`, which scrubbing sets to the sum of the code's bytes.
    let watch_checksum = r#"at("1 s", || on_change("llm2b.ram.data[0x2002]", |sum| print(sum)));"#;

    let scrubbing = fly_with(sequence, watch_checksum, "--set scrub=true");
    scrubbing.assert_punctual();
    scrubbing.assert_passes();
    assert_eq!(scrubbing.printed.len(), 1);
    let most_instructions = COMPUTERS.len() as f64 * FULL_SPEED * scrubbing.simulated_seconds;
    assert!(scrubbing.instructions as f64 > 0.95 * most_instructions);

    let idle = fly_with_script(sequence, watch_checksum);
    assert!(idle.printed.is_empty());
    assert!(idle.instructions * 20 < scrubbing.instructions);
}

#[test]
fn the_report_is_the_same_for_any_threads_and_slice() {
    let sequence = r#"R1 SCAN_SLEW 93 2
        R1 CAMERA_SHUTTER 900
        C MEM_FILL "LLM1B" 0 8192 0x68
        C SAFE"#;
    let bench = Bench::with(&[
        ("a.seqn", sequence),
        ("b.seqn", &"R0.03 NO_OP\n".repeat(300)),
    ]);
    for flight in ["galileo a.seqn b.seqn", "galileo a.seqn --set scrub=true"] {
        let expected = bench.validate(flight);
        for options in [
            "--threads 2",
            "--threads 3 --slice 7ms",
            "--threads 1 --slice 1/7s",
            "--threads 8 --slice 9s",
        ] {
            let report = bench.validate(&format!("{flight} {options}"));
            assert_eq!(report, expected, "{options}");
        }
    }
}
