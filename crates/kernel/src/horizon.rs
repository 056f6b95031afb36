//! Horizons: how far each cell can run before a message from another cell could reach it.
//!
//! Every message that will arrive at a cell is caused, directly or not, by an event that is pending
//! now. The splices' latencies, and the ports' promises of when they can send, fix the least delay
//! from each slot (a source of events) to each other cell. So a cell's horizon is the least of
//! *pending time + delay* over the slots of all other cells. The cell's own events are left out,
//! because the cell lowers its own horizon whenever it sends a message that could be answered.
//!
//! A *cell* is a group of elements that one thread runs together. A *splice* connects two ports. It
//! is *direct* if it has no latency, and *crossing* if it has one. A *slice* is the part of a run
//! between two instants at which all cells stand together.

use std::collections::{BTreeMap, BTreeSet};

use flatsat_base::time::{NEVER, Nanos};
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::cell::{Cell, CellPlan, Destination, EventSource, LocalId};
use crate::port::{Port, PortId};
use crate::wiring::{End, Wiring};

/// Another cell whose events can affect the cell that lists it.
pub(crate) struct Upstream {
    pub cell: usize,
    /// For each slot of that cell: the least time until its event has an effect here, or [`NEVER`].
    pub delays: Vec<Nanos>,
    least_delay: Nanos,
}

/// Fills in what is upstream of each cell, and how soon a reply can come on each crossing route.
pub(crate) fn find_delays(wiring: &Wiring, plans: &mut [CellPlan]) {
    let graph = CauseGraph::new(wiring, plans);
    for cell in 0..plans.len() {
        for (affected_cell, delays) in graph.delays_from(cell) {
            let least_delay = delays.iter().copied().fold(NEVER, Nanos::min);
            plans[affected_cell].upstream.push(Upstream {
                cell,
                delays,
                least_delay,
            });
        }
    }
    for plan in plans {
        // The cell with the least delay is the likeliest to set the horizon. Looking at it first
        // often lets `set_horizon` skip the others.
        plan.upstream.sort_by_key(|upstream| upstream.least_delay);
        for route in plan
            .elements
            .iter_mut()
            .flat_map(|element| &mut element.routes)
            .flatten()
        {
            if let Destination::Crossing {
                cell,
                slot,
                reply_delay,
                ..
            } = &mut route.destination
                && let Some(receiver) = plan.upstream.iter().find(|upstream| upstream.cell == *cell)
            {
                *reply_delay = receiver.delays[*slot];
            }
        }
    }
}

/// Which events can cause which others, and how soon.
///
/// There is a node for each slot, and for each cell one more that stands for any event in it. A
/// node's weight is its cell, and an edge's weight is a least delay.
struct CauseGraph {
    graph: DiGraph<usize, Nanos>,
    /// For each cell, the node of each slot.
    slot_nodes: Vec<Vec<NodeIndex>>,
    /// The ports on direct splices, which any event of their cell may reach at once.
    direct_ports: BTreeSet<End>,
}

/// An event that can make a port send, and the least time until it does.
struct Trigger {
    node: NodeIndex,
    delay: Nanos,
}

impl CauseGraph {
    fn new(wiring: &Wiring, plans: &[CellPlan]) -> Self {
        let mut graph = DiGraph::new();
        let mut slot_nodes = Vec::new();
        for plan in plans {
            slot_nodes.push(
                plan.slots
                    .iter()
                    .map(|_| graph.add_node(plan.index))
                    .collect(),
            );
        }
        let direct_splices = wiring.splices.iter().filter(|splice| splice.latency == 0);
        let direct_ports = direct_splices
            .flat_map(|splice| [splice.source, splice.sink])
            .collect();
        let mut causes = Self {
            graph,
            slot_nodes,
            direct_ports,
        };
        for plan in plans {
            causes.add_edges_from(plan);
        }
        causes
    }

    fn add_edges_from(&mut self, plan: &CellPlan) {
        let any_event = self.graph.add_node(plan.index);
        for (slot, &node) in plan.slots.iter().zip(&self.slot_nodes[plan.index]) {
            if !matches!(slot.source, EventSource::Samplers) {
                self.graph.add_edge(node, any_event, 0);
            }
        }
        for (local, element) in plan.elements.iter().enumerate() {
            for (port, routes) in element.spec.ports.iter().zip(&element.routes) {
                let triggers = self.triggers(plan, local, port, any_event);
                for route in routes {
                    if let Destination::Crossing {
                        cell,
                        slot,
                        latency,
                        ..
                    } = route.destination
                    {
                        let arrival = self.slot_nodes[cell][slot];
                        for trigger in &triggers {
                            let delay = trigger.delay.saturating_add(latency);
                            self.graph.add_edge(trigger.node, arrival, delay);
                        }
                    }
                }
            }
        }
    }

