//! Where generated code keeps the guest's registers.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. A region *pins* its busiest registers: it loads them into host variables when
//! it starts, and stores them when it ends. The others live in the guest's state. Those are loaded
//! where they are read, and stored before the path next divides or meets another. So they cost
//! nothing at a region's entries and exits.

use std::cell::Cell;

use cranelift_frontend::{FunctionBuilder, Variable};

use super::Emitter;
use crate::guest::Guest;
use crate::memory::Memory;
use crate::value::{Val, Width};

struct Register {
    width: Width,
    /// The variable that holds the register, if it is pinned.
    variable: Option<Variable>,
    is_written: Cell<bool>,
}

/// The guest's registers, and its ways to load and store them.
pub(crate) struct RegisterFile {
    registers: Vec<Register>,
    load: for<'e> fn(&'e Emitter<'e>, usize) -> Val<'e>,
    store: for<'e> fn(&'e Emitter<'e>, usize, Val<'e>),
}

impl RegisterFile {
    /// `pinned` has the positions of the registers that are to be pinned.
    pub fn new<M: Memory, G: Guest<M>>(builder: &mut FunctionBuilder, pinned: &[usize]) -> Self {
        let mut registers = Vec::new();
        for (position, &width) in G::REGISTERS.iter().enumerate() {
            let is_pinned = pinned.contains(&position);
            registers.push(Register {
                width,
                variable: is_pinned.then(|| builder.declare_var(width.host_type())),
                is_written: Cell::new(false),
            });
        }
        Self {
            registers,
            load: G::load_register,
            store: G::store_register,
        }
    }
}

/// What a guest uses.
impl<'e> Emitter<'e> {
    /// The value that this instruction has set a register to, if it has set it.
    pub fn written(&self, register: usize) -> Option<Val<'e>> {
        let effects = self.effects.borrow();
        let mut writes = effects.register_writes.iter();
        let &(_, value) = writes.rfind(|&&(written, _)| written == register)?;
        Some(value)
    }

    /// The value of a register, with any change that this instruction has made to it.
    pub fn get(&'e self, register: usize) -> Val<'e> {
        if let Some(value) = self.written(register) {
            return value;
        }
        self.effects.borrow_mut().register_reads.push(register);
        if let Some(&value) = self.path.borrow().register_values.get(&register) {
            return value;
        }
        let value = match self.pinned_value(register) {
            Some(value) => value,
            None => (self.registers.load)(self, register),
        };
        let mut path = self.path.borrow_mut();
        path.register_values.insert(register, value);
        value
    }

    /// Sets a register at the end of the instruction.
    pub fn set(&self, register: usize, value: Val<'e>) {
        let mut effects = self.effects.borrow_mut();
        effects.register_writes.push((register, value));
    }
}

/// What the rest of the translator uses.
impl<'e> Emitter<'e> {
    fn pinned_value(&'e self, position: usize) -> Option<Val<'e>> {
        let register = &self.registers.registers[position];
        let value = self.builder().use_var(register.variable?);
        Some(self.computed(register.width, value))
    }

    pub(super) fn commit_register(&self, position: usize, value: Val<'e>) {
        let register = &self.registers.registers[position];
        register.is_written.set(true);
        let mut path = self.path.borrow_mut();
        path.register_values.insert(position, value);
        if let Some(variable) = register.variable {
            self.assign(variable, value);
        } else if !path.unstored_registers.contains(&position) {
            path.unstored_registers.push(position);
        }
    }

    /// Stores the new values of the registers that are not pinned.
    pub(crate) fn store_changed_registers(&'e self) {
        let positions = std::mem::take(&mut self.path.borrow_mut().unstored_registers);
        for position in positions {
            let value = self.path.borrow().register_values[&position];
            (self.registers.store)(self, position, value);
        }
    }

    /// Emits the loads for the start of a region.
    pub(crate) fn load_pinned_registers(&'e self) {
        for (position, register) in self.registers.registers.iter().enumerate() {
            if let Some(variable) = register.variable {
                self.assign(variable, (self.registers.load)(self, position));
            }
        }
    }

    /// Emits the stores for the end of a region. All its instructions must have been emitted.
    pub(crate) fn store_pinned_registers(&'e self) {
        for (position, register) in self.registers.registers.iter().enumerate() {
            if register.is_written.get()
                && let Some(value) = self.pinned_value(position)
            {
                (self.registers.store)(self, position, value);
            }
        }
    }
}
