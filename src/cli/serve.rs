//! `flatsat serve`: flies a craft live, with a console for a browser and packet links for a ground system.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, mpsc};

use super::craft::RunOptions;
use super::output;
use super::subject::{FlightOptions, Subject};
use super::terminal::Terminal;
use flatsat_base::files::guard;
use flatsat_base::refuse;
use flatsat_base::time::parse_time;
use flatsat_base::{Error, Result};
use flatsat_debug as debug;
use flatsat_executive::Environment;
use flatsat_executive::checkpoint::is_checkpoint;
use flatsat_formats::text::printable_lines;
use flatsat_ground::links::{Addresses, Links};
use flatsat_ground::live::{Frontend, Live};
use flatsat_ground::pace::{Pace, parse_rate};
use flatsat_ground::relay::Relay;
use flatsat_validate::report::Seconds;
use flatsat_validate::{Built, MAX_FLIGHT, Validation, build, end_flight, note_quit};

const USUAL_PORT: u16 = 10_010;

#[derive(clap::Args)]
#[command(after_help = "While it runs, type `pause`, `resume`, `rate N`, `status` or `quit`.")]
pub struct Arguments {
    /// A built-in craft such as `galileo`, a script, a folder with a craft.rhai, or a checkpoint
    craft: PathBuf,
    /// Sequences to fly meanwhile
    sequences: Vec<PathBuf>,
    /// Where to serve the console [default: any free port]
    #[arg(long, value_name = "[IP:]PORT", value_parser = address)]
    console: Option<SocketAddr>,
    /// Serve no console, and keep no history for it
    #[arg(long, conflicts_with = "console")]
    no_console: bool,
    /// Where to listen for peers that take telemetry and send commands [default, with no other link: 10010]
    #[arg(long, value_name = "[IP:]PORT", value_parser = address)]
    tcp: Option<SocketAddr>,
    /// Where to send each packet of telemetry as a datagram
    #[arg(long, value_name = "[IP:]PORT", value_parser = address)]
    udp_telemetry: Vec<SocketAddr>,
    /// Where to listen for datagrams of commands
    #[arg(long, value_name = "[IP:]PORT", value_parser = address)]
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
    let on_loopback = |_| {
        text.trim_start_matches("localhost:")
            .parse()
            .map(|port| (Ipv4Addr::LOCALHOST, port).into())
    };
    text.parse()
        .or_else(on_loopback)
        .map_err(|_| Error::new("expected a port, or an IP address and a port"))
}

impl Arguments {
    fn link_addresses(&self) -> impl Iterator<Item = &SocketAddr> {
        self.tcp
            .iter()
            .chain(&self.udp_telemetry)
            .chain(&self.udp_commands)
    }

    pub fn declare_files(&self) -> Result<()> {
        self.flight
            .note_inputs(Some(&self.craft), &self.sequences)?;
        guard::claim_all(&self.save_inputs)
    }

    fn check(&self) -> Result<()> {
        if let Some(address) = self
            .link_addresses()
            .chain(&self.console)
            .find(|it| !it.ip().is_loopback() && !self.public)
        {
            refuse!("{address} is not on loopback: add --public to allow that");
        }
        Ok(())
    }

    fn build(&self, environment: Environment) -> Result<Built> {
        let Self {
            craft,
            sequences,
            flight,
            options,
            ..
        } = self;
        if is_checkpoint(craft) {
            let subject = Subject {
                sequences: sequences.clone(),
                fly: false,
                flight: flight.clone(),
                options: options.clone(),
            };
            return subject.open_with_flight(Some(craft), environment);
        }
        let mut request = flight.request(craft, sequences, options)?;
        request.duration.get_or_insert(MAX_FLIGHT);
        let mut built = build(&request, environment, debug::register)?;
        flight.set_log_levels(built.simulation()).map(|()| built)
    }

