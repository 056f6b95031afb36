//! `flatsat exec`: runs one program on a bare board.

use std::path::PathBuf;
use std::process::ExitCode;

use super::craft::RunOptions;
use super::output;
use super::terminal::Terminal;
use super::values::{Cpu, number};
use flatsat_base::Result;
use flatsat_executive::Environment;
use flatsat_executive::board::{self, End};
use flatsat_formats::image::{self, Format, ImageOptions};
use flatsat_kernel::Value;

#[derive(clap::Args)]
pub struct Arguments {
    /// A load module, or assembly source
    pub image: PathBuf,
    /// The processor
    #[arg(long, value_enum, default_value = "cdp1802")]
    cpu: Cpu,
    /// intel, riley, srec, tektronix, tld, xtc, coff, raw or asm [default: by the file's name and contents]
    #[arg(long)]
    format: Option<Format>,
    /// Where to start [default: the image's own start, or 0]
    #[arg(long, value_name = "ADDRESS", value_parser = number)]
    start: Option<u32>,
    /// Stop after so many instructions
    #[arg(long, value_name = "N", default_value_t = 2_000_000_000, value_parser = clap::value_parser!(u64).range(..=1 << 62))]
    max_instructions: u64,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub options: RunOptions,
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let mut image = image::read(
        &arguments.image,
        &ImageOptions {
            cpu: arguments.cpu,
            format: arguments.format,
            ..ImageOptions::default()
        },
    )?;
    image.warnings.iter().for_each(output::warn);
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
    let end = board::of(arguments.cpu)
        .run(&mut simulation, &image, arguments.max_instructions)
        .map_err(|error| error.about(arguments.image.display()))?;
    terminal.finish()?;
    if arguments.json {
        output::print_json(&end)
    } else {
        output::print(&describe(&end))
    }
    .map(|()| ExitCode::SUCCESS)
}

fn describe(
    End {
        stop,
        instructions,
        cycles,
        registers,
    }: &End,
) -> String {
    let (mut rows, mut others) = (String::new(), Vec::new());
    // The counts are in the heading, in decimal.
    for (name, value) in registers
        .iter()
        .filter(|(name, _)| !["cycles", "instructions"].contains(&name.as_str()))
    {
        let Value::List(items) = value else {
            others.push(format!("{name}={:X}", value.integer()));
            continue;
        };
        for (index, item) in items.iter().enumerate() {
            rows += &format!(
                "{name}{index:<2}={:04X}{}",
                item.integer(),
                if index % 8 == 7 { "\n" } else { "  " }
            );
        }
    }
    format!(
        "{stop} after {instructions} instructions and {cycles} cycles\n{rows}{}\n",
        others.join("  ")
    )
}
