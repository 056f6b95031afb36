//! Tests traces, coverage, profiles and log levels. `read_waves.py` tests the traces that are value
//! change dumps.
//!
//! Most tests use an 1802 that runs [`COUNTER`].
//!
//! `counter()` is a scratch folder with an 1802 computer. Its program, `COUNTER`, adds one to the
//! byte `COUNT` (at 0x100) and to R7 every 10 µs. The store has the label `KEEP`, on line 5, and
//! first runs at 13,125 ns. A trace's *window* is the span of time from its `begin` to its `end`.
//!
//! `check_script` runs a Rhai script, and asserts that the script's own assertions hold.
//! `check_on_craft` does so after building the folder's craft and starting its history.
//! `assert_ends` asserts the exit status, and that the messages have each of the given texts.

use serde::Deserialize;

use crate::bench::{Bench, assert_says};
use crate::support::{BOARD_1750A, BOARD_1802, COUNTER, SUCCESS, computer, counter};

#[test]
fn a_text_trace_has_what_happened_in_its_window_in_order() {
    let output =
        counter().run("trace . --instructions cpu --variables cpu[COUNT] --begin 20us --end 26us");
    output.assert_prints(&[
        "0.000020000  ram.data[256] = 0x01",
        "0.000021125  cpu          0007  LOOP+1           ADI 01H                  a.asm:4            ADI     1",
        "0.000023125  cpu          0009  KEEP             STR R2                   a.asm:5            KEEP    STR     2",
        "0.000023125  ram.data[256] = 0x02",
        "0.000025125  cpu          000A  KEEP+1           INC R7                   a.asm:6            INC     7",
    ]);
}

/// A row of a trace in CSV.
#[derive(Debug, Default, Deserialize, PartialEq)]
struct Row<'a> {
    seconds: &'a str,
    #[serde(rename = "type")]
    kind: &'a str,
    name: &'a str,
    address: &'a str,
    value: &'a str,
    symbol: &'a str,
    source: &'a str,
}

