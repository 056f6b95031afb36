//! How values are laid out in bits, and their calibrators.

use super::conditions::NO_SIZE;
use super::{DESCRIPTIONS, Reader};
use crate::text::shown;
use crate::xml::{Node, child, elements, items, tag, text};
use crate::xtce::bits::from_hexadecimal;
use crate::xtce::calibration::{Calibrator, Term};
use crate::xtce::encode::MAX_BITS;
use crate::xtce::model::{
    Charset, Encoding, FloatForm, IntegerForm, Meaning, Numeric, TextEnd, TextLayout,
};
use flatsat_base::{Error, Result};

pub const ENCODINGS: &[&str] = &[
    "IntegerDataEncoding",
    "FloatDataEncoding",
    "StringDataEncoding",
    "BinaryDataEncoding",
];

impl<'a> Reader<'a> {
    fn unsupported_value(&self, node: Node, attribute: &str) -> Error {
        let value = shown(node.attribute(attribute).unwrap_or_default());
        self.xml.error(
            node,
            format!(
                "{attribute}=\"{value}\" is not supported in this <{}>",
                tag(node)
            ),
        )
    }

    pub(super) fn encoding(&self, node: Node<'a>, meaning: &Meaning) -> Result<Encoding> {
        if node
            .attribute("bitOrder")
            .is_some_and(|order| order != "mostSignificantBitFirst")
        {
            return Err(self.unsupported_value(node, "bitOrder"));
        }
        match tag(node) {
            "IntegerDataEncoding" => {
                // XTCE 1.1 has the other spelling.
                let form = match node.attribute("encoding").unwrap_or("unsigned") {
                    "unsigned" => IntegerForm::Unsigned,
                    "twosComplement" | "twosCompliment" | "signed" => IntegerForm::TwosComplement,
                    "onesComplement" | "onesCompliment" => IntegerForm::OnesComplement,
                    "signMagnitude" => IntegerForm::SignMagnitude,
                    "BCD" => IntegerForm::Decimal(8),
                    "packedBCD" => IntegerForm::Decimal(4),
                    _ => return Err(self.unsupported_value(node, "encoding")),
                };
                Ok(Encoding::Integer(
                    self.numeric(node, 8, |bits| (1..=64).contains(&bits))?,
                    form,
                ))
            }
            "FloatDataEncoding" => {
                let (form, sizes): (_, &[u32]) = match node
                    .attribute("encoding")
                    .unwrap_or("IEEE754")
                {
                    "IEEE754" | "IEEE754_1985" | "IEEE-754" => (FloatForm::Ieee754, &[16, 32, 64]),
                    "MILSTD_1750A" | "MIL-1750A" => (FloatForm::Mil1750a, &[32, 48]),
                    _ => return Err(self.unsupported_value(node, "encoding")),
                };
                Ok(Encoding::Float(
                    self.numeric(node, 32, |bits| sizes.contains(&bits))?,
                    form,
                ))
            }
            "StringDataEncoding" => self.text_layout(node).map(Encoding::Text),
            _ if !matches!(meaning, Meaning::Binary | Meaning::Text { .. })
                && self.is_little_endian(node)? =>
            {
                Err(self.unsupported_value(node, "byteOrder"))
            }
            _ => {
                self.xml.only(node, &[&["SizeInBits"]])?;
                self.size(self.xml.part(node, "SizeInBits")?)
                    .map(Encoding::Binary)
            }
        }
    }

    fn is_little_endian(&self, node: Node<'a>) -> Result<bool> {
        let listed = items(node, "ByteOrderList")
            .map(|byte| self.integer(byte, self.xml.needed(byte, "byteSignificance")?));
        let order: Vec<u8> = match node.attribute("byteOrder") {
            Some("mostSignificantByteFirst") => return Ok(false),
            Some("leastSignificantByteFirst") => return Ok(true),
            Some(order) => order
                .split(',')
                .map(|byte| self.integer(node, byte))
                .collect::<Result<_>>()?,
            None => listed.collect::<Result<_>>()?,
        };
        match (order.iter().rev().is_sorted(), order.is_sorted()) {
            (false, false) => Err(self
                .xml
                .error(node, "a mixed order of bytes is not supported")),
            (is_big_endian, _) => Ok(!is_big_endian),
        }
    }

    fn numeric(
        &self,
        node: Node<'a>,
        usual_bits: u32,
        admits: impl Fn(u32) -> bool,
    ) -> Result<Numeric> {
        self.xml.only(
            node,
            &[&[
                "DefaultCalibrator",
                "ContextCalibratorList",
                "ByteOrderList",
            ]],
        )?;
        let bits = self.xml.number(node, "sizeInBits")?.unwrap_or(usual_bits);
        if !admits(bits) {
            return Err(self.unsupported_value(node, "sizeInBits"));
        }
        let in_context = items(node, "ContextCalibratorList").map(|it| {
            Ok((
                Some(self.condition(self.xml.part(it, "ContextMatch")?)?),
                self.calibrator(self.xml.part(it, "Calibrator")?)?,
            ))
        });
        let default = child(node, "DefaultCalibrator").map(|it| Ok((None, self.calibrator(it)?)));
        Ok(Numeric {
            bits,
            is_little_endian: self.is_little_endian(node)?,
            calibrators: in_context.chain(default).collect::<Result<_>>()?,
            is_of_argument: node
                .ancestors()
                .any(|ancestor| tag(ancestor) == "ArgumentTypeSet"),
            place: self.xml.place(node),
        })
    }

