//! Tests that two simulations in one process share nothing, that a Rust function can tell what sort
//! of script code has called it, and that an error carries its cause apart from its text.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use flatsat_base::time::{NEVER, Nanos, SECOND};
use flatsat_base::{ErrorCause, Result};
use flatsat_kernel::{Kind, Registry, Stats};
use parking_lot::Mutex;

use crate::{
    Caller, Console, CosimPeers, Environment, Notice, Recordings, Settings, Simulation, checkpoint,
    current_caller, throwing,
};

/// A console that keeps what is printed.
#[derive(Default)]
struct Transcript {
    lines: Mutex<Vec<String>>,
}

impl Console for Transcript {
    fn print(&self, line: &str) {
        self.lines.lock().push(line.into());
    }

    fn notice(&self, notice: Notice) {
        self.print(&notice.to_string());
    }
}

/// Stands in for co-simulated programs, and counts how often it is asked to exchange data.
#[derive(Default)]
struct CountingPeers {
    exchanges: AtomicUsize,
}

impl CosimPeers for CountingPeers {
    fn exchange(&self, _: &mut Simulation) -> Result<Nanos> {
        self.exchanges.fetch_add(1, Ordering::Relaxed);
        Ok(NEVER)
    }
}

fn plain_environment() -> Environment {
    Environment::new(Arc::new(Transcript::default()))
}

fn simulation_in(environment: Environment) -> Simulation {
    Simulation::new(Settings::new(environment), |_| {})
}

fn run(simulation: &mut Simulation, script: &str) -> Result<()> {
    simulation.run_source(Path::new("test.rhai"), script)
}

fn error_of(simulation: &mut Simulation, script: &str) -> String {
    run(simulation, script).unwrap_err().to_string()
}

/// The built-in kinds, and the kind `ram` again under the name `custom_ram`.
fn kinds_with_custom_ram() -> Registry {
    let mut kinds = flatsat_elements::built_in_kinds();
    let mut custom: Kind = kinds.kind("ram").unwrap().clone();
    custom.name = "custom_ram".into();
    kinds.register(custom).unwrap();
    kinds
}

const CREATE_RAM: &str = r#"create("ram", "ram", #{ size: 16, width: 8 });"#;
const CREATE_CUSTOM_RAM: &str = r#"create("custom_ram", "ram", #{ size: 16, width: 8 });"#;

#[test]
fn a_kind_belongs_only_to_the_simulation_that_was_given_it() {
    let mut extended = simulation_in(Environment {
        kinds: kinds_with_custom_ram(),
        ..plain_environment()
    });
    let mut plain = simulation_in(plain_environment());

    run(&mut extended, CREATE_CUSTOM_RAM).unwrap();
    assert!(error_of(&mut plain, CREATE_CUSTOM_RAM).contains("unknown kind `custom_ram`"));

    let saved = checkpoint::to_bytes(&mut extended).unwrap();
    checkpoint::restore_from_bytes(&mut extended, &saved).unwrap();
    assert_eq!(extended.craft.machine.elements()[0].kind, "custom_ram");
    assert!(checkpoint::restore_from_bytes(&mut plain, &saved).is_err());
}

