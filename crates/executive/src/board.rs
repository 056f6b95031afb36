//! A bare board for running one program: a processor and its RAM, as ordinary elements.

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_mil1750a::EXPANDED_SPACE;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::loading::store;
use super::symbols::Program;
use crate::simulation::Simulation;
use flatsat_base::time::MAX_TIME;
use flatsat_base::{Error, Result};
use flatsat_formats::image::{self, Cpu, Image, ImageOptions, Segment};
use flatsat_kernel::{ElementId, Goal, Machine, SWITCHED_ON, SpliceOptions, Value};

pub struct Board {
    cpu: Cpu,
    /// Creates `cpu` and `ram`, fit for an image.
    assemble: fn(&mut Machine, &Image) -> Result<ElementId>,
    /// The variable that holds the address of the first instruction.
    program_counter: &'static str,
    /// Each flag that says that the program has stopped, and the word for that.
    stops: &'static [(&'static str, &'static str)],
    /// The variables to report, if not all.
    registers: Option<&'static [&'static str]>,
    /// The variable that holds an unfinished line of console output.
    console_line: Option<&'static str>,
}

pub fn of(cpu: Cpu) -> &'static Board {
    if cpu == Cpu::Cdp1802 {
        &CDP1802
    } else {
        &MIL1750A
    }
}

const CDP1802: Board = Board {
    cpu: Cpu::Cdp1802,
    assemble: |machine, _| {
        computer(
            machine,
            "cdp1802",
            json!({}),
            json!({ "size": 1 << 16, "width": 8 }),
        )
    },
    program_counter: "cpu.r[0]",
    stops: &[("cpu.idle", "idle")],
    registers: None,
    console_line: None,
};

const MIL1750A: Board = Board {
    cpu: Cpu::Mil1750a,
    assemble: mil1750a,
    program_counter: "cpu.ic",
    stops: &[("cpu.breakpoint", "breakpoint"), ("cpu.asleep", "idle")],
    registers: Some(&["r", "ic", "sw", "pi", "mk", "ft", "cycles", "instructions"]),
    console_line: Some("cpu.console_line"),
};

/// How a program ended.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct End {
    pub stop: &'static str,
    pub instructions: i64,
    pub cycles: i64,
    pub registers: BTreeMap<String, Value>,
}

fn peek(machine: &Machine, path: &str) -> Result<Value> {
    Ok(machine.peek(machine.handle(path)?))
}

fn poke(machine: &mut Machine, path: &str, value: impl Into<Value>) -> Result<()> {
    machine.poke(machine.handle(path)?, value.into())
}

fn computer(machine: &mut Machine, kind: &str, cpu: Json, ram: Json) -> Result<ElementId> {
    let options = |json: Json| json.as_object().cloned().unwrap_or_default();
    let cpu = machine.create(kind, "cpu", options(cpu))?;
    machine.create("ram", "ram", options(ram))?;
    machine.splice("cpu.memory", "ram.bus", SpliceOptions::default())?;
    Ok(cpu)
}

/// It always has expanded memory, as a program may set up page registers by itself. Until one is changed, the
/// first 64K words are all that can be reached.
fn mil1750a(machine: &mut Machine, image: &Image) -> Result<ElementId> {
    let options = json!({ "expanded": true, "print_console": true });
    let cpu = computer(
        machine,
        "mil1750a",
        options,
        json!({ "size": EXPANDED_SPACE, "width": 16 }),
    )?;
    for register in &image.page_registers {
        let set = if register.operand {
            "operand"
        } else {
            "instruction"
        };
        poke(
            machine,
            &format!("cpu.{set}_pages[{}]", register.index),
            register.value,
        )?;
    }
    if image.start.is_some() {
        install_monitor(machine)?;
    }
    poke(machine, "cpu.sw", image.address_state.unwrap_or(0))?;
    Ok(cpu)
}

