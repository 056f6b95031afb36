//! Lays out a region: its edges, its entries, its tests of the time, and its pinned registers.
//!
//! A *region* is a host function that is compiled from the emulated program's hot code. Its
//! [`Plan`] is a graph whose nodes are instructions. An *edge* is a direct jump in the host's code.
//! Any other jump is looked up in a table as the code runs, and can reach only an *entry*: an
//! instruction at which the region can be started.
//!
//! A region may run only for so many cycles, its *fuel*. It tests the fuel on the way to each
//! entry, and every few instructions in between. Each loop has an entry, so the paths between two
//! tests are finite. A *pinned* register is one that the region keeps in a host variable.

mod loops;

use rustc_hash::FxHashMap;

use crate::cache::{Instruction, Role};
use crate::compile::Survey;
use crate::emitter::CurrentInstruction;
use crate::guest::GuestAddress;
use crate::host::Effort;
use crate::profile::Profile;

/// A computed jump with many targets is compared only with those that it takes once in so many.
const COMMON_TARGET_RATIO: u32 = 4;

/// An instruction is an entry if it is reached by no edge more than once in so many times.
const ENTRY_RATIO: u32 = 8;

/// The most instructions between two tests of the fuel. Up to this many are interpreted at the end
/// of a run.
const MAX_UNTESTED_INSTRUCTIONS: u32 = 24;

/// The most instructions between two entries. Up to this many are interpreted at the start of a
/// run.
const MAX_INSTRUCTIONS_TO_ENTRY: u32 = 96;

/// Each time that a region is entered and left, a pinned register is loaded and stored.
const ACCESSES_PER_CROSSING: u64 = 2;

/// A region of more than so many instructions pins only so many registers. More would not fit in
/// the host's registers, and would make compiling slower.
const LARGE_REGION_INSTRUCTIONS: usize = 256;
const MAX_PINNED_IN_LARGE_REGION: usize = 7;

/// A region that is to be compiled quickly pins fewer still. That leaves the host registers to
/// spare, so that Cranelift seldom has to think again about which to use.
const MAX_PINNED_IN_QUICK_REGION: usize = 3;

/// The position of a node in its plan.
pub(crate) type NodeId = usize;

#[derive(Clone)]
pub(crate) struct Node {
    pub address: GuestAddress,
    pub instruction: CurrentInstruction,
    /// What the instruction does, or `None` if it cannot be translated.
    pub survey: Option<Survey>,
    /// The nodes to which edges lead from here.
    pub edges: Vec<NodeId>,
    /// The number of edges that lead here.
    pub incoming_edges: u32,
    pub is_entry: bool,
    /// Whether the fuel is tested before the instruction, although it is not an entry.
    pub tests_fuel: bool,
    /// The most cycles from here to the next test of the fuel.
    pub cycles_needed: u64,
    /// The cycles for which the interpreter can run from here, and pass no entry.
    cycles_to_interpret: u64,
}

impl Node {
    pub fn new(
        address: GuestAddress,
        instruction: CurrentInstruction,
        survey: Option<Survey>,
    ) -> Self {
        Self {
            address,
            instruction,
            survey,
            edges: Vec::new(),
            incoming_edges: 0,
            is_entry: false,
            tests_fuel: false,
            cycles_needed: 0,
            cycles_to_interpret: 1,
        }
    }
}

pub(crate) struct Plan {
    /// A node for each instruction, in the order of their addresses, and then the copies that
    /// [`loops`] makes of some.
    pub nodes: Vec<Node>,
    /// The nodes that are not copies.
    node_ids: FxHashMap<GuestAddress, NodeId>,
    /// The positions of the pinned registers, in ascending order.
    pub pinned_registers: Vec<usize>,
    /// Whether a computed jump is likely to reach a node to which it has no edge.
    pub has_inner_look_ups: bool,
}

/// How far the depth-first search has got with a node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotBegun,
    Begun,
    Finished,
}

/// The most instructions that can have run on the way to a node.
#[derive(Clone, Copy, Default)]
struct Distance {
    from_test: u32,
    from_entry: u32,
}

