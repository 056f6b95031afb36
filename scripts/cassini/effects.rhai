// What each command must bring about, and the activities that a flight waits for.

import "hardware" as hardware;
import "orders" as orders;
import "../reference/effects" as reference;

// In degrees. The attitude computer takes a turn to have ended at 0.03 by its own estimate.
const ON_TARGET = 0.1;

// In rad/s. An unloading leaves each wheel under 2, and a turn beside it can add a little.
const UNLOADED = 10.0;

// Whether the true attitude is that of a turn, which the gauge has taken for its target.
fn has_turned(args) {
    let state = value("pointing.error") <= global::ON_TARGET;
    for (part, n) in orders::target(orders::turn(args.roll, args.pitch, args.yaw)) {
        state = state & value(`pointing.target[${n}]`) == part;
    }
    state
}

fn is_unloaded(axis) {
    let speed = value(`wheel_${axis}.speed`);
    speed > -global::UNLOADED & speed < global::UNLOADED
}

reference::declare_memory_effects(|computer, address| `${computer.to_lower()}.ram.data[${address}]`);

if hardware::DYNAMICS {
    // A half turn takes some 11 minutes.
    command_effect("TURN", |args| #{ state: has_turned(args), within: "900 s", occupies: "attitude" });

    // An unloading lasts at most 360 s. Its wheels slow down only once any turn has ended.
    command_effect("UNLOAD_WHEELS", |args| #{
        state: is_unloaded("x") & is_unloaded("y") & is_unloaded("z"),
        within: "900 s",
        occupies: "thrusters",
    });

    activity("a turn", value("pointing.error") > ON_TARGET, #{ blame: "TURN" });

    // The computer that is in control counts an unloading down in every RTI.
    for computer in hardware::ATTITUDE_COMPUTERS {
        let in_ram = `${computer}.ram.data[${hardware::ATTITUDE_SYMBOLS.UNLOADING}]`;
        let count = if hardware::IS_FUNCTIONAL { `${computer}.cpu.unloading` } else { in_ram };
        activity("an unloading", flag(count) & !unchanged_for(count, "1 s"), #{ blame: "UNLOAD_WHEELS" });
    }
}
