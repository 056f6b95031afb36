//! Backtraces and profiles of a Forth, by the call stack that a script supplies.

use super::board;

/// A Forth whose MAIN calls SLOW and then FAST. SLOW calls FAST three times, with a number on the
/// return stack that is no return address.
const FORTH: &str = "
        LOAD 2,40F0H
        LOAD 15,NEXT
        LOAD 13,MAIN+2
        SEP 15
RUN     SEP 3
NEXT    LDA 13
        PHI 9
        LDA 13
        PLO 9
        LDA 9
        PHI 3
        LDA 9
        PLO 3
        BR RUN
DOCOL   GLO 13
        DEC 2
        STR 2
        GHI 13
        DEC 2
        STR 2
        GHI 9
        PHI 13
        GLO 9
        PLO 13
        SEP 15
EXIT    WORD $+2
        LDA 2
        PHI 13
        LDA 2
        PLO 13
        SEP 15
AGAIN   WORD $+2
        LOAD 13,MAIN+2
        SEP 15
HIDE    WORD $+2
        DEC 2
        SEP 15
DROP    WORD $+2
        INC 2
        SEP 15
DELAY   WORD $+2
        LDI 255
WAIT    SMI 1
        BNZ WAIT
        SEP 15
FAST    WORD DOCOL,DELAY,EXIT
SLOW    WORD DOCOL,HIDE,FAST,FAST,FAST,DROP,EXIT
MAIN    WORD DOCOL,SLOW,FAST,AGAIN
";

const FOLLOW_FORTH: &str = r#"
    import "stacks/forth" as forth;
    load("rom", "a.asm");
    forth::follow("cpu", #{ ip: "r[13]", rp: "r[2]", base: 0x40F0, nesting: "DOCOL" });"#;

#[test]
fn a_forths_backtrace_is_by_word_and_survives_a_checkpoint() {
    let bench = board(&[("a.asm", FORTH)]);
    let check = r#"let symbols = backtrace("cpu").map(|frame| frame.symbol);
        assert_equal(symbols, ["WAIT", "FAST+2", "SLOW+4", "MAIN+2"]);"#;
    bench.check_on_craft(&format!(
        r#"{FOLLOW_FORTH} break_at("cpu", "WAIT"); run_for("1 s"); save("a.checkpoint"); {check}"#
    ));
    bench.check_script(&format!(r#"restore("a.checkpoint"); {check}"#));
}

#[test]
fn a_forths_return_stack_may_have_its_own_byte_order() {
    let swapped = FORTH.replace(
        "GLO 13\n        DEC 2\n        STR 2\n        GHI 13",
        "GHI 13\n        DEC 2\n        STR 2\n        GLO 13",
    );
    let follow = FOLLOW_FORTH.replace("nesting:", "little_endian_stack: true, nesting:");
    board(&[("a.asm", &swapped)]).check_on_craft(&format!(
        r#"{follow} break_at("cpu", "WAIT"); run_for("1 s");
        assert_equal(backtrace("cpu")[3].symbol, "MAIN+2");"#
    ));
}

#[test]
fn a_forths_profile_is_by_word_and_leaves_the_run_alone() {
    let bench = board(&[("a.asm", FORTH)]);
    let run = r#"run_for("200 ms"); print(digest());"#;
    let plain = bench.check_on_craft(&format!("{FOLLOW_FORTH} {run}"));
    let profiled = bench.check_on_craft(&format!(r#"{FOLLOW_FORTH} profile("a.txt"); {run}"#));
    assert_eq!(profiled.stdout, plain.stdout);

    let profile = bench.read("a.txt");
    let share_of = |word: &str| -> f64 {
        let row = profile.lines().find(|row| row.ends_with(word)).unwrap();
        row.split('%').next().unwrap().trim().parse().unwrap()
    };
    assert!(share_of(" MAIN") > 99.0, "{profile}");
    assert!((share_of(" SLOW") - 75.0).abs() < 3.0, "{profile}");
}
