//! Values that several commands take.

pub use flatsat_formats::image::Cpu;

/// A number in decimal, or in hexadecimal after `0x`.
pub fn number(text: &str) -> Result<u32, String> {
    flatsat_kernel::whole_number(text)
        .ok_or_else(|| "expected a number from 0 to 0xFFFFFFFF, such as 256 or 0x100".into())
}
