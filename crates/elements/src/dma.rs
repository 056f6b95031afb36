//! A DMA channel: it moves bytes through a processor's own DMA cycles, one request at a time each way.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use flatsat_kernel::{
    Blueprint, Context, Element, Kind, Message, Port, PortId, PortType, ValueType, Variable,
    serde_state,
};

const INPUT: PortId = 0;
const DMA_IN: PortId = 1;
const FETCH: PortId = 2;
const DMA_OUT: PortId = 3;
const OUTPUT: PortId = 4;

/// Bytes that can wait to be stored.
const DEPTH: usize = 1 << 16;

pub fn kind() -> Kind {
    Kind::new(
        "dma_channel",
        "Stores bytes and fetches them by a processor's DMA cycles",
        |options| {
            Ok(Blueprint::new(Channel {
                burst: options.integer("burst", 1..=1 << 16)?,
                ..Channel::default()
            })
            .ports([
                Port::input("input", PortType::Bytes, "Bytes to store"),
                Port::output("dma_in", PortType::Dma, "To the processor's `dma_in`"),
                Port::input("fetch", PortType::Pulse, "Fetches `burst` bytes"),
                Port::output("dma_out", PortType::Dma, "To the processor's `dma_out`"),
                Port::output("output", PortType::Bytes, "Each byte fetched"),
            ])
            .variables([
                Variable::new(
                    "stored",
                    ValueType::Integer,
                    "Bytes stored",
                    |channel: &Channel, _| channel.stored,
                ),
                Variable::new(
                    "fetched",
                    ValueType::Integer,
                    "Bytes fetched",
                    |channel: &Channel, _| channel.fetched,
                ),
                Variable::new(
                    "lost",
                    ValueType::Integer,
                    "Bytes that met a full queue",
                    |channel: &Channel, _| channel.lost,
                ),
            ]))
        },
    )
    .option("burst", 1, "Bytes fetched for each pulse")
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Channel {
    burst: u64,
    /// The first of these has been requested.
    to_store: VecDeque<u8>,
    /// The first of these has been requested.
    to_fetch: u64,
    stored: u64,
    fetched: u64,
    lost: u64,
}

impl Element for Channel {
    fn reset(&mut self, _: &mut Context) {
        // A request that the processor holds is still answered.
        self.to_store.truncate(1);
        self.to_fetch = self.to_fetch.min(1);
    }

    fn receive(&mut self, port: PortId, message: Message, cx: &mut Context) {
        let (storing, fetching) = (!self.to_store.is_empty(), self.to_fetch > 0);
        match port {
            INPUT => {
                let (taken, lost) = message
                    .bytes()
                    .split_at(message.bytes().len().min(DEPTH - self.to_store.len()));
                self.to_store.extend(taken);
                self.lost += lost.len() as u64;
            }
            DMA_IN => self.stored += u64::from(self.to_store.pop_front().is_some()),
            FETCH => self.to_fetch += self.burst,
            _ => {
                (self.to_fetch, self.fetched) = (self.to_fetch.saturating_sub(1), self.fetched + 1);
                cx.send(OUTPUT, Message::burst(&[message.word() as u8]));
            }
        }
        if let Some(&byte) = self.to_store.front().filter(|_| !storing || port == DMA_IN) {
            cx.send(DMA_IN, Message::Word(byte.into()));
        }
        if self.to_fetch > 0 && (!fetching || port == DMA_OUT) {
            cx.send(DMA_OUT, Message::Word(0));
        }
    }

    serde_state!();
}
