//! `flatsat bus dump`: lists the 1553 messages of a Chapter 10 recording.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::output;
use flatsat_base::refuse;
use flatsat_base::time::{Nanos, SECOND, parse_duration};
use flatsat_base::{Error, Result};
use flatsat_formats::ch10::{Channel, HEADING, Item, JsonLine, Message, Reader};

/// Only this many damaged parts of a recording get a warning each. The rest are counted.
const MAX_WARNINGS: u64 = 20;

const OUTPUT_BUFFER_BYTES: usize = 64 << 10;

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
    #[arg(long, value_name = "A|B", value_parser = parse_side)]
    bus: Option<Channel>,
    /// Only commands to these terminals; 31 is a broadcast
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = clap::value_parser!(u8).range(..=31))]
    terminal: Vec<u8>,
    /// Only commands to these subaddresses; 0 and 31 are mode commands. With --terminal, one command must match both
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = clap::value_parser!(u8).range(..=31))]
    subaddress: Vec<u8>,
    /// Only messages with an error
    #[arg(long)]
    errors: bool,
    /// Only messages from this time on, counted from the recording's start, such as "1.5 s"
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    begin: Option<Nanos>,
    /// Only messages before this time
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    end: Option<Nanos>,
}

fn parse_side(text: &str) -> Result<Channel> {
    match text {
        "A" | "a" => Ok(Channel::A),
        "B" | "b" => Ok(Channel::B),
        _ => refuse!("expected A or B"),
    }
}

impl Filter {
    /// Whether a message is to be listed. `time` is in nanoseconds from the recording's start.
    fn passes(&self, message: &Message, time: i64) -> bool {
        let is_right_side = self.bus.is_none_or(|side| side == message.bus());
        let has_error = message.errors().next().is_some();
        allows(&self.channel, message.channel)
            && is_right_side
            && self.passes_commands(message)
            && (has_error || !self.errors)
            && self.passes_time(time)
    }

    /// A transfer between terminals has two commands, and either may match.
    fn passes_commands(&self, message: &Message) -> bool {
        if self.terminal.is_empty() && self.subaddress.is_empty() {
            return true;
        }
        message.commands().any(|command| {
            allows(&self.terminal, command.terminal())
                && allows(&self.subaddress, command.subaddress())
        })
    }

    fn passes_time(&self, time: i64) -> bool {
        let time = i128::from(time);
        self.begin.is_none_or(|begin| time >= begin.into())
            && self.end.is_none_or(|end| time < end.into())
    }
}

/// An option that was not given allows every value.
fn allows<T: PartialEq>(chosen: &[T], value: T) -> bool {
    chosen.is_empty() || chosen.contains(&value)
}

pub fn run(Action::Dump(arguments): &Action) -> Result<ExitCode> {
    if let (Some(begin), Some(end)) = (arguments.filter.begin, arguments.filter.end)
        && begin >= end
    {
        refuse!("--begin must be before --end");
    }
    if arguments.file == Path::new("-") {
        list_messages(arguments, "standard input", io::stdin().lock())?;
    } else {
        let name = arguments.file.display().to_string();
        let file = File::open(&arguments.file).map_err(|cause| cannot_read(&name, &cause))?;
        list_messages(arguments, &name, file)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn cannot_read(name: &str, cause: &io::Error) -> Error {
    Error::new(format!("cannot read {name}: {cause}"))
}

/// Lists the messages of `recording` as they are read. `name` is the recording's, for warnings.
fn list_messages(arguments: &Arguments, name: &str, recording: impl Read) -> Result<()> {
    let mut items = Reader::new(recording);
    let mut listing = Listing {
        stdout: BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout().lock()),
        as_json: arguments.json,
        has_heading: false,
    };
    let mut losses = 0;
    let mut bytes_lost = 0;
    while let Some(item) = items.read().map_err(|cause| cannot_read(name, &cause))? {
        match item {
            Item::Message(message, time) => {
                if arguments.filter.passes(&message, time) {
                    // `written` turns a failed write into an error, unless it failed because the
                    // pipe on standard output has been closed.
                    output::written(listing.write(&message, time))?;
                }
            }
            Item::Loss(loss) => {
                losses += 1;
                bytes_lost += loss.bytes;
                if losses <= MAX_WARNINGS {
                    // The warning must follow the messages that came before the loss.
                    output::written(listing.stdout.flush())?;
                    output::warn(format_args!("{name}: {loss}"));
                }
            }
        }
        if output::reader_has_gone() {
            return Ok(());
        }
    }
    output::written(listing.stdout.flush())?;
    if losses > 1 {
        output::warn(format_args!(
            "{name}: {bytes_lost} bytes lost in all, in {losses} places"
        ));
    }
    Ok(())
}

/// The list of messages on standard output.
struct Listing {
    stdout: BufWriter<io::StdoutLock<'static>>,
    as_json: bool,
    /// The table's heading is written with its first row, so that an empty list has none.
    has_heading: bool,
}

impl Listing {
    fn write(&mut self, message: &Message, time: i64) -> io::Result<()> {
        if self.as_json {
            serde_json::to_writer(&mut self.stdout, &JsonLine::from(message))?;
            return writeln!(self.stdout);
        }
        if !self.has_heading {
            writeln!(self.stdout, "{HEADING}")?;
            self.has_heading = true;
        }
        let seconds = time as f64 / SECOND as f64;
        writeln!(self.stdout, "{seconds:14.7} {message}")
    }
}
