// The commands.

import "hardware" as hardware;

fn choice(name, values) {
    #{ name: name, type: "enum", values: values }
}

fn number(name, min, max, unit) {
    #{ name: name, type: "integer", min: min, max: max, unit: unit }
}

let computers = [];
for string in hardware::STRINGS {
    computers += hardware::MODULES.map(|part| part.title + string.to_upper());
}
let computer = choice("computer", computers);
let address = number("address", 0, 0x7FFF, "");
let byte = number("value", 0, 0xFF, "");

define_command("NO_OP", #{ help: "Is counted" });
define_command("POWER", #{
    help: "Switches a load",
    args: [choice("load", hardware::LOADS.map(|load| load.name.to_upper())), choice("state", ["ON", "OFF"])],
});
define_command("SCAN_SLEW", #{
    help: "Moves the scan platform, in place of any slew under way",
    args: [number("cone", 0, 180, "deg"), number("clock", 0, 359, "deg")],
});
define_command("CAMERA_SHUTTER", #{ help: "Opens the shutter, from now", args: [number("ms", 1, 60000, "ms")] });
define_command("RECORDER", #{ help: "Sets the recorder's mode", args: [choice("mode", ["RECORD", "PLAYBACK", "STOP"])] });
define_command("MEM_WRITE", #{ help: "Writes a byte of a computer's RAM", args: [computer, address, byte] });
define_command("MEM_FILL", #{
    help: "Writes a run of bytes of a computer's RAM",
    args: [computer, address, number("count", 1, 8192, "bytes"), byte],
});
define_command("SAFE", #{ help: "Switches off the camera, spectrometer, magnetometer and recorder" });
