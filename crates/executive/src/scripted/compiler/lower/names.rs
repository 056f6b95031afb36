//! Finds the function, module or constant that a name stands for, by the rules that Rhai follows at
//! run time.
//!
//! An *environment* is the set of functions, imports and constants that is in reach at some point.
//! Rhai keeps it in a [`GlobalRuntimeState`], and adds to it when it calls a module's function.

use std::path::Path;

use rhai::{
    Dynamic, GlobalRuntimeState, ImmutableString, Module, Namespace, ScriptFuncDef, Shared,
};

use crate::scripting::{Callback, ImportedScript, Scripts};

/// A script's function, as a call finds it.
pub(super) struct Callee {
    pub definition: Shared<ScriptFuncDef>,
    /// The environment within the function.
    pub environment: usize,
    /// The path of the script that defines it.
    pub source: String,
}

/// What a call by a bare name leads to.
pub(super) enum Found {
    Script(Callee),
    /// No script defines such a function, so it is one that is registered with Rhai, or an error.
    Native,
    /// Only the run can tell, as when a function of that name is declared for one type of `this`.
    Unknown,
}

/// The environments that have been met so far. Each is known by its index.
pub(super) struct Environments<'a> {
    scripts: &'a Scripts,
    all: Vec<GlobalRuntimeState>,
    /// The scripts that have been made into modules.
    modules: Vec<ImportedScript>,
}

impl<'a> Environments<'a> {
    pub fn new(scripts: &'a Scripts) -> Self {
        Self {
            scripts,
            all: Vec::new(),
            modules: scripts.library.lock().modules.clone(),
        }
    }

    pub fn finish(mut self) -> Vec<GlobalRuntimeState> {
        // The pieces of the syntax tree that Rhai will evaluate have their variables and imports in
        // other places than the parser has noted.
        for globals in &mut self.all {
            globals.always_search_scope = true;
        }
        self.all
    }

    /// The index of an environment, which is added if it is new.
    fn index_of(&mut self, globals: GlobalRuntimeState) -> usize {
        if let Some(index) = self.all.iter().position(|known| is_same(known, &globals)) {
            return index;
        }
        self.all.push(globals);
        self.all.len() - 1
    }

    /// The function that a callback runs, and the depth of calls that Rhai counts within it.
    pub fn find_callback(
        &mut self,
        callback: &Callback,
        argument_count: usize,
    ) -> Option<(Callee, usize)> {
        let globals = &*callback.origin.globals;
        let name = callback.function.fn_name();
        let parameter_count = callback.function.curry().len() + argument_count;
        let environment = self.index_of(globals.clone());

        // Rhai calls a closure of the outermost script directly. It reaches any other function
        // through a call by name, which is one level deeper. Only its `Debug` form tells a closure,
        // or a function that is named without quotes, from `Fn("name")`.
        let mut without_captures = callback.function.clone();
        without_captures.set_curry([]);
        let is_called_directly = format!("{without_captures:?}").starts_with("Fn*");
        if is_called_directly
            && let Some(outermost) = globals.lib.first()
            && let Some(definition) = outermost.get_script_fn(name, parameter_count)
            && definition.this_type.is_none()
        {
            let source = globals.source().map(Into::into);
            return Some((self.enter(environment, outermost, definition, source), 1));
        }
        match self.find(environment, name, parameter_count) {
            Found::Script(callee) => Some((callee, 2)),
            _ => None,
        }
    }

    /// The function that a call by a bare name leads to.
    pub fn find(&mut self, environment: usize, name: &str, parameter_count: usize) -> Found {
        let libraries = self.all[environment].lib.clone();
        for module in &libraries {
            for (.., definition) in module.iter_script_fn_info() {
                if definition.name == name && definition.this_type.is_some() {
                    return Found::Unknown;
                }
            }
        }
        for module in libraries.iter().rev() {
            if let Some(definition) = module.get_script_fn(name, parameter_count) {
                let source = module.id().map(Into::into);
                return Found::Script(self.enter(environment, module, definition, source));
            }
        }
        Found::Native
    }

