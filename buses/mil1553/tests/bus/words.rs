//! Tests of single words: sync, Manchester II, parity and fields (4.3.3.2 to 4.3.3.5).
//!
//! Numbers such as 4.3.3 are paragraphs of MIL-STD-1553. `transmit` makes a command from a
//! terminal, a subaddress and a word count.

use flatsat_mil1553::{Channel, Command, Defect, Sync, Transmission, Word};

use crate::messages::{encoded, transmit};

/// Builds a word's waveform one bit at a time, as the standard describes it.
fn waveform(sync_half_bits: u64, bits: u16) -> u64 {
    let manchester = |is_one: bool| if is_one { 0b10 } else { 0b01 };
    let mut half_bits = sync_half_bits;
    for position in (0..16).rev() {
        half_bits = half_bits << 2 | manchester(bits >> position & 1 == 1);
    }
    let odd_parity = bits.count_ones().is_multiple_of(2);
    half_bits << 2 | manchester(odd_parity)
}

#[test]
fn every_word_has_the_standard_waveform_and_decodes_to_its_content() {
    for bits in 0..=u16::MAX {
        for (sync, sync_half_bits) in [(Sync::Command, 0b111_000), (Sync::Data, 0b000_111)] {
            let word = Word::new(sync, bits);
            assert_eq!(word.half_bits, waveform(sync_half_bits, bits));
            // A word lasts 20 bit times of 1,000 ns.
            assert_eq!(word.duration(), 20_000);
            assert_eq!(word.decode(), Ok((sync, bits)));
        }
        assert_eq!(Word::command(bits).as_command(), Some(Command(bits)));
        assert_eq!(Word::data(bits).as_command(), None);
    }
}

#[test]
fn every_defect_is_told_apart_in_every_word() {
    for bits in 0..=u16::MAX {
        let word = Word::command(bits);
        for defect in [Defect::Parity, Defect::Manchester, Defect::BitCount] {
            assert_eq!(word.with_defect(defect).decode(), Err(defect));
            assert_eq!(word.with_defect(defect).as_command(), None);
        }
        assert_eq!(word.with_defect(Defect::Sync), Word::data(bits));
    }
}

#[test]
fn any_one_wrong_half_bit_or_bit_is_caught() {
    let decode_flipped = |mask: u64| {
        let mut word = Word::data(0x1553);
        word.half_bits ^= mask;
        word.decode()
    };
    // The low 34 half-bits are the 16 bits of content and the parity bit. The sync is above them.
    for half_bit in 0..34 {
        assert_eq!(decode_flipped(1 << half_bit), Err(Defect::Manchester));
    }
    for sync_half_bit in 34..40 {
        assert_eq!(decode_flipped(1 << sync_half_bit), Err(Defect::Sync));
    }
    for bit in 0..17 {
        assert_eq!(decode_flipped(0b11 << (2 * bit)), Err(Defect::Parity));
    }
}

#[test]
fn a_command_has_its_fields_in_the_standard_places() {
    let command = transmit(0b10101, 0b00110, 32);
    assert_eq!(command.0, 0xACC0);
    assert_eq!(command.terminal(), 21);
    assert_eq!(command.subaddress(), 6);
    assert_eq!(command.data_words(), 32);
    assert_eq!(command.words_from_terminal(), 32);
    assert_eq!(command.words_to_terminal(), 0);
}

#[test]
fn mode_codes_from_16_up_have_a_data_word() {
    // Subaddresses 0 and 31 mark a mode command, whose code takes the place of the word count.
    let without_word = transmit(1, 0, 15);
    assert_eq!(without_word.mode_code(), Some(15));
    assert_eq!(without_word.data_words(), 0);
    let with_word = transmit(1, 31, 16);
    assert_eq!(with_word.mode_code(), Some(16));
    assert_eq!(with_word.data_words(), 1);
}

#[test]
fn a_transmission_survives_encoding_and_a_truncated_one_is_refused() {
    let words = [
        Word::command(1),
        Word::data(2).with_defect(Defect::BitCount),
        Word::data(3).with_defect(Defect::Manchester),
    ];
    let sender = 0xABCD;
    let start = 1 << 50;
    let mut transmission = Transmission::new(Channel::B, sender, start, words);
    transmission.terminal = Some(7);
    let bytes = encoded(&transmission);
    assert_eq!(Transmission::decode(&bytes), Some(transmission));
    // The header has 12 bytes, so 11 ends inside it.
    for length in [0, 11, bytes.len() - 1] {
        assert_eq!(Transmission::decode(&bytes[..length]), None);
    }
}
