//! Generates CDP1802 computers, with random programs.
//!
//! They are parts of the random crafts that test whether a run is the same however it is scheduled.
//! The output is Rhai source. To *splice* is to connect two ports. A *node* is a scripted element
//! that passes messages on. The *block bus* copies blocks of memory between computers, as a *bus
//! list* in the controller's memory directs.

use super::{Generator, PERIODS};

/// The interrupt routine, which is loaded at 0x100. Its first byte is the `RET` that ends the
/// routine, so that R1 points at the entry, 0x101, afterwards. From there it saves T, reads the
/// pending bits, and branches back to the `RET`.
const INTERRUPT_ROUTINE: [u8; 8] = [0x70, 0x22, 0x78, 0x22, 0x69, 0x12, 0x30, 0x00];

/// Runs once before the main loop, and selects the page of the bus list.
const PROLOGUE: [u8; 6] = [0xC4, 0xC4, 0xE3, 0x64, 0x01, 0xE2];

/// The opcode of an unconditional short branch.
const BRANCH: u8 = 0x30;

/// Pieces of a main loop, with P = 3.
const SNIPPETS: [&[u8]; 19] = [
    &[0xE3, 0x62, 0x03, 0xE2],             // start the timer
    &[0xE3, 0x63, 0x80, 0xE2],             // start the bus list
    &[0xE3, 0x63, 0x80, 0xE2],             // the same, to make it more likely
    &[0xE4, 0x65, 0xE2],                   // write to a node
    &[0xE3, 0x66, 0x02, 0xE2],             // send on the serial line
    &[0x6E],                               // read from the serial line
    &[0x7B],                               // set Q
    &[0x7A],                               // reset Q
    &[0x00],                               // idle
    &[0x68],                               // an illegal instruction
    &[0x55],                               // write to ROM
    &[0x08, 0x54],                         // copy the gauge's level to the byte at R4
    &[0x08, 0xF6, 0x33, 0x06],             // start again, unless the gauge's level is even
    &[0x59],                               // kick the gauge
    &[0xC4],                               // no operation
    &[0x04, 0xFC, 0x07, 0x54],             // add 7 to the byte at R4
    &[0xFA, 0x07, 0xF9, 0x60, 0xA4],       // point R4 at one of 0x160 to 0x167
    &[0x3C, 0x02],                         // start again, unless EF1
    &[0x16, 0x86, 0xF6, 0xCF, 0x17, 0x17], // count in R6, and skip on every other count
];

/// The variables of a computer that monitors may watch.
const VARIABLES: [&str; 7] = [
    "ram.data[0x162]",
    "ram.data[0x160]",
    "cpu.d",
    "cpu.q",
    "cpu.instructions",
    "controller.busy",
    "gauge.level",
];

impl Generator {
    /// Adds a computer with one or two processors. `number` is its block bus terminal address.
    pub(super) fn add_computer(&mut self, number: usize) {
        let computer = format!("c{number}");
        self.create_peripherals(&computer, number);
        self.add_processor(&computer, "cpu", 0);
        if self.random.one_in(3) {
            self.add_processor(&computer, "second", 0x80);
        }
        self.splice_peripherals(&computer);

        let bus_list: Vec<_> = (0..3).flat_map(|_| self.bus_descriptor()).collect();
        self.poke(&format!("{computer}.ram.data[0x180]"), bus_list);
        self.poke(&format!("{computer}.ram.data[0x100]"), INTERRUPT_ROUTINE);

        let variables = VARIABLES.map(|variable| format!("{computer}.{variable}"));
        self.variables.extend(variables);
        self.computers.push(computer);
    }

