// A write into a processor's instructions, by anyone: itself, DMA or a bus.

import "common" as common;

fn watch(cpu) { watch_code_write(cpu, #{}) }
fn watch(cpu, options) { watch_code_write(cpu, options) }

private fn watch_code_write(cpu, options) {
    let action = common::settings(options, #{}).action;
    let ranges = code_ranges(cpu);
    if ranges.is_empty() { throw `no program has been loaded for ${cpu}`; }
    let places = ranges.reduce(|text, range| `${text}${range},`, "");
    places.pop();
    on_write(`${cpu}[${places}]`, |hit| common::alarm(action, `a write into code: ${hit}`))
}
