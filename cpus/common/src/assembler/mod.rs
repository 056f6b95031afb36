//! A two-pass macro assembler for any processor with 64K addresses. A [`Target`] supplies the
//! instructions.
//!
//! Whatever decides an address must be known when its line is reached. The first pass therefore
//! finds every label, and the second produces the code and reports the errors.
//!
//! A *unit* is what one address holds: a byte, or a 16-bit word. The [`Dialect`]s follow existing
//! assemblers. A source is read in its target's own dialect: that of A18 for the CDP1802, or of
//! as1750 for MIL-STD-1750A. Only if that fails is it searched for the signs of another.

mod blocks;
mod conditionals;
mod detection;
mod dialect;
mod directives;
mod dotted;
mod expression;
mod files;
mod limits;
mod line;
mod linker;
mod listing;
mod literal;
mod macro_expression;
mod macro_symbols;
mod macros;
mod operations;
mod output;
mod pass;
mod precedence;
mod preprocessor;
mod spellings;
mod statement;
mod strings;
mod symbols;
mod templates;
mod token;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Segment;
pub use dialect::Dialect;
use dialect::Syntax;
use files::{IncludedFiles, split_into_lines};
use line::Line;
pub use listing::Listing;
pub use literal::hex;
pub use operations::{is_operation_of, operations};
use pass::Pass;
pub use statement::Statement;
use symbols::Symbols;
pub use token::{is_symbol_name, quoted};

/// The instructions and data directives of one processor. Names arrive in upper case.
pub trait Target {
    /// Returns the number of bits at one address: 8 or 16.
    fn unit_bits(&self) -> u32;

    /// Returns the dialect of the processor's sources, where they show no sign of another.
    fn dialect(&self) -> Dialect;

    /// Returns the number of the register called `name`. A symbol of the same name takes
    /// precedence.
    fn register(&self, name: &str) -> Option<i64>;

    /// Returns whether [`Target::encode`] handles `mnemonic`.
    fn knows(&self, mnemonic: &str) -> bool;

    /// Returns whether `mnemonic` makes code, as opposed to data.
    fn is_instruction(&self, mnemonic: &str) -> bool;

    /// Returns whether `mnemonic` reserves addresses without filling them, as `BLK` does for every
    /// processor.
    fn reserves(&self, mnemonic: &str) -> bool;

    /// Emits the units of a statement. How many it emits may depend on [`Statement::count`], but on
    /// no other operand's value, because the first pass may not know that value.
    fn encode(&self, mnemonic: &str, statement: &mut Statement);

    /// Returns why `mnemonic` is refused, if it is an instruction of a related processor.
    fn why_unsupported(&self, _mnemonic: &str) -> Option<&'static str> {
        None
    }

    /// Returns the operations that a source in [`Dialect::Riley`] has without defining them. Each
    /// is the three strings of an `.op` directive.
    fn templates(&self) -> &'static [[&'static str; 3]] {
        &[]
    }
}

/// A source file.
#[derive(Clone, Debug)]
pub struct Source {
    /// The name by which messages call the file.
    pub file: PathBuf,
    /// The file's contents.
    pub text: String,
}

/// A function that finds an included file. It takes the including file and the name in its
/// `INCLUDE`, and returns the source or a message that says why there is none.
pub type Include<'a> = dyn FnMut(&Path, &str) -> Result<Source, String> + 'a;

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file's name, as in [`Source::file`].
    pub file: Arc<Path>,
    /// The line's number, counted from 1.
    pub line: usize,
}

/// One error in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The line that has the error.
    pub location: Location,
    /// What is wrong.
    pub message: String,
}

/// An assembled program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assembly {
    /// The code and data, by ascending address. No segment touches another.
    pub segments: Vec<Segment>,
    /// The address at which the program starts, which is the operand of `END` or the linker's choice.
    pub start: Option<u32>,
    /// The value of each symbol, by its name in upper case.
    pub symbols: BTreeMap<String, i64>,
    /// The names of the symbols that mark an address in the program.
    pub labels: BTreeSet<String>,
    /// The source line of each statement, by its first address. For the statements of a macro, it
    /// is the line that uses the macro.
    pub lines: BTreeMap<u32, Location>,
    /// The number of units in each statement that is code, by its first address.
    pub instructions: BTreeMap<u32, u32>,
    /// The source with its addresses and code, followed by the symbols.
    pub listing: Listing,
    /// The values that registers must have before the program starts, by the names that the
    /// processor gives them, such as `operand_pages[3]`.
    pub registers: BTreeMap<String, u32>,
    /// The linker has placed the program's sections.
    pub is_linked: bool,
}

/// Assembles `source` with the symbols of `defines` already defined, or returns all of its errors.
pub fn assemble(
    target: &dyn Target,
    source: &Source,
    defines: &BTreeMap<String, i64>,
    include: &mut Include,
) -> Result<Assembly, Vec<Diagnostic>> {
    let own_syntax = Syntax::only(target.dialect());
    let lines = split_into_lines(source, own_syntax.dialect);
    let mut files = IncludedFiles::new(include, own_syntax.dialect);
    let errors = match assemble_as(own_syntax, target, &lines, defines, &mut files) {
        Ok(assembly) => return Ok(assembly),
        Err(errors) => errors,
    };

    let syntax = detection::detect(target, &files.all_lines(lines)).map_err(|error| vec![error])?;
    if syntax == own_syntax {
        return Err(errors);
    }
    files.set_dialect(syntax.dialect);
    let lines = split_into_lines(source, syntax.dialect);
    assemble_as(syntax, target, &lines, defines, &mut files)
}

fn assemble_as(
    syntax: Syntax,
    target: &dyn Target,
    lines: &[Arc<Line>],
    defines: &BTreeMap<String, i64>,
    files: &mut IncludedFiles,
) -> Result<Assembly, Vec<Diagnostic>> {
    if syntax.dialect.is_linked() {
        return linker::assemble(target, lines, defines, files);
    }
    let mut symbols = Symbols::new(defines, syntax.dialect);
    let mut first_pass = Pass::new(target, syntax, files, &mut symbols);
    first_pass
        .assemble_lines(lines)
        .map_err(|fatal_error| vec![fatal_error])?;

    symbols.begin_next_pass();
    let mut second_pass = Pass::new(target, syntax, files, &mut symbols).with_output();
    let outcome = second_pass.assemble_lines(lines);
    second_pass.finish(outcome)
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.message)
    }
}
