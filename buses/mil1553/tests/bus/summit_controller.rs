//! Tests of the SuMMIT-style chip as a bus controller, which walks a list of command blocks.
//!
//! The `Bench` is a MIL-STD-1553 bus with a controller, a monitor and two terminals, at the
//! addresses `RT` and `PEER`, and none at `ABSENT`. `receive` and `transmit` make a command from a
//! terminal, a subaddress and a word count. A block is eight words: control, two commands, the
//! data's address, two status words, the branch address and a timer. `run_list` returns the index
//! of the block at which the chip stopped, which shows whether it branched.

use flatsat_mil1553::mode::SYNCHRONIZE;
use flatsat_mil1553::{Channel, Command, Fault, FaultKind, NEVER, SharedRam, status};

use crate::bench::{Bench, START};
use crate::device::{ILLEGAL, pattern};
use crate::messages::*;
use crate::summit::{LOG_RING, TICK, control, interrupt, operation, register};

// The opcodes, in their place in a block's control word.
const SKIP: u16 = 0x1000;
const GO_TO: u16 = 0x2000;
const SELF_TEST: u16 = 0x3000;
const SEND: u16 = 0x4000;
const SEND_AND_BRANCH: u16 = 0x5000;
const BRANCH_ON_CONDITION: u16 = 0x6000;
const RETRY_ON_CONDITION: u16 = 0x7000;
const RETRY_AND_BRANCH: u16 = 0x8000;
const BRANCH_IF_RETRIES_FAIL: u16 = 0x9000;
const INTERRUPT: u16 = 0xA000;
const CALL: u16 = 0xB000;
const RETURN_FROM_CALL: u16 = 0xC000;
const RESERVED: u16 = 0xD000;
const MINOR_FRAME: u16 = 0xE000;
const RETURN_FROM_BRANCH: u16 = 0xF000;

// The other fields of a block's control word. Without `ON_A`, a message is sent on channel B.
const RETRIES_SHIFT: u32 = 10;
const ON_A: u16 = 0x200;
const BETWEEN_TERMINALS: u16 = 0x100;
const IF_FAILED: u16 = 0x80;
const IF_INSTRUMENTATION: u16 = 4;
const FAILED: u16 = 1;

// Offsets in a block.
const SECOND_COMMAND: usize = 2;
const STATUSES: u16 = 4;

// Where the tests put the list, and the data of every message, in RAM.
const LIST: u16 = 0x100;
const DATA: u16 = 0x800;

/// The time that the chip takes to fetch a block.
const FETCH_TIME: u64 = 2 * US;

type Block = [u16; 8];

const END: Block = [0; 8];

/// Returns the address of the block with this index in the list.
fn block_address(index: u16) -> u16 {
    LIST + 8 * index
}

/// Returns a block that sends `command`, and may branch to the block with the index `target`.
fn branching_message(control_word: u16, command: Command, target: u16) -> Block {
    [
        control_word,
        command.0,
        0,
        DATA,
        0,
        0,
        block_address(target),
        0,
    ]
}

fn message(control_word: u16, command: Command) -> Block {
    branching_message(control_word, command, 0)
}

/// Returns a block that goes to the block with the index `target`.
fn jump(opcode: u16, target: u16) -> Block {
    branching_message(opcode, Command(0), target)
}

fn timed(opcode: u16, ticks: u16) -> Block {
    [opcode, 0, 0, 0, 0, 0, 0, ticks]
}

fn bare(opcode: u16) -> Block {
    timed(opcode, 0)
}

/// Returns a block that sends the shortest message that gets a response.
fn poll() -> Block {
    message(SEND | ON_A, mode_command(RT, SYNCHRONIZE))
}

/// Loads a list and starts the chip on it, with every interrupt enabled and logged.
fn start_list(bench: &mut Bench, extra_control_bits: u16, blocks: &[Block]) {
    bench.ram.write_block(LIST, blocks.as_flattened());
    bench.write_chip(register::MASK, interrupt::ALL);
    bench.write_chip(register::LOG, LOG_RING);
    bench.write_chip(register::POINTER, LIST);
    bench.write_chip(
        register::CONTROL,
        control::RUN | control::LOG | extra_control_bits,
    );
}

/// Runs a list until the chip stops, and returns the index of the block at which it stopped.
#[track_caller]
fn run_list(bench: &mut Bench, blocks: &[Block]) -> u16 {
    start_list(bench, 0, blocks);
    bench.run_for(10 * MS);
    assert_eq!(bench.peek_chip(register::CONTROL) & control::RUN, 0);
    assert_eq!(bench.chip.next_event(), NEVER);
    (bench.peek_chip(register::POINTER) - LIST) / 8
}

