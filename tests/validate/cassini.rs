//! Tests the Cassini-like craft: its flight code, its MIL-STD-1553 buses, and what faults on them
//! do.
//!
//! The craft has two command computers (CDS) and two attitude computers (AACS). Its flight code
//! acts once in each real-time interrupt (RTI). In a sequence, `R5` is 5 s after the step above,
//! and `C` waits for the step above to complete.
//!
//! To *fly* a sequence is to run it with `flatsat validate`. With `scrub=true` the processors
//! checksum their code instead of idling. A *slice* is the longest simulated time for which parts
//! of the craft may run apart. `broken_rules_without_code_checks` leaves out the checks for
//! overwritten code and for faults of a processor. The rule `CPU_HEALTH` is broken by a computer
//! that has stopped.

use serde::Deserialize;

use crate::bench::{Bench, Report, assert_says, fly_craft, repository_file};

const RTIS_PER_SECOND: u32 = 8;

/// The seconds from one RTI to the next.
const RTI: f64 = 1.0 / RTIS_PER_SECOND as f64;

/// The craft runs for this long before time zero.
const BOOT_SECONDS: u32 = 8;

/// A sequence that sends commands to devices and to an attitude computer. Only `NO_OP` needs no
/// bus.
const BUS_COMMANDS: &str = r#"R2 POWER "CAMERA" "ON"
    R2 MEM_WRITE "AACS_B" 0x3000 0xBEEF
    C POWER "HEATER_A" "ON"
    R2 CAMERA_SHUTTER 1
    R2 NO_OP
    R2 SAFE"#;

fn fly(sequence: &str) -> Report {
    fly_with(sequence, "", "")
}

fn fly_with_script(sequence: &str, script: &str) -> Report {
    fly_with(sequence, script, "")
}

fn fly_with(sequence: &str, script: &str, options: &str) -> Report {
    fly_craft("cassini", sequence, script, options)
}

/// Returns how many RTIs have been served when the flight reaches `seconds`, the boot included. The
/// RTI that is due at that very instant has not been served yet.
fn rtis_before(seconds: u32) -> u32 {
    (BOOT_SECONDS + seconds) * RTIS_PER_SECOND - 1
}

/// Asserts that `time` is at `cause`, or within three RTIs after it. Both are in seconds.
#[track_caller]
fn assert_soon_after(time: f64, cause: f64) {
    assert!(
        (0.0..=3.0 * RTI).contains(&(time - cause)),
        "{time} s is not within three RTIs after {cause} s"
    );
}

/// Asserts that every command was executed within three RTIs after it was due.
#[track_caller]
fn assert_punctual(report: &Report) {
    for (executed, due) in report.execution_times().into_iter().zip(report.due_times()) {
        assert_soon_after(executed, due);
    }
}

#[test]
fn the_safe_sample_passes() {
    let report = fly(&repository_file("firmware-samples/sequences/playback.seqn"));
    report.assert_passes_without_warnings();
    assert_punctual(&report);
}

#[test]
fn the_unsafe_sample_fails() {
    let report = fly(&repository_file(
        "firmware-samples/sequences/unsafe-patch.seqn",
    ));
    assert_eq!(report.broken_rules(), ["CODE_OVERWRITTEN", "CPU_HEALTH"]);
    assert_says(&report.violations[1].message, &["AACS_A"]);
}

#[test]
fn a_wait_ends_within_three_rtis_of_the_completion() {
    let sequence = r#"R1 CAMERA_SHUTTER 2000
        C NO_OP
        C MEM_WRITE "CDS_A" 0x3000 1
        C MEM_FILL "CDS_B" 0x3000 256 1
        C SAFE
        R1 NO_OP"#;
    let report = fly(sequence);
    assert_punctual(&report);
    let due = report.due_times();
    let executed = report.execution_times();
    let seconds_to_complete = [2.0, 0.0, 0.0, 0.0];
    for (index, seconds) in seconds_to_complete.into_iter().enumerate() {
        assert_soon_after(due[index + 1], executed[index] + seconds);
    }
}

#[test]
fn commands_go_in_file_order_and_four_an_rti() {
    let five_commands = r#"R00:00:00 NO_OP
        R00:00:00 POWER "HEATER_A" "ON"
        R00:00:00 MEM_WRITE "AACS_A" 0x3000 1
        R00:00:00 RECORDER "STOP"
        R00:00:00 MEM_WRITE "CDS_A" 0x3000 1
    "#;
    let times = fly(&five_commands.repeat(120)).execution_times();
    assert!(times.is_sorted_by(|earlier, later| earlier < later));
    for (position, time) in times.into_iter().enumerate() {
        assert_eq!((time / RTI) as usize, position / 4);
    }
}

