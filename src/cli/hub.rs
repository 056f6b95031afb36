//! `--hub`, which lets other programs join a run, and `flatsat hub`, which also lets them control it.

use std::net::{Ipv4Addr, SocketAddr};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use super::craft::Terminal;
use super::{output, shell};
use flatsat_base::{Error, Result};
use flatsat_cosim::{Binding, Cosimulation, Transcript};
use flatsat_executive::Environment;

static COSIMULATION: OnceLock<Arc<Cosimulation>> = OnceLock::new();

#[derive(clap::Args)]
#[command(next_help_heading = "Co-simulation")]
pub struct HubOptions {
    /// Let nodes and listeners join at this port, or address and port; port 0 is any that is free
    #[arg(long, global = true, value_name = "ADDRESS", value_parser = address)]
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

fn address(text: &str) -> Result<SocketAddr> {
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
    /// Runs a command with any hub open.
    pub fn around(
        &self,
        takes_controllers: bool,
        mut environment: Environment,
        command: impl FnOnce(Environment) -> Result<ExitCode>,
    ) -> Result<ExitCode> {
        let binding = self
            .hub
            .or(takes_controllers.then(|| on_loopback(0)))
            .map(|address| Binding {
                address,
                beyond_loopback: self.hub_public,
                takes_controllers,
                warn: |warning| output::warn(warning),
            });
        let opened = Arc::new(Cosimulation::open(binding)?);
        let cosimulation = COSIMULATION.get_or_init(|| opened);
        environment.peers = Some(cosimulation.clone());
        if let Some(address) = cosimulation.address().filter(|_| !takes_controllers) {
            output::log(format_args!("hub: tcp://{address}"));
        }
        let outcome = command(environment);
        cosimulation.close(
            &outcome
                .as_ref()
                .map_or_else(Error::to_string, |_| "the run is over".into()),
        );
        outcome
    }
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let open = COSIMULATION
        .get()
        .and_then(|cosimulation| Some((cosimulation, cosimulation.address()?)));
    let (cosimulation, address) = open.ok_or_else(|| Error::new("the hub is not open"))?;
    if arguments.attached {
        let watch = || {
            std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).ok();
            std::process::exit(0)
        };
        std::thread::Builder::new()
            .spawn(watch)
            .map_err(|cause| Error::new(format!("cannot start a thread: {cause}")))?;
    }
    // The craft's script may run it, and so need its nodes.
    output::print(&format!("tcp://{address}\n"))?;
    let transcript = Transcript::new(Terminal::new(false));
    let (mut simulation, mut session) = arguments
        .shell
        .open(environment.with_console(transcript.clone()))?;
    cosimulation.obey(&mut simulation, &mut session, &transcript);
    Ok(ExitCode::SUCCESS)
}
