//! What a craft is made of: its kinds, elements, ports and variables as tables, and its wiring as a
//! graph. The tables serve `flatsat list`, the console, and the script functions of the same names.
//!
//! An *element* is one part of the craft, a *kind* is a type of element, and an *assembly* is a
//! named group of elements. A *splice* is a connection between two ports. It is *crossing* if it
//! has a latency. A *cell* is a group of elements that are connected without latency, and that one
//! thread runs together.

use std::collections::BTreeMap;

use flatsat_base::Result;
use flatsat_base::time::seconds;
use flatsat_kernel::{Declaration, ElementId, Machine, Splice};
use rhai::Engine;
use serde::Serialize;
use serde_json::Value as Json;

use crate::caller::with_simulation;
use crate::craft::Craft;
use crate::scripting::convert::from_json;

/// A kind of element, or an assembly.
#[derive(Serialize)]
pub struct KindEntry {
    /// The name that `create` takes.
    pub name: String,
    /// What it is.
    pub help: String,
    /// The options that `create` takes for it.
    pub options: Vec<OptionEntry>,
}

/// An option of a kind.
#[derive(Serialize)]
pub struct OptionEntry {
    /// Its key in the map of options.
    pub name: String,
    /// It has no default, and must be given.
    pub required: bool,
    /// Its default; null if it has none.
    pub default: Json,
    /// What it does.
    pub help: String,
}

/// An element of a craft.
#[derive(Serialize)]
pub struct ElementEntry {
    /// Its full name.
    pub name: String,
    /// The name of its kind.
    pub kind: String,
    /// All its options, defaults included.
    pub options: serde_json::Map<String, Json>,
}

/// A port of an element.
#[derive(Serialize)]
pub struct PortEntry {
    /// The element's name and the port's.
    pub path: String,
    /// What it carries, and in which direction.
    #[serde(rename = "type")]
    pub port_type: String,
    /// The craft cannot run unless it is spliced.
    pub required: bool,
    /// The paths of the ports at the far ends of its splices.
    pub spliced_to: Vec<String>,
    /// What it is for.
    pub help: String,
}

/// A variable of an element.
#[derive(Serialize)]
pub struct VariableEntry {
    /// The element's name and the variable's.
    pub path: String,
    /// The type of its value, or of an array's items.
    #[serde(rename = "type")]
    pub value_type: String,
    /// For an array, its number of items.
    pub length: Option<u32>,
    /// Its unit; empty if it has none.
    pub unit: String,
    /// It can be poked.
    pub writable: bool,
    /// What it shows.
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

impl OptionEntry {
    fn new(name: &str, default: Option<&Json>, help: &str) -> Self {
        Self {
            name: name.into(),
            required: default.is_none(),
            default: default.cloned().unwrap_or_default(),
            help: help.into(),
        }
    }
}

/// The kinds of element, and then the assemblies.
pub fn kinds(craft: &mut Craft) -> Vec<KindEntry> {
    let mut entries = Vec::new();
    for kind in craft.machine.registry().kinds() {
        let options = kind.options.iter();
        entries.push(KindEntry {
            name: kind.name.clone(),
            help: kind.help.clone(),
            options: options
                .map(|option| OptionEntry::new(&option.name, option.default.as_ref(), &option.help))
                .collect(),
        });
    }
    for (name, recipe) in &craft.assemblies.recipes {
        let options = recipe.defaults.iter();
        entries.push(KindEntry {
            name: name.clone(),
            help: recipe.help.clone(),
            options: options
                .map(|(name, default)| OptionEntry::new(name, Some(default), ""))
                .collect(),
        });
    }
    entries
}

/// All the elements, or those `under` the name of one element or assembly, in the order of their
/// creation.
fn elements_under<'a>(
    craft: &'a Craft,
    under: Option<&str>,
) -> Result<Vec<(ElementId, &'a Declaration)>> {
    let mut elements: Vec<_> = craft.machine.elements().iter().enumerate().collect();
    if let Some(name) = under {
        let group = craft.group(name)?;
        elements.retain(|(id, _)| group.contains(id));
    }
    Ok(elements)
}

