//! The script functions by which a craft says how it is commanded: those that build its dictionary,
//! `mission` itself, and those that report what has become of a command.
//!
//! A *stem* is a command's name without its arguments. A *tag* is the serial number with which a
//! command is sent, and by which the craft reports on it. A *hook* is a function of the craft's
//! script that Flatsat calls. The fields of [`Mission`] say what each key of `mission` means.

use flatsat_base::time::{MILLISECOND, Nanos, SECOND};
use flatsat_base::{Result, files, refuse};
use flatsat_executive::{
    Caller, Craft, Fields, Origin, ScriptResult, Simulation, caller_instant, calling_script,
    current_caller, paths, pause_run, throwing, to_json,
};
use flatsat_formats::date::Date;
use flatsat_formats::sclk::Clock;
use flatsat_kernel::{PortType, Role};
use rhai::{Engine, INT, Map, NativeCallContext};

use super::{ClockCorrelation, Mission, default_rest_limit};
use crate::commands::CommandStatus;
use crate::setup::{CommandReport, SharedSetup, with_setup};
use crate::{FlightHandle, Time};

const DEFAULT_GIVE_UP: Nanos = 60 * SECOND;
const DEFAULT_COMPLETION_LIMIT: Nanos = 400 * SECOND;
const DEFAULT_LINGER: Nanos = 10 * SECOND;

