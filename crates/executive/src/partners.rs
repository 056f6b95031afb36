//! Partners: programs outside the process, with which the craft exchanges data between runs.

use std::sync::{Arc, OnceLock};

use super::host::Host;
use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos};

/// It is called only at the present, and what it does to the craft is logged, so no replay reaches a partner.
pub trait Partners: Send + Sync {
    /// Does what is due, before the craft runs on. Gives the instant at which more will be.
    fn exchange(&self, host: &Host) -> Result<Nanos>;
}

static PARTNERS: OnceLock<Arc<dyn Partners>> = OnceLock::new();

/// Gives all of the process's crafts their partners.
pub fn set_partners(partners: Arc<dyn Partners>) {
    PARTNERS.get_or_init(|| partners);
}

impl Host {
    pub(super) fn exchange(&self) -> Result<Nanos> {
        if let Some(partners) = PARTNERS.get() {
            return partners.exchange(self);
        }
        let machine = &self.world()?.machine;
        let mut nodes = flatsat_elements::node::nodes_of(machine);
        match nodes.find(|(_, node)| node.terms.is_needed) {
            Some((id, _)) => Err(flatsat_base::Error::new(format!(
                "the node `{}` needs a hub, and this program was built without the `links` feature",
                machine.elements()[id].name
            ))),
            None => Ok(NEVER),
        }
    }
}