#[test]
fn the_end_of_the_list_interrupts_until_that_is_read() {
    let mut bench = Bench::new();
    assert_eq!(run_list(&mut bench, &[END]), 0);
    assert!(bench.chip.is_interrupting());
    assert_eq!(bench.read_chip(register::PENDING), interrupt::END_OF_LIST);
    assert_eq!(bench.read_chip(register::PENDING), 0);
    assert!(!bench.chip.is_interrupting());
}

#[test]
fn send_moves_data_both_ways_and_writes_back_the_status() {
    let mut bench = Bench::new();
    bench.ram.write_block(DATA, &[1, 2, 3]);
    let write_command = receive(RT, 1, 3);
    let read_command = transmit(PEER, 1, 2);
    let list = [
        message(SEND | ON_A, write_command),
        message(SEND, read_command),
        END,
    ];
    assert_eq!(run_list(&mut bench, &list), 2);
    assert_eq!(bench.device.received, [(write_command, vec![1, 2, 3])]);
    // A terminal sends words that count up from 0xD000, and two of them have replaced the 1 and 2.
    assert_eq!(bench.ram.words(DATA, 3), [0xD000, 0xD001, 3]);
    // `CLEAR` and `PEER_CLEAR` are the terminals' status words with no flag set.
    assert_eq!(bench.ram.read(block_address(0) + STATUSES), CLEAR);
    assert_eq!(bench.ram.read(block_address(1) + STATUSES), PEER_CLEAR);
    assert_eq!(bench.peek_chip(register::COMMAND), read_command.0);

    let [write, read] = bench.monitored.as_array().unwrap();
    assert_eq!(write.channel, Channel::A);
    assert_eq!(read.channel, Channel::B);
    assert_eq!(write.start, START + FETCH_TIME);
    // The chip's gap of 8 us is 6 us of silence, as the standard measures a gap from the middle of
    // a parity bit to the middle of the next sync.
    assert_eq!(read.start - write.end, 6 * US);
}

#[test]
fn a_transfer_between_terminals_leaves_both_statuses_and_the_data() {
    let mut bench = Bench::new();
    let mut block = message(SEND | BETWEEN_TERMINALS, receive(RT, 1, 2));
    block[SECOND_COMMAND] = transmit(PEER, 1, 2).0;
    assert_eq!(run_list(&mut bench, &[block, END]), 1);
    assert_eq!(bench.ram.words(LIST + STATUSES, 2), [PEER_CLEAR, CLEAR]);
    assert_eq!(bench.ram.words(DATA, 2), pattern(2));
}

#[test]
fn commands_that_do_not_pair_and_the_reserved_opcode_stop_the_list() {
    let unpaired = message(SEND | BETWEEN_TERMINALS, transmit(RT, 1, 2));
    for (block, cause) in [
        (unpaired, interrupt::ILLOGICAL_COMMAND),
        (bare(RESERVED), interrupt::BAD_OPCODE),
    ] {
        let mut bench = Bench::new();
        assert_eq!(run_list(&mut bench, &[block, END]), 0);
        assert_eq!(bench.peek_chip(register::PENDING), cause);
        assert_eq!(bench.monitored, []);
    }
}

#[test]
fn a_failed_message_is_marked_until_it_succeeds_and_stores_no_data() {
    let faulty_word = 2;
    let mut bench = Bench::with_fault(response_fault(FaultKind::Parity, faulty_word));
    run_list(&mut bench, &[message(SEND, transmit(RT, 1, 2)), END]);
    assert_eq!(bench.ram.read(LIST), SEND | FAILED);
    assert_eq!(bench.ram.words(DATA, 2), [0, 0]);
    let log = [
        interrupt::MESSAGE_ERROR,
        block_address(0),
        interrupt::END_OF_LIST,
        block_address(1),
    ];
    assert_eq!(bench.ram.words(LOG_RING, 4), log);

    // With no blocks to load, the same list runs again.
    run_list(&mut bench, &[]);
    assert_eq!(bench.ram.read(LIST), SEND);
    assert_eq!(bench.ram.words(DATA, 2), pattern(2));
}

#[test]
fn a_control_word_that_software_changes_during_the_message_stays_changed() {
    let mut bench = Bench::new();
    start_list(
        &mut bench,
        0,
        &[message(SEND | ON_A, transmit(ABSENT, 1, 1)), END],
    );
    bench.run_for(10 * US);
    bench.ram.write(LIST, SEND);
    bench.run_for(MS);
    assert_eq!(bench.ram.read(LIST), SEND | FAILED);
}

#[test]
fn skip_waits_for_its_timer() {
    let mut bench = Bench::new();
    run_list(&mut bench, &[timed(SKIP, 3), poll(), END]);
    assert_eq!(
        bench.monitored[0].start,
        START + FETCH_TIME + 3 * TICK + FETCH_TIME
    );
}

