//! Tests that recordings read back as they were written, and that damage loses as little as it can.
//!
//! The recordings are IRIG 106 Chapter 10 files of MIL-STD-1553 buses. An `rtc` is a time stamp
//! from the recorder's relative time counter, which counts ticks of 100 ns and wraps after
//! `RTC_MASK`.

use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::packet::{HEADER_BYTES, Header, MIL1553_DATA, SETUP_DATA, TIME_DATA, little_endian};
use super::{Item, Loss, Message, RTC_MASK, Reader, SYNC, Writer};
use crate::test_support::fixed_seed;

/// The flags of a packet that has neither a secondary header nor a checksum.
const NO_CHECKSUM: u8 = 0;
const CHECKSUM_OF_16_BITS: u8 = 2;
const CHECKSUM_OF_32_BITS: u8 = 3;
const HAS_SECONDARY_HEADER: u8 = 0x80;

const TICKS_IN_100_MS: u64 = 1_000_000;

/// All that a reader finds in a recording.
#[derive(Debug, Default, PartialEq)]
struct Contents {
    messages: Vec<Message>,
    losses: Vec<Loss>,
}

fn intact(messages: Vec<Message>) -> Contents {
    Contents {
        messages,
        losses: Vec::new(),
    }
}

/// Records messages on two buses, which have the channels 2 and 3.
fn write(messages: &[Message]) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new());
    let start_rtc = messages.first().map(|first| first.rtc).unwrap_or_default();
    writer
        .add_buses(&["one".into(), "two".into()], start_rtc)
        .unwrap();
    for message in messages {
        writer.write(message).unwrap();
    }
    writer.finish().unwrap()
}

fn read(recording: &[u8]) -> Contents {
    let mut reader = Reader::new(recording);
    let mut contents = Contents::default();
    while let Some(item) = reader.read().unwrap() {
        match item {
            Item::Message(message, _) => contents.messages.push(message),
            Item::Loss(loss) => contents.losses.push(loss),
        }
    }
    contents
}

/// The bytes and the header of each packet of an undamaged recording.
fn packets(recording: &[u8]) -> Vec<(Range<usize>, Header)> {
    let mut packets = Vec::new();
    let mut start = 0;
    while let Some(header_bytes) = recording[start..].first_chunk() {
        let header = Header::parse(header_bytes).unwrap();
        packets.push((start..start + header.packet_bytes, header));
        start += header.packet_bytes;
    }
    packets
}

fn packet_containing(recording: &[u8], offset: usize) -> Range<usize> {
    let mut ranges = packets(recording).into_iter().map(|(range, _)| range);
    ranges.find(|range| range.contains(&offset)).unwrap()
}

/// The messages of the packets whose ranges of bytes `is_kept` chooses.
fn messages_in_packets(recording: &[u8], is_kept: impl Fn(&Range<usize>) -> bool) -> Vec<Message> {
    let mut messages = Vec::new();
    for (range, _) in packets(recording) {
        if is_kept(&range) {
            messages.extend(read(&recording[range]).messages);
        }
    }
    messages
}

/// The controller sends one word to terminal 5, which answers with its status after 60 ticks (6
/// us).
fn message_at(rtc: u64) -> Message {
    Message {
        channel: 2,
        rtc,
        block_status: 0,
        gaps: [60, 0],
        words: vec![0x2821, 0x1234, 0x2800],
    }
}

prop_compose! {
    /// Any message. Its `rtc` is the number of ticks since the message before it.
    fn any_message()(
        channel in 2..4u16,
        rtc in 0..900_000u64,
        block_status in any::<u16>(),
        gaps in any::<[u8; 2]>(),
        words in vec(any::<u16>(), 0..40),
    ) -> Message {
        Message { channel, rtc, block_status, gaps, words }
    }
}

/// Messages in the order of time.
fn any_traffic() -> impl Strategy<Value = Vec<Message>> {
    vec(any_message(), 0..40).prop_map(|mut messages| {
        let mut rtc = 0;
        for message in &mut messages {
            rtc += message.rtc;
            message.rtc = rtc;
        }
        messages
    })
}

