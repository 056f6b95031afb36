//! Builds cells from the wiring: which elements share a cell, which slots each cell has, and where
//! messages and accesses go. That is done anew whenever the wiring changes.
//!
//! A *splice* connects two ports. It is *direct* if it has no latency, and *crossing* if it has
//! one. The elements that direct splices join form a *cell*, which one thread runs. A *slot* is one
//! of a cell's sources of events, such as a timer or an inbox of messages. A cell's *plan* is the
//! part of it that does not change while the craft runs.

use std::collections::{BTreeMap, VecDeque};

use flatsat_base::time::{NEVER, Nanos};
use petgraph::unionfind::UnionFind;
use sha2::{Digest, Sha256};

use super::placement::place_memories;
use super::plan::{Inbox, Slot};
use super::{
    AddressRoute, Agenda, Cell, CellPlan, CellState, Cells, Destination, ElementPlan, EventSource,
    Instance, LocalId, OUTSIDE_RANK, Route,
};
use crate::access::AccessSize;
use crate::blueprint::Activity;
use crate::element::ElementId;
use crate::horizon;
use crate::memory::flags::{FlagChange, RESTRICTED};
use crate::memory::{Image, Region};
use crate::probes::CellProbes;
use crate::wiring::{Link, Wiring};

/// The rank of every cell's samplers, which log variables at regular instants. A slot is a source
/// of events, and its rank orders its events among all those of one instant. Every other slot has a
/// higher rank than this.
const SAMPLER_RANK: u32 = OUTSIDE_RANK + 1;

/// An element's cell, and its position among the elements of that cell.
#[derive(Clone, Copy)]
pub struct Location {
    pub cell: usize,
    pub local: LocalId,
}

/// The cell and the slot at which the messages of a crossing link arrive. A link is one direction
/// of a splice, and it is crossing if the splice has a latency.
#[derive(Clone, Copy)]
pub struct InboxLocation {
    pub cell: usize,
    pub slot: usize,
}

/// An element with all of its state, outside any cell.
pub struct DetachedElement {
    pub instance: Instance,
    /// When its timer is due, or [`NEVER`].
    pub timer: Nanos,
    /// The element's contents, which are empty unless it is a memory.
    pub contents: Image,
}

/// The location of each element. Cells are numbered in the order of their first elements.
pub fn locate_elements(wiring: &Wiring) -> Vec<Location> {
    let mut groups = UnionFind::new(wiring.elements.len());
    for splice in wiring.splices.iter().filter(|splice| splice.latency == 0) {
        groups.union(splice.source.element, splice.sink.element);
    }
    let mut next_location_by_group = BTreeMap::new();
    let mut locations = Vec::new();
    for element in 0..wiring.elements.len() {
        let new_cell = Location {
            cell: next_location_by_group.len(),
            local: 0,
        };
        let next = next_location_by_group
            .entry(groups.find(element))
            .or_insert(new_cell);
        locations.push(*next);
        next.local += 1;
    }
    locations
}

/// Builds all the cells, and puts `elements`, in the order of their creation, at their `locations`.
pub fn build_cells(
    wiring: &Wiring,
    seed: u64,
    locations: &[Location],
    elements: Vec<DetachedElement>,
) -> Cells {
    let mut plans = Vec::<CellPlan>::new();
    let mut elements_by_cell = Vec::<Vec<DetachedElement>>::new();
    for (id, (element, location)) in elements.into_iter().zip(locations).enumerate() {
        if location.cell == plans.len() {
            plans.push(empty_plan(location.cell));
            elements_by_cell.push(Vec::new());
        }
        plans[location.cell]
            .elements
            .push(plan_element(wiring, seed, id));
        elements_by_cell[location.cell].push(element);
    }
    let mut planner = Planner {
        wiring,
        locations,
        plans,
    };
    planner.add_slots();
    planner.mark_spliced_ports();
    planner.route_messages();
    planner.route_addresses();
    planner.mark_isolated_elements();
    horizon::find_delays(wiring, &mut planner.plans);
    let cells = planner.plans.into_iter().zip(elements_by_cell);
    cells
        .map(|(plan, elements)| Box::new(Cell::new(plan, elements)))
        .collect()
}

