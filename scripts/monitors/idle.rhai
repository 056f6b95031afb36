// The share of each period that a processor spends idle: in the 1802's IDL, or a 1750A's branch to itself.

import "common" as common;

fn watch(cpu, period) { watch_idle(cpu, period, #{}) }
fn watch(cpu, period, options) { watch_idle(cpu, period, options) }

// It prints each share. With the option `least`, in per cent, it only tells of one below that.
private fn watch_idle(cpu, period, options) {
    let settings = common::settings(options, #{ least: () });
    let cpu = common::processor(cpu);
    let flag = `${cpu}.idle`;
    let count = #{ start: (), since: (), idle: 0 };
    let changes = on_change(flag, |is_idle| {
        if count.since != () { count.idle += now() - count.since; }
        count.since = if is_idle == 1 { now() } else { () };
    });
    let periods = on_period(period, flag, |is_idle| {
        if count.start != () && now() > count.start {
            let idle = count.idle + if count.since == () { 0 } else { now() - count.since };
            let share = (10000.0 * idle / (now() - count.start)).round() / 100.0;
            let message = `${cpu} was idle for ${share} % of ${period}`;
            if settings.least == () { print(`${now() / 1e9} s: ${message}`); }
            if settings.least != () && share < settings.least { common::alarm(settings.action, message); }
        }
        count = #{ start: now(), since: if is_idle == 1 { now() } else { () }, idle: 0 };
    });
    [changes, periods]
}
