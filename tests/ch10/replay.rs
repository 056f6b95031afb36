use crate::Bench;

/// A script that polls a replay with a command that the recording has 24 times, 6 of them with no response.
fn poll(options: &str, times: usize) -> String {
    format!(
        r#"BUS create("mil1553_replay", "replay", #{{ {options} }}); splice("bus.stubs", "replay.bus");
        for n in 0..{times} {{ bus_send("bc", #{{ terminal: 1, subaddress: 1, count: 2 }}); }}
        run_for("1 s");
        print(["responses", "silences", "unmatched"].map(|name| peek(`replay.${{name}}`)));"#
    )
}

#[test]
fn a_replay_makes_the_same_recording_again() {
    let bench = Bench::recorded();
    bench
        .flatsat("run traffic.rhai --set replay=a.c10 --record b.c10")
        .ends(0, "");
    assert_eq!(
        bench.flatsat("bus dump b.c10").out,
        bench.flatsat("bus dump a.c10").out
    );
    assert_eq!(bench.read("b.c10"), bench.read("a.c10"));
}

#[test]
fn responses_run_out_or_repeat() {
    let bench = Bench::recorded();
    assert_eq!(
        bench.run(&poll(r#"file: "a.c10""#, 26), "").ends(0, "").out,
        "[18, 6, 2]\n"
    );
    assert_eq!(
        bench
            .run(&poll(r#"file: "a.c10", repeat: true"#, 26), "")
            .out,
        "[20, 6, 0]\n"
    );
    assert_eq!(
        bench
            .run(&poll(r#"file: "a.c10", terminals: [2]"#, 26), "")
            .out,
        "[0, 0, 0]\n"
    );
}

#[test]
fn the_file_is_found_beside_the_script_and_a_cut_is_warned_of() {
    let bench = Bench::recorded();
    let bytes = bench.read("a.c10");
    bench.write("craft/cut.c10", &bytes[..bytes.len() - 9]);
    bench.write(
        "craft/a.rhai",
        poll(r#"file: "cut.c10""#, 1).replace("BUS", crate::BUS),
    );
    assert_eq!(
        bench.flatsat("run craft/a.rhai").ends(0, "cut off").out,
        "[1, 0, 0]\n"
    );
}

#[test]
fn options_that_fit_no_recording_are_refused() {
    let bench = Bench::recorded();
    for (options, message) in [
        (r#"file: "none.c10""#, "cannot read none.c10"),
        (r#"file: "traffic.rhai""#, "not a Chapter 10 recording"),
        (r#"file: "a.c10", channel: 5"#, "one of those in a.c10: [2]"),
        (
            r#"file: "a.c10", terminals: [1, 7]"#,
            "no command to terminal 7",
        ),
        (r#"file: "a.c10", terminals: [31]"#, "from 0 to 30"),
    ] {
        bench.run(&poll(options, 1), "").ends(2, message);
    }
}
