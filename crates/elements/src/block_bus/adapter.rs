//! The `block_bus_adapter` kind: a terminal's end of the block bus. It reads and writes the
//! terminal's memory as the controller asks, and the terminal's processor takes no part in that.
//!
//! On the block bus, a controller copies blocks of bytes between its own memory and the memories of
//! its *terminals*, the other computers on the bus.

use flatsat_base::Result;
use flatsat_base::time::Period;
use flatsat_block_bus::{BROADCAST, Header, Operation};
use flatsat_kernel::{
    Blueprint, Burst, Bytes, Context, Element, Kind, Message, Options, Port, PortId, Variable,
    serde_state,
};
use serde::{Deserialize, Serialize};

use super::{BUS, MEMORY, memory_port, port_type, transfer_time, with_rate_option};
use crate::declare::counter;

/// The tag of a write that carries out no ground command.
const NO_TAG: u16 = 0;

pub(super) fn kind() -> Kind {
    let help = "Lets a block bus read and write a memory with no help from that memory's processor";
    let kind = Kind::new("block_bus_adapter", help, make)
        .required_option("terminal", "The adapter's number on the bus, 0 to 30");
    with_rate_option(kind)
}

fn make(options: &Options) -> Result<Blueprint> {
    let adapter = Adapter {
        bit_period: options.period("rate")?,
        terminal: options.integer("terminal", 0..=BROADCAST - 1)?,
        bytes_read: 0,
        bytes_written: 0,
        tagged_writes: 0,
        last_tag: NO_TAG,
    };
    // The adapter sends only when a request comes, and may do so at once.
    let least_delay = 0;
    let bus = Port::input(
        "bus",
        port_type(),
        "The bus, from the port `bus` of the controller",
    )
    .at_station(adapter.terminal)
    .sends_in_reply(&[BUS], least_delay);
    Ok(Blueprint::new(adapter)
        .ports([bus, memory_port()])
        .variables(variables()))
}

fn variables() -> [Variable; 4] {
    [
        counter(
            "bytes_read",
            "Bytes that the bus has read",
            |adapter: &Adapter| adapter.bytes_read,
        ),
        counter(
            "bytes_written",
            "Bytes that the bus has written",
            |adapter: &Adapter| adapter.bytes_written,
        ),
        counter(
            "commands",
            "The number of writes that carried a tag, which identifies a ground command",
            |adapter: &Adapter| adapter.tagged_writes,
        ),
        counter(
            "tag",
            "The tag of the last write that carried one",
            |adapter: &Adapter| adapter.last_tag.into(),
        ),
    ]
}

#[derive(Clone, Serialize, Deserialize)]
struct Adapter {
    #[serde(rename = "bit")]
    bit_period: Period,
    /// The adapter's number on the bus.
    terminal: u8,
    bytes_read: u64,
    bytes_written: u64,
    /// The number of writes that had a tag. A tag identifies the ground command that a write
    /// carries out.
    #[serde(rename = "commands")]
    tagged_writes: u64,
    #[serde(rename = "tag")]
    last_tag: u16,
}

impl Adapter {
    #[inline]
    fn answer_read(&mut self, header: Header, cx: &mut Context) {
        let byte_count = usize::from(header.count);
        let mut reply = Burst {
            stations: None,
            bytes: Bytes::zeroed(byte_count),
        };
        cx.read_block(MEMORY, header.address.into(), &mut reply.bytes);
        self.bytes_read += u64::from(header.count);
        let duration = transfer_time(self.bit_period, byte_count);
        cx.send_after(BUS, duration, Message::Burst(reply));
    }

    #[inline]
    fn store(&mut self, header: Header, data: &[u8], cx: &mut Context) {
        cx.write_block(MEMORY, header.address.into(), data);
        self.bytes_written += u64::from(header.count);
        if header.tag != NO_TAG {
            self.tagged_writes += 1;
            self.last_tag = header.tag;
        }
    }
}

impl Element for Adapter {
    fn receive(&mut self, _: PortId, request: Message, cx: &mut Context) {
        let Some((header, data)) = Header::of_request(request.bytes()) else {
            return;
        };
        if !header.is_for(self.terminal) {
            return;
        }
        match header.operation {
            Operation::Read => self.answer_read(header, cx),
            // The controller sends the bytes of a fill in full, as for a write.
            Operation::Write | Operation::Fill => self.store(header, data, cx),
        }
    }

    serde_state!();
}
