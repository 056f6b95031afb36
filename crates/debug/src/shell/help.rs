//! `help`, which reads the tables of the manual.

use flatsat_base::files::built_in;
use rhai::Engine;

use flatsat_base::{Error, Result};
use flatsat_executive::Simulation;
use flatsat_executive::with_simulation;

const OVERVIEW: &str = r#"Entries are Rhai. Tab completes, Ctrl-C pauses a run, and Ctrl-D or `quit` leaves.

  run        run_for("2 s")  run_back  go_to("1 h")
  step       step("cpu")  step_over  step_line  step_out  step_back
  stop       break_at("cpu", "LABEL")  break_on_write("cpu[COUNT]")  breakpoints
  look       status  registers("cpu")  memory("cpu", "TABLE")  disassemble  source  recent  backtrace
  ask        peek("cpu.r[3]")  last_write("cpu[COUNT]")  last_change("cpu.q")  report
  change     poke("cpu.d", 7)  save("a.ckpt")  restore("a.ckpt")

`help NAME` explains a function, an element or a variable, and `help functions` lists them all."#;

/// Each row of a table that begins with a call: its page, that first cell, and the rest.
pub fn rows() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    let of_page = |(page, text): (&'static str, &'static str)| {
        let cells = text.lines().filter_map(|line| {
            line.strip_prefix("| `")?
                .strip_suffix(" |")?
                .split_once(" | ")
        });
        cells.map(move |(calls, meaning)| (page, calls, meaning))
    };
    manual_pages().flat_map(of_page)
}

/// The name and the text of each page of the manual that is compiled into the program.
fn manual_pages() -> impl Iterator<Item = (&'static str, &'static str)> {
    built_in::all().iter().filter_map(|file| {
        let page = file.path.strip_prefix("docs").ok()?.file_stem()?.to_str()?;
        Some((page, str::from_utf8(file.contents).ok()?))
    })
}

fn called_in(calls: &str) -> impl Iterator<Item = &str> {
    let name = |call: &'_ str| call.split_once('(').map(|(name, _)| name.len());
    let names = calls
        .split('`')
        .step_by(2)
        .filter_map(move |call| call[..name(call)?].rsplit('.').next());
    names.filter(|name| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

/// The functions that the manual lists.
pub fn functions() -> impl Iterator<Item = &'static str> {
    rows().flat_map(|(_, calls, _)| called_in(calls))
}

fn about(simulation: &Simulation, topic: &str) -> Result<String> {
    let name = topic.trim().trim_end_matches(['(', ')']);
    if name == "functions" {
        let names = Vec::from_iter(std::collections::BTreeSet::from_iter(functions()));
        let row = |row: &[&str]| {
            row.iter()
                .map(|name| format!("{name:<22}"))
                .collect::<String>()
                .trim_end()
                .to_owned()
        };
        return Ok(Vec::from_iter(names.chunks(5).map(row)).join("\n"));
    }
    let own = rows().filter(|(_, calls, _)| called_in(calls).any(|called| called == name));
    let mut lines: Vec<_> = own
        .map(|(page, calls, meaning)| {
            format!(
                "{}\n    {meaning}\n    See docs/{page}.md",
                calls.replace('`', "")
            )
        })
        .collect();
    let craft = &simulation.craft;
    if let Ok(handle) = craft.handle(name) {
        let variable = craft.machine.variable(handle);
        lines.push(format!(
            "{}: {} ({})",
            craft.machine.path_of(handle),
            variable.help,
            format!("{} {}", variable.value_type, variable.unit).trim_end()
        ));
    }
    let group = craft.machine.group(name).unwrap_or_default();
    for element in group.iter().map(|&id| &craft.machine.elements()[id]) {
        lines.push(format!("{}: a {}", element.name, element.kind));
        let variables = element.variables().iter().filter(|_| group.len() == 1);
        lines.extend(
            variables.map(|variable| format!("    {:<20} {}", variable.name, variable.help)),
        );
    }
    if lines.is_empty() {
        Err(Error::unknown("function or path", name, functions()))
    } else {
        Ok(lines.join("\n"))
    }
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn("help", || OVERVIEW);
    engine.register_fn("help", move |topic: &str| {
        with_simulation(|simulation| about(simulation, topic))
    });
}
