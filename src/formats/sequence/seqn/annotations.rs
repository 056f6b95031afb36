//! The SeqN lines that are checked but change nothing on board: declarations, metadata and models.

use super::values::{name, scalar, string};
use crate::error::refuse;
use crate::formats::sequence::draft::Draft;
use crate::formats::sequence::scanner::Scanner;
use crate::formats::sequence::{Argument, VARIABLE_TYPES};
use crate::formats::text::shown;
use crate::{Error, Result};

/// The names after `@LOCALS` or `@INPUT_PARAMS`, each of which may have a JSON object.
pub fn variable_list(scanner: &mut Scanner, draft: &mut Draft) -> Result<()> {
    loop {
        draft.sequence.variables.insert(name(scanner, "a variable's name")?.to_owned());
        if scanner.peek() == Some('{') {
            scanner.skip_json()?;
        }
        if scanner.peek().is_none() {
            return Ok(());
        }
    }
}

/// One line of a declaration block: `name [TYPE [enum] ["ranges" ["values"]]]`.
pub fn declaration(scanner: &mut Scanner, draft: &mut Draft) -> Result<()> {
    draft.sequence.variables.insert(name(scanner, "a variable's name")?.to_owned());
    if scanner.peek().is_none() {
        return Ok(());
    }
    let kind = name(scanner, "a variable's type")?;
    if !VARIABLE_TYPES.iter().any(|known| known.eq_ignore_ascii_case(kind)) {
        return Err(Error::unknown("variable type", kind, VARIABLE_TYPES));
    }
    if scanner.peek().is_some_and(|next| next != '"') {
        name(scanner, "an enum's name")?;
    }
    for _ranges_then_values in 0..2 {
        if scanner.peek().is_some() {
            string(scanner)?;
        }
    }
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
