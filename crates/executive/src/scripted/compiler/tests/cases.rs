//! Tests of the compiler of scripted elements on what random scripts do not reach: the reasons for
//! which it leaves a function to Rhai, the limits, constants, the count of calls, and the lines
//! that errors name.

use std::fs;
use std::sync::atomic::Ordering;

use flatsat_base::time::SECOND;
use flatsat_kernel::{Engine, Machine};

use super::Bench;
use crate::{Workspace, checkpoint};

/// A script whose element `device` runs `body` once. `definitions` stand on the first line, and
/// `body` on the third.
fn script_with(definitions: &str, body: &str) -> String {
    format!(
        r#"{definitions}
        define_element("device", #{{ state: #{{ n: 0, list: [] }}, inputs: #{{ kick: #{{ type: "pulse", receive: || {{
            {body}
        }} }} }} }});
        create("device", "device");
        inject("device.kick");
        run_for("1 ms");"#
    )
}

/// What a script prints, and any error, which must be the same in Rhai and compiled.
fn outcome_of(script: &str) -> Vec<String> {
    let [expected, found] = [Engine::Interpreter, Engine::Translator].map(|engine| {
        let mut bench = Bench::new(engine);
        let outcome = bench.run(script);
        let mut lines = bench.take_lines();
        lines.extend(outcome.err().map(|error| error.to_string()));
        lines
    });
    assert_eq!(found, expected);
    found
}

/// The functions that Rhai has run for a script, each with what kept it from being compiled.
fn interpreted_in(engine: Engine, script: &str) -> Vec<String> {
    let mut bench = Bench::new(engine);
    bench.run(script).unwrap();
    let functions = bench.environment.interpreted_functions.called();
    let described = functions
        .iter()
        .map(|f| format!("{}: {}", f.name, f.obstacle));
    described.collect()
}

#[test]
fn a_function_that_is_not_compiled_is_named_with_its_construct() {
    let script = script_with("", "try { this.n += 1; } catch {}");
    let listed = interpreted_in(Engine::Translator, &script);
    assert_eq!(listed, ["device.kick.receive: `try` at craft.rhai:3"]);
}

#[test]
fn a_helper_that_is_not_compiled_leaves_its_caller_compiled() {
    let helper = "fn safely(n) { try { return 1 / n; } catch { return 0; } }";
    let script = script_with(helper, "this.n = safely(this.n);");
    let listed = interpreted_in(Engine::Translator, &script);
    assert_eq!(listed, ["safely: `try` at craft.rhai:1"]);
}

