//! Random crafts, as Rhai source.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// Nanoseconds. Most are multiples of an 8 MHz clock's period, so that events often fall on one instant.
const LATENCIES: [u64; 8] = [1, 125, 1_000, 1_000, 2_000, 3_000, 8_000, 30_000];
const PERIODS: [u64; 5] = [7_125, 10_000, 20_000, 20_000, 33_333];

/// Returns from the last interrupt, then at 0x101 saves T and reads the pending bits.
const INTERRUPT_ROUTINE: [u8; 8] = [0x70, 0x22, 0x78, 0x22, 0x69, 0x12, 0x30, 0x00];

/// Pieces of a main loop, with P = 3.
const SNIPPETS: [&[u8]; 16] = [
    &[0xE3, 0x62, 0x03, 0xE2], // start the timer
    &[0xE3, 0x63, 0x80, 0xE2], // start the bus list
    &[0xE3, 0x63, 0x80, 0xE2],
    &[0xE4, 0x65, 0xE2],       // write to a node
    &[0xE3, 0x66, 0x02, 0xE2], // send on the serial line
    &[0x6E],                   // read from it
    &[0x7B],
    &[0x7A],
    &[0x00],
    &[0x68],
    &[0x55], // write to ROM
    &[0xC4],
    &[0x04, 0xFC, 0x07, 0x54],
    &[0xFA, 0x07, 0xF9, 0x60, 0xA4],
    &[0x3C, 0x02], // start again, unless EF1
    &[0x16, 0x86, 0xF6, 0xCF, 0x17, 0x17],
];

/// Short 1553 messages, as `bus_send` takes them.
const MESSAGES: [&str; 4] = [
    "mode: 1",
    "subaddress: 1, data: 7",
    "subaddress: 1, count: 1",
    "subaddress: 1, count: 1, from_terminal: 3",
];
const BUS_FAULTS: [&str; 8] = [
    "parity",
    "sync",
    "manchester",
    "bit_count",
    "word_count",
    "late",
    "no_response",
    "babble",
];

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}

pub struct Craft {
    pub wiring: String,
    /// What is done to it. Each act ends at an instant that monitors and pauses do not move, with no event pending.
    pub acts: Vec<String>,
    /// For each act, the monitors that are added before it.
    pub monitors: Vec<String>,
}

struct Builder {
    dice: Dice,
    lines: Vec<String>,
    spliced: Vec<(String, String)>,
    nodes: Vec<String>,
    computers: Vec<String>,
    processors: Vec<String>,
    variables: Vec<String>,
    has_mil1553: bool,
}

macro_rules! emit {
    ($builder:ident, $($text:tt)*) => {{
        let line = format!($($text)*);
        $builder.lines.push(line);
    }};
}

impl Craft {
    pub fn new(seed: u64) -> Self {
        let mut builder = Builder {
            dice: Dice::new(seed),
            lines: vec![include_str!("nodes.rhai").into()],
            spliced: Vec::new(),
            nodes: Vec::new(),
            computers: Vec::new(),
            processors: Vec::new(),
            variables: vec!["platform.cone".into()],
            has_mil1553: false,
        };
        builder.wire();
        Self {
            wiring: builder.lines.join("\n"),
            acts: (0..3).map(|_| builder.act()).collect(),
            monitors: (0..3)
                .map(|_| [builder.monitor(), builder.monitor()].concat())
                .collect(),
        }
    }
}

impl Builder {
    fn wire(&mut self) {
        emit!(
            self,
            r#"create("clock", "clock", #{{ period: {:?} }});"#,
            format!("{} ns", self.dice.pick(&PERIODS))
        );
        emit!(
            self,
            r#"create("scan_platform", "platform", #{{ rate: 1000 }});"#
        );
        for number in 0..self.dice.below(4) {
            self.computer(number);
        }
        for number in 0..2 + self.dice.below(4) {
            self.node(format!("n{number}"));
        }
        for _ in 0..self.nodes.len() + self.dice.below(5) {
            self.join_nodes();
        }
        for name in self.computers.clone() {
            self.join_computer(&name);
        }
        if self.dice.one_in(3) {
            self.mil1553();
        }
        for number in 0..self.dice.below(3) {
            let (a, b) = self
                .spliced
                .swap_remove(self.dice.below(self.spliced.len()));
            emit!(
                self,
                r#"tap("tap{number}", "{a}", "{b}", #{{ log: {} }});"#,
                self.dice.one_in(4)
            );
            self.variables.push(format!("tap{number}.count"));
        }
        emit!(
            self,
            r#"on_fault("any", "{}");"#,
            self.dice.pick(&["ignore", "warn", "warn", "halt"])
        );
    }

