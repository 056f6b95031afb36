//! The Debug Adapter Protocol: one thread for each processor, all of which stop together.

mod breakpoints;
mod code;
mod control;
mod variables;
pub mod wire;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use self::breakpoints::Breakpoints;
use self::control::{Motion, Run};
use self::variables::Node;
use self::wire::{Client, Request};
use super::shell::Session;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_executive::{Console, Simulation};
use flatsat_kernel::ElementId;

/// Builds a craft from the arguments that `flatsat shell` takes.
pub type Opener = Box<dyn Fn(&[String], Arc<dyn Console>) -> Result<(Simulation, Session)>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Launch {
    program: String,
    #[serde(default)]
    sequences: Vec<String>,
    at: Option<String>,
    #[serde(default)]
    args: Vec<String>,
    cwd: Option<PathBuf>,
    #[serde(default)]
    stop_on_entry: bool,
    #[serde(default)]
    no_debug: bool,
}

/// A craft that has been launched.
struct Target {
    simulation: Simulation,
    session: Session,
    client: Arc<Client>,
    /// What the editor calls the first line of a file, and the first column of a line.
    first_line: usize,
    first_column: usize,
    stops_on_entry: bool,
    /// The editor runs it without debugging, so it takes no breakpoints.
    no_debug: bool,
    breakpoints: Breakpoints,
    /// What each `variablesReference` stands for, from 1, until the craft moves.
    nodes: Vec<Node>,
    /// The files that each `sourceReference` stands for, from 1.
    sources: Vec<PathBuf>,
    /// The processor that was last stepped or stopped at.
    focus: Option<ElementId>,
    run: Option<Run>,
}

struct Server {
    client: Arc<Client>,
    open: Opener,
    first_line: usize,
    first_column: usize,
    target: Option<Target>,
}

fn parse<T: DeserializeOwned>(arguments: &Json) -> Result<T> {
    T::deserialize(arguments)
        .map_err(|cause| Error::new(format!("the request's arguments are wrong: {cause}")))
}

fn capabilities() -> Json {
    let supported = [
        "ConfigurationDoneRequest",
        "ConditionalBreakpoints",
        "FunctionBreakpoints",
        "InstructionBreakpoints",
        "DataBreakpoints",
        "StepBack",
        "SteppingGranularity",
        "DisassembleRequest",
        "ReadMemoryRequest",
        "WriteMemoryRequest",
        "SetVariable",
        "EvaluateForHovers",
        "CompletionsRequest",
        "TerminateRequest",
    ];
    let mut capabilities = Json::from_iter(supported.map(|name| (format!("supports{name}"), true)));
    capabilities["exceptionBreakpointFilters"] =
        json!([{ "filter": "interrupts", "label": "Interrupts" }]);
    capabilities
}

/// Serves one editor on the standard streams, until it leaves.
pub fn serve(open: Opener, heap_size: fn() -> usize) -> Result<()> {
    let (client, requests) = Client::connect(heap_size)?;
    let mut server = Server {
        client,
        open,
        first_line: 1,
        first_column: 1,
        target: None,
    };
    loop {
        // A run goes on in short legs, between which requests are answered.
        if let Some(target) = server
            .target
            .as_mut()
            .filter(|it| it.run.is_some() && requests.is_empty())
        {
            target.run_a_leg()?;
            continue;
        }
        let Ok(request) = requests.recv() else {
            return Ok(());
        };
        if !server.handle(&request?)? {
            return Ok(());
        }
    }
}

impl Server {
    /// Says whether to go on.
    fn handle(&mut self, request: &Request) -> Result<bool> {
        let (client, arguments) = (self.client.clone(), &request.arguments);
        match (request.command.as_str(), &mut self.target) {
            ("initialize", _) => {
                self.first_line = usize::from(arguments["linesStartAt1"] != false);
                self.first_column = usize::from(arguments["columnsStartAt1"] != false);
                client.respond(request, Ok(capabilities()));
            }
            ("launch", None) => {
                client.respond(
                    request,
                    parse(arguments).and_then(|launch| self.launch(launch)),
                );
                self.target
                    .iter()
                    .for_each(|_| client.event("initialized", json!({})));
            }
            (command @ ("disconnect" | "terminate"), _) => {
                client.respond(request, Ok(json!({})));
                if command == "disconnect" {
                    return Ok(false);
                }
                self.target = None;
                client.wants_stop.store(false, Ordering::Relaxed);
                client.event("terminated", json!({}));
            }
            (_, None) => {
                client.wants_stop.store(false, Ordering::Relaxed);
                client.respond(request, Err(Error::new("no craft has been launched")));
            }
            (command, Some(target)) => match target.motion(command, arguments) {
                Ok(Some(motion)) => {
                    client.respond(request, Ok(json!({ "allThreadsContinued": true })));
                    target.begin(motion)?;
                }
                motion => {
                    let before = target.simulation.now();
                    client.respond(
                        request,
                        motion.and_then(|_| target.answer(command, arguments)),
                    );
                    // An expression can run the craft.
                    if target.simulation.now() != before && target.run.is_none() {
                        target.report_stop("goto", None)?;
                    }
                }
            },
        }
        Ok(true)
    }

