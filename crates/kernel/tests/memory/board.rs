//! A board for the tests: a 32-bit processor and a RAM, on which a test can run any closure.
//!
//! To *poke* the RAM is to write to it from outside the craft.

use std::sync::{Arc, Mutex, mpsc};

use flatsat_kernel::{
    Blueprint, Context, Data, Element, ElementId, Entry, FULL_SPAN, Kind, Machine, Port, PortId,
    Record, Registry, Result, Settings, SpliceOptions, Value, time::Nanos,
};
use serde_json::{Value as Json, json};

/// The processor's one port.
pub const BUS: PortId = 0;

pub const CPU: ElementId = 0;
pub const RAM: ElementId = 1;

type Task = Box<dyn FnOnce(&mut Context) + Send>;

/// An element with no state, which runs the test's next task whenever it is reset.
#[derive(Clone, Default)]
struct TaskRunner {
    next_task: Arc<Mutex<Option<Task>>>,
}

impl Element for TaskRunner {
    fn reset(&mut self, cx: &mut Context) {
        let task = self.next_task.lock().unwrap().take().unwrap();
        task(cx);
    }

    fn state(&self, _: Nanos) -> Result<Data> {
        Ok(Data::Null)
    }

    fn set_state(&mut self, _: &Data) -> Result<()> {
        Ok(())
    }
}

pub struct Board {
    pub machine: Machine,
    runner: TaskRunner,
}

impl Board {
    /// A board whose RAM of `size` bytes the processor sees from `address` on.
    pub fn new(size: u32, address: u32) -> Self {
        let runner = TaskRunner::default();
        let settings = Settings {
            threads: 1,
            ..Settings::default()
        };
        let machine = Machine::new(kinds(&runner), settings);
        let mut board = Self { machine, runner };
        board.create("cpu", "cpu", json!({})).unwrap();
        board.create("ram", "ram", json!({ "size": size })).unwrap();
        board.map("ram.bus", address);
        board
    }

    pub fn create(&mut self, kind: &str, name: &str, options: Json) -> Result<ElementId> {
        let options = options.as_object().unwrap().clone();
        self.machine.create(kind, name, options)
    }

    /// Lets the processor see the port `target` from `address` on.
    pub fn map(&mut self, target: &str, address: u32) {
        let options = SpliceOptions {
            at: Some(address),
            ..SpliceOptions::default()
        };
        self.machine.splice("cpu.bus", target, options).unwrap();
    }

    /// Runs `task` as the processor or the RAM, at the present instant.
    pub fn run_as<T: Send + 'static>(
        &mut self,
        element: ElementId,
        task: impl FnOnce(&mut Context) -> T + Send + 'static,
    ) -> T {
        let (sender, receiver) = mpsc::channel();
        let task: Task = Box::new(move |cx| sender.send(task(cx)).unwrap());
        *self.runner.next_task.lock().unwrap() = Some(task);
        self.machine.reset(element);
        receiver.recv().unwrap()
    }

    pub fn poke(&mut self, address: usize, bytes: &[u8]) {
        let handle = self
            .machine
            .handle(&format!("ram.data[{address}]"))
            .unwrap();
        let items = bytes.iter().map(|&byte| byte.into()).collect();
        self.machine.poke(handle, Value::List(items)).unwrap();
    }

    /// The first `length` bytes of the RAM.
    pub fn contents(&self, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.machine.read_memory(RAM, 0, &mut bytes).unwrap();
        bytes
    }

    /// Runs for a nanosecond, and gives all that has been logged since the last call.
    pub fn take_log(&mut self) -> Vec<Entry> {
        let mut records = Vec::<Record>::new();
        let end = self.machine.now() + 1;
        self.machine.run_until(end, &mut records).unwrap();
        records.into_iter().map(|record| record.entry).collect()
    }

    /// Replaces the machine by one read back from its checkpoint, and gives the checkpoint's size.
    pub fn save_and_restore(&mut self) -> usize {
        let mut bytes = Vec::new();
        ciborium::into_writer(&self.machine.saved().unwrap(), &mut bytes).unwrap();
        let saved = ciborium::from_reader(&*bytes).unwrap();
        let registry = self.machine.registry().clone();
        self.machine = Machine::restored(&saved, registry, self.machine.settings()).unwrap();
        bytes.len()
    }
}

fn kinds(runner: &TaskRunner) -> Registry {
    let processor = runner.clone();
    let cpu = Kind::new("cpu", "A 32-bit processor", move |_| {
        let bus = Port::master("bus", 32, FULL_SPAN, "The memory bus");
        Ok(Blueprint::new(processor.clone())
            .ports([bus])
            .processor(BUS))
    });
    let memory = runner.clone();
    let ram = Kind::new("ram", "A memory", move |options| {
        let blueprint = Blueprint::new(memory.clone());
        Ok(blueprint.memory(options.get("size")?, options.any_width("width")?))
    })
    .required_option("size", "Its addresses")
    .option("width", 32, "The width of its port");
    let mut registry = Registry::default();
    registry.register(cpu).unwrap();
    registry.register(ram).unwrap();
    registry
}
