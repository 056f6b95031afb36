// Measures the share of each period that a processor spends idle: in the 1802's IDL instruction, or
// in a 1750A's branch to itself.

import "common" as common;

fn watch(cpu, period) { watch_idle(cpu, period, #{}) }
fn watch(cpu, period, options) { watch_idle(cpu, period, options) }

// Prints the share for each period. With the option `least`, in per cent, it instead halts, warns
// or fails (the option `action`) when the share is lower. Returns the numbers of its two monitors.
private fn watch_idle(cpu, period, options) {
    let settings = common::settings(options, #{ least: () });
    let cpu = common::processor(cpu);
    let idle_flag = `${cpu}.idle`;
    // In nanoseconds: when this period began, since when the processor has been idle, or () if it
    // is busy, and how long it was idle earlier in this period.
    let times = #{ start: (), idle_since: (), idle: 0 };
    let change_monitor = on_change(idle_flag, |is_idle| {
        if times.idle_since != () { times.idle += now() - times.idle_since; }
        times.idle_since = if is_idle == 1 { now() } else { () };
    });
    let period_monitor = on_period(period, idle_flag, |is_idle| {
        if times.start != () && now() > times.start {
            let idle = times.idle;
            if times.idle_since != () { idle += now() - times.idle_since; }
            // The share is in per cent, rounded to two decimals.
            let share = (10000.0 * idle / (now() - times.start)).round() / 100.0;
            let message = `${cpu} was idle for ${share} % of ${period}`;
            if settings.least == () {
                print(`${now() / 1e9} s: ${message}`);
            } else if share < settings.least {
                common::alarm(settings.action, message);
            }
        }
        times = #{ start: now(), idle_since: if is_idle == 1 { now() } else { () }, idle: 0 };
    });
    [change_monitor, period_monitor]
}
