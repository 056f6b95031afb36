//! What the data sheet says of I/O, DMA, interrupts, idling and reset; and that the fast path is the slow one.

use flatsat_cdp1802::{ADDRESS_SPACE, Bus, Cpu, FlatMemory, Step};
use proptest::prelude::*;

#[derive(Clone, PartialEq)]
struct Board {
    memory: Vec<u8>,
    outputs: Vec<(u8, u8)>,
}

impl Bus for Board {
    fn read(&mut self, address: u16) -> u8 {
        self.memory[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8) {
        self.memory[usize::from(address)] = value;
    }

    fn input(&mut self, n: u8) -> u8 {
        0xA0 + n
    }

    fn output(&mut self, n: u8, value: u8) {
        self.outputs.push((n, value));
    }
}

/// A processor that has been running for a while, with P = 3 at `code`, X = 4 at 0x200, and R0 at 0x100.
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
    (cpu.r[0], cpu.r[1], cpu.r[2], cpu.r[4]) = (0x100, 0x10, 0x300, 0x200);
    (cpu, board)
}

#[test]
fn only_the_cx_group_takes_three_cycles() {
    for (opcode, flags) in (0..=0xFF).flat_map(|opcode| [(opcode, false), (opcode, true)]) {
        let (mut cpu, mut board) = running(&[opcode]);
        (cpu.q, cpu.df, cpu.ie, cpu.d) = (flags, flags, flags, flags.into());
        cpu.step(&mut board);
        assert_eq!(
            (cpu.cycles, cpu.instructions),
            (if opcode >> 4 == 0xC { 3 } else { 2 }, 1),
            "{opcode:02X}"
        );
    }
}

#[test]
fn out_and_inp_put_their_number_on_the_n_lines() {
    for n in 1..=7 {
        let (mut cpu, mut board) = running(&[0x60 + n, 0x68 + n]);
        board.memory[0x200] = 0x5A;
        cpu.step(&mut board);
        assert_eq!(
            (&board.outputs[..], cpu.r[4], cpu.d),
            (&[(n, 0x5A)][..], 0x201, 0)
        );
        cpu.step(&mut board);
        assert_eq!(
            (cpu.d, board.memory[0x201], cpu.r[4]),
            (0xA0 + n, 0xA0 + n, 0x201)
        );
    }
}

#[test]
fn out_with_x_equal_to_p_sends_an_immediate_byte() {
    let (mut cpu, mut board) = running(&[0x65, 0x42]);
    cpu.x = 3;
    cpu.step(&mut board);
    assert_eq!((board.outputs, cpu.pc()), (vec![(5, 0x42)], 2));
}

#[test]
fn opcode_68_is_reported_and_only_moves_on() {
    let (mut cpu, mut board) = running(&[0x68]);
    let (mut expected, untouched) = (
        Cpu {
            cycles: 2,
            instructions: 1,
            ..cpu.clone()
        },
        board.clone(),
    );
    expected.r[3] = 1;
    assert_eq!((cpu.step(&mut board), cpu), (Step::Illegal, expected));
    assert!(board == untouched);
}

#[test]
fn each_ef_branch_tests_its_own_flag() {
    for (tested, asserted) in (0..16).map(|n| (n / 4, n % 4)) {
        for (opcode, taken) in [
            (0x34 + tested, tested == asserted),
            (0x3C + tested, tested != asserted),
        ] {
            let (mut cpu, mut board) = running(&[opcode, 0x40]);
            cpu.ef[usize::from(asserted)] = true;
            cpu.step(&mut board);
            assert_eq!(cpu.pc(), if taken { 0x40 } else { 2 }, "{opcode:02X}");
        }
    }
}

#[test]
fn seq_and_req_set_and_clear_q() {
    let (mut cpu, mut board) = running(&[0x7B, 0x7A]);
    assert_eq!(
        [(); 2].map(|()| (cpu.step(&mut board), cpu.q).1),
        [true, false]
    );
}

#[test]
fn requests_take_a_cycle_each_in_the_order_dma_in_dma_out_interrupt() {
    let (mut cpu, mut board) = running(&[0xC4]);
    board.memory[0x101] = 0x77;
    (cpu.dma_in, cpu.dma_out, cpu.interrupt) = (Some(0x66), true, true);
    assert_eq!(
        [(); 3].map(|()| cpu.step(&mut board)),
        [Step::DmaIn, Step::DmaOut(0x77), Step::Interrupt]
    );
    assert_eq!(
        (board.memory[0x100], cpu.r[0], cpu.cycles, cpu.instructions),
        (0x66, 0x102, 3, 0)
    );
    assert_eq!(
        (cpu.t, cpu.x, cpu.p, cpu.ie, cpu.r[3]),
        (0x43, 2, 1, false, 0)
    );
}

