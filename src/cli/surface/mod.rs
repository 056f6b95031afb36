//! What programs are written against, generated from the code and held to the files that publish it.
//!
//! `UPDATE_EXPECT=1 cargo test --lib surface` writes those files anew. After a release, lines may only be added to them.

mod commands;
mod kinds;
mod schemas;

use std::collections::BTreeSet;
use std::path::Path;

use super::craft::RunOptions;
use super::terminal::Terminal;
use flatsat_debug::shell::help;
use flatsat_executive::{Environment, Simulation, built_in_crafts, listing};

fn hold(path: &str, text: &str) {
    expect_test::expect_file![Path::new(env!("CARGO_MANIFEST_DIR")).join(path)].assert_eq(text);
}

fn hold_lines(name: &str, lines: impl IntoIterator<Item = String>) {
    let sorted = BTreeSet::from_iter(lines.into_iter().map(|line| line + "\n"));
    hold(
        &format!("tests/data/surface/{name}.txt"),
        &String::from_iter(sorted),
    );
}

/// A row of a Markdown table.
fn row<const N: usize>(cells: [&str; N]) -> String {
    format!(
        "| {} |\n",
        cells
            .map(|cell| cell.replace('|', "\\|").replace('\n', " "))
            .join(" | ")
    )
}

fn executive() -> Simulation {
    crate::built_in_files::install();
    RunOptions::default().simulation(Environment::new(Terminal::for_log()))
}

/// The names of an engine's own functions, each with its count of arguments. Operators and private names are left out.
fn functions_of(engine: &rhai::Engine) -> BTreeSet<(String, usize)> {
    let named = |it: rhai::FuncInfo| Some((it.metadata.name.to_string(), it.metadata.num_params));
    let all = engine.collect_fn_metadata(None, named, false);
    let public = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && !name.contains('$')
            && !name.starts_with("flatsat_")
    };
    all.into_iter().filter(|(name, _)| public(name)).collect()
}

#[test]
fn each_script_function_is_published_and_has_help() {
    let rhais = rhai::Engine::new().collect_fn_metadata(
        None,
        |it| Some(it.metadata.name.to_string()),
        true,
    );
    let functions = functions_of(executive().scripts.engine());
    let own = BTreeSet::from_iter(
        functions
            .iter()
            .map(|(name, _)| name)
            .filter(|name| !rhais.contains(name)),
    );
    let helped = BTreeSet::from_iter(help::functions());
    let lacking = Vec::from_iter(own.iter().filter(|name| !helped.contains(name.as_str())));
    assert!(lacking.is_empty(), "no table of the manual has {lacking:?}");
    let published = functions.iter().filter(|(name, _)| own.contains(name));
    hold_lines(
        "functions",
        published.map(|(name, count)| format!("{name}/{count}")),
    );
}

#[test]
fn each_call_of_the_console_is_published_and_has_help() {
    let calls = flatsat_console::calls::CALLS;
    let manual = include_str!("../../../docs/console.md");
    for call in calls {
        let first_cell = format!("| `{}` |", call.name);
        let row = manual.lines().find(|line| line.starts_with(&first_cell));
        let row = row.expect(call.name);
        for argument in call.takes {
            assert!(row.contains(&format!("`{argument}`")), "{row}");
        }
    }
    hold_lines(
        "console",
        calls
            .iter()
            .map(|call| [&[call.name], call.takes].concat().join(" ")),
    );
}

#[test]
fn each_path_of_a_built_in_craft_is_published_and_has_help() {
    crate::built_in_files::install();
    for craft in built_in_crafts()
        .into_iter()
        .filter(|craft| ["galileo", "cassini"].contains(&craft.as_str()))
    {
        let mut options = RunOptions::default();
        options.parameters.push(("dynamics".into(), "true".into()));
        let simulation = options
            .build(Path::new(&craft), Environment::new(Terminal::for_log()))
            .unwrap();
        let variables = listing::variables(&simulation.craft, None).unwrap();
        let lacking = Vec::from_iter(
            variables
                .iter()
                .filter(|it| it.help.is_empty())
                .map(|it| &it.path),
        );
        assert!(lacking.is_empty(), "{lacking:?} have no help");
        let mut names = std::collections::BTreeMap::<_, String>::new();
        for (element, name) in variables.iter().filter_map(|it| it.path.rsplit_once('.')) {
            *names.entry(element).or_default() += &format!(" {name}");
        }
        hold_lines(
            &craft,
            names
                .into_iter()
                .map(|(element, names)| format!("{element}:{names}")),
        );
    }
}
