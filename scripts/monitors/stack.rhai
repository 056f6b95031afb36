// Finds a stack pointer that leaves its bounds, once it has been within them.

import "common" as common;

fn watch(cpu, register, lowest, highest) { watch_stack(cpu, register, lowest, highest, #{}) }
fn watch(cpu, register, lowest, highest, options) { watch_stack(cpu, register, lowest, highest, options) }

// `register` is the number of the register that points into the stack. The bounds are addresses or
// symbols, and the pointer may equal either of them.
private fn watch_stack(cpu, register, lowest, highest, options) {
    let action = common::settings(options, #{}).action;
    let cpu = common::processor(cpu);
    let low = address(cpu, `${lowest}`);
    let high = address(cpu, `${highest}`);
    if low > high { throw "the stack's lowest address is above its highest"; }
    let pointer = `${cpu}.r[${register}]`;
    let program_counter = if common::is_1802(cpu) { `${cpu}.pc` } else { `${cpu}.ic` };
    let inside = value(pointer) >= low & value(pointer) <= high;
    // The pointer has just left the bounds: it is outside them now, and was inside a moment ago.
    when(begins(!inside) & inside.within("2 ns"), || {
        let bounds = `${common::hex(low)} to ${common::hex(high)}`;
        let place = locate(cpu, peek(program_counter));
        let top = common::hex(peek(pointer));
        common::alarm(action, `the stack of ${cpu} is at ${top}, outside ${bounds}, before ${place}`);
    })
}
