//! An image: the contents of a memory at one instant, as a tree that its copies share.
//!
//! The leaves of the tree are **blocks** of 512 bytes. A run of zeros takes no room. Cloning an
//! image copies one pointer, and changing a block copies only the nodes above it. So a snapshot
//! takes room only for what has changed since the last, however large the memory is.

use std::fmt;
use std::sync::Arc;

/// The size of a block. With smaller blocks a scattered write would copy less, but the tree would
/// be deeper.
const BLOCK_BYTES: usize = 512;

/// The number of children of a branch.
const FAN_OUT: usize = 16;

/// What an `Arc`'s counts and the allocator add to each node, in bytes.
const NODE_OVERHEAD: usize = 32;

type Block = [u8; BLOCK_BYTES];

static ZERO_BLOCK: Block = [0; BLOCK_BYTES];
static ZERO_NODE: Node = Node::Zeros;

#[derive(Clone, Default)]
enum Node {
    /// A subtree of any height that holds only zeros.
    #[default]
    Zeros,
    Leaf(Arc<Block>),
    Branch(Arc<[Node; FAN_OUT]>),
}

impl Node {
    fn child(&self, position: usize) -> &Self {
        match self {
            Self::Branch(children) => &children[position],
            _ => &ZERO_NODE,
        }
    }

    /// A child that can be changed without changing any other image.
    fn child_mut(&mut self, position: usize) -> &mut Self {
        match self {
            Self::Branch(children) => &mut Arc::make_mut(children)[position],
            _ => {
                *self = Self::Branch(Arc::default());
                self.child_mut(position)
            }
        }
    }

    fn block(&self) -> &Block {
        match self {
            Self::Leaf(block) => block,
            _ => &ZERO_BLOCK,
        }
    }

    /// Whether the nodes are one and the same, and not merely equal.
    fn is_shared_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Zeros, Self::Zeros) => true,
            (Self::Leaf(block), Self::Leaf(other_block)) => Arc::ptr_eq(block, other_block),
            (Self::Branch(children), Self::Branch(other_children)) => {
                Arc::ptr_eq(children, other_children)
            }
            _ => false,
        }
    }

    /// Calls `visit` with the number and the bytes of each block that is not shared with `base`.
    /// `number` is this node's position among all the nodes of its `height`.
    fn visit_unshared(
        &self,
        base: &Self,
        height: u32,
        number: usize,
        visit: &mut impl FnMut(usize, &Block),
    ) {
        if self.is_shared_with(base) {
            return;
        }
        if height == 0 {
            return visit(number, self.block());
        }
        for position in 0..FAN_OUT {
            let child = self.child(position);
            let child_number = number * FAN_OUT + position;
            child.visit_unshared(base.child(position), height - 1, child_number, visit);
        }
    }

    fn bytes_beyond(&self, base: &Self) -> usize {
        if self.is_shared_with(base) {
            return 0;
        }
        match self {
            Self::Zeros => 0,
            Self::Leaf(_) => NODE_OVERHEAD + BLOCK_BYTES,
            Self::Branch(children) => {
                let mut bytes = NODE_OVERHEAD + size_of_val(&**children);
                for (position, child) in children.iter().enumerate() {
                    bytes += child.bytes_beyond(base.child(position));
                }
                bytes
            }
        }
    }
}

/// The contents of a memory at one instant.
#[derive(Clone, Default)]
pub struct Image {
    /// The memory's size in bytes. The last block is padded with zeros.
    length: usize,
    /// The levels of branches above the blocks.
    height: u32,
    root: Node,
}

/// Which child of a branch at `height` leads to the block with this number.
fn position_at(height: u32, block_number: usize) -> usize {
    (block_number >> (FAN_OUT.ilog2() * (height - 1))) % FAN_OUT
}

impl Image {
    /// [`Image::update`] starts at a multiple of this many bytes.
    pub const ALIGNMENT: usize = BLOCK_BYTES;

