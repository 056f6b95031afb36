//! The instructions to which the functions of a scripted element are compiled.
//!
//! Instructions work on *slots*: numbered places, of which each element has one array. There is no
//! stack. Each function has slots of its own, which is possible because recursion is left to Rhai.
//! An instruction's *fragment* is the piece of Rhai's syntax tree that it was made from. Rhai
//! evaluates that whenever the instruction meets a case that it does not handle itself.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Weak};

use rhai::{
    Dynamic, Expr, FLOAT, GlobalRuntimeState, Identifier, ImmutableString, Map, Position, RangeCase,
};

use super::shortcuts::Shortcuts;
use super::value::SlotValue;
use crate::scripting::limits::Limits;
use crate::scripting::{InterpretedFunction, Scripts};
use crate::simulation::TimeZero;

/// The index of a slot.
pub type Slot = usize;

/// A place to jump to, as an index into [`Function::labels`].
pub type Label = usize;

/// The slot in which a function that the kernel has called leaves its value. Values that nothing
/// needs are also put there.
pub const RESULT: Slot = 0;

/// All that the compiled functions of one kind of element have in common.
pub struct Program {
    /// The fields of `this` that have slots.
    pub(super) fields: Vec<Field>,
    /// What each slot of a new element holds.
    pub(super) first_values: Vec<SlotValue>,
    /// The constants that are not scalars, such as texts and tables.
    pub(super) constants: Vec<Dynamic>,
    /// For the slot of a field that is a map: the slots that cache entries of that map.
    pub(super) caches: BTreeMap<Slot, Vec<Slot>>,
    /// The sets of functions, imports and constants that are in reach at various points of the code.
    pub(super) environments: Vec<GlobalRuntimeState>,
    pub(super) scripts: Weak<Scripts>,
    pub(super) limits: Limits,
    pub(super) max_operations: u64,
    /// The count of operations above which a call first checks the limits.
    pub(super) first_check: u64,
    pub(super) max_call_depth: usize,
    pub(super) max_imports: usize,
    pub(super) time_zero: TimeZero,
}

/// A field of `this` that has a slot.
pub struct Field {
    pub name: Identifier,
    pub slot: Slot,
    /// Every element has the field from its start. Other fields exist once they are assigned.
    pub is_declared: bool,
}

/// How the kernel's call of one of an element's functions begins.
pub struct Entry {
    pub(super) function: Arc<Function>,
    /// The variables that a closure has captured, which are its first parameters, with their slots.
    pub(super) captured: Vec<(Slot, SlotValue)>,
    /// The slots of the parameters for which the kernel gives arguments.
    pub(super) arguments: Vec<Slot>,
    /// The depth of calls that Rhai would count within the function.
    pub(super) depth: usize,
    /// The imports that count against Rhai's limit before the function makes any.
    pub(super) import_count: usize,
}

/// A script's function, compiled.
pub struct Function {
    pub name: ImmutableString,
    /// The path of the script that defines it.
    pub source: String,
    /// Its body has no statements.
    pub is_empty: bool,
    pub code: Vec<Instruction>,
    /// The quicker forms of those instructions that have one.
    pub shortcuts: Shortcuts,
    /// For each label, the index in `code` at which it stands.
    pub labels: Vec<usize>,
    pub parameters: Vec<Slot>,
    /// The slot of `this`, if the function is called as a method of something other than the
    /// element.
    pub receiver: Option<Slot>,
    /// The slots of its parameters, its variables and its intermediate results.
    pub frame: Vec<Slot>,
    /// The variables and fields that it may change, itself or through the functions that it calls.
    pub changed: BTreeSet<Slot>,
}

pub struct Instruction {
    pub action: Action,
    /// The slot for the result, if the action has one.
    pub to: Slot,
    /// Only one later instruction reads the result.
    pub has_temporary_result: bool,
    /// The operations that Rhai would count between the previous instruction and the end of this.
    pub operations: u64,
    pub fragment: Option<Box<Fragment>>,
}

/// What an instruction does.
///
/// With `repr(u8)` the variant has a byte of its own, and is not packed into a field. That makes the
/// `match` on it quicker.
#[repr(u8)]
pub enum Action {
    /// Always leaves the work to the fragment.
    AskRhai,
    Load(Operand),
    Binary {
        operator: Operator,
        left: Slot,
        right: Slot,
    },
    /// An assignment such as `target += value`.
    Update {
        operator: Operator,
        target: Slot,
        value: Slot,
    },
    Negate(Slot),
    Not(Slot),
    MakeArray(Vec<Operand>),
    MakeMap(Box<MapLiteral>),
    /// Joins the pieces of an interpolated string.
    Interpolate(Vec<Slot>),
    /// Reads an item of an array, a map or a blob, or bits of an integer.
    Get(Path),
    Set(Box<Assignment>),
    /// Fails if the field with this slot is absent.
    Require(Slot, ImmutableString, Position),
    /// Adds the field with this slot to `this` if it is absent, with the value `()`.
    Create(Slot),
    /// Empties the caches of the entries of the field with this slot.
    ForgetEntries(Slot),
    Builtin(Box<BuiltinCall>),
    Element(Box<ElementCall>),
    Call(Box<ScriptCall>),
    /// A call of a method on a part of a value, such as `channels[i].step()`. The part is moved
    /// into the function's receiver, and back afterwards.
    CallOnPart(Box<Path>, Box<ScriptCall>),
    Return(Operand),
    /// An `import` of a module that is known already. The number identifies the statement.
    Import(usize),
    Jump(Label),
    /// Jumps if `condition` equals `when`, and fails if it is no flag.
    Branch {
        condition: Slot,
        when: bool,
        target: Label,
        position: Position,
    },
    JumpUnlessUnit(Slot, Label),
    JumpUnlessAbsent(Slot, Label),
    JumpUnlessWithin(Slot, Box<RangeCase>, Label),
    Switch(Slot, Box<Cases>),
    /// Begins a loop over a range of integers. The fragment makes any other range.
    BeginRange(Box<Bounds>, Iteration),
    /// Begins a loop over the value that has been put in the iteration's `source`.
    BeginItems(Iteration, Position),
    /// Gives the next item of a loop and jumps to its body, if an item is left.
    Next(Iteration, Label, Position),
}

