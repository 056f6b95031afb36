//! Generates a MIL-STD-1553 bus, and the messages and faults on it.
//!
//! The bus is a part of the random crafts that test whether a run is the same however it is
//! scheduled. The output is Rhai source. A *fault* is an error that is injected on the bus. The two
//! *chips* are SuMMIT protocol chips: `m.chip` is a terminal, and `m.list` is a controller that
//! runs a list of commands from memory.

use super::Generator;

/// Short messages, as options of `bus_send`.
const MESSAGES: [&str; 4] = [
    "mode: 1",
    "subaddress: 1, data: 7",
    "subaddress: 1, count: 1",
    "subaddress: 1, count: 1, from_terminal: 3",
];

const FAULTS: [&str; 8] = [
    "parity",
    "sync",
    "manchester",
    "bit_count",
    "word_count",
    "late",
    "no_response",
    "babble",
];

/// The command blocks of the chip that is a controller: one mode command, then a jump back to it.
/// The first block of eight words sends (0x4000) the command "synchronize" to terminal 2 (0x1401).
/// The second jumps (0x2000) to the list's address (0x80).
const COMMAND_LIST: [u16; 15] = [
    0x4000, 0x1401, 0, 0, 0, 0, 0, 0, 0x2000, 0, 0, 0, 0, 0, 0x80,
];

/// The variables of the bus and its devices that monitors may watch.
const VARIABLES: [&str; 5] = [
    "m.bus.messages",
    "m.controller.errors",
    "m.terminal.status",
    "m.scripted.heard",
    "m.bus.errors",
];

impl Generator {
    /// Adds a bus with a terminal of each kind. Its second controller, the chip `m.list`, is
    /// started in half of the crafts, and then collides with the first.
    pub(super) fn add_mil1553_bus(&mut self) {
        self.create("mil1553_bus", "m.bus", "log: true");
        self.create("ram", "m.ram", "size: 256, width: 16");
        for (kind, name, options) in [
            ("mil1553_controller", "m.controller", "retries: 1"),
            ("mil1553_terminal", "m.terminal", "address: 2, outputs: [1]"),
            ("remote", "m.scripted", "address: 3"),
            ("summit", "m.chip", "controller: false"),
            ("summit", "m.list", ""),
        ] {
            self.create(kind, name, options);
            let latency = self.random.pick(&[125, 1_000, 1_000, 1_000, 3_000]);
            let options = format!("latency: {latency}");
            self.splice("m.bus.stubs", &format!("{name}.bus"), &options);
        }
        self.splice("m.chip.memory", "m.ram.bus", "");
        self.splice("m.list.memory", "m.ram.bus", "");
        // A node is one of the craft's scripted elements.
        let node = self.random.pick(&self.nodes);
        self.splice_signal("m.terminal.synchronize", &format!("{node}.tick"));

        self.start_chips();
        for _ in 0..4 {
            let message = self.bus_message();
            self.lines.push(message);
        }
        self.variables.extend(VARIABLES.map(String::from));
        self.has_mil1553 = true;
    }

    fn start_chips(&mut self) {
        // Register 1 makes the chip a terminal at address 1. Register 0 starts it, listening to
        // both channels and taking broadcasts.
        self.poke("m.chip.register[1]", 0x0900);
        self.poke("m.chip.register[0]", 0x9810);

        // Register 8 points at the command list. The top bit of register 0 starts the chip.
        let control = self.random.pick(&[0, 0x8000]);
        self.poke("m.ram.data[0x80]", COMMAND_LIST);
        self.poke("m.list.register[8]", 0x80);
        self.poke("m.list.register[0]", control);
    }

    /// Returns a statement that sends a message.
    fn bus_message(&mut self) -> String {
        // No terminal has address 4, and 31 is the broadcast address.
        let terminal = self.random.pick(&[1, 2, 3, 4, 31]);
        let channel = self.random.pick(&["A", "A", "B"]);
        let message = self.random.pick(&MESSAGES);
        let options = format!(r#"terminal: {terminal}, channel: "{channel}", {message}"#);
        format!(r#"bus_send("m.controller", #{{ {options} }});"#)
    }

    /// Returns a statement that sends a message, injects a fault or clears the faults.
    pub(super) fn bus_stimulus(&mut self) -> String {
        match self.random.below(8) {
            0..4 => self.bus_message(),
            4 => r#"clear_bus_faults("m.bus");"#.into(),
            5 => r#"bus_fault("m.bus", "dead", #{ channel: "A" });"#.into(),
            _ => {
                let kind = self.random.pick(&FAULTS);
                let in_commands = self.random.one_in(2);
                let options = format!("count: 1, in_commands: {in_commands}");
                format!(r#"bus_fault("m.bus", "{kind}", #{{ {options} }});"#)
            }
        }
    }
}
