//! `#define` and its kin, as TASM and Mike Riley's assemblers have them.
//!
//! A *definition* is a name that stands for text. It replaces whole words outside strings, and,
//! unlike in a symbol, letter case matters in its name.

use std::collections::HashMap;
use std::sync::Arc;

use super::Dialect;
use super::limits::{Budget, MAX_MACRO_DEPTH, check_expanded_length};
use super::line::{Fields, Line};
use super::listing::ListingEntry;
use super::pass::Pass;
use super::strings::{outside_strings, split_outside_strings};
use super::token::{is_symbol_name, quoted, word_length, words};

struct Definition {
    /// The name as the `#define` spells it.
    name: String,
    /// The names in `#define NAME(A, B)`.
    parameters: Option<Vec<String>>,
    text: String,
}

/// The definitions that the lines so far have made.
#[derive(Default)]
pub struct Definitions {
    /// The definitions, by their names in upper case.
    by_name: HashMap<String, Definition>,
    /// The key of the definition that `#defcont` adds to.
    latest: String,
}

impl Definitions {
    /// Returns whether `name` is defined, in any letter case.
    pub fn contains(&self, name: &str) -> bool {
        self.by_name.contains_key(&name.to_ascii_uppercase())
    }

    /// Returns the statements that a line stands for, or `None` if it stands for itself.
    pub fn expand(
        &self,
        line: &Arc<Line>,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Arc<Line>>>, String> {
        let operation = line.fields().operation;
        if operation.starts_with('#') || matches!(operation, "INCL" | "INCLUDE") {
            return Ok(None);
        }
        let mut replacer = Replacer {
            definitions: self,
            dialect: line.dialect,
            open: Vec::new(),
            budget,
        };
        let code = replacer.replace(line.code(), 0)?;
        // In TASM, a backslash separates statements.
        let statements: Vec<_> = split_outside_strings(&code, b'\\', line.dialect).collect();
        if statements.len() > 1 {
            let parse = |text: &&str| line.with_text((*text).to_owned());
            Ok(Some(statements.iter().map(parse).collect()))
        } else if code == line.code() {
            Ok(None)
        } else {
            Ok(Some(vec![line.with_text(code + line.comment())]))
        }
    }

    /// Adds the definition whose name, parameters and text are `operands`.
    fn define(&mut self, operands: &str) -> Result<(), String> {
        let (name, mut text) = operands.split_at(word_length(operands));
        if !is_symbol_name(name) {
            return Err(format!("#define needs a name, not {}", quoted(operands)));
        }
        let mut parameters = None;
        if let Some(after_parenthesis) = text.strip_prefix('(') {
            let (names, after_names) = after_parenthesis
                .split_once(')')
                .ok_or("a `)` is missing after the parameters")?;
            let names = names.split_terminator(',').map(str::trim);
            parameters = Some(names.map(str::to_owned).collect());
            text = after_names;
        }
        // Asm/02 gives the value 1 to a name that has no text.
        let text = match text.trim() {
            "" if parameters.is_none() => "1",
            text => text,
        };
        self.latest = name.to_ascii_uppercase();
        if let Some(earlier) = self.by_name.get(&self.latest)
            && (earlier.name != name || earlier.text != text || earlier.parameters != parameters)
        {
            return Err(format!("`{name}` already has a #define; #undef it first"));
        }
        let definition = Definition {
            name: name.into(),
            parameters,
            text: text.into(),
        };
        self.by_name.insert(self.latest.clone(), definition);
        Ok(())
    }

    /// Handles TASM's `#defcont`, which adds to the text of the latest definition.
    fn continue_latest(&mut self, more_text: &str) -> Result<(), String> {
        let latest = self.by_name.get_mut(&self.latest);
        let definition = latest.ok_or("this #defcont has no #define")?;
        definition.text += " ";
        definition.text += more_text;
        check_expanded_length(&definition.text)
    }
}

/// Replaces the defined names in one line.
struct Replacer<'a> {
    definitions: &'a Definitions,
    dialect: Dialect,
    /// The names whose text is being read. As in C, a name is not replaced within its own text.
    open: Vec<&'a str>,
    budget: &'a mut Budget,
}

