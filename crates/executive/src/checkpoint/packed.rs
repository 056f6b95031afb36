//! The stored form of scripts' values and functions. Whatever can be shared is in a table, and named by its position.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::monitors::{Condition, Input};
use flatsat_base::SourceLocation;
use flatsat_kernel::Data;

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
    Variable(Input),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FunctionName {
    Named(String),
    /// Rhai's own name for a closure differs from one process to the next, so it goes by where its body is.
    Closure {
        script: usize,
        at: Position,
    },
}

/// A body's line and column, and the closure's parameters.
pub type Position = (usize, usize, Vec<String>);

#[derive(Serialize, Deserialize)]
pub struct Origin {
    pub surroundings: usize,
    pub place: Option<SourceLocation>,
}

#[derive(Serialize, Deserialize)]
pub struct Script {
    pub path: PathBuf,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
pub struct Module {
    pub script: usize,
    pub imports: Vec<(String, usize)>,
    pub constants: usize,
    /// A [`Value::Map`].
    pub exports: Data,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Library {
    Script(usize),
    Module(usize),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Surroundings {
    pub source: Option<String>,
    pub libraries: Vec<Library>,
    pub imports: Vec<(String, usize)>,
    pub constants: Option<usize>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Tables {
    pub scripts: Vec<Script>,
    pub modules: Vec<Module>,
    pub surroundings: Vec<Surroundings>,
    /// Each a [`Value::Map`].
    pub constants: Vec<Data>,
    /// Each a [`Value`].
    pub shared: Vec<Data>,
}

/// The closures of a script, by Rhai's names for them.
pub fn closures_in(text: &str) -> Vec<(rhai::Shared<rhai::ScriptFuncDef>, Position)> {
    let mut parser = rhai::Engine::new_raw();
    let depth = crate::limits::MAX_EXPRESSION_DEPTH;
    parser
        .set_optimization_level(rhai::OptimizationLevel::None)
        .set_max_expr_depths(depth, depth);
    let placed = |definition: &rhai::Shared<rhai::ScriptFuncDef>| {
        let (start, parameters) = (
            definition.body.start_position(),
            definition.params.iter().map(|it| it.to_string()),
        );
        (
            definition.clone(),
            (
                start.line().unwrap_or(0),
                start.position().unwrap_or(0),
                parameters.collect(),
            ),
        )
    };
    let script = parser.compile(text).unwrap_or_default();
    script
        .iter_fn_def()
        .filter(|definition| definition.name.contains('$'))
        .map(placed)
        .collect()
}
