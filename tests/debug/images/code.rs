//! The symbols, code ranges and coverage of images that have no source.

use super::{BOARD, BOARD_1750A, OVERWRITES_ITSELF, board};
use crate::bench::Bench;
use crate::support::SUCCESS;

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
fn assert_finds_code(board: &str, cpu: &str, source: &str, unfollowed: &str) {
    let bench = Bench::with(&[("craft.rhai", board), ("a.asm", source)]);
    let output = bench.run(&format!("asm --cpu {cpu} a.asm -o a.ihx"));
    output.assert_status(SUCCESS);
    let from_source = bench.check_on_craft(r#"load("cpu", "a.asm"); print(code_ranges("cpu"));"#);
    let followed = bench.check_on_craft(&format!(
        r#"load("cpu", "a.ihx");
        assert_equal(find_code("cpu", 0), {unfollowed});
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
fn a_jump_out_of_the_images_is_reported_as_not_followed() {
    board(&[("a.dump", "C0 8000")]).check_on_craft(
        r#"load("ram", "a.dump"); assert_equal(find_code("cpu", 0x4000), [0x4000]);"#,
    );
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
