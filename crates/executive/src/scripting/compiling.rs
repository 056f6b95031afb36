//! Compiling scripts and making modules of them. Their text is kept, so that a checkpoint can hold
//! the functions that are still in use.
//!
//! A *checkpoint* is a saved craft. The [`Library`] holds all the scripts and modules that one
//! simulation has read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_base::{Error, Result, SourceLocation, refuse};
use parking_lot::Mutex;
use rhai::{
    AST, ASTFlags, ASTNode, Dynamic, Engine, Expr, FnPtr, GlobalRuntimeState, ImmutableString,
    Locked, Module, Scope, ScriptFuncDef, Shared, Stmt,
};

use super::constant_copies::compile_with_copies;
use super::errors::explain;
use super::{Callback, Library, Origin, ScriptResult, Scripts};

/// The statement with which a [`Preamble`] takes effect. It is custom syntax, as Rhai lets nothing
/// else change the functions and imports of a running script.
const PREAMBLE_STATEMENT: &str = "flatsat_opening";

/// The constants that a script's functions see as `global::NAME`.
pub(crate) type Constants = Shared<Locked<BTreeMap<ImmutableString, Dynamic>>>;

/// A script that has been compiled.
pub(crate) struct Script {
    pub path: PathBuf,
    pub text: String,
    pub functions: Shared<Module>,
    /// The functions that it both defines and calls, each with its number of parameters.
    helpers: BTreeSet<(String, usize)>,
}

/// A script that has been made into a module.
#[derive(Clone)]
pub(crate) struct ImportedScript {
    pub module: Shared<Module>,
    pub script: Arc<Script>,
    pub constants: Constants,
}

/// What is in reach of a script from its start: at a prompt, what the earlier lines have defined.
#[derive(Clone, Default)]
pub(crate) struct Preamble {
    pub functions: Vec<Shared<Module>>,
    pub imports: Vec<(ImmutableString, Shared<Module>)>,
    pub constants: Constants,
}

pub(super) fn register(engine: &mut Engine, library: &Arc<Mutex<Library>>) {
    let library = library.clone();
    let changes_scope = false;
    engine
        .register_custom_syntax([PREAMBLE_STATEMENT], changes_scope, move |context, _| {
            let preamble = library.lock().next_preamble.take();
            if let Some(preamble) = preamble {
                let globals = context.global_runtime_state_mut();
                // Of two functions with one name Rhai takes the last, and the script's must win.
                let before_script = globals.lib.len().saturating_sub(1);
                globals.lib.insert_many(before_script, preamble.functions);
                globals.extend(preamble.imports);
                globals.constants = Some(preamble.constants);
            }
            Ok(Dynamic::UNIT)
        })
        .expect("the statement's name is not one of Rhai's");
}

impl Scripts {
    /// Compiles `text` as the script at `path`.
    pub(crate) fn compile(&self, path: &Path, text: &str) -> Result<(AST, Arc<Script>)> {
        let (ast, script) = self.parse(path, text)?;
        let mut library = self.library.lock();
        if ast.has_functions() {
            library.scripts.push(script.clone());
        }
        let mut defined = BTreeSet::new();
        for name in constants_of(&ast) {
            if !defined.insert(name) {
                library.redefinable_constants.insert(name.into());
            }
        }
        Ok((ast, script))
    }

    /// Like [`Scripts::compile`], but the library is not told of the script.
    pub(super) fn parse(&self, path: &Path, text: &str) -> Result<(AST, Arc<Script>)> {
        let fallback_location = None;
        let original = self
            .engine
            .compile(text)
            .map_err(|error| explain(&self.engine, error.into(), path, fallback_location))?;
        let mut ast = compile_with_copies(&self.engine, text, &original).unwrap_or(original);
        ast.set_source(path.to_string_lossy().as_ref());
        let script = Arc::new(Script {
            path: path.into(),
            text: text.into(),
            functions: ast.shared_lib().clone(),
            helpers: helpers_of(&ast),
        });
        Ok((ast, script))
    }

    /// Compiles a function of `parameters` whose body a user gave as text. `name` stands for that
    /// text in errors.
    pub fn compile_function(
        self: &Arc<Self>,
        name: &str,
        parameters: &str,
        body: &str,
    ) -> Result<Callback> {
        let location = SourceLocation {
            file: name.into(),
            line: 1,
        };
        let text = format!("fn expression({parameters}) {{ {body}\n}}");
        let (_, script) = self
            .compile(&location.file, &text)
            .map_err(|error| Error::new(&error.problems()[0].message).or_at(&location))?;
        let Some(definition) = definition_in(&script.functions, "expression") else {
            refuse!("it is not an expression");
        };
        let mut globals = self.engine.new_global_runtime_state();
        globals.source = Some(name.into());
        globals.lib.push(script.functions.clone());
        Ok(Callback {
            function: FnPtr::from(definition.clone()),
            origin: Origin {
                scripts: Arc::downgrade(self),
                globals: Arc::new(globals),
                location: Some(location),
            },
        })
    }

