//! Interrupts and faults (4.4.2.3, 4.6).

use flatsat_mil1750a::{Activity, Fault, Model, interrupt};

use crate::Computer;

const ENABLE_ALL: &str = "lisn r0,1 | xio r0,smk | xio r0,enbl";

fn taken(pi: u16, mk: u16, enabled: bool) -> Option<u16> {
    let mut computer = Computer::new("nop");
    (
        computer.cpu.pi,
        computer.cpu.mk,
        computer.cpu.interrupts_enabled,
    ) = (pi, mk, enabled);
    computer.run().interrupted().map(|(number, _)| number)
}

#[test]
fn masks_and_disabling_follow_table_viii() {
    for n in 0..16 {
        let bit = interrupt::bit(n);
        assert_eq!(taken(bit, bit, true), Some(n));
        assert_eq!(taken(bit, !bit, true), [0, 5].contains(&n).then_some(n));
        assert_eq!(taken(bit, bit, false), [0, 1, 5].contains(&n).then_some(n));
        assert_eq!(
            taken(u16::MAX >> n, u16::MAX, true),
            Some(n),
            "the lowest number goes first"
        );
    }
}

#[test]
fn an_interrupt_swaps_the_state_and_lst_brings_it_back() {
    let mut computer = Computer::new("nop | bpt | org 0x200 | xio r1,rmk | xio r2,rsw | lsti 0x30");
    computer.board.memory[Computer::SERVICE + 0x80..][..3]
        .copy_from_slice(&[0x1234, 0x8000, 0x200]);
    let cpu = &mut computer.cpu;
    (cpu.pi, cpu.mk, cpu.sw, cpu.interrupts_enabled) = (0x0081, 0x00FF, 0x2030, true);
    let Computer { cpu, board, .. } = computer.run();
    assert_eq!(
        board.memory[Computer::LINKAGE + 0x80..][..3],
        [0x00FF, 0x2030, 0x100]
    );
    assert_eq!((cpu.r[1], cpu.r[2]), (0x1234, 0x8000));
    assert_eq!(
        (cpu.mk, cpu.sw, cpu.ic, cpu.pi, cpu.interrupts_enabled),
        (0x00FF, 0x2030, 0x101, 1, false)
    );
}

#[test]
fn enbl_and_spi_take_effect_after_the_next_instruction() {
    let interrupted = |program: &str| Computer::new(program).run().interrupted();
    assert_eq!(
        interrupted(&format!(
            "lisp r1,1 | xio r1,spi | {ENABLE_ALL} | nop | nop"
        )),
        Some((15, 0x109))
    );
    assert_eq!(
        interrupted(&format!(
            "{ENABLE_ALL} | lisp r1,1 | xio r1,spi | nop | nop"
        )),
        Some((15, 0x109))
    );
    assert_eq!(
        interrupted(&format!(
            "lisp r1,1 | xio r1,spi | {ENABLE_ALL} | xio r0,dsbl | nop"
        )),
        None
    );
}

#[test]
fn overflow_interrupts_the_instruction_at_its_end() {
    let computer = Computer::new(&format!("{ENABLE_ALL} | lim r1,0x7FFF | aisp r1,1 | nop")).run();
    assert_eq!(
        (computer.interrupted(), computer.cpu.r[1]),
        (Some((4, 0x108)), 0x8000)
    );
}

#[test]
fn a_level_stays_pending_and_still_lets_the_handler_run() {
    let mut computer = Computer::new("nop");
    computer.cpu.set_level(0, true);
    let computer = computer.run();
    assert_eq!(
        (computer.interrupted(), computer.cpu.pi),
        (Some((0, 0x100)), interrupt::POWER_DOWN)
    );
}

#[test]
fn bex_picks_its_entry_and_is_not_privileged() {
    let mut computer = Computer::new("bex 3");
    computer.board.memory[Computer::SERVICE + 0x55] = Computer::HANDLERS + 5;
    (computer.cpu.sw, computer.cpu.interrupts_enabled) = (0x0010, true);
    let computer = computer.run();
    assert_eq!(
        (
            computer.interrupted(),
            computer.cpu.sw,
            computer.cpu.interrupts_enabled
        ),
        (Some((5, 0x101)), 0, false)
    );
}

#[test]
fn misconduct_is_a_machine_error() {
    let privileged =
        ["xio r0,dsbl", "vio r0,0", "lst 0", "lsti 0"].map(|text| (text, 0x10, 0x0020, 0x102));
    let illegal = [
        "data 0x4400",
        "data 0x4A00",
        "data 0x4F00",
        "data 0x7710",
        "data 0x7F01",
        "data 0xFF01",
    ];
    let others = [
        ("xio r0,0x2100", 0, 0x0400, 0x102),
        ("lisp r0,1 | xio r0,wsw", 0, 0x0010, 0x103),
    ];
    for (program, sw, ft, next) in privileged
        .into_iter()
        .chain(illegal.map(|text| (text, 0, 0x40, 0x101)))
        .chain(others)
    {
        let mut computer = Computer::new(program);
        (computer.cpu.mk, computer.cpu.sw) = (interrupt::MACHINE_ERROR, sw);
        let computer = computer.run();
        assert_eq!(
            (computer.cpu.ft, computer.interrupted()),
            (ft, Some((1, next))),
            "{program}"
        );
    }
}

#[test]
fn three_commands_clear_the_fault_register() {
    for clear in ["xio r1,rcfr", "xio r1,clir", "lisp r1,1 | xio r1,rpi"] {
        let Computer { cpu, board, .. } = Computer::new(&format!("data 0x4400 | {clear}")).run();
        assert_eq!(
            (cpu.ft, cpu.pi, board.reports),
            (0, 0, vec![Fault::IllegalInstruction])
        );
    }
}

#[test]
fn mov_is_one_instruction_and_can_be_interrupted_between_words() {
    let mut computer = Computer::new("lim r1,0x301 | lisp r2,8 | lim r3,0x300 | mov r1,r3");
    computer.board.memory[0x300] = 7;
    let whole = computer.clone().run();
    assert_eq!((whole.cpu.instructions, whole.cpu.cycles), (4, 40 + 8 * 4));
    assert_eq!(
        whole.board.memory[0x300..0x30A],
        [7, 7, 7, 7, 7, 7, 7, 7, 7, 0]
    );

    let mut computer = computer.steps(3 + 5);
    computer.cpu.pi = interrupt::POWER_DOWN;
    let computer = computer.run();
    assert_eq!(
        (computer.interrupted(), &computer.cpu.r[1..4]),
        (Some((0, 0x105)), &[0x306, 3, 0x305][..])
    );
}

#[test]
fn only_a_jump_that_changes_nothing_is_idle() {
    for (program, idle) in [
        ("br 0x100", true),
        ("jc 7,0x100", true),
        ("bez 0x100", false),
        ("soj r1,0x100", false),
    ] {
        assert_eq!(
            Computer::new(program).steps(1).cpu.activity == Activity::Idle(10),
            idle,
            "{program}"
        );
    }
    assert_eq!(
        Computer::new("br 0x100").steps(1).cpu.counts_at(1_001),
        (1_010, 101)
    );
}

#[test]
fn bpt_without_a_console_does_nothing() {
    let computer = Computer::with(
        Model {
            maintenance_console: false,
            ..Model::default()
        },
        "bpt",
    )
    .steps(1);
    assert_eq!(
        (computer.cpu.ic, computer.cpu.instructions, computer.cpu.ft),
        (0x101, 1, 0)
    );
}