/// Puts in the reserved locations (4.5.7) what programs expect of a monitor, for the image to overwrite: breakpoints
/// to return to, and a handler that ignores the timers, which run from reset.
fn install_monitor(machine: &mut Machine) -> Result<()> {
    const BPT: u16 = 0xFFFF;
    const LINKAGE: u16 = 0x16;
    const SERVICE: u16 = LINKAGE + 3;
    const HANDLER: u16 = SERVICE + 3;
    let parts: [(u16, &[u16]); 5] = [
        (2, &[BPT; LINKAGE as usize - 2]),
        (SERVICE, &[0, 0, HANDLER]),
        (HANDLER, &[0x4800, 0x2002, 0x7D00, LINKAGE]), // XIO R0,ENBL; LST LINKAGE
        (0x2E, &[LINKAGE, SERVICE]),                   // Timer A's vector
        (0x32, &[LINKAGE, SERVICE]),                   // Timer B's vector
    ];
    store(
        machine,
        "ram",
        &parts.map(|(address, words)| Segment {
            address: address.into(),
            units: words.into(),
        }),
    )
}

impl Board {
    /// Builds it with the image of a file in its RAM, and that program's symbols known.
    pub fn load(&self, simulation: &mut Simulation, file: &Path) -> Result<()> {
        let image = image::read(
            file,
            &ImageOptions {
                cpu: self.cpu,
                ..ImageOptions::default()
            },
        )?;
        let craft = &mut simulation.craft;
        image
            .warnings
            .iter()
            .for_each(|warning| simulation.console.warn(warning));
        self.build(&mut craft.machine, &image)
            .map_err(|error| error.about(file.display()))?;
        let (ram, segments) = (craft.machine.element("ram")?, image.window(0, 0, u32::MAX));
        craft.add_program(Program::new(ram, file, &image, &segments, &segments));
        Ok(())
    }

    /// Runs `image` until it stops or has run `most` instructions.
    pub fn run(&self, simulation: &mut Simulation, image: &Image, most: u64) -> Result<End> {
        let cpu = self.build(&mut simulation.craft.machine, image)?;
        if most > 0 {
            simulation.run(
                MAX_TIME,
                Some((
                    cpu,
                    Goal {
                        instructions: most,
                        or_wait: true,
                    },
                )),
            )?;
        }
        let machine = &simulation.craft.machine;
        let line = self
            .console_line
            .map(|path| peek(machine, path))
            .transpose()?;
        if let Some(line) = line
            .map(|line| line.to_string())
            .filter(|line| !line.is_empty())
        {
            simulation.console.print(&line);
        }
        if simulation.console.is_interrupted() {
            return Err(Error::finding("interrupted"));
        }
        let names = machine.elements()[cpu]
            .variables()
            .iter()
            .map(|variable| variable.name.as_str());
        let names = names.filter(|name| {
            *name != SWITCHED_ON && self.registers.is_none_or(|shown| shown.contains(name))
        });
        let named = |name: &str| Ok((name.into(), peek(machine, &format!("cpu.{name}"))?));
        Ok(End {
            stop: self.stop(machine)?,
            instructions: peek(machine, "cpu.instructions")?.integer(),
            cycles: peek(machine, "cpu.cycles")?.integer(),
            registers: names.map(named).collect::<Result<_>>()?,
        })
    }

    fn build(&self, machine: &mut Machine, image: &Image) -> Result<ElementId> {
        let cpu = (self.assemble)(machine, image)?;
        store(machine, "ram", &image.segments)?;
        if let Some(start) = image.start {
            poke(machine, self.program_counter, start)
                .map_err(|error| error.about("the start address"))?;
        }
        Ok(cpu)
    }

    fn stop(&self, machine: &Machine) -> Result<&'static str> {
        for (flag, word) in self.stops {
            if peek(machine, flag)?.integer() != 0 {
                return Ok(word);
            }
        }
        Ok("limit")
    }
}
