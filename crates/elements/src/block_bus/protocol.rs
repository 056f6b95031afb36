//! The transactions of a block bus, as debugging tools such as the console show them.
//!
//! The bus has no element of its own, so its traffic is what passes the controller's port: a
//! request that is sent, and for a read the reply that arrives.
//!
//! On the block bus, a controller copies blocks of bytes between its own memory and the memories of
//! its *terminals*, the other computers on the bus. In a summary, `BC` is the bus controller and
//! `RT` a terminal. A *tag* identifies the ground command that a write carries out.

use flatsat_base::time::Period;
use flatsat_block_bus::{BROADCAST, Header, Operation};
use flatsat_kernel::{Interest, Occurrence};

use super::{BUS, transfer_time};
use crate::bus_protocol::{BusProtocol, MessagePart, Summary, Traffic, hexadecimal};

/// The protocol of the kind `block_bus_controller`.
pub(super) struct BlockProtocol {
    pub bit_period: Period,
}

impl BusProtocol for BlockProtocol {
    fn name(&self) -> &str {
        "block"
    }

    fn interest(&self) -> Interest {
        Interest::Messages(Some(BUS))
    }

    fn contents(&self, traffic: &Traffic) -> Option<String> {
        Some(self.summary(traffic)?.data)
    }

    fn summary(&self, traffic: &Traffic) -> Option<Summary> {
        let (message, summary) = match traffic.occurrence {
            Occurrence::Sent { message, .. } => (message, summarize_request(message.bytes())),
            Occurrence::Arrived { message, .. } => (message, summarize_reply(message.bytes())),
            _ => return None,
        };
        Some(Summary {
            duration: transfer_time(self.bit_period, message.bytes().len()),
            ..summary
        })
    }
}

fn summarize_request(bytes: &[u8]) -> Summary {
    let Some((header, data)) = Header::of_request(bytes) else {
        return Summary {
            data: hexadecimal(bytes),
            errors: vec!["format_error"],
            ..Summary::default()
        };
    };
    let mut summary = Summary {
        transfer: describe_transfer(&header),
        data: hexadecimal(data),
        terminals: vec![header.terminal],
        tag: (header.tag != 0).then_some(header.tag.into()),
        ..Summary::default()
    };
    if header.operation == Operation::Read {
        summary.part = MessagePart::Request;
        // A read is shown as timed out until its reply comes and clears the error.
        summary.errors.push("response_timeout");
    }
    summary
}

fn summarize_reply(bytes: &[u8]) -> Summary {
    Summary {
        data: hexadecimal(bytes),
        part: MessagePart::Reply,
        ..Summary::default()
    }
}

fn describe_transfer(header: &Header) -> String {
    let remote = match header.terminal {
        BROADCAST => format!("all at {:04X}", header.address),
        terminal => format!("RT{terminal} at {:04X}", header.address),
    };
    let mut text = match header.operation {
        Operation::Read => format!("{remote} > BC"),
        Operation::Write => format!("BC > {remote}"),
        Operation::Fill => format!("fill {remote}"),
    };
    text += &format!(" x{}", header.count);
    if header.tag != 0 {
        text += &format!(", tag {}", header.tag);
    }
    text
}
