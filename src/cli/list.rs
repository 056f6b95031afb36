//! `flatsat list` and `flatsat graph`: what a craft is made of.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::Serialize;

use super::craft::{RunOptions, Terminal};
use super::output;
use flatsat_base::{Error, Result};
use flatsat_executive::Environment;
use flatsat_executive::failures::failures;
use flatsat_executive::listing::{self, KindEntry};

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
    /// Only this element or assembly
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
    let simulation = arguments.options.build(
        &arguments.craft,
        environment.with_console(Terminal::new(false)),
    )?;
    output::print(&listing::graph(&simulation.craft.machine)).map(|()| ExitCode::SUCCESS)
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let Arguments {
        subject,
        craft,
        name,
        json,
        options,
    } = arguments;
    let is_kind =
        |word: &&str| crate::built_in_kinds().kind(word).is_ok() && !Path::new(word).exists();
    let (craft, name) = match (
        subject,
        craft
            .as_ref()
            .and_then(|craft| craft.to_str())
            .filter(is_kind),
        name,
    ) {
        (Subject::Kinds, Some(kind), None) => (None, Some(kind)),
        _ => (craft.as_ref(), name.as_deref()),
    };
    let mut simulation = match (craft, subject) {
        (Some(craft), _) => options.build(craft, environment.with_console(Terminal::new(false)))?,
        (None, Subject::Kinds) => {
            options.simulation(environment.with_console(Terminal::new(false)))
        }
        (None, _) => return Err(Error::new("name the craft whose parts are to be listed")),
    };
    let craft = &mut simulation.craft;
    let printed = match subject {
        Subject::Kinds => {
            let mut kinds = listing::kinds(craft);
            if let Some(name) = name {
                let unknown = Error::unknown("kind", name, kinds.iter().map(|kind| &kind.name));
                kinds = vec![
                    kinds
                        .into_iter()
                        .find(|kind| kind.name == name)
                        .ok_or(unknown)?,
                ];
            }
            if *json {
                output::print_json(&kinds)
            } else {
                output::print(&kinds.iter().map(describe_kind).collect::<String>())
            }
        }
        Subject::Elements => table(*json, &listing::elements(craft, name)?, |it| {
            [it.name.clone(), it.kind.clone()]
        }),
        Subject::Ports => table(*json, &listing::ports(craft, name)?, |it| {
            let spliced = if it.spliced_to.is_empty() {
                String::new()
            } else {
                format!(" [spliced to {}]", it.spliced_to.join(", "))
            };
            [
                it.path.clone(),
                it.port_type.clone(),
                format!("{}{spliced}", it.help),
            ]
        }),
        Subject::Failures => table(*json, &failures(craft, name)?, |it| {
            [it.path.clone(), it.help.clone()]
        }),
        Subject::Variables => table(*json, &listing::variables(craft, name)?, |it| {
            let path = it.length.map_or(it.path.clone(), |length| {
                format!("{}[0..{}]", it.path, length - 1)
            });
            let access = if it.writable { "read, write" } else { "read" };
            [
                path,
                it.value_type.clone(),
                it.unit.clone(),
                access.into(),
                it.help.clone(),
            ]
        }),
    };
    printed.map(|()| ExitCode::SUCCESS)
}

fn describe_kind(kind: &KindEntry) -> String {
    let rows = kind.options.iter().map(|option| {
        let default = if option.required {
            "required".into()
        } else {
            option.default.to_string()
        };
        [format!("    {}", option.name), default, option.help.clone()]
    });
    format!("{}: {}\n{}", kind.name, kind.help, columns(rows.collect()))
}

fn table<T: Serialize, const N: usize>(
    json: bool,
    entries: &[T],
    row: fn(&T) -> [String; N],
) -> Result<()> {
    if json {
        output::print_json(&entries)
    } else {
        output::print(&columns(entries.iter().map(row).collect()))
    }
}

fn columns<const N: usize>(rows: Vec<[String; N]>) -> String {
    flatsat_formats::text::aligned(&rows, |_| false)
}
