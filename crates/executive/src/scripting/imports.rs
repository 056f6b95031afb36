//! `import`, and the names of the built-in crafts.
//!
//! A script imports those beside it by their paths, and the built-in crafts and monitors by their
//! names. Each imported script runs once, however often it is imported.
//!
//! A *craft* is the model of a spacecraft, which a Rhai script builds. A built-in *monitor* is a
//! ready-made script under `monitors/` that watches a run.

use std::path::{Path, PathBuf};
use std::sync::Weak;

use flatsat_base::{Error, Result, files, refuse};
use flatsat_formats::image::Format;
use rhai::{
    ASTNode, Engine, EvalAltResult, Expr, GlobalRuntimeState, Map, Module, ModuleResolver,
    Position, Scope, Shared, Stmt,
};

use super::{ImportedScript, Library, Preamble, ScriptResult, Scripts, throw};

const MAX_IMPORT_DEPTH: usize = 64;

/// The file in a craft's folder that builds it.
pub const CRAFT_FILE: &str = "craft.rhai";

/// The names of the built-in crafts: the folders of `scripts` that hold one.
pub fn built_in_crafts() -> Vec<String> {
    files::built_in::all()
        .iter()
        .map(|file| &file.path)
        .filter(|path| path.file_name() == Some(CRAFT_FILE.as_ref()))
        .filter_map(|path| Some(path.parent()?.file_name()?.to_str()?.into()))
        .collect()
}

/// The script of a craft given as a built-in name, a script, or a folder that holds `craft.rhai`.
pub fn craft_path(craft: &Path) -> Result<PathBuf> {
    let name = craft.to_string_lossy();
    if let Some(path) = built_in_craft(&name) {
        Ok(path)
    } else if craft.is_dir() {
        Ok(craft.join(CRAFT_FILE))
    } else if is_program(craft) {
        refuse!(
            "{name} is a program, not a craft; run it alone with `flatsat exec`, or write a craft's \
             script that creates a processor and a memory, and calls `load`"
        )
    } else if craft.exists() || looks_like_path(&name) {
        Ok(craft.into())
    } else {
        Err(Error::unknown("craft", &name, built_in_crafts()))
    }
}

/// Whether there is a file at `path` that has the extension of assembly source or a load module.
fn is_program(path: &Path) -> bool {
    // Several formats share the extension `.hex`, so it suggests none of them.
    let is_hex = path
        .extension()
        .unwrap_or_default()
        .eq_ignore_ascii_case("hex");
    path.is_file() && (is_hex || Format::suggested_by(path).is_some())
}

/// Like [`craft_path`], for a craft that is named in `file`, and whose path is relative to that.
pub fn craft_beside(file: &Path, name: &str) -> Result<PathBuf> {
    let beside = files::beside(file, name);
    if let Some(path) = built_in_craft(name) {
        Ok(path)
    } else if beside.exists() || looks_like_path(name) {
        craft_path(&beside)
    } else {
        Err(Error::unknown("craft", name, built_in_crafts()))
    }
}

/// What a user would type for a craft's script.
pub fn craft_name(script: &Path) -> String {
    built_in_crafts()
        .into_iter()
        .find(|name| built_in_craft(name).as_deref() == Some(script))
        .unwrap_or_else(|| script.display().to_string())
}

fn looks_like_path(name: &str) -> bool {
    name.contains(['.', '/', '\\'])
}

fn built_in_scripts() -> PathBuf {
    Path::new(files::BUILT_IN).join("scripts")
}

fn built_in_craft(name: &str) -> Option<PathBuf> {
    let folder = built_in_crafts()
        .into_iter()
        .find(|craft| craft.eq_ignore_ascii_case(name))?;
    Some(built_in_scripts().join(folder).join(CRAFT_FILE))
}

/// A ready-made monitor, or a script that supplies a call stack.
fn built_in_tool(name: &str) -> Option<PathBuf> {
    if !name.starts_with("monitors/") && !name.starts_with("stacks/") {
        return None;
    }
    let path = built_in_scripts().join(name).with_extension("rhai");
    files::built_in::paths().find(|known| *known == path)
}

/// The script that `importer` means by `name`. One beside the importer hides a built-in one.
fn path_of_import(importer: &Path, name: &str) -> PathBuf {
    let beside = files::beside(importer, format!("{}.rhai", name.trim_end_matches(".rhai")));
    if beside.exists() && beside != importer {
        return beside;
    }
    built_in_craft(name)
        .or_else(|| built_in_tool(name))
        .unwrap_or(beside)
}

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Whether a statement only defines a constant or a variable, with no calls but of operators.
fn is_plain_definition(statement: &Stmt) -> bool {
    let Stmt::Var(definition, ..) = statement else {
        return false;
    };
    let (_, value, _) = &**definition;
    value.walk(
        &mut Vec::new(),
        &mut |path_to_node| match path_to_node.last() {
            Some(ASTNode::Expr(Expr::FnCall(call, _))) => call.is_operator_call(),
            Some(ASTNode::Expr(Expr::MethodCall(..) | Expr::Stmt(_) | Expr::Custom(..))) => false,
            _ => true,
        },
    )
}

