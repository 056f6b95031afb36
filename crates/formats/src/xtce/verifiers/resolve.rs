//! Finding a verifier's parameters and containers in a craft's packets.
//!
//! They are found by name, as the packets may be laid out by another dictionary than the commands.

use super::evidence::{Change, Criterion, Evidence, Operand};
use crate::text::shown;
use crate::xtce::model::{
    Check, Comparand, Condition, Encoding, FloatForm, IntegerForm, Item, Layout, Meaning,
    Reference, Shape,
};
use crate::xtce::{Value, Xtce};
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

/// The significant bits that are left of a float of 64 bits after a calibrator's arithmetic.
const FULL_PRECISION: u8 = 48;

pub struct Resolver<'a> {
    /// The dictionary of the commands.
    pub xtce: &'a Xtce,
    pub layout: &'a Layout,
    pub downlink: Option<&'a Xtce>,
}

/// An operand with what its type says.
struct Resolved<'a> {
    operand: Operand,
    /// An argument that is in no entry may have none.
    encoding: Option<&'a Encoding>,
    meaning: &'a Meaning,
}

impl<'a> Resolver<'a> {
    /// Fails with the reason why no packet could show it.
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
                if !self
                    .downlink
                    .iter()
                    .flat_map(|xtce| &xtce.containers)
                    .any(|container| container.name == *name)
                {
                    refuse!("the craft sends no packet with `{}`", shown(name));
                }
                Ok(Evidence::Arrives(name.clone()))
            }
            Check::Changes(reference, amount) => {
                self.change(reference, *amount).map(Evidence::Changes)
            }
        }
    }

    fn change(&self, reference: &Reference, amount: f64) -> Result<Change> {
        let resolved = self.operand(reference)?;
        if resolved.operand.is_argument || !resolved.is_number() {
            refuse!("{} is no parameter that has a number", resolved.operand);
        }
        let counter_bits = match resolved.encoding {
            Some(Encoding::Integer(numeric, IntegerForm::Unsigned))
                if numeric.calibrators.is_empty() =>
            {
                Some(numeric.bits)
            }
            _ => None,
        };
        Ok(Change {
            parameter: resolved.operand,
            amount,
            counter_bits,
            from: None,
            lacks_start: false,
        })
    }

    fn criterion(&self, condition: &Condition) -> Result<Criterion> {
        let all = |parts: &[Condition]| {
            if parts.is_empty() {
                refuse!("it has a list with no conditions");
            }
            parts.iter().map(|part| self.criterion(part)).collect()
        };
        match condition {
            Condition::All(parts) => all(parts).map(Criterion::All),
            Condition::Any(parts) => all(parts).map(Criterion::Any),
            Condition::Compare(first, orderings, Comparand::Other(second)) => {
                let (first, second) = (self.operand(first)?, self.operand(second)?);
                if first.is_number() != second.is_number()
                    && !first.is_label()
                    && !second.is_label()
                {
                    refuse!(
                        "{} cannot be compared with {}",
                        first.operand,
                        second.operand
                    );
                }
                Ok(Criterion::Compare(
                    first.operand,
                    *orderings,
                    second.operand,
                ))
            }
            Condition::Compare(reference, orderings, Comparand::Literal(text, _)) => {
                let mut resolved = self.operand(reference)?;
                let (is_word, is_number) = (
                    resolved.meaning.read(text).is_ok(),
                    Value::number_in(text).is_some(),
                );
                // With `!=`, a value that it can never have would always hold.
                let is_possible = match resolved.meaning {
                    Meaning::Enumerated(_) | Meaning::Boolean(_)
                        if resolved.operand.is_calibrated =>
                    {
                        is_word || is_number
                    }
                    _ => is_number || !resolved.is_number(),
                };
                if !is_possible {
                    refuse!(
                        "{} cannot be compared with `{}`",
                        resolved.operand,
                        shown(text)
                    );
                }
                // A number that is none of the labels stands for a code.
                if resolved.is_label() && !is_word {
                    resolved.operand.is_calibrated = false;
                }
                Ok(Criterion::CompareWithText(
                    resolved.operand,
                    *orderings,
                    text.clone(),
                ))
            }
        }
    }

    fn operand(&self, reference: &Reference) -> Result<Resolved<'a>> {
        let Reference {
            parameter,
            name,
            members,
            is_calibrated,
        } = reference.clone();
        let whole = if parameter.is_some() {
            let mut parameters = self.downlink.iter().flat_map(|xtce| &xtce.parameters);
            let Some(sent) =
                parameters.find(|parameter| parameter.is_sent && parameter.name == name)
            else {
                refuse!("no packet carries `{}`", shown(&name))
            };
            sent.value_type.as_ref().map_err(Error::cited)?
        } else {
            let Some(argument) = self
                .layout
                .arguments
                .iter()
                .find(|argument| argument.name == name)
            else {
                refuse!("`{}` is neither a parameter nor an argument", shown(&name))
            };
            let is_its_entry =
                |item: &Item| matches!(item, Item::Argument(entered, _) if *entered == name);
            if !members.is_empty()
                && !self
                    .layout
                    .entries
                    .iter()
                    .any(|entry| is_its_entry(&entry.item))
            {
                refuse!(
                    "the aggregate `{}` is not in the command's packet",
                    shown(&name)
                );
            }
            &argument.value_type
        };
        let part = whole
            .member(members.iter().map(String::as_str))
            .map(|part| &part.shape);
        let is_argument = parameter.is_none();
        let mut operand = Operand {
            name,
            members,
            is_calibrated,
            is_argument,
            given: None,
            precision: FULL_PRECISION,
        };
        let Some(Shape::Scalar(encoding, meaning)) = part else {
            refuse!("{operand} is not a single value")
        };
        if !is_argument {
            let encoding = encoding.as_ref().map_err(Error::cited)?;
            operand.precision = precision(encoding);
        }
        Ok(Resolved {
            operand,
            encoding: encoding.as_ref().ok(),
            meaning,
        })
    }
}

impl Resolved<'_> {
    fn is_number(&self) -> bool {
        match self.encoding {
            Some(encoding) if !self.operand.is_calibrated => {
                matches!(encoding, Encoding::Integer(..) | Encoding::Float(..))
            }
            _ => matches!(
                self.meaning,
                Meaning::Integer { .. }
                    | Meaning::Float
                    | Meaning::Time { .. }
                    | Meaning::Boolean(_)
            ),
        }
    }

    fn is_label(&self) -> bool {
        self.operand.is_calibrated && matches!(self.meaning, Meaning::Enumerated(_))
    }
}

/// The significant bits of a value, by IEEE 754 and MIL-STD-1750A.
fn precision(encoding: &Encoding) -> u8 {
    let Encoding::Float(numeric, form) = encoding else {
        return FULL_PRECISION;
    };
    match (form, numeric.bits) {
        (FloatForm::Ieee754, 16) => 11,
        (FloatForm::Ieee754, 32) => 24,
        (FloatForm::Mil1750a, 32) => 22,
        (FloatForm::Mil1750a, _) => 38,
        (FloatForm::Ieee754, _) => FULL_PRECISION,
    }
}
