//! Recordings: the files that a command's simulations write as they run, and that are completed
//! when the command ends, however it ends.
//!
//! These files are the recordings of buses (see the module `buses`), traces, and files of
//! telemetry.
//!
//! A *command* here is one invocation of the program, such as `flatsat run`, and not a command to
//! the spacecraft.

mod buses;

use std::path::Path;
use std::sync::Arc;

use flatsat_base::files::guard;
use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::Registry;
use parking_lot::Mutex;

use self::buses::BusRecording;
pub(crate) use self::buses::{record_new_buses, register};
use crate::simulation::Simulation;

/// How a command has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommandEnd {
    /// It has done all that it was asked to.
    Succeeded,
    /// It has run the craft, and found something wrong with it.
    Failed,
    /// It could not use its input, so what it has written is of no value.
    Refused,
}

type Finisher = Box<dyn FnOnce(CommandEnd) -> Result<()> + Send>;

/// The files that the simulations of one command are writing.
#[derive(Default)]
pub struct Recordings {
    /// The recording that takes every bus, if the command has asked for one.
    of_every_bus: Option<Arc<BusRecording>>,
    /// What completes each file.
    finishers: Mutex<Vec<Finisher>>,
}

impl Recordings {
    /// Runs `command`, whose simulations are to have the recordings in their environment, and then
    /// completes their files. The simulations must have been dropped by then.
    ///
    /// All buses are recorded to the file `of_every_bus`, if there is one. `kinds` are those of the
    /// simulations.
    pub fn during<T>(
        kinds: &Registry,
        of_every_bus: Option<&Path>,
        command: impl FnOnce(Arc<Self>) -> Result<T>,
    ) -> Result<T> {
        let mut recordings = Self::default();
        if let Some(path) = of_every_bus {
            recordings.of_every_bus = Some(BusRecording::open(path, kinds, &recordings)?);
        }
        let recordings = Arc::new(recordings);
        let result = command(recordings.clone());

        let command_end = match &result {
            Ok(_) => CommandEnd::Succeeded,
            Err(error) if error.is_finding() => CommandEnd::Failed,
            Err(_) => CommandEnd::Refused,
        };
        let mut errors = Vec::from_iter(result.as_ref().err().cloned());
        let finishers = std::mem::take(&mut *recordings.finishers.lock());
        for finish in finishers {
            errors.extend(finish(command_end).err());
        }
        Error::gather(errors)?;
        result
    }

    /// Claims the file at `path` for a result of a simulation, which is refused if the command
    /// has another use for that file. `finish` completes the file when the command ends.
    pub fn add_file(
        simulation: &Simulation,
        path: &Path,
        finish: impl FnOnce(CommandEnd) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let recordings = Self::needed(&simulation.environment.recordings)?;
        guard::claim_all([path])?;
        recordings.finish_later(finish);
        Ok(())
    }

    pub(crate) fn finish_later(
        &self,
        finish: impl FnOnce(CommandEnd) -> Result<()> + Send + 'static,
    ) {
        self.finishers.lock().push(Box::new(finish));
    }

    /// Returns an environment's recordings, or an error if the environment has none.
    pub(crate) fn needed(recordings: &Option<Arc<Self>>) -> Result<&Self> {
        match recordings {
            Some(recordings) => Ok(recordings),
            None => refuse!("this program makes no recordings"),
        }
    }
}