#[test]
fn a_csv_trace_keeps_text_from_being_a_formula() {
    let bench = counter();
    bench.check_on_craft(
        r#"define_element("sign", #{ variables: #{ text: "=1+1" } });
        create("sign", "sign");
        let number = trace("a.CSV", #{ accesses: "cpu[COUNT]", variables: "s*t" });
        run_for("14 us");
        end_trace(number);
        run_for("1 ms");"#,
    );
    let mut reader = csv::Reader::from_path(bench.path("a.CSV")).unwrap();
    let headers = reader.headers().unwrap().clone();
    let records: Vec<_> = reader.records().map(Result::unwrap).collect();
    let rows: Vec<Row> = records
        .iter()
        .map(|record| record.deserialize(Some(&headers)).unwrap())
        .collect();
    let expected = [
        Row {
            seconds: "0.000000000",
            kind: "variable",
            name: "sign.text",
            value: "'=1+1",
            ..Row::default()
        },
        Row {
            seconds: "0.000009125",
            kind: "read",
            name: "cpu[COUNT]",
            address: "256",
            value: "0",
            symbol: "LOOP",
            source: "a.asm:3",
        },
        Row {
            seconds: "0.000013125",
            kind: "write",
            name: "cpu[COUNT]",
            address: "256",
            value: "1",
            symbol: "KEEP",
            source: "a.asm:5",
        },
    ];
    assert_eq!(rows, expected);
}

#[test]
fn samples_show_what_moves_with_time() {
    let output = counter().run("trace . --variables cpu.cycles --every 1ms --for 3ms");
    output.assert_prints(&[
        "0.000000000  cpu.cycles = 0",
        "0.001000000  cpu.cycles = 1000",
        "0.002000000  cpu.cycles = 2000",
    ]);
}

#[test]
fn a_trace_in_a_flight_counts_from_time_zero_and_has_each_variable_once() {
    // In this eighth of a second, each of the six terminals is read once.
    let monitor =
        r#"trace("a.txt", #{ buses: "bus", variables: "power", begin: "1 s", end: "1.125 s" });"#;
    let bench = Bench::with(&[("a.seqn", "R5 NO_OP"), ("m.rhai", monitor)]);
    assert_eq!(
        bench.validate("cassini a.seqn --monitor m.rhai").warnings,
        []
    );
    let trace = bench.read("a.txt");
    assert_eq!(trace.matches("`bus` carried on A: ").count(), 6);
    assert_eq!(trace.matches("power.camera =").count(), 1);
    assert!(
        trace.lines().all(|line| line.starts_with("1.00")),
        "{trace}"
    );
}

#[test]
fn coverage_counts_lines_labels_and_both_ways_of_branches() {
    let program_1802 = "        LDI     3
LOOP    SMI     1
        BNZ     LOOP
        BZ      DONE
NEVER   BDF     NEVER
DONE    IDL
";
    let program_1750a = "        lisp    r1,3
loop    sisp    r1,1
        bnz     loop
        bez     done
never   blt     never
done    bpt
";
    // The format is that of LCOV, in which each label is a function.
    let header = ["TN:", "SF:a.asm"];
    let label_lines = ["FN:6,DONE", "FN:2,LOOP", "FN:5,NEVER"];
    let label_counts = ["FNDA:1,DONE", "FNDA:3,LOOP", "FNDA:0,NEVER"];
    let labels_found_and_hit = ["FNF:3", "FNH:2"];
    // Each branch has a count of the times that it was taken, and one of the times that it was not.
    let branch_counts = [
        "BRDA:3,0,0,2",
        "BRDA:3,0,1,1",
        "BRDA:4,0,0,1",
        "BRDA:4,0,1,0",
        "BRDA:5,0,0,-",
        "BRDA:5,0,1,-",
    ];
    let branches_found_and_hit = ["BRF:6", "BRH:3"];
    let line_counts = ["DA:1,1", "DA:2,3", "DA:3,3", "DA:4,1", "DA:5,0", "DA:6,1"];
    let lines_found_and_hit = ["LF:6", "LH:5"];
    let expected = [
        header.as_slice(),
        &label_lines,
        &label_counts,
        &labels_found_and_hit,
        &branch_counts,
        &branches_found_and_hit,
        &line_counts,
        &lines_found_and_hit,
        &["end_of_record"],
    ]
    .concat();
    for bench in [
        computer(BOARD_1802, program_1802),
        computer(BOARD_1750A, program_1750a),
    ] {
        bench
            .run("trace . --for 1ms --coverage -")
            .assert_prints(&expected);
    }
}

#[test]
fn a_profile_lists_each_labels_share_of_the_time_with_the_largest_first() {
    // The window holds 100 rounds of the loop. In each, three instructions of 2 µs lie under the
    // label `KEEP`, and two under `LOOP`.
    let output = counter().run("trace . --begin 9125ns --end 1009125ns --profile -");
    let rows = concat!(
        " 60.00%         0.000600            300  KEEP\n",
        " 40.00%         0.000400            200  LOOP",
    );
    output.assert_ends(SUCCESS, &[rows]);
}

#[test]
fn a_profile_adds_up_to_the_processors_own_count_of_instructions() {
    const HEADING_LINES: usize = 2;
    const INSTRUCTIONS_COLUMN: usize = 2;
    let bench = Bench::empty();
    let output = bench.check_script(
        r#"import "cassini";
        profile("a.txt", #{ processors: "cds_b" });
        run_for("1 s");
        print(peek("cds_b.cpu.instructions"));"#,
    );
    let mut total: u64 = 0;
    for row in bench.read("a.txt").lines().skip(HEADING_LINES) {
        let instructions = row.split_whitespace().nth(INSTRUCTIONS_COLUMN).unwrap();
        total += instructions.parse::<u64>().unwrap();
    }
    output.assert_prints(&[&total.to_string()]);
}

#[test]
fn host_time_is_listed_by_element() {
    let output = Bench::empty().run("trace galileo --for 1s --host-time -");
    // The clock `rti` ticks 15 times a second, but the tick at 1 s lies just outside the run.
    output.assert_ends(SUCCESS, &["a.hlm.cpu", "b.llm2.adapter", " 14  rti"]);
}

#[test]
fn log_levels_hide_and_add() {
    const WARNING: &str = "warned";
    const PRINTED: &str = "said";
    const RECEPTION: &str = "`talker.input` received a pulse";
    let script = r#"
        define_element("talker", #{
            inputs: #{ input: #{ type: "pulse", receive: || { print("said"); warn("warned") } } },
        });
        create("talker", "talker");
        log_level("talker", parameter("level"));
        inject("talker.input");
        run_for("1 us");"#;
    let bench = Bench::with(&[("a.rhai", script)]);
    let shown_at = |level: &str| {
        let output = bench.run(&format!("run a.rhai --set level={level}"));
        output.assert_status(SUCCESS);
        let all_output = output.stdout + &output.stderr;
        let mut messages = vec![WARNING, PRINTED, RECEPTION];
        messages.retain(|message| all_output.contains(message));
        messages
    };
    assert!(shown_at("off").is_empty());
    assert_eq!(shown_at("warn"), [WARNING]);
    assert_eq!(shown_at("INFO"), [WARNING, PRINTED]);
    assert_eq!(shown_at("debug"), [WARNING, PRINTED, RECEPTION]);

    let traced = counter().run("trace . --for 2us --log cpu=trace");
    assert_says(&traced.stderr, &["0.000001125 s: `cpu` is at 0x0000"]);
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
        assert_eq!(bench.read("old.txt"), "old");
        assert_eq!(bench.read("a.asm"), COUNTER);
    }
    bench.assert_refused("trace . --instructions cpu", &["--for"]);
    bench.assert_refused(
        "trace . --for 1s --instructions cpu -o /dev/full",
        &["cannot write /dev/full"],
    );
}

#[test]
fn a_new_future_or_a_restore_ends_a_trace_with_a_warning() {
    let new_future = r#"go_to("15 us"); poke("cpu.d", 9);"#;
    let restore = r#"save("a.ckpt"); restore("a.ckpt");"#;
    for interruption in [new_future, restore] {
        let output = counter().check_on_craft(&format!(
            r#"trace("-", #{{ variables: "cpu[COUNT]" }});
            run_for("30 us");
            {interruption}
            run_for("1 ms");"#
        ));
        output.assert_says(&["has ended the traces"]);
        // The trace has only the count's first value, and its two changes in the first 30 µs.
        assert_eq!(output.lines().len(), 3);
    }
}

#[test]
fn the_range_that_list_prints_for_an_array_names_all_of_its_items() {
    let bench = counter();
    let listing = bench.run("list variables . cpu").stdout;
    let mut words = listing.split_whitespace();
    let registers = words.find(|word| word.starts_with("cpu.r[")).unwrap();
    let trace = |items: &str| bench.run(&format!("trace . --for 1us --variables {items}"));

    let whole_array = trace("cpu.r");
    whole_array.assert_says(&["cpu.r[15]"]);
    assert_eq!(trace(registers).stdout, whole_array.stdout);
    assert_eq!(trace("cpu.r[0..16]").stdout, whole_array.stdout);
    trace("cpu.r[0..=16]").assert_says(&["not within the array's 16 items"]);
}
