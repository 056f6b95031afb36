//! The SuMMIT-style chip as a bus controller.

use flatsat_mil1553::{Channel, Command, Fault, FaultKind, NEVER, SharedRam, status};

use crate::bench::*;

// Registers.
pub const CONTROL: usize = 0;
pub const OPERATION: usize = 1;
pub const COMMAND: usize = 2;
pub const MASK: usize = 3;
pub const PENDING: usize = 4;
pub const LOG: usize = 5;
pub const SELF_TEST_WORD: usize = 6;
pub const TIME_TAG: usize = 7;
pub const POINTER: usize = 8;

pub const RUN: u16 = 0x8000;
pub const LOGGING: u16 = 2;

// Interrupts.
pub const MESSAGE_ERROR: u16 = 0x800;
const END_OF_LIST: u16 = 0x20;
const RETRIES_FAILED: u16 = 4;
const BLOCK_ACCESSED: u16 = 2;

// Bits of a block's control word.
const ON_A: u16 = 0x200;
const BETWEEN_TERMINALS: u16 = 0x100;
const IF_FAILED: u16 = 0x80;

const LIST: u16 = 0x100;
const DATA: u16 = 0x800;
pub const RING: u16 = 0x40;

type Block = [u16; 8];

const END: Block = [0; 8];

fn address(block: u16) -> u16 {
    LIST + 8 * block
}

fn send(control: u16, command: Command, branch: u16) -> Block {
    [control, command.0, 0, DATA, 0, 0, address(branch), 0]
}

fn jump(control: u16, branch: u16) -> Block {
    send(control, Command(0), branch)
}

fn timed(control: u16, ticks: u16) -> Block {
    [control, 0, 0, 0, 0, 0, 0, ticks]
}

fn poll() -> Block {
    send(0x4000 | ON_A, mode_command(RT, 1), 0)
}

fn start(bench: &mut Bench, control: u16, blocks: &[Block]) {
    bench.ram.load(LIST, blocks.as_flattened());
    for (register, value) in [
        (MASK, 0xFFFF),
        (LOG, RING),
        (POINTER, LIST),
        (CONTROL, RUN | LOGGING | control),
    ] {
        bench.chip.write(register, value, bench.now);
    }
}

/// Runs a list, and gives the number of the block at which it stopped.
fn run(bench: &mut Bench, blocks: &[Block]) -> u16 {
    start(bench, 0, blocks);
    bench.run(10 * MS);
    assert_eq!(
        (
            bench.chip.peek(CONTROL, bench.now) & RUN,
            bench.chip.next_event()
        ),
        (0, NEVER)
    );
    (bench.chip.peek(POINTER, bench.now) - LIST) / 8
}

fn losing(responses: u64) -> Bench {
    let mut bench = Bench::new();
    let (kind, count) = (FaultKind::NoResponse, Some(responses));
    bench.faults.push(Fault {
        kind,
        channel: None,
        in_commands: false,
        terminal: None,
        word: 0,
        count,
    });
    bench
}

#[test]
fn the_end_of_the_list_interrupts_until_that_is_read() {
    let mut bench = Bench::new();
    assert_eq!(run(&mut bench, &[END]), 0);
    assert!(bench.chip.is_interrupting());
    assert_eq!(
        [0; 2].map(|_| bench.chip.read(PENDING, bench.now)),
        [END_OF_LIST, 0]
    );
    assert!(!bench.chip.is_interrupting());
}

#[test]
fn send_moves_data_both_ways_and_writes_back_the_status() {
    let mut bench = Bench::new();
    bench.ram.load(DATA, &[1, 2, 3]);
    let list = [
        send(0x4000 | ON_A, receive(RT, 1, 3), 0),
        send(0x4000, transmit(PEER, 1, 2), 0),
        END,
    ];
    assert_eq!(run(&mut bench, &list), 2);
    assert_eq!(
        bench.devices[0].received,
        [(receive(RT, 1, 3), vec![1, 2, 3])]
    );
    assert_eq!(bench.ram.words(DATA, 3), [0xD000, 0xD001, 3]);
    assert_eq!(
        [0, 1].map(|block| bench.ram.read(address(block) + 4)),
        [CLEAR, PEER_CLEAR]
    );
    assert_eq!(
        [bench.seen[0].channel, bench.seen[1].channel],
        Channel::BOTH
    );
    assert_eq!(
        (bench.seen[0].start, bench.seen[1].start - bench.seen[0].end),
        (102 * US, 6 * US)
    );
    assert_eq!(bench.chip.peek(COMMAND, bench.now), transmit(PEER, 1, 2).0);
}

#[test]
fn a_transfer_between_terminals_leaves_both_statuses_and_the_data() {
    let mut bench = Bench::new();
    let mut block = send(0x4000 | BETWEEN_TERMINALS, receive(RT, 1, 2), 0);
    block[2] = transmit(PEER, 1, 2).0;
    assert_eq!(run(&mut bench, &[block, END]), 1);
    assert_eq!(bench.ram.words(LIST + 4, 2), [PEER_CLEAR, CLEAR]);
    assert_eq!(bench.ram.words(DATA, 2), pattern(2));
}

