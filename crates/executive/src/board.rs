//! Runs one program on a bare board: a processor called `cpu` and a RAM called `ram`.
//!
//! Both are ordinary elements, like those of a spacecraft, but no script creates them. The
//! processor's [`Architecture`] describes the board.

use std::collections::BTreeMap;
use std::path::Path;

use flatsat_base::time::MAX_TIME;
use flatsat_base::{Error, Result, refuse};
use flatsat_cpu_common::{Architecture, Board};
use flatsat_formats::image::{self, Image, ImageOptions, Segment};
use flatsat_kernel::{ElementId, Goal, Machine, PortType, SWITCHED_ON, SpliceOptions, Value};
use serde::Serialize;
use serde_json::Map;

use crate::loading::store;
use crate::simulation::Simulation;
use crate::symbols::{Program, pages_of};

/// How a program ended.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct End {
    /// Why it ended: `idle`, `breakpoint`, or `limit` if it ran all the instructions allowed.
    pub stop: &'static str,
    /// The instructions that it ran.
    pub instructions: i64,
    /// The cycles that it ran.
    pub cycles: i64,
    /// The processor's registers, by name.
    pub registers: BTreeMap<String, Value>,
}

/// Builds the board, loads a file into its RAM, and makes the file's symbols known to the debugger.
pub fn load(simulation: &mut Simulation, file: &Path, options: &ImageOptions) -> Result<()> {
    let image = image::read(file, options)?;
    for warning in &image.warnings {
        simulation.console.warn(warning);
    }
    let craft = &mut simulation.craft;
    let board = options.architecture.board();
    build(&mut craft.machine, options.architecture, &board, &image)
        .map_err(|error| error.about(file.display()))?;
    let ram = craft.machine.element("ram")?;
    let in_ram = relative_to_ram(&board, &image.segments)?;
    let mut program = Program::new(ram, file, &image, &image.segments, &in_ram);
    program.movable_labels = Some(image.labels.clone());
    program.pages = pages_of(&image, options.architecture);
    craft.add_program(program);
    Ok(())
}

/// Builds the board, and runs an image until it stops or has run `max_instructions`.
pub fn run(
    simulation: &mut Simulation,
    architecture: &dyn Architecture,
    image: &Image,
    max_instructions: u64,
) -> Result<End> {
    let board = architecture.board();
    let cpu = build(&mut simulation.craft.machine, architecture, &board, image)?;
    if max_instructions > 0 {
        let goal = Goal {
            instructions: max_instructions,
            // The run also ends if the processor stops to wait.
            or_wait: true,
        };
        simulation.run(MAX_TIME, Some((cpu, goal)))?;
    }
    let machine = &simulation.craft.machine;
    // A processor with a console prints whole lines. Print what is left after the last one.
    if let Some(variable) = board.console_line {
        let unfinished_line = peek_register(machine, variable)?.to_string();
        if !unfinished_line.is_empty() {
            simulation.console.print(&unfinished_line);
        }
    }
    if simulation.console.is_interrupted() {
        return Err(Error::finding("interrupted"));
    }
    Ok(End {
        stop: stop_reason(machine, &board)?,
        instructions: peek_register(machine, "instructions")?.integer(),
        cycles: peek_register(machine, "cycles")?.integer(),
        registers: reported_registers(machine, cpu, &board)?,
    })
}

/// Creates the board, loads an image into it, and returns the processor's element.
fn build(
    machine: &mut Machine,
    architecture: &dyn Architecture,
    board: &Board,
    image: &Image,
) -> Result<ElementId> {
    let cpu = create_elements(machine, architecture, board)?;
    for setting in &image.registers {
        poke_register(machine, &setting.register, setting.value)?;
    }
    // An image with a start address also gets the board's resident monitor, a small built-in
    // program. That is stored first, so the image can overwrite it.
    if image.start.is_some() {
        store(
            machine,
            "ram",
            &relative_to_ram(board, &board.resident_monitor)?,
        )?;
    }
    store(machine, "ram", &relative_to_ram(board, &image.segments)?)?;
    if let Some(start) = image.start {
        poke_register(machine, board.start_register, start)
            .map_err(|error| error.about("the start address"))?;
    }
    Ok(cpu)
}

fn create_elements(
    machine: &mut Machine,
    architecture: &dyn Architecture,
    board: &Board,
) -> Result<ElementId> {
    let mut cpu_options = Map::new();
    for &option in board.enabled_options {
        cpu_options.insert(option.into(), true.into());
    }
    let cpu = machine.create(architecture.name(), "cpu", cpu_options)?;

    let declaration = &machine.elements()[cpu];
    let memory_port = declaration
        .memory_port()
        .map(|port| &declaration.ports()[port]);
    let Some((port, &PortType::Address { width })) = memory_port.map(|port| (port, &port.carries))
    else {
        refuse!("a {} is not a processor", architecture.name());
    };
    let port_path = format!("cpu.{}", port.name);

    let mut ram_options = Map::new();
    ram_options.insert("size".into(), board.ram_size.into());
    ram_options.insert("width".into(), width.into());
    machine.create("ram", "ram", ram_options)?;
    let mut splice_options = SpliceOptions::default();
    if board.ram_address != 0 {
        splice_options.at = Some(board.ram_address);
    }
    machine.splice(&port_path, "ram.bus", splice_options)?;
    Ok(cpu)
}

/// Turns the processor's addresses into the RAM's own.
fn relative_to_ram(board: &Board, segments: &[Segment]) -> Result<Vec<Segment>> {
    let mut moved = segments.to_vec();
    for segment in &mut moved {
        let Some(address) = segment.address.checked_sub(board.ram_address) else {
            refuse!(
                "it starts at 0x{:X}, and `ram` starts at 0x{:X}",
                segment.address,
                board.ram_address
            );
        };
        segment.address = address;
    }
    Ok(moved)
}

fn stop_reason(machine: &Machine, board: &Board) -> Result<&'static str> {
    for stop in board.stop_flags {
        if peek_register(machine, stop.flag)?.integer() != 0 {
            return Ok(stop.reason);
        }
    }
    Ok("limit")
}

fn reported_registers(
    machine: &Machine,
    cpu: ElementId,
    board: &Board,
) -> Result<BTreeMap<String, Value>> {
    let mut registers = BTreeMap::new();
    for variable in machine.elements()[cpu].variables() {
        let name = variable.name.as_str();
        let is_reported = match board.reported_registers {
            Some(reported) => reported.contains(&name),
            None => name != SWITCHED_ON,
        };
        if is_reported {
            registers.insert(name.into(), peek_register(machine, name)?);
        }
    }
    Ok(registers)
}

fn peek_register(machine: &Machine, name: &str) -> Result<Value> {
    Ok(machine.peek(machine.handle(&format!("cpu.{name}"))?))
}

fn poke_register(machine: &mut Machine, name: &str, value: u32) -> Result<()> {
    machine.poke(machine.handle(&format!("cpu.{name}"))?, value.into())
}
