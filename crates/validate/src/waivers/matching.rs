//! Which violation each waiver accepts, and why one accepts none.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::ops::Range;
use std::path::Path;

use super::Waiver;
use crate::report::{Extreme, UnusedWaiver, Violation, WaiverEntry};
use flatsat_base::time::MILLISECOND;
use flatsat_formats::date::Date;

/// A report shows times no finer, and a window may be copied from one.
const ROUNDING: i128 = MILLISECOND as i128;

/// A rule, with the file and line that its violation is reported on.
type Key<'a> = (&'a str, Option<(&'a Path, usize)>);

/// Violations, each as its start and its position in the report.
type ByStart = BTreeSet<(i128, usize)>;

/// Why a waiver does not accept a violation of its own rule and line.
enum Objection<'a> {
    OutsideWindow,
    Open,
    NoValue,
    /// A variable went past this `worst`.
    PastWorst(&'a Extreme, f64),
    /// A variable grew worse after the command of this line.
    Worsened(&'a Extreme, &'a str),
}

/// As the rest of a sentence about the violation.
impl fmt::Display for Objection<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OutsideWindow => write!(out, "is not wholly in its window"),
            Self::Open => write!(
                out,
                "had not ended when the run did; a waiver that accepts that says `open = true`"
            ),
            Self::NoValue => write!(out, "has no value to hold against `worst`"),
            Self::PastWorst(
                Extreme {
                    variable, value, ..
                },
                worst,
            ) => {
                write!(
                    out,
                    "reaches {value} in {variable}, and the waiver's `worst` is {worst}"
                )
            }
            Self::Worsened(
                Extreme {
                    variable, value, ..
                },
                line,
            ) => {
                write!(
                    out,
                    "grew to {value} after {line}, in {variable}; a waiver that accepts that gives `worst`"
                )
            }
        }
    }
}

/// Gives each waiver the first violation that it accepts and no other has taken, and returns the waivers left over.
/// `start` is the date of time zero.
pub fn apply(waivers: &[Waiver], violations: &mut [Violation], start: Date) -> Vec<UnusedWaiver> {
    let index = Index::new(violations, start);
    let mut untaken = index.by_line.clone();
    let mut refused = HashMap::new();
    let mut taken = Vec::new();
    let mut unused = Vec::new();

    // Otherwise a wide window could take the only violation that a narrow one covers.
    let mut waivers = Vec::from_iter(waivers);
    waivers.sort_by_key(|waiver| waiver.window(start)[1]);
    for waiver in waivers {
        let candidates = untaken
            .get_mut(&waiver.key())
            .filter(|_| !waiver.is_for_another);
        let accepted = candidates.and_then(|candidates| {
            let terms = (
                waiver.key(),
                waiver.takes_open,
                waiver.worst.map(f64::to_bits),
            );
            let found = waiver.first_accepted(
                candidates,
                violations,
                refused.entry(terms).or_default(),
                start,
            )?;
            candidates.take(&found)
        });
        match accepted {
            Some((_, position)) => taken.push((position, waiver.entry())),
            None => unused.push(waiver),
        }
    }

    unused.sort_by_key(|waiver| (&waiver.place.file, waiver.place.line));
    let explained = |waiver: &Waiver| UnusedWaiver {
        waiver: waiver.entry(),
        cause: index.why_unused(waiver, &untaken),
    };
    let unused = unused.into_iter().map(explained).collect();
    for (position, entry) in taken {
        violations[position].waiver = Some(entry);
    }
    unused
}

struct Index<'a> {
    violations: &'a [Violation],
    start: Date,
    by_line: HashMap<Key<'a>, ByStart>,
    by_rule: HashMap<&'a str, ByStart>,
}

impl<'a> Index<'a> {
    fn new(violations: &'a [Violation], start: Date) -> Self {
        let mut index = Self {
            violations,
            start,
            by_line: HashMap::new(),
            by_rule: HashMap::new(),
        };
        for (position, violation) in violations.iter().enumerate() {
            let source = violation.file.as_deref().map(Path::new).zip(violation.line);
            let entry = (violation.start.0.into(), position);
            index
                .by_line
                .entry((&violation.rule, source))
                .or_default()
                .insert(entry);
            index
                .by_rule
                .entry(&violation.rule)
                .or_default()
                .insert(entry);
        }
        index
    }

