//! Gives each waiver the one violation that it accepts, and explains each waiver that gets none.
//!
//! A flight can have a hundred thousand violations and as many waivers, so the violations are
//! indexed by rule and line, and then by their starts.
//!
//! A *waiver* is the user's written acceptance of one violation of a rule. It names the rule, a
//! line of a sequence, and a *window* of time in which the violation must lie. It may also give the
//! `worst` value that it accepts. A violation is *open* if it had not ended when the run did.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::Path;

use flatsat_formats::date::Date;

use super::objections::{Objection, Window};
use super::{WaivedLine, Waiver};
use crate::report::{UnusedWaiver, Violation, WaiverEntry};

/// A rule, with the file and line on which a violation of it is reported.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RuleAndLine<'a> {
    rule: &'a str,
    line: Option<(&'a Path, usize)>,
}

/// A violation in an index. Violations are ordered by their starts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// When the violation starts, in nanoseconds of the flight.
    start: i128,
    /// The violation's position in the report.
    position: usize,
}

impl Candidate {
    /// A bound that no violation which starts in the window is below. A window excludes its ends.
    fn first_in(window: Window) -> Self {
        Self {
            start: window.after + 1,
            position: 0,
        }
    }

    /// A bound that is just above this candidate.
    fn successor(self) -> Self {
        Self {
            position: self.position + 1,
            ..self
        }
    }
}

/// All that decides whether a waiver accepts a violation, apart from its window.
#[derive(PartialEq, Eq, Hash)]
struct Conditions<'a> {
    key: RuleAndLine<'a>,
    accepts_open: bool,
    /// The bits of `worst`, as a float cannot be hashed.
    worst: Option<u64>,
}

/// Gives each waiver the first violation that it accepts and that no other waiver has taken.
/// Returns the waivers that are left over. `zero` is the date from which the flight's times count.
pub fn apply(waivers: &[Waiver], violations: &mut [Violation], zero: Date) -> Vec<UnusedWaiver> {
    // The window that ends first chooses first. Otherwise a wide window could take the only
    // violation that a narrow one covers.
    let mut waivers: Vec<&Waiver> = waivers.iter().collect();
    waivers.sort_by_key(|waiver| waiver.window(zero).before);

    let mut matcher = Matcher::new(violations, zero);
    let mut matches = Vec::new();
    let mut left_over = Vec::new();
    for waiver in waivers {
        match matcher.take_violation_for(waiver) {
            Some(position) => matches.push((position, waiver)),
            None => left_over.push(waiver),
        }
    }

    left_over.sort_by_key(|waiver| (&waiver.location.file, waiver.location.line));
    let mut unused = Vec::new();
    for waiver in left_over {
        unused.push(UnusedWaiver {
            waiver: waiver.entry(),
            cause: matcher.why_unused(waiver),
        });
    }
    for (position, waiver) in matches {
        violations[position].waiver = Some(waiver.entry());
    }
    unused
}

struct Matcher<'a> {
    violations: &'a [Violation],
    zero: Date,
    by_rule: HashMap<&'a str, BTreeSet<Candidate>>,
    by_line: HashMap<RuleAndLine<'a>, BTreeSet<Candidate>>,
    /// Like `by_line`, without the violations that waivers have taken.
    untaken: HashMap<RuleAndLine<'a>, BTreeSet<Candidate>>,
    /// A stretch of candidates that no waiver with these conditions accepts. Later waivers skip it
    /// and extend it, so that they do not each look at every candidate.
    refused: HashMap<Conditions<'a>, Range<Candidate>>,
}

impl<'a> Matcher<'a> {
    fn new(violations: &'a [Violation], zero: Date) -> Self {
        let mut by_rule: HashMap<_, BTreeSet<_>> = HashMap::new();
        let mut by_line: HashMap<_, BTreeSet<_>> = HashMap::new();
        for (position, violation) in violations.iter().enumerate() {
            let rule = violation.rule.as_str();
            let line = violation.file.as_deref().map(Path::new).zip(violation.line);
            let candidate = Candidate {
                start: violation.start.nanoseconds.into(),
                position,
            };
            by_rule.entry(rule).or_default().insert(candidate);
            by_line
                .entry(RuleAndLine { rule, line })
                .or_default()
                .insert(candidate);
        }
        Self {
            violations,
            zero,
            by_rule,
            untaken: by_line.clone(),
            by_line,
            refused: HashMap::new(),
        }
    }

