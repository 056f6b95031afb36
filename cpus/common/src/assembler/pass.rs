//! One pass over the source, through its conditionals, includes and macros.

use std::collections::HashMap;
use std::rc::Rc;

use super::directives::is_directive;
use super::limits::{self, Budget};
use super::line::{Fields, Files, Line, without_comment};
use super::macros::{Macro, body_length};
use super::output::{Effect, Output};
use super::statement::{Statement, wrong_count};
use super::symbols::Symbols;
use super::token::{is_symbol_name, quoted};
use super::{Assembly, Diagnostic, Location, Target};

/// Fails with an error after which the rest of the source would give only misleading ones.
type Flow = Result<(), Diagnostic>;

/// An `IF` whose `ENDI` is still to come.
struct Conditional {
    location: Location,
    /// `None` where neither branch is assembled: inside a skipped block, or after an error in the condition.
    holds: Option<bool>,
    has_else: bool,
}

pub struct Pass<'a, 'f> {
    pub target: &'a dyn Target,
    pub symbols: &'a mut Symbols,
    pub address: u32,
    pub start: Option<u32>,
    /// `None` in the first pass.
    pub output: Option<Output>,
    files: &'a mut Files<'f>,
    macros: HashMap<String, Rc<Macro>>,
    /// The macros being expanded and where each was used, outermost first.
    uses: Vec<(String, Location)>,
    include_depth: usize,
    expansion_depth: usize,
    expansions: usize,
    budget: Budget,
    errors: Vec<Diagnostic>,
}

impl<'a, 'f> Pass<'a, 'f> {
    pub fn new(target: &'a dyn Target, files: &'a mut Files<'f>, symbols: &'a mut Symbols) -> Self {
        Self {
            target,
            symbols,
            address: 0,
            start: None,
            output: None,
            files,
            macros: HashMap::new(),
            uses: Vec::new(),
            include_depth: 0,
            expansion_depth: 0,
            expansions: 0,
            budget: Budget::default(),
            errors: Vec::new(),
        }
    }

    pub fn find_labels(mut self, lines: &[Line]) -> Flow {
        self.block(lines)
    }

    pub fn produce(mut self, lines: &[Line]) -> Result<Assembly, Vec<Diagnostic>> {
        self.output = Some(Output::default());
        let fatal = self.block(lines).err();
        self.errors.extend(fatal);
        match self.output {
            Some(output) if self.errors.is_empty() => Ok(output.finish(self.symbols, self.start)),
            _ => Err(self.errors),
        }
    }

    /// Assembles a file or an expansion, within which every `IF` must close.
    fn block(&mut self, mut lines: &[Line]) -> Flow {
        let mut conditionals: Vec<Conditional> = Vec::new();
        while let Some((line, rest)) = lines.split_first() {
            lines = rest;
            self.admit(line)?;
            let fields = Fields::of(line);
            let is_active = conditionals
                .last()
                .is_none_or(|open| open.holds == Some(!open.has_else));
            match fields.operation.as_str() {
                "IF" | "IFDEF" | "IFNDEF" => {
                    let holds = if is_active {
                        self.condition(line, &fields)
                    } else {
                        None
                    };
                    conditionals.push(Conditional {
                        location: line.location.clone(),
                        holds,
                        has_else: false,
                    });
                    self.list(line, &Effect::None);
                }
                "ELSE" | "ENDI" | "ENDIF" => self.close_branch(line, &fields, &mut conditionals),
                _ if !is_active => self.list(line, &Effect::None),
                "MACRO" | "REPT" => lines = self.body(line, &fields, rest)?,
                "INCL" | "INCLUDE" => self.include(line, &fields)?,
                "END" if !self.is_nested() => {
                    self.statement(line, &fields);
                    break;
                }
                name => match self.macros.get(name).cloned() {
                    Some(used) => self.use_macro(line, &fields, &used)?,
                    None => {
                        let size = self.statement(line, &fields);
                        self.budget
                            .spend(0, size)
                            .map_err(|message| self.diagnostic(&line.location, message))?;
                    }
                },
            }
        }
        for open in conditionals {
            self.report(&open.location, "this IF has no ENDI");
        }
        Ok(())
    }

