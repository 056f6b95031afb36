//! The statements that stand for other lines: macros, `REPT` blocks, `WHILE` loops and included files.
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
use super::macros::{Macro, find_end};
use super::pass::{MacroUse, Pass};
use super::spellings::directive_name;
use super::statement::wrong_operand_count;
use super::token::{is_name_in, quoted};

impl Pass<'_, '_> {
    /// Handles a `MACRO`, `REPT` or `WHILE` line and its body, which is at the start of `following`.
    /// Returns the lines after the block's last, whose operation is `end`.
    pub fn assemble_block<'lines>(
        &mut self,
        fields: &Fields,
        end: &str,
        following: &'lines [Arc<Line>],
    ) -> Result<&'lines [Arc<Line>], Diagnostic> {
        let has_numbered_arguments =
            fields.operation == "MACRO" && fields.label.is_none() && self.is_linked();
        let Some(end_index) = find_end(following, end) else {
            let end = if has_numbered_arguments {
                "ENDMACRO"
            } else {
                end
            };
            let message = format!("this {} has no {end}", fields.operation);
            return Err(self.diagnostic(fields.line, message));
        };
        for line in &following[..=end_index] {
            self.check_limits(line)?;
        }
        self.list(fields.line, ListingEntry::Blank);
        let body = &following[..end_index];
        match fields.operation {
            "MACRO" => self.define_macro(fields, has_numbered_arguments, body)?,
            "REPT" => self.repeat(fields, body)?,
            _ => self.repeat_while(fields.line, body)?,
        }
        // The last line may have neither a label nor operands.
        self.check_bare_directive(&following[end_index].fields());
        Ok(&following[end_index + 1..])
    }

    /// Handles `NAME MACRO PARAMETERS`, or as1750's `MACRO NAME`.
    fn define_macro(
        &mut self,
        fields: &Fields,
        has_numbered_arguments: bool,
        body: &[Arc<Line>],
    ) -> Result<(), Diagnostic> {
        let line = fields.line;
        let (name, definition) = if has_numbered_arguments {
            (fields.operands, Macro::with_numbered_arguments(body))
        } else {
            let parameters: Vec<_> = fields.split_operands().collect();
            (
                fields.label.unwrap_or_default(),
                Macro::new(&parameters, body),
            )
        };
        let definition = definition.map_err(|message| self.diagnostic(line, message))?;
        let name = name.to_ascii_uppercase();
        // In as1750 an instruction hides a macro, so such a macro would never be used.
        let is_hidden = has_numbered_arguments && self.target.knows(&name);
        let is_reserved = is_directive(&name) || directive_name(&name, line.dialect).is_some();
        if name.is_empty() {
            self.report(line, "MACRO needs a name");
        } else if !is_name_in(&name, line.dialect) || is_reserved || is_hidden {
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
            self.assemble_expansion(fields.line, &expansion)?;
        }
        Ok(())
    }

    /// Handles a line whose operation is the name of a macro.
    pub fn use_macro(&mut self, fields: &Fields, definition: &Macro) -> Result<(), Diagnostic> {
        self.define_label(fields);
        self.list(fields.line, ListingEntry::Value(self.address.into()));
        let arguments: Vec<_> = fields.split_operands().collect();
        if let Some(expected) = definition.parameter_count()
            && arguments.len() != expected
        {
            let message = wrong_operand_count(fields.operation, expected, arguments.len());
            self.report(fields.line, message);
            return Ok(());
        }
        let expansion = self.expand(fields.line, definition, &arguments)?;
        self.macro_uses.push(MacroUse {
            name: fields.operation.to_owned(),
            location: fields.line.location.clone(),
            arguments: arguments.into_iter().map(str::to_owned).collect(),
        });
        self.assemble_expansion(fields.line, &expansion)?;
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
        // The count makes the local labels of each expansion unique.
        self.expansion_count += 1;
        let expansion = definition.expand(arguments, self.expansion_count, &mut self.budget);
        expansion.map_err(|message| self.diagnostic(line, message))
    }

    /// Assembles the lines that `line` stands for.
    pub fn assemble_expansion(
        &mut self,
        line: &Line,
        expansion: &[Arc<Line>],
    ) -> Result<(), Diagnostic> {
        if self.expansion_depth == MAX_MACRO_DEPTH {
            let message = format!("macros nest deeper than the limit of {MAX_MACRO_DEPTH}");
            return Err(self.diagnostic(line, message));
        }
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
        if self.is_linked() && !self.linker.claim_file(&lines) {
            return Ok(());
        }
        self.include_depth += 1;
        self.assemble_lines(&lines)?;
        self.include_depth -= 1;
        Ok(())
    }
}
