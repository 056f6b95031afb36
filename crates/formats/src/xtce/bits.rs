//! Reads and writes the fields of telemetry packets and commands, which need not start or end on a
//! byte's boundary.
//!
//! Big-endian fields fill each byte from its most significant bit. Little-endian fields fill it
//! from its least significant bit, as a C compiler for such a processor lays them out, and as the
//! Yamcs ground system does. A position counts bits from the start of the packet.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ByteOrder {
    BigEndian,
    LittleEndian,
}

/// Reads the fields of a packet. A read past its end gives `None`.
#[derive(Clone, Copy)]
pub struct BitReader<'packet> {
    pub bytes: &'packet [u8],
    pub position: usize,
}

impl<'packet> BitReader<'packet> {
    pub fn new(bytes: &'packet [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub fn total_bits(&self) -> usize {
        8 * self.bytes.len()
    }

    pub fn remaining_bits(&self) -> usize {
        self.total_bits().saturating_sub(self.position)
    }

    /// Takes a field of 1 to 64 bits.
    #[inline]
    pub fn take(&mut self, bits: u32, order: ByteOrder) -> Option<u64> {
        if self.remaining_bits() < bits as usize {
            return None;
        }
        let bytes = self.next_16_bytes()?;
        let used_bits = self.position % 8;
        self.position += bits as usize;
        let field = match order {
            ByteOrder::BigEndian => {
                ((u128::from_be_bytes(bytes) << used_bits) >> (128 - bits)) as u64
            }
            ByteOrder::LittleEndian => {
                (u128::from_le_bytes(bytes) >> used_bits) as u64 & low_bits_mask(bits)
            }
        };
        Some(field)
    }

    /// Takes any number of bits, and puts zeros before them up to a whole number of bytes.
    pub fn take_bytes(&mut self, bits: usize) -> Option<Vec<u8>> {
        if bits > self.remaining_bits() {
            return None;
        }
        if self.position.is_multiple_of(8) && bits.is_multiple_of(8) {
            let start = self.position / 8;
            self.position += bits;
            return Some(self.bytes.get(start..start + bits / 8)?.to_vec());
        }
        let mut bytes = Vec::with_capacity(bits.div_ceil(8));
        let odd_bits = (bits % 8) as u32;
        if odd_bits > 0 {
            bytes.push(self.take(odd_bits, ByteOrder::BigEndian)? as u8);
        }
        for _ in 0..bits / 8 {
            bytes.push(self.take(8, ByteOrder::BigEndian)? as u8);
        }
        Some(bytes)
    }

    /// The 16 bytes from the one that holds the position, with zeros past the packet's end. They
    /// hold any field of up to 64 bits.
    #[inline]
    fn next_16_bytes(&self) -> Option<[u8; 16]> {
        let rest = self.bytes.get(self.position / 8..)?;
        if let Some(bytes) = rest.first_chunk() {
            return Some(*bytes);
        }
        let mut padded = [0; 16];
        padded[..rest.len()].copy_from_slice(rest);
        Some(padded)
    }
}

/// A mask of the low 1 to 64 bits.
#[inline]
pub fn low_bits_mask(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}

/// Builds the bytes of a command. The position may be moved back, to write over earlier fields.
#[derive(Default)]
pub struct BitWriter {
    pub bytes: Vec<u8>,
    pub position: usize,
    /// For each of `bytes`, the bits that fields have written.
    usage: Vec<ByteUsage>,
    /// The first byte in which a big-endian field and a little-endian field have written the same
    /// bits. That can happen when they share a byte, because they fill it from opposite ends.
    pub first_clash: Option<usize>,
}

/// Masks of the bits of one byte that fields of each order have written.
#[derive(Clone, Copy, Default)]
struct ByteUsage {
    big_endian: u8,
    little_endian: u8,
}

impl BitWriter {
    /// Moves on over bits that belong to no field, and adds zero bytes as far as it has come.
    pub fn skip(&mut self, bits: usize) {
        self.position += bits;
        let length = self.bytes.len().max(self.position.div_ceil(8));
        self.bytes.resize(length, 0);
        self.usage.resize(length, ByteUsage::default());
    }

    /// Writes the low `bits` bits of `bytes` as a big-endian field. If `bytes` has too few, zeros
    /// go before them.
    pub fn put_big_endian(&mut self, bytes: &[u8], bits: usize) {
        // Pad the command with zeros up to the present position, even if the field has no bits.
        self.skip(0);
        for bit in (0..bits).rev() {
            let byte = byte_from_end(bytes, bit / 8);
            self.put_bit((byte >> (bit % 8)) & 1 != 0, ByteOrder::BigEndian);
        }
    }

    /// Writes a little-endian field of up to 64 bits.
    pub fn put_little_endian(&mut self, field: u64, bits: u32) {
        for bit in 0..bits {
            self.put_bit((field >> bit) & 1 != 0, ByteOrder::LittleEndian);
        }
    }

    /// Writes a constant of the command (a `<FixedValueEntry>` in an XTCE dictionary), which has no
    /// byte order of its own. If it starts within a byte, it fills bytes in the same direction as
    /// the field before it.
    pub fn put_fixed(&mut self, bytes: &[u8], bits: usize, previous_order: ByteOrder) {
        if previous_order == ByteOrder::BigEndian || self.position.is_multiple_of(8) {
            self.put_big_endian(bytes, bits);
            return;
        }
        for index in (0..bits.div_ceil(8)).rev() {
            let bits_of_byte = (bits - 8 * index).min(8);
            self.put_little_endian(byte_from_end(bytes, index).into(), bits_of_byte as u32);
        }
    }

    /// A mask of the bits of one byte that have been written.
    pub fn written_mask(&self, index: usize) -> u8 {
        self.usage[index].big_endian | self.usage[index].little_endian
    }

    fn put_bit(&mut self, is_set: bool, order: ByteOrder) {
        let index = self.position / 8;
        let offset = self.position % 8;
        self.skip(1);
        // An entry may be placed over a whole byte of another on purpose, which is no clash.
        let was_full = self.written_mask(index) == 0xFF;
        let ByteUsage {
            big_endian,
            little_endian,
        } = &mut self.usage[index];
        let (same_order, other_order) = match order {
            ByteOrder::BigEndian => (big_endian, little_endian),
            ByteOrder::LittleEndian => (little_endian, big_endian),
        };
        let mask = match order {
            ByteOrder::BigEndian => 0x80 >> offset,
            ByteOrder::LittleEndian => 1 << offset,
        };
        if *other_order & mask != 0 && !was_full {
            self.first_clash.get_or_insert(index);
        }
        *same_order |= mask;
        *other_order &= !mask;
        if is_set {
            self.bytes[index] |= mask;
        } else {
            self.bytes[index] &= !mask;
        }
    }
}

/// The byte that is `index` places before the last of `bytes`, or zero if `bytes` is too short.
fn byte_from_end(bytes: &[u8], index: usize) -> u8 {
    bytes.iter().nth_back(index).copied().unwrap_or(0)
}

/// Parses hexadecimal digits, perhaps after `0x`. An odd number of them gets a leading zero.
pub fn from_hexadecimal(text: &str) -> Option<Vec<u8>> {
    let digits = text.trim().trim_start_matches("0x").as_bytes();
    let mut bytes = Vec::new();
    for pair in digits.rchunks(2).rev() {
        let mut byte = 0;
        for &digit in pair {
            byte = byte << 4 | char::from(digit).to_digit(16)? as u8;
        }
        bytes.push(byte);
    }
    Some(bytes)
}
