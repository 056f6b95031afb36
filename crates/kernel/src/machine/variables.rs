//! Finding and reading a craft's variables between runs, and checking values against them.
//!
//! To *peek* a variable is to read it from outside the craft, and to *poke* it is to set it. A
//! *starting state* is the set of values that a user gives a craft's variables before a command
//! sequence is run.

use flatsat_base::{Result, refuse};

use super::Machine;
use crate::addresses::Addresses;
use crate::cell::layout::Location;
use crate::element::ElementId;
use crate::value::Value;
use crate::variable::{Handle, Implication, MAX_LIST_ITEMS, Variable};
use crate::wiring::End;

impl Machine {
    /// Resolves the path of a variable, such as `cpu.r[3]`.
    pub fn handle(&self, path: &str) -> Result<Handle> {
        self.names.variable(path, &self.wiring)
    }

    /// The path of a variable, with no alias in it.
    pub fn path_of(&self, handle: Handle) -> String {
        let element = &self.wiring.elements[handle.element].name;
        let variable = &self.variable(handle).name;
        match handle.index {
            Some(index) => format!("{element}.{variable}[{index}]"),
            None => format!("{element}.{variable}"),
        }
    }

    /// The declaration of a variable.
    #[inline]
    pub fn variable(&self, handle: Handle) -> &Variable {
        &self.wiring.elements[handle.element].spec.variables[handle.variable]
    }

    /// The handle of each of an element's variables.
    pub fn handles_of(&self, element: ElementId) -> impl Iterator<Item = Handle> + use<> {
        let count = self.elements()[element].variables().len();
        (0..count).map(move |variable| Handle {
            element,
            variable,
            index: None,
        })
    }

    /// The handle of each item of an array, from the index of `handle` on. For a scalar it gives
    /// only `handle`.
    pub fn items_from(&self, handle: Handle) -> Box<dyn Iterator<Item = Handle>> {
        let Some(length) = self.variable(handle).length else {
            return Box::new(std::iter::once(handle));
        };
        let indexes = handle.index.unwrap_or(0)..length;
        Box::new(indexes.map(move |index| Handle {
            index: Some(index),
            ..handle
        }))
    }

    /// A variable's value at exactly [`Machine::now`]. It never disturbs the craft.
    ///
    /// A whole array is given as a list, of at most its first 2<sup>24</sup> items. Use
    /// [`Machine::check_readable`] to refuse a longer one, and [`Machine::read_memory`] to read it.
    pub fn peek(&self, handle: Handle) -> Value {
        let Location { cell, local } = self.locations[handle.element];
        let cell = &self.cells[cell];
        cell.state.peek(&cell.plan, local, handle, self.now)
    }

    /// Fails if `handle` names a whole array that is too long for a peek or the log to give all of
    /// it.
    pub fn check_readable(&self, handle: Handle) -> Result<()> {
        let length = self.variable(handle).length.unwrap_or(0);
        if handle.index.is_none() && length > MAX_LIST_ITEMS {
            let path = self.path_of(handle);
            refuse!("`{path}` has more than {MAX_LIST_ITEMS} items: give an index");
        }
        Ok(())
    }

    /// How much a variable is changing each second. It is 0 unless the variable moves steadily.
    pub fn rate(&self, handle: Handle) -> f64 {
        let Location { cell, local } = self.locations[handle.element];
        let cell = &self.cells[cell];
        cell.state.rate(&cell.plan, local, handle, self.now)
    }

    /// Fills `bytes` with the contents of a memory from `address` on. In a memory of 16-bit words
    /// each address gives two bytes, the low one first. Like a peek, it never disturbs the craft.
    pub fn read_memory(&self, memory: ElementId, address: u32, bytes: &mut [u8]) -> Result<()> {
        let Location { cell, local } = self.locations[memory];
        let cell = &self.cells[cell];
        let element = &cell.plan.elements[local];
        let (Some(storage), Some(contents)) = (element.spec.storage, element.contents) else {
            refuse!("`{}` is not a memory", element.name)
        };
        let first = address as usize;
        let unit_bytes = storage.unit_bytes();
        if first + bytes.len().div_ceil(unit_bytes) > storage.size as usize {
            let last = storage.size.saturating_sub(1);
            refuse!("the addresses of `{}` end at 0x{last:X}", element.name);
        }
        if unit_bytes == 1 {
            cell.state.memory.read_units(contents, first, bytes);
        } else {
            for (address, unit) in (first..).zip(bytes.chunks_mut(unit_bytes)) {
                let word = cell.state.memory.get(contents, address).to_le_bytes();
                unit.copy_from_slice(&word[..unit.len()]);
            }
        }
        Ok(())
    }

    /// The addresses of a memory that may hold something other than zero. All its other addresses
    /// hold zero. The cost depends on how much of a large memory has been written, not on its size.
    pub fn used_addresses(&self, memory: ElementId) -> Addresses {
        let Location { cell, local } = self.locations[memory];
        let cell = &self.cells[cell];
        let element = &cell.plan.elements[local];
        let (Some(storage), Some(contents)) = (element.spec.storage, element.contents) else {
            return Addresses::default();
        };
        let address_of = |byte_offset: usize| (byte_offset / storage.unit_bytes()) as u32;
        let mut ranges = Vec::new();
        let image = cell.state.memory.export(contents);
        image.visit_nonzero(|offset, block| {
            ranges.push(address_of(offset)..address_of(offset + block.len()));
        });
        ranges.into_iter().collect()
    }

    /// Checks a poke without making it: the variable must be writable, and `value` must have its
    /// type and shape. Gives the items that the poke would set.
    pub fn admit(&self, handle: Handle, value: Value) -> Result<Vec<Value>> {
        if !self.variable(handle).is_writable() {
            refuse!("it can only be read");
        }
        self.fit(handle, value)
    }

    /// Checks that `value` has the variable's type and shape, and gives it as a list of items.
    /// Unlike [`Machine::admit`], this accepts a variable that can only be read.
    pub fn fit(&self, handle: Handle, value: Value) -> Result<Vec<Value>> {
        let variable = self.variable(handle);
        let first = handle.first_index();
        let items = match (value, variable.length) {
            (Value::List(items), Some(length)) => {
                if first + items.len() > length as usize {
                    refuse!("{} items from {first} do not fit its {length}", items.len());
                }
                items
            }
            (_, Some(_)) if handle.index.is_none() => {
                refuse!("it is an array: give an index or a list")
            }
            (value, _) => vec![value],
        };
        items
            .into_iter()
            .map(|item| variable.value_type.admit(item))
            .collect()
    }

    /// The output port whose value a variable only repeats, if there is one. See
    /// [`Variable::copy_of`].
    pub fn copied_source(&self, handle: Handle) -> Option<End> {
        let port_name = self.variable(handle).starting.copied_port.as_ref()?;
        let is_copied =
            |end: End| end.element == handle.element && self.wiring.port(end).name == *port_name;
        let splice = self
            .splices()
            .iter()
            .find(|splice| is_copied(splice.sink))?;
        Some(splice.source)
    }

    /// Attaches an implication to a variable: a function that says which other variables a starting
    /// state must set to agree with this one. The function is not saved in checkpoints, and does
    /// not affect the digest of the craft's state.
    pub fn set_implication(&mut self, handle: Handle, implication: Implication) {
        let variable = &mut self.wiring.elements[handle.element].spec.variables[handle.variable];
        variable.starting.implication = Some(implication);
    }
}
