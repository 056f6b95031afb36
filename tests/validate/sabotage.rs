//! A safe sequence always passes, and never does once one thing has been done to it.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::bench::Bench;

const SEEDS: u64 = 6;

/// Hooks that do one thing to the command at position `victim`, in front of the craft's own.
const TAMPERING: &str = r#"
    const HARM = parameter("harm", "none");
    const VICTIM = parameter("victim", 0);

    fn harm_to(command) {
        if command.index == global::VICTIM { global::HARM } else { "none" }
    }

    fn encode_with_harm(command) {
        switch harm_to(command) {
            "early" => encode(command + #{ nanoseconds: command.nanoseconds - 1_000_000_000 }),
            "ignored" => encode(command + #{ stem: "NO_OP" }),
            _ => encode(command),
        }
    }

    fn deliver_with_harm(command) {
        switch harm_to(command) {
            "lost" => true,
            "doubled" => deliver(command) && deliver(command),
            _ => deliver(command),
        }
    }

    mission(#{"#;

/// A command that changes the craft's state.
struct Step {
    /// Seconds from time zero.
    due: u32,
    text: String,
    /// The failure that keeps it from doing so, if its device has one.
    failure: Option<&'static str>,
}

struct Draw(ChaCha8Rng);

impl Draw {
    fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }
}

/// Observations of a warm camera, each with its loads, tape, slews and memory in a random order.
fn safe_sequence(craft: &str, draw: &mut Draw) -> Vec<Step> {
    let power = |load: &str, state: &str| {
        (
            format!("POWER \"{load}\" \"{state}\""),
            Some("power.stuck"),
            2,
        )
    };
    let recorder = |mode: &str| (format!("RECORDER \"{mode}\""), Some("recorder.stuck"), 6);
    let (camera_on, stuck, _) = power("CAMERA", "ON");
    let mut commands = vec![power("RECORDER", "ON"), (camera_on, stuck, 62)];
    for round in 0..5 {
        match draw.below(5) {
            0 => {
                let load = ["HEATER_A", "HEATER_B", "TRANSMITTER", "MAGNETOMETER"][draw.below(4)];
                commands.extend([power(load, "ON"), power(load, "OFF")]);
            }
            1 => commands.extend([recorder("RECORD"), recorder("STOP")]),
            2 => commands.push((
                format!("CAMERA_SHUTTER {}", 1 + draw.below(2_000)),
                Some("camera.stuck_open"),
                4,
            )),
            3 if craft == "galileo" => commands.push((
                format!("SCAN_SLEW {} {}", 91 + round, draw.below(8)),
                None,
                10,
            )),
            _ => {
                let computer = if craft == "galileo" { "LLM1A" } else { "CDS_B" };
                commands.push((
                    format!(
                        "MEM_WRITE \"{computer}\" {} {}",
                        0x3000 + round,
                        1 + draw.below(255)
                    ),
                    None,
                    2,
                ));
            }
        }
    }
    let mut due = 2;
    let mut steps = Vec::new();
    for (text, failure, seconds_taken) in commands {
        steps.push(Step { due, text, failure });
        due += seconds_taken + draw.below(3) as u32;
    }
    steps
}

fn never_passes_once_harmed(craft: &str) {
    let bench = Bench::with(&[]);
    bench.run(&format!("init . --from {craft}"));
    let hooks = format!("scripts/{craft}/commanding.rhai");
    bench.edit(&hooks, "mission(#{", TAMPERING);
    bench.edit(&hooks, "encode: encode,", "encode: encode_with_harm,");
    bench.edit(&hooks, "deliver: deliver,", "deliver: deliver_with_harm,");

    for seed in 0..SEEDS {
        let mut draw = Draw(ChaCha8Rng::seed_from_u64(seed));
        let steps = safe_sequence(craft, &mut draw);
        let text = String::from_iter(
            steps
                .iter()
                .map(|step| format!("B{} {}\n", step.due, step.text)),
        );
        bench.write("a.seqn", &text);
        let sound = bench.validate(". a.seqn");
        assert_eq!(
            sound.verdict, "pass",
            "seed {seed}:\n{text}{:#?}",
            sound.violations
        );

        let harms = [
            ("lost", "COMMAND_LATE"),
            ("doubled", "COMMAND_REPEATED"),
            ("early", "COMMAND_EARLY"),
            ("ignored", "COMMAND_NO_EFFECT"),
        ];
        for (harm, check) in harms {
            let victim = draw.below(steps.len());
            let report =
                bench.validate(&format!(". a.seqn --set harm={harm} --set victim={victim}"));
            let is_found = report
                .violations
                .iter()
                .any(|found| found.rule == check && found.line == Some(victim + 1));
            assert!(
                is_found,
                "seed {seed}, line {} {harm}:\n{text}{:#?}",
                victim + 1,
                report.violations
            );
            assert_eq!(report.verdict, "fail");
        }

        let with_failures = Vec::from_iter(
            steps
                .iter()
                .filter_map(|step| Some((step.due, step.failure?))),
        );
        let (due, failure) = with_failures[draw.below(with_failures.len())];
        let stuck = bench.validate(&format!(". a.seqn --fault {failure}@{}s", due - 1));
        assert_eq!(
            stuck.verdict, "fail",
            "seed {seed}, {failure} before {due} s:\n{text}"
        );

        let cut = 1 + draw.below(steps[steps.len() - 1].due as usize);
        assert_eq!(
            bench.validate(&format!(". a.seqn --for {cut}s")).verdict,
            "incomplete",
            "seed {seed}, {cut} s"
        );
    }
}

#[test]
fn a_harmed_sequence_never_passes_on_galileo() {
    never_passes_once_harmed("galileo");
}

#[test]
fn a_harmed_sequence_never_passes_on_cassini() {
    never_passes_once_harmed("cassini");
}
