//! The `block_bus_controller` kind. Once software has given it the address of a list of
//! transactions, it carries them out one after another, and pulses `done` at the end of the list.
//!
//! A transaction always takes the time of its header and its data, and then a gap. The reply to a
//! read must come within that time, and otherwise counts as a time-out.
//!
//! On the block bus, a controller copies blocks of bytes between its own memory and the memories of
//! its *terminals*, the other computers on the bus. A *transaction* is one such copy, and a
//! *descriptor* is its entry in the list.

use flatsat_base::Result;
use flatsat_base::time::{NEVER, Nanos, Period};
use flatsat_block_bus::{BROADCAST, DESCRIPTOR_BYTES, HEADER_BYTES, Operation, Transaction};
use flatsat_kernel::{
    Access, Blueprint, Burst, Bytes, Context, Element, Kind, Message, Options, Port, PortId,
    PortType, Variable, serde_state,
};
use serde::{Deserialize, Serialize};

use super::protocol::BlockProtocol;
use super::{BUS, MEMORY, memory_port, port_type, transfer_time, with_rate_option};
use crate::bus_protocol::shared_protocol;
use crate::declare::{counter, flag};

/// The output `done`. It follows `bus`, `memory` and `registers`, which is port 2.
const DONE: PortId = 3;

/// The register to which software writes the low byte of a list's address, which starts the list. A
/// read of it gives the status. The only other register holds the high byte of the address.
const START_REGISTER: u32 = 0;

// The bits of the status.
const BUSY: u64 = 1;
const TIMED_OUT: u64 = 2;

pub(super) fn kind() -> Kind {
    let help = "Works through a list of transactions, each of which copies a block between the \
                controller's memory and a terminal's";
    let gap_help = "The pause after each transaction, within which a reply must have come";
    with_rate_option(Kind::new("block_bus_controller", help, make)).option("gap", "40 us", gap_help)
}

fn make(options: &Options) -> Result<Blueprint> {
    let bit_period = options.period("rate")?;
    let controller = Controller {
        bit_period,
        gap: options.duration("gap")?,
        progress: Progress::default(),
    };
    let register_help = "Register 0: a write gives the low byte of a list's address and starts \
                         that list, and a read gives the status (1 while busy, 2 if a read in the \
                         last list went unanswered). Register 1: the high byte of the list's \
                         address";
    let (register_bits, register_count) = (8, 2);
    let ports = [
        Port::output(
            "bus",
            port_type(),
            "The bus, to the port `bus` of each adapter",
        ),
        memory_port(),
        Port::target("registers", register_bits, register_count, register_help),
        Port::output("done", PortType::Pulse, "A pulse at the end of the list"),
    ];
    Ok(Blueprint::new(controller)
        .ports(ports)
        .variables(variables())
        .timer()
        .with_interface(shared_protocol(BlockProtocol { bit_period })))
}

fn variables() -> [Variable; 4] {
    [
        flag(
            "busy",
            "The controller is working through a list",
            Controller::is_busy,
        ),
        counter(
            "transactions",
            "The number of transactions that have begun",
            |controller: &Controller| controller.progress.transactions,
        ),
        counter(
            "timeouts",
            "The number of reads that went unanswered",
            |controller: &Controller| controller.progress.timeouts,
        ),
        counter(
            "overruns",
            "The number of starts that were ignored because a list was under way",
            |controller: &Controller| controller.progress.overruns,
        ),
    ]
}

#[derive(Clone, Serialize, Deserialize)]
struct Controller {
    #[serde(rename = "bit")]
    bit_period: Period,
    /// The pause after each transaction.
    gap: Nanos,
    #[serde(rename = "walk")]
    progress: Progress,
}

/// The state that a reset clears.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Progress {
    /// The high byte of the list's address.
    #[serde(rename = "page")]
    list_page: u8,
    /// The address of the next transaction's descriptor, while a list is under way.
    #[serde(rename = "next")]
    next_descriptor: Option<u16>,
    /// The read whose reply is yet to come.
    #[serde(rename = "awaited")]
    pending_read: Option<Transaction>,
    /// A read in the last list went unanswered.
    #[serde(rename = "timed_out")]
    has_timed_out: bool,
    transactions: u64,
    timeouts: u64,
    /// The starts that were ignored because a list was under way.
    overruns: u64,
}

