//! Assemblies: named recipes for groups of elements, made as often as wanted and within one another.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use rhai::{Engine, Map, NativeCallContext};
use serde_json::Value as Json;

use super::callback::{Callback, Origin};
use super::convert::{Fields, from_json, to_options};
use super::errors::Outcome;
use super::host::Host;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_kernel::Options;

const MAX_DEPTH: usize = 32;
const MAX_INSTANCES: usize = 16_384;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Assembly {
    pub help: String,
    pub defaults: serde_json::Map<String, Json>,
    pub(super) build: Callback,
}

#[derive(Default)]
pub struct Assemblies {
    pub recipes: BTreeMap<String, Assembly>,
    /// The full names of those being built, the innermost last.
    building: Vec<String>,
    instances: usize,
}

impl Assemblies {
    pub fn check_idle(&self) -> Result<()> {
        if let Some(name) = self.building.last() {
            refuse!("this cannot be done while `{name}` is being built");
        }
        Ok(())
    }

    /// A name is relative to the assembly being built, unless it begins with `/`.
    pub fn full_name<'a>(&self, name: &'a str) -> Cow<'a, str> {
        match (name.strip_prefix('/'), self.building.last()) {
            (Some(absolute), _) => absolute.into(),
            (None, Some(assembly)) => format!("{assembly}.{name}").into(),
            (None, None) => name.into(),
        }
    }
}

pub fn register(engine: &mut Engine, host: &Arc<Host>) {
    let own = host.clone();
    engine.register_fn(
        "define_assembly",
        move |context: NativeCallContext, kind: &str, definition: Map| -> Outcome {
            let mut fields = Fields::new(definition, &["help", "options", "build"])?;
            let assembly = Assembly {
                help: fields.text("help")?.unwrap_or_default(),
                defaults: to_options(fields.map("options")?)?,
                build: Fields::needed(
                    "build",
                    fields.callback("build", &own, &Origin::new(&own, &context), 1)?,
                )?,
            };
            let mut world = own.world()?;
            world.free_kind_name(kind)?;
            world.assemblies.recipes.insert(kind.into(), assembly);
            Ok(())
        },
    );
}

/// Makes an assembly. `name` is its full name.
pub fn build(
    host: &Host,
    assembly: &Assembly,
    name: &str,
    given: serde_json::Map<String, Json>,
) -> Result<()> {
    let known = assembly
        .defaults
        .iter()
        .map(|(option, default)| (option.as_str(), Some(default.clone())));
    let options =
        Options::complete(given, known).map_err(|error| error.about(format!("`{name}`")))?;
    let options = from_json(options.all())?;
    {
        let mut world = host.world()?;
        if world.machine.group(name).is_ok() {
            return Err(Error::new(format!("the name `{name}` is taken")));
        }
        let assemblies = &mut world.assemblies;
        if assemblies.building.len() == MAX_DEPTH || assemblies.instances == MAX_INSTANCES {
            refuse!(
                "assemblies are past their limit of {MAX_DEPTH} deep or {MAX_INSTANCES} in all"
            );
        }
        assemblies.instances += 1;
        assemblies.building.push(name.into());
    }
    let built = assembly.build.call(None, [options]);
    host.world()?.assemblies.building.pop();
    built.map(drop)
}
