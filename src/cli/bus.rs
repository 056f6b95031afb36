//! `flatsat bus dump`: lists the 1553 messages of a Chapter 10 recording.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use flatsat_mil1553::{Channel, Command};

use super::output;
use flatsat_base::refuse;
use flatsat_base::time::{Nanos, parse_duration};
use flatsat_base::{Error, Result};
use flatsat_formats::ch10::{HEADING, Item, JsonLine, Message, Reader};

/// Losses after these are only counted.
const MAX_WARNINGS: u64 = 20;

#[derive(clap::Subcommand)]
pub enum Action {
    /// List the MIL-STD-1553 messages of a recording, in file order
    Dump(Arguments),
}

#[derive(clap::Args)]
pub struct Arguments {
    /// An IRIG 106 Chapter 10 recording, or `-` for standard input
    file: PathBuf,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: Filter,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
struct Filter {
    /// Only these channels of the recorder
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    channel: Vec<u16>,
    /// Only this side of a redundant pair
    #[arg(long, value_name = "A|B", value_parser = side)]
    bus: Option<Channel>,
    /// Only commands to these terminals; 31 is a broadcast
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = clap::value_parser!(u8).range(..=31))]
    terminal: Vec<u8>,
    /// Only commands to these subaddresses; 0 and 31 are mode commands
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = clap::value_parser!(u8).range(..=31))]
    subaddress: Vec<u8>,
    /// Only messages with an error
    #[arg(long)]
    errors: bool,
    /// Only messages from this time on, counted from the recording's start, such as "1.5 s"
    #[arg(long, alias = "from", value_name = "TIME", value_parser = parse_duration)]
    begin: Option<Nanos>,
    /// Only messages before this time
    #[arg(long, alias = "to", value_name = "TIME", value_parser = parse_duration)]
    end: Option<Nanos>,
}

fn side(text: &str) -> Result<Channel> {
    match text {
        "A" | "a" => Ok(Channel::A),
        "B" | "b" => Ok(Channel::B),
        _ => refuse!("expected A or B"),
    }
}

impl Filter {
    fn passes(&self, message: &Message, time: i64) -> bool {
        fn allows<T: PartialEq>(chosen: &[T], value: T) -> bool {
            chosen.is_empty() || chosen.contains(&value)
        }
        let is_chosen = |command: Command| {
            allows(&self.terminal, command.terminal())
                && allows(&self.subaddress, command.subaddress())
        };
        allows(&self.channel, message.channel)
            && self.bus.is_none_or(|bus| bus == message.bus())
            && (self.terminal.is_empty() && self.subaddress.is_empty()
                || message.commands().any(is_chosen))
            && (!self.errors || message.errors().next().is_some())
            && self
                .begin
                .is_none_or(|from| i128::from(time) >= from.into())
            && self.end.is_none_or(|to| i128::from(time) < to.into())
    }
}

pub fn run(Action::Dump(arguments): &Action) -> Result<ExitCode> {
    if let (Some(from), Some(to)) = (arguments.filter.begin, arguments.filter.end)
        && from >= to
    {
        refuse!("--begin must be before --end");
    }
    let is_piped = arguments.file == Path::new("-");
    let name = if is_piped {
        "standard input".into()
    } else {
        arguments.file.display().to_string()
    };
    let listed = if is_piped {
        list(arguments, &name, io::stdin().lock())
    } else {
        File::open(&arguments.file)
            .map_err(Stop::Reading)
            .and_then(|file| list(arguments, &name, file))
    };
    match listed {
        Err(Stop::Reading(cause)) => Err(Error::new(format!("cannot read {name}: {cause}"))),
        Err(Stop::Writing(cause)) if cause.kind() != ErrorKind::BrokenPipe => {
            refuse!("cannot write the output: {cause}")
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

enum Stop {
    Reading(io::Error),
    Writing(io::Error),
}

fn list(arguments: &Arguments, name: &str, source: impl Read) -> Result<(), Stop> {
    let (mut reader, mut out) = (
        Reader::new(source),
        BufWriter::with_capacity(64 << 10, io::stdout().lock()),
    );
    let (mut heading, mut losses, mut bytes_lost) = (Some(HEADING), 0, 0);
    while let Some(item) = reader.read().map_err(Stop::Reading)? {
        let written = match item {
            Item::Message(message, time) if !arguments.filter.passes(&message, time) => Ok(()),
            Item::Message(message, _) if arguments.json => {
                serde_json::to_writer(&mut out, &JsonLine::from(&message))
                    .map_err(io::Error::from)
                    .and_then(|()| writeln!(out))
            }
            Item::Message(message, time) => heading
                .take()
                .map_or(Ok(()), |heading| writeln!(out, "{heading}"))
                .and_then(|()| writeln!(out, "{:14.7} {message}", time as f64 / 1e9)),
            Item::Loss(loss) => {
                (losses, bytes_lost) = (losses + 1, bytes_lost + loss.bytes);
                if losses > MAX_WARNINGS {
                    continue;
                }
                out.flush()
                    .map(|()| output::log(format_args!("warning: {name}: {loss}")))
            }
        };
        written.map_err(Stop::Writing)?;
    }
    out.flush().map_err(Stop::Writing)?;
    if losses > 1 {
        output::log(format_args!(
            "warning: {name}: {bytes_lost} bytes lost in all, in {losses} places"
        ));
    }
    Ok(())
}