#[test]
fn commands_that_do_not_pair_and_the_reserved_opcode_stop_the_list() {
    for (block, cause) in [
        (
            send(0x4000 | BETWEEN_TERMINALS, transmit(RT, 1, 2), 0),
            0x10,
        ),
        (jump(0xD000, 0), 8),
    ] {
        let mut bench = Bench::new();
        assert_eq!(run(&mut bench, &[block, END]), 0);
        assert_eq!(
            (bench.chip.peek(PENDING, bench.now), bench.seen.len()),
            (cause, 0)
        );
    }
}

#[test]
fn a_failed_message_is_marked_until_it_succeeds_and_stores_no_data() {
    let (mut bench, block) = (Bench::new(), send(0x4000, transmit(RT, 1, 2), 0));
    let (kind, count) = (FaultKind::Parity, Some(1));
    bench.faults.push(Fault {
        kind,
        channel: None,
        in_commands: false,
        terminal: None,
        word: 2,
        count,
    });
    run(&mut bench, &[block, END]);
    assert_eq!(
        (bench.ram.read(LIST), bench.ram.words(DATA, 2)),
        (0x4001, vec![0, 0])
    );
    assert_eq!(
        bench.ram.words(RING, 4),
        [MESSAGE_ERROR, LIST, END_OF_LIST, address(1)]
    );
    run(&mut bench, &[]);
    assert_eq!(
        (bench.ram.read(LIST), bench.ram.words(DATA, 2)),
        (0x4000, pattern(2))
    );
}

#[test]
fn a_control_word_that_software_changes_during_the_message_stays_changed() {
    let mut bench = Bench::new();
    start(
        &mut bench,
        0,
        &[send(0x4000 | ON_A, transmit(ABSENT, 1, 1), 0), END],
    );
    bench.run(10 * US);
    bench.ram.write(LIST, 0x4000);
    bench.run(MS);
    assert_eq!(bench.ram.read(LIST), 0x4001);
}

#[test]
fn skip_waits_its_timer() {
    let mut bench = Bench::new();
    run(&mut bench, &[timed(0x1000, 3), poll(), END]);
    assert_eq!(bench.seen[0].start, (100 + 2 + 3 * 64 + 2) * US);
}

#[test]
fn go_to_call_and_both_returns_lead_where_they_should() {
    assert_eq!(run(&mut Bench::new(), &[jump(0x2000, 2), END, END]), 2);
    let mut bench = Bench::new();
    assert_eq!(
        run(
            &mut bench,
            &[jump(0xB000, 2), END, poll(), jump(0xC000, 0), END]
        ),
        1
    );
    assert_eq!(
        run(
            &mut bench,
            &[
                send(0x5000, mode_command(RT, 1), 2),
                END,
                poll(),
                jump(0xF000, 0),
                END
            ]
        ),
        1
    );
    assert_eq!(bench.seen.len(), 3);
}

#[test]
fn self_test_clears_its_word() {
    let mut bench = Bench::new();
    bench.chip.write(SELF_TEST_WORD, 0xFFFF, 0);
    assert_eq!(run(&mut bench, &[jump(0x3000, 0), END]), 1);
    assert_eq!(bench.chip.peek(SELF_TEST_WORD, bench.now), 0);
}

#[test]
fn each_condition_branches_on_its_own_cause_only() {
    let good = receive(RT, 1, 1);
    let causes = [
        (1, good, status::SERVICE_REQUEST),
        (3, good, status::SUBSYSTEM_FLAG),
        (4, good, status::TERMINAL_FLAG),
        (5, good, status::BUSY),
        (6, receive(RT, ILLEGAL, 1), 0),
        (7, receive(ABSENT, 1, 1), 0),
    ];
    for (cause, command, conditions) in causes {
        for bit in 1..=7 {
            let mut bench = Bench::new();
            bench.devices[0].conditions = conditions;
            let stop = run(&mut bench, &[send(0x6000 | 1 << bit, command, 2), END, END]);
            assert_eq!(
                stop,
                if bit == cause { 2 } else { 1 },
                "cause {cause}, bit {bit}"
            );
        }
    }
}

#[test]
fn the_instrumentation_bit_is_a_condition() {
    let mut bench = Bench::new();
    bench.inject(
        Channel::B,
        26 * US,
        &words(Command(0xA000 | status::INSTRUMENTATION), &[]),
    );
    assert_eq!(
        run(
            &mut bench,
            &[send(0x6004, mode_command(ABSENT, 1), 2), END, END]
        ),
        2
    );
}

