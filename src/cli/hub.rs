//! `--hub`, which lets other programs join a run, and `flatsat hub`, which also lets them control it.
//!
//! The *hub* is the server through which other programs, its *peers*, join a simulation. A *node*
//! advances in lock step with the craft, a *listener* gets a copy of the nodes' messages, and a
//! *controller* runs the craft by requests.

use std::net::{Ipv4Addr, SocketAddr};
use std::process::ExitCode;
use std::sync::Arc;

use super::commands::Command;
use super::terminal::Terminal;
use super::{output, shell};
use flatsat_base::{Error, Result};
use flatsat_cosim::{Binding, Cosimulation, Transcript};
use flatsat_executive::Environment;

#[derive(clap::Args)]
#[command(next_help_heading = "Co-simulation")]
pub struct HubOptions {
    /// Let other programs connect here, to simulate a part of the craft or to watch it; a port, or
    /// an address and port, where port 0 is any that is free
    #[arg(long, global = true, value_name = "ADDRESS", value_parser = parse_address)]
    hub: Option<SocketAddr>,
    /// Allow an address that other machines can reach; the hub has no authentication
    #[arg(long, global = true)]
    hub_public: bool,
}

#[derive(clap::Args)]
#[group(id = "hub_arguments")]
pub struct Arguments {
    /// End as soon as standard input closes, so as not to outlive the program that started it
    #[arg(long)]
    attached: bool,
    #[command(flatten)]
    pub shell: shell::Arguments,
}

/// Reads a port alone, which is on loopback, or an IP address with a port.
fn parse_address(text: &str) -> Result<SocketAddr> {
    let bare = text.trim().trim_start_matches("tcp://");
    match bare.trim_start_matches("localhost:").parse() {
        Ok(port) => Ok(on_loopback(port)),
        Err(_) => bare.parse().map_err(|_| {
            Error::new("expected a port, or an IP address and port such as 127.0.0.1:5555")
        }),
    }
}

fn on_loopback(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

impl HubOptions {
    /// Opens any hub that is asked for, runs the command, and then tells the peers that it is over.
    pub fn run_command(&self, command: &Command, mut environment: Environment) -> Result<ExitCode> {
        let takes_controllers = matches!(command, Command::Hub(_));
        let cosimulation = Arc::new(Cosimulation::open(self.binding(takes_controllers))?);
        environment.peers = Some(cosimulation.clone());

        let outcome = if let Command::Hub(arguments) = command {
            command.run_as(&environment, |environment| {
                serve_controllers(arguments, &cosimulation, environment)
            })
        } else {
            if let Some(address) = cosimulation.address() {
                output::log(format_args!("hub: tcp://{address}"));
            }
            command.run(&environment)
        };

        match &outcome {
            Ok(_) => cosimulation.close("the run is over"),
            Err(error) => cosimulation.close(&error.to_string()),
        }
        outcome
    }

    /// Where the hub is to listen. Only `flatsat hub` opens one without `--hub`.
    fn binding(&self, takes_controllers: bool) -> Option<Binding> {
        let address = match self.hub {
            Some(address) => address,
            None if takes_controllers => on_loopback(0),
            None => return None,
        };
        Some(Binding {
            address,
            beyond_loopback: self.hub_public,
            takes_controllers,
            warn: |warning| output::warn(warning),
        })
    }
}

/// `flatsat hub`: builds the craft, and does as its controllers ask until one says to quit.
fn serve_controllers(
    arguments: &Arguments,
    cosimulation: &Cosimulation,
    environment: &Environment,
) -> Result<ExitCode> {
    if arguments.attached {
        exit_when_input_closes()?;
    }
    // The address is printed before the craft is built. The craft's script may itself run the
    // craft, and then its nodes must already be able to join.
    if let Some(address) = cosimulation.address() {
        output::print(&format!("tcp://{address}\n"))?;
    }
    let transcript = Transcript::new(Terminal::for_log());
    let environment = environment.with_console(transcript.clone());
    let (mut simulation, mut session) = arguments.shell.open(environment)?;
    cosimulation.answer_controllers(&mut simulation, &mut session, &transcript);
    Ok(ExitCode::SUCCESS)
}

/// Starts a thread that ends the process when standard input closes. It closes when the program
/// that started the hub ends, however that ends.
fn exit_when_input_closes() -> Result<()> {
    let watch = || {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        std::process::exit(0)
    };
    std::thread::Builder::new()
        .spawn(watch)
        .map_err(|cause| Error::new(format!("cannot start a thread: {cause}")))?;
    Ok(())
}
