//! Gives a busy loop a long straight path that nothing else leads into.
//!
//! An interrupt returns to any instruction of the loop that it broke into, so in time each of them
//! becomes an *entry*: a place at which translated code can be started. But at an entry, as at any
//! place where paths meet, the code must count its cycles and forget what it knew of registers. So
//! the loop's usual path is copied. The loop runs in the copy, and whatever comes from the side runs
//! in the original as far as the loop's *head*, which is its lowest address. A short loop is also
//! *unrolled*: its copy has several iterations, which share one test of the time.
//!
//! A [`Plan`] is a graph whose *nodes* are instructions, and whose *edges* are direct jumps.

use super::{MAX_UNTESTED_INSTRUCTIONS, Node, NodeId, Plan};
use crate::profile::Profile;

/// A path is a loop's usual one if it is followed from head to head at least so often.
const USUAL_SHARE: f64 = 0.75;

/// A loop is unrolled if its usual path is followed at least so often.
const UNROLLED_SHARE: f64 = 0.9;

const MAX_UNROLLED_ITERATIONS: usize = 4;

/// The usual path of a loop.
struct Loop {
    /// The head comes first.
    nodes: Vec<NodeId>,
    /// The share of the arrivals at the head that go round this path and come back.
    share: f64,
}

impl Plan {
    pub(super) fn straighten_loops(&mut self, profile: &Profile) {
        let mut is_in_loop = vec![false; self.nodes.len()];
        for head in 0..is_in_loop.len() {
            if let Some(found) = self.usual_loop(head, profile, &is_in_loop) {
                for &id in &found.nodes {
                    is_in_loop[id] = true;
                }
                self.straighten(&found);
            }
        }
    }

    /// The usual path from `head` on, if that soon leads back to `head`, and has no access to a
    /// device and no node that `is_in_loop` already.
    fn usual_loop(&self, head: NodeId, profile: &Profile, is_in_loop: &[bool]) -> Option<Loop> {
        let mut nodes = Vec::new();
        let mut share = 1.0;
        let mut id = head;
        while nodes.len() < MAX_UNTESTED_INSTRUCTIONS as usize {
            let node = &self.nodes[id];
            let samples = profile.samples(node.address);
            let successor = samples.successors.first()?;
            let next = self.node_at(successor.address)?;
            share *= f64::from(successor.count) / f64::from(samples.count);
            let uses_port = node.survey.as_ref()?.uses_port;
            if is_in_loop[id] || uses_port || share < USUAL_SHARE || !node.edges.contains(&next) {
                return None;
            }
            nodes.push(id);
            if next == head {
                return Some(Loop { nodes, share });
            }
            id = next;
        }
        None
    }

    fn straighten(&mut self, Loop { nodes, share }: &Loop) {
        let is_straight = |&&id: &&NodeId| {
            let node = &self.nodes[id];
            !node.is_entry && node.incoming_edges == 1
        };
        let straight_length = 1 + nodes[1..].iter().take_while(is_straight).count();
        let mut copied = nodes[straight_length..].to_vec();
        if *share >= UNROLLED_SHARE {
            let iterations = MAX_UNTESTED_INSTRUCTIONS as usize / nodes.len();
            copied.extend(nodes.repeat(iterations.min(MAX_UNROLLED_ITERATIONS) - 1));
        }
        self.nodes[nodes[0]].is_entry = true;
        self.copy_path(nodes[straight_length - 1], &copied);
    }

    /// Copies the nodes of `path`, and makes the edge from `start` to the first lead to its copy.
    fn copy_path(&mut self, start: NodeId, path: &[NodeId]) {
        let copies: Vec<Node> = path.iter().map(|&id| self.nodes[id].clone()).collect();
        let mut previous = start;
        for (mut copy, &original) in copies.into_iter().zip(path) {
            copy.is_entry = false;
            copy.incoming_edges = 1;
            for &target in &copy.edges {
                self.nodes[target].incoming_edges += 1;
            }
            let copy_id = self.nodes.len();
            self.nodes.push(copy);

            for target in &mut self.nodes[previous].edges {
                if *target == original {
                    *target = copy_id;
                }
            }
            self.nodes[original].incoming_edges -= 1;
            previous = copy_id;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::Survey;
    use crate::emitter::CurrentInstruction;
    use crate::guest::GuestAddress;
    use crate::host::Effort;

    /// Plans a loop of the instructions at 0, 1 and 2, which is left for 3 after so many iterations,
    /// and has a side entry at 1. Gives the addresses on the path from its head to the next entry.
    fn path_from_head(iterations: usize) -> Vec<GuestAddress> {
        let mut trace = [0, 1, 2].repeat(iterations);
        trace.push(3);
        let profile = Profile::of_trace(&trace);
        let mut nodes = Vec::new();
        for (address, targets) in [(0, vec![1]), (1, vec![2]), (2, vec![0, 3])] {
            let survey = Some(Survey::leading_to(&targets));
            nodes.push(Node::new(address, CurrentInstruction::default(), survey));
        }
        nodes[1].is_entry = true;
        let register_count = 0;
        let plan = Plan::new(nodes, &profile, register_count, Effort::Full);
        assert!(plan.nodes[1].is_entry);

        let mut path = Vec::new();
        let mut node = &plan.nodes[0];
        loop {
            path.push(node.address);
            node = &plan.nodes[node.edges[0]];
            if node.is_entry {
                return path;
            }
        }
    }

    #[test]
    fn a_busy_loop_is_unrolled_past_its_side_entry() {
        assert_eq!(
            path_from_head(100),
            [0, 1, 2].repeat(MAX_UNROLLED_ITERATIONS)
        );
    }

    #[test]
    fn a_loop_of_few_iterations_is_straightened_but_not_unrolled() {
        assert_eq!(path_from_head(5), [0, 1, 2]);
    }

    #[test]
    fn a_loop_that_is_often_left_is_not_copied() {
        assert_eq!(path_from_head(2), [0]);
    }
}
