//! The statements that stand for other lines: macros, `REPT` blocks and included files.
//!
//! An error that a method here returns is fatal: it ends the pass.
//!
//! A [`Pass`] is one of the assembler's two passes over the source, and [`Fields`] is a line split
//! into label, operation and operands. `list` adds a line to the printed listing.

use std::rc::Rc;
use std::sync::Arc;

use super::Diagnostic;
use super::directives::is_directive;
use super::limits::{MAX_INCLUDE_DEPTH, MAX_MACRO_DEPTH};
use super::line::{Fields, Line};
use super::listing::ListingEntry;
use super::macros::{Macro, find_endm};
use super::pass::{MacroUse, Pass};
use super::statement::wrong_operand_count;
use super::token::{is_symbol_name, quoted};

impl Pass<'_, '_> {
    /// Handles a `MACRO` or `REPT` line and its body, which is at the start of `following`. Returns
    /// the lines after the block's `ENDM`.
    pub fn assemble_block<'lines>(
        &mut self,
        fields: &Fields,
        following: &'lines [Arc<Line>],
    ) -> Result<&'lines [Arc<Line>], Diagnostic> {
        let Some(endm_index) = find_endm(following) else {
            let message = format!("this {} has no ENDM", fields.operation);
            return Err(self.diagnostic(fields.line, message));
        };
        for line in &following[..=endm_index] {
            self.check_limits(line)?;
        }
        self.list(fields.line, ListingEntry::Blank);
        let body = &following[..endm_index];
        if fields.operation == "MACRO" {
            self.define_macro(fields, body)?;
        } else {
            self.repeat(fields, body)?;
        }
        // The `ENDM` may have neither a label nor operands.
        self.check_bare_directive(&following[endm_index].fields());
        Ok(&following[endm_index + 1..])
    }

    /// Handles `NAME MACRO PARAMETERS`.
    fn define_macro(&mut self, fields: &Fields, body: &[Arc<Line>]) -> Result<(), Diagnostic> {
        let line = fields.line;
        let parameters: Vec<_> = fields.split_operands().collect();
        let definition =
            Macro::new(&parameters, body).map_err(|message| self.diagnostic(line, message))?;
        let name = fields.label.unwrap_or_default().to_ascii_uppercase();
        if name.is_empty() {
            self.report(line, "MACRO needs a name before it");
        } else if !is_symbol_name(&name) || is_directive(&name) {
            self.report(
                line,
                format!("{} cannot be the name of a macro", quoted(&name)),
            );
        } else {
            let earlier_definition = self.macros.insert(name.clone(), Rc::new(definition));
            if earlier_definition.is_some() {
                self.report(line, format!("the macro `{name}` is already defined"));
            }
        }
        for body_line in body {
            self.list(body_line, ListingEntry::Blank);
        }
        Ok(())
    }

    /// Handles `REPT COUNT`, whose body is a macro with no name and no parameters.
    fn repeat(&mut self, fields: &Fields, body: &[Arc<Line>]) -> Result<(), Diagnostic> {
        let definition =
            Macro::new(&[], body).map_err(|message| self.diagnostic(fields.line, message))?;
        self.define_label(fields);
        let count = self.with_statement(fields, |statement| {
            let [count] = statement.operands();
            statement.count(count)
        });
        for _ in 0..count {
            let expansion = self.expand(fields.line, &definition, &[])?;
            self.assemble_expansion(&expansion)?;
        }
        Ok(())
    }

    /// Handles a line whose operation is the name of a macro.
    pub fn use_macro(&mut self, fields: &Fields, definition: &Macro) -> Result<(), Diagnostic> {
        self.define_label(fields);
        self.list(fields.line, ListingEntry::Value(self.address.into()));
        let arguments: Vec<_> = fields.split_operands().collect();
        let expected = definition.parameter_count();
        if arguments.len() != expected {
            let message = wrong_operand_count(fields.operation, expected, arguments.len());
            self.report(fields.line, message);
            return Ok(());
        }
        let expansion = self.expand(fields.line, definition, &arguments)?;
        self.macro_uses.push(MacroUse {
            name: fields.operation.to_owned(),
            location: fields.line.location.clone(),
        });
        self.assemble_expansion(&expansion)?;
        self.macro_uses.pop();
        Ok(())
    }

    /// Returns the lines that one use of a macro, at `line`, stands for.
    fn expand(
        &mut self,
        line: &Line,
        definition: &Macro,
        arguments: &[&str],
    ) -> Result<Vec<Arc<Line>>, Diagnostic> {
        if self.expansion_depth == MAX_MACRO_DEPTH {
            let message = format!("macros nest deeper than the limit of {MAX_MACRO_DEPTH}");
            return Err(self.diagnostic(line, message));
        }
        // The count makes the local labels of each expansion unique.
        self.expansion_count += 1;
        let expansion = definition.expand(arguments, self.expansion_count, &mut self.budget);
        expansion.map_err(|message| self.diagnostic(line, message))
    }

    fn assemble_expansion(&mut self, expansion: &[Arc<Line>]) -> Result<(), Diagnostic> {
        self.expansion_depth += 1;
        self.assemble_lines(expansion)?;
        self.expansion_depth -= 1;
        Ok(())
    }

    /// Handles `INCL` or `INCLUDE`.
    pub fn include_file(&mut self, fields: &Fields) -> Result<(), Diagnostic> {
        self.define_label(fields);
        self.list(fields.line, ListingEntry::Blank);
        let name = fields.included_file();
        let opened = if name.is_empty() {
            Err(format!("{} needs the name of a file", fields.operation))
        } else if self.include_depth == MAX_INCLUDE_DEPTH {
            Err(format!(
                "includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}"
            ))
        } else {
            self.files.open(&fields.line.location.file, &name)
        };
        let lines = opened.map_err(|message| self.diagnostic(fields.line, message))?;
        self.include_depth += 1;
        self.assemble_lines(&lines)?;
        self.include_depth -= 1;
        Ok(())
    }
}
