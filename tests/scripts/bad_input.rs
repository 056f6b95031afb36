//! A script that cannot be used ends with exit status 2, and its error says where and why.
//!
//! `create_computer()` creates a CDP1802 `cpu` with 256 bytes of `ram`. A *splice* is a connection
//! between two ports. `assert_ends` asserts the exit status, and that the messages have each of the
//! given texts. `run_script` adds the tests' helper functions to a script, and `run_bare_script`
//! does not.

use crate::support::{FAILED, REFUSED, assert_passes, run_bare_script, run_flatsat, run_script};

/// Asserts that `statements` are refused, with their line and all of `message_parts`. They run on a
/// craft that has a `cpu`, its `ram` and a `latch`.
#[track_caller]
fn assert_refused(statements: &str, message_parts: &[&str]) {
    let craft = r#"create_computer(); create("latch", "latch");"#;
    let on_one_line = statements.replace('\n', " ");
    let output = run_script(&format!("{craft}\n{on_one_line}"));
    output.assert_ends(REFUSED, message_parts);
    output.assert_ends(REFUSED, &["script.rhai:2"]);
}

/// Asserts that a splice is refused, with the names of both its ends and with `reason`.
#[track_caller]
fn assert_splice_refused(first: &str, second: &str, options: &str, reason: &str) {
    assert_refused(
        &format!("splice({first:?}, {second:?}, #{{ {options} }})"),
        &[&format!("`{first}`"), &format!("`{second}`"), reason],
    );
}

#[test]
fn a_wrong_splice_names_both_ends() {
    assert_splice_refused("cpu.q", "ram.bus", "", "do not match");
    assert_splice_refused("cpu.q", "latch.out0", "", "line output");
    assert_splice_refused("latch.out", "ram.protect", "", "8-bit word");
    assert_splice_refused(
        "cpu.memory",
        "latch.registers",
        "at: 255",
        "overlaps `ram.bus`",
    );
    assert_splice_refused(
        "cpu.io",
        "latch.registers",
        "at: 8",
        "past the last address",
    );
    assert_splice_refused("cpu.io", "latch.registers", "at: -1", "out of range");
    assert_splice_refused(
        "cpu.io",
        "latch.registers",
        "latency: 5",
        "cannot have a latency",
    );
    assert_refused(
        r#"splice("latch.out0", "cpu.ef1"); splice("latch.out1", "cpu.ef1")"#,
        &["`latch.out1`", "`cpu.ef1`", "already driven"],
    );
}

#[test]
fn a_craft_does_not_run_without_a_required_splice() {
    assert_refused(
        r#"create("cdp1802", "lone"); run_for(1)"#,
        &["`lone.memory`", "must be spliced"],
    );
}

