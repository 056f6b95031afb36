//! Reads XTCE's data encodings, which say how a single value is laid out in bits.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A type's
//! *meaning* says what its value stands for, such as an integer or a text. The methods here extend
//! [`Reader`], which holds the parsed XML and an index of its named definitions.

use flatsat_base::Result;

use super::Reader;
use crate::xml::{Node, child, elements, items, tag, text};
use crate::xtce::bits::{ByteOrder, from_hexadecimal};
use crate::xtce::meaning::Meaning;
use crate::xtce::model::{
    Charset, Encoding, MAX_COMMAND_BITS, NumberEncoding, NumberForm, TextEncoding, TextEnd,
};
use crate::xtce::numbers::{FloatForm, IntegerForm};

/// The elements that [`Reader::encoding`] reads.
pub const ENCODINGS: &[&str] = &[
    "IntegerDataEncoding",
    "FloatDataEncoding",
    "StringDataEncoding",
    "BinaryDataEncoding",
];

/// The schema wants a size for every string. Where a string's own end gives its size, the Yamcs
/// ground system writes a reference to a parameter of this name.
const YAMCS_NO_SIZE: &str = "_yamcs_ignore";

impl<'a> Reader<'a> {
    /// Reads the encoding of a type that has this `meaning`.
    pub(super) fn encoding(&self, node: Node<'a>, meaning: &Meaning) -> Result<Encoding> {
        if !matches!(
            node.attribute("bitOrder"),
            None | Some("mostSignificantBitFirst")
        ) {
            return Err(self.unsupported_value(node, "bitOrder"));
        }
        match tag(node) {
            "IntegerDataEncoding" => {
                self.number_encoding(node, NumberForm::Integer(self.integer_form(node)?))
            }
            "FloatDataEncoding" => {
                self.number_encoding(node, NumberForm::Float(self.float_form(node)?))
            }
            "StringDataEncoding" => self.text_encoding(node).map(Encoding::Text),
            _ => self.binary_encoding(node, meaning),
        }
    }

    fn integer_form(&self, node: Node) -> Result<IntegerForm> {
        // XTCE 1.1 itself misspells "complement" as "compliment".
        match node.attribute("encoding").unwrap_or("unsigned") {
            "unsigned" => Ok(IntegerForm::Unsigned),
            "twosComplement" | "twosCompliment" | "signed" => Ok(IntegerForm::TwosComplement),
            "onesComplement" | "onesCompliment" => Ok(IntegerForm::OnesComplement),
            "signMagnitude" => Ok(IntegerForm::SignMagnitude),
            "BCD" => Ok(IntegerForm::Decimal { digit_bits: 8 }),
            "packedBCD" => Ok(IntegerForm::Decimal { digit_bits: 4 }),
            _ => Err(self.unsupported_value(node, "encoding")),
        }
    }

    fn float_form(&self, node: Node) -> Result<FloatForm> {
        match node.attribute("encoding").unwrap_or("IEEE754") {
            "IEEE754" | "IEEE754_1985" | "IEEE-754" => Ok(FloatForm::Ieee754),
            "MILSTD_1750A" | "MIL-1750A" => Ok(FloatForm::Mil1750a),
            _ => Err(self.unsupported_value(node, "encoding")),
        }
    }

    fn number_encoding(&self, node: Node<'a>, form: NumberForm) -> Result<Encoding> {
        const PARTS: &[&str] = &[
            "DefaultCalibrator",
            "ContextCalibratorList",
            "ByteOrderList",
        ];
        self.xml.allow_only(node, &[PARTS])?;
        let default_bits = match form {
            NumberForm::Integer(_) => 8,
            NumberForm::Float(_) => 32,
        };
        let bits = self
            .xml
            .optional_number(node, "sizeInBits")?
            .unwrap_or(default_bits);
        let is_supported_size = match form {
            NumberForm::Integer(_) => matches!(bits, 1..=64),
            NumberForm::Float(FloatForm::Ieee754) => matches!(bits, 16 | 32 | 64),
            NumberForm::Float(FloatForm::Mil1750a) => matches!(bits, 32 | 48),
        };
        if !is_supported_size {
            return Err(self.unsupported_value(node, "sizeInBits"));
        }
        Ok(Encoding::Number(NumberEncoding {
            form,
            bits,
            byte_order: self.byte_order(node)?,
            calibrators: self.calibrators(node)?,
            is_of_argument: node
                .ancestors()
                .any(|ancestor| tag(ancestor) == "ArgumentTypeSet"),
            location: self.xml.location(node),
        }))
    }

