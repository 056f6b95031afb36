//! A bare board for running one program: a processor and 64K of RAM, as ordinary elements.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Map, json};

use super::host::Host;
use super::loading::store;
use crate::formats::image::Image;
use crate::kernel::time::MAX_TIME;
use crate::kernel::{Goal, Machine, SpliceOptions, Value};
use crate::{Error, Result};

pub struct Board {
    kind: &'static str,
    width: u8,
    /// The variable that holds the address of the first instruction.
    program_counter: &'static str,
    /// The flag that says that the program has stopped, and the word for that.
    stopped: (&'static str, &'static str),
}

pub const CDP1802: Board =
    Board { kind: "cdp1802", width: 8, program_counter: "cpu.r[0]", stopped: ("cpu.idle", "idle") };

/// How a program ended.
#[derive(Serialize)]
pub struct End {
    pub stop: &'static str,
    pub instructions: i64,
    pub cycles: i64,
    pub registers: BTreeMap<String, Value>,
}

fn peek(machine: &Machine, path: &str) -> Result<Value> {
    Ok(machine.peek(machine.handle(path)?))
}

impl Board {
    /// Runs `image` until it stops or has run `most` instructions.
    pub fn run(&self, host: &Host, image: &Image, most: u64) -> Result<End> {
        let cpu = self.build(&mut host.world()?.machine, image)?;
        if most > 0 {
            host.run(MAX_TIME, Some((cpu, Goal { instructions: most, or_wait: true })))?;
        }
        if host.console.is_interrupted() {
            return Err(Error::finding("interrupted"));
        }
        let machine = &host.world()?.machine;
        let named = |name: &String| Ok((name.clone(), peek(machine, &format!("cpu.{name}"))?));
        Ok(End {
            stop: if peek(machine, self.stopped.0)?.integer() != 0 { self.stopped.1 } else { "limit" },
            instructions: peek(machine, "cpu.instructions")?.integer(),
            cycles: peek(machine, "cpu.cycles")?.integer(),
            registers: machine.elements()[cpu]
                .variables()
                .iter()
                .map(|variable| named(&variable.name))
                .collect::<Result<_>>()?,
        })
    }

    fn build(&self, machine: &mut Machine, image: &Image) -> Result<usize> {
        let cpu = machine.create(self.kind, "cpu", Map::new())?;
        machine.create(
            "ram",
            "ram",
            Map::from_iter([("size".into(), json!(1 << 16)), ("width".into(), json!(self.width))]),
        )?;
        machine.splice("cpu.memory", "ram.bus", SpliceOptions::default())?;
        store(machine, "ram", &image.segments)?;
        if let Some(start) = image.start {
            machine
                .poke(machine.handle(self.program_counter)?, start.into())
                .map_err(|error| error.about("the start address"))?;
        }
        Ok(cpu)
    }
}