#[test]
fn a_misspelling_suggests_the_nearest_name() {
    for (statement, nearest) in [
        (r#"create("rma", "new")"#, "ram"),
        (r#"create("ram", "new", #{ sise: 4 })"#, "size"),
        (r#"splice("cpu.qq", "cpu.ef1")"#, "cpu.q"),
        (r#"splice("cpu.q", "cpu.ef1", #{ latancy: 1 })"#, "latency"),
        (r#"peek("cpu.cycels")"#, "cpu.cycles"),
        (r#"poke("cpv.d", 1)"#, "cpu"),
        (r#"run_fro("1 s")"#, "run_for"),
        ("fn helper() {} helpre()", "helper"),
        (r#"run_for("1 mins")"#, "min"),
        (r#"on_fault("unmaped", "warn")"#, "unmapped"),
        (
            r#"define_element("new", #{ inputs: #{ tick: "pluse" } })"#,
            "pulse",
        ),
    ] {
        assert_refused(statement, &[&format!("did you mean `{nearest}`")]);
    }
}

#[test]
fn absurd_values_are_refused() {
    for (statement, message) in [
        (
            r#"create("ram", "new", #{ size: 1 << 40 })"#,
            "from 1 to 1073741824",
        ),
        (r#"create("ram", "new", #{ size: 0 })"#, "from 1 to"),
        (
            r#"for index in 0..99 { create("ram", `ram${index}`, #{ size: 1 << 24 }) }"#,
            "past its limit of 1024 MiB of memory",
        ),
        (
            r#"create("cdp1802", "new", #{ clock: "0 Hz" })"#,
            "above zero",
        ),
        (r#"every("0 s", || 1)"#, "above zero"),
        (r#"run_for("99999 d")"#, "limit of 3653 d"),
        ("run_for(-1)", "not a duration"),
        (r#"run_for("5")"#, "needs a unit"),
        ("run_for(9); run_until(1)", "has passed"),
        (r#"poke("cpu.d", 256)"#, "does not fit"),
        (r#"peek("cpu.r[16]")"#, "from 0 to 15"),
        (r#"step("ram", 1)"#, "not a processor"),
        (r#"load("ram", "none.hex")"#, "cannot read"),
        (r#"on_change("cpu.d", || 1)"#, "takes 0"),
    ] {
        assert_refused(statement, &[message]);
    }
}

#[test]
fn endless_recursion_is_stopped_at_a_stated_limit() {
    assert_refused("fn again() { again() } again()", &["256 nested calls"]);
    assert_refused(
        "fn again() { [1].map(|item| again()) } again()",
        &["256 nested calls"],
    );
    assert_refused(
        r#"define_assembly("nest", #{ build: |options| create("nest", "inner") });
        create("nest", "outer")"#,
        &["32 deep"],
    );
}

/// The limit of a script's memory, as errors state it.
const MEMORY_LIMIT: &str = "256 MiB";

/// Makes `huge`, an array that takes little memory because its 9,000 items share one string of 16
/// MiB (of the letter A, whose code is 65). Any copy of it as text would take 140 GiB.
const HUGE_ARRAY: &str = "let huge = []; huge.pad(9000, blob(1 << 24, 65).as_string());";

/// In these statements, 44 is the code of a comma.
#[test]
fn growing_values_are_stopped_at_a_stated_limit() {
    for statements in [
        r#"let text = "x"; loop { text += text; }"#,
        "let array = [1]; loop { array += array; }",
        "blob(1 << 50)",
        "blob(200_000_000).to_array()",
        "blob(60_000_000, 44).as_string().to_chars()",
        r#"let commas = blob(60_000_000, 44).as_string(); commas.split(",")"#,
    ] {
        assert_refused(statements, &[MEMORY_LIMIT]);
    }
}

#[test]
fn copying_shared_strings_is_stopped_at_a_stated_limit() {
    for statements in [
        "let text = `${[huge]}`; text.len",
        "#{ items: huge }.to_json()",
        r#"create("ram", "new", #{ size: huge })"#,
        "throw huge",
        "at(0, || huge.to_string()); run_for(1)",
    ] {
        assert_refused(&format!("{HUGE_ARRAY} {statements}"), &[MEMORY_LIMIT]);
    }
}

#[test]
fn the_last_operation_of_a_script_is_held_to_the_limit_too() {
    run_bare_script(&format!("{HUGE_ARRAY} huge.to_string()"))
        .assert_ends(REFUSED, &["script.rhai", MEMORY_LIMIT]);
}

#[test]
fn an_endless_chain_of_closures_is_stopped_and_freed() {
    let script = "let chain = || 1; loop { let rest = chain; chain = || rest.call(); }";
    run_bare_script(script).assert_ends(REFUSED, &["script.rhai:1", MEMORY_LIMIT]);
}

#[test]
fn a_script_cannot_sleep_even_by_a_computed_name() {
    assert_refused(r#"Fn("sl" + "eep").call(1000)"#, &["sleep"]);
}

#[test]
fn a_pulse_that_goes_round_a_loop_in_no_time_is_stopped() {
    assert_refused(
        r#"define_element("echo", #{
            inputs: #{ input: #{ type: "pulse", receive: || send("output") } },
            outputs: #{ output: "pulse" },
        });
        create("echo", "echo");
        splice("echo.output", "echo.input");
        inject("echo.input")"#,
        &["never settles"],
    );
}

#[test]
fn an_event_that_sets_itself_for_no_time_later_is_stopped() {
    assert_refused(
        "fn again() { after(0, again); } again(); run_for(1)",
        &["at one instant"],
    );
}

/// In each case the mistake is on line 2 of an imported file.
#[test]
fn an_error_names_the_file_and_line_of_the_mistake() {
    for (imported, main) in [
        ("\nlet missing_value = ;", ""),
        ("\npeek(\"no.variable\");", ""),
        ("fn divide() {\n 1 / undefined }", "part::divide();"),
        (
            "fn action() { ||\n undefined() }",
            "at(1, part::action()); run_for(9);",
        ),
        ("at(1, ||\n undefined());", "run_for(9);"),
        (
            "define_element(\"bad\", #{ start: ||\n this.undefined });",
            "create(\"bad\", \"bad\"); run_for(9);",
        ),
        (
            "define_assembly(\"bad\", #{ build: |options|\n create(\"undefined\", \"part\") });",
            "create(\"bad\", \"bad\");",
        ),
        (
            "create(\"latch\", \"latch\"); \
             on_period(\"1 s\", \"latch.output\", |level|\n level.undefined());",
            "run_for(9);",
        ),
        ("\nimport \"part\";", ""),
    ] {
        let main = format!("import \"part\" as part; {main}");
        run_flatsat(
            "run main.rhai",
            &[("main.rhai", &main), ("part.rhai", imported)],
        )
        .assert_ends(REFUSED, &["part.rhai:2"]);
    }
}

#[test]
fn an_error_for_which_rhai_has_no_line_still_names_its_file() {
    let data_race = "let array = []; let closure = || array; array.push(closure);";
    run_bare_script(data_race).assert_ends(REFUSED, &["script.rhai"]);
}

#[test]
fn a_misused_condition_is_explained_in_the_scripts_terms() {
    assert_refused(
        r#"flag("cpu.q") && flag("cpu.df")"#,
        &["not Condition: join conditions with `&`"],
    );
    assert_refused(
        r#"if flag("cpu.q") { print(1) }"#,
        &["not Condition", "use `peek`"],
    );
    assert_refused(
        r#"let condition = value("cpu.d") > value("cpu.t")"#,
        &["of type Variable"],
    );
}

#[test]
fn a_script_that_exits_with_zero_ends_there_and_succeeds() {
    run_bare_script(r#"print("before"); exit(0); print("after");"#).assert_prints(&["before"]);
}

#[test]
fn a_script_that_exits_with_anything_else_fails() {
    let uncatchable = "fn leave() { try { exit(3) } catch {} }\nleave();";
    run_bare_script(uncatchable).assert_ends(FAILED, &["script.rhai:2", "exit(3)"]);
    for status in ["\"no tape\"", "false", "1.0"] {
        run_bare_script(&format!("exit({status});")).assert_ends(FAILED, &[status]);
    }
}

#[test]
fn an_event_cannot_exit() {
    assert_refused("at(0, || exit()); run_for(1)", &["can `halt`"]);
}

/// Rhai by itself finds any two values of different types unequal.
#[test]
fn a_flag_can_be_compared_with_true_and_false() {
    assert_passes(
        "
        let on = 1;
        assert(on == true);
        assert(!(false == on));
        assert(!(on != true));
        assert(0 == false);
        ",
    );
}

#[test]
fn a_time_cannot_be_compared_with_text() {
    run_script(r#"print(now() > "30 s");"#)
        .assert_ends(REFUSED, &["script.rhai:1", "cannot be compared", "30 s"]);
}