    /// Makes a module of a script's functions, of what its `statements` export, and of `exports`.
    pub(crate) fn make_module(
        &self,
        globals: &mut GlobalRuntimeState,
        script: Arc<Script>,
        statements: &[Stmt],
        preamble: Preamble,
        exports: rhai::Map,
    ) -> ScriptResult<Shared<Module>> {
        let imported = self.run_as_module(globals, script, statements, preamble, exports)?;
        let module = imported.module.clone();
        self.library.lock().modules.push(imported);
        Ok(module)
    }

    /// Like [`Scripts::make_module`], but the library is not told of the module.
    pub(super) fn run_as_module(
        &self,
        globals: &mut GlobalRuntimeState,
        script: Arc<Script>,
        statements: &[Stmt],
        preamble: Preamble,
        exports: rhai::Map,
    ) -> ScriptResult<ImportedScript> {
        let constants = preamble.constants.clone();
        let ast = self.with_preamble(&script, statements.iter().cloned(), preamble)?;
        // Rhai makes a constant global only if it is defined outside any block. If the `import` is
        // inside a block, that would apply to none of the module's constants.
        let scope_level = std::mem::take(&mut globals.scope_level);
        let module = Module::eval_ast_as_new_raw(&self.engine, &mut Scope::new(), globals, &ast);
        globals.scope_level = scope_level;

        let mut module = module?;
        for (name, value) in exports {
            module.set_var(name, value);
        }
        module.build_index();
        Ok(ImportedScript {
            module: Shared::new(module),
            script,
            constants,
        })
    }

    /// A script of `statements` that begins with `preamble`. It must be the next script to run.
    pub(super) fn with_preamble(
        &self,
        script: &Script,
        statements: impl Iterator<Item = Stmt>,
        preamble: Preamble,
    ) -> ScriptResult<AST> {
        let first = self.engine.compile(PREAMBLE_STATEMENT)?;
        let statements = first.statements().iter().cloned().chain(statements);
        let mut ast = AST::new(statements, script.functions.clone());
        ast.set_source(script.path.to_string_lossy().as_ref());
        self.library.lock().next_preamble = Some(preamble);
        Ok(ast)
    }
}

impl Library {
    /// Refuses a script that defines and calls a function of the same name as another script does.
    ///
    /// Rhai remembers what a call by a bare name has led to, across modules, and could take one
    /// script's function for the other's. `importers` are the functions of the running scripts.
    pub(super) fn check_helpers(
        &self,
        script: &Script,
        importers: &[Shared<Module>],
    ) -> Result<()> {
        let is_running = |candidate: &&Arc<Script>| {
            let is_same = |functions| Shared::ptr_eq(functions, &candidate.functions);
            importers.iter().any(is_same)
        };
        let imported = self.modules.iter().map(|imported| &imported.script);
        for rival in imported.chain(self.scripts.iter().filter(is_running)) {
            if rival.text == script.text || rival.path == script.path {
                continue;
            }
            if let Some((name, _)) = rival.helpers.intersection(&script.helpers).next() {
                refuse!(
                    "{} and {} each define and call a function `{name}`, which Rhai could \
                     confuse: rename one",
                    script.path.display(),
                    rival.path.display()
                );
            }
        }
        Ok(())
    }

    /// The module that was last made of a script which defines `function`.
    pub(super) fn module_defining(&self, function: &str) -> Option<Shared<Module>> {
        let mut modules = self.modules.iter().map(|imported| &imported.module);
        let module = modules.rfind(|module| definition_in(module, function).is_some())?;
        Some(module.clone())
    }
}

/// The definition of the function or closure that is called `name`.
pub(crate) fn definition_in<'a>(
    functions: &'a Module,
    name: &str,
) -> Option<&'a Shared<ScriptFuncDef>> {
    let mut definitions = functions
        .iter_script_fn_info()
        .map(|(.., definition)| definition);
    definitions.find(|definition| definition.name == name)
}

/// The names of the constants that a script defines outside any block, in order.
pub(super) fn constants_of(ast: &AST) -> impl Iterator<Item = &str> {
    ast.statements()
        .iter()
        .filter_map(|statement| match statement {
            Stmt::Var(definition, flags, _) if flags.contains(ASTFlags::CONSTANT) => {
                Some(definition.0.name.as_str())
            }
            _ => None,
        })
}

/// The functions that a script both defines and calls by their bare names.
fn helpers_of(ast: &AST) -> BTreeSet<(String, usize)> {
    let defined: BTreeSet<_> = ast
        .iter_functions()
        .map(|function| (function.name.to_owned(), function.params.len()))
        .collect();
    let mut helpers = BTreeSet::new();
    if defined.is_empty() {
        return helpers;
    }
    ast.walk(&mut |path_to_node| {
        if let Some(
            ASTNode::Stmt(Stmt::FnCall(call, _))
            | ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _)),
        ) = path_to_node.last()
        {
            let signature = (call.name.to_string(), call.args.len());
            if call.namespace.is_empty() && defined.contains(&signature) {
                helpers.insert(signature);
            }
        }
        // The walk goes on to the next node.
        true
    });
    helpers
}
