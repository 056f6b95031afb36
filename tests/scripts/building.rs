//! Building a craft: address splices, assemblies, imports, parameters, and loading memories.
//!
//! A *splice* is a connection between two ports. An *assembly* is a named group of elements.
//! `create_computer()` creates a CDP1802 `cpu` with 256 bytes of `ram`. `create_master()` creates a
//! stand-in for a processor, whose `write_byte` and `read_byte` reach whatever is spliced to
//! `master.bus`. `with_prelude` adds those functions to a script.
//!
//! `assert_passes` runs a Rhai script, and asserts that the script's own assertions hold. In a
//! script, `assert_is(path, value)` asserts the value of the variable at `path`. `passes` asserts
//! that a command succeeded with no warning, and returns what it printed. `assert_ends` asserts the
//! exit status, and that the messages have each of the given texts. `run_for(1)` runs for 1 ns.

use crate::support::{
    REFUSED, assert_passes, run_bare_script, run_flatsat, run_script, run_with_files, with_prelude,
};

#[test]
fn an_address_splice_maps_a_range_and_translates_it() {
    let script = r#"
        create_master();
        create("ram", "ram", #{ size: 64 });
        splice("master.bus", "ram.bus", #{ at: 0x10, size: 4, offset: 0x20 });
        // The two ends can be given in either order.
        splice("ram.bus", "master.bus", #{ at: 0x80 });
        write_byte(0x13, 7);
        assert_is("ram.data[0x23]", 7);
        assert_equal(read_byte(0x80 + 0x23), 7);
        assert_equal(read_byte(0x14), 0);
    "#;
    run_script(script).assert_warns(&["`master` at 0 s: read of unmapped bus at address 0x0014"]);
}

#[test]
fn a_processor_sees_one_memory_through_mirrors() {
    assert_passes(
        r#"
        const LOAD_IMMEDIATE = 0xF8;
        const STORE_VIA_R4 = 0x54;
        create_computer();
        splice("cpu.memory", "ram.bus", #{ at: 0x800, offset: 0x80 });
        poke("ram.data", [LOAD_IMMEDIATE, 9, STORE_VIA_R4]);
        poke("cpu.r[4]", 0x801);
        step("cpu", 2);
        // The mirror puts address 0x800 at 0x80 in the RAM.
        assert_is("ram.data[0x81]", 9);
        "#,
    );
}

#[test]
fn assemblies_nest_and_name_their_parts() {
    assert_passes(
        r#"
        create("latch", "top", #{ initial: 3 });
        define_assembly("card", #{
            options: #{ first: 0 },
            build: |options| {
                create("io_port", "port", #{ initial: options.first });
                // A path that starts with a slash leads out of the assembly.
                splice("/top.out", "port.input");
                alias("value", "port.output");
            },
        });
        define_assembly("rack", #{
            build: |options| {
                create("card", "left", #{ first: 5 });
                create("card", "right");
            },
        });
        create("rack", "prime");
        create("rack", "backup");
        alias("spare", "backup");
        schedule(serial(["prime", parallel(["backup"])]), "1 ms");
        run_for(1);

        poke("backup.left.value", 9);
        assert_is("spare.left.value", 9);
        reset("backup");
        assert_is("backup.left.value", 5);
        assert_is("prime.right.port.input", 3);

        let parts = elements("prime").map(|element| element.name);
        assert_equal(parts, ["prime.left.port", "prime.right.port"]);
        let top_output = ports("top")[1];
        // There are two racks of two cards each.
        assert_equal(top_output.spliced_to.len(), 4);
        assert_equal(variables("top")[0].path, "top.output");
        assert(kinds().some(|kind| kind.name == "rack"));
        "#,
    );
}

/// A second run of the file would be refused, because its element exists already.
#[test]
fn an_import_runs_once_and_finds_files_beside_itself() {
    let board = r#"
        create("ram", "ram", #{ size: 256 });
        export const SYMBOLS = load("ram", "code.asm");
        fn twice(number) {
            2 * number
        }
    "#;
    let script = r#"
        import "parts/board" as board;
        import "parts/../parts/board.rhai";
        // HERE is at address 1, after the NOP.
        assert_equal(board::twice(board::SYMBOLS.HERE), 2);
    "#;
    let files = [
        ("parts/board.rhai", board),
        ("parts/code.asm", " NOP\nHERE IDL\n"),
    ];
    run_with_files(script, &files).passes();
}

/// Rhai's optimiser would drop such an import.
#[test]
fn an_import_that_ends_a_block_is_run() {
    let imported = r#"
        const MESSAGE = "imported";
        fn message() {
            global::MESSAGE
        }
        print(message());
    "#;
    run_with_files(r#"if true { import "part"; }"#, &[("part.rhai", imported)])
        .assert_prints(&["imported"]);
}

#[test]
fn two_imports_whose_functions_rhai_could_confuse_are_refused() {
    let files = [
        ("first.rhai", "fn inner() { 1 } fn outer() { inner() }"),
        ("second.rhai", "fn inner() { 2 } fn outer() { inner() }"),
    ];
    let script = r#"import "first" as first; import "second" as second;"#;
    run_with_files(script, &files).assert_ends(REFUSED, &["second.rhai and first.rhai", "`inner`"]);
}

#[test]
fn load_takes_defines_and_a_window() {
    let script = r#"
        const LDI = 0xF8;
        create("rom", "rom", #{ size: 4 });
        load("rom", "code.asm", #{ defines: #{ VALUE: 7 } });
        load("rom", "letters.bin", #{ format: "raw", from: 1, size: 2, at: 2 });
        assert_is("rom.data", [LDI, 7, 'B'.to_int(), 'C'.to_int()]);
    "#;
    run_with_files(
        script,
        &[("code.asm", " LDI VALUE\n"), ("letters.bin", "ABCD")],
    )
    .passes();
}

#[test]
fn an_image_takes_its_symbols_from_a_file_beside_the_script() {
    let script = with_prelude(
        r#"
        create_computer();
        let symbols = load("ram", "letters.bin", #{ symbols: "letters.sym" });
        assert_equal(symbols.COUNT, 2);
        assert_is("ram.data[COUNT]", 'C'.to_int());
        "#,
    );
    let files = [
        ("craft/script.rhai", &*script),
        ("craft/letters.bin", "ABC"),
        ("craft/letters.sym", "count equ 2\r\n"),
    ];
    run_flatsat("run craft/script.rhai", &files).passes();
}

#[test]
fn parameters_take_the_type_of_their_default() {
    let script = r#"
        let count = parameter("count", 1);
        let is_on = parameter("on", false);
        let gain = parameter("gain", 0.5);
        let name = parameter("name");
        print([count, is_on, gain, name]);
    "#;
    let run_with = |settings| {
        run_flatsat(
            &format!("run script.rhai {settings}"),
            &[("script.rhai", script)],
        )
    };
    run_with("--set count=0x10 --set on=TRUE --set name=é")
        .assert_prints(&[r#"[16, true, 0.5, "é"]"#]);
    run_with("").assert_ends(REFUSED, &["script.rhai:5", "--set name=VALUE"]);
    run_with("--set count=two").assert_ends(REFUSED, &["`two` is not a whole number"]);
    run_with("--set name=a --set nane=b").assert_ends(REFUSED, &["did you mean `name`"]);
}

#[test]
fn a_path_parameter_starts_from_the_working_folder() {
    let script = with_prelude(
        r#"
        const NOP = 0xC4;
        create("rom", "rom", #{ size: 1 });
        load("rom", path_parameter("image"));
        assert_is("rom.data", [NOP]);
        "#,
    );
    let files = [("craft/script.rhai", &*script), ("code.asm", " NOP")];
    run_flatsat("run craft/script.rhai --set image=code.asm", &files).passes();
}

#[test]
fn a_script_may_have_a_byte_order_mark_windows_line_ends_and_accents() {
    let script =
        "\u{FEFF}// caméra\r\ncreate(\"latch\", \"caméra\");\r\nprint(peek(\"caméra.output\"));";
    run_bare_script(script).assert_prints(&["0"]);
    run_bare_script(&format!("{script}\r\npeek(\"camera.output\")"))
        .assert_ends(REFUSED, &["script.rhai:4", "did you mean `caméra`"]);
}
