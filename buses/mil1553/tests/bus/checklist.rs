//! A checklist for a remote terminal, written from the standard. It is not the RT Validation Test Plan.
//!
//! Most rows give a stimulus, and then use mode code 2 or 18 to see what has stuck. The bench checks the form and the
//! timing of every response.

use flatsat_mil1553::Channel::{A, B};
use flatsat_mil1553::status::{
    BROADCAST_RECEIVED, BUSY, CONTROL_ACCEPTED, MESSAGE_ERROR, TERMINAL_FLAG,
};
use flatsat_mil1553::{BROADCAST, Command, Defect, FAIL_SAFE, Word};

use crate::bench::*;

const ERROR: u16 = CLEAR | MESSAGE_ERROR;
const DEFECTS: [Defect; 4] = [
    Defect::Parity,
    Defect::Sync,
    Defect::Manchester,
    Defect::BitCount,
];

fn spoilt(command: Command, data: &[u16], position: usize, defect: Defect) -> Vec<Word> {
    let mut words = words(command, data);
    words[position] = words[position].with(defect);
    words
}

/// Checks that the words get no response, reach no subsystem, and leave `status`.
fn dropped(words: &[Word], status: u16) -> Bench {
    let mut bench = Bench::new();
    assert_eq!(bench.stimulate(A, words), []);
    assert_eq!(
        (
            bench.devices[0].received.len(),
            bench.devices[0].modes.len()
        ),
        (0, 0)
    );
    assert_eq!(bench.status(), status);
    bench
}

fn after_bad_data() -> Bench {
    dropped(&spoilt(receive(RT, 1, 1), &[7], 1, Defect::Parity), ERROR)
}

/// Checks that the words change neither the status, clear or not, nor the last command.
fn ignored(mut bench: Bench, words: &[Word]) {
    for (command, status) in [
        (transmit(RT, 1, 1), CLEAR),
        (transmit(RT, ILLEGAL, 1), ERROR),
    ] {
        bench.ask(command, &[]);
        assert_eq!(bench.stimulate(A, words), []);
        assert_eq!(bench.mode(A, 18), [status, command.0]);
    }
}

/// The response to a transfer of two words from a sender whose part the tester plays, `silence` after the commands.
fn transfer(bench: &mut Bench, silence: u64, data: &[u16]) -> Vec<u16> {
    let commands =
        [receive(RT, 1, 2), transmit(ABSENT, 1, 2)].map(|command| Word::command(command.0));
    bench.inject(A, 0, &commands);
    bench.run(40 * US + silence);
    bench.stimulate(A, &words(Command(u16::from(ABSENT) << 11), data))
}

#[test]
fn row_01_legal_receive() {
    for count in 1..=32 {
        let mut bench = Bench::new();
        assert_eq!(bench.ask(receive(RT, 1, count), &pattern(count)), [CLEAR]);
        assert_eq!(
            bench.devices[0].received,
            [(receive(RT, 1, count), pattern(count))]
        );
        assert_eq!(bench.status(), CLEAR);
    }
}

#[test]
fn row_02_legal_transmit() {
    for count in 1..=32 {
        let mut bench = Bench::new();
        assert_eq!(
            bench.ask(transmit(RT, 1, count), &[]),
            [vec![CLEAR], pattern(count)].concat()
        );
        assert_eq!(bench.status(), CLEAR);
    }
}

#[test]
fn row_03_another_address() {
    for address in (0..BROADCAST).filter(|address| ![RT, PEER].contains(address)) {
        ignored(Bench::new(), &words(receive(address, 1, 1), &[7]));
        ignored(Bench::new(), &words(transmit(address, 1, 1), &[]));
        ignored(Bench::new(), &words(mode_command(address, 8), &[]));
    }
}

#[test]
fn row_04_every_command_word() {
    let mut bench = Bench::new();
    for command in (0..=u16::MAX).map(Command) {
        let count = command.data_words();
        let (given, due) = if command.is_transmit() {
            (0, count)
        } else {
            (count, 0)
        };
        let is_legal = command.is_defined() && command.subaddress() != ILLEGAL;
        let length = if [RT, PEER].contains(&command.terminal()) {
            1 + usize::from(is_legal) * due
        } else {
            0
        };
        assert_eq!(
            bench.ask(command, &pattern(given as u8)).len(),
            length,
            "{command:X?}"
        );
        assert_eq!(
            bench.ask(transmit(RT, 1, 1), &[]),
            [CLEAR, 0xD000],
            "after {command:X?}"
        );
        bench.seen.clear();
    }
}

