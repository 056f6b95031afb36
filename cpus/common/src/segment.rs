//! The contents of memory as runs of consecutive addresses.

use std::collections::BTreeMap;

/// The contents of consecutive addresses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    /// The address of the first unit.
    pub address: u32,
    /// What each address holds: a byte, or a 16-bit word.
    pub units: Vec<u16>,
}

impl Segment {
    /// The first address after the segment.
    pub fn end(&self) -> u64 {
        u64::from(self.address) + self.units.len() as u64
    }
}

/// Joins pieces of memory that come in any order into as few segments as possible.
#[derive(Debug, Default)]
pub struct SegmentBuilder {
    by_address: BTreeMap<u32, Segment>,
}

impl SegmentBuilder {
    /// Adds a piece, or fails with the first of its addresses that is already filled.
    pub fn add(&mut self, address: u32, units: &[u16]) -> Result<(), u32> {
        if units.is_empty() {
            return Ok(());
        }
        let start = u64::from(address);
        let end = start + units.len() as u64;
        let next_start = self
            .by_address
            .range(address..)
            .next()
            .map(|(&next, _)| next);
        let previous = self.by_address.range_mut(..address).next_back();
        let previous = previous.map(|(_, segment)| segment);

        if previous
            .as_ref()
            .is_some_and(|segment| segment.end() > start)
        {
            return Err(address);
        }
        if let Some(next_start) = next_start
            && u64::from(next_start) < end
        {
            return Err(next_start);
        }
        match previous {
            Some(previous) if previous.end() == start => previous.units.extend(units),
            _ => {
                let units = units.to_vec();
                self.by_address.insert(address, Segment { address, units });
            }
        }
        Ok(())
    }

    /// The segments, by ascending address.
    pub fn finish(self) -> Vec<Segment> {
        let mut segments: Vec<Segment> = Vec::new();
        for segment in self.by_address.into_values() {
            match segments.last_mut() {
                Some(last) if last.end() == segment.address.into() => {
                    last.units.extend(segment.units);
                }
                _ => segments.push(segment),
            }
        }
        segments
    }
}
