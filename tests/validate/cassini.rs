//! The Cassini-like craft: its flight code, its buses, and what faults on them do.

use crate::bench::{Bench, Report, assert_says, repository_file};

const RTI: f64 = 1.0 / 8.0;

const LOADS: &str = "R2 POWER \"CAMERA\" \"ON\"\nR2 MEM_WRITE \"AACS_B\" 0x3000 0xBEEF\nC POWER \"HEATER_A\" \"ON\"\n\
                     R2 CAMERA_SHUTTER 1\nR2 NO_OP\nR2 SAFE\n";

fn fly_with(sequence: &str, script: &str, options: &str) -> Report {
    let extra = if script.is_empty() {
        ""
    } else {
        "--monitor extra.rhai"
    };
    Bench::with(&[("a.seqn", sequence), ("extra.rhai", script)])
        .validate(&format!("cassini a.seqn {extra} {options}"))
}

fn fly(sequence: &str) -> Report {
    fly_with(sequence, "", "")
}

#[track_caller]
fn assert_punctual(report: &Report) {
    for (executed, due) in report.executions().into_iter().zip(report.dues()) {
        assert!(
            (0.0..=3.0 * RTI).contains(&(executed - due)),
            "due at {due} s and executed at {executed} s"
        );
    }
}

#[test]
fn the_samples_pass_and_fail() {
    let passing = fly(&repository_file("firmware-samples/sequences/playback.seqn"));
    assert_eq!((&*passing.verdict, passing.warnings.len()), ("pass", 0));
    assert_punctual(&passing);
    let failing = fly(&repository_file(
        "firmware-samples/sequences/unsafe-patch.seqn",
    ));
    assert_eq!(failing.broken_rules(), ["CODE_OVERWRITTEN", "CPU_HEALTH"]);
    assert_says(&failing.violations[1].message, &["AACS_A"]);
}

#[test]
fn a_wait_ends_within_three_rtis_of_the_completion() {
    let waits = "R1 CAMERA_SHUTTER 2000\nC NO_OP\nC MEM_WRITE \"CDS_A\" 0x3000 1\nC MEM_FILL \"CDS_B\" 0x3000 256 1\nC SAFE\nR1 NO_OP\n";
    let report = fly(waits);
    assert_punctual(&report);
    let (dues, executions) = (report.dues(), report.executions());
    for (command, length) in [2.0, 0.0, 0.0, 0.0].into_iter().enumerate() {
        assert!(
            (0.0..=3.0 * RTI).contains(&(dues[command + 1] - executions[command] - length)),
            "{dues:?}"
        );
    }
}

#[test]
fn commands_go_in_file_order_and_four_an_rti() {
    let kinds = [
        "NO_OP",
        "POWER \"HEATER_A\" \"ON\"",
        "MEM_WRITE \"AACS_A\" 0x3000 1",
        "RECORDER \"STOP\"",
        "MEM_WRITE \"CDS_A\" 0x3000 1",
    ];
    let burst: String = kinds
        .iter()
        .cycle()
        .take(600)
        .map(|command| format!("R00:00:00 {command}\n"))
        .collect();
    let executions = fly(&burst).executions();
    assert!(executions.is_sorted_by(|a, b| a < b));
    for (position, executed) in executions.into_iter().enumerate() {
        assert_eq!((executed / RTI) as usize, position / 4);
    }
}

#[test]
fn sequences_share_the_sequencer_with_the_earliest_first() {
    let files = [
        ("a.seqn", "R1.03 NO_OP\n"),
        ("b.seqn", "R1.01 SAFE\n"),
        ("c.seqn", "R1.04 SAFE\n"),
        ("d.seqn", "R1.02 NO_OP\n"),
    ];
    let report = Bench::with(&files).validate("cassini a.seqn b.seqn c.seqn d.seqn");
    assert_punctual(&report);
    let [a, b, c, d] = report.executions()[..] else {
        panic!()
    };
    assert!(b < d && d < a && a < c);
}

#[test]
fn a_fill_reaches_every_computer() {
    for computer in ["CDS_A", "CDS_B", "AACS_A", "AACS_B"] {
        let look = format!(
            "at(\"6 s\", || for at in [0x7FFF, 0x8000, 0x9FFF, 0xA000] {{ print(peek(`{}.ram.data[${{at}}]`)); }});",
            computer.to_lowercase()
        );
        let report = fly_with(
            &format!("R1 MEM_FILL \"{computer}\" 0x8000 8192 0xFFFF\nR00:00:00 NO_OP\n"),
            &look,
            "",
        );
        assert_eq!(
            (&*report.verdict, &report.printed[..]),
            ("pass", &["0", "65535", "65535", "0"].map(String::from)[..])
        );
    }
}

#[test]
fn a_dead_computer_takes_no_commands_and_what_waits_for_one_goes_on_after_60_s() {
    let report = fly("R1 MEM_FILL \"CDS_B\" 0 8192 0\nR5 MEM_WRITE \"CDS_B\" 0x3000 1\nC NO_OP\n");
    assert_eq!(
        report.broken_rules(),
        [
            "CODE_OVERWRITTEN",
            "CPU_HEALTH",
            "COMMAND_LATE",
            "COMMAND_INCOMPLETE"
        ]
    );
    assert_eq!(
        (report.commands[1].executed, report.commands[2].due),
        (None, Some(66.0))
    );
    assert!(
        report.commands[2]
            .executed
            .is_some_and(|time| time < 66.0 + 3.0 * RTI)
    );
}

