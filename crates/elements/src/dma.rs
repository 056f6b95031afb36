//! The `dma_channel` kind, which moves bytes to and from memory through a processor's own direct
//! memory access (DMA) cycles. The processor chooses the addresses.
//!
//! The channel has at most one request outstanding in each direction. The processor answers a
//! request on the same port once it has run the cycle, and the channel then makes the next.

use std::collections::{BTreeSet, VecDeque};

use flatsat_base::Result;
use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Options, Port, PortId, PortType, serde_state,
};
use serde::{Deserialize, Serialize};

use crate::declare::counter;

const INPUT: PortId = 0;
const DMA_IN: PortId = 1;
const FETCH: PortId = 2;
const DMA_OUT: PortId = 3;
const OUTPUT: PortId = 4;

/// The most bytes that can wait to be stored.
const QUEUE_CAPACITY: usize = 1 << 16;

pub fn kind() -> Kind {
    let help = "Stores bytes and fetches them by a processor's DMA cycles";
    Kind::new("dma_channel", help, make).option(
        "burst",
        1,
        "The number of bytes that each pulse on `fetch` fetches",
    )
}

fn make(options: &Options) -> Result<Blueprint> {
    let channel = Channel {
        bytes_per_fetch: options.integer("burst", 1..=1 << 16)?,
        ..Channel::default()
    };
    let ports = [
        Port::input("input", PortType::Bytes, "The bytes to store in memory"),
        Port::output("dma_in", PortType::Dma, "To the processor's `dma_in`"),
        Port::input(
            "fetch",
            PortType::Pulse,
            "Each pulse fetches as many bytes as the option `burst` says",
        ),
        Port::output("dma_out", PortType::Dma, "To the processor's `dma_out`"),
        Port::output("output", PortType::Bytes, "Each byte that has been fetched"),
    ];
    let variables = [
        counter(
            "stored",
            "The number of bytes stored",
            |channel: &Channel| channel.stored,
        ),
        counter(
            "fetched",
            "The number of bytes fetched",
            |channel: &Channel| channel.fetched,
        ),
        counter(
            "lost",
            "The number of bytes that were dropped because the queue was full",
            |channel: &Channel| channel.lost,
        ),
    ];
    Ok(Blueprint::new(channel).ports(ports).variables(variables))
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Channel {
    #[serde(rename = "burst")]
    bytes_per_fetch: u64,
    /// The bytes that are yet to be stored. The processor has already been asked to store the
    /// first.
    to_store: VecDeque<u8>,
    /// The number of bytes that are yet to be fetched. The processor has already been asked to
    /// fetch the first.
    to_fetch: u64,
    // Counts of bytes since the start.
    stored: u64,
    fetched: u64,
    lost: u64,
    /// The ports that have lost their splice, and with it any request, and have no new one yet.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    cut_ports: BTreeSet<PortId>,
}

impl Channel {
    fn queue_for_storing(&mut self, bytes: &[u8], cx: &mut Context) {
        let was_idle = self.to_store.is_empty();
        let room = QUEUE_CAPACITY - self.to_store.len();
        let (accepted, excess) = bytes.split_at(bytes.len().min(room));
        self.to_store.extend(accepted);
        self.lost += excess.len() as u64;
        if was_idle {
            self.request_next_store(cx);
        }
    }

    fn complete_store(&mut self, cx: &mut Context) {
        if self.to_store.pop_front().is_some() {
            self.stored += 1;
        }
        self.request_next_store(cx);
    }

    fn request_next_store(&self, cx: &mut Context) {
        if let Some(&byte) = self.to_store.front() {
            cx.send(DMA_IN, Message::Word(byte.into()));
        }
    }

    fn queue_fetch(&mut self, cx: &mut Context) {
        let was_idle = self.to_fetch == 0;
        self.to_fetch += self.bytes_per_fetch;
        if was_idle {
            self.request_next_fetch(cx);
        }
    }

    fn complete_fetch(&mut self, byte: u8, cx: &mut Context) {
        self.to_fetch = self.to_fetch.saturating_sub(1);
        self.fetched += 1;
        cx.send(OUTPUT, Message::burst(&[byte]));
        self.request_next_fetch(cx);
    }

    fn request_next_fetch(&self, cx: &mut Context) {
        if self.to_fetch > 0 {
            // A request to fetch carries no byte, so its word is unused.
            cx.send(DMA_OUT, Message::Word(0));
        }
    }
}

impl Element for Channel {
    fn unspliced(&mut self, port: PortId, _: &mut Context) {
        if port == DMA_IN || port == DMA_OUT {
            self.cut_ports.insert(port);
        }
    }

    /// A request that was lost with a splice is made again over the next.
    fn spliced(&mut self, cx: &mut Context) {
        if cx.is_spliced(DMA_IN) && self.cut_ports.remove(&DMA_IN) {
            self.request_next_store(cx);
        }
        if cx.is_spliced(DMA_OUT) && self.cut_ports.remove(&DMA_OUT) {
            self.request_next_fetch(cx);
        }
    }

    fn reset(&mut self, _: &mut Context) {
        // The processor will still answer a request that it has already been sent, so the first
        // byte in each direction stays queued.
        self.to_store.truncate(1);
        self.to_fetch = self.to_fetch.min(1);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        match port {
            INPUT => self.queue_for_storing(message.bytes(), cx),
            DMA_IN => self.complete_store(cx),
            FETCH => self.queue_fetch(cx),
            DMA_OUT => self.complete_fetch(message.word() as u8, cx),
            _ => {}
        }
    }

    serde_state!();
}
