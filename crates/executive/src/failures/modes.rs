//! Failure modes: the named ways in which a part of the craft, an *element*, can be broken on
//! purpose. An element declares each of its modes as a flag, `NAME.failures.MODE`, and users call
//! it `NAME.MODE`. Every element also has the mode `off`, and so has every *assembly*, which is a
//! named group of elements. A memory's [stuck bits](super::stuck) are set and cleared as modes are.

use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{Restart, SWITCHED_ON, Value};
use rhai::{Dynamic, Engine, FnPtr, Map, NativeCallContext};
use serde::Serialize;

use super::stuck::{self, MemoryBit, StuckText};
use super::{call_later, poke_all};
use crate::caller::with_simulation;
use crate::craft::Craft;
use crate::listing;
use crate::scripting::Fields;
use crate::scripting::convert::{duration, from_json};
use crate::simulation::Simulation;

/// The mode that every element and assembly has.
const OFF: &str = "off";

const SET_FUNCTION: &str = "set_failure";
const CLEAR_FUNCTION: &str = "clear_failure";

/// A failure mode, as `failures()` lists it.
#[derive(Serialize)]
pub struct FailureEntry {
    /// The element's name and the mode, as in `gyro.stuck`.
    pub path: String,
    /// Whether the element has failed in this way.
    pub failed: bool,
    /// What the failure does.
    pub help: String,
}

/// The failure modes and stuck bits of all elements, or of those `under` one element's or assembly's
/// name.
pub fn failures(craft: &Craft, under: Option<&str>) -> Result<Vec<FailureEntry>> {
    let mut entries = Vec::new();
    for variable in listing::variables(craft, under)? {
        // A variable such as `failures.stuck.clears` is a setting of the mode `stuck`, and is not a
        // mode itself.
        if let Some((element, mode)) = variable.path.rsplit_once(".failures.")
            && !mode.contains('.')
            && let Ok(flag) = craft.machine.handle(&variable.path)
        {
            entries.push(FailureEntry {
                path: format!("{element}.{mode}"),
                failed: craft.machine.peek(flag).integer() != 0,
                help: variable.help,
            });
        }
    }
    let elements = match under {
        Some(name) => craft.group(name)?,
        None => (0..craft.machine.elements().len()).collect(),
    };
    for element in elements {
        entries.extend(stuck::entries(&craft.machine, element));
    }
    Ok(entries)
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn(SET_FUNCTION, |context: NativeCallContext, path: &str| {
        with_simulation(|simulation| set_failure(simulation, &context, path, Map::new()))
    });
    engine.register_fn(
        SET_FUNCTION,
        |context: NativeCallContext, path: &str, options: Map| {
            with_simulation(|simulation| set_failure(simulation, &context, path, options))
        },
    );
    engine.register_fn(CLEAR_FUNCTION, |path: &str| {
        with_simulation(|simulation| clear_failure(simulation, path))
    });
    engine.register_fn("switch_off", |name: &str| {
        with_simulation(|simulation| {
            Failure::find(&simulation.craft, &format!("{name}.{OFF}"))?.set(simulation)
        })
    });
    engine.register_fn("switch_on", |name: &str| {
        with_simulation(|simulation| {
            Failure::find(&simulation.craft, &format!("{name}.{OFF}"))?.clear(simulation)
        })
    });
    engine.register_fn("failures", || {
        with_simulation(|simulation| from_json(&failures(&simulation.craft, None)?))
    });
    engine.register_fn("failures", |under: &str| {
        with_simulation(|simulation| from_json(&failures(&simulation.craft, Some(under))?))
    });
}

/// A failure that a user has named, as the full paths of the flags behind it.
enum Failure {
    /// One failure mode of an element. Its flag is set for as long as the failure lasts.
    Mode(String),
    /// The mode `off` of an element or an assembly. Each of its elements has a flag that is cleared
    /// to switch the element off.
    Off(Vec<String>),
}