#[test]
fn a_scripted_kind_does_not_leak_through_a_shared_environment() {
    let environment = plain_environment();
    let mut first = simulation_in(environment.clone());
    let mut second = simulation_in(environment);

    run(
        &mut first,
        r#"define_element("lamp", #{}); create("lamp", "lamp");"#,
    )
    .unwrap();

    assert!(error_of(&mut second, r#"create("lamp", "lamp");"#).contains("unknown kind `lamp`"));
}

#[test]
fn peers_and_recordings_belong_only_to_the_simulation_that_was_given_them() {
    let peers = Arc::new(CountingPeers::default());
    Recordings::during(&Registry::default(), None, |recordings| {
        let mut linked = simulation_in(Environment {
            peers: Some(peers.clone()),
            recordings: Some(recordings),
            ..plain_environment()
        });
        let mut alone = simulation_in(plain_environment());

        run(&mut alone, r#"run_for("1 s");"#)?;
        assert_eq!(peers.exchanges.load(Ordering::Relaxed), 0);
        run(&mut linked, r#"run_for("1 s");"#)?;
        assert_eq!(peers.exchanges.load(Ordering::Relaxed), 1);

        let record_nothing = r#"record_bus([], "unused.c10");"#;
        assert!(error_of(&mut alone, record_nothing).contains("makes no recordings"));
        assert!(error_of(&mut linked, record_nothing).contains("needs at least one bus"));
        Ok(())
    })
    .unwrap();
}

/// A processor whose program is one instruction, a branch to itself. 0x30 is the 1802's `BR`, and
/// the zero after it is the target.
const CREATE_COMPUTER: &str = r#"
    create("cdp1802", "cpu");
    create("ram", "ram", #{ size: 256, width: 8 });
    splice("cpu.memory", "ram.bus");
    poke("ram.data[0]", 0x30);
"#;

/// Runs a computer for a short time in a new simulation, and gives the work of its machine.
fn work_of_short_run(environment: &Environment) -> Stats {
    let mut simulation = simulation_in(environment.clone());
    run(&mut simulation, CREATE_COMPUTER).unwrap();
    run(&mut simulation, r#"run_for("1 ms");"#).unwrap();
    let work = simulation.craft.machine.stats();
    assert_ne!(work, Stats::default());
    work
}

#[test]
fn the_statistics_of_two_simulations_are_separate() {
    let first_environment = plain_environment();
    let second_environment = plain_environment();

    let first_work = work_of_short_run(&first_environment);
    assert_eq!(second_environment.resources.total_stats(), Stats::default());

    let second_work = work_of_short_run(&second_environment);
    assert_eq!(first_environment.resources.total_stats(), first_work);
    assert_eq!(second_environment.resources.total_stats(), second_work);
}

#[test]
fn an_environment_adds_up_the_work_of_its_simulations_and_of_their_restored_crafts() {
    let environment = plain_environment();
    let mut expected_total = work_of_short_run(&environment);

    let mut simulation = simulation_in(environment.clone());
    run(&mut simulation, CREATE_COMPUTER).unwrap();
    let saved = checkpoint::to_bytes(&mut simulation).unwrap();
    checkpoint::restore_from_bytes(&mut simulation, &saved).unwrap();
    run(&mut simulation, r#"run_for("1 ms");"#).unwrap();
    let restored_work = simulation.craft.machine.stats();
    assert_ne!(restored_work, Stats::default());

    expected_total += restored_work;
    assert_eq!(environment.resources.total_stats(), expected_total);
}

#[test]
fn a_simulation_can_run_inside_a_script_function_of_another() {
    let inner_transcript = Arc::new(Transcript::default());
    let inner_environment = Environment::new(inner_transcript.clone());
    let inner_calls = inner_environment.script_calls.clone();
    let inner = Mutex::new(simulation_in(inner_environment));

    let outer_transcript = Arc::new(Transcript::default());
    let outer_environment = Environment::new(outer_transcript.clone());
    let outer_calls = outer_environment.script_calls.clone();
    let mut outer = Simulation::new(Settings::new(outer_environment), |engine| {
        engine.register_fn("run_inner", move |script: &str| {
            throwing(|| run(&mut inner.lock(), script))
        });
    });

    let script = r#"
        every("1 s", || { run_inner(`run_for("5 s"); print(now());`); print(now()); });
        run_for("2.5 s");
    "#;
    run(&mut outer, script).unwrap();

    // The outer event is called at 1 s and 2 s, and runs the inner craft for 5 s each time.
    let printed = |seconds: [Nanos; 2]| seconds.map(|seconds| (seconds * SECOND).to_string());
    assert_eq!(*outer_transcript.lines.lock(), printed([1, 2]));
    assert_eq!(*inner_transcript.lines.lock(), printed([5, 10]));
    // Only calls of events, monitors and the like are counted, and the inner craft has none.
    assert_eq!(outer_calls.load(Ordering::Relaxed), 2);
    assert_eq!(inner_calls.load(Ordering::Relaxed), 0);
}

#[test]
fn a_script_function_is_told_who_calls_it() {
    let callers = Arc::new(Mutex::new(Vec::new()));
    let noted = callers.clone();
    let mut simulation = Simulation::new(Settings::new(plain_environment()), |engine| {
        engine.register_fn("note_caller", move || {
            throwing(|| current_caller().map(|caller| noted.lock().push(caller)))
        });
    });
    run(&mut simulation, CREATE_RAM).unwrap();

    let script = r#"
        note_caller();
        define_element("probe", #{ start: || note_caller() });
        create("probe", "probe");
        on_change("ram.data[0]", |value| note_caller());
        at("1 s", || { note_caller(); poke("ram.data[0]", 1); });
        run_for("2 s");
    "#;
    run(&mut simulation, script).unwrap();

    let expected = [
        Caller::Script,
        Caller::Element,
        Caller::Event,
        Caller::Monitor,
    ];
    assert_eq!(*callers.lock(), expected);
}

#[test]
fn a_script_that_asks_for_too_much_memory_fails_with_that_cause() {
    let mut simulation = simulation_in(plain_environment());

    let too_large = run(&mut simulation, "blob(1 << 40);").unwrap_err();
    let same_words = run(
        &mut simulation,
        &format!("throw {:?};", too_large.to_string()),
    )
    .unwrap_err();

    assert!(too_large.has_cause(ErrorCause::OutOfMemory));
    assert!(!same_words.has_cause(ErrorCause::OutOfMemory));
}

#[test]
fn of_equally_near_functions_the_first_in_the_alphabet_is_suggested() {
    let mut simulation = Simulation::new(Settings::new(plain_environment()), |engine| {
        for letter in 'a'..='y' {
            engine.register_fn(format!("sensor_{letter}"), || {});
        }
    });
    let error = error_of(&mut simulation, "sensor_z();");
    assert!(error.ends_with("did you mean `sensor_a`?"), "{error}");
}

#[test]
fn what_an_element_prints_before_it_fails_between_runs_is_shown() {
    for (function, cause) in [
        ("start", "run_for(1)"),
        ("start", r#"poke("device.n", 1)"#),
        ("poked", r#"poke("device.n", 1)"#),
        ("reset", r#"reset("device")"#),
    ] {
        let transcript = Arc::new(Transcript::default());
        let mut simulation = simulation_in(Environment::new(transcript.clone()));
        let script = format!(
            r#"define_element("device", #{{
                variables: #{{ n: 0 }},
                {function}: || {{ print("last words"); throw "broken"; }},
            }});
            create("device", "device");
            {cause};"#
        );
        assert!(error_of(&mut simulation, &script).ends_with("broken"));
        assert_eq!(*transcript.lines.lock(), ["last words"], "{script}");
    }
}
