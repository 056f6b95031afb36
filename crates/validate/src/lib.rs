//! Validation: flies command sequences on an emulated craft, and judges them by its flight rules.
//!
//! Describe the flight with a [`FlightSpec`], pass that to [`validate`], and read the
//! [`Report`](report::Report).
//!
//! ```no_run
//! # fn check(environment: flatsat_executive::Environment) -> flatsat_base::Result<()> {
//! use flatsat_validate::{FlightSpec, validate};
//!
//! let mut spec = FlightSpec::new("my_craft/craft.rhai", "flyby.seqn");
//! spec.faults.push("camera.off@20s".into());
//!
//! // A program can add its own kinds of element to `environment.kinds`, and its own script
//! // functions to the Rhai engine that the closure is given.
//! let report = validate(&spec, environment, |_engine| {})?;
//!
//! println!("{}", report.verdict);
//! for violation in report.unwaived_violations() {
//!     println!("{} {}: {}", violation.rule, violation.interval(), violation.message);
//! }
//! for command in &report.commands {
//!     println!("line {}: {} ran at {:?}", command.line, command.stem, command.executed);
//! }
//! # Ok(())
//! # }
//! ```
//!
//! To do more than fly to the end, call [`prepare`]. The [`Validation`] that it returns has a
//! simulation which delivers the commands and applies the rules however it is run.
//!
//! This crate knows no spacecraft. A craft's script supplies the command dictionary, the rules, and
//! the hooks that hand commands to the craft. The craft first *boots*, and the sequences start at
//! *time zero*, from which all times in a report count.
//!
//! # How the crate is laid out
//!
//! | Stage | Modules |
//! |---|---|
//! | Scripts state the craft's setup | `testbed`, `setup`, `mission`, `rules` |
//! | The flight is prepared | `preparation`, `plan`, `starting_state`, `waivers`, `chain` |
//! | It is flown | `flying`, `flight`, `commands`, `checks`, `uplink`, `downlink` |
//! | It is judged | [`report`], and [`progress`] while it is still under way |

#![warn(missing_docs)]

mod chain;
mod checkpoint;
mod checks;
mod commands;
mod downlink;
mod flight;
mod flying;
mod mission;
mod plan;
pub mod plot;
mod preparation;
pub mod progress;
mod provenance;
pub mod report;
mod resuming;
mod rules;
mod setup;
mod spec;
mod starting_state;
mod stored;
mod testbed;
mod uplink;
mod waivers;

use flatsat_base::Result;
use flatsat_executive::Environment;

pub use self::checkpoint::FlightCheckpoint;
pub use self::flying::{FlightProgress, PeriodicCheckpoint, SaveOptions};
pub use self::plan::{Jitter, MAX_FLIGHT};
pub use self::preparation::{BuiltCraft, Validation, build, prepare};
pub use self::spec::FlightSpec;
pub use self::testbed::{Extension, FlightHandle, Testbed, dictionary_of, end_flight};
pub use self::uplink::{Uplink, UplinkReply};

/// Nanoseconds from time zero, which is the start of the sequences. It is negative during the boot.
type Time = i64;

/// Builds the craft, flies its sequences to the end, and returns the report.
///
/// `environment` has the kinds of element that the craft's scripts can create, and the console to
/// which they print. `extension` may register more script functions.
///
/// A sequence that breaks a rule is no error: the report's verdict says that. An error means that
/// the flight could not be flown, and lists all that is wrong with its files.
pub fn validate(
    spec: &FlightSpec,
    environment: Environment,
    extension: Extension,
) -> Result<report::Report> {
    prepare(spec, environment, extension)?.fly()
}