impl Failure {
    fn find(craft: &Craft, path: &str) -> Result<Self> {
        let Some((owner, mode)) = path.trim().rsplit_once('.') else {
            refuse!("`{path}` is not a failure: write ELEMENT.MODE")
        };
        let owner = craft.full_name(owner.trim_end_matches(".failures"));
        let elements = craft.machine.elements();
        if mode == OFF {
            let group = craft.machine.group(&owner)?;
            let is_memory = |&id: &usize| elements[id].memory_size().is_some();
            if !group.is_empty() && group.iter().all(is_memory) {
                refuse!(
                    "`{owner}` is memory, which always answers: switch off its processor or \
                     assembly, or flip its bits"
                );
            }
            let flag = |&id: &usize| format!("{}.{SWITCHED_ON}", elements[id].name);
            return Ok(Self::Off(group.iter().map(flag).collect()));
        }

        let element = &elements[craft.machine.element(&owner)?];
        let mut modes = Vec::new();
        for variable in element.variables() {
            if let Some(known_mode) = variable.name.strip_prefix("failures.")
                && !known_mode.contains('.')
            {
                modes.push(known_mode);
            }
        }
        if !modes.contains(&mode) {
            modes.push(OFF);
            return Err(Error::unknown("failure", mode, modes).about(format!("`{}`", element.name)));
        }
        Ok(Self::Mode(format!("{}.failures.{mode}", element.name)))
    }

    fn set(self, simulation: &mut Simulation) -> Result<()> {
        match self {
            Self::Mode(flag) => poke_all(simulation, &[flag], &true.into()),
            Self::Off(flags) => poke_all(simulation, &flags, &false.into()),
        }
    }

    fn clear(self, simulation: &mut Simulation) -> Result<()> {
        match self {
            Self::Mode(flag) => poke_all(simulation, &[flag], &false.into()),
            Self::Off(flags) => poke_all(simulation, &flags, &true.into()),
        }
    }
}

/// The option `clears`: what ends a failure.
enum Clears {
    Never,
    /// The kernel ends the failure when the element restarts in this way.
    OnRestart(Restart),
    After(Nanos),
}

impl Clears {
    fn read(option: Option<Dynamic>) -> Result<Self> {
        let Some(option) = option else {
            return Ok(Self::Never);
        };
        let text = option.to_string();
        match text.as_str() {
            "never" => Ok(Self::Never),
            "reset" => Ok(Self::OnRestart(Restart::Reset)),
            "power_cycle" => Ok(Self::OnRestart(Restart::PowerCycle)),
            _ => match duration(&option) {
                Ok(length) => Ok(Self::After(length)),
                Err(_) => {
                    refuse!("`clears` is never, reset, power_cycle or a duration, not `{text}`")
                }
            },
        }
    }
}

/// The options of `set_failure`.
struct Timing {
    /// When the failure begins, from time zero, if that is not at once.
    at: Option<Nanos>,
    clears: Clears,
    /// The options but `at`, with which `set_failure` is called when that time has come.
    other_options: Map,
}

impl Timing {
    fn read(mut options: Map) -> Result<Self> {
        let mut fields = Fields::new(options.clone(), &["at", "clears"])?;
        options.remove("at");
        Ok(Self {
            clears: Clears::read(fields.read("clears", Ok)?)?,
            at: fields.duration("at")?,
            other_options: options,
        })
    }

    /// Has the failure at `path` set at `time`.
    fn begin_later(
        &self,
        simulation: &mut Simulation,
        context: &NativeCallContext,
        path: String,
        time: Nanos,
    ) -> Result<()> {
        // `at` counts from time zero, which is the start of the sequence if one is flown.
        let instant = simulation.zero() + time;
        let arguments = vec![path.into(), self.other_options.clone().into()];
        call_later(simulation, context, instant, SET_FUNCTION, arguments)
    }

