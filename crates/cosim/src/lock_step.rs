//! The exchange with the nodes whose ticks are due, while the craft stands still.
//!
//! A *node* is another program that advances in lock step with the craft. It is sent its inputs in
//! a *tick*, and answers with its outputs in a *tock*. A tick and its tock make one *exchange*. An
//! element of kind `node` stands for the program within the craft. The *hub* is the server through
//! which other programs, its *peers*, join a simulation. A *listener* is a peer that gets a copy of
//! each exchange.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::time::{Duration, Instant};

use flatsat_base::time::{NEVER, Nanos, SECOND, seconds};
use flatsat_base::{Error, Result, refuse};
use flatsat_elements::node::{Node, TOCK, nodes_of};
use flatsat_executive::Simulation;
use flatsat_formats::text::printable_lines;
use flatsat_kernel::{ElementId, End, Machine};

use crate::connection::PeerError;
use crate::hub::{Hub, WaitingNode};
use crate::node_link::{Answer, NodeLink};
use crate::protocol::{Exchange, Tock};
use crate::signals;

/// How often a wait for a node to join looks for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// An element of kind `node` whose tick has come.
struct DueNode {
    element: ElementId,
    name: String,
    node: Node,
}

/// The programs that are in lock step with the craft.
#[derive(Default)]
pub struct LockStep {
    /// By the name of the node's element.
    links: BTreeMap<String, NodeLink>,
}

impl LockStep {
    /// Makes the exchanges that are due, and returns the instant of the next tick.
    pub fn exchange(&mut self, simulation: &mut Simulation, hub: Option<&Hub>) -> Result<Nanos> {
        let machine = &simulation.craft.machine;
        let next = next_tick(machine);
        if next > machine.now() {
            return Ok(next);
        }
        // A node that needs no program is there only so that listeners can hear its inputs.
        let (with_program, without_program): (Vec<_>, Vec<_>) = due_nodes(machine)
            .into_iter()
            .partition(|due| due.node.settings.is_needed);

        if let Some(hub) = hub {
            self.exchange_with_programs(simulation, hub, &with_program)?;
        } else if let Some(DueNode { name, .. }) = with_program.first() {
            refuse!("the node `{name}` needs a hub to join: add --hub ADDRESS");
        }
        for due in &without_program {
            let tock = Tock {
                number: due.node.state.ticks,
                values: Vec::new(),
            };
            let output_ports = [];
            let input = signals::element_input(&output_ports, &tock)?;
            deliver(simulation, hub, due, Answer { tock, input })?;
        }
        Ok(next_tick(&simulation.craft.machine))
    }

    /// Sends each due node its tick, and takes its answer, the tock. Every tick is sent before any
    /// tock is waited for, so that the programs work side by side. Every tock is taken even if
    /// another node has failed, as no tick may be sent a second time.
    fn exchange_with_programs(
        &mut self,
        simulation: &mut Simulation,
        hub: &Hub,
        due_nodes: &[DueNode],
    ) -> Result<()> {
        for due in due_nodes {
            self.join(simulation, hub, due)?;
        }
        let now = simulation.now();
        let mut deadlines = Vec::new();
        for due in due_nodes {
            deadlines.push(self.link(due).send_tick(&due.node, now));
        }

        let mut errors = Vec::new();
        for (due, deadline) in due_nodes.iter().zip(deadlines) {
            let link = self.link(due);
            let answer = deadline.and_then(|deadline| link.receive_tock(&due.node, now, deadline));
            let outcome = match answer {
                Ok(answer) => deliver(simulation, Some(hub), due, answer),
                Err(cause) => Err(self.drop_node(simulation, hub, due, &failed_tick(due, &cause))),
            };
            errors.extend(outcome.err());
        }
        Error::gather(errors)
    }

    fn link(&mut self, due: &DueNode) -> &mut NodeLink {
        self.links
            .get_mut(&due.name)
            .expect("a node has joined before its tick is sent")
    }

