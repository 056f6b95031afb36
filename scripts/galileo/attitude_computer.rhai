// A functional attitude computer, which keeps the stator still and points the scan platform. It knows the craft only
// by its units' registers. To the data system it looks like a `scan_platform`.

// Where the units' registers begin. The axes are cone and clock.
export const GYRO = 0;
export const BEARING = 32;
export const AXES = [64, 96];

// The largest angle of each axis, in degrees.
export const LIMITS = [180.0, 359.0];

// Of every encoder, in a turn.
export const COUNTS = 1 << 24;

// A gimbal's orders.
const GO_TO = 16;
const RUN_AT = 18;

const CYCLES_A_SECOND = 15;

// The despin loop's gains on the stator's angle, in 1/s, and on the integral of that, in 1/s2.
const PROPORTIONAL = 1.0;
const INTEGRAL = 0.25;

// The most that the loop may change the bearing's rate, in rad/s. More would saturate its motor, and be unstable.
const MAX_CORRECTION = 0.005;

// An axis that is slower than this, in deg/s, has stopped.
const STILL = 0.005;

// Takes a unit's readings anew, and gives the signed pair of words at `register`, or () if it does not answer.
fn reading(unit, register) {
    if (read("units", unit) & 1) == 0 { return; }
    let high = read("units", unit + register);
    ((high ^ 0x8000) - 0x8000) * 0x10000 + read("units", unit + register + 1)
}

fn give_order(register, turns) {
    let counts = (turns * global::COUNTS).round().to_int();
    write("units", register, (counts >> 16) & 0xFFFF);
    write("units", register + 1, counts & 0xFFFF);
}

// The faster the bearing runs, the more the stator turns back.
fn despin() {
    let rate = reading(global::GYRO, 5) ?? 0;
    this.stator_angle += rate * 1e-9 / global::CYCLES_A_SECOND;
    let wanted = this.trim + global::PROPORTIONAL * this.stator_angle;
    let correction = max(-global::MAX_CORRECTION, min(wanted, global::MAX_CORRECTION));
    if correction == wanted {
        this.trim += global::INTEGRAL * this.stator_angle / global::CYCLES_A_SECOND;
    }
    give_order(global::BEARING + global::RUN_AT, (this.options.spin_rate + correction) / (2.0 * PI()));
}

// An encoder that does not answer is taken to be where it last was.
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

// The orders are given in every cycle, since a gimbal forgets them at a reset.
fn point_platform() {
    for (unit, axis) in global::AXES {
        give_order(unit + global::GO_TO, this.target[axis] / 360.0);
    }
    this.moving |= this.cone != this.target[0] || this.clock != this.target[1];
    let busy = if this.moving { 0x80 } else { 0 };
    send("status", (this.commands & 0x7F) | busy | (this.target[0].to_int() << 8) | (this.target[1].to_int() << 16));
}

// The readouts follow in steps, so they are given no rate.
fn show_angles() {
    send("cone_motion", [this.cone, 0.0]);
    send("clock_motion", [this.clock, 0.0]);
}

fn in_hundredths(degrees) {
    (degrees * 100.0).round().to_int() / 100.0
}

// An angle that has been poked is where the computer believes that axis to be, and where it holds it.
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

fn take_frame(frame) {
    if frame.len() != 6 { return; }
    this.commands += 1;
    this.tag = frame[0] * 256 + frame[1];
    this.target = [min(frame[2] * 256.0 + frame[3], global::LIMITS[0]), min(frame[4] * 256.0 + frame[5], global::LIMITS[1])];
    this.point_platform();
}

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