#[test]
fn row_05_invalid_command() {
    for defect in DEFECTS {
        ignored(Bench::new(), &spoilt(receive(RT, 2, 1), &[7], 0, defect));
        ignored(Bench::new(), &spoilt(transmit(RT, 2, 1), &[], 0, defect));
    }
}

#[test]
fn row_06_invalid_data_word() {
    for defect in DEFECTS {
        for position in 1..=32 {
            dropped(
                &spoilt(receive(RT, 1, 32), &pattern(32), position, defect),
                ERROR,
            );
        }
    }
}

#[test]
fn row_07_wrong_word_count() {
    for (count, sent) in [
        (1, 0),
        (1, 2),
        (8, 7),
        (8, 9),
        (32, 1),
        (32, 31),
        (32, 33),
        (32, 64),
    ] {
        let bench = dropped(&words(receive(RT, 1, count), &pattern(sent)), ERROR);
        assert_eq!(bench.devices[0].refused, [(receive(RT, 1, count), false)]);
    }
}

#[test]
fn row_08_gap_before_a_data_word() {
    for position in 1..=3 {
        let (mut bench, words) = (Bench::new(), words(receive(RT, 1, 3), &pattern(3)));
        let end = bench.inject(A, 0, &words[..position]);
        let end = bench.inject(A, end - bench.now + 2 * US, &words[position..]);
        assert_eq!(bench.response(A, end), []);
        assert_eq!(
            (bench.status(), bench.devices[0].received.len()),
            (ERROR, 0)
        );
    }
}

#[test]
fn row_09_data_after_a_command_that_takes_none() {
    for command in [
        transmit(RT, 1, 1),
        mode_command(RT, 1),
        mode_command(RT, 16),
    ] {
        dropped(&words(command, &[7]), ERROR);
    }
}

#[test]
fn row_10_mode_code_17_with_no_word_or_two() {
    dropped(&words(mode_command(RT, 17), &[]), ERROR);
    dropped(&words(mode_command(RT, 17), &[7, 8]), ERROR);
}

#[test]
fn row_11_illegal_command() {
    for (command, data) in [
        (receive(RT, ILLEGAL, 1), &[7][..]),
        (transmit(RT, ILLEGAL, 4), &[]),
    ] {
        let mut bench = Bench::new();
        assert_eq!(bench.ask(command, data), [ERROR]);
        assert_eq!(
            (bench.status(), bench.devices[0].received.len()),
            (ERROR, 0)
        );
        assert_eq!(bench.devices[0].refused, [(command, true)]);
    }
}

#[test]
fn row_12_illegal_command_unchecked() {
    let mut bench = Bench::new();
    bench.terminals[0].options.checks_legality = false;
    assert_eq!(bench.ask(receive(RT, ILLEGAL, 1), &[7]), [CLEAR]);
    assert_eq!(bench.ask(transmit(RT, ILLEGAL, 1), &[]), [CLEAR, 0xD000]);
    assert_eq!(bench.mode(A, 22), [CLEAR, 0]);
    assert_eq!(bench.status(), CLEAR);
}

#[test]
fn row_13_illegal_command_and_bad_data() {
    dropped(
        &spoilt(receive(RT, ILLEGAL, 1), &[7], 1, Defect::Parity),
        ERROR,
    );
}

#[test]
fn row_14_transmit_status_keeps_the_error() {
    let mut bench = after_bad_data();
    assert_eq!([0; 3].map(|_| bench.status()), [ERROR; 3]);
}

#[test]
fn row_15_another_command_clears_the_error() {
    let mut bench = after_bad_data();
    assert_eq!(bench.mode(A, 1), [CLEAR]);
    assert_eq!(bench.status(), CLEAR);
}

#[test]
fn row_16_last_command_leaves_itself_out() {
    let mut bench = Bench::new();
    bench.ask(transmit(RT, 4, 2), &[]);
    assert_eq!(
        [0; 2].map(|_| bench.mode(A, 18)),
        [[CLEAR, transmit(RT, 4, 2).0]; 2]
    );
}

#[test]
fn row_17_last_command_counts_transmit_status() {
    let mut bench = Bench::new();
    bench.ask(transmit(RT, 4, 2), &[]);
    bench.status();
    assert_eq!(bench.mode(A, 18), [CLEAR, mode_command(RT, 2).0]);
}

#[test]
fn row_18_subaddresses_0_and_31_are_alike() {
    for command in (0..32).map(|code| mode_command(RT, code)) {
        let [low, high] = [0, 31].map(|subaddress| {
            let mut bench = Bench::new();
            let response = bench.ask(
                Command(command.0 | subaddress << 5),
                &[1][usize::from(command.is_transmit())..],
            );
            (response, bench.mode(B, 2), bench.devices[0].modes.clone())
        });
        assert!(low == high && !low.0.is_empty(), "{low:?} and {high:?}");
    }
}

