//! Emits the host code for floating point, by the same steps as [`crate::float`].
//!
//! All arithmetic here has 64 bits. An exponent that is out of range is left to the interpreter,
//! and so is an operand so far from normalised that 64 bits would not do.
//!
//! `ra` is the number of the accumulator's first register. A `length` counts words: two for a
//! 32-bit float, whose mantissa has 24 bits, and three for an extended one, whose mantissa has 40.
//!
//! A `Val` is a number in the generated code, and an operator on it emits that operation.
//! `a.choose(b, c)` is `b` if `a` is not zero, and otherwise `c`. `give_up_if` leaves the
//! instruction to the interpreter when its condition holds as the code runs. Numbers such as 4.1.8
//! are paragraphs of MIL-STD-1750A.

use flatsat_translator::Val;
use flatsat_translator::Width::{I8, I16, I64};

use super::InstructionTranslator;
use super::operands::{Mode, PAIR};

/// The key under which the emitter's `note_parts` remembers the mantissa and exponent that a
/// float's words were made from. A chain of operations then need not unpack what it has just
/// packed.
const MANTISSA_AND_EXPONENT: u8 = 1;

const EXPONENT_BITS: i64 = 8;
const MIN_EXPONENT: i64 = -128;

/// The longest shift that 64 bits allow.
const MAX_SHIFT: i64 = 63;

/// What is done with a floating point accumulator and operand.
#[derive(Clone, Copy)]
pub(super) enum FloatOperation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Compare,
}

/// A number whose mantissa and exponent are each sign-extended to 64 bits.
#[derive(Clone, Copy)]
struct Float<'e> {
    mantissa: Val<'e>,
    exponent: Val<'e>,
}

/// Returns the bits of the mantissa, with its sign, in a float of `length` words.
fn mantissa_bits(length: u16) -> i64 {
    16 * i64::from(length) - EXPONENT_BITS
}

/// Returns the bits of the mantissa other than its sign.
fn fraction_bits(length: u16) -> i64 {
    mantissa_bits(length) - 1
}

