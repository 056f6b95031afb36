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
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use super::conditionals::OpenConditionals;
use super::files::IncludedFiles;
use super::limits::{ADDRESSES, Budget, MAX_ERRORS, MAX_STATEMENT_LENGTH};
use super::line::{Fields, Line};
use super::linker::Linker;
use super::listing::ListingEntry;
use super::macros::{Macro, end_of_block};
use super::output::Output;
use super::preprocessor::Definitions;
use super::statement::Statement;
use super::symbols::Symbols;
use super::templates::Templates;
use super::{Assembly, Diagnostic, Dialect, Location, Syntax, Target};

/// A line that uses a macro.
pub struct MacroUse {
    pub name: String,
    pub location: Location,
    pub arguments: Vec<String>,
}

impl fmt::Display for MacroUse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, used at {}", self.name, self.location)
    }
}

pub struct Pass<'a, 'files> {
    pub target: &'a dyn Target,
    pub syntax: Syntax,
    pub symbols: &'a mut Symbols,
    pub files: &'a mut IncludedFiles<'files>,
    /// The address of the next statement.
    pub address: u32,
    /// The address after the last that may be filled.
    pub address_limit: u32,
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
    /// What `#define` has defined so far.
    pub definitions: Definitions,
    /// What `.op` has defined so far.
    pub templates: Templates,
    /// `.LSFIRST` is in effect.
    pub is_low_byte_first: bool,
    /// It is used only if the program is linked.
    pub linker: Linker,
    errors: Vec<Diagnostic>,
}

impl<'a, 'files> Pass<'a, 'files> {
    pub fn new(
        target: &'a dyn Target,
        syntax: Syntax,
        files: &'a mut IncludedFiles<'files>,
        symbols: &'a mut Symbols,
    ) -> Self {
        Self {
            target,
            syntax,
            symbols,
            files,
            address: 0,
            address_limit: ADDRESSES,
            start: None,
            output: None,
            macros: HashMap::new(),
            macro_uses: Vec::new(),
            include_depth: 0,
            expansion_depth: 0,
            expansion_count: 0,
            budget: Budget::default(),
            definitions: Definitions::default(),
            templates: match syntax.dialect {
                Dialect::Riley => Templates::of(target),
                _ => Templates::default(),
            },
            is_low_byte_first: false,
            linker: Linker::default(),
            errors: Vec::new(),
        }
    }

    /// Makes this the second pass. The first only fills the symbol table.
    pub fn with_output(mut self) -> Self {
        self.output = Some(Output::new(self.target.unit_bits()));
        self
    }

    /// Returns the program, or the errors, of a second pass that has ended with `outcome`.
    pub fn finish(mut self, outcome: Result<(), Diagnostic>) -> Result<Assembly, Vec<Diagnostic>> {
        if let Err(fatal_error) = outcome {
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
        'lines: while let Some(line) = remaining.split_off_first() {
            self.check_limits(line)?;
            let mut replacement = None;
            if conditionals.reads_operands(line.fields().operation) {
                replacement = self.preprocess(line)?;
            }
            for statement in replacement.as_deref().unwrap_or(std::slice::from_ref(line)) {
                let flow = self.assemble_line(statement, &mut remaining, &mut conditionals)?;
                if flow.is_break() {
                    break 'lines;
                }
            }
        }
        self.report_unclosed(conditionals);
        Ok(())
    }

    /// Returns the statements that a line stands for, once its backquotes or the names of its
    /// `#define`s are replaced. Returns `None` if it stands for itself.
    fn preprocess(&mut self, line: &Arc<Line>) -> Result<Option<Vec<Arc<Line>>>, Diagnostic> {
        let outcome = if self.syntax.dialect.has_preprocessor() {
            self.definitions.expand(line, &mut self.budget)
        } else if self.is_linked() && line.fields().operation != "WHILE" {
            let replaced = self.replace_backquotes(line);
            replaced.map(|line| line.map(|line| vec![line]))
        } else {
            Ok(None)
        };
        let replacement = outcome.map_err(|message| self.diagnostic(line, message))?;
        for statement in replacement.iter().flatten() {
            self.check_limits(statement)?;
        }
        Ok(replacement)
    }

