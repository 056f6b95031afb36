//! Writes a trace with one row for each event, either as lines of text or as CSV.
//!
//! A *channel* is one thing that is traced, such as a processor's instructions or one variable. A
//! *hit* is the record of one watched event, such as an instruction, a write or a message. A *unit*
//! of memory is what one address holds: a byte or a 16-bit word.

use std::collections::BTreeMap;
use std::io::{self, Write};

use flatsat_base::time::exact_seconds;
use flatsat_executive::Craft;
use flatsat_executive::subscriptions::Hit;
use flatsat_executive::symbols::Listing;
use flatsat_formats::text::{as_cell, printable};
use flatsat_kernel::{ElementId, Occurrence, Value};

use super::channels::{Carries, Channel};
use super::trace::{Format, Sink};
use super::{Output, close};
use crate::listed::ListedInstruction;
use crate::processor::{Processor, decode};
use crate::views::shown;

const COLUMNS: [&str; 8] = [
    "seconds", "type", "name", "address", "value", "symbol", "source", "text",
];

/// The bytes or words at an instruction's address, if its processor has reported them.
type ReportedCode = Option<[u16; 8]>;

/// One row of CSV. A cell that does not apply is empty.
#[derive(Default)]
struct CsvRow<'a> {
    nanoseconds: i64,
    event_type: &'a str,
    name: &'a str,
    address: &'a str,
    value: &'a str,
    symbol: &'a str,
    source: &'a str,
    text: &'a str,
}

impl CsvRow<'_> {
    fn write_to(&self, csv: &mut csv::Writer<Output>) -> io::Result<()> {
        let cells = [
            exact_seconds(self.nanoseconds),
            as_cell(self.event_type),
            as_cell(self.name),
            as_cell(self.address),
            as_cell(self.value),
            as_cell(self.symbol),
            as_cell(self.source),
            as_cell(self.text),
        ];
        // The `csv` crate's conversion to `io::Error` loses the kind of the error. The kind must be
        // kept, as that is how a closed pipe is recognised.
        csv.write_record(cells).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
            _ => error.into(),
        })
    }
}

enum Writer {
    Text(Output),
    Csv(Box<csv::Writer<Output>>),
}

/// An instruction that has been disassembled. It is kept so that a loop's instructions need not be
/// disassembled again at each pass.
struct CachedInstruction {
    /// The code from which it was disassembled. If other code is later reported at the same
    /// address, the instruction is disassembled anew.
    code: ReportedCode,
    listed: ListedInstruction,
    /// Its line in a trace of text.
    text: String,
}

pub struct Rows {
    writer: Writer,
    channels: Vec<Channel>,
    /// Each processor's code by address, as it was when the trace was set up. It is needed for a
    /// processor that translates its addresses through page registers, as such a processor's hits
    /// do not carry the instruction's code.
    initial_code: BTreeMap<ElementId, BTreeMap<u32, u16>>,
    /// The instructions that have been traced, by processor and address.
    instructions: BTreeMap<(ElementId, u32), CachedInstruction>,
}

impl Rows {
    pub fn new(
        output: Output,
        format: Format,
        channels: Vec<Channel>,
        craft: &Craft,
    ) -> io::Result<Self> {
        let writer = if format == Format::Csv {
            let mut csv = csv::Writer::from_writer(output);
            csv.write_record(COLUMNS)?;
            Writer::Csv(Box::new(csv))
        } else {
            Writer::Text(output)
        };
        let mut initial_code = BTreeMap::new();
        for (&id, listing) in &craft.directory().listings {
            initial_code.insert(id, Processor::new(craft, id, listing).code());
        }
        Ok(Self {
            writer,
            channels,
            initial_code,
            instructions: BTreeMap::new(),
        })
    }

