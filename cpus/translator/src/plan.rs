//! Records the paths that a program takes, and chooses the instructions of a region from them.
//!
//! The record is the [`Profile`]. The choice is a [`Plan`]: a graph whose nodes are instructions,
//! and whose edges lead to the instructions that have been seen to follow them.
//!
//! A *region* is a host function that is compiled from the emulated program's hot code. To *trace*
//! is to run instructions one at a time and record where each leads.

use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::guest::GuestAddress;

/// The most instructions in a region. The time to compile one grows faster than its size.
const MAX_INSTRUCTIONS: usize = 384;

/// The most addresses that a computed jump, such as a return, is compared with before it leaves the
/// region.
const MAX_SUCCESSORS: usize = 8;

/// An instruction that has been seen to follow another, and how often.
#[derive(Clone, Copy)]
struct Successor {
    address: GuestAddress,
    count: u32,
}

#[derive(Default)]
pub(crate) struct Profile {
    /// The successors of each instruction that has been traced, the commonest first.
    successors: FxHashMap<GuestAddress, Vec<Successor>>,
}

impl Profile {
    /// The number of instructions that have been traced.
    pub fn len(&self) -> usize {
        self.successors.len()
    }

    /// Notes that the instruction at `origin` has run. `destination` is `None` if it led to where
    /// no region can follow.
    pub fn record(&mut self, origin: GuestAddress, destination: Option<GuestAddress>) {
        let successors = self.successors.entry(origin).or_default();
        let Some(address) = destination else {
            return;
        };
        let known_position = successors.iter().position(|known| known.address == address);
        let mut position = known_position.unwrap_or_else(|| {
            successors.truncate(MAX_SUCCESSORS - 1);
            successors.push(Successor { address, count: 0 });
            successors.len() - 1
        });
        successors[position].count = successors[position].count.saturating_add(1);
        while position > 0 && successors[position].count > successors[position - 1].count {
            successors.swap(position, position - 1);
            position -= 1;
        }
    }

    /// Plans the region that is entered at `root`.
    pub fn plan(&self, root: GuestAddress) -> Plan {
        let mut plan = Plan {
            root,
            nodes: FxHashMap::default(),
            postorder: Vec::new(),
        };
        plan.add_node(root, self, &self.hottest_instructions(root));
        plan
    }

    /// The instructions that the commonest paths from `root` reach.
    fn hottest_instructions(&self, root: GuestAddress) -> FxHashSet<GuestAddress> {
        let mut chosen = FxHashSet::default();
        let mut frontier_by_count = BinaryHeap::from([(0, root)]);
        while chosen.len() < MAX_INSTRUCTIONS
            && let Some((_, address)) = frontier_by_count.pop()
        {
            if let Some(successors) = self.successors.get(&address)
                && chosen.insert(address)
            {
                for successor in successors {
                    frontier_by_count.push((successor.count, successor.address));
                }
            }
        }
        chosen
    }

    fn successors_of(&self, address: GuestAddress) -> &[Successor] {
        self.successors.get(&address).map_or(&[], Vec::as_slice)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub target: GuestAddress,
    /// On each edge that closes a loop, the region checks its *budget*: the cycles that it may run.
    pub closes_loop: bool,
}

#[derive(Default)]
pub(crate) struct Node {
    /// The edges that stay within the region, the commonest first.
    pub edges: Vec<Edge>,
    /// Whether several edges lead to this node.
    pub is_join: bool,
    /// Whether all that follows this node has been planned. An edge to an unfinished node is a
    /// loop.
    is_finished: bool,
}

/// The instructions of a region, and the edges between them.
pub(crate) struct Plan {
    /// The instruction at which the region is entered.
    pub root: GuestAddress,
    pub nodes: FxHashMap<GuestAddress, Node>,
    /// Each instruction comes after all that it leads to, other than by an edge that closes a loop.
    pub postorder: Vec<GuestAddress>,
}

impl Plan {
    /// Adds an instruction and, depth first, those of `chosen` that it leads to.
    fn add_node(
        &mut self,
        address: GuestAddress,
        profile: &Profile,
        chosen: &FxHashSet<GuestAddress>,
    ) {
        self.nodes.insert(address, Node::default());
        let mut edges = Vec::new();
        for successor in profile.successors_of(address) {
            let target = successor.address;
            if !chosen.contains(&target) {
                continue;
            }
            match self.nodes.get_mut(&target) {
                Some(node) => node.is_join = true,
                None => self.add_node(target, profile, chosen),
            }
            edges.push(Edge {
                target,
                closes_loop: !self.nodes[&target].is_finished,
            });
        }
        let node = self.nodes.entry(address).or_default();
        node.edges = edges;
        node.is_finished = true;
        self.postorder.push(address);
    }

    /// The most cycles between two checks of the budget, given the most that each instruction
    /// takes.
    pub fn longest_path(&self, most_cycles: &FxHashMap<GuestAddress, u64>) -> u64 {
        let mut longest_from: FxHashMap<GuestAddress, u64> = FxHashMap::default();
        for address in &self.postorder {
            let mut longest_onward = 0;
            for edge in &self.nodes[address].edges {
                if !edge.closes_loop {
                    longest_onward = longest_from[&edge.target].max(longest_onward);
                }
            }
            let cycles = most_cycles.get(address).copied().unwrap_or(0);
            longest_from.insert(*address, cycles + longest_onward);
        }
        longest_from[&self.root]
    }
}
