// A model of an attitude computer. It holds the stator (the craft's despun section) still, and
// points the scan platform. It senses and drives the body only through the registers of its units:
// a gyro and three gimbals. To the data system it looks like the built-in kind `scan_platform`.

// The address at which each unit's registers begin. Every pair in this script is cone, then clock.
export const GYRO = 0;
export const BEARING = 32;
export const AXES = [64, 96];

// The largest angle of each axis, in degrees.
export const LIMITS = [180.0, 359.0];

// How many counts each encoder gives in a full turn.
export const COUNTS = 1 << 24;

// The registers of a gimbal that take an angle to go to, and a rate to run at.
const GO_TO = 16;
const RUN_AT = 18;

const CYCLES_A_SECOND = 15;

// The despin loop's gains on the stator's angle, in 1/s, and on the integral of that, in 1/s2.
const PROPORTIONAL = 1.0;
const INTEGRAL = 0.25;

// The most that the loop may change the bearing's rate, in rad/s. More would saturate its motor,
// and be unstable.
const MAX_CORRECTION = 0.005;

// An axis that is slower than this, in deg/s, has stopped.
const STILL = 0.005;

// Returns the signed number in two of a unit's registers, or () if the unit does not answer.
fn reading(unit, register) {
    // Reading the status word makes the unit take new readings. Bit 0 says that it is powered.
    if (read("units", unit) & 1) == 0 { return; }
    let high = read("units", unit + register);
    // The XOR and the subtraction extend the sign of the high word.
    ((high ^ 0x8000) - 0x8000) * 0x10000 + read("units", unit + register + 1)
}

// Writes an angle in turns, or a rate in turns a second, to two registers of a gimbal.
fn give_order(register, turns) {
    let counts = (turns * global::COUNTS).round().to_int();
    write("units", register, (counts >> 16) & 0xFFFF);
    write("units", register + 1, counts & 0xFFFF);
}

// Holds the stator's angle at zero by a proportional-integral loop. Running the bearing faster
// turns the stator backwards. `this.trim` is the integral term, in rad/s.
fn despin() {
    // Registers 5 and 6 of the gyro hold the rate about the spin axis, in 1e-9 rad/s.
    let rate = reading(global::GYRO, 5) ?? 0;
    this.stator_angle += rate * 1e-9 / global::CYCLES_A_SECOND;
    let wanted = this.trim + global::PROPORTIONAL * this.stator_angle;
    let correction = max(-global::MAX_CORRECTION, min(wanted, global::MAX_CORRECTION));
    // The integral stands still while the correction is at its limit, so that it does not wind up.
    if correction == wanted {
        this.trim += global::INTEGRAL * this.stator_angle / global::CYCLES_A_SECOND;
    }
    give_order(global::BEARING + global::RUN_AT, (this.options.spin_rate + correction) / (2.0 * PI()));
}

// Reads each axis's angle from registers 1 and 2 of its gimbal, and rounds it to 0.01 degree for
// the variables `cone` and `clock`. If a gimbal does not answer, its last angle is kept.
fn read_encoders() {
    let is_still = true;
    for (unit, axis) in global::AXES {
        let counts = reading(unit, 1);
        if counts == () { continue; }
        let angle = counts * 360.0 / global::COUNTS;
        is_still &= abs(angle - this.angles[axis]) * global::CYCLES_A_SECOND < global::STILL;
        this.angles[axis] = angle;
    }
    this.cone = (this.angles[0] * 100.0).round().to_int() / 100.0;
    this.clock = (this.angles[1] * 100.0).round().to_int() / 100.0;
    this.moving = !is_still;
}

// Orders both gimbals to their targets, and sends the status word that the port `status` describes.
// The orders are repeated in every cycle, since a gimbal forgets them at a reset.
fn point_platform() {
    for (unit, axis) in global::AXES {
        give_order(unit + global::GO_TO, this.target[axis] / 360.0);
    }
    this.moving |= this.cone != this.target[0] || this.clock != this.target[1];
    let busy = if this.moving { 0x80 } else { 0 };
    send("status", (this.commands & 0x7F) | busy | (this.target[0].to_int() << 8) | (this.target[1].to_int() << 16));
}