impl Plan {
    /// Plans the region of `nodes`, which are in the order of their addresses. Those that are
    /// marked as entries stay so.
    pub fn new(nodes: Vec<Node>, profile: &Profile, register_count: usize, effort: Effort) -> Self {
        let node_ids = nodes.iter().map(|node| node.address).zip(0..).collect();
        let mut plan = Self {
            nodes,
            node_ids,
            pinned_registers: Vec::new(),
            has_inner_look_ups: false,
        };
        plan.add_edges(profile);
        plan.mark_entries(profile);
        plan.straighten_loops(profile);
        let postorder = plan.mark_loop_heads();
        plan.divide_long_paths(&postorder);
        plan.count_cycles(&postorder);
        plan.pin_registers(profile, register_count, effort);
        plan
    }

    pub fn node_at(&self, address: GuestAddress) -> Option<NodeId> {
        self.node_ids.get(&address).copied()
    }

    /// The entries, in the order of their numbers.
    pub fn entries(&self) -> impl Iterator<Item = NodeId> {
        (0..self.nodes.len()).filter(|&id| self.nodes[id].is_entry)
    }

    /// Describes the instructions, for the cache of regions.
    pub fn instructions(&self) -> Vec<Instruction> {
        let mut instructions = Vec::with_capacity(self.node_ids.len());
        let mut entry_count = 0;
        for node in &self.nodes[..self.node_ids.len()] {
            let role = if node.survey.is_none() {
                Role::Untranslatable
            } else if node.is_entry {
                entry_count += 1;
                Role::Entry {
                    number: entry_count - 1,
                    cycles_needed: node.cycles_needed as u32,
                }
            } else {
                Role::Inside {
                    cycles_to_interpret: node.cycles_to_interpret as u32,
                }
            };
            instructions.push(Instruction {
                address: node.address,
                role,
                could_use_port: node.survey.as_ref().is_some_and(Survey::could_use_port),
            });
        }
        instructions
    }

    fn add_edges(&mut self, profile: &Profile) {
        for id in 0..self.nodes.len() {
            let Some(survey) = &self.nodes[id].survey else {
                continue;
            };
            let mut targets = survey.known_targets.clone();
            if survey.has_computed_target {
                let samples = profile.samples(self.nodes[id].address);
                for successor in &samples.successors {
                    if !samples.has_many_successors()
                        || successor.count >= samples.count.div_ceil(COMMON_TARGET_RATIO)
                    {
                        targets.push(successor.address);
                    }
                }
                self.has_inner_look_ups |= samples.has_many_successors();
            }
            for target in targets {
                if let Some(target) = self.node_at(target)
                    && !self.nodes[id].edges.contains(&target)
                {
                    self.nodes[id].edges.push(target);
                    self.nodes[target].incoming_edges += 1;
                }
            }
        }
    }

    /// Marks the instructions that are often reached other than by an edge. It also marks those
    /// that follow an access through a port, as that may end the run.
    fn mark_entries(&mut self, profile: &Profile) {
        let mut arrivals_by_edge = vec![0_u32; self.nodes.len()];
        let mut follows_port = vec![false; self.nodes.len()];
        for node in &self.nodes {
            let samples = profile.samples(node.address);
            for &target in &node.edges {
                let count = samples.count_of(self.nodes[target].address);
                arrivals_by_edge[target] = arrivals_by_edge[target].saturating_add(count);
                follows_port[target] |= node.survey.as_ref().is_some_and(|from| from.uses_port);
            }
        }
        for (id, node) in self.nodes.iter_mut().enumerate() {
            let count = profile.samples(node.address).count;
            let other_arrivals = count.saturating_sub(arrivals_by_edge[id]);
            // A trace may begin anywhere, so a couple of other arrivals mean nothing.
            node.is_entry |= other_arrivals > 2 + count / ENTRY_RATIO;
            node.is_entry |= node.incoming_edges == 0 || follows_port[id];
            node.is_entry &= node.survey.is_some();
        }
    }

