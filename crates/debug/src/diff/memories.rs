//! Finds the addresses at which two crafts' memories differ before the crafts have run.
//!
//! Only the parts of a memory that either craft has written are read, so a large memory that is
//! mostly empty costs little. A *unit* is what one address holds: a byte or a 16-bit word. A
//! *key* is an address, together with the position of its memory among the compared paths.

use std::collections::BTreeMap;
use std::ops::Range;

use flatsat_base::Result;
use flatsat_kernel::{Handle, Machine, ValueType};

use super::change::Key;
use super::paths::Compared;

/// How many addresses are read from a memory at once.
const ADDRESSES_IN_CHUNK: u32 = 4_096;

/// How many addresses share one bitmap of an [`UnequalAddresses`].
const ADDRESSES_IN_BITMAP: u32 = 4_096;

type Bitmap = [u8; ADDRESSES_IN_BITMAP as usize / 8];

/// The addresses at which the two crafts' memories differ. Each takes one bit, as two large
/// memories may differ everywhere.
#[derive(Clone, Default)]
pub struct UnequalAddresses {
    /// Each bitmap is stored under the key of its first address.
    bitmaps: BTreeMap<Key, Bitmap>,
}

/// Where an [`UnequalAddresses`] keeps the bit of one address.
struct BitPosition {
    bitmap: Key,
    byte: usize,
    mask: u8,
}

impl BitPosition {
    fn of(key: Key) -> Self {
        let offset = key.item % ADDRESSES_IN_BITMAP;
        Self {
            bitmap: Key {
                item: key.item - offset,
                ..key
            },
            byte: offset as usize / 8,
            mask: 1 << (offset % 8),
        }
    }
}

impl UnequalAddresses {
    /// Adds the compared addresses at which a memory differs between the two machines, and gives
    /// their number. `path_index` is the memory's position among the compared paths.
    pub fn add_memory(
        &mut self,
        [first, second]: [&Machine; 2],
        path_index: usize,
        compared: &Compared,
    ) -> Result<usize> {
        let first_contents = first.handle(&compared.path)?;
        let second_contents = second.handle(&compared.path)?;
        let used_in_first = first.used_addresses(first_contents.element());
        let used_in_second = second.used_addresses(second_contents.element());
        let not_compared = compared.items.complement(u32::MAX);
        let to_read = used_in_first.with(&used_in_second).without(&not_compared);

        let mut count = 0;
        for chunk in to_read.ranges().iter().flat_map(chunks) {
            let first_units = read_units(first, first_contents, &chunk)?;
            let second_units = read_units(second, second_contents, &chunk)?;
            if first_units == second_units {
                continue;
            }
            for (offset, item) in chunk.enumerate() {
                if first_units[offset] != second_units[offset] {
                    self.insert(Key { path_index, item });
                    count += 1;
                }
            }
        }
        Ok(count)
    }

    fn insert(&mut self, key: Key) {
        let position = BitPosition::of(key);
        let bitmap = self.bitmaps.entry(position.bitmap);
        bitmap.or_insert_with(|| [0; _])[position.byte] |= position.mask;
    }

    /// Removes an address, and says whether it was in the set.
    pub fn remove(&mut self, key: Key) -> bool {
        let position = BitPosition::of(key);
        let Some(bitmap) = self.bitmaps.get_mut(&position.bitmap) else {
            return false;
        };
        let was_present = bitmap[position.byte] & position.mask != 0;
        bitmap[position.byte] &= !position.mask;
        was_present
    }
}

/// Cuts a range into pieces of at most [`ADDRESSES_IN_CHUNK`] addresses.
fn chunks(range: &Range<u32>) -> impl Iterator<Item = Range<u32>> {
    let starts = range.clone().step_by(ADDRESSES_IN_CHUNK as usize);
    starts.map(|start| start..range.end.min(start + ADDRESSES_IN_CHUNK))
}

/// The units at some addresses of the memory whose variable `data` is `contents`.
fn read_units(machine: &Machine, contents: Handle, addresses: &Range<u32>) -> Result<Vec<u16>> {
    let holds_words = matches!(
        machine.variable(contents).value_type,
        ValueType::Unsigned { bits: 16 }
    );
    let unit_bytes = if holds_words { 2 } else { 1 };
    let mut bytes = vec![0; addresses.len() * unit_bytes];
    machine.read_memory(contents.element(), addresses.start, &mut bytes)?;
    if holds_words {
        let (words, _) = bytes.as_chunks();
        Ok(words.iter().copied().map(u16::from_le_bytes).collect())
    } else {
        Ok(bytes.into_iter().map(u16::from).collect())
    }
}
