//! Timers, the console, programmed I/O and instruction times (4.4.5, 5.1, 5.2).

use flatsat_mil1750a::{Model, Timing};

use crate::Computer;

#[test]
fn timers_interrupt_on_passing_from_ffff_to_0() {
    for (load, number, period) in [("ota", 7, 10_000), ("otb", 9, 100_000)] {
        let program =
            format!("lisn r0,1 | xio r0,smk | lisn r1,3 | xio r1,{load} | xio r0,enbl | br 0x108");
        let computer = Computer::new(&program).steps(6);
        assert_eq!(computer.cpu.next_expiry(), Some(3 * period));
        assert!(!computer.cpu.is_asleep());
        assert_eq!(computer.run().interrupted(), Some((number, 0x108)));
    }
}

#[test]
fn timers_run_from_reset_and_can_be_halted() {
    assert_eq!(Computer::new("nop").cpu.next_expiry(), Some(655_360_000));
    let program = "lim r0,249 | soj r0,0x102 | xio r0,tah | lim r0,300 | soj r0,0x108 | xio r1,ita | xio r2,itb | \
                   xio r0,tas | lim r0,100 | soj r0,0x112 | xio r3,ita";
    let cpu = Computer::new(program).run().cpu;
    assert_eq!(cpu.r[1..4], [25, 5, 35]);
    assert_eq!(cpu.next_expiry(), None, "a breakpoint halts them");
}

#[test]
fn trigger_go_falls_unless_it_is_restarted() {
    let model = Model {
        go_timeout: Some(5_000),
        ..Model::default()
    };
    assert!(
        Computer::with(model.clone(), "xio r0,go | br 0x100")
            .steps(100)
            .cpu
            .go
    );
    assert!(Computer::with(model.clone(), "br 0x100").steps(5).cpu.go);
    assert!(!Computer::with(model, "br 0x100").steps(6).cpu.go);
}

#[test]
fn the_console_has_the_high_byte_first() {
    let mut computer = Computer::new("xio r1,rcs | xio r2,ci | xio r2,co | xio r3,ci | xio r4,rcs");
    computer.cpu.receive_console(b"abc");
    let Computer { cpu, board, .. } = computer.run();
    assert_eq!(
        (&cpu.r[1..5], &board.console[..]),
        (&[3, 0x6162, 0x6300, 2][..], &b"ab"[..])
    );
}

#[test]
fn an_illegal_command_ends_a_vio_chain() {
    let computer =
        Computer::new("lim r1,0x40 | vio r1,0x200 | bpt | org 0x200 | data 0x100,0xAC00,1,2,3,4")
            .run();
    assert_eq!(
        (computer.board.outputs, computer.cpu.ft),
        (vec![(0x100, 1), (0x180, 2)], 0x0400)
    );
}

#[test]
fn times_come_from_the_table() {
    let cycles = |timing: &Timing, program| {
        Computer::with(
            Model {
                timing: timing.clone(),
                ..Model::default()
            },
            program,
        )
        .run()
        .cpu
        .cycles
    };
    let mut timing = Timing::named("f9450").unwrap();
    let times = [
        ("ar r0,r1", 5),
        ("lb r15,0", 11),
        ("cbx r13,r1", 15),
        ("nim r0,1", 14),
        ("sll r0,4", 7 + 3 * 4),
    ];
    for (program, time) in times
        .into_iter()
        .chain([("bez 0x101", 4), ("lr r0,r0 | bez 0x102", 4 + 15)])
    {
        assert_eq!(cycles(&timing, program), time, "{program}");
    }
    timing.set("sll", 2, None).unwrap();
    assert_eq!(cycles(&timing, "sll r0,4"), 2 + 3 * 4);
}
