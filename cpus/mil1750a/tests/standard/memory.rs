//! Tests of paging, protection and the start-up ROM (4.5).
//!
//! A page register holds a lock in its top four bits, a protection bit at 0x0800, and a physical
//! page in its low byte. The commands that read and write one add 16 times its address state, and
//! its logical page.
//!
//! `Computer::new` assembles a program whose statements are separated by `|`, and puts it at
//! `START`. `run` goes on until a `BPT`, and one of those follows the program and is each
//! interrupt's handler. Paragraph and table numbers are those of MIL-STD-1750A.

use flatsat_mil1750a::{Model, interrupt};

use crate::computer::{
    BPT, Computer, HANDLERS, ROM_WORD, START, fault_bit, linkage_area, service_area,
};

const MASTER_KEY: u16 = 0;
const UNLOCKED: u16 = 15;

/// Returns a computer with four address states and 128K words of memory.
fn expanded(program: &str) -> Computer {
    Computer::with_model(
        Model {
            address_states: 4,
            ..Model::default()
        },
        program,
    )
}

#[test]
fn operands_and_instructions_have_their_own_pages_in_each_address_state() {
    // This maps operand page 3 of state 2 to physical page 0x12, and switches to that state.
    let program = "lim r1,0x0712 | xio r1,wopr+0x23 | xio r4,ropr+0x23 | lisp r2,2 | xio r2,wsw";
    let mut computer = expanded(program);
    // The program ends at 0x109, and goes on there in physical page 0x11, with `DST R1,0x3FFF`. The
    // second word that this stores falls in a page that has not been moved.
    computer.cpu.map.instruction_pages[2][0] = 0x11;
    computer.board.store(0x11109, &[0x9610, 0x3FFF, BPT]);

    let Computer { cpu, board, .. } = computer.run();
    assert_eq!(board.memory[0x12FFF], 0x0712);
    assert_eq!(board.memory[0x4000], 2);
    assert_eq!(board.memory[0x3FFF], 0);
    assert_eq!(
        cpu.r[4], 0x12,
        "a page register's reserved bits read as zero"
    );
    assert_eq!(cpu.ft, 0);
}

#[test]
fn keys_fit_locks_as_table_vii_says() {
    let mut template = expanded("pshm r1,r1");
    template.cpu.map.instruction_pages[0][0] = UNLOCKED << 12;
    template.cpu.r[1] = 7;
    template.cpu.r[15] = 0x3001;
    for lock in 0..16 {
        for key in 0..16 {
            let mut computer = template.clone();
            computer.cpu.map.operand_pages[0][3] = lock << 12 | 3;
            // The key is the second lowest group of four bits in the status word.
            computer.cpu.sw = key << 4;
            let Computer { cpu, board, .. } = computer.after_steps(1);
            if key == MASTER_KEY || key == lock || lock == UNLOCKED {
                assert_eq!(cpu.ft, 0);
                assert_eq!(board.memory[0x3000], 7);
                assert_eq!(cpu.r[15], 0x3000);
            } else {
                assert_eq!(cpu.ft, fault_bit::MEMORY_PROTECTION);
                assert_eq!(board.memory[0x3000], 0);
                assert_eq!(cpu.r[15], 0x3001);
            }
        }
    }
}

#[test]
fn an_operand_page_can_refuse_writes() {
    let program = "lim r1,0x0803 | xio r1,wopr+3 | st r1,0x3000 | xio r2,rmfs";
    let Computer { cpu, board, .. } = expanded(program).run();
    assert_eq!(cpu.ft, fault_bit::MEMORY_PROTECTION);
    assert_eq!(board.memory[0x3000], 0);
    assert_eq!(cpu.r[2], 0x3000, "the fault status names page 3");
}

