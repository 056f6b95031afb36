//! Tests that generate the product's public surface from the code: its commands, kinds, script
//! functions, variables and JSON schemas. Each fails if the file that publishes its part differs.
//!
//! `UPDATE_EXPECT=1 cargo test --lib surface` writes those files anew. Users' programs are written
//! against them, so a change that takes something away needs its upgrade step in the changelog.

mod commands;
mod kinds;
mod schemas;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use flatsat_debug::shell::help;
use flatsat_executive::{Environment, Simulation, listing};

use super::craft::RunOptions;
use super::terminal::Terminal;

/// Asserts that the repository's file at `path` holds `text`.
fn assert_published(path: &str, text: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    expect_test::expect_file![file].assert_eq(text);
}

/// Asserts that the list of this name in `tests/data/surface` holds these lines, in sorted order.
fn assert_listed(name: &str, lines: impl IntoIterator<Item = String>) {
    let sorted: BTreeSet<String> = lines.into_iter().map(|line| line + "\n").collect();
    let path = format!("tests/data/surface/{name}.txt");
    assert_published(&path, &String::from_iter(sorted));
}

fn markdown_row<const N: usize>(cells: [&str; N]) -> String {
    let escaped = cells.map(|cell| cell.replace('|', "\\|").replace('\n', " "));
    format!("| {} |\n", escaped.join(" | "))
}

fn environment() -> Environment {
    crate::built_in_files::install();
    Environment::new(Terminal::for_log())
}

fn empty_simulation() -> Simulation {
    RunOptions::default().simulation(environment())
}

/// The functions that Flatsat adds to Rhai's, each with its number of arguments.
fn script_functions() -> BTreeSet<(String, usize)> {
    let signature = |function: rhai::FuncInfo| {
        let metadata = function.metadata;
        Some((metadata.name.to_string(), metadata.num_params))
    };
    let with_standard_packages = true;
    let in_rhai = rhai::Engine::new().collect_fn_metadata(None, signature, with_standard_packages);
    let is_ours = |name: &str| in_rhai.iter().all(|(known, _)| known != name);
    // Operators, property accessors and the engine's private helpers are not listed.
    let is_public = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && !name.contains('$')
            && !name.starts_with("flatsat_")
    };

    let simulation = empty_simulation();
    let engine = simulation.scripts.engine();
    engine
        .collect_fn_metadata(None, signature, !with_standard_packages)
        .into_iter()
        .filter(|(name, _)| is_public(name) && is_ours(name))
        .collect()
}

#[test]
fn each_script_function_is_published_and_has_help() {
    let functions = script_functions();
    let in_manual: BTreeSet<_> = help::functions().collect();
    let lacking: BTreeSet<_> = functions
        .iter()
        .map(|(name, _)| name.as_str())
        .filter(|name| !in_manual.contains(name))
        .collect();
    assert!(lacking.is_empty(), "no table of the manual has {lacking:?}");

    let lines = functions
        .iter()
        .map(|(name, argument_count)| format!("{name}/{argument_count}"));
    assert_listed("functions", lines);
}

#[test]
fn each_call_of_the_console_is_published_and_has_help() {
    let manual = include_str!("../../../docs/console.md");
    let mut lines = Vec::new();
    for call in flatsat_console::calls::CALLS {
        let first_cell = format!("| `{}` |", call.name);
        let row = manual.lines().find(|line| line.starts_with(&first_cell));
        let row = row.expect(call.name);
        for argument in call.takes {
            assert!(row.contains(&format!("`{argument}`")), "{row}");
        }
        lines.push([&[call.name], call.takes].concat().join(" "));
    }
    assert_listed("console", lines);
}

#[test]
fn each_path_of_a_built_in_craft_is_published_and_has_help() {
    let mut options = RunOptions::default();
    // With this parameter the crafts also have the elements that model their dynamics.
    options.parameters.push(("dynamics".into(), "true".into()));
    for craft in ["galileo", "cassini"] {
        let simulation = options.build(Path::new(craft), environment()).unwrap();
        let whole_craft = None;
        let variables = listing::variables(&simulation.craft, whole_craft).unwrap();
        let mut names_by_element: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for variable in &variables {
            assert!(!variable.help.is_empty(), "{} has no help", variable.path);
            let (element, name) = variable.path.rsplit_once('.').unwrap();
            names_by_element.entry(element).or_default().push(name);
        }
        let lines = names_by_element
            .into_iter()
            .map(|(element, names)| format!("{element}: {}", names.join(" ")));
        assert_listed(craft, lines);
    }
}
