//! Profiles by the call stack that a script supplies, which is sampled as the craft runs.
//!
//! A call of the script takes as long as thousands of instructions. So the samples thin out as a run
//! goes on, and each stands for the time since the one before.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use flatsat_base::Result;
use flatsat_base::time::{MICROSECOND, Nanos, seconds};
use flatsat_executive::{Console, Craft};
use flatsat_kernel::ElementId;

use super::profile::row_name;
use crate::call_stack::supplied_calls;
use crate::processor::Processor;

/// The least mean time between samples.
const SHORTEST_INTERVAL: Nanos = 10 * MICROSECOND;

/// The mean time between samples is this fraction of the time so far. That keeps the standard error
/// of a share under one percentage point.
const SAMPLES_IN_TIME_SO_FAR: Nanos = 2_000;

/// Multiples of this, modulo 2^32, are spread evenly and never fall into a period: it is 2^32
/// divided by the golden ratio. They keep the samples out of step with the program's own cycle.
const DITHER_STEP: u32 = 0x9E37_79B9;

/// The time that is charged to one symbol.
#[derive(Default)]
struct Times {
    /// The time in which it was anywhere in the stack.
    with_calls: Nanos,
    /// The time in which it was the innermost.
    own: Nanos,
}

/// The samples of one processor's call stack.
pub struct Sampler {
    processor: ElementId,
    first_instant: Nanos,
    last_instant: Nanos,
    next_instant: Nanos,
    count: u32,
    times: BTreeMap<String, Times>,
}

impl Sampler {
    /// Starts at the instant `now`.
    pub fn new(processor: ElementId, now: Nanos) -> Self {
        Self {
            processor,
            first_instant: now,
            last_instant: now,
            next_instant: now + SHORTEST_INTERVAL,
            count: 0,
            times: BTreeMap::new(),
        }
    }

    /// Takes a sample if one is due, and gives the instant of the next.
    pub fn sample(&mut self, craft: &Craft, console: &dyn Console) -> Result<Nanos> {
        let now = craft.machine.now();
        if now < self.next_instant {
            return Ok(self.next_instant);
        }
        let directory = craft.directory();
        let listing = &directory.listings[&self.processor];
        let mut stack = supplied_calls(craft, self.processor, console)?.unwrap_or_default();
        if stack.is_empty() {
            stack.push(Processor::new(craft, self.processor, listing).pc());
        }
        let elapsed = now - self.last_instant;
        let innermost = row_name(listing, stack[0]);
        self.times.entry(innermost).or_default().own += elapsed;
        // A symbol that calls itself is charged only once.
        let names = stack.iter().map(|&address| row_name(listing, address));
        for name in names.collect::<BTreeSet<_>>() {
            self.times.entry(name).or_default().with_calls += elapsed;
        }

        self.count += 1;
        self.last_instant = now;
        let mean = SHORTEST_INTERVAL.max((now - self.first_instant) / SAMPLES_IN_TIME_SO_FAR);
        let dither = self.count.wrapping_mul(DITHER_STEP);
        let part_of_mean = (u128::from(mean) * u128::from(dither)) >> 32;
        self.next_instant = now + mean / 2 + part_of_mean as Nanos;
        Ok(self.next_instant)
    }

    /// Writes a table, the longest time first. `name` is the processor's.
    pub fn write(&self, output: &mut impl Write, name: &str) -> io::Result<()> {
        writeln!(
            output,
            "{name}, by {} samples of its call stack",
            self.count
        )?;
        writeln!(
            output,
            "{:>7} {:>7} {:>16}  symbol",
            "share", "own", "seconds"
        )?;
        let total = (self.last_instant - self.first_instant).max(1);
        let percent = |time: Nanos| 100.0 * time as f64 / total as f64;
        let mut rows: Vec<_> = self.times.iter().collect();
        rows.sort_by_key(|(_, times)| Reverse(times.with_calls));
        for (symbol, times) in rows {
            let share = percent(times.with_calls);
            let own = percent(times.own);
            let seconds = seconds(times.with_calls);
            writeln!(
                output,
                "{share:>6.1}% {own:>6.1}% {seconds:>16.3}  {symbol}"
            )?;
        }
        Ok(())
    }
}