    fn launch(
        &mut self,
        Launch {
            program,
            sequences,
            at,
            args,
            cwd,
            stop_on_entry,
            no_debug,
        }: Launch,
    ) -> Result<Json> {
        if let Some(folder) = cwd {
            std::env::set_current_dir(&folder)
                .map_err(|cause| Error::new(format!("cannot use {}: {cause}", folder.display())))?;
        }
        let stops_on_entry = !no_debug && (stop_on_entry || at.is_some());
        let options = sequences
            .iter()
            .map(|file| format!("--sequence={file}"))
            .chain(at.map(|at| format!("--at={at}")));
        let arguments = Vec::from_iter(options.chain(args).chain(["--".into(), program]));
        let (mut simulation, session) = (self.open)(&arguments, self.client.clone())?;
        simulation.past()?;
        let (breakpoints, nodes, sources, focus, run) = Default::default();
        let (client, first_line, first_column) =
            (self.client.clone(), self.first_line, self.first_column);
        self.target = Some(Target {
            simulation,
            session,
            client,
            first_line,
            first_column,
            stops_on_entry,
            no_debug,
            breakpoints,
            nodes,
            sources,
            focus,
            run,
        });
        Ok(json!({}))
    }
}

impl Target {
    /// Thread `n` is the `n`th of these, from 1.
    fn processors(&self) -> Result<Vec<ElementId>> {
        Ok(self
            .simulation
            .craft
            .directory()
            .listings
            .keys()
            .copied()
            .collect())
    }

    fn processor(&self, thread: u64) -> Result<ElementId> {
        let found = self
            .processors()?
            .get((thread as usize).wrapping_sub(1))
            .copied();
        found.ok_or_else(|| Error::new(format!("there is no thread {thread}")))
    }

    fn thread(&self, processor: ElementId) -> Result<u64> {
        Ok(self
            .processors()?
            .iter()
            .position(|&id| id == processor)
            .unwrap_or(0) as u64
            + 1)
    }

    /// Answers a request that does not move the craft.
    fn answer(&mut self, command: &str, arguments: &Json) -> Result<Json> {
        match command {
            "threads" => {
                let names = self.simulation.craft.directory().names.clone();
                let threads = (1..)
                    .zip(self.processors()?)
                    .map(|(id, it)| json!({ "id": id, "name": names[it] }));
                Ok(json!({ "threads": Vec::from_iter(threads) }))
            }
            "setBreakpoints" => self.set_line_breakpoints(parse(arguments)?),
            "setFunctionBreakpoints" | "setInstructionBreakpoints" | "setDataBreakpoints" => {
                self.set_breakpoints(command, parse(arguments)?)
            }
            "setExceptionBreakpoints" => {
                self.set_exception_breakpoints(parse(&arguments["filters"])?)
            }
            "dataBreakpointInfo" => self.data_breakpoint_info(parse(arguments)?),
            "stackTrace" => self.stack_trace(parse(arguments)?),
            "source" => self.source_text(arguments),
            "disassemble" => self.disassemble(parse(arguments)?),
            "readMemory" => self.read_memory(parse(arguments)?),
            "writeMemory" => self.write_memory(parse(arguments)?),
            "scopes" => self.scopes(parse(&arguments["frameId"])?),
            "variables" => self.variables(parse(arguments)?),
            "setVariable" => self.set_variable(parse(arguments)?),
            "evaluate" => self.evaluate(parse(arguments)?),
            "completions" => {
                self.completions(parse(&arguments["text"])?, parse(&arguments["column"])?)
            }
            "launch" => refuse!("a craft has been launched already"),
            _ => refuse!("the request `{command}` is not supported"),
        }
    }

    /// How a request moves the craft, if it does.
    fn motion(&mut self, command: &str, arguments: &Json) -> Result<Option<Motion>> {
        let by_instruction = arguments["granularity"] == "instruction";
        let thread = || self.processor(parse(&arguments["threadId"])?);
        Ok(Some(match command {
            "configurationDone" if self.stops_on_entry => Motion::Enter,
            "configurationDone" | "continue" => Motion::Continue,
            "reverseContinue" => Motion::Reverse,
            "pause" => Motion::Pause(thread().ok()),
            _ => match control::step_of(command, by_instruction) {
                Some(step) => Motion::Step(thread()?, step),
                None => return Ok(None),
            },
        }))
    }
}
