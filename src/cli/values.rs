//! Values that several commands take.

pub use crate::formats::image::Cpu;

/// A number in decimal, or in hexadecimal after `0x`.
pub fn number(text: &str) -> Result<u32, String> {
    let hexadecimal = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
    let parsed = hexadecimal.map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16));
    parsed.map_err(|_| "expected a number from 0 to 0xFFFFFFFF, such as 256 or 0x100".into())
}