#[test]
fn dma_moves_the_program_counter_when_p_is_0() {
    let (mut cpu, mut board) = running(&[]);
    (cpu.p, cpu.r[0], cpu.dma_out) = (0, 0xFFFF, true);
    cpu.step(&mut board);
    assert_eq!(cpu.pc(), 0);
}

#[test]
fn the_interrupt_is_a_level_that_ret_lets_in_again_and_dis_does_not() {
    for (opcode, next) in [(0x70, Step::Interrupt), (0x71, Step::Instruction)] {
        let (mut cpu, mut board) = running(&[0xC4]);
        board.memory[0x10..0x12].copy_from_slice(&[0x78, opcode]);
        cpu.interrupt = true;
        let steps = [(); 3].map(|()| cpu.step(&mut board));
        assert_eq!(
            (steps, cpu.x, cpu.p),
            (
                [Step::Interrupt, Step::Instruction, Step::Instruction],
                4,
                3
            )
        );
        assert_eq!(cpu.step(&mut board), next);
    }
}

#[test]
fn idl_ends_on_dma_or_an_enabled_interrupt() {
    let wakers: [fn(&mut Cpu); 3] = [
        |cpu| cpu.dma_in = Some(1),
        |cpu| cpu.dma_out = true,
        |cpu| cpu.ie = true,
    ];
    for wake in wakers {
        let (mut cpu, mut board) = running(&[0x00]);
        (cpu.interrupt, cpu.ie) = (true, false);
        assert_eq!(
            [(); 3].map(|()| cpu.step(&mut board)),
            [Step::Instruction, Step::Idle, Step::Idle]
        );
        wake(&mut cpu);
        cpu.step(&mut board);
        assert_eq!(
            (cpu.idle, cpu.cycles, cpu.instructions, cpu.r[3]),
            (false, 5, 1, 1)
        );
    }
}

#[test]
fn reset_is_never_followed_by_an_interrupt_so_71_00_can_disable_them() {
    let (mut cpu, mut board) = running(&[0x71, 0x00, 0xC4]);
    (cpu.q, cpu.ie, cpu.idle, cpu.d, cpu.interrupt) = (true, false, true, 9, true);
    cpu.reset();
    assert_eq!(
        (cpu.r[0], cpu.x, cpu.p, cpu.q, cpu.ie, cpu.d, cpu.r[4]),
        (0, 0, 0, false, true, 9, 0x200)
    );
    assert_eq!(
        [(); 2].map(|()| cpu.step(&mut board)),
        [Step::Instruction; 2]
    );
    assert_eq!(cpu.pc(), 3);
}

#[test]
fn dma_can_follow_a_reset() {
    let (mut cpu, mut board) = running(&[]);
    cpu.reset();
    cpu.dma_in = Some(5);
    assert_eq!((cpu.step(&mut board), board.memory[0]), (Step::DmaIn, 5));
}

proptest! {
    #[test]
    fn running_agrees_with_stepping(
        code in prop::collection::vec(1..=0xFFu8, 509),
        traps in prop::collection::vec(prop_oneof![12 => Just(0), 1 => 1..8u8], 251),
        r: [u16; 16],
        turns in prop::collection::vec((1..60u64, any::<bool>(), any::<[bool; 4]>()), 20),
    ) {
        let everywhere = |bytes: Vec<u8>| bytes.into_iter().cycle().take(ADDRESS_SPACE).collect::<Vec<_>>();
        let (traps, mut board) = (everywhere(traps), Board { memory: everywhere(code), outputs: Vec::new() });
        let mut fast = Cpu { r, ..Cpu::default() };
        let (mut slow, mut slow_board) = (fast.clone(), board.clone());
        for (cycles, interrupt, ef) in turns {
            let until = fast.cycles + cycles;
            (fast.interrupt, fast.ef, slow.interrupt, slow.ef) = (interrupt, ef, interrupt, ef);
            while fast.cycles < until {
                let (bytes, traps) = (board.memory.first_chunk_mut().unwrap(), traps.first_chunk().unwrap());
                fast.run(&mut FlatMemory { bytes, traps }, until);
                if fast.cycles < until {
                    fast.step(&mut board);
                }
            }
            while slow.cycles < until {
                slow.step(&mut slow_board);
            }
            prop_assert_eq!(&fast, &slow);
        }
        prop_assert!(board == slow_board);
    }
}
