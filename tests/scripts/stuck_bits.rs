//! Bits of memory that are stuck: whom they affect, how they end, and how they are saved.
//!
//! In a script, `assert_is(path, value)` asserts the value of the variable at `path`.
//! `create_computer()` creates a CDP1802 `cpu` with 256 bytes of `ram`.

use crate::folder::Folder;
use crate::support::{
    REFUSED, assert_passes, assert_passes_on_every_engine, run_script, with_prelude,
};

/// Stores 0xFF at `CELL` over and over, and reads it back into R8.
const STORE_AND_READ: &str = "
        ORG 0
        LDI CELL
        PLO R7
LOOP    LDI 0FFH
        STR R7
        LDN R7
        PLO R8
        INC R9
        BR LOOP
CELL    EQU 80H
";

#[test]
fn a_running_program_sees_a_bit_stick_and_come_free() {
    assert_passes_on_every_engine(
        r#"
        create_computer();
        load("ram", "program.asm");
        run_for("1 s");
        assert_is("cpu.r[8]", 0xFF);
        fault("cpu[CELL].bit6=0");
        run_for("100 ms");
        assert_is("cpu.r[8]", 0xBF);
        clear_failure("cpu[CELL].bit6");
        assert_is("cpu[CELL]", 0xBF);
        run_for("100 ms");
        assert_is("cpu.r[8]", 0xFF);
        "#,
        &[("program.asm", STORE_AND_READ)],
    );
}

#[test]
fn code_that_has_been_translated_changes_with_a_stuck_bit() {
    assert_passes_on_every_engine(
        r#"
        const INCREMENT_R6 = 0x16;
        const BRANCH = 0x30;
        create_computer();
        poke("ram.data", [INCREMENT_R6, BRANCH, 0]);
        run_for("1 s");
        let count = peek("cpu.r[6]");
        // The opcode becomes 0x17, which increments R7.
        fault("cpu[0].bit0=1");
        run_for("400 us");
        assert_is("cpu.r[6]", count);
        assert_is("cpu.r[7]", 100);
        "#,
        &[],
    );
}