    fn create_peripherals(&mut self, computer: &str, terminal: usize) {
        let controller_options = r#"rate: "32 MHz", gap: "5 us""#;
        let adapter_options = format!(r#"rate: "32 MHz", terminal: {terminal}"#);
        let gauge_options = format!("period: {}", self.random.pick(&PERIODS));
        for (kind, name, options) in [
            ("ram", "ram", "size: 512"),
            ("rom", "rom", "size: 16"),
            ("interrupts", "interrupts", "inputs: 2"),
            ("timer", "timer", r#"clock: "1 MHz", reload: 23"#),
            ("gauge", "gauge", &gauge_options),
            ("dma_channel", "dma", ""),
            ("serial", "serial", "baud: 2000000"),
            ("block_bus_controller", "controller", controller_options),
            ("block_bus_adapter", "adapter", &adapter_options),
        ] {
            self.create(kind, &format!("{computer}.{name}"), options);
        }
    }

    fn splice_peripherals(&mut self, computer: &str) {
        let dma_options = self.random.pick(&["", "latency: 1000"]);
        for (from, to, options) in [
            ("cpu.io", "interrupts.registers", "at: 1, size: 1"),
            ("cpu.io", "timer.registers", "at: 2, size: 1"),
            ("cpu.io", "controller.registers", "at: 3"),
            ("cpu.io", "serial.registers", "at: 6"),
            ("controller.memory", "ram.bus", ""),
            ("adapter.memory", "ram.bus", ""),
            ("timer.tick", "interrupts.pulse0", ""),
            ("interrupts.out", "cpu.interrupt", ""),
            ("dma.dma_in", "cpu.dma_in", ""),
            ("dma.dma_out", "cpu.dma_out", dma_options),
            ("dma.output", "serial.send", ""),
        ] {
            let from = format!("{computer}.{from}");
            let to = format!("{computer}.{to}");
            self.splice(&from, &to, options);
        }
    }

    /// Returns an entry of a block bus list, with a random operation and terminal.
    fn bus_descriptor(&mut self) -> [usize; 9] {
        let operation = 1 + self.random.below(3);
        let terminal = self.random.below(3);
        // The first byte has the operation in its top three bits and the terminal below them. The
        // other bytes are the same in every entry, and point into the RAM from 0x160 on.
        [operation << 5 | terminal, 1, 0x60, 0, 4, 0, 1, 1, 0x62]
    }

    /// Adds a processor that runs a random program at `origin` in the computer's RAM.
    fn add_processor(&mut self, computer: &str, name: &str, origin: u8) {
        let processor = format!("{computer}.{name}");
        let clock = self.random.pick(&["8 MHz", "8 MHz", "7 MHz"]);
        self.create("cdp1802", &processor, &format!(r#"clock: "{clock}""#));

        let memory = format!("{processor}.memory");
        self.splice(&memory, &format!("{computer}.ram.bus"), "");
        self.splice(&memory, &format!("{computer}.rom.bus"), "at: 0x400");
        self.splice(&memory, &format!("{computer}.gauge.registers"), "at: 0x410");

        let program = self.program(origin);
        // R0 is the DMA pointer, R1 the interrupt routine, R2 the stack and R3 the program counter.
        // R4 points at data in the RAM, R5 at the ROM, and R8 and R9 at the gauge's registers.
        let start = u16::from(origin);
        let registers = [0x120, 0x101, 0x1F0, start, 0x160, 0x400, 0, 0, 0x410, 0x411];
        self.poke(&format!("{computer}.ram.data[{origin}]"), program);
        self.poke(&format!("{processor}.r"), registers);
        self.poke(&format!("{processor}.p"), 3);
        self.processors.push(processor);
    }

    /// Returns a loop of snippets or, for one program in four, of random bytes.
    fn program(&mut self, origin: u8) -> Vec<u8> {
        let mut code = PROLOGUE.to_vec();
        let is_garbage = self.random.one_in(4);
        for _ in 0..3 + self.random.below(16) {
            if is_garbage {
                code.push(self.random.below(256) as u8);
            } else {
                code.extend(self.random.pick(&SNIPPETS));
            }
        }
        code.extend([BRANCH, origin + PROLOGUE.len() as u8]);
        code
    }

    /// Connects a computer to the clock, to a node, and to a computer, which may be itself.
    pub(super) fn connect_computer(&mut self, computer: &str) {
        let node = self.random.pick(&self.nodes);
        let other = self.random.pick(&self.computers);
        let port = |name: &str| format!("{computer}.{name}");

        self.splice_bus(&port("controller.bus"), &format!("{other}.adapter.bus"));
        for (from, to) in [
            ("clock.tick".into(), port("interrupts.pulse1")),
            ("clock.tick".into(), port("dma.fetch")),
            (format!("{node}.reply"), port("dma.input")),
            (format!("{node}.flag"), port("cpu.ef1")),
            (format!("{other}.cpu.q"), port("interrupts.line1")),
            (port("serial.tx"), format!("{other}.serial.rx")),
        ] {
            if !self.random.one_in(3) {
                self.splice_signal(&from, &to);
            }
        }
        if self.random.one_in(3) {
            self.splice(&port("cpu.io"), &format!("{node}.registers"), "at: 5");
        }
    }
}