#[test]
fn row_19_least_gap_between_messages() {
    let mut bench = Bench::new();
    let requests = [
        request(receive(RT, 1, 1), &[7]),
        request(transmit(RT, 1, 1), &[]),
        request(receive(BROADCAST, 1, 1), &[7]),
        request(mode_command(BROADCAST, 1), &[]),
    ];
    let messages: Vec<_> = requests
        .iter()
        .cycle()
        .take(40)
        .map(|request| bench.exchange(request))
        .collect();
    assert!(
        messages
            .windows(2)
            .all(|pair| pair[1].start - pair[0].end == 2 * US)
    );
    assert!(messages.iter().all(|message| !message.errors.any()));
    assert_eq!(
        (
            bench.devices[0].received.len(),
            bench.devices[0].modes.len()
        ),
        (20, 10)
    );
}

#[test]
fn row_20_superseding_command_on_the_same_bus() {
    let mut bench = Bench::new();
    bench.inject(A, 0, &words(receive(RT, 1, 4), &[1, 2]));
    let end = bench.inject(A, 62 * US, &words(receive(RT, 2, 1), &[7]));
    assert_eq!(bench.response(A, end), [CLEAR]);
    assert_eq!(bench.devices[0].received, [(receive(RT, 2, 1), vec![7])]);
    assert_eq!(bench.status(), CLEAR);
}

#[test]
fn row_21_superseding_command_on_the_other_bus() {
    for old in [
        words(receive(RT, 1, 32), &pattern(32)),
        words(transmit(RT, 1, 32), &[]),
    ] {
        let mut bench = Bench::new();
        bench.inject(A, 0, &old);
        bench.run(100 * US);
        bench.inject(B, 0, &words(transmit(RT, 2, 1), &[]));
        bench.run(MS);
        let new = bench
            .seen
            .iter()
            .find(|message| message.channel == B)
            .unwrap();
        assert_eq!(
            (&new.words[1..], &new.responses[..]),
            (&[CLEAR, 0xD000][..], &[(1, 6 * US)][..])
        );
        let old = bench
            .seen
            .iter()
            .find(|message| message.channel == A)
            .unwrap();
        assert!(old.errors.any() && old.returned().len() < 5);
        assert_eq!(
            (bench.status(), bench.devices[0].received.len()),
            (CLEAR, 0)
        );
    }
}

#[test]
fn row_22_transmitter_shutdown() {
    let mut bench = Bench::new();
    assert_eq!(
        [(A, 4), (B, 1), (A, 1)].map(|(on, code)| bench.mode(on, code)),
        [&[CLEAR][..], &[], &[CLEAR]]
    );
}

#[test]
fn row_23_override_of_shutdown() {
    let mut bench = Bench::new();
    bench.mode(A, 4);
    let responses = [(B, 5), (B, 1), (A, 5), (B, 1)].map(|(on, code)| bench.mode(on, code));
    assert_eq!(responses, [&[][..], &[], &[CLEAR], &[CLEAR]]);
}

#[test]
fn row_24_reset() {
    let mut bench = Bench::new();
    bench.devices[0].conditions = TERMINAL_FLAG;
    assert_eq!([4, 6, 8].map(|code| bench.mode(A, code))[2], [CLEAR]);
    bench.run(4 * MS);
    assert_eq!(
        [A, B].map(|channel| bench.mode(channel, 1)),
        [[CLEAR | TERMINAL_FLAG]; 2]
    );
}

/// The standard allows no response, busy or the normal one. Here both take no time, so it is the normal one.
#[test]
fn row_25_command_during_reset_or_self_test() {
    for code in [3, 8] {
        let mut bench = Bench::new();
        bench.exchange(&request(mode_command(RT, code), &[]));
        assert_eq!(
            bench.exchange(&request(transmit(RT, 1, 1), &[])).words[1..],
            [CLEAR, 0xD000]
        );
    }
}

#[test]
fn row_26_terminal_flag_inhibited() {
    let mut bench = Bench::new();
    bench.devices[0].conditions = TERMINAL_FLAG;
    assert_eq!(
        [1, 6, 1, 7, 1].map(|code| bench.mode(A, code)[0] - CLEAR),
        [1, 0, 0, 1, 1]
    );
}

#[test]
fn row_27_broadcast() {
    let mut bench = Bench::new();
    assert_eq!(bench.ask(receive(BROADCAST, 1, 1), &[7]), []);
    assert_eq!(
        bench.devices[0].received,
        [(receive(BROADCAST, 1, 1), vec![7])]
    );
    assert_eq!(bench.status(), CLEAR | BROADCAST_RECEIVED);
    assert_eq!(bench.mode(A, 1), [CLEAR]);
}

