//! The order of elements that signals join. At one instant, each acts after those that feed it.
//!
//! A **signal** here is a direct splice that carries physical values. A loop of signals has no such
//! order unless it has a **break**: an output that depends only on its element's state, and not at
//! once on an input.
//!
//! A *splice* is a connection between two ports, and is *direct* if it has no latency.

use std::collections::BTreeSet;

use flatsat_base::Error;
use petgraph::algo::tarjan_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::element::ElementId;
use crate::wiring::{Splice, Wiring};

/// The most splices that the error for a loop names.
const MAX_NAMED_SPLICES: usize = 20;

/// The loops in a graph of signals.
struct Loops {
    /// For each element, the number of its strongly connected component.
    component_of: Vec<usize>,
}

impl Loops {
    fn find<'a>(element_count: usize, signals: impl Iterator<Item = &'a Splice>) -> Self {
        let mut graph = DiGraph::<(), ()>::new();
        for _ in 0..element_count {
            graph.add_node(());
        }
        for signal in signals {
            let source = NodeIndex::new(signal.source.element);
            graph.add_edge(source, NodeIndex::new(signal.sink.element), ());
        }
        let mut component_of = vec![0; element_count];
        for (component, members) in tarjan_scc(&graph).into_iter().enumerate() {
            for member in members {
                component_of[member.index()] = component;
            }
        }
        Self { component_of }
    }

    /// Whether two elements feed each other, directly or by way of others.
    fn joins(&self, first: ElementId, second: ElementId) -> bool {
        self.component_of[first] == self.component_of[second]
    }

    fn contains(&self, signal: &Splice) -> bool {
        self.joins(signal.source.element, signal.sink.element)
    }
}

impl Wiring {
    fn signals(&self) -> impl Iterator<Item = &Splice> {
        self.splices
            .iter()
            .filter(|splice| splice.latency == 0 && self.port(splice.source).carries.is_physical())
    }

    /// An error for the first loop of signals that has no break, with one of its elements.
    pub(crate) fn unbroken_loop(&self) -> Option<(ElementId, Error)> {
        let immediate_signals = || {
            self.signals()
                .filter(|signal| !self.port(signal.source).is_state)
        };
        let loops = Loops::find(self.elements.len(), immediate_signals());
        let element = immediate_signals()
            .find(|signal| loops.contains(signal))?
            .source
            .element;
        let names: Vec<_> = immediate_signals()
            .filter(|signal| loops.contains(signal) && loops.joins(signal.source.element, element))
            .map(|signal| {
                format!(
                    "`{}` to `{}`",
                    self.path(signal.source),
                    self.path(signal.sink)
                )
            })
            .take(MAX_NAMED_SPLICES)
            .collect();
        let message = format!(
            "a loop of signals has no break: {}; give one splice a latency, or mark an output as \
             `state`",
            names.join(", ")
        );
        Some((element, Error::new(message)))
    }

    /// All the elements, sorted by their data flow and otherwise by their creation. Within a loop,
    /// the elements that have state go first.
    pub(crate) fn flow_order(&self) -> Vec<ElementId> {
        let count = self.elements.len();
        let loops = Loops::find(count, self.signals());
        let mut unmet_inputs = vec![0; count];
        let mut consumers = vec![Vec::new(); count];
        for signal in self.signals() {
            let consumer = signal.sink.element;
            let has_state = self.elements[consumer]
                .ports()
                .iter()
                .any(|port| port.is_state);
            if !(has_state && loops.contains(signal)) {
                unmet_inputs[consumer] += 1;
                consumers[signal.source.element].push(consumer);
            }
        }
        let mut ready: BTreeSet<_> = (0..count).filter(|&id| unmet_inputs[id] == 0).collect();
        let mut order = Vec::new();
        while let Some(element) = ready.pop_first() {
            order.push(element);
            for &consumer in &consumers[element] {
                unmet_inputs[consumer] -= 1;
                if unmet_inputs[consumer] == 0 {
                    ready.insert(consumer);
                }
            }
        }
        // The elements that are left lie in or behind an unbroken loop, which cannot be run.
        order.extend((0..count).filter(|&id| unmet_inputs[id] > 0));
        order
    }
}
