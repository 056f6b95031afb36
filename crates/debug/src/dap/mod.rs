//! A server of the Debug Adapter Protocol (DAP), through which an editor debugs flight code.
//!
//! The editor sends requests on standard input, and gets responses and events on standard output.
//! It sees each of the craft's processors as a thread, and all threads stop together. `requests`
//! and `responses` have the messages as types, and [`wire`] reads and writes them. A craft that has
//! been launched is a `Target`, to which each of the other modules adds one group of requests.

mod breakpoints;
mod control;
mod conventions;
mod disassembly;
mod memory;
mod references;
mod requests;
mod responses;
mod stack;
mod target;
mod variables;
pub mod wire;

use std::ops::ControlFlow;
use std::sync::Arc;

use flatsat_base::{Error, Result};
use flatsat_executive::{Console, Craft, Simulation};

use self::conventions::Conventions;
use self::requests::{Command, LaunchArguments, Movement, Query, Request};
use self::responses::{Body, Capabilities, Event, StopReason};
use self::target::Target;
use self::wire::Client;
use crate::shell::Session;

/// Builds a craft from the arguments that `flatsat shell` takes.
pub type Opener = Box<dyn Fn(&[String], Arc<dyn Console>) -> Result<(Simulation, Session)>>;

/// Serves one editor on the standard streams, until it disconnects or closes its end.
///
/// `heap_size` gives the bytes that the process has allocated, for the limit on scripts' memory.
pub fn serve(open: Opener, heap_size: fn() -> usize) -> Result<()> {
    let (client, requests) = Client::connect(heap_size)?;
    let mut server = Server {
        client,
        open,
        conventions: Conventions::default(),
        target: None,
    };
    loop {
        // A run goes on in short stretches, called legs, so that requests can be answered between
        // them.
        if let Some(target) = &mut server.target
            && target.is_running()
            && requests.is_empty()
        {
            target.run_a_leg();
            continue;
        }
        let Ok(request) = requests.recv() else {
            return Ok(());
        };
        if server.handle(&request?).is_break() {
            return Ok(());
        }
    }
}

struct Server {
    client: Arc<Client>,
    open: Opener,
    conventions: Conventions,
    /// The craft, from the request `launch` until the request `terminate`.
    target: Option<Target>,
}

impl Server {
    /// Answers one request, and says whether to wait for another.
    fn handle(&mut self, request: &Request) -> ControlFlow<()> {
        let client = self.client.clone();
        match (request.decode(), &mut self.target) {
            (Ok(Command::Initialize(arguments)), _) => {
                self.conventions = Conventions::from(arguments);
                client.respond(request, Ok(Body::Capabilities(Capabilities::new())));
            }
            (Ok(Command::Launch(arguments)), None) => match self.launch(arguments) {
                Ok(target) => {
                    self.target = Some(target);
                    client.respond(request, Ok(Body::Empty {}));
                    client.send_event(Event::Initialized {});
                }
                Err(error) => client.respond(request, Err(error)),
            },
            (Ok(Command::Launch(_)), Some(_)) => {
                let error = Error::new("a craft has been launched already");
                client.respond(request, Err(error));
            }
            (Ok(Command::Disconnect), _) => {
                client.respond(request, Ok(Body::Empty {}));
                return ControlFlow::Break(());
            }
            (Ok(Command::Terminate), _) => {
                client.respond(request, Ok(Body::Empty {}));
                self.target = None;
                // The arrival of this request has set a flag that stops any run.
                client.clear_interruption();
                client.send_event(Event::Terminated {});
            }
            (Ok(Command::Move(movement)), Some(target)) => move_craft(target, request, movement),
            (Ok(Command::Query(query)), Some(target)) => answer_query(target, request, query),
            (Err(error), target) if target.is_some() || request.is_launch() => {
                client.respond(request, Err(error));
            }
            _ => {
                // The request may be a pause, whose flag must not stop a later run.
                client.clear_interruption();
                client.respond(request, Err(Error::new("no craft has been launched")));
            }
        }
        ControlFlow::Continue(())
    }

    fn launch(&self, launch: LaunchArguments) -> Result<Target> {
        if let Some(folder) = &launch.cwd {
            let folder = self.conventions.path_from_editor(folder);
            std::env::set_current_dir(&folder)
                .map_err(|cause| Error::new(format!("cannot use {}: {cause}", folder.display())))?;
        }
        let arguments = shell_arguments(&launch, self.conventions);
        let (mut simulation, session) = (self.open)(&arguments, self.client.clone())?;
        if launch.no_debug {
            remove_breakpoints(&mut simulation.craft);
        }
        // Stack traces and reverse steps need history, which is the record that lets a craft go
        // back in time. This call fails if the craft keeps none, so that such a craft is refused at
        // once.
        simulation.past()?;
        let client = self.client.clone();
        Ok(Target::new(
            simulation,
            session,
            client,
            self.conventions,
            &launch,
        ))
    }
}

/// The command line with which `flatsat shell` would open the same craft.
fn shell_arguments(launch: &LaunchArguments, conventions: Conventions) -> Vec<String> {
    let path_of = |name: &str| conventions.path_from_editor(name).display().to_string();
    let mut arguments = Vec::new();
    for file in &launch.sequences {
        arguments.push(format!("--sequence={}", path_of(file)));
    }
    if let Some(time) = &launch.at {
        arguments.push(format!("--at={time}"));
    }
    arguments.extend(launch.args.iter().cloned());
    arguments.extend(["--".into(), path_of(&launch.program)]);
    arguments
}

/// Removes the breakpoints that the craft's scripts have set.
fn remove_breakpoints(craft: &mut Craft) {
    let breakpoints = craft.subscriptions.breakpoints();
    let subscriptions: Vec<_> = breakpoints.map(|(subscription, _)| subscription).collect();
    for subscription in subscriptions {
        craft.unsubscribe(subscription);
    }
}

/// Handles a request that moves the craft. The protocol wants the response first, and then an event
/// when the craft has stopped.
fn move_craft(target: &mut Target, request: &Request, movement: Movement) {
    match target.plan(movement) {
        Ok(motion) => {
            let body = Body::Continued {
                all_threads_continued: true,
            };
            target.client.respond(request, Ok(body));
            target.begin(motion);
        }
        Err(error) => target.client.respond(request, Err(error)),
    }
}

fn answer_query(target: &mut Target, request: &Request, query: Query) {
    let time_before = target.simulation.now();
    let answer = target.answer(query);
    target.client.respond(request, answer);
    // An expression can run the craft, and the editor must then look at it anew.
    if target.simulation.now() != time_before && !target.is_running() {
        target.report_stop(StopReason::Goto, None);
    }
}
