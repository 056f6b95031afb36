//! Scripts that cannot be used exit 2, and say where and why.

use crate::{flatsat, run};

/// Each line is a script, then after `=>` the parts of its message with `|` between them.
#[track_caller]
fn refused(cases: &str) {
    for (script, parts) in cases.lines().map(|case| case.split_once(" => ").unwrap()) {
        let parts: Vec<_> = parts.split('|').chain(["a.rhai:2"]).collect();
        run(&format!("COMPUTER create(\"latch\", \"l\");\n{script}\n")).ends(2, &parts);
    }
}

#[test]
fn a_wrong_splice_names_both_ends() {
    refused(
        r#"splice("cpu.q", "ram.bus") => `cpu.q`|`ram.bus`|do not match
        splice("cpu.q", "l.out0") => `cpu.q`|`l.out0`|line output
        splice("l.out", "ram.protect") => `l.out`|`ram.protect`|8-bit word
        splice("cpu.memory", "l.registers", #{ at: 255 }) => `cpu.memory`|`l.registers`|overlaps `ram.bus`
        splice("cpu.io", "l.registers", #{ at: 8 }) => `cpu.io`|`l.registers`|past the last address
        splice("cpu.io", "l.registers", #{ at: -1 }) => `cpu.io`|`l.registers`|out of range
        splice("cpu.io", "l.registers", #{ latency: 5 }) => `cpu.io`|`l.registers`|cannot have a latency
        splice("l.out0", "cpu.ef1"); splice("l.out1", "cpu.ef1") => `l.out1`|`cpu.ef1`|already driven
        create("cdp1802", "lone"); run_for(1) => `lone.memory`|must be spliced"#,
    );
}

#[test]
fn a_misspelling_suggests_the_nearest() {
    refused(
        r#"create("rma", "x") => did you mean `ram`
        create("ram", "x", #{ sise: 4 }) => did you mean `size`
        splice("cpu.qq", "cpu.ef1") => did you mean `cpu.q`
        splice("cpu.q", "cpu.ef1", #{ latancy: 1 }) => did you mean `latency`
        peek("cpu.cycels") => did you mean `cpu.cycles`
        poke("cpv.d", 1) => did you mean `cpu`
        run_fro("1 s") => did you mean `run_for`
        fn helper() {} helpre() => did you mean `helper`
        run_for("1 mins") => did you mean `min`
        on_fault("unmaped", "warn") => did you mean `unmapped`
        define_element("x", #{ inputs: #{ a: "pluse" } }) => did you mean `pulse`"#,
    );
}

#[test]
fn absurd_values_are_refused() {
    refused(
        r#"create("ram", "x", #{ size: 1 << 40 }) => from 1 to 16777216
        create("ram", "x", #{ size: 0 }) => from 1 to
        for n in 0..99 { create("ram", `x${n}`, #{ size: 1 << 24 }) } => 128 MiB
        create("cdp1802", "x", #{ clock: "0 Hz" }) => above zero
        every("0 s", || 1) => above zero
        run_for("99999 d") => limit of 3653 d
        run_for(-1) => not a duration
        run_for("5") => needs a unit
        run_for(9); run_until(1) => has passed
        poke("cpu.d", 256) => does not fit
        peek("cpu.r[16]") => from 0 to 15
        step("ram", 1) => not a processor
        load("ram", "none.hex") => cannot read
        on_change("cpu.d", || 1) => takes 0"#,
    );
}

#[test]
fn what_has_no_end_is_stopped_at_a_stated_limit() {
    refused(
        r#"fn f() { f() } f() => 256 nested calls
        fn f() { [1].map(|x| f()) } f() => 256 nested calls
        let s = "x"; loop { s += s; } => 256 MiB
        let a = [1]; loop { a += a; } => 256 MiB
        blob(1 << 50) => 256 MiB
        blob(200_000_000).to_array() => 256 MiB
        blob(60_000_000, 44).as_string().to_chars() => 256 MiB
        blob(60_000_000, 44).as_string().split(",") => 256 MiB
        let a = []; a.pad(9000, blob(1 << 24, 65).as_string()); let text = `${[a]}`; text.len => 256 MiB
        let a = []; a.pad(9000, blob(1 << 24, 65).as_string()); #{ a: a }.to_json() => 256 MiB
        let a = []; a.pad(9000, blob(1 << 24, 65).as_string()); create("ram", "x", #{ size: a }) => 256 MiB
        let a = []; a.pad(9000, blob(1 << 24, 65).as_string()); throw a => 256 MiB
        let a = []; a.pad(9000, blob(1 << 24, 65).as_string()); at(0, || a.to_string()); run_for(1) => 256 MiB
        Fn("sl" + "eep").call(1000) => sleep
        define_assembly("x", #{ build: |o| create("x", "x") }); create("x", "x") => 32 deep
        define_element("x", #{ inputs: #{ i: #{ type: "pulse", receive: || send("o") } }, outputs: #{ o: "pulse" } }); create("x", "x"); splice("x.o", "x.i"); inject("x.i") => never settles"#,
    );
}

#[test]
fn an_error_is_placed_in_the_file_and_line_that_made_it() {
    for (part, main) in [
        ("\nlet x = ;", ""),
        ("\npeek(\"x.y\");", ""),
        ("fn f() {\n 1 / zero }", "part::f();"),
        ("fn f() { ||\n nothing() }", "at(1, part::f()); run_for(9);"),
        ("at(1, ||\n nothing());", "run_for(9);"),
        (
            "define_element(\"e\", #{ start: ||\n this.nothing });",
            "create(\"e\", \"e\"); run_for(9);",
        ),
        (
            "define_assembly(\"e\", #{ build: |o|\n create(\"x\", \"y\") });",
            "create(\"e\", \"e\");",
        ),
        (
            "create(\"latch\", \"l\"); on_period(\"1 s\", \"l.output\", |v|\n v.nothing());",
            "run_for(9);",
        ),
        ("\nimport \"part\";", ""),
    ] {
        let main = format!("import \"part\" as part; {main}");
        flatsat("run a.rhai", &[("a.rhai", &main), ("part.rhai", part)]).ends(2, &["part.rhai:2"]);
    }
}

#[test]
fn an_error_that_rhai_gives_no_line_still_names_its_file() {
    run("let a = []; let f = || a; a.push(f);").ends(2, &["a.rhai"]);
}

#[test]
fn a_misused_condition_is_explained_in_the_scripts_terms() {
    refused(
        r#"flag("cpu.q") && flag("cpu.df") => not Condition: join conditions with `&`
        if flag("cpu.q") { print(1) } => not Condition|use `peek`
        let c = value("cpu.d") > value("cpu.t") => of type Variable"#,
    );
}

#[test]
fn an_event_that_sets_itself_for_no_time_later_is_named() {
    refused("fn again() { after(0, again); } again(); run_for(1) => at one instant");
}

#[test]
fn a_script_that_exits_with_a_status_fails() {
    run("print(1); exit(0); print(2);").prints("1");
    run("fn f() { try { exit(3) } catch {} }\nf();").ends(1, &["a.rhai:2", "exit(3)"]);
    for status in ["\"no tape\"", "false", "1.0"] {
        run(&format!("exit({status});")).ends(1, &[status]);
    }
}

#[test]
fn a_comparison_across_types_is_not_just_false() {
    run("let on = 1; print([on == true, false == on, on != true, 0 == false]);")
        .prints("[true, false, false, true]");
    run(r#"print(now() > "30 s");"#).ends(2, &["a.rhai:1", "cannot be compared", "30 s"]);
}

#[test]
fn an_event_cannot_exit() {
    refused("at(0, || exit()); run_for(1) => can `halt`");
}

#[test]
fn an_endless_chain_of_closures_is_stopped_and_freed() {
    run("let f = || 1; loop { let g = f; f = || g.call(); }").ends(2, &["a.rhai:1", "256 MiB"]);
}

#[test]
fn a_last_operation_is_held_to_the_limit_too() {
    run("let a = []; a.pad(9000, blob(1 << 24, 65).as_string()); a.to_string()")
        .ends(2, &["a.rhai", "256 MiB"]);
}
