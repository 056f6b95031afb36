//! Co-simulation: a ZeroMQ hub through which other programs join a simulation.
//!
//! A program that joins is a *peer*, and has one of three roles.
//!
//! - A *node* advances in lock step with the craft. At each of its periods it is sent a *tick* with
//!   its inputs, and the craft waits for its *tock*, which has its outputs.
//! - A *listener* gets a copy of those exchanges, and never holds up the craft.
//! - A *controller* runs, reads and changes the craft by requests.
//!
//! `docs/cosimulation.md` describes the protocol.

#![warn(missing_docs)]

mod connection;
mod controllers;
mod hub;
mod listeners;
mod lock_step;
mod logs;
mod node_link;
mod requests;
mod signals;
mod transcript;
mod zmtp;

/// The messages of `proto/flatsat/hub.proto`. A test keeps this generated file up to date.
#[rustfmt::skip]
mod protocol;

use std::net::SocketAddr;
use std::sync::Arc;

use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_executive::{CosimPeers, Simulation};
use parking_lot::Mutex;

pub use self::hub::Binding;
use self::hub::Hub;
use self::lock_step::LockStep;
use self::logs::Logs;
pub use self::transcript::Transcript;

/// All that joins a simulation to other programs.
pub struct Cosimulation {
    hub: Option<Arc<Hub>>,
    lock_step: Mutex<LockStep>,
    /// The periodic samples of variables that controllers have asked for.
    logs: Mutex<Logs>,
}

impl Cosimulation {
    /// Opens a hub at `binding`. Without one, a craft that needs a node is refused when it runs.
    pub fn open(binding: Option<Binding>) -> Result<Self> {
        Ok(Self {
            hub: binding.map(Hub::open).transpose()?,
            lock_step: Mutex::default(),
            logs: Mutex::default(),
        })
    }

    /// Where the hub listens, with the port that the host has chosen if port 0 was asked for.
    pub fn address(&self) -> Option<SocketAddr> {
        self.hub.as_ref().map(|hub| hub.address)
    }

    /// Tells every peer that the run is over, and why.
    pub fn close(&self, reason: &str) {
        self.lock_step.lock().close(reason);
        if let Some(hub) = &self.hub {
            hub.close(reason);
        }
    }
}

impl CosimPeers for Cosimulation {
    /// Takes the samples and sends the ticks that are due, and returns when the next one is.
    fn exchange(&self, simulation: &mut Simulation) -> Result<Nanos> {
        let next_sample = self.logs.lock().sample(simulation)?;
        let hub = self.hub.as_deref();
        let next_tick = self.lock_step.lock().exchange(simulation, hub)?;
        Ok(next_tick.min(next_sample))
    }
}
