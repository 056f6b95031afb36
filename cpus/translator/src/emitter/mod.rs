//! The interface with which a guest describes one instruction.
//!
//! An instruction's changes to registers and memory are held back as [`Effects`] until its end. So
//! the instruction can *give up* at any point before that, and be run by the interpreter instead.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. The guest's calls to the [`Emitter`] generate that function's code, with
//! Cranelift.

mod access;

use std::cell::{RefCell, RefMut};

use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, Variable};
use rustc_hash::FxHashMap;

pub use self::access::ByteOrder;
pub(crate) use self::access::MemoryQueries;
use self::access::MemoryWrite;
use crate::guest::GuestAddress;
use crate::memory::sealed::Layout;
use crate::value::Width::I64;
use crate::value::{Source, Val, Width};

/// The pointers that a region is called with. See [`crate::host::Entry`].
#[derive(Clone, Copy)]
pub(crate) struct Arguments {
    pub state: Value,
    pub tables: Value,
    pub contents: Value,
    pub read_map: Value,
    pub write_map: Value,
}

/// A guest register, and the use that the region has made of it so far.
#[derive(Clone, Copy)]
pub(crate) struct Register {
    pub variable: Variable,
    width: Width,
    pub is_read: bool,
    pub is_written: bool,
}

/// What the current instruction is to do once it can no longer give up.
#[derive(Default)]
pub(crate) struct Effects<'e> {
    /// Each register's position and its new value, in the order in which they were set.
    register_writes: Vec<(usize, Val<'e>)>,
    memory_writes: Vec<MemoryWrite<'e>>,
    pub cycles: u64,
    pub varying_cycles: Option<VaryingCycles<'e>>,
    pub branch: Option<Branch<'e>>,
    /// The block to which the instruction jumps to give up.
    pub give_up_block: Option<Block>,
}

impl Effects<'_> {
    /// The most cycles that the instruction can take.
    pub fn most_cycles(&self) -> u64 {
        let mut cycles = self.cycles;
        if let Some(varying) = self.varying_cycles {
            cycles += varying.most;
        }
        if let Some(branch) = self.branch {
            cycles += branch.extra_cycles;
        }
        cycles
    }
}

/// Cycles whose number is known only as the code runs.
#[derive(Clone, Copy)]
pub(crate) struct VaryingCycles<'e> {
    pub cycles: Val<'e>,
    most: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Branch<'e> {
    pub condition: Val<'e>,
    pub target: Val<'e>,
    /// The cycles that are added if the branch is taken.
    pub extra_cycles: u64,
}

/// What is known on the path being emitted, since the last point at which paths met.
#[derive(Clone, Default)]
pub(crate) struct PathKnowledge<'e> {
    /// The values to which registers have been set, by each register's position.
    register_values: FxHashMap<usize, Val<'e>>,
    parts: FxHashMap<Whole, [Val<'e>; 2]>,
}

/// The key under which [`Emitter::note_parts`] keeps two parts.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Whole {
    split: u8,
    values: Vec<Source>,
}

impl Whole {
    fn new(split: u8, values: &[Val]) -> Self {
        let values = values.iter().map(|value| value.source).collect();
        Self { split, values }
    }
}

/// Emits the host code of guest instructions.
///
/// Its methods take `&self` because each [`Val`] refers to it, so that values can be combined with
/// Rust's operators.
pub struct Emitter<'e> {
    /// This is `None` once the function is finished.
    builder: RefCell<Option<FunctionBuilder<'e>>>,
    arguments: Arguments,
    registers: RefCell<Vec<Register>>,
    layout: Layout,
    memory: &'e dyn MemoryQueries,
    pub(crate) effects: RefCell<Effects<'e>>,
    pub(crate) path: RefCell<PathKnowledge<'e>>,
    /// The addresses in the region to which the current instruction has been seen to lead.
    pub(crate) expected: RefCell<Vec<GuestAddress>>,
}