    /// Takes the first untaken violation that the waiver accepts, and returns its position.
    fn take_violation_for(&mut self, waiver: &'a Waiver) -> Option<usize> {
        let key = waiver.key()?;
        let candidates = self.untaken.get_mut(&key)?;
        let conditions = Conditions {
            key,
            accepts_open: waiver.accepts_open,
            worst: waiver.worst.map(f64::to_bits),
        };
        let refused = self.refused.entry(conditions).or_default();
        let window = waiver.window(self.zero);

        // All the candidates from `stretch_start` up to `next` are refused whatever the window.
        let mut next = Candidate::first_in(window);
        let mut stretch_start = next;
        while let Some(&candidate) = candidates.range(next..).next()
            && candidate.start < window.before
        {
            if refused.contains(&candidate) {
                stretch_start = stretch_start.min(refused.start);
                next = refused.end;
            } else {
                next = candidate.successor();
                match waiver.objection_to(&self.violations[candidate.position], window) {
                    None => {
                        candidates.remove(&candidate);
                        return Some(candidate.position);
                    }
                    // A waiver with another window might accept this candidate.
                    Some(Objection::OutsideWindow) => stretch_start = next,
                    Some(_) => {}
                }
            }
            // A known stretch that lies ahead is kept until the search has passed over it.
            if stretch_start < next && (next >= refused.end || Range::is_empty(refused)) {
                *refused = stretch_start..next;
            }
        }
        None
    }

    /// Explains an unused waiver by the violation that its author most likely meant.
    fn why_unused(&self, waiver: &'a Waiver) -> String {
        let Some(key) = waiver.key() else {
            return "its `file` is not being flown".into();
        };
        let window = waiver.window(self.zero);

        if let Some(violation) =
            self.most_likely(&[self.untaken.get(&key), self.by_line.get(&key)], window)
        {
            let interval = violation.interval();
            return match waiver.objection_to(violation, window) {
                Some(objection) => format!("the violation {interval} {objection}"),
                None => format!("the violation {interval} has another waiver"),
            };
        }
        let Some(violation) = self.most_likely(&[self.by_rule.get(key.rule)], window) else {
            return "that rule was not broken".into();
        };
        let interval = violation.interval();
        match (&violation.file, violation.line) {
            (Some(file), Some(line)) => format!("the violation {interval} is of {file}:{line}"),
            _ => format!("the violation {interval} has no line"),
        }
    }

    /// The first violation that starts in the window, or else the first of all. An earlier one of
    /// the `sets` is preferred to a later one.
    fn most_likely(
        &self,
        sets: &[Option<&BTreeSet<Candidate>>],
        window: Window,
    ) -> Option<&'a Violation> {
        let in_window = sets.iter().flatten().find_map(|set| {
            let first = set.range(Candidate::first_in(window)..).next()?;
            (first.start < window.before).then_some(first)
        });
        let first_of_all = sets.iter().flatten().find_map(|set| set.first());
        Some(&self.violations[in_window.or(first_of_all)?.position])
    }
}

impl Waiver {
    /// Returns `None` if the waiver is for a sequence that is not being flown.
    fn key(&self) -> Option<RuleAndLine<'_>> {
        let line = match &self.waived_line {
            WaivedLine::Line(location) => Some((location.file.as_path(), location.line)),
            WaivedLine::NoLine => None,
            WaivedLine::NotFlown => return None,
        };
        Some(RuleAndLine {
            rule: &self.rule,
            line,
        })
    }

    fn entry(&self) -> WaiverEntry {
        WaiverEntry {
            file: self.location.file.display().to_string(),
            line: self.location.line,
            rule: self.rule.clone(),
            reason: self.reason.clone(),
        }
    }
}
