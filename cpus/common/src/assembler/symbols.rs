//! The assembler's symbol table, which lasts through both passes. That is how the second pass knows
//! the symbols that later lines define.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Location;
use super::token::{is_symbol_name, quoted, upper_case};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SymbolKind {
    /// Marks an address in the program.
    Label,
    /// Is defined by `EQU`, or by the assembler's caller.
    Constant,
    /// Is defined by `SET`, which may define it again.
    Variable,
}

/// The value of a symbol or an expression.
#[derive(Clone, Copy)]
pub struct Value {
    pub number: i64,
    /// The value depends on a later line, so the first pass did not have it at this line.
    pub is_forward: bool,
}

impl Value {
    /// Returns a value that depends on no later line.
    pub fn known(number: i64) -> Self {
        Self {
            number,
            is_forward: false,
        }
    }
}

struct Symbol {
    kind: SymbolKind,
    /// There is no value while the symbol's expression cannot be evaluated.
    value: Option<Value>,
    /// There is no location for a symbol that the caller defined.
    location: Option<Location>,
    /// The current pass has reached the definition.
    is_reached: bool,
}

pub struct Symbols {
    /// The symbols, by their names in upper case.
    by_name: HashMap<String, Symbol>,
}

impl Symbols {
    /// Creates a table that holds the caller's `defines`.
    pub fn new(defines: &BTreeMap<String, i64>) -> Self {
        let mut by_name = HashMap::new();
        for (name, &number) in defines {
            let symbol = Symbol {
                kind: SymbolKind::Constant,
                value: Some(Value::known(number)),
                location: None,
                is_reached: true,
            };
            by_name.insert(name.to_ascii_uppercase(), symbol);
        }
        Self { by_name }
    }

    /// Marks every definition in the source as not yet reached.
    pub fn begin_next_pass(&mut self) {
        for symbol in self.by_name.values_mut() {
            symbol.is_reached = symbol.location.is_none();
        }
    }

    /// Defines a symbol at `location`. `value` is `None` if its expression could not be evaluated.
    pub fn define(
        &mut self,
        name: &str,
        kind: SymbolKind,
        value: Option<Value>,
        location: &Location,
    ) -> Result<(), String> {
        if !is_symbol_name(name) {
            return Err(format!("{} cannot be the name of a symbol", quoted(name)));
        }
        let name = upper_case(name);
        let number = value.map(|value| value.number);
        let mut earlier_number = None;
        if let Some(earlier) = self.by_name.get(&*name) {
            earlier_number = earlier.value.map(|value| value.number);
            let has_same_number = number.is_some() && number == earlier_number;
            match (earlier.kind, kind) {
                // The earlier entry is this same definition, from the first pass.
                _ if !earlier.is_reached => {}
                (SymbolKind::Variable, SymbolKind::Variable) => {}
                // As in the A18 assembler, an EQU may be restated. Sources often have `R2 EQU 2` in
                // several files or in both letter cases.
                (SymbolKind::Constant, SymbolKind::Constant) if has_same_number => return Ok(()),
                _ => return Err(already_defined(&name, earlier)),
            }
        }

        let symbol = Symbol {
            kind,
            value,
            location: Some(location.clone()),
            is_reached: true,
        };
        self.by_name.insert(String::from(&*name), symbol);
        if kind != SymbolKind::Variable
            && let (Some(old), Some(new)) = (earlier_number, number)
            && old != new
        {
            return Err(format!(
                "phase error: `{name}` moved from {old} to {new} between the passes"
            ));
        }
        Ok(())
    }

    /// Returns the value of `name`, which is in upper case, or `None` if no line defines it. Fails
    /// if the symbol exists but has no value at the current line.
    pub fn value(&self, name: &str) -> Result<Option<Value>, String> {
        let Some(symbol) = self.by_name.get(name) else {
            return Ok(None);
        };
        if symbol.kind == SymbolKind::Variable && !symbol.is_reached {
            return Err(format!("`{name}` is used before its first SET"));
        }
        match symbol.value {
            Some(mut value) => {
                value.is_forward |= !symbol.is_reached;
                Ok(Some(value))
            }
            None if symbol.is_reached => Err(format!(
                "`{name}` has no value, because its definition has an error"
            )),
            None => Err(format!(
                "`{name}` has no value yet: it is defined later, by a symbol later still"
            )),
        }
    }

    /// Returns whether an earlier line, or the caller, defines `name`.
    pub fn is_defined(&self, name: &str) -> bool {
        let symbol = self.by_name.get(&*upper_case(name));
        symbol.is_some_and(|symbol| symbol.is_reached)
    }

    /// Returns the number of each symbol that has a value.
    pub fn values(&self) -> BTreeMap<String, i64> {
        let mut values = BTreeMap::new();
        for (name, symbol) in &self.by_name {
            if let Some(value) = symbol.value {
                values.insert(name.clone(), value.number);
            }
        }
        values
    }

    /// Returns the names of the labels.
    pub fn labels(&self) -> BTreeSet<String> {
        self.by_name
            .iter()
            .filter(|(_, symbol)| symbol.kind == SymbolKind::Label)
            .map(|(name, _)| name.clone())
            .collect()
    }
}

fn already_defined(name: &str, earlier: &Symbol) -> String {
    match &earlier.location {
        Some(location) => format!("`{name}` is already defined at {location}"),
        None => {
            format!(
                "`{name}` is already defined from outside; put its default inside IFNDEF {name}"
            )
        }
    }
}