#[test]
fn a_1750a_sees_the_top_bit_of_a_word_stuck() {
    let program = "
LOOP    LIM R1,0x1234
        ST R1,0x80
        L R2,0x80
        BR LOOP
";
    assert_passes_on_every_engine(
        r#"
        create("mil1750a", "cpu");
        create("ram", "ram", #{ size: 0x10000, width: 16 });
        splice("cpu.memory", "ram.bus");
        load("ram", "program.asm");
        fault("cpu[0x80].bit15=1@100ms");
        run_for("99 ms");
        assert_is("cpu.r[2]", 0x1234);
        run_for("100 ms");
        assert_is("cpu.r[2]", 0x9234);
        "#,
        &[("program.asm", program)],
    );
}

#[test]
fn pokes_loads_and_dma_meet_stuck_bits_and_protection_still_holds() {
    assert_passes_on_every_engine(
        r#"
        create_computer();
        create("dma_channel", "dma");
        splice("dma.dma_in", "cpu.dma_in");
        fault("ram.data[0..4].bit7=0");
        fault("ram[2].bit0=1");
        assert_is("ram.data[2]", 0x01);
        load("ram", "ones.asm");
        assert_equal(peek("ram.data").extract(0, 5), [0x7E, 0x7E, 0x7F, 0x7E, 0xFE]);
        poke("ram.data[2]", 0x80);
        assert_is("ram.data[2]", 0x01);
        inject("dma.input", [0xF0, 0xF0, 0xF0]);
        step("cpu", 1);
        assert_equal(peek("ram.data").extract(0, 3), [0x70, 0x70, 0x71]);

        create_master();
        create("ram", "guarded", #{ size: 4, "protected": 1 });
        splice("master.bus", "guarded.bus");
        on_fault("read_only", "ignore");
        fault("guarded[0].bit0=1");
        write_byte(0, 0xF0);
        assert_equal(read_byte(0), 0x01);
        // Neither restriction may take the other with it when it ends.
        poke("guarded.protected", 0);
        write_byte(0, 0xF0);
        assert_equal(read_byte(0), 0xF1);
        poke("guarded.protected", 1);
        clear_failure("guarded[0].bit0=1");
        write_byte(0, 0);
        assert_equal(read_byte(0), 0xF1);
        "#,
        &[("ones.asm", "\tBYTE 0FEH, 0FEH, 0FEH, 0FEH, 0FEH\n")],
    );
}

#[test]
fn a_stuck_bit_ends_as_its_option_says() {
    assert_passes(
        r#"
        create("ram", "ram", #{ size: 8 });
        fn stuck_paths() { failures("ram").map(|failure| failure.path) }
        fault("ram[0].bit0=1@1s,1s");
        fault("ram[1].bit1=1,reset");
        set_failure("ram[2].bit2=1", #{ clears: "power_cycle" });
        // Setting this one again, for good, cancels its end.
        fault("ram[3].bit3=1,1s");
        fault("ram[3].bit3=0");
        run_for("1500 ms");
        assert_equal(stuck_paths().len(), 4);
        run_for("1 s");
        reset("ram");
        assert_equal(stuck_paths(), ["ram.data[0x2].bit2=1", "ram.data[0x3].bit3=0"]);
        poke("ram.switched_on", false);
        poke("ram.switched_on", true);
        assert_equal(stuck_paths(), ["ram.data[0x3].bit3=0"]);
        "#,
    );
}

#[test]
fn a_stuck_bit_is_in_the_digest_only_while_it_lasts() {
    assert_passes(
        r#"
        create_computer();
        run_for("1 ms");
        let healthy = digest();
        fault("cpu[9].bit1=0");
        assert(digest() != healthy);
        clear_failure("cpu[9].bit1=0");
        assert_equal(digest(), healthy);
        "#,
    );
}

#[test]
fn stuck_bits_go_through_history_checkpoints_and_input_logs() {
    let start = r#"create_computer(); load("ram", "program.asm");"#;
    let first = r#"
        keep_history();
        fault("cpu[CELL].bit6=0@10ms,20ms");
        fault("cpu[CELL].bit0=0@35ms");
        run_until("40 ms");
        save("end.ckpt");
        save_inputs("inputs.jsonl");
        let end = digest();
        for expected in [["20 ms", 0xBF], ["5 ms", 0xFF], ["33 ms", 0xFF], ["11 ms", 0xBF]] {
            go_to(expected[0]);
            run_for("1 ms");
            assert_is("cpu.r[8]", expected[1]);
        }
        go_to("40 ms");
        assert_equal(digest(), end);
    "#;
    let still_stuck = r#"run_for("1 ms"); assert_is("cpu.r[8]", 0xFE);"#;
    let folder = Folder::with(&[("program.asm", STORE_AND_READ)]);
    for script in [
        format!("{start} {first}"),
        format!(r#"restore("end.ckpt"); {still_stuck}"#),
        format!(r#"{start} replay("inputs.jsonl"); {still_stuck}"#),
    ] {
        folder.write("script.rhai", with_prelude(&script).as_bytes());
        folder.run("run script.rhai").passes();
    }
}

#[test]
fn the_option_sticks_a_bit_at_its_time() {
    let craft = with_prelude(r#"create_computer(); load("ram", "program.asm");"#);
    let folder = Folder::with(&[("program.asm", STORE_AND_READ), ("craft.rhai", &craft)]);
    let output = folder
        .run("trace craft.rhai --for 10ms --fault cpu[CELL].bit6=0@5ms --variables cpu[CELL]");
    let last_change = output.out.lines().last().unwrap_or_default();
    assert!(last_change.starts_with("0.005000000"), "{output:#?}");
}

#[test]
fn what_cannot_stick_is_refused() {
    for (fault, message) in [
        ("cpu[4].bit8=1", "the bits 0 to 7"),
        ("cpu[4].bit1=2", "at 0 or at 1"),
        ("cpu[4].bitx=1", "names no bit"),
        ("cpu[0x4000].bit1=1", "nothing answers"),
        ("cpu.r[3].bit1=1", "only a memory's bits"),
        ("cpu[0x100].bit1=1@1s", "`lamps` is no memory"),
        ("large.bit1=1", "1 to 65536 addresses"),
        ("cpu[4].bit1=1,soon", "`clears` is"),
    ] {
        let script = format!(
            r#"create_computer();
            create("latch", "lamps");
            create("ram", "large", #{{ size: 0x10001 }});
            splice("cpu.memory", "lamps.registers", #{{ at: 0x100 }});
            fault("{fault}");"#
        );
        run_script(&script).assert_ends(REFUSED, &["script.rhai:5", message]);
    }
}
