// A functional model of an attitude computer's processor and flight code, with the ports that the 1750A has in use.
//
// It runs no instructions, takes no time, and keeps its sums in doubles. It works the same two chips, through the
// tables and buffers of the flight code's image, and follows the laws of firmware-samples/cassini/attitude.inc.

fn get(address) { read("memory", address & 0xFFFF) }
fn put(address, word) { write("memory", address & 0xFFFF, word & 0xFFFF) }
fn get_long(address) { (get(address) << 48 >> 32) + get(address + 1) }

fn product(a, b) {
    [
        a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3],
        a[0] * b[1] + a[1] * b[0] + a[2] * b[3] - a[3] * b[2],
        a[0] * b[2] - a[1] * b[3] + a[2] * b[0] + a[3] * b[1],
        a[0] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[0],
    ]
}

fn dot(a, b) { a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] }
fn largest(vector) { max(max(abs(vector[0]), abs(vector[1])), abs(vector[2])) }
fn inertia() { [6000.0, 5500.0, 3500.0] }

fn set_up_chip(image) {
    for word in 0..512 { put(image.DESCRIPTORS + word, if word % 4 == 0 { 0 } else { image.SCRATCH }); }
    for word in 0..4 {
        put(image.COMMANDS + word, get(image.COMMAND_RING + word));
        put(image.COMMANDS + 128 + word, get(image.STATUS_RING + word));
        put(image.COMMANDS + 132 + word, get(image.REPORT_RING + word));
    }
    put(image.UNREAD, image.RING);
    put(image.ATTITUDE_STATUS, 0);
    let settings = [
        [image.CONTROL, 0],
        [image.OPERATION, image.AS_TERMINAL],
        [image.POINTER, image.DESCRIPTORS],
        [image.INT_MASK, image.ACCESS_INTERRUPT],
        [image.CONTROL, image.LISTEN],
    ];
    for setting in settings { write("io", image.CHIP + setting[0], setting[1]); }
}

fn acknowledge(tag_at, tag, count_at) {
    put(tag_at, tag);
    put(count_at, (get(count_at) + 1) & 0x7F);
}

// The words are a tag and three arguments.
fn carry_out(words) {
    let flags = words.map(|word| word >= 0x8000);
    if !flags[2] {
        acknowledge(this.image.MEMORY_TAG, words[0], this.image.MEMORY_DONE);
        for offset in 0..words[2] { put(words[1] + offset, words[3]); }
        return;
    }
    if flags[1] {
        this.unloading = this.image.UNLOAD_RTIS;
        this.quiet_left = 6;
    } else {
        import "orders" as orders;
        this.from_target = orders::target(words.extract(1));
        this.from_target[0] *= -1.0;
        this.is_turning = true;
    }
    if flags[1] || !flags[3] { acknowledge(this.image.ORDER_TAG, words[0], this.image.ORDERS_DONE); }
}

fn take_commands() {
    read("io", this.image.CHIP + this.image.INT_PENDING);
    while get(this.image.UNREAD) != get(this.image.COMMANDS + 2) {
        let message = get(this.image.UNREAD);
        let next = message + this.image.MESSAGE_WORDS;
        put(this.image.UNREAD, if next < this.image.RING_END { next } else { this.image.RING });
        this.carry_out([get(message + 2), get(message + 3), get(message + 4), get(message + 5)]);
    }
}

fn estimate_attitude(rate) {
    let estimate = product(this.estimate, [1.0, rate[0] / 16.0, rate[1] / 16.0, rate[2] / 16.0]);
    let at = this.image.TRACKER;
    if (get(at) & this.image.SEES_STARS) != 0 {
        // Turned back from the tracker's frame to the body's.
        let seen = [get_long(at + 3), -get_long(at + 1), -get_long(at + 7), get_long(at + 5)];
        let weight = if this.has_estimate { 0.1 } else { 1.0 };
        let scale = weight / if dot(estimate, seen) < 0.0 { -1073741824.0 } else { 1073741824.0 };
        for part in 0..4 { estimate[part] = estimate[part] * (1.0 - weight) + seen[part] * scale; }
        this.has_estimate = true;
    }
    let length = sqrt(dot(estimate, estimate));
    for part in 0..4 { this.estimate[part] = estimate[part] / length; }
}

// In N m, on the wheels.
fn torques(rate) {
    let turn = if this.has_estimate { product(this.from_target, this.estimate) } else { [1.0, 0.0, 0.0, 0.0] };
    let error = turn.extract(1);
    if this.has_estimate && largest(error) < 2.5e-4 { this.is_turning = false; }
    let gain = if turn[0] < 0.0 { -0.1 } else { 0.1 } / (1.0 + largest(error) * 0.1 / 0.006);
    let torques = inertia();
    for axis in 0..3 { torques[axis] *= 0.4 * (rate[axis] + gain * error[axis]); }
    torques
}

