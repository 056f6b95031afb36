//! Tests of `flatsat asm` and `flatsat disasm`, for the CDP1802 and the MIL-STD-1750A.
//!
//! The sample programs under `tests/data` come with what other assemblers made of them: A18 for the
//! CDP1802, and as1750 for the 1750A.

#[path = "common/folder.rs"]
mod folder;

use std::path::Path;

use folder::Folder;

/// A CDP1802 program at 0x10 that switches its Q line on and off for ever.
const BLINK: &str = "\
RATE EQU 11H
     ORG 10H
GO   SEQ
     REQ
     BR GO
     END GO
";

/// The text of a file under `tests/data`.
fn sample(path: &str) -> String {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    std::fs::read_to_string(data.join(path)).unwrap()
}

/// Runs a command that must succeed, and gives its standard output. It may give warnings.
#[track_caller]
fn output_of(folder: &Folder, command: &str) -> String {
    let output = folder.run(command);
    output.assert_succeeded(&[]);
    output.out
}

/// Asserts that a command is refused with these words, and that it prints no module or source.
#[track_caller]
fn assert_refused(folder: &Folder, command: &str, causes: &[&str]) {
    let output = folder.run(command);
    output.assert_refused(causes);
    assert_eq!(output.out, "");
}

/// The records of an Intel HEX file without the end record. That one cannot be compared, because
/// A18 puts its location counter there.
fn without_end_record(module: &str) -> Vec<&str> {
    let mut records: Vec<&str> = module.lines().collect();
    records.pop();
    records
}

/// The records of a Tektronix file without the symbol records, whose fourth character is 3.
fn without_symbol_records(module: &str) -> Vec<&str> {
    module
        .lines()
        .filter(|record| &record[3..4] != "3")
        .collect()
}

#[test]
fn the_1802_benchmarks_assemble_to_what_a18_made_of_them_and_back() {
    for name in ["calls", "crc16", "sieve"] {
        let source = sample(&format!("cdp1802/{name}.asm"));
        let by_a18 = sample(&format!("cdp1802/{name}.hex"));
        let folder = Folder::with(&[("a.asm", &source), ("a.hex", &by_a18)]);
        let module = output_of(&folder, "asm a.asm");
        assert_eq!(
            without_end_record(&module),
            without_end_record(&by_a18),
            "{name}"
        );

        folder.write("again.asm", output_of(&folder, "disasm a.hex").as_bytes());
        assert_eq!(output_of(&folder, "asm again.asm"), module, "{name}");
    }
}

#[test]
fn the_1750a_benchmarks_assemble_to_what_as1750_made_of_them_and_back() {
    for name in ["int", "sort", "float"] {
        let source = sample(&format!("mil1750a/{name}.asm"));
        let by_as1750 = sample(&format!("mil1750a/{name}.hex"));
        let folder = Folder::with(&[("a.asm", &source), ("a.hex", &by_as1750)]);
        let module = output_of(&folder, "asm a.asm --cpu mil1750a");
        assert_eq!(
            without_symbol_records(&module),
            without_symbol_records(&by_as1750),
            "{name}"
        );

        folder.write("again.asm", output_of(&folder, "disasm a.hex").as_bytes());
        let from_source = output_of(&folder, "asm a.asm --format tld");
        let from_disassembly = output_of(&folder, "asm again.asm --format tld");
        assert_eq!(from_disassembly, from_source, "{name}");
    }
}

#[test]
fn the_extension_of_the_output_file_chooses_a_1750a_modules_format() {
    let folder = Folder::with(&[("a.asm", &sample("mil1750a/int.asm"))]);
    output_of(&folder, "asm a.asm -o a.ldm");
    assert_eq!(folder.read_text("a.ldm"), sample("mil1750a/int.ldm"));

    output_of(&folder, "asm a.asm -o a.hex");
    assert!(output_of(&folder, "disasm a.hex").contains("SOJ     R14,PASS"));

    output_of(&folder, "asm a.asm -o a.bin");
    // The program's last word, at 0x130, is its BPT.
    let disassembly = output_of(&folder, "disasm a.bin --cpu mil1750a --from 0x130");
    assert!(disassembly.contains("BPT"));

    assert_refused(&folder, "asm a.asm -o a.cof", &["not as coff"]);
}

#[test]
fn only_unknown_instructions_suggest_another_processor() {
    let faulty_1750a = " lim r0,1\n ar r1,1\n bpt";
    let faulty_1802 = " ORG 0F0H\n BR 110H";
    let folder = Folder::with(&[("a.asm", faulty_1750a), ("b.asm", faulty_1802)]);
    assert_refused(&folder, "asm a.asm", &["a.asm:2: `1` is a number"]);
    assert_refused(&folder, "asm a.asm --cpu cdp1802", &["--cpu mil1750a"]);
    assert_refused(&folder, "asm b.asm", &["off its page"]);
}

