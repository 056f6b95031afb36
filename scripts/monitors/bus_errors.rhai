// Errors on a 1553 bus, or at the controller of a block bus.

import "common" as common;

// In the order of their bits in a 1553 bus's `errors`.
const ERRORS = ["no response", "a format error", "a wrong word count", "a sync error", "an invalid word"];

fn watch(bus) { watch_bus_errors(bus, #{}) }
fn watch(bus, options) { watch_bus_errors(bus, options) }

// Gives the numbers of its monitors.
private fn watch_bus_errors(bus, options) {
    let action = common::settings(options, #{}).action;
    let tell = |count, what| on_change(`${bus}.${count}`, |total| common::alarm(action, `${bus} had ${what}, number ${total}`));
    switch elements(bus)[0].kind {
        "mil1553_bus" => {
            let names = global::ERRORS;
            // It pauses the craft only for a bad message, where a monitor of messages would be called for each.
            let bad = when(!unchanged_for(`${bus}.bad_messages`, "1 ns") & flag(`${bus}.errors`), || {
                let errors = "";
                for (name, bit) in names {
                    if peek(`${bus}.errors`).get_bit(bit) { errors += if errors == "" { name } else { `, ${name}` }; }
                }
                let command = peek(`${bus}.words[0]`);
                let message = `command ${common::hex(command)} to terminal ${command >> 11} on channel ${peek(`${bus}.channel`)}`;
                common::alarm(action, `${bus} had ${errors}: ${message}`);
            });
            [bad, tell.call("stray_words", "a word outside any message")]
        }
        "block_bus_controller" => [tell.call("timeouts", "an unanswered read"), tell.call("overruns", "a start while busy")],
        _ => throw `${bus} is neither a mil1553_bus nor a block_bus_controller`,
    }
}