#[test]
fn go_to_call_and_both_returns_lead_where_they_should() {
    let mut bench = Bench::new();
    assert_eq!(run_list(&mut bench, &[jump(GO_TO, 2), END, END]), 2);

    let calling = [jump(CALL, 2), END, poll(), bare(RETURN_FROM_CALL), END];
    assert_eq!(run_list(&mut bench, &calling), 1);
    assert_eq!(bench.monitored.len(), 1);

    let branch = branching_message(SEND_AND_BRANCH, mode_command(RT, SYNCHRONIZE), 2);
    let branching = [branch, END, poll(), bare(RETURN_FROM_BRANCH), END];
    assert_eq!(run_list(&mut bench, &branching), 1);
    assert_eq!(bench.monitored.len(), 3);
}

#[test]
fn self_test_clears_its_register() {
    let mut bench = Bench::new();
    bench.write_chip(register::BUILT_IN_TEST, 0xFFFF);
    assert_eq!(run_list(&mut bench, &[bare(SELF_TEST), END]), 1);
    assert_eq!(bench.peek_chip(register::BUILT_IN_TEST), 0);
}

#[test]
fn each_condition_branches_on_its_own_cause_only() {
    /// Asserts that `command`, to a device that reports `conditions`, meets only the condition in
    /// bit `expected_bit` of the control word.
    #[track_caller]
    fn assert_meets_only(expected_bit: u32, command: Command, conditions: u16) {
        for bit in 1..=7 {
            let mut bench = Bench::new();
            bench.device.conditions = conditions;
            let block = branching_message(BRANCH_ON_CONDITION | 1 << bit, command, 2);
            let last_block = if bit == expected_bit { 2 } else { 1 };
            assert_eq!(
                run_list(&mut bench, &[block, END, END]),
                last_block,
                "bit {bit}"
            );
        }
    }
    let legal_command = receive(RT, 1, 1);
    assert_meets_only(1, legal_command, status::SERVICE_REQUEST);
    assert_meets_only(3, legal_command, status::SUBSYSTEM_FLAG);
    assert_meets_only(4, legal_command, status::TERMINAL_FLAG);
    assert_meets_only(5, legal_command, status::BUSY);
    // Bit 6 is a message error, which an illegal subaddress causes, and bit 7 is `IF_FAILED`.
    assert_meets_only(6, receive(RT, ILLEGAL, 1), 0);
    assert_meets_only(7, receive(ABSENT, 1, 1), 0);
}

#[test]
fn the_instrumentation_bit_is_a_condition() {
    // No terminal sets this bit, so the response is injected.
    let mut bench = Bench::new();
    let status_word = u16::from(ABSENT) << 11 | status::INSTRUMENTATION;
    // It comes after 2 us to fetch the block, 20 us of command, and 4 us of silence.
    bench.inject(Channel::B, 26 * US, &response_words(status_word, &[]));
    let command = mode_command(ABSENT, SYNCHRONIZE);
    let block = branching_message(BRANCH_ON_CONDITION | IF_INSTRUMENTATION, command, 2);
    assert_eq!(run_list(&mut bench, &[block, END, END]), 2);
}

#[test]
fn a_retry_count_of_zero_means_four() {
    for (count_field, tries) in [(1, 2), (2, 3), (3, 4), (0, 5)] {
        let mut bench = Bench::new();
        let control_word = RETRY_ON_CONDITION | count_field << RETRIES_SHIFT | IF_FAILED;
        let block = message(control_word, transmit(ABSENT, 1, 1));
        assert_eq!(run_list(&mut bench, &[block, block, END]), 2);
        assert_eq!(bench.monitored.len(), 2 * tries);
        let causes = interrupt::MESSAGE_ERROR | interrupt::RETRIES_FAILED | interrupt::END_OF_LIST;
        assert_eq!(bench.peek_chip(register::PENDING), causes);
    }
}

#[test]
fn the_retrying_opcodes_differ_in_when_they_branch() {
    // Each block has two tries. Beside each opcode are the numbers of lost responses, out of 0, 1
    // and 2, after which it should branch.
    let cases: [(u16, &[u64]); 3] = [
        (RETRY_ON_CONDITION, &[]),
        (RETRY_AND_BRANCH, &[1, 2]),
        (BRANCH_IF_RETRIES_FAIL, &[2]),
    ];
    for (opcode, branching_losses) in cases {
        for losses in 0..=2 {
            let fault = Fault {
                count: Some(losses),
                ..response_fault(FaultKind::NoResponse, 0)
            };
            let mut bench = Bench::with_fault(fault);
            let control_word = opcode | 1 << RETRIES_SHIFT | IF_FAILED;
            let block = branching_message(control_word, transmit(RT, 1, 1), 2);
            let last_block = if branching_losses.contains(&losses) {
                2
            } else {
                1
            };
            assert_eq!(run_list(&mut bench, &[block, END, END]), last_block);
            let retries_failed =
                bench.peek_chip(register::PENDING) & interrupt::RETRIES_FAILED != 0;
            assert_eq!(retries_failed, losses == 2);
        }
    }
}

