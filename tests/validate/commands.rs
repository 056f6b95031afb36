//! What the Galileo-like craft's commands do, and what its flight code does unasked.

use crate::bench::{Bench, Report, fly, fly_with};

const COMPUTERS: [&str; 6] = ["HLM1A", "LLM1A", "LLM2A", "HLM1B", "LLM1B", "LLM2B"];

/// The values that a variable takes during the sequence.
fn history(sequence: &str, path: &str) -> Vec<String> {
    fly_with(
        sequence,
        &format!("on_change(\"{path}\", |value| print(value));"),
        "",
    )
    .printed
}

fn printed_numbers(report: &Report) -> Vec<f64> {
    report
        .printed
        .iter()
        .map(|line| line.parse().unwrap())
        .collect()
}

#[test]
fn each_load_draws_its_power_and_safe_sheds_four() {
    let loads = [
        "CAMERA",
        "CAMERA",
        "SPECTROMETER",
        "MAGNETOMETER",
        "RECORDER",
        "TRANSMITTER",
        "HEATER_A",
        "HEATER_B",
    ];
    let on: String = loads
        .iter()
        .map(|load| format!("R1 POWER \"{load}\" \"ON\"\n"))
        .collect();
    let watts = history(
        &(on + "R1 SAFE\nR1 POWER \"TRANSMITTER\" \"OFF\""),
        "power.watts",
    );
    assert_eq!(
        watts,
        [325, 340, 345, 365, 445, 485, 525, 460, 380].map(|watts| format!("{watts}.0"))
    );
}

#[test]
fn both_strings_count_no_ops() {
    for computer in ["hlm1a", "hlm1b"] {
        assert_eq!(
            history(
                "R1 NO_OP\nR0 NO_OP\n",
                &format!("{computer}.ram.data[0x2005]")
            ),
            ["1", "2"]
        );
    }
}

#[test]
fn an_unpowered_recorder_is_stopped_and_ignores_commands() {
    let sequence =
        "R1 RECORDER \"PLAYBACK\"\nR1 POWER \"RECORDER\" \"ON\"\nR1 RECORDER \"RECORD\"\nR1 SAFE\n";
    assert_eq!(history(sequence, "recorder.mode"), ["record", "stop"]);
}

#[test]
fn a_new_slew_replaces_one_under_way_and_clock_does_not_wrap() {
    let script = "on_change([\"platform.moving\"], |seen| print(now() / 1000000000));";
    assert_eq!(
        fly_with("R1 SCAN_SLEW 180 359\nR10 SCAN_SLEW 98 4\n", script, "").printed,
        ["1", "17"]
    );
    assert_eq!(
        fly_with("R1 SCAN_SLEW 90 359\n", script, "--for 400s").printed,
        ["1", "360"]
    );
}

#[test]
fn memory_commands_write_just_their_bytes_in_just_their_computer() {
    let (mut sequence, mut checks) = (String::new(), String::new());
    for (number, computer) in (1..).zip(COMPUTERS) {
        sequence += &format!(
            "R0 MEM_FILL \"{computer}\" 0x3001 {} {number}\n",
            1_000 + number
        );
        sequence += &format!("R0 MEM_WRITE \"{computer}\" 0x3FFF {}\n", 100 + number);
        let ram = format!("{}.ram.data", computer.to_lowercase());
        checks += &format!(
            "for at in 0x3000..0x4000 {{
                let wanted = if at == 0x3FFF {{ 100 + {number} }} else if at in 0x3001..0x3001 + 1000 + {number} {{ {number} }} else {{ 0 }};
                assert(peek(`{ram}[${{at}}]`) == wanted, `{ram}[${{at}}]`);
            }}"
        );
    }
    let report = fly_with(
        &sequence,
        &format!("at(\"5 s\", || {{ {checks} print(\"checked\"); }});"),
        "",
    );
    assert_eq!(
        (report.stopped, report.printed),
        (None, vec!["checked".to_owned()])
    );
}

#[test]
fn the_longest_fills_end_within_5_s_however_many_are_due() {
    let fills: String = (1..=40)
        .map(|value| format!("R0 MEM_FILL \"HLM1B\" 0x4000 8192 {value}\n"))
        .collect();
    let report = fly_with(
        &fills,
        "on_change(\"hlm1b.ram.data[0x5FFF]\", |value| print(now() / 1e9));",
        "",
    );
    let ends = printed_numbers(&report);
    assert_eq!(ends.len(), 40);
    assert!(
        ends.iter()
            .zip(report.executions())
            .all(|(end, executed)| end - executed < 5.0),
        "{ends:?}"
    );
}

#[test]
fn later_commands_do_not_wait_for_a_fill() {
    fly(&"R1 MEM_FILL \"HLM1A\" 0x4000 8192 1\nR0 MEM_FILL \"HLM1A\" 0x6000 8192 1\nR0 SAFE\nC NO_OP\n".repeat(3))
        .assert_punctual();
}

#[test]
fn every_terminal_is_read_for_eight_bytes_in_every_rti() {
    let paths = COMPUTERS.map(|computer| format!("{}.adapter.bytes_read", computer.to_lowercase()));
    let script = format!(
        "at(\"30 ms\", || on_period(\"1/15 s\", {paths:?}, |counts| for n in counts {{ print(n) }}));"
    );
    let counts = printed_numbers(&fly_with(&"R0 SAFE\n".repeat(40), &script, "--for 2s"));
    assert!(counts.len() > 25 * 6);
    // Once in 64 RTIs the bus also reads an LLM's readouts, of three bytes each.
    let is_status = |(before, after): (&f64, &f64)| [8.0, 11.0, 14.0].contains(&(after - before));
    assert!(counts.iter().zip(&counts[6..]).all(is_status), "{counts:?}");
}

#[test]
fn scrubbing_keeps_the_processors_busy_and_notices_a_changed_byte() {
    let sequence = "R2 MEM_WRITE \"LLM2B\" 0x1F00 1\nC SAFE\n";
    let script = "at(\"1 s\", || on_change(\"llm2b.ram.data[0x2002]\", |sum| print(sum)));";
    let [idle, busy] = ["", "--set scrub=true"].map(|options| fly_with(sequence, script, options));
    busy.assert_punctual();
    assert_eq!(
        (&*busy.verdict, idle.printed.len(), busy.printed.len()),
        ("pass", 0, 1)
    );
    assert!(busy.instructions as f64 > 0.95 * 6.0 * 100_800.0 * busy.simulated_seconds);
    assert!(idle.instructions * 20 < busy.instructions);
}

#[test]
fn the_report_is_the_same_for_any_threads_and_slice() {
    let sequence =
        "R1 SCAN_SLEW 93 2\nR1 CAMERA_SHUTTER 900\nC MEM_FILL \"LLM1B\" 0 8192 0x68\nC SAFE\n";
    let bench = Bench::with(&[
        ("a.seqn", sequence),
        ("b.seqn", &"R0.03 NO_OP\n".repeat(300)),
    ]);
    for craft in ["galileo a.seqn b.seqn", "galileo a.seqn --set scrub=true"] {
        let plain = bench.validate(craft);
        for options in [
            "--threads 2",
            "--threads 3 --slice 7ms",
            "--threads 1 --slice 1/7s",
            "--threads 8 --slice 9s",
        ] {
            assert_eq!(
                bench.validate(&format!("{craft} {options}")),
                plain,
                "{options}"
            );
        }
    }
}
