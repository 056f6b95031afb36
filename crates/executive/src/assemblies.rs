//! Assemblies: named recipes for groups of elements, built as often as wanted and within one
//! another.
//!
//! A recipe is a script's function. While it runs, the names that it uses are relative to the
//! assembly that is being built.
//!
//! An *element* is one part of a craft, such as a processor or a memory. To *splice* two elements
//! is to connect their ports.

use std::borrow::Cow;
use std::collections::BTreeMap;

use flatsat_base::{Result, refuse};
use flatsat_kernel::Options;
use rhai::{Engine, Map, NativeCallContext};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::caller::with_simulation;
use crate::scripting::convert::{from_json, to_options};
use crate::scripting::{Callback, Fields, Origin};
use crate::simulation::Simulation;

/// These two limits stop a recipe that builds its own assembly again, without end.
const MAX_DEPTH: usize = 32;
const MAX_INSTANCES: usize = 16_384;

/// What `define_assembly` was given.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Recipe {
    pub help: String,
    /// The options, each with its default.
    pub defaults: serde_json::Map<String, Json>,
    /// Creates and splices the elements, given a map of the options.
    pub build: Callback,
}

#[derive(Default)]
pub(crate) struct Assemblies {
    pub recipes: BTreeMap<String, Recipe>,
    /// The full names of the assemblies that are being built, the innermost last.
    building: Vec<String>,
    /// How many assemblies have been built.
    instances: usize,
}

impl Assemblies {
    /// Fails if an assembly's recipe is running. A checkpoint, for example, cannot be saved then.
    pub fn check_idle(&self) -> Result<()> {
        if let Some(name) = self.building.last() {
            refuse!("this cannot be done while `{name}` is being built");
        }
        Ok(())
    }

    /// A name is relative to the assembly that is being built, unless it begins with `/`.
    pub fn full_name<'a>(&self, name: &'a str) -> Cow<'a, str> {
        if let Some(absolute) = name.strip_prefix('/') {
            return absolute.into();
        }
        match self.building.last() {
            Some(assembly) => format!("{assembly}.{name}").into(),
            None => name.into(),
        }
    }
}

pub(crate) fn register(engine: &mut Engine) {
    engine.register_fn(
        "define_assembly",
        |context: NativeCallContext, kind: &str, definition: Map| {
            with_simulation(|simulation| {
                let recipe = read_recipe(definition, &Origin::new(simulation, &context))?;
                let craft = &mut simulation.craft;
                craft.free_kind_name(kind)?;
                craft.assemblies.recipes.insert(kind.into(), recipe);
                Ok(())
            })
        },
    );
}

fn read_recipe(definition: Map, origin: &Origin) -> Result<Recipe> {
    let mut fields = Fields::new(definition, &["help", "options", "build"])?;
    // `build` is given one argument, the map of options.
    let build_arguments = 1;
    Ok(Recipe {
        help: fields.text("help")?.unwrap_or_default(),
        defaults: to_options(fields.map("options")?)?,
        build: Fields::needed("build", fields.callback("build", origin, build_arguments)?)?,
    })
}

/// Builds an assembly. `name` is its full name.
pub(crate) fn build(
    simulation: &mut Simulation,
    recipe: &Recipe,
    name: &str,
    options: serde_json::Map<String, Json>,
) -> Result<()> {
    let defaults = recipe.defaults.iter();
    let known = defaults.map(|(option, default)| (option.as_str(), Some(default.clone())));
    let options =
        Options::complete(options, known).map_err(|error| error.about(format!("`{name}`")))?;
    let options = from_json(options.all())?;

    if simulation.craft.machine.group(name).is_ok() {
        refuse!("the name `{name}` is taken");
    }
    let assemblies = &mut simulation.craft.assemblies;
    if assemblies.building.len() == MAX_DEPTH || assemblies.instances == MAX_INSTANCES {
        refuse!("assemblies are past their limit of {MAX_DEPTH} deep or {MAX_INSTANCES} in all");
    }
    assemblies.instances += 1;
    assemblies.building.push(name.into());
    let no_this = None;
    // `lend` lets the functions that the recipe calls, such as `create`, reach the simulation.
    let built = simulation.lend(|| recipe.build.call(no_this, [options]));
    simulation.craft.assemblies.building.pop();
    built.map(drop)
}
