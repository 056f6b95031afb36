//! The built-in kinds of element, from which scripts assemble a craft.
//!
//! An *element* is one part of a craft, such as a processor, a memory, a bus or a sensor. A *kind*
//! is the recipe for one sort of element: its name, its options, and a function that makes an
//! element with its ports and variables. Each module here has a function `kind`, or `kinds` for
//! several.
//!
//! An element's serde form is part of every checkpoint, and of every digest (the hash of a craft's
//! state, by which runs are compared). That is why a field may have a `serde(rename)`: its stored
//! name must stay as it is.
#![warn(missing_docs)]

// Processors, and what they share.
mod cdp1802;
mod mil1750a;
pub mod processor;

// Memories and peripherals.
mod clock;
mod command_port;
mod dma;
mod interrupts;
mod latch;
mod memory;
mod serial;
mod serial_pins;
pub mod tap;
mod timer;

// Buses.
mod block_bus;
pub mod bus_protocol;
mod mil1553;
pub mod scripted_port;

// The rest of the spacecraft, and the physical world.
mod devices;
pub mod physics;
mod units;

// Models and programs from outside, and the ground.
#[cfg(feature = "fmi")]
mod fmu;
pub mod node;
pub mod telemetry;

// Helpers for declaring kinds.
mod declare;
mod integration;
mod signals;

use flatsat_kernel::Registry;

/// A registry with every built-in kind.
pub fn built_in_kinds() -> Registry {
    let mut kinds = vec![
        cdp1802::kind(),
        clock::kind(),
        command_port::kind(),
        dma::kind(),
        #[cfg(feature = "fmi")]
        fmu::kind(),
        interrupts::kind(),
        latch::io_port_kind(),
        latch::latch_kind(),
        memory::ram_kind(),
        memory::rom_kind(),
        mil1750a::kind(),
        node::kind(),
        serial::kind(),
        serial_pins::kind(),
        tap::kind(),
        timer::kind(),
    ];
    kinds.extend(block_bus::kinds());
    kinds.extend(devices::kinds());
    kinds.extend(mil1553::kinds());
    kinds.extend(physics::kinds());
    kinds.extend(telemetry::kinds());
    kinds.extend(units::kinds());

    let mut registry = Registry::default();
    for kind in kinds {
        registry
            .register(kind)
            .expect("the built-in kinds have different names");
    }
    registry
}
