//! Trap flags, which send the accesses to an address through the slow path.
//!
//! A flat window keeps a mask of these flags beside each unit. Paged memory keeps them as
//! [`FlagRanges`], which take room only where the flags change.
//!
//! A *unit* is what one address holds: a byte or a 16-bit word. A *flat window* is one array that
//! holds the whole address space of an 8-bit or 16-bit processor. *Paged memory* is any memory
//! outside such a window. A *probe* is a request to log something during a run, such as each change
//! of a variable.

use std::ops::Range;

/// Only in a flat window: a read must go through the processor's port. The flag is set wherever
/// [`NOT_IN_WINDOW`] or [`READ_WATCHED`] is, so that a processor tests a single bit.
pub const TRAP_READ: u8 = 1;
/// A write cannot be stored as it is: the address is write-protected, or has a stuck bit. The
/// memory's kept state says which.
pub const RESTRICTED: u8 = 2;
/// A probe wants to know of writes.
pub const WRITE_WATCHED: u8 = 4;
/// Only in a flat window: the address is a device, an unmapped address, or a memory that is stored
/// elsewhere.
pub const NOT_IN_WINDOW: u8 = 8;
/// A probe wants to know of reads or, in a 32-bit processor's page table, of the instruction here.
pub const READ_WATCHED: u8 = 16;
/// Translated code depends on the unit.
pub const CODE: u8 = 32;
/// A change to the unit is logged as an overwrite.
pub const GUARDED: u8 = 64;
/// Only in a flat window: a probe wants to know of the instruction here. The flag traps the fetch of
/// an opcode, and no read or write of data.
pub const TRAP_FETCH: u8 = 128;

/// The flags that a write through a port must deal with.
pub const WRITE_TRAPS: u8 = RESTRICTED | WRITE_WATCHED | CODE | GUARDED;

/// A mask of flags to set or to clear.
#[derive(Clone, Copy, Debug)]
pub enum FlagChange {
    Set(u8),
    Clear(u8),
}

impl FlagChange {
    pub fn apply(self, flags: u8) -> u8 {
        match self {
            Self::Set(mask) => flags | mask,
            Self::Clear(mask) => flags & !mask,
        }
    }
}

/// The start of a range of addresses that all have the same flags. The range ends at the next
/// boundary.
struct Boundary {
    start: u64,
    flags: u8,
}

/// The flags of a large range of addresses. Addresses before the first boundary have none.
#[derive(Default)]
pub struct FlagRanges {
    /// The boundaries, sorted by address.
    boundaries: Vec<Boundary>,
}

impl FlagRanges {
    /// The flags that any of `addresses` has.
    #[inline]
    pub fn any_in(&self, addresses: Range<u64>) -> u8 {
        if self.boundaries.is_empty() {
            return 0;
        }
        let after = self
            .boundaries
            .partition_point(|boundary| boundary.start <= addresses.start);
        let mut flags = self.flags_before(after);
        for boundary in &self.boundaries[after..] {
            if boundary.start >= addresses.end {
                break;
            }
            flags |= boundary.flags;
        }
        flags
    }

    pub fn change(&mut self, addresses: Range<u64>, change: FlagChange) {
        if addresses.is_empty() {
            return;
        }
        let first = self.split_at(addresses.start);
        let last = self.split_at(addresses.end);
        for boundary in &mut self.boundaries[first..last] {
            boundary.flags = change.apply(boundary.flags);
        }
        // Drop the boundaries across which the flags no longer change.
        let mut previous_flags = self.flags_before(first);
        let is_redundant = |boundary: &mut Boundary| {
            std::mem::replace(&mut previous_flags, boundary.flags) == boundary.flags
        };
        self.boundaries
            .extract_if(first..=last, is_redundant)
            .for_each(drop);
    }

    /// The flags of the addresses just below the boundary at `position`.
    #[inline]
    fn flags_before(&self, position: usize) -> u8 {
        match position {
            0 => 0,
            _ => self.boundaries[position - 1].flags,
        }
    }

    /// Makes sure that there is a boundary at `start`, and gives its position.
    fn split_at(&mut self, start: u64) -> usize {
        match self
            .boundaries
            .binary_search_by_key(&start, |boundary| boundary.start)
        {
            Ok(position) => position,
            Err(position) => {
                let flags = self.flags_before(position);
                self.boundaries.insert(position, Boundary { start, flags });
                position
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const SIZE: usize = 24;

    fn changes() -> impl Strategy<Value = FlagChange> {
        prop_oneof![
            (0..8u8).prop_map(FlagChange::Set),
            (0..8u8).prop_map(FlagChange::Clear)
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn ranges_agree_with_a_flag_for_each_address(
            steps in prop::collection::vec((0..SIZE, 0..SIZE, changes()), 0..20),
        ) {
            let mut ranges = FlagRanges::default();
            let mut model = [0; SIZE];
            for (start, end, change) in steps {
                ranges.change(start as u64..end as u64, change);
                for flags in model.iter_mut().take(end).skip(start) {
                    *flags = change.apply(*flags);
                }
                for (first, run) in (0..).zip(model.windows(3)) {
                    prop_assert_eq!(ranges.any_in(first..first + 1), run[0]);
                    prop_assert_eq!(ranges.any_in(first..first + 3), run[0] | run[1] | run[2]);
                }
            }
            ranges.change(0..SIZE as u64, FlagChange::Clear(u8::MAX));
            prop_assert!(ranges.boundaries.is_empty(), "cleared flags still take room");
        }
    }
}
