// The packet that each string's HLM sends, as firmware-samples/galileo/hlm.asm lays it out.

import "hardware" as hardware;
import "../reference/telemetry" as reference;

fn module_status(name) {
    [
        reference::count(`${name}_HEARTBEAT`, 8, "RTIs, modulo 256"),
        reference::count(`${name}_IDENTITY`, 8, "The string in the high digit, and the module in the low"),
        reference::count(`${name}_CODE_SUM`, 8, "The checksum of its code, when scrubbing"),
    ]
}

let fields = [reference::spare(24)] + module_status("HLM") + [
    reference::spare(8),
    reference::count("MEMORY_COMMANDS", 8, "Carried out, modulo 128"),
    reference::count("NO_OPS", 8, "Modulo 128"),
    reference::count("REJECTIONS", 8, "Uplink records refused, modulo 128"),
    reference::count("COMPLETIONS", 8, "Completions waited for, modulo 128"),
];
for part in hardware::MODULES.filter(|part| part.devices.len() > 0) {
    fields += module_status(part.title) + [reference::count(`${part.title}_COMMANDS`, 8, "Commands passed on, modulo 256")];
    for device in part.devices {
        fields += reference::activity(device.to_upper()) + reference::state(device.to_upper());
    }
}
fields += [
    reference::count("MAJOR_FRAME", 24, "The spacecraft clock: frames of 91 minor ones"),
    reference::count("MINOR_FRAME", 8, "The spacecraft clock: frames of 10 RTIs"),
    reference::count("RTI", 8, "The spacecraft clock: RTIs"),
    reference::count("TICKS", 32, "RTIs since boot"),
    reference::spare(8),
    reference::count("CHECKSUM", 8, "It brings the sum of the packet's bytes to 0xFF"),
];

for (string, number) in hardware::STRINGS {
    let prefix = `${string.to_upper()}_`;
    define_packet(`${prefix}ENGINEERING`, #{
        apid: 16 + number,
        help: `What string ${string.to_upper()} sees, every four RTIs`,
        fields: fields.map(|field| if "name" in field { field + #{ name: prefix + field.name } } else { field }),
    });
}

// For `validate --state`. Both strings see the devices, so the one whose packet is later is believed.
fn state(values) {
    let is_b = "B_TICKS" in values && !("A_TICKS" in values && values.A_TICKS >= values.B_TICKS);
    let prefix = if is_b { "B_" } else { "A_" };
    let variables = reference::variables(values, prefix);
    if !parameter("dynamics", false) { variables["platform.cone"] = values[`${prefix}PLATFORM_CONE`]; }
    variables
}
