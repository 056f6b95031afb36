//! The body of an assembler macro or `REPT` block, and its expansion into lines.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::limits::{Budget, check_expanded_length};
use super::line::Line;
use super::token::{is_symbol_name, quoted, upper_case, words};

/// A macro's definition.
pub struct Macro {
    /// There is no count for a macro of as1750's, which takes any number of arguments.
    parameter_count: Option<usize>,
    /// The labels named by `LOCAL`, in upper case, which are different in each expansion.
    locals: Vec<String>,
    /// The total length of the names of the parameters and local labels.
    name_bytes: usize,
    body: Vec<BodyLine>,
}

/// A line of a macro's body.
struct BodyLine {
    /// The line without its comment.
    code: Arc<Line>,
    length_with_comment: usize,
    placeholders: Vec<Placeholder>,
}

/// A word that is the name of a parameter or a local label.
struct Placeholder {
    /// Where the word is in its line.
    range: Range<usize>,
    /// The position of the name among the parameters, which the local labels follow.
    name_index: usize,
}

/// Returns the index of the line that closes the block whose body `lines` start with. That line's
/// operation is `end`, which is `ENDM` or `ENDWHILE`.
pub fn find_end(lines: &[Arc<Line>], end: &str) -> Option<usize> {
    let mut inner_blocks = 0;
    for (index, line) in lines.iter().enumerate() {
        let operation = line.fields().operation;
        if end_of_block(operation) == Some(end) {
            inner_blocks += 1;
        } else if operation == end {
            if inner_blocks == 0 {
                return Some(index);
            }
            inner_blocks -= 1;
        }
    }
    None
}

/// Returns the directive that closes the block that `operation` opens, if it opens one.
pub fn end_of_block(operation: &str) -> Option<&'static str> {
    match operation {
        "MACRO" | "REPT" => Some("ENDM"),
        "WHILE" => Some("ENDWHILE"),
        _ => None,
    }
}

impl Macro {
    /// Reads a definition. `lines` may open with `LOCAL` statements, among blank lines.
    pub fn new(parameters: &[&str], lines: &[Arc<Line>]) -> Result<Self, String> {
        let mut locals = Vec::new();
        let mut body = lines;
        while let Some((line, rest)) = body.split_first() {
            let fields = line.fields();
            if fields.label.is_some() || !matches!(fields.operation, "" | "LOCAL") {
                break;
            }
            locals.extend(fields.split_operands());
            body = rest;
        }

        let mut name_indices = BTreeMap::new();
        for (index, name) in parameters.iter().chain(&locals).enumerate() {
            if !is_symbol_name(name) {
                let name = quoted(name);
                return Err(format!(
                    "{name} cannot be the name of a parameter or local label"
                ));
            }
            if name_indices
                .insert(name.to_ascii_uppercase(), index)
                .is_some()
            {
                let name = quoted(name);
                return Err(format!(
                    "{name} is named twice among the parameters and local labels"
                ));
            }
        }

        Ok(Self {
            parameter_count: Some(parameters.len()),
            locals: locals
                .iter()
                .map(|name| name.to_ascii_uppercase())
                .collect(),
            name_bytes: name_indices.keys().map(String::len).sum(),
            body: body
                .iter()
                .map(|line| BodyLine::new(line, &name_indices))
                .collect(),
        })
    }

    /// Reads a definition in the form of as1750, whose lines name the arguments by number.
    pub fn with_numbered_arguments(lines: &[Arc<Line>]) -> Result<Self, String> {
        let mut definition = Self::new(&[], lines)?;
        definition.parameter_count = None;
        Ok(definition)
    }

    pub fn parameter_count(&self) -> Option<usize> {
        self.parameter_count
    }

    /// Returns the body with `arguments` in place of the parameters. Each local label gets a `?`
    /// and `expansion_number` after its name.
    pub fn expand(
        &self,
        arguments: &[&str],
        expansion_number: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Arc<Line>>, String> {
        let numbered = |local: &String| format!("{local}?{expansion_number}");
        let local_labels: Vec<String> = self.locals.iter().map(numbered).collect();
        let mut replacements = arguments[..self.parameter_count.unwrap_or(0)].to_vec();
        replacements.extend(local_labels.iter().map(String::as_str));
        // Even an expansion with no lines is counted, so that empty repeats cannot run for ever.
        let replacement_bytes: usize = replacements.iter().map(|text| text.len()).sum();
        budget.spend_line(self.name_bytes + replacement_bytes)?;

        let mut expansion = Vec::with_capacity(self.body.len());
        for body_line in &self.body {
            let line = body_line.substitute(&replacements)?;
            budget.spend_bytes(line.text().len().max(body_line.length_with_comment) + 1)?;
            expansion.push(line);
        }
        Ok(expansion)
    }
}

impl BodyLine {
    fn new(line: &Arc<Line>, name_indices: &BTreeMap<String, usize>) -> Self {
        let has_comment = line.code().len() < line.text().len();
        let code = if has_comment {
            line.with_text(line.code().into())
        } else {
            line.clone()
        };
        Self {
            code,
            length_with_comment: line.text().len(),
            placeholders: find_placeholders(line, name_indices),
        }
    }

    /// Returns the line with each placeholder replaced by the text for its name.
    fn substitute(&self, replacements: &[&str]) -> Result<Arc<Line>, String> {
        if self.placeholders.is_empty() {
            return Ok(self.code.clone());
        }
        let code = self.code.text();
        let mut text = String::with_capacity(code.len());
        let mut copied_until = 0;
        for placeholder in &self.placeholders {
            text += &code[copied_until..placeholder.range.start];
            text += replacements[placeholder.name_index];
            copied_until = placeholder.range.end;
            check_expanded_length(&text)?;
        }
        text += &code[copied_until..];
        Ok(self.code.with_text(text))
    }
}

/// Finds each whole word of a line's code that is outside strings and is a key of `name_indices`.
fn find_placeholders(line: &Line, name_indices: &BTreeMap<String, usize>) -> Vec<Placeholder> {
    let mut placeholders = Vec::new();
    let code = line.code();
    for range in words(code, line.dialect) {
        if let Some(&name_index) = name_indices.get(&*upper_case(&code[range.clone()])) {
            placeholders.push(Placeholder { range, name_index });
        }
    }
    placeholders
}
