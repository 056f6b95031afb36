//! The result of comparing two files of packets, as JSON and as text.
//!
//! The packets are CCSDS space packets. An *APID* says which sort of packet one is, and packets are
//! paired within each APID.

use std::collections::BTreeMap;
use std::fmt;

use flatsat_formats::text::{printable, shown};
use serde::{Serialize, Serializer};
use serde_json::Value as Json;

use super::Packet;
use super::tolerance::{Mismatch, Tolerance, mismatch};

/// What differs between two files of packets.
#[derive(Default, Serialize)]
pub struct Comparison {
    /// Every packet has a counterpart, and every parameter agrees within its tolerance.
    pub same: bool,
    /// How many pairs of packets were compared.
    pairs: u64,
    /// For each file and APID, how many packets have no counterpart in the other file.
    unpaired: [BTreeMap<u16, u64>; 2],
    /// By the parameter's name.
    differences: BTreeMap<String, Difference>,
}

/// All the disagreements of one parameter.
#[derive(Serialize)]
struct Difference {
    /// In how many pairs of packets the parameter differs.
    count: u64,
    /// The largest difference. It has no size if anything but numbers has differed.
    #[serde(serialize_with = "serialize_size")]
    largest: Mismatch,
    // The rest describes the first pair in which the parameter differs.
    apid: u16,
    sequence_count: u16,
    values: [Json; 2],
}

fn serialize_size<S: Serializer>(mismatch: &Mismatch, serializer: S) -> Result<S::Ok, S::Error> {
    mismatch.size().serialize(serializer)
}

impl Comparison {
    pub(super) fn add_unpaired(&mut self, file: usize, packet: &Packet) {
        *self.unpaired[file].entry(packet.apid).or_default() += 1;
    }

    /// Compares a packet of the first file with its counterpart in the second.
    pub(super) fn add_pair(&mut self, first: &Packet, second: &Packet, tolerances: &[Tolerance]) {
        self.pairs += 1;
        let only_in_second = second
            .values
            .keys()
            .filter(|name| !first.values.contains_key(*name));
        for name in first.values.keys().chain(only_in_second) {
            let values =
                [first, second].map(|packet| packet.values.get(name).unwrap_or(&Json::Null));
            let Some(mismatch) = mismatch(name, values, tolerances) else {
                continue;
            };
            let entry = self.differences.entry(name.clone());
            let difference = entry.or_insert_with(|| Difference {
                count: 0,
                largest: mismatch,
                apid: first.apid,
                sequence_count: first.sequence_count,
                values: values.map(Json::clone),
            });
            difference.count += 1;
            difference.largest = difference.largest.combined(mismatch);
        }
    }

    /// Sets the verdict, once both files have been read.
    pub(super) fn conclude(&mut self) {
        self.same = self.differences.is_empty() && self.unpaired.iter().all(BTreeMap::is_empty);
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.same { "SAME" } else { "DIFFERENT" };
        writeln!(f, "{verdict}: {} pairs of packets", self.pairs)?;
        for (file, unpaired) in ["first", "second"].iter().zip(&self.unpaired) {
            for (apid, count) in unpaired {
                writeln!(
                    f,
                    "  {count} packet(s) of APID {apid} are only in the {file} file"
                )?;
            }
        }
        for (name, difference) in &self.differences {
            writeln!(f, "  {}: {difference}", printable(name))?;
        }
        Ok(())
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in {}", self.count)?;
        if let Some(size) = self.largest.size() {
            write!(f, ", by up to {size}")?;
        }
        let first = shown(&self.values[0].to_string());
        let second = shown(&self.values[1].to_string());
        write!(
            f,
            "; first {first} and {second}, at APID {} count {}",
            self.apid, self.sequence_count
        )
    }
}
