//! Breakpoints, which an editor sets a whole group at a time.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::Target;
use super::code::Source;
use crate::breakpoints::{Watched, on_instructions, test_from_text};
use flatsat_base::{Error, Result};
use flatsat_executive::subscriptions::{Reaction, SubscriptionId, Tracepoint};
use flatsat_kernel::ElementId;

#[derive(Default)]
pub struct Breakpoints {
    /// For each file or other kind: the lookouts, each with its number for the editor and its reason for a stop.
    groups: BTreeMap<String, Vec<(SubscriptionId, u64, &'static str)>>,
    last_number: u64,
}

impl Breakpoints {
    pub fn reason_for(&self, monitor: Option<SubscriptionId>) -> (&'static str, Option<u64>) {
        let own = self
            .groups
            .values()
            .flatten()
            .find(|(id, ..)| Some(*id) == monitor);
        own.map_or(("breakpoint", None), |&(_, number, reason)| {
            (reason, Some(number))
        })
    }
}

/// The fields of every kind.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Wanted {
    condition: String,
    line: usize,
    name: String,
    instruction_reference: String,
    offset: i64,
    data_id: String,
    access_type: Option<String>,
}

#[derive(Deserialize)]
pub struct Group {
    #[serde(default)]
    source: Source,
    #[serde(default)]
    breakpoints: Vec<Wanted>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DataQuery {
    name: String,
    variables_reference: Option<usize>,
    frame_id: Option<u64>,
}

/// What a breakpoint is on.
enum Subject {
    /// A processor, and places in its program.
    Code(ElementId, String),
    Other(Watched, String),
}

type Resolver = fn(&Target, &Wanted) -> Result<Vec<Subject>>;

/// The subjects of one breakpoint, and what the editor is told of it.
type Resolved = Result<(Vec<Subject>, Json)>;

impl Target {
    fn replace(
        &mut self,
        group: String,
        reason: &'static str,
        wanted: &[Wanted],
        resolved: Vec<Resolved>,
    ) -> Result<Json> {
        for (id, ..) in self.breakpoints.groups.remove(&group).unwrap_or_default() {
            // A script may have removed it, or restored another craft.
            let craft = &mut self.simulation.craft;
            if craft.subscriptions.breakpoints().any(|(own, _)| own == id) {
                craft.unsubscribe(id);
            }
        }
        let mut answers = Vec::new();
        for (Wanted { condition, .. }, resolved) in wanted.iter().zip(resolved) {
            self.breakpoints.last_number += 1;
            let (number, own) = (
                self.breakpoints.last_number,
                self.breakpoints.groups.entry(group.clone()).or_default(),
            );
            let posted = resolved.and_then(|(subjects, answer)| {
                if self.no_debug {
                    return Err(Error::new("the craft runs without debugging"));
                }
                let test = (!condition.trim().is_empty())
                    .then(|| test_from_text(&self.simulation, condition))
                    .transpose()?;
                let craft = &mut self.simulation.craft;
                let lookout = |subject: &Subject| match subject {
                    Subject::Code(id, places) => {
                        on_instructions(craft, *id, places, Reaction::Stop(test.clone()))
                    }
                    Subject::Other(watched, text) => {
                        watched.lookout(craft, text, Reaction::Stop(test.clone()))
                    }
                };
                for lookout in subjects
                    .iter()
                    .map(lookout)
                    .collect::<Result<Vec<Tracepoint>>>()?
                {
                    own.push((craft.subscribe(lookout)?, number, reason));
                }
                Ok(answer)
            });
            let is_verified = posted.is_ok();
            let mut answer = posted.unwrap_or_else(|error| json!({ "message": error.to_string() }));
            (answer["id"], answer["verified"]) = (number.into(), is_verified.into());
            answers.push(answer);
        }
        Ok(json!({ "breakpoints": answers }))
    }

