//! The debug adapter's requests that set breakpoints.
//!
//! An editor never adds or removes a single breakpoint. It sends a whole group, such as all the
//! breakpoints of one source file, and that list replaces the group's earlier one. One of the
//! editor's breakpoints can need several breakpoints in the craft, as when several processors run
//! the same line.
//!
//! [`Target`] is the craft that the editor is debugging. The editor sees each of its processors as
//! a thread. The craft's *directory* has the names of its elements, and a *listing* for each
//! processor: its memory map, and the symbols and source lines of its programs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use flatsat_base::{Error, Result, refuse};
use flatsat_executive::subscriptions::{Reaction, SubscriptionId};
use flatsat_kernel::ElementId;

use super::requests::{
    AccessType, BreakpointList, DataBreakpoint, DataBreakpointInfoArguments, ExceptionFilters,
    FunctionBreakpoint, InstructionBreakpoint, SourceBreakpoints,
};
use super::responses::{Body, Breakpoint, INTERRUPTS_FILTER, StopReason};
use super::target::Target;
use crate::breakpoints::{Watched, compile_condition, instruction_tracepoint};

/// The breakpoints that the editor has set.
#[derive(Default)]
pub struct Breakpoints {
    groups: BTreeMap<Group, Vec<ActiveBreakpoint>>,
    /// The number that was given to the editor's most recent breakpoint.
    last_number: u64,
}

/// A breakpoint of the craft that was set for the editor.
pub struct ActiveBreakpoint {
    subscription: SubscriptionId,
    /// The number by which the editor knows the breakpoint.
    pub number: u64,
    pub reason: StopReason,
}

impl Breakpoints {
    pub fn find(&self, subscription: Option<SubscriptionId>) -> Option<&ActiveBreakpoint> {
        let subscription = subscription?;
        let mut breakpoints = self.groups.values().flatten();
        breakpoints.find(|breakpoint| breakpoint.subscription == subscription)
    }
}

/// A set of breakpoints that one request replaces.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    File(PathBuf),
    Functions,
    Instructions,
    Data,
    Exceptions,
}

impl Group {
    fn stop_reason(&self) -> StopReason {
        match self {
            Self::File(_) => StopReason::Breakpoint,
            Self::Functions => StopReason::FunctionBreakpoint,
            Self::Instructions => StopReason::InstructionBreakpoint,
            Self::Data => StopReason::DataBreakpoint,
            Self::Exceptions => StopReason::Exception,
        }
    }
}

/// One thing in the craft at which to stop, in the words that a script would use.
enum Site {
    Code {
        processor: ElementId,
        /// Addresses, symbols or source lines, with commas between them.
        places: String,
    },
    Watch {
        watched: Watched,
        subject: String,
    },
}

/// One of the editor's breakpoints, with its sites found.
struct Located {
    sites: Vec<Site>,
    /// A Rhai expression. If it is empty or blank, the breakpoint has no condition.
    condition: String,
    /// For a source breakpoint, the line on which it is really set, as the editor counts lines.
    /// That is a later line than was asked for, if the one asked for has no code.
    line: Option<usize>,
}

impl Located {
    fn new(sites: Vec<Site>, condition: String) -> Self {
        Self {
            sites,
            condition,
            line: None,
        }
    }
}

impl Target {
    pub fn set_source_breakpoints(&mut self, wanted: SourceBreakpoints) -> Result<Body> {
        let file = self.file_of(&wanted.source)?;
        let mut located = Vec::new();
        for breakpoint in wanted.breakpoints {
            let line = self.conventions.line_from_editor(breakpoint.line);
            located.push(self.locate_line(&file, line, breakpoint.condition));
        }
        Ok(self.replace_group(Group::File(file), located))
    }

    pub fn set_function_breakpoints(&mut self, list: BreakpointList<FunctionBreakpoint>) -> Body {
        let locate = |breakpoint: FunctionBreakpoint| {
            let sites = self.sites_of_label(&breakpoint.name)?;
            Ok(Located::new(sites, breakpoint.condition))
        };
        let located = list.breakpoints.into_iter().map(locate).collect();
        self.replace_group(Group::Functions, located)
    }

