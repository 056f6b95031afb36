//! Parallel lines: a latch, which reads back what was written, and an I/O port, which reads its inputs.

use serde::{Deserialize, Serialize};

use super::WIDTH_HELP;
use flatsat_base::Result;
use flatsat_kernel::{
    Access, Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};

/// The word comes first, then its bits; after those, an I/O port's inputs in the same order.
const OUT: PortId = 1;

pub fn latch_kind() -> Kind {
    with_options(Kind::new(
        "latch",
        "A register whose value drives a word and its lines",
        |options| make(options, false),
    ))
}

pub fn io_port_kind() -> Kind {
    let help = "A parallel port: writes drive its outputs, and reads see its inputs";
    with_options(Kind::new("io_port", help, |options| make(options, true)))
}

fn with_options(kind: Kind) -> Kind {
    kind.option("bits", 8, "Bits in the word, up to 32")
        .option("width", 8, WIDTH_HELP)
        .option("initial", 0, "The output at reset")
}

fn make(options: &Options, has_inputs: bool) -> Result<Blueprint> {
    let (bits, width) = (options.integer("bits", 1..=32u8)?, options.width("width")?);
    let initial = options.integer("initial", 0..=(1u64 << bits) - 1)?;
    let (word, value_type) = (PortType::Word { width: bits }, ValueType::Unsigned { bits });
    let blueprint = Blueprint::new(Latch {
        bits,
        width,
        initial,
        output: initial,
        driven: 0,
        input: has_inputs.then_some(0),
    })
    .ports([
        Port::target(
            "registers",
            width,
            bits.div_ceil(width).into(),
            "The word, lowest part first",
        ),
        Port::output("out", word.clone(), "The output"),
    ])
    .ports(
        (0..bits).map(|n| Port::output(format!("out{n}"), PortType::Line, "One bit of the output")),
    )
    .variables([
        Variable::new("output", value_type, "The output", |latch: &Latch, _| {
            latch.output
        })
        .writable(|latch: &mut Latch, _, value| latch.output = value.integer() as u64),
    ]);
    if !has_inputs {
        return Ok(blueprint);
    }
    Ok(blueprint
        .ports([Port::input("input", word, "The input")])
        .ports(
            (0..bits)
                .map(|n| Port::input(format!("input{n}"), PortType::Line, "One bit of the input")),
        )
        .variables([
            Variable::new("input", value_type, "The input", |latch: &Latch, _| {
                latch.input.unwrap_or(0)
            })
            .copy_of("input")
            .writable(|latch: &mut Latch, _, value| latch.input = Some(value.integer() as u64)),
        ]))
}

#[derive(Clone, Serialize, Deserialize)]
struct Latch {
    bits: u8,
    width: u8,
    initial: u64,
    output: u64,
    /// The output as the lines last showed it.
    driven: u64,
    input: Option<u64>,
}

impl Latch {
    fn register_mask(&self) -> u64 {
        (1 << self.width) - 1
    }
}

impl Element for Latch {
    fn start(&mut self, cx: &mut Context) {
        self.poked(cx);
    }

    fn reset(&mut self, cx: &mut Context) {
        self.output = self.initial;
        self.poked(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, _: &mut Context) {
        let first_line = OUT + usize::from(self.bits) + 2;
        self.input = self.input.map(|input| match port.checked_sub(first_line) {
            Some(bit) => input & !(1 << bit) | message.word() << bit,
            None => message.word(),
        });
    }

    fn read(&mut self, _: PortId, access: Access, _: &mut Context) -> u64 {
        let address = access.address;
        self.input.unwrap_or(self.output) >> (address * u32::from(self.width))
            & self.register_mask()
    }

    fn is_steady(&self, _: PortId, _: u32) -> bool {
        true
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let address = access.address;
        let shift = address * u32::from(self.width);
        self.output = (self.output & !(self.register_mask() << shift) | value << shift)
            & ((1 << self.bits) - 1);
        self.poked(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        let changed = self.output ^ std::mem::replace(&mut self.driven, self.output);
        cx.drive(OUT, Message::Word(self.output));
        for bit in (0..usize::from(self.bits)).filter(|bit| changed >> bit & 1 != 0) {
            cx.drive(OUT + 1 + bit, Message::Word(self.output >> bit & 1));
        }
    }

    serde_state!();
}
