//! Generates the manual's reference page of the built-in kinds, with their options, ports,
//! variables and failure modes.
//!
//! A *kind* is a type of element, such as `ram`, and an *element* is one part of an emulated craft.

use std::path::Path;

use super::{assert_published, empty_simulation, markdown_row};
use flatsat_executive::failures::failures;
use flatsat_executive::listing::{self, KindEntry, VariableEntry};

/// A value for each required option, by its name, with which a sample element can be created.
const SAMPLES: &str = r#"#{
    terminal: 1, period: "1 s", loads: [#{ name: "load", watts: 1 }], size: 16, address: 1, mu: 1e14, baud: 1200,
    plates: [#{ area: 1.0, normal: [1.0, 0.0, 0.0] }], urdf: "tests/data/checkpoints/1/tumbler.urdf", clock: "1 MHz",
    area: 1.0, capacity: 1.0, stiffness: 1.0, damping: 1.0, watts: 1.0, heat_capacity: 1.0, mass: 1.0, eb_n0: 1.0, range: 1.0,
}"#;

/// The ports and variables of these kinds follow from a file or a splice, so none are listed.
const KINDS_WITH_NO_SAMPLE: [&str; 6] = [
    "ephemeris",
    "fmu",
    "mil1553_replay",
    "tap",
    "telemetry",
    "inline_telemetry",
];

const OPENING: &str = r#"# Kinds of element

A craft is built from elements, and each element is of a kind. This page lists the built-in kinds. It is generated from
what `flatsat list` prints. [Elements](../elements.md) says how to choose among them, and the [glossary](../glossary.md)
explains the terms.

```rhai
create("cdp1802", "cpu");
create("ram", "memory", #{ size: 4096 });   // `size` is an option of the kind `ram`
splice("cpu.memory", "memory.bus");         // `bus` is one of its ports
print(peek("memory.data[0]"));              // `data` is one of its variables
```

Each table has a kind's options, which `create` takes; its ports, which `splice` joins; its variables, which `peek` reads
and `poke` sets; and its [failure modes](../failures.md). A variable whose name ends in `[]` is an array. The ports and
variables are those of an element with the default options.
"#;

const SAMPLE_NAME: &str = "sample";

/// One option, port, variable or failure mode.
struct Row {
    part: &'static str,
    name: String,
    default_or_type: String,
    help: String,
}

fn option_rows(kind: &KindEntry) -> Vec<Row> {
    let mut rows = Vec::new();
    for option in &kind.options {
        let default = if option.required {
            "required".into()
        } else {
            format!("`{}`", option.default)
        };
        rows.push(Row {
            part: "option",
            name: option.name.clone(),
            default_or_type: default,
            help: option.help.clone(),
        });
    }
    rows
}

/// The ports, variables and failure modes of a sample element of the kind.
fn sample_rows(kind: &KindEntry) -> Vec<Row> {
    let required_options: String = kind
        .options
        .iter()
        .filter(|option| option.required)
        .map(|option| format!("{0}: samples.{0},", option.name))
        .collect();
    let script = format!(
        "let samples = {SAMPLES}; create({:?}, {SAMPLE_NAME:?}, #{{ {required_options} }});",
        kind.name
    );
    // There is no such file. The path in `SAMPLES` is taken relative to its folder.
    let script_path = Path::new(env!("CARGO_MANIFEST_DIR")).join("kinds.rhai");
    let mut simulation = empty_simulation();
    simulation.run_source(&script_path, &script).unwrap();

    let craft = &simulation.craft;
    let mut rows = Vec::new();
    for port in listing::ports(craft, None).unwrap() {
        rows.push(Row {
            part: "port",
            name: name_within_element(&port.path),
            default_or_type: port.port_type,
            help: port.help,
        });
    }
    let variables = listing::variables(craft, None).unwrap();
    rows.extend(variables.into_iter().map(variable_row));
    for mode in failures(craft, None).unwrap() {
        rows.push(Row {
            part: "failure",
            name: name_within_element(&mode.path),
            default_or_type: String::new(),
            help: mode.help,
        });
    }
    rows
}

fn variable_row(variable: VariableEntry) -> Row {
    let mut name = name_within_element(&variable.path);
    if variable.length.is_some() {
        name += "[]";
    }
    let mut description = variable.value_type;
    if !variable.unit.is_empty() {
        description += &format!(", {}", variable.unit);
    }
    if !variable.writable {
        description += ", read only";
    }
    Row {
        part: "variable",
        name,
        default_or_type: description,
        help: variable.help,
    }
}

fn name_within_element(path: &str) -> String {
    let (_element, name) = path.split_once('.').unwrap();
    name.into()
}

#[test]
fn each_kind_is_published_and_has_help() {
    let mut page = String::from(OPENING);
    for kind in listing::kinds(&mut empty_simulation().craft) {
        let mut rows = option_rows(&kind);
        if !KINDS_WITH_NO_SAMPLE.contains(&kind.name.as_str()) {
            rows.extend(sample_rows(&kind));
        }
        page += &format!("\n## {}\n\n{}.\n\n", kind.name, kind.help);
        page += "| | Name | Default or type | Meaning |\n|---|---|---|---|\n";
        for row in rows {
            let name = format!("`{}`", row.name);
            assert!(!row.help.is_empty(), "{name} of {} has no help", kind.name);
            page += &markdown_row([row.part, &name, &row.default_or_type, &row.help]);
        }
    }
    assert_published("docs/reference/kinds.md", &page);
}
