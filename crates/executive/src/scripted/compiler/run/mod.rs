//! Runs the compiled functions of a scripted element.
//!
//! Instructions work on *slots*, which hold the element's fields and its functions' variables. A
//! method that carries out an instruction gives `None` for a case that it does not handle, and must
//! then have changed nothing. Rhai evaluates the instruction's *fragment* instead, which is the
//! piece of the syntax tree that the instruction was made from.

mod bit_fields;
mod builtins;
mod calls;
mod control;
mod fragments;
mod operators;
mod paths;
mod services;

use std::mem;

use rhai::{Array, Dynamic, EvalAltResult, INT, ImmutableString, Position};

use self::calls::error_as_caller_sees_it;
use self::control::RhaiIterator;
pub(super) use self::control::hash_of_case;
use self::fragments::Evaluator;
use self::services::ParsedDurations;
use super::code::{Action, Entry, Function, MapLiteral, Operand, Program, RESULT, Role, Slot};
use super::shortcuts::{Opcode, Progress};
use super::value::{Scalar, SlotValue};
use crate::caller::CallContext;
use crate::scripting::{ScriptResult, limits};

/// The most operations between two checks of the limits of memory and host time.
pub const OPERATIONS_BETWEEN_CHECKS: u64 = 2048;

/// What an element keeps between calls only to save time. It is no part of the element's state.
#[derive(Default)]
pub struct Scratch {
    /// Indexed like the program's environments.
    evaluators: Vec<Option<Box<Evaluator>>>,
    durations: ParsedDurations,
    /// The numbers of the `import` statements that Rhai has carried out once.
    done_imports: Vec<usize>,
}

/// One call of an element's function by the kernel, with all the calls that it makes.
pub struct Run<'a> {
    program: &'a Program,
    slots: &'a mut [SlotValue],
    scratch: &'a mut Scratch,
    context: &'a mut dyn CallContext,
    /// The operations that Rhai would have counted so far.
    operations: u64,
    /// The limits are checked once `operations` is above this.
    next_check: u64,
    /// The count of operations at which the host's clock was last read.
    last_clock_reading: u64,
    /// The depth of calls, as Rhai would count it.
    depth: usize,
    import_count: usize,
    /// An object has been put in some slot, so each function frees its slots when it ends.
    has_objects: bool,
    /// The iterators of the loops for which Rhai gives the items.
    iterators: Option<Vec<RhaiIterator>>,
}

impl<'a> Run<'a> {
    #[inline]
    pub fn new(
        program: &'a Program,
        slots: &'a mut [SlotValue],
        scratch: &'a mut Scratch,
        context: &'a mut dyn CallContext,
    ) -> Self {
        Self {
            program,
            slots,
            scratch,
            context,
            operations: 0,
            next_check: program.first_check,
            last_clock_reading: 0,
            depth: 0,
            import_count: 0,
            has_objects: false,
            iterators: None,
        }
    }

    /// Runs the rest of a function that the kernel has called, leaves its value in [`RESULT`], and
    /// gives the number of its operations.
    #[inline]
    pub fn finish(&mut self, entry: &Entry, progress: Progress) -> ScriptResult<u64> {
        let function = &*entry.function;
        let is_object = |&slot: &Slot| self.slots[slot].is_object();
        self.has_objects = function.parameters.iter().any(is_object);
        self.operations = progress.operations;
        self.depth = entry.depth;
        self.import_count = entry.import_count;
        let outcome = self.execute(function, progress.next, RESULT);
        self.free_frame(function);
        match outcome {
            Ok(()) => Ok(self.operations),
            Err(error) => Err(error_as_caller_sees_it(function, error, Position::NONE)),
        }
    }

    /// Takes as many shortcuts as it can from the instruction `next` on. Gives the instruction at
    /// which they end, or `None` if the function has returned its value in `result`.
    #[inline(always)]
    fn take_shortcuts(&mut self, function: &Function, next: usize, result: Slot) -> Option<usize> {
        let shortcuts = &function.shortcuts;
        if shortcuts.list[next].opcode == Opcode::Missing {
            return Some(next);
        }
        let operations = self.operations;
        let start = Progress { next, operations };
        let constants = &self.program.constants;
        let end = shortcuts.run(self.slots, constants, start, self.next_check, result);
        self.operations = end.operations;
        (!end.has_returned()).then_some(end.next)
    }

