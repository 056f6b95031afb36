//! `flatsat serve`: flies a craft live, with packet links for a ground system.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc;

use super::craft::{RunOptions, Terminal};
use super::output;
use super::subject::FlightOptions;
use crate::error::refuse;
use crate::formats::text::printable_lines;
use crate::ground::links::{Addresses, Links};
use crate::ground::live::{Live, parse_rate};
use crate::validate::report::Verdict;
use crate::validate::{Keeping, MAX_FLIGHT, prepare};
use crate::{Error, Result, debug, files};

const USUAL_PORT: u16 = 10_010;

#[derive(clap::Args)]
#[command(after_help = "While it runs, type `pause`, `resume`, `rate N`, `status` or `quit`.")]
pub struct Arguments {
    /// A built-in craft such as `galileo`, a script, or a folder with a craft.rhai
    craft: PathBuf,
    /// Sequences to fly meanwhile
    sequences: Vec<PathBuf>,
    /// Where to listen for peers that take telemetry and send commands [default, with no other link: 10010]
    #[arg(long, value_name = "[IP:]PORT", value_parser = address)]
    tcp: Option<SocketAddr>,
    /// Where to send each packet of telemetry as a datagram
    #[arg(long, value_name = "[IP:]PORT", value_parser = address)]
    udp_telemetry: Vec<SocketAddr>,
    /// Where to listen for datagrams of commands
    #[arg(long, value_name = "[IP:]PORT", value_parser = address)]
    udp_commands: Option<SocketAddr>,
    /// Allow addresses other than loopback. Whoever can reach them can command the craft
    #[arg(long)]
    public: bool,
    /// Seconds of flight in a second, or `max`
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_rate)]
    rate: f64,
    /// Wait at time zero for `resume`
    #[arg(long)]
    paused: bool,
    /// Also write the space packets that the craft sends
    #[arg(long, value_name = "FILE")]
    telemetry: Option<PathBuf>,
    /// Also write the log of uplinks and other inputs, which `replay` repeats
    #[arg(long, value_name = "FILE")]
    save_inputs: Option<PathBuf>,
    /// Print the report at the end as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flight: FlightOptions,
    #[command(flatten)]
    pub options: RunOptions,
}

fn address(text: &str) -> Result<SocketAddr> {
    let on_loopback = |_| text.trim_start_matches("localhost:").parse().map(|port| (Ipv4Addr::LOCALHOST, port).into());
    text.parse().or_else(on_loopback).map_err(|_| Error::new("expected a port, or an IP address and a port"))
}

impl Arguments {
    fn addresses(&self) -> Result<Addresses> {
        let mut all = self.tcp.iter().chain(&self.udp_telemetry).chain(&self.udp_commands).peekable();
        let usual = all.peek().is_none().then(|| (Ipv4Addr::LOCALHOST, USUAL_PORT).into());
        if let Some(address) = all.find(|address| !address.ip().is_loopback() && !self.public) {
            refuse!("{address} is not on loopback: add --public to allow that");
        }
        Ok(Addresses {
            tcp: self.tcp.or(usual),
            udp_telemetry: self.udp_telemetry.clone(),
            udp_commands: self.udp_commands,
        })
    }
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { craft, sequences, flight, options, telemetry, save_inputs, .. } = arguments;
    let (addresses, mut request) = (arguments.addresses()?, flight.request(craft, sequences, options)?);
    request.duration.get_or_insert(MAX_FLIGHT);
    let inputs =
        [&request.sequences[..], &request.extra_scripts, std::slice::from_ref(&request.craft), request.from.as_slice()];
    files::check_results(
        [telemetry, save_inputs, &options.record].into_iter().filter_map(Option::as_deref),
        &inputs.concat(),
    )?;
    let validation = prepare(&request, Terminal::new(false), debug::register)?;
    flight.set_log_levels(&validation.executive)?;
    telemetry.iter().try_for_each(|file| validation.save_telemetry(file))?;

    let (links, (sender, orders)) = (Links::open(&addresses)?, mpsc::sync_channel(16));
    links.describe().into_iter().for_each(output::log);
    std::thread::spawn(move || std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let mut live = Live::new(&validation, links, orders, arguments.rate, arguments.paused)?;
    let mut report = validation.fly(&Keeping { inputs: save_inputs.clone(), ..Keeping::default() }, &mut live)?;
    live.flush();

    report.craft = craft.display().to_string();
    if arguments.json { output::print_json(&report) } else { output::print(&printable_lines(&report.to_string())) }?;
    Ok(if report.verdict == Verdict::Fail { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
