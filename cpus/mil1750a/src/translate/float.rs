//! Floating point, by the steps of [`crate::float`]. An exponent out of range is left to the interpreter, as is an
//! operand so far from normal that 64 bits would not do.

use flatsat_translator::Val;
use flatsat_translator::Width::{I8, I16, I64};

use super::Instruction;
use super::arithmetic::Operation;

/// The parts of two or three words that are their mantissa and exponent.
const FLOAT: u8 = 1;

/// Both have 64 bits.
#[derive(Clone, Copy)]
struct Float<'e> {
    mantissa: Val<'e>,
    exponent: Val<'e>,
}

/// The bits of the mantissa in so many words.
fn mantissa_bits(count: usize) -> i64 {
    16 * count as i64 - 8
}

impl<'e> Instruction<'_, 'e> {
    fn unpack(&self, words: &[Val<'e>]) -> Float<'e> {
        let [mantissa, exponent] = self.e.parts(FLOAT, words).unwrap_or_else(|| {
            let (high, middle) = (words[0].signed(I64), words[1].to(I64));
            let extended = |low: &Val<'e>| high << 24 | (middle & 0xFF00) << 8 | low.to(I64);
            [
                words
                    .get(2)
                    .map_or_else(|| high << 8 | middle >> 8, extended),
                words[1].to(I8).signed(I64),
            ]
        });
        self.e.note_parts(FLOAT, words, [mantissa, exponent]);
        Float { mantissa, exponent }
    }

    /// Shifts a mantissa to the length of `count` words (4.1.8), and says by how many places it was short of 64 bits.
    fn normalised(
        &self,
        count: usize,
        mantissa: Val<'e>,
        exponent: Val<'e>,
    ) -> (Float<'e>, Val<'e>) {
        let (unused, spare) = (
            64 - mantissa_bits(count),
            (mantissa ^ mantissa << 1).leading_zeros(),
        );
        let exponent = mantissa.choose(exponent + unused - spare, 0);
        (
            Float {
                mantissa: (mantissa << spare).shr_signed(unused),
                exponent,
            },
            spare,
        )
    }

    fn check_range(&self, exponent: Val<'e>) {
        self.e.give_up_if(exponent.to(I8).signed(I64).ne(exponent));
    }

    fn pack(&self, count: usize, Float { mantissa, exponent }: Float<'e>) -> Vec<Val<'e>> {
        self.check_range(exponent);
        let single = mantissa >> (mantissa_bits(count) - 24);
        let mut words = vec![
            (single >> 8).to(I16),
            (single << 8 | exponent & 0xFF).to(I16),
            mantissa.to(I16),
        ];
        words.truncate(count);
        self.e.note_parts(FLOAT, &words, [mantissa, exponent]);
        words
    }

    fn load_float(&self, a: u16, count: usize, mantissa: Val<'e>, exponent: Val<'e>) {
        let result = self.normalised(count, mantissa, exponent).0;
        self.set_registers(a, &self.pack(count, result));
        self.test(result.mantissa);
    }

    pub(super) fn float(&self, operation: Operation, a: u16, words: &[Val<'e>]) {
        let (count, own, other) = (
            words.len(),
            self.unpack(&self.registers(a, words.len() as u16)),
            self.unpack(words),
        );
        let (mantissa, exponent) = match operation {
            Operation::Multiply => self.product(count, own, other),
            Operation::Divide => self.quotient(count, own, other),
            Operation::Compare => return self.compare(count, own, other),
            _ => {
                // A zero takes on the other's exponent (5.60).
                let [first, second] = [own, other].map(|it| it.mantissa.choose(it.exponent, -128));
                let exponent = first.max(second);
                let [a, b] =
                    [own, other].map(|it| it.mantissa.shr_signed((exponent - it.exponent).min(63)));
                (
                    if let Operation::Add = operation {
                        a + b
                    } else {
                        a - b
                    },
                    exponent,
                )
            }
        };
        self.load_float(a, count, mantissa, exponent);
    }

    fn product(&self, count: usize, a: Float<'e>, b: Float<'e>) -> (Val<'e>, Val<'e>) {
        let exponent = a.exponent + b.exponent;
        self.check_range(exponent);
        if count == 2 {
            return (a.mantissa * b.mantissa, exponent - 23);
        }
        // The low 16 of the 80 bits are lost, which matters only if fewer than 40 are left.
        let product = (a.mantissa << 24).mul_high(b.mantissa << 24);
        let spare = self.normalised(count, product, exponent).1;
        self.e
            .give_up_if(a.mantissa.choose(b.mantissa.choose(spare, 0), 0).gt(24));
        (product, exponent - (39 - 16))
    }

    fn quotient(&self, count: usize, a: Float<'e>, b: Float<'e>) -> (Val<'e>, Val<'e>) {
        let (exponent, divisor, is_negative) = (
            a.exponent - b.exponent,
            b.mantissa.abs(),
            (a.mantissa ^ b.mantissa).lt(0),
        );
        self.check_range(exponent);
        self.e
            .give_up_if(divisor.lt(1 << (mantissa_bits(count) - 2)));
        // Rounding the size of a negative quotient up truncates it toward minus infinity.
        let (dividend, rounding) = (a.mantissa.abs() << 24, is_negative.choose(divisor - 1, 0));
        let size = if count == 2 {
            (dividend + rounding).unsigned_quotient(divisor)
        } else {
            let high = dividend.unsigned_quotient(divisor);
            (high << 16)
                + (((dividend - high * divisor) << 16) + rounding).unsigned_quotient(divisor)
        };
        (is_negative.choose(-size, size), exponent - 1)
    }

    /// A mantissa that is shifted as far as fits is beyond any other, unless it was very short (5.94, 5.95).
    fn compare(&self, count: usize, a: Float<'e>, b: Float<'e>) {
        let (bits, most) = (mantissa_bits(count), 62 - mantissa_bits(count));
        let [a, b] = [(a, b), (b, a)].map(|(own, other)| {
            let places = (own.exponent - other.exponent).max(0);
            let scaled = own.mantissa << places.min(most);
            self.e
                .give_up_if(places.gt(most) & scaled.ne(0) & scaled.abs().lt(1 << bits));
            scaled
        });
        self.test(a - b);
    }

    /// `FNEG`, or with `only_negative` `FABS`, which leaves any other number as it is.
    pub(super) fn negate(&self, a: u16, words: &[Val<'e>], only_negative: bool) {
        let Float { mantissa, exponent } = self.unpack(words);
        if !only_negative {
            return self.load_float(a, 2, -mantissa, exponent);
        }
        let (negated, is_negative) = (self.normalised(2, -mantissa, exponent).0, mantissa.lt(0));
        let (mantissa, exponent) = (
            is_negative.choose(negated.mantissa, mantissa),
            is_negative.choose(negated.exponent, exponent),
        );
        self.load(a, &self.pack(2, Float { mantissa, exponent }));
    }

    /// `FLT` and `EFLT`.
    pub(super) fn to_float(&self, a: u16, words: &[Val<'e>]) {
        let count = words.len() + 1;
        self.load_float(
            a,
            count,
            self.integer(words).signed(I64),
            self.e.constant(I64, mantissa_bits(count) - 1),
        );
    }

    /// `FIX` and `EFIX`, which truncate toward zero.
    pub(super) fn to_integer(&self, a: u16, words: &[Val<'e>]) {
        let Float { mantissa, exponent } = self.unpack(words);
        let places = -exponent + (mantissa_bits(words.len()) - 1);
        self.e.give_up_if(places.lt(8));
        let size = mantissa.abs() >> places.min(63);
        self.load_integer(a, words.len() - 1, mantissa.lt(0).choose(-size, size));
    }
}