/// A cell, numbered `index`, for the new element `id` alone. The element can be read and loaded
/// there until all the cells are next built.
pub fn temporary_cell(
    wiring: &Wiring,
    seed: u64,
    id: ElementId,
    index: usize,
    element: DetachedElement,
) -> Cell {
    let mut plan = empty_plan(index);
    plan.elements.push(plan_element(wiring, seed, id));
    add_timer_slot(&mut plan, 0, SAMPLER_RANK + 1);
    Cell::new(plan, vec![element])
}

/// Where each crossing link arrives.
pub fn locate_inboxes<'a>(
    plans: impl Iterator<Item = &'a CellPlan>,
) -> BTreeMap<Link, InboxLocation> {
    let mut inboxes = BTreeMap::new();
    for plan in plans {
        for (position, slot) in plan.slots.iter().enumerate() {
            if let EventSource::Inbox(inbox) = slot.source {
                inboxes.insert(
                    inbox.link,
                    InboxLocation {
                        cell: plan.index,
                        slot: position,
                    },
                );
            }
        }
    }
    inboxes
}

fn empty_plan(index: usize) -> CellPlan {
    let samplers = Slot {
        source: EventSource::Samplers,
        rank: SAMPLER_RANK,
    };
    CellPlan {
        index,
        slots: vec![samplers],
        ..CellPlan::default()
    }
}

/// The plan of an element that has no slot, route or memory yet.
fn plan_element(wiring: &Wiring, seed: u64, id: ElementId) -> ElementPlan {
    let declaration = &wiring.elements[id];
    let ports = declaration.spec.ports.len();
    let hash = Sha256::new()
        .chain_update(seed.to_le_bytes())
        .chain_update(&declaration.name);
    ElementPlan {
        id,
        name: declaration.name.clone(),
        spec: declaration.spec.clone(),
        seed: hash.finalize().into(),
        timer_slot: None,
        timer_rank: OUTSIDE_RANK,
        is_isolated: false,
        contents: None,
        flat_window: Region::default(),
        page_table: None,
        is_spliced: vec![false; ports],
        routes: vec![Vec::new(); ports],
        address_maps: vec![Vec::new(); ports],
    }
}

/// Gives an element a slot, if it has a timer or is a processor.
fn add_timer_slot(plan: &mut CellPlan, local: LocalId, rank: u32) {
    let source = match plan.elements[local].spec.activity {
        Activity::Passive => return,
        Activity::Timer => EventSource::Timer(local),
        Activity::Processor(_) => EventSource::Processor(local),
    };
    plan.elements[local].timer_slot = Some(plan.slots.len());
    plan.elements[local].timer_rank = rank;
    plan.slots.push(Slot { source, rank });
}

/// The plans of all the cells, while they are being filled in.
struct Planner<'a> {
    wiring: &'a Wiring,
    locations: &'a [Location],
    plans: Vec<CellPlan>,
}

