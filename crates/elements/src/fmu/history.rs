//! The inputs that an FMU has had, from which its state can be rebuilt.
//!
//! An FMU's state lies in foreign code, and cannot be copied with its element. So each copy of the
//! element keeps an [`InputHistory`] instead: a point from which the FMU can start, and the changes
//! of every exchange since. Giving the FMU those changes again brings it to that copy's state.
//!
//! An FMU (Functional Mock-up Unit) is a model that another tool has exported as native code. An
//! *exchange* gives the FMU its changed inputs, has it take one step, and reads its outputs. The
//! first exchange initialises it instead of stepping it. Its *changes* are the new values that it
//! gives the FMU. A variable's value is a list of *items*: one for a scalar, and several for an
//! array.

use std::sync::Arc;

use flatsat_kernel::Value;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::interface::Changes;

/// The values of some variables. Each pair is a variable's index in the interface, and its items.
pub type IndexedValues = Vec<(usize, Vec<Value>)>;

/// Identifies a state of an FMU by the inputs that have led to it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// The number of exchanges so far. The first initialises the FMU, and each other is a step.
    pub exchanges: u64,
    /// A hash of all the changes that those exchanges carried, and of when they carried them.
    #[serde(rename = "lineage")]
    input_hash: [u8; 32],
}

impl Position {
    /// The position after one more exchange, which carries `changes`.
    pub fn after(self, changes: &Changes) -> Self {
        let input_hash = if changes.is_empty() {
            self.input_hash
        } else {
            Sha256::digest(to_cbor(&(self, changes))).into()
        };
        Self {
            exchanges: self.exchanges + 1,
            input_hash,
        }
    }
}

/// Encodes values for hashing or comparing. Unlike `==`, comparing these bytes finds two NaNs
/// equal.
pub fn to_cbor(values: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(values, &mut bytes).expect("values are plain data");
    bytes
}

/// An estimate of the heap memory that `values` take, in bytes.
pub fn heap_bytes(values: &IndexedValues) -> usize {
    let mut bytes = size_of_val(values.as_slice());
    for item in values.iter().flat_map(|(_, items)| items) {
        bytes += size_of::<Value>();
        if let Value::Text(text) = item {
            bytes += text.len();
        }
    }
    bytes
}

/// A token for a copy of the FMU's state, which the FMU itself holds. That copy is freed once no
/// history refers to the save point.
pub struct SavePoint {
    /// The number of exchanges before the state was copied.
    pub exchanges: u64,
}

/// The point from which a history is replayed.
#[derive(Clone, Default)]
pub enum ReplayStart {
    /// A new instance of the FMU, which is yet to be initialised.
    #[default]
    NewInstance,
    SavePoint(Arc<SavePoint>),
    /// The changes passed their limit of memory and were dropped, so there can be no replay.
    Forgotten,
}

/// The changes of one exchange, in a list that leads back in time. Copies of a history share the
/// entries that they have in common, so that a snapshot is cheap.
struct Entry {
    exchange: u64,
    changes: IndexedValues,
    previous: Option<Arc<Entry>>,
}

impl Drop for Entry {
    /// Frees the list in a loop, because recursion down a long list would overflow the stack.
    fn drop(&mut self) {
        while let Some(mut entry) = self.previous.take().and_then(Arc::into_inner) {
            self.previous = entry.previous.take();
        }
    }
}

#[derive(Clone, Default)]
pub struct InputHistory {
    pub start: ReplayStart,
    /// The position after the last exchange.
    pub end: Position,
    /// An exchange without changes has no entry.
    latest_entry: Option<Arc<Entry>>,
    /// An estimate of the memory that the entries take.
    bytes: usize,
}

impl InputHistory {
    /// A history that has no exchanges after `start`, which is at `position`.
    pub fn empty(start: ReplayStart, position: Position) -> Self {
        Self {
            start,
            end: position,
            latest_entry: None,
            bytes: 0,
        }
    }

    /// Adds an exchange. If the entries then take more than `max_bytes`, they are all forgotten.
    pub fn push(&mut self, changes: &Changes, max_bytes: usize) {
        /// The two reference counts of an `Arc`.
        const ARC_HEADER_BYTES: usize = 2 * size_of::<usize>();
        let exchange = self.end.exchanges;
        self.end = self.end.after(changes);
        if changes.is_empty() || matches!(self.start, ReplayStart::Forgotten) {
            return;
        }
        let entry = Entry {
            exchange,
            changes: changes.clone().into_iter().collect(),
            previous: self.latest_entry.take(),
        };
        self.bytes += ARC_HEADER_BYTES + size_of::<Entry>() + heap_bytes(&entry.changes);
        self.latest_entry = Some(Arc::new(entry));
        if self.bytes > max_bytes {
            *self = Self::empty(ReplayStart::Forgotten, self.end);
        }
    }

    /// The number of the first exchange that a replay repeats.
    pub fn first_exchange(&self) -> u64 {
        match &self.start {
            ReplayStart::SavePoint(save_point) => save_point.exchanges,
            ReplayStart::NewInstance | ReplayStart::Forgotten => 0,
        }
    }

    /// The number and the changes of each exchange that a replay repeats, in order.
    pub fn exchanges(&self) -> impl Iterator<Item = (u64, Changes)> {
        let latest = self.latest_entry.as_deref();
        let mut latest_first: Vec<&Entry> =
            std::iter::successors(latest, |entry| entry.previous.as_deref()).collect();
        (self.first_exchange()..self.end.exchanges).map(move |exchange| {
            match latest_first.pop_if(|entry| entry.exchange == exchange) {
                Some(entry) => (exchange, entry.changes.iter().cloned().collect()),
                None => (exchange, Changes::new()),
            }
        })
    }
}