/// Returns how far `mantissa` can be shifted to the left within 64 bits.
fn spare_bits(mantissa: Val<'_>) -> Val<'_> {
    (mantissa ^ mantissa << 1).leading_zeros()
}

impl<'e> Float<'e> {
    /// Shifts the mantissa to the size that `length` words have for it, and adjusts the exponent to
    /// match (4.1.8). Zero has the exponent 0.
    fn normalised(self, length: u16) -> Self {
        let left_shift = spare_bits(self.mantissa);
        let right_shift = 64 - mantissa_bits(length);
        let exponent = self
            .mantissa
            .choose(self.exponent + right_shift - left_shift, 0);
        Self {
            mantissa: (self.mantissa << left_shift).shr_signed(right_shift),
            exponent,
        }
    }

    /// Shifts both numbers to the greater exponent. A zero's exponent does not count (5.60).
    fn aligned(self, right: Self) -> [Self; 2] {
        let left_exponent = self.mantissa.choose(self.exponent, MIN_EXPONENT);
        let right_exponent = right.mantissa.choose(right.exponent, MIN_EXPONENT);
        let exponent = left_exponent.max(right_exponent);
        [self, right].map(|number| {
            let places = (exponent - number.exponent).min(MAX_SHIFT);
            Self {
                mantissa: number.mantissa.shr_signed(places),
                exponent,
            }
        })
    }

    fn negated(self) -> Self {
        Self {
            mantissa: -self.mantissa,
            exponent: self.exponent,
        }
    }
}

impl<'e> InstructionTranslator<'_, 'e> {
    /// Takes a float apart. The exponent is the low byte of its second word.
    fn unpack(&self, words: &[Val<'e>]) -> Float<'e> {
        if let Some([mantissa, exponent]) = self.emitter.parts(MANTISSA_AND_EXPONENT, words) {
            return Float { mantissa, exponent };
        }
        let high = words[0].signed(I64);
        let middle = words[1].to(I64);
        let mantissa = match words.get(2) {
            Some(low) => high << 24 | (middle & 0xFF00) << 8 | low.to(I64),
            None => high << 8 | middle >> 8,
        };
        let exponent = words[1].to(I8).signed(I64);
        self.emitter
            .note_parts(MANTISSA_AND_EXPONENT, words, [mantissa, exponent]);
        Float { mantissa, exponent }
    }

    /// Leaves the instruction to the interpreter unless `exponent` fits in a signed byte.
    fn check_exponent(&self, exponent: Val<'e>) {
        self.emitter
            .give_up_if(exponent.to(I8).signed(I64).ne(exponent));
    }

    /// Returns the `length` words of a number whose mantissa has the size for them.
    fn pack(&self, length: u16, Float { mantissa, exponent }: Float<'e>) -> Vec<Val<'e>> {
        self.check_exponent(exponent);
        let top_24_bits = mantissa >> (mantissa_bits(length) - mantissa_bits(PAIR));
        let mut words = vec![
            (top_24_bits >> 8).to(I16),
            (top_24_bits << 8 | exponent & 0xFF).to(I16),
            mantissa.to(I16),
        ];
        words.truncate(length.into());
        self.emitter
            .note_parts(MANTISSA_AND_EXPONENT, &words, [mantissa, exponent]);
        words
    }

    /// Normalises `result`, puts it in the accumulator, and sets the condition status from it.
    fn load_float(&self, ra: u16, length: u16, result: Float<'e>) {
        let result = result.normalised(length);
        self.set_registers(ra, &self.pack(length, result));
        self.set_condition_from(result.mantissa);
    }

    /// Emits an instruction that applies `operation` to RA and its operand.
    pub(super) fn float_instruction(
        &mut self,
        operation: FloatOperation,
        mode: Mode,
        length: u16,
    ) -> Option<()> {
        let operand = self.operand(mode, length)?;
        self.apply_float(operation, self.word.ra(), &operand);
        Some(())
    }

    /// Applies `operation` to the accumulator at `ra` and the operand `words`.
    pub(super) fn apply_float(&self, operation: FloatOperation, ra: u16, words: &[Val<'e>]) {
        let length = words.len() as u16;
        let accumulator = self.unpack(&self.registers(ra, length));
        let operand = self.unpack(words);
        let result = match operation {
            FloatOperation::Add => {
                let [left, right] = accumulator.aligned(operand);
                Float {
                    mantissa: left.mantissa + right.mantissa,
                    ..left
                }
            }
            FloatOperation::Subtract => {
                let [left, right] = accumulator.aligned(operand);
                Float {
                    mantissa: left.mantissa - right.mantissa,
                    ..left
                }
            }
            FloatOperation::Multiply => self.product(length, accumulator, operand),
            FloatOperation::Divide => self.quotient(length, accumulator, operand),
            FloatOperation::Compare => return self.compare_floats(length, accumulator, operand),
        };
        self.load_float(ra, length, result);
    }

    /// Returns a product that is not yet normalised.
    fn product(&self, length: u16, left: Float<'e>, right: Float<'e>) -> Float<'e> {
        // Of an extended product's 80 bits, this many low ones are lost.
        const LOST_BITS: i64 = 16;
        let exponent = left.exponent + right.exponent;
        self.check_exponent(exponent);
        if length == PAIR {
            return Float {
                mantissa: left.mantissa * right.mantissa,
                exponent: exponent - fraction_bits(length),
            };
        }
        let unused_bits = 64 - mantissa_bits(length);
        let mantissa = (left.mantissa << unused_bits).mul_high(right.mantissa << unused_bits);
        // The lost bits would be part of the result only if the product is so small that the kept
        // bits have fewer than 40 significant ones. That case is left to the interpreter, unless a
        // factor is zero and the product is exact anyway.
        let spare_unless_zero = left
            .mantissa
            .choose(right.mantissa.choose(spare_bits(mantissa), 0), 0);
        self.emitter.give_up_if(spare_unless_zero.gt(unused_bits));
        Float {
            mantissa,
            exponent: exponent - (fraction_bits(length) - LOST_BITS),
        }
    }

    /// Returns a quotient that is not yet normalised. A divisor that is zero, or is far from
    /// normalised, is left to the interpreter.
    fn quotient(&self, length: u16, dividend: Float<'e>, divisor: Float<'e>) -> Float<'e> {
        let exponent = dividend.exponent - divisor.exponent;
        let denominator = divisor.mantissa.abs();
        let is_negative = (dividend.mantissa ^ divisor.mantissa).lt(0);
        self.check_exponent(exponent);
        let one_half = 1 << (fraction_bits(length) - 1);
        self.emitter.give_up_if(denominator.lt(one_half));

        let numerator = dividend.mantissa.abs() << mantissa_bits(PAIR);
        // Rounding the magnitude of a negative quotient up truncates it toward minus infinity.
        let rounding = is_negative.choose(denominator - 1, 0);
        let magnitude = if length == PAIR {
            (numerator + rounding).unsigned_quotient(denominator)
        } else {
            // The whole numerator would not fit, so this is a long division: 24 bits, and then 16.
            let upper_bits = numerator.unsigned_quotient(denominator);
            let upper_part = upper_bits << 16;
            let remainder = numerator - upper_bits * denominator;
            upper_part + ((remainder << 16) + rounding).unsigned_quotient(denominator)
        };
        Float {
            mantissa: is_negative.choose(-magnitude, magnitude),
            // The numerator was shifted by one place more than the fraction has bits.
            exponent: exponent - 1,
        }
    }

    /// FC and EFC (5.94, 5.95). The mantissa with the greater exponent is shifted left to match the
    /// other, but only as far as 64 bits allow. Even if that is not far enough, the shifted
    /// mantissa is nearly always greater in magnitude than the other can be, so the comparison
    /// still comes out right. The exception is a tiny mantissa that is far from normalised, and
    /// that case is left to the interpreter.
    fn compare_floats(&self, length: u16, left: Float<'e>, right: Float<'e>) {
        let bits = mantissa_bits(length);
        // One bit is kept free, so that the difference cannot overflow.
        let max_places = MAX_SHIFT - 1 - bits;
        let scale = |number: Float<'e>, compared_with: Float<'e>| {
            let places = (number.exponent - compared_with.exponent).max(0);
            let scaled = number.mantissa << places.min(max_places);
            let is_inexact = places.gt(max_places) & scaled.ne(0);
            self.emitter
                .give_up_if(is_inexact & scaled.abs().lt(1 << bits));
            scaled
        };
        self.set_condition_from(scale(left, right) - scale(right, left));
    }

    /// FNEG: loads RA with the negative of the float at RB.
    pub(super) fn negate_float(&self) {
        let operand = self.unpack(&self.registers(self.word.rb(), PAIR));
        self.load_float(self.word.ra(), PAIR, operand.negated());
    }

    /// FABS: is FNEG for a negative float. Any other is copied without being normalised.
    pub(super) fn absolute_float(&self) {
        let operand = self.unpack(&self.registers(self.word.rb(), PAIR));
        let negated = operand.negated().normalised(PAIR);
        let is_negative = operand.mantissa.lt(0);
        let result = Float {
            mantissa: is_negative.choose(negated.mantissa, operand.mantissa),
            exponent: is_negative.choose(negated.exponent, operand.exponent),
        };
        self.load(self.word.ra(), &self.pack(PAIR, result));
    }

    /// FLT and EFLT: converts the integer at RB to a float of `length` words. The integer is one
    /// word shorter.
    pub(super) fn integer_to_float(&self, length: u16) {
        let number = Float {
            mantissa: self
                .joined_registers(self.word.rb(), length - 1)
                .signed(I64),
            exponent: self.emitter.constant(I64, fraction_bits(length)),
        };
        self.load_float(self.word.ra(), length, number);
    }

    /// FIX and EFIX: truncates the float of `length` words at RB toward zero, to an integer that is
    /// one word shorter. An overflow is left to the interpreter.
    pub(super) fn float_to_integer(&self, length: u16) {
        let Float { mantissa, exponent } = self.unpack(&self.registers(self.word.rb(), length));
        let integer_length = length - 1;
        let fractional_bits = -exponent + fraction_bits(length);
        let min_fractional_bits = mantissa_bits(length) - 16 * i64::from(integer_length);
        self.emitter
            .give_up_if(fractional_bits.lt(min_fractional_bits));
        let magnitude = mantissa.abs() >> fractional_bits.min(MAX_SHIFT);
        let integer = mantissa.lt(0).choose(-magnitude, magnitude);
        self.load_integer(self.word.ra(), integer_length, integer);
    }
}