impl Planner<'_> {
    fn element_plan(&mut self, id: ElementId) -> &mut ElementPlan {
        let Location { cell, local } = self.locations[id];
        &mut self.plans[cell].elements[local]
    }

    /// Adds the slots in the order in which the events of one instant go: inboxes by their receiver
    /// and sender, then timers, and then processors.
    fn add_slots(&mut self) {
        let wiring = self.wiring;
        let mut rank = SAMPLER_RANK;

        let receiver_and_sender =
            |link: &Link| (wiring.receiver(*link).element, wiring.sender(*link).element);
        let mut crossing_links = wiring.links();
        crossing_links.retain(|link| wiring.splices[link.splice].latency > 0);
        crossing_links.sort_by_key(receiver_and_sender);
        let is_tied =
            |link: &Link, next: &Link| receiver_and_sender(link) == receiver_and_sender(next);
        for tied_links in crossing_links.chunk_by(is_tied) {
            rank += 1;
            self.add_inboxes(tied_links, rank);
        }

        // The source of a signal goes before the elements that take it.
        let mut elements = wiring.flow_order();
        elements.sort_by_key(|&id| wiring.elements[id].is_processor());
        for id in elements {
            rank += 1;
            let Location { cell, local } = self.locations[id];
            add_timer_slot(&mut self.plans[cell], local, rank);
        }
    }

    /// Adds an inbox for each of the links from one element to another.
    fn add_inboxes(&mut self, links: &[Link], rank: u32) {
        for (position, &link) in links.iter().enumerate() {
            let receiver = self.wiring.receiver(link);
            let Location { cell, local } = self.locations[receiver.element];
            let inbox = Inbox {
                link,
                sender: self.wiring.sender(link).element,
                receiver: local,
                port: receiver.port,
                ties_with_next: position + 1 < links.len(),
            };
            self.plans[cell].slots.push(Slot {
                source: EventSource::Inbox(inbox),
                rank,
            });
        }
    }

    fn mark_spliced_ports(&mut self) {
        for splice in &self.wiring.splices {
            for end in [splice.source, splice.sink] {
                self.element_plan(end.element).is_spliced[end.port] = true;
            }
        }
    }

    fn mark_isolated_elements(&mut self) {
        for element in self.plans.iter_mut().flat_map(|plan| &mut plan.elements) {
            // A processor reads the contents of a memory without any call of its element.
            element.is_isolated = element.spec.activity == Activity::Timer
                && element.spec.storage.is_none()
                && element.routes.iter().all(Vec::is_empty)
                && element.address_maps.iter().all(Vec::is_empty);
        }
    }

    fn route_messages(&mut self) {
        let inboxes = locate_inboxes(self.plans.iter());
        for link in self.wiring.links() {
            let sender = self.wiring.sender(link);
            let receiver = self.wiring.receiver(link);
            let destination = match inboxes.get(&link) {
                Some(&InboxLocation { cell, slot }) => Destination::Crossing {
                    cell,
                    slot,
                    latency: self.wiring.splices[link.splice].latency,
                    // `horizon::find_delays` fills this in.
                    reply_delay: NEVER,
                },
                None => Destination::Direct {
                    receiver: self.locations[receiver.element].local,
                    port: receiver.port,
                },
            };
            let station = self.wiring.port(receiver).station;
            let route = Route {
                station_bit: station.map_or(0, |station| 1 << station),
                destination,
            };
            self.element_plan(sender.element).routes[sender.port].push(route);
        }
    }

    fn route_addresses(&mut self) {
        for splice in &self.wiring.splices {
            let Some(mapping) = splice.mapping else {
                continue;
            };
            let unit_size = match self.wiring.port(splice.source).carries.address_width() {
                Some(16) => AccessSize::Two,
                _ => AccessSize::One,
            };
            let route = AddressRoute {
                first: mapping.at,
                last: mapping.last(),
                offset: mapping.offset,
                target: self.locations[splice.sink.element].local,
                port: splice.sink.port,
                unit_size,
                // `place_memories` fills this in.
                contents: None,
            };
            let master = self.element_plan(splice.source.element);
            let map = &mut master.address_maps[splice.source.port];
            let position = map.partition_point(|earlier| earlier.first < route.first);
            map.insert(position, route);
        }
    }
}

impl Cell {
    /// Makes a cell from its plan: lays out the cell's memory, and puts `elements` into the cell.
    fn new(mut plan: CellPlan, elements: Vec<DetachedElement>) -> Self {
        let mut state = CellState {
            memory: place_memories(&mut plan),
            agenda: Agenda::new(plan.slots.len()),
            inboxes: vec![VecDeque::new(); plan.slots.len()],
            probes: CellProbes::new(plan.elements.len()),
            ..CellState::default()
        };
        for (local, element) in elements.into_iter().enumerate() {
            if let Some(contents) = plan.elements[local].contents {
                state.memory.import(contents, element.contents);
            }
            if let Some(slot) = plan.elements[local].timer_slot {
                state.agenda.set(slot, element.timer);
            }
            state.instances.push(element.instance);
            state.flag_restrictions(&plan, local, FlagChange::Set(RESTRICTED));
        }
        Self { plan, state }
    }

    /// When an element's timer is due, or [`NEVER`].
    pub fn timer_of(&self, local: LocalId) -> Nanos {
        self.plan.elements[local]
            .timer_slot
            .map_or(NEVER, |slot| self.state.agenda[slot])
    }

    /// A copy of one element, with all of its state.
    pub fn detached_copy(&self, local: LocalId) -> DetachedElement {
        let contents = match self.plan.elements[local].contents {
            Some(backing) => self.state.memory.export(backing),
            None => Image::default(),
        };
        DetachedElement {
            instance: self.state.instances[local].clone(),
            timer: self.timer_of(local),
            contents,
        }
    }
}
