//! Tests that a random safe sequence always passes, and never passes once one thing has gone wrong
//! with it: a command is mishandled, a device is stuck, or the flight is cut short.
//!
//! A sequence is a file of timed commands, and it *passes* if `flatsat validate` finds nothing
//! wrong. A step `B5` is due 5 s after the sequence's start, which is *time zero*. The craft's
//! *hooks* are the script functions that encode a command and deliver it.
//! `report.blames(check, line)` says whether a violation of that check names that line.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::bench::Bench;

const SEQUENCES_PER_CRAFT: u64 = 6;

/// Hooks that stand in front of the craft's own, and mishandle one command. The parameter
/// `position` says which command, and `mishandling` says how. This text replaces the start of the
/// craft's call of `mission`.
const MISHANDLING_HOOKS: &str = r#"
    const MISHANDLING = parameter("mishandling", "none");
    const POSITION = parameter("position", 0);

    fn mishandling_of(command) {
        if command.index == global::POSITION { global::MISHANDLING } else { "none" }
    }

    fn encode_badly(command) {
        switch mishandling_of(command) {
            "early" => encode(command + #{ nanoseconds: command.nanoseconds - 1_000_000_000 }),
            "ignored" => encode(command + #{ stem: "NO_OP" }),
            _ => encode(command),
        }
    }

    fn deliver_badly(command) {
        switch mishandling_of(command) {
            "lost" => true,
            "doubled" => deliver(command) && deliver(command),
            _ => deliver(command),
        }
    }

    mission(#{"#;

/// Each way to mishandle a command, and the check that must notice it.
const MISHANDLINGS: [(&str, &str); 4] = [
    ("lost", "COMMAND_LATE"),
    ("doubled", "COMMAND_REPEATED"),
    ("early", "COMMAND_EARLY"),
    ("ignored", "COMMAND_NO_EFFECT"),
];

/// A source of random choices that repeats for a seed.
struct Random {
    generator: ChaCha8Rng,
}

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.generator.next_u32() as usize % end
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// A command that changes the craft's state.
struct Command {
    text: String,
    /// A fault of the command's device that would keep the command from having its effect, if there
    /// is one.
    blocking_fault: Option<&'static str>,
    /// How long the next command must wait to be safe.
    seconds: usize,
}

impl Command {
    fn power(load: &str, state: &str) -> Self {
        Self {
            text: format!(r#"POWER "{load}" "{state}""#),
            blocking_fault: Some("power.stuck"),
            seconds: 2,
        }
    }

    fn recorder(mode: &str) -> Self {
        Self {
            text: format!(r#"RECORDER "{mode}""#),
            blocking_fault: Some("recorder.stuck"),
            seconds: 6,
        }
    }

    fn expose(milliseconds: usize) -> Self {
        Self {
            text: format!("CAMERA_SHUTTER {milliseconds}"),
            blocking_fault: Some("camera.stuck_open"),
            seconds: 4,
        }
    }

    fn slew(cone: usize, clock: usize) -> Self {
        Self {
            text: format!("SCAN_SLEW {cone} {clock}"),
            blocking_fault: None,
            seconds: 10,
        }
    }

    fn write(computer: &str, address: usize, value: usize) -> Self {
        Self {
            text: format!(r#"MEM_WRITE "{computer}" {address} {value}"#),
            blocking_fault: None,
            seconds: 2,
        }
    }
}

/// A command, and its seconds from time zero.
struct Step {
    due: usize,
    command: Command,
}

/// Returns a sequence that warms the camera up, and then does five things at random.
fn safe_sequence(craft: &str, random: &mut Random) -> Vec<Step> {
    // A flight rule forbids an exposure until the camera has been on for 60 s.
    let warm_up = Command {
        seconds: 62,
        ..Command::power("CAMERA", "ON")
    };
    let mut commands = vec![Command::power("RECORDER", "ON"), warm_up];
    // The round's number goes into each slew and write, so that each of them changes something.
    for round in 0..5 {
        match random.below(5) {
            0 => {
                let load = random.pick(&["HEATER_A", "HEATER_B", "TRANSMITTER", "MAGNETOMETER"]);
                commands.extend([Command::power(load, "ON"), Command::power(load, "OFF")]);
            }
            1 => commands.extend([Command::recorder("RECORD"), Command::recorder("STOP")]),
            2 => commands.push(Command::expose(1 + random.below(2_000))),
            // The platform starts at a cone angle of 90 degrees.
            3 if craft == "galileo" => commands.push(Command::slew(91 + round, random.below(8))),
            _ => {
                let computer = if craft == "galileo" { "LLM1A" } else { "CDS_B" };
                commands.push(Command::write(
                    computer,
                    0x3000 + round,
                    1 + random.below(255),
                ));
            }
        }
    }

    let mut steps = Vec::new();
    let mut due = 2;
    for command in commands {
        let next_due = due + command.seconds + random.below(3);
        steps.push(Step { due, command });
        due = next_due;
    }
    steps
}

/// Returns a bench with a copy of `craft` that has the [`MISHANDLING_HOOKS`].
fn copy_with_mishandling_hooks(craft: &str) -> Bench {
    let bench = Bench::empty();
    bench.run(&format!("init . --from {craft}"));
    let script = format!("scripts/{craft}/commanding.rhai");
    bench.edit(&script, "mission(#{", MISHANDLING_HOOKS);
    bench.edit(&script, "encode: encode,", "encode: encode_badly,");
    bench.edit(&script, "deliver: deliver,", "deliver: deliver_badly,");
    bench
}

fn assert_mishandled_commands_are_found(bench: &Bench, steps: &[Step], random: &mut Random) {
    for (mishandling, check) in MISHANDLINGS {
        let position = random.below(steps.len());
        let options = format!("--set mishandling={mishandling} --set position={position}");
        let report = bench.validate(&format!(". a.seqn {options}"));
        assert_eq!(report.verdict, "fail", "{options}");
        let line = position + 1;
        assert!(
            report.blames(check, line),
            "{options}: {:#?}",
            report.violations
        );
    }
}

fn assert_a_stuck_device_fails(bench: &Bench, steps: &[Step], random: &mut Random) {
    let blockable: Vec<&Step> = steps
        .iter()
        .filter(|step| step.command.blocking_fault.is_some())
        .collect();
    let step = random.pick(&blockable);
    let fault = format!("{}@{}s", step.command.blocking_fault.unwrap(), step.due - 1);
    let report = bench.validate(&format!(". a.seqn --fault {fault}"));
    assert_eq!(report.verdict, "fail", "{fault}");
}

fn assert_a_shortened_flight_is_incomplete(bench: &Bench, steps: &[Step], random: &mut Random) {
    let seconds = 1 + random.below(steps.last().unwrap().due);
    let report = bench.validate(&format!(". a.seqn --for {seconds}s"));
    assert_eq!(report.verdict, "incomplete", "{seconds} s");
}

/// Asserts that random safe sequences pass, and that each way of harming one is noticed.
fn assert_only_unharmed_sequences_pass(craft: &str) {
    let bench = copy_with_mishandling_hooks(craft);
    for seed in 0..SEQUENCES_PER_CRAFT {
        let mut random = Random {
            generator: ChaCha8Rng::seed_from_u64(seed),
        };
        let steps = safe_sequence(craft, &mut random);
        let text: String = steps
            .iter()
            .map(|step| format!("B{} {}\n", step.due, step.command.text))
            .collect();
        // The test harness shows this if an assertion fails.
        println!("seed {seed}:\n{text}");
        bench.write("a.seqn", &text);

        bench.validate(". a.seqn").assert_passes();
        assert_mishandled_commands_are_found(&bench, &steps, &mut random);
        assert_a_stuck_device_fails(&bench, &steps, &mut random);
        assert_a_shortened_flight_is_incomplete(&bench, &steps, &mut random);
    }
}

#[test]
fn a_harmed_sequence_never_passes_on_galileo() {
    assert_only_unharmed_sequences_pass("galileo");
}

#[test]
fn a_harmed_sequence_never_passes_on_cassini() {
    assert_only_unharmed_sequences_pass("cassini");
}
