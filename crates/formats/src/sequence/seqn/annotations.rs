//! The SeqN lines that are no steps: declarations, metadata and models.

use super::values::{name, scalar, string};
use crate::sequence::draft::Draft;
use crate::sequence::parameter::{Parameter, listed_values};
use crate::sequence::scanner::Scanner;
use crate::sequence::{Argument, Kind, StartOptions, Step, VARIABLE_TYPES};
use crate::text::shown;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};

fn declare(variable: Parameter, is_parameter: bool, draft: &mut Draft) {
    draft.sequence.variables.insert(variable.name.clone());
    draft
        .sequence
        .parameters
        .extend(is_parameter.then_some(variable));
}

/// The names after `@LOCALS` or `@INPUT_PARAMS`, each of which may have a JSON object.
pub fn variable_list(scanner: &mut Scanner, are_parameters: bool, draft: &mut Draft) -> Result<()> {
    loop {
        let name = name(scanner, "a variable's name")?.to_owned();
        let limits = if scanner.peek() == Some('{') {
            scanner.json()?
        } else {
            "{}"
        };
        declare(Parameter::from_json(name, limits)?, are_parameters, draft);
        if scanner.peek().is_none() {
            return Ok(());
        }
    }
}

/// One line of a declaration block: `name [TYPE [enum] ["ranges" ["values"]]]`.
pub fn declaration(scanner: &mut Scanner, is_parameter: bool, draft: &mut Draft) -> Result<()> {
    let mut variable = Parameter {
        name: name(scanner, "a variable's name")?.to_owned(),
        ..Parameter::default()
    };
    if scanner.peek().is_some() {
        let kind = name(scanner, "a variable's type")?;
        variable.kind = kind.to_ascii_uppercase();
        if !VARIABLE_TYPES.contains(&&*variable.kind) {
            return Err(Error::unknown("variable type", kind, VARIABLE_TYPES));
        }
    }
    if scanner.peek().is_some_and(|next| next != '"') {
        name(scanner, "an enum's name")?;
    }
    let mut text = || {
        if scanner.peek().is_some() {
            string(scanner).map(|it| it.to_string())
        } else {
            Ok(String::new())
        }
    };
    variable.ranges = text()?;
    variable.values = listed_values(&text()?);
    declare(variable, is_parameter, draft);
    Ok(())
}

/// `"key" json-value`, of the sequence or else of a step.
pub fn metadata(scanner: &mut Scanner, is_of_sequence: bool, draft: &mut Draft) -> Result<()> {
    if string(scanner)? == "lgo" && is_of_sequence {
        let Argument::Boolean(starts) = scalar(scanner, draft)? else {
            refuse!("\"lgo\" is true or false")
        };
        draft.sequence.starts_when_loaded |= starts;
        return Ok(());
    }
    match scanner.peek() {
        Some('{' | '[') => scanner.json().map(drop),
        _ if scanner.clone().word() == "null" => name(scanner, "null").map(drop),
        _ => literal(scanner, draft),
    }
}

/// `"variable" value "offset"`
pub fn model(scanner: &mut Scanner, draft: &mut Draft) -> Result<()> {
    string(scanner)?;
    literal(scanner, draft)?;
    string(scanner).map(drop)
}

/// The options of the last step, unless that was refused.
fn start_options(draft: &mut Draft) -> Option<&mut StartOptions> {
    match draft.sequence.steps.last_mut() {
        Some(Step {
            kind: Kind::Activate(options) | Kind::Load(options),
            ..
        }) => Some(options),
        _ => None,
    }
}

pub fn engine(scanner: &mut Scanner, draft: &mut Draft) -> Result<()> {
    let given = scalar(scanner, draft)?;
    let number = match &given {
        Argument::Number(number) => number.as_i64(),
        Argument::Hex(number) => i64::try_from(*number).ok(),
        _ => None,
    };
    let Some(number) = number else {
        refuse!(
            "expected an engine's number, found `{}`",
            shown(&given.to_string())
        )
    };
    if start_options(draft).is_some_and(|options| options.engine.replace(number).is_some()) {
        refuse!("the step already has an @ENGINE");
    }
    Ok(())
}

pub fn epoch(scanner: &mut Scanner, draft: &mut Draft) -> Result<()> {
    let name = draft.word(&string(scanner)?);
    if !name.is_empty()
        && start_options(draft).is_some_and(|options| options.epoch.replace(name).is_some())
    {
        refuse!("the step already has an @EPOCH");
    }
    Ok(())
}

fn literal(scanner: &mut Scanner, draft: &mut Draft) -> Result<()> {
    match scalar(scanner, draft)? {
        Argument::Variable(word) => refuse!("put the text `{}` in double quotes", shown(&word)),
        _ => Ok(()),
    }
}
