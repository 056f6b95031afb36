//! A flight as it stood, from which any number of others can go on.

use std::sync::{Arc, OnceLock};

use rhai::Engine;

use super::waivers::Waiver;
use super::{Validation, register};
use flatsat_base::Result;
use flatsat_executive::{Console, Executive, Host, Settings};
use flatsat_formats::dictionary::Dictionary;
use flatsat_kernel as kernel;

pub struct Fork {
    checkpoint: Vec<u8>,
    waivers: Vec<Waiver>,
}

impl Validation {
    pub fn fork(&self) -> Result<Fork> {
        Ok(Fork {
            checkpoint: self.executive.host().checkpoint()?,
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
        console: Arc<dyn Console>,
        extend: fn(&mut Engine, &Arc<Host>),
    ) -> Result<Validation> {
        let executive = Executive::new(
            Settings {
                machine,
                parameters: Default::default(),
                console,
            },
            |engine, host| {
                register(engine, host);
                extend(engine, host);
            },
        );
        executive.host().restore_with_own_seed(&self.checkpoint)?;
        let (waivers, roles, dictionary) =
            (self.waivers.clone(), Vec::new(), Dictionary::default());
        Ok(Validation {
            executive,
            waivers,
            roles,
            dictionary,
            uplink: OnceLock::new(),
        })
    }
}
