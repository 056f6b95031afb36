//! Generates the manual's reference page of commands and options, from their `--help`.

use std::collections::BTreeMap;

use clap::{Arg, Command, CommandFactory};

use super::{assert_published, markdown_row};
use crate::cli::Cli;

const OPENING: &str = "\
# Commands

This page lists every command of `flatsat`, with its arguments and options. It is generated from the text that
`flatsat COMMAND --help` prints. The [guides](../README.md) show how the commands are used, and the
[glossary](../glossary.md) explains the terms.

```sh
flatsat validate galileo flyby.seqn --report flyby.html
```

That is the command `validate`, with the arguments `<CRAFT>` and `[SEQUENCES]...` and the option `--report`. An argument in
angle brackets is required, and one in square brackets may be left out. A `DURATION` or a `TIME` is a number with a unit,
such as `90s` or `\"1.5 h\"`. A *craft* is an emulated spacecraft, and *time zero* is the instant at which its sequences
start, after its boot. Options that several commands share are listed once, at the end of the page.

A command exits with 0 if it succeeds, with 1 if it finds something wrong with the spacecraft, and with 2 if it cannot use
its input.

Every command takes these options:
";

/// The options that several commands share, as a table, by their heading in `--help`.
type SharedOptions<'a> = BTreeMap<&'a str, String>;

fn argument_row(argument: &Arg) -> String {
    let mut spelling = format!("`{argument}`");
    if let Some(letter) = argument.get_short() {
        spelling = format!("`-{letter}`, {spelling}");
    }
    let Some(help) = argument.get_help() else {
        panic!("`{argument}` has no help");
    };
    let mut meaning = help.to_string();
    if argument.get_action().takes_values() {
        let choices: Vec<_> = argument
            .get_possible_values()
            .iter()
            .map(|choice| match choice.get_help() {
                Some(help) => format!("`{}` ({help})", choice.get_name()),
                None => format!("`{}`", choice.get_name()),
            })
            .collect();
        if !choices.is_empty() {
            meaning += &format!(". One of {}", choices.join(", "));
        }
        for default in argument.get_default_values() {
            meaning += &format!(" [default: {}]", default.display());
        }
    }
    markdown_row([&spelling, &meaning])
}

fn table<'a>(arguments: impl IntoIterator<Item = &'a Arg>) -> String {
    let rows: String = arguments.into_iter().map(argument_row).collect();
    if rows.is_empty() {
        return rows;
    }
    format!("\n| Argument | Meaning |\n|---|---|\n{rows}")
}

/// The commands that can be run. One such as `bus` only gathers others.
fn runnable_commands(command: &Command) -> Vec<&Command> {
    if command.has_subcommands() {
        let subcommands = command.get_subcommands();
        subcommands.flat_map(runnable_commands).collect()
    } else {
        vec![command]
    }
}

/// A command's section. Its options that have a heading go to `shared`, and are linked to.
fn section<'a>(command: &'a Command, shared: &mut SharedOptions<'a>) -> String {
    let mut by_heading: BTreeMap<Option<&str>, Vec<&Arg>> = BTreeMap::new();
    for argument in command.get_arguments() {
        if !argument.is_global_set() {
            let heading = argument.get_help_heading();
            by_heading.entry(heading).or_default().push(argument);
        }
    }
    let name = command.get_bin_name().unwrap();
    let about = command.get_about().expect("a command has help");
    let mut text = format!("\n## {name}\n\n{about}.\n");
    let mut links = Vec::new();
    for (heading, arguments) in by_heading {
        let table = table(arguments);
        let Some(heading) = heading else {
            text += &table;
            continue;
        };
        if *shared.entry(heading).or_insert_with(|| table.clone()) == table {
            let anchor = heading.to_lowercase().replace(' ', "-");
            links.push(format!("[{heading}](#{anchor})"));
        } else {
            // Another command has other options under the same heading.
            text += &table;
        }
    }
    if !links.is_empty() {
        text += &format!(
            "\nIt also takes the options under {}.\n",
            links.join(" and ")
        );
    }
    text
}

#[test]
fn each_command_and_option_is_published_and_has_help() {
    let mut program = Cli::command()
        .disable_help_subcommand(true)
        .disable_help_flag(true);
    program.build();

    let mut page = String::from(OPENING);
    let arguments = program.get_arguments();
    page += &table(arguments.filter(|argument| argument.is_global_set()));
    let mut shared = SharedOptions::new();
    for command in runnable_commands(&program) {
        page += &section(command, &mut shared);
    }
    for (heading, table) in shared {
        page += &format!("\n## {heading}\n{table}");
    }
    assert_published("docs/reference/commands.md", &page);
}
