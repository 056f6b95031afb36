//! From a craft's options to the model of a 1750A.

use std::collections::BTreeMap;

use flatsat_mil1750a::{LOGICAL_SPACE, Model, Timing};
use serde_json::{Value as Json, json};

use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_kernel::{Kind, Options};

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
        &format!("The table of instruction times: {tables}; uniform is 10 cycles each"),
    )
    .option(
        "times",
        json!({}),
        "Changes to the table, by mnemonic: cycles, or [cycles, extra]",
    )
    .option(
        "expanded",
        false,
        "It has page registers, and addresses 1M words",
    )
    .option(
        "address_states",
        16,
        "Groups of page registers, if it is expanded",
    )
    .option(
        "block_protect",
        false,
        "It has the memory protect RAM, and refuses all writes until MPEN",
    )
    .option(
        "startup_rom",
        0,
        "Words from address 0 that are read from the port `startup_rom` until DSUR",
    )
    .option(
        "go_timeout",
        (),
        "How long GO keeps the `go` line high; by default, for ever",
    )
    .option(
        "maintenance_console",
        true,
        "BPT stops the processor; otherwise it does nothing",
    )
    .option("print_console", false, "Print what CO writes, line by line")
}

pub fn model(options: &Options) -> Result<Model> {
    let address_states = options.integer("address_states", 1..=16)?;
    Ok(Model {
        timing: timing(options)?,
        address_states: if options.get("expanded")? {
            address_states
        } else {
            0
        },
        block_protect: options.get("block_protect")?,
        startup_rom: options.integer("startup_rom", 0..=LOGICAL_SPACE as u32)?,
        go_timeout: options
            .has("go_timeout")
            .then(|| options.duration("go_timeout").map(|time| time.max(1)))
            .transpose()?,
        maintenance_console: options.get("maintenance_console")?,
    })
}

fn timing(options: &Options) -> Result<Timing> {
    let name: String = options.get("timing")?;
    let mut timing = Timing::named(&name)
        .ok_or_else(|| Error::unknown("timing table", &name, Timing::names()))?;
    for (mnemonic, times) in options.get::<BTreeMap<String, Json>>("times")? {
        let cycles = |number: &Json| {
            number
                .as_u64()
                .and_then(|number| u16::try_from(number).ok())
        };
        let figures = match times.as_array().map(Vec::as_slice) {
            Some([base, extra]) => cycles(base).zip(cycles(extra).map(Some)),
            _ => cycles(&times).zip(Some(None)),
        };
        let Some((base @ 1.., extra)) = figures else {
            refuse!(
                "the time of `{mnemonic}` must be from 1 to 65535 cycles, or [cycles, extra], not {times}"
            );
        };
        timing
            .set(&mnemonic, base, extra)
            .ok_or_else(|| Error::unknown("mnemonic", &mnemonic, Timing::mnemonics()))?;
    }
    Ok(timing)
}
