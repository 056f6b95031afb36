//! Tests breakpoints, which stop a craft before an instruction, and watchpoints, which stop it at
//! an access to memory. A script's `run_for` returns false if the craft was stopped.
//!
//! `counter()` is a scratch folder with an 1802 computer. Its program adds one to the byte `COUNT`
//! (at 0x100) and to R7 every 10 µs, in a loop that starts at `LOOP`. The store has the label
//! `KEEP`, at address 9 and on line 5, and first runs at 13,125 ns. Times are in nanoseconds.
//!
//! `check_script` runs a Rhai script, and asserts that the script's own assertions hold.
//! `check_on_craft` does so after building the folder's craft and starting its history. In the
//! scripts, `next_label()` is the label of the processor's next instruction. `assert_ends` asserts
//! the exit status, and that the messages have each of the given texts.

use crate::bench::{Bench, INPUT_ERROR, assert_says, fly_with_script};
use crate::support::{BOARD_1750A, PAGED_BOARD_1750A, computer, counter};

#[test]
fn a_breakpoint_stops_before_its_instruction_however_it_is_named() {
    for location in [
        "9",
        r#""keep""#,
        r#""LOOP+3""#,
        r#""a.asm:5""#,
        "9..10",
        r#"[0x800, "KEEP"]"#,
    ] {
        counter().check_on_craft(&format!(
            r#"break_at("cpu", {location});
            for count in 0..2 {{
                assert(!run_for("1 s"));
                assert_equal(now(), 13_125 + count * 10_000);
                assert_equal(next_label(), "KEEP");
                assert_equal(peek("ram.data[COUNT]"), count);
            }}"#
        ));
    }
}

#[test]
fn a_condition_is_text_or_a_function_and_can_peek() {
    // `KEEP` is about to store 40 at 13,125 ns + 39 × 10 µs.
    let text = r#"`peek("cpu.d") == 40`"#;
    let function = r#"|hit| peek("ram.data[COUNT]") == 39 && hit.symbol == "KEEP""#;
    for condition in [text, function] {
        counter().check_on_craft(&format!(
            r#"break_at("cpu", "KEEP", {condition});
            run_for("1 s");
            assert_equal(now(), 403_125);"#
        ));
    }
}

#[test]
fn a_watchpoint_stops_just_after_a_write() {
    // `KEEP` stores 3 at 13,125 ns + 2 × 10 µs, and the craft stops 1 ns later.
    counter().check_on_craft(
        r#"break_on_write("cpu[COUNT]", "hit.value == 3");
        run_for("1 s");
        assert_equal(now(), 33_126);
        let hit = last_stop();
        assert_equal(hit.kind, "write");
        assert_equal(hit.value, 3);
        assert_equal(hit.old, 2);
        assert_equal(hit.symbol, "KEEP");"#,
    );
}

#[test]
fn a_watchpoint_stops_just_after_a_read() {
    // `LOOP` first reads the count at 9,125 ns, and the craft stops 1 ns later.
    counter().check_on_craft(
        r#"break_on_read("ram.data[0x100]");
        run_for("1 s");
        assert_equal(now(), 9_126);
        let hit = last_stop();
        assert_equal(hit.kind, "read");
        assert_equal(hit.value, 0);
        assert_equal(hit.old, ());
        assert_equal(hit.symbol, "LOOP");"#,
    );
}

#[test]
fn a_removed_breakpoint_stops_nothing() {
    counter().check_on_craft(
        r#"remove_breakpoint(break_at("cpu", "KEEP"));
        assert(run_for("1 ms"));
        assert_equal(breakpoints(), []);"#,
    );
}

#[test]
fn the_1750a_stops_at_instructions_and_writes_paged_or_not() {
    let program = "\
loop    aisp    r1,1
keep    st      r1,count
        br      loop
count   data    0
";
    for board in [BOARD_1750A, PAGED_BOARD_1750A] {
        computer(board, program).check_on_craft(
            r#"let breakpoint = break_at("cpu", "keep", `peek("cpu.r[1]") == 5`);
            run_for("1 s");
            assert_equal(next_label(), "KEEP");
            assert_equal(peek("ram.data[count]"), 4);
            remove_breakpoint(breakpoint);

            break_on_write("cpu[count]", "hit.value == 9");
            run_for("1 s");
            assert_equal(last_stop().source, "a.asm:2");"#,
        );
    }
}

#[test]
fn writes_by_dma_and_by_a_bus_are_seen_and_traced_to_their_cause() {
    // A write's `messages` are those that led from its cause to the write.
    Bench::empty().check_script(
        r#"import "galileo";
        keep_history();
        run_for("1 s");

        // A byte of the uplink reaches the ring buffer by DMA.
        let watchpoint = break_on_write("hlm1a.ring");
        inject("uplink.send", [0x5A]);
        run_for("1 s");
        assert_equal(last_stop().value, 0x5A);
        assert_equal(last_stop().instruction, ());
        remove_breakpoint(watchpoint);

        // The bus controller copies another computer's heartbeat to this address.
        break_on_write("hlm1a[GATHERED+8]");
        run_for("1 s");
        assert_equal(last_stop().by, "a.hlm.controller");
        let write = last_write("hlm1a[GATHERED+8]");
        assert_equal(write.by, "a.hlm.controller");
        assert_equal(write.value, peek("llm1a.ram.data[HEARTBEAT]"));
        assert_equal(write.messages.len(), 2);"#,
    );
}

