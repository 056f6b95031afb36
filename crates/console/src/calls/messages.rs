//! Gathers a page of a bus's messages, as history is replayed for the call `bus`.
//!
//! A *call* is a request from the web console's page. A *tag* is the serial number by which the
//! craft knows a ground command. *Time zero* is the instant at which the sequences start.

use std::collections::VecDeque;
use std::ops::Range;

use flatsat_base::Result;
use flatsat_base::time::{Nanos, exact_seconds};
use flatsat_elements::bus_protocol::{BusProtocol, MessagePart, Traffic};
use flatsat_kernel::ProbeRecord;
use flatsat_validate::FlightHandle;
use flatsat_validate::progress::{self, ExecutedCommand};
use serde::Serialize;

use super::Arguments;
use super::terminals::Terminal;

const DEFAULT_MESSAGES: usize = 100;
const MAX_MESSAGES: usize = 10_000;

/// A message as the page gets it.
#[derive(Serialize)]
pub struct Row {
    /// The instant at which it began, counted from time zero.
    nanoseconds: i64,
    channel: Option<String>,
    transfer: String,
    /// The names of the terminals that take part.
    names: Vec<String>,
    /// The ground command that the message carries, or else the protocol's name for its command.
    command: Option<String>,
    data: String,
    errors: Vec<&'static str>,
    #[serde(skip)]
    terminals: Vec<u8>,
    #[serde(skip)]
    tag: Option<u32>,
    #[serde(skip)]
    awaits_reply: bool,
}

impl Row {
    /// All that the page shows of the message, in upper case.
    fn searched_text(&self) -> String {
        let parts = [
            &exact_seconds(self.nanoseconds),
            &self.transfer,
            &self.names.join(" "),
            self.command.as_deref().unwrap_or_default(),
            &self.data,
            &self.errors.join(" ").replace('_', " "),
        ];
        parts.join(" ").to_uppercase()
    }
}

/// Which messages the page has asked for.
struct Filter {
    terminal: Option<u8>,
    /// Text that the message must hold, in upper case.
    text: String,
    only_errors: bool,
}

impl Filter {
    fn accepts(&self, row: &Row) -> bool {
        let has_terminal = self
            .terminal
            .is_none_or(|terminal| row.terminals.contains(&terminal));
        has_terminal
            && (!self.only_errors || !row.errors.is_empty())
            && (self.text.is_empty() || row.searched_text().contains(&self.text))
    }
}

/// A device behind a terminal has taken a ground command.
struct TakenCommand {
    nanoseconds: i64,
    terminal: u8,
    tag: u32,
}

/// Collects the latest messages that pass a filter.
pub struct MessageList<'a> {
    filter: Filter,
    terminals: &'a [Terminal],
    flight: &'a FlightHandle,
    /// How many messages are wanted.
    count: usize,
    /// How many of the latest messages come after those.
    skip: usize,
    /// The machine's time at time zero, from which the page counts.
    time_zero: Nanos,
    /// The latest message, which is held back because a reply may still complete it.
    latest: Option<Row>,
    /// The commands that have yet to be matched with the messages that brought them.
    taken: VecDeque<TakenCommand>,
    rows: VecDeque<Row>,
    pub seen: usize,
    pub matched: usize,
    /// The sum of the messages' durations.
    pub busy_time: Nanos,
}

impl<'a> MessageList<'a> {
    pub fn new(
        arguments: &Arguments,
        terminals: &'a [Terminal],
        flight: &'a FlightHandle,
        time_zero: Nanos,
    ) -> Result<Self> {
        let text = arguments.optional_text("text")?.unwrap_or_default();
        Ok(Self {
            filter: Filter {
                terminal: arguments.get("terminal")?,
                text: text.trim().to_uppercase(),
                only_errors: arguments.flag("errors")?,
            },
            terminals,
            flight,
            count: arguments.count("count", DEFAULT_MESSAGES, MAX_MESSAGES)?,
            skip: arguments.count("skip", 0, usize::MAX)?,
            time_zero,
            latest: None,
            taken: VecDeque::new(),
            rows: VecDeque::new(),
            seen: 0,
            matched: 0,
            busy_time: 0,
        })
    }

