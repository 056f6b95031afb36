//! The latest traffic of a bus or a serial line. It is had by replaying history, so it costs nothing until asked for.

use std::collections::{BTreeSet, VecDeque};

use flatsat_block_bus::{BROADCAST, Header, Operation};
use flatsat_executive::Simulation;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::Desk;
use super::calls::Arguments;
use flatsat_base::time::{Nanos, Period, SECOND};
use flatsat_base::{Error, Result};
use flatsat_executive::{RECORDED_VARIABLES, shown_message};
use flatsat_ground::pace::Pace;
use flatsat_kernel::{ElementId, Entry, Interest, Machine, Occurrence, PortType, ProbeRecord};

/// Bytes of a message that are shown.
const SHOWN_BYTES: usize = 256;

const NO_REPLY: &str = "response_timeout";

enum Form {
    Mil1553,
    /// With the time of a bit.
    Block(Period),
    Plain,
}

pub struct Bus {
    pub name: String,
    pub protocol: String,
    form: Form,
    element: ElementId,
    interest: Interest,
}

pub fn all(machine: &Machine) -> Vec<Bus> {
    let bus = |end: flatsat_kernel::End| {
        let (element, heard) = (
            &machine.elements()[end.element],
            Interest::Messages(Some(end.port)),
        );
        let (name, protocol, form, interest) =
            match (&*element.kind, &element.ports()[end.port].carries) {
                ("tap", _) => return None,
                ("mil1553_bus", _) => (
                    element.name.clone(),
                    "1553".into(),
                    Form::Mil1553,
                    Interest::Announcements,
                ),
                ("block_bus_controller", PortType::Bus { protocol }) => (
                    element.name.clone(),
                    protocol.clone(),
                    Form::Block(element.options.period("rate").ok()?),
                    heard,
                ),
                (_, PortType::Bus { protocol }) => {
                    (machine.path(end), protocol.clone(), Form::Plain, heard)
                }
                (_, PortType::Bytes) => (machine.path(end), "bytes".into(), Form::Plain, heard),
                _ => return None,
            };
        Some(Bus {
            name,
            protocol,
            form,
            element: end.element,
            interest,
        })
    };
    let mut all = Vec::from_iter(
        BTreeSet::from_iter(machine.splices().iter().map(|it| it.source))
            .into_iter()
            .filter_map(bus),
    );
    all.sort_by_key(|bus| matches!(bus.form, Form::Plain));
    all
}

#[derive(Default, Serialize)]
struct Message {
    nanoseconds: i64,
    channel: Option<String>,
    transfer: String,
    data: String,
    errors: Vec<&'static str>,
    #[serde(skip)]
    terminals: Vec<u8>,
}

fn hexadecimal(bytes: &[u8]) -> String {
    let shown = bytes
        .iter()
        .take(SHOWN_BYTES)
        .map(|byte| format!("{byte:02X}"));
    Vec::from_iter(shown.chain((bytes.len() > SHOWN_BYTES).then(|| "…".into()))).join(" ")
}

fn block_request(bytes: &[u8]) -> Message {
    let Some((
        Header {
            operation,
            terminal,
            address,
            count,
            tag,
        },
        data,
    )) = Header::of_request(bytes)
    else {
        return Message {
            data: hexadecimal(bytes),
            errors: vec!["format_error"],
            ..Message::default()
        };
    };
    let end = format!(
        "{} at {address:04X}",
        if terminal == BROADCAST {
            "all".into()
        } else {
            format!("RT{terminal}")
        }
    );
    let (ends, errors) = match operation {
        Operation::Read => (format!("{end} > BC"), vec![NO_REPLY]),
        Operation::Write => (format!("BC > {end}"), Vec::new()),
        Operation::Fill => (format!("fill {end}"), Vec::new()),
    };
    let transfer = format!(
        "{ends} x{count}{}",
        if tag == 0 {
            String::new()
        } else {
            format!(", tag {tag}")
        }
    );
    Message {
        transfer,
        data: hexadecimal(data),
        errors,
        terminals: vec![terminal],
        ..Message::default()
    }
}

/// Sifts messages as they are replayed.
#[derive(Default)]
struct Sieve {
    count: usize,
    terminal: Option<u8>,
    /// In upper case.
    text: String,
    only_errors: bool,
    /// The latest, which a reply may still add to.
    open: Option<Message>,
    kept: VecDeque<Message>,
    seen: usize,
    matched: usize,
    busy: Nanos,
}

impl Sieve {
    fn push(&mut self, next: Option<Message>) {
        let Some(message) = std::mem::replace(&mut self.open, next) else {
            return;
        };
        self.seen += 1;
        if self
            .terminal
            .is_none_or(|wanted| message.terminals.contains(&wanted))
            && !(self.only_errors && message.errors.is_empty())
            && [&message.transfer, &message.data]
                .iter()
                .any(|it| it.to_uppercase().contains(&self.text))
        {
            self.matched += 1;
            self.kept.push_back(message);
            self.kept
                .drain(..self.kept.len().saturating_sub(self.count));
        }
    }

