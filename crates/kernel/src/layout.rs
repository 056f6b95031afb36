//! From the wiring to cells: who shares a cell, where messages and addresses go, and where memory lies.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use petgraph::unionfind::UnionFind;
use sha2::{Digest, Sha256};

use super::agenda::Agenda;
use super::cell::{
    AddressRoute, Cell, Destination, EventSource, Live, Local, Member, Plan, Resident, Route, Slot,
};
use super::element::{Activity, ElementId};
use super::horizon;
use super::memory::{ELSEWHERE, Memory, Region};
use super::port::PortType;
use super::probes::Probes;
use super::wiring::{Link, Wiring};
use flatsat_base::time::{NEVER, Nanos};

/// An element's cell, and its position there.
pub(super) type Home = (usize, Local);

/// An element with all that is kept for it, outside any cell.
pub(super) struct Part {
    pub resident: Resident,
    pub timer: Nanos,
    /// Empty unless it is a memory.
    pub contents: Vec<u8>,
}

/// Puts `parts`, one for each element, into the cells that the wiring makes.
pub(super) fn arrange(wiring: &Wiring, seed: u64, parts: Vec<Part>) -> (Vec<Cell>, Vec<Home>) {
    let (mut plans, homes) = group(wiring, seed);
    for end in wiring
        .splices
        .iter()
        .flat_map(|splice| [splice.source, splice.sink])
    {
        plans[homes[end.element].0].members[homes[end.element].1].spliced[end.port] = true;
    }
    number_slots(wiring, &homes, &mut plans);
    route_messages(wiring, &homes, &mut plans);
    route_addresses(wiring, &homes, &mut plans);
    horizon::survey(wiring, &mut plans);
    let mut shares: Vec<Vec<Part>> = plans.iter().map(|_| Vec::new()).collect();
    for (part, &(cell, _)) in parts.into_iter().zip(&homes) {
        shares[cell].push(part);
    }
    (
        plans
            .into_iter()
            .zip(shares)
            .map(|(plan, parts)| furnish(plan, parts))
            .collect(),
        homes,
    )
}

/// A cell for a new element until the craft is next arranged, so that it can be read and loaded meanwhile.
pub(super) fn alone(wiring: &Wiring, seed: u64, id: ElementId, index: usize, part: Part) -> Cell {
    let mut plan = Plan {
        index,
        members: vec![member(wiring, seed, id)],
        ..Plan::default()
    };
    add_slot(&mut plan, EventSource::Samplers, 0);
    add_timer(&mut plan, 0, 0);
    furnish(plan, vec![part])
}

fn member(wiring: &Wiring, seed: u64, id: ElementId) -> Member {
    let declaration = &wiring.elements[id];
    let ports = declaration.spec.ports.len();
    Member {
        id,
        name: declaration.name.clone(),
        spec: declaration.spec.clone(),
        seed: Sha256::new()
            .chain_update(seed.to_le_bytes())
            .chain_update(&declaration.name)
            .finalize()
            .into(),
        timer: None,
        region: Region::default(),
        spliced: vec![false; ports],
        routes: vec![Vec::new(); ports],
        maps: vec![Vec::new(); ports],
    }
}

pub(super) fn group(wiring: &Wiring, seed: u64) -> (Vec<Plan>, Vec<Home>) {
    let mut joined = UnionFind::new(wiring.elements.len());
    for splice in wiring.splices.iter().filter(|splice| splice.latency == 0) {
        joined.union(splice.source.element, splice.sink.element);
    }
    let (mut plans, mut cell_of_root) = (Vec::<Plan>::new(), BTreeMap::new());
    let home = |id| {
        let cell = *cell_of_root.entry(joined.find(id)).or_insert_with(|| {
            plans.push(Plan {
                index: plans.len(),
                ..Plan::default()
            });
            plans.len() - 1
        });
        plans[cell].members.push(member(wiring, seed, id));
        (cell, plans[cell].members.len() - 1)
    };
    let homes = (0..wiring.elements.len()).map(home).collect();
    (plans, homes)
}

