//! Reads the verifiers of XTCE's commands, which say how telemetry shows a command's progress.
//!
//! What is wrong with a verifier stays with that verifier, and does not make its command unusable.
//!
//! XTCE is the XML format that describes a mission's telemetry packets and commands. A verifier
//! belongs to a *stage* of the command, such as accepted or complete. Its *check* is what telemetry
//! must show, and its *window* is the span of time in which that must come. The methods here extend
//! [`Reader`], which holds the parsed XML and an index of its named definitions.

use flatsat_base::Result;
use flatsat_base::time::{DAY, SECOND};

use super::{Category, Reader, contents};
use crate::date::parse::{parse_digits, split_fraction};
use crate::text::shown;
use crate::xml::{Node, child, items, tag};
use crate::xtce::model::{Check, Stage, Verifier, Window};

/// The parts of a verifier that do not say what it looks for.
const OTHER_PARTS: [&str; 4] = [
    "CheckWindow",
    "CheckWindowAlgorithms",
    "ReturnParmRef",
    "PercentComplete",
];

impl<'a> Reader<'a> {
    /// Reads the verifiers of a command, which comes last in `with_bases`, after its base commands.
    pub(super) fn verifiers(&self, with_bases: &[Node<'a>]) -> Vec<Verifier> {
        let mut verifiers: Vec<Verifier> = Vec::new();
        for &command in with_bases {
            let declared: Vec<Verifier> = items(command, "VerifierSet")
                .map(|node| self.verifier(node))
                .collect();
            // XTCE 1.2, `VerifierSetType`: the verifiers of these two stages add to those that are
            // inherited, and the others replace them.
            verifiers.retain(|inherited| {
                let is_replaceable = !matches!(inherited.stage, Stage::Execution | Stage::Complete);
                let is_declared_again = declared
                    .iter()
                    .any(|verifier| verifier.stage == inherited.stage);
                !(is_replaceable && is_declared_again)
            });
            verifiers.extend(declared);
        }
        verifiers.sort_by_key(|verifier| verifier.stage);
        verifiers
    }

    fn verifier(&self, node: Node<'a>) -> Verifier {
        let mut title = shown(tag(node));
        if let Some(name) = node.attribute("name") {
            title += &format!(" `{}`", shown(name));
        }
        title += &format!(" ({})", self.xml.location(node));
        let (stage, check) = match stage_of(node) {
            Some(stage) => (stage, self.check(node)),
            None => (Stage::Complete, Err(self.xml.unsupported(node))),
        };
        Verifier {
            stage,
            title,
            check,
            window: self.window(node),
        }
    }

    fn check(&self, verifier: Node<'a>) -> Result<Check> {
        let checks: Vec<Node> = contents(verifier)
            .filter(|&part| !OTHER_PARTS.contains(&tag(part)))
            .collect();
        let [node] = checks[..] else {
            return Err(self
                .xml
                .error(verifier, "a verifier must have exactly one thing to check"));
        };
        let depth = 0;
        match tag(node) {
            "ContainerRef" => self
                .names
                .resolve(Category::Container, node, "containerRef")
                .map(Check::Arrives),
            "ParameterValueChange" => self.value_change(node),
            _ => self.condition(node, depth).map(Check::Holds),
        }
    }

    fn value_change(&self, node: Node<'a>) -> Result<Check> {
        let change = self.xml.required_child(node, "Change")?;
        let amount: f64 = self.xml.required_number(change, "value")?;
        if !amount.is_finite() {
            return Err(self.xml.error(change, "a <Change> must be finite"));
        }
        let parameter = self.reference(self.xml.required_child(node, "ParameterRef")?)?;
        Ok(Check::Changes { parameter, amount })
    }

    fn window(&self, verifier: Node<'a>) -> Result<Window> {
        if let Some(algorithms) = child(verifier, "CheckWindowAlgorithms") {
            return Err(self.xml.unsupported(algorithms));
        }
        let node = self.xml.required_child(verifier, "CheckWindow")?;
        let start = match node.attribute("timeToStartChecking") {
            Some(text) => self.duration(node, text)?,
            None => 0,
        };
        let stop = self.duration(
            node,
            self.xml.required_attribute(node, "timeToStopChecking")?,
        )?;
        if stop < start {
            return Err(self.xml.error(node, "the window stops before it starts"));
        }
        let follows_previous = match node.attribute("timeWindowIsRelativeTo") {
            None | Some("timeLastVerifierPassed") => true,
            Some("commandRelease") => false,
            Some(unknown) => {
                let message = format!("no window counts from `{}`", shown(unknown));
                return Err(self.xml.error(node, message));
            }
        };
        Ok(Window {
            start,
            stop,
            follows_previous,
        })
    }

    /// Parses `text`, which was found in `node`, as nanoseconds.
    fn duration(&self, node: Node, text: &str) -> Result<u64> {
        parse_duration(text.trim()).ok_or_else(|| {
            let message = format!(
                "`{}` is no duration in days, hours, minutes and seconds, such as PT5S",
                shown(text)
            );
            self.xml.error(node, message)
        })
    }
}

fn stage_of(verifier: Node) -> Option<Stage> {
    match tag(verifier) {
        "TransferredToRangeVerifier" => Some(Stage::TransferredToRange),
        "SentFromRangeVerifier" => Some(Stage::SentFromRange),
        "ReceivedVerifier" => Some(Stage::Received),
        "AcceptedVerifier" => Some(Stage::Accepted),
        "QueuedVerifier" => Some(Stage::Queued),
        "ExecutionVerifier" => Some(Stage::Execution),
        "CompleteVerifier" => Some(Stage::Complete),
        "FailedVerifier" => Some(Stage::Failed),
        _ => None,
    }
}

/// Parses XML Schema's `duration`, such as `P1DT2H3M4.5S`, as nanoseconds.
fn parse_duration(text: &str) -> Option<u64> {
    /// Years and months have no fixed length. Giving them the greatest possible length accepts
    /// `P0Y0M`, and makes any other number of them too long.
    const NO_FIXED_LENGTH: u64 = u64::MAX;
    const DATE_UNITS: [(char, u64); 3] =
        [('Y', NO_FIXED_LENGTH), ('M', NO_FIXED_LENGTH), ('D', DAY)];
    const TIME_UNITS: [(char, u64); 3] = [('H', 3_600 * SECOND), ('M', 60 * SECOND), ('S', SECOND)];
    let fields = text.strip_prefix('P')?;
    if fields.is_empty() || fields.ends_with('T') {
        return None;
    }
    let (date, time) = fields.split_once('T').unwrap_or((fields, ""));
    let total = sum_fields(date, &DATE_UNITS)?.checked_add(sum_fields(time, &TIME_UNITS)?)?;
    // The validator keeps its times as `i64` nanoseconds, so the duration must fit that.
    if total <= i64::MAX as u64 {
        Some(total)
    } else {
        None
    }
}

/// Adds up numbers that are each followed by the letter of a unit. `units` has the letters in their
/// order, each with its nanoseconds. Only seconds may have a fraction.
fn sum_fields(text: &str, units: &[(char, u64)]) -> Option<u64> {
    let mut total = 0_u64;
    let mut rest = text;
    for &(letter, unit_nanoseconds) in units {
        let Some((number, after_letter)) = rest.split_once(letter) else {
            continue;
        };
        let (whole, fraction) = if letter == 'S' {
            split_fraction(number).ok()?
        } else {
            (number, 0)
        };
        // Any number of up to 19 digits fits a `u64`.
        let nanoseconds = parse_digits(whole, 1..=19)?.checked_mul(unit_nanoseconds)?;
        total = total.checked_add(nanoseconds)?.checked_add(fraction)?;
        rest = after_letter;
    }
    if rest.is_empty() { Some(total) } else { None }
}
