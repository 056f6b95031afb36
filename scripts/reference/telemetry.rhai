// The fields of the devices' status, for the packets of both reference crafts.

import "devices" as devices;

fn count(name, bits, help) {
    #{ name: name, bits: bits, help: help }
}

fn flag(name, help) {
    #{ name: name, bits: 1, type: "boolean", help: help }
}

fn spare(bits) {
    #{ bits: bits }
}

// The byte that every device has, from its highest bit.
fn activity(device) {
    [flag(`${device}_BUSY`, "It has not finished its last command"), count(`${device}_COMMANDS`, 7, "Commands taken, modulo 128")]
}

// The byte that is a device's own.
fn state(device) {
    switch device {
        "POWER" => {
            let loads = devices::LOADS.map(|load| #{ name: `POWER_${load.name.to_upper()}`, bits: 1, values: ["OFF", "ON"] });
            loads.reverse();
            [spare(8 - loads.len())] + loads
        }
        "RECORDER" => [
            spare(5),
            flag("RECORDER_FULL", "The tape is full"),
            #{ name: "RECORDER_MODE", bits: 2, values: ["STOP", "RECORD", "PLAYBACK"] },
        ],
        "CAMERA" => [spare(7), flag("CAMERA_POWERED", "It is powered")],
        "PLATFORM" => [#{ name: "PLATFORM_CONE", bits: 8, unit: "deg", help: "The cone angle of its target" }],
    }
}

// What the latest values of those fields say of the loads and the recorder. Their names begin with `prefix`.
fn variables(values, prefix) {
    let variables = #{ "recorder.mode": values[`${prefix}RECORDER_MODE`].to_lower() };
    for load in devices::LOADS {
        variables[`power.${load.name}`] = values[`${prefix}POWER_${load.name.to_upper()}`] == "ON";
    }
    variables
}
