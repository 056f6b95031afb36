//! The differential test of the compiler: random scripted elements must do the same whether their
//! functions are compiled or Rhai interprets them.
//!
//! The two runs are compared in the craft's whole state, in all that they print and send, and in
//! their errors with the lines. Set `FLATSAT_SCRIPTS=100000` to try more scripts, and
//! `FLATSAT_FIRST_SCRIPT` to begin at another seed.

use std::fmt::Write;
use std::fs;

use flatsat_kernel::Engine;

use super::Bench;
use super::templates::{
    STATEMENTS, UNUSUAL_EXPRESSIONS, UNUSUAL_STATEMENTS, expressions, leaves, places,
};
use crate::one_answer::random::Random;

const DEFAULT_SCRIPT_COUNT: u64 = 150;

/// The letters that stand for the types of expressions in the templates.
const TYPES: [char; 7] = ['i', 'r', 'f', 't', 'l', 'b', 'm'];

/// How deep the templates are nested.
const DEPTH: usize = 3;

/// The script has this many functions of each sort. Each calls only those with lower numbers.
const FUNCTION_COUNT: usize = 3;

/// Rhai's limit of operations, which is lowered so that a test can reach it quickly.
const MAX_OPERATIONS: u64 = 6_000;

/// `countdown(99)` passes this limit on nested calls, and nothing else does.
const MAX_CALL_DEPTH: usize = 24;

/// How every function that has the parameters `i0` and `l0` begins.
const VARIABLES: &str = r#"let i1 = 2; let r0 = 0.5; let f0 = true; let t0 = "xy"; let b0 = blob(3, 9);
let m0 = #{ a: 5, b: #{ c: 6, d: [7, 8, 9] } };"#;

/// What both the craft's script and its module `parts` define, besides random functions. The two
/// sets of functions need different names, so `HELPER` is replaced by a suffix.
const HELPERS: &str = r#"
const SIZE = 4;
const TABLE = [10, 20, 30];
fn growHELPER(item) { this.push(item); this.len() }
fn doubledHELPER() { this = this % 1000 * 2; this }
fn countdownHELPER(n) { if n <= 0 { 0 } else { 1 + countdownHELPER(n - 1) } }
fn guardedHELPER(n) { try { return 100 / n; } catch { return -1; } }
fn nothingHELPER() {}
fn tableHELPER() { global::TABLE }
fn late_tableHELPER() { global::LATE_TABLE }
"#;

/// A module that is imported only within functions.
const TABLES: &str = "const SQUARES = [0, 1, 4]; fn lookup(n) { global::SQUARES[n] }";