impl Replacer<'_> {
    /// Returns `text` with its names replaced. It lies within `depth` others.
    fn replace(&mut self, text: &str, depth: usize) -> Result<String, String> {
        if depth > MAX_MACRO_DEPTH {
            return Err(format!(
                "#define nests deeper than the limit of {MAX_MACRO_DEPTH}"
            ));
        }
        let mut result = String::new();
        let mut copied_until = 0;
        for word in words(text, self.dialect) {
            let name = &text[word.clone()];
            let Some(definition) = self.definitions.by_name.get(&name.to_ascii_uppercase()) else {
                continue;
            };
            if word.start < copied_until || definition.name != name || self.open.contains(&name) {
                continue;
            }
            result += &text[copied_until..word.start];
            let (body, after_use) = self.body_of(definition, &text[word.end..], depth)?;
            copied_until = text.len() - after_use.len();

            self.budget.spend_line(definition.text.len() + body.len())?;
            self.open.push(&definition.name);
            result += &self.replace(&body, depth + 1)?;
            self.open.pop();
            check_expanded_length(&result)?;
        }
        Ok(result + &text[copied_until..])
    }

    /// Returns the text of a definition with its arguments in place, and what follows those
    /// arguments in `after_name`.
    fn body_of<'text>(
        &mut self,
        definition: &Definition,
        after_name: &'text str,
        depth: usize,
    ) -> Result<(String, &'text str), String> {
        let Some(parameters) = &definition.parameters else {
            return Ok((definition.text.clone(), after_name));
        };
        let (written, after_use) = split_off_arguments(after_name.trim_start(), self.dialect)
            .filter(|(written, _)| written.len() == parameters.len())
            .ok_or_else(|| {
                let name = &definition.name;
                format!("`{name}` is written {name}({})", parameters.join(", "))
            })?;
        let mut arguments = HashMap::new();
        for (parameter, argument) in parameters.iter().zip(written) {
            self.budget.spend_bytes(parameter.len() + argument.len())?;
            arguments.insert(parameter.as_str(), self.replace(argument, depth + 1)?);
        }

        let text = &definition.text;
        let mut body = String::new();
        let mut copied_until = 0;
        for word in words(text, self.dialect) {
            if let Some(argument) = arguments.get(&text[word.clone()]) {
                body += &text[copied_until..word.start];
                body += argument;
                copied_until = word.end;
                check_expanded_length(&body)?;
            }
        }
        Ok((body + &text[copied_until..], after_use))
    }
}

/// Reads the `(A, B)` with which `text` starts. Returns the arguments, and the text after them.
fn split_off_arguments(text: &str, dialect: Dialect) -> Option<(Vec<&str>, &str)> {
    let text = text.strip_prefix('(')?;
    let mut arguments = Vec::new();
    let mut start = 0;
    let mut open_parentheses = 0;
    for (offset, byte) in outside_strings(text, dialect) {
        match byte {
            b'(' => open_parentheses += 1,
            b')' if open_parentheses > 0 => open_parentheses -= 1,
            b',' | b')' if open_parentheses == 0 => {
                arguments.push(text[start..offset].trim());
                start = offset + 1;
                if byte == b')' {
                    arguments.retain(|argument| !argument.is_empty());
                    return Some((arguments, &text[start..]));
                }
            }
            _ => {}
        }
    }
    None
}

impl Pass<'_, '_> {
    /// Handles an operation that starts with `#`, and is neither a conditional nor an include.
    pub fn assemble_preprocessor_line(&mut self, fields: &Fields) -> Result<ListingEntry, String> {
        let operands = fields.operands;
        match fields.operation {
            "#DEFINE" => {
                let name = &operands[..word_length(operands)];
                if self.symbols.is_from_caller(name) {
                    return Err(format!(
                        "`{name}` is already defined from outside; put its default inside \
                         #ifndef {name}"
                    ));
                }
                self.definitions.define(operands)?;
            }
            "#DEFCONT" => self.definitions.continue_latest(operands)?,
            "#UNDEF" => {
                let name = operands.to_ascii_uppercase();
                self.definitions.by_name.remove(&name);
            }
            "#ERROR" => return Err(format!("#error {}", quoted(operands))),
            other => return Err(format!("the directive {} is not supported", quoted(other))),
        }
        Ok(ListingEntry::Blank)
    }
}
