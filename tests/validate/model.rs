//! Random sequences, judged by the craft and by a model of the mission that steps a second at a time.
//!
//! Commands are due on whole seconds and take effect one RTI later, so the model needs nothing finer.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::bench::{assert_soon_after, fly_with};

const LOADS: [(&str, u32); 7] = [
    ("CAMERA", 25),
    ("SPECTROMETER", 15),
    ("MAGNETOMETER", 5),
    ("RECORDER", 20),
    ("TRANSMITTER", 80),
    ("HEATER_A", 40),
    ("HEATER_B", 40),
];
const CAMERA: usize = 0;
const RECORDER: usize = 3;

const MODES: [&str; 3] = ["STOP", "RECORD", "PLAYBACK"];
const STOP: usize = 0;
const RECORD: usize = 1;
const PLAYBACK: usize = 2;

const TAPE: i32 = 3_600;
const TAPE_AT_START: i32 = 3_580;
const CONE_AT_START: i32 = 28;

#[derive(Clone, Copy, Debug)]
enum Command {
    Power(usize, bool),
    Slew([i32; 2]),
    Shutter(i32),
    Recorder(usize),
    Safe,
    Fill(&'static str),
}

impl Command {
    fn text(self) -> String {
        match self {
            Self::Power(load, on) => format!(
                "POWER \"{}\" \"{}\"",
                LOADS[load].0,
                if on { "ON" } else { "OFF" }
            ),
            Self::Slew([cone, clock]) => format!("SCAN_SLEW {cone} {clock}"),
            Self::Shutter(seconds) => format!("CAMERA_SHUTTER {seconds}000"),
            Self::Recorder(mode) => format!("RECORDER \"{}\"", MODES[mode]),
            Self::Safe => "SAFE".into(),
            Self::Fill(computer) => format!("MEM_FILL \"{computer}\" 0x3000 256 7"),
        }
    }
}

#[derive(Default)]
struct Model {
    on_since: [Option<i32>; 7],
    angles: [i32; 2],
    target: [i32; 2],
    shutter_closes: i32,
    mode: usize,
    /// When the recorder last left each mode.
    left: [Option<i32>; 3],
    tape: i32,
    last_line: usize,
    slew_line: usize,
    record_line: usize,
}

impl Model {
    /// Says whether that reverses the tape.
    fn set_mode(&mut self, mode: usize, now: i32) -> bool {
        if mode == self.mode {
            return false;
        }
        (self.left[self.mode], self.mode, self.record_line) = (Some(now), mode, self.last_line);
        mode != STOP && self.left[RECORD + PLAYBACK - mode].is_some_and(|left| now - left < 5)
    }

    /// Says whether that reverses the tape.
    fn execute(&mut self, command: Command, line: usize, now: i32) -> bool {
        self.last_line = line;
        let mut mode = self.mode;
        match command {
            Command::Power(load, on) => {
                self.on_since[load] = self.on_since[load].or(Some(now)).filter(|_| on)
            }
            Command::Slew(target) => (self.target, self.slew_line) = (target, line),
            Command::Shutter(seconds) => self.shutter_closes = now + seconds,
            Command::Recorder(wanted) => mode = wanted,
            Command::Safe => self.on_since[..=RECORDER].fill(None),
            Command::Fill(_) => {}
        }
        self.set_mode(
            if self.on_since[RECORDER].is_some() {
                mode
            } else {
                STOP
            },
            now,
        )
    }

