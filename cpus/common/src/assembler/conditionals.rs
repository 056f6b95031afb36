//! Conditional assembly: `IF`, `IFDEF` and `IFNDEF`, with `ELSEIF`, `ELSE` and `ENDI`.
//!
//! A [`Pass`] is one of the assembler's two passes over the source, and [`Fields`] is a line split
//! into label, operation and operands. `list` adds a line to the printed listing.

use std::sync::Arc;

use super::line::{Fields, Line};
use super::listing::ListingEntry;
use super::pass::Pass;
use super::token::is_name_in;

/// An `IF` whose `ENDI` is still to come.
struct Conditional {
    line: Arc<Line>,
    state: State,
    is_in_else: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// The current branch is assembled.
    Assembling,
    /// No condition has held yet, so a later branch may be assembled.
    Waiting,
    /// No further branch is assembled. Either one has been, or the `IF` is in a skipped branch, or a
    /// condition has an error.
    Finished,
}

impl State {
    /// Returns the state at the start of a branch. Its `condition` is `None` after an error.
    fn after(condition: Option<bool>) -> Self {
        match condition {
            Some(true) => Self::Assembling,
            Some(false) => Self::Waiting,
            None => Self::Finished,
        }
    }
}

/// The conditionals that the current line is inside, outermost first.
#[derive(Default)]
pub struct OpenConditionals {
    stack: Vec<Conditional>,
}

impl OpenConditionals {
    /// Returns whether the current line is in a branch that is not assembled.
    pub fn is_skipping(&self) -> bool {
        let innermost = self.stack.last();
        innermost.is_some_and(|innermost| innermost.state != State::Assembling)
    }

    /// Returns whether the operands of the current line matter, given its `operation`.
    pub fn reads_operands(&self, operation: &str) -> bool {
        match self.stack.last() {
            Some(innermost) if operation == "ELSEIF" => innermost.state == State::Waiting,
            _ => !self.is_skipping(),
        }
    }
}

impl Pass<'_, '_> {
    /// Handles `IF`, `IFDEF`, `IFNDEF`, `#IFDEF` or `#IFNDEF`.
    pub fn open_conditional(&mut self, fields: &Fields, open: &mut OpenConditionals) {
        let condition = if open.is_skipping() {
            None
        } else {
            self.evaluate_condition(fields)
        };
        open.stack.push(Conditional {
            line: fields.line.clone(),
            state: State::after(condition),
            is_in_else: false,
        });
        self.list(fields.line, ListingEntry::Blank);
    }

    fn evaluate_condition(&mut self, fields: &Fields) -> Option<bool> {
        self.refuse_label(fields);
        let tests_value = matches!(fields.operation, "IF" | "ELSEIF");
        if tests_value && self.is_linked() {
            return self.evaluate_macro_condition(fields);
        }
        if tests_value {
            return self.with_statement(fields, |statement| {
                let [operand] = statement.operands();
                statement.condition(operand)
            });
        }
        let name = fields.operands;
        if !is_name_in(name, self.syntax.dialect) {
            let message = format!("{} takes the name of a symbol", fields.operation);
            self.report(fields.line, message);
        }
        // The preprocessor does not see the symbols of the source.
        let is_defined = if fields.operation.starts_with('#') {
            self.definitions.contains(name) || self.symbols.is_from_caller(name)
        } else {
            self.symbols.is_defined(name) || self.symbols.macro_symbol(name).is_some()
        };
        Some(is_defined == fields.operation.ends_with("IFDEF"))
    }

    /// Handles `ELSEIF`.
    pub fn start_next_branch(&mut self, fields: &Fields, open: &mut OpenConditionals) {
        self.list(fields.line, ListingEntry::Blank);
        match open.stack.last_mut() {
            None => self.report(fields.line, "this ELSEIF has no IF"),
            Some(innermost) if innermost.is_in_else => {
                self.report(fields.line, "this ELSEIF comes after the ELSE of its IF");
            }
            Some(innermost) if innermost.state == State::Waiting => {
                innermost.state = State::after(self.evaluate_condition(fields));
            }
            Some(innermost) => innermost.state = State::Finished,
        }
    }

    /// Handles `ELSE`, `ENDI` or `ENDIF`.
    pub fn end_branch(&mut self, fields: &Fields, open: &mut OpenConditionals) {
        self.check_bare_directive(fields);
        let Some(innermost) = open.stack.last_mut() else {
            self.report(fields.line, format!("this {} has no IF", fields.operation));
            return;
        };
        if fields.operation != "ELSE" {
            open.stack.pop();
        } else if innermost.is_in_else {
            self.report(fields.line, "this is the second ELSE of its IF");
        } else {
            innermost.is_in_else = true;
            innermost.state = match innermost.state {
                State::Waiting => State::Assembling,
                State::Assembling | State::Finished => State::Finished,
            };
        }
    }

    /// Reports each `IF` that is still open at the end of its file or expansion.
    pub fn report_unclosed(&mut self, open: OpenConditionals) {
        for conditional in open.stack {
            self.report(&conditional.line, "this IF has no ENDIF");
        }
    }

    /// Lists a directive that may have neither a label nor operands, and reports any that it has.
    pub fn check_bare_directive(&mut self, fields: &Fields) {
        self.refuse_label(fields);
        self.with_statement(fields, |statement| statement.expect_no_operands());
        self.list(fields.line, ListingEntry::Blank);
    }

    fn refuse_label(&mut self, fields: &Fields) {
        if fields.label.is_some() {
            let message = format!(
                "{} takes no label; give it a line of its own",
                fields.operation
            );
            self.report(fields.line, message);
        }
    }
}