#[test]
fn row_28_broadcast_with_bad_data() {
    for defect in DEFECTS {
        dropped(
            &spoilt(receive(BROADCAST, 1, 2), &[7, 8], 2, defect),
            ERROR | BROADCAST_RECEIVED,
        );
    }
}

#[test]
fn row_29_broadcast_that_asks_for_a_response() {
    let modes = [0, 2, 16, 18, 19].map(|code| mode_command(BROADCAST, code));
    for command in modes.into_iter().chain([transmit(BROADCAST, 1, 1)]) {
        dropped(&words(command, &[]), ERROR | BROADCAST_RECEIVED);
    }
}

#[test]
fn row_30_terminal_without_broadcast() {
    let mut bench = Bench::new();
    bench.terminals[0].options.takes_broadcasts = false;
    ignored(bench, &words(receive(BROADCAST, 1, 1), &[7]));
}

#[test]
fn row_31_busy() {
    let mut bench = Bench::new();
    bench.devices[0].conditions = BUSY;
    assert_eq!(bench.ask(transmit(RT, 1, 4), &[]), [CLEAR | BUSY]);
    assert!(
        !bench
            .exchange(&request(transmit(RT, 1, 4), &[]))
            .errors
            .any()
    );
}

#[test]
fn row_32_transfer_as_sender_and_as_receiver() {
    for (receiver, sender, statuses) in [
        (RT, PEER, [PEER_CLEAR, CLEAR]),
        (PEER, RT, [CLEAR, PEER_CLEAR]),
    ] {
        let mut bench = Bench::new();
        let message = bench.exchange(&between(receive(receiver, 1, 3), transmit(sender, 1, 3)));
        assert!(message.statuses().eq(statuses) && !message.errors.any());
        assert_eq!(
            bench.devices[usize::from(receiver == PEER)].received,
            [(receive(receiver, 1, 3), pattern(3))]
        );
        assert_eq!(bench.status(), CLEAR);
    }
}

#[test]
fn row_33_transfer_with_a_silent_or_late_sender() {
    dropped(
        &[receive(RT, 1, 2), transmit(ABSENT, 1, 2)].map(|command| Word::command(command.0)),
        ERROR,
    );
    // From the receive command's parity to the first data sync lie two words, the silence and the margin.
    for (time, status) in [
        (54_000, CLEAR),
        (57_000, CLEAR),
        (57_001, ERROR),
        (60_000, ERROR),
    ] {
        let mut bench = Bench::new();
        assert_eq!(
            transfer(&mut bench, time - 42 * US, &[7, 8]).is_empty(),
            status == ERROR,
            "{time}"
        );
        assert_eq!(bench.status(), status);
    }
}

#[test]
fn row_34_transfer_with_a_wrong_word_count() {
    for count in [0, 1, 3] {
        let mut bench = Bench::new();
        assert_eq!(transfer(&mut bench, 4 * US, &pattern(count)), []);
        assert_eq!(
            (bench.status(), bench.devices[0].received.len()),
            (ERROR, 0)
        );
    }
}

#[test]
fn row_35_wrap_around() {
    let mut bench = Bench::new();
    for count in 1..=32 {
        let data: Vec<_> = pattern(count)
            .iter()
            .map(|word| word.wrapping_mul(count.into()))
            .collect();
        bench.ask(receive(RT, WRAP, count), &data);
        assert_eq!(bench.ask(transmit(RT, WRAP, count), &[])[1..], data);
    }
}

#[test]
fn row_36_bad_address_straps() {
    let mut bench = Bench::new();
    bench.terminals[0].options.address_is_valid = false;
    for address in (0..=BROADCAST).filter(|&address| address != PEER) {
        assert_eq!(bench.ask(receive(address, 1, 1), &[7]), []);
    }
    assert_eq!(bench.devices[0].received, []);
}

#[test]
fn row_37_fail_safe() {
    let mut bench = Bench::new();
    bench.terminals[0].options.transmitter_stuck = true;
    assert_eq!(bench.mode(A, 1).len() as u64 * 20 * US, FAIL_SAFE);
    bench.terminals[0].options.transmitter_stuck = false;
    assert_eq!(bench.mode(A, 1), [CLEAR]);
}

#[test]
fn row_38_dynamic_bus_control() {
    for accepted in [0, CONTROL_ACCEPTED] {
        let mut bench = Bench::new();
        bench.devices[0].conditions = accepted;
        assert_eq!(
            [0, 1].map(|code| bench.mode(A, code)),
            [[CLEAR | accepted], [CLEAR]]
        );
    }
}