    /// Gives each loop an entry. It returns the nodes in an order in which each comes after those
    /// that it leads to, other than entries.
    fn mark_loop_heads(&mut self) -> Vec<NodeId> {
        let mut visits = vec![Visit::NotBegun; self.nodes.len()];
        let mut postorder = Vec::new();
        let entries: Vec<NodeId> = self.entries().collect();
        // What no entry leads to is a loop that is seldom entered, or follows one.
        for id in entries.into_iter().chain(0..self.nodes.len()) {
            if visits[id] == Visit::NotBegun {
                self.nodes[id].is_entry = self.nodes[id].survey.is_some();
                self.visit(id, &mut visits, &mut postorder);
            }
        }
        postorder
    }

    fn visit(&mut self, id: NodeId, visits: &mut [Visit], postorder: &mut Vec<NodeId>) {
        visits[id] = Visit::Begun;
        for position in 0..self.nodes[id].edges.len() {
            let target = self.nodes[id].edges[position];
            match visits[target] {
                Visit::NotBegun if !self.nodes[target].is_entry => {
                    self.visit(target, visits, postorder);
                }
                Visit::Begun => self.nodes[target].is_entry = true,
                Visit::NotBegun | Visit::Finished => {}
            }
        }
        visits[id] = Visit::Finished;
        postorder.push(id);
    }

    /// Adds tests of the fuel, and entries, to paths that would otherwise go long without one.
    fn divide_long_paths(&mut self, postorder: &[NodeId]) {
        let mut distances = vec![Distance::default(); self.nodes.len()];
        for &id in postorder.iter().rev() {
            let node = &mut self.nodes[id];
            if node.survey.is_none() {
                continue;
            }
            let mut distance = distances[id];
            if node.is_entry || distance.from_entry >= MAX_INSTRUCTIONS_TO_ENTRY {
                node.is_entry = true;
                distance = Distance::default();
            } else if distance.from_test >= MAX_UNTESTED_INSTRUCTIONS {
                node.tests_fuel = true;
                distance.from_test = 0;
            }
            for &target in &node.edges {
                let onward = &mut distances[target];
                onward.from_test = onward.from_test.max(distance.from_test + 1);
                onward.from_entry = onward.from_entry.max(distance.from_entry + 1);
            }
        }
    }

    fn count_cycles(&mut self, postorder: &[NodeId]) {
        for &id in postorder {
            let node = &self.nodes[id];
            let Some(survey) = &node.survey else {
                continue;
            };
            let mut most_onward = 0;
            for &target in &node.edges {
                let target = &self.nodes[target];
                if !target.is_entry && !target.tests_fuel {
                    most_onward = most_onward.max(target.cycles_needed);
                }
            }
            let cycles_needed = survey.most_cycles + most_onward;
            if let [next] = node.edges[..]
                && survey.goes_straight_on
                && !self.nodes[next].is_entry
            {
                self.nodes[id].cycles_to_interpret =
                    survey.most_cycles + self.nodes[next].cycles_to_interpret;
            }
            self.nodes[id].cycles_needed = cycles_needed;
        }
    }

    /// Pins the registers that are used more often than the region is entered or makes a call,
    /// which are the times at which a pinned register has to be loaded or stored.
    fn pin_registers(&mut self, profile: &Profile, register_count: usize, effort: Effort) {
        let mut uses = vec![0_u64; register_count];
        let mut crossings = 0;
        for node in &self.nodes {
            let Some(survey) = &node.survey else {
                continue;
            };
            let samples = profile.samples(node.address);
            for &register in &survey.registers {
                uses[register] += u64::from(samples.count.max(1));
            }
            // Each arrival at the region is matched by a departure, and those are easier to count.
            crossings += u64::from(samples.traps);
            for successor in &samples.successors {
                let target = self.node_at(successor.address);
                if target.is_none_or(|target| self.nodes[target].survey.is_none()) {
                    crossings += u64::from(successor.count);
                }
            }
        }
        let mut registers: Vec<usize> = (0..register_count).collect();
        registers.retain(|&register| uses[register] > ACCESSES_PER_CROSSING * crossings);
        registers.sort_by_key(|&register| std::cmp::Reverse(uses[register]));
        if self.nodes.len() > LARGE_REGION_INSTRUCTIONS {
            registers.truncate(match effort {
                Effort::Quick => MAX_PINNED_IN_QUICK_REGION,
                Effort::Full => MAX_PINNED_IN_LARGE_REGION,
            });
        }
        registers.sort_unstable();
        self.pinned_registers = registers;
    }
}
