//! Words: sync, Manchester II and parity (4.3.3.2 to 4.3.3.5).

use flatsat_mil1553::{Channel, Command, Defect, Sync, Transmission, Word};

/// The waveform, made one half-bit at a time.
fn waveform(sync: &str, bits: u16) -> u64 {
    let ones = (0..16)
        .rev()
        .map(|bit| bits >> bit & 1 == 1)
        .chain([bits.count_ones().is_multiple_of(2)]);
    let halves: String = ones.map(|one| if one { "10" } else { "01" }).collect();
    u64::from_str_radix(&format!("{sync}{halves}"), 2).unwrap()
}

#[test]
fn every_word_has_the_standard_waveform_and_comes_back() {
    for bits in 0..=u16::MAX {
        for (sync, shape) in [(Sync::Command, "111000"), (Sync::Data, "000111")] {
            let word = Word::new(sync, bits);
            assert_eq!(
                (word.half_bits, word.duration()),
                (waveform(shape, bits), 20_000)
            );
            assert_eq!(word.decode(), Ok((sync, bits)));
            assert_eq!(
                word.as_command(),
                (sync == Sync::Command).then_some(Command(bits))
            );
        }
    }
}

#[test]
fn every_defect_is_told_apart_in_every_word() {
    for bits in 0..=u16::MAX {
        let word = Word::command(bits);
        for defect in [Defect::Parity, Defect::Manchester, Defect::BitCount] {
            assert_eq!(
                (word.with(defect).decode(), word.with(defect).as_command()),
                (Err(defect), None)
            );
        }
        assert_eq!(word.with(Defect::Sync), Word::data(bits));
    }
}

#[test]
fn any_one_wrong_half_bit_or_bit_is_caught() {
    let flipped = |mask: u64| {
        Word {
            half_bits: Word::data(0x1553).half_bits ^ mask,
            bit_times: 20,
        }
        .decode()
    };
    for half in 0..40 {
        assert_eq!(
            flipped(1 << half),
            Err(if half < 34 {
                Defect::Manchester
            } else {
                Defect::Sync
            })
        );
    }
    (0..17).for_each(|bit| assert_eq!(flipped(3 << (2 * bit)), Err(Defect::Parity)));
}

#[test]
fn a_command_has_its_fields_in_the_standard_places() {
    let command = Command::new(0b10101, true, 0b00110, 32);
    assert_eq!(
        (
            command.0,
            command.terminal(),
            command.subaddress(),
            command.data_words()
        ),
        (0xACC0, 21, 6, 32)
    );
    let modes =
        [(0, 15), (31, 16)].map(|(subaddress, code)| Command::new(1, true, subaddress, code));
    assert_eq!(
        modes.map(|mode| (mode.mode_code(), mode.data_words())),
        [(Some(15), 0), (Some(16), 1)]
    );
}

#[test]
fn a_transmission_survives_encoding_and_a_cut_one_is_refused() {
    let words = [
        Word::command(1),
        Word::data(2).with(Defect::BitCount),
        Word::data(3).with(Defect::Manchester),
    ];
    let transmission = Transmission {
        terminal: Some(7),
        ..Transmission::new(Channel::B, 0xABCD, 1 << 50, words)
    };
    let bytes = crate::bench::encoded(&transmission);
    assert_eq!(Transmission::decode(&bytes), Some(transmission));
    assert_eq!(
        [0, 11, bytes.len() - 1].map(|length| Transmission::decode(&bytes[..length])),
        [None, None, None]
    );
}
