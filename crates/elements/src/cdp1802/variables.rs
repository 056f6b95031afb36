//! The 1802's state, as scripts and monitors see it.
//!
//! The *core* is the field `cpu`, which has the registers. To *poke* a variable is to set it from
//! outside the craft. A *batch* is a run of instructions of which the kernel is not told one by one.
//! Each variable says what a batch does to it, so that batches can go on while it is watched.

use flatsat_cdp1802::register;
use flatsat_kernel::{ValueType, Variable};

use super::Cdp1802Element;
use super::control::Mode;

const WORD: ValueType = ValueType::Unsigned { bits: 16 };

/// A writable variable for a register of up to 8 bits, named as the core names its field.
macro_rules! register {
    ($field:ident, $bits:literal, $help:literal) => {
        Variable::new(
            stringify!($field),
            ValueType::Unsigned { bits: $bits },
            $help,
            |element: &Cdp1802Element, _| element.cpu.$field,
        )
        .writable(|element: &mut Cdp1802Element, _, value| {
            element.cpu.$field = value.integer() as u8;
        })
    };
}

/// A writable variable for a `bool` of the core, which may be an item of an array.
macro_rules! flag {
    ($name:expr, $field:ident $([$index:expr])?, $help:literal) => {
        Variable::new($name, ValueType::FLAG, $help, move |element: &Cdp1802Element, _| {
            element.cpu.$field$([$index])?
        })
        .writable(move |element: &mut Cdp1802Element, _, value| {
            element.cpu.$field$([$index])? = value.integer() != 0;
        })
    };
}

pub fn variables() -> Vec<Variable> {
    let mut variables = vec![
        Variable::new(
            "r",
            WORD,
            "The registers",
            |element: &Cdp1802Element, at| element.cpu.r[at.index],
        )
        .array(16)
        .register(register::R0)
        .writable(|element: &mut Cdp1802Element, at, value| {
            element.cpu.r[at.index] = value.integer() as u16;
        }),
        register!(d, 8, "The accumulator").register(register::D),
        flag!("df", df, "The carry flag").register(register::DF),
        register!(p, 4, "Which register is the program counter").register(register::P),
        register!(x, 4, "Which register is the data pointer").register(register::X),
        register!(t, 8, "X and P as an interrupt or MARK saved them").register(register::T),
        flag!("ie", ie, "Interrupts are enabled").register(register::IE),
        flag!("q", q, "The Q output").unchanged_in_batches(),
    ];
    for index in 0..4 {
        let name = format!("ef{}", index + 1);
        variables
            .push(flag!(name, ef[index], "An external flag; 1 is asserted").unchanged_in_batches());
    }
    variables.push(flag!("interrupt", interrupt, "The interrupt line").unchanged_in_batches());
    variables.extend(progress());
    variables
}

/// The variables that show how far the program has got. None can be poked.
fn progress() -> [Variable; 5] {
    [
        Variable::new(
            "pc",
            WORD,
            "The program counter, which is the register that P selects",
            |element: &Cdp1802Element, _| element.cpu.pc(),
        )
        .register(register::PC),
        Variable::new(
            "idle",
            ValueType::FLAG,
            "The processor is waiting in an IDL instruction",
            |element: &Cdp1802Element, _| element.cpu.idle,
        )
        .unchanged_in_batches(),
        Variable::new(
            "cycles",
            ValueType::Integer,
            "The number of machine cycles so far, not counting the initialisation cycle after a \
             reset",
            |element: &Cdp1802Element, at| element.cycles_at(at.now),
        )
        // The count also rises between events, while the processor waits.
        .drifting(),
        Variable::new(
            "instructions",
            ValueType::Integer,
            "The number of instructions that have run",
            |element: &Cdp1802Element, _| element.cpu.instructions,
        ),
        Variable::new(
            "mode",
            ValueType::Choice(Mode::NAMES),
            "The control mode, which the inputs `clear` and `wait` choose",
            |element: &Cdp1802Element, _| Mode::NAMES[element.control.mode as usize],
        )
        .unchanged_in_batches(),
    ]
}