fn serve_thruster(rate) {
    let is_stuck = (get(this.image.THRUSTER_STATUS) & (this.image.FIRING | this.image.ORDERED)) == this.image.FIRING;
    let pulse = 0;
    if !is_stuck { this.thruster = (this.thruster + 1) % 6; }
    if !is_stuck && this.unloading > 0 {
        let axis = this.thruster / 2;
        let momentum = get_long(this.image.WHEELS + 4 * axis + 1) * 1.6e-5 + inertia()[axis] * rate[axis];
        if momentum * (this.thruster % 2 * 2 - 1) > 0.3 { pulse = this.image.PULSE; }
        this.quiet_left = if pulse > 0 { 6 } else { this.quiet_left - 1 };
        this.unloading = if this.quiet_left > 0 { this.unloading - 1 } else { 0 };
    }
    put(this.image.THRUSTER_ORDER, pulse);
    put(this.image.THRUSTER_ORDER + 1, if is_stuck { this.image.ISOLATE } else { 0 });
    let address = (this.image.THRUSTERS_AT + this.thruster) << 11;
    for (command, block) in [address | this.image.RECEIVE | 2, address | this.image.TRANSMIT | 1] {
        put(this.image.THRUSTER_BLOCKS + 8 * block + 1, command);
        put(this.image.THRUSTER_RETRIES + 16 * block + 1, command);
    }
}

fn copy_words(from, to, count) {
    for word in 0..count { put(to + word, get(from + word)); }
}

fn make_report() {
    import "orders" as orders;
    for (word, n) in orders::float_words(this.estimate) { put(this.image.REPORT_ESTIMATE + n, word); }
    copy_words(this.image.GYRO + 1, this.image.REPORT_RATE, 6);
    for axis in 0..3 {
        copy_words(this.image.WHEELS + 4 * axis, this.image.REPORT_WHEELS + 3 * axis, 3);
        put(this.image.WHEELS + 4 * axis, 0);
    }
    copy_words(this.image.GAUGES, this.image.REPORT_GAUGES, 5);
    put(this.image.GAUGES, 0);
    put(this.image.GAUGES + 3, 0);
    let status = this.image.REPORT_MADE | get(this.image.ORDERS_DONE);
    if this.has_estimate { status |= 0x100; }
    if this.unloading > 0 { status |= this.image.BUSY; }
    put(this.image.REPORT, status);
}

fn control_attitude() {
    let gyro = this.image.GYRO;
    let rate = [get_long(gyro + 1) * 1e-9, get_long(gyro + 3) * 1e-9, get_long(gyro + 5) * 1e-9];
    let torques = [0.0, 0.0, 0.0];
    if get(gyro) == 0 {
        this.has_estimate = false;
    } else {
        this.estimate_attitude(rate);
        torques = this.torques(rate);
    }
    let scale = 32767.0 / max(largest(torques), 0.4);
    for (torque, axis) in torques { put(this.image.TORQUES + 2 * axis, (torque * scale).to_int()); }
    this.serve_thruster(rate);

    let list = this.image.ATTITUDE_LIST;
    if get(this.image.HEARTBEAT) % 8 == 0 {
        this.make_report();
        list = this.image.GAUGE_LIST;
    }
    for status in [gyro, this.image.TRACKER, this.image.THRUSTER_STATUS] { put(status, 0); }
    write("io", this.image.ATTITUDE_CHIP + this.image.POINTER, list);
    write("io", this.image.ATTITUDE_CHIP + this.image.CONTROL, this.image.RUN);
    let busy = if this.is_turning || this.unloading > 0 { this.image.BUSY } else { 0 };
    put(this.image.ATTITUDE_STATUS, (get(this.image.ATTITUDE_STATUS) | 0xFF) + 1 + busy + get(this.image.ORDERS_DONE));
}

fn take_rti() {
    put(this.image.HEARTBEAT, get(this.image.HEARTBEAT) + 1);
    if this.selected == this.image.TERMINAL - 2 {
        this.control_attitude();
    } else {
        this.has_estimate = false;
        put(this.image.GYRO, 0);
        put(this.image.THRUSTER_STATUS, 0);
        put(this.image.REPORT, 0);
    }
}

define_element("functional_aacs", #{
    help: "Does what an attitude computer's processor and flight code do, in no time",
    options: #{ symbols: #{} },
    state: #{ image: #{}, selected: 0, thruster: 0, quiet_left: 0, has_estimate: false },
    variables: #{
        estimate: #{ value: [1.0, 0.0, 0.0, 0.0], help: "The attitude as it knows it" },
        from_target: #{ value: [1.0, 0.0, 0.0, 0.0], help: "The inverse of the target" },
        is_turning: #{ value: false, help: "It has yet to arrive" },
        unloading: #{ value: 0, help: "RTIs until an unloading is given up" },
    },
    inputs: #{
        interrupt8: #{ type: "pulse", receive: || this.take_rti() },
        level10: #{ type: "line", receive: |level| if level == 1 { this.take_commands() } },
        discretes_in: #{ type: "word", width: 16, receive: |word| this.selected = word },
    },
    outputs: #{
        memory: #{ type: "address", width: 16, size: 0x10000 },
        io: #{ type: "address", width: 16, size: 0x8000 },
    },
    // The chips start at the same instant, and must have done so first.
    timers: #{ boot: || set_up_chip(this.image) },
    start: || {
        this.image = this.options.symbols;
        set_timer("boot", "1 ms");
    },
    reset: || set_timer("boot", "1 ms"),
});
