//! Fields of bits, the most significant first.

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

    /// From 1 to 64 bits.
    #[inline]
    pub fn take(&mut self, count: u32) -> Option<u64> {
        let (rest, skipped) = (self.bytes.get(self.position / 8..)?, self.position % 8);
        let window = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        (self.left() >= count as usize).then(|| {
            self.position += count as usize;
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
            return Some(self.bytes.get((self.position - bits) / 8..self.position / 8)?.to_vec());
        }
        let sizes = Some(bits % 8).filter(|&odd| odd > 0).into_iter().chain(std::iter::repeat_n(8, bits / 8));
        sizes.map(|size| self.take(size as u32).map(|byte| byte as u8)).collect()
    }
}

#[derive(Default)]
pub struct BitWriter {
    pub bytes: Vec<u8>,
    pub position: usize,
}

impl BitWriter {
    /// The low `count` bits of `bytes`, with zeros before them if those are too few.
    pub fn put(&mut self, bytes: &[u8], count: usize) {
        self.bytes.resize(self.bytes.len().max((self.position + count).div_ceil(8)), 0);
        for bit in (0..count).rev() {
            let is_set = bytes.iter().nth_back(bit / 8).is_some_and(|byte| byte >> (bit % 8) & 1 != 0);
            let (byte, mask) = (&mut self.bytes[self.position / 8], 0x80 >> (self.position % 8));
            *byte = if is_set { *byte | mask } else { *byte & !mask };
            self.position += 1;
        }
    }
}

/// The other order of the bytes in a field of `bits`, which are a whole number of bytes.
pub fn swapped(field: u64, bits: u32) -> u64 {
    field.swap_bytes() >> (64 - bits)
}

pub fn from_hexadecimal(text: &str) -> Option<Vec<u8>> {
    let digits = text.trim().trim_start_matches("0x").as_bytes();
    let byte =
        |pair: &[u8]| pair.iter().try_fold(0, |byte, &digit| Some(byte << 4 | char::from(digit).to_digit(16)? as u8));
    digits.rchunks(2).rev().map(byte).collect()
}
