//! How XTCE lays a single value out in bits: as a number, as text or as plain bytes.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *parameter*
//! is a named value in telemetry, and an *argument* is one in a command. A field's bits give its
//! *raw* value, which a formula (a *calibrator*) or a list of labels turns into its *engineering*
//! value.

use flatsat_base::SourceLocation;

use super::{Contextual, Size};
use crate::xtce::bits::ByteOrder;
use crate::xtce::calibration::Calibrator;
use crate::xtce::numbers::{FloatForm, IntegerForm};

pub enum Encoding {
    Number(NumberEncoding),
    Text(TextEncoding),
    /// Plain bytes, in so many bits.
    Binary(Size),
}

pub struct NumberEncoding {
    pub form: NumberForm,
    /// From 1 to 64.
    pub bits: u32,
    pub byte_order: ByteOrder,
    pub calibrators: Vec<Contextual<Calibrator>>,
    /// Whether the encoding is an argument's. An argument's calibrators turn engineering values
    /// into raw ones. A parameter's calibrators go the other way.
    pub is_of_argument: bool,
    /// Where the dictionary defines the encoding.
    pub location: SourceLocation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NumberForm {
    Integer(IntegerForm),
    Float(FloatForm),
}

pub struct TextEncoding {
    pub charset: Charset,
    /// The bits that the field takes, however short its text is. Without this, the field ends
    /// where its text does.
    pub buffer_bits: Option<Size>,
    /// The most bits that a field without a buffer may take.
    pub max_bits: usize,
    pub end: TextEnd,
}

/// How the end of a string is known.
pub enum TextEnd {
    /// The string fills its buffer, but for any zeros after it.
    Buffer,
    /// These bytes follow the string, unless it fills its buffer.
    Terminator(Vec<u8>),
    /// A count of bytes comes before the string.
    LeadingCount { count_bits: u32 },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Charset {
    Utf8,
    Ascii,
    Latin1,
    Utf16(ByteOrder),
}

impl Charset {
    /// Bytes that are no character become U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> String {
        let text = match self {
            Self::Utf8 | Self::Ascii => String::from_utf8_lossy(bytes),
            Self::Latin1 => encoding_rs::mem::decode_latin1(bytes),
            Self::Utf16(order) => {
                let encoding = match order {
                    ByteOrder::BigEndian => encoding_rs::UTF_16BE,
                    ByteOrder::LittleEndian => encoding_rs::UTF_16LE,
                };
                let (text, ..) = encoding.decode(bytes);
                text
            }
        };
        text.into_owned()
    }

    /// Gives `None` if the character set lacks any character of `text`.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Self::Ascii if !text.is_ascii() => None,
            Self::Utf8 | Self::Ascii => Some(text.into()),
            Self::Latin1 => text
                .chars()
                .map(|character| u8::try_from(character).ok())
                .collect(),
            Self::Utf16(ByteOrder::BigEndian) => {
                Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect())
            }
            Self::Utf16(ByteOrder::LittleEndian) => {
                Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect())
            }
        }
    }
}