/// Appends the sum of the words in `bytes`, in a word of the same size.
fn append_checksum(bytes: &mut Vec<u8>, word_bytes: usize) {
    let sum: u64 = bytes.chunks(word_bytes).map(little_endian).sum();
    bytes.extend(&sum.to_le_bytes()[..word_bytes]);
}

/// Builds a packet of channel 2 without the writer, so that it can have any flags.
fn packet_with_flags(data_type: u8, flags: u8, data: &[u8]) -> Vec<u8> {
    let mut secondary_header = Vec::new();
    if flags & HAS_SECONDARY_HEADER != 0 {
        // Any ten bytes will do before the checksum.
        secondary_header.extend([7; 10]);
        append_checksum(&mut secondary_header, 2);
    }

    let checksum_bytes = [0, 1, 2, 4][usize::from(flags & 3)];
    let body_bytes = (data.len() + checksum_bytes).next_multiple_of(4);
    let mut body = data.to_vec();
    body.resize(body_bytes - checksum_bytes, 0);
    if checksum_bytes > 0 {
        append_checksum(&mut body, checksum_bytes);
    }

    let packet_bytes = HEADER_BYTES + secondary_header.len() + body.len();
    let mut header = SYNC.to_vec();
    header.extend(2_u16.to_le_bytes());
    header.extend((packet_bytes as u32).to_le_bytes());
    header.extend((data.len() as u32).to_le_bytes());
    // The data type version is 3, and the sequence number 0. Six bytes of time follow.
    header.extend([3, 0, flags, data_type]);
    header.extend([0; 6]);
    append_checksum(&mut header, 2);
    [header, secondary_header, body].concat()
}

/// The data of a packet that holds these messages.
fn packet_data(messages: &[Message]) -> Vec<u8> {
    let mut data = (messages.len() as u32).to_le_bytes().to_vec();
    for message in messages {
        message.encode(&mut data);
    }
    data
}

#[test]
fn every_checksum_size_is_checked_with_or_without_a_secondary_header() {
    // The low two bits choose the size of the checksum, and 0x80 adds a secondary header.
    for flags in [0, 1, 2, 3, 0x80, 0x81, 0x82, 0x83] {
        let mut packet = packet_with_flags(MIL1553_DATA, flags, &packet_data(&[message_at(5)]));
        assert_eq!(read(&packet), intact(vec![message_at(5)]), "{flags:#x}");

        // This damages the secondary header if there is one, and otherwise the data.
        packet[HEADER_BYTES + 1] ^= 0x10;
        let lost_bytes = read(&packet).losses[0].bytes;
        assert_eq!(lost_bytes, packet.len() as u64, "{flags:#x}");
    }
}

#[test]
fn other_packets_and_a_huge_setup_record_are_passed_over() {
    const OTHER_DATA: u8 = 0x40;
    let good = packet_with_flags(MIL1553_DATA, NO_CHECKSUM, &packet_data(&[message_at(5)]));
    // 600,000 bytes are more than the 512 KiB that any other sort of packet may hold.
    let huge_setup = packet_with_flags(SETUP_DATA, CHECKSUM_OF_16_BITS, &vec![b' '; 600_000]);
    let other_holding_a_copy = packet_with_flags(OTHER_DATA, CHECKSUM_OF_32_BITS, &good);
    let recording = [huge_setup, other_holding_a_copy, good].concat();
    assert_eq!(read(&recording), intact(vec![message_at(5)]));
}

#[test]
fn time_runs_on_when_the_clock_wraps() {
    // The second stamp is ten ticks after the first, and wraps round to 5.
    let recording = write(&[message_at(RTC_MASK - 4), message_at(RTC_MASK + 6)]);
    let mut reader = Reader::new(&recording[..]);
    let Ok(Some(Item::Message(_, first_time))) = reader.read() else {
        panic!("no first message")
    };
    // An item's time is in nanoseconds.
    let ten_ticks_later = Item::Message(message_at(5), first_time + 1_000);
    assert_eq!(reader.read().unwrap(), Some(ten_ticks_later));
}