    fn write_instruction(&mut self, hit: &Hit, address: u32, code: ReportedCode) -> io::Result<()> {
        let processor = hit.element;
        let Some(listing) = hit.directory.listings.get(&processor) else {
            return Ok(());
        };
        let key = (processor, address);
        let cached = self.instructions.get(&key);
        if cached.is_none_or(|cached| cached.code != code) {
            let instruction = self.disassemble(processor, listing, address, code);
            self.instructions.insert(key, instruction);
        }
        let CachedInstruction { listed, text, .. } = &self.instructions[&key];
        let name = &hit.directory.names[processor];
        match &mut self.writer {
            Writer::Text(output) => {
                let seconds = exact_seconds(hit.nanoseconds);
                writeln!(output, "{seconds}  {name:<12} {text}")
            }
            Writer::Csv(csv) => CsvRow {
                nanoseconds: hit.nanoseconds,
                event_type: "instruction",
                name,
                address: &address.to_string(),
                value: "",
                symbol: listed.symbol.as_deref().unwrap_or_default(),
                source: &listed.place(),
                text: &listed.instruction,
            }
            .write_to(csv),
        }
    }

    fn disassemble(
        &self,
        processor: ElementId,
        listing: &Listing,
        address: u32,
        code: ReportedCode,
    ) -> CachedInstruction {
        let units: Vec<u16> = match code {
            Some(units) => units.into(),
            None => {
                let end = address.saturating_add(listing.architecture.longest_instruction());
                let initial_unit = |address| self.initial_code.get(&processor)?.get(&address);
                (address..end).map_while(initial_unit).copied().collect()
            }
        };
        let listed = ListedInstruction::new(listing, address, decode(listing, address, &units));
        CachedInstruction {
            code,
            text: printable(&listed.to_string()),
            listed,
        }
    }
}

/// Writes an interrupt, an access or a message as CSV, with the instruction that caused it.
fn write_csv_event(csv: &mut csv::Writer<Output>, name: &str, hit: &Hit) -> io::Result<()> {
    let (address, value) = match hit.occurrence {
        Occurrence::Interrupt { number, address } => (address.to_string(), number.to_string()),
        Occurrence::Read { address, value, .. } | Occurrence::Write { address, value, .. } => {
            (address.to_string(), value.to_string())
        }
        _ => (String::new(), hit.message().unwrap_or_default()),
    };
    let mut symbol = String::new();
    let mut source = String::new();
    if let Some((listing, instruction_address)) = hit.instruction() {
        // Only its source line and symbol are wanted, so the instruction is not decoded.
        let listed = ListedInstruction::new(listing, instruction_address, None);
        source = listed.place();
        symbol = listed.symbol.unwrap_or_default();
    }
    let row = CsvRow {
        nanoseconds: hit.nanoseconds,
        event_type: hit.kind(),
        name,
        address: &address,
        value: &value,
        symbol: &symbol,
        source: &source,
        text: &hit.to_string(),
    };
    row.write_to(csv)
}

impl Sink for Rows {
    fn hit(&mut self, channel: usize, hit: &Hit) -> io::Result<()> {
        if let Occurrence::Instruction { address, code, .. } = hit.occurrence {
            return self.write_instruction(hit, address, code);
        }
        match &mut self.writer {
            Writer::Text(output) => {
                let seconds = exact_seconds(hit.nanoseconds);
                writeln!(output, "{seconds}  {}", printable(&hit.to_string()))
            }
            Writer::Csv(csv) => write_csv_event(csv, &self.channels[channel].name, hit),
        }
    }

    fn value(&mut self, channel: usize, time: i64, value: &Value) -> io::Result<()> {
        let Channel { name, carries } = &self.channels[channel];
        let Carries::Variable(variable) = carries else {
            return Ok(());
        };
        match &mut self.writer {
            Writer::Text(output) => {
                let text = printable(&shown(variable, value));
                writeln!(output, "{}  {name} = {text}", exact_seconds(time))
            }
            Writer::Csv(csv) => CsvRow {
                nanoseconds: time,
                event_type: "variable",
                name,
                value: &value.to_string(),
                text: &variable.unit,
                ..CsvRow::default()
            }
            .write_to(csv),
        }
    }

    fn finish(self: Box<Self>, _end: i64) -> io::Result<()> {
        let output = match self.writer {
            Writer::Text(output) => output,
            Writer::Csv(csv) => csv.into_inner().map_err(csv::IntoInnerError::into_error)?,
        };
        close(output)
    }
}