#[test]
fn a_branch_retries_on_the_other_channel() {
    let mut bench = Bench::new();
    bench.cut(Channel::A);
    let command = transmit(RT, 1, 2);
    let list = [
        branching_message(BRANCH_ON_CONDITION | ON_A | IF_FAILED, command, 2),
        END,
        message(SEND, command),
        bare(RETURN_FROM_BRANCH),
    ];
    assert_eq!(run_list(&mut bench, &list), 1);
    assert_eq!(bench.ram.words(DATA, 2), pattern(2));
}

#[test]
fn minor_frames_do_not_drift() {
    const FRAME: u64 = 10 * TICK;
    let mut bench = Bench::new();
    start_list(
        &mut bench,
        0,
        &[timed(MINOR_FRAME, 10), poll(), jump(GO_TO, 0)],
    );
    bench.run_for(100 * FRAME);
    assert_eq!(bench.monitored.len(), 100);
    for pair in bench.monitored[1..].windows(2) {
        assert_eq!(pair[1].start - pair[0].start, FRAME);
    }
}

#[test]
fn the_timeout_is_14_us_or_30_us() {
    for (control_bits, timeout) in [(0, 14 * US), (control::LONG_TIMEOUT, 30 * US)] {
        for response_time in [timeout, timeout + 1] {
            let mut bench = Bench::new();
            bench.terminal.options.response_time = response_time;
            start_list(&mut bench, control_bits, &[poll(), END]);
            bench.run_for(MS);
            let has_failed = bench.ram.read(LIST) & FAILED != 0;
            assert_eq!(has_failed, response_time > timeout, "{response_time} ns");
        }
    }
}

#[test]
fn the_log_is_a_ring_of_16_entries() {
    let mut bench = Bench::new();
    assert_eq!(run_list(&mut bench, &[bare(INTERRUPT); 17]), 17);
    // The last two of the 18 interrupts have overwritten the first two.
    assert_eq!(
        bench.ram.words(LOG_RING, 2),
        [interrupt::BLOCK_ACCESSED, block_address(16)]
    );
    assert_eq!(
        bench.ram.words(LOG_RING + 2, 2),
        [interrupt::END_OF_LIST, block_address(17)]
    );
    assert_eq!(
        bench.ram.words(LOG_RING + 4, 2),
        [interrupt::BLOCK_ACCESSED, block_address(2)]
    );
    assert_eq!(bench.peek_chip(register::LOG), LOG_RING + 4);
    assert_eq!(bench.ram.read(LOG_RING + 32), 0);
}

#[test]
fn masked_interrupts_are_neither_pending_nor_logged() {
    let mut bench = Bench::new();
    start_list(&mut bench, 0, &[bare(INTERRUPT), END]);
    bench.write_chip(register::MASK, 0);
    bench.run_for(MS);
    assert!(!bench.chip.is_interrupting());
    assert_eq!(bench.ram.read(LOG_RING), 0);
}

#[test]
fn software_can_stop_the_chip_and_a_reset_also_clears_its_registers() {
    for (control_value, mask_afterwards) in [(0, interrupt::ALL), (control::RESET, 0)] {
        let mut bench = Bench::new();
        start_list(&mut bench, 0, &[poll(), jump(GO_TO, 0)]);
        bench.run_for(10 * US);
        bench.write_chip(register::CONTROL, control_value);
        bench.run_for(MS);
        assert_eq!(bench.monitored.len(), 1);
        assert_eq!(bench.peek_chip(register::MASK), mask_afterwards);
    }
}

#[test]
fn the_chip_does_not_start_as_a_monitor() {
    for monitor_mode in operation::MONITOR_MODES {
        let mut bench = Bench::new();
        bench.write_chip(register::OPERATION, monitor_mode);
        assert_eq!(run_list(&mut bench, &[poll(), END]), 0);
    }
}

#[test]
fn a_chip_strapped_as_a_terminal_does_not_start_as_a_controller() {
    let mut bench = Bench::new();
    bench.chip.is_terminal_only = true;
    assert_eq!(run_list(&mut bench, &[poll(), END]), 0);
}

#[test]
fn register_numbers_repeat_every_32() {
    let mut bench = Bench::new();
    run_list(&mut bench, &[END]);
    assert_eq!(bench.chip.peek(32 + register::TIME_TAG, 10 * TICK), 10);
    assert_eq!(
        bench.read_chip(32 + register::PENDING),
        interrupt::END_OF_LIST
    );
    assert_eq!(bench.read_chip(32 + register::PENDING), 0);
}