    /// The function of a call such as `orders::target(words)`.
    pub fn find_qualified(
        &mut self,
        environment: usize,
        namespace: &Namespace,
        name: &str,
        parameter_count: usize,
    ) -> Option<Callee> {
        let source = self.root_of(environment, namespace)?.id().map(Into::into);
        let module = self.module_at(environment, namespace)?;
        let definition = module.get_script_fn(name, parameter_count)?;
        if definition.this_type.is_some() {
            return None;
        }
        Some(self.enter(environment, &module, definition, source))
    }

    /// Works out the environment within a function of `module`. `source` is the script that Rhai
    /// then takes to be running.
    fn enter(
        &mut self,
        caller: usize,
        module: &Shared<Module>,
        definition: &Shared<ScriptFuncDef>,
        source: Option<ImmutableString>,
    ) -> Callee {
        let mut globals = self.all[caller].clone();
        let mut defined_in = source.as_deref().unwrap_or_default().to_owned();
        globals.source = source;
        let is_the_module = |imported: &&ImportedScript| Shared::ptr_eq(&imported.module, module);
        if let Some(imported) = self.modules.iter().find(is_the_module) {
            // A module's function brings along its script's functions, imports and constants.
            for (alias, inner) in module.iter_sub_modules() {
                globals.push_import(alias, inner.clone());
            }
            globals.lib.push(imported.script.functions.clone());
            globals.constants = Some(imported.constants.clone());
            defined_in = imported.script.path.to_string_lossy().into();
        }
        Callee {
            definition: definition.clone(),
            environment: self.index_of(globals),
            source: defined_in,
        }
    }

    /// The module that the first name in a namespace such as `a::b::` stands for.
    fn root_of(&self, environment: usize, namespace: &Namespace) -> Option<Shared<Module>> {
        let globals = &self.all[environment];
        globals.get_shared_import(globals.find_import(namespace.root())?)
    }

    /// The module that a whole namespace stands for.
    fn module_at(&self, environment: usize, namespace: &Namespace) -> Option<Shared<Module>> {
        let mut module = self.root_of(environment, namespace)?;
        for part in &namespace.path[1..] {
            let inner = module
                .iter_sub_modules()
                .find(|(name, _)| *name == part.name);
            module = inner.map(|(_, inner)| inner.clone())?;
        }
        Some(module)
    }

    /// The value of `global::NAME` or `module::NAME`, if it is known and cannot change.
    pub fn constant(
        &self,
        environment: usize,
        namespace: &Namespace,
        name: &str,
    ) -> Option<Dynamic> {
        if self.root_of(environment, namespace).is_some() {
            let value = self.module_at(environment, namespace)?.get_var(name)?;
            // A closure that has captured the variable could still change it.
            return (!value.is_shared()).then_some(value);
        }
        let is_global = namespace.path.len() == 1 && namespace.root() == "global";
        if !is_global || self.scripts.may_redefine_constant(name) {
            return None;
        }
        let constants = self.all[environment].constants.as_ref()?.read().ok()?;
        constants.get(name).cloned()
    }

    /// The environment after `import path as alias`, if the module can be had without any effect.
    pub fn import(&mut self, environment: usize, path: &str, alias: &str) -> Option<usize> {
        let mut globals = self.all[environment].clone();
        let importer = Path::new(globals.source().unwrap_or_default());
        let imported = self.scripts.preview_import(importer, path)?;
        globals.push_import(alias, imported.module.clone());
        self.modules.push(imported);
        Some(self.index_of(globals))
    }
}

fn is_same(first: &GlobalRuntimeState, second: &GlobalRuntimeState) -> bool {
    fn imports(globals: &GlobalRuntimeState) -> impl Iterator<Item = (&str, *const Module)> {
        let imports = globals.scan_imports_raw();
        imports.map(|(alias, module)| (alias.as_str(), Shared::as_ptr(module)))
    }
    fn functions(globals: &GlobalRuntimeState) -> impl Iterator<Item = *const Module> {
        globals.lib.iter().map(Shared::as_ptr)
    }
    let constants = |globals: &GlobalRuntimeState| globals.constants.as_ref().map(Shared::as_ptr);
    first.source == second.source
        && constants(first) == constants(second)
        && functions(first).eq(functions(second))
        && imports(first).eq(imports(second))
}