#[test]
fn garbage_over_the_code_never_passes() {
    for (computer, garbage) in [
        ("CDS_A", 0xFFFF),
        ("AACS_A", 0x4800),
        ("AACS_B", 0x9393),
        ("CDS_B", 0x7700),
    ] {
        let report = fly(&format!("R1 MEM_FILL \"{computer}\" 0 8192 {garbage}\n"));
        assert_eq!(
            [report.broken_rules()[0], report.broken_rules_of_state()[0]],
            ["CODE_OVERWRITTEN", "CPU_HEALTH"]
        );
    }
}

#[test]
fn with_bus_a_cut_in_mid_sequence_the_commands_still_execute() {
    let cut = r#"at("3 s", || { bus_fault("bus", "dead", #{ channel: "A" }); bus_fault("attitude_bus", "dead", #{ channel: "A" }); });
                 at("15 s", || print(`${peek("bus.channel")} ${peek("aacs_b.ram.data[0x3000]")} ${peek("gyro.samples")}`));"#;
    let report = fly_with(LOADS, cut, "");
    assert_punctual(&report);
    // The gyro has been read in each RTI of the boot and the flight so far.
    assert_eq!(
        report.printed,
        [format!("B {} {}", 0xBEEF, (8 + 15) * 8 - 1)]
    );
}

#[test]
fn a_repeated_message_does_not_end_a_later_wait_early() {
    let cut =
        r#"when(value("camera.commands") == 1, || bus_fault("bus", "dead", #{ channel: "A" }));"#;
    let report = fly_with(
        "R1 CAMERA_SHUTTER 100\nR5 CAMERA_SHUTTER 5000\nC NO_OP\n",
        cut,
        "",
    );
    assert!(report.broken_rules().contains(&"COMMAND_REPEATED"));
    assert!((11.0..11.0 + 3.0 * RTI).contains(&report.executions()[2]));
}

#[test]
fn a_lost_message_does_not_draw_a_later_wait_out() {
    let outage =
        r#"at("0.9 s", || bus_fault("bus", "dead")); at("2 s", || clear_bus_faults("bus"));"#;
    let report = fly_with("R1 SAFE\nR4 SAFE\nC NO_OP\n", outage, "");
    assert_eq!(report.commands[0].executed, None);
    assert!(
        report.commands[2]
            .executed
            .is_some_and(|time| time < 5.0 + 3.0 * RTI)
    );
}

#[test]
fn with_both_channels_cut_they_do_not() {
    let report = fly_with(
        LOADS,
        r#"when(flag("power.camera"), || bus_fault("bus", "dead"));"#,
        "",
    );
    let executed: Vec<_> = report
        .commands
        .iter()
        .map(|command| command.executed.is_some())
        .collect();
    assert_eq!(executed, [true, false, false, false, true, false]);
}

#[test]
fn the_answer_is_the_same_for_any_threads_and_slice_with_bus_faults() {
    let faults = r#"
        at("1 s", || bus_fault("bus", "parity", #{ terminal: 4, word: 2, count: 5 }));
        at("2 s", || bus_fault("bus", "babble", #{ terminal: 2, count: 3, length: "3 ms" }));
        at("3 s", || bus_fault("attitude_bus", "late", #{ channel: "A" }));
        when(flag("power.heater_a"), || bus_fault("bus", "manchester", #{ in_commands: true, count: 20, channel: "A" }));
        at("11 s", || print(peek("bus.bad_messages") > 5 && peek("attitude_bus.bad_messages") > 5));"#;
    for scrub in [false, true] {
        let fly = |options: &str| {
            fly_with(
                LOADS,
                faults,
                &format!("--for 12s --set scrub={scrub} {options}"),
            )
        };
        let expected = fly("--threads 1");
        assert_punctual(&expected);
        assert_eq!(expected.printed, ["true"]);
        for options in ["--threads 2 --slice 1/7s", "--threads 5 --slice 3ms"] {
            assert_eq!(fly(options), expected, "{options}");
        }
    }
}

#[test]
fn every_terminal_is_read_in_every_rti() {
    let listener = r#"at("2 s", || print(`${peek("bus.words_sent").extract(1, 6)} ${peek("attitude_bus.words_sent").extract(1, 3)}`));"#;
    let rtis = (8 + 2) * 8 - 1;
    let report = fly_with("", listener, "--for 3s");
    let mut main_bus = [4 * rtis; 6];
    // The recorder has also sent its tape's position twice.
    main_bus[4] += 2 * 2;
    assert_eq!(
        report.printed,
        [format!("{main_bus:?} {:?}", [4 * rtis; 3])]
    );
}

#[test]
fn scrubbing_sums_the_code() {
    let look = r#"at("1 s", || print(peek("cds_b.ram.data").extract(0, 0x2000).reduce(|sum, word| sum + word, 0) % 0x10000
                                     == peek("cds_b.ram.data[0x2005]")));"#;
    assert_eq!(
        fly_with("", look, "--for 2s --set scrub=true").printed,
        ["true"]
    );
}

#[test]
fn a_record_that_is_damaged_on_the_uplink_is_rejected() {
    let noise = r#"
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
    let report = fly_with("R1 NO_OP\nR1 NO_OP\n", noise, "");
    assert!(report.commands[0].rejected.is_some() && report.commands[1].executed.is_some());
    assert_eq!(report.broken_rules(), ["COMMAND_LATE"]);
}
