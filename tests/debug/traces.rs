//! Traces, coverage, profiles and log levels. read_waves.py reads the VCD.

use crate::bench::{Bench, assert_says};
use crate::{COSMAC, COUNTER, MIL1750A};

fn counter() -> Bench {
    Bench::computer(COSMAC, COUNTER)
}

#[test]
fn a_text_trace_has_what_happened_in_its_window_in_order() {
    let output =
        counter().run("trace . --instructions cpu --variables cpu[COUNT] --begin 20us --end 26us");
    let lines = [
        "0.000020000  ram.data[256] = 0x01",
        "0.000021125  cpu          0007  LOOP+1           ADI 01H                  a.asm:4            ADI     1",
        "0.000023125  cpu          0009  KEEP             STR R2                   a.asm:5            KEEP    STR     2",
        "0.000023125  ram.data[256] = 0x02",
        "0.000025125  cpu          000A  KEEP+1           INC R7                   a.asm:6            INC     7",
    ];
    output.prints(&lines.join("|"));
}

#[test]
fn a_csv_trace_keeps_text_from_being_a_formula() {
    let bench = counter();
    let script = r#"define_element("sign", #{ variables: #{ text: "=1+1" } }); create("sign", "sign");
        let n = trace("a.CSV", #{ accesses: "cpu[COUNT]", variables: "s*t" }); run_for("14 us"); end_trace(n); run_for("1 ms");"#;
    bench.debug(script).prints("");
    let rows: Vec<_> = csv::Reader::from_path(bench.path("a.CSV"))
        .unwrap()
        .records()
        .map(Result::unwrap)
        .collect();
    let rows: Vec<_> = rows
        .iter()
        .map(|row| row.iter().take(7).collect::<Vec<_>>().join(" "))
        .collect();
    let expected = [
        "0.000000000 variable sign.text  '=1+1  ",
        "0.000009125 read cpu[COUNT] 256 0 LOOP a.asm:3",
        "0.000013125 write cpu[COUNT] 256 1 KEEP a.asm:5",
    ];
    assert_eq!(rows, expected);
}

#[test]
fn samples_show_what_moves_with_time() {
    let lines =
        "0.000000000  cpu.cycles = 0|0.001000000  cpu.cycles = 1000|0.002000000  cpu.cycles = 2000";
    counter()
        .run("trace . --variables cpu.cycles --every 1ms --for 3ms")
        .prints(lines);
}

#[test]
fn a_trace_in_a_flight_counts_from_time_zero_and_has_each_variable_once() {
    let monitor =
        r#"trace("a.txt", #{ buses: "bus", variables: "power", begin: "1 s", end: "1.125 s" });"#;
    let bench = Bench::with(&[("a.seqn", "R5 NO_OP"), ("m.rhai", monitor)]);
    assert!(
        bench
            .validate("cassini a.seqn --monitor m.rhai")
            .warnings
            .is_empty()
    );
    let trace = bench.read("a.txt");
    assert_eq!(
        (
            trace.matches("`bus` carried on A: ").count(),
            trace.matches("power.camera =").count()
        ),
        (6, 1)
    );
    assert!(trace.lines().all(|line| line.starts_with("1.00")));
}

#[test]
fn coverage_counts_lines_labels_and_both_ways_of_branches() {
    let program = " LDI 3\nLOOP SMI 1\n BNZ LOOP\n BZ DONE\nNEVER BDF NEVER\nDONE IDL\n";
    let mil1750a = " lisp r1,3\nloop sisp r1,1\n bnz loop\n bez done\nnever blt never\ndone bpt\n";
    for bench in [
        Bench::computer(COSMAC, program),
        Bench::computer(MIL1750A, mil1750a),
    ] {
        let expected = "TN:|SF:a.asm|FN:6,DONE|FN:2,LOOP|FN:5,NEVER|FNDA:1,DONE|FNDA:3,LOOP|FNDA:0,NEVER|FNF:3|FNH:2|\
            BRDA:3,0,0,2|BRDA:3,0,1,1|BRDA:4,0,0,1|BRDA:4,0,1,0|BRDA:5,0,0,-|BRDA:5,0,1,-|BRF:6|BRH:3|\
            DA:1,1|DA:2,3|DA:3,3|DA:4,1|DA:5,0|DA:6,1|LF:6|LH:5|end_of_record";
        bench.run("trace . --for 1ms --coverage -").prints(expected);
    }
}

#[test]
fn a_profile_adds_up_to_the_processors_own_counts() {
    let output = counter().run("trace . --begin 9125ns --end 1009125ns --profile -");
    output.says(0, &["60.00%         0.000600            300  KEEP\n 40.00%         0.000400            200  LOOP"]);
    let bench = Bench::with(&[]);
    let output = bench.script(r#"import "cassini"; profile("a.txt", #{ processors: "cds_b" }); run_for("1 s"); print(peek("cds_b.cpu.instructions"))"#);
    let counts = bench
        .read("a.txt")
        .lines()
        .skip(2)
        .map(|row| {
            row.split_whitespace()
                .nth(2)
                .unwrap()
                .parse::<u64>()
                .unwrap()
        })
        .sum::<u64>();
    output.prints(&counts.to_string());
}

#[test]
fn host_time_is_listed_by_element() {
    Bench::with(&[])
        .run("trace galileo --for 1s --host-time -")
        .says(0, &["a.hlm.cpu", "b.llm2.adapter", " 14  rti"]);
}

#[test]
fn log_levels_hide_and_add() {
    let script = r#"define_element("talker", #{ inputs: #{ ear: #{ type: "pulse", receive: || { print("said"); warn("warned") } } } });
        create("talker", "talker"); log_level("talker", parameter("level")); inject("talker.ear"); run_for("1 us");"#;
    let bench = Bench::with(&[("a.rhai", script)]);
    for (level, count) in [("off", 0), ("warn", 1), ("INFO", 2), ("debug", 3)] {
        let output = bench.run(&format!("run a.rhai --set level={level}"));
        let shown = ["warned", "said", "`talker.ear` received a pulse"]
            .map(|part| format!("{}{}", output.out, output.err).contains(part));
        assert_eq!(shown, [0, 1, 2].map(|position| position < count), "{level}");
    }
    assert_says(
        &counter().run("trace . --for 2us --log cpu=trace").err,
        &["0.000001125 s: `cpu` is at 0x0000"],
    );
}

#[test]
fn wrong_choices_are_refused_and_leave_old_files_whole() {
    let bench = counter();
    bench.write("old.txt", "old");
    for (options, cause) in [
        ("--variables cpu.z", "unknown variable"),
        ("--variables ram", "name a range"),
        ("--variables cpu.cycles", "`every`"),
        ("--variables x*", "no path fits"),
        ("--instructions ram", "not a processor"),
        (
            "--instructions cpu --begin 2s --end 1s",
            "begin before it ends",
        ),
        ("--instructions cpu --coverage a.asm", "source file"),
        ("--instructions cpu --profile old.txt", "two outputs"),
        ("--instructions cpu --log cpu=loud", "unknown log level"),
    ] {
        bench.assert_refused(&format!("trace . --for 1ms -o old.txt {options}"), &[cause]);
        assert_eq!(
            (bench.read("old.txt"), bench.read("a.asm")),
            ("old".into(), COUNTER.into())
        );
    }
    bench.assert_refused("trace . --instructions cpu", &["--for"]);
    bench.assert_refused(
        "trace . --for 1s --instructions cpu -o /dev/full",
        &["cannot write /dev/full"],
    );
}

#[test]
fn a_new_future_or_a_restore_ends_a_trace_with_a_warning() {
    for turn in [
        r#"go_to("15 us"); poke("cpu.d", 9)"#,
        r#"save("a.ckpt"); restore("a.ckpt")"#,
    ] {
        let script = format!(
            r#"trace("-", #{{ variables: "cpu[COUNT]" }}); run_for("30 us"); {turn}; run_for("1 ms")"#
        );
        let output = counter().debug(&script);
        output.says(0, &["has ended the traces"]);
        assert_eq!(output.out.lines().count(), 3);
    }
}
