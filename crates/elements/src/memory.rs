//! RAM with write protection, and ROM. Their cell holds the contents and serves every access.

use serde::{Deserialize, Serialize};

use crate::declare::WIDTH_HELP;
use flatsat_base::Result;
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};

/// Bytes or words in one memory.
const MAX_SIZE: u32 = 1 << 24;

/// Blocks that can be protected one by one.
const BLOCKS: u8 = 32;

pub fn ram_kind() -> Kind {
    let help = "Memory that starts as zeros, with write protection for each of up to 32 blocks";
    let kind = Kind::new("ram", help, |options| {
        let (size, width) = shape(options)?;
        let block = if options.has("block") {
            options.integer("block", 1..=size)?
        } else {
            size
        };
        let protect = PortType::Word {
            width: size.div_ceil(block).min(BLOCKS.into()) as u8,
        };
        let help = "Bit n write-protects block n";
        Ok(Blueprint::new(Memory {
            block,
            protected: options.integer("protected", 0..=u32::MAX)?,
        })
        .ports([Port::input("protect", protect, help)])
        .variables([Variable::new(
            "protected",
            ValueType::Unsigned { bits: BLOCKS },
            help,
            |m: &Memory, _| m.protected,
        )
        .writable(|memory: &mut Memory, _, value| memory.protected = value.integer() as u32)])
        .memory(size, width))
    });
    with_shape(kind)
        .option(
            "block",
            (),
            "Addresses in a block of protection; by default, all",
        )
        .option("protected", 0, "The blocks that start protected, as a mask")
}

pub fn rom_kind() -> Kind {
    with_shape(Kind::new(
        "rom",
        "Memory that only `load` and `poke` can change",
        |options| {
            let (size, width) = shape(options)?;
            Ok(Blueprint::new(Memory {
                block: size,
                protected: 1,
            })
            .memory(size, width))
        },
    ))
}

fn with_shape(kind: Kind) -> Kind {
    kind.required_option("size", "Bytes or words that it holds")
        .option("width", 8, WIDTH_HELP)
}

fn shape(options: &Options) -> Result<(u32, u8)> {
    Ok((
        options.integer("size", 1..=MAX_SIZE)?,
        options.width("width")?,
    ))
}

#[derive(Clone, Serialize, Deserialize)]
struct Memory {
    block: u32,
    protected: u32,
}

impl Element for Memory {
    fn start(&mut self, cx: &mut Context) {
        self.poked(cx);
    }

    fn receive(&mut self, _: PortId, message: Message, cx: &mut Context) {
        self.protected = message.word() as u32;
        self.poked(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        let blocks = (0..BLOCKS.into()).filter(|n| self.protected >> n & 1 != 0);
        cx.protect(
            blocks
                .map(|n| n * self.block..(n + 1) * self.block)
                .collect(),
        );
    }

    serde_state!();
}
