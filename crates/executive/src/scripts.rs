//! Compiling scripts, and keeping their text, so that a checkpoint can hold the functions that are still in use.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rhai::{
    AST, ASTNode, Dynamic, Engine, Expr, FnPtr, GlobalRuntimeState, ImmutableString, Locked,
    Module, Scope, ScriptFuncDef, Shared, Stmt,
};

use super::callback::{Callback, Origin};
use super::errors::{Outcome, explain};
use super::host::Host;
use flatsat_base::refuse;
use flatsat_base::{Error, Result, SourceLocation};

/// The statement with which an [`Opening`] takes effect. Rhai lets nothing else reach a script's surroundings.
const OPEN: &str = "flatsat_opening";

/// What a script's functions see as `global::NAME`.
pub(super) type Constants = Shared<Locked<BTreeMap<ImmutableString, Dynamic>>>;

pub(super) struct Script {
    pub path: PathBuf,
    pub text: String,
    pub functions: Shared<Module>,
    /// Those of its functions that it calls itself, each with its number of parameters.
    helpers: BTreeSet<(String, usize)>,
}

/// A script that has been run as a module.
#[derive(Clone)]
pub(super) struct Imported {
    pub module: Shared<Module>,
    pub script: Arc<Script>,
    pub constants: Constants,
}

/// What is in reach when a script starts.
#[derive(Clone, Default)]
pub(super) struct Opening {
    pub functions: Vec<Shared<Module>>,
    pub imports: Vec<(ImmutableString, Shared<Module>)>,
    pub constants: Constants,
}

#[derive(Default)]
pub(super) struct Scripts {
    /// Those that define functions.
    pub all: Vec<Arc<Script>>,
    pub imported: Vec<Imported>,
    opening: Option<Opening>,
}

fn helpers(ast: &AST) -> BTreeSet<(String, usize)> {
    let defined = BTreeSet::from_iter(
        ast.iter_functions()
            .map(|it| (it.name.to_owned(), it.params.len())),
    );
    let mut called = BTreeSet::new();
    ast.walk(&mut |nodes| {
        if let Some(
            ASTNode::Stmt(Stmt::FnCall(call, _))
            | ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _)),
        ) = nodes.last()
        {
            called.extend(
                Some((call.name.to_string(), call.args.len()))
                    .filter(|it| call.namespace.is_empty() && defined.contains(it)),
            );
        }
        !defined.is_empty()
    });
    called
}

impl Scripts {
    /// Rhai remembers what a call by a bare name has led to, across modules, and could take one's function for
    /// another's. `importers` are the functions of the scripts that are running.
    pub fn check_helpers(&self, script: &Script, importers: &[Shared<Module>]) -> Result<()> {
        let running = self.all.iter().filter(|it| {
            importers
                .iter()
                .any(|own| Shared::ptr_eq(own, &it.functions))
        });
        let others = self
            .imported
            .iter()
            .map(|imported| &imported.script)
            .chain(running);
        for other in others.filter(|other| other.text != script.text && other.path != script.path) {
            if let Some((name, _)) = other.helpers.intersection(&script.helpers).next() {
                let [own, other] = [script, other].map(|it| it.path.display());
                refuse!(
                    "{own} and {other} each define and call a function `{name}`, which Rhai could confuse: rename one"
                );
            }
        }
        Ok(())
    }

    pub fn module_defining(&self, function: &str) -> Option<Shared<Module>> {
        let mut modules = self.imported.iter().rev().map(|imported| &imported.module);
        modules
            .find(|module| definition_in(module, function).is_some())
            .cloned()
    }
}

pub(super) fn definition_in<'a>(
    functions: &'a Module,
    name: &str,
) -> Option<&'a Shared<ScriptFuncDef>> {
    functions
        .iter_script_fn_info()
        .find_map(|(_, _, own, _, definition)| (own == name).then_some(definition))
}

pub(super) fn register(engine: &mut Engine, host: &Arc<Host>) {
    let host = host.clone();
    let registered = engine.register_custom_syntax([OPEN], false, move |context, _| {
        if let Some(Opening {
            functions,
            imports,
            constants,
        }) = host.scripts.lock().opening.take()
        {
            let global = context.global_runtime_state_mut();
            // Of two functions with one name, Rhai takes the last.
            global
                .lib
                .insert_many(global.lib.len().saturating_sub(1), functions);
            global.extend(imports);
            global.constants = Some(constants);
        }
        Ok(Dynamic::UNIT)
    });
    registered.expect("it is a free name");
}

/// The variables, functions, imports and constants that the lines typed at a prompt have left.
#[derive(Default)]
pub struct Workspace {
    scope: Scope<'static>,
    opening: Opening,
    imports: Vec<Stmt>,
}

impl Workspace {
    /// The names of its variables and functions.
    pub fn names(&self) -> Vec<String> {
        let functions = self
            .opening
            .functions
            .iter()
            .flat_map(|functions| functions.iter_script_fn_info());
        let functions = functions
            .map(|(_, _, name, ..)| name)
            .filter(|name| !name.contains('$'));
        self.scope
            .iter_raw()
            .map(|(name, ..)| name)
            .chain(functions)
            .map(String::from)
            .collect()
    }
}