fn add_slot(plan: &mut Plan, source: EventSource, rank: u32) {
    plan.slots.push(Slot { source, rank });
}

fn add_timer(plan: &mut Plan, local: Local, rank: u32) {
    let source = match plan.members[local].spec.activity {
        Activity::Passive => return,
        Activity::Timer => EventSource::Timer(local),
        Activity::Processor(_) => EventSource::Processor(local),
    };
    plan.members[local].timer = Some(plan.slots.len());
    add_slot(plan, source, rank);
}

fn links(wiring: &Wiring) -> impl Iterator<Item = Link> {
    (0..wiring.splices.len()).flat_map(|splice| wiring.links(splice))
}

/// Gives each source of events a slot, in the order in which those of one instant go. Rank 0 is for what is
/// done between runs.
fn number_slots(wiring: &Wiring, homes: &[Home], plans: &mut [Plan]) {
    let mut ranks = 2..;
    let mut rank = || ranks.next().unwrap_or(u32::MAX);
    for plan in plans.iter_mut() {
        add_slot(plan, EventSource::Samplers, 1);
    }
    let pair = |link: &Link| (wiring.ends(*link).1.element, wiring.ends(*link).0.element);
    let mut crossing: Vec<_> = links(wiring)
        .filter(|link| wiring.splices[link.splice].latency > 0)
        .collect();
    crossing.sort_by_key(pair);
    for same_pair in crossing.chunk_by(|a, b| pair(a) == pair(b)) {
        let rank = rank();
        for (position, &link) in same_pair.iter().enumerate() {
            let (sender, to) = (wiring.ends(link).0.element, wiring.ends(link).1);
            let ((cell, receiver), shared) = (homes[to.element], position + 1 < same_pair.len());
            add_slot(
                &mut plans[cell],
                EventSource::Lane {
                    link,
                    sender,
                    receiver,
                    port: to.port,
                    shared,
                },
                rank,
            );
        }
    }
    let mut active: Vec<_> = wiring
        .flow_order()
        .into_iter()
        .map(|id| (&wiring.elements[id], &homes[id]))
        .collect();
    active.sort_by_key(|(declaration, _)| {
        matches!(declaration.spec.activity, Activity::Processor(_))
    });
    for (_, &(cell, local)) in active {
        add_timer(&mut plans[cell], local, rank());
    }
}

/// The cell and slot at which each crossing link arrives.
pub(super) fn lanes<'a>(plans: impl Iterator<Item = &'a Plan>) -> BTreeMap<Link, (usize, usize)> {
    let of_cell = |plan: &'a Plan| {
        plan.slots
            .iter()
            .enumerate()
            .filter_map(|(position, slot)| match slot.source {
                EventSource::Lane { link, .. } => Some((link, (plan.index, position))),
                _ => None,
            })
    };
    plans.flat_map(of_cell).collect()
}

fn route_messages(wiring: &Wiring, homes: &[Home], plans: &mut [Plan]) {
    let lanes = lanes(plans.iter());
    for link in links(wiring) {
        let (from, to) = wiring.ends(link);
        let latency = wiring.splices[link.splice].latency;
        let destination = match lanes.get(&link) {
            Some(&(cell, slot)) => Destination::Crossing {
                cell,
                slot,
                latency,
                echo: NEVER,
            },
            None => Destination::Direct(homes[to.element].1, to.port),
        };
        let (cell, local) = homes[from.element];
        plans[cell].members[local].routes[from.port].push(Route {
            station: wiring.port(to).station,
            to: destination,
        });
    }
}

fn route_addresses(wiring: &Wiring, homes: &[Home], plans: &mut [Plan]) {
    for splice in &wiring.splices {
        let Some(mapping) = splice.mapping else {
            continue;
        };
        let (cell, local) = homes[splice.source.element];
        let map = &mut plans[cell].members[local].maps[splice.source.port];
        let route = AddressRoute {
            addresses: mapping.at..mapping.at + mapping.size as u32,
            offset: mapping.offset,
            target: homes[splice.sink.element].1,
            port: splice.sink.port,
            contents: None,
        };
        map.insert(
            map.partition_point(|other| other.addresses.start < mapping.at),
            route,
        );
    }
}

