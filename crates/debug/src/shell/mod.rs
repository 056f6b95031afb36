//! The interactive executive, apart from its terminal: what an entry does, and what is shown of it.

mod completion;
pub mod help;

use std::sync::Arc;

use rhai::{Dynamic, Engine};

use super::views::position;
use flatsat_base::Result;
use flatsat_base::time::exact_seconds;
use flatsat_executive::{DEFAULT_BUDGET, DEFAULT_PERIOD, Host, Outcome, Rest, Workspace};
use flatsat_kernel::ElementId;
use flatsat_validate::report_so_far;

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
    host: Arc<Host>,
    workspace: Workspace,
    /// The processor that was last stepped or stopped at.
    focus: Option<ElementId>,
}

impl Session {
    /// Starts history, unless the craft's script has.
    pub fn new(host: &Arc<Host>) -> Result<Self> {
        if !host.has_history()? {
            host.keep_history(DEFAULT_PERIOD, DEFAULT_BUDGET)?;
        }
        Ok(Self {
            host: host.clone(),
            workspace: Workspace::default(),
            focus: None,
        })
    }

    /// The craft's time, with no zeros to spare.
    pub fn time(&self) -> Result<String> {
        let seconds = exact_seconds(self.host.since_zero(self.host.now()?));
        Ok(format!(
            "{} s",
            seconds.trim_end_matches('0').trim_end_matches('.')
        ))
    }

    /// Whether an entry needs more lines.
    pub fn is_unfinished(&self, entry: &str) -> bool {
        let Ok(engine) = self.host.engine() else {
            return false;
        };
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
    pub fn evaluate(&mut self, entry: &str, line: usize) -> Result<Dynamic> {
        let entry = match entry.split_whitespace().collect::<Vec<_>>()[..] {
            [word] if BARE.contains(&word) && !self.has_variable(word) => format!("{word}()"),
            ["help", topic] if !topic.starts_with('(') => {
                format!("help({:?})", topic.trim_matches('"'))
            }
            _ => entry.into(),
        };
        self.host.evaluate(
            &mut self.workspace,
            INPUT,
            &format!("{}{entry}", "\n".repeat(line.clamp(1, LAST_LINE) - 1)),
        )
    }

    /// Where the processor is that was last stepped or stopped at, or the only one.
    pub fn position(&mut self) -> Result<Option<String>> {
        let world = self.host.world()?;
        let (directory, stopped) = (
            world.directory(),
            world.stop.as_ref().and_then(|hit| hit.processor()),
        );
        let only = directory
            .listings
            .keys()
            .next()
            .copied()
            .filter(|_| directory.listings.len() == 1);
        let focus = stopped
            .or(world.monitors.lookouts.last_stepped())
            .or(self.focus)
            .or(only);
        self.focus = focus.filter(|id| directory.listings.contains_key(id));
        drop(world);
        self.focus.map(|id| position(&self.host, id)).transpose()
    }
}

/// A value as a prompt shows it: text as it is, a map by any `text` in it, and a list of maps as one a line.
pub fn display(host: &Host, value: Dynamic) -> Result<Option<String>> {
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
                    host.engine()?
                        .eval_with_scope(scope.push("value", value), "`${value}`")
                        .unwrap_or(plain),
                )
            }
        },
    })
}

/// Why a run has come to its end, where nothing else has said so.
pub fn explain(rest: Rest) -> Option<&'static str> {
    match rest {
        Rest::FlightOver => Some("the flight is over"),
        Rest::Still => Some("nothing more can happen"),
        Rest::Reached | Rest::Halted => None,
    }
}

pub(super) fn register(engine: &mut Engine, host: &Arc<Host>) {
    help::register(engine, host);
    let own = host.clone();
    engine.register_fn("run", move || -> Outcome<bool> {
        let rest = own.run_on(None)?;
        own.check_interrupt()?;
        Ok(rest != Rest::Halted)
    });
    let own = host.clone();
    engine.register_fn("report", move || -> Outcome<String> {
        Ok(report_so_far(&own)?.to_string().trim_end().into())
    });
}
