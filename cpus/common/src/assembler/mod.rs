//! A two-pass macro assembler for any processor with 64K addresses. A [`Target`] supplies the instructions.
//!
//! Whatever decides an address must be known when its line is reached. The first pass therefore finds every
//! label, and the second produces the code and reports the errors.

mod directives;
mod expression;
mod limits;
mod line;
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
use line::Files;
pub use operations::operations;
use pass::Pass;
pub use statement::Statement;
use symbols::Symbols;
pub use token::{hex, is_symbol_name, quoted};

/// The assembler whose numbers and arithmetic a source expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// `@17` is octal, and most operators work on 16 unsigned bits.
    A18,
    /// `017` is octal, `@101` binary and `#FF` or `16#FF#` hexadecimal. Operators are signed and exact.
    As1750,
}

/// The instructions and data directives of one processor. Names arrive in upper case.
pub trait Target {
    /// Bits at one address: 8 or 16.
    fn unit_bits(&self) -> u32;

    fn dialect(&self) -> Dialect;

    /// The number of the register called `name`. A symbol of the same name takes precedence.
    fn register(&self, name: &str) -> Option<i64>;

    /// Whether `mnemonic` is one that [`Target::encode`] handles.
    fn knows(&self, mnemonic: &str) -> bool;

    /// Whether `mnemonic` makes code, as opposed to data.
    fn is_instruction(&self, mnemonic: &str) -> bool;

    /// Whether `mnemonic` reserves addresses without filling them, as `BLK` does everywhere.
    fn reserves(&self, mnemonic: &str) -> bool;

    /// Emits a statement. How much it emits may depend on [`Statement::count`], but on no other value.
    fn encode(&self, mnemonic: &str, statement: &mut Statement);
}

/// A file's text, and the name by which messages call it.
#[derive(Clone, Debug)]
pub struct Source {
    pub file: PathBuf,
    pub text: String,
}

/// Given a file and a name that it includes, finds that source or says why not.
pub type Include<'a> = dyn FnMut(&Path, &str) -> Result<Source, String> + 'a;

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: Arc<Path>,
    /// Counted from 1.
    pub line: usize,
}

/// One error in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub location: Location,
    pub message: String,
}

/// An assembled program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assembly {
    /// By ascending address; none touches another.
    pub segments: Vec<Segment>,
    /// The operand of `END`.
    pub start: Option<u32>,
    /// Names are in upper case.
    pub symbols: BTreeMap<String, i64>,
    /// Those of the symbols that mark a place in the program.
    pub labels: BTreeSet<String>,
    /// The line behind the first address of each statement. For a macro it is the line that uses it.
    pub lines: BTreeMap<u32, Location>,
    /// The address of each statement that is code, and how many addresses it takes.
    pub instructions: BTreeMap<u32, u32>,
    pub listing: String,
}

/// Assembles `source` with the symbols of `defines` already defined, or gives all of its errors.
pub fn assemble(
    target: &dyn Target,
    source: &Source,
    defines: &BTreeMap<String, i64>,
    include: &mut Include,
) -> Result<Assembly, Vec<Diagnostic>> {
    let lines = line::split(source);
    let mut files = Files::new(include);
    let mut symbols = Symbols::new(defines);
    Pass::new(target, &mut files, &mut symbols)
        .find_labels(&lines)
        .map_err(|fatal| vec![fatal])?;
    symbols.rewind();
    Pass::new(target, &mut files, &mut symbols).produce(&lines)
}

impl Diagnostic {
    /// Many of these suggest that the source is for another processor.
    pub fn is_unknown_instruction(&self) -> bool {
        self.message.starts_with(directives::UNKNOWN_INSTRUCTION)
    }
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
