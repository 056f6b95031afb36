//! Finds the parameters and containers that a command's verifier names among a craft's packets.
//!
//! They are found by name, as the packets may come from another dictionary than the commands. Each
//! error here is a reason why no packet could ever satisfy the verifier.
//!
//! In an XTCE dictionary, a *verifier* says what telemetry must show after a command. A *parameter*
//! is a named value in telemetry, and an *argument* is one in a command. A *container* is a sort of
//! packet, or a part of one. The result is the verifier's [`Evidence`], which says what to look for
//! and needs no dictionary.

use flatsat_base::{Error, Result, refuse};

use super::evidence::{Change, Criterion, Evidence};
use super::operand::Operand;
use crate::text::shown;
use crate::xtce::meaning::Meaning;
use crate::xtce::model::{
    Check, Comparand, Comparison, Condition, Encoding, Item, Layout, NumberForm, Reference, Scalar,
    Type,
};
use crate::xtce::numbers::{FloatForm, IntegerForm};
use crate::xtce::{Value, Xtce};

/// So many significant bits of a float of 64 bits survive a calibrator's arithmetic.
const FULL_PRECISION_BITS: u8 = 48;

pub(super) struct Resolver<'a> {
    /// The dictionary of the commands.
    pub xtce: &'a Xtce,
    /// The layout of the command that is verified.
    pub layout: &'a Layout,
    /// The dictionary of the craft's packets, if it sends any.
    pub downlink: Option<&'a Xtce>,
}

impl<'a> Resolver<'a> {
    pub fn evidence(&self, check: &Check) -> Result<Evidence> {
        match check {
            Check::Holds(condition) => {
                let evidence = Evidence::Holds(self.criterion(condition)?);
                if evidence.parameters().is_empty() {
                    refuse!("it names no parameter");
                }
                Ok(evidence)
            }
            Check::Arrives(id) => {
                let name = &self.xtce.containers[*id].name;
                let is_sent = self.downlink.is_some_and(|downlink| {
                    downlink
                        .containers
                        .iter()
                        .any(|container| container.name == *name)
                });
                if !is_sent {
                    refuse!("the craft sends no packet with `{}`", shown(name));
                }
                Ok(Evidence::Arrives(name.clone()))
            }
            Check::Changes { parameter, amount } => {
                self.change(parameter, *amount).map(Evidence::Changes)
            }
        }
    }

    fn change(&self, reference: &Reference, amount: f64) -> Result<Change> {
        let typed = self.operand(reference)?;
        if typed.operand.is_argument || !typed.is_number() {
            refuse!("{} is no parameter that has a number", typed.operand);
        }
        Ok(Change {
            counter_bits: counter_bits(typed.scalar),
            parameter: typed.operand,
            amount,
            // The value from which the change counts is known only in flight.
            baseline: None,
            is_baseline_late: false,
        })
    }

    fn criterion(&self, condition: &Condition) -> Result<Criterion> {
        match condition {
            Condition::All(parts) => self.criteria(parts).map(Criterion::All),
            Condition::Any(parts) => self.criteria(parts).map(Criterion::Any),
            Condition::Compare(comparison) => self.comparison(comparison),
        }
    }

    fn criteria(&self, conditions: &[Condition]) -> Result<Vec<Criterion>> {
        if conditions.is_empty() {
            refuse!("it has a list with no conditions");
        }
        conditions
            .iter()
            .map(|condition| self.criterion(condition))
            .collect()
    }

    /// Refuses a comparison of things that can never be equal, which with `!=` would always hold.
    fn comparison(&self, comparison: &Comparison) -> Result<Criterion> {
        let mut left = self.operand(&comparison.left)?;
        match &comparison.right {
            Comparand::Reference(reference) => {
                let right = self.operand(reference)?;
                let are_comparable =
                    left.is_number() == right.is_number() || left.is_label() || right.is_label();
                if !are_comparable {
                    refuse!("{} cannot be compared with {}", left.operand, right.operand);
                }
                Ok(Criterion::Compare(
                    left.operand,
                    comparison.operator,
                    right.operand,
                ))
            }
            Comparand::Literal { text, .. } => {
                if !left.can_equal(text) {
                    refuse!("{} cannot be compared with `{}`", left.operand, shown(text));
                }
                // A number that is none of an enumeration's labels stands for a code.
                if left.is_label() && left.scalar.meaning.parse(text).is_err() {
                    left.operand.is_calibrated = false;
                }
                Ok(Criterion::CompareWithText(
                    left.operand,
                    comparison.operator,
                    text.clone(),
                ))
            }
        }
    }

