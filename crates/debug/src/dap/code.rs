//! Stacks, sources, disassembly and memory.
//!
//! The protocol counts bytes, in one space. So a reference is a thread's number and then six
//! hexadecimal digits of a byte's address, or ten for a processor whose addresses need them. A unit
//! of 16 bits is two bytes, in the processor's order.

use std::path::{Path, PathBuf};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::Target;
use crate::listed::Listed;
use crate::processor::{Processor, inspect};
use crate::stepping::{BacktraceEntry, backtrace};
use flatsat_base::refuse;
use flatsat_base::{Error, Result, files};
use flatsat_cpu_common::{ByteOrder, Reference};
use flatsat_kernel::ElementId;

/// Where the thread's number lies in a reference, for processors with few and with many addresses.
const THREAD_SHIFT: u32 = 24;
const WIDE_THREAD_SHIFT: u32 = 40;

/// The most instructions by which a disassembly can be moved from its reference.
const MAX_INSTRUCTION_OFFSET: u32 = 1 << 16;

/// A frame's number is its thread's times this, plus its depth.
pub const FRAMES_PER_THREAD: u64 = 10_000;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Source {
    path: Option<PathBuf>,
    source_reference: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackQuery {
    thread_id: u64,
    start_frame: Option<usize>,
    levels: Option<usize>,
}

/// The fields of a request to disassemble, read or write.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MemoryQuery {
    memory_reference: String,
    offset: i64,
    instruction_offset: i32,
    instruction_count: u16,
    count: u32,
    data: String,
}

fn bytes_per_unit(processor: Processor) -> i64 {
    (processor.architecture().unit_bits() / 8).into()
}

/// Where a byte lies within its unit, in bits from the least significant.
fn shift_of_byte(processor: Processor, byte_address: i64) -> i64 {
    let width = bytes_per_unit(processor);
    let position = byte_address % width;
    match processor.architecture().byte_order() {
        ByteOrder::Big => 8 * (width - 1 - position),
        ByteOrder::Little => 8 * position,
    }
}

pub fn reference(thread: u64, processor: Processor, address: i64) -> String {
    byte_reference(thread, processor, address * bytes_per_unit(processor))
}

fn byte_reference(thread: u64, processor: Processor, byte_address: i64) -> String {
    // The upper half of a thread's references is for the rows before the next thread's address 0.
    let byte_count = processor.architecture().address_count() * bytes_per_unit(processor) as u64;
    let shift = if byte_count < 1 << (THREAD_SHIFT - 1) {
        THREAD_SHIFT
    } else {
        WIDE_THREAD_SHIFT
    };
    format!("0x{:08X}", ((thread as i64) << shift) + byte_address)
}

fn previous(processor: Processor, address: i64) -> i64 {
    u32::try_from(address)
        .ok()
        .and_then(|own| processor.previous(own))
        .map_or(address - 1, i64::from)
}

impl Target {
    /// A reference's thread, and its byte there, which may lie outside memory.
    fn byte_of(&self, reference: &str, offset: i64) -> Result<(u64, i64)> {
        let (Some(number), Ok(offset)) = (
            flatsat_kernel::whole_number::<i64>(reference),
            i32::try_from(offset),
        ) else {
            refuse!("`{reference}` is not a memory reference")
        };
        let shift = if number < 1 << (WIDE_THREAD_SHIFT - 1) {
            THREAD_SHIFT
        } else {
            WIDE_THREAD_SHIFT
        };
        // The rows before address 0 have references too, so the thread's number is rounded.
        let thread = number.saturating_add(1 << (shift - 1)) >> shift;
        Ok((
            thread as u64,
            number - (thread << shift) + i64::from(offset),
        ))
    }

    pub(super) fn address_of(&self, reference: &str, offset: i64) -> Result<(ElementId, i64)> {
        let (thread, byte) = self.byte_of(reference, offset)?;
        let id = self.processor(thread)?;
        Ok((
            id,
            byte.div_euclid(inspect(&self.simulation, id, |it| Ok(bytes_per_unit(it)))?),
        ))
    }

