//! Sets of addresses, such as those that a breakpoint covers or that a program occupies.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::access::FULL_SPAN;

/// The highest address that a `Range<u32>` can hold.
const HIGHEST_IN_RANGE: u32 = u32::MAX - 1;

/// A set of addresses, as sorted ranges of which no two touch.
///
/// A `Range<u32>` cannot include the address `u32::MAX`, so that address is treated as if it were
/// `u32::MAX - 1`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Addresses(Vec<Range<u32>>);

impl Addresses {
    /// Every address.
    pub fn all() -> Self {
        std::iter::once(0..u32::MAX).collect()
    }

    /// A single address.
    pub fn one(address: u32) -> Self {
        let start = address.min(HIGHEST_IN_RANGE);
        std::iter::once(start..start + 1).collect()
    }

    /// The ranges, lowest first.
    pub fn ranges(&self) -> &[Range<u32>] {
        &self.0
    }

    /// Whether `address` is in the set.
    pub fn contains(&self, address: u32) -> bool {
        self.overlaps(address, 1)
    }

    /// Whether any of the `count` addresses from `first` on is in the set.
    pub(crate) fn overlaps(&self, first: u32, count: u8) -> bool {
        let first = first.min(HIGHEST_IN_RANGE);
        let end = first.saturating_add(count.into());
        let candidate = self.0.partition_point(|range| range.end <= first);
        self.0.get(candidate).is_some_and(|range| range.start < end)
    }

    /// The ranges as 64-bit numbers, in which the very last address can be included.
    pub(crate) fn wide_ranges(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.iter().map(|range| {
            let end = if range.end == u32::MAX {
                FULL_SPAN
            } else {
                range.end.into()
            };
            range.start.into()..end
        })
    }

    /// The union of this set and `added`.
    #[must_use]
    pub fn with(&self, added: &Self) -> Self {
        self.0.iter().chain(&added.0).cloned().collect()
    }

    /// This set, less the addresses of `removed`.
    #[must_use]
    pub fn without(&self, removed: &Self) -> Self {
        self.complement(u32::MAX).with(removed).complement(u32::MAX)
    }

    /// The complement: the addresses below `end` that are not in this set.
    #[must_use]
    pub fn complement(&self, end: u32) -> Self {
        let mut gaps = Vec::new();
        let mut gap_start = 0;
        for range in &self.0 {
            gaps.push(gap_start..range.start.min(end));
            gap_start = range.end;
        }
        gaps.push(gap_start..end);
        gaps.into_iter().collect()
    }
}

impl FromIterator<Range<u32>> for Addresses {
    fn from_iter<I: IntoIterator<Item = Range<u32>>>(ranges: I) -> Self {
        let mut sorted = Vec::from_iter(ranges.into_iter().filter(|range| !range.is_empty()));
        sorted.sort_by_key(|range| range.start);
        let mut merged = Vec::<Range<u32>>::new();
        for range in sorted {
            match merged.last_mut() {
                Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
                _ => merged.push(range),
            }
        }
        Self(merged)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_that_touch_are_merged_and_can_be_cut() {
        let set = Addresses::from_iter([8..12, 0..4, 4..6, 20..20]);
        assert_eq!(set.ranges(), [0..6, 8..12]);
        assert_eq!(
            set.without(&Addresses::one(9)).ranges(),
            [0..6, 8..9, 10..12]
        );
        assert_eq!(set.complement(16).ranges(), [6..8, 12..16]);
    }

    #[test]
    fn the_last_address_of_a_32_bit_space_can_be_named() {
        assert!(Addresses::all().contains(u32::MAX));
        assert!(Addresses::one(u32::MAX).contains(u32::MAX));
    }
}