    pub fn zeros(length: usize) -> Self {
        let mut height = 0;
        while FAN_OUT.pow(height) < length.div_ceil(BLOCK_BYTES) {
            height += 1;
        }
        Self {
            length,
            height,
            root: Node::Zeros,
        }
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut image = Self::zeros(bytes.len());
        image.update(0, bytes);
        image
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.length];
        self.copy_into_zeros(&mut bytes);
        bytes
    }

    /// The size in bytes.
    pub fn length(&self) -> usize {
        self.length
    }

    pub fn byte(&self, offset: usize) -> u8 {
        self.block(offset / BLOCK_BYTES)[offset % BLOCK_BYTES]
    }

    fn block(&self, number: usize) -> &Block {
        let mut node = &self.root;
        for height in (1..=self.height).rev() {
            node = node.child(position_at(height, number));
        }
        node.block()
    }

    /// Sets the bytes from `offset`, which is a multiple of [`Image::ALIGNMENT`]. They must be
    /// whole blocks, or reach the image's end. A block that is unchanged stays shared.
    pub fn update(&mut self, offset: usize, bytes: &[u8]) {
        for (number, chunk) in (offset / BLOCK_BYTES..).zip(bytes.chunks(BLOCK_BYTES)) {
            if !self.block(number).starts_with(chunk) {
                self.set_block(number, chunk);
            }
        }
    }

    fn set_block(&mut self, number: usize, bytes: &[u8]) {
        let mut node = &mut self.root;
        for height in (1..=self.height).rev() {
            node = node.child_mut(position_at(height, number));
        }
        let mut block = ZERO_BLOCK;
        block[..bytes.len()].copy_from_slice(bytes);
        *node = if block == ZERO_BLOCK {
            Node::Zeros
        } else {
            Node::Leaf(Arc::new(block))
        };
    }

    /// Calls `visit` with the offset and the bytes of each block that may differ from `base`, which
    /// has the same length. The time that this takes depends only on the number of those blocks.
    pub fn visit_changes(&self, base: &Self, mut visit: impl FnMut(usize, &[u8])) {
        self.root
            .visit_unshared(&base.root, self.height, 0, &mut |number, block| {
                let offset = number * BLOCK_BYTES;
                visit(offset, &block[..BLOCK_BYTES.min(self.length - offset)]);
            });
    }

    /// Calls `visit` with the offset and the bytes of each block that is not all zeros, in order.
    pub fn visit_nonzero(&self, visit: impl FnMut(usize, &[u8])) {
        self.visit_changes(&Self::zeros(self.length), visit);
    }

    /// Copies the image into `bytes`, which has the same length and holds only zeros.
    pub fn copy_into_zeros(&self, bytes: &mut [u8]) {
        self.visit_nonzero(|offset, block| bytes[offset..][..block.len()].copy_from_slice(block));
    }

    /// Copies the image into `bytes`, which has the same length. Blocks that are equal are not
    /// written, so that the host need not map pages that have never been touched.
    pub fn copy_into(&self, bytes: &mut [u8]) {
        for (number, chunk) in bytes.chunks_mut(BLOCK_BYTES).enumerate() {
            let block = &self.block(number)[..chunk.len()];
            if chunk != block {
                chunk.copy_from_slice(block);
            }
        }
    }

    /// The bytes of heap that this image does not share with `base`.
    pub fn bytes_beyond(&self, base: Option<&Self>) -> usize {
        self.root
            .bytes_beyond(base.map_or(&ZERO_NODE, |base| &base.root))
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        if self.length != other.length {
            return false;
        }
        let mut is_equal = true;
        self.visit_changes(other, |offset, bytes| {
            is_equal &= other.block(offset / BLOCK_BYTES).starts_with(bytes);
        });
        is_equal
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_map();
        map.entry(&"length", &self.length);
        self.visit_nonzero(|offset, block| _ = map.entry(&offset, &block));
        map.finish()
    }
}
