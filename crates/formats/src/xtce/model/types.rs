//! The parameters of an XTCE dictionary, and the types that parameters and arguments have.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *parameter*
//! is a named value in telemetry, and an *argument* is one in a command. A field's bits give its
//! *raw* value, which a formula (a *calibrator*) or a list of labels turns into its *engineering*
//! value. A *container* lists the *entries*, or fields, of a packet.

use std::sync::Arc;

use flatsat_base::{Error, Result};

use super::{Contextual, Encoding, Interval, NumberEncoding, NumberForm, Size};
use crate::xtce::alarm::Alarm;
use crate::xtce::bits::ByteOrder;
use crate::xtce::meaning::Meaning;
use crate::xtce::value::{Field, Value};

/// The index of a parameter in [`Xtce::parameters`](crate::xtce::Xtce::parameters).
pub type ParameterId = usize;

/// A named value that telemetry can carry.
pub struct Parameter {
    /// Its name, or its whole path if another parameter has the same name.
    pub name: String,
    /// The dictionary's description of it.
    pub help: String,
    /// Its type, or what is wrong with the definition of that type.
    pub value_type: Result<Arc<Type>>,
    /// Its value before any packet has brought one, as the dictionary writes it.
    pub(crate) initial_value: Option<String>,
    /// Whether a size, a condition or a calibrator refers to it, so that a decoder must remember
    /// its value.
    pub(crate) is_referenced: bool,
    /// Whether some container of telemetry holds it.
    pub is_sent: bool,
}

impl Parameter {
    /// Its own initial value, or else that of its type.
    pub(crate) fn default_value(&self) -> Option<&str> {
        match &self.initial_value {
            Some(value) => Some(value),
            None => self.value_type.as_ref().ok()?.initial_value.as_deref(),
        }
    }
}

/// The type of a parameter, an argument or a member.
pub struct Type {
    /// Whether it is one value or several.
    pub shape: Shape,
    /// The unit of its engineering values. It is empty if there is none.
    pub unit: String,
    /// The default value, as the dictionary writes it.
    pub(crate) initial_value: Option<String>,
    /// A value must lie in one of these, if there are any.
    pub(crate) valid_ranges: Vec<Interval>,
    /// Whether the valid ranges apply to raw values, and not to engineering values.
    pub(crate) valid_ranges_are_raw: bool,
    /// Its alarms, each with the condition under which it applies, or what is wrong with them.
    pub(crate) alarms: Option<Result<Vec<Contextual<Alarm>>>>,
}

/// How a type is made up.
pub enum Shape {
    /// A single value.
    Scalar(Scalar),
    /// Any number of values of one type.
    Array(Array),
    /// Named members, each with a type of its own, as in a C struct.
    Aggregate(Vec<Member>),
}

/// The bits and the meaning of a single value.
pub struct Scalar {
    /// A type that has no usable encoding cannot be in a packet, but can still be referred to.
    pub(crate) encoding: Result<Encoding>,
    pub(crate) meaning: Meaning,
}

/// The items and the dimensions of an array.
pub struct Array {
    pub(crate) item_type: Arc<Type>,
    /// The size of each dimension, the outermost first. In XTCE 1.1 the entry has them instead.
    pub(crate) sizes: Vec<Size>,
}

/// A member of an aggregate, or an argument of a command.
#[derive(Clone)]
pub struct Member {
    /// Its name within the aggregate or the command.
    pub name: String,
    pub(crate) help: String,
    /// Its type.
    pub value_type: Arc<Type>,
    pub(crate) initial_value: Option<String>,
}

impl Member {
    /// Its own initial value, or else that of its type.
    pub(crate) fn default_value(&self) -> Option<&str> {
        self.initial_value
            .as_deref()
            .or(self.value_type.initial_value.as_deref())
    }
}

impl Scalar {
    pub(crate) fn encoding(&self) -> Result<&Encoding> {
        self.encoding.as_ref().map_err(Error::clone)
    }

    /// The encoding, if it is that of a number.
    #[inline]
    pub(crate) fn number_encoding(&self) -> Option<&NumberEncoding> {
        match &self.encoding {
            Ok(Encoding::Number(encoding)) => Some(encoding),
            _ => None,
        }
    }
}

impl Array {
    /// The sizes that the array's entry gives, or if it gives none the array's own.
    pub(crate) fn sizes_for<'a>(&'a self, entry_sizes: &'a [Size]) -> &'a [Size] {
        if entry_sizes.is_empty() {
            &self.sizes
        } else {
            entry_sizes
        }
    }
}

impl Type {
    /// Whether its engineering values are whole numbers. It is `None` if they are no numbers at
    /// all.
    pub fn is_whole(&self) -> Option<bool> {
        let scalar = self.as_scalar()?;
        match scalar.meaning {
            Meaning::Integer { .. } => Some(scalar.number_encoding().is_some_and(|encoding| {
                matches!(encoding.form, NumberForm::Integer(_)) && encoding.calibrators.is_empty()
            })),
            Meaning::Boolean(_) => Some(true),
            Meaning::Float | Meaning::Time(_) => Some(false),
            Meaning::Enumerated(_) | Meaning::Text { .. } | Meaning::Binary => None,
        }
    }

    #[inline]
    pub(crate) fn as_scalar(&self) -> Option<&Scalar> {
        match &self.shape {
            Shape::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// The number of bits that a scalar takes, if that is always the same.
    pub(crate) fn fixed_bits(&self) -> Option<i64> {
        let size = match self.as_scalar()?.encoding.as_ref().ok()? {
            Encoding::Number(encoding) => return Some(encoding.bits.into()),
            Encoding::Text(encoding) => encoding.buffer_bits.as_ref()?,
            Encoding::Binary(size) => size,
        };
        match size {
            Size::Fixed(bits) => Some(*bits),
            _ => None,
        }
    }

    /// The byte order of its last field. A field that is not a number counts as big-endian.
    pub(crate) fn last_byte_order(&self) -> ByteOrder {
        let order = match &self.shape {
            Shape::Scalar(scalar) => scalar.number_encoding().map(|encoding| encoding.byte_order),
            Shape::Array(array) => Some(array.item_type.last_byte_order()),
            Shape::Aggregate(members) => {
                members.last().map(|last| last.value_type.last_byte_order())
            }
        };
        order.unwrap_or(ByteOrder::BigEndian)
    }

    /// The type of the member, or the member's member, that `path` names.
    pub(crate) fn member_type<'a>(&self, path: impl IntoIterator<Item = &'a str>) -> Option<&Self> {
        let mut found = self;
        for name in path {
            let Shape::Aggregate(members) = &found.shape else {
                return None;
            };
            found = &members
                .iter()
                .find(|member| member.name == name)?
                .value_type;
        }
        Some(found)
    }

    /// Whether a field lies in a valid range.
    #[inline]
    pub(crate) fn is_valid(&self, field: &Field) -> bool {
        if self.valid_ranges_are_raw {
            self.is_in_valid_range(field.raw())
        } else {
            self.is_in_valid_range(&field.value)
        }
    }

    /// Whether a value lies in a valid range. A value that is no number always does.
    #[inline]
    pub(crate) fn is_in_valid_range(&self, value: &Value) -> bool {
        if self.valid_ranges.is_empty() {
            return true;
        }
        let Some(number) = value.number() else {
            return true;
        };
        self.valid_ranges.iter().any(|range| range.contains(number))
    }
}
