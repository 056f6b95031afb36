// The devices that both reference crafts have, and how commands become frames (device messages).

// The loads that can be switched, in the order of their bits in a power command.
export const LOADS = [
    #{ name: "camera", watts: 25 },
    #{ name: "spectrometer", watts: 15 },
    #{ name: "magnetometer", watts: 5 },
    #{ name: "recorder", watts: 20 },
    #{ name: "transmitter", watts: 80 },
    #{ name: "heater_a", watts: 40 },
    #{ name: "heater_b", watts: 40 },
];

export const TAPE_SECONDS = 3600;

fn create_devices() {
    create("power_switches", "power", #{ loads: global::LOADS, base: 300 }); // `base` is in watts.
    create("recorder", "recorder", #{ capacity: `${global::TAPE_SECONDS} s`, motion: true });
    create("camera", "camera");
    splice("power.recorder", "recorder.power");
    splice("power.camera", "camera.power");
}

// The word in which the bit of each named load is set.
fn load_mask(names) {
    let mask = 0;
    for (load, bit) in global::LOADS {
        if load.name in names { mask |= 1 << bit; }
    }
    mask
}

// Returns the name of the device that takes a command, and the two words of arguments in its frame.
// The power switches take a mask of the loads to turn on, and a mask of the loads to turn off.
fn frame(stem, args) {
    switch stem {
        "POWER" if args.state == "ON" => ["power", load_mask([args.load.to_lower()]), 0],
        "POWER" => ["power", 0, load_mask([args.load.to_lower()])],
        "SAFE" => ["power", 0, load_mask(["camera", "spectrometer", "magnetometer", "recorder"])],
        "SCAN_SLEW" => ["platform", args.cone, args.clock],
        "CAMERA_SHUTTER" => ["camera", args.ms, 0],
        "RECORDER" => ["recorder", ["STOP", "RECORD", "PLAYBACK"].index_of(args.mode), 0],
        _ => throw "the flight code has no such command",
    }
}

// Reports each command that the device `name` executes. A device counts the commands that it takes,
// and keeps the last one's tag, which is the number that identifies a command.
fn follow(name) {
    let paths = [`${name}.commands`, `${name}.tag`];
    on_change(paths, |count_and_tag| command_executed(count_and_tag[1]));
}
