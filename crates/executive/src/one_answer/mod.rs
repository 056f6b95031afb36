//! Tests that a craft has *one answer*: its run comes out the same however the host carries it out.
//!
//! Random crafts must run as the reference scheduler runs them, whatever the threads, slice,
//! schedule and engine, with or without monitors and pauses, and across a save and restore. Set
//! `FLATSAT_CRAFTS=10000` to try more of them.
//!
//! The *reference scheduler* is a simple one that exists only for tests. The *slice* is the longest
//! time for which groups of elements, called *cells*, run apart. The *engine* interprets or
//! translates flight code. A craft's *phases* are scripts that run it, and its *digest* is a hash
//! of its whole state.

mod generator;
pub mod random;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use flatsat_kernel::{self as kernel, Engine, Machine, Schedule, State};
use parking_lot::Mutex;

use self::generator::RandomCraft;
use self::random::Random;
use crate::{Console, Environment, Notice, Settings, Simulation};

const DEFAULT_CRAFT_COUNT: u64 = 100;

/// If the crafts printed less than this on average, the generator would be making crafts in which
/// too little happens for the comparison to mean anything.
const MIN_LINES_PER_CRAFT: u64 = 30;

/// The functions that a craft's phases call. Both go on after a halt, and print the time and the
/// digest at every stop. `PAUSE` is replaced by the longest time to run without a stop. Stepping
/// gives up after 20,000 ns.
const PHASE_FUNCTIONS: &str = r#"
fn show() { print(`${now()} ${digest()}`); }

fn run_through_halts(duration) {
    let end = now() + duration;
    while now() < end {
        run_until(min(end, now() + PAUSE));
        show();
    }
}

fn step_through_halts(cpu, count) {
    let goal = peek(`${cpu}.instructions`) + count;
    let end = now() + 20000;
    while peek(`${cpu}.instructions`) < goal && now() < end {
        try {
            step(cpu, goal - peek(`${cpu}.instructions`), end - now());
        } catch (error) {
            if now() < end {
                // The step was refused at once, so the processor must indeed never go on.
                let before = peek(`${cpu}.instructions`);
                run_through_halts(end - now());
                if peek(`${cpu}.instructions`) != before { throw error; }
            }
        }
        show();
    }
}
"#;

/// A time between pauses that is longer than any run.
const NO_PAUSE: u64 = 1 << 40;

/// A console that keeps every line and notice.
#[derive(Default)]
struct Transcript(Mutex<Vec<String>>);

impl Console for Transcript {
    fn print(&self, line: &str) {
        self.0.lock().push(line.into());
    }

    fn notice(&self, notice: Notice) {
        self.print(&format!("{:?} {notice}", notice.policy));
    }
}

/// One simulation of a random craft.
struct Run {
    seed: u64,
    simulation: Simulation,
    transcript: Arc<Transcript>,
}

impl Run {
    fn new(craft: &RandomCraft, machine: kernel::Settings) -> Self {
        let transcript = Arc::<Transcript>::default();
        let settings = Settings {
            machine,
            parameters: BTreeMap::new(),
            environment: Environment::new(transcript.clone()),
        };
        let mut run = Self {
            seed: machine.seed,
            simulation: Simulation::new(settings, |_| {}),
            transcript,
        };
        run.run_script(&craft.wiring, NO_PAUSE);
        run
    }

    /// Builds the craft for the interpreter and the reference scheduler.
    fn reference(craft: &RandomCraft, seed: u64) -> Self {
        let settings = kernel::Settings {
            seed,
            engine: Engine::Interpreter,
            ..kernel::Settings::default()
        };
        let mut run = Self::new(craft, settings);
        run.simulation.craft.uses_reference_scheduler = true;
        run
    }

    /// Builds the craft with a random number of threads, slice, engine and schedule.
    fn varied(craft: &RandomCraft, seed: u64, random: &mut Random) -> Self {
        let settings = kernel::Settings {
            seed,
            slice: random.pick(&[None, None, Some(1), Some(1_000), Some(7_777), Some(50_000)]),
            threads: 1 + random.below(3),
            // `Eager` is the translator, set to translate code as soon as it is seen.
            engine: random.pick(&[Engine::Interpreter, Engine::Translator, Engine::Eager]),
            // The threads are used even for work that one would do faster.
            always_use_threads: true,
        };
        let mut run = Self::new(craft, settings);
        let machine = &mut run.simulation.craft.machine;
        let schedule = random_schedule(machine, random);
        machine.schedule(schedule, None).unwrap();
        run
    }

    fn run_script(&mut self, script: &str, pause: u64) {
        let functions = PHASE_FUNCTIONS.replace("PAUSE", &pause.to_string());
        let source = [script, &functions].concat();
        if let Err(error) = self.simulation.run_source(Path::new("craft"), &source) {
            panic!("craft {}: {error}\n{source}", self.seed);
        }
    }

