//! The reference page of commands and options.

use std::collections::BTreeMap;

use clap::{Arg, Command, CommandFactory};

use super::{hold, row};
use crate::cli::Cli;

fn argument_row(argument: &Arg) -> String {
    let help = argument
        .get_help()
        .unwrap_or_else(|| panic!("`{argument}` has no help"));
    let short = argument
        .get_short()
        .map(|letter| format!("`-{letter}`, "))
        .unwrap_or_default();
    let values = Vec::from_iter(
        argument
            .get_possible_values()
            .iter()
            .map(|it| format!("`{}`", it.get_name())),
    );
    let mut meaning = help.to_string();
    if argument.get_action().takes_values() {
        meaning += &if values.is_empty() {
            String::new()
        } else {
            format!(". One of {}", values.join(", "))
        };
        meaning.extend(
            argument
                .get_default_values()
                .iter()
                .map(|it| format!(" [default: {}]", it.display())),
        );
    }
    let aliases = argument
        .get_all_aliases()
        .unwrap_or_default()
        .into_iter()
        .map(|name| format!(", or `--{name}`"));
    row([
        &format!("{short}`{argument}`{}", String::from_iter(aliases)),
        &meaning,
    ])
}

fn table(rows: impl IntoIterator<Item = String>) -> String {
    let rows = String::from_iter(rows);
    if rows.is_empty() {
        rows
    } else {
        format!("\n| Argument | Meaning |\n|---|---|\n{rows}")
    }
}

fn leaves(command: &Command) -> Vec<&Command> {
    if command.has_subcommands() {
        command.get_subcommands().flat_map(leaves).collect()
    } else {
        vec![command]
    }
}

#[test]
fn each_command_and_option_is_published_and_has_help() {
    let mut program = Cli::command()
        .disable_help_subcommand(true)
        .disable_help_flag(true);
    program.build();
    let (mut own, mut shared) = (String::new(), BTreeMap::new());
    for command in leaves(&program) {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for argument in command.get_arguments().filter(|it| !it.is_global_set()) {
            groups
                .entry(argument.get_help_heading())
                .or_default()
                .push(argument_row(argument));
        }
        let about = command.get_about().expect("a command has help");
        own += &format!("\n## {}\n\n{about}.\n", command.get_bin_name().unwrap());
        own += &table(groups.remove(&None).unwrap_or_default());
        for (heading, rows) in groups
            .into_iter()
            .filter_map(|(heading, rows)| Some((heading?, rows)))
        {
            let first = shared.entry(heading).or_insert_with(|| rows.clone());
            let link = format!("[{heading}](#{})", heading.to_lowercase().replace(' ', "-"));
            own += &if *first == rows {
                format!("\nIt takes the options of {link}.\n")
            } else {
                table(rows)
            };
        }
    }
    own.extend(
        shared
            .into_iter()
            .map(|(heading, rows)| format!("\n## {heading}\n{}", table(rows))),
    );
    let everywhere = table(
        program
            .get_arguments()
            .filter(|it| it.is_global_set())
            .map(argument_row),
    );
    let opening =
        "# Commands\n\nThis page is generated from `--help`. Every command takes these:\n";
    hold(
        "docs/reference/commands.md",
        &format!("{opening}{everywhere}{own}"),
    );
}