#[test]
fn a_failed_assembly_names_the_processor_only_if_that_was_guessed() {
    let folder = Folder::with(&[("a.asm", "start lim r0,1\n addd r0,r1\n br start")]);
    let parts = ["a.asm:2:", "assembled for a mil1750a", "--cpu"];
    assert_refused(&folder, "asm a.asm", &parts);

    let named = folder.run("asm a.asm --cpu mil1750a");
    named.assert_refused(&["a.asm:2:"]);
    assert!(!named.err.contains("--cpu"), "{}", named.err);
}

#[test]
fn the_output_format_chooses_the_processor_of_a_source_that_suits_both() {
    let folder = Folder::with(&[("both.asm", "start nop\n br start"), ("blink.asm", BLINK)]);
    assert_eq!(
        output_of(&folder, "asm both.asm --format tld"),
        output_of(&folder, "asm both.asm --format tld --cpu mil1750a")
    );
    let parts = ["the format tld is for a mil1750a, not a cdp1802"];
    assert_refused(&folder, "asm blink.asm -o blink.ldm", &parts);
}

#[test]
fn exec_chooses_the_processor_by_the_source_or_the_format() {
    let folder = Folder::with(&[("a.asm", " org 0x100\nstart lisp r1,5\n bpt\n end start")]);
    output_of(&folder, "asm a.asm -o a.ldm");
    output_of(&folder, "asm a.asm -o a.tek");
    for program in ["a.asm", "a.ldm", "a.tek"] {
        let end = folder.run(&format!("exec {program} --json")).json();
        assert_eq!(end["stop"], "breakpoint", "{program}");
        assert_eq!(end["registers"]["r"][1], 5, "{program}");
    }
}

#[test]
fn the_advice_for_another_processors_program_suits_how_it_was_loaded() {
    let script = r#"create("ram", "ram", #{ size: 256 }); load("ram", "a.asm");"#;
    let folder = Folder::with(&[("a.asm", " lisp r1,5\n bpt"), ("a.rhai", script)]);

    let by_command = folder.run("exec a.asm --cpu cdp1802");
    by_command.assert_refused(&["give --cpu mil1750a"]);
    assert!(!by_command.err.contains("width"), "{}", by_command.err);

    let by_script = folder.run("run a.rhai");
    by_script.assert_refused(&["memory, of width 16"]);
    assert!(!by_script.err.contains("--cpu"), "{}", by_script.err);
}

#[test]
fn a_script_loads_words_into_a_wide_memory_and_shows_warnings() {
    let script = r#"
        create("ram", "ram", #{ size: 512, width: 16 });
        load("ram", "a.llm");
        let symbols = load("ram", "a.asm");
        print(#{
            address_of_label: symbols.HERE,
            word_from_source: peek("ram.data[3]"),
            word_from_module: peek("ram.data[256]"),
        }.to_json());
    "#;
    let folder = Folder::with(&[
        ("a.rhai", script),
        ("a.asm", " res 3\nhere data 0x1234"),
        ("a.llm", &sample("mil1750a/int.llm")),
    ]);
    let output = folder.run("run a.rhai");
    // as1750 gives the first record of such a module a wrong checksum, which gets only a warning.
    output.assert_succeeded(&["a.llm:1: the checksum"]);
    assert!(output.err.starts_with("warning: "), "{}", output.err);
    let printed = output.json();
    assert_eq!(printed["address_of_label"], 3);
    assert_eq!(printed["word_from_source"], 0x1234);
    // The module begins at address 256 with `lim r0,0xFFFF`, whose first word is 0x8500.
    assert_eq!(printed["word_from_module"], 0x8500);
}

#[test]
fn each_text_format_is_written() {
    let folder = Folder::with(&[("a.asm", BLINK)]);
    // The program is the bytes 7B (SEQ), 7A (REQ) and 30 10 (BR GO). Each format gives those bytes
    // at 0x10, and then 0x10 as the start address.
    let intel = ":040010007B7A3010B7\n:0400000500000010E7\n:00000001FF\n";
    assert_eq!(output_of(&folder, "asm a.asm --cpu cdp1802"), intel);
    let riley = ":0010 7b 7a 30 10\n@0010\n";
    assert_eq!(output_of(&folder, "asm a.asm --format riley"), riley);
    assert_refused(
        &folder,
        "asm a.asm --format intl",
        &["did you mean `intel`"],
    );
}

#[test]
fn a_program_for_as1750_is_linked_with_the_modules_beside_it() {
    let folder = Folder::with(&[
        ("main.s", " global leave\n br leave"),
        ("leave.s", " global leave\nleave bpt"),
    ]);
    let output = folder.run("asm main.s -o main.bin");
    output.assert_succeeded(&[]);
    assert!(output.err.contains("belongs at 0x0100"), "{}", output.err);
    assert_eq!(folder.read("main.bin"), [0x74, 0x01, 0xFF, 0xFF]);
    assert_refused(&folder, "asm main.s -o leave.s", &["leave.s"]);
}