#[test]
fn sequences_share_the_sequencer_with_the_earliest_first() {
    let bench = Bench::with(&[
        ("a.seqn", "R1.03 NO_OP"),
        ("b.seqn", "R1.01 SAFE"),
        ("c.seqn", "R1.04 SAFE"),
        ("d.seqn", "R1.02 NO_OP"),
    ]);
    let report = bench.validate("cassini a.seqn b.seqn c.seqn d.seqn");
    assert_punctual(&report);
    let times = report.execution_times();
    let in_order_of_due_time = [times[1], times[3], times[0], times[2]];
    assert!(in_order_of_due_time.is_sorted_by(|earlier, later| earlier < later));
}

#[test]
fn a_fill_reaches_every_computer() {
    for computer in ["CDS_A", "CDS_B", "AACS_A", "AACS_B"] {
        let sequence = format!("R1 MEM_FILL \"{computer}\" 0x8000 8192 0xFFFF\nR00:00:00 NO_OP");
        let element = computer.to_lowercase();
        let print_both_edges = format!(
            r#"at("6 s", || for address in [0x7FFF, 0x8000, 0x9FFF, 0xA000] {{
                print(peek(`{element}.ram.data[${{address}}]`));
            }});"#
        );
        let report = fly_with_script(&sequence, &print_both_edges);
        report.assert_passes();
        assert_eq!(report.printed_json::<u16>(), [0, 0xFFFF, 0xFFFF, 0]);
    }
}

#[test]
fn a_dead_computer_takes_no_commands_and_a_wait_for_one_ends_after_60_s() {
    let sequence = r#"R1 MEM_FILL "CDS_B" 0 8192 0
        R5 MEM_WRITE "CDS_B" 0x3000 1
        C NO_OP"#;
    let report = fly(sequence);
    assert_eq!(
        report.broken_rules(),
        [
            "CODE_OVERWRITTEN",
            "CPU_HEALTH",
            "COMMAND_LATE",
            "COMMAND_INCOMPLETE"
        ]
    );
    assert_eq!(report.commands[1].executed, None);
    // The write is due at 6 s, and is given up 60 s later.
    assert_eq!(report.commands[2].due, Some(66.0));
    assert!(report.commands[2].executed.unwrap() < 66.0 + 3.0 * RTI);
}