#[test]
fn a_retry_count_of_zero_means_four() {
    for (field, tries) in [(1, 2), (2, 3), (3, 4), (0, 5)] {
        let mut bench = Bench::new();
        let block = send(0x7000 | field << 10 | IF_FAILED, transmit(ABSENT, 1, 1), 0);
        assert_eq!(run(&mut bench, &[block, block, END]), 2);
        assert_eq!(bench.seen.len(), 2 * tries);
        assert_eq!(
            bench.chip.peek(PENDING, bench.now),
            MESSAGE_ERROR | RETRIES_FAILED | END_OF_LIST
        );
    }
}

#[test]
fn the_retrying_opcodes_differ_in_when_they_branch() {
    // Where each stops after no loss, one loss, and the loss of both tries.
    for (opcode, stops) in [
        (0x7000, [1, 1, 1]),
        (0x8000, [1, 2, 2]),
        (0x9000, [1, 1, 2]),
    ] {
        for (lost, stop) in (0..).zip(stops) {
            let mut bench = losing(lost);
            assert_eq!(
                run(
                    &mut bench,
                    &[
                        send(opcode | 0x400 | IF_FAILED, transmit(RT, 1, 1), 2),
                        END,
                        END
                    ]
                ),
                stop
            );
            assert_eq!(
                bench.chip.peek(PENDING, bench.now) & RETRIES_FAILED != 0,
                lost == 2
            );
        }
    }
}

#[test]
fn a_branch_retries_on_the_other_channel() {
    let (mut bench, command) = (Bench::new(), transmit(RT, 1, 2));
    bench.set_dead(Channel::A, true);
    let list = [
        send(0x6000 | ON_A | IF_FAILED, command, 2),
        END,
        send(0x4000, command, 0),
        jump(0xF000, 0),
    ];
    assert_eq!(run(&mut bench, &list), 1);
    assert_eq!(bench.ram.words(DATA, 2), pattern(2));
}

#[test]
fn minor_frames_do_not_drift() {
    let mut bench = Bench::new();
    start(&mut bench, 0, &[timed(0xE000, 10), poll(), jump(0x2000, 0)]);
    bench.run(64 * MS);
    assert_eq!(bench.seen.len(), 100);
    assert!(
        bench.seen[1..]
            .windows(2)
            .all(|pair| pair[1].start - pair[0].start == 640 * US)
    );
}

#[test]
fn the_long_timeout_waits_30_us() {
    for (control, response_time, failed) in [
        (0, 14_000, 0),
        (0, 14_001, 1),
        (0x200, 30_000, 0),
        (0x200, 30_001, 1),
    ] {
        let mut bench = Bench::new();
        bench.terminals[0].options.response_time = response_time;
        start(&mut bench, control, &[poll(), END]);
        bench.run(MS);
        assert_eq!(bench.ram.read(LIST) & 1, failed, "{response_time}");
    }
}

#[test]
fn the_log_is_a_ring_of_16_entries() {
    let mut bench = Bench::new();
    assert_eq!(run(&mut bench, &[jump(0xA000, 0); 17]), 17);
    assert_eq!(
        bench.ram.words(RING, 6),
        [
            BLOCK_ACCESSED,
            address(16),
            END_OF_LIST,
            address(17),
            BLOCK_ACCESSED,
            address(2)
        ]
    );
    assert_eq!(
        (bench.chip.peek(LOG, bench.now), bench.ram.read(RING + 32)),
        (RING + 4, 0)
    );
}

#[test]
fn masked_interrupts_are_neither_pending_nor_logged() {
    let mut bench = Bench::new();
    start(&mut bench, 0, &[jump(0xA000, 0), END]);
    bench.chip.write(MASK, 0, bench.now);
    bench.run(MS);
    assert_eq!(
        (bench.chip.is_interrupting(), bench.ram.read(RING)),
        (false, 0)
    );
}

#[test]
fn software_can_stop_and_reset_it() {
    for (control, mask) in [(0, 0xFFFF), (0x2000, 0)] {
        let mut bench = Bench::new();
        start(&mut bench, 0, &[poll(), jump(0x2000, 0)]);
        bench.run(10 * US);
        bench.chip.write(CONTROL, control, bench.now);
        bench.run(MS);
        assert_eq!(
            (bench.seen.len(), bench.chip.peek(MASK, bench.now)),
            (1, mask)
        );
    }
}

#[test]
fn it_does_not_start_as_a_monitor_or_against_its_strap() {
    for (operation, is_terminal_only) in [(0x200, false), (0x300, false), (0, true)] {
        let mut bench = Bench::new();
        bench.chip.is_terminal_only = is_terminal_only;
        bench.chip.write(OPERATION, operation, 0);
        assert_eq!(run(&mut bench, &[poll(), END]), 0);
    }
}

#[test]
fn register_numbers_repeat_every_32() {
    let mut bench = Bench::new();
    run(&mut bench, &[END]);
    assert_eq!(bench.chip.peek(32 + TIME_TAG, 640 * US), 10);
    assert_eq!(
        [0; 2].map(|_| bench.chip.read(32 + PENDING, bench.now)),
        [END_OF_LIST, 0]
    );
}
