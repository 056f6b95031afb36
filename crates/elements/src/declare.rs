//! Short forms of the declarations that many kinds of element make.

use flatsat_kernel::{Element, ValueType, Variable};

/// The help of the option `width`, which a device has if it can serve an 8-bit or a 16-bit
/// processor.
pub const WIDTH_HELP: &str = "The number of bits in a register: 8 or 16";

/// A variable that counts something, and can only be read.
pub fn counter<E: Element>(name: &str, help: &str, count: fn(&E) -> u64) -> Variable {
    Variable::new(name, ValueType::Integer, help, move |element: &E, _| {
        count(element)
    })
}

/// A variable that is 0 or 1.
pub fn flag<E: Element>(name: &str, help: &str, is_set: fn(&E) -> bool) -> Variable {
    Variable::new(name, ValueType::FLAG, help, move |element: &E, _| {
        is_set(element)
    })
}
