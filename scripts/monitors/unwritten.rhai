// Finds a read of memory that nothing has loaded or written. Each address is reported once.

import "common" as common;

fn watch(addresses) { watch_unwritten(addresses, #{}) }
fn watch(addresses, options) { watch_unwritten(addresses, options) }

// `addresses` is a memory or a processor, alone or with ranges, as in "ram[0x100..0x200]".
private fn watch_unwritten(addresses, options) {
    let action = common::settings(options, #{}).action;    // It has no other options.
    on_read(addresses, #{ unwritten: true }, |hit| {
        common::alarm(action, `a read of memory never written: ${hit}`)
    })
}
