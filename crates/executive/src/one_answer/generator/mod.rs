//! Generates random crafts as Rhai source.
//!
//! A craft has a clock, a scan platform, scripted nodes (see `nodes.rhai`), and usually computers.
//! Some have a MIL-STD-1553 bus.
//!
//! The crafts test whether a run is the same however it is scheduled. A *node* passes messages to
//! other nodes. A *master* is a node with a timer of its own, and a `free_` node does not tell the
//! scheduler which inputs it replies to. A *splice* is a connection between two ports. A *cell* is
//! a group of elements that are connected without latency, and that one thread runs together. A
//! *tap* is an element that is put into a splice to watch it.

mod computer;
mod mil1553;
mod phases;

use super::random::Random;

/// Splice latencies in nanoseconds. Most are multiples of an 8 MHz clock's period, so that events
/// often fall on the same instant.
const LATENCIES: [u64; 8] = [1, 125, 1_000, 1_000, 2_000, 3_000, 8_000, 30_000];

/// Periods of clocks, nodes and monitors, in nanoseconds.
const PERIODS: [u64; 5] = [7_125, 10_000, 20_000, 20_000, 33_333];

const PHASE_COUNT: usize = 3;

/// The scripts that build and exercise one random craft.
pub struct RandomCraft {
    /// Creates and splices the elements.
    pub wiring: String,
    /// Scripts to run in order. Each ends at an instant that monitors and pauses do not move, with
    /// no event pending.
    pub phases: Vec<String>,
    /// For each phase, a script that adds monitors before it.
    pub monitors: Vec<String>,
}

impl RandomCraft {
    pub fn new(seed: u64) -> Self {
        let mut generator = Generator::new(seed);
        generator.wire();
        Self {
            wiring: generator.lines.join("\n"),
            phases: (0..PHASE_COUNT).map(|_| generator.phase()).collect(),
            monitors: (0..PHASE_COUNT)
                .map(|_| [generator.monitor(), generator.monitor()].concat())
                .collect(),
        }
    }
}

struct Generator {
    random: Random,
    /// The wiring script so far.
    lines: Vec<String>,
    /// The pairs of ports that are spliced.
    splices: Vec<(String, String)>,
    nodes: Vec<String>,
    computers: Vec<String>,
    processors: Vec<String>,
    /// Paths of the variables that monitors may watch.
    variables: Vec<String>,
    has_mil1553: bool,
}

impl Generator {
    fn new(seed: u64) -> Self {
        Self {
            random: Random::new(seed),
            lines: vec![include_str!("nodes.rhai").into()],
            splices: Vec::new(),
            nodes: Vec::new(),
            computers: Vec::new(),
            processors: Vec::new(),
            variables: vec!["platform.cone".into()],
            has_mil1553: false,
        }
    }

    fn wire(&mut self) {
        let period = self.random.pick(&PERIODS);
        self.create("clock", "clock", &format!(r#"period: "{period} ns""#));
        self.create("scan_platform", "platform", "rate: 1000");

        for number in 0..self.random.below(4) {
            self.add_computer(number);
        }
        for number in 0..2 + self.random.below(4) {
            self.add_node(format!("n{number}"));
        }
        for _ in 0..self.nodes.len() + self.random.below(5) {
            self.connect_two_nodes();
        }
        for computer in self.computers.clone() {
            self.connect_computer(&computer);
        }
        if self.random.one_in(3) {
            self.add_mil1553_bus();
        }
        for number in 0..self.random.below(3) {
            self.add_tap(&format!("tap{number}"));
        }

        let policy = self.random.pick(&["ignore", "warn", "warn", "halt"]);
        self.lines.push(format!(r#"on_fault("any", "{policy}");"#));
    }

    fn create(&mut self, kind: &str, name: &str, options: &str) {
        let line = format!(r#"create("{kind}", "{name}", #{{ {options} }});"#);
        self.lines.push(line);
    }

    fn poke(&mut self, path: &str, value: impl std::fmt::Debug) {
        self.lines.push(format!(r#"poke("{path}", {value:?});"#));
    }

    /// Splices two ports, unless they are spliced already.
    fn splice(&mut self, from: &str, to: &str, options: &str) {
        let ports = (from.to_owned(), to.to_owned());
        if !self.splices.contains(&ports) {
            let line = format!(r#"splice("{from}", "{to}", #{{ {options} }});"#);
            self.lines.push(line);
            self.splices.push(ports);
        }
    }

    /// Splices two signal or message ports. Most such splices get a latency, and so cross cells.
    fn splice_signal(&mut self, from: &str, to: &str) {
        let latency = if self.random.one_in(8) {
            0
        } else {
            self.random.pick(&LATENCIES)
        };
        self.splice(from, to, &format!("latency: {latency}"));
    }

    /// Splices two block bus ports.
    fn splice_bus(&mut self, from: &str, to: &str) {
        // 1 ns is left out: a tap halves the latency of a bus, and neither half may be zero.
        let latency = self.random.pick(&LATENCIES[1..]);
        self.splice(from, to, &format!("latency: {latency}"));
    }

    fn add_tap(&mut self, name: &str) {
        let (from, to) = self.random.take(&mut self.splices);
        let log = self.random.one_in(4);
        let line = format!(r#"tap("{name}", "{from}", "{to}", #{{ log: {log} }});"#);
        self.lines.push(line);
        self.variables.push(format!("{name}.count"));
    }

    /// Adds a scripted node. The first is always a bus master.
    fn add_node(&mut self, name: String) {
        const MASTERS: [&str; 2] = ["master", "free_master"];
        const TERMINALS: [&str; 4] = ["terminal", "terminal", "terminal", "free_terminal"];

        let kind = if self.nodes.is_empty() {
            self.random.pick(&MASTERS)
        } else {
            self.random.pick(&[&MASTERS[..], &TERMINALS].concat())
        };
        let period = if MASTERS.contains(&kind) {
            self.random.pick(&PERIODS)
        } else {
            0
        };
        let uses_memory = !self.computers.is_empty() && self.random.one_in(5);
        let options = format!(r#"name: "{name}", period: {period}, memory: {uses_memory}"#);
        self.create(kind, &name, &options);

        if uses_memory {
            let computer = self.random.pick(&self.computers);
            self.splice(
                &format!("{name}.memory"),
                &format!("{computer}.ram.bus"),
                "size: 8, offset: 0x160",
            );
        }
        self.splice_signal("clock.tick", &format!("{name}.tick"));
        self.variables.push(format!("{name}.heard"));
        self.nodes.push(name);
    }

    /// Connects two nodes, which may be the same, by a block bus or by messages.
    fn connect_two_nodes(&mut self) {
        let first = self.random.pick(&self.nodes);
        let second = self.random.pick(&self.nodes);
        let shape = self.random.below(5);
        if shape < 2 {
            self.splice_bus(&format!("{first}.down"), &format!("{second}.up"));
            return;
        }

        self.splice_signal(&format!("{first}.onward"), &format!("{second}.request"));
        self.splice_signal(&format!("{second}.reply"), &format!("{first}.answer"));
        if shape == 2 {
            self.splice_signal(&format!("{first}.onward"), &format!("{second}.answer"));
        }
    }
}
