//! The hooks and figures by which a craft takes commands: `define_command`, `mission`, and the reports of progress.

use std::sync::Arc;

use parking_lot::Mutex;
use rhai::{Engine, INT, Map, NativeCallContext};
use serde::{Deserialize, Serialize};

use super::{Desk, FlightHandle, Time};
use flatsat_base::Result;
use flatsat_base::refuse;
use flatsat_base::time::{MILLISECOND, Nanos, SECOND};
use flatsat_executive::throwing;
use flatsat_executive::with_simulation;
use flatsat_executive::{self as executive, Callback, Fields, Origin, Simulation, to_json};
use flatsat_formats::date::Date;
use flatsat_formats::sclk::Clock;
use flatsat_kernel::{PortType, Role};

#[derive(Clone, Serialize, Deserialize)]
pub struct Mission {
    /// The date of time zero, where nothing else gives one.
    pub epoch: Date,
    /// How long the craft runs before time zero.
    pub boot: Nanos,
    /// How many sequences can run at once.
    pub sequences: usize,
    /// The craft stores commands and times them itself. Otherwise each is delivered when it is due.
    pub stored: bool,
    /// Tags run from 1 to this.
    pub tags: u32,
    pub give_up: Time,
    pub completion_limit: Time,
    /// How long the run goes on once the craft is at rest after its last command.
    pub linger: Time,
    /// The longest that the run goes on after the last command, waiting for the craft to come to rest.
    #[serde(default = "usual_rest_limit")]
    pub rest_limit: Time,
    /// The flight code can hold a stored command for both its date and the previous command's completion.
    #[serde(default)]
    pub dated_waits: bool,
    pub encode: Option<Callback>,
    pub deliver: Callback,
    pub clock: Option<Callback>,
    /// The paths of the ports that send space packets.
    #[serde(default)]
    pub downlinks: Vec<String>,
    /// From the latest values of telemetry to those of variables.
    #[serde(default)]
    pub state: Option<Callback>,
    #[serde(default)]
    pub correlation: Option<Correlation>,
    /// From the start of the first sequence of a chain to time zero. The hooks count their time from that start.
    pub elapsed: Time,
    /// For each queue, the commands that earlier sequences of a chain have put in it.
    pub earlier_commands: Vec<usize>,
}

fn usual_rest_limit() -> Time {
    2 * 3_600 * SECOND as Time
}

/// How dates and the spacecraft clock go together, where a kernel says so.
#[derive(Clone, Serialize, Deserialize)]
pub struct Correlation {
    pub kernel: Clock,
    /// The date of time zero.
    pub zero: Date,
}

/// What the craft's state shows of a command.
#[derive(Clone, Debug)]
pub enum Progress {
    Executed,
    /// The flight code has learnt that it is complete.
    Completed,
    Rejected(String),
}

pub fn register(engine: &mut Engine, desk: &Arc<Mutex<Desk>>, flight: &FlightHandle) {
    let own = desk.clone();
    let define = move |context: NativeCallContext, stem: &str, definition: Map| {
        throwing(|| {
            own.lock()
                .dictionary_files
                .insert(executive::calling_script(&context));
            own.lock()
                .dictionary
                .define(stem, &to_json(&definition.into())?)
        })
    };
    engine
        .register_fn("define_command", define.clone())
        .register_fn(
            "define_command",
            move |context: NativeCallContext, stem: &str| define(context, stem, Map::new()),
        );

    let own = desk.clone();
    engine.register_fn(
        "define_packet",
        move |context: NativeCallContext, name: &str, definition: Map| {
            throwing(|| {
                own.lock()
                    .dictionary_files
                    .insert(executive::calling_script(&context));
                own.lock()
                    .dictionary
                    .define_packet(name, &to_json(&definition.into())?)
            })
        },
    );
    let own = desk.clone();
    engine.register_fn(
        "load_dictionary",
        move |context: NativeCallContext, file: &str| {
            with_simulation(|simulation| {
                let path = flatsat_base::files::beside(&executive::calling_script(&context), file);
                simulation.scripts.note_file(&path);
                own.lock().dictionary_files.insert(path.clone());
                own.lock().dictionary.read(&path)
            })
        },
    );

    let own = desk.clone();
    engine.register_fn(
        "mission",
        move |context: NativeCallContext, definition: Map| {
            with_simulation(|simulation| {
                let mission = Mission::read(
                    simulation,
                    &Origin::new(simulation, &context),
                    &executive::calling_script(&context),
                    definition,
                )?;
                let zero = simulation.craft.machine.now() + mission.boot;
                if own.lock().mission.replace(mission).is_some() {
                    refuse!("a craft calls `mission` once");
                }
                own.lock().zero = zero;
                own.lock().mission_import = simulation.scripts.outermost_import();
                Ok(())
            })
        },
    );

    let (flight, own) = (flight.clone(), desk.clone());
    let report = move |tag: INT, progress: Progress| {
        throwing(|| {
            if executive::current_caller()? == executive::Caller::Element {
                refuse!(
                    "an element cannot report on a command: keep the tag in a variable, and report from `on_change`"
                );
            }
            let instant = executive::caller_instant()?;
            if flight.has_flight() {
                let mut desk = own.lock();
                desk.progress
                    .push((instant, tag.try_into().unwrap_or(0), progress));
                // The ground may be waiting for this to send the next command.
                if desk.is_waiting {
                    executive::pause_run()?;
                }
            }
            Ok(())
        })
    };
    let (executed, completed) = (report.clone(), report.clone());
    engine
        .register_fn("command_executed", move |tag: INT| {
            executed(tag, Progress::Executed)
        })
        .register_fn("command_completed", move |tag: INT| {
            completed(tag, Progress::Completed)
        })
        .register_fn("command_rejected", move |tag: INT, reason: &str| {
            report(tag, Progress::Rejected(reason.into()))
        });
}

