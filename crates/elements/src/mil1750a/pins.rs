//! The 1750A's ports, and the bus through which its core reaches them.
//!
//! The *core* is the processor's registers and instruction logic, which know nothing of ports. XIO
//! is its input/output instruction. A [`Fault`] is an error that the processor signals to its own
//! program, while a [`FaultKind`] classifies the warning that the user is shown.

use std::cell::Cell;

use flatsat_mil1750a::{Bus, Cpu, EXPANDED_SPACE, Fault, LOGICAL_SPACE, Model};
use serde::{Deserialize, Serialize};

use flatsat_kernel::{Context, FaultKind, Message, Port, PortId, PortType};

// The positions of the ports in the list that `ports` gives.
pub const MEMORY: PortId = 0;
pub const IO: PortId = 1;
const STARTUP_ROM: PortId = 2;
const CONSOLE_OUT: PortId = 3;
pub const CONSOLE_IN: PortId = 4;
const DISCRETES_OUT: PortId = 5;
pub const DISCRETES_IN: PortId = 6;
const GO: PortId = 7;
pub const GO_EXPIRED: PortId = 8;
const NORMAL_POWER_UP: PortId = 9;
const DMA_ENABLED: PortId = 10;
pub const FAULTS: PortId = 11;
pub const INTERRUPT0: PortId = 12;
pub const LEVEL0: PortId = INTERRUPT0 + 16;

/// The addresses of the `io` port. An XIO command's top bit says whether it reads, and the rest is
/// its address.
const IO_SPACE: u32 = 0x8000;

/// The length in bytes at which a line of console output is printed, although it has no end yet.
const LONGEST_LINE: usize = 4_096;

pub fn ports(model: &Model) -> Vec<Port> {
    const WORD: PortType = PortType::Word { width: 16 };
    let space = if model.is_expanded() {
        EXPANDED_SPACE
    } else {
        LOGICAL_SPACE
    };
    let rom_words = model.startup_rom;
    let rom = Port::master("startup_rom", 16, LOGICAL_SPACE as u64, "The start-up ROM");
    let mut ports = vec![
        Port::master("memory", 16, space as u64, "Physical memory").required(),
        Port::master(
            "io",
            16,
            IO_SPACE.into(),
            "The XIO commands that the processor does not carry out itself. The address is the \
             command's low 15 bits",
        ),
        if rom_words == 0 { rom } else { rom.required() },
        Port::output(
            "console_out",
            PortType::Bytes,
            "The two bytes that each console output command (CO) writes",
        ),
        Port::input(
            "console_in",
            PortType::Bytes,
            "The bytes that the console input command (CI) reads",
        ),
        Port::output(
            "discretes_out",
            WORD,
            "The word that the output discretes command (OD) last wrote",
        ),
        Port::input(
            "discretes_in",
            WORD,
            "The word that the read discrete input command (RDI) reads",
        ),
        Port::output(
            "go",
            PortType::Line,
            "High from a reset or the command GO until `go_timeout` has passed",
        ),
        Port::output(
            "go_expired",
            PortType::Pulse,
            "A pulse when the line `go` falls",
        ),
        Port::output(
            "normal_power_up",
            PortType::Line,
            "High from a reset until the command RNS",
        ),
        Port::output(
            "dma_enabled",
            PortType::Line,
            "High from the command DMAE until the command DMAD",
        ),
        Port::input(
            "faults",
            WORD,
            "Each new value is ORed into the fault register",
        ),
    ];
    for number in 0..16 {
        let name = format!("interrupt{number}");
        ports.push(Port::input(
            name,
            PortType::Pulse,
            "A pulse makes the interrupt of this number pending",
        ));
    }
    for number in 0..16 {
        let name = format!("level{number}");
        ports.push(Port::input(
            name,
            PortType::Line,
            "The interrupt of this number stays pending while the line is high",
        ));
    }
    ports
}

/// The levels of the output lines, and the word on `discretes_out`.
#[derive(PartialEq, Eq)]
pub struct Outputs {
    discretes: u16,
    go: bool,
    normal_power_up: bool,
    dma_enabled: bool,
}

impl Outputs {
    #[inline]
    pub fn of(cpu: &Cpu) -> Self {
        Self {
            discretes: cpu.discretes_out,
            go: cpu.go,
            normal_power_up: cpu.normal_power_up,
            dma_enabled: cpu.dma_enabled,
        }
    }

