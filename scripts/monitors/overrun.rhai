// A real-time interrupt (RTI) that comes before the work of the last one is done.

import "common" as common;

fn watch(cpu, tick) { watch_overrun(cpu, tick, #{}) }
fn watch(cpu, tick, options) { watch_overrun(cpu, tick, options) }

// `tick` is the port, in the processor's cell, at which the RTI arrives. The work is done once the processor can be
// interrupted again, or else at the places in the option `done`.
private fn watch_overrun(cpu, tick, options) {
    let settings = common::settings(options, #{ done: () });
    let action = settings.action;
    let cpu = common::processor(cpu);
    let message = `an RTI overrun: ${cpu} has not finished the last one`;
    if settings.done != () {
        // Until it has first finished, it is booting.
        let is_busy = ();
        on_execute(cpu, settings.done, |hit| is_busy = false);
        return on_message(tick, |hit| {
            if is_busy == true { common::alarm(action, message); }
            if is_busy != () { is_busy = true; }
        });
    }
    let enabled = if common::is_1802(cpu) { `${cpu}.ie` } else { `${cpu}.interrupts_enabled` };
    // Those since the last tick: a second one shows that the first had ended.
    let interrupts = 0;
    on_interrupt(cpu, |hit| interrupts += 1);
    on_message(tick, #{ show: enabled }, |hit| {
        if interrupts == 1 && peek(enabled) == 0 { common::alarm(action, message); }
        interrupts = 0;
    })
}
