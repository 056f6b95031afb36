//! The order of elements that signals join: each acts after those that feed it, at one instant.

use std::collections::BTreeSet;

use petgraph::algo::tarjan_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::element::ElementId;
use super::wiring::{Splice, Wiring};
use flatsat_base::Error;

impl Wiring {
    fn signals(&self) -> impl Iterator<Item = &Splice> {
        self.splices
            .iter()
            .filter(|splice| splice.latency == 0 && self.port(splice.source).carries.is_physical())
    }

    /// The groups of elements that feed one another, by way of those of the signals that `counts`.
    fn circles(&self, counts: impl Fn(&Splice) -> bool) -> Vec<usize> {
        let mut graph = DiGraph::<(), ()>::new();
        self.elements.iter().for_each(|_| _ = graph.add_node(()));
        let ends = |splice: &Splice| {
            (
                NodeIndex::new(splice.source.element),
                NodeIndex::new(splice.sink.element),
            )
        };
        graph.extend_with_edges(self.signals().filter(|splice| counts(splice)).map(ends));
        let mut circles = vec![0; self.elements.len()];
        for (number, members) in tarjan_scc(&graph).into_iter().enumerate() {
            members
                .into_iter()
                .for_each(|member| circles[member.index()] = number);
        }
        circles
    }

    /// An error for a loop of signals that has no break, with one of its elements.
    pub fn unbroken_loop(&self) -> Option<(ElementId, Error)> {
        let is_instant = |splice: &Splice| !self.port(splice.source).is_state;
        let circles = self.circles(is_instant);
        let mut closing = self
            .signals()
            .filter(|it| is_instant(it) && circles[it.source.element] == circles[it.sink.element])
            .peekable();
        let first = closing.peek()?.source.element;
        let named = closing
            .filter(|it| circles[it.source.element] == circles[first])
            .map(|it| format!("`{}` to `{}`", self.path(it.source), self.path(it.sink)));
        let named = Vec::from_iter(named.take(20)).join(", ");
        Some((
            first,
            Error::new(format!(
                "a loop of signals has no break: {named}; give one splice a latency, or mark an output as `state`"
            )),
        ))
    }

    /// All the elements, by their data flow and otherwise by their creation. In a loop, those with state go first.
    pub fn flow_order(&self) -> Vec<ElementId> {
        let circles = self.circles(|_| true);
        let is_stateful =
            |id: ElementId| self.elements[id].ports().iter().any(|port| port.is_state);
        let closes = |it: &Splice| {
            circles[it.source.element] == circles[it.sink.element] && is_stateful(it.sink.element)
        };
        let (mut waits, mut feeds) = (
            vec![0; self.elements.len()],
            vec![Vec::new(); self.elements.len()],
        );
        for splice in self.signals().filter(|splice| !closes(splice)) {
            waits[splice.sink.element] += 1;
            feeds[splice.source.element].push(splice.sink.element);
        }
        let (mut ready, mut order): (BTreeSet<_>, _) = (
            (0..waits.len()).filter(|&id| waits[id] == 0).collect(),
            Vec::new(),
        );
        while let Some(next) = ready.pop_first() {
            order.push(next);
            for &fed in &feeds[next] {
                waits[fed] -= 1;
                ready.extend((waits[fed] == 0).then_some(fed));
            }
        }
        // Those of an unbroken loop, which is refused before it runs.
        order.extend((0..waits.len()).filter(|&id| waits[id] > 0));
        order
    }
}
