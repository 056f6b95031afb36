//! Programs are loaded, started and known by the processor's addresses.

use super::{BOARD_1750A, OVERWRITES_ITSELF, board};
use crate::bench::Bench;
use crate::support::{FAILURE, SUCCESS};

/// `INC R7` twice, and a branch back, as a dump with no addresses.
const LOOP: &str = "17 17 30 00\n";

#[test]
fn an_image_is_code_where_the_processor_sees_it() {
    let bench = board(&[("a.dump", LOOP), ("a.sym", "MAIN EQU 4000H\n")]);
    bench.check_on_craft(
        r#"load("ram", "a.dump", #{ symbols: "a.sym" });
        assert_equal(`${code_ranges("cpu")}`, `${[0x4000..0x4004]}`);
        assert_equal(locate("cpu", 0x4001), "0x4001 (MAIN+1)");
        assert_equal(locate("cpu", 1), "0x0001");"#,
    );
}

#[test]
fn source_is_known_where_it_lies_whatever_its_origin() {
    for (origin, destination) in [("0", "ram"), ("4000H", "ram"), ("4000H", "cpu")] {
        let source = format!("SIZE EQU 2\n ORG {origin}\nMAIN INC R7\nNEXT INC R7\n");
        board(&[("a.asm", &source)]).check_on_craft(&format!(
            r#"let symbols = load("{destination}", "a.asm");
            assert_equal([symbols.NEXT, symbols.SIZE], [0x4001, 2]);
            assert_equal(peek("ram[1]"), 0x17);
            break_at("cpu", "a.asm:4");
            assert(!run_for("1 ms"));
            assert_equal(locate("cpu", peek("cpu.pc")), "0x4001 (NEXT, a.asm:4)");"#
        ));
    }
}

#[test]
fn source_that_is_stored_for_copying_keeps_the_addresses_at_which_it_will_run() {
    board(&[("a.asm", " ORG 4000H\nMAIN INC R7\n")]).check_on_craft(
        r#"load("rom", "a.asm", #{ from: 0x4000, at: 0x80 });
        assert_equal(peek("cpu[0x80]"), 0x17);
        assert_equal(locate("cpu", 0x4000), "0x4000 (MAIN, a.asm:2)");"#,
    );
}

