//! The limits that stop a script which loops, recurses or allocates without end.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use flatsat_base::{Error, ErrorCause, Result, refuse};
use rhai::{Dynamic, Engine, EvalAltResult, FLOAT, INT, Position};

use super::{ScriptResult, throw};
use crate::simulation::{Console, check_interrupt};

/// The most operations that Rhai may carry out. The limit holds for a script, and afresh for each
/// call of a monitor, an event or an element.
const MAX_OPERATIONS: u64 = 200_000_000;
const MAX_CALL_DEPTH: usize = 256;
pub const MAX_EXPRESSION_DEPTH: usize = 256;
const MAX_IMPORTS: usize = 10_000;

/// The bytes that the values of all scripts may take together.
const MAX_HEAP_BYTES: usize = 256 << 20;

/// The host time that a script may take without running the craft. One operation can copy a whole
/// array, so counting operations is not enough.
const MAX_TIME_WITHOUT_PROGRESS: Duration = Duration::from_secs(60);
const OPERATIONS_BETWEEN_CLOCK_READINGS: u64 = 256;

/// After Ctrl-C, a function is stopped only once it has run this many operations. Shorter ones
/// finish, so that the craft stops between events and not in the middle of one.
const OPERATIONS_BEFORE_INTERRUPTION: u64 = 100_000;

/// The stack sizes, in bytes, to try for a thread that runs scripts.
///
/// Scripts recurse as deep as their limits allow, and so does the freeing of closures that fill
/// their memory. The host maps only the stack that is used. The smaller size is for a process whose
/// address space is capped.
pub const STACK_SIZES: [usize; 2] = [1 << 30, 64 << 20];

// The state of the limits for the script code that is running on this thread.
thread_local! {
    static WITHOUT_PROGRESS_SINCE: Cell<Option<Instant>> = const { Cell::new(None) };
    static HAS_ASKED_FOR_TOO_MUCH: Cell<bool> = const { Cell::new(false) };
}

/// The bytes of the heap that are not the scripts' doing: the craft's memories, its snapshots and
/// the like. They are taken off the measured heap before that is compared with the limit.
#[derive(Clone, Default)]
pub(crate) struct HeapAllowance(Arc<AtomicUsize>);

impl HeapAllowance {
    pub fn add(&self, bytes: usize) {
        self.0.fetch_add(bytes, Ordering::Relaxed);
    }

    fn bytes(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }
}

/// What is needed to check a script against the limits of memory and host time.
#[derive(Clone)]
pub(crate) struct Limits {
    console: Arc<dyn Console>,
    allowance: HeapAllowance,
}

impl Limits {
    pub fn new(console: Arc<dyn Console>, allowance: HeapAllowance) -> Self {
        Self { console, allowance }
    }

    pub fn register(&self, engine: &mut Engine) {
        engine
            .set_max_operations(MAX_OPERATIONS)
            .set_max_call_levels(MAX_CALL_DEPTH)
            .set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH)
            .set_max_modules(MAX_IMPORTS);
        // Rhai's own limits on size walk a whole array each time that it changes, so the heap is
        // measured instead.
        let limits = self.clone();
        engine.on_progress(move |operations| {
            let error = limits.check_operation(operations).err()?;
            Some(Dynamic::from(error))
        });
        disable_functions(engine);
    }

    /// Rhai calls this before each operation. `operations` counts those of the script or the call.
    fn check_operation(&self, operations: u64) -> Result<()> {
        if HAS_ASKED_FOR_TOO_MUCH.take() {
            return Err(out_of_memory());
        }
        self.check_memory()?;
        if operations.is_multiple_of(OPERATIONS_BETWEEN_CLOCK_READINGS) {
            self.check_time(operations)?;
        }
        Ok(())
    }

    pub fn check_memory(&self) -> Result<()> {
        let heap_size = self.console.heap_size();
        check_size(heap_size.saturating_sub(self.allowance.bytes()))
    }

    /// Fails if the script has run for too long, or if the user has interrupted it.
    pub fn check_time(&self, operations: u64) -> Result<()> {
        let since = WITHOUT_PROGRESS_SINCE.get().unwrap_or_else(Instant::now);
        WITHOUT_PROGRESS_SINCE.set(Some(since));
        if since.elapsed() > MAX_TIME_WITHOUT_PROGRESS {
            refuse!(
                "the script has passed its limit of {} s without running the craft",
                MAX_TIME_WITHOUT_PROGRESS.as_secs()
            );
        }
        if operations > OPERATIONS_BEFORE_INTERRUPTION {
            check_interrupt(&*self.console)?;
        }
        Ok(())
    }
}

/// An error of one of the limits as Rhai raises it, which a script cannot catch.
pub fn terminate(error: Error) -> Box<EvalAltResult> {
    EvalAltResult::ErrorTerminated(Dynamic::from(error), Position::NONE).into()
}

fn disable_functions(engine: &mut Engine) {
    engine.disable_symbol("eval").disable_symbol("sleep");
    // A function pointer finds a function even though its name is disabled.
    engine.register_fn("sleep", |_: INT| refuse_sleep());
    engine.register_fn("sleep", |_: FLOAT| refuse_sleep());
}

fn refuse_sleep() -> ScriptResult {
    let message = "a script cannot `sleep`: `run_for` passes time";
    Err(throw(Error::new(message)))
}

/// Restarts the clock of [`MAX_TIME_WITHOUT_PROGRESS`].
#[inline]
pub fn note_progress() {
    WITHOUT_PROGRESS_SINCE.set(None);
}

/// Refuses a value of so many bytes that it alone would pass the limit of memory.
pub fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_HEAP_BYTES {
        return Err(out_of_memory());
    }
    Ok(())
}

/// Stops the script at its next operation. This is for a function that would pass the limit of
/// memory, but whose own errors Rhai ignores.
pub fn refuse_next_operation() {
    HAS_ASKED_FOR_TOO_MUCH.set(true);
}

/// Passes on the result of a script or a call, unless its very last operation has called
/// [`refuse_next_operation`].
pub fn check_last_operation<T>(result: ScriptResult<T>) -> ScriptResult<T> {
    if HAS_ASKED_FOR_TOO_MUCH.take() {
        return Err(terminate(out_of_memory()));
    }
    result
}

fn out_of_memory() -> Error {
    let mebibytes = MAX_HEAP_BYTES >> 20;
    let message = format!("the script has passed its limit of {mebibytes} MiB of memory");
    Error::new(message).with_cause(ErrorCause::OutOfMemory)
}

/// Flatsat's wording of an error of Rhai's, if that is about one of these limits.
pub fn explain(error: &EvalAltResult) -> Option<Error> {
    let limit = match error {
        EvalAltResult::ErrorTooManyOperations(_) => format!("{MAX_OPERATIONS} operations"),
        EvalAltResult::ErrorStackOverflow(_) => format!("{MAX_CALL_DEPTH} nested calls"),
        EvalAltResult::ErrorTooManyModules(_) => format!("{MAX_IMPORTS} imports"),
        _ => return None,
    };
    Some(Error::new(format!(
        "the script has passed its limit of {limit}"
    )))
}
