//! The 1750A's state, as scripts and monitors see it.
//!
//! The *core* is the field `cpu`, which has the registers. To *poke* a variable is to set it from
//! outside the craft. An *idle loop* is a branch to itself, which the core does not keep running.
//! A *drifting* variable changes between the element's events, as a free-running counter does.
//! A *batch* is a run of instructions of which the kernel is not told one by one. Each variable says
//! what a batch does to it, so that batches can go on while it is watched.

use flatsat_mil1750a::{Activity, Model, register};

use super::Mil1750aElement;
use super::pins::ConsoleLine;
use flatsat_kernel::{Value, ValueType, Variable};

const WORD: ValueType = ValueType::Unsigned { bits: 16 };

/// Lets a variable be poked. An idle loop may depend on the variable, so a poke ends the loop, and
/// its instruction is fetched again.
fn writable(
    variable: Variable,
    set: impl Fn(&mut Mil1750aElement, usize, u16) + Send + Sync + 'static,
) -> Variable {
    variable.writable(move |element: &mut Mil1750aElement, at, value| {
        if let Activity::Idle(_) = element.cpu.activity {
            element.resume(at.now);
        }
        set(element, at.index, value.integer() as u16);
    })
}

/// A writable variable for a 16-bit field of the core.
macro_rules! word {
    ($name:literal, $help:literal, $($field:ident).+) => {{
        let get = |element: &Mil1750aElement, _| element.cpu.$($field).+;
        let variable = Variable::new($name, WORD, $help, get);
        writable(variable, |element, _, value| element.cpu.$($field).+ = value)
    }};
}

/// A writable variable for a `bool` field of the core.
macro_rules! flag {
    ($name:literal, $help:literal, $($field:ident).+) => {{
        let get = |element: &Mil1750aElement, _| element.cpu.$($field).+;
        let variable = Variable::new($name, ValueType::FLAG, $help, get);
        writable(variable, |element, _, value| element.cpu.$($field).+ = value != 0)
    }};
}

/// A writable array that shows a two-dimensional table of the core's memory map, row after row.
macro_rules! table {
    ($field:ident, $length:expr, $help:literal) => {{
        let variable = Variable::new(
            stringify!($field),
            WORD,
            $help,
            |element: &Mil1750aElement, at| element.cpu.map.$field.as_flattened()[at.index],
        );
        writable(variable.array($length), |element, index, value| {
            element.cpu.map.$field.as_flattened_mut()[index] = value
        })
    }};
}

pub fn variables(model: &Model) -> Vec<Variable> {
    let registers = Variable::new(
        "r",
        WORD,
        "The general registers",
        |element: &Mil1750aElement, at| element.cpu.r[at.index],
    )
    .array(16)
    .register(register::R0);
    let mut variables = vec![
        writable(registers, |element, index, value| {
            element.cpu.r[index] = value
        }),
        Variable::new(
            "ic",
            WORD,
            "The instruction counter. A poke also lets a processor go on that has stopped at a BPT",
            |element: &Mil1750aElement, _| element.cpu.ic,
        )
        .register(register::IC)
        .writable(|element: &mut Mil1750aElement, at, value| {
            element.resume(at.now);
            element.cpu.ic = value.integer() as u16;
        }),
        word!("sw", "The status word", sw).register(register::SW),
        word!("pi", "The pending interrupts", pi).register(register::PI),
    ];
    variables.extend(system_state().map(Variable::unchanged_in_batches));
    variables.extend(timer(0, "timer_a"));
    variables.extend(timer(1, "timer_b"));
    variables.extend(
        memory_map(model)
            .into_iter()
            .map(Variable::unchanged_in_batches),
    );
    variables.extend(progress());
    variables
}