    fn operand(&self, reference: &Reference) -> Result<TypedOperand<'a>> {
        let is_argument = reference.parameter.is_none();
        let whole_type = if is_argument {
            self.argument_type(reference)?
        } else {
            self.parameter_type(&reference.name)?
        };
        let mut operand = Operand {
            name: reference.name.clone(),
            members: reference.members.clone(),
            is_calibrated: reference.is_calibrated,
            is_argument,
            argument_value: None,
            precision_bits: FULL_PRECISION_BITS,
        };
        let member_type = whole_type.member_type(reference.members.iter().map(String::as_str));
        let Some(scalar) = member_type.and_then(Type::as_scalar) else {
            refuse!("{operand} is not a single value")
        };
        // An argument that is not in the command's packet need not have an encoding.
        if !is_argument {
            let encoding = scalar
                .encoding
                .as_ref()
                .map_err(Error::with_locations_in_messages)?;
            operand.precision_bits = precision_bits(encoding);
        }
        Ok(TypedOperand { operand, scalar })
    }

    fn parameter_type(&self, name: &str) -> Result<&'a Type> {
        if let Some(downlink) = self.downlink
            && let Some(parameter) = downlink
                .parameters
                .iter()
                .find(|parameter| parameter.is_sent && parameter.name == name)
        {
            return parameter
                .value_type
                .as_deref()
                .map_err(Error::with_locations_in_messages);
        }
        refuse!("no packet carries `{}`", shown(name))
    }

    fn argument_type(&self, reference: &Reference) -> Result<&'a Type> {
        let Some(argument) = self.layout.argument(&reference.name) else {
            refuse!(
                "`{}` is neither a parameter nor an argument",
                shown(&reference.name)
            )
        };
        // The members of an aggregate get their values only when the aggregate is encoded.
        let mut items = self.layout.entries.iter().map(|entry| &entry.item);
        let is_in_packet =
            items.any(|item| matches!(item, Item::Argument { name, .. } if *name == argument.name));
        if !reference.members.is_empty() && !is_in_packet {
            refuse!(
                "the aggregate `{}` is not in the command's packet",
                shown(&argument.name)
            );
        }
        Ok(&argument.value_type)
    }
}

/// An operand, with the type that its dictionary gives it.
struct TypedOperand<'a> {
    operand: Operand,
    scalar: &'a Scalar,
}

impl TypedOperand<'_> {
    fn is_number(&self) -> bool {
        if !self.operand.is_calibrated
            && let Ok(encoding) = &self.scalar.encoding
        {
            return matches!(encoding, Encoding::Number(_));
        }
        matches!(
            self.scalar.meaning,
            Meaning::Integer { .. } | Meaning::Float | Meaning::Time(_) | Meaning::Boolean(_)
        )
    }

    fn is_label(&self) -> bool {
        self.operand.is_calibrated && matches!(self.scalar.meaning, Meaning::Enumerated(_))
    }

    /// Whether the operand can have the value that the dictionary writes as `literal`.
    fn can_equal(&self, literal: &str) -> bool {
        if Value::parse_number(literal).is_some() {
            return true;
        }
        let meaning = &self.scalar.meaning;
        if self.operand.is_calibrated
            && matches!(meaning, Meaning::Enumerated(_) | Meaning::Boolean(_))
        {
            meaning.parse(literal).is_ok()
        } else {
            !self.is_number()
        }
    }
}

/// The size of an unsigned integer that has no calibrator, and so may be a counter that wraps.
fn counter_bits(scalar: &Scalar) -> Option<u32> {
    let encoding = scalar.number_encoding()?;
    let is_unsigned = encoding.form == NumberForm::Integer(IntegerForm::Unsigned);
    if is_unsigned && encoding.calibrators.is_empty() {
        Some(encoding.bits)
    } else {
        None
    }
}

/// The significant bits of a value that has this encoding.
fn precision_bits(encoding: &Encoding) -> u8 {
    let Encoding::Number(encoding) = encoding else {
        return FULL_PRECISION_BITS;
    };
    match (encoding.form, encoding.bits) {
        (NumberForm::Float(FloatForm::Ieee754), 16) => 11,
        (NumberForm::Float(FloatForm::Ieee754), 32) => 24,
        // These are one fewer than the 23 or 39 bits that a mantissa has besides its sign.
        (NumberForm::Float(FloatForm::Mil1750a), 32) => 22,
        (NumberForm::Float(FloatForm::Mil1750a), _) => 38,
        _ => FULL_PRECISION_BITS,
    }
}
