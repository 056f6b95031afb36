//! The files that a run writes as it goes: traces, coverage, profiles and host time.
//!
//! None of them changes the run. Each covers a [`Window`] of simulated time: it subscribes to what
//! it needs when the window begins, and completes its file when the window or the command ends.

mod channels;
mod coverage;
mod functions;
mod profile;
mod rows;
mod sampling;
mod tally;
mod trace;
mod waves;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use flatsat_base::Result;
use flatsat_base::files::Destination;
use flatsat_executive::subscriptions::SubscriptionId;
use flatsat_executive::traces::Tracer;
pub use flatsat_executive::traces::{STANDARD_OUTPUT, Window};
use flatsat_executive::{Craft, Simulation};

pub(crate) use self::functions::register;
pub use self::profile::host_time;
pub use self::tally::{Summary, count};
pub use self::trace::{Choice, Format, trace};

type Output = BufWriter<Destination>;

/// Opens a file for writing, or standard output for the name `-`.
fn open(path: &Path) -> Result<Output> {
    let destination = if path == Path::new(STANDARD_OUTPUT) {
        Destination::StandardOutput
    } else {
        Destination::open(path)?
    };
    Ok(BufWriter::new(destination))
}

/// Completes a file. It appears under its own name only now, so that an unfinished file never
/// replaces an older one.
fn close(mut output: Output) -> io::Result<()> {
    output.flush()?;
    output.into_inner()?.commit()
}

/// Called when a window begins. It gives the subscriptions that are to end with the window.
type Begin = Box<dyn FnOnce(&mut Craft) -> Result<Vec<SubscriptionId>> + Send>;

/// Called when a window ends, to complete the file.
type Finish = Box<dyn FnOnce(&mut Craft) -> io::Result<()> + Send>;

/// A tracer that is made of two functions.
struct Job {
    /// It is `None` once it has been called.
    begin: Option<Begin>,
    finish: Finish,
}

impl Tracer for Job {
    fn begin(&mut self, craft: &mut Craft) -> Result<Vec<SubscriptionId>> {
        match self.begin.take() {
            Some(begin) => begin(craft),
            None => Ok(Vec::new()),
        }
    }

    fn finish(self: Box<Self>, craft: &mut Craft) -> io::Result<()> {
        (self.finish)(craft)
    }
}

/// Arranges for `begin` to be called when the window begins, and for `finish` to be called when the
/// window or the command ends. Returns the number by which a script can end the window sooner.
fn schedule(
    simulation: &mut Simulation,
    path: &Path,
    window: Window,
    begin: Begin,
    finish: Finish,
) -> Result<usize> {
    let job = Box::new(Job {
        begin: Some(begin),
        finish,
    });
    simulation
        .traces
        .add(&mut simulation.craft, path, window, job)
}
