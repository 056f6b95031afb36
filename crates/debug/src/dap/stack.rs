//! The debug adapter's stack traces, and the source files that their frames show.
//!
//! [`Target`] is the craft that the editor is debugging. The editor sees each of its processors as
//! a thread. A *frame* is one entry of a stack trace: the next instruction, or a call or an
//! interrupt that led there.

use std::path::{Path, PathBuf};

use flatsat_base::{Error, Result, files};
use flatsat_kernel::ElementId;

use super::requests::{SourceArguments, SourceName, StackTraceArguments};
use super::responses::{Body, Source, StackFrame};
use super::target::{CRAFT_THREAD, Target};
use crate::stepping::{BacktraceEntry, backtrace};

/// A frame's id is its thread's number times this, plus its depth in the stack.
const FRAMES_PER_THREAD: u64 = 10_000;

impl Target {
    pub fn stack_trace(&mut self, arguments: StackTraceArguments) -> Result<Body> {
        if self.is_craft_thread(arguments.thread_id) {
            return Ok(craft_stack_trace(&arguments));
        }
        let processor = self.processor_of_thread(arguments.thread_id)?;
        let entries = backtrace(&mut self.simulation, processor)?;
        let first_frame = arguments.start_frame.unwrap_or(0);
        let frame_count = match arguments.levels {
            None | Some(0) => usize::MAX,
            Some(levels) => levels,
        };
        let mut stack_frames = Vec::new();
        for (depth, entry) in (0..).zip(&entries).skip(first_frame).take(frame_count) {
            let frame_id = arguments.thread_id * FRAMES_PER_THREAD + depth;
            stack_frames.push(self.stack_frame(frame_id, processor, entry)?);
        }
        Ok(Body::StackTrace {
            stack_frames,
            total_frames: entries.len(),
        })
    }

    fn stack_frame(
        &mut self,
        id: u64,
        processor: ElementId,
        entry: &BacktraceEntry,
    ) -> Result<StackFrame> {
        let listed = &entry.listed;
        let mut name = match &listed.symbol {
            Some(symbol) => symbol.clone(),
            None => format!("0x{:04X}", listed.address),
        };
        match entry.kind {
            "interrupt" => name += " (interrupted)",
            "guess" => name += " (a guess)",
            _ => {}
        }
        let mut frame = StackFrame {
            id,
            name,
            instruction_pointer_reference: Some(self.reference_of(processor, listed.address)?),
            source: listed.file.as_ref().map(|file| self.describe_source(file)),
            line: 0,
            column: 0,
        };
        if let Some(line) = listed.line {
            frame.line = self.conventions.line_to_editor(line);
            frame.column = self.conventions.first_column;
        }
        Ok(frame)
    }

    /// The processor that a frame is of. It is `None` in a craft that has no processor.
    pub fn processor_of_frame(&self, frame_id: u64) -> Result<Option<ElementId>> {
        let thread = frame_id / FRAMES_PER_THREAD;
        if self.is_craft_thread(thread) {
            return Ok(None);
        }
        self.processor_of_thread(thread).map(Some)
    }

    /// Tells the editor where to find a source file. If the file is built in, or has changed since
    /// it was assembled, the editor must fetch from the server the text that was assembled.
    pub fn describe_source(&mut self, file: &str) -> Source {
        let path = Path::new(file);
        let name = path.file_name().unwrap_or_default().display().to_string();
        if self.is_unchanged_on_disk(path) {
            let full_path = path.canonicalize().unwrap_or(path.into());
            let path = self.conventions.path_to_editor(&full_path);
            return Source::OnDisk { name, path };
        }
        let known_index = self.served_sources.iter().position(|known| known == path);
        let index = known_index.unwrap_or_else(|| {
            self.served_sources.push(path.into());
            self.served_sources.len() - 1
        });
        Source::Served {
            name,
            origin: file.into(),
            source_reference: index + 1,
        }
    }

    fn is_unchanged_on_disk(&self, path: &Path) -> bool {
        if path.is_file()
            && let Ok(text) = files::read_text(path)
            && let Some(assembled) = self.assembled_lines(path)
        {
            return text.lines().eq(assembled);
        }
        false
    }

    /// The lines of a source file, as they were when a program was assembled from it.
    fn assembled_lines(&self, file: &Path) -> Option<&[String]> {
        let programs = self.simulation.craft.programs.iter();
        let mut sources = programs.flat_map(|program| &program.sources);
        Some(&sources.find(|source| source.path == file)?.lines)
    }

    /// The path of a file that the editor has named.
    pub fn file_of(&self, source: &SourceName) -> Result<PathBuf> {
        // References count from 1. The reference 0 means none, and wraps to an index that finds
        // nothing.
        let index = source.source_reference.wrapping_sub(1);
        match (self.served_sources.get(index), &source.path) {
            (Some(served), _) => Ok(served.clone()),
            (None, Some(name)) => Ok(self.conventions.path_from_editor(name)),
            (None, None) => Err(Error::new("the source is not known")),
        }
    }

    pub fn source_text(&self, arguments: SourceArguments) -> Result<Body> {
        // Older editors name the file directly in the arguments, and not in `source`.
        let file = self
            .file_of(&arguments.source.unwrap_or_default())
            .or_else(|_| self.file_of(&arguments.direct))?;
        let lines = self
            .assembled_lines(&file)
            .ok_or_else(|| Error::new("no program was assembled from that file"))?;
        Ok(Body::SourceText {
            content: lines.join("\n"),
        })
    }
}

/// The stack trace of a craft that has no processor. It has one frame, because an editor shows
/// variables only for a frame.
fn craft_stack_trace(arguments: &StackTraceArguments) -> Body {
    let mut stack_frames = Vec::new();
    if arguments.start_frame.unwrap_or(0) == 0 {
        stack_frames.push(StackFrame {
            id: arguments.thread_id * FRAMES_PER_THREAD,
            name: CRAFT_THREAD.into(),
            instruction_pointer_reference: None,
            source: None,
            line: 0,
            column: 0,
        });
    }
    Body::StackTrace {
        stack_frames,
        total_frames: 1,
    }
}
