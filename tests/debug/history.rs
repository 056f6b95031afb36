//! Tests going back in time, and the log of inputs.
//!
//! A craft's *history* is a series of snapshots and a log of its inputs, such as pokes, from which
//! any past instant can be run again. A *digest* is a hash of a craft's whole state. Most tests use
//! an 1802 that runs [`COUNTER`](crate::support::COUNTER).
//!
//! `counter()` is a scratch folder with an 1802 computer. Its program, `COUNTER`, adds one to the
//! byte `COUNT` (at 0x100) and to R7 every 10 µs. The store has the label `KEEP`, on line 5, and
//! first runs at 13,125 ns.
//!
//! `check_script` runs a Rhai script, and asserts that the script's own assertions hold.
//! `check_on_craft` does so after building the folder's craft and starting its history.
//! `assert_ends` asserts the exit status, and that the messages have each of the given texts. A
//! change to a craft that has gone back starts a *new future*, which replaces all that came after
//! that instant.

use crate::bench::{Bench, INPUT_ERROR};
use crate::support::{FAILURE, counter, with_sample_sequence};

#[test]
fn stepping_back_returns_to_the_time_and_state_of_each_earlier_stop() {
    for (craft, cpu) in [("galileo", "llm2b"), ("cassini", "cds_a")] {
        Bench::empty().check_script(&format!(
            r#"import "{craft}";
            keep_history("0.3 s");
            run_for("1 s");
            step("{cpu}");
            let stops = [];
            for round in 1..12 {{
                let steps = round * round;
                stops.push(#{{ time: now(), digest: digest(), steps_after: steps }});
                step("{cpu}", steps);
            }}
            stops.reverse();
            for stop in stops {{
                step_back("{cpu}", stop.steps_after);
                assert_equal(now(), stop.time);
                assert_equal(digest(), stop.digest);
            }}"#
        ));
    }
}

#[test]
fn the_past_repeats_its_inputs_and_its_monitors_stay_silent() {
    let output = counter().check_on_craft(
        r#"on_condition(value("ram.data[COUNT]") == 200, || print("the count is 200"));
        at("37 us", || poke("ram.data[COUNT]", 198));
        run_for("100 us");
        poke("cpu.r[7]", 0x55);
        run_for("20 us");
        let first_digest = digest();

        go_to("10 us");
        run_until("120 us");
        assert_equal(digest(), first_digest);
        assert_equal(history().inputs, 2);"#,
    );
    output.assert_prints(&["the count is 200"]);
}

#[test]
fn a_poke_in_the_past_starts_a_new_future_in_which_pending_events_come_again() {
    let output = counter().check_on_craft(
        r#"at("80 us", || print("event"));
        let condition = (value("ram.data[COUNT]") > 2).held_for("30 us");
        on_condition(condition, || print(`held at ${now()}`));
        run_for("100 us");

        go_to("50 us");
        poke("cpu.r[9]", 1);
        run_until("90 us");
        assert_equal(history().present, 90_000);"#,
    );
    // The count passes 2 at 33,125 ns, and the condition must hold for 30 µs.
    output.assert_prints(&["held at 63125", "event", "held at 63125", "event"]);
}

#[test]
fn a_run_back_finds_each_earlier_hit_and_then_the_start() {
    // In 3 ms the count, which is one byte, wraps around once.
    counter().check_on_craft(
        r#"run_for("3 ms");
        break_on_write("cpu[COUNT]", "hit.value % 100 == 0");
        for count in [0, 200, 100] {
            assert(run_back());
            assert_equal(peek("ram.data[COUNT]"), count);
        }
        assert(!run_back());
        assert_equal(now(), 0);"#,
    );
}

#[test]
fn going_back_past_the_start_says_so_and_leaves_the_craft() {
    let bench = counter();
    // This history holds 1 ms, which is 500 instructions of 2 µs.
    let setup = r#"import "craft"; run_for("1 s"); keep_history(); run_for("1 ms");"#;
    for too_far in [r#"go_to("0.5 s");"#, r#"step_back("cpu", 501);"#] {
        let uncaught = bench.run_script(&format!("{setup} {too_far}"));
        uncaught.assert_ends(
            INPUT_ERROR,
            &["a.rhai:1", "before the start of history, which is at 1 s"],
        );
        bench.check_script(&format!(
            "{setup}
            try {{ {too_far} }} catch {{}}
            assert_equal(now(), 1_001_000_000);"
        ));
    }
}

#[test]
fn going_back_needs_a_history() {
    let output = counter().run_script(r#"import "craft"; run_for("1 s"); step_back("cpu");"#);
    output.assert_ends(INPUT_ERROR, &["call `keep_history`"]);
}

#[test]
fn history_keeps_to_its_budget_and_still_reaches_its_start() {
    // With no budget, 61 s would leave over 600 snapshots.
    Bench::empty().check_script(
        r#"import "galileo";
        keep_history("0.1 s", #{ megabytes: 2 });
        run_for("1 s");
        let early_digest = digest();
        run_for("60 s");

        let kept = history();
        assert(kept.bytes <= 2 << 20);
        assert(kept.snapshots < 600);
        assert_equal(kept.start, 0);
        go_to("1 s");
        assert_equal(digest(), early_digest);"#,
    );
}

#[test]
fn the_inputs_of_a_flight_replay_to_its_digest() {
    for (craft, sample) in [("galileo", "imaging"), ("cassini", "playback")] {
        let bench = with_sample_sequence(sample);
        let digest = bench
            .validate(&format!("{craft} a.seqn --for 20s --save-inputs a.jsonl"))
            .digest;
        bench.check_script(&format!(
            r#"import "{craft}";
            replay("a.jsonl");
            assert_equal(digest(), "{digest}");"#
        ));
    }
}

#[test]
fn a_log_that_does_not_fit_is_refused() {
    const REPLAY: &str = r#"replay("a.jsonl");"#;
    let bench = counter();
    bench.check_on_craft(
        r#"run_for("1 ms");
        poke("cpu.r[9]", 77);
        run_for("1 ms");
        save_inputs("a.jsonl");"#,
    );
    // The log has a line for its header, and one for the poke.
    let log = bench.read("a.jsonl");
    let replay = |text: &str| {
        bench.write("a.jsonl", text);
        bench.run_on_craft(REPLAY)
    };

    let other_value = log.replace(r#""value":77"#, r#""value":78"#);
    replay(&other_value).assert_ends(FAILURE, &["ended on another digest"]);
    let unknown_variable = log.replace("cpu.r[9]", "cpu.s");
    replay(&unknown_variable).assert_ends(INPUT_ERROR, &["a.jsonl:2"]);
    let later_version = log.replace(r#""version":1"#, r#""version":99"#);
    replay(&later_version).assert_ends(INPUT_ERROR, &["format version 99"]);
    let header_alone = log.lines().next().unwrap();
    replay(header_alone).assert_ends(INPUT_ERROR, &["should have 1 inputs"]);
    replay("hello").assert_ends(INPUT_ERROR, &["a.jsonl:1"]);

    // A byte order mark, Windows line ends and blank lines do no harm.
    let edited_on_windows = format!("\u{FEFF}{}", log.replace('\n', "\r\n\r\n"));
    replay(&edited_on_windows).assert_prints(&[]);

    let started_late = bench.run_on_craft(&format!(r#"run_for("1 us"); {REPLAY}"#));
    started_late.assert_ends(INPUT_ERROR, &["begins with another state"]);
}

/// A run stops short of the events at its end time, so 12 ms hold 11 ticks.
#[test]
fn captured_variables_go_back_for_a_save_and_for_a_new_future() {
    let bench = counter();
    let output = bench.check_on_craft(
        r#"let ticks = 0;
        let wrap_times = [];
        every("1 ms", || { ticks += 1; poke("cpu.r[9]", ticks + wrap_times.len()) });
        on_write("cpu[COUNT]", |hit| if hit.value == 0 { wrap_times.push(now()) });
        run_for("12 ms");
        let first_digest = digest();

        // A visit to the past leaves the script's own variables as they are, even if it saves.
        go_to("5 ms");
        save("a.ckpt");
        assert_equal(ticks, 11);

        // This poke changes no value, but it starts a new future.
        poke("cpu.r[12]", 0);
        run_until("12 ms");
        assert_equal(digest(), first_digest);
        print(first_digest);"#,
    );
    let digest = output.stdout.trim();
    bench.check_script(&format!(
        r#"restore("a.ckpt");
        run_until("12 ms");
        assert_equal(digest(), "{digest}");"#
    ));
}
