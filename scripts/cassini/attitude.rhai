// The commands and flight rules that come with dynamics. The rules look at the true attitude, not at the estimate.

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

// The gauge takes its target from each turn as CDS_A sends it.
let turns = `cds_a.ram.data[${hardware::SYMBOLS.TURNS}]`;
let words = [1, 2, 3].map(|word| `cds_a.ram.data[${hardware::SYMBOLS.TARGET + word}]`);
when(!unchanged_for(turns, "1 us"), || poke("pointing.target", orders::target(words.map(|word| peek(word)))));

// Stopping a turn takes 90 s.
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

limit("SUN_AVOID", "pointing.sun_angle", #{ min: 20, blame: "TURN" });
limit("BODY_RATE", "pointing.speed", #{ max: 0.65 });
limit("BATTERY_CHARGE", "battery.charge", #{ min: 40 });
for axis in ["x", "y", "z"] {
    limit("WHEEL_SPEED", `wheel_${axis}.speed`, #{ min: -280, max: 280 });
}

on_change(`cds_a.ram.data[${hardware::SYMBOLS.BACKUP}]`, |backup| {
    warn(`CDS_A has handed the attitude over to ${hardware::ATTITUDE_COMPUTERS[backup & 1].to_upper()}`);
});
for n in 0..6 {
    let news = `thruster ${n} has been closed off`;
    on_condition(flag(`thruster${n}.isolated`), || warn(news));
}
