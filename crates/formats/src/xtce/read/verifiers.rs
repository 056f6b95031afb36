//! The verifiers of commands. What is wrong with one stays with it, and does not refuse its command.

use super::{DESCRIPTIONS, Reader, Sort};
use crate::date::{SECOND, digits, split_fraction};
use crate::text::shown;
use crate::xml::{Node, child, elements, items, tag};
use crate::xtce::model::{Check, Stage, Verifier, Window};
use flatsat_base::Result;

const STAGES: [(&str, Stage); 8] = [
    ("TransferredToRangeVerifier", Stage::TransferredToRange),
    ("SentFromRangeVerifier", Stage::SentFromRange),
    ("ReceivedVerifier", Stage::Received),
    ("AcceptedVerifier", Stage::Accepted),
    ("QueuedVerifier", Stage::Queued),
    ("ExecutionVerifier", Stage::Execution),
    ("CompleteVerifier", Stage::Complete),
    ("FailedVerifier", Stage::Failed),
];

/// The parts of a verifier that do not say what it looks for.
const OTHER_PARTS: &[&str] = &[
    "CheckWindow",
    "CheckWindowAlgorithms",
    "ReturnParmRef",
    "PercentComplete",
];

impl<'a> Reader<'a> {
    /// `lineage` is a command after its base commands.
    pub(super) fn verifiers(&self, lineage: &[Node<'a>]) -> Vec<Verifier> {
        let mut verifiers: Vec<Verifier> = Vec::new();
        for &command in lineage {
            let declared =
                Vec::from_iter(items(command, "VerifierSet").map(|node| self.verifier(node)));
            // XTCE 1.2, `VerifierSetType`: these two stages add to what is inherited, and the others replace it.
            verifiers.retain(|inherited| {
                matches!(inherited.stage, Stage::Execution | Stage::Complete)
                    || declared
                        .iter()
                        .all(|verifier| verifier.stage != inherited.stage)
            });
            verifiers.extend(declared);
        }
        verifiers.sort_by_key(|verifier| verifier.stage);
        verifiers
    }

    fn verifier(&self, node: Node<'a>) -> Verifier {
        let name = node
            .attribute("name")
            .map(|name| format!(" `{}`", shown(name)))
            .unwrap_or_default();
        let title = format!("{}{name} ({})", shown(tag(node)), self.xml.place(node));
        let (stage, check) = match STAGES.iter().find(|(element, _)| *element == tag(node)) {
            Some(&(_, stage)) => (stage, self.check(node)),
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
        let is_check =
            |part: &Node| !DESCRIPTIONS.contains(&tag(*part)) && !OTHER_PARTS.contains(&tag(*part));
        let [node] = Vec::from_iter(elements(verifier).filter(is_check))[..] else {
            return Err(self
                .xml
                .error(verifier, "a verifier must have exactly one thing to check"));
        };
        match tag(node) {
            "ContainerRef" => self
                .follow(Sort::Container, node, "containerRef")
                .map(Check::Arrives),
            "ParameterValueChange" => {
                let change = self.xml.part(node, "Change")?;
                let amount: f64 = self.xml.parsed(change, self.xml.needed(change, "value")?)?;
                if !amount.is_finite() {
                    return Err(self.xml.error(change, "a <Change> must be finite"));
                }
                Ok(Check::Changes(
                    self.reference(self.xml.part(node, "ParameterRef")?)?,
                    amount,
                ))
            }
            _ => self.criterion(node, 0).map(Check::Holds),
        }
    }

    fn window(&self, verifier: Node<'a>) -> Result<Window> {
        if let Some(algorithms) = child(verifier, "CheckWindowAlgorithms") {
            return Err(self.xml.unsupported(algorithms));
        }
        let node = self.xml.part(verifier, "CheckWindow")?;
        let duration = |text: &str| {
            let cause = || {
                format!(
                    "`{}` is no duration in days, hours, minutes and seconds, such as PT5S",
                    shown(text)
                )
            };
            nanoseconds(text.trim()).ok_or_else(|| self.xml.error(node, cause()))
        };
        let start = node
            .attribute("timeToStartChecking")
            .map_or(Ok(0), duration)?;
        let stop = duration(self.xml.needed(node, "timeToStopChecking")?)?;
        if stop < start {
            return Err(self.xml.error(node, "the window stops before it starts"));
        }
        let follows_previous = match node.attribute("timeWindowIsRelativeTo") {
            None | Some("timeLastVerifierPassed") => true,
            Some("commandRelease") => false,
            Some(other) => {
                return Err(self
                    .xml
                    .error(node, format!("no window counts from `{}`", shown(other))));
            }
        };
        Ok(Window {
            start,
            stop,
            follows_previous,
        })
    }
}

/// XML Schema's `duration`, such as `P1DT2H3M4.5S`. Years and months have no fixed length, so they must be zero.
fn nanoseconds(text: &str) -> Option<u64> {
    const DATE_UNITS: [(char, u64); 3] = [('Y', u64::MAX), ('M', u64::MAX), ('D', 86_400 * SECOND)];
    const TIME_UNITS: [(char, u64); 3] = [('H', 3_600 * SECOND), ('M', 60 * SECOND), ('S', SECOND)];
    let fields = text
        .strip_prefix('P')
        .filter(|fields| !fields.is_empty() && !fields.ends_with('T'))?;
    let (date, time) = fields.split_once('T').unwrap_or((fields, ""));
    let mut total = 0_u64;
    for (mut rest, units) in [(date, DATE_UNITS), (time, TIME_UNITS)] {
        for (letter, unit) in units {
            let Some((number, after)) = rest.split_once(letter) else {
                continue;
            };
            let (whole, fraction) = if letter == 'S' {
                split_fraction(number).ok()?
            } else {
                (number, 0)
            };
            total = total
                .checked_add(digits(whole, 1..=19)?.checked_mul(unit)?)?
                .checked_add(fraction)?;
            rest = after;
        }
        if !rest.is_empty() {
            return None;
        }
    }
    // A flight's times are signed.
    (total <= i64::MAX as u64).then_some(total)
}
