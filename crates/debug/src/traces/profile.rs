//! Where time goes: a processor's by symbol, and the host's by element.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::tally::Tally;
use super::{Window, close, open, schedule};
use flatsat_base::Result;
use flatsat_executive::symbols::Listing;
use flatsat_executive::{Craft, Simulation};

/// Writes rows of a name, a count and a time, the longest first.
fn table(
    output: &mut impl Write,
    headings: [&str; 2],
    mut rows: Vec<(String, u64, Duration)>,
) -> io::Result<()> {
    rows.sort_by_key(|(_, _, time)| std::cmp::Reverse(*time));
    let total = rows
        .iter()
        .map(|(_, _, time)| *time)
        .sum::<Duration>()
        .max(Duration::from_nanos(1));
    writeln!(
        output,
        "{:>7} {:>16} {:>14}  {}",
        "share", "seconds", headings[0], headings[1]
    )?;
    rows.iter().try_for_each(|(name, count, time)| {
        writeln!(
            output,
            "{:>6.2}% {:>16.6} {count:>14}  {name}",
            100.0 * time.div_duration_f64(total),
            time.as_secs_f64()
        )
    })
}

pub fn write(output: &mut impl Write, tallies: &[(&Listing, &Tally)]) -> io::Result<()> {
    for (position, (listing, tally)) in tallies.iter().enumerate() {
        let mut symbols = BTreeMap::<String, (u64, u64)>::new();
        for (address, count) in (0u32..)
            .zip(&tally.counts)
            .filter(|(_, count)| count.runs > 0)
        {
            // What has no label goes by its page.
            let name = listing.label(address).map_or_else(
                || format!("0x{:04X}", address & !0xFF),
                |(name, _)| name.into(),
            );
            let (runs, time) = symbols.entry(name).or_default();
            (*runs, *time) = (*runs + count.runs, *time + count.time);
        }
        writeln!(
            output,
            "{}{}",
            if position == 0 { "" } else { "\n" },
            tally.name
        )?;
        let rows = symbols
            .into_iter()
            .map(|(name, (runs, time))| (name, runs, Duration::from_nanos(time)));
        table(output, ["instructions", "symbol"], rows.collect())?;
    }
    Ok(())
}

/// Starts to measure host time by element, and gives the number of that.
pub fn host_time(simulation: &mut Simulation, path: &Path, window: Window) -> Result<usize> {
    let (mut output, started) = (open(path)?, Arc::new(OnceLock::new()));
    let start = started.clone();
    let begin = move |craft: &mut Craft| {
        start.get_or_init(Instant::now);
        craft.machine.start_timing();
        Ok(Vec::new())
    };
    let finish = move |craft: &mut Craft| {
        let times = craft.machine.take_timing();
        let named = craft
            .machine
            .elements()
            .iter()
            .zip(times)
            .map(|(it, timing)| (it.name.clone(), timing.events, timing.host_time));
        let mut rows: Vec<_> = named.filter(|(_, events, _)| *events > 0).collect();
        let rest = started
            .get()
            .map_or(Duration::ZERO, Instant::elapsed)
            .saturating_sub(rows.iter().map(|row| row.2).sum());
        rows.push(("(rounds, monitors and scripts)".into(), 0, rest));
        table(&mut output, ["events", "element"], rows)?;
        close(output)
    };
    schedule(simulation, path, window, Box::new(begin), Box::new(finish))
}
