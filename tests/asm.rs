//! The `asm` and `disasm` commands.

use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn run(&self, arguments: &str, status: i32) -> std::process::Output {
        let mut command = cargo_bin_cmd!("flatsat");
        command
            .current_dir(&self.0)
            .args(arguments.split(' '))
            .assert()
            .code(status)
            .get_output()
            .clone()
    }

    fn output(&self, arguments: &str) -> String {
        String::from_utf8(self.run(arguments, 0).stdout).unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, arguments: &str, causes: &[&str]) {
        let output = self.run(arguments, 2);
        let complaint = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.stdout.is_empty() && causes.iter().all(|cause| complaint.contains(cause)),
            "{complaint}"
        );
    }
}

const BLINK: &str = "RATE EQU 11H\n ORG 10H\nGO SEQ\n REQ\n BR GO\n END GO\n";

#[test]
fn the_benchmarks_assemble_to_what_a18_made_of_them_and_back() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/cdp1802");
    for name in ["calls", "crc16", "sieve"] {
        let read =
            |extension| std::fs::read_to_string(data.join(name).with_extension(extension)).unwrap();
        let (source, hex) = (read("asm"), read("hex"));
        let folder = Folder::with(&[("a.asm", &source), ("a.hex", &hex)]);
        let module = folder.output("asm a.asm");
        // Only the end records differ: A18 puts its location counter there.
        let data_records = |text: &str| {
            text.lines()
                .rev()
                .skip(1)
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        assert_eq!(data_records(&module), data_records(&hex), "{name}");
        assert_eq!(
            Folder::with(&[("b.asm", &folder.output("disasm a.hex"))]).output("asm b.asm"),
            module
        );
    }
}

fn mil1750a_sample(name: &str) -> String {
    std::fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/data/mil1750a")
            .join(name),
    )
    .unwrap()
}

