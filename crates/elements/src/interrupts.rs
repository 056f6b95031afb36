//! The `interrupts` kind: an interrupt combiner, which joins many sources onto one line of a
//! processor.
//!
//! Each input has one bit in the registers, and two ports. A pulse latches the bit until software
//! clears it, and a level keeps the bit set for as long as it is high.

use flatsat_base::Result;
use flatsat_kernel::{
    Access, Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType, ValueType,
    Variable, serde_state,
};
use serde::{Deserialize, Serialize};

use crate::declare::WIDTH_HELP;

// Port 0 is `registers`.
const OUT: PortId = 1;
const FIRST_INPUT: PortId = 2;
const PORTS_PER_INPUT: usize = 2;

/// The register of pending bits. The other register is the mask of enabled bits.
const PENDING_REGISTER: u32 = 0;

pub fn kind() -> Kind {
    let help = "Combines many sources of interrupts into one line. A source is a pulse, which is \
                latched, or a level";
    Kind::new("interrupts", help, make)
        .option(
            "inputs",
            8,
            "The number of sources, each of which has one bit in the registers",
        )
        .option("width", 8, WIDTH_HELP)
}

fn make(options: &Options) -> Result<Blueprint> {
    let width = options.width("width")?;
    let input_count = options.integer("inputs", 1..=width)?;
    let register_help = "Register 0: a read gives the pending bits and clears all latched bits, \
                         and a write clears the latched bits that are set in its value. Register \
                         1: the mask of enabled bits";
    let mut ports = vec![
        Port::target("registers", width, 2, register_help),
        Port::output(
            "out",
            PortType::Line,
            "High while an enabled bit is pending",
        ),
    ];
    for input in 0..input_count {
        ports.extend([
            Port::input(
                format!("pulse{input}"),
                PortType::Pulse,
                "A pulse sets this source's pending bit until software clears it",
            ),
            Port::input(
                format!("line{input}"),
                PortType::Line,
                "This source's pending bit is set while the line is high",
            ),
        ]);
    }
    let all_bits = u16::MAX >> (16 - width);
    let combiner = Combiner {
        all_bits,
        enabled: all_bits,
        latched: 0,
        levels: 0,
    };
    Ok(Blueprint::new(combiner)
        .ports(ports)
        .variables(variables(width)))
}

fn variables(width: u8) -> [Variable; 2] {
    let register_type = ValueType::Unsigned { bits: width };
    let pending = |combiner: &Combiner, _| combiner.pending();
    let enabled = |combiner: &Combiner, _| combiner.enabled;
    [
        Variable::new("pending", register_type, "The pending bits", pending).writable(
            |combiner: &mut Combiner, _, value| combiner.latched = value.integer() as u16,
        ),
        Variable::new(
            "enabled",
            register_type,
            "The mask of enabled bits. A reset enables them all",
            enabled,
        )
        .writable(|combiner: &mut Combiner, _, value| combiner.enabled = value.integer() as u16),
    ]
}

/// An interrupt combiner. Each of its fields is a mask with a bit for each input.
#[derive(Clone, Serialize, Deserialize)]
struct Combiner {
    /// Every bit that a register has.
    #[serde(rename = "all")]
    all_bits: u16,
    /// The inputs that can raise the output.
    enabled: u16,
    /// The inputs that have had a pulse which software has not cleared.
    latched: u16,
    /// The inputs whose line is high.
    levels: u16,
}

impl Combiner {
    fn pending(&self) -> u16 {
        self.latched | self.levels
    }

    fn update_output(&self, cx: &mut Context) {
        cx.drive(OUT, Message::level(self.pending() & self.enabled != 0));
    }
}

impl Element for Combiner {
    fn reset(&mut self, cx: &mut Context) {
        self.enabled = self.all_bits;
        self.latched = 0;
        self.update_output(cx);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        let input = (port - FIRST_INPUT) / PORTS_PER_INPUT;
        let bit = 1 << input;
        match message {
            Message::Pulse => self.latched |= bit,
            Message::Word(0) => self.levels &= !bit,
            _ => self.levels |= bit,
        }
        self.update_output(cx);
    }

    fn read(&mut self, _: PortId, access: Access, cx: &mut Context) -> u64 {
        if access.address != PENDING_REGISTER {
            return self.enabled.into();
        }
        let pending = self.pending();
        self.latched = 0;
        self.update_output(cx);
        pending.into()
    }

    /// Whether a read would change nothing and keep giving one value, so polling can be skipped.
    fn is_steady(&self, _: PortId, address: u32) -> bool {
        address != PENDING_REGISTER || self.latched == 0
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let bits = value as u16;
        if access.address == PENDING_REGISTER {
            self.latched &= !bits;
        } else {
            self.enabled = bits;
        }
        self.update_output(cx);
    }

    fn poked(&mut self, cx: &mut Context) {
        self.update_output(cx);
    }

    serde_state!();
}