#[test]
fn a_rare_builtin_function_leaves_its_caller_compiled() {
    let script = script_with("", r#"this.n = parse_int("12".to_upper());"#);
    assert!(interpreted_in(Engine::Translator, &script).is_empty());
}

#[test]
fn the_interpreter_compiles_nothing() {
    let listed = interpreted_in(Engine::Interpreter, &script_with("", "this.n += 1;"));
    assert_eq!(listed, ["device.kick.receive: `--engine interpreter`"]);
}

#[test]
fn a_constant_that_is_defined_again_has_its_new_value() {
    let script = script_with("const GAIN = 1;", "print(global::GAIN);");
    let again = r#"const GAIN = 2; inject("device.kick"); run_for("1 ms");"#;
    assert_eq!(outcome_of(&format!("{script}{again}")), ["1", "2"]);
}

#[test]
fn a_constant_that_is_defined_again_at_a_prompt_has_its_new_value() {
    let mut bench = Bench::new(Engine::Translator);
    let mut workspace = Workspace::default();
    let first = script_with("const GAIN = 1;", "print(global::GAIN);");
    for line in [
        &first,
        "const GAIN = 2;",
        r#"inject("device.kick"); run_for("1 ms");"#,
    ] {
        let _ = bench
            .simulation
            .evaluate(&mut workspace, "line", line)
            .unwrap();
    }
    assert_eq!(bench.take_lines(), ["1", "2"]);
}

#[test]
fn a_function_can_change_its_copy_of_a_constant() {
    let definitions = "const N = 1; const T = [1]; fn table() { global::T }";
    for body in [
        "this.list.push(global::N); this.list[0] += 1; print(this.list[0]);",
        "this.list += global::T; this.list[0] += 1; print(this.list[0]);",
        "this.list.push([table()]); this.list[0][0].push(5); print(this.list[0][0].len());",
        "print(table().pop() + pop(global::T));",
        "for n in global::T { n += 1; print(n); }",
        "print((loop { break global::T; }).pop() + 1);",
        "let text = `é\n${1}`; print(`${text.len() - 2 + { global /* */ ::\r\n T }.pop()}`);",
        "try { this.list.push(global::N); this.list[0] += 1; print(this.list[0]); } catch {}",
    ] {
        assert_eq!(outcome_of(&script_with(definitions, body)), ["2"], "{body}");
    }
}

#[test]
fn a_function_can_change_its_copy_of_a_constant_that_is_defined_after_the_kind() {
    let body = "let list = table(); list.reverse(); print(list);";
    let script = script_with("const EARLY = 0; fn table() { global::T }", body);
    let script = script.replace("create(", "const T = [1, 2]; create(");
    assert_eq!(outcome_of(&script), ["[2, 1]"]);
}

#[test]
fn a_function_cannot_change_a_constant_itself() {
    let outcome = outcome_of(&script_with("const T = [1];", "global::T.push(2);"));
    assert!(outcome[0].contains("constant"), "{outcome:?}");
}

#[test]
fn a_function_that_keeps_a_constant_is_compiled() {
    let script = script_with("const N = 1;", "this.list.push(global::N);");
    assert!(interpreted_in(Engine::Translator, &script).is_empty());
}

#[test]
fn closures_that_copy_constants_are_restored_from_a_checkpoint() {
    let mut bench = Bench::new(Engine::Translator);
    let script = r#"
        const A = "a"; const B = "b";
        define_element("pair", #{ start: || global::A, reset: || print(global::A), poked: || print(global::B),
            variables: #{ n: 0 } });
        create("pair", "pair");"#;
    bench.run(script).unwrap();
    let saved = checkpoint::to_bytes(&mut bench.simulation).unwrap();
    checkpoint::restore_from_bytes(&mut bench.simulation, &saved).unwrap();
    bench.run(r#"reset("pair"); poke("pair.n", 1);"#).unwrap();
    assert_eq!(bench.take_lines(), ["a", "b"]);
}

#[test]
fn a_table_that_a_function_changes_is_whole_again_at_the_next_call() {
    let script = script_with("", "let table = [1, 2]; table[0] += 1; print(table);");
    let again = r#"inject("device.kick"); run_for("1 ms");"#;
    assert_eq!(
        outcome_of(&format!("{script}{again}")),
        ["[2, 2]", "[2, 2]"]
    );
}

#[test]
fn a_chain_of_calls_meets_the_limit_of_depth_where_rhai_does() {
    let script = script_with("fn a() { b() } fn b() { c() } fn c() { 0 }", "a();");
    // The element's own function is the first level, and `c` is the fourth.
    for (max_depth, is_enough) in [(3, false), (4, true)] {
        for engine in [Engine::Interpreter, Engine::Translator] {
            let mut bench = Bench::with_limits(engine, "".as_ref(), |rhai| {
                rhai.set_max_call_levels(max_depth);
            });
            assert_eq!(bench.run(&script).is_ok(), is_enough, "{engine:?}");
        }
    }
}

/// A craft that has run for a while, and whose element runs `body` in every millisecond. The heap
/// has just passed the limit of memory.
fn bench_with_full_heap(engine: Engine, body: &str) -> Bench {
    let script = format!(
        r#"define_element("device", #{{
            state: #{{ n: 0, list: [], bytes: blob(9) }},
            outputs: #{{ out: "bytes" }},
            start: || repeat_timer("tick", "1 ms"),
            timers: #{{ tick: || {body} }},
        }});
        create("device", "device");
        run_for("2500 us");"#
    );
    let mut bench = Bench::new(engine);
    bench.run(&script).unwrap();
    let heap_size = &bench.transcript.heap_size;
    heap_size.store(usize::MAX, Ordering::Relaxed);
    bench
}

/// Asserts that the element of [`bench_with_full_heap`] fails in its very next call, in both engines
/// alike. `before_call` is done to the craft first.
fn assert_meets_limit_of_memory(body: &str, before_call: fn(&mut Machine)) {
    let [expected, found] = [Engine::Interpreter, Engine::Translator].map(|engine| {
        let mut bench = bench_with_full_heap(engine, body);
        before_call(&mut bench.simulation.craft.machine);
        bench.simulation.run_until(SECOND).unwrap_err().to_string()
    });
    assert_eq!(found, expected);
    assert!(found.contains("`device` at 0.003 s"), "{found}");
    assert!(found.contains("MiB of memory"), "{found}");
}

