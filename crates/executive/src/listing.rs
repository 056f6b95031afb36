//! What there is: kinds, elements, ports and variables as tables, and the wiring as a graph.

use std::collections::BTreeMap;
use std::fmt::Write;

use rhai::Engine;
use serde::Serialize;
use serde_json::Value as Json;

use super::craft::Craft;
use crate::caller::with_simulation;
use crate::scripting::convert::from_json;
use flatsat_base::Result;
use flatsat_base::time::seconds;
use flatsat_kernel::{Declaration, Machine};

#[derive(Serialize)]
pub struct KindEntry {
    pub name: String,
    pub help: String,
    pub options: Vec<OptionEntry>,
}

#[derive(Serialize)]
pub struct OptionEntry {
    pub name: String,
    pub required: bool,
    pub default: Json,
    pub help: String,
}

#[derive(Serialize)]
pub struct ElementEntry {
    pub name: String,
    pub kind: String,
    pub options: serde_json::Map<String, Json>,
}

#[derive(Serialize)]
pub struct PortEntry {
    pub path: String,
    #[serde(rename = "type")]
    pub port_type: String,
    pub required: bool,
    pub spliced_to: Vec<String>,
    pub help: String,
}

#[derive(Serialize)]
pub struct VariableEntry {
    pub path: String,
    #[serde(rename = "type")]
    pub value_type: String,
    pub length: Option<u32>,
    pub unit: String,
    pub writable: bool,
    pub help: String,
}

pub(crate) fn register(engine: &mut Engine) {
    register_list(engine, "elements", elements);
    register_list(engine, "ports", ports);
    register_list(engine, "variables", variables);
    engine.register_fn("kinds", || {
        with_simulation(|simulation| from_json(&kinds(&mut simulation.craft)))
    });
}

/// Registers a function that lists the whole craft, or what lies under one name.
fn register_list<T: Serialize + 'static>(
    engine: &mut Engine,
    name: &str,
    list: fn(&Craft, Option<&str>) -> Result<T>,
) {
    engine.register_fn(name, move || {
        with_simulation(|simulation| from_json(&list(&simulation.craft, None)?))
    });
    engine.register_fn(name, move |under: &str| {
        with_simulation(|simulation| from_json(&list(&simulation.craft, Some(under))?))
    });
}

/// The kinds of element, then the assemblies.
pub fn kinds(craft: &mut Craft) -> Vec<KindEntry> {
    let option = |name: &String, default: Option<&Json>, help: &str| OptionEntry {
        name: name.clone(),
        required: default.is_none(),
        default: default.cloned().unwrap_or_default(),
        help: help.into(),
    };
    let elements = craft.machine.registry().kinds().map(|kind| KindEntry {
        name: kind.name.clone(),
        help: kind.help.clone(),
        options: kind
            .options
            .iter()
            .map(|declared| option(&declared.name, declared.default.as_ref(), &declared.help))
            .collect(),
    });
    let assemblies = craft
        .assemblies
        .recipes
        .iter()
        .map(|(name, assembly)| KindEntry {
            name: name.clone(),
            help: assembly.help.clone(),
            options: assembly
                .defaults
                .iter()
                .map(|(name, default)| option(name, Some(default), ""))
                .collect(),
        });
    elements.chain(assemblies).collect()
}

/// All the elements, or those of one element or assembly, in the order of their creation.
fn chosen<'a>(
    craft: &'a Craft,
    under: Option<&str>,
) -> Result<impl Iterator<Item = (usize, &'a Declaration)> + use<'a>> {
    let group = under
        .map(|name| craft.machine.group(&craft.full_name(name)))
        .transpose()?;
    Ok(craft
        .machine
        .elements()
        .iter()
        .enumerate()
        .filter(move |(id, _)| group.as_ref().is_none_or(|group| group.contains(id))))
}

pub fn elements(craft: &Craft, under: Option<&str>) -> Result<Vec<ElementEntry>> {
    let entry = |(_, element): (_, &Declaration)| ElementEntry {
        name: element.name.clone(),
        kind: element.kind.clone(),
        options: element.options.all().clone(),
    };
    Ok(chosen(craft, under)?.map(entry).collect())
}

pub fn ports(craft: &Craft, under: Option<&str>) -> Result<Vec<PortEntry>> {
    let mut far_ends = BTreeMap::<_, Vec<_>>::new();
    for (near, far) in craft
        .machine
        .splices()
        .iter()
        .flat_map(|s| [(s.source, s.sink), (s.sink, s.source)])
    {
        far_ends
            .entry((near.element, near.port))
            .or_default()
            .push(craft.machine.path(far));
    }
    let mut entries = Vec::new();
    for (id, element) in chosen(craft, under)? {
        entries.extend(
            element
                .ports()
                .iter()
                .enumerate()
                .map(|(number, port)| PortEntry {
                    path: format!("{}.{}", element.name, port.name),
                    port_type: port.describe(),
                    required: port.required,
                    spliced_to: far_ends.remove(&(id, number)).unwrap_or_default(),
                    help: port.help.clone(),
                }),
        );
    }
    Ok(entries)
}

pub fn variables(craft: &Craft, under: Option<&str>) -> Result<Vec<VariableEntry>> {
    let of_element = |(_, element): (_, &Declaration)| {
        let entries = element.variables().iter().map(|variable| VariableEntry {
            path: format!("{}.{}", element.name, variable.name),
            value_type: variable.value_type.to_string(),
            length: variable.length,
            unit: variable.unit.clone(),
            writable: variable.is_writable(),
            help: variable.help.clone(),
        });
        entries.collect::<Vec<_>>()
    };
    Ok(chosen(craft, under)?.flat_map(of_element).collect())
}

/// The wiring in Graphviz's language: a box round each cell, and crossing splices dashed.
pub fn graph(machine: &Machine) -> String {
    // Rust escapes quotes, backslashes and line ends as Graphviz does.
    let quoted = |text: String| format!("{text:?}");
    let mut cells = BTreeMap::<_, Vec<_>>::new();
    for (element, cell) in machine.elements().iter().zip(machine.cells()) {
        cells.entry(cell).or_default().push(element);
    }
    let mut dot = String::from(
        "digraph craft {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n  edge [fontsize=10];\n",
    );
    for (cell, elements) in cells {
        let _ = writeln!(dot, "  subgraph cluster_{cell} {{\n    color=gray;");
        for Declaration { name, kind, .. } in elements {
            let _ = writeln!(
                dot,
                "    {} [label={}];",
                quoted(name.clone()),
                quoted(format!("{name}\n{kind}"))
            );
        }
        dot += "  }\n";
    }
    for splice in machine.splices() {
        let [from, to] = [splice.source, splice.sink].map(|end| &machine.elements()[end.element]);
        let mut label = format!(
            "{} > {}",
            from.ports()[splice.source.port].name,
            to.ports()[splice.sink.port].name
        );
        if let Some(mapping) = splice.mapping {
            let _ = write!(label, "\n0x{:X}-0x{:X}", mapping.at, mapping.last());
        } else if splice.latency > 0 {
            let _ = write!(label, "\n{} s", seconds(splice.latency));
        }
        let style = if splice.latency > 0 {
            "dashed"
        } else {
            "solid"
        };
        let _ = writeln!(
            dot,
            "  {} -> {} [label={}, style={style}];",
            quoted(from.name.clone()),
            quoted(to.name.clone()),
            quoted(label)
        );
    }
    dot + "}\n"
}
