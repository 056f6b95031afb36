// The commands and flight rules that `--set dynamics=true` adds. The rules judge the true attitude,
// which the element `pointing` measures, and not the flight code's estimate.

import "hardware" as hardware;
import "orders" as orders;

fn angle(name) {
    #{ name: name, type: "float", min: -180.0, max: 180.0, unit: "deg" }
}

define_command("TURN", #{
    help: "Turns to an attitude in the inertial frame: yaw about z, then pitch, then roll",
    args: [angle("roll"), angle("pitch"), angle("yaw")],
});
define_command("UNLOAD_WHEELS", #{ help: "Fires thrusters until the wheels have all but stopped" });

// The command computer CDS_A advances a count each time that it sends a turn to an attitude
// computer. `pointing` is then given the target, from CDS_A's copy of the three words it sent.
let turn_count = `cds_a.ram.data[${hardware::SYMBOLS.TURNS}]`;
let order_paths = [1, 2, 3].map(|offset| `cds_a.ram.data[${hardware::SYMBOLS.TARGET + offset}]`);
when(!unchanged_for(turn_count, "1 us"), || {
    let order = order_paths.map(|path| peek(path));
    poke("pointing.target", orders::target(order))
});

// The error is in degrees, and `closing` is the rate at which it shrinks, in degrees a second.
// The rule allows 120 s, since a craft that is turning away from a new target needs 90 s to stop.
let is_astray = value("pointing.error") > 0.5 & value("pointing.closing") < 0.001;
never("POINTING", held_for(is_astray, "120 s"), #{
    message: "the craft is over 0.5 degree off its target, and has come no closer for 120 s",
    show: ["pointing.error"],
    blame: "TURN",
});
never_while("POINTING", flag("camera.shutter"), value("pointing.error") > 0.1, #{
    message: "the shutter is open with the craft over 0.1 degree off its target",
    show: ["pointing.error"],
});

// These limits are in degrees, degrees a second, per cent and rad/s.
limit("SUN_AVOID", "pointing.sun_angle", #{ min: 20, blame: "TURN" });
limit("BODY_RATE", "pointing.speed", #{ max: 0.65 });
limit("BATTERY_CHARGE", "battery.charge", #{ min: 40 });
for axis in ["x", "y", "z"] {
    limit("WHEEL_SPEED", `wheel_${axis}.speed`, #{ min: -280, max: 280 });
}

// Warn of each response of the fault protection. BACKUP is 1 while the backup is in control.
on_change(`cds_a.ram.data[${hardware::SYMBOLS.BACKUP}]`, |backup| {
    let in_control = hardware::ATTITUDE_COMPUTERS[backup & 1];
    warn(`CDS_A has handed the attitude over to ${in_control.to_upper()}`);
});
const THRUSTER_COUNT = 6;
for number in 0..THRUSTER_COUNT {
    let message = `thruster ${number} has been closed off`;
    on_condition(flag(`thruster${number}.isolated`), || warn(message));
}
