//! One answer: random crafts run as the plain scheduler runs them, whatever the threads, slice and schedule, the
//! monitors and pauses, or a save and restore. `FLATSAT_CRAFTS=10000` tries more of them.

mod craft;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use self::craft::{Craft, Dice};
use super::{Console, Environment, Notice, Settings, Simulation};
use flatsat_kernel::{self as kernel, Engine, Schedule, State};

const CRAFTS: u64 = 100;

/// Both functions go on after a halt, and show where it left the craft.
const DRIVER: &str = r#"
fn show() { print(`${now()} ${digest()}`); }
fn fly(length) {
    let end = now() + length;
    while now() < end { run_until(min(end, now() + PAUSE)); show(); }
}
fn steps(cpu, count) {
    let goal = peek(`${cpu}.instructions`) + count;
    let end = now() + 20000;
    while peek(`${cpu}.instructions`) < goal && now() < end {
        try { step(cpu, goal - peek(`${cpu}.instructions`), end - now()); } catch (error) { if now() < end { throw error; } }
        show();
    }
}
"#;

const NO_PAUSE: u64 = 1 << 40;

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

struct Run {
    seed: u64,
    simulation: Simulation,
    transcript: Arc<Transcript>,
}

impl Run {
    fn new(craft: &Craft, machine: kernel::Settings) -> Self {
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
        run.script(&craft.wiring, NO_PAUSE);
        run
    }

    /// With random threads, slice and schedule.
    fn varied(craft: &Craft, seed: u64, dice: &mut Dice) -> Self {
        let slice = dice.pick(&[None, None, Some(1), Some(1_000), Some(7_777), Some(50_000)]);
        let (threads, engine) = (
            1 + dice.below(3),
            dice.pick(&[Engine::Interpreter, Engine::Translator, Engine::Eager]),
        );
        let mut run = Self::new(
            craft,
            kernel::Settings {
                threads,
                slice,
                seed,
                engine,
                share_every_round: true,
            },
        );
        let craft = &mut run.simulation.craft;
        let names = craft
            .machine
            .elements()
            .iter()
            .map(|element| Schedule::Name(element.name.clone()));
        let one_for_each_cell: BTreeMap<_, _> =
            craft.machine.cells().into_iter().zip(names).collect();
        let mut lists: Vec<_> = one_for_each_cell
            .into_values()
            .filter(|_| !dice.one_in(4))
            .collect();
        while lists.len() > 1 {
            let pair = [(); 2]
                .map(|()| lists.swap_remove(dice.below(lists.len())))
                .into();
            lists.push(if dice.one_in(3) {
                Schedule::Serial(pair)
            } else {
                Schedule::Parallel(pair)
            });
        }
        craft
            .machine
            .schedule(Schedule::Parallel(lists), None)
            .unwrap();
        run
    }

    fn script(&mut self, source: &str, pause: u64) {
        let source = [source, &DRIVER.replace("PAUSE", &pause.to_string())].concat();
        if let Err(error) = self.simulation.run_source(Path::new("craft"), &source) {
            panic!("craft {}: {error}\n{source}", self.seed);
        }
    }

    fn watched(mut self, craft: &Craft) -> Self {
        for (monitors, act) in craft.monitors.iter().zip(&craft.acts) {
            self.script(&format!("{monitors}{act}"), NO_PAUSE);
        }
        self
    }

    fn digest(&self) -> String {
        self.simulation.craft.machine.digest().unwrap()
    }
}

fn check(seed: u64) -> usize {
    let (craft, dice) = (&Craft::new(seed), &mut Dice::new(!seed));
    let mut plain = Run::new(
        craft,
        kernel::Settings {
            seed,
            engine: Engine::Interpreter,
            ..kernel::Settings::default()
        },
    );
    plain.simulation.craft.uses_reference_scheduler = true;
    let plain = plain.watched(craft);
    let expected = plain.transcript.0.lock();

    for _ in 0..2 {
        let transcript = Run::varied(craft, seed, dice).watched(craft).transcript;
        let lines = transcript.0.lock();
        let same = lines
            .iter()
            .zip(&*expected)
            .take_while(|(a, b)| a == b)
            .count();
        let around = |lines: &[String]| {
            lines
                .iter()
                .skip(same.saturating_sub(2))
                .take(6)
                .cloned()
                .collect::<Vec<_>>()
        };
        assert_eq!(
            around(&lines),
            around(&expected),
            "craft {seed} differs at line {same}"
        );
    }

    let (mut paused, saved_after) = (
        Run::varied(craft, seed, dice),
        1 + dice.below(craft.acts.len() - 1),
    );
    let (before, after) = craft.acts.split_at(saved_after);
    let pause = dice.pick(&[3_125, 9_999, NO_PAUSE]);
    paused.script(&before.concat(), pause);
    let mut saved = Vec::new();
    ciborium::into_writer(
        &paused.simulation.craft.machine.state().unwrap(),
        &mut saved,
    )
    .unwrap();
    paused.script(&after.concat(), pause);
    assert_eq!(
        paused.digest(),
        plain.digest(),
        "craft {seed}, with pauses and no monitors"
    );

    let (mut restored, state): (_, State) = (
        Run::varied(craft, seed, dice),
        ciborium::from_reader(&*saved).unwrap(),
    );
    restored.simulation.craft.machine.set_state(&state).unwrap();
    restored.script(&after.concat(), NO_PAUSE);
    assert_eq!(restored.digest(), plain.digest(), "craft {seed}, restored");
    expected.len()
}

#[test]
fn random_crafts_have_one_answer() {
    let crafts = std::env::var("FLATSAT_CRAFTS").map_or(CRAFTS, |count| count.parse().unwrap());
    let lines: usize = (0..crafts).map(check).sum();
    assert!(
        lines as u64 > 30 * crafts,
        "the crafts are too quiet to prove much: {lines} lines"
    );
}
