// Defines the packets that the computer CDS_A sends, and works out a starting state from them.
// The layouts are those of cds.asm and attitude.inc in firmware-samples/cassini.

import "hardware" as hardware;
import "orders" as orders;
import "../reference/telemetry" as reference;

const RTIS_A_SECOND = 8.0; // An RTI is the real-time interrupt in which a computer does its work.

// A craft that is more than this many degrees from its target is taken to be turning, so the
// attitude in its report is already out of date.
const ON_TARGET = 0.25;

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

fn checksum(packet) {
    [reference::count(`${packet}_CHECKSUM`, 16, "It brings the sum of the packet's words to 0xFFFF")]
}

define_packet("TAPE_POSITION", #{
    apid: 33,
    help: "The tape, every 32 RTIs",
    fields: [reference::count("TAPE_TICKS", 32, "RTIs since boot, when it was read")]
        + reference::as_read(reference::state("RECORDER") + reference::activity("RECORDER"))
        + [reference::spare(8)]
        + reference::readout("TAPE", "s", "What the tape holds")
        + checksum("TAPE"),
});

// The fields for the status word of a sensor or actuator, and for one of its readings, in `unit`.
fn unit_reading(name, bits, scale, unit, help) {
    [
        reference::spare(15),
        reference::flag(`${name}_VALID`, "The unit answered"),
        #{ name: name, bits: bits, type: "signed", scale: scale, unit: unit, help: help },
    ]
}

let report = [
    reference::count("ATTITUDE_TICKS", 32, "RTIs since boot, when the report was read"),
    #{ name: "IN_CONTROL", bits: 16, values: hardware::ATTITUDE_COMPUTERS.map(|name| name.to_upper()) },
    reference::count("SILENCE", 16, "Not 0 while the control law has not been heard"),
];
for word in 1..=3 {
    report.push(reference::count(`TARGET_${word}`, 16, "A word of the order for the last turn"));
}
report += [
    reference::flag("REPORT_VALID", "The computer in control has made a report"),
    reference::spare(6),
    reference::flag("HAS_ESTIMATE", "It knows the attitude"),
    reference::flag("UNLOADING", "It is unloading the wheels"),
    reference::count("ORDERS", 7, "Carried out, modulo 128"),
];
for part in ["W", "X", "Y", "Z"] {
    let help = "The estimate, from the body to the stars";
    report.push(#{ name: `QUATERNION_${part}`, bits: 32, type: "float1750a", help: help });
}
for axis in ["X", "Y", "Z"] {
    report.push(#{ name: `RATE_${axis}`, bits: 32, type: "signed", scale: 1e-9, unit: "rad/s", help: "By the gyro" });
}
for axis in ["X", "Y", "Z"] {
    report += unit_reading(`WHEEL_${axis}`, 32, 1e-4, "rad/s", "The wheel's speed");
}
report += unit_reading("FUEL", 32, 1e-3, "kg", "What the tank holds");
report += unit_reading("BATTERY", 16, 0.01, "%", "The battery's charge");

define_packet("ATTITUDE", #{
    apid: 34,
    help: "With dynamics, the report of the attitude computer in control, every 32 RTIs",
    fields: report + checksum("ATTITUDE"),
});

// The age in seconds of a tape or attitude packet, at the time of the last engineering packet.
// `ticks_field` names the packet's count of RTIs. Returns () if the packet is missing or stale.
fn age_of(values, ticks_field) {
    if ticks_field !in values { return; }
    let age = (values.TICKS - values[ticks_field]) / global::RTIS_A_SECOND;
    if reference::is_recent(age) { age }
}

// Whether the craft holds `attitude`, and has had no order to turn or unload since its report.
fn is_holding(values, attitude) {
    let target = orders::target([values.TARGET_1, values.TARGET_2, values.TARGET_3]);
    // The dot product of two quaternions is the cosine of half the angle between the attitudes.
    let dot_product = 0.0;
    for part in 0..4 { dot_product += target[part] * attitude[part]; }
    let off_target = 2.0 * acos(min(abs(dot_product), 1.0)).to_degrees();
    // The low seven bits of an attitude computer's status count its orders.
    let orders_now = values[`${values.IN_CONTROL}_STATUS`] & 0x7F;
    !values.UNLOADING && off_target < global::ON_TARGET && orders_now == values.ORDERS
}

// The starting values that the attitude packet gives. Each is () until the packet proves to have
// it.
fn body_state(values) {
    let variables = #{ "body.quaternion": (), "body.omega": (), "tank.mass": (), "battery.charge": () };
    for axis in ["x", "y", "z"] { variables[`body.joints.wheel_${axis}.rate`] = (); }
    if age_of(values, "ATTITUDE_TICKS") == () { return variables; }
    if !values.REPORT_VALID || values.SILENCE != 0 { return variables; }

    if values.FUEL_VALID { variables["tank.mass"] = values.FUEL; }
    if values.BATTERY_VALID { variables["battery.charge"] = min(values.BATTERY, 100.0); }
    let estimate = [values.QUATERNION_W, values.QUATERNION_X, values.QUATERNION_Y, values.QUATERNION_Z];
    if !values.HAS_ESTIMATE { return variables; }
    let attitude = orders::normalized(estimate);
    if !is_holding(values, attitude) { return variables; }

    variables["body.quaternion"] = attitude;
    variables["body.omega"] = [values.RATE_X, values.RATE_Y, values.RATE_Z];
    for axis in ["x", "y", "z"] {
        let wheel = `WHEEL_${axis.to_upper()}`;
        if values[`${wheel}_VALID`] { variables[`body.joints.wheel_${axis}.rate`] = values[wheel]; }
    }
    variables
}

// Gives `validate --state` a map of starting values, from the last value of each telemetry field.
// A variable is () if the packets lack it, or if it was changing when they ended.
fn state(values) {
    let variables = reference::variables(values, ""); // The fields' names have no prefix.
    let age = age_of(values, "TAPE_TICKS");
    if age != () { variables["recorder.tape"] = reference::tape(values, "", age); }
    if hardware::DYNAMICS { variables += body_state(values); }
    variables
}
