//! Checkpoints, history and the debugging commands, run by the binary as a user runs them.

#[path = "../validate/bench.rs"]
#[expect(dead_code, reason = "the tests of validation use the rest")]
mod bench;
mod breakpoints;
mod chain;
mod checkpoints;
mod diff;
mod history;
mod hunt;
mod monitors;
mod rewinding;
mod same_answer;
mod shell;
mod stepping;
mod traces;
mod tutorial;

use self::bench::{Bench, Output, assert_says};

/// A machine cycle takes 1 us, and the first starts at 1,125 ns.
const COSMAC: &str = r#"create("cdp1802", "cpu", #{ clock: "8 MHz" }); create("ram", "ram", #{ size: 4096 });
splice("cpu.memory", "ram.bus"); load("ram", "a.asm");"#;

const MIL1750A: &str = r#"create("mil1750a", "cpu"); create("ram", "ram", #{ size: 4096, width: 16 });
splice("cpu.memory", "ram.bus"); load("ram", "a.asm");"#;

/// Adds one to COUNT in each 10 us, first at 13,125 ns, when it has run 7 instructions.
const COUNTER: &str = "\
COUNT   EQU     100H
        LOAD    2,COUNT
LOOP    LDN     2
        ADI     1
KEEP    STR     2
        INC     7
        BR      LOOP
";

impl Bench {
    /// With `craft.rhai`, which runs `program`.
    fn computer(board: &str, program: &str) -> Self {
        Self::with(&[("craft.rhai", board), ("a.asm", program)])
    }

    /// Runs `text` as `a.rhai`.
    fn script(&self, text: &str) -> Output {
        self.write("a.rhai", text);
        self.run("run a.rhai")
    }

    /// Runs `text` after `craft.rhai`, with history, and with `here()` for the label of the next instruction.
    fn debug(&self, text: &str) -> Output {
        let here = r#"fn here() { disassemble("cpu", (), 1).split()[2] }"#;
        self.script(&format!("import \"craft\"; keep_history(); {here} {text}"))
    }

    /// `line` is quoted as for a shell.
    fn piped(&self, line: &str, input: &str) -> Output {
        let mut command = self.command("");
        command.args(shlex::split(line).unwrap());
        Self::finish(command, input)
    }

    fn json(&self, line: &str, status: i32) -> serde_json::Value {
        let output = self.piped(&format!("{line} --json"), "");
        assert_eq!(output.status, Some(status), "{}{}", output.out, output.err);
        serde_json::from_str(&output.out).unwrap()
    }
}

impl Output {
    /// It succeeded, and printed these lines, given with `|` between them.
    #[track_caller]
    fn prints(&self, lines: &str) {
        assert_eq!(
            (self.status, self.out.lines().collect::<Vec<_>>().join("|")),
            (Some(0), lines.into()),
            "{}",
            self.err
        );
    }

    /// It ended with `status`, and wrote all of `parts`. An excerpt of the source does not count.
    #[track_caller]
    fn says(&self, status: i32, parts: &[&str]) {
        assert_eq!(self.status, Some(status), "{}{}", self.out, self.err);
        let messages: String = self
            .err
            .lines()
            .filter(|line| !line.starts_with(' '))
            .collect();
        assert_says(&format!("{}{messages}", self.out), parts);
    }
}
