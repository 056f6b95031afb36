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
        command.current_dir(&self.0).args(arguments.split(' ')).assert().code(status).get_output().clone()
    }

    fn output(&self, arguments: &str) -> String {
        String::from_utf8(self.run(arguments, 0).stdout).unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, arguments: &str, causes: &[&str]) {
        let output = self.run(arguments, 2);
        let complaint = String::from_utf8(output.stderr).unwrap();
        assert!(output.stdout.is_empty() && causes.iter().all(|cause| complaint.contains(cause)), "{complaint}");
    }
}

const BLINK: &str = "RATE EQU 11H\n ORG 10H\nGO SEQ\n REQ\n BR GO\n END GO\n";

#[test]
fn the_benchmarks_assemble_to_what_a18_made_of_them_and_back() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/cdp1802");
    for name in ["calls", "crc16", "sieve"] {
        let read = |extension| std::fs::read_to_string(data.join(name).with_extension(extension)).unwrap();
        let (source, hex) = (read("asm"), read("hex"));
        let folder = Folder::with(&[("a.asm", &source), ("a.hex", &hex)]);
        let module = folder.output("asm a.asm");
        // Only the end records differ: A18 puts its location counter there.
        let data_records = |text: &str| text.lines().rev().skip(1).map(str::to_owned).collect::<Vec<_>>();
        assert_eq!(data_records(&module), data_records(&hex), "{name}");
        assert_eq!(Folder::with(&[("b.asm", &folder.output("disasm a.hex"))]).output("asm b.asm"), module);
    }
}

#[test]
fn each_format_is_written() {
    let folder = Folder::with(&[("a.asm", BLINK), ("gap.asm", " BYTE 1\n BLK 2\n BYTE 2")]);
    assert_eq!(folder.output("asm a.asm --cpu cdp1802"), ":040010007B7A3010B7\n:0400000500000010E7\n:00000001FF\n");
    assert_eq!(folder.output("asm a.asm --format riley"), ":0010 7b 7a 30 10\n@0010\n");
    assert_eq!(folder.output("asm gap.asm -o gap.bin"), "");
    assert_eq!(folder.read("gap.bin"), [1, 0xFF, 0xFF, 2]);
    folder.assert_refused("asm a.asm --format raw", &["--output"]);
    folder.assert_refused("asm a.asm --format intl", &["did you mean `intel`"]);
}

#[test]
fn a_symbol_file_labels_a_disassembly() {
    let folder = Folder::with(&[("a.asm", BLINK)]);
    folder.output("asm a.asm -o a.rom --symbols a.sym --listing a.lst");
    assert!(String::from_utf8(folder.read("a.lst")).unwrap().contains("0012  30 10"));
    let expected = "        ORG     0010H
GO:
        SEQ                     ; 0010  7B
        REQ                     ; 0011  7A
        BR      GO              ; 0012  30 10
        END
";
    assert_eq!(folder.output("disasm a.rom --at 0x10 --symbols a.sym"), expected);
    assert_eq!(folder.output("disasm a.asm"), expected.replace("END", "END     GO"));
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
    let files = [("src/a.asm", " INCL 'lib\\b.inc'"), ("src/lib/b.inc", " INCL c.inc"), ("src/lib/c.inc", " DB X, Y")];
    let folder = Folder::with(&files);
    assert_eq!(folder.output("asm src/a.asm -D x=0x12 -DY=-1 --format riley"), ":0000 12 ff\n");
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
    assert_eq!([folder.read("a.asm"), folder.read("b.inc")].concat(), b" INCL b.inc NOP");
}
