//! `flatsat serve`: flies a craft live, with a console for a browser and packet links for a ground
//! system.
//!
//! A *flight* is one run of the emulated spacecraft, the *craft*, under its flight rules. A craft
//! has a flight only if its script calls `mission`, which says how it takes commands. *Time zero*
//! is the instant at which the sequences start, after the craft's boot. An *order* is a line that
//! the operator types, such as `pause`.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, mpsc};

use flatsat_base::files::guard;
use flatsat_base::time::parse_time;
use flatsat_base::{Result, refuse};
use flatsat_executive::checkpoint::is_checkpoint;
use flatsat_executive::{Environment, Simulation};
use flatsat_ground::links::{Addresses, Links};
use flatsat_ground::live::{Frontend, Live};
use flatsat_ground::pace::{Pace, parse_rate};
use flatsat_ground::relay::Relay;
use flatsat_validate::report::Seconds;
use flatsat_validate::{BuiltCraft, FlightSpec, MAX_FLIGHT, end_flight};

use super::craft::RunOptions;
use super::flight_options::{FlightOptions, declare_inputs};
use super::output;
use super::subject::open_without_new_flight;
use super::terminal::{Terminal, clear_interrupt};

const DEFAULT_TCP_PORT: u16 = 10_010;

/// How many typed lines may wait to be obeyed.
const MAX_WAITING_ORDERS: usize = 16;

#[derive(clap::Args)]
#[command(after_help = "While it runs, type `pause`, `resume`, `rate N`, `status` or `quit`.")]
pub struct Arguments {
    /// A built-in craft such as `galileo`, a script, a folder with a craft.rhai, or a checkpoint
    craft: PathBuf,
    /// Sequences to fly meanwhile
    sequences: Vec<PathBuf>,
    /// Where to serve the console [default: any free port]
    #[arg(long, value_name = "[IP:]PORT", value_parser = parse_address)]
    console: Option<SocketAddr>,
    /// Serve no console, and keep none of the snapshots with which it goes back in time
    #[arg(long, conflicts_with = "console")]
    no_console: bool,
    /// Where to listen for peers that take telemetry and send commands; port 0 takes any free port
    /// [default, with no other link: 10010 if that is free]
    #[arg(long, value_name = "[IP:]PORT", value_parser = parse_address)]
    tcp: Option<SocketAddr>,
    /// Where to send each packet of telemetry as a datagram; may be repeated
    #[arg(long, value_name = "[IP:]PORT", value_parser = parse_address)]
    udp_telemetry: Vec<SocketAddr>,
    /// Where to listen for datagrams of commands
    #[arg(long, value_name = "[IP:]PORT", value_parser = parse_address)]
    udp_commands: Option<SocketAddr>,
    /// Allow addresses other than loopback. Whoever can reach a link can command the craft
    #[arg(long)]
    public: bool,
    /// Seconds of flight in a second, or `max`
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_rate)]
    rate: f64,
    /// Wait at time zero for `resume`
    #[arg(long)]
    paused: bool,
    /// Run to this time from time zero at once, and wait there
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_hyphen_values = true)]
    at: Option<i64>,
    /// Also write the space packets that the craft sends
    #[arg(long, value_name = "FILE")]
    telemetry: Option<PathBuf>,
    /// Also write the log of uplinks and other inputs, which the script function `replay` repeats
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

fn on_loopback(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

fn parse_address(text: &str) -> Result<SocketAddr> {
    if let Ok(address) = text.parse() {
        return Ok(address);
    }
    match text.trim_start_matches("localhost:").parse() {
        Ok(port) => Ok(on_loopback(port)),
        Err(_) => refuse!("expected a port, or an IP address and a port"),
    }
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    arguments.check_addresses()?;
    let terminal = Terminal::for_log();
    let (mut craft, frontend) = arguments.build_with_console(environment, terminal.clone())?;
    let relay = arguments.open_links(&mut craft)?;
    let has_new_flight = matches!(craft, BuiltCraft::WithFlight(_));
    let simulation = craft.simulation();
    if arguments.save_inputs.is_some() {
        simulation.keep_inputs()?;
    }

    // The duration that `--for` gives is counted from this instant.
    let origin = if has_new_flight {
        simulation.zero()
    } else {
        simulation.now()
    };
    let end = arguments
        .spec()
        .duration
        .map(|duration| origin.saturating_add(duration));
    let start = simulation
        .zero()
        .saturating_add_signed(arguments.at.unwrap_or(0));
    let starts_paused = arguments.paused || arguments.at.is_some();
    let flown = Live {
        simulation,
        terminal: &*terminal,
        orders: read_orders(),
        pace: Pace::new(arguments.rate, starts_paused),
        relay,
        frontend,
        end,
    }
    .run(start);
    // The inputs are saved even after an error, since they are what repeats it.
    let saved = arguments.save_inputs_at_present(craft.simulation());
    if let (Err(_), Err(error)) = (&flown, &saved) {
        output::warn(format_args!("{error}"));
    }
    flown.and(saved)?;
    arguments.finish(&mut craft)
}

/// Starts a thread that reads the lines which the operator types.
fn read_orders() -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(MAX_WAITING_ORDERS);
    std::thread::spawn(move || {
        for line in std::io::stdin().lines().map_while(Result::ok) {
            if sender.send(line).is_err() {
                break;
            }
        }
    });
    receiver
}

impl Arguments {
    fn spec(&self) -> FlightSpec {
        self.flight
            .spec(&self.craft, &self.sequences, &self.options)
    }

