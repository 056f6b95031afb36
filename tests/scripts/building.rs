//! Splices, taps, assemblies, imports, parameters and loading.

use crate::{COMPUTER, flatsat, run};

#[test]
fn an_address_splice_maps_a_range_and_translates_it() {
    run(r#"MASTER create("ram", "ram", #{ size: 64 });
        splice("master.bus", "ram.bus", #{ at: 0x10, size: 4, offset: 0x20 });
        splice("ram.bus", "master.bus", #{ at: 0x80 });
        put(0x13, 7); show(0xA3); print(peek("ram.data[0x23]")); show(0x14);"#)
    .prints("7|7|0")
    .ends(
        0,
        &["`master` at 0 s: read of unmapped bus at address 0x0014"],
    );
}

#[test]
fn a_processor_sees_one_memory_through_mirrors() {
    run(r#"COMPUTER splice("cpu.memory", "ram.bus", #{ at: 0x800, offset: 0x80 });
        poke("ram.data", [0xF8, 9, 0x54]); poke("cpu.r[4]", 0x801); step("cpu", 2); print(peek("ram.data[0x81]"));"#)
    .prints("9");
}

#[test]
fn a_tap_corrupts_or_drops_accesses() {
    run(r#"MASTER create("ram", "ram", #{ size: 8 }); splice("master.bus", "ram.bus", #{ at: 16, offset: 4 });
        tap("t", "master.bus", "ram.bus", #{ flip: 1 }); put(17, 4); print(peek("ram.data[5]")); show(17);
        poke("t.drop", true); put(17, 9); show(17); print(`${peek("ram.data[5]")} ${peek("t.count")}`);"#)
    .prints("5|4|0|5 4");
}

#[test]
fn a_tap_logs_each_type_of_message_and_keeps_the_latency() {
    for (port, value, logged, received) in [
        (r#"type: "pulse""#, "()", "pulse", ""),
        (r#"type: "word", width: 12"#, "0x123", "0x123", "291"),
        (r#"type: "line""#, "true", "0x1", "1"),
        (r#"type: "signal", unit: "V""#, "2.5", "2.5", "2.5"),
        (r#"type: "bytes""#, r#""hi""#, "68 69", "[6869]"),
        (r#"type: "dma""#, "7", "0x7", "7"),
        (r#"type: "bus", protocol: "p""#, "[1]", "01", "[01]"),
    ] {
        let receive = if received.is_empty() {
            "|| print(`${now()} `)"
        } else {
            "|v| print(`${now()} ${v}`)"
        };
        let at = if port.contains("bus") { 1 } else { 2 };
        run(&format!(
            r#"define_element("from", #{{ outputs: #{{ p: #{{ {port} }} }}, start: || send("p", {value}) }});
            define_element("to", #{{ inputs: #{{ p: #{{ {port}, receive: {receive} }} }} }});
            create("from", "a"); create("to", "b"); splice("a.p", "b.p", #{{ latency: "2 us" }});
            tap("t", "a.p", "b.p", #{{ log: true }}); run_for("1 ms");"#
        ))
        .prints(&format!("0.00000{at}000 t > {logged}|2000 {received}"));
    }
}

#[test]
fn a_tap_on_a_held_value_follows_flip_and_drop_at_once() {
    run(r#"create("latch", "l"); create("io_port", "p"); splice("l.out", "p.input");
        tap("t", "l.out", "p.input", #{ flip: 1 }); fn show() { run_for(1); print(peek("p.input")); }
        show(); poke("t.flip", 0); show();
        poke("t.drop", 1); poke("l.output", 6); show(); poke("t.drop", 0); show();"#)
    .prints("1|0|0|6");
}

#[test]
fn a_tap_flips_the_bits_of_a_signal_while_that_leaves_a_number() {
    run(
        r#"define_element("source", #{ outputs: #{ out: #{ type: "signal", unit: "V" } }, start: || send("out", 1.5) });
        define_element("meter", #{ variables: #{ volts: 0.0 },
            inputs: #{ input: #{ type: "signal", unit: "V", receive: |v| this.volts = v } } });
        create("source", "s"); create("meter", "m"); splice("s.out", "m.input"); tap("t", "s.out", "m.input");
        for bit in [51, 52, 62] { poke("t.flip", 1 << bit); run_for(1); print(peek("m.volts")); }"#,
    )
    .prints("1.0|0.75|1.5");
}

#[test]
fn any_element_can_be_interposed() {
    run(r#"define_element("doubler", #{ outputs: #{ out: "word" },
            inputs: #{ input: #{ type: "word", receive: |v| send("out", 2 * v) } } });
        create("latch", "l", #{ initial: 4 }); create("io_port", "p"); splice("l.out", "p.input"); run_for(1);
        create("doubler", "d"); interpose("l.out", "p.input", "d.input", "d.out"); run_for(1); print(peek("p.input"));"#)
    .prints("8");
}

#[test]
fn assemblies_nest_and_name_their_parts() {
    run(r#"create("latch", "top", #{ initial: 3 });
        define_assembly("card", #{ options: #{ first: 0 }, build: |options| {
            create("io_port", "port", #{ initial: options.first });
            splice("/top.out", "port.input"); alias("value", "port.output");
        } });
        define_assembly("rack", #{ build: |options| { create("card", "x", #{ first: 5 }); create("card", "y"); } });
        create("rack", "a"); create("rack", "b"); alias("spare", "b");
        schedule(serial(["a", parallel(["b"])]), "1 ms"); run_for(1);
        poke("b.x.value", 9); print(peek("spare.x.value")); reset("b"); print(peek("b.x.value"));
        print(peek("a.y.port.input")); print(elements("a").map(|e| e.name));
        print(ports("top")[1].spliced_to.len()); print(variables("top")[0].path);
        print(kinds().some(|kind| kind.name == "rack"));"#)
    .prints(r#"9|5|3|["a.x.port", "a.y.port"]|4|top.output|true"#);
}

#[test]
fn an_import_runs_once_and_finds_files_beside_itself() {
    let board = format!(
        r#"{COMPUTER} export const SYMBOLS = load("ram", "code.asm"); fn twice(n) {{ 2 * n }}"#
    );
    let main = r#"import "parts/board" as b; import "parts/../parts/board.rhai"; print(b::twice(b::SYMBOLS.HERE));"#;
    flatsat(
        "run a.rhai",
        &[
            ("a.rhai", main),
            ("parts/board.rhai", &board),
            ("parts/code.asm", " NOP\nHERE IDL\n"),
        ],
    )
    .prints("2");
}

#[test]
fn load_takes_defines_and_a_window() {
    let script = r#"create("rom", "rom", #{ size: 4 }); load("rom", "c.asm", #{ defines: #{ N: 7 } });
        load("rom", "c.bin", #{ format: "raw", from: 1, size: 2, at: 2 }); print(peek("rom.data"));"#;
    flatsat(
        "run a.rhai",
        &[("a.rhai", script), ("c.asm", " LDI N\n"), ("c.bin", "ABCD")],
    )
    .prints("[248, 7, 66, 67]");
}

#[test]
fn parameters_take_the_type_of_their_default() {
    let script = r#"print([parameter("n", 1), parameter("on", false), parameter("x", 0.5), parameter("name")]);"#;
    let files = [("a.rhai", script)];
    flatsat("run a.rhai --set n=0x10 --set on=TRUE --set name=é", &files)
        .prints(r#"[16, true, 0.5, "é"]"#);
    flatsat("run a.rhai", &files).ends(2, &["a.rhai:1", "--set name=VALUE"]);
    flatsat("run a.rhai --set n=two", &files).ends(2, &["`two` is not a whole number"]);
    flatsat("run a.rhai --set name=a --set nane=b", &files).ends(2, &["did you mean `name`"]);
}

#[test]
fn a_path_parameter_starts_from_the_working_folder() {
    let script = r#"create("rom", "rom", #{ size: 1 }); load("rom", path_parameter("image")); print(peek("rom.data"));"#;
    flatsat(
        "run in/a.rhai --set image=c.asm",
        &[("in/a.rhai", script), ("c.asm", " NOP")],
    )
    .prints("[196]");
}

#[test]
fn scripts_can_be_saved_by_any_editor() {
    let script =
        "\u{FEFF}// caméra\r\ncreate(\"latch\", \"caméra\");\r\nprint(peek(\"caméra.output\"));";
    run(script).prints("0");
    run(&format!("{script}\r\npeek(\"camera.output\")"))
        .ends(2, &["a.rhai:4", "did you mean `caméra`"]);
}

#[test]
fn an_import_that_ends_a_block_is_run() {
    let files = [
        ("a.rhai", r#"if true { import "b"; }"#),
        (
            "b.rhai",
            r#"const K = "imported"; fn k() { global::K } print(k());"#,
        ),
    ];
    crate::flatsat("run a.rhai", &files).prints("imported");
}

#[test]
fn functions_that_rhai_could_confuse_are_refused() {
    let [b, c] = [1, 2].map(|n| format!("fn own() {{ {n} }} fn outer() {{ own() }}"));
    let files = [
        ("a.rhai", r#"import "b" as b; import "c" as c;"#),
        ("b.rhai", &b),
        ("c.rhai", &c),
    ];
    crate::flatsat("run a.rhai", &files).ends(2, &["c.rhai and b.rhai", "`own`"]);
}

#[test]
fn an_image_takes_its_symbols_from_a_file() {
    let script = format!(
        r#"{} print(load("ram", "a.bin", #{{ symbols: "a.sym" }}).COUNT); print(peek("ram.data[COUNT]"));"#,
        crate::COMPUTER
    );
    let files = [
        ("in/a.rhai", &*script),
        ("in/a.bin", "ABC"),
        ("in/a.sym", "count equ 2\r\n"),
    ];
    crate::flatsat("run in/a.rhai", &files).prints("2|67");
}