    /// The events that can make `port` of the element `local` send, according to its promise.
    fn triggers(
        &self,
        plan: &CellPlan,
        local: LocalId,
        port: &Port,
        any_event: NodeIndex,
    ) -> Vec<Trigger> {
        let Some(promise) = &port.promise else {
            return vec![Trigger {
                node: any_event,
                delay: 0,
            }];
        };
        let element = &plan.elements[local];
        let nodes = &self.slot_nodes[plan.index];
        let mut triggers = Vec::new();
        if promise.on_timer
            && let Some(slot) = element.timer_slot
        {
            triggers.push(Trigger {
                node: nodes[slot],
                delay: 0,
            });
        }
        let is_direct = |&port: &PortId| {
            self.direct_ports.contains(&End {
                element: element.id,
                port,
            })
        };
        if promise.causes.iter().any(is_direct) {
            triggers.push(Trigger {
                node: any_event,
                delay: promise.delay,
            });
        }
        for (slot, &node) in plan.slots.iter().zip(nodes) {
            if let EventSource::Inbox(inbox) = &slot.source
                && inbox.receiver == local
                && promise.causes.contains(&inbox.port)
            {
                triggers.push(Trigger {
                    node,
                    delay: promise.delay,
                });
            }
        }
        triggers
    }

    /// For each other cell that `cell` can affect: the least delay from each slot of `cell`.
    fn delays_from(&self, cell: usize) -> BTreeMap<usize, Vec<Nanos>> {
        let nodes = &self.slot_nodes[cell];
        let mut delays_by_cell = BTreeMap::new();
        for (slot, &node) in nodes.iter().enumerate() {
            // Sums of ten-year latencies would overflow 64 bits.
            let distances = dijkstra(&self.graph, node, None, |edge| u128::from(*edge.weight()));
            for (reached, distance) in distances {
                let delays = delays_by_cell
                    .entry(self.graph[reached])
                    .or_insert_with(|| vec![NEVER; nodes.len()]);
                delays[slot] = distance.min(delays[slot].into()) as Nanos;
            }
        }
        delays_by_cell.remove(&cell);
        delays_by_cell
    }
}

/// What came of working out a cell's horizon.
struct Readiness {
    /// Whether the cell has an event before its horizon.
    can_run: bool,
    /// The cell that sets the horizon. It is the cell itself if the end of the slice does.
    limited_by: usize,
}

/// Works out a cell's horizon, which is `end` at most, and sets it if the cell can run. The cell's
/// next event must be before `end`.
#[inline]
fn set_horizon(cells: &mut [Box<Cell>], cell: usize, end: Nanos) -> Readiness {
    let next_event = cells[cell].next_event();
    let mut horizon = end;
    let mut limited_by = cell;
    for upstream in &cells[cell].plan.upstream {
        let agenda = &cells[upstream.cell].state.agenda;
        // An event at or after this instant cannot lower the horizon.
        let mut too_late = horizon.saturating_sub(upstream.least_delay);
        if agenda.next_time() >= too_late {
            continue;
        }
        for (slot, due) in agenda.pending() {
            if due >= too_late {
                break;
            }
            let delay = upstream.delays[slot];
            if delay < horizon - due {
                horizon = due + delay;
                too_late = horizon - upstream.least_delay;
                limited_by = upstream.cell;
            }
        }
        if horizon <= next_event {
            return Readiness {
                can_run: false,
                limited_by,
            };
        }
    }
    cells[cell].state.horizon = horizon;
    Readiness {
        can_run: true,
        limited_by,
    }
}

/// A cell, and the cell that sets its horizon. That is the cell itself if the end of the slice
/// does.
#[derive(Clone, Copy)]
pub(crate) struct LimitedCell {
    pub cell: usize,
    pub limited_by: usize,
}

/// Chooses the cell whose turn it is, and sets its horizon. `end_for` gives the instant at which a
/// cell must stop at the latest. The choice is `preferred`, or the cell that `preferred` is waiting
/// for, or else any that can run.
#[inline]
pub(crate) fn next_turn(
    cells: &mut [Box<Cell>],
    preferred: usize,
    end_for: impl Fn(usize) -> Nanos,
) -> Option<LimitedCell> {
    let mut candidate = preferred;
    for _ in 0..cells.len() {
        let mut cell = candidate;
        // A cell waits only for one whose next event is earlier, so this loop ends.
        while cells[cell].next_event() < end_for(cell) {
            let Readiness {
                can_run,
                limited_by,
            } = set_horizon(cells, cell, end_for(cell));
            if can_run {
                return Some(LimitedCell { cell, limited_by });
            }
            cell = limited_by;
        }
        candidate += 1;
        if candidate == cells.len() {
            candidate = 0;
        }
    }
    None
}
