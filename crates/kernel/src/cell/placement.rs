//! Decides where the contents of a cell's memories lie, and gives each processor its window.
//!
//! A flat window is one array for the whole address space of an 8-bit or 16-bit processor. A
//! memory's contents lie in the first such window that has room for the whole memory, at the
//! addresses where that processor sees it. Every other memory is stored in pages.
//!
//! A *cell* is a group of elements that one thread runs together. A processor's *window* is its
//! direct view of its address space, which it uses without calling the kernel. A *route* leads from
//! a range of the processor's addresses to a memory or a device.

use std::ops::Range;

use super::{AddressRoute, CellPlan, LocalId};
use crate::access::{WIDE_PORT, unit_bits};
use crate::blueprint::{Spec, Storage};
use crate::memory::flags::{FlagChange, NOT_IN_WINDOW};
use crate::memory::{Backing, Memory, PAGE_TABLE_BYTES, Region};

/// The kind of window that a processor needs.
enum WindowShape {
    Flat { size: usize, unit_bytes: usize },
    Paged,
}

/// The window that an element needs, or `None` if it is no processor.
fn window_shape(spec: &Spec) -> Option<WindowShape> {
    let port = &spec.ports[spec.memory_port()?];
    match port.carries.address_width()? {
        // A 32-bit processor sees its memory through a table of pages.
        WIDE_PORT => Some(WindowShape::Paged),
        width => Some(WindowShape::Flat {
            size: port.span as usize,
            unit_bytes: usize::from(unit_bits(width) / 8),
        }),
    }
}

/// The size of the window that an element needs, in bytes.
pub fn window_bytes(spec: &Spec) -> usize {
    match window_shape(spec) {
        Some(WindowShape::Flat { size, unit_bytes }) => size.saturating_mul(unit_bytes),
        Some(WindowShape::Paged) => PAGE_TABLE_BYTES,
        None => 0,
    }
}

/// Makes the cell's memory, all zeros, and notes in the plan where each part of it lies.
pub fn place_memories(plan: &mut CellPlan) -> Memory {
    let mut memory = Memory::default();
    for local in 0..plan.elements.len() {
        match window_shape(&plan.elements[local].spec) {
            Some(WindowShape::Flat { size, unit_bytes }) => {
                plan.elements[local].flat_window = memory.add_flat_window(size, unit_bytes);
                fill_flat_window(plan, local, &mut memory);
            }
            Some(WindowShape::Paged) => {
                plan.elements[local].page_table = Some(memory.add_paged_window());
            }
            None => {}
        }
    }
    for element in &mut plan.elements {
        if element.contents.is_none()
            && let Some(storage) = element.spec.storage
        {
            element.contents = Some(memory.add_paged(storage));
        }
    }
    connect_routes_to_contents(plan);
    memory
}

/// The shape of the memory that a route reaches, if it reaches one.
fn storage_behind(plan: &CellPlan, route: &AddressRoute) -> Option<Storage> {
    let storage = plan.elements[route.target].spec.storage?;
    (storage.port == route.port).then_some(storage)
}

/// The processor's addresses at which the whole of the memory behind a route would lie. The route
/// itself may reach only some of them.
fn extent_in_window(plan: &CellPlan, route: &AddressRoute) -> Option<Range<usize>> {
    let storage = storage_behind(plan, route)?;
    let start = route.first.checked_sub(route.offset)? as usize;
    Some(start..start + storage.size as usize)
}

/// Puts the memories that a processor sees into its flat window, where they fit. Flags every
/// address at which the window does not show what the processor sees.
fn fill_flat_window(plan: &mut CellPlan, processor: LocalId, memory: &mut Memory) {
    let element = &plan.elements[processor];
    let window = element.flat_window;
    let routes = match element.spec.memory_port() {
        Some(port) => element.address_maps[port].clone(),
        None => Vec::new(),
    };
    let mut placed = Vec::<(LocalId, Range<usize>)>::new();
    let mut hidden_from = 0;
    for route in &routes {
        let Some(extent) = extent_in_window(plan, route) else {
            continue;
        };
        let is_free = placed.iter().all(|(_, taken)| !overlap(taken, &extent));
        let contents = &mut plan.elements[route.target].contents;
        if contents.is_none() && extent.end <= window.size && is_free {
            *contents = Some(Backing::Flat(window.part(extent.clone())));
            placed.push((route.target, extent.clone()));
        }
        // The window shows a memory only at the addresses where its contents lie. A route to it at
        // other addresses (a mirror) stays hidden, and is reached through the port.
        if placed.contains(&(route.target, extent)) {
            hide(memory, window, hidden_from..route.first as usize);
            hidden_from = route.last as usize + 1;
        }
    }
    hide(memory, window, hidden_from..window.size);
}

fn overlap(first: &Range<usize>, second: &Range<usize>) -> bool {
    first.start < second.end && second.start < first.end
}

/// Flags `addresses` as not in the window, so that the processor reaches them through its port.
fn hide(memory: &mut Memory, window: Region, addresses: Range<usize>) {
    memory.change_flags(
        Backing::Flat(window),
        addresses,
        FlagChange::Set(NOT_IN_WINDOW),
    );
}

/// Lets each route to a memory reach the contents without calling the element.
fn connect_routes_to_contents(plan: &mut CellPlan) {
    // A master is any element that makes accesses.
    for master in 0..plan.elements.len() {
        let mut address_maps = std::mem::take(&mut plan.elements[master].address_maps);
        for route in address_maps.iter_mut().flatten() {
            if storage_behind(plan, route).is_some() {
                route.contents = plan.elements[route.target].contents;
            }
        }
        plan.elements[master].address_maps = address_maps;
    }
}