#[test]
fn interrupts_and_bus_messages_stop_the_whole_craft() {
    // The 8 Hz clock first ticks at 125 ms, and reaches the processor's interrupt 8 after 1 µs. A
    // read of a terminal has six words: the command, the status, and four of data.
    let bench = Bench::empty();
    let stopped = bench.check_script(
        r#"import "cassini";
        let breakpoint = break_on_interrupt("aacs_b");
        run_for("1 s");
        assert_equal(last_stop().number, 8);
        let microseconds = now() / 1000;
        assert_equal(microseconds, 125_001);
        remove_breakpoint(breakpoint);

        break_on_message("bus", "hit.terminal == 5");
        run_for("1 s");
        assert_equal(last_stop().words.len(), 6);
        assert_equal(last_stop().subaddress, 1);
        print(now());
        print(digest());"#,
    );
    let [time, digest] = stopped.lines()[..] else {
        panic!("{}", stopped.stdout)
    };
    // Every element stands where it would after a plain run to that time.
    bench.check_script(&format!(
        r#"import "cassini";
        run_until({time});
        assert_equal(digest(), "{digest}");"#
    ));
}

#[test]
fn the_last_write_is_an_instruction_or_a_poke_or_nothing() {
    // The last store before 55 µs is the fifth, at 13,125 ns + 4 × 10 µs.
    counter().check_on_craft(
        r#"run_for("55 us");
        let write = last_write("cpu[COUNT]");
        assert_equal(write.nanoseconds, 53_125);
        assert_equal(write.line, 5);
        assert_equal(write.old, 4);
        assert_equal(last_write("cpu[COUNT+1]"), ());
        assert_equal(last_change("cpu.r[7]").source, "INC     7");

        poke("ram.data[COUNT]", 0);
        assert_equal(last_write("cpu[COUNT]").cause, "input");"#,
    );
}

#[test]
fn a_mistake_in_a_condition_is_refused_before_the_craft_runs() {
    for (condition, cause) in [
        (r#""peak(\"cpu.d\") == 1""#, "did you mean `peek`"),
        (r#""true || COUNT > 3""#, "unknown variable `COUNT`"),
        (r#""peek(\"cpu.dd\") == 1""#, "did you mean"),
        (r#""peek(\"cpu[CUONT]\") == 1""#, "did you mean `COUNT`"),
        (r#""hit.vaule == 1""#, "did you mean `value`"),
        (r#""hit.symbol.start_with(\"K\")""#, "`starts_with`"),
        (r#""hit.value = 1""#, "compare with `==`"),
        (r#""peek(\"cpu.q\")""#, "true or false"),
        (r#"|seen| seen.vaule == 1"#, "did you mean `value`"),
        (r#"|seen| peek("cpu.dd") == 1"#, "did you mean"),
    ] {
        for setter in [r#"break_at("cpu", "KEEP""#, r#"break_on_write("ram""#] {
            counter()
                .run_on_craft(&format!("{setter}, {condition});"))
                .assert_ends(INPUT_ERROR, &[cause]);
        }
    }
}

#[test]
fn a_condition_can_have_variables_and_call_the_functions_of_its_script() {
    counter().check_on_craft(
        r#"fn is_large(count) { count > 2 }
        let limits = #{ least: 1, accepts: |count| count > 0 };
        let text = "let sum = 0; for (n, i) in [1, 2] { sum += n + i; } type_of(sum) == `i64`";
        break_at("cpu", "KEEP", text);
        break_at("cpu", "KEEP", |hit| limits.accepts(limits.least) && is_large(hit.address.abs()));
        assert_equal(breakpoints()[0].condition, text);
        assert(!run_for("1 s"));"#,
    );
}

#[test]
fn wrong_locations_and_conditions_are_refused() {
    for (script, cause) in [
        (r#"break_at("cpu", "KEPE");"#, "did you mean `KEEP`"),
        (
            r#"break_at("cpu", "a.asm:99");"#,
            "no code at or after line 99",
        ),
        (r#"break_at("ram", 0);"#, "not a processor"),
        (r#"break_at("cpu", 0x10000);"#, "last address"),
        (r#"break_on_write("cpu.d");"#, "not in a memory"),
        (r#"break_on_write("ram[5000]");"#, "end at 0xFFF"),
        (r#"break_at("cpu", 9, "1 +");"#, "the condition:1"),
        (
            r#"break_at("cpu", 9, "2 + 3"); run_for("1 s");"#,
            "true or false",
        ),
        ("remove_breakpoint(7);", "no breakpoint 7"),
    ] {
        counter()
            .run_on_craft(script)
            .assert_ends(INPUT_ERROR, &[cause]);
    }
}

#[test]
fn a_breakpoint_fails_a_validation() {
    // `CARRY_OUT` is a routine in the flight code of the Galileo-like craft.
    let report = fly_with_script("R5 NO_OP", r#"break_at("hlm1a", "CARRY_OUT");"#);
    assert_eq!(report.verdict, "fail");
    assert_says(&report.stopped.unwrap(), &["CARRY_OUT"]);
}
