//! A readout of a position that moves steadily, such as a tape's or an axis's, for flight code to read.

use serde::{Deserialize, Serialize};

use crate::physics::vector;
use flatsat_base::time::{NEVER, Nanos, SECOND, seconds};
use flatsat_kernel::{
    Access, Blueprint, Context, Element, Kind, Message, Port, PortId, PortType, serde_state,
};

const READING: PortId = 2;

/// A reading has the position in hundredths below this bit, which says that the position fits.
const VALID: u32 = 1 << 23;
const READING_BYTES: u32 = 3;

pub fn kind() -> Kind {
    Kind::new(
        "readout",
        "Shows a moving position in hundredths of its unit, as 23 bits and a bit for valid",
        |options| {
            let unit: String = options.get("unit")?;
            Ok(Blueprint::new(Readout::default())
                .ports([
                    Port::input(
                        "motion",
                        vector(&format!("{unit}, {unit}/s"), 2),
                        "The position and its rate",
                    ),
                    Port::target(
                        "registers",
                        8,
                        READING_BYTES.into(),
                        "The reading, highest byte first. A read of 0 takes it anew",
                    ),
                    Port::output(
                        "reading",
                        PortType::Word { width: 32 },
                        "The reading, anew each second while it moves",
                    ),
                ])
                .timer())
        },
    )
    .option("unit", "deg", "That of the position")
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Readout {
    /// As of `since`.
    position: f64,
    /// In a second.
    rate: f64,
    since: Nanos,
    /// What the registers hold.
    latched: u32,
}

impl Readout {
    fn reading(&self, now: Nanos) -> u32 {
        let position = self.position + self.rate * seconds(now.saturating_sub(self.since));
        // The cast takes a position that is just below zero as zero.
        let hundredths = (position * 100.0).round() as u32;
        if hundredths < VALID {
            VALID | hundredths
        } else {
            0
        }
    }
}

impl Element for Readout {
    fn start(&mut self, cx: &mut Context) {
        self.wake(cx);
    }

    fn spliced(&mut self, cx: &mut Context) {
        self.wake(cx);
    }

    fn receive(&mut self, _: PortId, motion: Message, cx: &mut Context) {
        [self.position, self.rate] = motion.reals();
        self.since = cx.now();
        self.wake(cx);
    }

    /// A readout that is read only by its registers needs no events.
    fn wake(&mut self, cx: &mut Context) {
        if cx.is_spliced(READING) {
            cx.drive(READING, Message::Word(self.reading(cx.now()).into()));
            cx.wake_at(if self.rate == 0.0 {
                NEVER
            } else {
                cx.now() + SECOND
            });
        }
    }

    fn read(&mut self, _: PortId, access: Access, cx: &mut Context) -> u64 {
        let address = access.address;
        if address == 0 {
            self.latched = self.reading(cx.now());
        }
        u64::from(self.latched >> (8 * (READING_BYTES - 1 - address)) & 0xFF)
    }

    serde_state!();
}
