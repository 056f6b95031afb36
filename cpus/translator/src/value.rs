//! Integers in generated code, which are combined with Rust's operators.
//!
//! Arithmetic on constants is done at once, so that an address that is known stays known.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Shl, Shr, Sub};

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Type, Value, types};

use crate::emitter::Emitter;

/// The width of an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    /// One byte.
    I8 = 8,
    /// Two bytes.
    I16 = 16,
    /// Four bytes.
    I32 = 32,
    /// Eight bytes.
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

    pub(crate) fn bytes(self) -> u32 {
        self as u32 / 8
    }

    pub(crate) fn mask(self) -> u64 {
        u64::MAX >> (64 - self as u32)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// The bits are the same whenever the code runs.
    Known(u64),
    Computed(Value),
}

/// An integer in generated code, which wraps at its width.
///
/// A comparison gives 0 or 1, in 8 bits. `>>` brings in zeros, and the count of a shift must be
/// less than the width.
#[derive(Clone, Copy)]
pub struct Val<'e> {
    pub(crate) emitter: &'e Emitter<'e>,
    pub(crate) source: Source,
    pub(crate) width: Width,
}

/// The second operand of an operation: a [`Val`], or a number that takes the first operand's width.
pub trait Operand<'e> {
    /// The operand as a value to combine with `first`.
    fn to_match(self, first: Val<'e>) -> Val<'e>;
}

impl<'e> Operand<'e> for Val<'e> {
    fn to_match(self, _first: Val<'e>) -> Val<'e> {
        self
    }
}

impl<'e> Operand<'e> for i64 {
    fn to_match(self, first: Val<'e>) -> Val<'e> {
        first.emitter.constant(first.width, self)
    }
}

/// Emits one Cranelift instruction, whose result has the width given.
macro_rules! emit {
    ($emitter:expr, $width:expr, $instruction:ident($($argument:expr),*)) => {{
        let result = $emitter.builder().ins().$instruction($($argument),*);
        $emitter.computed($width, result)
    }};
}

/// Implements an operator, given the Cranelift instruction, the same operation on constants, and
/// the right operand that changes nothing.
macro_rules! operator {
    ($Trait:ident, $method:ident, $instruction:ident, $on_constants:expr, $identity:literal) => {
        impl<'e, O: Operand<'e>> $Trait<O> for Val<'e> {
            type Output = Self;

            fn $method(self, right: O) -> Self {
                let right = right.to_match(self);
                match (self.known(), right.known()) {
                    (Some(left), Some(right)) => {
                        let bits = $on_constants(left, right);
                        self.emitter.constant(self.width, bits.cast_signed())
                    }
                    (_, Some($identity)) => self,
                    _ => {
                        let left = self.value();
                        let right = right.value();
                        emit!(self.emitter, self.width, $instruction(left, right))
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
        self.emitter.constant(self.width, 0) - self
    }
}

/// Defines methods that are each one Cranelift instruction with two operands.
macro_rules! binary_methods {
    ($($(#[$documentation:meta])* $method:ident: $instruction:ident;)*) => {$(
        $(#[$documentation])*
        pub fn $method(self, right: impl Operand<'e>) -> Self {
            let left = self.value();
            let right = right.to_match(self).value();
            emit!(self.emitter, self.width, $instruction(left, right))
        }
    )*};
}

/// Defines methods that each compare two values by one Cranelift condition.
macro_rules! comparison_methods {
    ($($(#[$documentation:meta])* $method:ident: $condition:ident;)*) => {$(
        $(#[$documentation])*
        pub fn $method(self, right: impl Operand<'e>) -> Self {
            let left = self.value();
            let right = right.to_match(self).value();
            emit!(self.emitter, Width::I8, icmp(IntCC::$condition, left, right))
        }
    )*};
}

impl<'e> Val<'e> {
    /// The value's bits, if they are the same whenever the code runs.
    pub fn known(self) -> Option<u64> {
        match self.source {
            Source::Known(bits) => Some(bits),
            Source::Computed(_) => None,
        }
    }

    /// The value as Cranelift has it. A constant is emitted only now.
    pub(crate) fn value(self) -> Value {
        match self.source {
            Source::Known(bits) => {
                let mut builder = self.emitter.builder();
                builder
                    .ins()
                    .iconst(self.width.host_type(), bits.cast_signed())
            }
            Source::Computed(value) => value,
        }
    }

    /// The value cut to a width, or widened to it with zeros.
    pub fn to(self, width: Width) -> Self {
        match self.source {
            Source::Known(bits) => self.emitter.constant(width, bits.cast_signed()),
            Source::Computed(_) if width == self.width => self,
            Source::Computed(value) if width < self.width => {
                emit!(self.emitter, width, ireduce(width.host_type(), value))
            }
            Source::Computed(value) => {
                emit!(self.emitter, width, uextend(width.host_type(), value))
            }
        }
    }

    /// The value cut to a width, or widened to it with its sign.
    pub fn signed(self, width: Width) -> Self {
        match self.source {
            Source::Known(bits) => {
                let unused_bits = 64 - self.width as u32;
                let extended = (bits << unused_bits).cast_signed() >> unused_bits;
                self.emitter.constant(width, extended)
            }
            Source::Computed(value) if width > self.width => {
                emit!(self.emitter, width, sextend(width.host_type(), value))
            }
            Source::Computed(_) => self.to(width),
        }
    }

    /// Gives `if_true` where this value is not zero, and `if_false` where it is.
    pub fn choose(self, if_true: Self, if_false: impl Operand<'e>) -> Self {
        let condition = self.value();
        let true_value = if_true.value();
        let false_value = if_false.to_match(if_true).value();
        emit!(
            self.emitter,
            if_true.width,
            select(condition, true_value, false_value)
        )
    }

    /// The number of zeros above the highest bit that is set.
    pub fn leading_zeros(self) -> Self {
        let value = self.value();
        emit!(self.emitter, self.width, clz(value))
    }

    /// The value with its bytes in the opposite order.
    pub fn swap_bytes(self) -> Self {
        if self.width == Width::I8 {
            return self;
        }
        let value = self.value();
        emit!(self.emitter, self.width, bswap(value))
    }

    /// The magnitude of the value, taken as signed.
    pub fn abs(self) -> Self {
        self.lt(0).choose(-self, self)
    }

    binary_methods! {
        /// Shifts right, and brings in the sign.
        shr_signed: sshr;
        /// Shifts left, and brings in the bits that leave at the top.
        rotate_left: rotl;
        /// The high half of the signed product.
        mul_high: smulhi;
        /// The lesser of two signed values.
        min: smin;
        /// The greater of two signed values.
        max: smax;
        /// The signed quotient. The host crashes if the divisor is zero or the quotient does not
        /// fit.
        quotient: sdiv;
        /// The unsigned quotient. The host crashes if the divisor is zero.
        unsigned_quotient: udiv;
    }

    comparison_methods! {
        /// Whether the values are equal.
        eq: Equal;
        /// Whether the values differ.
        ne: NotEqual;
        /// Whether this value is less, with both taken as signed.
        lt: SignedLessThan;
        /// Whether this value is less or equal, with both taken as signed.
        le: SignedLessThanOrEqual;
        /// Whether this value is greater, with both taken as signed.
        gt: SignedGreaterThan;
        /// Whether this value is greater or equal, with both taken as signed.
        ge: SignedGreaterThanOrEqual;
        /// Whether this value is less, with both taken as unsigned.
        below: UnsignedLessThan;
        /// Whether this value is greater, with both taken as unsigned.
        above: UnsignedGreaterThan;
    }
}
