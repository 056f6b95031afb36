//! Paging, protection and the start-up ROM (4.5).

use flatsat_mil1750a::Model;

use crate::{Computer, ROM_WORD};

const PROTECTION_FAULT: u16 = 0x8000;

fn expanded(program: &str) -> Computer {
    Computer::with(
        Model {
            address_states: 4,
            ..Model::default()
        },
        program,
    )
}

#[test]
fn operands_and_instructions_have_their_own_pages_in_each_address_state() {
    let mut computer =
        expanded("lim r1,0x0712 | xio r1,0x5223 | xio r4,0xD223 | lisp r2,2 | xio r2,wsw");
    computer.cpu.map.instruction_pages[2][0] = 0x11;
    // DST R1,0x3FFF, which crosses into a page that is not moved.
    computer.board.memory[0x11109..][..3].copy_from_slice(&[0x9610, 0x3FFF, 0xFFFF]);
    let Computer { cpu, board, .. } = computer.run();
    assert_eq!(
        (
            board.memory[0x12FFF],
            board.memory[0x4000],
            board.memory[0x3FFF]
        ),
        (0x0712, 2, 0)
    );
    assert_eq!(
        (cpu.r[4], cpu.ft),
        (0x12, 0),
        "the reserved bits read as zero"
    );
}

#[test]
fn keys_fit_locks_as_table_vii_says() {
    let mut computer = expanded("pshm r1,r1");
    computer.cpu.map.instruction_pages[0][0] = 0xF000;
    (computer.cpu.r[1], computer.cpu.r[15]) = (7, 0x3001);
    for (lock, key) in (0..16).flat_map(|lock| (0..16).map(move |key| (lock, key))) {
        let mut computer = computer.clone();
        (computer.cpu.map.operand_pages[0][3], computer.cpu.sw) = (lock << 12 | 3, key << 4);
        let Computer { cpu, board, .. } = computer.steps(1);
        let fits = key == 0 || key == lock || lock == 15;
        let expected = if fits {
            (0, 7, 0x3000)
        } else {
            (PROTECTION_FAULT, 0, 0x3001)
        };
        assert_eq!((cpu.ft, board.memory[0x3000], cpu.r[15]), expected);
    }
}

#[test]
fn a_page_can_refuse_writes_or_execution() {
    let Computer { cpu, board, .. } =
        expanded("lim r1,0x0803 | xio r1,0x5203 | st r1,0x3000 | xio r2,rmfs").run();
    assert_eq!(
        (cpu.ft, board.memory[0x3000], cpu.r[2]),
        (PROTECTION_FAULT, 0, 0x3000)
    );
    let cpu = expanded("lim r1,0x0803 | xio r1,0x5103 | jc 7,0x3000")
        .steps(4)
        .cpu;
    assert_eq!((cpu.ft, cpu.map.fault_status), (PROTECTION_FAULT, 0x3010));
}

#[test]
fn missing_memory_and_address_states_are_faults() {
    let cpu = expanded("lim r1,0x80 | xio r1,0x5203 | dl r1,0x2FFF")
        .run()
        .cpu;
    assert_eq!((cpu.ft, cpu.r[1]), (0x0080, 0x80));
    let cpu = expanded("lisp r1,4 | xio r1,wsw").run().cpu;
    assert_eq!((cpu.ft, cpu.sw & 15), (0x0010, 0));
    assert_eq!(expanded("xio r1,0x5240").run().cpu.ft, 0x0400);
}

#[test]
fn an_interrupt_stores_the_old_state_in_the_new_address_state() {
    let mut computer = expanded("nop");
    computer.board.memory[Computer::SERVICE + 1] = 0x0051;
    computer.cpu.map.operand_pages[1][0] = 0x10;
    computer.cpu.map.operand_pages[2][0] = 0x11;
    (computer.cpu.sw, computer.cpu.pi) = (0x0032, 0x8000);
    let Computer { cpu, board, .. } = computer.steps(1);
    assert_eq!((cpu.sw, cpu.ic, cpu.ft), (0x0051, Computer::HANDLERS, 0));
    assert_eq!(
        board.memory[0x10000 + Computer::LINKAGE..][..3],
        [0, 0x0032, 0x100]
    );
}

#[test]
fn block_protection_covers_all_memory_until_mpen_and_then_each_store() {
    let protected = |program| {
        Computer::with(
            Model {
                block_protect: true,
                ..Model::default()
            },
            program,
        )
        .run()
    };
    let Computer { cpu, board, .. } = protected("stc 1,0x4000");
    assert_eq!((cpu.ft, board.memory[0x4000]), (PROTECTION_FAULT, 0));
    let Computer { cpu, board, .. } =
        protected("lim r1,0x8000 | xio r1,0x5001 | xio r1,mpen | xio r2,0xD001 | dst r1,0x43FF");
    assert_eq!(
        (cpu.ft, board.memory[0x43FF], board.memory[0x4400]),
        (PROTECTION_FAULT, 0, 0x8000)
    );
}

#[test]
fn the_startup_rom_overlays_reads_but_not_writes() {
    let program =
        "stc 5,0xF | l r1,0xF | l r2,0x10 | xio r0,dsur | l r3,0xF | xio r0,esur | l r4,0xF";
    let computer = Computer::with(
        Model {
            startup_rom: 0x10,
            ..Model::default()
        },
        program,
    )
    .run();
    assert_eq!(computer.cpu.r[1..5], [ROM_WORD, 0, 5, ROM_WORD]);
}