    /// Assembles one line, and takes the body of any block that it opens from `remaining`. Breaks at
    /// the end of the file.
    fn assemble_line(
        &mut self,
        line: &Arc<Line>,
        remaining: &mut &[Arc<Line>],
        conditionals: &mut OpenConditionals,
    ) -> Result<ControlFlow<()>, Diagnostic> {
        let fields = line.fields();
        let has_elseif = self.is_linked() || self.syntax.dialect.has_preprocessor();
        match fields.operation {
            "IF" | "IFDEF" | "IFNDEF" => self.open_conditional(&fields, conditionals),
            "#IFDEF" | "#IFNDEF" if has_elseif => self.open_conditional(&fields, conditionals),
            "ELSEIF" if has_elseif => self.start_next_branch(&fields, conditionals),
            "ELSE" | "ENDI" | "ENDIF" => self.end_branch(&fields, conditionals),
            // To pass over one of these would silently choose the wrong branch.
            name @ ("ELSEIF" | "ELSIF" | ".ELSE") if conditionals.reads_operands("ELSEIF") => {
                self.report(line, format!("{name} is not supported here; use ELSE"));
            }
            _ if conditionals.is_skipping() => self.list(line, ListingEntry::Blank),
            "INCL" | "INCLUDE" => self.include_file(&fields)?,
            "SET" if self.is_linked() => self.set_macro_symbol(&fields)?,
            "END" if self.may_end() => {
                self.assemble_statement(&fields);
                if self.stops_at_end(line, remaining) {
                    return Ok(ControlFlow::Break(()));
                }
            }
            name => {
                if let Some(end) = end_of_block(name)
                    && (name != "WHILE" || self.is_linked())
                {
                    *remaining = self.assemble_block(&fields, end, remaining)?;
                } else if let Some(definition) = self.macros.get(name).cloned() {
                    self.use_macro(&fields, &definition)?;
                } else {
                    let unit_count = self.assemble_statement(&fields);
                    self.spend_bytes(line, unit_count)?;
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Returns whether the lines `following` an `END` are ignored. They are, except by Asm/02.
    fn stops_at_end(&mut self, end: &Line, following: &[Arc<Line>]) -> bool {
        if self.syntax.dialect != Dialect::Riley {
            return true;
        }
        let could_be_a18 = !self.syntax.alternatives.is_empty();
        let has_code = |line: &Arc<Line>| self.target.knows(line.fields().operation);
        if could_be_a18 && following.iter().any(has_code) {
            let message = "Asm/02 assembles the lines after END, and A18 does not; delete them, \
                           or move the END";
            self.report(end, message);
            return true;
        }
        false
    }

    /// Counts text or code against the budget, and fails if the pass is over its limit.
    pub fn spend_bytes(&mut self, line: &Line, bytes: usize) -> Result<(), Diagnostic> {
        let spent = self.budget.spend_bytes(bytes);
        spent.map_err(|message| self.diagnostic(line, message))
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
        let mut statement = self.statement(fields);
        let result = read_operands(&mut statement);
        let (error, evaluated) = (statement.error, statement.evaluated);
        let is_register = |name: &str| self.target.register(name).is_some();
        self.linker.note_uses(&evaluated, is_register);
        if let Some(message) = error {
            self.report(fields.line, message);
        }
        result
    }

    /// Returns the line as a [`Statement`] at the current address.
    pub fn statement<'s>(&'s self, fields: &'s Fields) -> Statement<'s> {
        Statement::new(self.target, self.syntax, self.symbols, fields, self.address)
    }

    /// Returns whether a linker places the program's code.
    pub fn is_linked(&self) -> bool {
        self.syntax.dialect.is_linked()
    }

    /// Returns whether the current line may be `END`. In as1750, that ends an included file too.
    pub fn may_end(&self) -> bool {
        self.expansion_depth == 0 && (self.include_depth == 0 || self.is_linked())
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
