//! What an instruction's translation is written with.
//!
//! Its changes to registers and memory are held back until its end, so it can give up at any point before.

use std::cell::{RefCell, RefMut};

use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use cranelift_frontend::{FunctionBuilder, Variable};
use rustc_hash::FxHashMap;

use crate::guest::{Place, Window};
use crate::value::Width::I64;
use crate::value::{Source, Val, Width};

/// Memory as the translation may take it to be. What it is asked becomes a condition of the region's use.
pub(crate) trait Assumptions {
    /// A unit that can be read without the board, and that is not often rewritten.
    fn code(&self, address: u32) -> Option<u16>;
    /// Whether an address, or with `None` every one, can be read without the board.
    fn is_readable(&self, address: Option<u32>) -> bool;
}

/// The arguments of a region that say where things are.
#[derive(Clone, Copy)]
pub(crate) struct Pointers {
    pub state: Value,
    pub tables: Value,
    pub units: Value,
    pub traps: Value,
}

pub(crate) struct Register {
    pub variable: Variable,
    pub width: Width,
    pub is_used: bool,
    pub is_changed: bool,
}

/// What the instruction in hand is to do once it can no longer give up.
#[derive(Default)]
pub(crate) struct Effects<'e> {
    pub registers: Vec<(usize, Val<'e>)>,
    pub writes: Vec<(Val<'e>, Val<'e>)>,
    pub cycles: u64,
    /// Cycles that are known only as it runs, and the most that they can be.
    pub varying: Option<(Val<'e>, u64)>,
    /// A condition, the place that it leads to, and the cycles that this adds.
    pub branch: Option<(Val<'e>, Val<'e>, u64)>,
    /// Where it goes to give up.
    pub bail: Option<Block>,
}

/// A sort of parts, and what they make.
type Whole = (u8, Vec<Source>);

pub struct Emitter<'e> {
    pub(crate) builder: RefCell<Option<FunctionBuilder<'e>>>,
    pub(crate) pointers: Pointers,
    pub(crate) registers: RefCell<Vec<Register>>,
    pub(crate) effects: RefCell<Effects<'e>>,
    /// For each register, its value where that has been set since the last join of paths.
    pub(crate) latest: RefCell<Vec<Option<Val<'e>>>>,
    pub(crate) parts: RefCell<FxHashMap<Whole, [Val<'e>; 2]>>,
    pub(crate) expected: RefCell<Vec<Place>>,
    pub(crate) assumptions: &'e dyn Assumptions,
    pub(crate) unit: Width,
}

impl<'e> Emitter<'e> {
    pub(crate) fn builder(&self) -> RefMut<'_, FunctionBuilder<'e>> {
        RefMut::map(self.builder.borrow_mut(), |builder| {
            builder.as_mut().expect("the function is unfinished")
        })
    }

    pub(crate) fn computed(&'e self, width: Width, value: Value) -> Val<'e> {
        Val {
            e: self,
            source: Source::Computed(value),
            width,
        }
    }

    pub fn constant(&'e self, width: Width, number: impl Into<i64>) -> Val<'e> {
        Val {
            e: self,
            source: Source::Known(number.into() as u64 & width.mask()),
            width,
        }
    }

    /// A register, with any change that this instruction has made.
    pub fn get(&'e self, register: usize) -> Val<'e> {
        let changed = self
            .effects
            .borrow()
            .registers
            .iter()
            .rev()
            .find(|(own, _)| *own == register)
            .map(|it| it.1);
        changed
            .or(self.latest.borrow()[register])
            .unwrap_or_else(|| {
                let own = &mut self.registers.borrow_mut()[register];
                own.is_used = true;
                self.computed(own.width, self.builder().use_var(own.variable))
            })
    }

    pub fn set(&self, register: usize, value: Val<'e>) {
        self.effects.borrow_mut().registers.push((register, value));
    }

    /// Notes what `whole` was made from, so that taking it apart again costs nothing. `sort` tells one way of
    /// doing that from another.
    pub fn note_parts(&self, sort: u8, whole: &[Val<'e>], parts: [Val<'e>; 2]) {
        self.parts
            .borrow_mut()
            .insert((sort, whole.iter().map(|it| it.source).collect()), parts);
    }

    /// What [`Emitter::note_parts`] was told, on the path that leads here.
    pub fn parts(&self, sort: u8, whole: &[Val<'e>]) -> Option<[Val<'e>; 2]> {
        self.parts
            .borrow()
            .get(&(sort, whole.iter().map(|it| it.source).collect()))
            .copied()
    }

    fn load(&'e self, width: Width, pointer: Val<'e>, offset: usize) -> Val<'e> {
        let pointer = pointer.value();
        let value = self.builder().ins().load(
            width.host_type(),
            MemFlagsData::trusted(),
            pointer,
            offset as i32,
        );
        self.computed(width, value)
    }

    pub(crate) fn store(&self, pointer: Val<'e>, offset: usize, value: Val<'e>) {
        let (pointer, value) = (pointer.value(), value.value());
        self.builder()
            .ins()
            .store(MemFlagsData::trusted(), value, pointer, offset as i32);
    }

    /// A field of the guest's state, `offset` bytes in.
    pub fn state(&'e self, width: Width, offset: usize) -> Val<'e> {
        self.load(width, self.computed(I64, self.pointers.state), offset)
    }

    /// It acts at once, so it is for [`crate::Guest::store`].
    pub fn set_state(&'e self, offset: usize, value: Val<'e>) {
        self.store(self.computed(I64, self.pointers.state), offset, value);
    }

    /// An item of the guest's tables.
    pub fn table(&'e self, width: Width, index: Val<'e>) -> Val<'e> {
        self.load(width, self.item(self.pointers.tables, width, index), 0)
    }

    fn item(&'e self, array: Value, width: Width, index: Val<'e>) -> Val<'e> {
        self.computed(I64, array) + (index.to(I64) << i64::from((width as u32 / 8).ilog2()))
    }

    /// A unit of the instruction, as a constant. `None` where it must be read as the code runs.
    pub fn code(&self, address: u32) -> Option<u16> {
        self.assumptions.code(address)
    }

    fn traps(&'e self, address: Val<'e>) -> Val<'e> {
        self.load(
            self.unit,
            self.item(self.pointers.traps, self.unit, address),
            0,
        )
    }

    /// Reads physical memory, or gives up where that needs the board.
    pub fn read(&'e self, address: Val<'e>) -> Val<'e> {
        if !self
            .assumptions
            .is_readable(address.known().map(|address| address as u32))
        {
            self.give_up_if(self.traps(address) & i64::from(Window::<u8>::TRAP_READ));
        }
        self.load(
            self.unit,
            self.item(self.pointers.units, self.unit, address),
            0,
        )
    }

    /// Writes physical memory at the end of the instruction, or gives up where that needs the board.
    pub fn write(&'e self, address: Val<'e>, value: Val<'e>) {
        self.give_up_if(self.traps(address));
        let pointer = self.item(self.pointers.units, self.unit, address);
        self.effects.borrow_mut().writes.push((pointer, value));
    }

    /// Leaves the instruction to the interpreter where `condition` is not zero.
    pub fn give_up_if(&self, condition: Val<'e>) {
        if condition.known() == Some(0) {
            return;
        }
        let condition = condition.value();
        let mut builder = self.builder();
        let (bail, next) = (
            *self
                .effects
                .borrow_mut()
                .bail
                .get_or_insert_with(|| builder.create_block()),
            builder.create_block(),
        );
        builder.ins().brif(condition, bail, &[], next, &[]);
        builder.seal_block(next);
        builder.switch_to_block(next);
    }

    /// The places in the region that this instruction has been seen to lead to.
    pub fn expected(&self) -> Vec<Place> {
        self.expected.borrow().clone()
    }

    pub fn spend(&self, cycles: impl Into<u64>) {
        self.effects.borrow_mut().cycles += cycles.into();
    }

    /// Spends cycles whose number is known only as the code runs, and is at most `most`.
    pub fn spend_varying(&self, cycles: Val<'e>, most: u64) {
        self.effects.borrow_mut().varying = Some((cycles, most));
    }

    /// Goes on at `place` where `condition` is not zero, which takes `cycles` more.
    pub fn branch(&self, condition: Val<'e>, place: Val<'e>, cycles: impl Into<u64>) {
        self.effects.borrow_mut().branch = Some((condition, place, cycles.into()));
    }
}
