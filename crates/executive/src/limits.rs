//! The limits that stop a script which loops, recurses or allocates without end.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rhai::{Dynamic, Engine, EvalAltResult, FLOAT, INT};

use super::errors::Outcome;
use super::host::Host;
use flatsat_base::Error;
use flatsat_base::refuse;

/// For a script, and afresh for each call of a monitor, event or element.
const MAX_OPERATIONS: u64 = 200_000_000;
const MAX_CALL_DEPTH: usize = 256;
pub const MAX_EXPRESSION_DEPTH: usize = 256;
const MAX_IMPORTS: usize = 10_000;
/// Bytes of values, in all scripts together.
const MAX_HEAP: usize = 256 << 20;
/// Host time without running the craft. One operation can copy a whole array, so counting them is not enough.
const MAX_THINKING: Duration = Duration::from_secs(60);
const OPERATIONS_BETWEEN_CLOCK_READINGS: u64 = 256;

/// For threads that run scripts, which recurse as deep as their limits allow, as does the freeing of closures that fill
/// their memory. The host maps only what is used; the smaller size is for a process whose address space is capped.
pub const STACK_SIZES: [usize; 2] = [1 << 30, 64 << 20];

thread_local! {
    static THINKING_SINCE: Cell<Option<Instant>> = const { Cell::new(None) };
    static WANTS_TOO_MUCH: Cell<bool> = const { Cell::new(false) };
}

/// Restarts the clock of [`MAX_THINKING`].
pub fn note_progress() {
    THINKING_SINCE.set(None);
}

/// For a function that would pass the limit of memory, and cannot itself fail.
pub fn refuse_next_operation() {
    WANTS_TOO_MUCH.set(true);
}

/// The outcome of a script or a call, whose last operation may have been such a function.
pub fn settled<T>(outcome: Outcome<T>) -> Outcome<T> {
    fits(if WANTS_TOO_MUCH.take() { usize::MAX } else { 0 })?;
    outcome
}

pub fn register(engine: &mut Engine, host: &Arc<Host>) {
    engine
        .set_max_operations(MAX_OPERATIONS)
        .set_max_call_levels(MAX_CALL_DEPTH)
        .set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH)
        .set_max_modules(MAX_IMPORTS)
        .disable_symbol("eval")
        .disable_symbol("sleep");
    // Rhai's own limits on size walk a whole array each time that it changes, so the heap is measured instead.
    let host = host.clone();
    engine.on_progress(move |operations| check(&host, operations).err().map(Dynamic::from));
    // A function pointer finds a function whose name is disabled.
    let refuse_sleep =
        || -> Outcome { Err(Error::new("a script cannot `sleep`: `run_for` passes time").into()) };
    engine
        .register_fn("sleep", move |_: INT| refuse_sleep())
        .register_fn("sleep", move |_: FLOAT| refuse_sleep());
}

fn check(host: &Host, operations: u64) -> Result<(), Error> {
    if WANTS_TOO_MUCH.take() {
        return fits(usize::MAX);
    }
    fits(
        host.console
            .heap_size()
            .saturating_sub(host.excused_heap.load(Ordering::Relaxed)),
    )?;
    if operations.is_multiple_of(OPERATIONS_BETWEEN_CLOCK_READINGS) {
        let since = THINKING_SINCE.get().unwrap_or_else(Instant::now);
        THINKING_SINCE.set(Some(since));
        if since.elapsed() > MAX_THINKING {
            refuse!(
                "the script has passed its limit of {} s without running the craft",
                MAX_THINKING.as_secs()
            );
        }
        // A short handler is left to finish, so that the craft stops between events.
        if operations > 100_000 && host.console.is_interrupted() {
            return Err(Error::finding("interrupted"));
        }
    }
    Ok(())
}

pub fn fits(bytes: usize) -> Result<(), Error> {
    if bytes > MAX_HEAP {
        refuse!(
            "the script has passed its limit of {} MiB of memory",
            MAX_HEAP >> 20
        );
    }
    Ok(())
}

pub fn is_out_of_memory(error: &Error) -> bool {
    fits(usize::MAX).is_err_and(|own| error.to_string().contains(&own.to_string()))
}

pub fn explain(error: &EvalAltResult) -> Option<String> {
    let limit = match error {
        EvalAltResult::ErrorTooManyOperations(_) => format!("{MAX_OPERATIONS} operations"),
        EvalAltResult::ErrorStackOverflow(_) => format!("{MAX_CALL_DEPTH} nested calls"),
        EvalAltResult::ErrorTooManyModules(_) => format!("{MAX_IMPORTS} imports"),
        _ => return None,
    };
    Some(format!("the script has passed its limit of {limit}"))
}