/// What a guest uses.
impl<'e> Emitter<'e> {
    /// A number, cut to a width.
    pub fn constant(&'e self, width: Width, number: impl Into<i64>) -> Val<'e> {
        Val {
            emitter: self,
            source: Source::Known(number.into().cast_unsigned() & width.mask()),
            width,
        }
    }

    /// The value of a register, with any change that this instruction has made to it.
    pub fn get(&'e self, register: usize) -> Val<'e> {
        for &(written, value) in self.effects.borrow().register_writes.iter().rev() {
            if written == register {
                return value;
            }
        }
        if let Some(&value) = self.path.borrow().register_values.get(&register) {
            return value;
        }
        let register = &mut self.registers.borrow_mut()[register];
        register.is_read = true;
        let value = self.builder().use_var(register.variable);
        self.computed(register.width, value)
    }

    /// Sets a register at the end of the instruction.
    pub fn set(&self, register: usize, value: Val<'e>) {
        let mut effects = self.effects.borrow_mut();
        effects.register_writes.push((register, value));
    }

    /// Notes the two parts that `whole` was made from, so that taking it apart again costs nothing.
    ///
    /// A guest may take values apart in several ways, such as into two bytes, or into a mantissa
    /// and an exponent. `split` is a number of the guest's choosing that says which way this is.
    pub fn note_parts(&self, split: u8, whole: &[Val<'e>], parts: [Val<'e>; 2]) {
        let mut path = self.path.borrow_mut();
        path.parts.insert(Whole::new(split, whole), parts);
    }

    /// The parts that [`Emitter::note_parts`] was given for `whole`, on the path that leads here.
    pub fn parts(&self, split: u8, whole: &[Val<'e>]) -> Option<[Val<'e>; 2]> {
        let path = self.path.borrow();
        path.parts.get(&Whole::new(split, whole)).copied()
    }

    /// Reads the field that lies `offset` bytes into the guest's state.
    pub fn state(&'e self, width: Width, offset: usize) -> Val<'e> {
        self.load(width, self.computed(I64, self.arguments.state), offset)
    }

    /// Writes a field of the guest's state. The write is not held back, so this is for
    /// [`crate::Guest::store_register`].
    pub fn set_state(&'e self, offset: usize, value: Val<'e>) {
        self.store(self.computed(I64, self.arguments.state), offset, value);
    }

    /// Reads an item of the guest's tables, taken as an array of items of that width.
    pub fn table(&'e self, width: Width, index: Val<'e>) -> Val<'e> {
        self.load_item(self.arguments.tables, width, index)
    }

    /// Leaves the instruction to the interpreter if `condition` is not zero.
    pub fn give_up_if(&self, condition: Val<'e>) {
        if condition.known() == Some(0) {
            return;
        }
        let condition = condition.value();
        let mut builder = self.builder();
        let mut effects = self.effects.borrow_mut();
        let give_up_block = *effects
            .give_up_block
            .get_or_insert_with(|| builder.create_block());
        let next_block = builder.create_block();
        builder
            .ins()
            .brif(condition, give_up_block, &[], next_block, &[]);
        builder.seal_block(next_block);
        builder.switch_to_block(next_block);
    }

    /// The addresses in the region to which this instruction has been seen to lead.
    pub fn expected(&self) -> Vec<GuestAddress> {
        self.expected.borrow().clone()
    }

    /// Adds to the cycles that the instruction takes.
    pub fn spend(&self, cycles: impl Into<u64>) {
        self.effects.borrow_mut().cycles += cycles.into();
    }

    /// Adds cycles whose number is known only as the code runs, and is at most `most`.
    pub fn spend_varying(&self, cycles: Val<'e>, most: u64) {
        self.effects.borrow_mut().varying_cycles = Some(VaryingCycles { cycles, most });
    }

    /// Goes on at the guest address `target` if `condition` is not zero, which takes extra cycles.
    pub fn branch(&self, condition: Val<'e>, target: Val<'e>, extra_cycles: impl Into<u64>) {
        self.effects.borrow_mut().branch = Some(Branch {
            condition,
            target,
            extra_cycles: extra_cycles.into(),
        });
    }
}

/// What the rest of the translator uses.
impl<'e> Emitter<'e> {
    pub(crate) fn new(
        mut builder: FunctionBuilder<'e>,
        arguments: Arguments,
        register_widths: &[Width],
        layout: Layout,
        memory: &'e dyn MemoryQueries,
    ) -> Self {
        let mut registers = Vec::new();
        for &width in register_widths {
            registers.push(Register {
                variable: builder.declare_var(width.host_type()),
                width,
                is_read: false,
                is_written: false,
            });
        }
        Self {
            builder: RefCell::new(Some(builder)),
            arguments,
            registers: RefCell::new(registers),
            layout,
            memory,
            effects: RefCell::default(),
            path: RefCell::default(),
            expected: RefCell::default(),
        }
    }

    pub(crate) fn builder(&self) -> RefMut<'_, FunctionBuilder<'e>> {
        RefMut::map(self.builder.borrow_mut(), |builder| {
            builder.as_mut().expect("the function is unfinished")
        })
    }

    pub(crate) fn finalize(&self, target: TargetFrontendConfig) {
        let builder = self.builder.take().expect("the function is unfinished");
        builder.finalize(target);
    }

    pub(crate) fn computed(&'e self, width: Width, value: Value) -> Val<'e> {
        Val {
            emitter: self,
            source: Source::Computed(value),
            width,
        }
    }

    pub(crate) fn register(&self, index: usize) -> Register {
        self.registers.borrow()[index]
    }

    pub(crate) fn assign(&self, variable: Variable, value: Val<'e>) {
        let value = value.value();
        self.builder().def_var(variable, value);
    }

    /// Forgets what is known of one path, as that need not hold where several meet.
    pub(crate) fn forget_path(&self) {
        self.path.take();
    }

    /// Emits the writes that an instruction has held back.
    pub(crate) fn commit(&self, effects: &Effects<'e>) {
        for write in &effects.memory_writes {
            self.commit_write(write);
        }
        for &(index, value) in &effects.register_writes {
            self.assign(self.register(index).variable, value);
            self.registers.borrow_mut()[index].is_written = true;
            self.path.borrow_mut().register_values.insert(index, value);
        }
    }

    /// Loads an aligned value from the host's memory.
    pub(crate) fn load(&'e self, width: Width, pointer: Val<'e>, offset: usize) -> Val<'e> {
        let pointer = pointer.value();
        let flags = MemFlagsData::trusted();
        let value = self
            .builder()
            .ins()
            .load(width.host_type(), flags, pointer, offset as i32);
        self.computed(width, value)
    }

    /// Stores an aligned value to the host's memory.
    pub(crate) fn store(&self, pointer: Val<'e>, offset: usize, value: Val<'e>) {
        let pointer = pointer.value();
        let value = value.value();
        self.builder()
            .ins()
            .store(MemFlagsData::trusted(), value, pointer, offset as i32);
    }

    fn item_pointer(&'e self, array: Value, width: Width, index: Val<'e>) -> Val<'e> {
        let byte_offset = index.to(I64) << i64::from(width.bytes().ilog2());
        self.computed(I64, array) + byte_offset
    }

    fn load_item(&'e self, array: Value, width: Width, index: Val<'e>) -> Val<'e> {
        self.load(width, self.item_pointer(array, width, index), 0)
    }
}
