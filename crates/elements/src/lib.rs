//! The built-in kinds of element.

mod block_bus;
pub mod bus_protocol;
mod cdp1802;
mod clock;
mod command_port;
mod devices;
mod dma;
#[cfg(feature = "fmi")]
mod fmu;
mod interrupts;
mod latch;
mod memory;
pub mod mil1553;
mod mil1750a;
pub mod node;
pub mod physics;
pub mod processor;
mod serial;
pub mod tap;
pub mod telemetry;
mod timer;
mod units;

use flatsat_kernel::Registry;

/// A registry with every built-in kind.
pub fn built_in_kinds() -> Registry {
    let kinds = [
        block_bus::adapter_kind(),
        block_bus::controller_kind(),
        cdp1802::kind(),
        clock::kind(),
        command_port::kind(),
        devices::camera::kind(),
        devices::platform::kind(),
        devices::power::kind(),
        devices::readout::kind(),
        devices::recorder::kind(),
        dma::kind(),
        #[cfg(feature = "fmi")]
        fmu::kind(),
        interrupts::kind(),
        latch::io_port_kind(),
        latch::latch_kind(),
        memory::ram_kind(),
        memory::rom_kind(),
        mil1553::bus::kind(),
        mil1553::bypass::kind(),
        mil1553::controller::kind(),
        mil1553::replay::kind(),
        mil1553::summit::kind(),
        mil1553::terminal::kind(),
        mil1750a::kind(),
        node::kind(),
        serial::kind(),
        tap::kind(),
        timer::kind(),
    ];
    let mut registry = Registry::default();
    for kind in kinds
        .into_iter()
        .chain(physics::kinds())
        .chain(units::kinds())
        .chain(telemetry::kinds())
    {
        registry
            .register(kind)
            .expect("the built-in kinds have different names");
    }
    registry
}

const WIDTH_HELP: &str = "Bits in a register: 8 or 16";
