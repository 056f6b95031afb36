// A read of memory that nothing has loaded or written. Each address is told of once.

import "common" as common;

fn watch(addresses) { watch_unwritten(addresses, #{}) }
fn watch(addresses, options) { watch_unwritten(addresses, options) }

// `addresses` is a memory or a processor, with any ranges in brackets.
private fn watch_unwritten(addresses, options) {
    let action = common::settings(options, #{}).action;
    on_read(addresses, #{ unwritten: true }, |hit| common::alarm(action, `a read of memory never written: ${hit}`))
}
