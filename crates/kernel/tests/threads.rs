//! Runs random networks of elements on several threads, and compares them with a run on one.
//!
//! Each element is a *station*. It sends on its timer, answers some of the messages that it gets,
//! and mixes the instant and the value of every message into its state. So any message that comes
//! late, or out of order, changes the craft's *digest*, which is the hash of its whole state.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use flatsat_kernel::time::{MICROSECOND, MILLISECOND, Nanos};
use flatsat_kernel::{
    Blueprint, Context, Data, Element, Kind, Machine, Message, Port, PortId, PortType, Registry,
    Result, Schedule, Settings, SpliceOptions, serde_state,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::{Deserialize, Serialize};

const INPUT: PortId = 0;
const ON_TIMER: PortId = 1;
const IN_REPLY: PortId = 2;

const STATIONS: usize = 6;

/// The host nanoseconds that a station claims for each firing of its timer. They are enough for the
/// kernel to find threads worth trying.
const CLAIMED_COST: u64 = 50_000;

#[derive(Clone, Serialize, Deserialize)]
struct Station {
    period: Nanos,
    checksum: u64,
    #[serde(skip)]
    before_firing: Option<fn(&Context)>,
}

impl Station {
    fn mix(&mut self, number: u64) {
        // These are the steps of the FNV-1a hash, on whole words.
        self.checksum = (self.checksum ^ number).wrapping_mul(0x100_0000_01B3);
    }

    fn message(&self) -> Message {
        Message::burst(&self.checksum.to_be_bytes())
    }
}

impl Element for Station {
    fn start(&mut self, cx: &mut Context) {
        cx.wake_at(self.period);
    }

    fn wake(&mut self, cx: &mut Context) {
        if let Some(before_firing) = self.before_firing {
            before_firing(cx);
        }
        cx.charge(CLAIMED_COST);
        self.mix(cx.now());
        if cx.random().is_multiple_of(4) {
            cx.send(ON_TIMER, self.message());
        }
        cx.wake_at(cx.now() + self.period);
    }

    fn receive(&mut self, _: PortId, message: Message, cx: &mut Context) {
        self.mix(cx.now());
        self.mix(message.bytes()[0].into());
        // Few messages are answered, so that every exchange dies out.
        if cx.random().is_multiple_of(8) {
            cx.send(IN_REPLY, self.message());
        }
    }

    serde_state!();
}

#[derive(Clone, Debug)]
struct Link {
    sender: usize,
    port: &'static str,
    receiver: usize,
    latency: Nanos,
}

fn random_links() -> impl Strategy<Value = Vec<Link>> {
    let latency = prop::sample::select(vec![1, 700, 20 * MICROSECOND, MILLISECOND]);
    let port = prop::sample::select(vec!["on_timer", "in_reply"]);
    let link =
        (0..STATIONS, port, 0..STATIONS, latency).prop_map(|(sender, port, receiver, latency)| {
            Link {
                sender,
                port,
                receiver,
                latency,
            }
        });
    prop::collection::vec(link, 0..12)
}

fn network(settings: Settings, links: &[Link], before_firing: Option<fn(&Context)>) -> Machine {
    let kind = Kind::new("station", "", move |options| {
        let ports = [
            Port::input("in", PortType::Bytes, ""),
            Port::output("on_timer", PortType::Bytes, "").sends_on_timer(),
            Port::output("in_reply", PortType::Bytes, "").sends_in_reply(&[INPUT], 0),
        ];
        let station = Station {
            period: options.duration("period")?,
            checksum: 0,
            before_firing,
        };
        let mut blueprint = Blueprint::new(station).ports(ports).timer();
        if options.get("foreign")? {
            blueprint = blueprint.foreign_state();
        }
        Ok(blueprint)
    });
    let kind = kind
        .option("period", "1 ms", "")
        .option("foreign", false, "");
    let mut registry = Registry::default();
    registry.register(kind).unwrap();

    let mut machine = Machine::new(registry, settings);
    for number in 0..STATIONS {
        // The periods differ, but often end at the same instant.
        let period = format!("{} us", 10 * (number + 1));
        let options = [("period".into(), period.into())].into_iter().collect();
        machine.create("station", &name(number), options).unwrap();
    }
    let mut spliced = Vec::new();
    for link in links {
        let source = format!("{}.{}", name(link.sender), link.port);
        let sink = format!("{}.in", name(link.receiver));
        if spliced.contains(&(source.clone(), sink.clone())) {
            continue;
        }
        let options = SpliceOptions {
            latency: Some(link.latency),
            ..SpliceOptions::default()
        };
        machine.splice(&source, &sink, options).unwrap();
        spliced.push((source, sink));
    }
    machine
}

fn name(number: usize) -> String {
    format!("station{number}")
}

fn on_threads(threads: usize) -> Settings {
    Settings {
        threads,
        ..Settings::default()
    }
}

fn digest_at(machine: &mut Machine, end: Nanos) -> String {
    machine.run_until(end, &mut Vec::new()).unwrap();
    machine.digest().unwrap()
}

/// The first `count` stations may run at once, and so may the others, but not the two lists.
fn two_phases(count: usize) -> Schedule {
    let names = Vec::from_iter((0..STATIONS).map(|number| Schedule::Name(name(number))));
    let (first, second) = names.split_at(count);
    let lists = [first, second].map(|list| Schedule::Parallel(list.to_vec()));
    Schedule::Serial(lists.into())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_threads_lead_and_schedule_give_the_answer_of_one_thread(
        links in random_links(),
        threads in 2..5usize,
        slice in prop::option::of(1..100 * MICROSECOND),
        stations_in_first_phase in 0..STATIONS,
        always_use_threads in any::<bool>(),
    ) {
        let end = 3 * MILLISECOND;
        let settings = Settings { slice, always_use_threads, ..on_threads(threads) };
        let mut threaded = network(settings, &links, None);
        threaded.schedule(two_phases(stations_in_first_phase), None).unwrap();
        let mut alone = network(on_threads(1), &links, None);
        prop_assert_eq!(digest_at(&mut threaded, end), digest_at(&mut alone, end));
    }
}

/// Every station sends to the next on its timer.
fn ring() -> Vec<Link> {
    let link = |sender| Link {
        sender,
        port: "on_timer",
        receiver: (sender + 1) % STATIONS,
        latency: 100 * MICROSECOND,
    };
    (0..STATIONS).map(link).collect()
}

/// The other threads give up waiting for a thread that the host holds up, with messages still on
/// their way between them. One thread then finishes the slice.
#[test]
fn a_thread_that_is_held_up_changes_nothing() {
    fn work_and_stall_now_and_then(cx: &Context) {
        let is_stalled = cx.now().is_multiple_of(6 * MILLISECOND) && cx.id() < 2;
        let nanoseconds = if is_stalled { 6_000_000 } else { CLAIMED_COST };
        std::thread::sleep(Duration::from_nanos(nanoseconds));
    }
    let end = 13 * MILLISECOND;
    let mut threaded = network(on_threads(2), &ring(), Some(work_and_stall_now_and_then));
    let mut alone = network(on_threads(1), &ring(), None);
    assert_eq!(digest_at(&mut threaded, end), digest_at(&mut alone, end));
    assert!(threaded.stats().meetings > 0);
}

/// Runs a ring in which one thread is the slower, and gives the number of wrong guesses. No station
/// has sent anything at the start, so the faster thread may guess that none will.
fn wrong_guesses_of_uneven_threads(has_foreign_state: bool) -> u64 {
    fn hold_up_station_0(cx: &Context) {
        if cx.id() == 0 {
            std::thread::sleep(Duration::from_micros(500));
        }
    }
    let settings = Settings {
        always_use_threads: true,
        ..on_threads(2)
    };
    let mut threaded = network(settings, &ring(), Some(hold_up_station_0));
    let mut alone = network(on_threads(1), &ring(), None);
    for machine in [&mut threaded, &mut alone] {
        let options = [("foreign".into(), has_foreign_state.into())];
        let options = options.into_iter().collect();
        machine.create("station", "bystander", options).unwrap();
    }
    assert_eq!(
        digest_at(&mut threaded, MILLISECOND),
        digest_at(&mut alone, MILLISECOND)
    );
    threaded.stats().wrong_guesses
}

#[test]
fn a_thread_that_has_run_past_a_message_goes_back() {
    let has_foreign_state = false;
    assert!(wrong_guesses_of_uneven_threads(has_foreign_state) > 0);
}

#[test]
fn a_craft_with_foreign_state_makes_no_guess() {
    let has_foreign_state = true;
    assert_eq!(wrong_guesses_of_uneven_threads(has_foreign_state), 0);
}

#[test]
fn an_elements_panic_reaches_the_caller_from_any_thread() {
    // The stations are given to the threads in turn, so the caller's own thread has station 0.
    let panics: [fn(&Context); 2] = [
        |cx| assert!(cx.id() != 0 || cx.now() < MILLISECOND, "a faulty element"),
        |cx| assert!(cx.id() != 1 || cx.now() < MILLISECOND, "a faulty element"),
    ];
    for panic in panics {
        let settings = Settings {
            always_use_threads: true,
            ..on_threads(3)
        };
        let run = move || {
            digest_at(
                &mut network(settings, &ring(), Some(panic)),
                2 * MILLISECOND,
            )
        };
        let payload = std::panic::catch_unwind(run).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"a faulty element"));
    }
}

