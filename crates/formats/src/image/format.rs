//! The formats of load modules, and how a file shows which it has.

use std::path::Path;
use std::str::FromStr;

use super::{Cpu, coff, records};
use flatsat_base::{Error, Result, files};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Intel,
    Riley,
    Srec,
    Tektronix,
    Tld,
    Xtc,
    Coff,
    Raw,
    Asm,
}

impl Format {
    const NAMES: [(&str, Self); 9] = [
        ("intel", Self::Intel),
        ("riley", Self::Riley),
        ("srec", Self::Srec),
        ("tektronix", Self::Tektronix),
        ("tld", Self::Tld),
        ("xtc", Self::Xtc),
        ("coff", Self::Coff),
        ("raw", Self::Raw),
        ("asm", Self::Asm),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES
            .into_iter()
            .find(|&(_, format)| format == self)
            .map_or("", |(name, _)| name)
    }

    /// The format that a file's name suggests. Several share `.hex`.
    pub fn suggested_by(path: &Path) -> Option<Self> {
        Some(
            match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
                "asm" | "a18" | "s" => Self::Asm,
                "bin" | "rom" => Self::Raw,
                "ihex" | "ihx" => Self::Intel,
                "srec" | "s19" | "s28" | "mot" => Self::Srec,
                "tek" => Self::Tektronix,
                "ldm" => Self::Tld,
                "cof" | "coff" => Self::Coff,
                _ => return None,
            },
        )
    }

    /// The format that a file's name settles. The others are known by their contents, whatever they are called.
    pub fn of_name(path: &Path) -> Option<Self> {
        Self::suggested_by(path).filter(|format| [Self::Asm, Self::Raw].contains(format))
    }

    /// Goes by the first record that is clearly of one format, since others may be damaged.
    pub(super) fn of_contents(bytes: &[u8]) -> Option<Self> {
        if coff::has_magic(bytes) {
            return Some(Self::Coff);
        }
        records::leading(&files::decode(bytes)).find_map(Self::of_record)
    }

    fn of_record(record: &str) -> Option<Self> {
        let digits_from = |column| {
            record
                .bytes()
                .skip(column)
                .take_while(u8::is_ascii_hexdigit)
                .count()
        };
        Some(match record.as_bytes() {
            [b':', _, _, _, _, b' ' | b'\t', ..] if digits_from(1) == 4 => Self::Riley,
            [b':', ..] if digits_from(1) >= 8 => Self::Intel,
            [b'S' | b's', b'0'..=b'9', ..] if digits_from(2) >= 8 => Self::Srec,
            [b'%', ..] if digits_from(1) >= 6 => Self::Tektronix,
            [b'/', _, b' ', ..] if digits_from(3) >= 9 => Self::Xtc,
            [b'/', ..] if digits_from(2) >= 10 => Self::Tld,
            _ => return None,
        })
    }

    /// The processor that a module of this format is for, where the format tells.
    pub(super) fn cpu(self) -> Option<Cpu> {
        match self {
            Self::Riley => Some(Cpu::Cdp1802),
            Self::Tektronix | Self::Tld | Self::Xtc | Self::Coff => Some(Cpu::Mil1750a),
            Self::Intel | Self::Srec | Self::Raw | Self::Asm => None,
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::NAMES
            .into_iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name));
        found
            .map(|(_, format)| format)
            .ok_or_else(|| Error::unknown("format", name, Self::NAMES.map(|(name, _)| name)))
    }
}
