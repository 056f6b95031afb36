//! Co-simulation: a ZeroMQ hub through which other programs advance with the craft, listen to it, or control it.

mod control;
mod hub;
mod listeners;
mod lock_step;
mod logs;
mod signals;
mod wire;

/// The messages of `proto/flatsat/hub.proto`. A test keeps this generated file up to date.
#[rustfmt::skip]
mod protocol;

use std::net::SocketAddr;
use std::sync::Arc;

use parking_lot::Mutex;

pub use self::control::Transcript;
pub use self::hub::Binding;
use self::hub::Hub;
use self::lock_step::LockStep;
use self::logs::Logs;
use flatsat_base::Result;
use flatsat_base::time::Nanos;
use flatsat_executive::{CosimPeers, Simulation};

/// All that joins the process's craft to other programs.
pub struct Cosimulation {
    hub: Option<Arc<Hub>>,
    lock_step: Mutex<LockStep>,
    logs: Mutex<Logs>,
}

impl Cosimulation {
    /// With no binding there is no hub, and a craft that needs a node is refused when it runs.
    pub fn open(binding: Option<Binding>) -> Result<Self> {
        Ok(Self {
            hub: binding.map(Hub::open).transpose()?,
            lock_step: Mutex::default(),
            logs: Mutex::default(),
        })
    }

    pub fn address(&self) -> Option<SocketAddr> {
        self.hub.as_ref().map(|hub| hub.address)
    }

    /// Tells every peer that the run is over, and why.
    pub fn close(&self, reason: &str) {
        self.lock_step.lock().close(reason);
        self.hub.iter().for_each(|hub| hub.close(reason));
    }
}

impl CosimPeers for Cosimulation {
    fn exchange(&self, simulation: &mut Simulation) -> Result<Nanos> {
        let next_sample = self.logs.lock().sample(simulation)?;
        Ok(self
            .lock_step
            .lock()
            .exchange(simulation, self.hub.as_deref())?
            .min(next_sample))
    }
}
