//! Tests of what the data sheet says of I/O, DMA, interrupts, idling and reset, and that running on
//! flat memory agrees with stepping through the board.
//!
//! The processor is the CDP1802. `Cpu::step` reaches memory and devices through the `Board` below.
//! `Cpu::run` works straight on an array, *flat memory*, and stops at any address that has *trap
//! flags*.

use flatsat_cdp1802::{ADDRESS_SPACE, Bus, Cpu, FlatMemory, Step};
use proptest::collection::vec;
use proptest::prelude::*;

// Opcodes. A port or flag number is added to those from `B1` to `INP`.
const IDL: u8 = 0x00;
const B1: u8 = 0x34;
const BN1: u8 = 0x3C;
const OUT: u8 = 0x60;
const INP: u8 = 0x68;
const ILLEGAL: u8 = 0x68;
const RET: u8 = 0x70;
const DIS: u8 = 0x71;
const SAV: u8 = 0x78;
const REQ: u8 = 0x7A;
const SEQ: u8 = 0x7B;
const NOP: u8 = 0xC4;

// The addresses that `running` puts in the registers.
const DMA_BUFFER: u16 = 0x100;
const INTERRUPT_HANDLER: u16 = 0x10;
const STACK: u16 = 0x300;
const DATA: u16 = 0x200;

/// The board answers `INP` with this plus the port's number.
const INPUT_BASE: u8 = 0xA0;

#[derive(Clone, PartialEq)]
struct Board {
    memory: Vec<u8>,
    /// The port and byte of each `OUT`.
    outputs: Vec<(u8, u8)>,
}

