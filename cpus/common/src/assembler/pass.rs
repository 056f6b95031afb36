//! One pass over the source: its state, its loop over the lines, and how it reports errors.
//!
//! The loop hands each line on to `conditionals`, to `blocks` (macros, repeats and includes) or to
//! `directives` (everything else).
//!
//! Most errors are reported and the pass goes on. A method returns an error only if it is *fatal*,
//! which means that the rest of the source would give only misleading errors.
//!
//! The assembler makes two passes: the first finds the labels, and the second emits the code. An
//! *expansion* is the lines that a macro or a `REPT` block stands for.

use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use super::conditionals::OpenConditionals;
use super::limits::{Budget, MAX_ERRORS, MAX_STATEMENT_LENGTH};
use super::line::{Fields, IncludedFiles, Line};
use super::listing::ListingEntry;
use super::macros::Macro;
use super::output::Output;
use super::statement::Statement;
use super::symbols::Symbols;
use super::{Assembly, Diagnostic, Location, Target};

/// A line that uses a macro.
pub struct MacroUse {
    pub name: String,
    pub location: Location,
}

impl fmt::Display for MacroUse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, used at {}", self.name, self.location)
    }
}

pub struct Pass<'a, 'files> {
    pub target: &'a dyn Target,
    pub symbols: &'a mut Symbols,
    pub files: &'a mut IncludedFiles<'files>,
    /// The address of the next statement.
    pub address: u32,
    /// The operand of `END`.
    pub start: Option<u32>,
    /// Only the second pass has an output.
    pub output: Option<Output>,
    /// The macros defined so far, by their names in upper case.
    pub macros: HashMap<String, Rc<Macro>>,
    /// The uses of the macros that are being expanded, outermost first.
    pub macro_uses: Vec<MacroUse>,
    /// How many includes the current line is inside.
    pub include_depth: usize,
    /// How many macros and repeats the current line is inside.
    pub expansion_depth: usize,
    /// How many expansions there have been, which numbers their local labels.
    pub expansion_count: usize,
    /// Counts the lines and bytes handled so far, to stop a source that expands without end.
    pub budget: Budget,
    errors: Vec<Diagnostic>,
}

impl<'a, 'files> Pass<'a, 'files> {
    pub fn new(
        target: &'a dyn Target,
        files: &'a mut IncludedFiles<'files>,
        symbols: &'a mut Symbols,
    ) -> Self {
        Self {
            target,
            symbols,
            files,
            address: 0,
            start: None,
            output: None,
            macros: HashMap::new(),
            macro_uses: Vec::new(),
            include_depth: 0,
            expansion_depth: 0,
            expansion_count: 0,
            budget: Budget::default(),
            errors: Vec::new(),
        }
    }

    /// Runs the first pass, which only fills the symbol table.
    pub fn find_labels(mut self, lines: &[Arc<Line>]) -> Result<(), Diagnostic> {
        self.assemble_lines(lines)
    }

    /// Runs the second pass.
    pub fn generate_code(mut self, lines: &[Arc<Line>]) -> Result<Assembly, Vec<Diagnostic>> {
        self.output = Some(Output::new(self.target.unit_bits()));
        if let Err(fatal_error) = self.assemble_lines(lines) {
            self.errors.push(fatal_error);
        }
        match self.output {
            Some(output) if self.errors.is_empty() => Ok(output.finish(self.symbols, self.start)),
            _ => Err(self.errors),
        }
    }

    /// Assembles a file or an expansion, within which every `IF` must close.
    pub fn assemble_lines(&mut self, mut remaining: &[Arc<Line>]) -> Result<(), Diagnostic> {
        let mut conditionals = OpenConditionals::default();
        while let Some(line) = remaining.split_off_first() {
            self.check_limits(line)?;
            let fields = line.fields();
            match fields.operation {
                "IF" | "IFDEF" | "IFNDEF" => self.open_conditional(&fields, &mut conditionals),
                "ELSE" | "ENDI" | "ENDIF" => self.end_branch(&fields, &mut conditionals),
                _ if conditionals.is_skipping() => self.list(line, ListingEntry::Blank),
                "MACRO" | "REPT" => remaining = self.assemble_block(&fields, remaining)?,
                "INCL" | "INCLUDE" => self.include_file(&fields)?,
                "END" if !self.is_nested() => {
                    self.assemble_statement(&fields);
                    break;
                }
                name => {
                    if let Some(definition) = self.macros.get(name).cloned() {
                        self.use_macro(&fields, &definition)?;
                    } else {
                        let unit_count = self.assemble_statement(&fields);
                        let spent = self.budget.spend_bytes(unit_count);
                        spent.map_err(|message| self.diagnostic(line, message))?;
                    }
                }
            }
        }
        self.report_unclosed(conditionals);
        Ok(())
    }

    /// Counts a line against the budget, and fails if the line or the pass is over a limit.
    pub fn check_limits(&mut self, line: &Line) -> Result<(), Diagnostic> {
        let outcome = if self.errors.len() >= MAX_ERRORS {
            Err(format!("stopped here after {MAX_ERRORS} errors"))
        } else if line.code().trim_end().len() > MAX_STATEMENT_LENGTH {
            Err(format!(
                "the statement is longer than the limit of {MAX_STATEMENT_LENGTH} characters"
            ))
        } else if line.text().contains('\0') {
            Err("this is not assembly source: it holds a zero byte".into())
        } else {
            self.budget.spend_line(line.text().len())
        };
        outcome.map_err(|message| self.diagnostic(line, message))
    }

    /// Calls `read_operands` with the line as a [`Statement`], and reports any error that it notes.
    pub fn with_statement<T>(
        &mut self,
        fields: &Fields,
        read_operands: impl FnOnce(&mut Statement) -> T,
    ) -> T {
        let mut statement = Statement::new(self.target, self.symbols, fields, self.address);
        let result = read_operands(&mut statement);
        if let Some(message) = statement.error {
            self.report(fields.line, message);
        }
        result
    }

    /// Returns whether the current line is in an included file or an expansion.
    pub fn is_nested(&self) -> bool {
        self.include_depth > 0 || self.expansion_depth > 0
    }

    /// Adds a line to the listing.
    pub fn list(&mut self, line: &Arc<Line>, entry: ListingEntry) {
        let is_expanded = self.expansion_depth > 0;
        if let Some(output) = &mut self.output {
            output.listing.add_line(line.clone(), entry, is_expanded);
        }
    }

    /// Notes an error that is not fatal. The first pass ignores errors, because each either recurs
    /// in the second pass or was only a forward reference.
    pub fn report(&mut self, line: &Line, message: impl Into<String>) {
        let is_second_pass = self.output.is_some();
        if is_second_pass && self.errors.len() < MAX_ERRORS {
            let error = self.diagnostic(line, message.into());
            // A repeat gives the same error each time round.
            if !self.errors.contains(&error) {
                self.errors.push(error);
            }
        }
    }

    /// Makes an error for `line`, naming the macros that it is inside.
    pub fn diagnostic(&self, line: &Line, mut message: String) -> Diagnostic {
        match self.macro_uses.as_slice() {
            [] => {}
            [only] => message += &format!(" (in macro {only})"),
            [outermost, .., innermost] => {
                message += &format!(" (in macro {innermost}, within {outermost})");
            }
        }
        Diagnostic {
            location: line.location.clone(),
            message,
        }
    }
}