    /// Declares the command's files to the guard that keeps outputs from overwriting inputs.
    pub fn declare_files(&self) -> Result<()> {
        declare_inputs(&self.spec())?;
        guard::claim_all(&self.save_inputs)
    }

    fn link_addresses(&self) -> impl Iterator<Item = &SocketAddr> {
        self.tcp
            .iter()
            .chain(&self.udp_telemetry)
            .chain(&self.udp_commands)
    }

    fn check_addresses(&self) -> Result<()> {
        for address in self.link_addresses().chain(&self.console) {
            if !self.public && !address.ip().is_loopback() {
                refuse!("{address} is not on loopback: add --public to allow that");
            }
        }
        Ok(())
    }

    fn build(&self, environment: Environment) -> Result<BuiltCraft> {
        let mut spec = self.spec();
        let mut craft = if is_checkpoint(&spec.craft) {
            BuiltCraft::WithoutFlight(Box::new(open_without_new_flight(&spec, environment)?))
        } else {
            // A live flight goes on after its last command, until its operator quits.
            spec.duration.get_or_insert(MAX_FLIGHT);
            flatsat_validate::build(&spec, environment, flatsat_debug::register)?
        };
        self.flight.set_log_levels(craft.simulation())?;
        Ok(craft)
    }

    /// Builds the craft, and opens a console on it unless there is to be none.
    #[cfg(feature = "console")]
    fn build_with_console(
        &self,
        environment: &Environment,
        terminal: Arc<Terminal>,
    ) -> Result<(BuiltCraft, Option<Box<dyn Frontend>>)> {
        if self.no_console {
            return Ok((self.build(environment.with_console(terminal))?, None));
        }
        let transcript = Arc::new(flatsat_console::Transcript::new(terminal));
        let mut craft = self.build(environment.with_console(transcript.clone()))?;
        let address = self.console.unwrap_or(on_loopback(0));
        let flight = craft.flight().clone();
        let console = flatsat_console::WebConsole::open(
            craft.simulation(),
            flight,
            transcript,
            &self.craft,
            address,
        )?;
        output::log(format_args!("console: {}", console.url()));
        Ok((craft, Some(Box::new(console))))
    }

    #[cfg(not(feature = "console"))]
    fn build_with_console(
        &self,
        environment: &Environment,
        terminal: Arc<Terminal>,
    ) -> Result<(BuiltCraft, Option<Box<dyn Frontend>>)> {
        if self.console.is_some() {
            refuse!("this program was built without the `console` feature");
        }
        Ok((self.build(environment.with_console(terminal))?, None))
    }

    /// Opens the packet links. If none was asked for, the default TCP link is tried, and a failure
    /// to open it is only a warning.
    fn open_links(&self, craft: &mut BuiltCraft) -> Result<Option<Relay>> {
        let is_asked_for = self.link_addresses().next().is_some();
        let BuiltCraft::WithFlight(validation) = craft else {
            if is_asked_for || self.telemetry.is_some() {
                let name = self.craft.display();
                refuse!("packets need a craft that calls `mission`, and {name} is none");
            }
            return Ok(None);
        };
        if let Some(file) = &self.telemetry {
            validation.save_telemetry(file)?;
        }
        let addresses = Addresses {
            tcp: if is_asked_for {
                self.tcp
            } else {
                Some(on_loopback(DEFAULT_TCP_PORT))
            },
            udp_telemetry: self.udp_telemetry.clone(),
            udp_commands: self.udp_commands,
        };
        let links = match Links::open(&addresses) {
            Ok(links) => links,
            Err(error) if is_asked_for => return Err(error),
            Err(error) => {
                output::warn(format_args!("there is no packet link: {error}"));
                return Ok(None);
            }
        };
        for line in links.describe() {
            output::log(line);
        }
        Ok(Some(Relay::new(validation, links)?))
    }

    /// Returns the craft to the latest instant that it has reached if the user has gone back in
    /// time, and saves its inputs.
    fn save_inputs_at_present(&self, simulation: &mut Simulation) -> Result<()> {
        clear_interrupt();
        if simulation.is_in_the_past() {
            let present = simulation.past()?.present();
            simulation.go_to(present)?;
        }
        if let Some(file) = &self.save_inputs {
            simulation.save_inputs(file)?;
        }
        Ok(())
    }

    /// Prints the craft's report.
    fn finish(&self, craft: &mut BuiltCraft) -> Result<ExitCode> {
        let flight = craft.flight().clone();
        let simulation = craft.simulation();
        let Some(mut report) = end_flight(simulation, &flight)? else {
            self.print_summary(simulation)?;
            let has_passed = simulation.notices.first_stop().is_none();
            return Ok(output::exit_status(has_passed));
        };
        report.craft = self.craft.display().to_string();
        output::print_report(&report, self.json)?;
        Ok(output::exit_status(report.verdict.is_pass()))
    }

    /// This stands in for the report of a craft that has no flight.
    fn print_summary(&self, simulation: &mut Simulation) -> Result<()> {
        let seconds = Seconds::from_nanos(simulation.since_zero(simulation.now()));
        let digest = simulation.craft.machine.digest()?;
        let stop = simulation.notices.first_stop();
        if self.json {
            return output::print_json(&serde_json::json!({
                "simulated_seconds": seconds,
                "digest": digest,
                "stopped": stop,
            }));
        }
        if let Some(reason) = stop {
            output::print(&format!("FAIL    {reason}\n"))?;
        }
        output::print(&format!("Flown   {seconds} s\nDigest  {digest}\n"))
    }
}
