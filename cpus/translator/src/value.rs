//! Values in generated code, with Rust's operators. Constants are folded at once, so that known addresses stay known.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Type, Value, types};

use crate::emitter::Emitter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    I8 = 8,
    I16 = 16,
    I32 = 32,
    I64 = 64,
}

impl Width {
    pub(crate) fn host_type(self) -> Type {
        match self {
            Self::I8 => types::I8,
            Self::I16 => types::I16,
            Self::I32 => types::I32,
            Self::I64 => types::I64,
        }
    }

    pub(crate) fn mask(self) -> u64 {
        u64::MAX >> (64 - self as u32)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Known(u64),
    Computed(Value),
}

/// An integer that wraps at its width. A comparison gives 0 or 1, in 8 bits; `>>` brings in zeros.
#[derive(Clone, Copy)]
pub struct Val<'e> {
    pub(crate) e: &'e Emitter<'e>,
    pub(crate) source: Source,
    pub(crate) width: Width,
}

/// A value, or a number that takes the width of the value that it meets.
pub trait Operand<'e> {
    fn beside(self, other: Val<'e>) -> Val<'e>;
}

impl<'e> Operand<'e> for Val<'e> {
    fn beside(self, _: Val<'e>) -> Val<'e> {
        self
    }
}

impl<'e> Operand<'e> for i64 {
    fn beside(self, other: Val<'e>) -> Val<'e> {
        other.e.constant(other.width, self)
    }
}

/// Emits one instruction, whose result has the width given.
macro_rules! emit {
    ($e:expr, $width:expr, $instruction:ident($($argument:expr),*)) => {{
        let value = $e.builder().ins().$instruction($($argument),*);
        $e.computed($width, value)
    }};
}

macro_rules! operator {
    ($Trait:ident, $method:ident, $instruction:ident, $fold:expr, $identity:literal) => {
        impl<'e, O: Operand<'e>> $Trait<O> for Val<'e> {
            type Output = Self;

            fn $method(self, other: O) -> Self {
                let other = other.beside(self);
                match (self.known(), other.known()) {
                    (Some(a), Some(b)) => self.e.constant(self.width, $fold(a, b) as i64),
                    (_, Some($identity)) => self,
                    _ => {
                        let (a, b) = (self.value(), other.value());
                        emit!(self.e, self.width, $instruction(a, b))
                    }
                }
            }
        }
    };
}

operator!(Add, add, iadd, u64::wrapping_add, 0);
operator!(Sub, sub, isub, u64::wrapping_sub, 0);
operator!(Mul, mul, imul, u64::wrapping_mul, 1);
operator!(BitAnd, bitand, band, u64::bitand, 0xFFFF_FFFF_FFFF_FFFF);
operator!(BitOr, bitor, bor, u64::bitor, 0);
operator!(BitXor, bitxor, bxor, u64::bitxor, 0);
// A count must be below the width.
operator!(Shl, shl, ishl, u64::shl, 0);
operator!(Shr, shr, ushr, u64::shr, 0);

impl Not for Val<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ -1
    }
}

impl Neg for Val<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.e.constant(self.width, 0) - self
    }
}

macro_rules! binary {
    ($($(#[$help:meta])* $method:ident: $instruction:ident;)*) => {$(
        $(#[$help])*
        pub fn $method(self, other: impl Operand<'e>) -> Self {
            let (a, b) = (self.value(), other.beside(self).value());
            emit!(self.e, self.width, $instruction(a, b))
        }
    )*};
}

macro_rules! comparisons {
    ($($(#[$help:meta])* $method:ident: $condition:ident;)*) => {$(
        $(#[$help])*
        pub fn $method(self, other: impl Operand<'e>) -> Self {
            let (a, b) = (self.value(), other.beside(self).value());
            emit!(self.e, Width::I8, icmp(IntCC::$condition, a, b))
        }
    )*};
}

impl<'e> Val<'e> {
    /// Its bits, if they are the same whenever the code runs.
    pub fn known(self) -> Option<u64> {
        if let Source::Known(bits) = self.source {
            Some(bits)
        } else {
            None
        }
    }

    pub(crate) fn value(self) -> Value {
        match self.source {
            Source::Known(bits) => self
                .e
                .builder()
                .ins()
                .iconst(self.width.host_type(), bits as i64),
            Source::Computed(value) => value,
        }
    }

    /// Cut, or widened with zeros.
    pub fn to(self, width: Width) -> Self {
        match self.source {
            Source::Known(bits) => self.e.constant(width, bits as i64),
            Source::Computed(_) if width == self.width => self,
            Source::Computed(value) if width < self.width => {
                emit!(self.e, width, ireduce(width.host_type(), value))
            }
            Source::Computed(value) => emit!(self.e, width, uextend(width.host_type(), value)),
        }
    }

    /// Cut, or widened with its sign.
    pub fn signed(self, width: Width) -> Self {
        let spare = 64 - self.width as u32;
        match self.source {
            Source::Known(bits) => self.e.constant(width, (bits << spare) as i64 >> spare),
            Source::Computed(value) if width > self.width => {
                emit!(self.e, width, sextend(width.host_type(), value))
            }
            Source::Computed(_) => self.to(width),
        }
    }

    /// `yes` where this is not zero.
    pub fn choose(self, yes: Self, no: impl Operand<'e>) -> Self {
        let (condition, a, b) = (self.value(), yes.value(), no.beside(yes).value());
        emit!(self.e, yes.width, select(condition, a, b))
    }

    pub fn leading_zeros(self) -> Self {
        let value = self.value();
        emit!(self.e, self.width, clz(value))
    }

    pub fn abs(self) -> Self {
        self.lt(0).choose(-self, self)
    }

    binary! {
        /// Shifts right, and brings in the sign.
        shr_signed: sshr;
        rotate_left: rotl;
        /// The high half of the signed product.
        mul_high: smulhi;
        /// Signed.
        min: smin;
        /// Signed.
        max: smax;
        /// Signed. The host traps where the divisor is zero or the quotient does not fit.
        quotient: sdiv;
        /// The host traps where the divisor is zero.
        unsigned_quotient: udiv;
    }

    comparisons! {
        eq: Equal;
        ne: NotEqual;
        lt: SignedLessThan;
        le: SignedLessThanOrEqual;
        gt: SignedGreaterThan;
        ge: SignedGreaterThanOrEqual;
        /// Unsigned.
        below: UnsignedLessThan;
        /// Unsigned.
        above: UnsignedGreaterThan;
    }
}
