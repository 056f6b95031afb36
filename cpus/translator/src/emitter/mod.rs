//! The interface with which a guest describes one instruction.
//!
//! An instruction's changes to registers and memory are held back as [`Effects`] until its end. So
//! the instruction can *give up* at any point before that, and be run by the interpreter instead.
//!
//! The *guest* is the emulated processor, and a *region* is a host function that has been compiled
//! from its hot code. The guest's calls to the [`Emitter`] generate that function's code, with
//! Cranelift.

mod access;
mod ports;
mod registers;

use std::cell::{OnceCell, RefCell, RefMut};
use std::mem::offset_of;

use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, Variable};
use rustc_hash::FxHashMap;

pub use self::access::ByteOrder;
pub(crate) use self::access::MemoryQueries;
use self::access::MemoryWrite;
pub(crate) use self::registers::RegisterFile;
use crate::call::Frame;
use crate::guest::GuestAddress;
use crate::instrumented::{CountedPath, PathCounter};
use crate::memory::sealed::Layout;
use crate::value::Width::I64;
use crate::value::{Source, Val, Width};

/// A region's [`Frame`], and the pointers that it loads from there at its start.
#[derive(Clone, Copy)]
pub(crate) struct Arguments {
    pub frame: Value,
    state: Value,
    tables: Value,
    contents: Value,
    read_map: Value,
    write_map: Value,
    pub bounds: Value,
    pub counter_slots: Value,
}

impl Arguments {
    fn load(builder: &mut FunctionBuilder, frame: Value) -> Self {
        // Nearly all regions use these three all the time, so they are loaded once.
        let flags = MemFlagsData::trusted().with_readonly();
        let [state, contents, read_map] = [
            offset_of!(Frame, state),
            offset_of!(Frame, memory.contents),
            offset_of!(Frame, memory.read_map),
        ]
        .map(|offset| {
            builder
                .ins()
                .load(I64.host_type(), flags, frame, offset as i32)
        });
        // Cranelift moves the other loads to where they are needed, if they are needed at all.
        let flags = flags.with_can_move();
        let mut load = |offset| {
            builder
                .ins()
                .load(I64.host_type(), flags, frame, offset as i32)
        };
        Self {
            frame,
            state,
            tables: load(offset_of!(Frame, tables)),
            contents,
            read_map,
            write_map: load(offset_of!(Frame, memory.write_map)),
            bounds: load(offset_of!(Frame, instruments.bounds)),
            counter_slots: load(offset_of!(Frame, instruments.counter_slots)),
        }
    }
}

/// The instruction that is being emitted, and what has been seen of it as it ran.
#[derive(Clone, Default)]
pub(crate) struct CurrentInstruction {
    /// Its address, without the state that a [`GuestAddress`] adds.
    pub address: u32,
    /// The addresses to which it has led, the commonest first.
    pub successors: Vec<GuestAddress>,
    /// Whether one of its accesses has trapped.
    pub has_trapped: bool,
    /// Whether it has trapped each time, as an instruction that waits for an interrupt does.
    pub always_traps: bool,
}

