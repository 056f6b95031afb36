//! The 1750A's state, as scripts and monitors see it.

use flatsat_mil1750a::{Activity, Model};

use super::Processor;
use super::pins::Transcript;
use flatsat_kernel::{Value, ValueType, Variable};

const WORD: ValueType = ValueType::Unsigned { bits: 16 };

/// Lets a variable be poked. An idle loop may depend on it, and so is fetched again.
fn writable(
    variable: Variable,
    set: impl Fn(&mut Processor, usize, u16) + Send + Sync + 'static,
) -> Variable {
    variable.writable(move |p: &mut Processor, at, value| {
        if let Activity::Idle(_) = p.cpu.activity {
            p.resume(at.now);
        }
        set(p, at.index, value.integer() as u16);
    })
}

macro_rules! word {
    ($name:literal, $help:literal, $($field:ident).+) => {{
        let variable = Variable::new($name, WORD, $help, |p: &Processor, _| p.cpu.$($field).+);
        writable(variable, |p, _, value| p.cpu.$($field).+ = value)
    }};
}

macro_rules! flag {
    ($name:literal, $help:literal, $($field:ident).+) => {{
        let variable = Variable::new($name, ValueType::FLAG, $help, |p: &Processor, _| p.cpu.$($field).+);
        writable(variable, |p, _, value| p.cpu.$($field).+ = value != 0)
    }};
}

/// An array that the memory map holds in rows.
macro_rules! table {
    ($field:ident, $length:expr, $help:literal) => {{
        let variable = Variable::new(stringify!($field), WORD, $help, |p: &Processor, at| {
            p.cpu.map.$field.as_flattened()[at.index]
        });
        writable(variable.array($length), |p, index, value| {
            p.cpu.map.$field.as_flattened_mut()[index] = value
        })
    }};
}

pub fn variables(model: &Model) -> Vec<Variable> {
    let registers = Variable::new("r", WORD, "The general registers", |p: &Processor, at| {
        p.cpu.r[at.index]
    })
    .array(16);
    let mut variables = vec![
        writable(registers, |p, index, value| p.cpu.r[index] = value),
        Variable::new(
            "ic",
            WORD,
            "The instruction counter; a poke also ends a breakpoint",
            |p: &Processor, _| p.cpu.ic,
        )
        .writable(|p: &mut Processor, at, value| {
            p.resume(at.now);
            p.cpu.ic = value.integer() as u16;
        }),
        word!("sw", "The status word", sw),
        word!("pi", "The pending interrupts", pi),
        word!("mk", "The interrupt mask", mk),
        word!("ft", "The fault register", ft),
        word!("mfsr", "The memory fault status register", map.fault_status),
        flag!(
            "interrupts_enabled",
            "Set by ENBL; cleared by DSBL and by an interrupt",
            interrupts_enabled
        ),
        word!("discretes_out", "What OD wrote", discretes_out),
        word!("discretes_in", "What RDI reads", discretes_in),
        flag!(
            "normal_power_up",
            "Set from a reset until RNS",
            normal_power_up
        ),
        flag!("dma_enabled", "Set from DMAE until DMAD", dma_enabled),
        Variable::new(
            "go",
            ValueType::FLAG,
            "The trigger-go counter has not run out",
            |p: &Processor, _| p.cpu.go,
        ),
        Variable::new(
            "levels",
            WORD,
            "The level inputs, laid out as `pi`",
            |p: &Processor, _| p.cpu.levels,
        ),
    ];
    variables.extend(
        ["timer_a", "timer_b"]
            .into_iter()
            .enumerate()
            .flat_map(|(n, name)| timer(n, name)),
    );
    variables.extend(memory_map(model));
    variables.extend(progress());
    variables
}

fn timer(n: usize, name: &str) -> [Variable; 2] {
    let running = move |p: &Processor, _| p.cpu.timers[n].is_running();
    [
        Variable::new(name, WORD, "The timer's count", move |p: &Processor, at| {
            p.cpu.timers[n].count(at.now)
        })
        .drifting()
        .writable(move |p: &mut Processor, at, value| {
            p.cpu.timers[n].set_count(value.integer() as u16, at.now)
        }),
        Variable::new(
            format!("{name}_running"),
            ValueType::FLAG,
            "The timer has not been halted",
            running,
        )
        .writable(move |p: &mut Processor, at, value| {
            p.cpu.timers[n].set_running(value.integer() != 0, at.now)
        }),
    ]
}

fn memory_map(model: &Model) -> Vec<Variable> {
    let (mut variables, pages) = (Vec::new(), 16 * u32::from(model.address_states));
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
        variables.push(table!(
            protect_ram,
            128,
            "The memory protect RAM, with a bit for each 1,024 words"
        ));
        variables.push(flag!(
            "protect_ram_enabled",
            "MPEN has been given",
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

fn progress() -> [Variable; 6] {
    let flag = |name, help, get: fn(&Processor) -> bool| {
        Variable::new(name, ValueType::FLAG, help, move |p, _| get(p))
    };
    [
        flag("idle", "In a branch to itself", |p| {
            matches!(p.cpu.activity, Activity::Idle(_))
        }),
        flag(
            "asleep",
            "Idle, and its own timers will not end that",
            |p| p.cpu.is_asleep(),
        ),
        flag("breakpoint", "Stopped at a BPT", |p| {
            p.cpu.activity == Activity::Breakpoint
        }),
        Variable::new(
            "console_line",
            ValueType::Text,
            "What `print_console` has yet to print",
            |p: &Processor, _| {
                Value::Text(
                    p.transcript
                        .as_ref()
                        .map(Transcript::text)
                        .unwrap_or_default()
                        .into(),
                )
            },
        ),
        Variable::new(
            "cycles",
            ValueType::Integer,
            "Clock periods run",
            |p: &Processor, at| p.counts_at(at.now).0,
        )
        .drifting(),
        Variable::new(
            "instructions",
            ValueType::Integer,
            "Instructions run",
            |p: &Processor, at| p.counts_at(at.now).1,
        )
        .drifting(),
    ]
}