    fn binary_encoding(&self, node: Node<'a>, meaning: &Meaning) -> Result<Encoding> {
        // Bytes that stand for a number are read only in big-endian order.
        let stands_for_number = !matches!(meaning, Meaning::Binary | Meaning::Text { .. });
        if stands_for_number && self.byte_order(node)? == ByteOrder::LittleEndian {
            return Err(self.unsupported_value(node, "byteOrder"));
        }
        self.xml.allow_only(node, &[&["SizeInBits"]])?;
        let size = self.size_in(self.xml.required_child(node, "SizeInBits")?)?;
        Ok(Encoding::Binary(size))
    }

    /// An encoding names its byte order, or lists the significance of each of its bytes.
    fn byte_order(&self, node: Node<'a>) -> Result<ByteOrder> {
        let significances: Vec<u8> = match node.attribute("byteOrder") {
            Some("mostSignificantByteFirst") => return Ok(ByteOrder::BigEndian),
            Some("leastSignificantByteFirst") => return Ok(ByteOrder::LittleEndian),
            Some(list) => list
                .split(',')
                .map(|significance| self.parse_integer(node, significance))
                .collect::<Result<_>>()?,
            None => items(node, "ByteOrderList")
                .map(|byte| self.required_integer(byte, "byteSignificance"))
                .collect::<Result<_>>()?,
        };
        if significances.iter().rev().is_sorted() {
            Ok(ByteOrder::BigEndian)
        } else if significances.is_sorted() {
            Ok(ByteOrder::LittleEndian)
        } else {
            Err(self
                .xml
                .error(node, "a mixed order of bytes is not supported"))
        }
    }

    fn text_encoding(&self, node: Node<'a>) -> Result<TextEncoding> {
        let charset = self.charset(node)?;
        self.xml
            .allow_only(node, &[&["SizeInBits", "Variable", "ByteOrderList"]])?;
        let size = match child(node, "Variable") {
            Some(variable) => variable,
            None => self.xml.required_child(node, "SizeInBits")?,
        };
        // A string's *buffer* is the bits that it takes, however short its text is. With no stated
        // maximum, a string may be as long as the longest packet, which is `MAX_COMMAND_BITS`.
        let mut encoding = TextEncoding {
            charset,
            buffer_bits: None,
            max_bits: self
                .xml
                .optional_number(size, "maxSizeInBits")?
                .unwrap_or(MAX_COMMAND_BITS),
            end: TextEnd::Buffer,
        };
        for part in elements(size) {
            match tag(part) {
                "Fixed" => encoding.buffer_bits = Some(self.size_in(part)?),
                // XTCE 1.2, `VariableStringType`: beside a leading size, a terminator has no
                // effect.
                "TerminationChar" if child(size, "LeadingSize").is_some() => {}
                "TerminationChar" => encoding.end = self.terminator(part, charset)?,
                "LeadingSize" => encoding.end = self.leading_count(part)?,
                _ if is_yamcs_no_size(part) => {}
                _ => encoding.buffer_bits = Some(self.size(part)?),
            }
        }
        if encoding.buffer_bits.is_none() && matches!(encoding.end, TextEnd::Buffer) {
            return Err(self.xml.error(size, "nothing says where the string ends"));
        }
        Ok(encoding)
    }

    fn charset(&self, node: Node<'a>) -> Result<Charset> {
        let name = node.attribute("encoding").unwrap_or("UTF-8").to_uppercase();
        match name.as_str() {
            "UTF-8" => Ok(Charset::Utf8),
            "US-ASCII" => Ok(Charset::Ascii),
            "ISO-8859-1" => Ok(Charset::Latin1),
            "UTF-16" => Ok(Charset::Utf16(self.byte_order(node)?)),
            "UTF-16BE" => Ok(Charset::Utf16(ByteOrder::BigEndian)),
            "UTF-16LE" => Ok(Charset::Utf16(ByteOrder::LittleEndian)),
            _ => Err(self.unsupported_value(node, "encoding")),
        }
    }

    fn terminator(&self, node: Node<'a>, charset: Charset) -> Result<TextEnd> {
        let mut bytes = from_hexadecimal(text(node)).unwrap_or_default();
        if bytes.is_empty() {
            return Err(self.xml.error(node, "expected a character in hexadecimal"));
        }
        // In UTF-16, `00` means the null character, which has two bytes.
        if matches!(charset, Charset::Utf16(_)) && bytes == [0] {
            bytes.push(0);
        }
        Ok(TextEnd::Terminator(bytes))
    }

    fn leading_count(&self, node: Node) -> Result<TextEnd> {
        let count_bits = self
            .xml
            .optional_number(node, "sizeInBitsOfSizeTag")?
            .unwrap_or(16);
        if !(1..=64).contains(&count_bits) {
            return Err(self.unsupported_value(node, "sizeInBitsOfSizeTag"));
        }
        Ok(TextEnd::LeadingCount { count_bits })
    }
}

fn is_yamcs_no_size(size: Node) -> bool {
    let mut attributes = elements(size).flat_map(|reference| reference.attributes());
    attributes.any(|attribute| attribute.value() == YAMCS_NO_SIZE)
}
