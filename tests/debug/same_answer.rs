//! Properties of both crafts: saving, going back and looking change neither the digest nor the report.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::bench::Bench;

/// Commands that both crafts take, and which break rules at random.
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

/// Each craft, a processor, and a bus.
const CRAFTS: [(&str, &str, &str); 2] = [
    ("galileo", "hlm1a", "hlm1a.controller.bus"),
    ("cassini", "cds_a", "bus"),
];

fn sequence() -> impl Strategy<Value = String> {
    let step =
        (0u32..4_000, prop::sample::select(&COMMANDS[..])).prop_map(|(wait, command)| match wait {
            0..400 => format!("C {command}\n"),
            _ => format!("R00:00:{:02}.{:03} {command}\n", wait / 1_000, wait % 1_000),
        });
    prop::collection::vec(step, 3..9).prop_map(|steps| format!("R1 NO_OP\n{}", steps.concat()))
}

/// What the entries print last: the digest, and the report.
fn ending(bench: &Bench, line: &str, entries: &str) -> String {
    let output = bench.piped(
        line,
        &format!("{entries}\nprint(\"END\"); while !run() {{}}\ndigest\nreport\n"),
    );
    output.says(0, &["commands executed"]);
    output.out[output.out.rfind("END\n").unwrap()..]
        .lines()
        .filter(|line| !line.contains(".cpu "))
        .collect::<Vec<_>>()
        .join("\n")
}

proptest! {
    #![proptest_config(Config { cases: 6, rng_seed: RngSeed::Fixed(4), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    /// The instant may be in the boot, and for half the cases is within the busy start of an RTI.
    #[test]
    fn a_restored_flight_ends_the_same(sequence in sequence(), second in -7i64..12, part in 0i64..1_000_000_000, is_busy: bool, back: bool) {
        let (bench, instant) = (Bench::with(&[("a.seqn", &sequence)]), second * 1_000_000_000 + if is_busy { part / 1_000 } else { part });
        for (craft, ..) in CRAFTS {
            let line = format!("shell {craft} --sequence a.seqn --threads 1");
            let expected = ending(&bench, &line, "");
            let digest = bench.validate(&format!("{craft} a.seqn")).digest;
            prop_assert!(expected.contains(&digest));
            let save = format!("{} go_to({instant}); save(\"a.ckpt\");", if back { "run();" } else { "" });
            prop_assert_eq!(&ending(&bench, &line, &save), &expected);
            prop_assert_eq!(&ending(&bench, "shell a.ckpt --threads 3 --slice 7ms", ""), &expected);
        }
    }

    #[test]
    fn monitors_breakpoints_steps_and_traces_change_nothing(sequence in sequence(), beat in 0u8..200, steps in 1u32..3_000) {
        let bench = Bench::with(&[("a.seqn", &sequence)]);
        for (craft, cpu, bus) in CRAFTS {
            let line = format!("shell {craft} --sequence a.seqn");
            let entries = format!(
                r#"trace("a.vcd", #{{ instructions: "{cpu}", buses: "{bus}", variables: ["power", "{cpu}.cpu.r"], end: "2 s" }});
                coverage("a.info", #{{ processors: "{cpu}", end: "1 s" }}); host_time("a.txt");
                break_on_write("{cpu}[HEARTBEAT]", "hit.value == {beat}"); on_interrupt("{cpu}", |hit| ());
                break_at("{cpu}", "RTI", `peek("{cpu}.ram.data[HEARTBEAT]") == {beat} / 2`);
                run(); step("{cpu}", {steps}); step_over("{cpu}"); step_back("{cpu}", 3); last_write("{cpu}[HEARTBEAT]"); run_back();"#
            );
            prop_assert_eq!(ending(&bench, &format!("{line} --set monitors=true"), &entries), ending(&bench, &line, ""));
        }
    }
}