#[test]
fn a_full_packet_is_written_before_it_outgrows_the_limit() {
    // At 20 bytes each, these are more than the 512 KiB that a packet may hold.
    let messages = vec![message_at(0); 30_000];
    assert_eq!(read(&write(&messages)), intact(messages));
}

#[test]
fn an_endless_stream_of_something_else_is_refused() {
    assert!(Reader::new(std::io::repeat(0)).read().is_err());
}

#[test]
fn a_receiver_that_sends_too_many_words_has_its_status_first() {
    const MESSAGE_AND_WORD_COUNT_ERRORS: u16 = 0x1020;
    let mut message = message_at(0);
    message.block_status = MESSAGE_AND_WORD_COUNT_ERRORS;
    message.words.push(0);
    let responses: Vec<&[u16]> = message.responses().map(|response| response.words).collect();
    // The response is the status word, and then the one word too many.
    assert_eq!(responses, [[0x2800, 0]]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, ..fixed_seed() })]

    #[test]
    fn each_channel_reads_back_as_written(mut messages in any_traffic()) {
        let recording = write(&messages);
        let mut found = read(&recording);
        found.messages.sort_by_key(|message| message.channel);
        messages.sort_by_key(|message| message.channel);
        prop_assert_eq!(found, intact(messages));

        let packets = packets(&recording);
        let data_types: Vec<u8> = packets.iter().map(|(_, header)| header.data_type).collect();
        prop_assert_eq!(&data_types[..2], [SETUP_DATA, TIME_DATA]);
        for (range, header) in packets {
            for message in read(&recording[range]).messages {
                prop_assert!(message.rtc - header.rtc < TICKS_IN_100_MS);
            }
        }
    }

    #[test]
    fn a_cut_loses_only_the_last_packet(messages in any_traffic(), position: Index) {
        let recording = write(&messages);
        let cut = HEADER_BYTES + position.index(recording.len() - HEADER_BYTES);
        let broken = packet_containing(&recording, cut);
        let mut expected = intact(messages_in_packets(&recording, |range| range.end <= cut));
        if cut > broken.start {
            // A recording that only ends in mid-packet has no `damage` to describe.
            let bytes = (cut - broken.start) as u64;
            expected.losses.push(Loss { offset: broken.start as u64, bytes, damage: None });
        }
        prop_assert_eq!(read(&recording[..cut]), expected);
    }

    #[test]
    fn a_changed_or_missing_byte_loses_only_its_packet(
        messages in any_traffic(),
        position: Index,
        flipped_bits: u8,
        is_missing: bool,
    ) {
        let recording = write(&messages);
        let offset = position.index(recording.len());
        let mut damaged = recording.clone();
        if is_missing {
            damaged.remove(offset);
        } else {
            damaged[offset] ^= flipped_bits.max(1);
        }

        let broken = packet_containing(&recording, offset);
        let found = read(&damaged);
        prop_assert_eq!(found.messages, messages_in_packets(&recording, |range| *range != broken));
        prop_assert_eq!(found.losses.len(), 1);
        prop_assert_eq!(found.losses[0].offset as usize, broken.start);
        prop_assert_eq!(found.losses[0].bytes as usize, broken.len() - usize::from(is_missing));
    }

    #[test]
    fn any_data_without_a_checksum_is_read_and_listed_or_lost(
        messages in any_traffic(),
        changes in vec(any::<(Index, u8)>(), 0..4),
    ) {
        let mut data = packet_data(&messages);
        for (position, byte) in changes {
            *position.get_mut(&mut data) = byte;
        }
        let found = read(&packet_with_flags(MIL1553_DATA, NO_CHECKSUM, &data));
        prop_assert!(found.messages.is_empty() || found.losses.is_empty());
        for message in found.messages {
            prop_assert!(!message.to_string().is_empty());
        }
    }
}
