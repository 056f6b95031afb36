//! The sizes and values of a scripted element's reads and writes.
//!
//! An access through an 8-bit or 16-bit port is always as wide as the port. A 32-bit port has byte
//! addresses, and an access through it moves 1, 2, 4 or 8 bytes.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. `WIDE_PORT`
//! is the width 32.

use flatsat_base::{Result, refuse};
use flatsat_kernel::{AccessSize, Value, ValueType, WIDE_PORT};
use rhai::INT;

/// The size of an access through a port that is `width` bits wide, if the script names none. It is
/// also the size of a register.
pub(super) fn natural_size(width: u8) -> AccessSize {
    match width {
        WIDE_PORT => AccessSize::Four,
        16 => AccessSize::Two,
        _ => AccessSize::One,
    }
}

/// The size of an access for which a script may have asked for so many `bytes`.
#[inline]
pub(super) fn requested_size(width: u8, bytes: Option<INT>) -> Result<AccessSize> {
    let Some(bytes) = bytes else {
        return Ok(natural_size(width));
    };
    if width != WIDE_PORT {
        refuse!("only an access through a 32-bit port has a size");
    }
    match usize::try_from(bytes).ok().and_then(AccessSize::from_bytes) {
        Some(size) => Ok(size),
        None => refuse!("an access has a size of 1, 2, 4 or 8 bytes, not {bytes}"),
    }
}

/// A script's integer as the bits of an access, if it fits that. See [`fit_to_size`].
#[inline]
pub(super) fn bits_of(integer: INT, size: AccessSize) -> Option<u64> {
    let bits = integer as u64;
    (bits <= size.mask()).then_some(bits)
}

/// Checks that a script's value fits an access. Eight bytes are all the bits of a script's integer,
/// so there a negative number stands for one whose top bit is set.
pub(super) fn fit_to_size(value: Value, size: AccessSize) -> Result<u64> {
    let value_type = match size {
        AccessSize::Eight => ValueType::Integer,
        _ => ValueType::Unsigned {
            bits: 8 * size as u8,
        },
    };
    Ok(value_type.admit(value)?.integer() as u64)
}
