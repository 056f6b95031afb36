//! Flies random sequences on the Galileo-like craft, and compares its violations with those that a
//! simple model of the mission predicts.
//!
//! Commands are due on whole seconds and take effect within a fraction of a second, so the model
//! steps a second at a time. All its times are whole seconds from time zero.
//!
//! To *fly* a sequence is to run it with `flatsat validate`. A violation *blames* the line of the
//! command that is taken to have caused it. `assert_punctual` asserts that every command was
//! executed within 0.2 s after it was due. `assert_soon_after(time, cause)` asserts that `time` is
//! at most 0.2 s after `cause`.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::bench::{Report, Violation, assert_soon_after, fly_with};

/// A device that can be switched on.
struct Load {
    name: &'static str,
    watts: u32,
}

/// `SAFE` switches off the loads up to the recorder.
const LOADS: [Load; 7] = [
    Load {
        name: "CAMERA",
        watts: 25,
    },
    Load {
        name: "SPECTROMETER",
        watts: 15,
    },
    Load {
        name: "MAGNETOMETER",
        watts: 5,
    },
    Load {
        name: "RECORDER",
        watts: 20,
    },
    Load {
        name: "TRANSMITTER",
        watts: 80,
    },
    Load {
        name: "HEATER_A",
        watts: 40,
    },
    Load {
        name: "HEATER_B",
        watts: 40,
    },
];
const CAMERA: usize = 0;
const RECORDER: usize = 3;

/// What the craft draws with every load off.
const BASE_WATTS: u32 = 300;

// The limits of the flight rules.
const MOST_WATTS: u32 = 470;
const WARM_UP_SECONDS: i32 = 60;
const LEAST_CONE_DEGREES: i32 = 20;
const REVERSAL_SECONDS: i32 = 5;
const TAPE_SECONDS: i32 = 3_600;

// The flight starts near two limits, so that short sequences can break them.
const TAPE_AT_START: i32 = 3_580;
const CONE_AT_START: i32 = 28;

/// The flight goes on for this long after its last command.
const LINGER_SECONDS: i32 = 10;

/// Things that coincide in the model are less than this many seconds apart on the craft, and may
/// come in either order.
const COINCIDENT: f64 = 0.01;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum RecorderMode {
    #[default]
    Stop,
    Record,
    Playback,
}

/// Where the scan platform points, in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Angles {
    cone: i32,
    clock: i32,
}

#[derive(Clone, Copy, Debug)]
enum Command {
    Power {
        load: usize,
        is_on: bool,
    },
    Slew(Angles),
    Expose {
        seconds: i32,
    },
    Recorder(RecorderMode),
    Safe,
    /// A fill of unused memory, which breaks no rule.
    Fill {
        computer: &'static str,
    },
}

/// A line of a sequence.
#[derive(Clone, Copy, Debug)]
struct Step {
    /// The seconds since the step above.
    delay: i32,
    command: Command,
}

