//! `import`: scripts beside the importing one, and the built-in crafts and monitors by name. Each runs once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rhai::{
    Engine, EvalAltResult, GlobalRuntimeState, Map, Module, ModuleResolver, Position, Scope, Shared,
};

use super::errors::Outcome;
use super::host::Host;
use super::scripts::Opening;
use flatsat_base::refuse;
use flatsat_base::{Error, Result, files};

const MAX_IMPORT_DEPTH: usize = 64;

/// The file in a craft's folder that builds it.
pub const CRAFT_FILE: &str = "craft.rhai";

pub fn register(engine: &mut Engine, host: &Arc<Host>) {
    engine.set_module_resolver(Resolver(host.clone()));
}

/// The names of the built-in crafts: the folders of `scripts` that hold one.
pub fn built_in_crafts() -> Vec<String> {
    let crafts = files::built_in::paths().filter(|path| path.ends_with(CRAFT_FILE));
    crafts
        .filter_map(|path| Some(path.parent()?.file_name()?.to_str()?.into()))
        .collect()
}

fn built_in_craft(name: &str) -> Option<PathBuf> {
    let name = built_in_crafts()
        .into_iter()
        .find(|craft| craft.eq_ignore_ascii_case(name))?;
    Some(
        [files::BUILT_IN, "scripts", &name, CRAFT_FILE]
            .iter()
            .collect(),
    )
}

fn built_in_monitor(name: &str) -> Option<PathBuf> {
    let path = Path::new(files::BUILT_IN)
        .join("scripts")
        .join(name)
        .with_extension("rhai");
    files::built_in::paths().find(|known| *known == path && name.starts_with("monitors/"))
}

/// The script of a craft given as a built-in name, a script, or a folder that holds `craft.rhai`.
pub fn craft_path(craft: &Path) -> Result<PathBuf> {
    let name = craft.to_string_lossy();
    match built_in_craft(&name) {
        Some(path) => Ok(path),
        None if craft.is_dir() => Ok(craft.join(CRAFT_FILE)),
        None if craft.exists() || name.contains(['.', '/', '\\']) => Ok(craft.into()),
        None => Err(Error::unknown("craft", &name, built_in_crafts())),
    }
}

/// The same, for a craft that is named in `file`.
pub fn craft_beside(file: &Path, name: &str) -> Result<PathBuf> {
    let beside = files::beside(file, name);
    let is_path = beside.exists() || name.contains(['.', '/', '\\']);
    match built_in_craft(name) {
        Some(path) => Ok(path),
        None if is_path => craft_path(&beside),
        None => Err(Error::unknown("craft", name, built_in_crafts())),
    }
}

/// What a user would type for a craft's script.
pub fn craft_name(script: &Path) -> String {
    let built_in = built_in_crafts()
        .into_iter()
        .find(|name| built_in_craft(name).as_deref() == Some(script));
    built_in.unwrap_or_else(|| script.display().to_string())
}

impl Host {
    /// The script that the running one has imported, and that has not yet run to its end.
    pub fn outermost_import(&self) -> Option<PathBuf> {
        self.modules
            .lock()
            .iter()
            .find(|(_, module)| module.is_none())
            .map(|(path, _)| path.clone())
    }
}

struct Resolver(Arc<Host>);

impl Resolver {
    fn import(&self, global: &mut GlobalRuntimeState, name: &str) -> Outcome<Shared<Module>> {
        let importer = Path::new(global.source().unwrap_or_default());
        let beside = files::beside(importer, format!("{}.rhai", name.trim_end_matches(".rhai")));
        let built_in = built_in_craft(name).or_else(|| built_in_monitor(name));
        let path = built_in
            .filter(|_| !beside.exists() || beside == importer)
            .unwrap_or(beside);
        let identity = path.canonicalize().unwrap_or_else(|_| path.clone());
        let source = files::read_text(&path)?;
        let position = {
            let mut modules = self.0.modules.lock();
            match modules.iter().find(|(other, _)| *other == identity) {
                Some((_, Some(module))) => return Ok(module.clone()),
                Some((_, None)) => refuse!("{} imports itself, or failed before", path.display()),
                None if modules
                    .iter()
                    .filter(|(_, module)| module.is_none())
                    .count()
                    == MAX_IMPORT_DEPTH =>
                {
                    refuse!("imports are nested past the limit of {MAX_IMPORT_DEPTH}")
                }
                None => modules.push((identity, None)),
            }
            modules.len() - 1
        };
        self.0.note_file(&path);
        let (ast, script) = self.0.compile(&path, &source)?;
        self.0.scripts.lock().check_helpers(&script, &global.lib)?;
        let module = (self.0.make_module(
            global,
            (script, ast.statements()),
            Opening::default(),
            Map::new(),
        ))
        .map_err(|error| {
            EvalAltResult::ErrorInModule(path.to_string_lossy().into(), error, Position::NONE)
        })?;
        Ok(self.0.modules.lock()[position].1.insert(module).clone())
    }
}

impl ModuleResolver for Resolver {
    fn resolve(
        &self,
        engine: &Engine,
        source: Option<&str>,
        name: &str,
        position: Position,
    ) -> Outcome<Shared<Module>> {
        let mut global = engine.new_global_runtime_state();
        global.source = source.map(Into::into);
        self.resolve_raw(engine, &mut global, &mut Scope::new(), name, position)
    }

    fn resolve_raw(
        &self,
        _: &Engine,
        global: &mut GlobalRuntimeState,
        _: &mut Scope,
        name: &str,
        position: Position,
    ) -> Outcome<Shared<Module>> {
        self.import(global, name).map_err(|mut error| {
            error.set_position(position);
            error
        })
    }
}
