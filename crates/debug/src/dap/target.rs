//! The craft that an editor is debugging, and the numbers by which the editor knows its parts.
//!
//! The editor speaks the Debug Adapter Protocol, and sees each of the craft's processors as a
//! *thread*. The methods that answer most of its requests are in the sibling modules.

use std::path::PathBuf;
use std::sync::Arc;

use flatsat_base::time::Nanos;
use flatsat_base::{Error, Result, refuse};
use flatsat_executive::Simulation;
use flatsat_kernel::ElementId;

use super::breakpoints::Breakpoints;
use super::conventions::Conventions;
use super::requests::{LaunchArguments, Query};
use super::responses::{Body, Thread};
use super::variables::Container;
use super::wire::Client;
use crate::shell::Session;

/// The name of the only thread of a craft that has no processor. An editor can pause, continue and
/// show variables only by way of a thread.
pub const CRAFT_THREAD: &str = "craft";

/// A craft that has been launched.
pub struct Target {
    pub simulation: Simulation,
    /// The variables and functions that the user's expressions have defined.
    pub session: Session,
    pub client: Arc<Client>,
    pub conventions: Conventions,
    /// Whether to stop once the editor has set its breakpoints, before anything runs.
    pub stops_on_entry: bool,
    /// Whether the editor runs the craft without debugging, so that it takes no breakpoints.
    pub no_debug: bool,
    pub breakpoints: Breakpoints,
    /// What each `variablesReference` stands for: the reference 1 is the first item. The list is
    /// cleared whenever the craft runs or stops.
    pub containers: Vec<Container>,
    /// The file that each `sourceReference` stands for, counted from 1.
    pub served_sources: Vec<PathBuf>,
    /// The processor that was last stepped or stopped at. A stop is reported in its thread.
    pub focus: Option<ElementId>,
    /// The simulated time for which the craft is to run before the server next looks for a request.
    /// It is `None` while the craft is stopped.
    pub next_leg: Option<Nanos>,
}

impl Target {
    pub fn new(
        simulation: Simulation,
        session: Session,
        client: Arc<Client>,
        conventions: Conventions,
        launch: &LaunchArguments,
    ) -> Self {
        // `at` is a time to run to and stop at.
        let asks_for_stop = launch.stop_on_entry || launch.at.is_some();
        Self {
            simulation,
            session,
            client,
            conventions,
            stops_on_entry: asks_for_stop && !launch.no_debug,
            no_debug: launch.no_debug,
            breakpoints: Breakpoints::default(),
            containers: Vec::new(),
            served_sources: Vec::new(),
            focus: None,
            next_leg: None,
        }
    }

    pub fn answer(&mut self, query: Query) -> Result<Body> {
        match query {
            Query::Threads => Ok(self.threads()),
            Query::SetBreakpoints(wanted) => self.set_source_breakpoints(wanted),
            Query::SetFunctionBreakpoints(list) => Ok(self.set_function_breakpoints(list)),
            Query::SetInstructionBreakpoints(list) => Ok(self.set_instruction_breakpoints(list)),
            Query::SetDataBreakpoints(list) => Ok(self.set_data_breakpoints(list)),
            Query::SetExceptionBreakpoints(filters) => Ok(self.set_exception_breakpoints(filters)),
            Query::DataBreakpointInfo(arguments) => Ok(self.data_breakpoint_info(arguments)),
            Query::StackTrace(arguments) => self.stack_trace(arguments),
            Query::Source(arguments) => self.source_text(arguments),
            Query::Disassemble(arguments) => self.disassemble(arguments),
            Query::ReadMemory(arguments) => self.read_memory(arguments),
            Query::WriteMemory(arguments) => self.write_memory(arguments),
            Query::Scopes(arguments) => self.scopes(arguments),
            Query::Variables(arguments) => self.variables(arguments),
            Query::SetVariable(arguments) => self.set_variable(arguments),
            Query::Evaluate(arguments) => self.evaluate(arguments),
            Query::Completions(arguments) => Ok(self.completions(arguments)),
        }
    }

    /// The processors in the order of their threads, whose numbers count from 1.
    pub fn processors(&self) -> Vec<ElementId> {
        let directory = self.simulation.craft.directory();
        directory.listings.keys().copied().collect()
    }

    /// Whether a thread is the one that stands for a craft with no processor.
    pub fn is_craft_thread(&self, thread: u64) -> bool {
        thread == 1 && self.processors().is_empty()
    }

    pub fn processor_of_thread(&self, thread: u64) -> Result<ElementId> {
        if self.is_craft_thread(thread) {
            refuse!("the craft has no processor");
        }
        let index = (thread as usize).wrapping_sub(1);
        let processor = self.processors().get(index).copied();
        processor.ok_or_else(|| Error::new(format!("there is no thread {thread}")))
    }

    /// The number of a processor's thread. It is 1 if the craft no longer has that processor, as
    /// after a script has restored a checkpoint of another craft.
    pub fn thread_of(&self, processor: ElementId) -> u64 {
        let index = self.processors().iter().position(|&id| id == processor);
        index.unwrap_or(0) as u64 + 1
    }

    fn threads(&self) -> Body {
        let directory = self.simulation.craft.directory();
        let mut threads = Vec::new();
        for (id, processor) in (1..).zip(self.processors()) {
            let name = directory.names[processor].clone();
            threads.push(Thread { id, name });
        }
        if threads.is_empty() {
            let name = CRAFT_THREAD.into();
            threads.push(Thread { id: 1, name });
        }
        Body::Threads { threads }
    }
}
