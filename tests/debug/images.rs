//! Programs on boards whose memory is not at address 0, and images that have no source.

use crate::bench::Bench;
use crate::support::{FAILURE, SUCCESS};

/// An 1802 with a ROM at 0 that jumps to its RAM, which is at 0x4000.
const BOARD: &str = r#"
    create("cdp1802", "cpu");
    create("rom", "rom", #{ size: 256 });
    create("ram", "ram", #{ size: 256 });
    splice("cpu.memory", "rom.bus");
    splice("cpu.memory", "ram.bus", #{ at: 0x4000 });
    poke("rom.data", [0xC0, 0x40, 0x00]);"#;

/// `INC R7` twice, and a branch back, as a dump with no addresses.
const LOOP: &str = "17 17 30 00\n";

/// Stores a NOP over its own byte at 0x4007, with the instruction at 0x4009.
const OVERWRITES_ITSELF: &str = "F840 B7 F807 A7 F8C4 C4 57 300A\n";

fn board(files: &[(&str, &str)]) -> Bench {
    let bench = Bench::with(files);
    bench.write("craft.rhai", BOARD);
    bench
}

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

const BOARD_1750A: &str = r#"
    create("mil1750a", "cpu", #{ expanded: true });
    create("ram", "ram", #{ size: 0x20000, width: 16 });
    splice("cpu.memory", "ram.bus");"#;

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

#[test]
fn a_jump_out_of_the_images_is_reported_as_not_followed() {
    board(&[("a.dump", "C0 8000")]).check_on_craft(
        r#"load("ram", "a.dump"); assert_equal(find_code("cpu", 0x4000), [0x4000]);"#,
    );
}

#[test]
fn any_name_can_be_a_symbol_and_is_read_back_as_it_is_shown() {
    let names = [
        "FIL!", "2", "1+", "-DUP", "S/C-CAL", ";", ":", "[']", ",", "END", "R2",
    ];
    let mut table = String::from("; The words\r\n\r\n");
    for (index, name) in names.iter().enumerate() {
        table += &format!("{name} equ 0x{:X}\r\n", 0x4000 + 2 * index);
    }
    let bench = board(&[("a.dump", &"C4".repeat(32)), ("a.sym", &table)]);
    bench.check_on_craft(&format!(
        r#"load("ram", "a.dump", #{{ symbols: "a.sym" }});
        assert_equal(symbols("cpu").len(), {count});
        for at in 0x4000..0x4000 + 2 * {count} {{
            let shown = locate("cpu", at).sub_string("0x4000 (".len());
            shown.pop();
            assert_equal(address("cpu", shown), at);
        }}
        assert_equal(address("cpu", "2"), 2);
        assert_equal(peek("cpu[fil!+1]"), 0xC4);"#,
        count = names.len()
    ));
}

#[test]
fn a_disassembly_starts_afresh_at_each_symbol() {
    // The data byte 33 would take the 95 after it for its operand.
    let bench = board(&[("a.dump", "00 33 95 B4\n"), ("a.sym", "2DUP EQU 4002H\n")]);
    let output = bench.check_on_craft(
        r#"load("ram", "a.dump", #{ symbols: "a.sym" });
        print(disassemble("cpu", 0x4000, 4));"#,
    );
    output.assert_says(&["BYTE 33H", "GHI R5"]);
    let output = bench.run("disasm a.dump --at 0x4000 --symbols a.sym");
    output.assert_ends(SUCCESS, &["; 2DUP:\n        GHI"]);
}

/// Asserts that following a program's flow finds just the code that its source shows.
#[track_caller]
fn assert_finds_code(board: &str, cpu: &str, source: &str, computed_jumps: &str) {
    let bench = Bench::with(&[("craft.rhai", board), ("a.asm", source)]);
    let output = bench.run(&format!("asm --cpu {cpu} a.asm -o a.ihx"));
    output.assert_status(SUCCESS);
    let from_source = bench.check_on_craft(r#"load("cpu", "a.asm"); print(code_ranges("cpu"));"#);
    let followed = bench.check_on_craft(&format!(
        r#"load("cpu", "a.ihx");
        assert_equal(find_code("cpu", 0), {computed_jumps});
        print(code_ranges("cpu"));"#
    ));
    assert_eq!(followed.stdout, from_source.stdout);
}

#[test]
fn an_1802s_code_is_found_through_its_calls_by_sep_and_its_interrupt_routine() {
    let source = "
        LOAD 1,TICK
        LOAD 7,HELPER
        LOAD 3,MAIN
        SEP 3
        BYTE 17H
MAIN    SEP 7
        SEP 7
        BZ FAR
        LSKP
        BYTE 1,2
        BR MAIN
        BYTE 17H
LEAVE   SEP 3
HELPER  INC 8
        BR LEAVE
        BYTE 17H
TICK    RET
        BYTE 17H
        ORG 80H
FAR     LBR AWAY
        ORG 4000H
AWAY    LDN 9
        PLO 3
        BYTE 17H
";
    assert_finds_code(BOARD, "cdp1802", source, "[0x4001]");
}

#[test]
fn an_1802s_standard_call_returns_after_its_address() {
    // SEP R4 and its address, a branch to itself, data, a routine that ends in SEP R5, and data.
    board(&[("a.dump", "D4 4006 3003 17 17 D5 17\n")]).check_on_craft(
        r#"load("ram", "a.dump");
        assert_equal(find_code("cpu", 0x4000), []);
        assert_equal(`${code_ranges("cpu")}`, `${[0x4000..0x4005, 0x4006..0x4008]}`);"#,
    );
}

#[test]
fn a_1750as_code_is_found_through_its_calls_and_interrupt_pointers() {
    let source = "
        JC UC,MAIN
        ORG 0x2E
        DATA 0,STATE
        ORG 0x100
STATE   DATA 0,0,TICK
MAIN    SJS R15,HELPER
        BEZ MAIN
        JC UC,0x200,R2
        DATA 0x8200
HELPER  URS R15
        DATA 0x8200
TICK    LST STATE
        DATA 0x8200
";
    assert_finds_code(BOARD_1750A, "mil1750a", source, "[0x106]");
}

#[test]
fn declared_code_is_all_that_the_monitors_take_for_code() {
    board(&[("a.dump", OVERWRITES_ITSELF)]).check_on_craft(
        r#"import "monitors/code_write" as guard;
        load("ram", "a.dump");
        declare_code("cpu[0x4000..0x4007]");
        declare_code("cpu[0x4008..0x400C]");
        guard::watch("cpu");
        assert(run_for("1 ms"));"#,
    );
}

#[test]
fn coverage_of_an_image_goes_by_address() {
    // LDI 0, a BZ that is taken, an INC that it passes over, and IDL.
    let bench = board(&[
        ("a.dump", "F800 3205 17 00\n"),
        ("a.sym", "DONE EQU 4005H\n"),
    ]);
    bench.check_on_craft(
        r#"load("ram", "a.dump", #{ symbols: "a.sym" });
        coverage("a.info");
        run_for("1 ms");"#,
    );
    let record = bench.read("a.info");
    let lines: Vec<_> = record
        .lines()
        .filter(|line| line.starts_with("DA:"))
        .collect();
    assert_eq!(
        lines,
        ["DA:16385,1", "DA:16387,1", "DA:16389,0", "DA:16390,1"]
    );
    crate::bench::assert_says(
        &record,
        &["FNDA:1,DONE", "BRDA:16387,0,0,1\nBRDA:16387,0,1,0"],
    );
}

/// A Forth whose MAIN calls SLOW and then FAST. SLOW calls FAST three times, with a number on the
/// return stack that is no return address.
const FORTH: &str = "
        LOAD 2,40F0H
        LOAD 15,NEXT
        LOAD 13,MAIN+2
        SEP 15
RUN     SEP 3
NEXT    LDA 13
        PHI 9
        LDA 13
        PLO 9
        LDA 9
        PHI 3
        LDA 9
        PLO 3
        BR RUN
DOCOL   GLO 13
        DEC 2
        STR 2
        GHI 13
        DEC 2
        STR 2
        GHI 9
        PHI 13
        GLO 9
        PLO 13
        SEP 15
EXIT    WORD $+2
        LDA 2
        PHI 13
        LDA 2
        PLO 13
        SEP 15
AGAIN   WORD $+2
        LOAD 13,MAIN+2
        SEP 15
HIDE    WORD $+2
        DEC 2
        SEP 15
DROP    WORD $+2
        INC 2
        SEP 15
DELAY   WORD $+2
        LDI 255
WAIT    SMI 1
        BNZ WAIT
        SEP 15
FAST    WORD DOCOL,DELAY,EXIT
SLOW    WORD DOCOL,HIDE,FAST,FAST,FAST,DROP,EXIT
MAIN    WORD DOCOL,SLOW,FAST,AGAIN
";

const FOLLOW_FORTH: &str = r#"
    import "stacks/forth" as forth;
    load("rom", "a.asm");
    forth::follow("cpu", #{ ip: "r[13]", rp: "r[2]", base: 0x40F0, nesting: "DOCOL" });"#;

#[test]
fn a_forths_backtrace_is_by_word_and_survives_a_checkpoint() {
    let bench = board(&[("a.asm", FORTH)]);
    let check = r#"let symbols = backtrace("cpu").map(|frame| frame.symbol);
        assert_equal(symbols, ["WAIT", "FAST+2", "SLOW+4", "MAIN+2"]);"#;
    bench.check_on_craft(&format!(
        r#"{FOLLOW_FORTH} break_at("cpu", "WAIT"); run_for("1 s"); save("a.checkpoint"); {check}"#
    ));
    bench.check_script(&format!(r#"restore("a.checkpoint"); {check}"#));
}

#[test]
fn a_forths_return_stack_may_have_its_own_byte_order() {
    let swapped = FORTH.replace(
        "GLO 13\n        DEC 2\n        STR 2\n        GHI 13",
        "GHI 13\n        DEC 2\n        STR 2\n        GLO 13",
    );
    let follow = FOLLOW_FORTH.replace("nesting:", "little_endian_stack: true, nesting:");
    board(&[("a.asm", &swapped)]).check_on_craft(&format!(
        r#"{follow} break_at("cpu", "WAIT"); run_for("1 s");
        assert_equal(backtrace("cpu")[3].symbol, "MAIN+2");"#
    ));
}

#[test]
fn a_forths_profile_is_by_word_and_leaves_the_run_alone() {
    let bench = board(&[("a.asm", FORTH)]);
    let run = r#"run_for("200 ms"); print(digest());"#;
    let plain = bench.check_on_craft(&format!("{FOLLOW_FORTH} {run}"));
    let profiled = bench.check_on_craft(&format!(r#"{FOLLOW_FORTH} profile("a.txt"); {run}"#));
    assert_eq!(profiled.stdout, plain.stdout);

    let profile = bench.read("a.txt");
    let share_of = |word: &str| -> f64 {
        let row = profile.lines().find(|row| row.ends_with(word)).unwrap();
        row.split('%').next().unwrap().trim().parse().unwrap()
    };
    assert!(share_of(" MAIN") > 99.0, "{profile}");
    assert!((share_of(" SLOW") - 75.0).abs() < 3.0, "{profile}");
}
