// The flight rules: those that this craft shares with `cassini`, and the scan platform's.

import "hardware" as hardware;
import "../reference/rules" as reference;

let slewing = flag("platform.moving");

never_while("SMEAR", flag("camera.shutter"), slewing, #{
    message: "the shutter is open while the platform moves",
    show: ["platform.cone", "platform.clock"],
});

limit("SUN_AVOID", "platform.cone", #{ min: 20, blame: "SCAN_SLEW" });

// With dynamics `platform.cone` is an encoder's reading, which can be wrong. The true angle is
// allowed 0.1 degree for the servo's error, and is judged only while the reading breaks no rule.
if parameter("dynamics", false) {
    let is_truly_near = value("body.joints.cone.angle") < 19.9.to_radians();
    never("SUN_AVOID", is_truly_near & value("platform.cone") >= 20, #{
        message: "the true cone angle is under 20 degrees, though its encoder reads {platform.cone}",
        show: ["body.joints.cone.angle"],
        blame: "SCAN_SLEW",
    });
}

for string in hardware::STRINGS { // A string is one of the two redundant sets of computers.
    for part in hardware::MODULES {
        let computer = part.title + string.to_upper();
        let ram = `${string}.${part.name}.ram`;
        reference::watch_heartbeat(computer, ram, hardware::SYMBOLS.HEARTBEAT);
    }
}

log_changes(["platform.moving", "platform.cone", "platform.clock"]);
