//! `flatsat exec`: runs one program on a bare board.
//!
//! The *board* is one processor with RAM, and no devices.

use std::path::PathBuf;
use std::process::ExitCode;

use flatsat_base::Result;
use flatsat_executive::Environment;
use flatsat_executive::board::{self, End};
use flatsat_formats::image::{self, Format};
use flatsat_kernel::Value;

use super::craft::RunOptions;
use super::output;
use super::terminal::Terminal;
use super::values::{image_options, number};

const REGISTERS_PER_ROW: usize = 8;

#[derive(clap::Args)]
pub struct Arguments {
    /// A load module, or assembly source
    pub image: PathBuf,
    /// The processor, such as cdp1802 or mil1750a [default: the one that the format or the source
    /// is for, or cdp1802]
    #[arg(long)]
    cpu: Option<String>,
    /// intel, riley, srec, tektronix, tld, xtc, coff, dump, raw or asm [default: by the file's name and
    /// contents]
    #[arg(long)]
    format: Option<Format>,
    /// Where to start [default: the image's own start, or 0]
    #[arg(long, value_name = "ADDRESS", value_parser = number)]
    start: Option<u32>,
    /// Stop after so many instructions; the exit status is still 0
    #[arg(long, value_name = "N", default_value_t = 2_000_000_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(..=1 << 62))]
    max_instructions: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub options: RunOptions,
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let path = &arguments.image;
    let options = image_options(
        &environment.kinds,
        arguments.cpu.as_deref(),
        path,
        arguments.format,
    )?;
    let mut image = image::read(path, &options)?;
    for warning in &image.warnings {
        output::warn(warning);
    }
    image.start = arguments.start.or(image.start);
    let terminal = if arguments.json {
        Terminal::for_log()
    } else {
        Terminal::for_script_output()
    };
    let mut simulation = arguments
        .options
        .simulation(environment.with_console(terminal.clone()));
    simulation.scripts.check_parameters()?;
    let end = board::run(
        &mut simulation,
        options.architecture,
        &image,
        arguments.max_instructions,
    )
    .map_err(|error| error.about(path.display()))?;
    terminal.finish()?;
    if arguments.json {
        output::print_json(&end)?;
    } else {
        output::print(&describe(&end))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// A heading with the counts, then rows of the general registers, and then the other registers.
fn describe(end: &End) -> String {
    let mut text = format!(
        "{} after {} instructions and {} cycles\n",
        end.stop, end.instructions, end.cycles
    );
    let mut single_registers = Vec::new();
    for (name, value) in &end.registers {
        match value {
            _ if name == "cycles" || name == "instructions" => {}
            Value::List(items) => text += &array_rows(name, items),
            _ => single_registers.push(format!("{name}={:X}", value.integer())),
        }
    }
    format!("{text}{}\n", single_registers.join("  "))
}

fn array_rows(name: &str, items: &[Value]) -> String {
    let mut cells = Vec::new();
    for (index, item) in items.iter().enumerate() {
        cells.push(format!("{name}{index:<2}={:04X}", item.integer()));
    }
    cells
        .chunks(REGISTERS_PER_ROW)
        .map(|row| row.join("  ") + "\n")
        .collect()
}