    /// Sees that the node's program is there and ready for its tick, waiting for it if need be.
    fn join(&mut self, simulation: &Simulation, hub: &Hub, due: &DueNode) -> Result<()> {
        let link = match self.links.entry(due.name.clone()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let program = wait_for_program(simulation, hub, due)?;
                entry.insert(NodeLink::new(program, &due.node))
            }
        };
        match link.prepare(&due.node) {
            Ok(()) => Ok(()),
            Err(cause) => Err(self.drop_node(simulation, hub, due, &cause.to_string())),
        }
    }

    /// Takes a program out of lock step, and returns the error that stops the run.
    fn drop_node(
        &mut self,
        simulation: &Simulation,
        hub: &Hub,
        due: &DueNode,
        cause: &str,
    ) -> Error {
        hub.free_name(&due.name);
        if let Some(link) = self.links.remove(&due.name) {
            link.connection.drop_peer(&format!("it {cause}"));
        }
        let time = simulation.since_zero(simulation.now()) as f64 / SECOND as f64;
        let message = format!("the node `{}` {cause}, at {time} s", due.name);
        Error::new(printable_lines(&message))
    }

    /// Tells every program that the run is over.
    pub fn close(&mut self, reason: &str) {
        for link in std::mem::take(&mut self.links).into_values() {
            link.connection.close(reason);
        }
    }
}

fn next_tick(machine: &Machine) -> Nanos {
    let ticks = nodes_of(machine).map(|(_, node)| node.state.next_tick);
    ticks.min().unwrap_or(NEVER)
}

fn due_nodes(machine: &Machine) -> Vec<DueNode> {
    nodes_of(machine)
        .filter(|(_, node)| node.state.next_tick <= machine.now())
        .map(|(element, node)| DueNode {
            element,
            name: machine.elements()[element].name.clone(),
            node: node.clone(),
        })
        .collect()
}

/// What went wrong in a tick, in words that follow the node's name.
fn failed_tick(due: &DueNode, cause: &PeerError) -> String {
    let number = due.node.state.ticks;
    if let PeerError::TimedOut = cause {
        let timeout = seconds(due.node.settings.timeout);
        format!("did not answer within {timeout} s, in tick {number}")
    } else {
        format!("{cause}, in tick {number}")
    }
}

fn wait_for_program(simulation: &Simulation, hub: &Hub, due: &DueNode) -> Result<WaitingNode> {
    let timeout = due.node.settings.join_timeout;
    let deadline = Instant::now() + Duration::from_nanos(timeout);
    loop {
        if let Some(program) = hub.take_node(&due.name, POLL_INTERVAL) {
            return Ok(program);
        }
        simulation.check_interrupt()?;
        if Instant::now() >= deadline {
            break;
        }
    }
    let mut message = format!(
        "the node `{}` has not joined tcp://{} within {} s",
        due.name,
        hub.address,
        seconds(timeout)
    );
    // One of these may be the program, under a misspelt name.
    for name in hub.waiting_names() {
        message += &format!("; `{name}` is waiting");
    }
    Err(Error::new(message))
}

/// Gives a node's element its answer, as a logged input, and copies the exchange to any listeners.
fn deliver(
    simulation: &mut Simulation,
    hub: Option<&Hub>,
    due: &DueNode,
    answer: Answer,
) -> Result<()> {
    if let Some(hub) = hub
        && !hub.listeners.is_empty()
    {
        let tick_with_every_port = signals::tick(&due.node, simulation.now(), |_port| true);
        hub.listeners.publish(Exchange {
            node: due.name.clone(),
            tick: Some(tick_with_every_port),
            tock: Some(answer.tock),
            missed: 0,
        });
    }
    let tock_port = End {
        element: due.element,
        port: TOCK,
    };
    simulation.change(|craft| {
        craft.machine.inject(tock_port, answer.input);
        Ok(())
    })
}
