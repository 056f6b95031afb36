// The commands: those shared with the Cassini-like craft, the scan platform's, and `PRIME`.

import "hardware" as hardware;
import "../reference/dictionary" as reference;

let computers = []; // A string is one of the two redundant sets of computers, or modules.
for string in hardware::STRINGS {
    computers += hardware::MODULES.map(|part| part.title + string.to_upper());
}

// The largest module's RAM ends here. commanding.rhai refuses addresses beyond a smaller one's.
const LAST_ADDRESS = 0x7FFF;
reference::define_memory_commands(computers, LAST_ADDRESS, "byte");

define_command("SCAN_SLEW", #{
    help: "Moves the scan platform, in place of any slew under way",
    args: [reference::number("cone", 0, 180, "deg"), reference::number("clock", 0, 359, "deg")],
});

define_command("PRIME", #{
    help: "Has a string take over the devices",
    args: [reference::choice("string", hardware::STRINGS.map(|string| string.to_upper()))],
});
