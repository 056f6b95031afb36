//! A two-pass macro assembler for any processor with 64K addresses. A [`Target`] supplies the
//! instructions.
//!
//! Whatever decides an address must be known when its line is reached. The first pass therefore
//! finds every label, and the second produces the code and reports the errors.
//!
//! A *unit* is what one address holds: a byte, or a 16-bit word. The dialects follow two existing
//! assemblers: A18 for the CDP1802, and as1750 for MIL-STD-1750A.

mod blocks;
mod conditionals;
mod directives;
mod expression;
mod limits;
mod line;
mod listing;
mod literal;
mod macros;
mod operations;
mod output;
mod pass;
mod statement;
mod symbols;
mod token;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Segment;
use line::IncludedFiles;
pub use listing::Listing;
pub use literal::hex;
pub use operations::operations;
use pass::Pass;
pub use statement::Statement;
use symbols::Symbols;
pub use token::{is_symbol_name, quoted};

/// The assembler whose numbers and arithmetic a source expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// `@17` is octal, and most operators work on 16 unsigned bits.
    A18,
    /// `017` is octal, `@101` is binary, and `#FF` or `16#FF#` is hexadecimal. Operators are signed
    /// and exact.
    As1750,
}

/// The instructions and data directives of one processor. Names arrive in upper case.
pub trait Target {
    /// Returns the number of bits at one address: 8 or 16.
    fn unit_bits(&self) -> u32;

    /// Returns the dialect of the processor's sources.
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
    /// The address at which the program starts, which is the operand of `END`.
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
}

/// Assembles `source` with the symbols of `defines` already defined, or returns all of its errors.
pub fn assemble(
    target: &dyn Target,
    source: &Source,
    defines: &BTreeMap<String, i64>,
    include: &mut Include,
) -> Result<Assembly, Vec<Diagnostic>> {
    let lines = line::split_into_lines(source);
    let mut files = IncludedFiles::new(include);
    let mut symbols = Symbols::new(defines);

    let first_pass = Pass::new(target, &mut files, &mut symbols);
    first_pass
        .find_labels(&lines)
        .map_err(|fatal_error| vec![fatal_error])?;

    symbols.begin_next_pass();
    let second_pass = Pass::new(target, &mut files, &mut symbols);
    second_pass.generate_code(&lines)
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