#[test]
fn a_tld_module_keeps_the_page_registers_of_assign() {
    let source = " assign 0.0i, 10, 1\n org 0x10040\nstart lim r1,start\n bpt";
    let folder = Folder::with(&[("paged.s", source)]);
    output_of(&folder, "asm paged.s -o paged.ldm");
    for program in ["paged.s", "paged.ldm"] {
        let result = output_of(&folder, &format!("exec {program} --json"));
        let result: serde_json::Value = serde_json::from_str(&result).unwrap();
        assert_eq!(result["stop"], "breakpoint", "{result}");
        assert_eq!(result["registers"]["r"][1], 0x40, "{result}");
    }
}

#[test]
fn the_processor_is_told_from_a_source_in_any_dialect() {
    let folder = Folder::with(&[
        ("riley.asm", "#ifndef A\n mov r1,r2\n#endif"),
        (
            "as1750.s",
            " name m\n macro ldi\n nop\n endmacro\n ldi\n ldi",
        ),
    ]);
    output_of(&folder, "asm riley.asm -o riley.bin");
    assert_eq!(folder.read("riley.bin"), [0x82, 0xA1, 0x92, 0xB1]);
    output_of(&folder, "asm as1750.s -o as1750.bin");
    assert_eq!(folder.read("as1750.bin"), [0xFF, 0, 0xFF, 0]);
}

#[test]
fn a_raw_image_needs_a_file_and_has_its_gaps_filled() {
    let folder = Folder::with(&[("gap.asm", " BYTE 1\n BLK 2\n BYTE 2")]);
    assert_eq!(output_of(&folder, "asm gap.asm -o gap.bin"), "");
    assert_eq!(folder.read("gap.bin"), [1, 0xFF, 0xFF, 2]);
    assert_refused(&folder, "asm gap.asm --format raw", &["--out"]);
}

#[test]
fn a_symbol_file_labels_a_disassembly() {
    let folder = Folder::with(&[("a.asm", BLINK)]);
    output_of(
        &folder,
        "asm a.asm -o a.rom --symbols a.sym --listing a.lst",
    );
    assert!(folder.read_text("a.lst").contains("0012  30 10"));
    let expected = "        ORG     0010H
GO:
        SEQ                     ; 0010  7B
        REQ                     ; 0011  7A
        BR      GO              ; 0012  30 10
        END
";
    assert_eq!(
        output_of(&folder, "disasm a.rom --at 0x10 --symbols a.sym"),
        expected
    );
    // Unlike a raw image, the source also says where the program starts.
    assert_eq!(
        output_of(&folder, "disasm a.asm"),
        expected.replace("END", "END     GO")
    );
}

#[test]
fn a_range_is_disassembled() {
    let folder = Folder::with(&[("a.hex", ":0010 7b 7a 30 10")]);
    // Both ends of the range are the address of the second byte, 7A, which is REQ.
    let text = output_of(&folder, "disasm a.hex --from 17 --to 0x11");
    let mnemonics: Vec<&str> = text
        .lines()
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert_eq!(mnemonics, ["ORG", "REQ", "END"]);
    assert_refused(
        &folder,
        "disasm a.hex --from 0x20",
        &["spans 0x0010 to 0x0013"],
    );
    assert_refused(
        &folder,
        "disasm a.hex --at 0xFFFFFFFF",
        &["past the last address"],
    );
}

#[test]
fn an_include_is_found_beside_the_including_file_and_sees_the_defines() {
    let folder = Folder::with(&[
        ("src/a.asm", r" INCL 'lib\b.inc'"),
        ("src/lib/b.inc", " INCL c.inc"),
        ("src/lib/c.inc", " DB X, Y"),
    ]);
    let module = output_of(&folder, "asm src/a.asm -D x=0x12 -DY=-1 --format riley");
    assert_eq!(module, ":0000 12 ff\n");
    assert_refused(&folder, "asm src/a.asm", &["c.inc:1: undefined symbol `X`"]);
    // A define needs a value, and the error gives an example.
    assert_refused(&folder, "asm src/a.asm -D X", &["DEBUG=1"]);
}

#[test]
fn errors_leave_the_old_output_alone() {
    // Line 1 has an operand that does not fit in a byte, and line 3 branches off its page.
    let folder = Folder::with(&[("a.asm", " LDI 300\n NOP\n BR 100H"), ("a.hex", "old")]);
    assert_refused(&folder, "asm a.asm -o a.hex", &["a.asm:1: ", "a.asm:3: "]);
    assert_eq!(folder.read_text("a.hex"), "old");
}

#[test]
fn no_source_is_overwritten() {
    let sources = [("a.asm", " INCL b.inc"), ("b.inc", " NOP")];
    let folder = Folder::with(&sources);
    assert_refused(
        &folder,
        "asm a.asm -o ./a.asm",
        &["will not be overwritten"],
    );
    assert_refused(
        &folder,
        "asm a.asm --symbols b.inc",
        &["will not be overwritten"],
    );
    assert_refused(&folder, "asm a.asm -o out --listing out", &["two outputs"]);
    for (name, text) in sources {
        assert_eq!(folder.read_text(name), text);
    }
}
