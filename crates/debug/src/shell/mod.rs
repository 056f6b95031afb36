//! The interactive shell, apart from its terminal: how an entry is run, and how its result is shown.
//!
//! An *entry* is what the user types at one prompt. The command line, the debug adapter, the
//! browser console and the co-simulation hub all run their entries through a [`Session`].
//!
//! An entry is Rhai code. *History* is the record of snapshots and inputs from which the craft's
//! past can be run again. *Time zero* is the instant at which the sequence starts, after the
//! craft's boot.

mod completion;
pub mod help;

use flatsat_base::time::exact_seconds;
use flatsat_base::{Error, Result};
use flatsat_executive::{
    DEFAULT_BUDGET, DEFAULT_PERIOD, RunOutcome, Simulation, Workspace, fits_as_text,
    with_simulation,
};
use flatsat_kernel::ElementId;
use rhai::{Dynamic, Engine, LexError, ParseErrorType, Scope};

use crate::views::position;

/// The file name that errors give for lines that were typed.
pub const INPUT: &str = "input";

/// The highest line number that an error can have, as Rhai counts lines in 16 bits.
const LAST_LINE: usize = u16::MAX as usize;

/// The functions that an entry can call by their name alone, with no brackets.
const BARE_FUNCTIONS: [&str; 10] = [
    "breakpoints",
    "digest",
    "help",
    "history",
    "now",
    "processors",
    "report",
    "run",
    "run_back",
    "status",
];

/// What the shell keeps from one entry to the next.
pub struct Session {
    /// The variables, functions and imports that entries have defined.
    workspace: Workspace,
    /// The processor that was last stepped or stopped at.
    focus: Option<ElementId>,
}

impl Session {
    /// Starts a session, and starts the craft's history unless its script has done so.
    pub fn new(simulation: &mut Simulation) -> Result<Self> {
        if !simulation.has_history() {
            simulation.keep_history(DEFAULT_PERIOD, DEFAULT_BUDGET)?;
        }
        Ok(Self {
            workspace: Workspace::default(),
            focus: None,
        })
    }

    /// Whether an entry needs more lines, as when it has an open bracket.
    pub fn is_unfinished(&self, simulation: &Simulation, entry: &str) -> bool {
        let syntax_error = |text: &str| simulation.scripts.engine().compile(text).err();
        let Some(error) = syntax_error(entry) else {
            return false;
        };
        if *error.err_type() == ParseErrorType::BadInput(LexError::UnterminatedString) {
            // Only a string in backquotes can go on to another line. So add a backquote: if that
            // closes the string, the entry is merely unfinished.
            let once_closed = syntax_error(&format!("{entry}`"));
            return once_closed.is_none_or(|next| next.err_type() != error.err_type());
        }
        // If the error moves when the text grows, it only says that the text has ended too soon.
        let once_longer = syntax_error(&format!("{entry}\n\n"));
        once_longer.is_some_and(|next| next.position() != error.position())
    }

    /// Whether a word is an entry by itself: a function that needs no brackets, or a variable.
    pub fn knows(&self, word: &str) -> bool {
        BARE_FUNCTIONS.contains(&word) || self.has_variable(word)
    }

    fn has_variable(&self, word: &str) -> bool {
        self.workspace.names().iter().any(|name| name == word)
    }

    /// Runs an entry, and gives its value. `line` is the line of the input on which it begins.
    pub fn evaluate(
        &mut self,
        simulation: &mut Simulation,
        entry: &str,
        line: usize,
    ) -> Result<Dynamic> {
        // Blank lines before the entry make Rhai's errors name the right line of the input.
        let blank_lines = "\n".repeat(line.clamp(1, LAST_LINE) - 1);
        let script = format!("{blank_lines}{}", self.expand_shorthand(entry));
        // An editor's own runs and steps may have failed since the last entry.
        stop_flight_if_run_failed(simulation)?;
        let value = simulation.evaluate(&mut self.workspace, INPUT, &script);
        stop_flight_if_run_failed(simulation)?;
        value
    }

    /// Turns `status` into `status()`, and `help step` into `help("step")`.
    fn expand_shorthand(&self, entry: &str) -> String {
        let words: Vec<&str> = entry.split_whitespace().collect();
        match words[..] {
            [word] if BARE_FUNCTIONS.contains(&word) && !self.has_variable(word) => {
                format!("{word}()")
            }
            ["help", topic] if !topic.starts_with('(') => {
                format!("help({:?})", topic.trim_matches('"'))
            }
            _ => entry.into(),
        }
    }

