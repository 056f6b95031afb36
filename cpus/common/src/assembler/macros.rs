//! The bodies of macros and `REPT` blocks, and their expansion.

use std::collections::HashMap;

use super::limits::{Budget, STATEMENT_LENGTH};
use super::line::{Fields, Line, unquoted, without_comment};
use super::token::{is_symbol_name, quoted, word_length};

pub struct Macro {
    parameters: Vec<String>,
    locals: Vec<String>,
    body: Vec<Line>,
}

/// How many of `lines` come before the `ENDM` that closes the block they are in.
pub fn body_length(lines: &[Line]) -> Option<usize> {
    let mut depth = 1;
    lines.iter().position(|line| {
        match Fields::of(line).operation.as_str() {
            "MACRO" | "REPT" => depth += 1,
            "ENDM" => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

impl Macro {
    /// `lines` may open with `LOCAL` statements.
    pub fn new(parameters: &[&str], lines: &[Line]) -> Result<Self, String> {
        let is_heading =
            |fields: &Fields| fields.label.is_none() && ["", "LOCAL"].contains(&&*fields.operation);
        let heading: Vec<_> = lines
            .iter()
            .map(Fields::of)
            .take_while(is_heading)
            .collect();
        let locals: Vec<_> = heading.iter().flat_map(Fields::list).collect();
        let mut seen = std::collections::HashSet::new();
        for name in parameters.iter().chain(&locals) {
            if !is_symbol_name(name) {
                return Err(format!(
                    "{} cannot be the name of a parameter or local label",
                    quoted(name)
                ));
            }
            if !seen.insert(name.to_ascii_uppercase()) {
                return Err(format!(
                    "{} is named twice among the parameters and local labels",
                    quoted(name)
                ));
            }
        }
        let upper = |names: &[&str]| names.iter().map(|name| name.to_ascii_uppercase()).collect();
        Ok(Self {
            parameters: upper(parameters),
            locals: upper(&locals),
            body: lines[heading.len()..].to_vec(),
        })
    }

    pub fn parameter_count(&self) -> usize {
        self.parameters.len()
    }

    /// The body with `arguments` in place, and with `?serial` after each local name.
    pub fn expand(
        &self,
        arguments: &[&str],
        serial: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Line>, String> {
        let arguments = self
            .parameters
            .iter()
            .zip(arguments)
            .map(|(name, &text)| (name.as_str(), text.to_owned()));
        let locals = self
            .locals
            .iter()
            .map(|name| (name.as_str(), format!("{name}?{serial}")));
        let replacements: HashMap<_, _> = arguments.chain(locals).collect();
        budget.spend(
            1,
            replacements
                .iter()
                .map(|(name, text)| name.len() + text.len())
                .sum(),
        )?;
        let expand = |line: &Line| {
            let text = substitute(without_comment(&line.text), &replacements)?;
            budget.spend(0, text.len().max(line.text.len()) + 1)?;
            Ok(Line {
                location: line.location.clone(),
                text,
            })
        };
        self.body.iter().map(expand).collect()
    }
}

/// Replaces whole words outside strings.
fn substitute(code: &str, replacements: &HashMap<&str, String>) -> Result<String, String> {
    let mut text = String::new();
    let mut copied = 0;
    let mut word_end = 0;
    for (at, _) in unquoted(code) {
        if at < word_end {
            continue;
        }
        word_end = at + word_length(&code[at..]);
        if let Some(replacement) =
            replacements.get(code[at..word_end].to_ascii_uppercase().as_str())
        {
            text.extend([&code[copied..at], replacement]);
            copied = word_end;
        }
        if text.len() > STATEMENT_LENGTH {
            return Err(format!(
                "a statement expands past the limit of {STATEMENT_LENGTH} characters"
            ));
        }
    }
    Ok(text + &code[copied..])
}
