//! The block bus's controller and adapters as elements.

use flatsat_block_bus::{
    BROADCAST, DESCRIPTOR_BYTES, HEADER_BYTES, Header, Operation, Transaction,
};
use serde::{Deserialize, Serialize};

use flatsat_base::time::{NEVER, Nanos, Period};
use flatsat_kernel::{
    Access, Blueprint, Burst, Bytes, Context, Element, Kind, Message, Port, PortId, PortType,
    ValueType, Variable, serde_state,
};

const BUS: PortId = 0;
const MEMORY: PortId = 1;
const DONE: PortId = 3;

const START: u32 = 0;

const BUSY: u16 = 1;
const TIMED_OUT: u16 = 2;

const RATE: (&str, &str) = ("806.4 kHz", "The bit rate");

fn bus() -> PortType {
    PortType::Bus {
        protocol: "block".into(),
    }
}

fn memory_port() -> Port {
    Port::master(
        "memory",
        8,
        1 << 16,
        "Its direct access to its processor's memory",
    )
    .required()
}

fn time_for(bit: Period, bytes: usize) -> Nanos {
    bit.time_of(8 * bytes as u64)
}

pub fn controller_kind() -> Kind {
    Kind::new("block_bus_controller", "Walks a list of block copies between its memory and its terminals'", |options| {
        let (bit, gap) = (options.period("rate")?, options.duration("gap")?);
        let registers = "0: a write starts the list with this low byte of its address; a read gives the status \
                         (1 busy, 2 a read in the last list went unanswered). 1: the high byte of the address";
        let count = |name, help, get: fn(&Walk) -> u64| {
            Variable::new(name, ValueType::Integer, help, move |controller: &Controller, _| get(&controller.walk))
        };
        Ok(Blueprint::new(Controller { bit, gap, walk: Walk::default() })
            .ports([
                Port::output("bus", bus(), "To each adapter"),
                memory_port(),
                Port::target("registers", 8, 2, registers),
                Port::output("done", PortType::Pulse, "The list has ended"),
            ])
            .variables([
                Variable::new("busy", ValueType::FLAG, "It is walking a list", |c: &Controller, _| {
                    c.walk.next.is_some()
                }),
                count("transactions", "Transactions begun", |walk| walk.transactions),
                count("timeouts", "Reads that went unanswered", |walk| walk.timeouts),
                count("overruns", "Starts that it ignored, being busy", |walk| walk.overruns),
            ])
            .timer())
    })
    .option("rate", RATE.0, RATE.1)
    .option("gap", "40 us", "The pause after each transaction, within which a reply must have come")
}

#[derive(Clone, Serialize, Deserialize)]
struct Controller {
    bit: Period,
    gap: Nanos,
    walk: Walk,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Walk {
    page: u8,
    /// The address of the next descriptor, while it is busy.
    next: Option<u16>,
    awaited: Option<Transaction>,
    timed_out: bool,
    transactions: u64,
    timeouts: u64,
    overruns: u64,
}

impl Controller {
    fn begin(&mut self, address: u16, cx: &mut Context) {
        let mut descriptor = [0; DESCRIPTOR_BYTES];
        cx.read_block(MEMORY, address.into(), &mut descriptor);
        let Some(transaction @ Transaction { header, local }) = Transaction::decode(&descriptor)
        else {
            self.walk.next = None;
            return cx.send(DONE, Message::Pulse);
        };
        let stations = (header.terminal != BROADCAST).then_some(1 << header.terminal);
        let mut request = Burst {
            stations,
            bytes: Bytes::zeroed(HEADER_BYTES + header.data_bytes()),
        };
        let (head, data) = request.bytes.split_at_mut(HEADER_BYTES);
        head.copy_from_slice(&header.encode());
        match header.operation {
            Operation::Read => self.walk.awaited = Some(transaction),
            Operation::Write => cx.read_block(MEMORY, local.into(), data),
            Operation::Fill => data.fill(local as u8),
        }
        cx.send_after(
            BUS,
            time_for(self.bit, request.bytes.len()),
            Message::Burst(request),
        );
        cx.wake_at(
            cx.now()
                .saturating_add(time_for(self.bit, HEADER_BYTES + usize::from(header.count)))
                .saturating_add(self.gap),
        );
        self.walk.next = Some(address.wrapping_add(DESCRIPTOR_BYTES as u16));
        self.walk.transactions += 1;
    }
}

impl Element for Controller {
    fn reset(&mut self, cx: &mut Context) {
        self.walk = Walk::default();
        cx.wake_at(NEVER);
    }

