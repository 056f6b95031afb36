//! One craft twice over, with the interpreter and with another engine. All that is done to one is done to both.

use flatsat::kernel::time::Nanos;
use flatsat::kernel::{
    Engine, FaultKind, Machine, Policy, Record, Settings, SpliceOptions, Stats, Value,
};
use serde_json::{Value as Json, json};

pub struct Pair {
    pub machines: [Machine; 2],
    /// Says which case has failed.
    pub name: String,
}

impl Pair {
    /// A processor `cpu` with `size` units of `ram`.
    pub fn new(engine: Engine, kind: &str, options: Json, size: u32) -> Self {
        let machines = [Engine::Interpreter, engine].map(|engine| {
            let mut settings = Settings::default();
            (settings.engine, settings.threads) = (engine, 1);
            let mut machine = Machine::new(flatsat::built_in_kinds(), settings);
            FaultKind::ALL
                .into_iter()
                .for_each(|kind| machine.set_policy(kind, Policy::Warn, None));
            machine
        });
        let mut pair = Self {
            machines,
            name: kind.into(),
        };
        pair.create(kind, "cpu", options);
        pair.create(
            "ram",
            "ram",
            json!({ "size": size, "width": if kind == "cdp1802" { 8 } else { 16 }, "block": 64 }),
        );
        pair.splice("cpu.memory", "ram.bus", Some(0));
        pair
    }

    /// With a program in assembly.
    pub fn running(kind: &str, source: &str) -> Self {
        use flatsat_cpu_common::assembler::Source;
        let assemble = if kind == "cdp1802" {
            flatsat_cdp1802::assembler::assemble
        } else {
            flatsat_mil1750a::assembler::assemble
        };
        let source = Source {
            file: "test.asm".into(),
            text: source.replace('|', "\n"),
        };
        let mut pair = Self::new(Engine::Translator, kind, json!({}), 0x1000);
        for segment in assemble(&source, &Default::default(), &mut |_, _| {
            Err("no includes".into())
        })
        .unwrap()
        .segments
        {
            (segment.address..)
                .zip(segment.units)
                .for_each(|(at, unit)| pair.poke(&format!("ram.data[{at}]"), unit));
        }
        pair
    }

    pub fn each<T>(&mut self, action: impl Fn(&mut Machine) -> T) {
        self.machines
            .each_mut()
            .map(action)
            .into_iter()
            .for_each(drop);
    }

    pub fn create(&mut self, kind: &str, name: &str, options: Json) {
        self.each(|machine| {
            machine
                .create(kind, name, options.as_object().unwrap().clone())
                .unwrap()
        });
    }

    pub fn splice(&mut self, a: &str, b: &str, at: Option<u32>) {
        let mut options = SpliceOptions::default();
        options.at = at;
        self.each(|machine| machine.splice(a, b, options).unwrap());
    }

    pub fn poke(&mut self, path: &str, value: impl Into<Value>) {
        let value = value.into();
        self.each(|machine| {
            machine
                .poke(machine.handle(path).unwrap(), value.clone())
                .unwrap()
        });
    }

    #[track_caller]
    pub fn peek(&self, path: &str) -> Value {
        let [expected, got] = self
            .machines
            .each_ref()
            .map(|machine| machine.peek(machine.handle(path).unwrap()));
        assert_eq!(
            got,
            expected,
            "{path} of {} at {} ns",
            self.name,
            self.machines[0].now()
        );
        got
    }

    /// Runs both with `run`, and compares what they logged and where they stand.
    #[track_caller]
    pub fn run_with<T>(&mut self, run: impl Fn(&mut Machine, &mut Vec<Record>) -> T) {
        let [expected, got] = self.machines.each_mut().map(|machine| {
            let mut log = Vec::new();
            run(machine, &mut log);
            format!("{} ns: {log:?}", machine.now())
        });
        assert_eq!(got, expected, "{}", self.name);
        ["cpu.r", "cpu.cycles", "cpu.instructions"]
            .into_iter()
            .for_each(|path| drop(self.peek(path)));
    }

    #[track_caller]
    pub fn run(&mut self, duration: Nanos) {
        self.run_with(|machine, log| machine.run_until(machine.now() + duration, log).unwrap());
    }

    /// Compares the digests, and gives what the second engine did.
    #[track_caller]
    pub fn finish(&self) -> Stats {
        let [expected, got] = self
            .machines
            .each_ref()
            .map(|machine| machine.digest().unwrap());
        assert_eq!(got, expected, "{}", self.name);
        let reference = self.machines[0].stats();
        assert_eq!((reference.translated, reference.skipped), (0, 0));
        self.machines[1].stats()
    }
}