    /// Every processor that has the line stops there.
    pub(super) fn set_line_breakpoints(
        &mut self,
        Group {
            source,
            breakpoints,
        }: Group,
    ) -> Result<Json> {
        let (file, directory) = (self.file_of(&source)?, self.simulation.craft.directory());
        let resolve = |wanted: &Wanted| {
            let line = wanted.line.saturating_add(1 - self.first_line);
            let found = any(directory
                .listings
                .iter()
                .map(|(&id, listing)| Ok((id, listing.code_at_line(&file, line)?))))?;
            let nearest = found
                .iter()
                .map(|(_, (line, _))| *line)
                .min()
                .unwrap_or(line);
            let own = found.into_iter().filter(|(_, (line, _))| *line == nearest);
            let subjects = own.map(|(id, (_, addresses))| {
                Subject::Code(
                    id,
                    Vec::from_iter(addresses.iter().map(u32::to_string)).join(","),
                )
            });
            Ok((
                subjects.collect(),
                json!({ "line": nearest - 1 + self.first_line }),
            ))
        };
        let resolved = breakpoints.iter().map(resolve).collect();
        self.replace(
            format!("file {}", file.display()),
            "breakpoint",
            &breakpoints,
            resolved,
        )
    }

    pub(super) fn set_breakpoints(
        &mut self,
        command: &str,
        Group { breakpoints, .. }: Group,
    ) -> Result<Json> {
        let (reason, resolve): (_, Resolver) = match command {
            "setFunctionBreakpoints" => ("function breakpoint", Self::at_symbol),
            "setInstructionBreakpoints" => ("instruction breakpoint", |target, wanted| {
                let (id, address) =
                    target.address_of(&wanted.instruction_reference, wanted.offset)?;
                Ok(vec![Subject::Code(id, address.to_string())])
            }),
            _ => ("data breakpoint", |_, wanted| {
                let watched = match wanted.access_type.as_deref() {
                    Some("read") => Watched::Reads,
                    Some("readWrite") => Watched::Accesses,
                    _ => Watched::Writes,
                };
                Ok(vec![Subject::Other(watched, wanted.data_id.clone())])
            }),
        };
        let resolved = breakpoints
            .iter()
            .map(|wanted| Ok((resolve(self, wanted)?, json!({}))))
            .collect();
        self.replace(command.into(), reason, &breakpoints, resolved)
    }

    /// `LABEL` is in every processor that has it, and `cpu[LABEL]` in one.
    fn at_symbol(&self, Wanted { name, .. }: &Wanted) -> Result<Vec<Subject>> {
        let craft = &self.simulation.craft;
        if let Some((processor, places)) = name
            .trim()
            .strip_suffix(']')
            .and_then(|rest| rest.split_once('['))
        {
            return Ok(vec![Subject::Code(
                craft.processor(processor)?,
                places.into(),
            )]);
        }
        any(craft.directory().listings.iter().map(|(&id, listing)| {
            listing
                .addresses(name)
                .map(|_| Subject::Code(id, name.clone()))
        }))
    }

    pub(super) fn set_exception_breakpoints(&mut self, filters: Vec<String>) -> Result<Json> {
        let directory = self.simulation.craft.directory();
        let all = || {
            directory
                .listings
                .keys()
                .map(|&id| Subject::Other(Watched::Interrupts, directory.names[id].clone()))
        };
        let resolve = |filter: &String| match filter.as_str() {
            "interrupts" => Ok((all().collect(), json!({}))),
            _ => Err(Error::unknown("filter", filter, ["interrupts"])),
        };
        let wanted = Vec::from_iter(filters.iter().map(|_| Wanted::default()));
        self.replace(
            "exceptions".into(),
            "exception",
            &wanted,
            filters.iter().map(resolve).collect(),
        )
    }

    pub(super) fn data_breakpoint_info(
        &mut self,
        DataQuery {
            name,
            variables_reference,
            frame_id,
        }: DataQuery,
    ) -> Result<Json> {
        let path = match variables_reference {
            Some(parent) => self.path_within(parent, &name),
            None => self
                .path_named(&name, frame_id)
                .map(|path| path.unwrap_or(name)),
        };
        Ok(
            match path.and_then(|path| self.simulation.craft.addressed(&path).map(|_| path)) {
                Ok(path) => {
                    json!({ "dataId": path, "description": path, "accessTypes": ["read", "write", "readWrite"], "canPersist": true })
                }
                Err(error) => json!({ "dataId": null, "description": error.to_string() }),
            },
        )
    }
}

/// Those that have succeeded, or the first error if none has.
fn any<T>(outcomes: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (found, failed): (Vec<_>, Vec<_>) = outcomes.partition(Result::is_ok);
    if found.is_empty() && failed.is_empty() {
        return Err(Error::new("the craft has no processor"));
    }
    if found.is_empty() { failed } else { found }
        .into_iter()
        .collect()
}