    fn relay(&self, validation: Option<&mut Validation>) -> Result<Option<Relay>> {
        let is_asked_for = self.link_addresses().next().is_some();
        let Some(validation) = validation else {
            if is_asked_for || self.telemetry.is_some() {
                refuse!(
                    "packets need a craft that calls `mission`, and {} is none",
                    self.craft.display()
                );
            }
            return Ok(None);
        };
        self.telemetry
            .iter()
            .try_for_each(|file| validation.save_telemetry(file))?;
        let tcp = self
            .tcp
            .or((!is_asked_for).then(|| (Ipv4Addr::LOCALHOST, USUAL_PORT).into()));
        match Links::open(&Addresses {
            tcp,
            udp_telemetry: self.udp_telemetry.clone(),
            udp_commands: self.udp_commands,
        }) {
            Ok(links) => {
                links.describe().into_iter().for_each(output::log);
                Relay::new(validation, links).map(Some)
            }
            Err(error) if is_asked_for => Err(error),
            Err(error) => {
                output::warn(format_args!("there is no packet link: {error}"));
                Ok(None)
            }
        }
    }

    /// Builds the craft, and opens any console on it.
    #[cfg(feature = "console")]
    fn open(
        &self,
        environment: &Environment,
        terminal: Arc<Terminal>,
    ) -> Result<(Built, Option<Box<dyn Frontend>>)> {
        if self.no_console {
            return Ok((self.build(environment.with_console(terminal))?, None));
        }
        let transcript = Arc::new(flatsat_console::Transcript::new(terminal));
        let (mut built, address) = (
            self.build(environment.with_console(transcript.clone()))?,
            self.console.unwrap_or((Ipv4Addr::LOCALHOST, 0).into()),
        );
        let flight = built.flight().clone();
        let desk = flatsat_console::Desk::open(
            built.simulation(),
            flight,
            transcript,
            &self.craft,
            address,
        )?;
        output::log(format_args!("console: {}", desk.url()));
        Ok((built, Some(Box::new(desk))))
    }

    #[cfg(not(feature = "console"))]
    fn open(
        &self,
        environment: &Environment,
        terminal: Arc<Terminal>,
    ) -> Result<(Built, Option<Box<dyn Frontend>>)> {
        if self.console.is_some() {
            refuse!("this program was built without the `console` feature");
        }
        Ok((self.build(environment.with_console(terminal))?, None))
    }

    fn finish(&self, built: &mut Built) -> Result<ExitCode> {
        let flight = built.flight().clone();
        let simulation = built.simulation();
        super::terminal::clear_interrupt();
        if simulation.is_in_the_past() {
            let present = simulation.past()?.present();
            simulation.go_to(present)?;
        }
        self.save_inputs
            .iter()
            .try_for_each(|file| simulation.past()?.save_inputs(file))?;
        note_quit(&flight)?;
        let Some(mut report) = end_flight(simulation, &flight)? else {
            let (seconds, digest) = (
                Seconds(simulation.since_zero(simulation.now())),
                simulation.craft.machine.digest()?,
            );
            match self.json {
                true => output::print_json(
                    &serde_json::json!({ "simulated_seconds": seconds, "digest": digest }),
                )?,
                false => output::print(&format!("Flown   {seconds} s\nDigest  {digest}\n"))?,
            }
            return Ok(ExitCode::SUCCESS);
        };
        report.craft = self.craft.display().to_string();
        if self.json {
            output::print_json(&report)
        } else {
            output::print(&printable_lines(&report.to_string()))
        }?;
        Ok(if report.verdict.is_pass() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    arguments.check()?;
    let terminal = Terminal::for_log();
    let (mut built, frontend) = arguments.open(environment, terminal.clone())?;
    let validation = match &mut built {
        Built::Flight(validation) => Some(&mut **validation),
        _ => None,
    };
    let is_flight = validation.is_some();
    let relay = arguments.relay(validation)?;
    let simulation = built.simulation();
    if arguments.save_inputs.is_some() {
        simulation.keep_inputs()?;
    }
    let (sender, orders) = mpsc::sync_channel(16);
    std::thread::spawn(move || {
        std::io::stdin()
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    let origin = if is_flight {
        simulation.zero()
    } else {
        simulation.now()
    };
    let (pace, end) = (
        Pace::new(arguments.rate, arguments.paused || arguments.at.is_some()),
        arguments
            .flight
            .duration
            .map(|duration| origin.saturating_add(duration)),
    );
    let start = simulation
        .zero()
        .saturating_add_signed(arguments.at.unwrap_or(0));
    Live {
        simulation,
        terminal: &*terminal,
        orders,
        pace,
        relay,
        frontend,
        end,
    }
    .run(start)?;
    arguments.finish(&mut built)
}
