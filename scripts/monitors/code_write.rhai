// Finds a write into a processor's instructions, whether by the processor, by DMA or by a bus.

import "common" as common;

fn watch(cpu) { watch_code_write(cpu, #{}) }
fn watch(cpu, options) { watch_code_write(cpu, options) }

private fn watch_code_write(cpu, options) {
    let action = common::settings(options, #{}).action;    // It has no other options.
    let ranges = physical_code_ranges(cpu);
    if ranges.is_empty() { throw `no program has been loaded for ${cpu}`; }
    // Join the ranges with commas, and drop the last comma.
    let range_list = ranges.reduce(|text, range| `${text}${range},`, "");
    range_list.pop();
    on_write(`${cpu}[${range_list}]`, |hit| common::alarm(action, `a write into code: ${hit}`))
}
