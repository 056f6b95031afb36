//! The kernel through its public face, with kinds of the test's own.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use flatsat::Result;
use flatsat::kernel::{
    Blueprint, Context, Data, Element, Kind, Machine, Message, Port, PortId, PortType, Registry,
    Schedule, Settings, SpliceOptions,
};

/// Where elements wait for each other.
#[derive(Default)]
struct Room {
    /// How many are inside, and whether two ever were.
    state: Mutex<(usize, bool)>,
    entered: Condvar,
    patience: Duration,
}

/// Enters the room at 1 us, if it has one, and passes on each pulse though it promised to send only on its timer.
#[derive(Clone)]
struct Visitor(Option<Arc<Room>>);

impl Element for Visitor {
    fn start(&mut self, cx: &mut Context) {
        if self.0.is_some() {
            cx.wake_at(1_000);
        }
    }

    fn receive(&mut self, _: PortId, message: Message, cx: &mut Context) {
        cx.send(1, message);
    }

    fn wake(&mut self, _: &mut Context) {
        let room = self.0.as_ref().unwrap();
        let mut state = room.state.lock().unwrap();
        *state = (state.0 + 1, state.1 || state.0 > 0);
        room.entered.notify_all();
        room.entered
            .wait_timeout_while(state, room.patience, |(_, met)| !*met)
            .unwrap()
            .0
            .0 -= 1;
    }

    fn state(&self, _: u64) -> Result<Data> {
        Ok(Data::Null)
    }

    fn set_state(&mut self, _: &Data) -> Result<()> {
        Ok(())
    }
}

/// A machine of four threads, with visitors `a`, `b` and `c`.
fn machine(mut registry: Registry, room: Option<Arc<Room>>) -> Machine {
    let visitor = Kind::new("visitor", "", move |_| {
        let ports = [
            Port::input("in", PortType::Pulse, ""),
            Port::output("out", PortType::Pulse, "").sends_on_timer(),
        ];
        Ok(Blueprint::new(Visitor(room.clone())).ports(ports).timer())
    });
    registry.register(visitor).unwrap();
    let mut settings = Settings::default();
    (settings.threads, settings.share_every_round) = (4, true);
    let mut machine = Machine::new(registry, settings);
    for name in ["a", "b", "c"] {
        machine.create("visitor", name, Default::default()).unwrap();
    }
    machine
}

fn names(names: &[&str]) -> Vec<Schedule> {
    names
        .iter()
        .map(|&name| Schedule::Name(name.into()))
        .collect()
}

fn any_meet(schedule: Schedule, patience: Duration) -> bool {
    let room = Arc::new(Room {
        patience,
        ..Room::default()
    });
    let mut machine = machine(Registry::default(), Some(room.clone()));
    machine.schedule(schedule, None).unwrap();
    machine.run_until(2_000, &mut Vec::new()).unwrap();
    room.state.lock().unwrap().1
}

#[test]
fn a_serial_lists_members_never_run_at_once() {
    assert!(!any_meet(
        Schedule::Serial(names(&["a", "b", "c"])),
        Duration::from_millis(200)
    ));
}

#[test]
fn a_parallel_lists_members_can_run_at_once() {
    let patience = Duration::from_secs(60);
    assert!(any_meet(
        Schedule::Parallel(names(&["a", "b", "c"])),
        patience
    ));
    assert!(any_meet(
        Schedule::Serial(vec![
            Schedule::Parallel(names(&["a", "b"])),
            Schedule::Name("c".into())
        ]),
        patience
    ));
}

#[test]
fn a_schedule_that_splits_a_cell_is_refused() {
    let mut machine = machine(Registry::default(), None);
    machine
        .splice("a.out", "b.in", SpliceOptions::default())
        .unwrap();
    let error = machine
        .schedule(Schedule::Parallel(names(&["a", "b"])), None)
        .unwrap_err()
        .to_string();
    assert!(error.contains("`a` and `b`"), "{error}");

    machine
        .schedule(Schedule::Parallel(names(&["a", "c"])), None)
        .unwrap();
    machine
        .splice("b.out", "c.in", SpliceOptions::default())
        .unwrap();
    assert!(
        machine
            .run_until(1, &mut Vec::new())
            .unwrap_err()
            .to_string()
            .contains("one cell")
    );
}

#[test]
fn a_broken_promise_is_reported() {
    let mut machine = machine(flatsat::built_in_kinds(), None);
    let mut crossing = SpliceOptions::default();
    crossing.latency = Some(10);
    for (clock, input, options) in [
        ("first", "a.in", crossing),
        ("second", "b.in", SpliceOptions::default()),
    ] {
        machine
            .create(
                "clock",
                clock,
                [("period".into(), "1 us".into())].into_iter().collect(),
            )
            .unwrap();
        machine
            .splice(&format!("{clock}.tick"), input, options)
            .unwrap();
    }
    machine.splice("a.out", "b.in", crossing).unwrap();
    let error = machine
        .run_until(100_000, &mut Vec::new())
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("`a` sent sooner than its port promised"),
        "{error}"
    );
}