    /// `zero` is time zero.
    fn see(&mut self, form: &Form, time: Nanos, sight: &ProbeRecord, zero: i64) {
        let nanoseconds = time as i64 - zero;
        let message = match (form, &sight.occurrence) {
            (Form::Mil1553, _) => {
                let values = Vec::from_iter(sight.values.iter().flatten());
                let Some(it) = shown_message(0, &values) else {
                    return;
                };
                Message {
                    nanoseconds: values[2].integer() - zero,
                    channel: Some(format!("{:?}", it.bus())),
                    transfer: it.transfer(),
                    data: it.contents().to_string().trim_start().into(),
                    errors: it
                        .errors()
                        .filter(|&error| error != "message_error")
                        .collect(),
                    terminals: it.commands().map(|command| command.terminal()).collect(),
                }
            }
            (Form::Block(bit), Occurrence::Sent { message, .. }) => {
                self.busy += bit.time_of(8 * message.bytes().len() as u64);
                Message {
                    nanoseconds,
                    ..block_request(message.bytes())
                }
            }
            (Form::Block(bit), Occurrence::Arrived { message, .. }) => {
                self.busy += bit.time_of(8 * message.bytes().len() as u64);
                return self.open.iter_mut().for_each(|it| {
                    (it.data, it.errors) = (hexadecimal(message.bytes()), Vec::new())
                });
            }
            (
                _,
                occurrence @ (Occurrence::Sent { message, .. }
                | Occurrence::Arrived { message, .. }),
            ) => {
                let way = if matches!(occurrence, Occurrence::Sent { .. }) {
                    "sent"
                } else {
                    "received"
                };
                let transfer = format!("{way} x{}", message.bytes().len());
                Message {
                    nanoseconds,
                    transfer,
                    data: hexadecimal(message.bytes()),
                    ..Message::default()
                }
            }
            _ => return,
        };
        self.push(Some(message));
    }
}

pub fn bus(
    _: &mut Desk,
    simulation: &mut Simulation,
    _: &mut Pace,
    given: &Arguments,
) -> Result<Json> {
    let (name, window, craft) = (
        given.text("name")?,
        given.window(SECOND, 600 * SECOND)?,
        &simulation.craft,
    );
    let (buses, now) = (all(&craft.machine), craft.machine.now());
    let Some(Bus {
        form,
        element,
        interest,
        ..
    }) = buses.iter().find(|bus| bus.name == name)
    else {
        return Err(Error::unknown(
            "bus",
            &name,
            buses.iter().map(|bus| &bus.name),
        ));
    };
    let is_1553 = matches!(form, Form::Mil1553);
    let handle = |variable: &str| craft.machine.handle(&format!("{name}.{variable}"));
    let captures = RECORDED_VARIABLES
        .into_iter()
        .filter(|_| is_1553)
        .map(handle)
        .collect::<Result<_>>()?;
    let busy_time = is_1553.then(|| handle("busy_time")).transpose()?;
    let busy_by =
        |machine: &Machine| busy_time.map_or(0, |handle| machine.peek(handle).integer() as Nanos);
    let mut sieve = Sieve {
        count: given.count("count", 100, 10_000)?,
        terminal: given.get("terminal")?,
        text: given
            .any_text("text")?
            .unwrap_or_default()
            .trim()
            .to_uppercase(),
        only_errors: given.get::<Option<_>>("errors")?.unwrap_or(false),
        busy: busy_by(&craft.machine),
        ..Sieve::default()
    };
    let (mut busy_before, zero) = (0, simulation.zero() as i64);
    let post = |machine: &mut Machine| {
        busy_before = busy_by(machine);
        vec![machine.probe(*element, interest.clone(), captures)]
    };
    let from = simulation
        .past()?
        .recall(now.saturating_sub(window), post, |_, record| {
            if let Entry::Occurrence { record: sight, .. } = &record.entry {
                sieve.see(form, record.time, sight, zero);
            }
        })?;
    // A read that has only just been sent may yet be answered.
    sieve
        .open
        .take_if(|it| matches!(form, Form::Block(_)) && it.errors == [NO_REPLY]);
    sieve.push(None);
    let load = sieve.busy.saturating_sub(busy_before) as f64 / (now - from).max(1) as f64;
    let load = (!matches!(form, Form::Plain)).then_some(load.min(1.0));
    Ok(
        json!({ "seen": sieve.seen, "matched": sieve.matched, "load": load, "messages": sieve.kept }),
    )
}
