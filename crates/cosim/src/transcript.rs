//! Keeps what scripts print during a controller's request, so that it can go out with the reply.
//!
//! A *controller* is another program that runs the craft by requests. A *console* is where a
//! simulation sends its output.

use std::sync::Arc;

use flatsat_executive::{Console, Notice};
use parking_lot::Mutex;

/// The most text that is kept for one reply.
const MAX_BYTES: usize = 4 << 20;

/// The lines since the last reply.
#[derive(Default)]
pub(crate) struct Lines {
    pub printed: Vec<String>,
    /// Warnings, and the reasons for halts.
    pub notices: Vec<String>,
    /// The memory that the lines would take if none had been left out.
    bytes: usize,
}

impl Lines {
    /// Counts a line, and returns whether it fits. For the first line that does not fit, it adds a
    /// notice that lines were left out.
    fn make_room_for(&mut self, line: &str) -> bool {
        let had_room = self.bytes <= MAX_BYTES;
        self.bytes = self.bytes.saturating_add(line.len() + size_of::<String>());
        let fits = self.bytes <= MAX_BYTES;
        if had_room && !fits {
            let notice = format!("lines past {} MiB were left out", MAX_BYTES >> 20);
            self.notices.push(notice);
        }
        fits
    }
}

/// A console that keeps its lines for the next reply.
pub struct Transcript {
    terminal: Arc<dyn Console>,
    lines: Mutex<Lines>,
}

impl Transcript {
    /// Nothing is written to `terminal`. It is asked only about Ctrl-C and the size of the heap.
    pub fn new(terminal: Arc<dyn Console>) -> Arc<Self> {
        Arc::new(Self {
            terminal,
            lines: Mutex::default(),
        })
    }

    pub(crate) fn take_lines(&self) -> Lines {
        std::mem::take(&mut *self.lines.lock())
    }
}

impl Console for Transcript {
    fn print(&self, line: &str) {
        let mut lines = self.lines.lock();
        if lines.make_room_for(line) {
            lines.printed.push(line.into());
        }
    }

    fn notice(&self, notice: Notice) {
        self.warn(&notice.to_string());
    }

    fn warn(&self, warning: &str) {
        let mut lines = self.lines.lock();
        if lines.make_room_for(warning) {
            lines.notices.push(warning.into());
        }
    }

    fn is_interrupted(&self) -> bool {
        self.terminal.is_interrupted()
    }

    fn heap_size(&self) -> usize {
        self.terminal.heap_size()
    }
}
