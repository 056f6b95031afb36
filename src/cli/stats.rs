//! `--stats`: where the host's time went.

use std::time::Duration;

use super::output;

use flatsat_kernel::Stats;

/// Prints the work of all the machines that the process has run.
pub fn print(elapsed: Duration, script_calls: u64) {
    let stats = Stats::of_process();
    let all = stats.translated + stats.interpreted + stats.skipped;
    let share = |count: u64| format!("{:.1} %", 100.0 * count as f64 / all.max(1) as f64);
    let time = |time: Duration| format!("{:.3} s", time.as_secs_f64());
    let rows = [
        (
            "instructions translated",
            stats.translated,
            share(stats.translated),
        ),
        (
            "instructions interpreted",
            stats.interpreted,
            share(stats.interpreted),
        ),
        (
            "instructions skipped, polling",
            stats.skipped,
            share(stats.skipped),
        ),
        (
            "cycles skipped, polling",
            stats.polling_cycles,
            String::new(),
        ),
        ("cycles skipped, idle", stats.idle_cycles, String::new()),
        ("regions compiled", stats.regions, time(stats.compiling)),
        ("rounds and turns", stats.rounds, String::new()),
        (
            "rounds shared by threads",
            stats.shared_rounds,
            format!("{} waiting at the rendezvous", time(stats.waiting)),
        ),
        ("script calls", script_calls, String::new()),
    ];
    output::log(format_args!("in {} of host time:", time(elapsed)));
    for (name, count, remark) in rows {
        output::log(format!("  {name:30}{count:>16}  {remark}").trim_end());
    }
}