/// A script that has been imported, or is being imported.
pub(super) struct Import {
    canonical_path: PathBuf,
    /// `None` while the script is running, and if it has failed.
    module: Option<Shared<Module>>,
}

enum ImportState {
    Done(Shared<Module>),
    /// The script is to be run now. This is its position among the imports.
    Begun(usize),
}

impl Library {
    fn begin_import(&mut self, path: &Path) -> Result<ImportState> {
        let canonical_path = canonical(path);
        if let Some(earlier) = self.import_of(&canonical_path) {
            return match &earlier.module {
                Some(module) => Ok(ImportState::Done(module.clone())),
                None => refuse!("{} imports itself, or failed before", path.display()),
            };
        }
        if self.unfinished_imports().count() == MAX_IMPORT_DEPTH {
            refuse!("imports are nested past the limit of {MAX_IMPORT_DEPTH}");
        }
        self.imports.push(Import {
            canonical_path,
            module: None,
        });
        Ok(ImportState::Begun(self.imports.len() - 1))
    }

    fn import_of(&self, canonical_path: &Path) -> Option<&Import> {
        let mut imports = self.imports.iter();
        imports.find(|import| import.canonical_path == canonical_path)
    }

    fn unfinished_imports(&self) -> impl Iterator<Item = &Import> {
        self.imports.iter().filter(|import| import.module.is_none())
    }
}

impl Scripts {
    /// While an import is running: the file that the top-level script has imported. If `a` imports
    /// `b`, which imports `c`, that is `b` even while `c` runs. Returns `None` outside any import.
    pub fn outermost_import(&self) -> Option<PathBuf> {
        let library = self.library.lock();
        let import = library.unfinished_imports().next()?;
        Some(import.canonical_path.clone())
    }

    /// The module that `import name` in the script `importer` gives, if it can be had with no effect.
    /// That is so if its script has been imported already, or only defines functions and constants.
    pub(crate) fn preview_import(&self, importer: &Path, name: &str) -> Option<ImportedScript> {
        let path = path_of_import(importer, name);
        let library = self.library.lock();
        if let Some(earlier) = library.import_of(&canonical(&path)) {
            let module = earlier.module.as_ref()?;
            let mut modules = library.modules.iter();
            return modules
                .find(|known| Shared::ptr_eq(&known.module, module))
                .cloned();
        }
        drop(library);

        let (ast, script) = self.parse(&path, &files::read_text(&path).ok()?).ok()?;
        let statements = ast.statements();
        if !statements.iter().all(is_plain_definition) {
            return None;
        }
        let globals = &mut self.engine.new_global_runtime_state();
        self.run_as_module(globals, script, statements, Preamble::default(), Map::new())
            .ok()
    }

    fn import(&self, globals: &mut GlobalRuntimeState, name: &str) -> ScriptResult<Shared<Module>> {
        let path = path_of_import(Path::new(globals.source().unwrap_or_default()), name);
        let text = files::read_text(&path).map_err(throw)?;
        let state = self.library.lock().begin_import(&path);
        let position = match state.map_err(throw)? {
            ImportState::Done(module) => return Ok(module),
            ImportState::Begun(position) => position,
        };

        self.note_file(&path);
        let (ast, script) = self.compile(&path, &text).map_err(throw)?;
        // Rhai could confuse a function of this script with another script's of the same name.
        let checked = self.library.lock().check_helpers(&script, &globals.lib);
        checked.map_err(throw)?;
        let statements = ast.statements();
        // The module inherits no definitions, and exports only what its own script does.
        let module = self
            .make_module(globals, script, statements, Preamble::default(), Map::new())
            .map_err(|error| {
                EvalAltResult::ErrorInModule(path.to_string_lossy().into(), error, Position::NONE)
            })?;
        self.library.lock().imports[position].module = Some(module.clone());
        Ok(module)
    }
}

/// What Rhai asks for the module of an `import` statement.
pub(super) struct Resolver(pub Weak<Scripts>);

impl ModuleResolver for Resolver {
    fn resolve(
        &self,
        engine: &Engine,
        source: Option<&str>,
        name: &str,
        position: Position,
    ) -> ScriptResult<Shared<Module>> {
        let mut globals = engine.new_global_runtime_state();
        globals.source = source.map(Into::into);
        self.resolve_raw(engine, &mut globals, &mut Scope::new(), name, position)
    }

    fn resolve_raw(
        &self,
        _: &Engine,
        globals: &mut GlobalRuntimeState,
        _: &mut Scope,
        name: &str,
        position: Position,
    ) -> ScriptResult<Shared<Module>> {
        let scripts = self.0.upgrade();
        let scripts = scripts.expect("the engine that is asking is a part of the scripts");
        scripts.import(globals, name).map_err(|mut error| {
            error.set_position(position);
            error
        })
    }
}
