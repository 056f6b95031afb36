//! Small computers for the debugger's tests, and ways to run scripts and commands on them.
//!
//! A test's script states what it expects with `assert` and `assert_equal`. The bench then checks
//! that the script ran to its end.
//!
//! A *bench* is a scratch folder in which the binary runs. A craft's *history* is the record that
//! lets it go back in time.

use serde_json::Value as Json;

use crate::bench::{Bench, Output, assert_says, repository_file};

/// The exit status of a run that found nothing wrong.
pub const SUCCESS: i32 = 0;

/// The exit status of a run that found a failure or a difference, or what it was hunting for.
pub const FAILURE: i32 = 1;

/// A CDP1802 `cpu` with a `ram` that holds `a.asm`. A machine cycle takes 1 µs, and the first
/// starts at 1,125 ns. Most instructions take two cycles.
pub const BOARD_1802: &str = r#"
    create("cdp1802", "cpu", #{ clock: "8 MHz" });
    create("ram", "ram", #{ size: 4096 });
    splice("cpu.memory", "ram.bus");
    load("ram", "a.asm");"#;

/// A MIL-STD-1750A `cpu` with a `ram` that holds `a.asm`.
pub const BOARD_1750A: &str = r#"
    create("mil1750a", "cpu");
    create("ram", "ram", #{ size: 4096, width: 16 });
    splice("cpu.memory", "ram.bus");
    load("ram", "a.asm");"#;

/// The same computer with expanded memory, so that its addresses go through page registers.
pub const PAGED_BOARD_1750A: &str = r#"
    create("mil1750a", "cpu", #{ expanded: true });
    create("ram", "ram", #{ size: 4096, width: 16 });
    splice("cpu.memory", "ram.bus");
    load("ram", "a.asm");"#;

/// A program for the 1802 that adds one to `COUNT`, and to R7, every 10 µs: its loop is five
/// instructions of 2 µs. `LOAD` stands for four instructions, so on [`BOARD_1802`] `LOOP` first
/// runs at 9,125 ns. `KEEP` is at address 9, on line 5. It first runs at 13,125 ns, as the seventh
/// instruction, and so stores the count N at 3,125 ns + N × 10 µs.
pub const COUNTER: &str = "\
COUNT   EQU     100H
        LOAD    2,COUNT
LOOP    LDN     2
        ADI     1
KEEP    STR     2
        INC     7
        BR      LOOP
";

/// The functions that a test's script may use. They follow the script, so that its lines keep their
/// numbers.
const SCRIPT_FUNCTIONS: &str = r#"
    fn assert_equal(found, expected) {
        assert(found == expected, `expected ${expected}, but found ${found}`);
    }

    // Returns the label of the next instruction of `cpu`, which is the third field of its listing.
    fn next_label() {
        disassemble("cpu", (), 1).split()[2]
    }"#;

/// Returns a bench whose `craft.rhai` is `board`, and whose `a.asm` is `program`.
pub fn computer(board: &str, program: &str) -> Bench {
    Bench::with(&[("craft.rhai", board), ("a.asm", program)])
}

/// Returns a bench with an 1802 that runs [`COUNTER`].
pub fn counter() -> Bench {
    computer(BOARD_1802, COUNTER)
}

/// Returns a bench whose `a.seqn` is the sample sequence with this name.
pub fn with_sample_sequence(name: &str) -> Bench {
    let sequence = repository_file(&format!("firmware-samples/sequences/{name}.seqn"));
    Bench::with(&[("a.seqn", &sequence)])
}

/// Returns `script` behind statements that build the bench's craft, and keep its history.
fn on_craft(script: &str) -> String {
    format!(r#"import "craft"; keep_history(); {script}"#)
}

impl Bench {
    /// Runs `script` as `a.rhai`.
    pub fn run_script(&self, script: &str) -> Output {
        self.write("a.rhai", &format!("{script}\n{SCRIPT_FUNCTIONS}"));
        self.run("run a.rhai")
    }

    /// Runs `script` on the bench's craft, whose history is kept.
    pub fn run_on_craft(&self, script: &str) -> Output {
        self.run_script(&on_craft(script))
    }

    /// Asserts that `script` runs to its end, with none of its own assertions failing. Each of its
    /// statements must end in a semicolon or a brace.
    #[track_caller]
    pub fn check_script(&self, script: &str) -> Output {
        const LAST_LINE: &str = "the script has ended\n";
        let mut output = self.run_script(&format!("{script}\nprint({:?});", LAST_LINE.trim()));
        assert_eq!(
            output.status,
            Some(SUCCESS),
            "{}\nin:\n{script}",
            output.stderr
        );
        output.stdout = output.stdout.strip_suffix(LAST_LINE).unwrap().into();
        output
    }

    /// Does as [`Bench::check_script`] does, on the bench's craft, whose history is kept.
    #[track_caller]
    pub fn check_on_craft(&self, script: &str) -> Output {
        self.check_script(&on_craft(script))
    }

    /// Runs the binary with `input`, and with `arguments` that are quoted as for a Unix shell.
    pub fn run_quoted(&self, arguments: &str, input: &str) -> Output {
        let mut command = self.command("");
        command.args(shlex::split(arguments).unwrap());
        Self::finish(command, input)
    }

    /// Runs the binary with `--json`, asserts its exit status, and returns what it printed. The
    /// `arguments` are quoted as for a Unix shell.
    #[track_caller]
    pub fn run_json(&self, arguments: &str, status: i32) -> Json {
        let output = self.run_quoted(&format!("{arguments} --json"), "");
        output.assert_status(status);
        serde_json::from_str(&output.stdout).unwrap()
    }
}

impl Output {
    pub fn lines(&self) -> Vec<&str> {
        self.stdout.lines().collect()
    }

    #[track_caller]
    pub fn assert_status(&self, status: i32) {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
    }

    /// Asserts that the run succeeded, and printed just these lines.
    #[track_caller]
    pub fn assert_prints(&self, lines: &[&str]) {
        self.assert_status(SUCCESS);
        assert_eq!(self.lines(), lines, "{}", self.stderr);
    }

    /// Asserts that the run wrote each of `parts`, on either stream. The excerpt of a script that
    /// comes with an error does not count.
    #[track_caller]
    pub fn assert_says(&self, parts: &[&str]) {
        let messages: String = self
            .stderr
            .lines()
            .filter(|line| !line.starts_with(' '))
            .collect();
        assert_says(&format!("{}{messages}", self.stdout), parts);
    }

    /// Asserts that the run ended with `status`, and wrote each of `parts`.
    #[track_caller]
    pub fn assert_ends(&self, status: i32, parts: &[&str]) {
        self.assert_status(status);
        self.assert_says(parts);
    }
}