    /// Holds a line to the limits.
    fn admit(&mut self, line: &Line) -> Flow {
        let outcome = if self.errors.len() >= limits::ERRORS {
            Err(format!("stopped here after {} errors", limits::ERRORS))
        } else if without_comment(&line.text).trim_end().len() > limits::STATEMENT_LENGTH {
            Err(format!(
                "the statement is longer than the limit of {} characters",
                limits::STATEMENT_LENGTH
            ))
        } else if line.text.contains('\0') {
            Err("this is not assembly source: it holds a zero byte".into())
        } else {
            self.budget.spend(1, line.text.len())
        };
        outcome.map_err(|message| self.diagnostic(&line.location, message))
    }

    fn condition(&mut self, line: &Line, fields: &Fields) -> Option<bool> {
        self.refuse_label(line, fields);
        self.with_statement(line, fields, |statement, symbols| {
            let [operand] = statement.operands();
            if fields.operation == "IF" {
                return statement.known(operand).map(|value| value != 0);
            }
            if !is_symbol_name(operand) {
                statement.fail(format!("{} takes the name of a symbol", fields.operation));
            }
            Some(symbols.is_defined(operand) == (fields.operation == "IFDEF"))
        })
    }

    fn close_branch(&mut self, line: &Line, fields: &Fields, conditionals: &mut Vec<Conditional>) {
        self.bare(line, fields);
        match conditionals.last_mut() {
            None => self.report(
                &line.location,
                format!("this {} has no IF", fields.operation),
            ),
            Some(_) if fields.operation != "ELSE" => drop(conditionals.pop()),
            Some(open) if open.has_else => {
                self.report(&line.location, "this is the second ELSE of its IF")
            }
            Some(open) => open.has_else = true,
        }
    }

    /// Handles a line that may have neither a label nor operands.
    fn bare(&mut self, line: &Line, fields: &Fields) {
        self.refuse_label(line, fields);
        self.with_statement(line, fields, |statement, _| [] = statement.operands());
        self.list(line, &Effect::None);
    }

    fn refuse_label(&mut self, line: &Line, fields: &Fields) {
        if fields.label.is_some() {
            self.report(
                &line.location,
                format!(
                    "{} takes no label; give it a line of its own",
                    fields.operation
                ),
            );
        }
    }

