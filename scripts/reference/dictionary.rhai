// The commands that both reference crafts have.

import "devices" as devices;

// An argument that takes one of the texts in `values`.
fn choice(name, values) {
    #{ name: name, type: "enum", values: values }
}

// An argument that takes a whole number from `min` to `max`.
fn number(name, min, max, unit) {
    #{ name: name, type: "integer", min: min, max: max, unit: unit }
}

define_command("NO_OP", #{ help: "Is counted" });
define_command("POWER", #{
    help: "Switches a load",
    args: [choice("load", devices::LOADS.map(|load| load.name.to_upper())), choice("state", ["ON", "OFF"])],
});
define_command("CAMERA_SHUTTER", #{ help: "Opens the shutter, from now", args: [number("ms", 1, 60000, "ms")] });
define_command("RECORDER", #{ help: "Sets the recorder's mode", args: [choice("mode", ["RECORD", "PLAYBACK", "STOP"])] });
define_command("SAFE", #{ help: "Switches off the camera, spectrometer, magnetometer and recorder" });

// Defines MEM_WRITE and MEM_FILL. `unit` is what each address of RAM holds: a "byte" or a "word".
fn define_memory_commands(computers, last_address, unit) {
    let computer = choice("computer", computers);
    let address = number("address", 0, last_address, "");
    let value = number("value", 0, if unit == "byte" { 0xFF } else { 0xFFFF }, "");
    define_command("MEM_WRITE", #{ help: `Writes a ${unit} of a computer's RAM`, args: [computer, address, value] });
    define_command("MEM_FILL", #{
        help: `Writes a run of ${unit}s of a computer's RAM`,
        args: [computer, address, number("count", 1, 8192, `${unit}s`), value],
    });
}
