//! The kinds `ram` and `rom`.
//!
//! The kernel holds a memory's contents and serves every access to it. The element only tells the
//! kernel which addresses are write-protected. A ROM is a memory that is protected as a whole.

use flatsat_base::Result;
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, MAX_MEMORY_BYTES, Message, Options, Port, PortId, PortType,
    ValueType, Variable, serde_state,
};
use serde::{Deserialize, Serialize};

/// The most addresses in one memory. The kernel limits the bytes of all memories together.
const MAX_SIZE: u32 = MAX_MEMORY_BYTES as u32;

/// The most blocks of a RAM that can be protected one by one: each has a bit in a mask.
const MAX_BLOCKS: u8 = 32;

const PROTECT_HELP: &str = "Bit n write-protects block n";

pub(crate) fn ram_kind() -> Kind {
    let help = "Memory that starts as zeros, with write protection for each of up to 32 blocks";
    with_shape_options(Kind::new("ram", help, make_ram))
        .option(
            "block",
            (),
            "The number of addresses in each block that can be protected. By default the whole \
             memory is one block",
        )
        .option("protected", 0, "The blocks that start protected, as a mask")
}

pub(crate) fn rom_kind() -> Kind {
    let help = "Memory that only `load` and `poke` can change";
    with_shape_options(Kind::new("rom", help, make_rom))
}

fn with_shape_options(kind: Kind) -> Kind {
    let width_help = "8 for a memory of bytes, 16 for one of words, or 32 for one of bytes that \
                      takes accesses of 1, 2, 4 or 8 bytes";
    kind.required_option(
        "size",
        "The number of addresses, each of which holds a byte, or a word at width 16. All of a \
         craft's memories together can have up to 1 GiB",
    )
    .option("width", 8, width_help)
}

fn make_ram(options: &Options) -> Result<Blueprint> {
    let size = options.integer("size", 1..=MAX_SIZE)?;
    let width = options.any_width("width")?;
    let block_size = if options.has("block") {
        options.integer("block", 1..=size)?
    } else {
        size
    };
    let protection = Protection {
        block_size,
        protected_blocks: options.integer("protected", 0..=u32::MAX)?,
    };
    let block_count = size.div_ceil(block_size).min(MAX_BLOCKS.into()) as u8;
    let protect_port = Port::input(
        "protect",
        PortType::Word { width: block_count },
        PROTECT_HELP,
    );
    let protected_variable = Variable::new(
        "protected",
        ValueType::Unsigned { bits: MAX_BLOCKS },
        PROTECT_HELP,
        |protection: &Protection, _| protection.protected_blocks,
    )
    .writable(|protection: &mut Protection, _, value| {
        protection.protected_blocks = value.integer() as u32;
    });
    Ok(Blueprint::new(protection)
        .ports([protect_port])
        .variables([protected_variable])
        .memory(size, width))
}

fn make_rom(options: &Options) -> Result<Blueprint> {
    let size = options.integer("size", 1..=MAX_SIZE)?;
    let width = options.any_width("width")?;
    let one_protected_block = Protection {
        block_size: size,
        protected_blocks: 1,
    };
    Ok(Blueprint::new(one_protected_block).memory(size, width))
}

/// The write protection of a memory, which is all the state that its element has.
#[derive(Clone, Serialize, Deserialize)]
struct Protection {
    /// The addresses in a block.
    #[serde(rename = "block")]
    block_size: u32,
    /// Bit n is set if block n refuses writes.
    #[serde(rename = "protected")]
    protected_blocks: u32,
}

impl Protection {
    /// Tells the kernel which addresses are protected.
    fn apply(&self, cx: &mut Context) {
        // The later bits of the mask may stand for blocks past the end of the memory.
        let start_of = |block: u32| block.saturating_mul(self.block_size);
        let mut ranges = Vec::new();
        for block in 0..MAX_BLOCKS.into() {
            if self.protected_blocks >> block & 1 != 0 {
                ranges.push(start_of(block)..start_of(block + 1));
            }
        }
        cx.protect(ranges);
    }
}

impl Element for Protection {
    fn start(&mut self, cx: &mut Context) {
        self.apply(cx);
    }

    fn receive(&mut self, _: PortId, message: Message, cx: &mut Context) {
        self.protected_blocks = message.word() as u32;
        self.apply(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.apply(cx);
    }

    serde_state!();
}