impl Mission {
    fn read(
        simulation: &Simulation,
        origin: &Origin,
        script: &std::path::Path,
        mut definition: Map,
    ) -> Result<Self> {
        let known = [
            "epoch",
            "boot",
            "sequences",
            "stored",
            "tags",
            "give_up",
            "completion_limit",
            "linger",
            "rest_limit",
            "dated_waits",
            "encode",
            "deliver",
            "clock",
            "downlink",
            "state",
            "clock_kernel",
            "clock_id",
        ];
        let downlinks = definition
            .remove("downlink")
            .map_or(Ok(Vec::new()), executive::paths)?;
        for path in &downlinks {
            let machine = &simulation.craft.machine;
            let port = machine
                .port(path)
                .map(|end| &machine.elements()[end.element].ports()[end.port])?;
            if (port.role, &port.carries) != (Role::Source, &PortType::Bytes) {
                refuse!(
                    "the downlink `{path}` ({}) must be an output of bytes",
                    port.describe()
                );
            }
        }
        let mut fields = Fields::new(definition, &known)?;
        let epoch = Fields::needed("epoch", fields.text("epoch")?)?.parse()?;
        let kernel = fields
            .text("clock_kernel")?
            .map(|file| flatsat_base::files::beside(script, file));
        kernel
            .iter()
            .for_each(|file| simulation.scripts.note_file(file));
        let clock_id = fields.integer("clock_id")?;
        let mission = Self {
            epoch,
            correlation: kernel
                .map(|file| Clock::read(&file, clock_id))
                .transpose()?
                .map(|kernel| Correlation {
                    kernel,
                    zero: epoch,
                }),
            state: fields.callback("state", origin, 1)?,
            boot: fields.duration("boot")?.unwrap_or(0),
            sequences: fields.integer::<u8>("sequences")?.unwrap_or(1).into(),
            stored: fields.flag("stored")?.unwrap_or(false),
            tags: fields.integer("tags")?.unwrap_or(u16::MAX.into()),
            give_up: fields.duration("give_up")?.unwrap_or(60 * SECOND) as Time,
            completion_limit: fields.duration("completion_limit")?.unwrap_or(400 * SECOND) as Time,
            linger: fields.duration("linger")?.unwrap_or(10 * SECOND) as Time,
            rest_limit: fields
                .duration("rest_limit")?
                .map_or_else(usual_rest_limit, |limit| limit as Time),
            dated_waits: fields.flag("dated_waits")?.unwrap_or(false),
            encode: fields.callback("encode", origin, 1)?,
            deliver: Fields::needed("deliver", fields.callback("deliver", origin, 1)?)?,
            clock: fields.callback("clock", origin, 1)?,
            downlinks,
            elapsed: 0,
            earlier_commands: Vec::new(),
        };
        if mission.sequences == 0
            || (mission.tags as usize) < 2 * mission.queues()
            || mission.linger < MILLISECOND as Time
        {
            refuse!(
                "a mission needs at least one sequence, two tags for each of its queues, and to linger for 1 ms"
            );
        }
        Ok(mission)
    }

    /// Queue 0 holds the immediate commands, and each other one a sequence.
    pub fn queues(&self) -> usize {
        self.sequences + 1
    }

    /// The number by which the craft's state shows a command. Each queue goes round its own share of the tags.
    pub fn tag(&self, queue: usize, index: usize) -> u32 {
        (1 + queue
            + self.queues()
                * (self.index_in_chain(queue, index) % (self.tags as usize / self.queues())))
            as u32
    }

    pub fn index_in_chain(&self, queue: usize, index: usize) -> usize {
        index + self.earlier_commands.get(queue).unwrap_or(&0)
    }

    /// The fields by which both hooks know a command.
    pub fn identity(&self, queue: usize, index: usize) -> Map {
        let (tag, index) = (self.tag(queue, index), self.index_in_chain(queue, index));
        let fields = [
            ("queue", queue as INT),
            ("index", index as INT),
            ("tag", tag.into()),
        ];
        fields
            .into_iter()
            .map(|(name, number)| (name.into(), number.into()))
            .collect()
    }

    pub fn hooks(&self) -> impl Iterator<Item = &Callback> {
        self.encode.iter().chain([&self.deliver]).chain(&self.clock)
    }

    /// The spacecraft clock's reading at `time`.
    pub fn clock_at(&self, time: Time) -> Result<Option<String>> {
        if let (Some(Correlation { kernel, zero }), None) = (&self.correlation, &self.clock) {
            return Ok(kernel.reading_at(zero.after(time.into())).ok());
        }
        self.clock
            .as_ref()
            .map(|clock| {
                Ok(clock
                    .call(None, [(time + self.elapsed).into()])?
                    .to_string())
            })
            .transpose()
    }
}
