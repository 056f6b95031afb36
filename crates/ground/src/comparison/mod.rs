//! Compares two files of space packets, parameter by parameter.
//!
//! Packets are paired within each APID (application process identifier). Both files are read as
//! streams, and a packet is held only until its counterpart comes, so files of any size can be
//! compared. Throughout, the two files are numbered 0 and 1.

mod report;
mod tolerance;

use std::collections::{BTreeMap, VecDeque};

use flatsat_base::files::hexadecimal;
use flatsat_base::{Error, Result};
use flatsat_formats::packets::{HEADER, apid, sequence_count};
use flatsat_formats::text::shown;
use flatsat_formats::xtce::Xtce;
use flatsat_formats::xtce::reading::{PacketReader, field_name};
use serde_json::Value as Json;

pub use self::report::Comparison;
pub use self::tolerance::Tolerance;

/// The most values of one file that wait for their counterparts. Past that, packets are unpaired.
const MAX_WAITING_VALUES: usize = 1_000_000;

/// For that limit, a text counts as one value, and as one more for each 128 bytes of its length.
const TEXT_BYTES_PER_VALUE: usize = 128;

/// A packet that cannot be decoded has one parameter of this name, whose value is its data.
const UNDECODED: &str = "UNDECODED";

/// A sequence count has 14 bits, and wraps round.
const SEQUENCE_COUNT_MODULUS: u16 = 1 << 14;

/// How the packets of one APID are paired.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    /// The first with the first, the second with the second, and so on.
    InOrder,
    /// By equal sequence counts, so that a lost packet does not shift all the later pairs.
    BySequenceCount,
}

/// Reads both files to their ends, and says what differs.
pub fn compare(
    xtce: &Xtce,
    files: &mut [PacketReader; 2],
    tolerances: &[Tolerance],
    pairing: Pairing,
) -> Result<Comparison> {
    check_patterns(xtce, tolerances)?;
    let mut matcher = Matcher {
        tolerances,
        pairing,
        queues: BTreeMap::new(),
        waiting_values: [0; 2],
        has_ended: [false; 2],
        comparison: Comparison::default(),
    };
    while let Some(file) = matcher.file_to_read() {
        match read_packet(xtce, &mut files[file])? {
            Some(packet) => matcher.add(file, packet),
            None => matcher.has_ended[file] = true,
        }
    }
    Ok(matcher.finish())
}

/// Refuses a tolerance that applies to no parameter, as its name is probably misspelt.
fn check_patterns(xtce: &Xtce, tolerances: &[Tolerance]) -> Result<()> {
    let mut names: Vec<&str> = xtce
        .parameters
        .iter()
        .map(|parameter| parameter.name.as_str())
        .collect();
    names.push(UNDECODED);
    let errors = tolerances
        .iter()
        .filter(|tolerance| !names.iter().any(|name| tolerance.applies_to(name)))
        .map(|tolerance| Error::unknown("parameter", &shown(tolerance.pattern()), &names));
    Error::gather(errors)
}

struct Packet {
    apid: u16,
    sequence_count: u16,
    /// By the parameter's name.
    values: BTreeMap<String, Json>,
}

impl Packet {
    /// The memory that the packet takes, counted in values.
    fn size_in_values(&self) -> usize {
        let mut size = 1 + self.values.len();
        for text in self.values.values().filter_map(Json::as_str) {
            size += text.len() / TEXT_BYTES_PER_VALUE;
        }
        size
    }
}

/// Reads and decodes a file's next packet.
fn read_packet(xtce: &Xtce, file: &mut PacketReader) -> Result<Option<Packet>> {
    file.find(|bytes, decoded| {
        let mut values = BTreeMap::new();
        if let Some(decoded) = decoded {
            for (index, (_, field)) in decoded.fields.iter().enumerate() {
                let value = serde_json::to_value(&field.value).unwrap_or_default();
                values.insert(field_name(xtce, decoded, index).into(), value);
            }
        } else {
            values.insert(UNDECODED.into(), hexadecimal(&bytes[HEADER..]).into());
        }
        Some(Packet {
            apid: apid(bytes),
            sequence_count: sequence_count(bytes),
            values,
        })
    })
}

/// Holds each packet until its counterpart has been read.
struct Matcher<'a> {
    tolerances: &'a [Tolerance],
    pairing: Pairing,
    /// For each APID and file, the packets that are waiting.
    queues: BTreeMap<u16, [VecDeque<Packet>; 2]>,
    /// For each file, the total size of its waiting packets.
    waiting_values: [usize; 2],
    has_ended: [bool; 2],
    comparison: Comparison,
}

impl Matcher<'_> {
    /// The file that is behind, which is the one with less waiting. `None` once both have ended.
    fn file_to_read(&self) -> Option<usize> {
        (0..2)
            .filter(|&file| !self.has_ended[file])
            .min_by_key(|&file| self.waiting_values[file])
    }

    fn add(&mut self, file: usize, packet: Packet) {
        let apid = packet.apid;
        self.waiting_values[file] += packet.size_in_values();
        self.queues.entry(apid).or_default()[file].push_back(packet);
        self.pair_waiting(apid);

        let other_has_ended = self.has_ended[1 - file];
        if other_has_ended || self.waiting_values[file] > MAX_WAITING_VALUES {
            self.drop_unpaired(apid, file);
        }
    }

    /// Takes packets from the two queues of an APID until one of them is empty.
    fn pair_waiting(&mut self, apid: u16) {
        while let [Some(first), Some(second)] = self.queues[&apid].each_ref().map(VecDeque::front) {
            let counts_ahead =
                first.sequence_count.wrapping_sub(second.sequence_count) % SEQUENCE_COUNT_MODULUS;
            if self.pairing == Pairing::InOrder || counts_ahead == 0 {
                self.comparison.add_pair(first, second, self.tolerances);
                self.take(apid, 0);
                self.take(apid, 1);
            } else if counts_ahead < SEQUENCE_COUNT_MODULUS / 2 {
                // The first file has gone past the second file's packet.
                self.drop_unpaired(apid, 1);
            } else {
                self.drop_unpaired(apid, 0);
            }
        }
    }

    /// Takes the oldest packet that is waiting in one queue.
    fn take(&mut self, apid: u16, file: usize) -> Option<Packet> {
        let packet = self.queues.get_mut(&apid)?[file].pop_front()?;
        self.waiting_values[file] -= packet.size_in_values();
        Some(packet)
    }

    /// Gives up on finding a counterpart for the oldest packet of one queue.
    fn drop_unpaired(&mut self, apid: u16, file: usize) {
        if let Some(packet) = self.take(apid, file) {
            self.comparison.add_unpaired(file, &packet);
        }
    }

    fn finish(mut self) -> Comparison {
        for queues in self.queues.values() {
            for (file, queue) in queues.iter().enumerate() {
                for packet in queue {
                    self.comparison.add_unpaired(file, packet);
                }
            }
        }
        self.comparison.conclude();
        self.comparison
    }
}