const MISSION_KEYS: [&str; 17] = [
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

pub fn register(engine: &mut Engine, setup: &SharedSetup, flight: &FlightHandle) {
    let shared = setup.clone();
    let function = move |call: NativeCallContext, stem: &str, definition: Map| {
        define_command(&shared, &call, stem, definition)
    };
    engine.register_fn("define_command", function);

    let shared = setup.clone();
    let function =
        move |call: NativeCallContext, stem: &str| define_command(&shared, &call, stem, Map::new());
    engine.register_fn("define_command", function);

    let shared = setup.clone();
    let function = move |call: NativeCallContext, name: &str, definition: Map| {
        define_packet(&shared, &call, name, definition)
    };
    engine.register_fn("define_packet", function);

    let shared = setup.clone();
    let function = move |call: NativeCallContext, file: &str| load_dictionary(&shared, &call, file);
    engine.register_fn("load_dictionary", function);

    let shared = setup.clone();
    let function =
        move |call: NativeCallContext, definition: Map| define_mission(&shared, &call, definition);
    engine.register_fn("mission", function);

    let reporter = Reporter {
        setup: setup.clone(),
        flight: flight.clone(),
    };
    for (name, status) in [
        ("command_executed", CommandStatus::Executed),
        ("command_completed", CommandStatus::Completed),
    ] {
        let reporter = reporter.clone();
        engine.register_fn(name, move |tag: INT| {
            throwing(|| reporter.report(tag, status.clone()))
        });
    }
    engine.register_fn("command_rejected", move |tag: INT, reason: &str| {
        throwing(|| reporter.report(tag, CommandStatus::Rejected(reason.into())))
    });
}

fn define_command(
    setup: &SharedSetup,
    call: &NativeCallContext,
    stem: &str,
    definition: Map,
) -> ScriptResult {
    let mut setup = setup.lock();
    setup.dictionary_files.insert(calling_script(call));
    throwing(|| setup.dictionary.define(stem, &to_json(&definition.into())?))
}

fn define_packet(
    setup: &SharedSetup,
    call: &NativeCallContext,
    name: &str,
    definition: Map,
) -> ScriptResult {
    let mut setup = setup.lock();
    setup.dictionary_files.insert(calling_script(call));
    throwing(|| {
        setup
            .dictionary
            .define_packet(name, &to_json(&definition.into())?)
    })
}

fn load_dictionary(setup: &SharedSetup, call: &NativeCallContext, file: &str) -> ScriptResult {
    with_setup(setup, |setup, simulation| {
        let path = files::beside(&calling_script(call), file);
        simulation.scripts.note_file(&path);
        setup.dictionary_files.insert(path.clone());
        setup.dictionary.read(&path)
    })
}

fn define_mission(setup: &SharedSetup, call: &NativeCallContext, definition: Map) -> ScriptResult {
    with_setup(setup, |setup, simulation| {
        let mission = read_mission(simulation, call, definition)?;
        let end_of_boot = simulation.now() + mission.boot;
        if setup.mission.replace(mission).is_some() {
            refuse!("a craft calls `mission` once");
        }
        setup.zero = end_of_boot;
        setup.mission_import = simulation.scripts.outermost_import();
        Ok(())
    })
}

/// Passes the scripts' reports on commands to the flight.
#[derive(Clone)]
struct Reporter {
    setup: SharedSetup,
    flight: FlightHandle,
}

impl Reporter {
    /// Keeps a report for the flight to take in. With no flight it is dropped.
    fn report(&self, tag: INT, status: CommandStatus) -> Result<()> {
        if current_caller()? == Caller::Element {
            refuse!(
                "an element cannot report on a command: keep the tag in a variable, and report \
                 from `on_change`"
            );
        }
        let instant = caller_instant()?;
        if !self.flight.has_flight() {
            return Ok(());
        }
        // No command has the tag 0, so a tag that is out of range gives a warning.
        let tag = tag.try_into().unwrap_or(0);
        let mut setup = self.setup.lock();
        setup.command_reports.push(CommandReport {
            instant,
            tag,
            status,
        });
        // The ground may be waiting for this report to send the next command.
        if setup.pauses_on_report {
            pause_run()?;
        }
        Ok(())
    }
}

/// Reads the argument of `mission`.
fn read_mission(
    simulation: &Simulation,
    call: &NativeCallContext,
    mut definition: Map,
) -> Result<Mission> {
    let origin = Origin::new(simulation, call);
    let downlinks = match definition.remove("downlink") {
        Some(ports) => paths(ports)?,
        None => Vec::new(),
    };
    for path in &downlinks {
        check_downlink(&simulation.craft, path)?;
    }
    let mut fields = Fields::new(definition, &MISSION_KEYS)?;
    let epoch = Fields::needed("epoch", fields.text("epoch")?)?.parse()?;
    // Each hook takes one argument.
    let read_hook = |fields: &mut Fields, name| fields.callback(name, &origin, 1);
    let mission = Mission {
        epoch,
        correlation: read_correlation(&mut fields, simulation, call, epoch)?,
        state: read_hook(&mut fields, "state")?,
        boot: fields.duration("boot")?.unwrap_or(0),
        engines: fields.integer::<u8>("sequences")?.unwrap_or(1).into(),
        stores_commands: fields.flag("stored")?.unwrap_or(false),
        max_tag: fields.integer("tags")?.unwrap_or(u16::MAX.into()),
        give_up: fields.duration("give_up")?.unwrap_or(DEFAULT_GIVE_UP) as Time,
        completion_limit: fields
            .duration("completion_limit")?
            .unwrap_or(DEFAULT_COMPLETION_LIMIT) as Time,
        linger: fields.duration("linger")?.unwrap_or(DEFAULT_LINGER) as Time,
        rest_limit: match fields.duration("rest_limit")? {
            Some(limit) => limit as Time,
            None => default_rest_limit(),
        },
        dated_waits: fields.flag("dated_waits")?.unwrap_or(false),
        encode: read_hook(&mut fields, "encode")?,
        deliver: Fields::needed("deliver", read_hook(&mut fields, "deliver")?)?,
        clock: read_hook(&mut fields, "clock")?,
        downlinks,
        elapsed: 0,
        earlier_commands: Vec::new(),
    };
    let has_enough_tags = mission.max_tag as usize >= 2 * mission.queue_count();
    if mission.engines == 0 || !has_enough_tags || mission.linger < MILLISECOND as Time {
        refuse!(
            "a mission needs at least one sequence, two tags for each of its queues, and to \
             linger for 1 ms"
        );
    }
    Ok(mission)
}

fn check_downlink(craft: &Craft, path: &str) -> Result<()> {
    let end = craft.machine.port(path)?;
    let port = &craft.machine.elements()[end.element].ports()[end.port];
    if port.role != Role::Source || port.carries != PortType::Bytes {
        refuse!(
            "the downlink `{path}` ({}) must be an output of bytes",
            port.describe()
        );
    }
    Ok(())
}

/// Reads the clock kernel that the mission names, if any. Its path is relative to the script.
fn read_correlation(
    fields: &mut Fields,
    simulation: &Simulation,
    call: &NativeCallContext,
    epoch: Date,
) -> Result<Option<ClockCorrelation>> {
    let name = fields.text("clock_kernel")?;
    let clock_id = fields.integer("clock_id")?;
    let Some(name) = name else {
        return Ok(None);
    };
    let file = files::beside(&calling_script(call), name);
    simulation.scripts.note_file(&file);
    Ok(Some(ClockCorrelation {
        kernel: Clock::read(&file, clock_id)?,
        zero: epoch,
    }))
}