#[test]
fn the_1750a_benchmarks_assemble_to_what_as1750_made_of_them_and_back() {
    for name in ["int", "sort", "float"] {
        let [source, hex] =
            ["asm", "hex"].map(|extension| mil1750a_sample(&format!("{name}.{extension}")));
        let folder = Folder::with(&[("a.asm", &source), ("a.hex", &hex)]);
        let code = |module: String| {
            module
                .lines()
                .filter(|record| &record[3..4] != "3")
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        assert_eq!(
            code(folder.output("asm a.asm --cpu mil1750a")),
            code(hex),
            "{name}"
        );
        let again = Folder::with(&[("b.asm", &folder.output("disasm a.hex"))]);
        assert_eq!(
            again.output("asm b.asm --format tld"),
            folder.output("asm a.asm --format tld"),
            "{name}"
        );
    }
}

#[test]
fn a_1750a_module_is_written_as_its_name_suggests() {
    let folder = Folder::with(&[("a.asm", &mil1750a_sample("int.asm"))]);
    folder.output("asm a.asm -o a.ldm");
    assert_eq!(folder.read("a.ldm"), mil1750a_sample("int.ldm").as_bytes());
    folder.output("asm a.asm -o a.hex");
    assert!(folder.output("disasm a.hex").contains("SOJ     R14,PASS"));
    folder.output("asm a.asm -o a.bin");
    assert!(
        folder
            .output("disasm a.bin --cpu mil1750a --from 0x130")
            .contains("BPT")
    );
    folder.assert_refused("asm a.asm -o a.cof", &["not as coff"]);
}

#[test]
fn only_unknown_instructions_suggest_another_processor() {
    let folder = Folder::with(&[
        ("a.asm", " lim r0,1\n ar r1,1\n bpt"),
        ("b.asm", " ORG 0F0H\n BR 110H"),
    ]);
    folder.assert_refused("asm a.asm", &["a.asm:2: `1` is a number"]);
    folder.assert_refused("asm a.asm --cpu cdp1802", &["--cpu mil1750a"]);
    folder.assert_refused("asm b.asm", &["off its page"]);
}

#[test]
fn a_script_loads_words_into_a_wide_memory_and_shows_warnings() {
    let script = r#"
        create("ram", "ram", #{ size: 512, width: 16 });
        load("ram", "a.llm");
        let symbols = load("ram", "a.asm");
        print([symbols.HERE, peek("ram.data[3]"), peek("ram.data[256]")]);
    "#;
    let files = [
        ("a.rhai", script),
        ("a.asm", " res 3\nhere data 0x1234"),
        ("a.llm", &mil1750a_sample("int.llm")),
    ];
    let output = Folder::with(&files).run("run a.rhai", 0);
    assert_eq!(output.stdout, b"[3, 4660, 34048]\n");
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(
        warnings.starts_with("warning: ") && warnings.contains("a.llm:1: the checksum"),
        "{warnings}"
    );
}

#[test]
fn each_format_is_written() {
    let folder = Folder::with(&[("a.asm", BLINK), ("gap.asm", " BYTE 1\n BLK 2\n BYTE 2")]);
    assert_eq!(
        folder.output("asm a.asm --cpu cdp1802"),
        ":040010007B7A3010B7\n:0400000500000010E7\n:00000001FF\n"
    );
    assert_eq!(
        folder.output("asm a.asm --format riley"),
        ":0010 7b 7a 30 10\n@0010\n"
    );
    assert_eq!(folder.output("asm gap.asm -o gap.bin"), "");
    assert_eq!(folder.read("gap.bin"), [1, 0xFF, 0xFF, 2]);
    folder.assert_refused("asm a.asm --format raw", &["--out"]);
    folder.assert_refused("asm a.asm --format intl", &["did you mean `intel`"]);
}

#[test]
fn a_symbol_file_labels_a_disassembly() {
    let folder = Folder::with(&[("a.asm", BLINK)]);
    folder.output("asm a.asm -o a.rom --symbols a.sym --listing a.lst");
    assert!(
        String::from_utf8(folder.read("a.lst"))
            .unwrap()
            .contains("0012  30 10")
    );
    let expected = "        ORG     0010H
GO:
        SEQ                     ; 0010  7B
        REQ                     ; 0011  7A
        BR      GO              ; 0012  30 10
        END
";
    assert_eq!(
        folder.output("disasm a.rom --at 0x10 --symbols a.sym"),
        expected
    );
    assert_eq!(
        folder.output("disasm a.asm"),
        expected.replace("END", "END     GO")
    );
}

#[test]
fn a_range_is_disassembled() {
    let folder = Folder::with(&[("a.hex", ":0010 7b 7a 30 10")]);
    let text = folder.output("disasm a.hex --from 17 --to 0x11");
    assert!(text.contains("REQ") && text.lines().count() == 3, "{text}");
    folder.assert_refused("disasm a.hex --from 0x20", &["spans 0x0010 to 0x0013"]);
    folder.assert_refused("disasm a.hex --at 0xFFFFFFFF", &["past the last address"]);
}

#[test]
fn includes_lie_beside_their_file_and_see_the_defines() {
    let files = [
        ("src/a.asm", " INCL 'lib\\b.inc'"),
        ("src/lib/b.inc", " INCL c.inc"),
        ("src/lib/c.inc", " DB X, Y"),
    ];
    let folder = Folder::with(&files);
    assert_eq!(
        folder.output("asm src/a.asm -D x=0x12 -DY=-1 --format riley"),
        ":0000 12 ff\n"
    );
    folder.assert_refused("asm src/a.asm", &["c.inc:1: undefined symbol `X`"]);
    folder.assert_refused("asm src/a.asm -D X", &["DEBUG=1"]);
}

#[test]
fn errors_leave_the_old_output_alone() {
    let folder = Folder::with(&[("a.asm", " LDI 300\n NOP\n BR 100H"), ("a.hex", "old")]);
    folder.assert_refused("asm a.asm -o a.hex", &["a.asm:1: ", "a.asm:3: "]);
    assert_eq!(folder.read("a.hex"), b"old");
}

#[test]
fn no_source_is_overwritten() {
    let folder = Folder::with(&[("a.asm", " INCL b.inc"), ("b.inc", " NOP")]);
    folder.assert_refused("asm a.asm -o ./a.asm", &["will not be overwritten"]);
    folder.assert_refused("asm a.asm --symbols b.inc", &["will not be overwritten"]);
    folder.assert_refused("asm a.asm -o out --listing out", &["two outputs"]);
    assert_eq!(
        [folder.read("a.asm"), folder.read("b.inc")].concat(),
        b" INCL b.inc NOP"
    );
}