/// A slot that an instruction reads.
#[derive(Clone, Copy)]
pub struct Operand {
    pub slot: Slot,
    pub role: Role,
}

impl Operand {
    pub fn temporary(slot: Slot) -> Self {
        let role = Role::Temporary;
        Self { slot, role }
    }

    pub fn variable(slot: Slot) -> Self {
        let role = Role::Variable;
        Self { slot, role }
    }
}

/// What an operand's slot is used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// An intermediate result that is read once, so that it can be moved out of its slot.
    Temporary,
    /// A variable, a field of `this`, or a cache of one of a field's entries.
    Variable,
    Literal,
    /// A `const`, which Rhai lets no method change.
    Constant,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

pub struct MapLiteral {
    /// The map with all its keys, and no values yet.
    pub template: Map,
    pub entries: Vec<(ImmutableString, Operand)>,
}

/// A value, or a part of one, such as `channels[i].gain`.
pub struct Path {
    pub root: Slot,
    pub steps: Vec<Step>,
}

pub enum Step {
    Property(ImmutableString),
    Index(Slot),
}

/// An assignment to a part of a value.
pub struct Assignment {
    pub path: Path,
    /// The operator of an assignment such as `+=`.
    pub operator: Option<Operator>,
    pub value: Operand,
}

/// A call of one of Rhai's own functions that compiled code can carry out itself.
pub struct BuiltinCall {
    pub function: Builtin,
    /// The first argument, or what a method is called on.
    pub receiver: Path,
    /// The other arguments.
    pub arguments: Vec<Operand>,
}

#[derive(Clone, Copy)]
pub enum Builtin {
    Numeric(Numeric),
    Query(Query),
    Change(Change),
}

/// The functions whose first argument is a number.
#[derive(Clone, Copy)]
pub enum Numeric {
    OfReal(fn(FLOAT) -> FLOAT),
    OfTwoReals(fn(FLOAT, FLOAT) -> FLOAT),
    Abs,
    Min,
    Max,
    ToInt,
    ToFloat,
    ToHex,
    Blob,
}

/// The functions that look at an array, a blob or a text.
#[derive(Clone, Copy)]
pub enum Query {
    Len,
    IsEmpty,
    Contains,
    Extract,
    SubString,
}

/// The functions that change an array or a blob.
#[derive(Clone, Copy)]
pub enum Change {
    Push,
    Pop,
    Shift,
    Clear,
}

/// A call of a function that needs the element, such as `send`.
pub struct ElementCall {
    pub service: Service,
    /// The index of the port, timer or failure mode that the first argument names, if that is a
    /// constant.
    pub named: Option<usize>,
    pub arguments: Vec<Operand>,
    pub position: Position,
}

/// The functions that need the element.
#[derive(Clone, Copy)]
pub enum Service {
    Send,
    Read,
    Write,
    SetTimer,
    RepeatTimer,
    CancelTimer,
    Failed,
    Random,
    Now,
}

/// A call of a compiled function.
pub struct ScriptCall {
    pub function: Arc<Function>,
    /// Each argument, and any receiver, that is copied or moved into a slot of the function.
    pub passed: Vec<Transfer>,
    /// The arguments that are moved into their slots, and moved back afterwards. That spares the
    /// copy of an array.
    pub lent: Vec<Transfer>,
    pub position: Position,
}

pub struct Transfer {
    pub from: Operand,
    pub to: Slot,
}

/// The cases of a `switch` that are single values.
pub struct Cases {
    /// Rhai's syntax tree keeps only the hash of each case's value.
    pub by_hash: HashMap<u64, Label>,
    /// Where each of the first integers from 0 leads, which spares hashing them.
    pub by_small_integer: Vec<Label>,
    pub otherwise: Label,
}

pub struct Bounds {
    pub start: Slot,
    pub end: Slot,
    pub includes_end: bool,
}

/// The slots that hold the state of a `for` loop.
#[derive(Clone, Copy)]
pub struct Iteration {
    /// The array, or the integer before which a range ends. It is `()` if one of Rhai's
    /// iterators gives the items.
    pub source: Slot,
    /// The next index or integer.
    pub cursor: Slot,
}

/// A piece of the syntax tree, in which variables stand for the operands of an instruction.
pub struct Fragment {
    pub expression: Expr,
    pub bindings: Vec<Binding>,
    /// An index into [`Program::environments`].
    pub environment: usize,
    /// The fragment's operations that the compiled code has counted already.
    pub counted: u64,
    /// The record of the script's function that the fragment makes Rhai run, if there is one.
    pub interpreted: Option<Arc<InterpretedFunction>>,
}

/// A variable of a fragment.
pub struct Binding {
    pub name: ImmutableString,
    pub operand: Operand,
    /// The fragment works on the slot's own value, and may change it. Otherwise it gets a copy.
    pub is_lent: bool,
}
