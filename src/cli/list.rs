//! `flatsat list` and `flatsat graph`: what a craft is made of.
//!
//! A *craft* is the model of a spacecraft. Its parts are *elements*, each of some *kind*, and a
//! *splice* connects two of their ports. An *assembly* is a named group of elements.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::Serialize;

use super::craft::RunOptions;
use super::output;
use super::terminal::Terminal;
use flatsat_base::{Error, Result, refuse};
use flatsat_executive::failures::failures;
use flatsat_executive::listing::{self, KindEntry, PortEntry, VariableEntry};
use flatsat_executive::{Craft, Environment};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    /// The kinds of element and assembly, with their options
    Kinds,
    /// Each element, with its kind
    Elements,
    /// Each port, with its type and what it is spliced to
    Ports,
    /// Each variable, with its type and unit
    Variables,
    /// The failure modes that --fault can set
    Failures,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// What to list
    subject: Subject,
    /// A built-in craft, a script, or a folder with a craft.rhai. Kinds need none: `list kinds ram` shows one
    craft: Option<PathBuf>,
    /// List only this element or assembly
    name: Option<String>,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub options: RunOptions,
}

#[derive(clap::Args)]
pub struct GraphArguments {
    /// A built-in craft, a script, or a folder with a craft.rhai
    craft: PathBuf,
    #[command(flatten)]
    pub options: RunOptions,
}

pub fn graph(arguments: &GraphArguments, environment: &Environment) -> Result<ExitCode> {
    let environment = environment.with_console(Terminal::for_log());
    let simulation = arguments.options.build(&arguments.craft, environment)?;
    output::print(&listing::graph(&simulation.craft.machine))?;
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    /// The craft, and the name to narrow the list to. In `list kinds ram` the last word stands
    /// where a craft would, and is a kind's name unless there is such a file.
    fn craft_and_name(&self, environment: &Environment) -> (Option<&Path>, Option<&str>) {
        if matches!(self.subject, Subject::Kinds)
            && self.name.is_none()
            && let Some(word) = self.craft.as_deref().and_then(Path::to_str)
            && environment.kinds.kind(word).is_ok()
            && !Path::new(word).exists()
        {
            return (None, Some(word));
        }
        (self.craft.as_deref(), self.name.as_deref())
    }

    /// Prints the entries as a JSON list, or as a table with one `row` for each.
    fn print<T: Serialize, const N: usize>(
        &self,
        entries: &[T],
        row: fn(&T) -> [String; N],
    ) -> Result<()> {
        if self.json {
            output::print_json(&entries)
        } else {
            output::print(&columns(entries.iter().map(row)))
        }
    }

    fn print_kinds(&self, craft: &mut Craft, name: Option<&str>) -> Result<()> {
        let mut kinds = listing::kinds(craft);
        if let Some(name) = name {
            if kinds.iter().all(|kind| kind.name != name) {
                let known = kinds.iter().map(|kind| &kind.name);
                return Err(Error::unknown("kind", name, known));
            }
            kinds.retain(|kind| kind.name == name);
        }
        if self.json {
            output::print_json(&kinds)
        } else {
            output::print(&kinds.iter().map(describe_kind).collect::<String>())
        }
    }
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let (script, name) = arguments.craft_and_name(environment);
    let environment = environment.with_console(Terminal::for_log());
    let mut simulation = match (script, arguments.subject) {
        (Some(script), _) => arguments.options.build(script, environment)?,
        (None, Subject::Kinds) => arguments.options.simulation(environment),
        (None, _) => refuse!("name the craft whose parts are to be listed"),
    };
    let craft = &mut simulation.craft;
    match arguments.subject {
        Subject::Kinds => arguments.print_kinds(craft, name)?,
        Subject::Elements => arguments.print(&listing::elements(craft, name)?, |element| {
            [element.name.clone(), element.kind.clone()]
        })?,
        Subject::Ports => arguments.print(&listing::ports(craft, name)?, port_row)?,
        Subject::Variables => arguments.print(&listing::variables(craft, name)?, variable_row)?,
        Subject::Failures => arguments.print(&failures(craft, name)?, |failure| {
            [failure.path.clone(), failure.help.clone()]
        })?,
    }
    Ok(ExitCode::SUCCESS)
}

fn port_row(port: &PortEntry) -> [String; 3] {
    let mut help = port.help.clone();
    if !port.spliced_to.is_empty() {
        help += &format!(" [spliced to {}]", port.spliced_to.join(", "));
    }
    [port.path.clone(), port.port_type.clone(), help]
}

fn variable_row(variable: &VariableEntry) -> [String; 5] {
    let mut path = variable.path.clone();
    if let Some(length) = variable.length {
        path += &format!("[0..={}]", length - 1);
    }
    let access = if variable.writable {
        "read, write"
    } else {
        "read"
    };
    [
        path,
        variable.value_type.clone(),
        variable.unit.clone(),
        access.into(),
        variable.help.clone(),
    ]
}

/// A line on the kind, and below it an indented table of its options.
fn describe_kind(kind: &KindEntry) -> String {
    let rows = kind.options.iter().map(|option| {
        let default = if option.required {
            "required".into()
        } else {
            option.default.to_string()
        };
        [format!("    {}", option.name), default, option.help.clone()]
    });
    format!("{}: {}\n{}", kind.name, kind.help, columns(rows))
}

/// The rows as text, with every column aligned to the left.
fn columns<const N: usize>(rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.collect();
    let is_right_aligned = |_column: usize| false;
    flatsat_formats::text::aligned(&rows, is_right_aligned)
}
