// Finds a processor that runs outside its program's instructions: in data, or in empty memory.

import "common" as common;

fn watch(cpu) { watch_wild_code(cpu, #{}) }
fn watch(cpu, options) { watch_wild_code(cpu, options) }

// Reports only the first instruction outside the code (`other_ranges`), as many usually follow.
private fn watch_wild_code(cpu, options) {
    let action = common::settings(options, #{}).action;
    if code_ranges(cpu).is_empty() { throw `no program has been loaded for ${cpu}`; }
    on_execute(cpu, other_ranges(cpu), |hit| {
        remove_monitor(hit.monitor);
        common::alarm(action, `execution outside code: ${hit}`);
    })
}