    pub fn set_instruction_breakpoints(
        &mut self,
        list: BreakpointList<InstructionBreakpoint>,
    ) -> Body {
        let locate = |breakpoint: InstructionBreakpoint| {
            let (processor, address) =
                self.address_of(&breakpoint.instruction_reference, breakpoint.offset)?;
            let places = address.to_string();
            let site = Site::Code { processor, places };
            Ok(Located::new(vec![site], breakpoint.condition))
        };
        let located = list.breakpoints.into_iter().map(locate).collect();
        self.replace_group(Group::Instructions, located)
    }

    pub fn set_data_breakpoints(&mut self, list: BreakpointList<DataBreakpoint>) -> Body {
        let mut located = Vec::new();
        for breakpoint in list.breakpoints {
            let watched = match breakpoint.access_type {
                Some(AccessType::Read) => Watched::Reads,
                Some(AccessType::ReadWrite) => Watched::Accesses,
                Some(AccessType::Write) | None => Watched::Writes,
            };
            let subject = breakpoint.data_id;
            let site = Site::Watch { watched, subject };
            located.push(Ok(Located::new(vec![site], breakpoint.condition)));
        }
        self.replace_group(Group::Data, located)
    }

    pub fn set_exception_breakpoints(&mut self, wanted: ExceptionFilters) -> Body {
        let directory = self.simulation.craft.directory();
        let locate = |filter: &String| {
            if filter != INTERRUPTS_FILTER {
                return Err(Error::unknown("filter", filter, [INTERRUPTS_FILTER]));
            }
            let mut sites = Vec::new();
            for &processor in directory.listings.keys() {
                sites.push(Site::Watch {
                    watched: Watched::Interrupts,
                    subject: directory.names[processor].clone(),
                });
            }
            Ok(Located::new(sites, String::new()))
        };
        let located = wanted.filters.iter().map(locate).collect();
        self.replace_group(Group::Exceptions, located)
    }

    /// Says whether a data breakpoint can be set on something that the editor shows.
    pub fn data_breakpoint_info(&self, arguments: DataBreakpointInfoArguments) -> Body {
        match self.watchable_addresses(arguments) {
            Ok(addresses) => Body::Watchable {
                data_id: addresses.clone(),
                description: addresses,
                access_types: ["read", "write", "readWrite"],
                can_persist: true,
            },
            Err(error) => Body::NotWatchable {
                data_id: (),
                description: error.to_string(),
            },
        }
    }

    fn watchable_addresses(&self, arguments: DataBreakpointInfoArguments) -> Result<String> {
        let name = arguments.name;
        let addresses = match arguments.variables_reference {
            Some(container) => self.path_of_member(container, &name)?,
            None => self
                .path_of_name(&name, arguments.frame_id)?
                .unwrap_or(name),
        };
        // This fails unless the text stands for addresses in a memory or a device.
        self.simulation.craft.addressed(&addresses)?;
        Ok(addresses)
    }

    /// Finds the first line, at or after `line`, that has code in any processor. The breakpoint
    /// gets a site in every processor that runs that line.
    fn locate_line(&self, file: &Path, line: usize, condition: String) -> Result<Located> {
        let directory = self.simulation.craft.directory();
        let searches = directory.listings.iter().map(|(&processor, listing)| {
            let (code_line, addresses) = listing.code_at_line(file, line)?;
            let addresses: Vec<String> = addresses.iter().map(u32::to_string).collect();
            let places = addresses.join(",");
            Ok((code_line, Site::Code { processor, places }))
        });
        let found = successes_or_first_error(searches)?;
        let code_lines = found.iter().map(|(code_line, _)| *code_line);
        let nearest_line = code_lines.min().unwrap_or(line);
        let mut sites = Vec::new();
        for (code_line, site) in found {
            if code_line == nearest_line {
                sites.push(site);
            }
        }
        Ok(Located {
            sites,
            condition,
            line: Some(self.conventions.line_to_editor(nearest_line)),
        })
    }

