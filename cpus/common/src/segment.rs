//! Runs of memory contents.

use std::collections::BTreeMap;

/// The contents of consecutive addresses. A unit is what one address holds: a byte, or a 16-bit word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    pub address: u32,
    pub units: Vec<u16>,
}

impl Segment {
    /// The first address after the segment.
    pub fn end(&self) -> u64 {
        u64::from(self.address) + self.units.len() as u64
    }
}

/// Joins pieces that come in any order into as few segments as possible.
#[derive(Debug, Default)]
pub struct SegmentBuilder(BTreeMap<u32, Segment>);

impl SegmentBuilder {
    /// Adds a piece, or fails with the first of its addresses that is already filled.
    pub fn add(&mut self, address: u32, units: &[u16]) -> Result<(), u32> {
        if units.is_empty() {
            return Ok(());
        }
        let end = u64::from(address) + units.len() as u64;
        let collision = self
            .0
            .range(address..)
            .next()
            .map(|(&next, _)| next)
            .filter(|&next| u64::from(next) < end);
        match (self.0.range_mut(..address).next_back(), collision) {
            (Some((_, before)), _) if before.end() > address.into() => return Err(address),
            (_, Some(filled)) => return Err(filled),
            (Some((_, before)), None) if before.end() == address.into() => {
                before.units.extend(units)
            }
            _ => drop(self.0.insert(
                address,
                Segment {
                    address,
                    units: units.to_vec(),
                },
            )),
        }
        Ok(())
    }

    /// The segments, by ascending address.
    pub fn finish(self) -> Vec<Segment> {
        let mut segments: Vec<Segment> = Vec::new();
        for segment in self.0.into_values() {
            match segments.last_mut() {
                Some(last) if last.end() == segment.address.into() => {
                    last.units.extend(segment.units)
                }
                _ => segments.push(segment),
            }
        }
        segments
    }
}
