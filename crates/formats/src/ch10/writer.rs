//! Writes an IRIG 106 Chapter 10 recording: a setup record (which names the recorder's channels), a
//! time packet for each second, and the messages of each MIL-STD-1553 bus gathered into packets.
//!
//! Every `rtc` here is the recorder's relative time counter, in ticks of 100 ns and before any
//! wrap.

use std::io::{self, Write};

use flatsat_base::time::SECOND;

use super::TICK;
use super::message::Message;
use super::packet::{self, HEADER_BYTES, MAX_PACKET_BYTES, MIL1553_DATA, SETUP_DATA, TIME_DATA};

const SETUP_CHANNEL: u16 = 0;
const TIME_CHANNEL: u16 = 1;
const FIRST_BUS_CHANNEL: u16 = 2;

const TICKS_PER_SECOND: u64 = SECOND / TICK;

/// The standard lets a packet hold 100 ms of data.
const MAX_PACKET_TICKS: u64 = TICKS_PER_SECOND / 10;

/// The room for messages in a packet. Its channel word, filler and checksum take four bytes each.
const MAX_MESSAGE_BYTES: usize = MAX_PACKET_BYTES - HEADER_BYTES - 3 * 4;

// The data of every packet opens with a channel word (the standard's "channel specific data
// word"). These are its values in a setup record, a time packet and a packet of messages.
const RELEASE_2007: u32 = 7;
const SETUP_HAS_CHANGED: u32 = 1 << 8;
const INTERNAL_CLOCK: u32 = 0x30;
const STAMPS_MARK_THE_FIRST_BIT: u32 = 1 << 30;

/// A bus that is being recorded.
struct Bus {
    name: String,
    open_packet: OpenPacket,
}

/// The messages of one bus that have not been written yet.
#[derive(Default)]
struct OpenPacket {
    encoded_messages: Vec<u8>,
    message_count: u32,
    first_rtc: u64,
}

/// Writes a recording to any sink. [`Writer::finish`] must be called to complete it.
pub struct Writer<W> {
    sink: W,
    buses: Vec<Bus>,
    /// For each channel, the sequence number of its next packet.
    sequence_numbers: Vec<u8>,
    /// The second that the next time packet will mark.
    next_second: u64,
}

impl<W: Write> Writer<W> {
    /// A writer with no buses yet. It writes nothing until [`Writer::add_buses`] is called.
    pub fn new(sink: W) -> Self {
        Self {
            sink,
            buses: Vec::new(),
            sequence_numbers: Vec::new(),
            next_second: 0,
        }
    }

    /// Announces buses in a setup record, and gives the channel of the first. The other buses get
    /// the channels after it.
    pub fn add_buses(&mut self, names: &[String], rtc: u64) -> io::Result<u16> {
        let first_channel = FIRST_BUS_CHANNEL + self.buses.len() as u16;
        let (setup_rtc, channel_word) = if self.has_buses() {
            self.write_time_packets(rtc)?;
            (rtc, RELEASE_2007 | SETUP_HAS_CHANGED)
        } else {
            // A recording begins on a whole second, so that a time packet can follow at once.
            self.next_second = rtc / TICKS_PER_SECOND;
            (self.next_second * TICKS_PER_SECOND, RELEASE_2007)
        };
        for name in names {
            self.buses.push(Bus {
                name: name.clone(),
                open_packet: OpenPacket::default(),
            });
        }
        let channel_count = usize::from(FIRST_BUS_CHANNEL) + self.buses.len();
        self.sequence_numbers.resize(channel_count, 0);
        let setup = self.setup_text();
        self.write_packet(
            SETUP_CHANNEL,
            SETUP_DATA,
            setup_rtc,
            channel_word,
            setup.as_bytes(),
        )?;
        self.write_time_packets(rtc)?;
        Ok(first_channel)
    }

    /// Whether any bus has been announced.
    pub fn has_buses(&self) -> bool {
        !self.buses.is_empty()
    }

    /// Adds a message, whose channel must have been announced by [`Writer::add_buses`].
    pub fn write(&mut self, message: &Message) -> io::Result<()> {
        self.write_time_packets(message.rtc)?;
        let bus_index = usize::from(message.channel - FIRST_BUS_CHANNEL);
        if !self.buses[bus_index].open_packet.has_room_for(message) {
            self.flush_bus(bus_index)?;
        }
        self.buses[bus_index].open_packet.push(message);
        Ok(())
    }

    /// Writes the messages that are still held back, and gives the sink.
    pub fn finish(mut self) -> io::Result<W> {
        self.flush_all_buses()?;
        Ok(self.sink)
    }

