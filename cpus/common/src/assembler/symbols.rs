//! The symbol table, which lasts through both passes.

use std::collections::{BTreeMap, BTreeSet};

use super::Location;
use super::token::{is_symbol_name, quoted};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Label,
    /// Defined by `EQU` or by the caller.
    Constant,
    /// Defined by `SET`, which may define it again.
    Variable,
}

#[derive(Clone, Copy)]
pub struct Value {
    pub number: i64,
    /// The value depends on a later line, so the first pass did not have it.
    pub is_forward: bool,
}

struct Symbol {
    kind: Kind,
    /// `None` while its expression cannot be evaluated.
    value: Option<Value>,
    /// `None` for one that the caller defined.
    location: Option<Location>,
    /// This pass has reached the definition.
    is_reached: bool,
}

pub struct Symbols(BTreeMap<String, Symbol>);

impl Symbols {
    pub fn new(defines: &BTreeMap<String, i64>) -> Self {
        let entry = |(name, &number): (&String, &i64)| {
            let value = Some(Value {
                number,
                is_forward: false,
            });
            (
                name.to_ascii_uppercase(),
                Symbol {
                    kind: Kind::Constant,
                    value,
                    location: None,
                    is_reached: true,
                },
            )
        };
        Self(defines.iter().map(entry).collect())
    }

    /// Prepares for the next pass.
    pub fn rewind(&mut self) {
        for symbol in self.0.values_mut() {
            symbol.is_reached = symbol.location.is_none();
        }
    }

    pub fn define(
        &mut self,
        name: &str,
        kind: Kind,
        value: Option<Value>,
        at: &Location,
    ) -> Result<(), String> {
        if !is_symbol_name(name) {
            return Err(format!("{} cannot be the name of a symbol", quoted(name)));
        }
        let name = name.to_ascii_uppercase();
        let old = self.0.get(&name);
        let both_variable = |old: &Symbol| old.kind == Kind::Variable && kind == Kind::Variable;
        if let Some(old) = old.filter(|old| old.is_reached && !both_variable(old)) {
            // As in A18, an EQU may be restated: sources often have `R2 EQU 2` in several files or letter cases.
            let is_same_value = old
                .value
                .zip(value)
                .is_some_and(|(old, new)| old.number == new.number);
            if [old.kind, kind] == [Kind::Constant; 2] && is_same_value {
                return Ok(());
            }
            return Err(match &old.location {
                Some(location) => format!("`{name}` is already defined at {location}"),
                None => format!(
                    "`{name}` is already defined from outside; put its default inside IFNDEF {name}"
                ),
            });
        }
        let outcome = match (old.and_then(|old| old.value), value) {
            (Some(old), Some(new)) if kind != Kind::Variable && old.number != new.number => {
                Err(format!(
                    "phase error: `{name}` moved from {} to {} between the passes",
                    old.number, new.number
                ))
            }
            _ => Ok(()),
        };
        self.0.insert(
            name,
            Symbol {
                kind,
                value,
                location: Some(at.clone()),
                is_reached: true,
            },
        );
        outcome
    }

    /// `None` where no line defines `name`.
    pub fn value(&self, name: &str) -> Option<Result<Value, String>> {
        let symbol = self.0.get(name)?;
        Some(match (symbol.value, symbol.is_reached) {
            (_, false) if symbol.kind == Kind::Variable => {
                Err(format!("`{name}` is used before its first SET"))
            }
            (Some(value), true) => Ok(value),
            (Some(value), false) => Ok(Value {
                is_forward: true,
                ..value
            }),
            (None, true) => Err(format!(
                "`{name}` has no value, because its definition has an error"
            )),
            (None, false) => Err(format!(
                "`{name}` has no value yet: it is defined later, by a symbol later still"
            )),
        })
    }

    /// Whether a line above, or the caller, defines `name`.
    pub fn is_defined(&self, name: &str) -> bool {
        self.0
            .get(&name.to_ascii_uppercase())
            .is_some_and(|symbol| symbol.is_reached)
    }

    pub fn values(&self) -> BTreeMap<String, i64> {
        self.0
            .iter()
            .filter_map(|(name, symbol)| Some((name.clone(), symbol.value?.number)))
            .collect()
    }

    pub fn labels(&self) -> BTreeSet<String> {
        self.0
            .iter()
            .filter(|(_, symbol)| symbol.kind == Kind::Label)
            .map(|(name, _)| name.clone())
            .collect()
    }
}