    /// Has the failure at `path`, which has just begun, cleared after any duration.
    fn schedule_end(
        &self,
        simulation: &mut Simulation,
        context: &NativeCallContext,
        path: String,
    ) -> Result<()> {
        // If this failure was set before with a duration, the event that was to clear it then must
        // not clear it now.
        simulation.craft.events.cancel(|function: &FnPtr| {
            let is_this_path = |argument: &Dynamic| argument.to_string() == path;
            function.fn_name() == CLEAR_FUNCTION && function.curry().iter().any(is_this_path)
        });
        let Clears::After(length) = self.clears else {
            return Ok(());
        };
        let instant = simulation.now() + length;
        call_later(
            simulation,
            context,
            instant,
            CLEAR_FUNCTION,
            vec![path.into()],
        )
    }
}

pub(super) fn set_failure(
    simulation: &mut Simulation,
    context: &NativeCallContext,
    path: &str,
    options: Map,
) -> Result<()> {
    let timing = Timing::read(options)?;
    if let Some(text) = StuckText::parse(path) {
        let bits = text.resolve(&simulation.craft)?;
        // By the time that the failure is due, a processor's addresses may lead to another memory.
        if let Some(time) = timing.at
            && let Some(path) = text.by_processor(&simulation.craft)
        {
            return timing.begin_later(simulation, context, path, time);
        }
        for bit in bits {
            set_stuck_bit(simulation, context, &bit, &timing)?;
        }
        return Ok(());
    }
    let failure = Failure::find(&simulation.craft, path)?;
    if matches!(
        (&failure, &timing.clears),
        (Failure::Off(_), Clears::OnRestart(_))
    ) {
        refuse!("`{path}` can end only after a time");
    }
    // The path is rewritten without aliases, so that the events of one failure can be found by
    // comparing paths. The leading `/` makes it absolute, even while an assembly is being built.
    let path = match &failure {
        Failure::Mode(flag) => format!("/{}", flag.replace(".failures.", ".")),
        Failure::Off(_) => format!("/{}", simulation.craft.full_name(path.trim())),
    };
    if let Some(time) = timing.at {
        return timing.begin_later(simulation, context, path, time);
    }

    if let Failure::Mode(flag) = &failure {
        let restart = match timing.clears {
            Clears::OnRestart(Restart::Reset) => "reset",
            Clears::OnRestart(Restart::PowerCycle) => "power_cycle",
            Clears::Never | Clears::After(_) => "never",
        };
        let setting = format!("{flag}.clears");
        poke_all(simulation, &[setting], &Value::Text(restart.into()))?;
    }
    failure.set(simulation)?;
    timing.schedule_end(simulation, context, path)
}

fn set_stuck_bit(
    simulation: &mut Simulation,
    context: &NativeCallContext,
    bit: &MemoryBit,
    timing: &Timing,
) -> Result<()> {
    let Some(level) = bit.level else {
        refuse!("a stuck bit needs its level: add `=0` or `=1`")
    };
    let path = bit.path(&simulation.craft.machine);
    if let Some(time) = timing.at {
        let path = format!("{path}={}", u8::from(level));
        return timing.begin_later(simulation, context, path, time);
    }
    let cleared_by = match timing.clears {
        Clears::OnRestart(restart) => Some(restart),
        Clears::Never | Clears::After(_) => None,
    };
    simulation.change(|craft| bit.stick(&mut craft.machine, cleared_by))?;
    timing.schedule_end(simulation, context, path)
}

fn clear_failure(simulation: &mut Simulation, path: &str) -> Result<()> {
    let Some(text) = StuckText::parse(path) else {
        return Failure::find(&simulation.craft, path)?.clear(simulation);
    };
    for bit in text.resolve(&simulation.craft)? {
        simulation.change(|craft| bit.release(&mut craft.machine))?;
    }
    Ok(())
}
