//! The bounds that keep any source from exhausting time, memory or the stack.

pub const ADDRESSES: u32 = 0x1_0000;
pub const INCLUDE_DEPTH: usize = 16;
/// Macros and `REPT` blocks within each other.
pub const MACRO_DEPTH: usize = 64;
pub const EXPRESSION_DEPTH: usize = 64;
/// Bytes in a line without its comment.
pub const STATEMENT_LENGTH: usize = 4096;
pub const ERRORS: usize = 100;

pub const LINES: usize = 500_000;
const BYTES: usize = 16 << 20;

/// The work that one pass has done, with includes, macros and repeats expanded.
#[derive(Default)]
pub struct Budget {
    lines: usize,
    bytes: usize,
}

impl Budget {
    pub fn spend(&mut self, lines: usize, bytes: usize) -> Result<(), String> {
        self.lines += lines;
        self.bytes += bytes;
        if self.lines > LINES || self.bytes > BYTES {
            return Err(format!(
                "the source expands past the limit of {LINES} lines or {} MiB",
                BYTES >> 20
            ));
        }
        Ok(())
    }
}