    /// It speaks of the violation that the waiver most likely meant.
    fn why_unused(&self, waiver: &Waiver, untaken: &HashMap<Key, ByStart>) -> String {
        if waiver.is_for_another {
            return "its `file` is not being flown".into();
        }
        let in_window = |all: Option<&ByStart>| waiver.starting_in_window(all?, self.start).next();
        let first = |all: Option<&ByStart>| all?.first().copied();
        let (free, of_line) = (untaken.get(&waiver.key()), self.by_line.get(&waiver.key()));
        if let Some((_, position)) = in_window(free)
            .or(in_window(of_line))
            .or(first(free))
            .or(first(of_line))
        {
            let violation = &self.violations[position];
            let objection = waiver
                .objection(violation, self.start)
                .map_or("has another waiver".into(), |it| it.to_string());
            return format!("the violation {} {objection}", violation.interval());
        }
        let of_rule = self.by_rule.get(waiver.rule.as_str());
        let Some((_, position)) = in_window(of_rule).or(first(of_rule)) else {
            return "that rule was not broken".into();
        };
        let violation = &self.violations[position];
        match violation.file.as_ref().zip(violation.line) {
            Some((file, line)) => {
                format!("the violation {} is of {file}:{line}", violation.interval())
            }
            None => format!("the violation {} has no line", violation.interval()),
        }
    }
}

impl Waiver {
    fn key(&self) -> Key<'_> {
        (
            &self.rule,
            self.source
                .as_ref()
                .map(|(file, line)| (file.as_path(), *line)),
        )
    }

    fn entry(&self) -> WaiverEntry {
        let file = self.place.file.display().to_string();
        WaiverEntry {
            file,
            line: self.place.line,
            rule: self.rule.clone(),
            reason: self.reason.clone(),
        }
    }

    /// The times, from time zero, strictly between which a violation must lie.
    fn window(&self, start: Date) -> [i128; 2] {
        [
            self.from.time(start) - ROUNDING,
            self.to.time(start) + ROUNDING,
        ]
    }

    fn starting_in_window(
        &self,
        violations: &ByStart,
        start: Date,
    ) -> impl Iterator<Item = (i128, usize)> {
        let [from, to] = self.window(start);
        violations
            .range((from + 1, 0)..)
            .copied()
            .take_while(move |&(time, _)| time < to)
    }

    /// `refused` is a stretch of the candidates that no waiver with this one's `open` and `worst` accepts. It is passed
    /// over and extended, so that such waivers do not each look at them all.
    fn first_accepted(
        &self,
        candidates: &ByStart,
        violations: &[Violation],
        refused: &mut Range<(i128, usize)>,
        start: Date,
    ) -> Option<(i128, usize)> {
        let [from, to] = self.window(start);
        let mut next = (from + 1, 0);
        let mut stretch_start = next;
        loop {
            let found = *candidates
                .range(next..)
                .next()
                .filter(|(time, _)| *time < to)?;
            if refused.contains(&found) {
                stretch_start = stretch_start.min(refused.start);
                next = refused.end;
            } else {
                next = (found.0, found.1 + 1);
                match self.objection(&violations[found.1], start) {
                    None => return Some(found),
                    Some(Objection::OutsideWindow) => stretch_start = next,
                    Some(_) => {}
                }
            }
            // A stretch that lies ahead is kept until the search has passed over it.
            if stretch_start < next && (next >= refused.end || refused.is_empty()) {
                *refused = stretch_start..next;
            }
        }
    }

    fn objection<'a>(&self, violation: &'a Violation, start: Date) -> Option<Objection<'a>> {
        let [from, to] = self.window(start);
        if i128::from(violation.start.0) <= from || to <= violation.end.0.into() {
            return Some(Objection::OutsideWindow);
        }
        if violation.open && !self.takes_open {
            return Some(Objection::Open);
        }
        let mut worsened = violation
            .extremes
            .iter()
            .filter(|extreme| extreme.worsened_by.is_some())
            .peekable();
        let Some(worst) = self.worst else {
            return worsened.find_map(|extreme| {
                Some(Objection::Worsened(extreme, extreme.worsened_by.as_ref()?))
            });
        };
        let Some(first) = worsened.peek().copied().or(violation.extremes.first()) else {
            return Some(Objection::NoValue);
        };
        let is_past = |extreme: &&Extreme| {
            if extreme.is_too_high {
                extreme.value > worst
            } else {
                extreme.value < worst
            }
        };
        worsened
            .chain([first])
            .find(is_past)
            .map(|extreme| Objection::PastWorst(extreme, worst))
    }
}
