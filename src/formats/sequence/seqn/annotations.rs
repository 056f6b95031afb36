//! The SeqN lines that are no steps: declarations, metadata and models.

use super::values::{name, scalar, string};
use crate::error::refuse;
use crate::formats::sequence::draft::Draft;
use crate::formats::sequence::parameter::Parameter;
use crate::formats::sequence::scanner::Scanner;
use crate::formats::sequence::{Argument, VARIABLE_TYPES};
use crate::formats::text::shown;
use crate::{Error, Result};

fn declare(variable: Parameter, is_parameter: bool, draft: &mut Draft) {
    draft.sequence.variables.insert(variable.name.clone());
    draft.sequence.parameters.extend(is_parameter.then_some(variable));
}

/// The names after `@LOCALS` or `@INPUT_PARAMS`, each of which may have a JSON object.
pub fn variable_list(scanner: &mut Scanner, are_parameters: bool, draft: &mut Draft) -> Result<()> {
    loop {
        let name = name(scanner, "a variable's name")?.to_owned();
        declare(Parameter { name, ..Parameter::default() }, are_parameters, draft);
        if scanner.peek() == Some('{') {
            scanner.skip_json()?;
        }
        if scanner.peek().is_none() {
            return Ok(());
        }
    }
}

/// One line of a declaration block: `name [TYPE [enum] ["ranges" ["values"]]]`.
pub fn declaration(scanner: &mut Scanner, is_parameter: bool, draft: &mut Draft) -> Result<()> {
    let mut variable = Parameter { name: name(scanner, "a variable's name")?.to_owned(), ..Parameter::default() };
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
    let mut text =
        || if scanner.peek().is_some() { string(scanner).map(|it| it.to_string()) } else { Ok(String::new()) };
    variable.ranges = text()?;
    variable.values = text()?.split(',').map(str::trim).filter(|value| !value.is_empty()).map(Into::into).collect();
    declare(variable, is_parameter, draft);
    Ok(())
}

/// `"key" json-value`
pub fn metadata(scanner: &mut Scanner, draft: &mut Draft) -> Result<()> {
    string(scanner)?;
    match scanner.peek() {
        Some('{' | '[') => scanner.skip_json(),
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

pub fn engine(scanner: &mut Scanner, draft: &mut Draft) -> Result<()> {
    match scalar(scanner, draft)? {
        Argument::Number(_) | Argument::Hex(_) => Ok(()),
        other => refuse!("expected an engine's number, found `{}`", shown(&other.to_string())),
    }
}

fn literal(scanner: &mut Scanner, draft: &mut Draft) -> Result<()> {
    match scalar(scanner, draft)? {
        Argument::Variable(word) => refuse!("put the text `{}` in double quotes", shown(&word)),
        _ => Ok(()),
    }
}