/// All the elements, or those `under` the name of one element or assembly.
pub fn elements(craft: &Craft, under: Option<&str>) -> Result<Vec<ElementEntry>> {
    let mut entries = Vec::new();
    for (_, element) in elements_under(craft, under)? {
        entries.push(ElementEntry {
            name: element.name.clone(),
            kind: element.kind.clone(),
            options: element.options.all().clone(),
        });
    }
    Ok(entries)
}

/// The ports of the elements that [`elements`] lists.
pub fn ports(craft: &Craft, under: Option<&str>) -> Result<Vec<PortEntry>> {
    let mut far_ends = BTreeMap::<_, Vec<_>>::new();
    for splice in craft.machine.splices() {
        for (near, far) in [(splice.source, splice.sink), (splice.sink, splice.source)] {
            let of_port = far_ends.entry((near.element, near.port)).or_default();
            of_port.push(craft.machine.path(far));
        }
    }
    let mut entries = Vec::new();
    for (id, element) in elements_under(craft, under)? {
        for (number, port) in element.ports().iter().enumerate() {
            entries.push(PortEntry {
                path: format!("{}.{}", element.name, port.name),
                port_type: port.describe(),
                required: port.required,
                spliced_to: far_ends.remove(&(id, number)).unwrap_or_default(),
                help: port.help.clone(),
            });
        }
    }
    Ok(entries)
}

/// The variables of the elements that [`elements`] lists.
pub fn variables(craft: &Craft, under: Option<&str>) -> Result<Vec<VariableEntry>> {
    let mut entries = Vec::new();
    for (_, element) in elements_under(craft, under)? {
        for variable in element.variables() {
            entries.push(VariableEntry {
                path: format!("{}.{}", element.name, variable.name),
                value_type: variable.value_type.to_string(),
                length: variable.length,
                unit: variable.unit.clone(),
                writable: variable.is_writable(),
                help: variable.help.clone(),
            });
        }
    }
    Ok(entries)
}

/// The wiring in Graphviz's language, with a box round each cell, and crossing splices dashed.
///
/// Names are quoted with `{:?}`, which escapes quotes, backslashes and line ends as Graphviz does.
pub fn graph(machine: &Machine) -> String {
    let mut cells = BTreeMap::<_, Vec<_>>::new();
    for (element, cell) in machine.elements().iter().zip(machine.cells()) {
        cells.entry(cell).or_default().push(element);
    }
    let mut dot = String::from("digraph craft {\n");
    dot += "  rankdir=LR;\n  node [shape=box, style=rounded];\n  edge [fontsize=10];\n";
    for (cell, elements) in cells {
        dot += &format!("  subgraph cluster_{cell} {{\n    color=gray;\n");
        for Declaration { name, kind, .. } in elements {
            let label = format!("{name}\n{kind}");
            dot += &format!("    {name:?} [label={label:?}];\n");
        }
        dot += "  }\n";
    }
    for splice in machine.splices() {
        dot += &edge(machine, splice);
    }
    dot + "}\n"
}

fn edge(machine: &Machine, splice: &Splice) -> String {
    let source = &machine.elements()[splice.source.element];
    let sink = &machine.elements()[splice.sink.element];
    let mut label = format!(
        "{} > {}",
        source.ports()[splice.source.port].name,
        sink.ports()[splice.sink.port].name
    );
    let crosses = splice.latency > 0;
    if let Some(mapping) = splice.mapping {
        label += &format!("\n0x{:X}-0x{:X}", mapping.at, mapping.last());
    } else if crosses {
        label += &format!("\n{} s", seconds(splice.latency));
    }
    let style = if crosses { "dashed" } else { "solid" };
    format!(
        "  {:?} -> {:?} [label={label:?}, style={style}];\n",
        source.name, sink.name
    )
}
