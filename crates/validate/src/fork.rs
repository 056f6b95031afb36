//! A flight as it stood, from which any number of others can go on.

use std::sync::Arc;

use rhai::Engine;

use super::waivers::Waiver;
use super::{Testbed, Validation};
use flatsat_base::Result;
use flatsat_executive::{Environment, Settings, checkpoint};
use flatsat_formats::dictionary::Dictionary;
use flatsat_kernel as kernel;

pub struct Fork {
    checkpoint: Vec<u8>,
    waivers: Vec<Waiver>,
}

impl Validation {
    pub fn fork(&mut self) -> Result<Fork> {
        Ok(Fork {
            checkpoint: checkpoint::to_bytes(&mut self.simulation)?,
            waivers: self.waivers.clone(),
        })
    }
}

impl Fork {
    pub fn bytes(&self) -> usize {
        self.checkpoint.len()
    }

    /// It goes on with the seed of `machine`, and takes no live commands.
    pub fn resume(
        &self,
        machine: kernel::Settings,
        environment: Environment,
        extend: fn(&mut Engine),
    ) -> Result<Validation> {
        let settings = Settings {
            machine,
            parameters: Default::default(),
            environment,
        };
        let Testbed {
            mut simulation,
            flight,
            ..
        } = Testbed::new(settings, extend);
        checkpoint::restore_from_bytes(&mut simulation, &self.checkpoint)?;
        Ok(Validation {
            simulation,
            flight,
            waivers: self.waivers.clone(),
            roles: Vec::new(),
            dictionary: Arc::new(Dictionary::default()),
        })
    }
}
