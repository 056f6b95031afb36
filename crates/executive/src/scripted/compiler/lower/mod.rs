//! Lowers the functions of one kind of element from Rhai's syntax tree to instructions.
//!
//! The [`Compiler`] keeps what those functions share: the *slots* (numbered places for values) of
//! the fields of `this` and of constants, and the functions that are compiled already. It
//! *declines* a function that it cannot compile, which leaves that function to Rhai.
//!
//! What a name means in Rhai depends on the callers as well as on the function. So a function is
//! compiled once for each *environment*, or set of functions, imports and constants in reach.

mod builder;
mod calls;
mod chains;
mod expressions;
mod fragments;
mod links;
mod loops;
mod names;
mod natives;
mod shortcuts;
mod statements;
mod switch;

use std::collections::BTreeMap;
use std::sync::Arc;

use flatsat_base::SourceLocation;
use rhai::{AST, ASTNode, Array, Dynamic, Map, Module, ScriptFuncDef, Shared, Stmt};

use self::builder::Builder;
use self::names::{Callee, Environments};
use super::code::{Entry, Field, Function, Program, RESULT, Slot};
use super::run::OPERATIONS_BETWEEN_CHECKS;
use super::value::SlotValue;
use crate::scripted::Names;
use crate::scripting::{Callback, Obstacle, Scripts};

/// Functions that lie deeper in a chain of calls are left to Rhai, as the compiler recurses for each.
const MAX_NESTED_FUNCTIONS: usize = 32;

/// The most functions that are compiled for one kind, counting each environment.
const MAX_FUNCTIONS: usize = 2000;

/// The most expressions that are compiled for one kind. The guard of a `switch` may be compiled
/// several times, so a short script could otherwise take any amount of memory.
const MAX_EXPRESSIONS: usize = 100_000;

/// The result of lowering something, or the construct for which its function is declined.
type Lowered<T = ()> = Result<T, Obstacle>;

/// What `this` is within a function.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Receiver {
    /// The function is not called as a method, and has no `this`.
    Unbound,
    /// The element's state, whose fields have slots.
    Element,
    /// Any other value, which is kept in one slot.
    Value,
}

/// A function that has been compiled or declined.
struct Attempt {
    definition: Shared<ScriptFuncDef>,
    environment: usize,
    receiver: Receiver,
    outcome: Lowered<Arc<Function>>,
}

pub struct Compiler<'a> {
    scripts: &'a Arc<Scripts>,
    names: &'a Names,
    environments: Environments<'a>,
    fields: Vec<Field>,
    /// The slots of the declared fields that begin as maps.
    map_fields: Vec<Slot>,
    /// For the slot of such a field and a list of keys: the slot that caches that entry.
    caches: BTreeMap<(Slot, Vec<String>), Slot>,
    first_values: Vec<SlotValue>,
    constants: Vec<Dynamic>,
    /// The slots of the constants, by the `Debug` forms of what they hold.
    constant_slots: BTreeMap<String, Slot>,
    attempts: Vec<Attempt>,
    /// The functions that are being compiled, each of which calls the next.
    unfinished: Vec<Shared<ScriptFuncDef>>,
    /// The slots of the constants such as `global::TABLE`, by environment and full name, so that
    /// each is copied once.
    named_constants: BTreeMap<(usize, String), Slot>,
    /// How many `import` statements have been compiled, which gives each its number.
    import_statements: usize,
    /// How many expressions have been compiled. See [`MAX_EXPRESSIONS`].
    expressions: usize,
}

impl<'a> Compiler<'a> {
    /// `fields` are those that every element of the kind has, each with its first value. Their
    /// order gives each its [`FieldId`](super::FieldId).
    pub fn new(scripts: &'a Arc<Scripts>, names: &'a Names, fields: &[(String, Dynamic)]) -> Self {
        let mut compiler = Self {
            scripts,
            names,
            environments: Environments::new(scripts),
            fields: Vec::new(),
            map_fields: Vec::new(),
            caches: BTreeMap::new(),
            first_values: vec![SlotValue::Unit; RESULT + 1],
            constants: Vec::new(),
            constant_slots: BTreeMap::new(),
            attempts: Vec::new(),
            unfinished: Vec::new(),
            named_constants: BTreeMap::new(),
            import_statements: 0,
            expressions: 0,
        };
        for (name, first_value) in fields {
            let slot = compiler.new_slot(SlotValue::Absent);
            compiler.fields.push(Field {
                name: name.into(),
                slot,
                is_declared: true,
            });
            if first_value.is_map() {
                compiler.map_fields.push(slot);
            }
        }
        compiler
    }

    /// Compiles a function that the kernel will call with `argument_count` arguments.
    pub fn compile(&mut self, callback: &Callback, argument_count: usize) -> Lowered<Entry> {
        let obstacle = |construct| Obstacle::new(construct, callback.origin.location.clone());
        let Some((callee, depth)) = self.environments.find_callback(callback, argument_count)
        else {
            return Err(obstacle("a function that no script defines"));
        };
        let mut captured = Vec::new();
        for value in callback.function.curry() {
            if value.is_shared() || holds_function(value) {
                return Err(obstacle("a captured function"));
            }
            captured.push(self.constant(value.clone()));
        }
        let function = self.function(&callee, Receiver::Element)?;
        let (for_captured, for_arguments) = function.parameters.split_at(captured.len());
        Ok(Entry {
            captured: for_captured.iter().copied().zip(captured).collect(),
            arguments: for_arguments.to_vec(),
            function,
            depth,
            import_count: callback.origin.globals.num_modules_loaded,
        })
    }

