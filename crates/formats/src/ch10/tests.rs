use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::packet::{self, Header, MIL1553, SETUP, TIME};
use super::reader::Loss;
use super::*;

fn write(messages: &[Message]) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new());
    writer
        .add_buses(
            &["one".into(), "two".into()],
            messages.first().map_or(0, |first| first.rtc),
        )
        .unwrap();
    messages
        .iter()
        .for_each(|message| writer.write(message).unwrap());
    writer.finish().unwrap()
}

fn read(bytes: &[u8]) -> std::io::Result<(Vec<Message>, Vec<Loss>)> {
    let (mut reader, mut messages, mut losses) = (Reader::new(bytes), Vec::new(), Vec::new());
    while let Some(item) = reader.read()? {
        match item {
            Item::Message(message, _) => messages.push(message),
            Item::Loss(loss) => losses.push(loss),
        }
    }
    Ok((messages, losses))
}

fn packets(bytes: &[u8]) -> Vec<(Range<usize>, Header)> {
    let at = |start: usize| {
        let header = Header::parse(bytes[start..].first_chunk()?).unwrap();
        Some((start..start + header.length, header))
    };
    std::iter::successors(at(0), |(range, _)| at(range.end)).collect()
}

/// The messages of the packets that `keep` chooses.
fn messages_in(bytes: &[u8], keep: impl Fn(&Range<usize>) -> bool) -> Vec<Message> {
    let kept = packets(bytes).into_iter().filter(|(range, _)| keep(range));
    kept.flat_map(|(range, _)| read(&bytes[range]).unwrap().0)
        .collect()
}

fn message(rtc: u64) -> Message {
    Message {
        channel: 2,
        rtc,
        block_status: 0,
        gaps: [60, 0],
        words: vec![0x2821, 0x1234, 0x2800],
    }
}

fn traffic() -> impl Strategy<Value = Vec<Message>> {
    vec(
        (
            2..4u16,
            0..900_000u64,
            any::<(u16, [u8; 2])>(),
            vec(any::<u16>(), 0..40),
        ),
        0..40,
    )
    .prop_map(|parts| {
        let mut rtc = 0;
        let make = |(channel, step, (block_status, gaps), words)| {
            rtc += step;
            Message {
                channel,
                rtc,
                block_status,
                gaps,
                words,
            }
        };
        parts.into_iter().map(make).collect()
    })
}

/// A packet made by hand, with any flags and a sum of the size that they give.
fn framed(data_type: u8, flags: u8, data: &[u8]) -> Vec<u8> {
    let sum = |bytes: &[u8], size: usize| {
        bytes
            .chunks(size)
            .map(packet::number)
            .sum::<u64>()
            .to_le_bytes()
    };
    let mut secondary = vec![7; 10];
    secondary.extend(&sum(&secondary, 2)[..2]);
    secondary.retain(|_| flags & 0x80 != 0);
    let (size, mut body) = ([0, 1, 2, 4][usize::from(flags & 3)], data.to_vec());
    body.resize((data.len() + size).next_multiple_of(4) - size, 0);
    body.extend(&sum(&body, size.max(1))[..size]);
    let lengths =
        [24 + secondary.len() + body.len(), data.len()].map(|length| (length as u32).to_le_bytes());
    let mut header = [
        &SYNC[..],
        &[2, 0],
        &lengths.concat(),
        &[3, 0, flags, data_type],
        &[0; 6],
    ]
    .concat();
    header.extend(&sum(&header, 2)[..2]);
    [header, secondary, body].concat()
}

fn one_message() -> Vec<u8> {
    let mut data = vec![1, 0, 0, 0];
    message(5).encode(&mut data);
    data
}

#[test]
fn every_checksum_size_is_checked_with_or_without_a_secondary_header() {
    for flags in [0, 1, 2, 3, 0x80, 0x81, 0x82, 0x83] {
        let mut bytes = framed(MIL1553, flags, &one_message());
        assert_eq!(
            read(&bytes).unwrap(),
            (vec![message(5)], vec![]),
            "{flags:#x}"
        );
        bytes[25] ^= 0x10;
        assert_eq!(
            read(&bytes).unwrap().1[0].bytes,
            bytes.len() as u64,
            "{flags:#x}"
        );
    }
}

