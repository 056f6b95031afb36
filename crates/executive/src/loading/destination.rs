//! Works out where each part of an image goes: into one memory, or by a processor's addresses into
//! whichever memories lie there.
//!
//! A memory's *own* addresses count from its start, wherever a processor sees it. A *unit* is what
//! one address holds.

use flatsat_base::{Result, refuse};
use flatsat_cpu_common::Architecture;
use flatsat_elements::processor::architecture_of;
use flatsat_formats::image::{Image, Segment};
use flatsat_kernel::{Addresses, ElementId, Machine, Mapping, ValueType};

use crate::craft::Craft;
use crate::symbols::MemoryMap;

/// What a script has asked to load.
#[derive(Clone, Copy)]
pub enum Destination {
    Memory(ElementId),
    Processor(ElementId),
}

/// The part of an image that goes into one memory.
pub struct Part {
    pub memory: ElementId,
    /// The segments at the image's addresses.
    pub in_image: Vec<Segment>,
    /// The same segments at the memory's own addresses.
    pub in_memory: Vec<Segment>,
}

impl Destination {
    /// Finds a memory, a processor, or the only processor of an assembly.
    pub fn find(craft: &Craft, name: &str) -> Result<Self> {
        let Ok(element) = craft.machine.element(&craft.full_name(name)) else {
            return Ok(Self::Processor(craft.processor(name)?));
        };
        let declaration = &craft.machine.elements()[element];
        if declaration.memory_size().is_some() {
            Ok(Self::Memory(element))
        } else if declaration.is_processor() {
            Ok(Self::Processor(craft.processor(name)?))
        } else {
            let kind = &declaration.kind;
            refuse!("`{name}` is a {kind}; a program is loaded into a memory or a processor")
        }
    }

    /// The architectures that the program may be for.
    ///
    /// That is the architecture of the processor that reaches the memory. A memory may also be
    /// loaded before it is spliced, or have no processor. Then the candidates are all architectures
    /// whose unit suits the memory's width, and the file decides among them.
    pub fn possible_architectures(
        self,
        machine: &Machine,
        all: &[&'static dyn Architecture],
    ) -> Result<Vec<&'static dyn Architecture>> {
        let (processor, element) = match self {
            Self::Processor(processor) => (Some(processor), processor),
            Self::Memory(memory) => {
                let mut maps = memory_maps(machine);
                let user = maps.find(|(_, map)| map.reached.contains(&memory));
                (user.map(|(processor, _)| processor), memory)
            }
        };
        let elements = machine.elements();
        if let Some(architecture) = processor.and_then(|id| architecture_of(&elements[id])) {
            return Ok(vec![architecture]);
        }
        let contents = machine.handle(&format!("{}.data", elements[element].name))?;
        let unit_bits = match machine.variable(contents).value_type {
            ValueType::Unsigned { bits: 9.. } => 16,
            _ => 8,
        };
        let mut fitting = all.to_vec();
        fitting.retain(|architecture| architecture.unit_bits() == unit_bits);
        Ok(fitting)
    }
}

fn memory_maps(machine: &Machine) -> impl Iterator<Item = (ElementId, MemoryMap)> {
    let elements = machine.elements().iter().enumerate();
    let processors = elements.filter(|(_, element)| architecture_of(element).is_some());
    processors.map(|(id, _)| (id, MemoryMap::of(machine, id)))
}

/// What must be added to a module's addresses to give a memory's own, where the user has not said.
///
/// A module whose addresses all lie where a processor sees the memory was made for that place. Any
/// other counts from the memory's start, as a PROM's image does.
pub fn shift_into_memory(machine: &Machine, memory: ElementId, segments: &[Segment]) -> i64 {
    let holds_all = |mapping: &Mapping| {
        let mut segments = segments.iter();
        segments.all(|segment| {
            segment.address >= mapping.at && segment.end() <= u64::from(mapping.at) + mapping.size
        })
    };
    let ranges = memory_maps(machine).flat_map(|(_, map)| map.ranges);
    let fitting = ranges.filter(|(mapping, element)| *element == memory && holds_all(mapping));
    let shifts = fitting.map(|(mapping, _)| i64::from(mapping.offset) - i64::from(mapping.at));
    shifts.min_by_key(|shift| shift.abs()).unwrap_or(0)
}

/// The segments as one part. `shift` is added to their addresses to give the memory's own.
pub fn part_in_memory(memory: ElementId, segments: Vec<Segment>, shift: i64) -> Part {
    Part {
        memory,
        in_memory: moved(&segments, shift),
        in_image: segments,
    }
}

/// Divides segments among the memories that a processor sees. `shift` is added to their addresses
/// to give the processor's. It fails if any address reaches no memory.
pub fn parts_for_processor(
    machine: &Machine,
    processor: ElementId,
    segments: &[Segment],
    shift: i64,
) -> Result<Vec<Part>> {
    let seen = Image {
        segments: moved(segments, shift),
        ..Image::default()
    };
    let map = MemoryMap::of(machine, processor).ranges;
    let elements = machine.elements();
    let mut unplaced = addresses_of(&seen.segments);
    let mut parts = Vec::new();
    for &(mapping, memory) in &map {
        let within = seen.window(0, mapping.at, mapping.last());
        if within.is_empty() || elements[memory].memory_size().is_none() {
            continue;
        }
        unplaced = unplaced.without(&addresses_of(&within));
        parts.push(Part {
            memory,
            in_image: moved(&within, -shift),
            in_memory: moved(&within, i64::from(mapping.offset) - i64::from(mapping.at)),
        });
    }
    let Some(address) = unplaced.ranges().first().map(|range| range.start) else {
        return Ok(parts);
    };
    let name = &elements[processor].name;
    let mut answering = map.iter();
    match answering.find(|(mapping, _)| mapping.translate(address).is_some()) {
        Some(&(_, device)) => refuse!(
            "it fills 0x{address:04X}, where `{name}` has `{}`, which is no memory",
            elements[device].name
        ),
        None if map.is_empty() => refuse!("`{name}` has no memory yet; splice it before the load"),
        None => refuse!("it fills 0x{address:04X}, where `{name}` has no memory"),
    }
}

fn moved(segments: &[Segment], shift: i64) -> Vec<Segment> {
    let mut moved = segments.to_vec();
    for segment in &mut moved {
        let highest_start = u32::MAX - segment.units.len() as u32;
        segment.address =
            (i64::from(segment.address) + shift).clamp(0, highest_start.into()) as u32;
    }
    moved
}

fn addresses_of(segments: &[Segment]) -> Addresses {
    let range = |segment: &Segment| segment.address..segment.end() as u32;
    segments.iter().map(range).collect()
}