    pub fn finish(self) -> Program {
        let mut caches: BTreeMap<Slot, Vec<Slot>> = BTreeMap::new();
        for ((field, _), cache) in self.caches {
            caches.entry(field).or_default().push(cache);
        }
        let engine = self.scripts.engine();
        Program {
            fields: self.fields,
            first_values: self.first_values,
            constants: self.constants,
            caches,
            environments: self.environments.finish(),
            scripts: Arc::downgrade(self.scripts),
            limits: self.scripts.limits.clone(),
            max_operations: engine.max_operations(),
            first_check: engine.max_operations().min(OPERATIONS_BETWEEN_CHECKS),
            max_call_depth: engine.max_call_levels(),
            max_imports: engine.max_modules(),
            time_zero: self.scripts.time_zero.clone(),
        }
    }

    /// The compiled form of a function, which is made if this is its first use.
    fn function(&mut self, callee: &Callee, receiver: Receiver) -> Lowered<Arc<Function>> {
        let definition = &callee.definition;
        for attempt in &self.attempts {
            if Shared::ptr_eq(&attempt.definition, definition)
                && attempt.environment == callee.environment
                && attempt.receiver == receiver
            {
                return attempt.outcome.clone();
            }
        }
        let obstacle = |construct| Obstacle::new(construct, callee.location());
        let mut unfinished = self.unfinished.iter();
        if unfinished.any(|caller| Shared::ptr_eq(caller, definition)) {
            return Err(obstacle("recursion"));
        }
        if self.unfinished.len() == MAX_NESTED_FUNCTIONS || self.attempts.len() >= MAX_FUNCTIONS {
            return Err(obstacle("too many nested calls"));
        }

        self.unfinished.push(definition.clone());
        let outcome = Builder::new(self, callee, receiver).build().map(Arc::new);
        self.unfinished.pop();
        self.attempts.push(Attempt {
            definition: definition.clone(),
            environment: callee.environment,
            receiver,
            outcome: outcome.clone(),
        });
        outcome
    }

    fn new_slot(&mut self, first_value: SlotValue) -> Slot {
        self.first_values.push(first_value);
        self.first_values.len() - 1
    }

    /// A constant as slots hold it.
    fn constant(&mut self, value: Dynamic) -> SlotValue {
        SlotValue::scalar_of(&value).unwrap_or_else(|| {
            self.constants.push(value);
            SlotValue::Constant(self.constants.len() - 1)
        })
    }

    /// A slot that always holds `value`.
    fn constant_slot(&mut self, value: Dynamic) -> Slot {
        let value = self.constant(value);
        let key = format!("{value:?}");
        // Two NaNs may differ in their bits, though they are written alike.
        let is_nan = matches!(value, SlotValue::Real(real) if real.is_nan());
        if !is_nan && let Some(&slot) = self.constant_slots.get(&key) {
            return slot;
        }
        let slot = self.new_slot(value);
        self.constant_slots.insert(key, slot);
        slot
    }

    /// The field of `this` that is called `name`. It gets a slot even if it is not declared.
    fn field(&mut self, name: &str) -> &Field {
        if let Some(position) = self.fields.iter().position(|field| field.name == name) {
            return &self.fields[position];
        }
        let slot = self.new_slot(SlotValue::Absent);
        self.fields.push(Field {
            name: name.into(),
            slot,
            is_declared: false,
        });
        &self.fields[self.fields.len() - 1]
    }

    /// The slot that caches the entry to which `keys` lead from a field.
    fn cache(&mut self, field: Slot, keys: Vec<String>) -> Slot {
        let path = (field, keys);
        if let Some(&cache) = self.caches.get(&path) {
            return cache;
        }
        let cache = self.new_slot(SlotValue::Absent);
        self.caches.insert(path, cache);
        cache
    }
}

impl Callee {
    /// Where the function's body begins.
    fn location(&self) -> Option<SourceLocation> {
        Some(SourceLocation {
            file: self.source.as_str().into(),
            line: self.definition.body.start_position().line()?,
        })
    }
}

/// Whether there is a function anywhere in `value`. Compiled code handles none, so that it can be
/// sure what a method call on a map means.
fn holds_function(value: &Dynamic) -> bool {
    if let Some(items) = value.read_lock::<Array>() {
        return items.iter().any(holds_function);
    }
    if let Some(map) = value.read_lock::<Map>() {
        return map.values().any(holds_function);
    }
    value.is_fnptr()
}

/// The body of a function. Rhai does not export the type that holds it, but can walk through it.
fn statements_of(definition: &Shared<ScriptFuncDef>) -> Vec<Stmt> {
    let mut module = Module::new();
    module.set_script_fn(definition.clone());
    let mut statements = Vec::new();
    AST::new([], module).walk(&mut |path_to_node| {
        if let [ASTNode::Stmt(statement)] = path_to_node {
            statements.push((*statement).clone());
        }
        // The walk goes on to the next node.
        true
    });
    statements
}
