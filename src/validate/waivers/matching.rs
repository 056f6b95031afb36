//! Which violation each waiver accepts, and why one accepts none.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::Waiver;
use crate::formats::date::Date;
use crate::kernel::time::MILLISECOND;
use crate::validate::judge::rounded;
use crate::validate::report::{UnusedWaiver, Violation, WaiverEntry};

/// A report shows times no finer, and a window may be copied from one.
const ROUNDING: i128 = MILLISECOND as i128;

/// A rule, with the file and line that its violation is reported on.
type Key<'a> = (&'a str, Option<(&'a Path, usize)>);

/// Violations, each as its start and its position in the report.
type ByStart = BTreeSet<(i128, usize)>;

/// Gives each waiver the first violation that it accepts and no other has taken, and returns the waivers left over.
/// `start` is the date of time zero.
pub fn apply(waivers: &[Waiver], violations: &mut [Violation], start: Date) -> Vec<UnusedWaiver> {
    let index = Index::new(violations, start);
    let mut untaken = index.by_line.clone();
    let mut taken = Vec::new();
    let mut unused = Vec::new();

    // Otherwise a wide window could take the only violation that a narrow one covers.
    let mut waivers = Vec::from_iter(waivers);
    waivers.sort_by_key(|waiver| waiver.window(start)[1]);
    for waiver in waivers {
        let candidates = untaken.get_mut(&waiver.key()).filter(|_| !waiver.is_for_another);
        let accepted = candidates.and_then(|candidates| {
            let is_accepted = |(_, position): &(i128, usize)| waiver.objection(&violations[*position], start).is_none();
            let found = waiver.starting_in_window(candidates, start).find(is_accepted)?;
            candidates.take(&found)
        });
        match accepted {
            Some((_, position)) => taken.push((position, waiver.entry())),
            None => unused.push(waiver),
        }
    }

    unused.sort_by_key(|waiver| (&waiver.place.file, waiver.place.line));
    let explained =
        |waiver: &Waiver| UnusedWaiver { waiver: waiver.entry(), cause: index.why_unused(waiver, &untaken) };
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
        let mut index = Self { violations, start, by_line: HashMap::new(), by_rule: HashMap::new() };
        for (position, violation) in violations.iter().enumerate() {
            let source = violation.file.as_deref().map(Path::new).zip(violation.line);
            let entry = (violation.start.0.into(), position);
            index.by_line.entry((&violation.rule, source)).or_default().insert(entry);
            index.by_rule.entry(&violation.rule).or_default().insert(entry);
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
        if let Some((_, position)) = in_window(free).or(in_window(of_line)).or(first(free)).or(first(of_line)) {
            let violation = &self.violations[position];
            let objection = waiver.objection(violation, self.start).unwrap_or_else(|| "has another waiver".into());
            return format!("the violation {} {objection}", violation.interval());
        }
        let of_rule = self.by_rule.get(waiver.rule.as_str());
        let Some((_, position)) = in_window(of_rule).or(first(of_rule)) else {
            return "that rule was not broken".into();
        };
        let violation = &self.violations[position];
        match violation.file.as_ref().zip(violation.line) {
            Some((file, line)) => format!("the violation {} is of {file}:{line}", violation.interval()),
            None => format!("the violation {} has no line", violation.interval()),
        }
    }
}

impl Waiver {
    fn key(&self) -> Key<'_> {
        (&self.rule, self.source.as_ref().map(|(file, line)| (file.as_path(), *line)))
    }

    fn entry(&self) -> WaiverEntry {
        let file = self.place.file.display().to_string();
        WaiverEntry { file, line: self.place.line, rule: self.rule.clone(), reason: self.reason.clone() }
    }

    /// The times, from time zero, strictly between which a violation must lie.
    fn window(&self, start: Date) -> [i128; 2] {
        [self.from.time(start) - ROUNDING, self.to.time(start) + ROUNDING]
    }

    fn starting_in_window(&self, violations: &ByStart, start: Date) -> impl Iterator<Item = (i128, usize)> {
        let [from, to] = self.window(start);
        violations.range((from + 1, 0)..).copied().take_while(move |&(time, _)| time < to)
    }

    /// Why it does not accept a violation of its own rule and line, as the rest of a sentence about that violation.
    fn objection(&self, violation: &Violation, start: Date) -> Option<String> {
        let [from, to] = self.window(start);
        if i128::from(violation.start.0) <= from || to <= violation.end.0.into() {
            return Some("is not wholly in its window".into());
        }
        if violation.open && !self.takes_open {
            return Some("had not ended when the run did; a waiver that accepts that says `open = true`".into());
        }
        let Some(extreme) = &violation.extreme else {
            return self.worst.map(|_| "has no value to hold against `worst`".into());
        };
        // The report rounds the value too, and `worst` may be copied from it.
        let shown = rounded(&extreme.value.into());
        let value = shown.parse().unwrap_or(extreme.value);
        match (self.worst, &extreme.worsened_by) {
            (Some(worst), _) if extreme.is_too_high && value <= worst || !extreme.is_too_high && value >= worst => None,
            (Some(worst), _) => Some(format!("reaches {shown}, and the waiver's `worst` is {worst}")),
            (None, Some(line)) => {
                Some(format!("grew to {shown} after {line}; a waiver that accepts that gives `worst`"))
            }
            (None, None) => None,
        }
    }
}
