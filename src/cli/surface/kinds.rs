//! The reference page of the built-in kinds, with their options, ports and variables.

use std::path::Path;

use super::{executive, hold, row};
use flatsat_executive::failures::failures;
use flatsat_executive::listing;

/// A value for each required option, by its name.
const SAMPLES: &str = r#"#{
    terminal: 1, period: "1 s", loads: [#{ name: "load", watts: 1 }], size: 16, address: 1, mu: 1e14, baud: 1200,
    plates: [#{ area: 1.0, normal: [1.0, 0.0, 0.0] }], urdf: "tests/data/checkpoints/1/tumbler.urdf", clock: "1 MHz",
    area: 1.0, capacity: 1.0, stiffness: 1.0, damping: 1.0, watts: 1.0, heat_capacity: 1.0, mass: 1.0, eb_n0: 1.0, range: 1.0,
}"#;

/// Their ports and variables follow from a file or a splice.
const SHAPED: [&str; 6] = [
    "ephemeris",
    "fmu",
    "mil1553_replay",
    "tap",
    "telemetry",
    "inline_telemetry",
];

#[test]
fn each_kind_is_published_and_has_help() {
    let mut page = String::from(
        "# Kinds of element\n\nThis page is generated from `flatsat list`. The ports and variables are those of an \
         element with the default options.\n",
    );
    let kinds = listing::kinds(&mut executive().craft);
    for kind in kinds {
        let mut rows = Vec::new();
        for option in &kind.options {
            let default = if option.required {
                "required".into()
            } else {
                format!("`{}`", option.default)
            };
            rows.push(("option", option.name.clone(), default, option.help.clone()));
        }
        if !SHAPED.contains(&kind.name.as_str()) {
            let required = kind.options.iter().filter(|it| it.required);
            let options =
                String::from_iter(required.map(|it| format!("{0}: samples.{0},", it.name)));
            let script = format!(
                "let samples = {SAMPLES}; create({:?}, \"it\", #{{ {options} }});",
                kind.name
            );
            let mut simulation = executive();
            simulation
                .run_source(
                    &Path::new(env!("CARGO_MANIFEST_DIR")).join("kinds.rhai"),
                    &script,
                )
                .unwrap();
            let (craft, own) = (&simulation.craft, |path: &str| {
                path["it.".len()..].to_owned()
            });
            for port in listing::ports(craft, None).unwrap() {
                rows.push(("port", own(&port.path), port.port_type, port.help));
            }
            for it in listing::variables(craft, None).unwrap() {
                let name = own(&it.path) + if it.length.is_some() { "[]" } else { "" };
                let form = [
                    it.value_type.as_str(),
                    &it.unit,
                    if it.writable { "" } else { "read only" },
                ];
                let form =
                    Vec::from_iter(form.into_iter().filter(|part| !part.is_empty())).join(", ");
                rows.push(("variable", name, form, it.help));
            }
            for mode in failures(craft, None).unwrap() {
                rows.push(("failure", own(&mode.path), String::new(), mode.help));
            }
        }
        page += &format!(
            "\n## {}\n\n{}.\n\n| | Name | Default or type | Meaning |\n|---|---|---|---|\n",
            kind.name, kind.help
        );
        for (sort, name, form, help) in rows {
            assert!(
                !help.is_empty(),
                "the {sort} `{name}` of {} has no help",
                kind.name
            );
            page += &row([sort, &format!("`{name}`"), &form, &help]);
        }
    }
    hold("docs/reference/kinds.md", &page);
}