    /// Writes the time packets that are due by `rtc`. Older messages are written before each, so
    /// that no message is a second late in the file.
    fn write_time_packets(&mut self, rtc: u64) -> io::Result<()> {
        while self.next_second <= rtc / TICKS_PER_SECOND {
            self.flush_all_buses()?;
            let packet_rtc = self.next_second * TICKS_PER_SECOND;
            let time = time_of_year(self.next_second);
            self.write_packet(TIME_CHANNEL, TIME_DATA, packet_rtc, INTERNAL_CLOCK, &time)?;
            self.next_second += 1;
        }
        Ok(())
    }

    fn flush_all_buses(&mut self) -> io::Result<()> {
        for bus_index in 0..self.buses.len() {
            self.flush_bus(bus_index)?;
        }
        Ok(())
    }

    fn flush_bus(&mut self, bus_index: usize) -> io::Result<()> {
        let packet = std::mem::take(&mut self.buses[bus_index].open_packet);
        if packet.message_count == 0 {
            return Ok(());
        }
        let channel = FIRST_BUS_CHANNEL + bus_index as u16;
        let channel_word = STAMPS_MARK_THE_FIRST_BIT | packet.message_count;
        self.write_packet(
            channel,
            MIL1553_DATA,
            packet.first_rtc,
            channel_word,
            &packet.encoded_messages,
        )
    }

    fn write_packet(
        &mut self,
        channel: u16,
        data_type: u8,
        rtc: u64,
        channel_word: u32,
        body: &[u8],
    ) -> io::Result<()> {
        let sequence_number = &mut self.sequence_numbers[usize::from(channel)];
        let data = [&channel_word.to_le_bytes(), body].concat();
        let packet = packet::encode(channel, *sequence_number, data_type, rtc, &data);
        *sequence_number = sequence_number.wrapping_add(1);
        self.sink.write_all(&packet)
    }

    /// The text of the setup record, in TMATS (IRIG 106 Chapter 9). Attributes that begin with `G`
    /// are general, those with `R` describe the recorder's channels, and those with `B` a bus.
    fn setup_text(&self) -> String {
        let channel_count = 1 + self.buses.len();
        let mut text =
            String::from(r"G\PN:Flatsat;G\106:07;G\DSI\N:1;G\DSI-1:FLATSAT;G\DST-1:OTH;");
        text += &format!(r"R-1\ID:FLATSAT;R-1\RID:FLATSAT;R-1\N:{channel_count};R-1\NSB:0;");
        text += r"R-1\DSI-1:Time;R-1\TK1-1:1;R-1\TK4-1:1;R-1\CHE-1:T;R-1\CDT-1:TIMEIN;";
        text += r"R-1\TTF-1:1;R-1\TFMT-1:I;R-1\TSRC-1:I;";
        for (channel, Bus { name, .. }) in (FIRST_BUS_CHANNEL..).zip(&self.buses) {
            text += &format!(r"R-1\DSI-{channel}:{name};R-1\TK1-{channel}:{channel};");
            text += &format!(r"R-1\CHE-{channel}:T;R-1\CDT-{channel}:1553IN;");
            text += &format!(r"R-1\TK4-{channel}:{channel};R-1\BTF-{channel}:1;");
            text += &format!(r"R-1\CDLN-{channel}:{name};B-{channel}\DLN:{name};");
            text += &format!(r"B-{channel}\NBS\N:1;B-{channel}\BID-1:00000000;");
            text += &format!(r"B-{channel}\BNA-1:{name};B-{channel}\BT-1:1553;");
        }
        text.replace(';', ";\r\n")
    }
}

impl OpenPacket {
    fn has_room_for(&self, message: &Message) -> bool {
        message.rtc.abs_diff(self.first_rtc) < MAX_PACKET_TICKS
            && self.encoded_messages.len() + message.encoded_length() <= MAX_MESSAGE_BYTES
    }

    fn push(&mut self, message: &Message) {
        if self.message_count == 0 {
            self.first_rtc = message.rtc;
        }
        self.message_count += 1;
        message.encode(&mut self.encoded_messages);
    }
}

/// The body of a time packet, in binary-coded decimal. The recording begins on day 1 of a year.
fn time_of_year(elapsed_seconds: u64) -> [u8; 6] {
    let hundredths = 0;
    let seconds = elapsed_seconds % 60;
    let minutes = elapsed_seconds / 60 % 60;
    let hours = elapsed_seconds / 3_600 % 24;
    let day = elapsed_seconds / 86_400 % 365 + 1;
    let digit_pairs = [hundredths, seconds, minutes, hours, day % 100, day / 100];
    digit_pairs.map(|pair| (((pair / 10) << 4) | (pair % 10)) as u8)
}