impl Bus for Board {
    fn read(&mut self, address: u16) -> u8 {
        self.memory[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8) {
        self.memory[usize::from(address)] = value;
    }

    fn input(&mut self, port: u8) -> u8 {
        INPUT_BASE + port
    }

    fn output(&mut self, port: u8, value: u8) {
        self.outputs.push((port, value));
    }
}

/// Returns a processor that has been running for a while, and its board. R3 is the program counter
/// and points at `code`, at address 0. R4 is the data pointer.
fn running(code: &[u8]) -> (Cpu, Board) {
    let mut board = Board {
        memory: vec![0; ADDRESS_SPACE],
        outputs: Vec::new(),
    };
    board.memory[..code.len()].copy_from_slice(code);
    let mut cpu = Cpu {
        p: 3,
        x: 4,
        just_reset: false,
        ..Cpu::default()
    };
    cpu.r[0] = DMA_BUFFER;
    cpu.r[1] = INTERRUPT_HANDLER;
    cpu.r[2] = STACK;
    cpu.r[4] = DATA;
    (cpu, board)
}

#[test]
fn only_opcodes_c0_to_cf_take_three_cycles() {
    for opcode in 0..=0xFF {
        // The two settings take each branch and skip both ways.
        for flags in [false, true] {
            let (mut cpu, mut board) = running(&[opcode]);
            cpu.q = flags;
            cpu.df = flags;
            cpu.ie = flags;
            cpu.d = flags.into();
            cpu.step(&mut board);
            let cycles = if (0xC0..=0xCF).contains(&opcode) {
                3
            } else {
                2
            };
            assert_eq!(cpu.cycles, cycles, "{opcode:02X}");
            assert_eq!(cpu.instructions, 1, "{opcode:02X}");
        }
    }
}

#[test]
fn out_sends_the_byte_at_the_data_pointer_to_its_port_and_advances() {
    for port in 1..=7 {
        let (mut cpu, mut board) = running(&[OUT + port]);
        board.write(DATA, 0x5A);
        cpu.step(&mut board);
        assert_eq!(board.outputs, [(port, 0x5A)]);
        assert_eq!(cpu.r[4], DATA + 1);
        assert_eq!(cpu.d, 0);
    }
}

#[test]
fn inp_puts_the_byte_from_its_port_in_d_and_at_the_data_pointer() {
    for port in 1..=7 {
        let (mut cpu, mut board) = running(&[INP + port]);
        cpu.step(&mut board);
        assert_eq!(cpu.d, INPUT_BASE + port);
        assert_eq!(board.read(DATA), INPUT_BASE + port);
        assert_eq!(cpu.r[4], DATA);
    }
}

#[test]
fn out_with_x_equal_to_p_sends_an_immediate_byte() {
    let (mut cpu, mut board) = running(&[OUT + 5, 0x42]);
    cpu.x = cpu.p;
    cpu.step(&mut board);
    assert_eq!(board.outputs, [(5, 0x42)]);
    assert_eq!(cpu.pc(), 2);
}

#[test]
fn opcode_68_is_reported_and_only_moves_on() {
    let (mut cpu, mut board) = running(&[ILLEGAL]);
    let mut expected_cpu = Cpu {
        cycles: 2,
        instructions: 1,
        ..cpu.clone()
    };
    expected_cpu.r[3] = 1;
    let board_before = board.clone();
    assert_eq!(cpu.step(&mut board), Step::Illegal);
    assert_eq!(cpu, expected_cpu);
    assert!(board == board_before);
}

#[test]
fn each_ef_branch_tests_its_own_flag() {
    const TARGET: u8 = 0x40;
    let is_taken = |opcode: u8, asserted_flag: u8| {
        let (mut cpu, mut board) = running(&[opcode, TARGET]);
        cpu.ef[usize::from(asserted_flag)] = true;
        cpu.step(&mut board);
        assert!([TARGET.into(), 2].contains(&cpu.pc()));
        cpu.pc() == TARGET.into()
    };
    for tested_flag in 0..4 {
        for asserted_flag in 0..4 {
            assert_eq!(
                is_taken(B1 + tested_flag, asserted_flag),
                tested_flag == asserted_flag
            );
            assert_eq!(
                is_taken(BN1 + tested_flag, asserted_flag),
                tested_flag != asserted_flag
            );
        }
    }
}

#[test]
fn seq_and_req_set_and_clear_q() {
    let (mut cpu, mut board) = running(&[SEQ, REQ]);
    cpu.step(&mut board);
    assert!(cpu.q);
    cpu.step(&mut board);
    assert!(!cpu.q);
}

#[test]
fn requests_take_a_cycle_each_in_the_order_dma_in_dma_out_interrupt() {
    let (mut cpu, mut board) = running(&[NOP]);
    board.write(DMA_BUFFER + 1, 0x77);
    cpu.dma_in = Some(0x66);
    cpu.dma_out = true;
    cpu.interrupt = true;

    assert_eq!(cpu.step(&mut board), Step::DmaIn);
    assert_eq!(board.read(DMA_BUFFER), 0x66);
    assert_eq!(cpu.step(&mut board), Step::DmaOut(0x77));
    assert_eq!(cpu.r[0], DMA_BUFFER + 2);

    assert_eq!(cpu.step(&mut board), Step::Interrupt);
    assert_eq!(cpu.t, 0x43, "T holds the old X and P");
    assert_eq!(cpu.x, 2);
    assert_eq!(cpu.p, 1);
    assert!(!cpu.ie);
    assert_eq!(cpu.r[3], 0, "the program has not moved");

    assert_eq!(cpu.cycles, 3);
    assert_eq!(cpu.instructions, 0);
}

#[test]
fn dma_moves_the_program_counter_when_p_is_0() {
    let (mut cpu, mut board) = running(&[]);
    cpu.p = 0;
    cpu.r[0] = 0xFFFF;
    cpu.dma_out = true;
    cpu.step(&mut board);
    assert_eq!(cpu.pc(), 0);
}

#[test]
fn an_interrupt_that_stays_asserted_is_taken_again_after_ret_but_not_after_dis() {
    for (return_opcode, step_after_return) in [(RET, Step::Interrupt), (DIS, Step::Instruction)] {
        let (mut cpu, mut board) = running(&[NOP]);
        board.write(INTERRUPT_HANDLER, SAV);
        board.write(INTERRUPT_HANDLER + 1, return_opcode);
        cpu.interrupt = true;
        assert_eq!(cpu.step(&mut board), Step::Interrupt);
        assert_eq!(cpu.step(&mut board), Step::Instruction);
        assert_eq!(cpu.step(&mut board), Step::Instruction);
        assert_eq!(cpu.x, 4);
        assert_eq!(cpu.p, 3);
        assert_eq!(cpu.step(&mut board), step_after_return);
    }
}

#[test]
fn idl_ends_on_dma_or_an_enabled_interrupt() {
    let ways_to_wake: [fn(&mut Cpu); 3] = [
        |cpu| cpu.dma_in = Some(1),
        |cpu| cpu.dma_out = true,
        |cpu| cpu.ie = true,
    ];
    for wake in ways_to_wake {
        let (mut cpu, mut board) = running(&[IDL]);
        cpu.interrupt = true;
        cpu.ie = false;
        assert_eq!(cpu.step(&mut board), Step::Instruction);
        assert_eq!(cpu.step(&mut board), Step::Idle);
        assert_eq!(cpu.step(&mut board), Step::Idle);
        wake(&mut cpu);
        cpu.step(&mut board);
        assert!(!cpu.idle);
        // `IDL` took two cycles, idling two more, and the DMA or the interrupt one.
        assert_eq!(cpu.cycles, 5);
        assert_eq!(cpu.instructions, 1);
        assert_eq!(cpu.r[3], 1);
    }
}

#[test]
fn reset_starts_at_address_0_and_leaves_the_other_registers() {
    let (mut cpu, _) = running(&[]);
    cpu.q = true;
    cpu.ie = false;
    cpu.idle = true;
    cpu.d = 9;
    cpu.reset();
    assert_eq!(cpu.r[0], 0);
    assert_eq!(cpu.x, 0);
    assert_eq!(cpu.p, 0);
    assert!(!cpu.q);
    assert!(cpu.ie);
    assert!(!cpu.idle);
    assert_eq!(cpu.d, 9);
    assert_eq!(cpu.r[4], DATA);
}

#[test]
fn reset_is_never_followed_by_an_interrupt_so_a_first_dis_can_disable_them() {
    // X equals P after a reset, so `DIS` takes the byte after it as the new X and P.
    let (mut cpu, mut board) = running(&[DIS, 0x00, NOP]);
    cpu.interrupt = true;
    cpu.reset();
    assert_eq!(cpu.step(&mut board), Step::Instruction);
    assert_eq!(cpu.step(&mut board), Step::Instruction);
    assert_eq!(cpu.pc(), 3);
}

#[test]
fn dma_can_follow_a_reset() {
    let (mut cpu, mut board) = running(&[]);
    cpu.reset();
    cpu.dma_in = Some(5);
    assert_eq!(cpu.step(&mut board), Step::DmaIn);
    assert_eq!(board.read(0), 5);
}

/// Fills the address space with copies of `pattern`.
fn repeated(pattern: Vec<u8>) -> Vec<u8> {
    pattern.into_iter().cycle().take(ADDRESS_SPACE).collect()
}

/// Runs on flat memory up to cycle `until`, and steps through the board wherever that stops.
fn run_until(cpu: &mut Cpu, board: &mut Board, traps: &[u8], until: u64) {
    while cpu.cycles < until {
        let mut memory = FlatMemory {
            bytes: board.memory.first_chunk_mut().unwrap(),
            traps: traps.first_chunk().unwrap(),
        };
        cpu.run(&mut memory, until);
        if cpu.cycles < until {
            cpu.step(board);
        }
    }
}

proptest! {
    /// The code has no `IDL`. Its length and that of the trap flags are primes, so that their
    /// copies fall differently on each other and on the pages. One address in 13 has trap flags.
    #[test]
    fn running_agrees_with_stepping(
        code in vec(1..=0xFFu8, 509),
        traps in vec(prop_oneof![12 => Just(0), 1 => 1..8u8], 251),
        registers: [u16; 16],
        slices in vec((1..60u64, any::<bool>(), any::<[bool; 4]>()), 20),
    ) {
        let traps = repeated(traps);
        let mut run_cpu = Cpu { r: registers, ..Cpu::default() };
        let mut run_board = Board { memory: repeated(code), outputs: Vec::new() };
        let mut stepped_cpu = run_cpu.clone();
        let mut stepped_board = run_board.clone();
        for (cycles, interrupt, input_flags) in slices {
            for cpu in [&mut run_cpu, &mut stepped_cpu] {
                cpu.interrupt = interrupt;
                cpu.ef = input_flags;
            }
            let until = run_cpu.cycles + cycles;
            run_until(&mut run_cpu, &mut run_board, &traps, until);
            while stepped_cpu.cycles < until {
                stepped_cpu.step(&mut stepped_board);
            }
            prop_assert_eq!(&run_cpu, &stepped_cpu);
        }
        prop_assert!(run_board == stepped_board);
    }
}
