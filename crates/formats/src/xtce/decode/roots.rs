//! Finds the containers at which a packet may start, which XTCE itself does not say.
//!
//! Most dictionaries have one header container from which every packet's container derives. A
//! *family* here is such a container, which has no base, with all that derive from it.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *container*
//! lists the *entries* of a packet or of a part of one, and may inherit those of a *base*
//! container. The containers at which a packet may start are called *roots*. An *abstract*
//! container is never a whole packet by itself.

use std::cmp::Reverse;

use flatsat_base::{Result, refuse};

use crate::xtce::model::{Container, ContainerId};

/// Gives the roots in the order in which to try them, which is the largest family first.
pub fn find(containers: &[Container]) -> Result<Vec<ContainerId>> {
    // Some families are only parts, which other containers hold as entries.
    let mut packet_families = Vec::new();
    let mut part_families = Vec::new();
    // These are containers that could be whole packets, with nothing derived from them.
    let mut standalone = Vec::new();
    for (id, container) in containers.iter().enumerate() {
        if container.base.is_some() {
            continue;
        }
        if container.derived.is_empty() {
            if !container.is_included && !container.is_abstract {
                standalone.push(id);
            }
        } else if container.is_included {
            part_families.push(id);
        } else {
            packet_families.push(id);
        }
    }

    if !packet_families.is_empty() {
        return Ok(largest_first(containers, packet_families));
    }
    if standalone.len() == 1 {
        return Ok(standalone);
    }
    if !part_families.is_empty() {
        return Ok(largest_first(containers, part_families));
    }
    let [first, second, ..] = standalone[..] else {
        refuse!("the dictionary has no container of telemetry")
    };
    refuse!(
        "nothing tells `{}` from `{}`: name the packets' container with --root",
        containers[first].name,
        containers[second].name
    )
}

fn largest_first(containers: &[Container], mut families: Vec<ContainerId>) -> Vec<ContainerId> {
    families.sort_by_cached_key(|&root| Reverse(count_descendants(containers, root)));
    families
}

fn count_descendants(containers: &[Container], root: ContainerId) -> usize {
    let mut count = 0;
    let mut unvisited = vec![root];
    while let Some(id) = unvisited.pop() {
        count += containers[id].derived.len();
        unvisited.extend(&containers[id].derived);
    }
    count
}
