// What each command must bring about, and the activities that a flight waits for.

import "hardware" as hardware;
import "orders" as orders;
import "../reference/effects" as reference;

// A turn must come within this many degrees of its target. The attitude computer ends a turn when
// its own estimate is within 0.03 degree.
const ON_TARGET = 0.1;

// An unloading must bring each wheel under this speed, in rad/s. It leaves a wheel under 2 rad/s,
// but a turn at the same time can add a little.
const UNLOADED = 10.0;

// The condition that the element `pointing` has this turn's target, and that the craft is on it.
fn has_turned(args) {
    let target = orders::target(orders::turn(args.roll, args.pitch, args.yaw));
    let condition = value("pointing.error") <= global::ON_TARGET;
    for (component, index) in target {
        condition = condition & value(`pointing.target[${index}]`) == component;
    }
    condition
}

fn is_unloaded(axis) {
    let speed = value(`wheel_${axis}.speed`);
    speed > -global::UNLOADED & speed < global::UNLOADED
}

reference::declare_memory_effects(|computer, address| `${computer.to_lower()}.ram.data[${address}]`);

if hardware::DYNAMICS {
    // A half turn takes some 11 minutes. `occupies` names what a command keeps busy.
    command_effect("TURN", |args| #{ state: has_turned(args), within: "900 s", occupies: "attitude" });

    // An unloading lasts at most 360 s. The wheels slow down only once any turn has ended.
    command_effect("UNLOAD_WHEELS", |args| #{
        state: is_unloaded("x") & is_unloaded("y") & is_unloaded("z"),
        within: "900 s",
        occupies: "thrusters",
    });

    activity("a turn", value("pointing.error") > ON_TARGET, #{ blame: "TURN" });

    // The computer in control counts down an unloading's real-time interrupts, in RAM unless it is
    // a functional (Rhai) model. A stopped count belongs to one that has died or lost control.
    for computer in hardware::ATTITUDE_COMPUTERS {
        let in_ram = `${computer}.ram.data[${hardware::ATTITUDE_SYMBOLS.UNLOADING}]`;
        let count = if hardware::IS_FUNCTIONAL { `${computer}.cpu.unloading` } else { in_ram };
        activity("an unloading", flag(count) & !unchanged_for(count, "1 s"), #{ blame: "UNLOAD_WHEELS" });
    }
}
