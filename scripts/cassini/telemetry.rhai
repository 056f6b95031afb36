// The packet that CDS_A sends, as firmware-samples/cassini/cds.asm lays it out.

import "hardware" as hardware;
import "../reference/telemetry" as reference;

let fields = [
    reference::count("TICKS", 32, "RTIs since boot"),
    reference::count("COMPLETIONS", 16, "Completions waited for, modulo 128"),
    reference::count("REJECTIONS", 16, "Uplink records refused, modulo 128"),
];
for computer in hardware::COMPUTERS.map(|name| name.to_upper()) {
    fields += [
        reference::count(`${computer}_MEMORY_COMMANDS`, 16, "Carried out, modulo 128"),
        reference::count(`${computer}_HEARTBEAT`, 16, "RTIs, modulo 65,536"),
        reference::count(`${computer}_CODE_SUM`, 16, "The checksum of its code, when scrubbing"),
        reference::count(`${computer}_STATUS`, 16, "Its address or, where it controls the attitude, its progress"),
    ];
}
for device in hardware::DEVICES.map(|name| name.to_upper()) {
    fields += reference::state(device) + reference::activity(device) + [reference::spare(48)];
}
fields += [
    reference::count("NO_OPS", 16, "Modulo 128"),
    reference::spare(48),
    reference::count("CHECKSUM", 16, "It brings the sum of the packet's words to 0xFFFF"),
];

define_packet("ENGINEERING", #{ apid: 32, help: "What the main bus shows, every four RTIs", fields: fields });

// For `validate --state`.
fn state(values) {
    reference::variables(values, "")
}
