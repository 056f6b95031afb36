// The flight rules: those of both reference crafts, and the scan platform's.

import "hardware" as hardware;
import "../reference/rules" as reference;

let slewing = flag("platform.moving");

never_while("SMEAR", flag("camera.shutter"), slewing, #{
    message: "the shutter is open while the platform moves",
    show: ["platform.cone", "platform.clock"],
});

limit("SUN_AVOID", "platform.cone", #{ min: 20, blame: "SCAN_SLEW" });

for string in hardware::STRINGS {
    for part in hardware::MODULES {
        reference::watch_heartbeat(part.title + string.to_upper(), `${string}.${part.name}.ram`, hardware::SYMBOLS.HEARTBEAT);
    }
}

log_changes(["platform.moving", "platform.cone", "platform.clock"]);
