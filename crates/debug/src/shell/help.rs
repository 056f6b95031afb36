//! The shell's function `help`.
//!
//! What it says of a script function comes from the manual, so that the two cannot disagree. Some
//! pages are compiled into the program, and their tables have rows such as
//! ``| `run_for(duration)` | Runs the craft. |``.

use std::collections::BTreeSet;

use flatsat_base::files::built_in;
use flatsat_base::{Error, Result};
use flatsat_executive::{Craft, with_simulation};
use rhai::Engine;

/// How `help functions` lays its names out.
const NAMES_PER_LINE: usize = 5;
const NAME_WIDTH: usize = 22;

/// The first line of `help` in a terminal.
const TERMINAL_KEYS: &str =
    "Entries are Rhai. Tab completes, Ctrl-C pauses a run, and Ctrl-D or `quit` leaves.";

/// The part of `help` that holds at any prompt. It follows a line on that prompt's keys.
pub const OVERVIEW: &str = r#"
  run        run_for("2 s")  run_back  go_to("1 h")
  step       step("cpu")  step_over  step_line  step_out  step_back
  stop       break_at("cpu", "LABEL")  break_on_write("cpu[COUNT]")  breakpoints
  look       status  registers("cpu")  memory("cpu", "TABLE")  disassemble  source  recent  backtrace
  ask        peek("cpu.r[3]")  last_write("cpu[COUNT]")  last_change("cpu.q")  report
  change     poke("cpu.d", 7)  save("a.ckpt")  restore("a.ckpt")

`help NAME` explains a function, an element or a variable, and `help functions` lists them all."#;

/// A row of a table in the manual, whose first cell begins with code.
struct ManualRow {
    /// The page's name, without `.md`.
    page: &'static str,
    /// The first cell, without its opening backquote.
    calls: &'static str,
    /// The other cells.
    meaning: &'static str,
}

impl ManualRow {
    fn parse(page: &'static str, line: &'static str) -> Option<Self> {
        let cells = line.strip_prefix("| `")?.strip_suffix(" |")?;
        let (calls, meaning) = cells.split_once(" | ")?;
        Some(Self {
            page,
            calls,
            meaning,
        })
    }

    /// The functions that are called in the first cell.
    fn function_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let code_spans = self.calls.split('`').step_by(2);
        code_spans.filter_map(called_function)
    }
}

/// The name of the function that `code` calls: `step` for `step(cpu)`, or `to_map` for
/// `hit.to_map()`.
fn called_function(code: &str) -> Option<&str> {
    let (callee, _arguments) = code.split_once('(')?;
    let name = callee.rsplit('.').next()?;
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
    if name.is_empty() || !name.chars().all(is_in_name) {
        return None;
    }
    Some(name)
}

/// The rows of all the pages that are compiled into the program.
fn manual_rows() -> Vec<ManualRow> {
    let mut rows = Vec::new();
    for file in built_in::all() {
        if file.path.starts_with("docs")
            && let Some(page) = file.path.file_stem().and_then(|stem| stem.to_str())
            && let Ok(text) = str::from_utf8(file.contents)
        {
            rows.extend(text.lines().filter_map(|line| ManualRow::parse(page, line)));
        }
    }
    rows
}

/// The names of the script functions that the manual lists. A name may come more than once.
pub fn functions() -> impl Iterator<Item = &'static str> {
    manual_rows()
        .into_iter()
        .flat_map(|row| row.function_names())
}

/// Explains a function, a variable, an element or an assembly, or all that have the name.
fn explain(craft: &Craft, topic: &str) -> Result<String> {
    let name = topic.trim().trim_end_matches(['(', ')']);
    if name == "functions" {
        return Ok(list_functions());
    }
    let mut lines = explain_function(name);
    lines.extend(explain_variable(craft, name));
    lines.extend(explain_elements(craft, name));
    if lines.is_empty() {
        return Err(Error::unknown("function or path", name, functions()));
    }
    Ok(lines.join("\n"))
}

fn list_functions() -> String {
    let names: BTreeSet<&str> = functions().collect();
    let cells: Vec<String> = names
        .iter()
        .map(|name| format!("{name:<NAME_WIDTH$}"))
        .collect();
    let lines: Vec<String> = cells
        .chunks(NAMES_PER_LINE)
        .map(|line| line.concat().trim_end().to_owned())
        .collect();
    lines.join("\n")
}

fn explain_function(name: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for row in manual_rows() {
        if row.function_names().any(|function| function == name) {
            lines.push(row.calls.replace('`', ""));
            lines.push(format!("    {}", row.meaning));
            lines.push(format!("    See docs/{}.md", row.page));
        }
    }
    lines
}

fn explain_variable(craft: &Craft, name: &str) -> Option<String> {
    let handle = craft.handle(name).ok()?;
    let path = craft.machine.path_of(handle);
    let variable = craft.machine.variable(handle);
    let type_and_unit = format!("{} {}", variable.value_type, variable.unit);
    let type_and_unit = type_and_unit.trim_end();
    Some(format!("{path}: {} ({type_and_unit})", variable.help))
}

/// Lists the elements of an assembly (a named group of them), or one element with its variables.
fn explain_elements(craft: &Craft, name: &str) -> Vec<String> {
    let group = craft.machine.group(name).unwrap_or_default();
    let mut lines = Vec::new();
    for &id in &group {
        let element = &craft.machine.elements()[id];
        lines.push(format!("{}: a {}", element.name, element.kind));
        if group.len() == 1 {
            for variable in element.variables() {
                lines.push(format!("    {:<20} {}", variable.name, variable.help));
            }
        }
    }
    lines
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn("help", || format!("{TERMINAL_KEYS}\n{OVERVIEW}"));
    engine.register_fn("help", |topic: &str| {
        with_simulation(|simulation| explain(&simulation.craft, topic))
    });
}
