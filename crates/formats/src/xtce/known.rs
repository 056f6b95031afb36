//! Evaluates the references, conditions and sizes of an XTCE dictionary, from the values that are
//! known at one point of reading or writing a packet.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A *parameter*
//! is a named value in telemetry, and an *argument* is one in a command. An *aggregate* is a
//! struct. An *entry* is one field of a packet's layout, and a *container* is a list of entries. A
//! *context* is the condition under which one of several calibrators or alarms applies.

use std::ops::Range;

use super::Xtce;
use super::model::{
    Comparand, Comparison, Condition, Contextual, Entry, Location, Parameter, Reference, Size,
};
use super::value::{Field, Value};

/// The values on which sizes and conditions may depend.
///
/// Its methods fail with a plain message, as the fault lies with the packet or the command, and not
/// on a line of the dictionary.
#[derive(Default)]
pub struct KnownValues<'dict> {
    /// For each parameter id, its latest value. It is kept only if a size, a condition or a
    /// calibrator uses that parameter.
    pub parameters: Vec<Option<Field<'dict>>>,
    /// A command's arguments, and the earlier members of any aggregate that is being read or
    /// written, each with its name. If two have the same name, the later one is used.
    pub locals: Vec<(&'dict str, Field<'dict>)>,
}

impl<'dict> KnownValues<'dict> {
    /// The values before any packet has come, which are the parameters' initial values.
    pub fn initial(xtce: &'dict Xtce) -> Self {
        Self {
            parameters: xtce.parameters.iter().map(initial_field).collect(),
            locals: Vec::new(),
        }
    }

    pub fn local(&self, name: &str) -> Option<&Field<'dict>> {
        let (_, field) = self
            .locals
            .iter()
            .rfind(|(local_name, _)| *local_name == name)?;
        Some(field)
    }

    pub fn get(&self, reference: &Reference) -> Option<&Value<'dict>> {
        let of_parameter = reference
            .parameter
            .and_then(|id| self.parameters.get(id)?.as_ref());
        let whole = of_parameter.or_else(|| self.local(&reference.name))?;
        let field = whole.nested_member(&reference.members)?;
        if reference.is_calibrated {
            Some(&field.value)
        } else {
            Some(field.raw())
        }
    }

    pub fn holds(&self, condition: &Condition) -> bool {
        match condition {
            Condition::All(parts) => parts.iter().all(|part| self.holds(part)),
            Condition::Any(parts) => parts.iter().any(|part| self.holds(part)),
            Condition::Compare(comparison) => self.comparison_holds(comparison),
        }
    }

    /// A comparison with something that has no value yet does not hold.
    fn comparison_holds(&self, comparison: &Comparison) -> bool {
        let Some(left) = self.get(&comparison.left) else {
            return false;
        };
        let ordering = match &comparison.right {
            Comparand::Literal { text, number } => left.compare_with_literal(text, number.as_ref()),
            Comparand::Reference(reference) => {
                self.get(reference).and_then(|right| left.compare(right))
            }
        };
        ordering.is_some_and(|ordering| comparison.operator.holds_for(ordering))
    }

    /// Whether an entry is in the packet. One that has no condition always is.
    #[inline]
    pub fn includes(&self, entry: &Entry) -> bool {
        entry
            .condition
            .as_ref()
            .is_none_or(|condition| self.holds(condition))
    }

    /// The first alternative that has no context, or whose context holds.
    pub fn choose<'a, T>(&self, alternatives: &'a [Contextual<T>]) -> Option<&'a T> {
        let applies = |alternative: &&Contextual<T>| {
            alternative
                .context
                .as_ref()
                .is_none_or(|context| self.holds(context))
        };
        Some(&alternatives.iter().find(applies)?.value)
    }

    /// Evaluates a size that cannot be negative.
    pub fn count(&self, size: &Size) -> Result<usize, String> {
        let size = self.signed_size(size)?;
        usize::try_from(size).map_err(|_| format!("a size comes out as {size}"))
    }

    /// The position of the bit at which an entry starts, within the bits of its `container`.
    pub fn locate(
        &self,
        location: &Location,
        previous_entry_end: usize,
        container: Range<usize>,
    ) -> Result<usize, String> {
        let offset = self.signed_size(&location.offset_bits)?;
        let position = location
            .origin
            .locate(offset, previous_entry_end, container);
        position.ok_or_else(|| "an entry lies before the start".into())
    }

    fn signed_size(&self, size: &Size) -> Result<i64, String> {
        match size {
            Size::Fixed(size) => Ok(*size),
            Size::Dynamic {
                source,
                slope,
                intercept,
            } => match self.get(source).and_then(Value::number) {
                Some(number) => Ok((slope * number + intercept) as i64),
                None => Err(format!(
                    "a size depends on `{}`, which has no number yet",
                    source.name
                )),
            },
            Size::Lookup(choices) => {
                match choices.iter().find(|(condition, _)| self.holds(condition)) {
                    Some((_, size)) => Ok(*size),
                    None => Err("none of a field's listed sizes applies".into()),
                }
            }
        }
    }
}

fn initial_field(parameter: &Parameter) -> Option<Field<'_>> {
    if !parameter.is_referenced {
        return None;
    }
    let scalar = parameter.value_type.as_ref().ok()?.as_scalar()?;
    scalar.meaning.parse(parameter.default_value()?).ok()
}
