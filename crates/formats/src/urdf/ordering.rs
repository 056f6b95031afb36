//! Checks that the links of a URDF file form one tree, and sorts them from the root outwards.
//!
//! URDF is the XML format of robot models, in which rigid *links* hang from each other by *joints*.

use flatsat_base::{Error, Result};

use super::Link;

/// Sorts the links so that each comes after its parent, and renumbers the joints' parents to match.
pub(super) fn parents_first(mut links: Vec<Link>) -> Result<Vec<Link>> {
    let order = breadth_first_order(&links)?;
    let mut new_indices = vec![None; links.len()];
    for (new_index, &old_index) in order.iter().enumerate() {
        new_indices[old_index] = Some(new_index);
    }
    // A link that has a parent, and yet was not reached from the root, hangs from a cycle.
    if let Some(unreached) = new_indices.iter().position(Option::is_none) {
        let link = &links[link_on_cycle(&links, unreached)];
        return Err(link_error(
            link,
            "it is its own ancestor: the joints make a cycle",
        ));
    }
    let new_indices: Vec<usize> = new_indices.into_iter().flatten().collect();
    for link in &mut links {
        if let Some(joint) = &mut link.joint {
            joint.parent = new_indices[joint.parent];
        }
    }
    let mut numbered_links: Vec<(usize, Link)> = new_indices.into_iter().zip(links).collect();
    numbered_links.sort_by_key(|(new_index, _)| *new_index);
    Ok(numbered_links.into_iter().map(|(_, link)| link).collect())
}

/// The indices of the links that can be reached from the root. Fails if there is a second root.
fn breadth_first_order(links: &[Link]) -> Result<Vec<usize>> {
    let mut children = vec![Vec::new(); links.len()];
    let mut root: Option<usize> = None;
    for (index, link) in links.iter().enumerate() {
        if let Some(joint) = &link.joint {
            children[joint.parent].push(index);
        } else if let Some(root) = root {
            let problem = format!("no joint connects it to `{}`", links[root].name);
            return Err(link_error(link, &problem));
        } else {
            root = Some(index);
        }
    }
    let mut order = Vec::from_iter(root);
    let mut visited_count = 0;
    while let Some(&link) = order.get(visited_count) {
        order.extend(&children[link]);
        visited_count += 1;
    }
    Ok(order)
}

/// Finds a link that is part of the cycle among the ancestors of `start`. Going up by as many
/// joints as there are links is sure to end on the cycle itself.
fn link_on_cycle(links: &[Link], start: usize) -> usize {
    let mut index = start;
    for _ in 0..links.len() {
        if let Some(joint) = &links[index].joint {
            index = joint.parent;
        }
    }
    index
}

fn link_error(link: &Link, problem: &str) -> Error {
    Error::new(format!("link `{}`: {problem}", link.name)).or_at(&link.location)
}
