//! Writes a recording: a setup record, a time packet each second, and the messages of each bus in packets.

use std::io::{self, Write};

use super::TICK;
use super::message::Message;
use super::packet::{self, HEADER_BYTES, MAX_PACKET_BYTES, MIL1553, SETUP, TIME};

const SETUP_CHANNEL: u16 = 0;
const TIME_CHANNEL: u16 = 1;
const FIRST_BUS_CHANNEL: u16 = 2;

const TICKS_PER_SECOND: u64 = 1_000_000_000 / TICK;

/// The standard lets a packet hold 100 ms of data.
const MAX_PACKET_TICKS: u64 = TICKS_PER_SECOND / 10;

/// What is left of a packet beside its header, the word that opens its data, filler and its checksum.
const MAX_MESSAGE_BYTES: usize = MAX_PACKET_BYTES - HEADER_BYTES - 12;

// The words that open each kind of data.
const RELEASE_2007: u32 = 7;
const SETUP_HAS_CHANGED: u32 = 1 << 8;
const INTERNAL_CLOCK: u32 = 0x30;
const STAMPS_MARK_THE_FIRST_BIT: u32 = 1 << 30;

/// A bus, and the packet that is being filled for it.
#[derive(Default)]
struct Bus {
    name: String,
    messages: Vec<u8>,
    count: u32,
    first_rtc: u64,
}

pub struct Writer<W> {
    sink: W,
    buses: Vec<Bus>,
    /// The next packet's number, for each channel.
    sequences: Vec<u8>,
    /// That of the next time packet.
    next_second: u64,
}

impl<W: Write> Writer<W> {
    pub fn new(sink: W) -> Self {
        Self {
            sink,
            buses: Vec::new(),
            sequences: Vec::new(),
            next_second: 0,
        }
    }

    /// Announces buses in a setup record, and gives the first one's channel. The others follow it.
    pub fn add_buses(&mut self, names: &[String], rtc: u64) -> io::Result<u16> {
        let (first, mut opening) = (FIRST_BUS_CHANNEL + self.buses.len() as u16, RELEASE_2007);
        let second = rtc / TICKS_PER_SECOND;
        let stamp = if self.buses.is_empty() {
            self.next_second = second;
            second * TICKS_PER_SECOND
        } else {
            opening |= SETUP_HAS_CHANGED;
            self.keep_time(rtc)?;
            rtc
        };
        self.buses.extend(names.iter().map(|name| Bus {
            name: name.clone(),
            ..Bus::default()
        }));
        self.sequences
            .resize(usize::from(FIRST_BUS_CHANNEL) + self.buses.len(), 0);
        self.put(
            SETUP_CHANNEL,
            SETUP,
            stamp,
            opening,
            self.attributes().as_bytes(),
        )?;
        self.keep_time(rtc).map(|()| first)
    }

    pub fn has_buses(&self) -> bool {
        !self.buses.is_empty()
    }

    /// Adds a message on a channel that has been announced. Its `rtc` is the count before any wrap.
    pub fn write(&mut self, message: &Message) -> io::Result<()> {
        self.keep_time(message.rtc)?;
        let index = usize::from(message.channel - FIRST_BUS_CHANNEL);
        let bus = &self.buses[index];
        if message.rtc.abs_diff(bus.first_rtc) >= MAX_PACKET_TICKS
            || bus.messages.len() + message.encoded_length() > MAX_MESSAGE_BYTES
        {
            self.flush(index)?;
        }
        let bus = &mut self.buses[index];
        if bus.count == 0 {
            bus.first_rtc = message.rtc;
        }
        bus.count += 1;
        message.encode(&mut bus.messages);
        Ok(())
    }

    /// Writes what is held back.
    pub fn finish(mut self) -> io::Result<W> {
        self.flush_all().map(|()| self.sink)
    }

    /// Writes the time packets due by `rtc`. Older messages go first, so none is a second late in the file.
    fn keep_time(&mut self, rtc: u64) -> io::Result<()> {
        while self.next_second <= rtc / TICKS_PER_SECOND {
            self.flush_all()?;
            let second = self.next_second;
            self.put(
                TIME_CHANNEL,
                TIME,
                second * TICKS_PER_SECOND,
                INTERNAL_CLOCK,
                &time_of_year(second),
            )?;
            self.next_second += 1;
        }
        Ok(())
    }

    fn flush_all(&mut self) -> io::Result<()> {
        (0..self.buses.len()).try_for_each(|index| self.flush(index))
    }

    fn flush(&mut self, index: usize) -> io::Result<()> {
        let bus = &mut self.buses[index];
        let (count, messages, rtc) = (
            std::mem::take(&mut bus.count),
            std::mem::take(&mut bus.messages),
            bus.first_rtc,
        );
        if count == 0 {
            return Ok(());
        }
        self.put(
            FIRST_BUS_CHANNEL + index as u16,
            MIL1553,
            rtc,
            STAMPS_MARK_THE_FIRST_BIT | count,
            &messages,
        )
    }

    fn put(
        &mut self,
        channel: u16,
        data_type: u8,
        rtc: u64,
        opening: u32,
        rest: &[u8],
    ) -> io::Result<()> {
        let next = &mut self.sequences[usize::from(channel)];
        let sequence = std::mem::replace(next, next.wrapping_add(1));
        let data = [&opening.to_le_bytes(), rest].concat();
        self.sink
            .write_all(&packet::encode(channel, sequence, data_type, rtc, &data))
    }

    /// The setup record's text, in TMATS (IRIG 106 Chapter 9).
    fn attributes(&self) -> String {
        let mut text = format!(
            r"G\PN:Flatsat;G\106:07;G\DSI\N:1;G\DSI-1:FLATSAT;G\DST-1:OTH;R-1\ID:FLATSAT;R-1\RID:FLATSAT;R-1\N:{};",
            1 + self.buses.len()
        );
        text += r"R-1\NSB:0;R-1\DSI-1:Time;R-1\TK1-1:1;R-1\TK4-1:1;R-1\CHE-1:T;R-1\CDT-1:TIMEIN;";
        text += r"R-1\TTF-1:1;R-1\TFMT-1:I;R-1\TSRC-1:I;";
        for (n, Bus { name, .. }) in (FIRST_BUS_CHANNEL..).zip(&self.buses) {
            text +=
                &format!(r"R-1\DSI-{n}:{name};R-1\TK1-{n}:{n};R-1\CHE-{n}:T;R-1\CDT-{n}:1553IN;");
            text += &format!(r"R-1\TK4-{n}:{n};R-1\BTF-{n}:1;");
            text += &format!(
                r"R-1\CDLN-{n}:{name};B-{n}\DLN:{name};B-{n}\NBS\N:1;B-{n}\BID-1:00000000;"
            );
            text += &format!(r"B-{n}\BNA-1:{name};B-{n}\BT-1:1553;");
        }
        text.replace(';', ";\r\n")
    }
}

/// Hundredths, seconds, minutes, hours and the day from 1, in binary-coded decimal.
fn time_of_year(second: u64) -> [u8; 6] {
    let day = second / 86_400 % 365 + 1;
    [
        0,
        second % 60,
        second / 60 % 60,
        second / 3_600 % 24,
        day % 100,
        day / 100,
    ]
    .map(|field| (((field / 10) << 4) | (field % 10)) as u8)
}