/// The variables that only interrupts, faults, privileged instructions and inputs change.
fn system_state() -> [Variable; 10] {
    [
        word!("mk", "The interrupt mask", mk),
        word!("ft", "The fault register", ft),
        word!("mfsr", "The memory fault status register", map.fault_status),
        flag!(
            "interrupts_enabled",
            "Interrupts are enabled. ENBL enables them, and DSBL or an interrupt disables them",
            interrupts_enabled
        ),
        word!(
            "discretes_out",
            "The word that the output discretes command (OD) last wrote",
            discretes_out
        ),
        word!(
            "discretes_in",
            "The word that the read discrete input command (RDI) reads",
            discretes_in
        ),
        flag!(
            "normal_power_up",
            "Set from a reset until the command RNS",
            normal_power_up
        ),
        flag!(
            "dma_enabled",
            "Set from the command DMAE until the command DMAD",
            dma_enabled
        ),
        Variable::new(
            "go",
            ValueType::FLAG,
            "The trigger-go counter has not run out",
            |element: &Mil1750aElement, _| element.cpu.go,
        ),
        Variable::new(
            "levels",
            WORD,
            "The inputs `level0` to `level15`, each in the bit that its interrupt has in `pi`",
            |element: &Mil1750aElement, _| element.cpu.levels,
        ),
    ]
}

/// The variables of timer A or B, which are the core's timers 0 and 1.
fn timer(index: usize, name: &str) -> [Variable; 2] {
    let running = move |element: &Mil1750aElement, _| element.cpu.timers[index].is_running();
    [
        Variable::new(
            name,
            WORD,
            "The timer's count",
            move |element: &Mil1750aElement, at| element.cpu.timers[index].count(at.now),
        )
        .drifting()
        .writable(move |element: &mut Mil1750aElement, at, value| {
            element.cpu.timers[index].set_count(value.integer() as u16, at.now)
        }),
        Variable::new(
            format!("{name}_running"),
            ValueType::FLAG,
            "The timer has not been halted",
            running,
        )
        .unchanged_in_batches()
        .writable(move |element: &mut Mil1750aElement, at, value| {
            element.cpu.timers[index].set_running(value.integer() != 0, at.now)
        }),
    ]
}

/// The variables of whichever parts of the memory map the model has.
fn memory_map(model: &Model) -> Vec<Variable> {
    let mut variables = Vec::new();
    let pages_per_address_state = 16;
    let pages = pages_per_address_state * u32::from(model.address_states);
    if model.is_expanded() {
        variables.push(table!(
            instruction_pages,
            pages,
            "Page registers for fetches, at address state * 16 + page"
        ));
        variables.push(table!(
            operand_pages,
            pages,
            "Page registers for operands, at address state * 16 + page"
        ));
    }
    if model.block_protect {
        let protect_ram_words = 128;
        variables.push(table!(
            protect_ram,
            protect_ram_words,
            "The memory protect RAM, with a bit for each 1,024 words"
        ));
        variables.push(flag!(
            "protect_ram_enabled",
            "The command MPEN has enabled the memory protect RAM",
            map.protect_ram_enabled
        ));
    }
    if model.startup_rom != 0 {
        variables.push(flag!(
            "startup_rom_enabled",
            "The start-up ROM overlays memory",
            map.startup_rom_enabled
        ));
    }
    variables
}

/// The variables that show how far the program has got. None can be poked.
fn progress() -> [Variable; 6] {
    let flag = |name, help, get: fn(&Mil1750aElement) -> bool| {
        Variable::new(name, ValueType::FLAG, help, move |element, _| get(element))
            .unchanged_in_batches()
    };
    [
        flag(
            "idle",
            "The processor is idle, in an instruction that branches to itself",
            |element| matches!(element.cpu.activity, Activity::Idle(_)),
        ),
        flag(
            "asleep",
            "The processor is idle, and none of its own timers will wake it",
            |element| element.cpu.is_asleep(),
        ),
        flag(
            "breakpoint",
            "The processor has stopped at a BPT instruction",
            |element| element.cpu.activity == Activity::Breakpoint,
        ),
        Variable::new(
            "console_line",
            ValueType::Text,
            "The unfinished line of console output that `print_console` has yet to print",
            |element: &Mil1750aElement, _| {
                Value::Text(
                    element
                        .console_line
                        .as_ref()
                        .map(ConsoleLine::text)
                        .unwrap_or_default()
                        .into(),
                )
            },
        ),
        Variable::new(
            "cycles",
            ValueType::Integer,
            "The number of clock periods that the processor has run",
            |element: &Mil1750aElement, at| element.counts_at(at.now).cycles,
        )
        .drifting(),
        Variable::new(
            "instructions",
            ValueType::Integer,
            "The number of instructions that have run",
            |element: &Mil1750aElement, at| element.counts_at(at.now).instructions,
        )
        .drifting(),
    ]
}
