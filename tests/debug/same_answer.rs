//! Tests on random sequences that debugging never changes a flight's answer. To save, to go back
//! and to look must change neither the report nor the *digest*, which is a hash of the craft's
//! state.
//!
//! A *flight* is a run of a command sequence on a craft. *Time zero* is its start, and the craft
//! boots for at least 8 s before it. A computer's *heartbeat* is a count that its real-time
//! interrupt routine, `RTI`, advances. A `Bench` is a scratch folder in which the binary runs.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::bench::{Bench, assert_says};
use crate::support::SUCCESS;

/// Commands that both crafts take, and which break rules when they come in a random order.
const COMMANDS: [&str; 8] = [
    r#"POWER "CAMERA" "ON""#,
    r#"POWER "RECORDER" "ON""#,
    r#"POWER "TRANSMITTER" "ON""#,
    r#"RECORDER "RECORD""#,
    r#"RECORDER "PLAYBACK""#,
    "CAMERA_SHUTTER 900",
    "NO_OP",
    "SAFE",
];

/// A built-in craft, and a processor and a bus of it to look at.
struct Craft {
    name: &'static str,
    cpu: &'static str,
    bus: &'static str,
}

const CRAFTS: [Craft; 2] = [
    Craft {
        name: "galileo",
        cpu: "hlm1a",
        bus: "hlm1a.controller.bus",
    },
    Craft {
        name: "cassini",
        cpu: "cds_a",
        bus: "bus",
    },
];

/// Returns a line of a sequence that is due `milliseconds` after the line above. A delay below
/// 400 ms gives a `C` step instead, which waits for the command above to complete.
fn step_text(milliseconds: u32, command: &str) -> String {
    if milliseconds < 400 {
        format!("C {command}\n")
    } else {
        format!(
            "R00:00:{:02}.{:03} {command}\n",
            milliseconds / 1_000,
            milliseconds % 1_000
        )
    }
}

fn any_sequence() -> impl Strategy<Value = String> {
    let step = (0..4_000_u32, prop::sample::select(&COMMANDS))
        .prop_map(|(delay, command)| step_text(delay, command));
    prop::collection::vec(step, 3..9).prop_map(|steps| format!("R1 NO_OP\n{}", steps.concat()))
}

/// Returns instants in nanoseconds, some of them in the boot before time zero. Half lie in the
/// first millisecond of a second, when an interrupt has just made the processors busy.
fn any_instant() -> impl Strategy<Value = i64> {
    let within_second = prop_oneof![0..1_000_000_i64, 0..1_000_000_000_i64];
    (-7..12_i64, within_second)
        .prop_map(|(second, nanoseconds)| second * 1_000_000_000 + nanoseconds)
}

/// Runs the shell with `entries`, and then to the flight's end. Returns the digest and the report
/// that it prints there.
fn final_answer(bench: &Bench, shell_command: &str, entries: &str) -> String {
    // `run()` gives `false` if a breakpoint stops it before the end.
    let input = format!(
        r#"{entries}
        print("END"); while !run() {{}}
        digest
        report"#
    );
    let output = bench.run_with_input(shell_command, &input);
    output.assert_ends(SUCCESS, &["commands executed"]);
    let (_, ending) = output.stdout.rsplit_once("END\n").unwrap();
    // Leave out the lines that show a processor at a breakpoint.
    let lines: Vec<&str> = ending
        .lines()
        .filter(|line| !line.contains(".cpu "))
        .collect();
    lines.join("\n")
}

/// Asserts that a flight ends the same if it is saved at `instant`, and so does the saved copy.
/// The entries `before_saving` run first.
fn assert_restored_flight_ends_the_same(sequence: &str, instant: i64, before_saving: &str) {
    let bench = Bench::with(&[("a.seqn", sequence)]);
    for Craft { name, .. } in CRAFTS {
        let shell = format!("shell {name} --sequence a.seqn --threads 1");
        let expected = final_answer(&bench, &shell, "");
        let validated = bench.validate(&format!("{name} a.seqn"));
        assert_says(&expected, &[&validated.digest]);

        let save = format!(r#"{before_saving} go_to({instant}); save("a.ckpt");"#);
        assert_eq!(final_answer(&bench, &shell, &save), expected);
        let restored = final_answer(&bench, "shell a.ckpt --threads 3 --slice 7ms", "");
        assert_eq!(restored, expected);
    }
}

/// Asserts that a flight ends the same under every tool of the debugger. It is stopped at some
/// value of a computer's `heartbeat`, and is stepped on by `steps` instructions.
fn assert_debugged_flight_ends_the_same(sequence: &str, heartbeat: u8, steps: u32) {
    let bench = Bench::with(&[("a.seqn", sequence)]);
    for Craft { name, cpu, bus } in CRAFTS {
        let entries = format!(
            r#"trace("a.vcd", #{{
                instructions: "{cpu}", buses: "{bus}", variables: ["power", "{cpu}.cpu.r"], end: "2 s",
            }});
            coverage("a.info", #{{ processors: "{cpu}", end: "1 s" }});
            host_time("a.txt");
            break_on_write("{cpu}[HEARTBEAT]", "hit.value == {heartbeat}");
            on_interrupt("{cpu}", |hit| ());
            break_at("{cpu}", "RTI", `peek("{cpu}.ram.data[HEARTBEAT]") == {heartbeat} / 2`);
            run();
            step("{cpu}", {steps});
            step_over("{cpu}");
            step_back("{cpu}", 3);
            last_write("{cpu}[HEARTBEAT]");
            run_back();"#
        );
        let shell = format!("shell {name} --sequence a.seqn");
        let debugged = final_answer(&bench, &format!("{shell} --set monitors=true"), &entries);
        assert_eq!(debugged, final_answer(&bench, &shell, ""));
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 6,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })]

    #[test]
    fn a_restored_flight_ends_the_same(
        sequence in any_sequence(),
        instant in any_instant(),
        goes_back_to_save: bool,
    ) {
        let before_saving = if goes_back_to_save { "run();" } else { "" };
        assert_restored_flight_ends_the_same(&sequence, instant, before_saving);
    }

    #[test]
    fn monitors_breakpoints_steps_and_traces_change_nothing(
        sequence in any_sequence(),
        heartbeat in 0..200_u8,
        steps in 1..3_000_u32,
    ) {
        assert_debugged_flight_ends_the_same(&sequence, heartbeat, steps);
    }
}