#[test]
fn an_element_that_grows_a_little_in_each_call_meets_the_limit_of_memory() {
    assert_meets_limit_of_memory("this.list.push(1)", |_| {});
}

#[test]
fn an_element_that_sends_bytes_meets_the_limit_of_memory() {
    assert_meets_limit_of_memory(r#"send("out", this.bytes)"#, |_| {});
}

#[test]
fn an_element_that_a_snapshot_has_copied_meets_the_limit_of_memory() {
    assert_meets_limit_of_memory("this.n += 1", |machine| drop(machine.snapshot()));
}

#[test]
fn guards_within_guards_cannot_make_the_compiler_run_without_end() {
    // Each guard serves a case and a range, so the innermost would be compiled 2^16 times.
    let mut guard = "true".to_owned();
    for _ in 0..16 {
        guard = format!("switch 5 {{ 0 | 100..999 if {guard} => true, _ => false }}");
    }
    assert_eq!(
        outcome_of(&script_with("", &format!("print({guard});"))),
        ["false"]
    );
}

#[test]
fn a_bad_result_is_blamed_on_the_function_that_gave_it() {
    let state = r#"state: #{ x: 0.0 }, continuous: #{ states: "x", step: "1 ms", "#;
    for (part, line) in [
        (r#"registers: [#{ name: "a", read: || 256 }]"#.into(), 3),
        (r#"registers: [#{ name: "a", read: Fn("text") }]"#.into(), 1),
        (
            r#"inputs: #{ registers: #{ type: "address", size: 1, read: |address| () } }"#.into(),
            3,
        ),
        (format!(r#"registers: ["a"], {state} rates: || 1.0 }}"#), 3),
        (
            format!(
                r#"registers: ["a"], {state} rates: || [1.0], crossing: || (), crossed: || () }}"#
            ),
            3,
        ),
    ] {
        let script = format!(
            r#"fn text() {{ "text" }}
            define_element("device", #{{
                {part}
            }});
            define_element("reader", #{{
                outputs: #{{ bus: #{{ type: "address", size: 1 }} }},
                start: || read("bus", 0),
            }});
            create("device", "device");
            create("reader", "reader");
            splice("reader.bus", "device.registers");
            run_for("2 ms");"#
        );
        let error = outcome_of(&script).concat();
        let expected_start = format!("craft.rhai:{line}: `device` at");
        assert!(error.starts_with(&expected_start), "{part}: {error}");
    }
}

#[test]
fn a_function_that_another_script_has_made_is_blamed_in_that_script() {
    let folder = tempfile::tempdir().unwrap();
    let module = "fn equations() {\n || 1.0 }";
    fs::write(folder.path().join("parts.rhai"), module).unwrap();
    let script = r#"import "parts" as parts;
        define_element("device", #{
            state: #{ x: 0.0 },
            continuous: #{ states: "x", step: "1 ms", rates: parts::equations() },
        });
        create("device", "device");
        run_for("2 ms");"#;
    let mut bench = Bench::with_limits(Engine::Translator, folder.path(), |_| {});
    let error = bench.run(script).unwrap_err().to_string();
    assert!(error.contains("parts.rhai:2: `device` at"), "{error}");
}

/// A ball that falls and bounces.
const BALL: &str = r#"
    define_element("ball", #{
        variables: #{ height: 5.0, speed: 0.0, bounces: 0 },
        continuous: #{
            states: ["height", "speed"],
            step: "100 ms",
            rates: || [this.speed, -10.0 + sin(now() / 1e9)],
            crossing: || this.height,
            crossed: || if this.speed < 0.0 { this.speed *= -0.5; this.bounces += 1; },
        },
    });
    create("ball", "ball");
    run_for("1550 ms");"#;

#[test]
fn compiled_continuous_states_follow_the_same_path() {
    let report = r#"print(peek("ball.bounces")); print(`${peek("ball.height")} ${digest()}`);"#;
    let script = format!("{BALL}{report}");
    assert_eq!(outcome_of(&script)[0], "1");
    assert!(interpreted_in(Engine::Translator, &script).is_empty());
}

#[test]
fn compiled_calls_of_rates_and_crossing_are_counted() {
    let [interpreted, compiled] = [Engine::Interpreter, Engine::Translator].map(|engine| {
        let mut bench = Bench::new(engine);
        bench.run(BALL).unwrap();
        bench
            .run(r#"peek("ball.height"); run_for("1 s");"#)
            .unwrap();
        bench
    });
    assert_eq!(compiled.compiled_calls(), interpreted.interpreted_calls());
}
