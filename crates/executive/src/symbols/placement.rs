//! Moves a program's code, labels and lines to the addresses at which a processor sees them.
//!
//! A raw image of a ROM at 0x8000 counts its addresses from 0, but its code runs at 0x8000. A memory
//! may also appear at several addresses, which are its *mirrors*. A memory's *own* addresses count
//! from its start.

use std::sync::Arc;

use flatsat_cpu_common::{Architecture, Reference, Registers};
use flatsat_formats::image::Image;
use flatsat_kernel::{Addresses, ElementId, Mapping};

use super::memory_map::{joined, master_address};
use super::program::Program;

/// No processor has smaller pages than this, in addresses.
const SMALLEST_PAGE: u32 = 256;

/// A program as a processor with this memory `map` sees it: once for each mirror. Only the first
/// has symbols. `address_count` is the number of the processor's logical addresses.
pub(super) fn placed(
    program: &Arc<Program>,
    map: &[(Mapping, ElementId)],
    address_count: u64,
) -> Vec<Arc<Program>> {
    if !program.pages.is_empty() {
        return paged(program, map, address_count);
    }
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

/// A program whose page registers move its instructions, once for each logical range that reaches
/// it. Its symbols stay physical, and [`logical_address`] gives their places.
fn paged(program: &Program, map: &[(Mapping, ElementId)], address_count: u64) -> Vec<Arc<Program>> {
    // The first has the symbols, even if no page reaches any of the program.
    let mut copies = vec![Program {
        loaded: Addresses::default(),
        extent: Addresses::default(),
        code: Addresses::default(),
        labels: Default::default(),
        statements: Default::default(),
        ..program.clone()
    }];
    let ranges = map
        .iter()
        .filter(|&&(_, element)| element == program.memory);
    for &(range, _) in ranges {
        let mappings = program.pages.iter().filter_map(|&page| joined(page, range));
        for view in mappings.filter_map(|mapping| View::new(program, mapping, address_count)) {
            let mut copy = view.of(program);
            copy.symbols.clear();
            copy.labels
                .retain(|&address, _| copy.extent.contains(address));
            copies.push(copy);
        }
    }
    copies.into_iter().map(Arc::new).collect()
}

/// The logical address from which a program's instructions reach a physical one, if its page
/// registers move that address.
pub(super) fn logical_address(program: &Program, physical: u32) -> Option<u32> {
    let mut moved_pages = program.pages.iter().filter(|page| page.at != page.offset);
    moved_pages.find_map(|&page| master_address(page, physical))
}

/// The registers that an image sets before it starts.
struct StartingRegisters<'a>(&'a Image);

impl Registers for StartingRegisters<'_> {
    fn register(&self, name: &str) -> Option<i64> {
        let mut latest_first = self.0.registers.iter().rev();
        let setting = latest_first.find(|setting| setting.register == name)?;
        Some(setting.value.into())
    }
}

/// How an image's page registers map the addresses of instructions. It is empty if they move none.
pub(crate) fn pages_of(image: &Image, architecture: &'static dyn Architecture) -> Vec<Mapping> {
    let mut pages: Vec<Mapping> = Vec::new();
    if image.registers.is_empty() {
        return pages;
    }
    let registers = StartingRegisters(image);
    for at in (0..=architecture.last_address()).step_by(SMALLEST_PAGE as usize) {
        let offset = architecture.physical_address(at, Reference::Instruction, &registers);
        let size = u64::from(SMALLEST_PAGE);
        match pages.last_mut() {
            Some(last) if u64::from(last.offset) + last.size == u64::from(offset) => {
                last.size += size
            }
            _ => pages.push(Mapping { at, size, offset }),
        }
    }
    if pages.iter().all(|page| page.at == page.offset) {
        pages.clear();
    }
    pages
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
