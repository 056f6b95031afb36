//! The 1802's ports, and the bus through which its core reaches them.
//!
//! The *core* is the processor's registers and instruction logic, which know nothing of ports.

use flatsat_cdp1802::{ADDRESS_SPACE, Bus};
use flatsat_kernel::{Context, Port, PortId, PortType};

// The positions of the ports in the list that `ports` gives.
pub const MEMORY: PortId = 0;
pub const IO: PortId = 1;
pub const INTERRUPT: PortId = 2;
pub const DMA_IN: PortId = 3;
pub const DMA_OUT: PortId = 4;
pub const Q: PortId = 5;
pub const EF1: PortId = 6;
pub const EF4: PortId = 9;
pub const CLEAR: PortId = 10;
pub const WAIT: PortId = 11;
pub const SC0: PortId = 12;
pub const SC1: PortId = 13;
pub const INTERRUPT_ACKNOWLEDGE: PortId = 14;
pub const DMA_ACKNOWLEDGE: PortId = 15;

/// The width of the data bus.
const DATA_BITS: u8 = 8;

/// The addresses that the three N lines can carry.
const IO_SPACE: u64 = 8;

pub fn ports() -> Vec<Port> {
    let mut ports = vec![
        Port::master("memory", DATA_BITS, ADDRESS_SPACE as u64, "The memory bus").required(),
        Port::master(
            "io",
            DATA_BITS,
            IO_SPACE,
            "The accesses of INP and OUT. The address is the value of the N lines, 1 to 7",
        ),
        Port::input(
            "interrupt",
            PortType::Line,
            "The interrupt request, a level",
        ),
        Port::input(
            "dma_in",
            PortType::Dma,
            "Each request stores a byte at the address in R0",
        ),
        Port::input(
            "dma_out",
            PortType::Dma,
            "Each request fetches the byte at the address in R0",
        ),
        Port::output("q", PortType::Line, "The Q output"),
    ];
    for number in 1..=4 {
        ports.push(Port::input(
            format!("ef{number}"),
            PortType::Line,
            "An external flag; 1 is asserted",
        ));
    }
    ports.extend(control_ports().map(Port::saved_when_used));
    ports
}

/// The inputs that choose the control mode, and the outputs that show the state code.
fn control_ports() -> [Port; 6] {
    [
        Port::input(
            "clear",
            PortType::Line,
            "1 is asserted (the pin is low). Alone it holds the processor reset",
        ),
        Port::input(
            "wait",
            PortType::Line,
            "1 is asserted (the pin is low). Alone it pauses the processor, and with `clear` it \
             gives the LOAD mode",
        ),
        Port::output("sc0", PortType::Line, "High during an interrupt cycle (S3)"),
        Port::output(
            "sc1",
            PortType::Line,
            "High during a DMA cycle (S2) or an interrupt cycle (S3)",
        ),
        Port::output(
            "interrupt_acknowledge",
            PortType::Pulse,
            "A pulse at the start of each interrupt cycle (S3)",
        ),
        Port::output(
            "dma_acknowledge",
            PortType::Pulse,
            "A pulse at the start of each DMA cycle (S2)",
        ),
    ]
}

/// The bus that the core uses while it runs one instruction through the element's ports.
pub struct Pins<'a, 'b> {
    pub cx: &'a mut Context<'b>,
}

impl Bus for Pins<'_, '_> {
    /// Most reads are fetches from plain memory. For those, the kernel's window (a direct view of
    /// the memory) is quicker than the port.
    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        // The kernel flags each address that is not plain memory, or whose reads are being watched.
        match self.cx.read_window(address.into()) {
            Some(byte) => byte,
            None => self.cx.read(MEMORY, address.into()) as u8,
        }
    }

    #[inline]
    fn write(&mut self, address: u16, value: u8) {
        self.cx.write(MEMORY, address.into(), value.into());
    }

    #[inline]
    fn input(&mut self, n_lines: u8) -> u8 {
        self.cx.read(IO, n_lines.into()) as u8
    }

    #[inline]
    fn output(&mut self, n_lines: u8, value: u8) {
        self.cx.write(IO, n_lines.into(), value.into());
    }
}