    pub(super) fn file_of(
        &self,
        Source {
            path,
            source_reference,
        }: &Source,
    ) -> Result<PathBuf> {
        let file = self
            .sources
            .get(source_reference.wrapping_sub(1))
            .or(path.as_ref());
        file.cloned()
            .ok_or_else(|| Error::new("the source is not known"))
    }

    fn source_lines(&self, file: &Path) -> Result<Option<Vec<String>>> {
        let craft = &self.simulation.craft;
        Ok(craft
            .programs
            .iter()
            .flat_map(|it| &it.sources)
            .find(|it| it.path == file)
            .map(|it| it.lines.clone()))
    }

    /// A file that is built in, or is no longer what was assembled, is served as it was then.
    fn source(&mut self, file: &str) -> Result<Json> {
        let (path, name) = (
            Path::new(file),
            Path::new(file)
                .file_name()
                .unwrap_or_default()
                .to_string_lossy(),
        );
        let lines = path
            .is_file()
            .then(|| files::read_text(path).ok())
            .flatten()
            .map(|it| it.lines().map(String::from).collect());
        if lines.is_some() && lines == self.source_lines(path)? {
            return Ok(
                json!({ "name": name, "path": path.canonicalize().unwrap_or(path.into()).to_string_lossy() }),
            );
        }
        let position = self
            .sources
            .iter()
            .position(|known| known == path)
            .unwrap_or(self.sources.len());
        self.sources
            .extend((position == self.sources.len()).then(|| path.into()));
        Ok(json!({ "name": name, "origin": file, "sourceReference": position + 1 }))
    }

    pub(super) fn source_text(&self, arguments: &Json) -> Result<Json> {
        let named = |part: &Json| self.file_of(&super::parse(part)?);
        let file = named(&arguments["source"]).or_else(|_| named(arguments))?;
        let lines = self
            .source_lines(&file)?
            .ok_or_else(|| Error::new("no program was assembled from that file"))?;
        Ok(json!({ "content": lines.join("\n") }))
    }

    pub(super) fn stack_trace(
        &mut self,
        StackQuery {
            thread_id,
            start_frame,
            levels,
        }: StackQuery,
    ) -> Result<Json> {
        let id = self.processor(thread_id)?;
        let (places, mut frames) = (backtrace(&mut self.simulation, id)?, Vec::new());
        let wanted = places
            .iter()
            .zip(0..)
            .skip(start_frame.unwrap_or(0))
            .take(levels.filter(|&it| it > 0).unwrap_or(usize::MAX));
        for (BacktraceEntry { listed, kind }, depth) in wanted {
            let name = listed
                .symbol
                .clone()
                .unwrap_or_else(|| format!("0x{:04X}", listed.address));
            let mut frame = json!({
                "id": thread_id * FRAMES_PER_THREAD + depth,
                "name": if *kind == "interrupt" { format!("{name} (interrupted)") } else { name },
                "instructionPointerReference": inspect(&self.simulation, id, |it| Ok(reference(thread_id, it, listed.address.into())))?,
                "line": listed.line.map_or(0, |line| line - 1 + self.first_line),
                "column": listed.line.map_or(0, |_| self.first_column),
            });
            if let Some(file) = &listed.file {
                frame["source"] = self.source(file)?;
            }
            frames.push(frame);
        }
        Ok(json!({ "stackFrames": frames, "totalFrames": places.len() }))
    }