#[test]
fn an_image_is_code_in_each_mirror_of_its_memory() {
    board(&[("a.dump", LOOP)]).check_on_craft(
        r#"load("ram", "a.dump");
        splice("cpu.memory", "ram.bus", #{ at: 0x8000, offset: 2, size: 16 });
        assert_equal(`${code_ranges("cpu")}`, `${[0x4000..0x4004, 0x8000..0x8002]}`);"#,
    );
}

#[test]
fn a_write_into_code_is_found_and_told_by_the_processors_address() {
    for tap in ["", r#"tap("probe", "cpu.memory", "ram.bus");"#] {
        let output = board(&[("a.dump", OVERWRITES_ITSELF)]).check_on_craft(&format!(
            r#"import "monitors/code_write" as guard;
            {tap}
            load("cpu", "a.dump", #{{ at: 0x4000 }});
            guard::watch("cpu");
            on_write("ram", |hit| print([hit.address, hit.processor_address]));
            assert(!run_for("1 ms"));"#
        ));
        output.assert_says(&["[7, 16391]", "to `ram` at 0x4007 (`ram[0x0007]`)", "0x4009"]);
    }
}

#[test]
fn a_load_by_a_processors_addresses_fills_several_memories_or_none() {
    let bench = board(&[
        ("both.dump", "0010: AA\n4010: BB\n"),
        ("gap.dump", "0020: AA\n2000: BB\n"),
    ]);
    bench.check_on_craft(
        r#"load("cpu", "both.dump");
        assert_equal([peek("rom[0x10]"), peek("ram[0x10]")], [0xAA, 0xBB]);
        try { load("cpu", "gap.dump"); } catch { }
        assert_equal(peek("rom[0x20]"), peek("rom[0x21]"));"#,
    );
    let cause = "it fills 0x2000, where `cpu` has no memory";
    bench.assert_refused(
        "diff craft.rhai --load cpu=gap.dump --for 1ms",
        &["gap.dump", cause],
    );
}

#[test]
fn a_comparison_names_an_address_as_the_processor_sees_it() {
    let stores = |value: &str| format!("4000: F840 B7 F880 A7 F8{value} 57 00\n");
    let bench = board(&[("a.txt", &stores("01")), ("b.txt", &stores("02"))]);
    let command = "diff craft.rhai --load cpu=a.txt --other-load cpu=b.txt --only ram --for 1ms";
    bench.run(command).assert_ends(FAILURE, &["cpu[0x4080]: "]);
}

/// Returns a bench with a module that starts at 0x101, and there puts 5 into R1.
fn with_module() -> Bench {
    let source = " ORG 0x100\n BPT\nMAIN LISP R1,5\nSTAY BR STAY\n END MAIN\n";
    let bench = Bench::with(&[("craft.rhai", BOARD_1750A), ("a.asm", source)]);
    let output = bench.run("asm --cpu mil1750a a.asm -o a.ldm");
    output.assert_status(SUCCESS);
    bench.write("boot.asm", " LISP R1,7\nSTAY BR STAY\n");
    bench
}

#[test]
fn a_1750a_module_is_started_where_it_says() {
    let bench = with_module();
    for destination in ["cpu", "ram"] {
        bench.check_on_craft(&format!(
            r#"load("{destination}", "a.ldm");
            run_for("1 ms");
            assert_equal(peek("cpu.r[1]"), 5);"#
        ));
    }
}

#[test]
fn a_module_in_a_memory_does_not_take_the_start_from_a_boot_program() {
    with_module().check_on_craft(
        r#"load("ram", "a.ldm");
        load("ram", "boot.asm");
        run_for("1 ms");
        assert_equal(peek("cpu.r[1]"), 7);"#,
    );
}

/// Runs at the logical address 0xA000, and is stored at the physical address 0x1A000.
const PAGED: &str = "
        ASSIGN 0.Ai, 1A, 1
        ORG 0x1A000
MAIN    LIM R15,0x0F00
        SJS R15,HELPER
DONE    BR DONE
HELPER  URS R15
        END MAIN
";

#[test]
fn code_that_page_registers_move_is_debugged_at_its_logical_addresses() {
    let bench = Bench::with(&[("craft.rhai", BOARD_1750A), ("a.s", PAGED)]);
    for destination in ["cpu", "ram"] {
        bench.check_on_craft(&format!(
            r#"load("{destination}", "a.s");
            assert_equal(`${{code_ranges("cpu")}}`, `${{[0xA000..0xA006]}}`);
            assert_equal(`${{physical_code_ranges("cpu")}}`, `${{[0x1A000..0x1A006]}}`);
            assert_equal(peek("cpu[HELPER]"), 0x7FF0);
            assert_equal(find_code("cpu", "MAIN"), []);
            coverage("a.info");
            break_at("cpu", "HELPER");
            assert(!run_for("1 ms"));
            assert_equal(backtrace("cpu").map(|frame| frame.symbol), ["HELPER", "MAIN+2"]);
            run_for("1 ms");"#
        ));
        crate::bench::assert_says(&bench.read("a.info"), &["LF:4\nLH:4"]);
    }
}

#[test]
fn an_instruction_is_shown_as_a_tap_has_changed_it() {
    let output = board(&[("a.dump", "7B")]).check_on_craft(
        r#"load("ram", "a.dump");
        tap("probe", "cpu.memory", "ram.bus", #{ flip: 0x80 });
        step("cpu", 2);
        print(recent("cpu", 1));"#,
    );
    output.assert_says(&["XRI"]);
}
