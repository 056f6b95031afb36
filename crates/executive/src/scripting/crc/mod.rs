//! The script function `crc`, which computes a cyclic redundancy check by its name or by its
//! parameters. It needs nothing of the craft, so elements and monitors can call it too.

mod catalogue;

use flatsat_base::{Result, refuse};
use rhai::{Dynamic, Engine, INT, Map};

use super::{Fields, throwing};

pub(super) fn register(engine: &mut Engine) {
    // A result of 64 bits whose top bit is set becomes a negative number.
    engine.register_fn("crc", |name: &str, data: Dynamic| {
        throwing(|| {
            let crc = catalogue::find(name)?;
            with_bytes(&data, |bytes| crc.checksum(bytes) as INT)
        })
    });
    engine.register_fn("crc", |parameters: Map, data: Dynamic| {
        throwing(|| {
            let parameters = Parameters::read(parameters)?;
            with_bytes(&data, |bytes| parameters.checksum(bytes) as INT)
        })
    });
}

/// Gives `action` the bytes of a blob, a text or a list.
fn with_bytes<T>(data: &Dynamic, action: impl FnOnce(&[u8]) -> T) -> Result<T> {
    if let Ok(bytes) = data.as_blob_ref() {
        return Ok(action(&bytes));
    }
    if let Ok(text) = data.as_immutable_string_ref() {
        return Ok(action(text.as_bytes()));
    }
    let items = match data.as_array_ref() {
        Ok(items) => items,
        Err(found) => refuse!("`crc` takes a blob, a list of bytes or text, not {found}"),
    };
    let mut bytes = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        match item.as_int().map(u8::try_from) {
            Ok(Ok(byte)) => bytes.push(byte),
            _ => {
                refuse!("`crc` takes bytes from 0 to 255, and item {index} of the list is not one")
            }
        }
    }
    Ok(action(&bytes))
}

/// A CRC in the terms of the catalogue, which are those of Ross Williams's model.
struct Parameters {
    width: u32,
    /// The polynomial without its highest term, and with the next highest in the top bit.
    poly: u64,
    init: u64,
    /// Whether each byte is taken from its lowest bit up.
    refin: bool,
    /// Whether the order of the result's bits is reversed, before `xorout` is applied.
    refout: bool,
    xorout: u64,
}

impl Parameters {
    fn read(map: Map) -> Result<Self> {
        let mut fields = Fields::new(map, &["width", "poly", "init", "refin", "refout", "xorout"])?;
        let width: u32 = Fields::needed("width", fields.integer("width")?)?;
        if !(1..=u64::BITS).contains(&width) {
            refuse!("option `width` must be from 1 to 64, not {width}");
        }
        let mut bits = |key: &str| {
            let value = fields.integer::<INT>(key)?.map(|value| value as u64);
            if value.is_some_and(|value| value.unbounded_shr(width) != 0) {
                refuse!("option `{key}` must fit the CRC's {width} bits");
            }
            Ok(value)
        };
        let poly = Fields::needed("poly", bits("poly")?)?;
        let init = bits("init")?.unwrap_or(0);
        let xorout = bits("xorout")?.unwrap_or(0);
        let refin = fields.flag("refin")?.unwrap_or(false);
        Ok(Self {
            width,
            poly,
            init,
            refin,
            refout: fields.flag("refout")?.unwrap_or(refin),
            xorout,
        })
    }

    /// The crate `crc` takes only parameters that live as long as the process, so a script's own
    /// are run here, a bit at a time. The register lies in the top bits of a `u64`.
    fn checksum(&self, bytes: &[u8]) -> u64 {
        let unused_bits = u64::BITS - self.width;
        let poly = self.poly << unused_bits;
        let mut register = self.init << unused_bits;
        for &byte in bytes {
            let byte = if self.refin {
                byte.reverse_bits()
            } else {
                byte
            };
            register ^= u64::from(byte) << (u64::BITS - u8::BITS);
            for _ in 0..u8::BITS {
                let top_bit = register >> (u64::BITS - 1);
                register = (register << 1) ^ (top_bit * poly);
            }
        }
        if self.refout {
            register.reverse_bits() ^ self.xorout
        } else {
            (register >> unused_bits) ^ self.xorout
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The catalogue's check value is the CRC of this text.
    const CHECK_TEXT: &[u8] = b"123456789";

    #[test]
    fn every_crc_gives_its_check_value_by_name_and_by_parameters() {
        for entry in &catalogue::ENTRIES {
            let name = entry.name();
            let algorithm = entry.algorithm;
            let by_name = catalogue::find(&name).unwrap();
            assert_eq!(by_name.checksum(CHECK_TEXT), algorithm.check, "{name}");
            let parameters = Parameters {
                width: algorithm.width.into(),
                poly: algorithm.poly,
                init: algorithm.init,
                refin: algorithm.refin,
                refout: algorithm.refout,
                xorout: algorithm.xorout,
            };
            assert_eq!(parameters.checksum(CHECK_TEXT), algorithm.check, "{name}");
            let every_byte = Vec::from_iter(0..=u8::MAX);
            let expected = by_name.checksum(&every_byte);
            assert_eq!(parameters.checksum(&every_byte), expected, "{name}");
        }
    }
}
