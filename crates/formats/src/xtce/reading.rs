//! Decoding a file of packets, with a count of those that could not be.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use crate::packets::{self, PacketFile, Piece};
use crate::text::printable;
use crate::xtce::{Decoder, Finding, Packet, Xtce};
use flatsat_base::{Error, Result};

/// Sorts of trouble that are listed. The rest are counted as one.
const MAX_SORTS: usize = 100;

/// How to read files of packets.
#[derive(Clone, Copy)]
pub struct Format<'d> {
    pub xtce: &'d Xtce,
    pub root: Option<&'d str>,
    /// Bytes before each packet.
    pub prefix: usize,
}

pub struct Reading<'d> {
    path: &'d Path,
    file: PacketFile<'d>,
    decoder: Decoder<'d>,
    tally: Tally<'d>,
}

#[derive(Default)]
struct Tally<'d> {
    decoded: u64,
    /// For each sort of trouble: how often it came, and its first offset.
    troubles: BTreeMap<String, (u64, u64)>,
    refusals: Vec<&'d Error>,
}

impl<'d> Tally<'d> {
    fn note(&mut self, trouble: String, count: usize, offset: u64) {
        let is_listed = self.troubles.len() < MAX_SORTS || self.troubles.contains_key(&trouble);
        let trouble = if is_listed {
            trouble
        } else {
            "packet(s) have other faults".into()
        };
        self.troubles.entry(trouble).or_insert((0, offset)).0 += count as u64;
    }

    fn refuse(&mut self, error: &'d Error) {
        if self.refusals.len() < MAX_SORTS && !self.refusals.contains(&error) {
            self.refusals.push(error);
        }
    }

    fn judge<'p>(
        &mut self,
        offset: u64,
        apid: u16,
        outcome: Result<&'p Packet<'d>, Finding<'d>>,
    ) -> Option<&'p Packet<'d>> {
        let trouble = match &outcome {
            Ok(packet) if packet.spare == 0 => None,
            Ok(packet) => Some(format!(
                "are longer than `{}`, and were decoded",
                packet.container
            )),
            Err(Finding::Unknown) => Some("are unknown: no container matches them".into()),
            Err(Finding::Cut) => Some("are cut: they are shorter than their container".into()),
            Err(Finding::Malformed(cause)) => Some(format!("are malformed: {cause}")),
            Err(Finding::Refused(error)) => {
                self.refuse(error);
                Some("need what is refused below".into())
            }
        };
        trouble.into_iter().for_each(|trouble| {
            self.note(format!("packet(s) of APID {apid} {trouble}"), 1, offset)
        });
        let packet = outcome.ok()?;
        packet
            .refusal
            .into_iter()
            .for_each(|error| self.refuse(error));
        self.decoded += 1;
        Some(packet)
    }
}

impl<'d> Reading<'d> {
    pub fn open(path: &'d Path, format: Format<'d>) -> Result<Self> {
        let (decoder, file) = (
            Decoder::new(format.xtce, format.root)?,
            PacketFile::open(path, format.prefix)?,
        );
        Ok(Self {
            path,
            file,
            decoder,
            tally: Tally::default(),
        })
    }

