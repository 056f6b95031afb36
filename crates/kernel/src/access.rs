//! The description of a read or a write through an address port.
//!
//! An address port has a width of 8, 16 or 32 bits. On an 8-bit port each address holds a byte, on
//! a 16-bit port each holds a word, and an access moves one such **unit**. On a 32-bit port each
//! address holds a byte, and an access moves 1, 2, 4 or 8 of them.
//!
//! A *master* is the element that makes an access, and the *target* is the memory or device that
//! answers it.

/// The number of addresses in a whole 32-bit address space.
pub const FULL_SPAN: u64 = 1 << 32;

/// The width, in bits, of a port whose accesses can be of any [`AccessSize`].
pub const WIDE_PORT: u8 = 32;

/// The bits that one address holds, on an address port that is `width` bits wide.
#[inline]
pub fn unit_bits(width: u8) -> u8 {
    if width == 16 { 16 } else { 8 }
}

/// The number of bytes that an access moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessSize {
    /// 8 bits.
    One = 1,
    /// 16 bits.
    Two = 2,
    /// 32 bits.
    Four = 4,
    /// 64 bits.
    Eight = 8,
}

impl AccessSize {
    /// The size of so many bytes, if an access can have that size.
    pub fn from_bytes(bytes: usize) -> Option<Self> {
        match bytes {
            1 => Some(Self::One),
            2 => Some(Self::Two),
            4 => Some(Self::Four),
            8 => Some(Self::Eight),
            _ => None,
        }
    }

    /// The size in bytes.
    #[inline]
    pub fn bytes(self) -> usize {
        self as usize
    }

    /// A mask of the bits that a value of this size has.
    #[inline]
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - 8 * self.bytes())
    }
}

/// The order in which the bytes of a value lie in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ByteOrder {
    /// The least significant byte is at the lowest address.
    #[default]
    Little,
    /// The most significant byte is at the lowest address.
    Big,
}

/// Where a read or a write goes, and how much it moves.
///
/// A device sees the value as a number, so the byte order matters only to a memory. An element that
/// passes accesses on must keep the size and the order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The first address. A target is given its own address, not the master's.
    pub address: u32,
    /// How many bytes are moved.
    pub size: AccessSize,
    /// The master's byte order.
    pub order: ByteOrder,
}

impl Access {
    /// An access by a big-endian master.
    #[inline]
    pub fn big_endian(address: u32, size: AccessSize) -> Self {
        Self {
            address,
            size,
            order: ByteOrder::Big,
        }
    }

    /// An access by a little-endian master.
    #[inline]
    pub fn little_endian(address: u32, size: AccessSize) -> Self {
        Self {
            address,
            size,
            order: ByteOrder::Little,
        }
    }

    /// The value that the leading bytes of `bytes`, in the order of their addresses, stand for.
    #[inline]
    pub(crate) fn decode(self, bytes: [u8; 8]) -> u64 {
        match self.order {
            ByteOrder::Little => u64::from_le_bytes(bytes) & self.size.mask(),
            ByteOrder::Big => u64::from_be_bytes(bytes) >> (64 - 8 * self.size.bytes()),
        }
    }

    /// The inverse of [`Access::decode`].
    #[inline]
    pub(crate) fn encode(self, value: u64) -> [u8; 8] {
        match self.order {
            ByteOrder::Little => value.to_le_bytes(),
            ByteOrder::Big => (value << (64 - 8 * self.size.bytes())).to_be_bytes(),
        }
    }
}
