//! The limits that keep any assembly source from exhausting time, memory or the stack.

/// How many addresses a program has.
pub const ADDRESSES: u32 = 0x1_0000;

/// How many addresses `ORG` can name in a linked program. MIL-STD-1750A's expanded memory has 2^20
/// words.
pub const PHYSICAL_ADDRESSES: u32 = 0x10_0000;

/// The most library modules in a linked program.
pub const MAX_LIBRARY_MODULES: usize = 200;

/// The most forms that `.op` can give to one operation.
pub const MAX_TEMPLATE_FORMS: usize = 64;

/// The most includes within each other.
pub const MAX_INCLUDE_DEPTH: usize = 16;

/// The most macros, `REPT` blocks and `WHILE` loops within each other, and the most `#define`s.
pub const MAX_MACRO_DEPTH: usize = 64;

/// The most parentheses and prefix operators within each other.
pub const MAX_EXPRESSION_DEPTH: usize = 64;

/// The most bytes in a line without its comment.
pub const MAX_STATEMENT_LENGTH: usize = 4096;

/// Assembly stops after this many errors.
pub const MAX_ERRORS: usize = 100;

/// The most lines that one pass reads, with includes, macros and repeats expanded.
pub const MAX_LINES: usize = 500_000;

/// The most text and code that one pass handles, in MiB.
const MAX_MEBIBYTES: usize = 16;

/// Fails if a statement has grown too long, as names in it were replaced by their text.
pub fn check_expanded_length(statement: &str) -> Result<(), String> {
    if statement.len() > MAX_STATEMENT_LENGTH {
        return Err(format!(
            "a statement expands past the limit of {MAX_STATEMENT_LENGTH} characters"
        ));
    }
    Ok(())
}

/// The work that one pass has done so far.
#[derive(Default)]
pub struct Budget {
    lines: usize,
    bytes: usize,
}

impl Budget {
    /// Counts one line and its `bytes`. Fails once the pass is over its limits.
    pub fn spend_line(&mut self, bytes: usize) -> Result<(), String> {
        self.lines += 1;
        self.spend_bytes(bytes)
    }

    /// Counts bytes of source text, or bytes or words of emitted code. Fails once the pass is over
    /// its limits.
    pub fn spend_bytes(&mut self, bytes: usize) -> Result<(), String> {
        self.bytes += bytes;
        if self.lines > MAX_LINES || self.bytes > MAX_MEBIBYTES << 20 {
            return Err(format!(
                "the source expands past the limit of {MAX_LINES} lines or {MAX_MEBIBYTES} MiB"
            ));
        }
        Ok(())
    }
}
