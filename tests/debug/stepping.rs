//! Stepping over and out, in each way of calling.

use crate::bench::Bench;
use crate::{COSMAC, MIL1750A};

/// Each subroutine begins after the `SEP` that leaves it, and INNER takes a byte of argument.
const SEP: &str = "
        LOAD    3,MAIN
        SEP     3
MAIN    LOAD    7,OUTER
        LOAD    8,INNER
CALL1   SEP     7
BACK1   INC     10
        BR      CALL1
        SEP     3
OUTER   INC     11
CALL2   SEP     8
        BYTE    5
BACK2   BR      OUTER-1
        SEP     7
INNER   LDA     7
DEEP    INC     12
        BR      INNER-1
";

/// RCA's MPM-201, with OUTER straight after the loop that calls it.
const STANDARD: &str = "
        LOAD    2,0FFFH
        LOAD    4,CALLER
        LOAD    5,RETURNER
        LOAD    3,CALL1
        SEP     3
CALL1   CALL    OUTER
BACK1   INC     10
        BR      CALL1
OUTER   INC     11
CALL2   CALL    INNER
        BYTE    5
BACK2   RETN
INNER   LDA     6
DEEP    INC     12
        RETN
        SEP     3
CALLER  SEX     2
        GHI     6
        STXD
        GLO     6
        STXD
        GHI     3
        PHI     6
        GLO     3
        PLO     6
        LDA     6
        PHI     3
        LDA     6
        PLO     3
        BR      CALLER-1
        SEP     3
RETURNER GHI    6
        PHI     3
        GLO     6
        PLO     3
        SEX     2
        INC     2
        LDXA
        PLO     6
        LDX
        PHI     6
        BR      RETURNER-1
";

const MARK: &str = "
        LOAD    2,0FFFH
        LOAD    7,OUTER
        LOAD    8,INNER
AGAIN   MARK
CALL1   SEP     7
BACK1   DEC     2
        BR      AGAIN
        RET
OUTER   INC     11
        MARK
CALL2   SEP     8
BACK2   DEC     2
        SEX     2
        INC     2
        BR      OUTER-1
        RET
INNER   SEX     2
DEEP    INC     12
        INC     2
        BR      INNER-1
";

const JUMPS: &str = "
        lim     r15,0xFFF
call1   sjs     r15,outer
back1   aisp    r10,1
        br      call1
outer   aisp    r11,1
call2   js      r2,inner
        data    5
back2   urs     r15
inner   l       r3,0,r2
deep    aisp    r12,1
        j       1,r2
";

fn benches() -> [Bench; 5] {
    let paged = MIL1750A.replace(r#""cpu");"#, r#""cpu", #{ expanded: true });"#);
    [
        (COSMAC, SEP),
        (COSMAC, STANDARD),
        (COSMAC, MARK),
        (MIL1750A, JUMPS),
        (&paged, JUMPS),
    ]
    .map(|(board, program)| Bench::computer(board, program))
}

/// From the start, and long after the start has passed out of sight.
fn at(place: &str, script: &str, expected: &str) {
    for (bench, wait) in benches()
        .iter()
        .flat_map(|bench| ["0 s", "1.5 s", "1.500008 s"].map(|wait| (bench, wait)))
    {
        let arrive = format!(
            r#"run_for("{wait}"); let stop = break_at("cpu", "{place}"); run_for("1 s"); remove_breakpoint(stop);"#
        );
        bench.debug(&format!("{arrive} {script}")).prints(expected);
    }
}

#[test]
fn a_step_over_runs_a_whole_call() {
    let step = r#"let before = peek("cpu.r[12]"); print(`${step_over("cpu")} ${here()} ${peek("cpu.r[12]") - before}`)"#;
    at("CALL1", step, "true BACK1 1");
    at("CALL2", step, "true BACK2 1");
}

#[test]
fn a_step_out_ends_in_each_caller_that_a_backtrace_lists() {
    let script = r#"print(backtrace("cpu").map(|it| it.symbol)); for n in 0..2 { step_out("cpu"); print(here()) }"#;
    at("DEEP", script, r#"["DEEP", "CALL2", "CALL1"]|BACK2|BACK1"#);
}

#[test]
fn a_step_out_needs_no_history_where_returns_are_plain() {
    for bench in &benches()[1..] {
        let script = r#"import "craft"; break_at("cpu", "DEEP"); run_for("1 s"); remove_breakpoint(0);
            for n in 0..2 { step_out("cpu"); print(disassemble("cpu", (), 1).split()[2]) }"#;
        bench.script(script).prints("BACK2|BACK1");
    }
}

#[test]
fn a_breakpoint_within_a_call_ends_the_step() {
    at(
        "CALL1",
        r#"break_at("cpu", "DEEP"); print(`${step_over("cpu")} ${here()}`)"#,
        "false DEEP",
    );
}

#[test]
fn a_recursive_call_is_stepped_over_at_its_own_depth() {
    let program = " lim r15,0xFFF\n lisp r1,5\n sjs r15,down\n bpt\ndown sisp r1,1\n bez up\ncall sjs r15,down\nback aisp r2,1\nup urs r15\n";
    let script = r#"break_at("cpu", "call"); run_for("1 s"); remove_breakpoint(0); step_over("cpu"); print(`${here()} ${peek("cpu.r[2]")}`)"#;
    Bench::computer(MIL1750A, program)
        .debug(script)
        .prints("BACK 3");
}

#[test]
fn a_line_is_a_whole_macro_and_a_hand_over_is_no_call() {
    let script = r#"step_line("cpu"); print(peek("cpu.instructions")); step_over("cpu"); print(here());
        step_line("cpu"); step_line("cpu"); step_into("cpu"); print(here())"#;
    Bench::computer(COSMAC, SEP)
        .debug(script)
        .prints("4|MAIN|OUTER");
}

#[test]
fn an_interrupt_is_run_whole_and_can_be_stepped_out_of() {
    for (craft, cpu, idle) in [
        ("galileo", "llm1a", "IDLING+1"),
        ("cassini", "cds_b", "IDLE"),
    ] {
        let script = format!(
            r#"import "{craft}"; keep_history(); let stop = break_at("{cpu}", "RTI"); run_for("1 s"); remove_breakpoint(stop);
            fn names() {{ backtrace("{cpu}").map(|it| `${{it.kind}} ${{it.symbol}}`) }}
            print(names()); step_out("{cpu}"); print(names());
            let beat = peek("{cpu}.ram.data[HEARTBEAT]");
            while peek("{cpu}.ram.data[HEARTBEAT]") == beat {{ step_over("{cpu}"); }}
            print(names())"#
        );
        Bench::with(&[]).script(&script).prints(&format!(
            r#"["next RTI", "interrupt {idle}"]|["next {idle}"]|["next {idle}"]"#
        ));
    }
}

#[test]
fn a_step_that_cannot_end_says_so() {
    let bench = Bench::computer(COSMAC, " IDL\n");
    bench
        .debug(r#"step_out("cpu")"#)
        .says(2, &["in no call or interrupt"]);
    bench
        .debug(r#"step_over("cpu", "2 s")"#)
        .says(1, &["has not ended the step in 2 s"]);
}