    fn splice(&mut self, a: &str, b: &str, options: &str) {
        if !self.spliced.contains(&(a.into(), b.into())) {
            emit!(self, r#"splice("{a}", "{b}", #{{ {options} }});"#);
            self.spliced.push((a.into(), b.into()));
        }
    }

    /// Usually a crossing splice.
    fn link(&mut self, a: &str, b: &str) {
        let latency = if self.dice.one_in(8) {
            0
        } else {
            self.dice.pick(&LATENCIES)
        };
        self.splice(a, b, &format!("latency: {latency}"));
    }

    fn bus(&mut self, a: &str, b: &str) {
        let latency = self.dice.pick(&LATENCIES[1..]);
        self.splice(a, b, &format!("latency: {latency}"));
    }

    fn node(&mut self, name: String) {
        let kinds = [
            "master",
            "free_master",
            "terminal",
            "terminal",
            "terminal",
            "free_terminal",
        ];
        let kind = self.dice.pick(if self.nodes.is_empty() {
            &kinds[..2]
        } else {
            &kinds
        });
        let period = if kind.ends_with("master") {
            self.dice.pick(&PERIODS)
        } else {
            0
        };
        let memory = !self.computers.is_empty() && self.dice.one_in(5);
        emit!(
            self,
            r#"create("{kind}", "{name}", #{{ name: "{name}", period: {period}, memory: {memory} }});"#
        );
        if memory {
            let computer = self.dice.pick(&self.computers);
            self.splice(
                &format!("{name}.memory"),
                &format!("{computer}.ram.bus"),
                "size: 8, offset: 0x160",
            );
        }
        self.link("clock.tick", &format!("{name}.tick"));
        self.variables.push(format!("{name}.heard"));
        self.nodes.push(name);
    }

    fn join_nodes(&mut self) {
        let (a, b) = (self.dice.pick(&self.nodes), self.dice.pick(&self.nodes));
        match self.dice.below(5) {
            0 | 1 => self.bus(&format!("{a}.down"), &format!("{b}.up")),
            shape => {
                self.link(&format!("{a}.onward"), &format!("{b}.request"));
                self.link(&format!("{b}.reply"), &format!("{a}.answer"));
                if shape == 2 {
                    self.link(&format!("{a}.onward"), &format!("{b}.answer"));
                }
            }
        }
    }

    fn computer(&mut self, number: usize) {
        let c = format!("c{number}");
        for (kind, name, options) in [
            ("ram", "ram", "size: 512"),
            ("rom", "rom", "size: 16"),
            ("interrupts", "interrupts", "inputs: 2"),
            ("timer", "timer", r#"clock: "1 MHz", reload: 23"#),
            ("dma_channel", "dma", ""),
            ("serial", "serial", "baud: 2000000"),
            (
                "block_bus_controller",
                "controller",
                r#"rate: "32 MHz", gap: "5 us""#,
            ),
            (
                "block_bus_adapter",
                "adapter",
                &format!(r#"rate: "32 MHz", terminal: {number}"#),
            ),
        ] {
            emit!(self, r#"create("{kind}", "{c}.{name}", #{{ {options} }});"#);
        }
        self.processor(&c, "cpu", 0);
        if self.dice.one_in(3) {
            self.processor(&c, "second", 0x80);
        }
        for (a, b, options) in [
            ("cpu.io", "interrupts.registers", "at: 1, size: 1"),
            ("cpu.io", "timer.registers", "at: 2, size: 1"),
            ("cpu.io", "controller.registers", "at: 3"),
            ("cpu.io", "serial.registers", "at: 6"),
            ("controller.memory", "ram.bus", ""),
            ("adapter.memory", "ram.bus", ""),
            ("timer.tick", "interrupts.pulse0", ""),
            ("interrupts.out", "cpu.interrupt", ""),
            ("dma.dma_in", "cpu.dma_in", ""),
            (
                "dma.dma_out",
                "cpu.dma_out",
                self.dice.pick(&["", "latency: 1000"]),
            ),
            ("dma.output", "serial.send", ""),
        ] {
            self.splice(&format!("{c}.{a}"), &format!("{c}.{b}"), options);
        }
        let descriptor = |_| {
            [
                (1 + self.dice.below(3)) << 5 | self.dice.below(3),
                1,
                0x60,
                0,
                4,
                0,
                1,
                1,
                0x62,
            ]
        };
        let list: Vec<_> = (0..3).flat_map(descriptor).collect();
        emit!(
            self,
            r#"poke("{c}.ram.data[0x180]", {list:?}); poke("{c}.ram.data[0x100]", {INTERRUPT_ROUTINE:?});"#
        );
        let variables = [
            "ram.data[0x162]",
            "ram.data[0x160]",
            "cpu.d",
            "cpu.q",
            "cpu.instructions",
            "controller.busy",
        ];
        self.variables
            .extend(variables.map(|variable| format!("{c}.{variable}")));
        self.computers.push(c);
    }

    fn processor(&mut self, c: &str, name: &str, origin: u8) {
        let cpu = format!("{c}.{name}");
        emit!(
            self,
            r#"create("cdp1802", "{cpu}", #{{ clock: "{}" }});"#,
            self.dice.pick(&["8 MHz", "8 MHz", "7 MHz"])
        );
        self.splice(&format!("{cpu}.memory"), &format!("{c}.ram.bus"), "");
        self.splice(
            &format!("{cpu}.memory"),
            &format!("{c}.rom.bus"),
            "at: 0x400",
        );
        // Selects the page of the bus list.
        let mut code = vec![0xC4, 0xC4, 0xE3, 0x64, 0x01, 0xE2];
        let is_wild = self.dice.one_in(4);
        for _ in 0..3 + self.dice.below(16) {
            if is_wild {
                code.push(self.dice.below(256) as u8)
            } else {
                code.extend(self.dice.pick(&SNIPPETS))
            }
        }
        code.extend([0x30, origin + 6]);
        emit!(self, r#"poke("{c}.ram.data[{origin}]", {code:?});"#);
        emit!(
            self,
            r#"poke("{cpu}.r", [0x120, 0x101, 0x1F0, {origin}, 0x160, 0x400]); poke("{cpu}.p", 3);"#
        );
        self.processors.push(cpu);
    }

    fn join_computer(&mut self, c: &str) {
        let (node, other) = (self.dice.pick(&self.nodes), self.dice.pick(&self.computers));
        self.bus(
            &format!("{c}.controller.bus"),
            &format!("{other}.adapter.bus"),
        );
        for (a, b) in [
            ("clock.tick".into(), format!("{c}.interrupts.pulse1")),
            ("clock.tick".into(), format!("{c}.dma.fetch")),
            (format!("{node}.reply"), format!("{c}.dma.input")),
            (format!("{node}.flag"), format!("{c}.cpu.ef1")),
            (format!("{other}.cpu.q"), format!("{c}.interrupts.line1")),
            (format!("{c}.serial.tx"), format!("{other}.serial.rx")),
        ] {
            if !self.dice.one_in(3) {
                self.link(&a, &b);
            }
        }
        if self.dice.one_in(3) {
            self.splice(
                &format!("{c}.cpu.io"),
                &format!("{node}.registers"),
                "at: 5",
            );
        }
    }

    /// A bus with a terminal of each kind. Its second controller, a chip, sometimes talks across the first.
    fn mil1553(&mut self) {
        emit!(self, r#"create("mil1553_bus", "m.bus", #{{ log: true }});"#);
        emit!(
            self,
            r#"create("ram", "m.ram", #{{ size: 256, width: 16 }});"#
        );
        for (kind, name, options) in [
            ("mil1553_controller", "controller", "retries: 1"),
            ("mil1553_terminal", "terminal", "address: 2, outputs: [1]"),
            ("remote", "scripted", "address: 3"),
            ("summit", "chip", "controller: false"),
            ("summit", "list", ""),
        ] {
            emit!(self, r#"create("{kind}", "m.{name}", #{{ {options} }});"#);
            let latency = self.dice.pick(&[125, 1_000, 1_000, 1_000, 3_000]);
            self.splice(
                "m.bus.stubs",
                &format!("m.{name}.bus"),
                &format!("latency: {latency}"),
            );
        }
        self.splice("m.chip.memory", "m.ram.bus", "");
        self.splice("m.list.memory", "m.ram.bus", "");
        let node = self.dice.pick(&self.nodes);
        self.link("m.terminal.synchronize", &format!("{node}.tick"));
        emit!(
            self,
            r#"poke("m.chip.register[1]", 0x0900); poke("m.chip.register[0]", 0x9810);"#
        );
        emit!(
            self,
            r#"poke("m.ram.data[0x80]", [0x4000, 0x1401, 0, 0, 0, 0, 0, 0, 0x2000, 0, 0, 0, 0, 0, 0x80]);"#
        );
        emit!(
            self,
            r#"poke("m.list.register[8]", 0x80); poke("m.list.register[0]", {});"#,
            self.dice.pick(&[0, 0x8000])
        );
        for _ in 0..4 {
            let message = self.message();
            self.lines.push(message);
        }
        let variables = [
            "bus.messages",
            "controller.errors",
            "terminal.status",
            "scripted.heard",
            "bus.errors",
        ];
        self.variables
            .extend(variables.map(|variable| format!("m.{variable}")));
        self.has_mil1553 = true;
    }

    fn message(&mut self) -> String {
        let (terminal, channel) = (
            self.dice.pick(&[1, 2, 3, 4, 31]),
            self.dice.pick(&["A", "A", "B"]),
        );
        let rest = self.dice.pick(&MESSAGES);
        format!(
            r#"bus_send("m.controller", #{{ terminal: {terminal}, channel: "{channel}", {rest} }});"#
        )
    }

    fn bus_change(&mut self) -> String {
        match self.dice.below(8) {
            0..4 => self.message(),
            4 => r#"clear_bus_faults("m.bus");"#.into(),
            5 => r#"bus_fault("m.bus", "dead", #{ channel: "A" });"#.into(),
            _ => {
                let (kind, in_commands) = (self.dice.pick(&BUS_FAULTS), self.dice.one_in(2));
                format!(
                    r#"bus_fault("m.bus", "{kind}", #{{ count: 1, in_commands: {in_commands} }});"#
                )
            }
        }
    }

    fn change(&mut self) -> String {
        if self.has_mil1553 && self.dice.one_in(2) {
            return self.bus_change();
        }
        let (node, byte) = (self.dice.pick(&self.nodes), self.dice.below(256));
        match self
            .dice
            .below(if self.processors.is_empty() { 3 } else { 6 })
        {
            0 => format!(r#"poke("{node}.heard", {byte});"#),
            1 => format!(r#"inject("{node}.request", [4, {byte}]);"#),
            2 => format!(r#"inject("platform.command", [0, 1, 0, {byte}, 0, 0]);"#),
            3 => format!(
                r#"poke("{}.ram.data[0x162]", {byte});"#,
                self.dice.pick(&self.computers)
            ),
            4 => format!(
                r#"poke("{}.interrupt", {});"#,
                self.dice.pick(&self.processors),
                byte % 2
            ),
            _ => format!(r#"reset("{}");"#, self.dice.pick(&self.processors)),
        }
    }

    /// It is written in terms of the functions `fly` and `steps`, which the test supplies.
    fn act(&mut self) -> String {
        let mut act = self.change();
        if !self.processors.is_empty() && self.dice.one_in(2) {
            act += &format!(
                r#"steps("{}", {});"#,
                self.dice.pick(&self.processors),
                1 + self.dice.below(12)
            );
        }
        let (delay, halt) = (
            1_000 * self.dice.below(30),
            self.dice.pick(&["", "halt();"]),
        );
        act += &format!("after({delay}, || {{ {} {halt} }});", self.change());
        act += &format!(r#"let event = every("17 us", || {{ {} }});"#, self.change());
        format!(
            "{act}fly({}); remove_event(event);\n",
            30_000 + 125 * self.dice.below(400)
        )
    }

    fn monitor(&mut self) -> String {
        let (a, b) = (
            self.dice.pick(&self.variables),
            self.dice.pick(&self.variables),
        );
        // A level that the variable cannot pass would be refused.
        let levels: &[f64] = match a.rsplit('.').next() {
            Some("cone") => &[90.02, 100.0],
            Some("count" | "heard" | "instructions") => &[0.0, 100.0, 30_000.0],
            _ => &[0.0],
        };
        let (period, level) = (self.dice.pick(&PERIODS), self.dice.pick(levels));
        let then = self.dice.pick(&[
            "",
            "",
            "if now() % 3 == 0 { halt(); }",
            "halt(); remove_monitor(id);",
        ]);
        let action = format!(r#"{{ print(`${{now()}} {a} ${{peek("{a}")}}`); {then} }}"#);
        let above = format!(r#"(value("{a}") > {level:?})"#);
        let monitor = match self.dice.below(8) {
            0 | 1 => format!(r#"on_change("{a}", |v| {action})"#),
            2 => format!(r#"on_change(["{a}", "{b}"], |v| {action})"#),
            3 => format!(r#"on_period("{period} ns", ["{a}", "{b}"], |v| {action})"#),
            4 => format!(r#"on_condition({above}.held_for("3 us"), || {action})"#),
            5 => format!(
                r#"on_condition(begins({above}).within("5 us") & flag("{b}"), || {action})"#
            ),
            6 => format!(r#"on_condition(unchanged_for("{a}", "4 us"), || {action})"#),
            // A test cannot name a value that moves.
            _ if [&a, &b].iter().any(|path| path.ends_with(".cone")) => {
                format!("on_condition({above}, || {action})")
            }
            _ => format!(r#"on_condition(test(["{a}", "{b}"], |v| v[0] > v[1]), || {action})"#),
        };
        format!("{{ let id = 0; id = {monitor}; }}\n")
    }
}