impl Step {
    fn text(&self) -> String {
        let command = match self.command {
            Command::Power { load, is_on } => {
                let state = if is_on { "ON" } else { "OFF" };
                format!(r#"POWER "{}" "{state}""#, LOADS[load].name)
            }
            Command::Slew(Angles { cone, clock }) => format!("SCAN_SLEW {cone} {clock}"),
            Command::Expose { seconds } => format!("CAMERA_SHUTTER {}", seconds * 1_000),
            Command::Recorder(mode) => format!(r#"RECORDER "{mode:?}""#).to_uppercase(),
            Command::Safe => "SAFE".into(),
            Command::Fill { computer } => format!(r#"MEM_FILL "{computer}" 0x3000 256 7"#),
        };
        format!("R{} {command}\n", self.delay)
    }
}

/// A violation that the model predicts.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Prediction {
    rule: &'static str,
    start: i32,
    end: i32,
    line: usize,
}

#[derive(Default)]
struct Model {
    now: i32,
    /// When each load was switched on, if it is on.
    on_since: [Option<i32>; LOADS.len()],
    angles: Angles,
    target: Angles,
    shutter_closes_at: i32,
    recorder_mode: RecorderMode,
    last_recording_end: Option<i32>,
    last_playback_end: Option<i32>,
    /// The seconds of tape that have been recorded.
    tape: i32,
    // The lines of the last command, of the last slew, and of the recorder's last change of mode.
    last_line: usize,
    slew_line: usize,
    recorder_line: usize,
    predictions: Vec<Prediction>,
}

impl Model {
    fn execute(&mut self, command: Command, line: usize) {
        self.last_line = line;
        match command {
            Command::Power { load, is_on: true } => {
                self.on_since[load].get_or_insert(self.now);
            }
            Command::Power { load, is_on: false } => self.on_since[load] = None,
            Command::Slew(target) => {
                self.target = target;
                self.slew_line = line;
            }
            Command::Expose { seconds } => self.shutter_closes_at = self.now + seconds,
            Command::Recorder(mode) if self.is_on(RECORDER) => self.set_recorder_mode(mode),
            Command::Recorder(RecorderMode::Stop) => {}
            // An unpowered recorder ignores the command, whose effect is due within a second.
            Command::Recorder(_) => self.predict("COMMAND_NO_EFFECT", 1, line),
            Command::Safe => self.on_since[..=RECORDER].fill(None),
            Command::Fill { .. } => {}
        }
        if !self.is_on(RECORDER) {
            self.set_recorder_mode(RecorderMode::Stop);
        }
    }

    fn is_on(&self, load: usize) -> bool {
        self.on_since[load].is_some()
    }

    fn set_recorder_mode(&mut self, mode: RecorderMode) {
        if mode == self.recorder_mode {
            return;
        }
        match self.recorder_mode {
            RecorderMode::Stop => {}
            RecorderMode::Record => self.last_recording_end = Some(self.now),
            RecorderMode::Playback => self.last_playback_end = Some(self.now),
        }
        self.recorder_mode = mode;
        self.recorder_line = self.last_line;

        let last_ran_the_other_way = match mode {
            RecorderMode::Stop => None,
            RecorderMode::Record => self.last_playback_end,
            RecorderMode::Playback => self.last_recording_end,
        };
        if last_ran_the_other_way.is_some_and(|time| self.now - time < REVERSAL_SECONDS) {
            self.predict("TAPE_REVERSAL", 0, self.last_line);
        }
    }

    fn wait(&mut self, seconds: i32) {
        for _ in 0..seconds {
            self.pass_one_second();
        }
    }

    fn pass_one_second(&mut self) {
        let loads_on = (0..LOADS.len()).filter(|&load| self.is_on(load));
        let watts = BASE_WATTS + loads_on.map(|load| LOADS[load].watts).sum::<u32>();
        if watts > MOST_WATTS {
            self.break_for_a_second("POWER_BUDGET", self.last_line);
        }

        let is_exposing = self.now < self.shutter_closes_at;
        let is_warm =
            self.on_since[CAMERA].is_some_and(|since| self.now - since >= WARM_UP_SECONDS);
        if is_exposing && !is_warm {
            self.break_for_a_second("CAMERA_WARMUP", self.last_line);
        }
        if is_exposing && self.angles != self.target {
            self.break_for_a_second("SMEAR", self.last_line);
        }

        // Each angle moves by a degree a second.
        let cone_before = self.angles.cone;
        self.angles.cone += (self.target.cone - self.angles.cone).signum();
        self.angles.clock += (self.target.clock - self.angles.clock).signum();
        if cone_before.min(self.angles.cone) < LEAST_CONE_DEGREES {
            self.break_for_a_second("SUN_AVOID", self.slew_line);
        }

        match self.recorder_mode {
            RecorderMode::Stop => {}
            RecorderMode::Record if self.tape < TAPE_SECONDS => self.tape += 1,
            RecorderMode::Record => self.break_for_a_second("TAPE_FULL", self.recorder_line),
            RecorderMode::Playback => self.tape = (self.tape - 1).max(0),
        }
        self.now += 1;
    }

    /// Lengthens the violation of `rule` that lasts until now, or else begins one that blames
    /// `line`.
    fn break_for_a_second(&mut self, rule: &'static str, line: usize) {
        let ongoing = self
            .predictions
            .iter_mut()
            .find(|earlier| earlier.rule == rule && earlier.end == self.now);
        match ongoing {
            Some(prediction) => prediction.end += 1,
            None => self.predict(rule, 1, line),
        }
    }

    /// Predicts a violation that begins now, lasts for `seconds`, and blames `line`.
    fn predict(&mut self, rule: &'static str, seconds: i32, line: usize) {
        self.predictions.push(Prediction {
            rule,
            start: self.now,
            end: self.now + seconds,
            line,
        });
    }
}

/// Returns the violations that the model predicts, in order of rule and then of time.
fn predict_violations(steps: &[Step]) -> Vec<Prediction> {
    let angles = Angles {
        cone: CONE_AT_START,
        clock: 0,
    };
    let mut model = Model {
        angles,
        target: angles,
        tape: TAPE_AT_START,
        ..Model::default()
    };
    for (line, step) in (1..).zip(steps) {
        model.wait(step.delay);
        model.execute(step.command, line);
    }
    model.wait(LINGER_SECONDS);
    model.predictions.sort();
    model.predictions
}

fn fly_steps(steps: &[Step]) -> Report {
    let sequence: String = steps.iter().map(Step::text).collect();
    let starting_state = format!(
        r#"poke("recorder.tape", {TAPE_AT_START}.0);
        poke("platform.cone", {CONE_AT_START}.0);"#
    );
    let seconds = steps.iter().map(|step| step.delay).sum::<i32>() + LINGER_SECONDS;
    fly_with(&sequence, &starting_state, &format!("--for {seconds}s"))
}

/// Sorts the craft's violations as the model's are sorted. Things that coincide in the model happen
/// one just after the other on the craft, which can cause a very short violation, or a very short
/// gap in one. So violations shorter than [`COINCIDENT`] are dropped, and gaps as short are closed.
fn round_to_the_model(mut violations: Vec<Violation>) -> Vec<Violation> {
    // A `TAPE_REVERSAL` takes no time, and each `COMMAND_NO_EFFECT` is of a different command. So
    // the first is never dropped, and the second is never joined.
    violations.retain(|violation| {
        violation.rule == "TAPE_REVERSAL" || violation.end - violation.start > COINCIDENT
    });
    violations.sort_by(|first, second| first.rule.cmp(&second.rule));
    let mut joined: Vec<Violation> = Vec::new();
    for violation in violations {
        if let Some(previous) = joined.last_mut()
            && previous.rule == violation.rule
            && violation.rule != "COMMAND_NO_EFFECT"
            && violation.start - previous.end < COINCIDENT
        {
            previous.end = violation.end;
        } else {
            joined.push(violation);
        }
    }
    joined
}

/// Asserts that a violation blames `line`. It may blame the line above, if it began just before the
/// command on `line` was executed.
fn assert_blames(report: &Report, violation: &Violation, line: usize) {
    let executed = report.execution_times()[line - 1];
    let began_just_before = (0.0..COINCIDENT).contains(&(executed - violation.start));
    if began_just_before && violation.line == Some(line - 1) {
        return;
    }
    assert_eq!(violation.line, Some(line), "{violation:?}");
}

fn assert_craft_agrees_with_model(steps: &[Step]) {
    let mut report = fly_steps(steps);
    report.assert_punctual();
    report.violations = round_to_the_model(report.violations);

    let predictions = predict_violations(steps);
    let predicted_rules: Vec<&str> = predictions
        .iter()
        .map(|prediction| prediction.rule)
        .collect();
    assert_eq!(report.broken_rules(), predicted_rules);
    for (violation, prediction) in report.violations.iter().zip(predictions) {
        assert_soon_after(violation.start, prediction.start.into());
        assert_soon_after(violation.end, prediction.end.into());
        assert_blames(&report, violation, prediction.line);
    }
}

fn any_step() -> impl Strategy<Value = Step> {
    const MODES: [RecorderMode; 3] = [
        RecorderMode::Stop,
        RecorderMode::Record,
        RecorderMode::Playback,
    ];
    let power = (0..LOADS.len(), prop::bool::weighted(0.8))
        .prop_map(|(load, is_on)| Command::Power { load, is_on });
    let slew = (10..35, 0..20).prop_map(|(cone, clock)| Command::Slew(Angles { cone, clock }));
    let expose = (1..8).prop_map(|seconds| Command::Expose { seconds });
    let recorder = prop::sample::select(&MODES).prop_map(Command::Recorder);
    let fill = prop::sample::select(&["HLM1A", "LLM2A", "LLM1B"])
        .prop_map(|computer| Command::Fill { computer });
    let command = prop_oneof![
        12 => power,
        3 => slew,
        3 => expose,
        7 => recorder,
        1 => Just(Command::Safe),
        1 => fill,
    ];
    (1..8, command).prop_map(|(delay, command)| Step { delay, command })
}

proptest! {
    #![proptest_config(Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(1802),
        failure_persistence: None,
        max_shrink_iters: 100,
        ..Config::default()
    })]

    #[test]
    fn the_craft_agrees_with_the_model(steps in prop::collection::vec(any_step(), 30..70)) {
        assert_craft_agrees_with_model(&steps);
    }
}
