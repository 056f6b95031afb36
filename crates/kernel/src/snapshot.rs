//! Snapshots in memory, which share the pages that have not changed.

use std::sync::Arc;

use super::cell::{Cell, Live, Local};
use super::machine::Machine;
use super::port::{Message, PortId};
use super::variable::{Handle, Value};
use flatsat_base::time::Nanos;

/// Words in a page. A smaller one copies less, and makes a longer table.
const PAGE: usize = 256;

/// Pages in a folio, which is shared whole where none of them has changed.
const FOLIO: usize = 16;

pub(super) type Folio = Arc<[Arc<[u16]>]>;

/// A machine as it stood. It fits only the machine that it came from, while that has the same [`Machine::revision`].
#[derive(Clone)]
pub struct Snapshot {
    now: Nanos,
    cells: Vec<SavedCell>,
    /// Bytes of all but the contents, estimated.
    weight: usize,
}

#[derive(Clone)]
struct SavedCell {
    /// Without its memory, its probes, or what its ports hold.
    live: Live,
    folios: Vec<Folio>,
    /// The ports that hold other than zero, which few do.
    held: Vec<(Local, PortId, Message)>,
}

/// Bytes of an `Arc`'s counts and the allocator's.
const OVERHEAD: usize = 32;

impl Snapshot {
    pub fn now(&self) -> Nanos {
        self.now
    }

    /// The bytes that it does not share with `previous`.
    pub fn bytes_beyond(&self, previous: Option<&Self>) -> usize {
        let mut bytes = self.weight;
        for (index, cell) in self.cells.iter().enumerate() {
            for (position, folio) in cell.folios.iter().enumerate() {
                let old = previous.map(|previous| &previous.cells[index].folios[position]);
                if old.is_some_and(|old| Arc::ptr_eq(old, folio)) {
                    continue;
                }
                bytes += OVERHEAD + size_of_val(&**folio);
                for (number, page) in folio.iter().enumerate() {
                    if old.is_none_or(|old| !Arc::ptr_eq(&old[number], page)) {
                        bytes += OVERHEAD + 2 * page.len();
                    }
                }
            }
        }
        bytes
    }
}

fn share(words: &[u16], old: Option<&Folio>) -> Folio {
    let same = |(position, words): (usize, &[u16])| {
        old.map(|old| &old[position])
            .filter(|page| ***page == *words)
    };
    let pages = || words.chunks(PAGE).enumerate();
    match old {
        Some(old) if pages().all(|page| same(page).is_some()) => old.clone(),
        _ => pages()
            .map(|page| same(page).map_or_else(|| page.1.into(), Arc::clone))
            .collect(),
    }
}

impl Cell {
    fn snapshot(&mut self, like: Option<&[Folio]>) -> SavedCell {
        let (memory, probes) = (
            std::mem::take(&mut self.live.memory),
            std::mem::take(&mut self.live.probes),
        );
        let folios = memory.words().chunks(PAGE * FOLIO).enumerate();
        let folios = folios
            .map(|(position, words)| share(words, like.map(|like| &like[position])))
            .collect();
        let ports = Vec::from_iter(
            self.live
                .residents
                .iter_mut()
                .map(|it| std::mem::take(&mut it.ledger.held)),
        );
        let (live, mut held) = (self.live.clone(), Vec::new());
        for (local, ports) in ports.into_iter().enumerate() {
            held.extend(
                ports
                    .iter()
                    .enumerate()
                    .filter_map(|(port, value)| Some((local, port, value.clone()?))),
            );
            self.live.residents[local].ledger.held = ports;
        }
        (self.live.memory, self.live.probes) = (memory, probes);
        SavedCell { live, folios, held }
    }