/// What the current instruction is to do once it can no longer give up.
#[derive(Default)]
pub(crate) struct Effects<'e> {
    /// Each register's position and its new value, in the order in which they were set.
    pub register_writes: Vec<(usize, Val<'e>)>,
    memory_writes: Vec<MemoryWrite<'e>>,
    pub cycles: u64,
    pub varying_cycles: Option<VaryingCycles<'e>>,
    pub branch: Option<Branch<'e>>,
    /// The block to which the instruction jumps to give up.
    pub give_up_block: Option<Block>,
    /// The positions of the registers that the instruction has read.
    pub register_reads: Vec<usize>,
    /// Whether the instruction has made its final access, after which it must not give up.
    pub has_made_final_access: bool,
    /// Whether the instruction may call for an access through a port.
    pub uses_port: bool,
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
    /// The values that registers are known to have, by each register's position.
    register_values: FxHashMap<usize, Val<'e>>,
    /// The registers that live in the guest's state, and whose new values are yet to be stored.
    unstored_registers: Vec<usize>,
    parts: FxHashMap<Whole, [Val<'e>; 2]>,
    pub counted: CountedPath,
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
    pub(crate) arguments: Arguments,
    /// The variable that holds the fuel, which [`crate::call`] explains.
    pub(crate) fuel: Variable,
    registers: RegisterFile,
    layout: Layout,
    /// See [`crate::Guest::USES_PORTS`].
    may_use_ports: bool,
    memory: &'e dyn MemoryQueries,
    pub(crate) effects: RefCell<Effects<'e>>,
    pub(crate) path: RefCell<PathKnowledge<'e>>,
    pub(crate) current: RefCell<CurrentInstruction>,
    /// The guest sets this if its instructions are to be counted.
    pub(crate) path_counter: OnceCell<PathCounter>,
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
    ///
    /// # Panics
    /// If the instruction has made its final access, as with [`Emitter::read_final`].
    pub fn give_up_if(&'e self, condition: Val<'e>) {
        let has_made_final_access = self.effects.borrow().has_made_final_access;
        assert!(!has_made_final_access, "a final access cannot be undone");
        if condition.known() != Some(0) {
            self.store_changed_registers();
            self.branch_off_if(condition, self.give_up_block());
        }
    }

    /// The addresses to which this instruction has been seen to lead, the commonest first.
    pub fn expected(&self) -> Vec<GuestAddress> {
        self.current.borrow().successors.clone()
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
    /// Starts a function. `builder` must be in its first block, in which `frame` is defined.
    pub(crate) fn new(
        mut builder: FunctionBuilder<'e>,
        frame: Value,
        registers: RegisterFile,
        layout: Layout,
        may_use_ports: bool,
        memory: &'e dyn MemoryQueries,
    ) -> Self {
        Self {
            arguments: Arguments::load(&mut builder, frame),
            fuel: builder.declare_var(I64.host_type()),
            builder: RefCell::new(Some(builder)),
            registers,
            layout,
            may_use_ports,
            memory,
            effects: RefCell::default(),
            path: RefCell::default(),
            current: RefCell::default(),
            path_counter: OnceCell::new(),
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

    /// Reads the field that lies `offset` bytes into the [`Frame`].
    pub(crate) fn frame_field(&'e self, width: Width, offset: usize) -> Val<'e> {
        self.load(width, self.computed(I64, self.arguments.frame), offset)
    }

    pub(crate) fn set_frame_field(&'e self, offset: usize, value: Val<'e>) {
        self.store(self.computed(I64, self.arguments.frame), offset, value);
    }

    pub(crate) fn fuel_left(&'e self) -> Val<'e> {
        let fuel = self.builder().use_var(self.fuel);
        self.computed(I64, fuel)
    }

    pub(crate) fn new_block(&self) -> Block {
        self.builder().create_block()
    }

    /// Makes a block that is laid out apart from the code that runs often.
    pub(crate) fn new_cold_block(&self) -> Block {
        let block = self.new_block();
        self.builder().set_cold_block(block);
        block
    }

    /// Has the current block laid out apart from the code that runs often.
    pub(crate) fn mark_block_as_cold(&self) {
        let mut builder = self.builder();
        if let Some(block) = builder.current_block() {
            builder.set_cold_block(block);
        }
    }

    /// Goes on in a block to which no more jumps will be added.
    pub(crate) fn enter(&self, block: Block) {
        self.builder().seal_block(block);
        self.builder().switch_to_block(block);
    }

    /// Ends the current block with a jump, which passes values for the parameters of `block`.
    pub(crate) fn jump(&self, block: Block, values: &[Val<'e>]) {
        let arguments: Vec<_> = values.iter().map(|value| value.value().into()).collect();
        self.builder().ins().jump(block, &arguments);
    }

    /// Adds a parameter to a block.
    pub(crate) fn add_parameter(&'e self, block: Block, width: Width) -> Val<'e> {
        let value = self.builder().append_block_param(block, width.host_type());
        self.computed(width, value)
    }

    /// Ends the current block with a jump to one of two others.
    pub(crate) fn fork(&self, condition: Val<'e>, if_true: Block, if_false: Block) {
        let condition = condition.value();
        let mut builder = self.builder();
        builder.ins().brif(condition, if_true, &[], if_false, &[]);
    }

    /// Jumps to `block` if `condition` is not zero, and otherwise goes on in a new block.
    pub(crate) fn branch_off_if(&self, condition: Val<'e>, block: Block) {
        let next_block = self.new_block();
        self.fork(condition, block, next_block);
        self.enter(next_block);
    }

    fn give_up_block(&self) -> Block {
        let mut effects = self.effects.borrow_mut();
        *effects
            .give_up_block
            .get_or_insert_with(|| self.new_cold_block())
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
            self.commit_register(index, value);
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

    fn item_pointer(&'e self, array: Value, width: Width, index: Val<'e>) -> HostPointer<'e> {
        let array = self.computed(I64, array);
        let byte_offset = index.to(I64) << i64::from(width.bytes().ilog2());
        match byte_offset.known().map(i32::try_from) {
            Some(Ok(offset)) => HostPointer {
                base: array,
                offset,
            },
            _ => HostPointer::from(array + byte_offset),
        }
    }

    fn load_item(&'e self, array: Value, width: Width, index: Val<'e>) -> Val<'e> {
        let pointer = self.item_pointer(array, width, index);
        self.load(width, pointer.base, pointer.offset as usize)
    }
}

/// An address in the host's memory. A known offset is kept apart, as it then needs no instruction.
#[derive(Clone, Copy)]
struct HostPointer<'e> {
    base: Val<'e>,
    offset: i32,
}

impl<'e> From<Val<'e>> for HostPointer<'e> {
    fn from(base: Val<'e>) -> Self {
        Self { base, offset: 0 }
    }
}