/// Lays out the cell's memory. A memory lies in the window of the first processor that has room for it there.
fn place_memory(plan: &mut Plan) -> Memory {
    let mut memory = Memory::default();
    let mut placed: Vec<Option<Region>> = vec![None; plan.members.len()];
    let storage = |route: &AddressRoute| {
        plan.members[route.target]
            .spec
            .storage
            .filter(|own| own.port == route.port)
    };
    for (local, member) in plan.members.iter().enumerate() {
        let Activity::Processor(port) = member.spec.activity else {
            continue;
        };
        let bus = &member.spec.ports[port];
        let window = memory.allocate(
            bus.span as usize,
            bus.carries == PortType::Address { width: 16 },
        );
        placed[local] = Some(window);
        let (mut taken, mut shown_until) = (Vec::<std::ops::Range<usize>>::new(), 0);
        for route in &member.maps[port] {
            let (Some(storage), Some(first)) = (
                storage(route),
                route.addresses.start.checked_sub(route.offset),
            ) else {
                continue;
            };
            let units = first as usize..first as usize + storage.size as usize;
            let free = taken
                .iter()
                .all(|other| other.end <= units.start || units.end <= other.start);
            if placed[route.target].is_none() && units.end <= window.size && free {
                placed[route.target] = Some(window.part(units.clone()));
                taken.push(units.clone());
            }
            if placed[route.target]
                .is_some_and(|at| taken.contains(&units) && at.first == window.first + units.start)
            {
                // Routes are in the order of their addresses.
                memory.set_flag(
                    window.part(shown_until..route.addresses.start as usize),
                    ELSEWHERE,
                    true,
                );
                shown_until = route.addresses.end as usize;
            }
        }
        memory.set_flag(window.part(shown_until..window.size), ELSEWHERE, true);
    }
    for (member, placed) in plan.members.iter_mut().zip(placed) {
        let apart = || {
            member
                .spec
                .storage
                .map(|own| memory.allocate(own.size as usize, own.width == 16))
        };
        member.region = placed.or_else(apart).unwrap_or_default();
    }
    let contents: Vec<_> = plan
        .members
        .iter()
        .map(|member| Some((member.spec.storage?.port, member.region)))
        .collect();
    for route in plan
        .members
        .iter_mut()
        .flat_map(|member| &mut member.maps)
        .flatten()
    {
        let units = route.offset as usize..route.offset as usize + route.addresses.len();
        route.contents = contents[route.target]
            .filter(|(port, _)| *port == route.port)
            .map(|(_, all)| all.part(units));
    }
    memory
}

fn furnish(mut plan: Plan, parts: Vec<Part>) -> Cell {
    let mut live = Live {
        memory: place_memory(&mut plan),
        due: Agenda::new(plan.slots.len()),
        lanes: vec![VecDeque::new(); plan.slots.len()],
        probes: Probes::new(plan.members.len()),
        ..Live::default()
    };
    for (local, (member, part)) in plan.members.iter().zip(parts).enumerate() {
        if !part.contents.is_empty() {
            live.memory.import(member.region, &part.contents);
        }
        if let Some(slot) = member.timer {
            live.due.set(slot, part.timer);
        }
        let protected = part.resident.ledger.protected.clone();
        live.residents.push(part.resident);
        live.protect(&plan, local, protected);
    }
    Cell {
        plan: Arc::new(plan),
        live,
    }
}

impl Cell {
    /// A copy of one element, with all that is kept for it.
    pub(super) fn part(&self, local: Local) -> Part {
        let member = &self.plan.members[local];
        Part {
            resident: self.live.residents[local].clone(),
            timer: member.timer.map_or(NEVER, |slot| self.live.due[slot]),
            contents: member
                .spec
                .storage
                .map_or(Vec::new(), |_| self.live.memory.export(member.region)),
        }
    }
}
