//! A processor runs on past the timer of an *isolated* element, which is one that can reach no
//! other. The firings that it has passed are made up later. They must still stop at a halt, and
//! must still be shown to the observer in batches of a bounded size.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use flatsat_base::time::{MICROSECOND, MILLISECOND, NEVER, Nanos, SECOND};
use flatsat_kernel::{
    Access, Blueprint, Context, Element, Ending, Engine, Kind, Machine, Observer, Port, PortId,
    Record, Settings, SpliceOptions, serde_state,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// An 1802 program that never uses a port.
#[rustfmt::skip]
const COUNT: &[u8] = &[
    0x13, 0x30, 0x00, // Count in R3 for ever.
];

/// An 1802 program that writes to the ticker about once in 8 ms.
#[rustfmt::skip]
const COUNT_AND_WRITE: &[u8] = &[
    0x13, 0x83, 0x3A, 0x00, // Count in R3 until its low byte is zero.
    0x61, 0x00,             // Write a zero to port 1.
    0x30, 0x00,
];

/// The ticker is quiet for so long that the kernel has lengthened its slices to a whole second.
const FIRST_TICK: Nanos = 3 * SECOND + 100 * MILLISECOND;

const TICK_PERIOD: Nanos = MICROSECOND;

const END: Nanos = FIRST_TICK + 20 * MILLISECOND;

/// The host nanoseconds that the ticker claims for a tick. A slice can afford 400 such ticks.
const CLAIMED_COST: u64 = 100_000;

/// An isolated element that prints a line at each tick of its timer.
#[derive(Clone, Serialize, Deserialize)]
struct Ticker {
    next_tick: Nanos,
    halt_at: Nanos,
    write_count: u64,
    /// The latest instant at which any copy of the element has been called.
    #[serde(skip)]
    latest_call: Arc<AtomicU64>,
}

impl Element for Ticker {
    fn start(&mut self, cx: &mut Context) {
        cx.wake_at(self.next_tick);
    }

    fn wake(&mut self, cx: &mut Context) {
        self.latest_call.fetch_max(cx.now(), Ordering::Relaxed);
        cx.charge(CLAIMED_COST);
        cx.print(format!("{} writes", self.write_count));
        if cx.now() == self.halt_at {
            cx.halt();
        }
        self.next_tick += TICK_PERIOD;
        cx.wake_at(self.next_tick);
    }

    fn write(&mut self, _: PortId, _: Access, _: u64, cx: &mut Context) {
        self.latest_call.fetch_max(cx.now(), Ordering::Relaxed);
        assert!(cx.now() < self.next_tick, "a tick has been missed");
        self.write_count += 1;
    }

    serde_state!();
}

fn ticker(halt_at: Nanos) -> Ticker {
    Ticker {
        next_tick: FIRST_TICK,
        halt_at,
        write_count: 0,
        latest_call: Arc::default(),
    }
}

fn computer(program: &[u8], ticker: Ticker, slice: Option<Nanos>) -> Machine {
    let kind = Kind::new("ticker", "", move |_| {
        let ports = [Port::target("registers", 8, 1, "")];
        Ok(Blueprint::new(ticker.clone()).ports(ports).timer())
    });
    let mut kinds = flatsat_elements::built_in_kinds();
    kinds.register(kind).unwrap();
    // The other engines now and then run single instructions, before which overdue timers fire.
    let settings = Settings {
        engine: Engine::Interpreter,
        slice,
        ..Settings::default()
    };
    let mut machine = Machine::new(kinds, settings);
    for (kind, name, options) in [
        ("cdp1802", "cpu", json!({})),
        ("ram", "ram", json!({ "size": 256 })),
        ("ticker", "ticker", json!({})),
    ] {
        let options = options.as_object().unwrap().clone();
        machine.create(kind, name, options).unwrap();
    }
    for (source, sink, at) in [
        ("cpu.memory", "ram.bus", None),
        ("cpu.io", "ticker.registers", Some(1)),
    ] {
        let options = SpliceOptions {
            at,
            ..SpliceOptions::default()
        };
        machine.splice(source, sink, options).unwrap();
    }
    for (address, &byte) in program.iter().enumerate() {
        let handle = machine.handle(&format!("ram.data[{address}]")).unwrap();
        machine.poke(handle, byte.into()).unwrap();
    }
    machine
}

/// Keeps all the records, and the size of the largest batch in which they came.
#[derive(Default)]
struct Batches {
    records: Vec<Record>,
    largest: usize,
}

impl Observer for Batches {
    fn observe(&mut self, records: &[Record], _: Nanos) -> Option<Nanos> {
        self.records.extend_from_slice(records);
        self.largest = self.largest.max(records.len());
        None
    }
}

#[test]
fn an_isolated_element_is_not_called_after_it_has_halted_the_craft() {
    let halt_at = FIRST_TICK + 10 * TICK_PERIOD;
    for program in [COUNT, COUNT_AND_WRITE] {
        let ticker = ticker(halt_at);
        let latest_call = ticker.latest_call.clone();
        let mut machine = computer(program, ticker, None);

        let ending = machine.run_until(END, &mut Vec::new()).unwrap();
        assert_eq!(ending, Ending::Halted);
        assert_eq!(machine.now(), halt_at + 1);
        assert_eq!(latest_call.load(Ordering::Relaxed), halt_at);
    }
}

#[test]
fn costly_timers_that_a_processor_has_passed_end_the_slice_early() {
    let short_slice = Some(100 * MICROSECOND);
    for program in [COUNT, COUNT_AND_WRITE] {
        let mut reference = computer(program, ticker(NEVER), short_slice);
        let mut expected_records = Vec::new();
        reference.run_until(END, &mut expected_records).unwrap();

        let mut machine = computer(program, ticker(NEVER), None);
        let mut batches = Batches::default();
        machine.run_until(END, &mut batches).unwrap();

        assert!(batches.largest < 500, "{} records", batches.largest);
        assert!(batches.records == expected_records);
        assert_eq!(machine.digest().unwrap(), reference.digest().unwrap());
    }
}
