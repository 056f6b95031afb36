// Finds a real-time interrupt (RTI) that comes before the work of the previous one is done.

import "common" as common;

fn watch(cpu, tick) { watch_overrun(cpu, tick, #{}) }
fn watch(cpu, tick, options) { watch_overrun(cpu, tick, options) }

// `tick` is the port at which the RTI arrives, and must be joined to the processor with no latency.
// The work counts as done once the processor enables interrupts again, or with the option `done`,
// once it reaches one of the places that the option names. `action` is "halt", "warn" or "fail".
private fn watch_overrun(cpu, tick, options) {
    let settings = common::settings(options, #{ done: () });
    let action = settings.action;
    let cpu = common::processor(cpu);
    let message = `an RTI overrun: ${cpu} has not finished the last one`;
    if settings.done != () {
        // This stays () during the boot, until the processor first reaches one of those places.
        let is_busy = ();
        on_execute(cpu, settings.done, |hit| is_busy = false);
        return on_message(tick, |hit| {
            if is_busy == true { common::alarm(action, message); }
            if is_busy != () { is_busy = true; }
        });
    }
    let enable_flag = if common::is_1802(cpu) { `${cpu}.ie` } else { `${cpu}.interrupts_enabled` };
    // The function is called only for an RTI that finds interrupts disabled.
    let filter = #{ only_if: #{}, count_interrupts: cpu };
    filter.only_if.set(enable_flag, 0);
    on_message(tick, filter, |hit| {
        // If the processor has taken a second interrupt since the last RTI, the routine of the first
        // must have ended.
        if hit.interrupts == 1 { common::alarm(action, message); }
    })
}
