//! Decodes a file of space packets by an XTCE dictionary, and counts those that cannot be decoded.
//!
//! A bad packet does not end the reading. Each kind of fault gives one warning at the end.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *container*
//! is its description of one sort of packet. The APID is the number in a packet's header that says
//! where it comes from. A *fault* here is anything wrong with the file's bytes.

mod listing;

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_base::{Error, Result, refuse};

pub use self::listing::{Lister, field_name};
use crate::packets::{self, PacketFile, Piece};
use crate::text::printable;
use crate::xtce::{DecodeError, Decoder, Packet, Xtce};

/// So many kinds of fault are reported one by one. The rest are counted together.
const MAX_FAULT_KINDS: usize = 100;

/// How the packets of a file are laid out.
#[derive(Clone, Copy)]
pub struct FileLayout<'dict> {
    /// The dictionary of the packets.
    pub xtce: &'dict Xtce,
    /// The name of the container with which every packet starts. By default it is found.
    pub root: Option<&'dict str>,
    /// The number of bytes before each packet that belong to the file's format.
    pub prefix: usize,
}

/// An open file of packets. Call [`PacketReader::finish`] after the last, to hear of any faults.
pub struct PacketReader<'dict> {
    path: &'dict Path,
    file: PacketFile<'dict>,
    decoder: Decoder<'dict>,
    statistics: Statistics<'dict>,
}

impl<'dict> PacketReader<'dict> {
    /// Opens a file. It fails if the dictionary has no container for the packets to start with.
    pub fn open(path: &'dict Path, layout: FileLayout<'dict>) -> Result<Self> {
        Ok(Self {
            path,
            decoder: Decoder::new(layout.xtce, layout.root)?,
            file: PacketFile::open(path, layout.prefix)?,
            statistics: Statistics::default(),
        })
    }

    /// Calls `visit` with the bytes and the values of the next packet that can be decoded, and
    /// gives its result. It gives `None` at the end of the file.
    pub fn next<T>(
        &mut self,
        mut visit: impl FnMut(&[u8], &Packet<'dict>) -> T,
    ) -> Result<Option<T>> {
        self.find(|bytes, packet| Some(visit(bytes, packet?)))
    }

    /// Calls `visit` with the bytes of each further packet, and with its values if it can be
    /// decoded, until `visit` gives a result. It gives `None` at the end of the file.
    pub fn find<T>(
        &mut self,
        mut visit: impl FnMut(&[u8], Option<&Packet<'dict>>) -> Option<T>,
    ) -> Result<Option<T>> {
        while let Some((offset, piece)) = self.file.next_piece()? {
            let bytes = match piece {
                Piece::Packet(bytes) => bytes,
                Piece::Lost(count) => {
                    self.statistics.record_lost_bytes(count, offset);
                    continue;
                }
            };
            let apid = packets::apid(bytes);
            let result = self.decoder.decode(bytes);
            match &result {
                Ok(packet) => self.statistics.record_decoded(packet, apid, offset),
                Err(DecodeError::Unknown) if apid == packets::IDLE_APID => continue,
                Err(error) => self.statistics.record_failure(error, apid, offset),
            }
            if let Some(found) = visit(bytes, result.ok()) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Calls `warn` for each kind of fault that the file had. It fails if the dictionary was at
    /// fault, or if the file had faults and nothing else.
    pub fn finish(self, mut warn: impl FnMut(String)) -> Result<()> {
        let Statistics {
            decoded_count,
            faults,
            dictionary_errors,
        } = self.statistics;
        let file = self.path.display();
        for (
            description,
            Occurrences {
                count,
                first_offset,
            },
        ) in &faults
        {
            let warning =
                format!("{file}: {count} {description}; the first is at byte {first_offset}");
            warn(printable(&warning));
        }
        Error::gather(dictionary_errors.into_iter().cloned())?;
        if decoded_count == 0 && !faults.is_empty() {
            refuse!("{file} has no packet that the dictionary describes");
        }
        Ok(())
    }
}

/// What has been found in a file so far.
#[derive(Default)]
struct Statistics<'dict> {
    decoded_count: u64,
    /// Each kind of fault, by the words that follow its count in a warning.
    faults: BTreeMap<String, Occurrences>,
    /// The faulty definitions that packets have needed, each once.
    dictionary_errors: Vec<&'dict Error>,
}

struct Occurrences {
    count: u64,
    first_offset: u64,
}

impl<'dict> Statistics<'dict> {
    fn record_lost_bytes(&mut self, count: usize, offset: u64) {
        self.record_fault("byte(s) are a cut packet, or none".into(), count, offset);
    }

    fn record_decoded(&mut self, packet: &Packet<'dict>, apid: u16, offset: u64) {
        self.decoded_count += 1;
        if packet.spare_bytes > 0 {
            let fault = format!("are longer than `{}`, and were decoded", packet.container);
            self.record_packet_fault(&fault, apid, offset);
        }
        if let Some(error) = packet.alarm_error {
            self.record_dictionary_error(error);
        }
    }

    fn record_failure(&mut self, error: &DecodeError<'dict>, apid: u16, offset: u64) {
        let fault = match error {
            DecodeError::Unknown => "are unknown: no container matches them",
            DecodeError::Cut => "are cut: they are shorter than their container",
            DecodeError::Malformed(cause) => &format!("are malformed: {cause}"),
            DecodeError::Refused(error) => {
                self.record_dictionary_error(error);
                "need what is refused below"
            }
        };
        self.record_packet_fault(fault, apid, offset);
    }

    fn record_packet_fault(&mut self, fault: &str, apid: u16, offset: u64) {
        self.record_fault(format!("packet(s) of APID {apid} {fault}"), 1, offset);
    }

    fn record_fault(&mut self, mut description: String, count: usize, offset: u64) {
        if self.faults.len() >= MAX_FAULT_KINDS && !self.faults.contains_key(&description) {
            description = "packet(s) have other faults".into();
        }
        let first = Occurrences {
            count: 0,
            first_offset: offset,
        };
        self.faults.entry(description).or_insert(first).count += count as u64;
    }

    fn record_dictionary_error(&mut self, error: &'dict Error) {
        let errors = &mut self.dictionary_errors;
        if errors.len() < MAX_FAULT_KINDS && !errors.contains(&error) {
            errors.push(error);
        }
    }
}
