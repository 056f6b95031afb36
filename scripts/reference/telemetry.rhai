// Helpers for the Galileo-like and Cassini-like crafts' packets. The first make the fields of the
// devices' status. The rest work out starting values from `values`, which maps each field's name to
// its last value. `prefix` begins the names of the fields to use, as `A_` does.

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

// The fields of the status byte that every device has, from its highest bit.
fn activity(device) {
    [flag(`${device}_BUSY`, "It has not finished its last command"), count(`${device}_COMMANDS`, 7, "Commands taken, modulo 128")]
}

// The fields of a device's other status byte, whose meaning depends on the device.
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

// The fields of a readout, which is a position in 24 bits: a flag, and a number in hundredths.
fn readout(name, unit, help) {
    [flag(`${name}_VALID`, "Its readout answered"), #{ name: name, bits: 23, scale: 0.01, unit: unit, help: help }]
}

// Copies of `fields` with _AS_READ added to their names. A packet of positions uses them for the
// device's status at the time when the position was read.
fn as_read(fields) {
    fields.map(|field| if "name" in field { field + #{ name: `${field.name}_AS_READ` } } else { field })
}

// Whether a field is as it was when the readouts were read.
fn is_as_read(values, name) {
    values[name] == values[`${name}_AS_READ`]
}

// The seconds of data on the tape, or () if the packets do not say. The position was read `seconds`
// ago, and is brought forward by that time if the tape is running.
fn tape(values, prefix, seconds) {
    let is_current = values[`${prefix}TAPE_VALID`]
        && is_as_read(values, `${prefix}RECORDER_COMMANDS`)
        && is_as_read(values, `${prefix}RECORDER_MODE`);
    if !is_current { return; }
    let capacity = devices::TAPE_SECONDS.to_float();
    if values[`${prefix}RECORDER_FULL`] { return capacity; }
    let direction = #{ STOP: 0.0, RECORD: 1.0, PLAYBACK: -1.0 }[values[`${prefix}RECORDER_MODE`]];
    max(0.0, min(values[`${prefix}TAPE`] + direction * seconds, capacity))
}

// Whether a reading that is `seconds` older than the last engineering packet is still the newest
// that the craft took. Readings come about every 4 s, and each takes a moment to be sent.
fn is_recent(seconds) {
    seconds > -1.0 && seconds < 6.0
}

// The starting values of the loads and the recorder, from the fields whose names begin with
// `prefix`. The tape is left as (), which means unknown, for the caller to fill in.
fn variables(values, prefix) {
    if `${prefix}RECORDER_MODE` !in values { throw "there is no engineering packet, which has the loads"; }
    if values[`${prefix}CAMERA_BUSY`] {
        throw "the packets end with the camera busy, and an exposure that is under way cannot be carried over";
    }
    let variables = #{ "recorder.mode": values[`${prefix}RECORDER_MODE`].to_lower(), "recorder.tape": () };
    for load in devices::LOADS {
        variables[`power.${load.name}`] = values[`${prefix}POWER_${load.name.to_upper()}`] == "ON";
    }
    variables
}