#[test]
fn garbage_over_the_code_never_passes() {
    // As instructions, these words are BPT, XIO, MOV and BEX.
    for (computer, garbage) in [
        ("CDS_A", 0xFFFF),
        ("AACS_A", 0x4800),
        ("AACS_B", 0x9393),
        ("CDS_B", 0x7700),
    ] {
        let report = fly(&format!(r#"R1 MEM_FILL "{computer}" 0 8192 {garbage}"#));
        assert_eq!(report.broken_rules()[0], "CODE_OVERWRITTEN");
        assert_eq!(report.broken_rules_without_code_checks()[0], "CPU_HEALTH");
    }
}

#[test]
fn with_channel_a_cut_in_mid_sequence_the_commands_still_execute() {
    #[derive(Deserialize)]
    struct State {
        channel: String,
        written_word: u16,
        gyro_samples: u32,
    }
    let script = r#"
        at("3 s", || {
            bus_fault("bus", "dead", #{ channel: "A" });
            bus_fault("attitude_bus", "dead", #{ channel: "A" });
        });
        at("15 s", || print(#{
            channel: peek("bus.channel"),
            written_word: peek("aacs_b.ram.data[0x3000]"),
            gyro_samples: peek("gyro.samples"),
        }.to_json()));"#;
    let report = fly_with_script(BUS_COMMANDS, script);
    assert_punctual(&report);
    let state: &State = &report.printed_json()[0];
    assert_eq!(state.channel, "B");
    assert_eq!(state.written_word, 0xBEEF);
    assert_eq!(state.gyro_samples, rtis_before(15));
}

#[test]
fn with_both_channels_cut_no_later_command_that_needs_the_bus_executes() {
    let cut = r#"when(flag("power.camera"), || bus_fault("bus", "dead"));"#;
    let report = fly_with_script(BUS_COMMANDS, cut);
    let executed_lines: Vec<usize> = report
        .commands
        .iter()
        .filter(|command| command.executed.is_some())
        .map(|command| command.line)
        .collect();
    assert_eq!(executed_lines, [1, 5]);
}

#[test]
fn a_repeated_message_does_not_end_a_later_wait_early() {
    // The camera's answer to its first command is lost, so the controller sends that again.
    let cut =
        r#"when(value("camera.commands") == 1, || bus_fault("bus", "dead", #{ channel: "A" }));"#;
    let report = fly_with_script(
        "R1 CAMERA_SHUTTER 100\nR5 CAMERA_SHUTTER 5000\nC NO_OP",
        cut,
    );
    assert!(report.broken_rules().contains(&"COMMAND_REPEATED"));
    // The second exposure begins at 6 s, and lasts 5 s.
    assert!((11.0..11.0 + 3.0 * RTI).contains(&report.execution_times()[2]));
}

#[test]
fn a_lost_message_does_not_draw_a_later_wait_out() {
    let outage = r#"
        at("0.9 s", || bus_fault("bus", "dead"));
        at("2 s", || clear_bus_faults("bus"));"#;
    let report = fly_with_script("R1 SAFE\nR4 SAFE\nC NO_OP", outage);
    assert_eq!(report.commands[0].executed, None);
    assert!(report.commands[2].executed.unwrap() < 5.0 + 3.0 * RTI);
}

#[test]
fn the_report_is_the_same_for_any_threads_and_slice_with_bus_faults() {
    let faults = r#"
        at("1 s", || bus_fault("bus", "parity", #{ terminal: 4, word: 2, count: 5 }));
        at("2 s", || bus_fault("bus", "babble", #{ terminal: 2, count: 3, length: "3 ms" }));
        at("3 s", || bus_fault("attitude_bus", "late", #{ channel: "A" }));
        when(flag("power.heater_a"), || {
            bus_fault("bus", "manchester", #{ in_commands: true, count: 20, channel: "A" });
        });
        at("11 s", || for bus in ["bus", "attitude_bus"] {
            print(peek(`${bus}.bad_messages`));
        });"#;
    // Scrubbing keeps the processors busy.
    for scrub in [false, true] {
        let fly = |options: &str| {
            fly_with(
                BUS_COMMANDS,
                faults,
                &format!("--for 12s --set scrub={scrub} {options}"),
            )
        };
        let expected = fly("--threads 1");
        assert_punctual(&expected);
        let bad_messages: Vec<u32> = expected.printed_json();
        assert!(
            bad_messages[0] > 5 && bad_messages[1] > 5,
            "{bad_messages:?}"
        );
        for options in ["--threads 2 --slice 1/7s", "--threads 5 --slice 3ms"] {
            assert_eq!(fly(options), expected, "{options}");
        }
    }
}

#[test]
fn every_terminal_is_read_in_every_rti() {
    /// The data words that each terminal has sent, from address 1 up.
    #[derive(Deserialize)]
    struct WordsSent {
        main_bus: [u32; 6],
        attitude_bus: [u32; 3],
    }
    const WORDS_PER_READ: u32 = 4;
    /// The recorder's index in `main_bus`.
    const RECORDER: usize = 4;
    let script = r#"at("2 s", || print(#{
        main_bus: peek("bus.words_sent").extract(1, 6),
        attitude_bus: peek("attitude_bus.words_sent").extract(1, 3),
    }.to_json()));"#;
    let report = fly_with("", script, "--for 3s");
    let sent: &WordsSent = &report.printed_json()[0];

    let words_read = WORDS_PER_READ * rtis_before(2);
    let mut expected_on_main_bus = [words_read; 6];
    // The recorder also sends the two words of its tape's position every 32 RTIs, so twice by now.
    expected_on_main_bus[RECORDER] += 2 * 2;
    assert_eq!(sent.main_bus, expected_on_main_bus);
    assert_eq!(sent.attitude_bus, [words_read; 3]);
}

#[test]
fn scrubbing_sums_the_code() {
    // The code is the first 0x2000 words, and 0x2005 is the flight code's `CHECKSUM`.
    #[derive(Deserialize)]
    struct Sums {
        by_script: u16,
        by_flight_code: u16,
    }
    let script = r#"at("1 s", || {
        let code = peek("cds_b.ram.data").extract(0, 0x2000);
        print(#{
            by_script: code.reduce(|sum, word| sum + word, 0) % 0x10000,
            by_flight_code: peek("cds_b.ram.data[0x2005]"),
        }.to_json());
    });"#;
    let report = fly_with("", script, "--for 2s --set scrub=true");
    let sums: &Sums = &report.printed_json()[0];
    assert_eq!(sums.by_flight_code, sums.by_script);
}

#[test]
fn a_record_that_is_damaged_on_the_uplink_is_rejected() {
    let flip_a_bit_of_byte_20 = r#"
        define_element("noise", #{
            variables: #{ count: 0 },
            inputs: #{ rx: #{ type: "bytes", receive: |bytes| {
                this.count += 1;
                send("tx", if this.count == 20 { bytes[0] ^ 1 } else { bytes[0] });
            } } },
            outputs: #{ tx: "bytes" },
        });
        create("noise", "noise");
        interpose("uplink.tx", "cds_a.receiver.rx", "noise.rx", "noise.tx");"#;
    let report = fly_with_script("R1 NO_OP\nR1 NO_OP", flip_a_bit_of_byte_20);
    assert!(report.commands[0].rejected.is_some());
    assert!(report.commands[1].executed.is_some());
    assert_eq!(report.broken_rules(), ["COMMAND_LATE"]);
}