    /// Runs the instructions of a function from `next` on, and puts its value in `result`.
    fn execute(&mut self, function: &Function, mut next: usize, result: Slot) -> ScriptResult {
        let code = function.code.as_slice();
        loop {
            match self.take_shortcuts(function, next, result) {
                Some(instruction) => next = instruction,
                None => return Ok(()),
            }
            let instruction = &code[next];
            next += 1;
            self.count(instruction.operations)?;
            let to = instruction.to;
            // This is `None` if the instruction is left to Rhai.
            let handled = match &instruction.action {
                Action::AskRhai => None,
                Action::Load(operand) => {
                    self.load(to, *operand);
                    continue;
                }
                Action::Binary {
                    operator,
                    left,
                    right,
                } => self.binary(*operator, to, *left, *right),
                Action::Update {
                    operator,
                    target,
                    value,
                } => self.update(*operator, *target, *value),
                Action::Negate(operand) => self.negate(to, *operand),
                Action::Not(operand) => self.not(to, *operand),
                Action::MakeArray(items) => Some(self.make_array(to, items)?),
                Action::MakeMap(literal) => Some(self.make_map(to, literal)?),
                Action::Interpolate(pieces) => self.interpolate(to, pieces),
                Action::Get(path) => self.get(to, path),
                Action::Set(assignment) => self.set(assignment),
                Action::Require(field, name, position) => {
                    Some(self.require(*field, name, *position)?)
                }
                Action::Create(field) => {
                    if matches!(self.slots[*field], SlotValue::Absent) {
                        self.slots[*field] = SlotValue::Unit;
                    }
                    continue;
                }
                Action::ForgetEntries(field) => {
                    self.forget_entries(*field);
                    continue;
                }
                Action::Builtin(call) => self.call_builtin(to, call),
                Action::Element(call) => self.call_service(to, call)?,
                Action::Call(call) => Some(self.call(to, call)?),
                Action::CallOnPart(path, call) => self.call_on_part(to, path, call)?,
                Action::Return(operand) => {
                    self.load(result, *operand);
                    return Ok(());
                }
                Action::Import(number) => Some(self.import(*number, instruction)?),
                Action::Jump(target) => {
                    next = function.labels[*target];
                    continue;
                }
                Action::Branch {
                    condition,
                    when,
                    target,
                    position,
                } => {
                    if self.condition(*condition, *position)? == *when {
                        next = function.labels[*target];
                    }
                    continue;
                }
                Action::JumpUnlessUnit(operand, target) => {
                    if !self.is_unit(*operand) {
                        next = function.labels[*target];
                    }
                    continue;
                }
                Action::JumpUnlessAbsent(cache, target) => {
                    if !matches!(self.slots[*cache], SlotValue::Absent) {
                        next = function.labels[*target];
                    }
                    continue;
                }
                Action::JumpUnlessWithin(operand, range, target) => {
                    if !self.is_within(*operand, range) {
                        next = function.labels[*target];
                    }
                    continue;
                }
                Action::Switch(operand, cases) => {
                    next = function.labels[self.choose_case(*operand, cases)];
                    continue;
                }
                Action::BeginRange(bounds, iteration) => {
                    Some(self.begin_range(bounds, *iteration, instruction)?)
                }
                Action::BeginItems(iteration, position) => {
                    Some(self.begin_items(*iteration, *position)?)
                }
                Action::Next(iteration, body, position) => {
                    if self.next_item(to, *iteration, *position)? {
                        next = function.labels[*body];
                    }
                    continue;
                }
            };
            if handled.is_none() {
                self.ask_rhai(instruction)?;
            }
        }
    }

    /// Counts operations, and checks the limits if that is due.
    #[inline(always)]
    fn count(&mut self, operations: u64) -> ScriptResult {
        self.operations += operations;
        self.check_limits_if_due()
    }

    #[inline(always)]
    fn check_limits_if_due(&mut self) -> ScriptResult {
        if self.operations > self.next_check {
            return self.check_limits();
        }
        Ok(())
    }

    #[cold]
    fn check_limits(&mut self) -> ScriptResult {
        let program = self.program;
        if self.operations > program.max_operations {
            return Err(EvalAltResult::ErrorTooManyOperations(Position::NONE).into());
        }
        program.limits.check_memory().map_err(limits::terminate)?;
        if self.operations >= self.last_clock_reading + OPERATIONS_BETWEEN_CHECKS {
            self.last_clock_reading = self.operations;
            let checked = program.limits.check_time(self.operations);
            checked.map_err(limits::terminate)?;
        }
        let next_clock_reading = self.last_clock_reading + OPERATIONS_BETWEEN_CHECKS;
        self.next_check = next_clock_reading.min(program.max_operations);
        Ok(())
    }