    /// It gives just as many rows as were asked for, as the protocol demands.
    pub(super) fn disassemble(&mut self, query: MemoryQuery) -> Result<Json> {
        let ((id, mut address), offset) = (
            self.address_of(&query.memory_reference, query.offset)?,
            query.instruction_offset,
        );
        if offset.unsigned_abs() > MAX_INSTRUCTION_OFFSET {
            refuse!("a program has only {MAX_INSTRUCTION_OFFSET} addresses");
        }
        let (thread, first_line) = (self.thread(id)?, self.first_line);
        let rows = inspect(&self.simulation, id, |processor| {
            (offset..0).for_each(|_| address = previous(processor, address));
            let row = |_| {
                let mut row = json!({ "address": reference(thread, processor, address), "instruction": "", "presentationHint": "invalid" });
                let Some((instruction, units)) = u32::try_from(address)
                    .ok()
                    .and_then(|it| processor.decode(it))
                else {
                    address += 1;
                    return (row, None);
                };
                let (listed, digits) = (
                    Listed::new(processor.listing, address as u32, Some(instruction)),
                    2 * bytes_per_unit(processor) as usize,
                );
                let code: String = units
                    .iter()
                    .map(|unit| format!(" {unit:0digits$X}"))
                    .collect();
                (row["instruction"], row["presentationHint"]) =
                    (listed.instruction.into(), "normal".into());
                row["instructionBytes"] = format!("{address:04X}:{code}").into();
                listed
                    .symbol
                    .filter(|name| !name.contains('+'))
                    .into_iter()
                    .for_each(|name| row["symbol"] = name.into());
                listed
                    .line
                    .into_iter()
                    .for_each(|line| row["line"] = (line - 1 + first_line).into());
                address += units.len() as i64;
                (row, listed.file)
            };
            Ok(Vec::from_iter(
                (0..offset.max(0) + i32::from(query.instruction_count))
                    .map(row)
                    .skip(offset.max(0) as usize),
            ))
        })?;
        let (mut instructions, mut last_file) = (Vec::new(), None);
        for (mut row, file) in rows {
            if let Some(file) = file.filter(|file| last_file.as_ref() != Some(file)) {
                row["location"] = self.source(last_file.insert(file))?;
            }
            instructions.push(row);
        }
        Ok(json!({ "instructions": instructions }))
    }

    pub(super) fn read_memory(&self, query: MemoryQuery) -> Result<Json> {
        let (thread, start) = self.byte_of(&query.memory_reference, query.offset)?;
        inspect(&self.simulation, self.processor(thread)?, |processor| {
            let width = bytes_per_unit(processor);
            let byte = |at: i64| {
                Some(
                    (processor.read(
                        u32::try_from(at.div_euclid(width)).ok()?,
                        Reference::Operand,
                    )? >> shift_of_byte(processor, at)) as u8,
                )
            };
            let end = start + i64::from(query.count);
            let bytes: Vec<_> = (start..end).map_while(byte).collect();
            // The editor skips so many, and reads on.
            let gap = (start + bytes.len() as i64..end)
                .take(1 << THREAD_SHIFT)
                .take_while(|&at| byte(at).is_none())
                .count();
            let address = byte_reference(thread, processor, start);
            Ok(
                json!({ "address": address, "data": BASE64_STANDARD.encode(&bytes), "unreadableBytes": gap }),
            )
        })
    }

    pub(super) fn write_memory(&mut self, query: MemoryQuery) -> Result<Json> {
        let bytes = BASE64_STANDARD
            .decode(&query.data)
            .map_err(|cause| Error::new(format!("the data is not base64: {cause}")))?;
        let (thread, start) = self.byte_of(&query.memory_reference, query.offset)?;
        let pokes = inspect(&self.simulation, self.processor(thread)?, |processor| {
            let width = bytes_per_unit(processor);
            let poke = |(at, &byte): (i64, &u8)| {
                let path = u32::try_from(at.div_euclid(width))
                    .ok()
                    .and_then(|address| processor.path(address, Reference::Operand));
                Ok((
                    path.ok_or_else(|| Error::new("not all of that is memory"))?,
                    shift_of_byte(processor, at),
                    i64::from(byte),
                ))
            };
            (start..).zip(&bytes).map(poke).collect::<Result<Vec<_>>>()
        })?;
        self.simulation.change(|craft| {
            pokes.into_iter().try_for_each(|(path, shift, byte)| {
                let handle = craft.machine.handle(&path)?;
                craft.machine.poke(
                    handle,
                    (craft.machine.peek(handle).integer() & !(0xFF << shift) | byte << shift)
                        .into(),
                )
            })
        })?;
        Ok(json!({ "bytesWritten": bytes.len() }))
    }
}
