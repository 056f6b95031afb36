//! Writes profiles: a processor's simulated time by symbol, and the host's time by element.
//!
//! The *host* is the computer that runs Flatsat. A *tally* has one processor's counts and times by
//! address, and its *listing* has its labels. A *window* is the span of simulated time that a
//! profile covers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use flatsat_base::Result;
use flatsat_cpu_common::instruments::CountingPlan;
use flatsat_executive::symbols::Listing;
use flatsat_executive::{Craft, Simulation};

use super::tally::Tally;
use super::{Window, close, open, schedule};

/// Code that has no label is counted by blocks of so many addresses.
const UNLABELLED_BLOCK: u32 = CountingPlan::LONGEST_SECTION;

#[derive(Default)]
struct Row {
    name: String,
    /// The number of instructions or events.
    count: u64,
    time: Duration,
}

/// Writes a table, the longest time first.
fn write_table(
    output: &mut impl Write,
    count_heading: &str,
    name_heading: &str,
    mut rows: Vec<Row>,
) -> io::Result<()> {
    rows.sort_by_key(|row| Reverse(row.time));
    let total = total_time(&rows).max(Duration::from_nanos(1));
    writeln!(
        output,
        "{:>7} {:>16} {count_heading:>14}  {name_heading}",
        "share", "seconds"
    )?;
    for Row { name, count, time } in rows {
        let percent = 100.0 * time.div_duration_f64(total);
        let seconds = time.as_secs_f64();
        writeln!(
            output,
            "{percent:>6.2}% {seconds:>16.6} {count:>14}  {name}"
        )?;
    }
    Ok(())
}

fn total_time(rows: &[Row]) -> Duration {
    rows.iter().map(|row| row.time).sum()
}

/// Writes a table of each processor's time by symbol, and another if its call stack was sampled.
pub fn write(output: &mut impl Write, tallies: &[(&Listing, &Tally)]) -> io::Result<()> {
    for (position, (listing, tally)) in tallies.iter().enumerate() {
        if position > 0 {
            writeln!(output)?;
        }
        if let Some(sampler) = &tally.sampler {
            sampler.write(output, &tally.name)?;
            writeln!(output)?;
        }
        writeln!(output, "{}", tally.name)?;
        write_table(
            output,
            "instructions",
            "symbol",
            rows_by_symbol(listing, tally),
        )?;
    }
    Ok(())
}

/// The name under which a profile counts an address: its label, or the start of its block.
pub fn row_name(listing: &Listing, address: u32) -> String {
    match listing.label(address) {
        Some((label, _)) => label.into(),
        None => format!("0x{:04X}", address - address % UNLABELLED_BLOCK),
    }
}

/// The addresses that may belong to another row of a profile than the address before them does,
/// apart from the starts of the blocks of unlabelled code.
pub fn starts_of_rows(listing: &Listing) -> BTreeSet<u32> {
    let mut starts = BTreeSet::new();
    for program in &listing.programs {
        for &label in program.labels.keys() {
            // A label outside any program names only its own address.
            starts.extend([label, label.saturating_add(1)]);
        }
        for range in program.extent.ranges() {
            starts.extend([range.start, range.end]);
        }
    }
    starts.retain(|&start| {
        let name_at = |address| listing.label(address).map(|(name, _)| name);
        name_at(start) != name_at(start.saturating_sub(1))
    });
    starts
}

fn rows_by_symbol(listing: &Listing, tally: &Tally) -> Vec<Row> {
    let mut rows: BTreeMap<String, Row> = BTreeMap::new();
    for (&address, count) in &tally.counts {
        let name = row_name(listing, address);
        let row = rows.entry(name.clone()).or_default();
        row.name = name;
        row.count += count.runs;
        row.time += Duration::from_nanos(count.time);
    }
    rows.into_values().collect()
}

/// Starts to measure the host's time by element. It gives the number by which that can be stopped.
pub fn host_time(simulation: &mut Simulation, path: &Path, window: Window) -> Result<usize> {
    let mut output = open(path)?;
    let start_time = Arc::new(OnceLock::new());
    let start_time_to_set = start_time.clone();
    let begin = move |craft: &mut Craft| {
        start_time_to_set.get_or_init(Instant::now);
        craft.machine.start_timing();
        Ok(Vec::new())
    };
    let finish = move |craft: &mut Craft| {
        let mut rows = rows_by_element(craft);
        // One more row has the time that no element used. That went to scripts, to monitors, and to
        // the kernel's choice of which part of the craft runs next.
        let elapsed = start_time.get().map_or(Duration::ZERO, Instant::elapsed);
        rows.push(Row {
            name: "(scheduling, monitors and scripts)".into(),
            count: 0,
            time: elapsed.saturating_sub(total_time(&rows)),
        });
        write_table(&mut output, "events", "element", rows)?;
        close(output)
    };
    schedule(simulation, path, window, Box::new(begin), Box::new(finish))
}

/// Ends the kernel's timing, and gives a row for each element that has had any event.
fn rows_by_element(craft: &mut Craft) -> Vec<Row> {
    let timings = craft.machine.take_timing();
    let mut rows = Vec::new();
    for (element, timing) in craft.machine.elements().iter().zip(timings) {
        if timing.events > 0 {
            rows.push(Row {
                name: element.name.clone(),
                count: timing.events,
                time: timing.host_time,
            });
        }
    }
    rows
}