    fn return_to(&mut self, SavedCell { live, folios, held }: &SavedCell, now: Nanos) {
        let old = std::mem::replace(&mut self.live, live.clone());
        (self.live.memory, self.live.probes) = (old.memory, old.probes);
        for (words, page) in self
            .live
            .memory
            .words_mut()
            .chunks_mut(PAGE)
            .zip(folios.iter().flat_map(|it| it.iter()))
        {
            words.copy_from_slice(page);
        }
        for (local, old) in old.residents.into_iter().enumerate() {
            let resident = &mut self.live.residents[local];
            resident.conduct.policies = old.conduct.policies;
            resident.ledger.held = old.ledger.held;
            resident.ledger.held.fill(None);
            if resident.ledger.protected != old.ledger.protected {
                let protected =
                    std::mem::replace(&mut resident.ledger.protected, old.ledger.protected);
                self.live.protect(&self.plan, local, protected);
            }
        }
        for (local, port, value) in held {
            self.live.residents[*local].ledger.held[*port] = Some(value.clone());
        }
        self.refresh_probes(now);
    }
}

impl Live {
    fn weight(&self) -> usize {
        let residents = self.residents.iter().map(|resident| {
            let element = resident
                .element
                .as_ref()
                .map_or(0, |element| size_of_val(&**element));
            size_of_val(resident) + element + OVERHEAD
        });
        let messages = self
            .lanes
            .iter()
            .flatten()
            .map(|envelope| size_of_val(envelope) + envelope.message.bytes().len());
        size_of_val(self)
            + size_of_val(&*self.lanes)
            + self.due.size_in_bytes()
            + self
                .streams
                .iter()
                .flatten()
                .map(|stream| size_of_val(&**stream) + OVERHEAD)
                .sum::<usize>()
            + residents.chain(messages).sum::<usize>()
    }
}

impl Machine {
    /// The craft must have been prepared.
    pub fn snapshot(&mut self) -> Snapshot {
        let like = self.last_folios.take();
        let cells = self.cells.iter_mut().enumerate();
        let cells: Vec<_> = cells
            .map(|(index, cell)| cell.snapshot(like.as_ref().map(|like| &*like[index])))
            .collect();
        let weight = cells
            .iter()
            .map(|it| it.live.weight() + size_of_val(&*it.folios) + size_of_val(&*it.held))
            .sum::<usize>();
        self.last_folios = Some(cells.iter().map(|cell| cell.folios.clone()).collect());
        Snapshot {
            now: self.now,
            cells,
            weight,
        }
    }

    /// What the elements keep on the heap, estimated from their state. It takes longer than a snapshot.
    pub fn bytes_held_by_elements(&self) -> usize {
        let elements = self
            .cells
            .iter()
            .flat_map(|cell| &cell.live.residents)
            .filter_map(|it| it.element.as_ref());
        let held = elements.map(|element| {
            let state = element
                .digested_state(self.now)
                .map_or(0, |state| weigh(&state));
            state.saturating_sub(size_of_val(&**element))
        });
        held.sum()
    }

    /// Puts the craft back as it stood, with the probes and policies that it has now.
    pub fn restore_snapshot(&mut self, snapshot: &Snapshot) {
        self.last_folios = Some(
            snapshot
                .cells
                .iter()
                .map(|cell| cell.folios.clone())
                .collect(),
        );
        self.cells
            .iter_mut()
            .zip(&snapshot.cells)
            .for_each(|(cell, saved)| cell.return_to(saved, snapshot.now));
        self.now = snapshot.now;
        self.records.clear();
        self.runner.forget_snapshot();
    }

    /// The value that a variable had, unless it is the contents of a memory.
    pub fn peek_in(&self, snapshot: &Snapshot, handle: Handle) -> Value {
        let (cell, local) = self.homes[handle.element];
        snapshot.cells[cell]
            .live
            .peek(&self.cells[cell].plan, local, handle, snapshot.now)
    }
}

/// An item of a list or a map takes at most 16 bytes, which is what a script's value does.
fn weigh(data: &super::Data) -> usize {
    match data {
        super::Data::Bytes(bytes) => bytes.len(),
        super::Data::Text(text) => text.len(),
        super::Data::Array(items) => items.iter().map(weigh).sum(),
        super::Data::Map(entries) => entries.iter().map(|(_, value)| weigh(value)).sum(),
        _ => 16,
    }
}