    fn since_zero(&self, instant: Nanos) -> i64 {
        instant as i64 - self.time_zero as i64
    }

    pub fn add(&mut self, protocol: &dyn BusProtocol, time: Nanos, record: &ProbeRecord) {
        let traffic = Traffic {
            occurrence: &record.occurrence,
            values: record.values.iter().flatten().collect(),
        };
        let Some(summary) = protocol.summary(&traffic) else {
            return;
        };
        self.busy_time += summary.duration;
        if summary.part == MessagePart::Reply {
            if let Some(request) = &mut self.latest {
                request.data = summary.data;
                request.errors = summary.errors;
                request.awaits_reply = false;
            }
            return;
        }
        let nanoseconds = self.since_zero(summary.start.unwrap_or(time));
        self.release_latest(nanoseconds);
        let taking_part = self
            .terminals
            .iter()
            .filter(|terminal| summary.terminals.contains(&terminal.address));
        self.latest = Some(Row {
            nanoseconds,
            channel: protocol.channel(&traffic),
            transfer: summary.transfer,
            names: taking_part.map(|terminal| terminal.name.clone()).collect(),
            command: summary.command.map(String::from),
            data: summary.data,
            errors: summary.errors,
            terminals: summary.terminals,
            tag: summary.tag,
            awaits_reply: summary.part == MessagePart::Request,
        });
    }

    /// Notes that a device behind the `terminal` has taken the command with this tag.
    pub fn add_taken_command(&mut self, time: Nanos, terminal: u8, tag: u32) {
        self.taken.push_back(TakenCommand {
            nanoseconds: self.since_zero(time),
            terminal,
            tag,
        });
    }

    /// Passes the latest message through the filter. The next one begins at `next_start`.
    fn release_latest(&mut self, next_start: i64) {
        let Some(mut row) = self.latest.take() else {
            return;
        };
        while let Some(taken) = self
            .taken
            .pop_front_if(|taken| taken.nanoseconds <= next_start)
        {
            if taken.nanoseconds > row.nanoseconds && row.terminals.contains(&taken.terminal) {
                row.tag = Some(taken.tag);
            }
        }
        if let Some(tag) = row.tag
            && let Ok(Some(command)) = progress::command_with_tag(self.flight, tag, row.nanoseconds)
        {
            row.command = Some(command);
        }

        self.seen += 1;
        if self.filter.accepts(&row) {
            self.matched += 1;
            self.rows.push_back(row);
            if self.rows.len() > self.count.saturating_add(self.skip) {
                self.rows.pop_front();
            }
        }
    }

    /// Ends the replay, which has covered the time `replayed`. It gives the wanted messages in the
    /// order in which they were sent, and the commands that the craft executed among them.
    pub fn finish(&mut self, replayed: Range<Nanos>) -> Result<(Vec<Row>, Vec<ExecutedCommand>)> {
        // A request that has only just been sent may yet be answered, and so is left out.
        self.latest.take_if(|row| row.awaits_reply);
        self.release_latest(i64::MAX);
        let is_earliest_page = self.rows.len() == self.matched;
        let mut rows = Vec::from(std::mem::take(&mut self.rows));
        let later_rows = rows.split_off(rows.len().saturating_sub(self.skip));

        // An execution is on the page of the message before it.
        let start = match rows.first() {
            Some(first) if !is_earliest_page => first.nanoseconds,
            _ => self.since_zero(replayed.start),
        };
        let end = match later_rows.first() {
            Some(next) => next.nanoseconds,
            None => self.since_zero(replayed.end) + 1,
        };
        let mut executed = progress::executed_commands(self.flight, start..end)?;
        let Filter {
            text, only_errors, ..
        } = &self.filter;
        executed
            .retain(|execution| !only_errors && execution.command.to_uppercase().contains(text));
        Ok((rows, executed))
    }
}
