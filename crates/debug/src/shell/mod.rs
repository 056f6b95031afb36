//! The interactive executive, apart from its terminal: what an entry does, and what is shown of it.

mod completion;
pub mod help;

use rhai::{Dynamic, Engine};

use super::views::position;
use flatsat_base::Result;
use flatsat_base::time::exact_seconds;
use flatsat_executive::with_simulation;
use flatsat_executive::{DEFAULT_BUDGET, DEFAULT_PERIOD, RunOutcome, Simulation, Workspace};
use flatsat_kernel::ElementId;

/// What errors call the lines that were typed.
pub const INPUT: &str = "input";

/// Rhai counts lines in 16 bits.
const LAST_LINE: usize = u16::MAX as usize;

/// Functions that an entry can call by their name alone.
const BARE: [&str; 10] = [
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

pub struct Session {
    workspace: Workspace,
    /// The processor that was last stepped or stopped at.
    focus: Option<ElementId>,
}

impl Session {
    /// Starts history, unless the craft's script has.
    pub fn new(simulation: &mut Simulation) -> Result<Self> {
        if !simulation.has_history() {
            simulation.keep_history(DEFAULT_PERIOD, DEFAULT_BUDGET)?;
        }
        Ok(Self {
            workspace: Workspace::default(),
            focus: None,
        })
    }

    /// Whether an entry needs more lines.
    pub fn is_unfinished(&self, simulation: &Simulation, entry: &str) -> bool {
        let engine = simulation.scripts.engine();
        let fault = |text: &str| engine.compile(text).err();
        match fault(entry) {
            Some(error)
                if matches!(
                    *error.0,
                    rhai::ParseErrorType::BadInput(rhai::LexError::UnterminatedString)
                ) =>
            {
                fault(&format!("{entry}`")).is_none_or(|other| other.0 != error.0)
            }
            // A fault that moves with the end of the text is that the text has ended.
            Some(error) => fault(&format!("{entry}\n\n")).is_some_and(|other| other.1 != error.1),
            None => false,
        }
    }

    fn has_variable(&self, word: &str) -> bool {
        self.workspace.names().iter().any(|name| name == word)
    }

    /// Whether a word is an entry by itself.
    pub fn knows(&self, word: &str) -> bool {
        BARE.contains(&word) || self.has_variable(word)
    }

    /// Runs an entry that begins on `line` of the input.
    pub fn evaluate(
        &mut self,
        simulation: &mut Simulation,
        entry: &str,
        line: usize,
    ) -> Result<Dynamic> {
        let entry = match entry.split_whitespace().collect::<Vec<_>>()[..] {
            [word] if BARE.contains(&word) && !self.has_variable(word) => format!("{word}()"),
            ["help", topic] if !topic.starts_with('(') => {
                format!("help({:?})", topic.trim_matches('"'))
            }
            _ => entry.into(),
        };
        simulation.evaluate(
            &mut self.workspace,
            INPUT,
            &format!("{}{entry}", "\n".repeat(line.clamp(1, LAST_LINE) - 1)),
        )
    }

    /// Where the processor is that was last stepped or stopped at, or the only one.
    pub fn position(&mut self, simulation: &Simulation) -> Result<Option<String>> {
        let craft = &simulation.craft;
        let (directory, stopped) = (
            craft.directory(),
            craft
                .breakpoint_hit
                .as_ref()
                .and_then(|hit| hit.processor()),
        );
        let only = directory
            .listings
            .keys()
            .next()
            .copied()
            .filter(|_| directory.listings.len() == 1);
        let focus = stopped
            .or(craft.subscriptions.last_stepped())
            .or(self.focus)
            .or(only);
        self.focus = focus.filter(|id| directory.listings.contains_key(id));
        self.focus.map(|id| position(simulation, id)).transpose()
    }
}

/// The craft's time, with no zeros to spare.
pub fn time_of(simulation: &Simulation) -> String {
    let seconds = exact_seconds(simulation.since_zero(simulation.now()));
    format!("{} s", seconds.trim_end_matches('0').trim_end_matches('.'))
}

/// A value as a prompt shows it: text as it is, a map by any `text` in it, and a list of maps as one a line.
pub fn display(simulation: &Simulation, value: Dynamic) -> Result<Option<String>> {
    flatsat_executive::fits_as_text(&value)?;
    let text_of = |value: &Dynamic| Some(value.as_map_ref().ok()?.get("text")?.to_string());
    if let Ok(items) = value.as_array_ref()
        && items.first().is_some_and(Dynamic::is_map)
    {
        return Ok(Some(
            Vec::from_iter(
                items
                    .iter()
                    .map(|it| text_of(it).unwrap_or_else(|| it.to_string())),
            )
            .join("\n"),
        ));
    }
    Ok(match value.as_int() {
        _ if value.is_unit() => None,
        Ok(number @ 10..=0xFFFF) => Some(format!("{number} (0x{number:X})")),
        _ => match text_of(&value) {
            Some(text) => Some(text),
            // The script's own way, which knows hits and errors.
            None => {
                let mut scope = rhai::Scope::new();
                let plain = value.to_string();
                Some(
                    simulation
                        .scripts
                        .engine()
                        .eval_with_scope(scope.push("value", value), "`${value}`")
                        .unwrap_or(plain),
                )
            }
        },
    })
}

/// Why a run has come to its end, where nothing else has said so.
pub fn explain(rest: RunOutcome) -> Option<&'static str> {
    match rest {
        RunOutcome::FlightOver => Some("the flight is over"),
        RunOutcome::Still => Some("nothing more can happen"),
        RunOutcome::Reached | RunOutcome::Halted => None,
    }
}

pub(super) fn register(engine: &mut Engine) {
    help::register(engine);
    engine.register_fn("run", move || {
        with_simulation(|simulation| {
            let rest = simulation.run_on(None)?;
            simulation.check_interrupt()?;
            Ok(rest != RunOutcome::Halted)
        })
    });
}
