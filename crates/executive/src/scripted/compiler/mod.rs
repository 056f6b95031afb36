//! Compiles the functions of scripted elements, so that Rhai need not walk their syntax trees.
//!
//! A *scripted element* is a part of the craft whose behaviour a Rhai script defines. Its functions
//! keep their state in the map `this`. The [`Compiler`] turns those functions, and all that they
//! call, into instructions that work on numbered *slots*. Each field of `this`, local variable,
//! constant and intermediate result has a slot, so that no name is looked up at run time.
//!
//! Rhai's own evaluator is the reference, and is used in two ways:
//!
//! - An instruction handles only the common types of its operands, and only if nothing goes wrong.
//!   In any other case Rhai evaluates the instruction's *fragment*, which is the piece of the
//!   syntax tree that it was made from. So rare functions, overflows and errors are Rhai's own.
//! - The compiler *declines* a function that has a construct for which there is no instruction,
//!   such as `try`. Rhai runs the whole of that function.
//!
//! The instructions that work only on numbers and flags also have a quicker form, their *shortcuts*.
//!
//! Compiled code counts operations as Rhai does, so that it meets Rhai's limit at the same point.

mod code;
mod lower;
mod run;
mod shortcuts;
#[cfg(test)]
mod tests;
mod this;
mod value;

pub(super) use self::code::{Entry, Program};
pub(super) use self::lower::Compiler;
pub(super) use self::shortcuts::Progress;
pub(super) use self::this::{FieldId, This};
pub(super) use self::value::SlotValue;