    /// The rules broken during the second from `now`, each with the line to blame.
    fn pass_second(&mut self, now: i32) -> Vec<(&'static str, usize)> {
        let watts = 300
            + LOADS
                .iter()
                .zip(self.on_since)
                .filter_map(|(load, on)| on.and(Some(load.1)))
                .sum::<u32>();
        let (open, moving, cone) = (
            now < self.shutter_closes,
            self.angles != self.target,
            self.angles[0],
        );
        let full = self.mode == RECORD && self.tape == TAPE;
        self.angles =
            [0, 1].map(|axis| self.angles[axis] + (self.target[axis] - self.angles[axis]).signum());
        self.tape = (self.tape + [0, 1, -1][self.mode]).clamp(0, TAPE);
        let rules = [
            ("POWER_BUDGET", watts > 470, self.last_line),
            (
                "CAMERA_WARMUP",
                open && self.on_since[CAMERA].is_none_or(|since| now - since < 60),
                self.last_line,
            ),
            ("SMEAR", open && moving, self.last_line),
            ("SUN_AVOID", cone.min(self.angles[0]) < 20, self.slew_line),
            ("TAPE_FULL", full, self.record_line),
        ];
        rules
            .into_iter()
            .filter(|(_, broken, _)| *broken)
            .map(|(rule, _, line)| (rule, line))
            .collect()
    }
}

/// Each violation's rule, start, end and line.
fn predict(steps: &[(i32, Command)]) -> Vec<(&'static str, i32, i32, usize)> {
    let angles = [CONE_AT_START, 0];
    let mut model = Model {
        angles,
        target: angles,
        tape: TAPE_AT_START,
        ..Model::default()
    };
    let (mut violations, mut now) = (Vec::new(), 0);
    for (line, step) in (1..).zip(steps.iter().map(Some).chain([None])) {
        for _ in 0..step.map_or(10, |(wait, _)| *wait) {
            for (rule, line) in model.pass_second(now) {
                match violations
                    .iter_mut()
                    .find(|(other, _, end, _)| (*other, *end) == (rule, now))
                {
                    Some((_, _, end, _)) => *end += 1,
                    None => violations.push((rule, now, now + 1, line)),
                }
            }
            now += 1;
        }
        if matches!(step, Some((_, Command::Recorder(mode))) if *mode != STOP && model.on_since[RECORDER].is_none())
        {
            violations.push(("COMMAND_NO_EFFECT", now, now + 1, line));
        }
        if step.is_some_and(|&(_, command)| model.execute(command, line, now)) {
            violations.push(("TAPE_REVERSAL", now, now, line));
        }
    }
    violations.sort();
    violations
}

fn command() -> impl Strategy<Value = Command> {
    prop_oneof![
        12 => (0..LOADS.len(), prop::bool::weighted(0.8)).prop_map(|(load, on)| Command::Power(load, on)),
        3 => (10..35, 0..20).prop_map(|(cone, clock)| Command::Slew([cone, clock])),
        3 => (1..8).prop_map(Command::Shutter),
        7 => (0..MODES.len()).prop_map(Command::Recorder),
        1 => Just(Command::Safe),
        1 => prop::sample::select(&["HLM1A", "LLM2A", "LLM1B"][..]).prop_map(Command::Fill),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1802), failure_persistence: None, max_shrink_iters: 100, ..Config::default() })]

    #[test]
    fn the_craft_agrees_with_the_model(steps in prop::collection::vec((1..8, command()), 30..70)) {
        let sequence: String = steps.iter().map(|(wait, command)| format!("R{wait} {}\n", command.text())).collect();
        let setup = format!("poke(\"recorder.tape\", {TAPE_AT_START}.0); poke(\"platform.cone\", {CONE_AT_START}.0);");
        let seconds = 10 + steps.iter().map(|(wait, _)| wait).sum::<i32>();
        let mut report = fly_with(&sequence, &setup, &format!("--for {seconds}s"));
        report.assert_punctual();
        // Where two things coincide in the model, the craft has them microseconds apart in either order.
        report.violations.retain(|it| it.rule == "TAPE_REVERSAL" || it.end - it.start > 0.01);
        report.violations.sort_by(|a, b| a.rule.cmp(&b.rule));
        report.violations.dedup_by(|later, earlier| {
            let joined = later.rule == earlier.rule && later.rule != "COMMAND_NO_EFFECT" && later.start - earlier.end < 0.01;
            if joined {
                earlier.end = later.end;
            }
            joined
        });
        let expected = predict(&steps);
        assert_eq!(report.broken_rules(), expected.iter().map(|(rule, ..)| *rule).collect::<Vec<_>>());
        for (found, (_, start, end, line)) in report.violations.iter().zip(expected) {
            assert_soon_after(found.start, start.into());
            assert_soon_after(found.end, end.into());
            let coincides = found.line.is_some_and(|other| other + 1 == line)
                && report.commands[line - 1].executed.is_some_and(|time| (0.0..0.01).contains(&(time - found.start)));
            assert!(found.line == Some(line) || coincides, "{found:?} should blame line {line}");
        }
    }
}
