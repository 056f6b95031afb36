//! The options of the kind `mil1750a`, and the core's [`Model`] that they describe.
//!
//! The model says which optional parts of MIL-STD-1750A the processor has, and how long its
//! instructions take. MPEN, DSUR, GO and CO are commands of its input/output instruction, XIO.

use std::collections::BTreeMap;

use flatsat_mil1750a::{LOGICAL_SPACE, Model, Timing};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use flatsat_base::{Error, Result, refuse};
use flatsat_kernel::{Kind, Options};

/// Adds the options to the kind.
pub fn declare(kind: Kind) -> Kind {
    let tables = Timing::names().collect::<Vec<_>>().join(", ");
    kind.option(
        "clock",
        "10 MHz",
        "The clock's frequency; a cycle is one period",
    )
    .option(
        "timing",
        "uniform",
        &format!(
            "The table of instruction times: {tables}. In uniform, every instruction takes 10 \
             cycles"
        ),
    )
    .option(
        "times",
        json!({}),
        "Changes to the table of instruction times, by mnemonic. Each is a number of cycles, or \
         [cycles, extra]",
    )
    .option(
        "expanded",
        false,
        "Whether the processor has page registers, with which it addresses 1M words",
    )
    .option(
        "address_states",
        16,
        "The number of address states of an expanded processor, each with its own page registers",
    )
    .option(
        "block_protect",
        false,
        "Whether the processor has the memory protect RAM. It then refuses all writes until the \
         command MPEN",
    )
    .option(
        "startup_rom",
        0,
        "The number of words, from address 0, that are read from the port `startup_rom` until the \
         command DSUR",
    )
    .option(
        "go_timeout",
        (),
        "How long the command GO keeps the line `go` high. By default the line never falls",
    )
    .option(
        "maintenance_console",
        true,
        "Whether BPT stops the processor. With no maintenance console, BPT does nothing",
    )
    .option(
        "print_console",
        false,
        "Whether to print, line by line, what the console output command CO writes",
    )
}

/// Reads the model from an element's options.
pub fn model(options: &Options) -> Result<Model> {
    let address_states = options.integer("address_states", 1..=16)?;
    let timing = timing(options)?;
    let is_expanded: bool = options.get("expanded")?;
    Ok(Model {
        timing,
        address_states: if is_expanded { address_states } else { 0 },
        block_protect: options.get("block_protect")?,
        startup_rom: options.integer("startup_rom", 0..=LOGICAL_SPACE as u32)?,
        go_timeout: if options.has("go_timeout") {
            // The time is at least 1 ns, or else the `go` line would fall in the instant in which
            // it rose.
            Some(options.duration("go_timeout")?.max(1))
        } else {
            None
        },
        maintenance_console: options.get("maintenance_console")?,
    })
}

fn timing(options: &Options) -> Result<Timing> {
    let name: String = options.get("timing")?;
    let mut timing = Timing::named(&name)
        .ok_or_else(|| Error::unknown("timing table", &name, Timing::names()))?;
    for (mnemonic, json) in options.get::<BTreeMap<String, Json>>("times")? {
        let (cycles, extra_cycles) = match InstructionTime::deserialize(&json) {
            Ok(InstructionTime::Plain(cycles)) => (cycles, None),
            Ok(InstructionTime::WithExtra([cycles, extra])) => (cycles, Some(extra)),
            // An entry of any other form is refused below, as a time of zero is.
            Err(_) => (0, None),
        };
        if cycles == 0 {
            refuse!(
                "the time of `{mnemonic}` must be from 1 to 65535 cycles, or [cycles, extra], \
                 not {json}"
            );
        }
        timing
            .set(&mnemonic, cycles, extra_cycles)
            .ok_or_else(|| Error::unknown("mnemonic", &mnemonic, Timing::mnemonics()))?;
    }
    Ok(timing)
}

/// An entry of the option `times`, in cycles.
#[derive(Deserialize)]
#[serde(untagged)]
enum InstructionTime {
    Plain(u16),
    /// A base time, and an extra time for each word moved, place shifted or branch taken.
    WithExtra([u16; 2]),
}
