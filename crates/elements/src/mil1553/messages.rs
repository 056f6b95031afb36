//! How MIL-STD-1553 transmissions travel between elements, as the kernel's bursts of bytes.
//!
//! A *transmission* is all the words that one sender puts on a cable without a gap. An *update* is
//! a transmission from the bus, which holds the words of all senders. A transmission that has no
//! fault travels *packed*: the burst holds a short form that stands for its bytes, so neither end
//! works out the words' waveforms. Any other is encoded, and so is one that has been through a
//! checkpoint, or that a tap has changed.

use flatsat_kernel::{Burst, Bytes, Context, Message, Packed, PortId};
use flatsat_mil1553::{PackedTransmission, Run, Transmission, Transmitter, Update};

/// A packed transmission in a burst.
#[derive(Clone, Default)]
pub(super) struct PackedBurst(pub PackedTransmission);

impl Packed for PackedBurst {
    fn to_bytes(&self) -> Bytes {
        encode(&self.0.unpack())
    }
}

fn encode(transmission: &Transmission) -> Bytes {
    let mut bytes = Bytes::zeroed(transmission.encoded_size());
    transmission.encode(&mut bytes);
    bytes
}

/// Encodes a transmission as a message. `stations` has a bit for each receiver that needs it, or is
/// `None` if all do.
pub(super) fn encode_transmission(transmission: &Transmission, stations: Option<u64>) -> Message {
    let bytes = encode(transmission);
    Message::Burst(Burst { stations, bytes })
}

/// Gives a transmission to the bus that is spliced to `port`.
pub(super) fn send_transmission(port: PortId, transmission: &Transmission, cx: &mut Context) {
    cx.send(port, encode_transmission(transmission, None));
}

/// An update that has come to a bus port. A receiver's `hear` takes a reference to it.
pub enum Received<'a> {
    /// It has come packed.
    Packed(&'a PackedTransmission),
    /// It has come as bytes.
    Decoded(Transmission),
}

impl<'a> From<&'a Received<'_>> for Update<'a> {
    #[inline]
    fn from(received: &'a Received) -> Self {
        match received {
            Received::Packed(packed) => Self::from(*packed),
            Received::Decoded(transmission) => transmission.into(),
        }
    }
}

/// Reads the update in a message that has come to a bus port.
#[inline(always)]
pub fn decode_transmission(message: &Message) -> Option<Received<'_>> {
    if let Message::Burst(burst) = message
        && let Some(PackedBurst(packed)) = burst.bytes.as_packed()
    {
        Some(Received::Packed(packed))
    } else {
        decode_bytes(message).map(Received::Decoded)
    }
}

#[inline(never)]
fn decode_bytes(message: &Message) -> Option<Transmission> {
    Transmission::decode(message.bytes())
}

/// What a terminal or a controller has to send after one event. The transmissions wait here while
/// the terminal's subsystem is using the element's ports.
#[derive(Default)]
pub enum Outgoing {
    /// There is nothing to send.
    #[default]
    Nothing,
    /// There is one transmission.
    One(Bytes),
    /// There are several, as when a response is cut short and another begins. That is rare.
    Several(Vec<Bytes>),
}

impl Outgoing {
    /// Gives the transmissions to the bus that is spliced to `port`.
    #[inline(always)]
    pub fn send(self, port: PortId, cx: &mut Context) {
        match self {
            Self::Nothing => {}
            Self::One(bytes) => cx.send(port, bytes.into()),
            Self::Several(list) => send_each(port, list, cx),
        }
    }

    #[cold]
    fn add_encoded(&mut self, run: Run) {
        let bytes = encode(&run.into());
        match std::mem::take(self) {
            Self::Nothing => *self = Self::One(bytes),
            Self::One(first) => *self = Self::Several(vec![first, bytes]),
            Self::Several(mut list) => {
                list.push(bytes);
                *self = Self::Several(list);
            }
        }
    }
}

#[cold]
fn send_each(port: PortId, list: Vec<Bytes>, cx: &mut Context) {
    for bytes in list {
        cx.send(port, bytes.into());
    }
}

impl Transmitter for Outgoing {
    #[inline]
    fn transmit(&mut self, run: Run) {
        if let Self::Nothing = self
            && PackedTransmission::can_hold(&run)
        {
            let bytes = Bytes::packed(|PackedBurst(packed)| packed.pack(run));
            *self = Self::One(bytes);
        } else {
            self.add_encoded(run);
        }
    }
}
