//! `--stats`: says where the host's time went.
//!
//! An instruction is *translated* if it ran as host code, and *skipped* if it was in a polling loop
//! that was jumped over. A *region* is a piece of flight code that is compiled as one. In a *turn*,
//! one group of the craft's parts runs until it must hear from another. Threads meet at the
//! *rendezvous* to exchange messages.

use std::sync::atomic::Ordering;
use std::time::Duration;

use flatsat_executive::Environment;

use super::output;

/// Prints the work of all the simulations of an environment, to standard error.
pub fn print(elapsed: Duration, environment: &Environment) {
    let stats = environment.resources.total_stats();
    let script_calls = environment.script_calls.load(Ordering::Relaxed);
    let instructions = stats.translated + stats.interpreted + stats.skipped;
    let print_instructions = |name: &str, count: u64| {
        let percent = 100.0 * count as f64 / instructions.max(1) as f64;
        print_row(name, count, &format!("{percent:.1} %"));
    };

    output::log(format_args!("in {} of host time:", in_seconds(elapsed)));
    print_instructions("instructions translated", stats.translated);
    print_instructions("instructions interpreted", stats.interpreted);
    print_instructions("instructions skipped, polling", stats.skipped);
    print_row("cycles skipped, polling", stats.polling_cycles, "");
    print_row("cycles skipped, idle", stats.idle_cycles, "");
    print_row(
        "regions compiled",
        stats.regions,
        &in_seconds(stats.compiling),
    );
    print_row("turns", stats.turns, "");
    let waiting = format!("{} waiting at the rendezvous", in_seconds(stats.waiting));
    print_row("meetings of threads", stats.meetings, &waiting);
    print_row("wrong guesses by threads", stats.wrong_guesses, "");
    let compiled = format!("{} compiled", stats.compiled_calls);
    print_row(
        "script calls",
        script_calls + stats.compiled_calls,
        &compiled,
    );
    print_interpreted_functions(elapsed, environment);
}

/// Names the functions of scripted elements that Rhai has run, because they are not compiled.
fn print_interpreted_functions(elapsed: Duration, environment: &Environment) {
    for function in environment.interpreted_functions.called() {
        let percent = 100.0 * function.host_time().div_duration_f64(elapsed);
        let remark = format!(
            "{percent:.1} % of the time in {}, not compiled because of {}",
            function.name, function.obstacle
        );
        print_row("  run by Rhai", function.calls(), &remark);
    }
}

fn print_row(name: &str, count: u64, remark: &str) {
    output::log(format!("  {name:30}{count:>16}  {remark}").trim_end());
}

fn in_seconds(time: Duration) -> String {
    format!("{:.3} s", time.as_secs_f64())
}
