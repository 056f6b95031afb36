//! Which memory or device answers at each address of a processor, seen through any taps.
//!
//! A *tap* is an element that has been put into a splice to log or corrupt what passes. An
//! element's *own* addresses count from its start, wherever a processor sees it.

use flatsat_elements::tap;
use flatsat_kernel::{ElementId, Machine, Mapping};

/// What one processor is wired to.
#[derive(Default)]
pub(crate) struct MemoryMap {
    /// Each range of physical addresses on the memory port, with the element that answers there.
    pub ranges: Vec<(Mapping, ElementId)>,
    /// The elements behind any of the processor's ports, such as that of a start-up ROM.
    pub reached: Vec<ElementId>,
    /// Each range of physical addresses that passes through a tap, with that tap.
    pub taps: Vec<(Mapping, ElementId)>,
}

impl MemoryMap {
    pub fn of(machine: &Machine, processor: ElementId) -> Self {
        let memory_port = machine.elements()[processor].memory_port();
        let mut map = Self::default();
        for splice in machine.splices() {
            if splice.source.element != processor {
                continue;
            }
            let Some(mapping) = splice.mapping else {
                continue;
            };
            let passed = follow_taps(machine, mapping, splice.sink.element);
            let (taps, targets): (Vec<_>, Vec<_>) = passed
                .into_iter()
                .partition(|&(_, element)| is_tap(machine, element));
            map.reached
                .extend(targets.iter().map(|&(_, element)| element));
            if Some(splice.source.port) == memory_port {
                map.ranges.extend(targets);
                map.taps.extend(taps);
            }
        }
        map
    }
}

fn is_tap(machine: &Machine, element: ElementId) -> bool {
    machine.elements()[element].kind == tap::KIND
}

/// The taps and other elements that the addresses of `mapping` reach, if they first come to
/// `element`.
fn follow_taps(
    machine: &Machine,
    mapping: Mapping,
    element: ElementId,
) -> Vec<(Mapping, ElementId)> {
    let mut targets = Vec::new();
    let mut pending = vec![(mapping, element)];
    // Taps that are spliced in a ring lead nowhere, so each splice is followed only once.
    let mut unused: Vec<_> = machine.splices().iter().collect();
    while let Some((mapping, element)) = pending.pop() {
        targets.push((mapping, element));
        if !is_tap(machine, element) {
            continue;
        }
        for splice in unused.extract_if(.., |splice| splice.source.element == element) {
            let onward = splice.mapping.and_then(|onward| joined(mapping, onward));
            pending.extend(onward.map(|onward| (onward, splice.sink.element)));
        }
    }
    targets
}

/// The mapping that comes of `first` and then `second`, if any address passes both.
pub(super) fn joined(first: Mapping, second: Mapping) -> Option<Mapping> {
    let start = first.offset.max(second.at);
    let last = first.translate(first.last())?.min(second.last());
    Some(Mapping {
        at: first.at + (start - first.offset),
        size: u64::from(last.checked_sub(start)?) + 1,
        offset: second.translate(start)?,
    })
}

/// The master's address that reaches the target's `own_address`, if the mapping has one.
pub(crate) fn master_address(mapping: Mapping, own_address: u32) -> Option<u32> {
    let distance = own_address.checked_sub(mapping.offset)?;
    (u64::from(distance) < mapping.size).then(|| mapping.at + distance)
}
