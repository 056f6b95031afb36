//! Durations that are no whole number of nanoseconds add up with no drift.

use crate::support::{assert_passes, run_script};

#[test]
fn runs_of_any_fractions_add_up() {
    assert_passes(
        r#"
        const SECOND = 1_000_000_000;
        for i in 0..15 { run_for("1/15 s"); }
        assert_equal(now(), SECOND);
        for duration in ["1/3 s", "250 ms", "1/7 s", "1/42 s", 250_000_000] { run_for(duration); }
        assert_equal(now(), 2 * SECOND);
        run_until("7/3 s");
        run_for("2/3 s");
        assert_equal(now(), 3 * SECOND);
        "#,
    );
}

#[test]
fn events_count_from_each_others_exact_times() {
    let output = run_script(
        r#"
        fn tick(count) {
            if count == 15 { print(now()); } else { after("1/15 s", Fn("tick").curry(count + 1)); }
        }
        at("1/3 s", || after("2/3 s", || print(now())));
        every("4/7 s", || after("3/7 s", || print(now())));
        tick(0);
        run_for("1100 ms");
        "#,
    );
    output.assert_prints(&["1000000000"; 3]);
}

#[test]
fn the_fraction_survives_going_back_and_a_checkpoint() {
    assert_passes(
        r#"
        const SECOND = 1_000_000_000;
        create_computer();
        keep_history();
        run_for("1/3 s");
        let third = now();
        save("third.ckpt");
        run_for("1/3 s");
        go_to(third);
        run_for("2/3 s");
        assert_equal(now(), SECOND);
        restore("third.ckpt");
        run_for("2/3 s");
        assert_equal(now(), SECOND);
        "#,
    );
}