    /// Has the limit of memory checked before the next instruction.
    #[inline]
    pub fn note_allocation(&mut self) {
        self.next_check = 0;
    }

    /// Stores a value that has been moved here, so that no memory has been allocated for it.
    #[inline]
    fn put(&mut self, to: Slot, value: SlotValue) {
        self.has_objects |= value.is_object();
        self.slots[to] = value;
    }

    /// Stores a value for which memory may have been allocated.
    #[inline]
    fn put_new(&mut self, to: Slot, value: SlotValue) {
        match value {
            SlotValue::Integer(integer) => self.slots[to].set(Scalar::Integer(integer)),
            SlotValue::Real(real) => self.slots[to].set(Scalar::Real(real)),
            _ => {
                if value.is_object() {
                    self.note_allocation();
                }
                self.put(to, value);
            }
        }
    }

    /// An operand's value, which is moved out of a temporary slot, and copied from any other.
    #[inline]
    fn fetch(&mut self, operand: Operand) -> SlotValue {
        let value = &mut self.slots[operand.slot];
        if operand.role == Role::Temporary {
            return mem::take(value);
        }
        let copy = value.clone();
        if copy.is_object() {
            self.note_allocation();
        }
        copy
    }

    /// Like [`Run::fetch`], in Rhai's form.
    #[inline]
    fn fetch_dynamic(&mut self, operand: Operand) -> Dynamic {
        match self.slots[operand.slot] {
            SlotValue::Integer(integer) => Dynamic::from_int(integer),
            SlotValue::Real(real) => Dynamic::from_float(real),
            _ => {
                self.note_allocation();
                self.fetch(operand).into_dynamic(&self.program.constants)
            }
        }
    }

    #[inline(always)]
    fn load(&mut self, to: Slot, operand: Operand) {
        match self.slots[operand.slot] {
            SlotValue::Integer(integer) => self.slots[to].set(Scalar::Integer(integer)),
            SlotValue::Real(real) => self.slots[to].set(Scalar::Real(real)),
            SlotValue::Flag(flag) => self.slots[to].set(Scalar::Flag(flag)),
            SlotValue::Unit => self.slots[to] = SlotValue::Unit,
            _ => self.load_object(to, operand),
        }
    }

    #[inline(never)]
    fn load_object(&mut self, to: Slot, operand: Operand) {
        let value = self.fetch(operand);
        self.put(to, value);
    }

    #[inline]
    fn object(&self, slot: Slot) -> Option<&Dynamic> {
        self.slots[slot].object(&self.program.constants)
    }

    #[inline]
    fn integer(&self, slot: Slot) -> Option<INT> {
        match self.slots[slot] {
            SlotValue::Integer(integer) => Some(integer),
            _ => None,
        }
    }

    #[inline(never)]
    fn make_array(&mut self, to: Slot, items: &[Operand]) -> ScriptResult {
        let mut array = Array::with_capacity(items.len());
        for &item in items {
            array.push(self.fetch_dynamic(item));
            // Each item may be a copy of something large.
            self.check_limits_if_due()?;
        }
        self.put_new(to, SlotValue::Object(Dynamic::from_array(array)));
        Ok(())
    }

    #[inline(never)]
    fn make_map(&mut self, to: Slot, literal: &MapLiteral) -> ScriptResult {
        let mut map = literal.template.clone();
        for (key, operand) in &literal.entries {
            if let Some(entry) = map.get_mut(key.as_str()) {
                *entry = self.fetch_dynamic(*operand);
            }
            // Each value may be a copy of something large.
            self.check_limits_if_due()?;
        }
        self.put_new(to, SlotValue::Object(Dynamic::from_map(map)));
        Ok(())
    }

    fn require(&self, field: Slot, name: &ImmutableString, position: Position) -> ScriptResult {
        if matches!(self.slots[field], SlotValue::Absent) {
            return Err(EvalAltResult::ErrorPropertyNotFound(name.to_string(), position).into());
        }
        Ok(())
    }

    #[inline(never)]
    fn forget_entries(&mut self, field: Slot) {
        for &cache in self.program.caches.get(&field).into_iter().flatten() {
            self.slots[cache] = SlotValue::Absent;
        }
    }
}
