//! Divides by a fixed number with a multiplication and a shift, which is several times as fast as
//! the host's own division.
//!
//! The method is Granlund and Montgomery's, for dividends of up to 63 bits. With `shift` as the
//! divisor's logarithm to base 2, rounded up, the multiplier is 2^(63 + `shift`) over the divisor,
//! also rounded up. The error of that rounding is too small to change any quotient.

const DIVIDEND_BITS: u32 = 63;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Divider {
    multiplier: u64,
    shift: u32,
}

impl Divider {
    /// A divisor of 0, which only a damaged file can hold, gives quotients of 0.
    pub fn new(divisor: u64) -> Self {
        if divisor == 0 || divisor > 1 << DIVIDEND_BITS {
            // Such a large divisor exceeds every dividend.
            return Self {
                multiplier: 0,
                shift: 0,
            };
        }
        let shift = divisor.next_power_of_two().ilog2();
        let multiplier = (1_u128 << (DIVIDEND_BITS + shift)).div_ceil(divisor.into());
        Self {
            multiplier: multiplier as u64,
            shift,
        }
    }

    /// The quotient, rounded down, or `None` if the dividend has more than 63 bits.
    #[inline]
    pub fn divide(self, dividend: u64) -> Option<u64> {
        // Doubling the dividend puts the wanted bits in the high half of the product.
        let product = u128::from(dividend.checked_mul(2)?) * u128::from(self.multiplier);
        Some((product >> u64::BITS) as u64 >> self.shift)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LARGEST_DIVIDEND: u64 = (1 << DIVIDEND_BITS) - 1;

    #[test]
    fn quotients_are_exact_on_both_sides_of_the_first_and_last_multiples() {
        let mut divisors = vec![126, 78_125, 200_000_000, u64::MAX];
        for bits in 1..u64::BITS {
            let power = 1_u64 << bits;
            divisors.extend([power - 1, power, power + 1, power + power / 3]);
        }
        for divisor in divisors {
            let last_multiple = LARGEST_DIVIDEND - LARGEST_DIVIDEND % divisor;
            for edge in [0, divisor, last_multiple, LARGEST_DIVIDEND] {
                for dividend in [edge.saturating_sub(1), edge, edge.saturating_add(1)] {
                    let expected = (dividend <= LARGEST_DIVIDEND).then_some(dividend / divisor);
                    let quotient = Divider::new(divisor).divide(dividend);
                    assert_eq!(quotient, expected, "{dividend} / {divisor}");
                }
            }
        }
    }
}
