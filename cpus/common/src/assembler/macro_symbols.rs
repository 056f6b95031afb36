//! as1750's macro language: the *macro symbols* that `SET` defines, the backquotes that stand for
//! their text or for a macro's arguments, and `WHILE`.

use std::sync::Arc;

use super::Diagnostic;
use super::limits::check_expanded_length;
use super::line::{Fields, Line};
use super::listing::ListingEntry;
use super::macro_expression::{MacroValue, evaluate};
use super::pass::Pass;
use super::strings::split_outside_strings;
use super::token::quoted;

impl Pass<'_, '_> {
    /// Returns the line with the text that each pair of backquotes stands for, or `None` if it has
    /// no backquotes.
    pub fn replace_backquotes(&self, line: &Line) -> Result<Option<Arc<Line>>, String> {
        if !line.code().contains('`') {
            return Ok(None);
        }
        let mut parts = split_outside_strings(line.code(), b'`', line.dialect);
        let mut text = parts.next().unwrap_or_default().to_owned();
        while let Some(name) = parts.next() {
            let after_name = parts.next().ok_or("a closing backquote is missing")?;
            text += &self.text_of(name)?;
            text += after_name;
            check_expanded_length(&text)?;
        }
        Ok(Some(line.with_text(text + line.comment())))
    }

    /// Returns what `name` stands for between backquotes.
    fn text_of(&self, name: &str) -> Result<String, String> {
        let position = name.parse::<usize>().ok();
        if position.is_none() && name != "#" {
            let text = self.symbols.macro_symbol(name);
            return text.ok_or_else(|| format!("no earlier line gives {} a SET", quoted(name)));
        }
        let Some(macro_use) = self.macro_uses.last() else {
            return Err(format!("{} has a meaning only in a macro", quoted(name)));
        };
        let count = macro_use.arguments.len();
        match position {
            None => Ok(count.to_string()),
            Some(0) => Ok(macro_use.name.clone()),
            Some(position) if position <= count => Ok(macro_use.arguments[position - 1].clone()),
            Some(position) => Err(format!(
                "this needs argument {position}, but the macro was given {count}"
            )),
        }
    }

    /// Handles `NAME SET EXPRESSION`. An error is fatal, because the symbol decides what later lines
    /// say.
    pub fn set_macro_symbol(&mut self, fields: &Fields) -> Result<(), Diagnostic> {
        let entry = self.evaluate_and_set(fields);
        let entry = entry.map_err(|message| self.diagnostic(fields.line, message))?;
        self.list(fields.line, entry);
        Ok(())
    }

    fn evaluate_and_set(&mut self, fields: &Fields) -> Result<ListingEntry, String> {
        let name = fields.label.ok_or("SET needs a name before it")?;
        let value = evaluate(fields.operands, self.address, self.symbols)?;
        self.symbols.set_macro_symbol(name, value.to_string())?;
        Ok(match value {
            MacroValue::Number(number) => ListingEntry::Value(number),
            MacroValue::Text(_) => ListingEntry::Blank,
        })
    }

    /// Returns whether the condition of an `IF`, `ELSEIF` or `WHILE` holds, or `None` after an
    /// error.
    pub fn evaluate_macro_condition(&mut self, fields: &Fields) -> Option<bool> {
        let value = evaluate(fields.operands, self.address, self.symbols);
        match value.and_then(|value| value.number(self.symbols)) {
            Ok(number) => Some(number != 0),
            Err(message) => {
                self.report(fields.line, message);
                None
            }
        }
    }

    /// Assembles `body` for as long as the condition of the `WHILE` at `line` holds. That line still
    /// has its backquotes, whose values change each time round.
    pub fn repeat_while(&mut self, line: &Arc<Line>, body: &[Arc<Line>]) -> Result<(), Diagnostic> {
        self.define_label(&line.fields());
        loop {
            self.check_limits(line)?;
            let replaced = self.replace_backquotes(line);
            let replaced = replaced.map_err(|message| self.diagnostic(line, message))?;
            let condition = replaced.as_ref().unwrap_or(line);
            self.spend_bytes(line, condition.text().len())?;
            if self.evaluate_macro_condition(&condition.fields()) != Some(true) {
                return Ok(());
            }
            self.assemble_expansion(line, body)?;
        }
    }
}
