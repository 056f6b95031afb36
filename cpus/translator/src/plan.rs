//! The profile of the paths that a program takes, and the choice of a region from it.

use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::guest::Place;

/// Instructions in a region. The time to compile one grows faster than its size.
const MAX_INSTRUCTIONS: usize = 384;

/// Places that a computed jump, such as a return, is compared with before it leaves the region.
const MAX_TARGETS: usize = 8;

/// For each place, where it has been seen to lead and how often, the commonest first.
#[derive(Default)]
pub(crate) struct Profile(FxHashMap<Place, Vec<(Place, u32)>>);

impl Profile {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn note(&mut self, from: Place, to: Option<Place>) {
        let targets = self.0.entry(from).or_default();
        let Some(to) = to else { return };
        let mut position = targets
            .iter()
            .position(|&(place, _)| place == to)
            .unwrap_or_else(|| {
                targets.truncate(MAX_TARGETS - 1);
                targets.push((to, 0));
                targets.len() - 1
            });
        targets[position].1 = targets[position].1.saturating_add(1);
        while position > 0 && targets[position].1 > targets[position - 1].1 {
            targets.swap(position, position - 1);
            position -= 1;
        }
    }

    /// The places that the commonest paths from `root` reach.
    fn hottest(&self, root: Place) -> FxHashSet<Place> {
        let (mut chosen, mut frontier) = (FxHashSet::default(), BinaryHeap::from([(0, root)]));
        while let Some((_, place)) = frontier.pop().filter(|_| chosen.len() < MAX_INSTRUCTIONS) {
            if let Some(targets) = self.0.get(&place).filter(|_| chosen.insert(place)) {
                frontier.extend(targets.iter().map(|&(to, count)| (count, to)));
            }
        }
        chosen
    }

    pub fn plan(&self, root: Place) -> Plan {
        let mut plan = Plan {
            root,
            nodes: FxHashMap::default(),
            order: Vec::new(),
        };
        plan.visit(root, self, &self.hottest(root));
        plan
    }
}

pub(crate) struct Edge {
    pub to: Place,
    /// It closes a loop, so the budget is checked on it.
    pub is_back: bool,
}

#[derive(Default)]
pub(crate) struct Node {
    /// The commonest first.
    pub edges: Vec<Edge>,
    /// Several edges lead to it.
    pub is_join: bool,
    is_finished: bool,
}

/// A region's instructions, and the edges that stay within it.
pub(crate) struct Plan {
    pub root: Place,
    pub nodes: FxHashMap<Place, Node>,
    /// Each place comes after all that it leads to, other than by an edge back.
    pub order: Vec<Place>,
}

impl Plan {
    fn visit(&mut self, place: Place, profile: &Profile, chosen: &FxHashSet<Place>) {
        self.nodes.insert(place, Node::default());
        let mut edges = Vec::new();
        for &(to, _) in profile
            .0
            .get(&place)
            .into_iter()
            .flatten()
            .filter(|(to, _)| chosen.contains(to))
        {
            match self.nodes.get_mut(&to) {
                Some(node) => node.is_join = true,
                None => self.visit(to, profile, chosen),
            }
            edges.push(Edge {
                to,
                is_back: !self.nodes[&to].is_finished,
            });
        }
        self.nodes
            .entry(place)
            .and_modify(|node| (node.edges, node.is_finished) = (edges, true));
        self.order.push(place);
    }

    /// The most cycles between two checks of the budget, given the most that each instruction takes.
    pub fn longest_path(&self, cycles: &FxHashMap<Place, u64>) -> u64 {
        let mut longest = FxHashMap::default();
        for place in &self.order {
            let onward = self.nodes[place]
                .edges
                .iter()
                .filter(|edge| !edge.is_back)
                .map(|edge| longest[&edge.to]);
            longest.insert(
                *place,
                cycles.get(place).unwrap_or(&0) + onward.max().unwrap_or(0),
            );
        }
        longest[&self.root]
    }
}
