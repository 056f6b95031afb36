//! Horizons: how far each cell can run before anything could reach it.
//!
//! Whatever arrives at a cell descends from an event that is pending now. The wiring and the ports' promises fix the
//! least time from each source of events to each other cell, so a horizon is a minimum of sums. A cell's own events
//! are left out of its horizon: it lowers that itself when it sends.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};

use super::cell::{Cell, Destination, EventSource, Plan};
use super::time::{NEVER, Nanos};
use super::wiring::{End, Wiring};

/// A cell and one of its slots; with no slot, anything at all that happens in the cell.
type Cause = (usize, Option<usize>);

/// Works out each slot's reach and each crossing route's echo.
pub(super) fn survey(wiring: &Wiring, plans: &mut [Plan]) {
    let (graph, nodes) = causes(wiring, plans);
    for (plan, nodes) in plans.iter_mut().zip(&nodes) {
        for (slot, &node) in plan.slots.iter_mut().zip(nodes) {
            let mut soonest = BTreeMap::new();
            // Sums of ten-year latencies would overflow 64 bits.
            for (reached, delay) in dijkstra(&graph, node, None, |edge| u128::from(*edge.weight())) {
                let least = soonest.entry(graph[reached].0).or_insert(NEVER);
                *least = delay.min((*least).into()) as Nanos;
            }
            slot.reach = soonest.into_iter().filter(|(cell, _)| *cell != plan.index).collect();
        }
    }
    for home in 0..plans.len() {
        let mut members = std::mem::take(&mut plans[home].members);
        for route in members.iter_mut().flat_map(|member| &mut member.routes).flatten() {
            if let Destination::Crossing { cell, slot, echo, .. } = &mut route.to {
                let back = plans[*cell].slots[*slot].reach.iter().find(|(cell, _)| *cell == home);
                *echo = back.map_or(NEVER, |(_, delay)| *delay);
            }
        }
        plans[home].members = members;
    }
}

/// The graph of what can cause what, and how soon, with the node of each cell's slots.
fn causes(wiring: &Wiring, plans: &[Plan]) -> (DiGraph<Cause, Nanos>, Vec<Vec<NodeIndex>>) {
    let mut graph = DiGraph::new();
    let nodes: Vec<Vec<_>> = plans
        .iter()
        .map(|plan| (0..plan.slots.len()).map(|slot| graph.add_node((plan.index, Some(slot)))).collect())
        .collect();
    let direct = wiring.splices.iter().filter(|splice| splice.latency == 0);
    let called_directly: BTreeSet<End> = direct.flat_map(|splice| [splice.source, splice.sink]).collect();
    for (plan, slots) in plans.iter().zip(&nodes) {
        let anything = graph.add_node((plan.index, None));
        for (slot, &node) in plan.slots.iter().zip(slots) {
            if !matches!(slot.source, EventSource::Samplers) {
                graph.add_edge(node, anything, 0);
            }
        }
        for (local, member) in plan.members.iter().enumerate() {
            for (port, routes) in member.spec.ports.iter().zip(&member.routes) {
                let mut senders = Vec::new();
                match &port.promise {
                    None => senders.push((anything, 0)),
                    Some(promise) => {
                        senders.extend(member.timer.filter(|_| promise.on_timer).map(|slot| (slots[slot], 0)));
                        if promise
                            .causes
                            .iter()
                            .any(|&port| called_directly.contains(&End { element: member.id, port }))
                        {
                            senders.push((anything, promise.delay));
                        }
                        let arrivals = plan.slots.iter().zip(slots).filter(|(slot, _)| {
                            matches!(slot.source, EventSource::Lane { receiver, port, .. }
                                if receiver == local && promise.causes.contains(&port))
                        });
                        senders.extend(arrivals.map(|(_, &node)| (node, promise.delay)));
                    }
                }
                for route in routes {
                    let Destination::Crossing { cell, slot, latency, .. } = route.to else { continue };
                    for &(sender, delay) in &senders {
                        graph.add_edge(sender, nodes[cell][slot], delay.saturating_add(latency));
                    }
                }
            }
        }
    }
    (graph, nodes)
}

/// Sets each cell's horizon, `end` at most, and lists the cells that have something to do before it, with the time
/// of their next event.
pub(super) fn open_round(
    cells: &mut [Box<Cell>],
    end: Nanos,
    horizons: &mut Vec<Nanos>,
    ready: &mut Vec<(usize, Nanos)>,
) {
    horizons.clear();
    horizons.resize(cells.len(), end);
    ready.clear();
    for (index, cell) in cells.iter().enumerate() {
        let mut next = NEVER;
        for (&due, slot) in cell.live.due.iter().zip(&cell.plan.slots) {
            if due < end {
                next = next.min(due);
                for &(other, delay) in &slot.reach {
                    horizons[other] = horizons[other].min(due.saturating_add(delay));
                }
            }
        }
        ready.push((index, next));
    }
    ready.retain(|&(index, next)| {
        cells[index].live.horizon = horizons[index];
        next < horizons[index]
    });
}
