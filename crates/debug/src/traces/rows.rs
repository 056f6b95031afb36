//! Traces as lines of text, and as CSV.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::trace::{Carries, Channel, Format, Sink};
use super::{Output, close};
use crate::listed::Listed;
use crate::processor::{Processor, decode};
use crate::views::shown;
use flatsat_base::time::exact_seconds;
use flatsat_executive::Craft;
use flatsat_executive::subscriptions::Hit;
use flatsat_formats::text::{as_cell, printable};
use flatsat_kernel::{ElementId, Occurrence, Value};

const COLUMNS: [&str; 8] = [
    "seconds", "type", "name", "address", "value", "symbol", "source", "text",
];

enum Writer {
    Text(Output),
    Csv(Box<csv::Writer<Output>>),
}

/// An instruction as it was when last listed.
struct Known {
    code: Option<[u16; 8]>,
    listed: Listed,
    line: String,
}

pub struct Rows {
    writer: Writer,
    channels: Vec<Channel>,
    /// Each processor's programs as they were at first. A processor that maps its addresses reports no
    /// code with its hits.
    paged: BTreeMap<ElementId, BTreeMap<u32, u16>>,
    known: BTreeMap<(ElementId, u32), Known>,
}

impl Rows {
    pub fn new(
        output: Output,
        format: Format,
        channels: Vec<Channel>,
        craft: &Craft,
    ) -> io::Result<Self> {
        let mut writer = if format == Format::Csv {
            Writer::Csv(csv::Writer::from_writer(output).into())
        } else {
            Writer::Text(output)
        };
        if let Writer::Csv(csv) = &mut writer {
            csv.write_record(COLUMNS)?;
        }
        let directory = craft.directory();
        let processors = directory
            .listings
            .iter()
            .map(|(&id, listing)| (id, Processor::new(craft, id, listing)));
        let paged = processors.map(|(id, processor)| (id, processor.code()));
        Ok(Self {
            writer,
            channels,
            paged: paged.collect(),
            known: BTreeMap::new(),
        })
    }

    fn instruction(&mut self, hit: &Hit, address: u32, code: Option<[u16; 8]>) -> io::Result<()> {
        let (key, Some(listing)) = (
            (hit.element, address),
            hit.directory.listings.get(&hit.element),
        ) else {
            return Ok(());
        };
        if self.known.get(&key).is_none_or(|known| known.code != code) {
            let loaded = || {
                (address..address + 3)
                    .map_while(|at| self.paged.get(&hit.element)?.get(&at).copied())
                    .collect()
            };
            let listed = Listed::new(
                listing,
                address,
                decode(listing, address, &code.map_or_else(loaded, Vec::from)),
            );
            self.known.insert(
                key,
                Known {
                    code,
                    line: printable(&listed.to_string()),
                    listed,
                },
            );
        }
        let (Known { listed, line, .. }, name) =
            (&self.known[&key], &hit.directory.names[hit.element]);
        match &mut self.writer {
            Writer::Text(output) => writeln!(
                output,
                "{}  {name:<12} {line}",
                exact_seconds(hit.nanoseconds)
            ),
            Writer::Csv(csv) => {
                let (address, symbol) = (
                    address.to_string(),
                    listed.symbol.as_deref().unwrap_or_default(),
                );
                record(
                    csv,
                    hit.nanoseconds,
                    [
                        "instruction",
                        name,
                        &address,
                        "",
                        symbol,
                        &listed.place(),
                        &listed.instruction,
                    ],
                )
            }
        }
    }
}

fn record(csv: &mut csv::Writer<Output>, time: i64, cells: [&str; 7]) -> io::Result<()> {
    // The library's own conversion hides the kind of error, by which a closed pipe is known.
    let with_kind = |error: csv::Error| match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    };
    csv.write_record(std::iter::once(exact_seconds(time)).chain(cells.map(as_cell)))
        .map_err(with_kind)
}

impl Sink for Rows {
    fn hit(&mut self, channel: usize, hit: &Hit) -> io::Result<()> {
        let (address, value) = match hit.occurrence {
            Occurrence::Instruction { address, code, .. } => {
                return self.instruction(hit, address, code);
            }
            Occurrence::Interrupt { number, address } => (address.to_string(), number.to_string()),
            Occurrence::Read { address, value, .. } | Occurrence::Write { address, value, .. } => {
                (address.to_string(), value.to_string())
            }
            _ => (String::new(), hit.message().unwrap_or_default()),
        };
        match &mut self.writer {
            Writer::Text(output) => {
                writeln!(
                    output,
                    "{}  {}",
                    exact_seconds(hit.nanoseconds),
                    printable(&hit.to_string())
                )
            }
            Writer::Csv(csv) => {
                let listed = hit
                    .instruction()
                    .map(|(listing, address)| Listed::new(listing, address, None));
                let (symbol, place) = listed
                    .map(|it| (it.symbol.clone().unwrap_or_default(), it.place()))
                    .unwrap_or_default();
                let name = &self.channels[channel].name;
                record(
                    csv,
                    hit.nanoseconds,
                    [
                        hit.kind(),
                        name,
                        &address,
                        &value,
                        &symbol,
                        &place,
                        &hit.to_string(),
                    ],
                )
            }
        }
    }

    fn value(&mut self, channel: usize, time: i64, value: &Value) -> io::Result<()> {
        let Channel {
            name,
            carries: Carries::Variable(variable),
        } = &self.channels[channel]
        else {
            return Ok(());
        };
        match &mut self.writer {
            Writer::Text(output) => {
                writeln!(
                    output,
                    "{}  {name} = {}",
                    exact_seconds(time),
                    printable(&shown(variable, value))
                )
            }
            Writer::Csv(csv) => record(
                csv,
                time,
                [
                    "variable",
                    name,
                    "",
                    &value.to_string(),
                    "",
                    "",
                    &variable.unit,
                ],
            ),
        }
    }

    fn finish(self: Box<Self>, _: i64) -> io::Result<()> {
        close(match self.writer {
            Writer::Text(output) => output,
            Writer::Csv(csv) => csv.into_inner().map_err(csv::IntoInnerError::into_error)?,
        })
    }
}