    /// Finds the sites of a function breakpoint. The name `LABEL` gives a site in every processor
    /// that has the label, and `cpu[LABEL]` gives one only in the processor `cpu`.
    fn sites_of_label(&self, name: &str) -> Result<Vec<Site>> {
        let craft = &self.simulation.craft;
        if let Some(unclosed) = name.trim().strip_suffix(']')
            && let Some((processor_name, places)) = unclosed.split_once('[')
        {
            let processor = craft.processor(processor_name)?;
            let places = places.into();
            return Ok(vec![Site::Code { processor, places }]);
        }
        let directory = craft.directory();
        successes_or_first_error(directory.listings.iter().map(|(&processor, listing)| {
            listing.addresses(name)?;
            let places = name.into();
            Ok(Site::Code { processor, places })
        }))
    }

    /// Removes a group's breakpoints and sets the new ones. A breakpoint that cannot be set does
    /// not fail the request: its entry in the response says why it was not set.
    fn replace_group(&mut self, group: Group, wanted: Vec<Result<Located>>) -> Body {
        self.remove_group(&group);
        let reason = group.stop_reason();
        let mut active = Vec::new();
        let mut answers = Vec::new();
        for located in wanted {
            self.breakpoints.last_number += 1;
            let number = self.breakpoints.last_number;
            let mut subscriptions = Vec::new();
            let outcome = located.and_then(|located| {
                self.subscribe(&located, &mut subscriptions)?;
                Ok(located.line)
            });
            for subscription in subscriptions {
                active.push(ActiveBreakpoint {
                    subscription,
                    number,
                    reason,
                });
            }
            answers.push(Breakpoint {
                id: number,
                verified: outcome.is_ok(),
                message: outcome.as_ref().err().map(Error::to_string),
                line: outcome.unwrap_or_default(),
            });
        }
        self.breakpoints.groups.insert(group, active);
        Body::Breakpoints {
            breakpoints: answers,
        }
    }

    fn remove_group(&mut self, group: &Group) {
        let craft = &mut self.simulation.craft;
        for breakpoint in self.breakpoints.groups.remove(group).unwrap_or_default() {
            // A script may have removed the breakpoint, or restored another craft.
            let is_still_set = craft
                .subscriptions
                .breakpoints()
                .any(|(subscription, _)| subscription == breakpoint.subscription);
            if is_still_set {
                craft.unsubscribe(breakpoint.subscription);
            }
        }
    }

    /// Sets a breakpoint of the craft at each site. Each is added to `subscriptions` at once, so
    /// that it can be removed even if a later one fails.
    fn subscribe(
        &mut self,
        located: &Located,
        subscriptions: &mut Vec<SubscriptionId>,
    ) -> Result<()> {
        if self.no_debug {
            refuse!("the craft runs without debugging");
        }
        let condition = if located.condition.trim().is_empty() {
            None
        } else {
            Some(compile_condition(&self.simulation, &located.condition)?)
        };
        let craft = &mut self.simulation.craft;
        let mut tracepoints = Vec::new();
        for site in &located.sites {
            let stop = Reaction::Stop(condition.clone());
            tracepoints.push(match site {
                Site::Code { processor, places } => {
                    instruction_tracepoint(craft, *processor, places, stop)?
                }
                Site::Watch { watched, subject } => watched.tracepoint(craft, subject, stop)?,
            });
        }
        for tracepoint in tracepoints {
            subscriptions.push(craft.subscribe(tracepoint)?);
        }
        Ok(())
    }
}

/// Takes the outcomes of one search in each processor, and returns those that succeeded. If none
/// did, it returns the first error.
fn successes_or_first_error<T>(outcomes: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut successes = Vec::new();
    let mut first_error = None;
    for outcome in outcomes {
        match outcome {
            Ok(success) => successes.push(success),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    if successes.is_empty() {
        return Err(first_error.unwrap_or_else(|| Error::new("the craft has no processor")));
    }
    Ok(successes)
}
