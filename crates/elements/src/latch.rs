//! Two kinds of parallel port, through which software drives a word of up to 32 lines. A `latch`
//! reads back what was written to it, and an `io_port` reads a second word of input lines instead.
//!
//! Each word has one port for the whole of it, followed by one port for each of its bits. A word
//! that is wider than a register takes up several registers, with its lowest part first.

use flatsat_base::Result;
use flatsat_kernel::{
    Access, Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};
use serde::{Deserialize, Serialize};

use crate::declare::WIDTH_HELP;

// Port 0 is `registers`. In an `io_port`, the input word and its lines follow the last output line.
const OUTPUT_WORD: PortId = 1;
const FIRST_OUTPUT_LINE: PortId = 2;

pub fn latch_kind() -> Kind {
    let help = "A register whose value drives an output word, and a line for each of its bits";
    with_options(Kind::new("latch", help, make_latch))
}

pub fn io_port_kind() -> Kind {
    let help = "A parallel port: writes drive its outputs, and reads see its inputs";
    with_options(Kind::new("io_port", help, make_io_port))
}

fn with_options(kind: Kind) -> Kind {
    kind.option("bits", 8, "The number of bits in the word, up to 32")
        .option("width", 8, WIDTH_HELP)
        .option("initial", 0, "The output word after a reset")
}

fn make_latch(options: &Options) -> Result<Blueprint> {
    Ok(declare_outputs(Latch::from_options(options)?))
}

fn make_io_port(options: &Options) -> Result<Blueprint> {
    let latch = Latch {
        input: Some(0),
        ..Latch::from_options(options)?
    };
    let bits = latch.word_bits;
    let mut ports = vec![Port::input(
        "input",
        PortType::Word { width: bits },
        "The input word",
    )];
    for bit in 0..bits {
        ports.push(Port::input(
            format!("input{bit}"),
            PortType::Line,
            "One bit of the input",
        ));
    }
    let get_input = |latch: &Latch, _| latch.input.unwrap_or(0);
    let input = Variable::new(
        "input",
        ValueType::Unsigned { bits },
        "The input word",
        get_input,
    )
    .copy_of("input")
    .writable(|latch: &mut Latch, _, value| latch.input = Some(value.integer() as u64));
    Ok(declare_outputs(latch).ports(ports).variables([input]))
}

/// Declares the registers and the outputs, which both kinds have.
fn declare_outputs(latch: Latch) -> Blueprint {
    let bits = latch.word_bits;
    let register_count = bits.div_ceil(latch.register_bits);
    let mut ports = vec![
        Port::target(
            "registers",
            latch.register_bits,
            register_count.into(),
            "The word. If it is wider than a register, its lowest part is in the first register",
        ),
        Port::output("out", PortType::Word { width: bits }, "The output word"),
    ];
    for bit in 0..bits {
        ports.push(Port::output(
            format!("out{bit}"),
            PortType::Line,
            "One bit of the output",
        ));
    }
    let get_output = |latch: &Latch, _| latch.output;
    let output = Variable::new(
        "output",
        ValueType::Unsigned { bits },
        "The output word",
        get_output,
    )
    .writable(|latch: &mut Latch, _, value| latch.output = value.integer() as u64);
    Blueprint::new(latch).ports(ports).variables([output])
}

/// A number whose lowest `bits` are ones.
fn low_mask(bits: u8) -> u64 {
    (1 << bits) - 1
}

#[derive(Clone, Serialize, Deserialize)]
struct Latch {
    #[serde(rename = "bits")]
    word_bits: u8,
    #[serde(rename = "width")]
    register_bits: u8,
    /// The output after a reset.
    initial: u64,
    output: u64,
    /// The output as its lines last showed it, so that only the lines that change are driven.
    driven: u64,
    /// The input word, which only an I/O port has.
    input: Option<u64>,
}

impl Latch {
    fn from_options(options: &Options) -> Result<Self> {
        let word_bits = options.integer("bits", 1..=32u8)?;
        let register_bits = options.width("width")?;
        let initial = options.integer("initial", 0..=low_mask(word_bits))?;
        Ok(Self {
            word_bits,
            register_bits,
            initial,
            output: initial,
            driven: 0,
            input: None,
        })
    }

    /// The position in the word of the lowest bit of the register at `address`.
    fn shift_of(&self, address: u32) -> u32 {
        address * u32::from(self.register_bits)
    }

    fn update_outputs(&mut self, cx: &mut Context) {
        let changed_bits = self.output ^ self.driven;
        self.driven = self.output;
        cx.drive(OUTPUT_WORD, Message::Word(self.output));
        for bit in 0..usize::from(self.word_bits) {
            if changed_bits & (1 << bit) != 0 {
                cx.drive(
                    FIRST_OUTPUT_LINE + bit,
                    Message::Word((self.output >> bit) & 1),
                );
            }
        }
    }
}

impl Element for Latch {
    fn start(&mut self, cx: &mut Context) {
        self.update_outputs(cx);
    }

    fn reset(&mut self, cx: &mut Context) {
        self.output = self.initial;
        self.update_outputs(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, _: &mut Context) {
        let Some(input) = &mut self.input else {
            return;
        };
        let input_word_port = FIRST_OUTPUT_LINE + usize::from(self.word_bits);
        if port == input_word_port {
            *input = message.word();
        } else {
            let bit = port - input_word_port - 1;
            *input = (*input & !(1 << bit)) | (message.word() << bit);
        }
    }

    fn read(&mut self, _: PortId, access: Access, _: &mut Context) -> u64 {
        let word = self.input.unwrap_or(self.output);
        (word >> self.shift_of(access.address)) & low_mask(self.register_bits)
    }

    /// A read changes nothing, so a processor that polls a register may skip ahead in time.
    fn is_steady(&self, _: PortId, _: u32) -> bool {
        true
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let shift = self.shift_of(access.address);
        let other_registers = self.output & !(low_mask(self.register_bits) << shift);
        self.output = (other_registers | (value << shift)) & low_mask(self.word_bits);
        self.update_outputs(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.update_outputs(cx);
    }

    serde_state!();
}