impl Host {
    pub fn engine(&self) -> Result<Arc<Engine>> {
        self.engine
            .upgrade()
            .ok_or_else(|| Error::new("the script has ended"))
    }

    pub(super) fn compile(&self, path: &Path, text: &str) -> Result<(AST, Arc<Script>)> {
        let engine = self.engine()?;
        let mut ast = engine
            .compile(text)
            .map_err(|error| explain(&engine, error.into(), path, None))?;
        ast.set_source(path.to_string_lossy().as_ref());
        let (functions, helpers) = (ast.shared_lib().clone(), helpers(&ast));
        let script = Arc::new(Script {
            path: path.into(),
            text: text.into(),
            functions,
            helpers,
        });
        self.scripts
            .lock()
            .all
            .extend(ast.has_functions().then(|| script.clone()));
        Ok((ast, script))
    }

    /// A script of `statements` that begins with `opening`. It must be the next to run.
    fn opened(
        &self,
        script: &Script,
        statements: impl Iterator<Item = Stmt>,
        opening: Opening,
    ) -> Outcome<AST> {
        let open = self.engine()?.compile(OPEN)?;
        let mut ast = AST::new(
            open.statements().iter().cloned().chain(statements),
            script.functions.clone(),
        );
        ast.set_source(script.path.to_string_lossy().as_ref());
        self.scripts.lock().opening = Some(opening);
        Ok(ast)
    }

    /// Makes a module of a script's functions, and of what `statements` and `exports` give.
    pub(super) fn make_module(
        &self,
        global: &mut GlobalRuntimeState,
        (script, statements): (Arc<Script>, &[Stmt]),
        opening: Opening,
        exports: rhai::Map,
    ) -> Outcome<Shared<Module>> {
        let constants = opening.constants.clone();
        let ast = self.opened(&script, statements.iter().cloned(), opening)?;
        // Within the importer's block, Rhai would take none of the module's constants for global.
        let (engine, level) = (self.engine()?, std::mem::take(&mut global.scope_level));
        let module = Module::eval_ast_as_new_raw(&engine, &mut Scope::new(), global, &ast);
        global.scope_level = level;
        let mut module = module?;
        for (name, value) in exports {
            module.set_var(name, value);
        }
        module.build_index();
        let module = Shared::new(module);
        self.scripts.lock().imported.push(Imported {
            module: module.clone(),
            script,
            constants,
        });
        Ok(module)
    }

    /// Runs what was typed at a prompt, as if it went on from the earlier lines. `name` stands for it in errors.
    pub fn evaluate(&self, workspace: &mut Workspace, name: &str, text: &str) -> Result<Dynamic> {
        let (engine, path) = (self.engine()?, Path::new(name));
        let (ast, script) = self.compile(path, text)?;
        super::limits::note_progress();
        let statements = workspace.imports.iter().chain(ast.statements()).cloned();
        let opened = self.opened(&script, statements, workspace.opening.clone());
        let value = opened
            .and_then(|ast| engine.eval_ast_with_scope::<Dynamic>(&mut workspace.scope, &ast));
        workspace
            .opening
            .functions
            .extend(ast.has_functions().then(|| script.functions.clone()));
        let value =
            super::limits::settled(value).map_err(|error| explain(&engine, *error, path, None))?;
        workspace.imports.extend(
            ast.statements()
                .iter()
                .filter(|it| matches!(it, Stmt::Import(..)))
                .cloned(),
        );
        // Rhai notes a constant only in a script that has functions.
        let constants = workspace
            .scope
            .iter()
            .filter(|(_, is_constant, _)| *is_constant);
        if let Ok(mut known) = workspace.opening.constants.write() {
            known.extend(constants.map(|(name, _, value)| (name.into(), value)));
        }
        Ok(value.flatten())
    }

    /// Calls a script function by its name.
    pub fn call_function(&self, name: &str, arguments: Vec<Dynamic>) -> Result<Dynamic> {
        let engine = self.engine()?;
        super::limits::note_progress();
        let value = FnPtr::new(name)
            .and_then(|function| function.call::<Dynamic>(&engine, &AST::empty(), arguments));
        super::limits::settled(value)
            .map(Dynamic::flatten)
            .map_err(|error| explain(&engine, *error, Path::new(name), None))
    }

    /// A function of `parameters` whose body a user gave as text. `name` stands for it in errors.
    pub fn compile_function(&self, name: &str, parameters: &str, body: &str) -> Result<Callback> {
        let (_, script) = self
            .compile(
                Path::new(name),
                &format!("fn expression({parameters}) {{ {body}\n}}"),
            )
            .map_err(|error| Error::at(Path::new(name), 1, &error.problems()[0].message))?;
        let function = definition_in(&script.functions, "expression")
            .cloned()
            .map(FnPtr::from);
        let mut surroundings = self.engine()?.new_global_runtime_state();
        surroundings.source = Some(name.into());
        surroundings.lib.push(script.functions.clone());
        let place = Some(SourceLocation {
            file: name.into(),
            line: 1,
        });
        let origin = Origin {
            engine: self.engine.clone(),
            surroundings: surroundings.into(),
            place,
        };
        Ok(Callback {
            function: function.ok_or_else(|| Error::new("it is not an expression"))?,
            origin,
        })
    }
}
