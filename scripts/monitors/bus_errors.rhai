// Finds errors on a 1553 bus, or at the controller of a block bus (the Galileo-like craft's bus).

import "common" as common;

// What each bit of a 1553 bus's variable `errors` means, from bit 0.
const ERRORS = ["no response", "a format error", "a wrong word count", "a sync error", "an invalid word"];

fn watch(bus) { watch_bus_errors(bus, #{}) }
fn watch(bus, options) { watch_bus_errors(bus, options) }

// Returns the numbers of its monitors. The one option, `action`, is "halt", "warn" or "fail".
private fn watch_bus_errors(bus, options) {
    let action = common::settings(options, #{}).action;
    let watch_counter = |counter, error| on_change(`${bus}.${counter}`, |total| {
        common::alarm(action, `${bus} had ${error}, number ${total}`)
    });
    switch elements(bus)[0].kind {
        "mil1553_bus" => {
            let error_names = global::ERRORS;
            // Watching the count of bad messages is faster than looking at every message.
            let count_has_changed = !unchanged_for(`${bus}.bad_messages`, "1 ns");
            let message_monitor = when(count_has_changed & flag(`${bus}.errors`), || {
                let errors = "";
                for (name, bit) in error_names {
                    if !peek(`${bus}.errors`).get_bit(bit) { continue; }
                    if errors != "" { errors += ", "; }
                    errors += name;
                }
                // The top five bits of a command word are the terminal's address.
                let command = peek(`${bus}.words[0]`);
                let destination = `terminal ${command >> 11} on channel ${peek(`${bus}.channel`)}`;
                let message = `command ${common::hex(command)} to ${destination}`;
                common::alarm(action, `${bus} had ${errors}: ${message}`);
            });
            [message_monitor, watch_counter.call("stray_words", "a word outside any message")]
        }
        "block_bus_controller" => [
            watch_counter.call("timeouts", "an unanswered read"),
            watch_counter.call("overruns", "a start while busy"),
        ],
        _ => throw `${bus} is neither a mil1553_bus nor a block_bus_controller`,
    }
}
