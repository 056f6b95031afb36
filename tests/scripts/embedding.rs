//! The kernel through its public API, with kinds of element that the tests define: what a schedule
//! lets run at once, and what happens when a port breaks its promise.
//!
//! A *splice* connects two ports, either directly or with a latency. A port's *promise* says when
//! it may send, such as only on its element's timer. The kernel relies on that to let other
//! elements run ahead. A *schedule* says which elements run one after another, and which may run in
//! parallel.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use flatsat::Result;
use flatsat::kernel::{
    Blueprint, Context, Data, Element, Kind, Machine, Message, Port, PortId, PortType, Registry,
    Schedule, Settings, SpliceOptions,
};

/// Finds out whether two elements ever run at the same time, by having each wait for another.
#[derive(Default)]
struct OverlapDetector {
    state: Mutex<Overlap>,
    changed: Condvar,
    /// The host time for which an element waits.
    timeout: Duration,
}

#[derive(Default)]
struct Overlap {
    waiting_count: usize,
    has_occurred: bool,
}

impl OverlapDetector {
    fn wait_for_another(&self) {
        let mut state = self.state.lock().unwrap();
        if state.waiting_count > 0 {
            state.has_occurred = true;
        }
        state.waiting_count += 1;
        self.changed.notify_all();
        let (mut state, _) = self
            .changed
            .wait_timeout_while(state, self.timeout, |state| !state.has_occurred)
            .unwrap();
        state.waiting_count -= 1;
    }
}

const OUTPUT: PortId = 1;

/// An element that passes on each pulse at once, although its output port has promised to send only
/// on its timer. If it has a detector, it wakes at 1 us and waits in the detector for another
/// relay.
#[derive(Clone)]
struct Relay {
    detector: Option<Arc<OverlapDetector>>,
}

impl Element for Relay {
    fn start(&mut self, cx: &mut Context) {
        if self.detector.is_some() {
            cx.wake_at(1_000);
        }
    }

    fn receive(&mut self, _: PortId, message: Message, cx: &mut Context) {
        cx.send(OUTPUT, message);
    }

    fn wake(&mut self, _: &mut Context) {
        if let Some(detector) = &self.detector {
            detector.wait_for_another();
        }
    }

    fn state(&self, _: u64) -> Result<Data> {
        Ok(Data::Null)
    }

    fn set_state(&mut self, _: &Data) -> Result<()> {
        Ok(())
    }
}

/// A machine with the relays `first`, `second` and `third`. If they have a detector, it has four
/// threads. Otherwise it has one, so that the elements always run in the same order.
fn three_relays(mut registry: Registry, detector: Option<Arc<OverlapDetector>>) -> Machine {
    let threads = if detector.is_some() { 4 } else { 1 };
    let relay_kind = Kind::new("relay", "", move |_| {
        let ports = [
            Port::input("in", PortType::Pulse, ""),
            Port::output("out", PortType::Pulse, "").sends_on_timer(),
        ];
        let relay = Relay {
            detector: detector.clone(),
        };
        Ok(Blueprint::new(relay).ports(ports).timer())
    });
    registry.register(relay_kind).unwrap();
    let settings = Settings {
        threads,
        // Several threads are used even where one would be faster.
        always_use_threads: true,
        ..Settings::default()
    };
    let mut machine = Machine::new(registry, settings);
    for name in ["first", "second", "third"] {
        machine.create("relay", name, Default::default()).unwrap();
    }
    machine
}

fn by_name(names: &[&str]) -> Vec<Schedule> {
    names
        .iter()
        .map(|&name| Schedule::Name(name.into()))
        .collect()
}

/// Whether any two relays run at once under `schedule`, if each waits up to `timeout` for another.
fn relays_overlap(schedule: Schedule, timeout: Duration) -> bool {
    let detector = Arc::new(OverlapDetector {
        timeout,
        ..OverlapDetector::default()
    });
    let mut machine = three_relays(Registry::default(), Some(detector.clone()));
    machine.schedule(schedule, None).unwrap();
    machine.run_until(2_000, &mut Vec::new()).unwrap();
    detector.state.lock().unwrap().has_occurred
}

#[test]
fn the_members_of_a_serial_list_never_run_at_once() {
    let serial = Schedule::Serial(by_name(&["first", "second", "third"]));
    assert!(!relays_overlap(serial, Duration::from_millis(200)));
}

#[test]
fn the_members_of_a_parallel_list_can_run_at_once() {
    // A relay waits for the whole timeout only if no other runs beside it, and then the test fails.
    let timeout = Duration::from_secs(60);
    let parallel = Schedule::Parallel(by_name(&["first", "second", "third"]));
    assert!(relays_overlap(parallel, timeout));
    let nested = Schedule::Serial(vec![
        Schedule::Parallel(by_name(&["first", "second"])),
        Schedule::Name("third".into()),
    ]);
    assert!(relays_overlap(nested, timeout));
}

/// Elements that a direct splice joins form one cell, which only one thread can run.
#[test]
fn a_schedule_that_splits_a_cell_is_refused() {
    let mut machine = three_relays(Registry::default(), None);
    machine
        .splice("first.out", "second.in", SpliceOptions::default())
        .unwrap();
    let splitting = Schedule::Parallel(by_name(&["first", "second"]));
    let error = machine.schedule(splitting, None).unwrap_err().to_string();
    assert!(error.contains("`first` and `second`"), "{error}");

    // A schedule that was sound is refused at the next run if a later splice joins its branches.
    let sound = Schedule::Parallel(by_name(&["first", "third"]));
    machine.schedule(sound, None).unwrap();
    machine
        .splice("second.out", "third.in", SpliceOptions::default())
        .unwrap();
    let error = machine
        .run_until(1, &mut Vec::new())
        .unwrap_err()
        .to_string();
    assert!(error.contains("one cell"), "{error}");
}

/// The first relay's output promises to send only on its timer, which is never set. Relying on
/// that, the second relay runs ahead with its own clock. The first then sends a pulse after all.
#[test]
fn a_broken_promise_is_reported() {
    let mut machine = three_relays(flatsat::built_in_kinds(), None);
    let direct = SpliceOptions::default();
    // A latency, here of 10 ns, lets the two ends of a splice run apart.
    let crossing = SpliceOptions {
        latency: Some(10),
        ..direct
    };
    for (relay, options) in [("first", crossing), ("second", direct)] {
        let clock = format!("{relay}_clock");
        let clock_options = [("period".into(), "1 us".into())].into_iter().collect();
        machine.create("clock", &clock, clock_options).unwrap();
        machine
            .splice(&format!("{clock}.tick"), &format!("{relay}.in"), options)
            .unwrap();
    }
    machine.splice("first.out", "second.in", crossing).unwrap();
    let error = machine
        .run_until(100_000, &mut Vec::new())
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("`first` sent sooner than its port promised"),
        "{error}"
    );
}
