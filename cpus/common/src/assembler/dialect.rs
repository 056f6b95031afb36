//! The existing assemblers whose sources this one takes, and the rules in which they differ.

use std::fmt;

/// The assembler whose syntax and arithmetic a source expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// William Colley's A18, for the CDP1802. `@17` is octal, and most operators work on 16
    /// unsigned bits.
    A18,
    /// Mike Riley's rcasm and Asm/02, for the CDP1802. `HIGH` binds tightly, and strings have no
    /// escapes.
    Riley,
    /// The Telemark assembler. Directives start with a dot, and operators apply from left to right.
    Tasm,
    /// PseudoSam 18, for the CDP1802. Directives start with a dot, `017` is octal, and `H'FF` is
    /// hexadecimal.
    PseudoSam,
    /// The instructions and numbers of as1750, for MIL-STD-1750A, in a program that places its own
    /// code. `017` is octal, `@101` is binary, and `#FF` or `16#FF#` is hexadecimal. Operators are
    /// signed and exact.
    As1750,
    /// The whole of as1750, with its macro symbols, and the sections and modules that it links.
    As1750Linked,
}

impl Dialect {
    /// Returns whether this is one of the two dialects of as1750.
    pub(super) fn is_as1750(self) -> bool {
        matches!(self, Self::As1750 | Self::As1750Linked)
    }

    /// Returns whether a linker places the program's code.
    pub fn is_linked(self) -> bool {
        self == Self::As1750Linked
    }

    /// Returns whether there are `#define` and its kin, and C's operators `% ! && ||`.
    pub(super) fn has_preprocessor(self) -> bool {
        matches!(self, Self::Riley | Self::Tasm | Self::PseudoSam)
    }

    /// Returns whether a backslash starts an escape in a string that opens with `quote`.
    pub(super) fn has_escapes(self, quote: u8) -> bool {
        match self {
            Self::Riley => false,
            Self::As1750Linked => quote == b'\'',
            _ => true,
        }
    }

    /// Returns whether a negative operand counts as an unsigned 16-bit word.
    pub(super) fn has_unsigned_words(self) -> bool {
        matches!(self, Self::A18 | Self::PseudoSam)
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::A18 => "A18",
            Self::Riley => "Asm/02",
            Self::Tasm => "TASM",
            Self::PseudoSam => "PseudoSam",
            Self::As1750 | Self::As1750Linked => "as1750",
        })
    }
}

/// How a source is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Syntax {
    pub dialect: Dialect,
    /// The other dialects that the source could be in. An operand to which one of them gives
    /// another value is refused, so that a wrong guess cannot give wrong code.
    pub alternatives: &'static [Dialect],
}

impl Syntax {
    /// Returns the syntax of a source that is known to be in `dialect`.
    pub const fn only(dialect: Dialect) -> Self {
        Self {
            dialect,
            alternatives: &[],
        }
    }
}
