//! Two copies of a small computer: a *reference* that uses the interpreter, and one that uses the
//! engine under test. Whatever a test does to one is done to both, and they must always agree.
//!
//! An *engine* is a way to run a processor's code: the interpreter, the translator (which compiles
//! code that runs often), or the eager translator (which compiles all code). A *splice* is a
//! connection between two ports. A *digest* is a hash of a machine's whole state.

use flatsat::kernel::time::Nanos;
use flatsat::kernel::{
    ElementId, Engine, FaultKind, Goal, Machine, Message, Policy, Record, Settings, SpliceOptions,
    Stats, Value,
};
use flatsat_cpu_common::assembler::Source;
use serde_json::{Value as Json, json};

/// The processor is the first element that is created.
pub const CPU: ElementId = 0;

#[derive(Clone, Copy, Debug)]
pub enum Processor {
    Cdp1802,
    Mil1750a,
}

impl Processor {
    fn kind(self) -> &'static str {
        match self {
            Self::Cdp1802 => "cdp1802",
            Self::Mil1750a => "mil1750a",
        }
    }

    fn memory_width(self) -> u32 {
        match self {
            Self::Cdp1802 => 8,
            Self::Mil1750a => 16,
        }
    }
}

pub struct MachinePair {
    pub reference: Machine,
    pub tested: Machine,
    /// What a failed assertion calls this pair.
    pub name: String,
}

/// Returns an empty machine that goes on after any fault of its program.
fn new_machine(engine: Engine, threads: usize) -> Machine {
    let settings = Settings {
        engine,
        threads,
        ..Settings::default()
    };
    let mut machine = Machine::new(flatsat::built_in_kinds(), settings);
    let all_elements = None;
    for kind in FaultKind::ALL {
        machine.set_policy(kind, Policy::Warn, all_elements);
    }
    machine
}

impl MachinePair {
    /// Returns machines with a processor `cpu` that has `options`, and a memory `ram` with
    /// `ram_size` addresses from 0 up, which can be write-protected in blocks of 64.
    pub fn new(engine: Engine, processor: Processor, options: Json, ram_size: u32) -> Self {
        Self::with_threads(engine, 1, processor, options, ram_size)
    }

    /// Like [`MachinePair::new`], for a tested machine that may use so many threads. With more than
    /// one, the translator compiles in the background.
    pub fn with_threads(
        engine: Engine,
        threads: usize,
        processor: Processor,
        options: Json,
        ram_size: u32,
    ) -> Self {
        let mut pair = Self {
            reference: new_machine(Engine::Interpreter, 1),
            tested: new_machine(engine, threads),
            name: processor.kind().into(),
        };
        pair.create(processor.kind(), "cpu", options);
        let ram_options =
            json!({ "size": ram_size, "width": processor.memory_width(), "block": 64 });
        pair.create("ram", "ram", ram_options);
        pair.splice_at("cpu.memory", "ram.bus", 0);
        pair
    }

    /// Returns machines that will run a program in assembly language. The tested one uses the
    /// translator.
    pub fn with_program(processor: Processor, text: &str) -> Self {
        let mut pair = Self::new(Engine::Translator, processor, json!({}), 0x1000);
        pair.load(processor, text);
        pair
    }

    /// Assembles a program into the memory `ram`.
    pub fn load(&mut self, processor: Processor, text: &str) {
        let assemble = match processor {
            Processor::Cdp1802 => flatsat_cdp1802::assembler::assemble,
            Processor::Mil1750a => flatsat_mil1750a::assembler::assemble,
        };
        let source = Source {
            file: "test.asm".into(),
            text: text.into(),
        };
        let program = assemble(&source, &Default::default(), &mut |_, _| {
            Err("no includes".into())
        })
        .unwrap();
        for segment in program.segments {
            for (address, unit) in (segment.address..).zip(segment.units) {
                self.poke(&format!("ram.data[{address}]"), unit);
            }
        }
    }

    /// Does `action` to both machines.
    pub fn for_both<T>(&mut self, action: impl Fn(&mut Machine) -> T) {
        action(&mut self.reference);
        action(&mut self.tested);
    }

    pub fn create(&mut self, kind: &str, name: &str, options: Json) {
        let options = options.as_object().unwrap();
        self.for_both(|machine| machine.create(kind, name, options.clone()).unwrap());
    }

    pub fn splice(&mut self, from: &str, to: &str) {
        self.for_both(|machine| machine.splice(from, to, SpliceOptions::default()).unwrap());
    }

    /// Puts `target` at `address` of the bus of `initiator`.
    pub fn splice_at(&mut self, initiator: &str, target: &str, address: u32) {
        let options = SpliceOptions {
            at: Some(address),
            ..SpliceOptions::default()
        };
        self.for_both(|machine| machine.splice(initiator, target, options).unwrap());
    }

    pub fn inject(&mut self, port: &str, message: Message) {
        self.for_both(|machine| machine.inject(machine.port(port).unwrap(), message.clone()));
    }

    pub fn poke(&mut self, path: &str, value: impl Into<Value>) {
        let value = value.into();
        self.for_both(|machine| {
            let handle = machine.handle(path).unwrap();
            machine.poke(handle, value.clone()).unwrap()
        });
    }

    /// Asserts that a variable is the same in both machines, and returns it.
    #[track_caller]
    pub fn peek(&self, path: &str) -> Value {
        let peek = |machine: &Machine| machine.peek(machine.handle(path).unwrap());
        let value = peek(&self.tested);
        let now = self.reference.now();
        assert_eq!(
            value,
            peek(&self.reference),
            "{path} of {} at {now} ns",
            self.name
        );
        value
    }

    /// Returns how many instructions each processor has run.
    #[track_caller]
    pub fn instruction_count(&self) -> u64 {
        self.peek("cpu.instructions").integer() as u64
    }

    /// Runs both machines with `run`, which is given a log. Asserts that they logged the same, and
    /// that their processors stand at the same point.
    #[track_caller]
    pub fn run_with<T>(&mut self, run: impl Fn(&mut Machine, &mut Vec<Record>) -> T) {
        let mut reference_log = Vec::new();
        run(&mut self.reference, &mut reference_log);
        let mut tested_log = Vec::new();
        run(&mut self.tested, &mut tested_log);

        assert_eq!(self.tested.now(), self.reference.now(), "{}", self.name);
        assert_eq!(
            format!("{tested_log:?}"),
            format!("{reference_log:?}"),
            "{}",
            self.name
        );
        for path in ["cpu.r", "cpu.cycles", "cpu.instructions"] {
            self.peek(path);
        }
    }

    #[track_caller]
    pub fn run_for(&mut self, duration: Nanos) {
        self.run_with(|machine, log| machine.run_until(machine.now() + duration, log).unwrap());
    }

    /// Runs until the processors' count of instructions is `instructions`, or the time is `end`.
    #[track_caller]
    pub fn run_to_instruction(&mut self, instructions: u64, end: Nanos) {
        let goal = Goal {
            instructions,
            // The run goes on even if the processor stops to wait.
            or_wait: false,
        };
        self.run_with(|machine, log| machine.run_to_goal(CPU, goal, end, log).unwrap());
    }

    /// Asserts that the machines' whole states are the same, and that the reference interpreted
    /// every instruction. Returns the statistics of the tested engine.
    #[track_caller]
    pub fn finish(&self) -> Stats {
        assert_eq!(
            self.tested.digest().unwrap(),
            self.reference.digest().unwrap(),
            "{}",
            self.name
        );
        assert_eq!(self.reference.stats().translated, 0);
        assert_eq!(self.reference.stats().skipped, 0);
        self.tested.stats()
    }
}
