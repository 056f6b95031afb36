//! Fields of bits.
//!
//! Big-endian fields fill each byte from its most significant bit. Little-endian fields fill it from its least
//! significant bit, as a C compiler for such a processor lays them out, and as Yamcs does.

/// Reads a packet. A read past its end gives `None`.
#[derive(Clone, Copy)]
pub struct BitReader<'p> {
    pub bytes: &'p [u8],
    pub position: usize,
}

impl BitReader<'_> {
    pub fn left(&self) -> usize {
        (8 * self.bytes.len()).saturating_sub(self.position)
    }

    /// The 16 bytes from the one that holds the position, with zeros past the packet's end.
    #[inline]
    fn window(&self) -> Option<[u8; 16]> {
        let rest = self.bytes.get(self.position / 8..)?;
        Some(rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        }))
    }

    /// A big-endian field of 1 to 64 bits.
    #[inline]
    pub fn take(&mut self, count: u32) -> Option<u64> {
        self.take_in_order(count, false)
    }

    /// A field of 1 to 64 bits.
    #[inline]
    pub fn take_in_order(&mut self, count: u32, is_little_endian: bool) -> Option<u64> {
        if self.left() < count as usize {
            return None;
        }
        let (window, skipped) = (self.window()?, self.position % 8);
        self.position += count as usize;
        Some(if is_little_endian {
            (u128::from_le_bytes(window) >> skipped) as u64 & u64::MAX >> (64 - count)
        } else {
            (u128::from_be_bytes(window) << skipped >> (128 - count)) as u64
        })
    }

    /// With zeros before them, up to a whole number of bytes.
    pub fn take_bytes(&mut self, bits: usize) -> Option<Vec<u8>> {
        if bits > self.left() {
            return None;
        }
        if (bits | self.position).is_multiple_of(8) {
            self.position += bits;
            return Some(
                self.bytes
                    .get((self.position - bits) / 8..self.position / 8)?
                    .to_vec(),
            );
        }
        let sizes = Some(bits % 8)
            .filter(|&odd| odd > 0)
            .into_iter()
            .chain(std::iter::repeat_n(8, bits / 8));
        sizes
            .map(|size| self.take(size as u32).map(|byte| byte as u8))
            .collect()
    }
}

#[derive(Default)]
pub struct BitWriter {
    pub bytes: Vec<u8>,
    pub position: usize,
    /// For each byte, the bits that have been written, and those of them that belong to a big-endian field.
    written: Vec<(u8, u8)>,
    /// The first byte in which a field took the bits of another only because their orders differ.
    pub clash: Option<usize>,
}

impl BitWriter {
    /// Passes over bits that no field has.
    pub fn skip(&mut self, count: usize) {
        self.position += count;
        let length = self.bytes.len().max(self.position.div_ceil(8));
        self.bytes.resize(length, 0);
        self.written.resize(length, (0, 0));
    }

    /// The low `count` bits of `bytes` as a big-endian field, with zeros before them if those are too few.
    pub fn put(&mut self, bytes: &[u8], count: usize) {
        self.skip(0);
        for bit in (0..count).rev() {
            let is_set = bytes
                .iter()
                .nth_back(bit / 8)
                .is_some_and(|byte| byte >> (bit % 8) & 1 != 0);
            self.put_bit(is_set, false);
        }
    }

    /// A little-endian field of up to 64 bits.
    pub fn put_little_endian(&mut self, field: u64, count: u32) {
        for bit in 0..count {
            self.put_bit(field >> bit & 1 != 0, true);
        }
    }

    /// A fixed value has no order of its own. Where it starts within a byte, it takes that of the field before it.
    pub fn put_fixed(&mut self, bytes: &[u8], count: usize, follows_little_endian: bool) {
        if !follows_little_endian || self.position.is_multiple_of(8) {
            return self.put(bytes, count);
        }
        for index in (0..count.div_ceil(8)).rev() {
            let byte = bytes.iter().nth_back(index).copied().unwrap_or(0);
            self.put_little_endian(byte.into(), (count - 8 * index).min(8) as u32);
        }
    }

    fn put_bit(&mut self, is_set: bool, is_little_endian: bool) {
        let (index, offset) = (self.position / 8, self.position % 8);
        let (from_low, from_high) = (1 << offset, 0x80 >> offset);
        let mask = if is_little_endian {
            from_low
        } else {
            from_high
        };
        self.skip(1);
        let (written, big_endian) = &mut self.written[index];
        let of_other_order = if is_little_endian {
            *big_endian
        } else {
            *written & !*big_endian
        };
        // An entry may be placed over a whole byte of another on purpose.
        if of_other_order & mask != 0 && *written != 0xFF {
            self.clash.get_or_insert(index);
        }
        *written |= mask;
        *big_endian = if is_little_endian {
            *big_endian & !mask
        } else {
            *big_endian | mask
        };
        self.bytes[index] = if is_set {
            self.bytes[index] | mask
        } else {
            self.bytes[index] & !mask
        };
    }

    /// The bits of a byte that have been written.
    pub fn written(&self, index: usize) -> u8 {
        self.written[index].0
    }
}

pub fn from_hexadecimal(text: &str) -> Option<Vec<u8>> {
    let digits = text.trim().trim_start_matches("0x").as_bytes();
    let byte = |pair: &[u8]| {
        pair.iter().try_fold(0, |byte, &digit| {
            Some(byte << 4 | char::from(digit).to_digit(16)? as u8)
        })
    };
    digits.rchunks(2).rev().map(byte).collect()
}