#[test]
fn an_instruction_page_can_refuse_execution() {
    let cpu = expanded("lim r1,0x0803 | xio r1,wipr+3 | j 0x3000")
        .after_steps(4)
        .cpu;
    assert_eq!(cpu.ft, fault_bit::MEMORY_PROTECTION);
    assert_eq!(
        cpu.map.fault_status, 0x3010,
        "the fault status names page 3, and a fetch"
    );
}

#[test]
fn a_load_from_missing_memory_is_a_fault_and_changes_no_register() {
    // The second word of the pair is in page 3, which is mapped beyond the end of memory.
    let cpu = expanded("lim r1,0x80 | xio r1,wopr+3 | dl r1,0x2FFF")
        .run()
        .cpu;
    assert_eq!(cpu.ft, fault_bit::ILLEGAL_ADDRESS);
    assert_eq!(cpu.r[1], 0x80);
}

#[test]
fn a_missing_address_state_can_be_neither_entered_nor_mapped() {
    let cpu = expanded("lisp r1,4 | xio r1,wsw").run().cpu;
    assert_eq!(cpu.ft, fault_bit::ADDRESS_STATE);
    assert_eq!(cpu.sw & 15, 0);
    assert_eq!(
        expanded("xio r1,wopr+0x40").run().cpu.ft,
        fault_bit::ILLEGAL_IO
    );
}

#[test]
fn an_interrupt_stores_the_old_state_in_the_new_address_state() {
    // Each status word has a key, and then an address state.
    const OLD_STATUS: u16 = 0x0032;
    const NEW_STATUS: u16 = 0x0051;
    let mut computer = expanded("nop");
    computer.board.memory[service_area(0) + 1] = NEW_STATUS;
    computer.cpu.map.operand_pages[1][0] = 0x10;
    computer.cpu.map.operand_pages[2][0] = 0x11;
    computer.cpu.sw = OLD_STATUS;
    computer.cpu.pi = interrupt::bit(0);

    let Computer { cpu, board, .. } = computer.after_steps(1);
    assert_eq!(cpu.sw, NEW_STATUS);
    assert_eq!(cpu.ic, HANDLERS);
    assert_eq!(cpu.ft, 0);
    assert_eq!(
        board.memory[0x10000 + linkage_area(0)..][..3],
        [0, OLD_STATUS, START]
    );
}

fn run_with_block_protection(program: &str) -> Computer {
    Computer::with_model(
        Model {
            block_protect: true,
            ..Model::default()
        },
        program,
    )
    .run()
}

#[test]
fn block_protection_covers_all_memory_until_mpen() {
    let Computer { cpu, board, .. } = run_with_block_protection("stc 1,0x4000");
    assert_eq!(cpu.ft, fault_bit::MEMORY_PROTECTION);
    assert_eq!(board.memory[0x4000], 0);
}

#[test]
fn block_protection_refuses_each_word_of_a_store_separately() {
    // This protects the block from 0x4000 to 0x43FF, and reads that setting back into R2.
    let program = "lim r1,0x8000 | xio r1,lmp+1 | xio r1,mpen | xio r2,rmp+1 | dst r1,0x43FF";
    let Computer { cpu, board, .. } = run_with_block_protection(program);
    assert_eq!(cpu.ft, fault_bit::MEMORY_PROTECTION);
    assert_eq!(board.memory[0x43FF], 0);
    assert_eq!(board.memory[0x4400], 0x8000);
}

#[test]
fn the_startup_rom_overlays_reads_but_not_writes() {
    let model = Model {
        startup_rom: 0x10,
        ..Model::default()
    };
    let program =
        "stc 5,0xF | l r1,0xF | l r2,0x10 | xio r0,dsur | l r3,0xF | xio r0,esur | l r4,0xF";
    let cpu = Computer::with_model(model, program).run().cpu;
    assert_eq!(cpu.r[1], ROM_WORD, "the ROM's last word");
    assert_eq!(cpu.r[2], 0, "the first word after the ROM");
    assert_eq!(cpu.r[3], 5, "with the ROM disabled");
    assert_eq!(cpu.r[4], ROM_WORD, "with the ROM enabled again");
}