#[test]
fn other_packets_and_a_huge_setup_record_are_passed_over() {
    let good = framed(MIL1553, 0, &one_message());
    let bytes = [
        framed(SETUP, 2, &vec![b' '; 600_000]),
        framed(0x40, 3, &good),
        good,
    ]
    .concat();
    assert_eq!(read(&bytes).unwrap(), (vec![message(5)], vec![]));
}

#[test]
fn time_runs_on_when_the_clock_wraps() {
    let bytes = write(&[message(CLOCK_MASK - 4), message(CLOCK_MASK + 6)]);
    let mut reader = Reader::new(&bytes[..]);
    let Ok(Some(Item::Message(_, before))) = reader.read() else {
        panic!("no first message")
    };
    assert_eq!(
        reader.read().unwrap(),
        Some(Item::Message(message(5), before + 1_000))
    );
}

#[test]
fn a_full_packet_is_written_before_it_outgrows_the_limit() {
    let messages = vec![message(0); 30_000];
    assert_eq!(read(&write(&messages)).unwrap(), (messages, vec![]));
}

#[test]
fn an_endless_stream_of_something_else_is_refused() {
    assert!(Reader::new(std::io::repeat(0)).read().is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(10), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_channel_reads_back_as_written(mut messages in traffic()) {
        let bytes = write(&messages);
        let (mut found, losses) = read(&bytes).unwrap();
        found.sort_by_key(|message| message.channel);
        messages.sort_by_key(|message| message.channel);
        prop_assert_eq!((found, losses), (messages, vec![]));
        let packets = packets(&bytes);
        prop_assert_eq!([packets[0].1.data_type, packets[1].1.data_type], [SETUP, TIME]);
        for (range, header) in packets {
            prop_assert!(read(&bytes[range]).unwrap().0.iter().all(|message| message.rtc - header.rtc < 1_000_000));
        }
    }

    #[test]
    fn a_cut_loses_only_the_last_packet(messages in traffic(), at: Index) {
        let bytes = write(&messages);
        let cut = 24 + at.index(bytes.len() - 24);
        let (broken, _) = packets(&bytes).into_iter().find(|(range, _)| range.contains(&cut)).unwrap();
        let loss = Loss { offset: broken.start as u64, bytes: (cut - broken.start) as u64, damage: None };
        let losses = Vec::from_iter((cut > broken.start).then_some(loss));
        prop_assert_eq!(read(&bytes[..cut]).unwrap(), (messages_in(&bytes, |range| range.end <= cut), losses));
    }

    #[test]
    fn a_changed_or_missing_byte_loses_only_its_packet(messages in traffic(), at: Index, flip: u8, missing: bool) {
        let bytes = write(&messages);
        let (at, mut damaged) = (at.index(bytes.len()), bytes.clone());
        damaged[at] ^= flip.max(1);
        if missing {
            damaged.remove(at);
        }
        let (broken, _) = packets(&bytes).into_iter().find(|(range, _)| range.contains(&at)).unwrap();
        let (found, losses) = read(&damaged).unwrap();
        prop_assert_eq!(found, messages_in(&bytes, |range| *range != broken));
        let losses: Vec<_> = losses.iter().map(|loss| (loss.offset as usize, loss.bytes as usize)).collect();
        prop_assert_eq!(losses, [(broken.start, broken.len() - usize::from(missing))]);
    }

    #[test]
    fn any_data_without_a_checksum_is_read_and_listed_or_lost(messages in traffic(), changes in vec(any::<(Index, u8)>(), 0..4)) {
        let mut data = (messages.len() as u32).to_le_bytes().to_vec();
        messages.iter().for_each(|message| message.encode(&mut data));
        changes.iter().for_each(|(at, byte)| *at.get_mut(&mut data) = *byte);
        let (found, losses) = read(&framed(MIL1553, 0, &data)).unwrap();
        prop_assert!(found.is_empty() || losses.is_empty());
        prop_assert!(found.iter().all(|message| !message.to_string().is_empty()));
    }
}

#[test]
fn a_receiver_that_babbles_has_its_status_first() {
    let babbled = Message {
        block_status: 0x1020,
        words: vec![0x2821, 0x1234, 0x2800, 0],
        ..message(0)
    };
    assert_eq!(
        Vec::from_iter(babbled.responses().map(|response| response.words)),
        [[0x2800, 0]]
    );
}