/// Stands for an element with a large state, by being slow to copy. It counts its copies.
struct LargeElement {
    copies: Arc<AtomicUsize>,
}

impl Clone for LargeElement {
    fn clone(&self) -> Self {
        std::thread::sleep(Duration::from_millis(20));
        self.copies.fetch_add(1, Ordering::Relaxed);
        Self {
            copies: self.copies.clone(),
        }
    }
}

impl Element for LargeElement {
    fn state(&self, _: Nanos) -> Result<Data> {
        Ok(Data::Null)
    }

    fn set_state(&mut self, _: &Data) -> Result<()> {
        Ok(())
    }
}

#[test]
fn threads_make_no_further_copies_of_large_elements() {
    let settings = Settings {
        always_use_threads: true,
        ..on_threads(2)
    };
    let mut machine = network(settings, &[], None);
    let copies = Arc::new(AtomicUsize::new(0));
    let counter = copies.clone();
    let kind = Kind::new("large", "", move |_| {
        let copies = counter.clone();
        Ok(Blueprint::new(LargeElement { copies }))
    });
    machine.registry().register(kind).unwrap();
    // Each thread gets one of the two.
    for name in ["first", "second"] {
        machine.create("large", name, Default::default()).unwrap();
    }
    machine.prepare().unwrap();
    copies.store(0, Ordering::Relaxed);

    // The stations claim some 120 ms of work for this, in which small elements would be in several
    // snapshots. The large ones are copied only for the first.
    machine
        .run_until(10 * MILLISECOND, &mut Vec::new())
        .unwrap();
    assert_eq!(copies.load(Ordering::Relaxed), 2);
}
