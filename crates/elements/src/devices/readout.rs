//! The `readout` kind, which lets flight code read a position that moves steadily, such as that of
//! a tape or of a platform's axis.
//!
//! Its input is the position with its rate, which comes only when the rate changes. A *reading* is
//! 24 bits. The low 23 are the position in hundredths of its unit, and the top bit is set if the
//! position fits in them.

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos, SECOND, seconds};
use flatsat_kernel::{
    Access, Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType,
    serde_state,
};
use serde::{Deserialize, Serialize};

use crate::signals;

/// The output `reading`. Ports 0 and 1 are `motion` and `registers`.
const READING: PortId = 2;

const VALID_FLAG: u32 = 1 << 23;
const READING_BYTES: u32 = 3;
const REGISTER_BITS: u8 = 8;

pub fn kind() -> Kind {
    let help = "Lets software read a moving position, in hundredths of its unit. A reading has 23 \
                bits, and above them a bit that is set if the position fits";
    Kind::new("readout", help, make).option("unit", "deg", "The unit of the position")
}

fn make(options: &Options) -> Result<Blueprint> {
    let unit: String = options.get("unit")?;
    let motion_type = signals::vector(&format!("{unit}, {unit}/s"), 2);
    let ports = [
        Port::input("motion", motion_type, "The position and its rate"),
        Port::target(
            "registers",
            REGISTER_BITS,
            READING_BYTES.into(),
            "The three bytes of the reading, the highest first. A read of register 0 takes a new \
             reading",
        ),
        Port::output(
            "reading",
            PortType::Word { width: 32 },
            "The reading, which is sent again each second while the position moves",
        ),
    ];
    Ok(Blueprint::new(Readout::default()).ports(ports).timer())
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Readout {
    /// The position at the instant `since`.
    position: f64,
    /// The change of the position in a second.
    rate: f64,
    since: Nanos,
    /// The reading that the registers hold, so that its three bytes belong together.
    latched: u32,
}

impl Readout {
    fn reading(&self, now: Nanos) -> u32 {
        let position = self.position + self.rate * seconds(now.saturating_sub(self.since));
        // The cast saturates, so a position that has rounded to just below zero reads as zero.
        let hundredths = (position * 100.0).round() as u32;
        if hundredths < VALID_FLAG {
            VALID_FLAG | hundredths
        } else {
            0
        }
    }

    fn update_output(&self, cx: &mut Context) {
        // If nothing is connected to the output, software reads only the registers, and no timer is
        // needed.
        if !cx.is_spliced(READING) {
            return;
        }
        cx.drive(READING, Message::Word(self.reading(cx.now()).into()));
        let next_update = if self.rate == 0.0 {
            NEVER
        } else {
            cx.now() + SECOND
        };
        cx.wake_at(next_update);
    }
}

impl Element for Readout {
    fn start(&mut self, cx: &mut Context) {
        self.update_output(cx);
    }

    fn spliced(&mut self, cx: &mut Context) {
        self.update_output(cx);
    }

    fn receive(&mut self, _: PortId, motion: Message, cx: &mut Context) {
        [self.position, self.rate] = motion.reals();
        self.since = cx.now();
        self.update_output(cx);
    }

    fn wake(&mut self, cx: &mut Context) {
        self.update_output(cx);
    }

    fn read(&mut self, _: PortId, access: Access, cx: &mut Context) -> u64 {
        if access.address == 0 {
            self.latched = self.reading(cx.now());
        }
        let [_, reading_bytes @ ..] = self.latched.to_be_bytes();
        reading_bytes[access.address as usize].into()
    }

    serde_state!();
}
