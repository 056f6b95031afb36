//! Horizons: how far each cell can run before anything could reach it.
//!
//! Whatever arrives at a cell descends from an event that is pending now. The wiring and the ports' promises fix the
//! least time from each source of events to each other cell, so a horizon is a minimum of sums. A cell's own events
//! are left out of its horizon: it lowers that itself when it sends.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};

use super::cell::{Cell, Destination, EventSource, Plan};
use super::wiring::{End, Wiring};
use flatsat_base::time::{NEVER, Nanos};

/// A cell and one of its slots; with no slot, anything at all that happens in the cell.
type Cause = (usize, Option<usize>);

/// Another cell whose events can affect the one that lists it.
pub(super) struct Upstream {
    cell: usize,
    /// For each of its slots: how soon, or [`NEVER`].
    delays: Vec<Nanos>,
    least: Nanos,
}

/// Works out what is upstream of each cell, and each crossing route's echo.
pub(super) fn survey(wiring: &Wiring, plans: &mut [Plan]) {
    let (graph, nodes) = causes(wiring, plans);
    for (cell, nodes) in nodes.iter().enumerate() {
        let mut downstream = BTreeMap::new();
        for (slot, &node) in nodes.iter().enumerate() {
            // Sums of ten-year latencies would overflow 64 bits.
            for (reached, delay) in dijkstra(&graph, node, None, |edge| u128::from(*edge.weight()))
            {
                let least = &mut downstream
                    .entry(graph[reached].0)
                    .or_insert_with(|| vec![NEVER; nodes.len()])[slot];
                *least = delay.min((*least).into()) as Nanos;
            }
        }
        for (other, delays) in downstream.into_iter().filter(|(other, _)| *other != cell) {
            plans[other].upstream.push(Upstream {
                cell,
                least: delays.iter().copied().fold(NEVER, Nanos::min),
                delays,
            });
        }
    }
    for Plan {
        members, upstream, ..
    } in plans
    {
        // The nearest are the likeliest to set a horizon, which spares a look at the rest.
        upstream.sort_by_key(|other| other.least);
        for route in members
            .iter_mut()
            .flat_map(|member| &mut member.routes)
            .flatten()
        {
            if let Destination::Crossing {
                cell, slot, echo, ..
            } = &mut route.to
            {
                *echo = upstream
                    .iter()
                    .find(|other| other.cell == *cell)
                    .map_or(NEVER, |other| other.delays[*slot]);
            }
        }
    }
}

/// The graph of what can cause what, and how soon, with the node of each cell's slots.
fn causes(wiring: &Wiring, plans: &[Plan]) -> (DiGraph<Cause, Nanos>, Vec<Vec<NodeIndex>>) {
    let mut graph = DiGraph::new();
    let nodes: Vec<Vec<_>> = plans
        .iter()
        .map(|plan| {
            (0..plan.slots.len())
                .map(|slot| graph.add_node((plan.index, Some(slot))))
                .collect()
        })
        .collect();
    let direct = wiring.splices.iter().filter(|splice| splice.latency == 0);
    let called_directly: BTreeSet<End> = direct
        .flat_map(|splice| [splice.source, splice.sink])
        .collect();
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
                        senders.extend(
                            member
                                .timer
                                .filter(|_| promise.on_timer)
                                .map(|slot| (slots[slot], 0)),
                        );
                        if promise.causes.iter().any(|&port| {
                            called_directly.contains(&End {
                                element: member.id,
                                port,
                            })
                        }) {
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
                    let Destination::Crossing {
                        cell,
                        slot,
                        latency,
                        ..
                    } = route.to
                    else {
                        continue;
                    };
                    for &(sender, delay) in &senders {
                        graph.add_edge(sender, nodes[cell][slot], delay.saturating_add(latency));
                    }
                }
            }
        }
    }
    (graph, nodes)
}

/// A cell that has something to do before its horizon.
#[derive(Clone, Copy)]
pub(super) struct Ready {
    pub cell: usize,
    /// The cell that sets that horizon; itself, if the end of the slice does.
    pub held_by: usize,
}

/// Sets a cell's horizon, `end` at most, or else gives a cell that it must wait for, whose next event is earlier.
/// Its own must be before `end`.
#[inline]
fn open(cells: &mut [Box<Cell>], cell: usize, end: Nanos) -> Result<Ready, usize> {
    let (next, mut horizon, mut held_by) = (cells[cell].live.due.soonest(), end, cell);
    for other in &cells[cell].plan.upstream {
        let agenda = &cells[other.cell].live.due;
        if agenda.soonest().saturating_add(other.least) >= horizon {
            continue;
        }
        for (slot, due) in agenda.pending() {
            if due.saturating_add(other.least) >= horizon {
                break;
            }
            let arrival = due.saturating_add(other.delays[slot]);
            if arrival < horizon {
                (horizon, held_by) = (arrival, other.cell);
            }
        }
        if horizon <= next {
            return Err(held_by);
        }
    }
    cells[cell].live.horizon = horizon;
    Ok(Ready { cell, held_by })
}

/// Finds a cell that can run, and sets its horizon: `wanted`, or what that is waiting for, or else any.
#[inline]
pub(super) fn open_turn(cells: &mut [Box<Cell>], wanted: usize, end: Nanos) -> Option<Ready> {
    let mut cell = (wanted..cells.len())
        .chain(0..wanted)
        .find(|&cell| cells[cell].live.due.soonest() < end)?;
    loop {
        match open(cells, cell, end) {
            Ok(ready) => return Some(ready),
            Err(awaited) => cell = awaited,
        }
    }
}

/// The cells that can run at once.
#[derive(Default)]
pub(super) struct Round {
    /// Each with the time of its next event.
    pub ready: Vec<(usize, Nanos)>,
    /// Each cell that another holds back, with that other.
    pub held: Vec<(usize, usize)>,
}

/// Lists the cells that have something to do before their horizons, and sets those, `end` at most.
pub(super) fn open_round(cells: &mut [Box<Cell>], end: Nanos, round: &mut Round) {
    round.ready.clear();
    round.held.clear();
    for cell in 0..cells.len() {
        let next = cells[cell].live.due.soonest();
        if next < end {
            let opened = open(cells, cell, end);
            round.ready.extend(opened.is_ok().then_some((cell, next)));
            let held_by = opened.map_or_else(|awaited| awaited, |ready| ready.held_by);
            round
                .held
                .extend((held_by != cell).then_some((cell, held_by)));
        }
    }
}
