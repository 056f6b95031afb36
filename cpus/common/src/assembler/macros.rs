//! The body of an assembler macro or `REPT` block, and its expansion into lines.

use std::collections::{HashMap, HashSet};

use super::limits::{Budget, MAX_STATEMENT_LENGTH};
use super::line::{Fields, Line, outside_strings, without_comment};
use super::token::{is_symbol_name, quoted, word_length};

/// A macro's definition. All names are in upper case.
pub struct Macro {
    parameters: Vec<String>,
    /// The labels named by `LOCAL`, which are different in each expansion.
    locals: Vec<String>,
    body: Vec<Line>,
}

/// Returns the index of the `ENDM` that closes the block whose body `lines` start with.
pub fn find_endm(lines: &[Line]) -> Option<usize> {
    let mut inner_blocks = 0;
    for (index, line) in lines.iter().enumerate() {
        match Fields::parse(line).operation.as_str() {
            "MACRO" | "REPT" => inner_blocks += 1,
            "ENDM" if inner_blocks == 0 => return Some(index),
            "ENDM" => inner_blocks -= 1,
            _ => {}
        }
    }
    None
}

impl Macro {
    /// Reads a definition. `lines` may open with `LOCAL` statements, among blank lines.
    pub fn new(parameters: &[&str], lines: &[Line]) -> Result<Self, String> {
        let mut locals = Vec::new();
        let mut body = lines;
        while let Some((line, rest)) = body.split_first() {
            let fields = Fields::parse(line);
            if fields.label.is_some() || !matches!(fields.operation.as_str(), "" | "LOCAL") {
                break;
            }
            locals.extend(fields.split_operands());
            body = rest;
        }

        let mut names_so_far = HashSet::new();
        for name in parameters.iter().chain(&locals) {
            if !is_symbol_name(name) {
                let name = quoted(name);
                return Err(format!(
                    "{name} cannot be the name of a parameter or local label"
                ));
            }
            if !names_so_far.insert(name.to_ascii_uppercase()) {
                let name = quoted(name);
                return Err(format!(
                    "{name} is named twice among the parameters and local labels"
                ));
            }
        }

        let upper_case =
            |names: &[&str]| names.iter().map(|name| name.to_ascii_uppercase()).collect();
        Ok(Self {
            parameters: upper_case(parameters),
            locals: upper_case(&locals),
            body: body.to_vec(),
        })
    }

    pub fn parameter_count(&self) -> usize {
        self.parameters.len()
    }

    /// Returns the body with `arguments` in place of the parameters. Each local label gets a `?`
    /// and `expansion_number` after its name.
    pub fn expand(
        &self,
        arguments: &[&str],
        expansion_number: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Line>, String> {
        let mut replacements = HashMap::new();
        for (parameter, &argument) in self.parameters.iter().zip(arguments) {
            replacements.insert(parameter.as_str(), argument.to_owned());
        }
        for local in &self.locals {
            replacements.insert(local.as_str(), format!("{local}?{expansion_number}"));
        }
        // Even an expansion with no lines is counted, so that empty repeats cannot run for ever.
        let replacement_bytes = replacements
            .iter()
            .map(|(name, text)| name.len() + text.len())
            .sum();
        budget.spend_line(replacement_bytes)?;

        let mut expansion = Vec::new();
        for line in &self.body {
            let text = substitute(without_comment(&line.text), &replacements)?;
            budget.spend_bytes(text.len().max(line.text.len()) + 1)?;
            expansion.push(Line {
                location: line.location.clone(),
                text,
            });
        }
        Ok(expansion)
    }
}

/// Replaces each whole word of `code` that is outside strings and is a key of `replacements`.
fn substitute(code: &str, replacements: &HashMap<&str, String>) -> Result<String, String> {
    let mut text = String::new();
    let mut copied_until = 0;
    let mut word_end = 0;
    for (offset, _) in outside_strings(code) {
        if offset < word_end {
            continue;
        }
        word_end = offset + word_length(&code[offset..]);
        let word = code[offset..word_end].to_ascii_uppercase();
        if let Some(replacement) = replacements.get(word.as_str()) {
            text += &code[copied_until..offset];
            text += replacement;
            copied_until = word_end;
        }
        if text.len() > MAX_STATEMENT_LENGTH {
            return Err(format!(
                "a statement expands past the limit of {MAX_STATEMENT_LENGTH} characters"
            ));
        }
    }
    Ok(text + &code[copied_until..])
}
