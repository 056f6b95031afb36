//! Steady traffic on the MIL-STD-1553 bus and on the block bus must not use the heap.
//!
//! To *splice* two ports is to connect them, and to *poke* a variable is to set it. On the block
//! bus, a controller works through a list of *descriptors*, each of which copies a block of bytes
//! to or from another computer's memory.

use flatsat_base::time::{MICROSECOND, MILLISECOND};
use flatsat_kernel::{Machine, Settings, SpliceOptions};
use flatsat_mil1553::Command;
use serde_json::{Value as Json, json};

/// A machine on one thread, with short forms of the calls that build it.
struct Craft {
    machine: Machine,
}

impl Craft {
    fn new() -> Self {
        let settings = Settings {
            threads: 1,
            ..Settings::default()
        };
        Self {
            machine: Machine::new(flatsat_elements::built_in_kinds(), settings),
        }
    }

    fn create(&mut self, kind: &str, name: &str, options: Json) {
        let options = options.as_object().unwrap().clone();
        self.machine.create(kind, name, options).unwrap();
    }

    fn splice(&mut self, source: &str, sink: &str) {
        self.machine
            .splice(source, sink, SpliceOptions::default())
            .unwrap();
    }

    /// Pokes `items` into the variable `array`, from index `first` on.
    fn fill(&mut self, array: &str, first: usize, items: &[u16]) {
        for (index, &item) in (first..).zip(items) {
            let handle = self.machine.handle(&format!("{array}[{index}]")).unwrap();
            self.machine.poke(handle, item.into()).unwrap();
        }
    }

    /// Lets the buffers grow for 500 ms. Then asserts that 200 ms more allocate nothing, and that
    /// the variable `counter` shows traffic by rising at least by `least_rise`.
    fn assert_allocates_nothing(mut self, counter: &str, least_rise: i64) {
        let machine = &mut self.machine;
        let mut records = Vec::new();
        machine.run_until(500 * MILLISECOND, &mut records).unwrap();
        let counter = machine.handle(counter).unwrap();
        let first_count = machine.peek(counter).integer();
        let allocations = allocation_counter::measure(|| {
            machine.run_until(700 * MILLISECOND, &mut records).unwrap();
        });
        assert_eq!(allocations.count_total, 0);
        assert!(machine.peek(counter).integer() - first_count >= least_rise);
    }
}

#[test]
fn a_1553_exchange_allocates_nothing() {
    let mut craft = Craft::new();
    craft.create("mil1553_bus", "bus", json!({}));
    // The SuMMIT chip is the bus controller.
    craft.create("summit", "chip", json!({ "terminal": false }));
    craft.create("ram", "ram", json!({ "size": 256, "width": 16 }));
    craft.create("mil1553_terminal", "first", json!({ "address": 1 }));
    craft.create("mil1553_terminal", "second", json!({ "address": 2 }));
    craft.splice("chip.memory", "ram.bus");
    for stub in ["chip.bus", "first.bus", "second.bus"] {
        craft.splice("bus.stubs", stub);
    }
    craft.machine.prepare().unwrap();

    // Each of the chip's command blocks starts with a control word, two command words, and the
    // address of its data.
    const BLOCK_WORDS: usize = 8;
    const SEND: u16 = 0x4200;
    const SEND_BETWEEN_TERMINALS: u16 = 0x4300;
    const GO_TO_START: u16 = 0x2000;
    const TRANSMIT: bool = true;
    const RECEIVE: bool = false;
    let subaddress = 1;
    let command = |terminal, direction, word_count| {
        Command::new(terminal, direction, subaddress, word_count).0
    };
    const UNUSED: u16 = 0;
    // The buffers lie after the command blocks in the RAM.
    const LONG_BUFFER: u16 = 128;
    const SHORT_BUFFER: u16 = 192;
    let blocks = [
        [SEND, command(1, TRANSMIT, 32), UNUSED, LONG_BUFFER],
        [SEND, command(2, RECEIVE, 32), UNUSED, LONG_BUFFER],
        [
            SEND_BETWEEN_TERMINALS,
            command(1, RECEIVE, 4),
            command(2, TRANSMIT, 4),
            SHORT_BUFFER,
        ],
        [GO_TO_START, UNUSED, UNUSED, UNUSED],
    ];
    for (index, block) in blocks.iter().enumerate() {
        craft.fill("ram.data", BLOCK_WORDS * index, block);
    }
    const START: u16 = 0x8000;
    craft.fill("chip.register", 0, &[START]);
    // The list takes about 1.6 ms, and the first terminal is in two of its three messages. So it
    // carries out some 250 messages in 200 ms.
    craft.assert_allocates_nothing("first.messages", 200);
}

#[test]
fn the_block_bus_allocates_nothing() {
    let mut craft = Craft::new();
    craft.create("cdp1802", "cpu", json!({}));
    craft.create("ram", "near", json!({ "size": 256 }));
    craft.create("block_bus_controller", "controller", json!({}));
    craft.create("ram", "far", json!({ "size": 256 }));
    craft.create("block_bus_adapter", "adapter", json!({ "terminal": 1 }));
    craft.splice("cpu.memory", "near.bus");
    craft.splice("controller.memory", "near.bus");
    craft.splice("adapter.memory", "far.bus");
    let at_port_1 = SpliceOptions {
        at: Some(1),
        ..SpliceOptions::default()
    };
    craft
        .machine
        .splice("cpu.io", "controller.registers", at_port_1)
        .unwrap();
    let crossing = SpliceOptions {
        latency: Some(2 * MICROSECOND),
        ..SpliceOptions::default()
    };
    craft
        .machine
        .splice("controller.bus", "adapter.bus", crossing)
        .unwrap();

    // The program starts the list over and over.
    const OUTPUT_TO_PORT_1: u16 = 0x61;
    const BRANCH: u16 = 0x30;
    const LIST: u16 = 16;
    craft.fill("near.data", 0, &[OUTPUT_TO_PORT_1, LIST, BRANCH, 0]);

    // A descriptor's first byte has the operation and the terminal, which here is 1.
    const READ: u16 = 0x21;
    const WRITE: u16 = 0x41;
    const FILL: u16 = 0x61;
    const LOCAL_ADDRESS: u16 = 128;
    let mut list = Vec::new();
    for (operation, byte_count) in [(READ, 8), (READ, 100), (WRITE, 100), (FILL, 50)] {
        // A descriptor has nine bytes. The fields that are left at zero are the remote address, the
        // high bytes of the count and of the local address, and the tag.
        list.extend([operation, 0, 0, 0, byte_count, 0, 0, 0, LOCAL_ADDRESS]);
    }
    craft.fill("near.data", LIST.into(), &list);
    // The list takes about 3 ms and reads 108 bytes, which makes some 7,000 bytes in 200 ms.
    craft.assert_allocates_nothing("adapter.bytes_read", 5_000);
}