    /// A line that shows the next instruction of the processor that the user is following. That is
    /// the one that was last stopped at or stepped, or else the craft's only one.
    pub fn position(&mut self, simulation: &Simulation) -> Result<Option<String>> {
        let craft = &simulation.craft;
        let directory = craft.directory();
        let processors: Vec<ElementId> = directory.listings.keys().copied().collect();
        let only_processor = match processors[..] {
            [processor] => Some(processor),
            _ => None,
        };
        let hit = craft.breakpoint_hit.as_ref();
        let focus = hit
            .and_then(|hit| hit.processor())
            .or(craft.subscriptions.last_stepped())
            .or(self.focus)
            .or(only_processor);
        // A restore may have brought a craft that lacks the processor.
        self.focus = focus.filter(|id| processors.contains(id));
        self.focus.map(|id| position(simulation, id)).transpose()
    }
}

/// Ends the flight early if the craft has failed in a run, whether that was a leg, a step or an
/// entry at a prompt. A mistake in a breakpoint's condition, or in a monitor or an event that was
/// typed at a prompt, says nothing about the craft, and so leaves the verdict alone.
pub fn stop_flight_if_run_failed(simulation: &mut Simulation) -> Result<()> {
    for failure in simulation.take_run_failures() {
        if !is_typing_mistake(&failure.error) {
            simulation.fail_flight(&failure)?;
        }
    }
    Ok(())
}

fn is_typing_mistake(error: &Error) -> bool {
    let was_typed = error.problems().iter().all(|problem| {
        let location = problem.location.as_ref();
        location.is_some_and(|location| location.file.as_os_str() == INPUT)
    });
    // A failed assertion is a finding about the craft, wherever it was written.
    was_typed && !error.is_finding()
}

/// The craft's time from time zero, such as `1.5 s`, with no trailing zeros.
pub fn time_of(simulation: &Simulation) -> String {
    let seconds = exact_seconds(simulation.since_zero(simulation.now()));
    format!("{} s", seconds.trim_end_matches('0').trim_end_matches('.'))
}

/// A value as the prompt shows it, or `None` for `()`.
///
/// A map that has the field `text` is shown as that, and a list of maps has a line for each. A
/// number that could be an address or a word is also shown in hexadecimal.
pub fn display(simulation: &Simulation, value: Dynamic) -> Result<Option<String>> {
    fits_as_text(&value)?;
    if value.is_unit() {
        return Ok(None);
    }
    if let Ok(items) = value.as_array_ref()
        && items.first().is_some_and(Dynamic::is_map)
    {
        let line = |item: &Dynamic| text_field(item).unwrap_or_else(|| item.to_string());
        let lines: Vec<String> = items.iter().map(line).collect();
        return Ok(Some(lines.join("\n")));
    }
    if let Ok(number @ 10..=0xFFFF) = value.as_int() {
        return Ok(Some(format!("{number} (0x{number:X})")));
    }
    if let Some(text) = text_field(&value) {
        return Ok(Some(text));
    }
    // The engine knows how to write Flatsat's own types, such as hits, which `to_string` does not.
    let fallback = value.to_string();
    let mut scope = Scope::new();
    scope.push("value", value);
    let engine = simulation.scripts.engine();
    let text = engine.eval_with_scope(&mut scope, "`${value}`");
    Ok(Some(text.unwrap_or(fallback)))
}

fn text_field(value: &Dynamic) -> Option<String> {
    Some(value.as_map_ref().ok()?.get("text")?.to_string())
}

/// Why a run has ended, in words. It is `None` if the user needs no explanation: the run has
/// reached the time that was asked for, or a halt has already given its own reason.
pub fn explain(outcome: RunOutcome) -> Option<&'static str> {
    match outcome {
        RunOutcome::FlightOver => Some("the flight is over"),
        RunOutcome::Still => Some("nothing more can happen"),
        RunOutcome::Reached | RunOutcome::Halted => None,
    }
}

pub(super) fn register(engine: &mut Engine) {
    help::register(engine);
    // `run()` has no end time. It gives false if the craft was halted.
    engine.register_fn("run", || {
        with_simulation(|simulation| {
            let outcome = simulation.run_on(None)?;
            simulation.check_interrupt()?;
            Ok(outcome != RunOutcome::Halted)
        })
    });
}
