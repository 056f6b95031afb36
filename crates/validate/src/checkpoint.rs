//! A checkpoint of a flight that is kept in memory, and from which any number of flights can go on.
//! Campaigns use it to fly only once the beginning that their runs have in common.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. A
//! *campaign* makes many flights that differ in their inputs.

use std::sync::Arc;

use flatsat_base::Result;
use flatsat_executive::{Environment, checkpoint};

use crate::waivers::Waiver;
use crate::{Extension, FlightSpec, Testbed, Validation};

/// A flight as it stood at one instant.
pub struct FlightCheckpoint {
    bytes: Vec<u8>,
    waivers: Vec<Waiver>,
}

impl Validation {
    /// Takes a checkpoint of the flight as it stands.
    pub fn checkpoint(&mut self) -> Result<FlightCheckpoint> {
        Ok(FlightCheckpoint {
            bytes: checkpoint::to_bytes(&mut self.simulation)?,
            waivers: self.waivers.clone(),
        })
    }
}

impl FlightCheckpoint {
    /// Roughly how much memory the checkpoint takes.
    pub fn size_in_bytes(&self) -> usize {
        self.bytes.len()
    }

    /// A new flight that goes on from the checkpoint.
    ///
    /// Of `spec`, only the seed and the settings that change speed apply. No script is run, so the
    /// new flight lists no input files, and has no dictionary with which to take live commands.
    /// `extension` registers further script functions, such as the debugger's.
    pub fn resume(
        &self,
        spec: &FlightSpec,
        environment: Environment,
        extension: Extension,
    ) -> Result<Validation> {
        let mut settings = spec.simulation_settings(environment);
        // The checkpoint brings the values of `--set` with which its craft was built.
        settings.parameters.clear();
        let mut testbed = Testbed::new(settings, extension);
        checkpoint::restore_from_bytes(&mut testbed.simulation, &self.bytes)?;
        Ok(Validation {
            simulation: testbed.simulation,
            flight: testbed.flight,
            waivers: self.waivers.clone(),
            input_files: Vec::new(),
            dictionary: Arc::default(),
        })
    }
}
