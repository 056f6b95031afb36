//! Keeps what scripts and monitors have said lately, for the page. The terminal gets it too.
//!
//! A *notice* is a warning, a halt or a failure that the craft has raised. The transcript is the simulation's
//! `Console`, so it is also what the simulation asks whether to stop. That is how the page's Pause
//! button interrupts a long request, or *call*.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use flatsat_executive::{Caller, Console, Notice, current_caller};
use flatsat_kernel::Policy;
use parking_lot::Mutex;
use serde::Serialize;

/// The most lines that are kept, and the most notices. The oldest go first.
const MAX_KEPT: usize = 1_000;

/// A longer line is cut.
const MAX_LINE_BYTES: usize = 20_000;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LineKind {
    /// What the user has entered at the prompt.
    Entry,
    /// The value of an entry.
    Value,
    /// Why an entry failed.
    Error,
    Print,
    Warning,
    Halt,
}

#[derive(Clone, Serialize)]
pub(crate) struct Line {
    kind: LineKind,
    text: String,
}

#[derive(Default)]
struct Lines {
    latest: VecDeque<Line>,
    /// How many lines there have been in all.
    count: usize,
}

/// The console of a simulation that has a web console.
pub struct Transcript {
    terminal: Arc<dyn Console>,
    lines: Mutex<Lines>,
    notices: Mutex<VecDeque<Notice>>,
    /// How many notices have been dropped to make room for later ones.
    forgotten_notices: AtomicUsize,
    /// How many calls to pause or quit are waiting to be answered.
    interrupts: AtomicUsize,
    /// Whether a call that changes the craft is under way. Pausing or quitting cuts short only such
    /// a call, and never one that reads.
    is_interruptible: AtomicBool,
}

impl Transcript {
    /// A transcript that also passes everything on to `terminal`.
    pub fn new(terminal: Arc<dyn Console>) -> Self {
        Self {
            terminal,
            lines: Mutex::default(),
            notices: Mutex::default(),
            forgotten_notices: AtomicUsize::new(0),
            interrupts: AtomicUsize::new(0),
            is_interruptible: AtomicBool::new(false),
        }
    }

    pub(crate) fn add(&self, kind: LineKind, whole_text: &str) {
        let mut text = whole_text[..whole_text.floor_char_boundary(MAX_LINE_BYTES)].to_owned();
        if text.len() < whole_text.len() {
            text.push('…');
        }
        let mut lines = self.lines.lock();
        lines.latest.push_back(Line { kind, text });
        if lines.latest.len() > MAX_KEPT {
            lines.latest.pop_front();
        }
        lines.count += 1;
    }

    pub(crate) fn line_count(&self) -> usize {
        self.lines.lock().count
    }

    /// The lines that are still kept, from the one numbered `first` on. Numbers count from 0.
    pub(crate) fn lines_from(&self, first: usize) -> Vec<Line> {
        let lines = self.lines.lock();
        let forgotten = lines.count - lines.latest.len();
        let wanted = lines.latest.iter().skip(first.saturating_sub(forgotten));
        wanted.cloned().collect()
    }

    /// The notices up to `time`, in nanoseconds on the clock that scripts and reports use.
    pub(crate) fn notices_up_to(&self, time: i64) -> Vec<Notice> {
        let notices = self.notices.lock();
        let wanted = notices.iter().filter(|notice| notice.time <= time);
        wanted.cloned().collect()
    }

    pub(crate) fn forgotten_notices(&self) -> usize {
        self.forgotten_notices.load(Ordering::Relaxed)
    }

    pub(crate) fn forget_notices_after(&self, time: i64) {
        self.notices.lock().retain(|notice| notice.time <= time);
    }

    /// For the server's thread: asks any change that is under way to stop.
    pub(crate) fn request_interrupt(&self) {
        self.interrupts.fetch_add(1, Ordering::Relaxed);
    }

    pub(crate) fn withdraw_interrupt(&self) {
        self.interrupts.fetch_sub(1, Ordering::Relaxed);
    }

    /// Runs `action`, to which a requested interrupt looks like Ctrl-C.
    pub(crate) fn interruptibly<T>(&self, action: impl FnOnce() -> T) -> T {
        self.is_interruptible.store(true, Ordering::Relaxed);
        let outcome = action();
        self.is_interruptible.store(false, Ordering::Relaxed);
        outcome
    }

    fn keep_notice(&self, notice: &Notice) {
        let mut notices = self.notices.lock();
        // After going back in time, the craft meets the same halt again. It is kept only once.
        if notice.policy != Policy::Warn && notices.contains(notice) {
            return;
        }
        notices.push_back(notice.clone());
        if notices.len() > MAX_KEPT {
            notices.pop_front();
            self.forgotten_notices.fetch_add(1, Ordering::Relaxed);
        }
    }
}

/// Whether this thread is running a monitor, an event, a mission's hook or a scripted element. Pause
/// waits for such a function to end, as the flight would be another one if it were cut short.
fn is_in_function_of_craft() -> bool {
    current_caller().is_ok_and(|caller| caller != Caller::Script)
}

impl LineKind {
    pub(crate) fn of_notice(notice: &Notice) -> Self {
        if notice.policy == Policy::Warn {
            Self::Warning
        } else {
            Self::Halt
        }
    }
}

impl Console for Transcript {
    fn print(&self, line: &str) {
        self.add(LineKind::Print, line);
        self.terminal.print(line);
    }

    fn warn(&self, warning: &str) {
        self.add(LineKind::Warning, warning);
        self.terminal.warn(warning);
    }

    /// A breakpoint has stopped the craft.
    fn stopped(&self, notice: Notice) {
        self.add(LineKind::Halt, &notice.to_string());
        self.terminal.stopped(notice);
    }

    fn notice(&self, notice: Notice) {
        self.add(LineKind::of_notice(&notice), &notice.to_string());
        self.keep_notice(&notice);
        self.terminal.notice(notice);
    }

    fn failed(&self, notice: Notice) {
        self.keep_notice(&notice);
    }

    fn is_interrupted(&self) -> bool {
        let page_has_interrupted = self.is_interruptible.load(Ordering::Relaxed)
            && self.interrupts.load(Ordering::Relaxed) > 0
            && !is_in_function_of_craft();
        page_has_interrupted || self.terminal.is_interrupted()
    }

    fn heap_size(&self) -> usize {
        self.terminal.heap_size()
    }
}
