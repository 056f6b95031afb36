//! Moves a program's code, labels and lines to the addresses at which a processor sees them.
//!
//! A raw image of a ROM at 0x8000 counts its addresses from 0, but its code runs at 0x8000. A memory
//! may also appear at several addresses, which are its *mirrors*. A memory's *own* addresses count
//! from its start.

use std::sync::Arc;

use flatsat_kernel::{Addresses, ElementId, Mapping};

use super::program::Program;

/// A program as a processor with this memory `map` sees it: once for each mirror. Only the first
/// has symbols. `address_count` is the number of the processor's logical addresses.
pub(super) fn placed(
    program: &Arc<Program>,
    map: &[(Mapping, ElementId)],
    address_count: u64,
) -> Vec<Arc<Program>> {
    let mut views = Vec::new();
    for &(mapping, element) in map {
        if element == program.memory {
            views.extend(View::new(program, mapping, address_count));
        }
    }
    // The mirror for which the image was made comes first.
    views.sort_by_key(|view| view.shift != 0);
    let is_in_place = views.first().is_some_and(|view| view.shift == 0);
    let keeps_addresses = is_in_place && (program.has_source() || views.len() == 1);
    if program.movable_labels.is_none() || views.is_empty() || keeps_addresses {
        return vec![program.clone()];
    }
    let mut copies: Vec<Program> = views.iter().map(|view| view.of(program)).collect();
    for mirror in &mut copies[1..] {
        mirror.symbols.clear();
    }
    copies.into_iter().map(Arc::new).collect()
}

/// The part of a program that one range of a processor's addresses reaches.
struct View {
    /// What is added to the image's addresses to give the processor's.
    shift: i64,
    /// The memory's own addresses that the range does not reach.
    hidden: Addresses,
}

impl View {
    /// It is `None` if the range reaches none of the program. So it is too if the program lies
    /// beyond the logical addresses: it then runs wherever page registers put it, and the image's
    /// addresses say that best.
    fn new(program: &Program, mapping: Mapping, address_count: u64) -> Option<Self> {
        let end = mapping.translate(mapping.last())?.saturating_add(1);
        let window: Addresses = std::iter::once(mapping.offset..end).collect();
        let hidden = window.complement(u32::MAX);
        let visible_end = program.loaded.without(&hidden).ranges().last()?.end;
        let to_processor = i64::from(mapping.at) - i64::from(mapping.offset);
        let is_logical = i64::from(visible_end) + to_processor <= address_count as i64;
        is_logical.then(|| Self {
            shift: program.displacement() + to_processor,
            hidden,
        })
    }

    fn of(&self, program: &Program) -> Program {
        let loaded = program.loaded.without(&self.hidden);
        let extent = shifted(&loaded, self.shift - program.displacement());
        let code = shifted(&program.code, self.shift).without(&extent.complement(u32::MAX));
        let moved = |address: u32| u32::try_from(i64::from(address) + self.shift).ok();
        let movable = program.movable_labels.as_ref();
        let is_movable = |name: &String| movable.is_some_and(|names| names.contains(name));

        let mut copy = Program {
            loaded,
            extent,
            code,
            labels: Default::default(),
            statements: Default::default(),
            ..program.clone()
        };
        for (name, value) in &mut copy.symbols {
            if is_movable(name) {
                *value += self.shift;
            }
        }
        for (&address, name) in &program.labels {
            if !is_movable(name) {
                copy.labels.insert(address, name.clone());
            } else if let Some(address) = moved(address) {
                copy.labels.insert(address, name.clone());
            }
        }
        for (&address, &statement) in &program.statements {
            if let Some(address) = moved(address)
                && copy.extent.contains(address)
            {
                copy.statements.insert(address, statement);
            }
        }
        copy
    }
}

/// Adds `shift` to each address, and leaves out those that then do not fit 32 bits.
pub(super) fn shifted(addresses: &Addresses, shift: i64) -> Addresses {
    let moved = |address: u32| (i64::from(address) + shift).clamp(0, u32::MAX.into()) as u32;
    let ranges = addresses.ranges().iter();
    ranges
        .map(|range| moved(range.start)..moved(range.end))
        .collect()
}