    pub fn drive(self, cx: &mut Context) {
        cx.drive(DISCRETES_OUT, Message::Word(self.discretes.into()));
        cx.drive(GO, Message::level(self.go));
        cx.drive(NORMAL_POWER_UP, Message::level(self.normal_power_up));
        cx.drive(DMA_ENABLED, Message::level(self.dma_enabled));
    }
}

/// Console output that has not yet made a whole line.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ConsoleLine {
    bytes: Vec<u8>,
}

impl ConsoleLine {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    /// Adds a byte, and prints the line if that ends it.
    fn push(&mut self, byte: u8, cx: &mut Context) {
        // Most programs send one character in a word, so a zero byte is padding.
        if !matches!(byte, 0 | b'\r' | b'\n') {
            self.bytes.push(byte);
        }
        if byte == b'\n' || self.bytes.len() >= LONGEST_LINE {
            cx.print(self.text());
            self.bytes.clear();
        }
    }
}

/// The bus that the core uses while it runs one instruction through the element's ports.
pub struct Pins<'a, 'b> {
    pub cx: &'a mut Context<'b>,
    /// This is `None` unless console output is to be printed.
    pub console_line: Option<&'a mut ConsoleLine>,
    /// Whether the core has asked for the time during this instruction.
    pub has_read_time: Cell<bool>,
}

impl Pins<'_, '_> {
    /// Reads an address, or fails with `unanswered` if nothing is mapped there.
    #[inline]
    fn read_port(&mut self, port: PortId, address: u32, unanswered: Fault) -> Result<u16, Fault> {
        self.cx.checked_read(port, address).ok_or(unanswered)
    }

    /// Writes an address, or fails with `unanswered` if nothing is mapped there.
    #[inline]
    fn write_port(
        &mut self,
        port: PortId,
        address: u32,
        value: u16,
        unanswered: Fault,
    ) -> Result<(), Fault> {
        match self.cx.checked_write(port, address, value) {
            Ok(()) => Ok(()),
            Err(FaultKind::ReadOnly) => Err(Fault::MemoryProtection),
            Err(_) => Err(unanswered),
        }
    }
}

impl Bus for Pins<'_, '_> {
    fn now(&self) -> u64 {
        self.has_read_time.set(true);
        self.cx.now()
    }

    /// The kernel flags each address that is not plain memory, or whose reads are being watched.
    #[inline(always)]
    fn peek(&mut self, address: u32) -> Option<u16> {
        self.cx.read_window(address as usize)
    }

    fn read(&mut self, address: u32) -> Result<u16, Fault> {
        self.read_port(MEMORY, address, Fault::IllegalAddress)
    }

    fn write(&mut self, address: u32, value: u16) -> Result<(), Fault> {
        self.write_port(MEMORY, address, value, Fault::IllegalAddress)
    }

    fn read_startup_rom(&mut self, address: u32) -> Result<u16, Fault> {
        self.read_port(STARTUP_ROM, address, Fault::IllegalAddress)
    }

    fn input(&mut self, command: u16) -> Result<u16, Fault> {
        self.read_port(IO, u32::from(command) % IO_SPACE, Fault::IllegalIo)
    }

    fn output(&mut self, command: u16, value: u16) -> Result<(), Fault> {
        self.write_port(IO, command.into(), value, Fault::IllegalIo)
    }

    fn console_output(&mut self, bytes: [u8; 2]) {
        self.cx.send(CONSOLE_OUT, Message::burst(&bytes));
        if let Some(console_line) = &mut self.console_line {
            for byte in bytes {
                console_line.push(byte, self.cx);
            }
        }
    }

    /// `word` is the instruction, or the status word for a fault of protection or address state.
    /// The low four bits of a status word are its address state.
    fn report(&mut self, fault: Fault, address: u16, word: u16) {
        let kind = if fault == Fault::MemoryProtection {
            FaultKind::ReadOnly
        } else {
            FaultKind::IllegalInstruction
        };
        self.cx.fault(kind, address.into(), || match fault {
            Fault::MemoryProtection => "access to protected memory".into(),
            Fault::PrivilegedInstruction => format!("privileged instruction {word:04X}"),
            Fault::AddressState => format!("missing address state {}", word & 15),
            _ => format!("illegal instruction {word:04X}"),
        });
    }
}
