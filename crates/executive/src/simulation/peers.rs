//! Co-simulation peers: programs outside the process, with which a craft exchanges data.
//!
//! A *node* is the element that stands for such a program in the craft.
//!
//! An *exchange* is one transfer of data between a node and its program, at a set instant. The
//! *hub* is the server to which the programs connect.

use flatsat_base::time::{NEVER, Nanos};
use flatsat_base::{Result, refuse};
use flatsat_elements::node::nodes_of;

use super::Simulation;

/// The link to the programs that advance in step with a craft.
///
/// It is called between runs of the machine, and never while the craft runs again through time that
/// it has been through. What it does to the craft is logged as inputs, so a replay of history never
/// reaches a peer.
pub trait CosimPeers: Send + Sync {
    /// Makes the exchanges that are due, and gives the instant at which the next one is.
    fn exchange(&self, simulation: &mut Simulation) -> Result<Nanos>;
}

/// Makes the exchanges that are due, and gives the instant at which the next one is.
pub(super) fn exchange(simulation: &mut Simulation) -> Result<Nanos> {
    if let Some(peers) = simulation.environment.peers.clone() {
        return peers.exchange(simulation);
    }
    let machine = &simulation.craft.machine;
    for (element, node) in nodes_of(machine) {
        // A node is needed if the craft must wait for its program to join.
        if node.settings.is_needed {
            let name = &machine.elements()[element].name;
            refuse!(
                "the node `{name}` needs a hub, and this program was built without the `links` \
                 feature"
            );
        }
    }
    Ok(NEVER)
}
