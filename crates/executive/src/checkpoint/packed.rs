//! The form in which a checkpoint stores the values and functions of Rhai scripts.
//!
//! Whatever several functions can share, such as a script or a captured variable, is stored once in
//! one of the [`Tables`]. Each `usize` in this file, except in a [`ClosurePosition`], is a position
//! in such a table.

use std::collections::BTreeMap;
use std::path::PathBuf;

use flatsat_base::SourceLocation;
use flatsat_kernel::Data;
use rhai::{AST, ScriptFuncDef, Shared};
use serde::{Deserialize, Serialize};

use crate::scripting::constant_copies::compile_with_copies;
use crate::scripting::limits::MAX_EXPRESSION_DEPTH;
use crate::subscriptions::{Condition, MonitorInput};

#[derive(Default, Serialize, Deserialize)]
pub struct Tables {
    pub scripts: Vec<Script>,
    /// Each module comes after the modules that it imports.
    pub modules: Vec<Module>,
    #[serde(rename = "surroundings")]
    pub globals: Vec<Globals>,
    /// The constants of each script, as a [`Value::Map`].
    pub constants: Vec<Data>,
    /// The value of each captured variable, as a [`Value`].
    pub shared: Vec<Data>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Nothing,
    Flag(bool),
    Integer(i64),
    Real(f64),
    Character(char),
    Text(String),
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
    List(Vec<Value>),
    Map(BTreeMap<String, Value>),
    Range(i64, i64),
    InclusiveRange(i64, i64),
    /// A variable that a closure has captured.
    Shared(usize),
    Function {
        name: FunctionName,
        captured: Vec<Value>,
    },
    Condition(Condition),
    /// A variable of the craft, as a monitor or a condition names it.
    Variable(MonitorInput),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FunctionName {
    Named(String),
    /// Rhai's name for a closure differs from one process to the next, so a closure is identified
    /// by its script and by the position of its body there.
    Closure {
        script: usize,
        at: ClosurePosition,
    },
}

/// The line and the column at which a closure's body begins, and the closure's parameters. It is a
/// tuple, as that is how checkpoints store it.
pub type ClosurePosition = (usize, usize, Vec<String>);

/// The place in a script that passed a function to Flatsat, as by calling `every`.
#[derive(Serialize, Deserialize)]
pub struct Origin {
    #[serde(rename = "surroundings")]
    pub globals: usize,
    #[serde(rename = "place")]
    pub location: Option<SourceLocation>,
}

#[derive(Serialize, Deserialize)]
pub struct Script {
    pub path: PathBuf,
    pub text: String,
}

/// A script that has been imported.
#[derive(Serialize, Deserialize)]
pub struct Module {
    pub script: usize,
    /// The modules that it has imported in turn, each with the name that it gave them.
    pub imports: Vec<(String, usize)>,
    pub constants: usize,
    /// The variables that it has exported, as a [`Value::Map`].
    pub exports: Data,
}

/// A set of functions that can be called by their bare names.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Library {
    Script(usize),
    Module(usize),
}

/// The functions, imports and constants that were in reach at one point of a script.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Globals {
    /// The script's path.
    pub source: Option<String>,
    pub libraries: Vec<Library>,
    pub imports: Vec<(String, usize)>,
    pub constants: Option<usize>,
}

/// The closures in a script's text, each with its position.
pub fn closures_in(text: &str) -> Vec<(Shared<ScriptFuncDef>, ClosurePosition)> {
    let mut parser = rhai::Engine::new_raw();
    parser
        .set_optimization_level(rhai::OptimizationLevel::None)
        .set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH);
    let original = parser.compile(text).unwrap_or_default();
    let mut closures = closures_in_order(&original);
    // What runs may be a version of the script in which constants are copied. That has the same
    // closures in the same order, but under other names and in other columns.
    if let Some(with_copies) = compile_with_copies(&parser, text, &original) {
        for (closure, (definition, _)) in closures.iter_mut().zip(closures_in_order(&with_copies)) {
            closure.0 = definition;
        }
    }
    closures
}

fn closures_in_order(script: &AST) -> Vec<(Shared<ScriptFuncDef>, ClosurePosition)> {
    let mut closures: Vec<(_, ClosurePosition)> = Vec::new();
    for definition in script.iter_fn_def() {
        // Rhai makes up a name for each closure, with a `$` in it.
        let is_closure = definition.name.contains('$');
        if is_closure {
            let start = definition.body.start_position();
            let line = start.line().unwrap_or(0);
            let column = start.position().unwrap_or(0);
            let parameters = definition.params.iter().map(ToString::to_string).collect();
            closures.push((definition.clone(), (line, column, parameters)));
        }
    }
    closures.sort_by(|(_, first), (_, second)| first.cmp(second));
    closures
}