    /// Gives `take` the next packet that can be decoded, with its bytes. Gives `None` at the end.
    pub fn next<T>(&mut self, mut take: impl FnMut(&[u8], &Packet<'d>) -> T) -> Result<Option<T>> {
        self.find(|bytes, packet| Some(take(bytes, packet?)))
    }

    /// Gives `take` each packet, decoded if it can be, until that makes something of one.
    pub fn find<T>(
        &mut self,
        mut take: impl FnMut(&[u8], Option<&Packet<'d>>) -> Option<T>,
    ) -> Result<Option<T>> {
        while let Some((offset, piece)) = self.file.next()? {
            match piece {
                Piece::Lost(bytes) => {
                    self.tally
                        .note("byte(s) are a cut packet, or none".into(), bytes, offset)
                }
                Piece::Packet(bytes) => match (packets::apid(bytes), self.decoder.decode(bytes)) {
                    (packets::IDLE, Err(Finding::Unknown)) => {}
                    (apid, outcome) => {
                        if let Some(made) = take(bytes, self.tally.judge(offset, apid, outcome)) {
                            return Ok(Some(made));
                        }
                    }
                },
            }
        }
        Ok(None)
    }

    /// Reports the troubles. It fails if the dictionary was at fault, or if the file held only trouble.
    pub fn finish(self, mut warn: impl FnMut(String)) -> Result<()> {
        let (
            Tally {
                decoded,
                troubles,
                refusals,
            },
            file,
        ) = (self.tally, self.path.display());
        for (trouble, (count, offset)) in &troubles {
            warn(printable(&format!(
                "{file}: {count} {trouble}; the first is at byte {offset}"
            )));
        }
        let is_in_vain = decoded == 0 && !troubles.is_empty() && refusals.is_empty();
        let in_vain = is_in_vain.then(|| {
            Error::new(format!(
                "{file} has no packet that the dictionary describes"
            ))
        });
        Error::gather(refusals.into_iter().cloned().chain(in_vain))
    }
}

/// The name of a packet's field. Where a parameter comes again, the earlier ones are `NAME#1` and so on.
pub fn field_name<'d>(
    xtce: &'d Xtce,
    packet: &Packet,
    position: usize,
) -> std::borrow::Cow<'d, str> {
    let (id, fields) = (packet.fields[position].0, &packet.fields);
    if !packet.has_twins || fields[position + 1..].iter().all(|(own, _)| *own != id) {
        return xtce.parameters[id].name.as_str().into();
    }
    format!(
        "{}#{}",
        xtce.parameters[id].name,
        fields[..=position]
            .iter()
            .filter(|(own, _)| *own == id)
            .count()
    )
    .into()
}

/// Writes packets as lines of text or JSON.
pub struct Lister<'d> {
    xtce: &'d Xtce,
    is_json: bool,
    /// Each parameter's name as a key of JSON.
    keys: Vec<String>,
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl<'d> Lister<'d> {
    pub fn new(xtce: &'d Xtce, is_json: bool) -> Self {
        Self {
            xtce,
            is_json,
            keys: xtce
                .parameters
                .iter()
                .map(|it| quoted(&it.name) + ":")
                .collect(),
        }
    }

    pub fn write(&self, out: &mut Vec<u8>, apid: u16, packet: &Packet) -> std::io::Result<()> {
        if !self.is_json {
            return self.write_text(out, apid, packet);
        }
        out.extend(b"{\"apid\":");
        serde_json::to_writer(&mut *out, &apid)?;
        out.extend(b",\"container\":");
        serde_json::to_writer(&mut *out, packet.container)?;
        out.extend(b",\"values\":{");
        for (position, (id, field)) in packet.fields.iter().enumerate() {
            if position > 0 {
                out.push(b',');
            }
            match packet.has_twins {
                true => write!(out, "{}:", quoted(&field_name(self.xtce, packet, position)))?,
                false => out.extend(self.keys[*id].as_bytes()),
            }
            serde_json::to_writer(&mut *out, &field.value)?;
        }
        for (position, (id, level)) in packet.alarms.iter().enumerate() {
            write!(
                out,
                "{}{}\"{level}\"",
                if position == 0 { "},\"alarms\":{" } else { "," },
                self.keys[*id]
            )?;
        }
        out.write_all(b"}}\n")
    }

    fn write_text(&self, out: &mut Vec<u8>, apid: u16, packet: &Packet) -> std::io::Result<()> {
        writeln!(out, "APID {apid}: {}", printable(packet.container))?;
        for (position, (id, field)) in packet.fields.iter().enumerate() {
            let unit = self.xtce.parameters[*id]
                .value_type
                .as_ref()
                .map_or("", |it| &it.unit);
            let alarm = packet
                .alarms
                .iter()
                .find(|(own, _)| own == id)
                .map(|(_, level)| format!(" [{level}]"));
            let line = format!(
                "  {} = {} {unit}",
                field_name(self.xtce, packet, position),
                field.value
            );
            writeln!(
                out,
                "{}{}",
                printable(line.trim_end()),
                alarm.unwrap_or_default()
            )?;
        }
        Ok(())
    }
}
