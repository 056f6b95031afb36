//! A processor that lowers its own interrupt line, by reading a device, takes that message without
//! returning to the kernel. A watch on the processor makes the kernel deliver the message instead,
//! and the run must come out the same either way.

use flatsat_base::time::{MICROSECOND, Nanos};
use flatsat_kernel::{Entry, Machine, Record, Settings, SpliceOptions};
use serde_json::json;

/// An 1802 program that counts in R3, and whose interrupt handler counts in R4.
#[rustfmt::skip]
const PROGRAM: [u8; 18] = [
    0xF8, 0x0A, 0xA1, // R1 points at the handler.
    0xF8, 0x80, 0xA2, // R2 points at the stack.
    0x13, 0x30, 0x06, // Count for ever.
    0x70,             // Return from the interrupt.
    0x22, 0x78, 0x22, // The handler saves X and P, and makes room on the stack.
    0x69,             // Reading port 1 clears the interrupt.
    0x14, 0x12,       // Count the interrupt, and drop the byte that was read.
    0x30, 0x09,
];

/// The craft is stopped at multiples of this, which falls at a new place in the handler each time.
const PAUSE: Nanos = 1_013 * MICROSECOND;

/// The number of pauses, in which the clock interrupts as many times.
const PAUSES: u64 = 20;

fn interrupted_computer() -> Machine {
    let mut machine = Machine::new(flatsat_elements::built_in_kinds(), Settings::default());
    for (kind, name, options) in [
        ("cdp1802", "cpu", json!({})),
        ("ram", "ram", json!({ "size": 256 })),
        ("interrupts", "interrupts", json!({})),
        ("clock", "clock", json!({ "period": "1 ms" })),
    ] {
        let options = options.as_object().unwrap().clone();
        machine.create(kind, name, options).unwrap();
    }
    for (source, sink, at) in [
        ("cpu.memory", "ram.bus", None),
        ("cpu.io", "interrupts.registers", Some(1)),
        ("interrupts.out", "cpu.interrupt", None),
        ("clock.tick", "interrupts.pulse0", None),
    ] {
        let options = SpliceOptions {
            at,
            ..SpliceOptions::default()
        };
        machine.splice(source, sink, options).unwrap();
    }
    for (address, byte) in PROGRAM.into_iter().enumerate() {
        let handle = machine.handle(&format!("ram.data[{address}]")).unwrap();
        machine.poke(handle, byte.into()).unwrap();
    }
    machine.prepare().unwrap();
    machine
}

#[test]
fn a_processor_that_lowers_its_own_interrupt_line_runs_the_same_when_it_is_watched() {
    let mut plain = interrupted_computer();
    let mut watched = interrupted_computer();
    watched.watch(watched.handle("cpu.interrupt").unwrap());

    let mut records = Vec::<Record>::new();
    for pause in 1..=PAUSES {
        plain.run_until(pause * PAUSE, &mut Vec::new()).unwrap();
        watched.run_until(pause * PAUSE, &mut records).unwrap();
        assert_eq!(plain.digest().unwrap(), watched.digest().unwrap());
    }

    let interrupts = plain.peek(plain.handle("cpu.r[4]").unwrap());
    assert_eq!(interrupts.integer(), PAUSES as i64);
    records.retain(|record| matches!(record.entry, Entry::Change { .. }));
    let rises_and_falls = 2 * PAUSES as usize;
    assert_eq!(records.len(), rises_and_falls);
}