    /// Runs all of the craft's phases with their monitors, and returns what was printed.
    fn run_with_monitors(&mut self, craft: &RandomCraft) -> Vec<String> {
        for (monitors, phase) in craft.monitors.iter().zip(&craft.phases) {
            self.run_script(&format!("{monitors}{phase}"), NO_PAUSE);
        }
        self.transcript.0.lock().clone()
    }

    fn digest(&self) -> String {
        self.simulation.craft.machine.digest().unwrap()
    }

    fn save(&self) -> Vec<u8> {
        let state = self.simulation.craft.machine.state().unwrap();
        let mut bytes = Vec::new();
        ciborium::into_writer(&state, &mut bytes).unwrap();
        bytes
    }

    fn restore(&mut self, bytes: &[u8]) {
        let state: State = ciborium::from_reader(bytes).unwrap();
        self.simulation.craft.machine.set_state(&state).unwrap();
    }
}

/// Returns a random *schedule*, which says which cells may run at once. It is a tree of serial and
/// parallel lists that names about three cells in four, each by one of its elements.
fn random_schedule(machine: &mut Machine, random: &mut Random) -> Schedule {
    let cell_of_each_element = machine.cells();
    let names = machine
        .elements()
        .iter()
        .map(|element| element.name.clone());
    let name_by_cell: BTreeMap<_, _> = cell_of_each_element.into_iter().zip(names).collect();
    let mut lists = Vec::new();
    for name in name_by_cell.into_values() {
        let is_left_out = random.one_in(4);
        if !is_left_out {
            lists.push(Schedule::Name(name));
        }
    }

    while lists.len() > 1 {
        let pair = vec![random.take(&mut lists), random.take(&mut lists)];
        lists.push(if random.one_in(3) {
            Schedule::Serial(pair)
        } else {
            Schedule::Parallel(pair)
        });
    }
    Schedule::Parallel(lists)
}

/// Compares two transcripts, and shows only the lines around the first difference.
fn assert_same_transcript(actual: &[String], expected: &[String], seed: u64) {
    let pairs = actual.iter().zip(expected);
    let equal_lines = pairs.take_while(|(left, right)| left == right).count();
    let excerpt = |lines: &[String]| -> Vec<String> {
        let from_difference = lines.iter().skip(equal_lines.saturating_sub(2));
        from_difference.take(6).cloned().collect()
    };
    assert_eq!(
        excerpt(actual),
        excerpt(expected),
        "craft {seed} differs at line {equal_lines}"
    );
}

/// Checks that the craft ends with `digest` when it runs with pauses and without monitors, and
/// when another simulation takes over from a state that was saved on the way.
fn check_pauses_and_restore(craft: &RandomCraft, seed: u64, random: &mut Random, digest: &str) {
    let mut paused = Run::varied(craft, seed, random);
    let phases_before_save = 1 + random.below(craft.phases.len() - 1);
    let (before_save, after_save) = craft.phases.split_at(phases_before_save);
    let pause = random.pick(&[3_125, 9_999, NO_PAUSE]);

    paused.run_script(&before_save.concat(), pause);
    let saved = paused.save();
    paused.run_script(&after_save.concat(), pause);
    assert_eq!(
        paused.digest(),
        digest,
        "craft {seed}, with pauses and no monitors"
    );

    let mut restored = Run::varied(craft, seed, random);
    restored.restore(&saved);
    restored.run_script(&after_save.concat(), NO_PAUSE);
    assert_eq!(restored.digest(), digest, "craft {seed}, restored");
}

/// Checks one craft, and returns the number of lines that it printed.
fn check_craft(seed: u64) -> usize {
    let craft = RandomCraft::new(seed);
    let mut random = Random::new(!seed);
    let mut reference = Run::reference(&craft, seed);
    let expected = reference.run_with_monitors(&craft);

    for _ in 0..2 {
        let actual = Run::varied(&craft, seed, &mut random).run_with_monitors(&craft);
        assert_same_transcript(&actual, &expected, seed);
    }
    check_pauses_and_restore(&craft, seed, &mut random, &reference.digest());
    expected.len()
}

#[test]
fn random_crafts_have_one_answer() {
    let craft_count = match std::env::var("FLATSAT_CRAFTS") {
        Ok(count) => count.parse().unwrap(),
        Err(_) => DEFAULT_CRAFT_COUNT,
    };
    let line_count: usize = (0..craft_count).map(check_craft).sum();
    assert!(
        line_count as u64 > MIN_LINES_PER_CRAFT * craft_count,
        "the crafts are too quiet to prove much: {line_count} lines"
    );
}