    fn receive(&mut self, _: PortId, reply: Message, cx: &mut Context) {
        if let Some(read) = self
            .walk
            .awaited
            .take_if(|read| usize::from(read.header.count) == reply.bytes().len())
        {
            cx.write_block(MEMORY, read.local.into(), reply.bytes());
        }
    }

    fn wake(&mut self, cx: &mut Context) {
        if self.walk.awaited.take().is_some() {
            (self.walk.timed_out, self.walk.timeouts) = (true, self.walk.timeouts + 1);
        }
        if let Some(address) = self.walk.next {
            self.begin(address, cx);
        }
    }

    fn read(&mut self, _: PortId, access: Access, _: &mut Context) -> u64 {
        let address = access.address;
        let status =
            u16::from(self.walk.next.is_some()) * BUSY + u16::from(self.walk.timed_out) * TIMED_OUT;
        if address == START {
            status.into()
        } else {
            self.walk.page.into()
        }
    }

    fn is_steady(&self, _: PortId, _: u32) -> bool {
        true
    }

    fn write(&mut self, _: PortId, access: Access, value: u64, cx: &mut Context) {
        let address = access.address;
        if address != START {
            self.walk.page = value as u8;
        } else if self.walk.next.is_some() {
            self.walk.overruns += 1;
        } else {
            self.walk.timed_out = false;
            self.begin(u16::from_be_bytes([self.walk.page, value as u8]), cx);
        }
    }

    serde_state!();
}

pub fn adapter_kind() -> Kind {
    Kind::new(
        "block_bus_adapter",
        "Lets a block bus read and write a memory, without its processor",
        |options| {
            let (bit, terminal) = (
                options.period("rate")?,
                options.integer("terminal", 0..=BROADCAST - 1)?,
            );
            let count = |name, help, get: fn(&Adapter) -> u64| {
                Variable::new(
                    name,
                    ValueType::Integer,
                    help,
                    move |adapter: &Adapter, _| get(adapter),
                )
            };
            Ok(Blueprint::new(Adapter {
                bit,
                terminal,
                bytes_read: 0,
                bytes_written: 0,
                commands: 0,
                tag: 0,
            })
            .ports([
                Port::input("bus", bus(), "From the controller")
                    .at_station(terminal)
                    .sends_in_reply(&[BUS], 0),
                memory_port(),
            ])
            .variables([
                count("bytes_read", "Bytes that the bus has read", |adapter| {
                    adapter.bytes_read
                }),
                count(
                    "bytes_written",
                    "Bytes that the bus has written",
                    |adapter| adapter.bytes_written,
                ),
                count("commands", "Writes that bore a tag", |adapter| {
                    adapter.commands
                }),
                count("tag", "The tag of the last of those", |adapter| {
                    adapter.tag.into()
                }),
            ]))
        },
    )
    .required_option("terminal", "Its number on the bus, 0 to 30")
    .option("rate", RATE.0, RATE.1)
}

#[derive(Clone, Serialize, Deserialize)]
struct Adapter {
    bit: Period,
    terminal: u8,
    bytes_read: u64,
    bytes_written: u64,
    commands: u64,
    tag: u16,
}

impl Element for Adapter {
    fn receive(&mut self, _: PortId, request: Message, cx: &mut Context) {
        let mine =
            Header::of_request(request.bytes()).filter(|(header, _)| header.is_for(self.terminal));
        let Some((header, data)) = mine else { return };
        if header.operation == Operation::Read {
            let mut reply = Burst {
                stations: None,
                bytes: Bytes::zeroed(header.count.into()),
            };
            cx.read_block(MEMORY, header.address.into(), &mut reply.bytes);
            self.bytes_read += u64::from(header.count);
            return cx.send_after(
                BUS,
                time_for(self.bit, header.count.into()),
                Message::Burst(reply),
            );
        }
        cx.write_block(MEMORY, header.address.into(), data);
        self.bytes_written += u64::from(header.count);
        if header.tag != 0 {
            (self.commands, self.tag) = (self.commands + 1, header.tag);
        }
    }

    serde_state!();
}
