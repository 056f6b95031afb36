//! Running the lines that are typed at a prompt as if they were one script.

use std::path::Path;

use flatsat_base::Result;
use rhai::{Dynamic, Scope, Stmt};

use super::compiling::constants_of;
use super::{Preamble, Scripts, limits};

/// The variables, functions, imports and constants that the lines typed at a prompt have left.
#[derive(Default)]
pub struct Workspace {
    variables: Scope<'static>,
    /// The functions and constants of the earlier lines, which each new line starts with.
    preamble: Preamble,
    /// The `import` statements so far. They are run again before each line, which runs no script
    /// twice but gives the modules their names.
    imports: Vec<Stmt>,
}

impl Workspace {
    /// The names of its variables and functions.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (name, ..) in self.variables.iter_raw() {
            names.push(name.to_owned());
        }
        for functions in &self.preamble.functions {
            for (_, _, name, ..) in functions.iter_script_fn_info() {
                // Rhai makes up a name for each closure, with a `$` in it.
                let is_closure = name.contains('$');
                if !is_closure {
                    names.push(name.to_owned());
                }
            }
        }
        names
    }

    /// Runs `text` and returns its value. Errors give `name` in place of a file's name.
    pub(crate) fn evaluate(
        &mut self,
        scripts: &Scripts,
        name: &str,
        text: &str,
    ) -> Result<Dynamic> {
        let path = Path::new(name);
        let (ast, script) = scripts.compile(path, text)?;
        // A later line may define any of these constants again.
        let constants = constants_of(&ast).map(String::from);
        scripts
            .library
            .lock()
            .redefinable_constants
            .extend(constants);
        // Each line starts the limit on a script's host time afresh.
        limits::note_progress();
        let statements = self.imports.iter().chain(ast.statements()).cloned();
        let engine = scripts.engine();
        let result = scripts
            .with_preamble(&script, statements, self.preamble.clone())
            .and_then(|whole| engine.eval_ast_with_scope::<Dynamic>(&mut self.variables, &whole));
        // The text's functions stay defined even if one of its statements has failed.
        if ast.has_functions() {
            self.preamble.functions.push(script.functions.clone());
        }
        let value = scripts.conclude(result, path)?;

        for statement in ast.statements() {
            if matches!(statement, Stmt::Import(..)) {
                self.imports.push(statement.clone());
            }
        }
        self.publish_constants();
        Ok(value.flatten())
    }

    /// Makes the constants visible to functions. Rhai does that only if a function is defined
    /// already, but here one may come on a later line.
    fn publish_constants(&self) {
        let Ok(mut constants) = self.preamble.constants.write() else {
            return;
        };
        for (name, is_constant, value) in self.variables.iter() {
            if is_constant {
                constants.insert(name.into(), value);
            }
        }
    }
}