    /// Handles a `MACRO` or `REPT` block, and gives the lines after its `ENDM`.
    fn body<'l>(
        &mut self,
        line: &Line,
        fields: &Fields,
        rest: &'l [Line],
    ) -> Result<&'l [Line], Diagnostic> {
        let Some(length) = body_length(rest) else {
            return Err(self.diagnostic(
                &line.location,
                format!("this {} has no ENDM", fields.operation),
            ));
        };
        let (body, end) = (&rest[..length], &rest[length]);
        rest[..=length]
            .iter()
            .try_for_each(|line| self.admit(line))?;
        self.list(line, &Effect::None);
        let parameters = if fields.operation == "MACRO" {
            fields.list()
        } else {
            Vec::new()
        };
        let block = Macro::new(&parameters, body)
            .map_err(|message| self.diagnostic(&line.location, message))?;
        if fields.operation == "MACRO" {
            self.define_macro(line, fields, block);
            body.iter().for_each(|line| self.list(line, &Effect::None));
        } else {
            self.label(line, fields);
            let count = self.with_statement(line, fields, |statement, _| {
                let [count] = statement.operands();
                statement.count(count)
            });
            (0..count).try_for_each(|_| self.expand(line, &block, &[], None))?;
        }
        self.bare(end, &Fields::of(end));
        Ok(&rest[length + 1..])
    }

    fn define_macro(&mut self, line: &Line, fields: &Fields, block: Macro) {
        let name = fields.label.unwrap_or_default().to_ascii_uppercase();
        if name.is_empty() {
            self.report(&line.location, "MACRO needs a name before it");
        } else if !is_symbol_name(&name) || is_directive(&name) {
            self.report(
                &line.location,
                format!("{} cannot be the name of a macro", quoted(&name)),
            );
        } else if self.macros.insert(name.clone(), Rc::new(block)).is_some() {
            self.report(
                &line.location,
                format!("the macro `{name}` is already defined"),
            );
        }
    }

    fn use_macro(&mut self, line: &Line, fields: &Fields, used: &Macro) -> Flow {
        self.label(line, fields);
        self.list(line, &Effect::Value(self.address.into()));
        let arguments = fields.list();
        if arguments.len() != used.parameter_count() {
            self.report(
                &line.location,
                wrong_count(&fields.operation, used.parameter_count(), arguments.len()),
            );
            return Ok(());
        }
        self.expand(line, used, &arguments, Some(&fields.operation))
    }

    fn expand(
        &mut self,
        line: &Line,
        block: &Macro,
        arguments: &[&str],
        name: Option<&str>,
    ) -> Flow {
        self.expansions += 1;
        let lines = match self.expansion_depth {
            limits::MACRO_DEPTH => Err(format!(
                "macros nest deeper than the limit of {}",
                limits::MACRO_DEPTH
            )),
            _ => block.expand(arguments, self.expansions, &mut self.budget),
        };
        let lines = lines.map_err(|message| self.diagnostic(&line.location, message))?;
        let outer_uses = self.uses.len();
        self.uses
            .extend(name.map(|name| (name.to_owned(), line.location.clone())));
        self.expansion_depth += 1;
        self.block(&lines)?;
        self.expansion_depth -= 1;
        self.uses.truncate(outer_uses);
        Ok(())
    }

    fn include(&mut self, line: &Line, fields: &Fields) -> Flow {
        self.label(line, fields);
        self.list(line, &Effect::None);
        let name = fields.included_file();
        let lines = match self.include_depth {
            _ if name.is_empty() => Err(format!("{} needs the name of a file", fields.operation)),
            limits::INCLUDE_DEPTH => Err(format!(
                "includes nest deeper than the limit of {}",
                limits::INCLUDE_DEPTH
            )),
            _ => self.files.open(&line.location.file, &name),
        };
        let lines = lines.map_err(|message| self.diagnostic(&line.location, message))?;
        self.include_depth += 1;
        self.block(&lines)?;
        self.include_depth -= 1;
        Ok(())
    }

    /// Lends `work` the line's statement, and reports its error.
    pub fn with_statement<T>(
        &mut self,
        line: &Line,
        fields: &Fields,
        work: impl FnOnce(&mut Statement, &Symbols) -> T,
    ) -> T {
        let mut statement = Statement::new(self.target, self.symbols, fields, self.address);
        let result = work(&mut statement, self.symbols);
        if let Some(message) = statement.error {
            self.report(&line.location, message);
        }
        result
    }

    pub fn is_operation(&self, name: &str) -> bool {
        let name = name.to_ascii_uppercase();
        is_directive(&name)
            || self.macros.contains_key(&name)
            || self.target.knows(&name)
            || self.target.reserves(&name)
    }

    pub fn is_nested(&self) -> bool {
        self.include_depth + self.expansion_depth > 0
    }

    /// The line that a reader of the program would say is behind `line`.
    pub fn origin(&self, line: &Line) -> Location {
        self.uses
            .first()
            .map_or(&line.location, |(_, location)| location)
            .clone()
    }

    pub fn list(&mut self, line: &Line, effect: &Effect) {
        if let Some(output) = &mut self.output {
            output.list(
                line,
                self.expansion_depth > 0,
                effect,
                self.target.unit_bits(),
            );
        }
    }

    /// Notes an error. Those of the first pass either recur in the second or are forward references.
    pub fn report(&mut self, location: &Location, message: impl Into<String>) {
        if self.output.is_some() && self.errors.len() < limits::ERRORS {
            let error = self.diagnostic(location, message.into());
            if !self.errors.contains(&error) {
                self.errors.push(error);
            }
        }
    }

    fn diagnostic(&self, location: &Location, mut message: String) -> Diagnostic {
        let used = |(name, location): &(String, Location)| format!("{name}, used at {location}");
        match self.uses.as_slice() {
            [] => {}
            [only] => message += &format!(" (in macro {})", used(only)),
            [outer, .., inner] => {
                message += &format!(" (in macro {}, within {})", used(inner), used(outer))
            }
        }
        Diagnostic {
            location: location.clone(),
            message,
        }
    }
}
