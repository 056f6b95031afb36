//! The `fmu` kind, which runs a Functional Mock-up Unit: a model that another tool has exported as
//! native code, by the FMI standard for co-simulation.
//!
//! The craft and the FMU meet at *communication points*, one fixed step apart. At each there is an
//! *exchange*: the FMU is given the inputs that have changed, takes a step, and its outputs are
//! read. The first exchange initialises the FMU instead of stepping it.
//!
//! | Module | Has |
//! |---|---|
//! | [`interface`], [`variable`], [`binding`] | the FMU's variables and ports in the craft |
//! | [`element`] | the craft's side of the exchanges |
//! | [`driver`], [`history`], [`reply_cache`] | the means to take an FMU back to an earlier state |
//! | [`native`] | the calls into the FMU's shared library |

mod binding;
mod driver;
mod element;
mod history;
mod interface;
mod native;
mod reply_cache;
mod variable;

use std::path::PathBuf;
use std::sync::Arc;

use flatsat_base::time::{NEVER, Period, SECOND, seconds};
use flatsat_base::{Result, refuse};
use flatsat_formats::fmu::{Description, UnpackedFmu};
use flatsat_kernel::{Blueprint, Kind, Options};

use self::driver::Driver;
use self::element::Fmu;
use self::interface::Interface;
use self::native::Instance;

const MIB: usize = 1 << 20;

pub fn kind() -> Kind {
    let empty_map = serde_json::Map::new;
    let help = "A co-simulation FMU of FMI 2 or 3. An FMU is native code, so use only one that you \
                trust";
    Kind::new("fmu", help, make)
        .file_option("file", "The .fmu archive")
        .option(
            "step",
            None::<f64>,
            "The time between communication points. By default it is the step that the FMU \
             suggests",
        )
        .option(
            "start",
            empty_map(),
            "Start values, by the names that the FMU gives its variables",
        )
        .option(
            "locals",
            Vec::<String>::new(),
            "The names of any local variables of the FMU that are to be shown too",
        )
        .option(
            "vectors",
            empty_map(),
            "Extra vector ports, by name. Each lists the FMU's float inputs, or its float outputs, \
             that make up the vector",
        )
        .option(
            "units",
            empty_map(),
            "Units that replace the FMU's own, by the name of a variable or a vector. No value is \
             converted",
        )
        .option(
            "input_megabytes",
            64,
            "The memory for past inputs, in MiB. An FMU that cannot set its state is taken back in \
             time by replaying them",
        )
}

fn make(options: &Options) -> Result<Blueprint> {
    let path: PathBuf = options.get("file")?;
    let max_history_bytes = options.integer("input_megabytes", 0..=128usize)? * MIB;
    let (description, files) = UnpackedFmu::read(&path)?;
    let description = Arc::new(description);
    let step = communication_step(&description, options)?;
    let interface = Arc::new(Interface::new(&description, options)?);
    let instance =
        Instance::new(description.clone(), files).map_err(|error| error.about(path.display()))?;
    let driver = Driver::new(
        description,
        interface.clone(),
        instance,
        step_in_seconds(step),
        max_history_bytes,
    );

    let ports = interface
        .bindings
        .iter()
        .map(|binding| binding.port.clone());
    let variables = interface.variables.iter().enumerate();
    Ok(Blueprint::new(Fmu::new(interface.clone(), driver, step))
        .ports(ports)
        .variables(variables.map(|(index, variable)| Fmu::declare_variable(index, variable)))
        .foreign_state()
        .timer())
}

/// The time between communication points: the option `step`, or else the step that the FMU
/// suggests.
fn communication_step(description: &Description, options: &Options) -> Result<Period> {
    /// The FMU gives its step as a float. Rounding one step to whole nanoseconds would make a step
    /// such as 1/15 s drift, so the time of this many steps is rounded instead. The number is a
    /// multiple of common rates such as 15, 30 and 60 Hz.
    const ROUNDED_STEPS: u64 = 9_000;
    if options.has("step") {
        return options.period("step");
    }
    let Some(step_seconds) = description.step_size else {
        refuse!("the FMU has no step of its own, so give `step`")
    };
    let nanoseconds = (step_seconds * (ROUNDED_STEPS * SECOND) as f64).round() as u64;
    Period::new(nanoseconds, ROUNDED_STEPS)
        .map_err(|error| error.about("the FMU's own step will not do, so give `step`"))
}

/// A step in seconds, with the fraction of a nanosecond that a period such as 1/15 s has.
fn step_in_seconds(step: Period) -> f64 {
    // The time of 10^9 steps in nanoseconds is that of one step in attoseconds (10^-18 s). That
    // overflows, and gives `NEVER`, if a step is longer than 18 seconds.
    match step.time_of(1_000_000_000) {
        NEVER => seconds(step.time_of(1)),
        attoseconds => attoseconds as f64 / 1e18,
    }
}
