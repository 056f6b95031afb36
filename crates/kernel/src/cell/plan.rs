//! What the wiring fixes about a cell: its elements, where their messages and accesses go, and its
//! sources of events. A plan does not change while the craft runs.
//!
//! A *splice* connects two ports. It is *direct* if it has no latency, and *crossing* if it has
//! one. The elements that direct splices join form a *cell*, which one thread runs. A processor's
//! *window* is its direct view of its address space, which it uses without calling the kernel. A
//! *master* is the element that makes an access, and the *target* is the memory or device that
//! answers it.

use flatsat_base::time::Nanos;

use crate::access::{Access, AccessSize};
use crate::blueprint::Spec;
use crate::element::ElementId;
use crate::horizon::Upstream;
use crate::memory::{Backing, Region};
use crate::port::PortId;
use crate::wiring::Link;

/// An element's position among the elements of its cell.
pub type LocalId = usize;

/// The [`Slot`] of a cell's samplers, which log variables at regular instants. They go before
/// anything else at their instant.
pub const SAMPLER_SLOT: usize = 0;

/// The [rank](Slot::rank) of whatever is done to the craft from outside, between runs.
pub const OUTSIDE_RANK: u32 = 0;

#[derive(Default)]
pub struct CellPlan {
    /// The cell's position among the craft's cells.
    pub index: usize,
    /// The cell's elements, in the order of their creation.
    pub elements: Vec<ElementPlan>,
    /// Every source of events, in the order in which the events of one instant go.
    pub slots: Vec<Slot>,
    /// The other cells whose events can affect this one.
    pub upstream: Vec<Upstream>,
}

pub struct ElementPlan {
    pub id: ElementId,
    pub name: String,
    pub spec: Spec,
    /// The seed of the element's random stream.
    pub seed: [u8; 32],
    /// The slot of its timer or, for a processor, of its next instruction.
    pub timer_slot: Option<usize>,
    /// The [rank](Slot::rank) of that slot, or [`OUTSIDE_RANK`] if there is none.
    pub timer_rank: u32,
    /// Whether it has a timer, and no way to reach another element. See [`super::isolated_timers`].
    pub is_isolated: bool,
    /// For a memory: where its contents lie.
    pub contents: Option<Backing>,
    /// For an 8-bit or 16-bit processor: its window. It is empty for any other element.
    pub flat_window: Region,
    /// For a 32-bit processor: the number of its page tables in the cell's memory.
    pub page_table: Option<usize>,
    /// For each port: whether it has a splice.
    pub is_spliced: Vec<bool>,
    /// For each port: where its messages go, in the order of the splices.
    pub routes: Vec<Vec<Route>>,
    /// For each port: what its addresses reach, in the order of those addresses.
    pub address_maps: Vec<Vec<AddressRoute>>,
}

/// One receiver of a port's messages.
#[derive(Clone, Copy)]
pub struct Route {
    /// The bit of the receiver's station (its address on a bus), or 0 if it has no station.
    pub station_bit: u64,
    pub destination: Destination,
}

#[derive(Clone, Copy)]
pub enum Destination {
    /// A port in the same cell, over a splice with no latency.
    Direct { receiver: LocalId, port: PortId },
    /// The inbox in `slot` of `cell`, over a splice with a latency.
    Crossing {
        cell: usize,
        slot: usize,
        latency: Nanos,
        /// The least time from the arrival until any effect of it can reach the sender's cell.
        reply_delay: Nanos,
    },
}

/// A range of a master's addresses, and the target that they reach.
#[derive(Clone)]
pub struct AddressRoute {
    pub first: u32,
    pub last: u32,
    /// The target's address that `first` reaches.
    pub offset: u32,
    pub target: LocalId,
    pub port: PortId,
    /// The size of what one address holds: a byte or a word.
    pub unit_size: AccessSize,
    /// Where the target's contents lie, if it is a memory.
    pub contents: Option<Backing>,
}

impl AddressRoute {
    /// The target's address for one of the route's addresses.
    #[inline]
    pub fn target_address(&self, address: u32) -> u32 {
        self.offset + (address - self.first)
    }

    /// The access that the target sees when the byte or word at `address` is read or written.
    #[inline]
    pub fn unit_access(&self, address: u32) -> Access {
        Access::little_endian(self.target_address(address), self.unit_size)
    }

    /// Whether the route includes all `count` addresses from `address` on. It must include
    /// `address` itself.
    #[inline]
    pub fn covers(&self, address: u32, count: usize) -> bool {
        count as u64 <= u64::from(self.last - address) + 1
    }
}

/// The route that includes `address`. A master has few routes, so a scan beats a binary search.
#[inline]
pub fn find_route(routes: &[AddressRoute], address: u32) -> Option<&AddressRoute> {
    let route = routes.iter().find(|route| address <= route.last)?;
    (route.first <= address).then_some(route)
}

/// A source of events.
pub struct Slot {
    pub source: EventSource,
    /// The position of its events among all the craft's events of one instant.
    pub rank: u32,
}

#[derive(Clone, Copy)]
pub enum EventSource {
    Samplers,
    Inbox(Inbox),
    Timer(LocalId),
    Processor(LocalId),
}

/// The receiving end of one direction of a crossing splice.
#[derive(Clone, Copy)]
pub struct Inbox {
    pub link: Link,
    pub sender: ElementId,
    pub receiver: LocalId,
    pub port: PortId,
    /// Whether the next slot is an inbox with the same sender and receiver. Messages that arrive at
    /// such inboxes at one instant go in the order in which they were sent.
    pub ties_with_next: bool,
}
