//! The assembler's symbol table, which lasts through both passes. That is how the second pass knows
//! the symbols that later lines define.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::limits::ADDRESSES;
use super::token::{is_name_in, quoted, upper_case};
use super::{Dialect, Location};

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
    /// The value depends on a label, or on the address of a statement.
    pub is_address: bool,
}

impl Value {
    /// Returns a value that depends on no later line.
    pub fn known(number: i64) -> Self {
        Self {
            number,
            is_forward: false,
            is_address: false,
        }
    }

    /// Returns the value of a label that has been reached.
    pub fn address(address: u32) -> Self {
        Self {
            is_address: true,
            ..Self::known(address.into())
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
    dialect: Dialect,
    /// The symbols, by their names in upper case. A library module's own symbol has the module's
    /// name and `@` before its name.
    by_name: HashMap<String, Symbol>,
    /// The name of the library module that is being assembled.
    library_module: Option<String>,
    /// The names that all modules share, as declared so far.
    globals: BTreeSet<String>,
    /// The text of each of as1750's macro symbols, by its name in upper case.
    macro_symbols: HashMap<String, String>,
}

impl Symbols {
    /// Creates a table that holds the caller's `defines`.
    pub fn new(defines: &BTreeMap<String, i64>, dialect: Dialect) -> Self {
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
        Self {
            dialect,
            by_name,
            library_module: None,
            globals: BTreeSet::new(),
            macro_symbols: HashMap::new(),
        }
    }

    /// Marks every definition in the source as not yet reached.
    pub fn begin_next_pass(&mut self) {
        for symbol in self.by_name.values_mut() {
            symbol.is_reached = symbol.location.is_none();
        }
        self.library_module = None;
        self.globals.clear();
        self.macro_symbols.clear();
    }

    /// Returns the key in the table of the symbol that the current line calls `name`.
    fn key<'a>(&self, name: &'a str) -> Cow<'a, str> {
        let name = upper_case(name);
        match &self.library_module {
            Some(module) if !self.globals.contains(&*name) && !self.is_from_caller(&name) => {
                format!("{module}@{name}").into()
            }
            _ => name,
        }
    }

    fn check_name(&self, name: &str) -> Result<(), String> {
        if !is_name_in(name, self.dialect) {
            return Err(format!("{} cannot be the name of a symbol", quoted(name)));
        }
        Ok(())
    }

    /// Defines a symbol at `location`. `value` is `None` if its expression could not be evaluated.
    pub fn define(
        &mut self,
        name: &str,
        kind: SymbolKind,
        value: Option<Value>,
        location: &Location,
    ) -> Result<(), String> {
        self.check_name(name)?;
        let name = self.key(name);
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
                // Disassemblers write an EQU for each address, and then a label at that address.
                (SymbolKind::Constant, SymbolKind::Label) if has_same_number => {}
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
        let Some(symbol) = self.by_name.get(&*self.key(name)) else {
            if self.globals.contains(name) {
                return Err(format!(
                    "`{name}` is global, but neither this source nor a file {}.s beside it \
                     defines it",
                    name.to_ascii_lowercase()
                ));
            }
            let number = self
                .macro_symbols
                .get(name)
                .and_then(|text| text.parse().ok());
            return Ok(number.map(Value::known));
        };
        if symbol.kind == SymbolKind::Variable && !symbol.is_reached {
            return Err(format!("`{name}` is used before its first SET"));
        }
        match symbol.value {
            Some(mut value) => {
                value.is_forward |= !symbol.is_reached;
                Ok(Some(self.as_seen_by_program(value)))
            }
            None if symbol.is_reached => Err(format!(
                "`{name}` has no value, because its definition has an error"
            )),
            None => Err(format!(
                "`{name}` has no value yet: it is defined later, by a symbol later still"
            )),
        }
    }

    /// Returns a value as an operand has it. A linked program can lie above 64K, where page registers
    /// map it to the low 16 bits of its addresses.
    pub fn as_seen_by_program(&self, mut value: Value) -> Value {
        if self.dialect.is_linked() && value.is_address && value.number > 0 {
            value.number %= i64::from(ADDRESSES);
        }
        value
    }

    /// Returns the number that earlier lines give to `name`, if they give it one. Fails if it is a
    /// constant that only a later line defines.
    pub fn number_so_far(&self, name: &str) -> Result<Option<i64>, String> {
        let symbol = self.by_name.get(&*self.key(name));
        if let Some(symbol) = symbol.filter(|symbol| symbol.is_reached) {
            return Ok(symbol.value.map(|value| value.number));
        }
        let number = self
            .macro_symbols
            .get(name)
            .and_then(|text| text.parse().ok());
        if number.is_none() && symbol.is_some_and(|symbol| symbol.kind == SymbolKind::Constant) {
            return Err(format!("phase error: `{name}` is defined by a later line"));
        }
        Ok(number)
    }

    /// Returns the text of a macro symbol. The caller's symbols serve as macro symbols too.
    pub fn macro_symbol(&self, name: &str) -> Option<String> {
        let name = upper_case(name);
        if let Some(text) = self.macro_symbols.get(&*name) {
            return Some(text.clone());
        }
        let symbol = self.by_name.get(&*name)?;
        if symbol.location.is_some() {
            return None;
        }
        Some(symbol.value?.number.to_string())
    }

    pub fn set_macro_symbol(&mut self, name: &str, text: String) -> Result<(), String> {
        self.check_name(name)?;
        self.macro_symbols.insert(name.to_ascii_uppercase(), text);
        Ok(())
    }

    /// Makes the symbols of the lines that follow private to the library module `name`, unless they
    /// are global.
    pub fn enter_library_module(&mut self, name: &str) {
        self.library_module = Some(name.into());
    }

    /// Makes `name` one symbol for all modules.
    pub fn declare_global(&mut self, name: &str) -> Result<(), String> {
        self.check_name(name)?;
        let name = name.to_ascii_uppercase();
        if self.library_module.is_some()
            && !self.globals.contains(&name)
            && let Some(symbol) = self.by_name.get(&name).filter(|symbol| symbol.is_reached)
            && let Some(location) = &symbol.location
        {
            return Err(format!(
                "`{name}` is global here, but not where it is defined at {location}; declare it \
                 GLOBAL there, or rename it"
            ));
        }
        self.globals.insert(name);
        Ok(())
    }

    /// Returns the global symbols that no earlier line defines.
    pub fn undefined_globals(&self) -> impl Iterator<Item = &String> {
        self.globals.iter().filter(|name| !self.is_defined(name))
    }

    /// Returns whether the assembler's caller defines `name`.
    pub fn is_from_caller(&self, name: &str) -> bool {
        let symbol = self.by_name.get(&*upper_case(name));
        symbol.is_some_and(|symbol| symbol.location.is_none())
    }

    /// Returns whether an earlier line, or the caller, defines `name`.
    pub fn is_defined(&self, name: &str) -> bool {
        let symbol = self.by_name.get(&*self.key(name));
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
