//! Steady traffic on either bus allocates nothing.

use flatsat::kernel::time::{MILLISECOND, SECOND};
use flatsat::kernel::{Machine, Settings, SpliceOptions};
use flatsat_mil1553::Command;
use serde_json::{Value, json};

struct Craft(Machine);

impl Craft {
    fn new(elements: &[(&str, &str, Value)]) -> Self {
        let mut settings = Settings::default();
        settings.threads = 1;
        let mut machine = Machine::new(flatsat::built_in_kinds(), settings);
        for (kind, name, options) in elements {
            machine
                .create(kind, name, options.as_object().unwrap().clone())
                .unwrap();
        }
        Self(machine)
    }

    fn splice(&mut self, a: &str, b: &str, change: impl FnOnce(&mut SpliceOptions)) {
        let mut options = SpliceOptions::default();
        change(&mut options);
        self.0.splice(a, b, options).unwrap();
    }

    fn fill(&mut self, array: &str, first: usize, items: &[u16]) {
        for (index, &item) in (first..).zip(items) {
            self.0
                .poke(
                    self.0.handle(&format!("{array}[{index}]")).unwrap(),
                    item.into(),
                )
                .unwrap();
        }
    }

    /// Holds that, once buffers have grown, `counter` advances by `least` in 200 ms with no allocation.
    fn assert_steady(mut self, counter: &str, least: i64) {
        let (machine, mut records) = (&mut self.0, Vec::new());
        machine.run_until(SECOND / 2, &mut records).unwrap();
        let counter = machine.handle(counter).unwrap();
        let before = machine.peek(counter).integer();
        let run = || {
            _ = machine
                .run_until(SECOND / 2 + 200 * MILLISECOND, &mut records)
                .unwrap()
        };
        assert_eq!(allocation_counter::measure(run).count_total, 0);
        assert!(machine.peek(counter).integer() - before >= least);
    }
}

#[test]
fn a_1553_exchange_allocates_nothing() {
    let mut craft = Craft::new(&[
        ("mil1553_bus", "bus", json!({})),
        ("summit", "chip", json!({ "terminal": false })),
        ("ram", "ram", json!({ "size": 256, "width": 16 })),
        ("mil1553_terminal", "one", json!({ "address": 1 })),
        ("mil1553_terminal", "two", json!({ "address": 2 })),
    ]);
    craft.splice("chip.memory", "ram.bus", |_| {});
    for stub in ["chip.bus", "one.bus", "two.bus"] {
        craft.splice("bus.stubs", stub, |_| {});
    }
    craft.0.prepare().unwrap();
    let command = |terminal, transmit, words| Command::new(terminal, transmit, 1, words).0;
    let (send, between_terminals, go_to_start) = (0x4200, 0x4300, 0x2000);
    let blocks = [
        [send, command(1, true, 32), 0, 128],
        [send, command(2, false, 32), 0, 128],
        [
            between_terminals,
            command(1, false, 4),
            command(2, true, 4),
            192,
        ],
        [go_to_start, 0, 0, 0],
    ];
    for (number, block) in blocks.iter().enumerate() {
        craft.fill("ram.data", 8 * number, block);
    }
    craft.fill("chip.register", 0, &[0x8000]);
    craft.assert_steady("one.messages", 200);
}

#[test]
fn the_block_bus_allocates_nothing() {
    let mut craft = Craft::new(&[
        ("cdp1802", "cpu", json!({})),
        ("ram", "near", json!({ "size": 256 })),
        ("block_bus_controller", "controller", json!({})),
        ("ram", "far", json!({ "size": 256 })),
        ("block_bus_adapter", "adapter", json!({ "terminal": 1 })),
    ]);
    for (master, memory) in [
        ("cpu.memory", "near.bus"),
        ("controller.memory", "near.bus"),
        ("adapter.memory", "far.bus"),
    ] {
        craft.splice(master, memory, |_| {});
    }
    craft.splice("cpu.io", "controller.registers", |options| {
        options.at = Some(1)
    });
    craft.splice("controller.bus", "adapter.bus", |options| {
        options.latency = Some(2_000)
    });
    // OUT 1 with the list's address, and a branch back to that.
    craft.fill("near.data", 0, &[0x61, 16, 0x30, 0]);
    let (read, write, fill) = (0x21, 0x41, 0x61);
    for (number, (operation, bytes)) in [(read, 8), (read, 100), (write, 100), (fill, 50)]
        .into_iter()
        .enumerate()
    {
        craft.fill(
            "near.data",
            16 + 9 * number,
            &[operation, 0, 0, 0, bytes, 0, 0, 0, 128],
        );
    }
    craft.assert_steady("adapter.bytes_read", 5_000);
}