    fn calibrator(&self, holder: Node<'a>) -> Result<Calibrator> {
        let own = |node: Node<'a>| elements(node).filter(|&it| !DESCRIPTIONS.contains(&tag(it)));
        let node = own(holder)
            .next()
            .ok_or_else(|| self.xml.error(holder, "the calibrator is empty"))?;
        let pairs = |names: [&str; 2]| -> Result<Vec<(f64, f64)>> {
            let number = |it, name| self.xml.parsed(it, self.xml.needed(it, name)?);
            own(node)
                .map(|it| Ok((number(it, names[0])?, number(it, names[1])?)))
                .collect()
        };
        match tag(node) {
            "PolynomialCalibrator" => {
                pairs(["coefficient", "exponent"]).map(Calibrator::Polynomial)
            }
            "SplineCalibrator" => {
                let (mut points, order) = (
                    pairs(["raw", "calibrated"])?,
                    self.xml.number(node, "order")?.unwrap_or(1_u8),
                );
                points.sort_by(|a, b| a.0.total_cmp(&b.0));
                if order > 1 || points.len() < 2 {
                    return Err(self.xml.error(
                        node,
                        "a <SplineCalibrator> must have order 0 or 1, and two points or more",
                    ));
                }
                if let Some(point) = own(node).find(|it| {
                    it.attribute("order")
                        .is_some_and(|it| it.parse() != Ok(order))
                }) {
                    return Err(self.unsupported_value(point, "order"));
                }
                let extrapolates = self.xml.flag(node, "extrapolate")?.unwrap_or(false);
                Ok(Calibrator::Spline {
                    points,
                    steps: order == 0,
                    extrapolates,
                })
            }
            "MathOperationCalibrator" => {
                let terms = own(node)
                    .map(|it| self.term(it))
                    .collect::<Result<Vec<_>>>()?;
                let depth = terms.iter().try_fold(0_usize, |depth, term| match term {
                    Term::Unary(_) => Some(depth).filter(|&depth| depth > 0),
                    Term::Binary(_) => depth.checked_sub(2).map(|depth| depth + 1),
                    _ => Some(depth + 1),
                });
                (depth == Some(1))
                    .then_some(Calibrator::Formula(terms))
                    .ok_or_else(|| self.xml.error(node, "the formula does not leave one value"))
            }
            _ => Err(self.xml.unsupported(node)),
        }
    }

    fn term(&self, node: Node<'a>) -> Result<Term> {
        match tag(node) {
            "ValueOperand" => self.xml.parsed(node, text(node)).map(Term::Number),
            "ThisParameterOperand" => Ok(Term::Raw),
            "ParameterInstanceRefOperand" => self.reference(node).map(Term::Parameter),
            "Operator" => Term::operator(text(node)).ok_or_else(|| {
                self.xml.error(
                    node,
                    format!("the operator `{}` is not supported", shown(text(node))),
                )
            }),
            _ => Err(self.xml.unsupported(node)),
        }
    }

    fn text_layout(&self, node: Node<'a>) -> Result<TextLayout> {
        let charset = match &*node.attribute("encoding").unwrap_or("UTF-8").to_uppercase() {
            "UTF-8" => Charset::Utf8,
            "US-ASCII" => Charset::Ascii,
            "ISO-8859-1" => Charset::Latin1,
            "UTF-16" => Charset::Utf16 {
                is_little_endian: self.is_little_endian(node)?,
            },
            "UTF-16BE" => Charset::Utf16 {
                is_little_endian: false,
            },
            "UTF-16LE" => Charset::Utf16 {
                is_little_endian: true,
            },
            _ => return Err(self.unsupported_value(node, "encoding")),
        };
        self.xml
            .only(node, &[&["SizeInBits", "Variable", "ByteOrderList"]])?;
        let holder =
            child(node, "Variable").map_or_else(|| self.xml.part(node, "SizeInBits"), Ok)?;
        let most_bits = self
            .xml
            .number(holder, "maxSizeInBits")?
            .unwrap_or(MAX_BITS);
        let mut layout = TextLayout {
            charset,
            buffer: None,
            most_bits,
            end: TextEnd::Buffer,
        };
        for part in elements(holder) {
            match tag(part) {
                "Fixed" => layout.buffer = Some(self.size(part)?),
                // XTCE 1.2, `VariableStringType`: beside a leading size, the character has no effect.
                "TerminationChar" if child(holder, "LeadingSize").is_some() => {}
                "TerminationChar" => {
                    let bytes = from_hexadecimal(text(part)).filter(|bytes| !bytes.is_empty());
                    let mut bytes = bytes.ok_or_else(|| {
                        self.xml.error(part, "expected a character in hexadecimal")
                    })?;
                    if matches!(charset, Charset::Utf16 { .. }) && bytes == [0] {
                        bytes.push(0);
                    }
                    layout.end = TextEnd::Terminator(bytes);
                }
                "LeadingSize" => {
                    match self.xml.number(part, "sizeInBitsOfSizeTag")?.unwrap_or(16) {
                        bits @ 1..=64 => layout.end = TextEnd::Counted(bits),
                        _ => return Err(self.unsupported_value(part, "sizeInBitsOfSizeTag")),
                    }
                }
                _ if elements(part)
                    .flat_map(|it| it.attributes())
                    .any(|it| it.value() == NO_SIZE) => {}
                _ => layout.buffer = Some(self.size_as(part)?),
            }
        }
        if layout.buffer.is_none() && matches!(layout.end, TextEnd::Buffer) {
            return Err(self.xml.error(holder, "nothing says where the string ends"));
        }
        Ok(layout)
    }
}
