//! Conditional assembly: `IF`, `IFDEF` and `IFNDEF`, with `ELSE` and `ENDI`.
//!
//! A [`Pass`] is one of the assembler's two passes over the source, and [`Fields`] is a line split
//! into label, operation and operands. `list` adds a line to the printed listing.

use super::line::{Fields, Line};
use super::listing::ListingEntry;
use super::pass::Pass;
use super::token::is_symbol_name;

/// An `IF` whose `ENDI` is still to come.
struct Conditional<'a> {
    line: &'a Line,
    /// The value of the condition. With `None`, neither branch is assembled, because the `IF` is in
    /// a skipped branch or its condition has an error.
    condition: Option<bool>,
    is_in_else: bool,
}

/// The conditionals that the current line is inside, outermost first.
#[derive(Default)]
pub struct OpenConditionals<'a> {
    stack: Vec<Conditional<'a>>,
}

impl OpenConditionals<'_> {
    /// Returns whether the current line is in a branch that is not assembled.
    pub fn is_skipping(&self) -> bool {
        let Some(innermost) = self.stack.last() else {
            return false;
        };
        match innermost.condition {
            Some(true) => innermost.is_in_else,
            Some(false) => !innermost.is_in_else,
            None => true,
        }
    }
}

impl Pass<'_, '_> {
    /// Handles `IF`, `IFDEF` or `IFNDEF`.
    pub fn open_conditional<'lines>(
        &mut self,
        fields: &Fields<'lines>,
        open: &mut OpenConditionals<'lines>,
    ) {
        let condition = if open.is_skipping() {
            None
        } else {
            self.evaluate_condition(fields)
        };
        open.stack.push(Conditional {
            line: fields.line,
            condition,
            is_in_else: false,
        });
        self.list(fields.line, ListingEntry::Blank);
    }

    fn evaluate_condition(&mut self, fields: &Fields) -> Option<bool> {
        self.refuse_label(fields);
        self.with_statement(fields, |statement| {
            let [operand] = statement.operands();
            if fields.operation == "IF" {
                return Some(statement.known_value(operand)? != 0);
            }
            if !is_symbol_name(operand) {
                statement.fail(format!("{} takes the name of a symbol", fields.operation));
            }
            let is_defined = statement.symbols.is_defined(operand);
            Some(if fields.operation == "IFDEF" {
                is_defined
            } else {
                !is_defined
            })
        })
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
        }
    }

    /// Reports each `IF` that is still open at the end of its file or expansion.
    pub fn report_unclosed(&mut self, open: OpenConditionals) {
        for conditional in open.stack {
            self.report(conditional.line, "this IF has no ENDI");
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
