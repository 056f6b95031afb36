//! What scripts and the craft have said lately. The terminal hears it too.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use parking_lot::Mutex;
use serde::Serialize;

use flatsat_executive::{Console, Notice};
use flatsat_kernel::Policy;

/// Lines, and notices, that are kept.
const KEPT: usize = 1_000;

/// Bytes of a line that are kept.
const LONGEST: usize = 20_000;

#[derive(Clone, Serialize)]
pub(super) struct Line {
    kind: &'static str,
    text: String,
}

pub struct Transcript {
    terminal: Arc<dyn Console>,
    /// With how many there have been.
    lines: Mutex<(VecDeque<Line>, usize)>,
    notices: Mutex<VecDeque<Notice>>,
    /// Calls to pause that have yet to be answered.
    stops: AtomicUsize,
    /// They cut short only what the user has begun, and not a view's look.
    is_interruptible: AtomicBool,
}

impl Transcript {
    pub fn new(terminal: Arc<dyn Console>) -> Self {
        let (lines, notices, stops, is_interruptible) = Default::default();
        Self {
            terminal,
            lines,
            notices,
            stops,
            is_interruptible,
        }
    }

    pub(super) fn add(&self, kind: &'static str, text: &str) {
        let text = format!(
            "{}{}",
            &text[..text.floor_char_boundary(LONGEST)],
            if text.len() > LONGEST { "…" } else { "" }
        );
        let (lines, count) = &mut *self.lines.lock();
        lines.push_back(Line { kind, text });
        lines.drain(..lines.len().saturating_sub(KEPT));
        *count += 1;
    }

    pub(super) fn count(&self) -> usize {
        self.lines.lock().1
    }

    /// Those that are kept, from the one numbered `from` on.
    pub(super) fn lines(&self, from: usize) -> Vec<Line> {
        let (lines, count) = &*self.lines.lock();
        lines
            .iter()
            .skip(from.saturating_sub(count - lines.len()))
            .cloned()
            .collect()
    }

    pub(super) fn notices_up_to(&self, time: i64) -> Vec<Notice> {
        self.notices
            .lock()
            .iter()
            .filter(|notice| notice.time <= time)
            .cloned()
            .collect()
    }

    pub(super) fn forget_notices_after(&self, time: i64) {
        self.notices.lock().retain(|notice| notice.time <= time);
    }

    pub(super) fn ask_stop(&self) {
        self.stops.fetch_add(1, Ordering::Relaxed);
    }

    pub(super) fn withdraw_stop(&self) {
        self.stops.fetch_sub(1, Ordering::Relaxed);
    }

    pub(super) fn interruptibly<T>(&self, action: impl FnOnce() -> T) -> T {
        self.is_interruptible.store(true, Ordering::Relaxed);
        let done = action();
        self.is_interruptible.store(false, Ordering::Relaxed);
        done
    }
}

impl Console for Transcript {
    fn print(&self, line: &str) {
        self.add("print", line);
        self.terminal.print(line);
    }

    fn warn(&self, warning: &str) {
        self.add("warning", warning);
        self.terminal.warn(warning);
    }

    fn stopped(&self, notice: Notice) {
        self.add("halt", &notice.to_string());
        self.terminal.stopped(notice);
    }

    fn notice(&self, notice: Notice) {
        self.add(
            if notice.policy == Policy::Warn {
                "warning"
            } else {
                "halt"
            },
            &notice.to_string(),
        );
        let mut notices = self.notices.lock();
        // A halt is told again when the past is run again.
        if notice.policy == Policy::Warn || !notices.contains(&notice) {
            notices.push_back(notice.clone());
        }
        if notices.len() > KEPT {
            notices.pop_front();
        }
        self.terminal.notice(notice);
    }

    fn is_interrupted(&self) -> bool {
        self.terminal.is_interrupted()
            || self.is_interruptible.load(Ordering::Relaxed)
                && self.stops.load(Ordering::Relaxed) > 0
    }

    fn heap_size(&self) -> usize {
        self.terminal.heap_size()
    }
}
