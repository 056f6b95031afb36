//! The elements of the block bus, which is modelled on Galileo's. Its formats are in
//! `flatsat-block-bus`.
//!
//! One controller walks a list of transactions in its processor's memory. Each copies a block of
//! bytes to or from the memory behind a terminal's *adapter*, with no help from that terminal's
//! processor.

mod adapter;
mod controller;
mod protocol;

use flatsat_base::time::{Nanos, Period};
use flatsat_kernel::{Kind, Port, PortId, PortType};

// The first two ports of both kinds.
const BUS: PortId = 0;
const MEMORY: PortId = 1;

pub(crate) fn kinds() -> [Kind; 2] {
    [adapter::kind(), controller::kind()]
}

fn with_rate_option(kind: Kind) -> Kind {
    kind.option("rate", "806.4 kHz", "The bit rate")
}

fn port_type() -> PortType {
    PortType::Bus {
        protocol: "block".into(),
    }
}

fn memory_port() -> Port {
    let help = "Direct access to the processor's memory";
    Port::master("memory", 8, 1 << 16, help).required()
}

/// The time that `byte_count` bytes take on the bus.
fn transfer_time(bit_period: Period, byte_count: usize) -> Nanos {
    bit_period.time_of(8 * byte_count as u64)
}