// Sends both angles to the readouts, which are the registers from which flight code reads them.
// Their rates are given as 0, so a readout holds each angle until the next one comes.
fn show_angles() {
    send("cone_motion", [this.cone, 0.0]);
    send("clock_motion", [this.clock, 0.0]);
}

// Rounds an angle to 0.01 degree.
fn in_hundredths(degrees) {
    (degrees * 100.0).round().to_int() / 100.0
}

// After a poke of `cone` or `clock`, the computer takes the new value both as that axis's present
// angle and as its target.
fn take_poked_angles() {
    for (angle, axis) in [this.cone, this.clock] {
        if angle == in_hundredths(this.angles[axis]) { continue; }
        this.angles[axis] = in_hundredths(angle);
        this.target[axis] = max(0.0, min(this.angles[axis], global::LIMITS[axis]));
    }
    this.cone = in_hundredths(this.angles[0]);
    this.clock = in_hundredths(this.angles[1]);
    this.point_platform();
    this.show_angles();
}

// Takes a command of three big-endian words: its serial number, and cone and clock in degrees.
fn take_frame(frame) {
    if frame.len() != 6 { return; }
    this.commands += 1;
    this.tag = frame[0] * 256 + frame[1];
    this.target = [
        min(frame[2] * 256.0 + frame[3], global::LIMITS[0]),
        min(frame[4] * 256.0 + frame[5], global::LIMITS[1]),
    ];
    this.point_platform();
}

// Starts the timers. The first start takes the angles from the options, and a reset keeps them.
fn begin_cycles() {
    if this.target == [] {
        this.target = [this.options.cone.to_float(), this.options.clock.to_float()];
        this.angles = this.target;
        this.cone = this.angles[0];
        this.clock = this.angles[1];
    }
    repeat_timer("cycle", `1/${global::CYCLES_A_SECOND} s`);
    repeat_timer("readout", "1 s");
}

define_element("attitude_computer", #{
    help: "Despins the stator and points the scan platform, through the registers of a gyro and three gimbals",
    options: #{ spin_rate: 0.0, cone: 90, clock: 0 },
    state: #{ target: [], angles: [], trim: 0.0 },
    variables: #{
        cone: #{ value: 0.0, unit: "deg", help: "By its encoder, to 0.01 degree" },
        clock: #{ value: 0.0, unit: "deg", help: "By its encoder, to 0.01 degree" },
        moving: #{ value: false, help: "An axis is off its target, or has not yet stopped", read_only: true },
        stator_angle: #{ value: 0.0, unit: "rad", help: "How far the stator has turned about the spin axis, by the gyro", read_only: true },
        commands: #{ value: 0, help: "Frames taken", read_only: true },
        tag: #{ value: 0, help: "The last frame's tag", read_only: true },
    },
    inputs: #{
        command: #{
            type: "bytes",
            help: "Frames of three big-endian words: a tag, cone and clock in degrees",
            receive: |frame| this.take_frame(frame),
        },
    },
    outputs: #{
        status: #{ type: "word", width: 32, help: "Bits 0-6: frames taken. 7: moving. From 8: the target's cone, and from 16 its clock" },
        cone_motion: #{ type: "vector", length: 2, unit: "deg, deg/s", help: "The angle, each second and on arrival, and 0" },
        clock_motion: #{ type: "vector", length: 2, unit: "deg, deg/s", help: "The same" },
        units: #{ type: "address", width: 16, size: 128, required: true, help: "To the units' registers" },
    },
    start: || this.begin_cycles(),
    reset: || this.begin_cycles(),
    poked: || this.take_poked_angles(),
    timers: #{
        readout: || this.show_angles(),
        cycle: || {
            let was_moving = this.moving;
            this.despin();
            this.read_encoders();
            this.point_platform();
            if was_moving && !this.moving { this.show_angles(); }
        },
    },
});