/// The craft. Each `BODY` is replaced by random statements.
const CRAFT: &str = r#"
const TWICE = 1;
let captured = [4, 5, 6];
define_element("device", #{
    options: #{ gain: 3, delay: "250 us" },
    state: #{
        n: 1, x: 2.5, on: false, text: "t", list: [3, 1, 2], bytes: blob(4), spins: 0,
        table: #{ a: 1, b: #{ c: 2, d: [3, 4, 5] } }, grid: [[1, 2, 3], [4, 5, 6], [7, 8, 9]],
    },
    variables: #{ count: #{ value: 0, min: -1000000 }, level: 0.0, row: [1, 2, 3] },
    failures: #{ stuck: "" },
    inputs: #{
        word_in: #{ type: "word", receive: |i0| { let l0 = captured; BODY } },
        bytes_in: #{ type: "bytes", receive: |bytes| { let i0 = 3; let l0 = bytes.to_array(); BODY } },
        bus: #{ type: "address", size: 8, read: |i0| { let l0 = [1, 2, 3]; BODY i0 & 255 } },
    },
    registers: [#{ name: "data", write: |i0| { let l0 = this.list; BODY } }],
    outputs: #{
        line: "line", word: "word", bytes: "bytes", pulse: "pulse",
        vector: #{ type: "vector", length: 2, unit: "m" }, memory: #{ type: "address", size: 16 },
    },
    timers: #{ later: || { let i0 = 0; let l0 = [0, 0, 0]; BODY } },
});
define_element("tester", #{
    inputs: #{
        line: #{ type: "line", receive: |value| print(`line ${value} at ${now()}`) },
        word: #{ type: "word", receive: |value| print(`word ${value} at ${now()}`) },
        bytes: #{ type: "bytes", receive: |value| print(`bytes ${value} at ${now()}`) },
        pulse: #{ type: "pulse", receive: || print(`pulse at ${now()}`) },
        vector: #{ type: "vector", length: 2, unit: "m", receive: |value| print(value) },
        order: #{ type: "word", receive: |n| if n < 8 { print(read("bus", n)) } else { write("registers", 0, n) } },
    },
    outputs: #{ bus: #{ type: "address", size: 8 }, registers: #{ type: "address", size: 1 } },
});
const LATE = 2;
const LATE_TABLE = [7, 8, 9];
const TWICE = 3;
create("device", "device");
create("tester", "tester");
create("ram", "ram", #{ size: 16 });
splice("device.memory", "ram.bus");
for port in ["line", "word", "bytes", "pulse", "vector"] {
    splice(`device.${port}`, `tester.${port}`, #{ latency: "1 us" });
}
splice("tester.bus", "device.bus");
splice("tester.registers", "device.registers");
"#;

/// Each of these is followed by a run of a millisecond.
const STIMULI: [&str; 8] = [
    r#"inject("device.word_in", 7)"#,
    r#"inject("device.bytes_in", [1, 2, 250])"#,
    r#"inject("tester.order", 2)"#,
    r#"inject("tester.order", 200)"#,
    r#"poke("device.row[1]", 9); inject("device.word_in", 0)"#,
    r#"set_failure("device.stuck"); inject("device.bytes_in", [0, 0, 0, 5])"#,
    r#"inject("tester.order", 5)"#,
    r#"inject("tester.order", 9)"#,
];

/// Where the code that is being generated stands.
#[derive(Clone, Copy, Default)]
struct Scope {
    has_element: bool,
    is_in_module: bool,
    /// The functions with lower numbers than this can be called.
    callable: usize,
}

struct Generator {
    random: Random,
    scope: Scope,
    /// One in so many expressions and statements is an unusual one.
    rarity: usize,
}

impl Generator {
    /// One of `templates` that can be used in the present scope, with its parts filled in.
    fn one_of(&mut self, templates: &[&str], depth: usize) -> String {
        let scope = self.scope;
        let template = loop {
            let template = self.random.pick(templates);
            let is_unfit = (template.contains("this") && !scope.has_element)
                || (template.contains("$N") && scope.callable == 0)
                || (template.contains("parts::") && scope.is_in_module)
                || (template.contains("plain$N") && scope.is_in_module);
            if !is_unfit {
                break template;
            }
        };
        let mut text = String::new();
        let mut characters = template.chars();
        while let Some(character) = characters.next() {
            let letter = characters.clone().next().filter(char::is_ascii_alphabetic);
            match (character, letter) {
                ('$', Some(letter)) => text += &self.part(letter, depth),
                ('@', Some(letter)) => text += &self.one_of(places(letter), depth),
                _ => {
                    text.push(character);
                    continue;
                }
            }
            characters.next();
        }
        text
    }

    fn part(&mut self, letter: char, depth: usize) -> String {
        let deeper = depth.saturating_sub(1);
        let part = match letter {
            'N' => return self.random.below(self.scope.callable).to_string(),
            'B' => return self.statements(deeper),
            'L' => {
                let jumps = ["", "", "if $f { break; }", "if $f { continue; }"];
                let jump = self.one_of(&jumps, deeper);
                return jump + self.statements(deeper).as_str();
            }
            'a' => {
                let letter = self.random.pick(&TYPES);
                return self.part(letter, depth);
            }
            // Within a block, a literal of the wrong type gets past Rhai's parser.
            _ if self.random.one_in(self.rarity) => {
                format!("{{ {} }}", self.one_of(UNUSUAL_EXPRESSIONS, deeper))
            }
            _ if letter == 's' || depth == 0 || self.random.one_in(3) => {
                self.one_of(leaves(letter), 0)
            }
            _ => self.one_of(expressions(letter), deeper),
        };
        // Breaks within an expression give its parts lines of their own.
        let line_break = if self.random.one_in(4) { "\n" } else { "" };
        // At the start of a statement, Rhai would take a block for a whole statement.
        if part.starts_with('{') {
            return format!("{line_break}({part})");
        }
        format!("{line_break}{part}")
    }

    fn statements(&mut self, depth: usize) -> String {
        let mut text = String::new();
        for _ in 0..self.random.below(2 * depth + 1) {
            let is_unusual = self.random.one_in(self.rarity / 4);
            let templates = if is_unusual {
                UNUSUAL_STATEMENTS
            } else {
                STATEMENTS
            };
            text += &self.one_of(templates, depth);
            text += "\n";
        }
        text
    }

    /// The functions `name0`, `name1` and so on.
    fn functions(&mut self, name: &str, scope: Scope) -> String {
        let mut text = String::new();
        for callable in 0..FUNCTION_COUNT {
            self.scope = Scope { callable, ..scope };
            let body = self.one_of(&["$B let result = $i; result", "$B ($i)"], DEPTH);
            writeln!(
                text,
                "fn {name}{callable}(i0, l0) {{ {VARIABLES}\n{body} }}"
            )
            .unwrap();
        }
        text
    }

    fn module(&mut self) -> String {
        let scope = Scope {
            is_in_module: true,
            ..Scope::default()
        };
        let mut functions = self.functions("part", scope);
        for helper in [
            "grow",
            "doubled",
            "countdown",
            "guarded",
            "nothing",
            "table",
        ] {
            functions = functions.replace(&format!("{helper}("), &format!("{helper}_in_parts("));
        }
        let helpers = HELPERS.replace("HELPER", "_in_parts").replace("10,", "11,");
        format!("export const STEP = 5; export const LIST = [6, 7, 8]; {helpers} {functions}")
    }

    fn craft(&mut self) -> String {
        let mut text = format!(
            "import \"parts\" as parts; {}",
            HELPERS.replace("HELPER", "")
        );
        text += &self.functions("plain", Scope::default());
        let scope = Scope {
            has_element: true,
            is_in_module: false,
            callable: FUNCTION_COUNT,
        };
        text += &self.functions("method", scope);
        self.scope = scope;
        let mut pieces = CRAFT.split("BODY");
        text += pieces.next().unwrap();
        for piece in pieces {
            text += VARIABLES;
            text += &self.statements(DEPTH);
            text += "print([i0, i1, r0, f0, t0, l0, b0, m0]);";
            // How far this gets before the limit shows how many operations came before it.
            if self.random.one_in(12) {
                text += "loop { this.spins += 1; }";
            }
            text += piece;
        }
        text
    }
}

/// What the scripts of a campaign have done.
#[derive(Debug, Default)]
struct Totals {
    scripts: u64,
    /// Rhai's parser refuses a few, such as those that index an array with a text.
    refused_scripts: u64,
    compiled_calls: u64,
    interpreted_calls: u64,
    printed_lines: u64,
    errors: u64,
    errors_at_limit: u64,
}

/// Runs a craft on `bench`, and gives all that can be seen of the craft.
fn observe(craft: &str, bench: &mut Bench) -> Vec<String> {
    let mut observations = Vec::new();
    if let Err(error) = bench.run(craft) {
        return vec![format!("refused: {error}")];
    }
    for stimulus in STIMULI {
        let outcome = bench.run(&format!("{stimulus}; run_for(\"1 ms\");"));
        observations.extend(bench.take_lines());
        if let Err(error) = outcome {
            observations.push(format!("error: {error}"));
        }
        let machine = &bench.simulation.craft.machine;
        observations.push(format!("state: {:?}", machine.state()));
    }
    observations
}

fn compare(seed: u64, totals: &mut Totals) {
    let mut random = Random::new(seed);
    let rarity = random.pick(&[20, 100, 1000]);
    let scope = Scope::default();
    let mut generator = Generator {
        random,
        scope,
        rarity,
    };
    let (module, craft) = (generator.module(), generator.craft());
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("parts.rhai"), &module).unwrap();
    fs::write(folder.path().join("tables.rhai"), TABLES).unwrap();

    let new_bench = |engine| {
        Bench::with_limits(engine, folder.path(), |rhai| {
            rhai.set_max_operations(MAX_OPERATIONS)
                .set_max_call_levels(MAX_CALL_DEPTH);
        })
    };
    let expected = observe(&craft, &mut new_bench(Engine::Interpreter));
    let mut bench = new_bench(Engine::Translator);
    let found = observe(&craft, &mut bench);
    for (expected, found) in expected.iter().zip(&found) {
        assert!(
            found == expected,
            "seed {seed}\n--- parts.rhai\n{module}\n--- craft.rhai\n{craft}\n\
             seed {seed}\nRhai:     {expected}\ncompiled: {found}"
        );
    }
    assert_eq!(found.len(), expected.len(), "seed {seed}");

    let count = |test: fn(&str) -> bool| found.iter().filter(|line| test(line)).count() as u64;
    totals.scripts += 1;
    totals.refused_scripts += count(|line| line.starts_with("refused:"));
    totals.errors += count(|line| line.starts_with("error:"));
    totals.errors_at_limit += count(|line| line.ends_with("operations"));
    totals.printed_lines +=
        count(|line| !line.starts_with("state:") && !line.starts_with("error:"));
    totals.compiled_calls += bench.compiled_calls();
    totals.interpreted_calls += bench.interpreted_calls();
}

#[test]
fn random_elements_do_the_same_compiled_and_in_rhai() {
    let setting = |name: &str, default: u64| match std::env::var(name) {
        Ok(text) => text.parse().expect("the setting is a number"),
        Err(_) => default,
    };
    let first_seed = setting("FLATSAT_FIRST_SCRIPT", 0);
    let mut totals = Totals::default();
    for seed in first_seed..first_seed + setting("FLATSAT_SCRIPTS", DEFAULT_SCRIPT_COUNT) {
        compare(seed, &mut totals);
    }
    println!("{totals:#?}");
    // Otherwise the comparison would say little about the compiler.
    assert!(totals.refused_scripts <= totals.scripts / 10, "{totals:?}");
    assert!(
        totals.compiled_calls >= 4 * totals.interpreted_calls,
        "{totals:?}"
    );
}
