//! The formats of load modules, and how a file shows which of them it has.
//!
//! A *load module* is a file that holds a program's contents of memory, mostly as lines of
//! hexadecimal text, called *records*. The 1802 and the 1750A are the two built-in processors. An
//! address of the first holds a byte, and of the second a 16-bit word.

use std::path::Path;
use std::str::FromStr;

use flatsat_base::{Error, Result, files};

use super::{IntendedProcessor, coff, dump, records};

/// The format of a load module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Intel HEX.
    Intel,
    /// The hex of Mike Riley's tools for the 1802.
    Riley,
    /// Motorola S-records.
    Srec,
    /// Tektronix extended hex, as the tools for the 1750A write it.
    Tektronix,
    /// A TLD load module for the 1750A.
    Tld,
    /// An XTC load module for the 1750A.
    Xtc,
    /// A linked COFF file of the GNU tools for the 1750A.
    Coff,
    /// The contents of memory as hexadecimal text, with or without addresses.
    Dump,
    /// The contents of memory as they are, with no addresses.
    Raw,
    /// Assembly source.
    Asm,
}

impl Format {
    const ALL: [Self; 10] = [
        Self::Intel,
        Self::Riley,
        Self::Srec,
        Self::Tektronix,
        Self::Tld,
        Self::Xtc,
        Self::Coff,
        Self::Dump,
        Self::Raw,
        Self::Asm,
    ];

    /// The name by which users choose the format.
    pub fn name(self) -> &'static str {
        match self {
            Self::Intel => "intel",
            Self::Riley => "riley",
            Self::Srec => "srec",
            Self::Tektronix => "tektronix",
            Self::Tld => "tld",
            Self::Xtc => "xtc",
            Self::Coff => "coff",
            Self::Dump => "dump",
            Self::Raw => "raw",
            Self::Asm => "asm",
        }
    }

    /// The format that a file's extension suggests. `.hex` suggests none, as several share it.
    pub fn suggested_by(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        match extension.as_str() {
            "asm" | "a18" | "s" => Some(Self::Asm),
            "bin" | "rom" => Some(Self::Raw),
            "dump" => Some(Self::Dump),
            "ihex" | "ihx" => Some(Self::Intel),
            "srec" | "s19" | "s28" | "mot" => Some(Self::Srec),
            "tek" => Some(Self::Tektronix),
            "ldm" => Some(Self::Tld),
            "cof" | "coff" => Some(Self::Coff),
            _ => None,
        }
    }

    /// The format of a file, if its extension alone decides that. It does so only for source and
    /// for dumps: the other formats are known by their contents, whatever the file is called.
    pub fn of_name(path: &Path) -> Option<Self> {
        Self::suggested_by(path)
            .filter(|format| matches!(format, Self::Asm | Self::Dump | Self::Raw))
    }

    /// The format of the first record that clearly has one. Earlier records may be damaged.
    pub(super) fn of_contents(bytes: &[u8]) -> Option<Self> {
        if coff::has_magic(bytes) {
            return Some(Self::Coff);
        }
        records::leading(&files::decode_text(bytes)).find_map(Self::of_record)
    }

    /// Tells a format by the first character of a record, and by how many hexadecimal digits its
    /// shortest header has.
    fn of_record(record: &str) -> Option<Self> {
        let hex_digits_from = |column| {
            let rest = record.bytes().skip(column);
            rest.take_while(u8::is_ascii_hexdigit).count()
        };
        match record.as_bytes() {
            [b':', _, _, _, _, b' ' | b'\t', ..] if hex_digits_from(1) == 4 => Some(Self::Riley),
            [b':', ..] if hex_digits_from(1) >= 8 => Some(Self::Intel),
            [b'S' | b's', b'0'..=b'9', ..] if hex_digits_from(2) >= 8 => Some(Self::Srec),
            [b'%', ..] if hex_digits_from(1) >= 6 => Some(Self::Tektronix),
            [b'/', _, b' ', ..] if hex_digits_from(3) >= 9 => Some(Self::Xtc),
            [b'/', ..] if hex_digits_from(2) >= 10 => Some(Self::Tld),
            _ => dump::is_addressed_row(record).then_some(Self::Dump),
        }
    }

    /// Whether the format's addresses count bytes, whatever the processor's do.
    pub(super) fn counts_bytes(self) -> bool {
        !matches!(self, Self::Tld | Self::Xtc | Self::Dump)
    }

    /// The name of the processor that the format belongs to, if it is particular to one.
    pub fn processor_name(self) -> Option<&'static str> {
        Some(self.processor()?.name)
    }

    /// The processor that the format belongs to, if it is particular to one.
    pub(super) fn processor(self) -> Option<IntendedProcessor> {
        match self {
            Self::Riley => Some(IntendedProcessor {
                name: "cdp1802",
                unit_bits: 8,
            }),
            Self::Tektronix | Self::Tld | Self::Xtc | Self::Coff => Some(IntendedProcessor {
                name: "mil1750a",
                unit_bits: 16,
            }),
            Self::Intel | Self::Srec | Self::Dump | Self::Raw | Self::Asm => None,
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL
            .into_iter()
            .find(|format| format.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| Error::unknown("format", name, Self::ALL.map(Self::name)))
    }
}