impl Controller {
    fn is_busy(&self) -> bool {
        self.progress.next_descriptor.is_some()
    }

    fn status(&self) -> u64 {
        let mut status = 0;
        if self.is_busy() {
            status |= BUSY;
        }
        if self.progress.has_timed_out {
            status |= TIMED_OUT;
        }
        status
    }

    fn start_list(&mut self, low_address_byte: u8, cx: &mut Context) {
        if self.is_busy() {
            self.progress.overruns += 1;
            return;
        }
        self.progress.has_timed_out = false;
        let address = u16::from_be_bytes([self.progress.list_page, low_address_byte]);
        self.start_transaction(address, cx);
    }

    /// Starts the transaction whose descriptor is at `address`, or ends the list if the bytes there
    /// describe no transaction.
    fn start_transaction(&mut self, address: u16, cx: &mut Context) {
        let mut descriptor = [0; DESCRIPTOR_BYTES];
        cx.read_block(MEMORY, address.into(), &mut descriptor);
        let Some(transaction) = Transaction::decode(&descriptor) else {
            self.progress.next_descriptor = None;
            cx.send(DONE, Message::Pulse);
            return;
        };
        self.send_request(transaction, cx);
        let byte_count = HEADER_BYTES + usize::from(transaction.header.count);
        let end = cx
            .now()
            .saturating_add(transfer_time(self.bit_period, byte_count));
        cx.wake_at(end.saturating_add(self.gap));
        self.progress.next_descriptor = Some(address.wrapping_add(DESCRIPTOR_BYTES as u16));
        self.progress.transactions += 1;
    }

    #[inline]
    fn send_request(&mut self, transaction: Transaction, cx: &mut Context) {
        // `local` is the block's address in the controller's memory.
        let Transaction { header, local } = transaction;
        // A burst has a bit for each terminal that is to receive it, or `None` for all.
        let stations = if header.terminal == BROADCAST {
            None
        } else {
            Some(1 << header.terminal)
        };
        let mut request = Burst {
            stations,
            bytes: Bytes::zeroed(HEADER_BYTES + header.data_bytes()),
        };
        let (header_bytes, data) = request.bytes.split_at_mut(HEADER_BYTES);
        header_bytes.copy_from_slice(&header.encode());
        match header.operation {
            Operation::Read => self.progress.pending_read = Some(transaction),
            Operation::Write => cx.read_block(MEMORY, local.into(), data),
            // A fill writes one byte many times. Its descriptor holds that byte in the field where
            // other transactions hold their local address.
            Operation::Fill => data.fill(local as u8),
        }
        let duration = transfer_time(self.bit_period, request.bytes.len());
        cx.send_after(BUS, duration, Message::Burst(request));
    }
}

impl Element for Controller {
    fn reset(&mut self, cx: &mut Context) {
        self.progress = Progress::default();
        cx.wake_at(NEVER);
    }

    /// A reply that nothing awaits, or that has the wrong length, is ignored.
    fn receive(&mut self, _: PortId, reply: Message, cx: &mut Context) {
        if let Some(read) = self.progress.pending_read
            && usize::from(read.header.count) == reply.bytes().len()
        {
            self.progress.pending_read = None;
            cx.write_block(MEMORY, read.local.into(), reply.bytes());
        }
    }

    /// Called when a transaction and the gap after it have ended.
    fn wake(&mut self, cx: &mut Context) {
        if self.progress.pending_read.take().is_some() {
            self.progress.has_timed_out = true;
            self.progress.timeouts += 1;
        }
        if let Some(address) = self.progress.next_descriptor {
            self.start_transaction(address, cx);
        }
    }

    fn read(&mut self, _: PortId, access: Access, _: &mut Context) -> u64 {
        if access.address == START_REGISTER {
            self.status()
        } else {
            self.progress.list_page.into()
        }
    }

    /// A read changes nothing, so a loop that polls a register may be skipped.
    fn is_steady(&self, _: PortId, _: u32) -> bool {
        true
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        if access.address == START_REGISTER {
            self.start_list(value as u8, cx);
        } else {
            self.progress.list_page = value as u8;
        }
    }

    serde_state!();
}
