// A model that takes the place of an attitude computer's processor and flight code, for
// `--set aacs=functional`. It has those ports of the 1750A that the craft splices.
//
// The model runs no instructions, takes no time, and computes in doubles. It drives the same two
// bus chips as the flight code does, through the same tables and buffers in RAM, and follows the
// control law of firmware-samples/cassini/attitude.inc. `this.image` holds the flight code's
// symbols. A quaternion is [w, x, y, z], and an RTI is the real-time interrupt, at 8 Hz.

fn read_word(address) { read("memory", address & 0xFFFF) }
fn write_word(address, word) { write("memory", address & 0xFFFF, word & 0xFFFF) }

// Reads a signed number of two words. The two shifts extend the sign of the high word.
fn read_long(address) { (read_word(address) << 48 >> 32) + read_word(address + 1) }

// The product of two quaternions.
fn quaternion_product(a, b) {
    [
        a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3],
        a[0] * b[1] + a[1] * b[0] + a[2] * b[3] - a[3] * b[2],
        a[0] * b[2] - a[1] * b[3] + a[2] * b[0] + a[3] * b[1],
        a[0] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[0],
    ]
}

fn dot(a, b) { a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] }
fn largest_magnitude(vector) { max(max(abs(vector[0]), abs(vector[1])), abs(vector[2])) }

// The craft's moments of inertia about x, y and z, in kg m2.
fn inertia() { [6000.0, 5500.0, 3500.0] }

// Makes the chip on the main bus a remote terminal. It has 128 descriptors of four words, one for
// each subaddress and mode code: a control word, and then pointers to buffers.
fn set_up_chip(image) {
    for word in 0..512 {
        write_word(image.DESCRIPTORS + word, if word % 4 == 0 { 0 } else { image.SCRATCH });
    }
    // Three descriptors are used: to receive commands at subaddress 1, and, 32 and 33 descriptors
    // further on, to transmit the status at subaddress 1 and the report at subaddress 2.
    for word in 0..4 {
        write_word(image.COMMANDS + word, read_word(image.COMMAND_RING + word));
        write_word(image.COMMANDS + 128 + word, read_word(image.STATUS_RING + word));
        write_word(image.COMMANDS + 132 + word, read_word(image.REPORT_RING + word));
    }
    write_word(image.UNREAD, image.RING);
    write_word(image.ATTITUDE_STATUS, 0);
    // Each setting is a register of the chip, and its value.
    let settings = [
        [image.CONTROL, 0],
        [image.OPERATION, image.AS_TERMINAL],
        [image.POINTER, image.DESCRIPTORS],
        [image.INT_MASK, image.ACCESS_INTERRUPT],
        [image.CONTROL, image.LISTEN],
    ];
    for setting in settings { write("io", image.CHIP + setting[0], setting[1]); }
}

// Shows that a command has been executed: stores its tag, and advances a count modulo 128.
fn acknowledge(tag_at, tag, count_at) {
    write_word(tag_at, tag);
    write_word(count_at, (read_word(count_at) + 1) & 0x7F);
}

// Executes a command, whose words are a tag and three arguments. The top bit of each argument is a
// flag: flags[1] asks for an unloading, flags[2] marks an order for attitude control, and flags[3]
// marks a target that is sent again when this computer takes over, and so is not acknowledged.
fn execute_command(words) {
    let flags = words.map(|word| word >= 0x8000);
    if !flags[2] {
        // This is a memory command, with an address, a count and a value.
        acknowledge(this.image.MEMORY_TAG, words[0], this.image.MEMORY_DONE);
        for offset in 0..words[2] { write_word(words[1] + offset, words[3]); }
        return;
    }
    if flags[1] {
        this.unloading = this.image.UNLOAD_RTIS;
        // An unloading slows the wheels by thrusters, until all six in a row have no need to fire.
        this.quiet_left = 6;
    } else {
        import "orders" as orders;
        this.from_target = orders::target(words.extract(1));
        // Negating w gives the opposite rotation.
        this.from_target[0] *= -1.0;
        this.is_turning = true;
    }
    if flags[1] || !flags[3] { acknowledge(this.image.ORDER_TAG, words[0], this.image.ORDERS_DONE); }
}

// Executes the commands that the chip has stored in its ring buffer. The chip keeps its place in
// the ring at COMMANDS + 2, and puts two words of its own before each command.
fn take_commands() {
    // Reading this register clears the interrupt.
    read("io", this.image.CHIP + this.image.INT_PENDING);
    while read_word(this.image.UNREAD) != read_word(this.image.COMMANDS + 2) {
        let message = read_word(this.image.UNREAD);
        let next = message + this.image.MESSAGE_WORDS;
        write_word(this.image.UNREAD, if next < this.image.RING_END { next } else { this.image.RING });
        this.execute_command([read_word(message + 2), read_word(message + 3), read_word(message + 4), read_word(message + 5)]);
    }
}

// Turns the estimate by the gyro's `rate`, in rad/s, and corrects it by the star tracker.
fn estimate_attitude(rate) {
    // A quaternion holds half the angle, and an RTI lasts 1/8 s, which makes the divisor 16.
    let estimate = quaternion_product(this.estimate, [1.0, rate[0] / 16.0, rate[1] / 16.0, rate[2] / 16.0]);
    let tracker = this.image.TRACKER;
    if (read_word(tracker) & this.image.SEES_STARS) != 0 {
        // The tracker is mounted half a turn about x. This order and these signs undo that.
        let measured = [
            read_long(tracker + 3),
            -read_long(tracker + 1),
            -read_long(tracker + 7),
            read_long(tracker + 5),
        ];
        // The estimate moves a tenth of the way to the measurement, or all the way the first time.
        let weight = if this.has_estimate { 0.1 } else { 1.0 };
        // The tracker counts in units of 2^-30. A quaternion and its negative are the same
        // attitude, so the sign is chosen that lies nearer to the estimate.
        let scale = weight / if dot(estimate, measured) < 0.0 { -1073741824.0 } else { 1073741824.0 };
        for part in 0..4 {
            estimate[part] = estimate[part] * (1.0 - weight) + measured[part] * scale;
        }
        this.has_estimate = true;
    }
    let length = sqrt(dot(estimate, estimate));
    for part in 0..4 { this.estimate[part] = estimate[part] / length; }
}

// The control law: returns the torque for each wheel, in N m.
fn torques(rate) {
    // The turn from the target to the estimate. With no estimate it is zero, which stops the craft.
    let turn = if this.has_estimate { quaternion_product(this.from_target, this.estimate) } else { [1.0, 0.0, 0.0, 0.0] };
    let error = turn.extract(1);
    // The error is half the angle in radians, so 2.5e-4 is 0.03 degree.
    if this.has_estimate && largest_magnitude(error) < 2.5e-4 { this.is_turning = false; }
    // The wanted rate is 0.1 of the error each second, and levels off at 0.006 rad/s. The sign
    // takes the craft the short way round.
    let gain = if turn[0] < 0.0 { -0.1 } else { 0.1 } / (1.0 + largest_magnitude(error) * 0.1 / 0.006);
    let torques = inertia();
    // The wheels take away 0.4 of the excess over the wanted rate each second.
    for axis in 0..3 { torques[axis] *= 0.4 * (rate[axis] + gain * error[axis]); }
    torques
}

// Serves one of the six thrusters in each RTI. A thruster that fires with no order is isolated.
// Otherwise the next thruster is chosen, and gets a pulse if that helps an unloading.
fn serve_thruster(rate) {
    let is_stuck = (read_word(this.image.THRUSTER_STATUS) & (this.image.FIRING | this.image.ORDERED)) == this.image.FIRING;
    let pulse = 0;
    if !is_stuck { this.thruster = (this.thruster + 1) % 6; }
    if !is_stuck && this.unloading > 0 {
        let axis = this.thruster / 2;
        // The whole craft's momentum about the axis. One count of a wheel's speed is 1.6e-5 N m s.
        let momentum = read_long(this.image.WHEELS + 4 * axis + 1) * 1.6e-5 + inertia()[axis] * rate[axis];
        // Even thrusters push forwards, and odd ones backwards. This one fires if more than
        // 0.3 N m s of momentum is against it.
        if momentum * (this.thruster % 2 * 2 - 1) > 0.3 { pulse = this.image.PULSE; }
        this.quiet_left = if pulse > 0 { 6 } else { this.quiet_left - 1 };
        this.unloading = if this.quiet_left > 0 { this.unloading - 1 } else { 0 };
    }
    write_word(this.image.THRUSTER_ORDER, pulse);
    write_word(this.image.THRUSTER_ORDER + 1, if is_stuck { this.image.ISOLATE } else { 0 });
    // Address two messages of the bus list, and their retries, to this thruster: two words of
    // orders, and one of status. A 1553 command word has the terminal's address from bit 11. The
    // command is the second word of a block, which has 8 words, or 16 for a retry.
    let address = (this.image.THRUSTERS_AT + this.thruster) << 11;
    for (command, block) in [address | this.image.RECEIVE | 2, address | this.image.TRANSMIT | 1] {
        write_word(this.image.THRUSTER_BLOCKS + 8 * block + 1, command);
        write_word(this.image.THRUSTER_RETRIES + 16 * block + 1, command);
    }
}

fn copy_words(from, to, count) {
    for word in 0..count { write_word(to + word, read_word(from + word)); }
}

// Fills in the report for the command computer, CDS_A: the estimate, the gyro's three rates of two
// words, and the status and reading of each wheel, the tank and the battery. Each status is cleared
// after it is copied, so that a unit that stops answering shows as zero.
fn make_report() {
    import "orders" as orders;
    for (word, offset) in orders::float_words(this.estimate) {
        write_word(this.image.REPORT_ESTIMATE + offset, word);
    }
    copy_words(this.image.GYRO + 1, this.image.REPORT_RATE, 6);
    for axis in 0..3 {
        copy_words(this.image.WHEELS + 4 * axis, this.image.REPORT_WHEELS + 3 * axis, 3);
        write_word(this.image.WHEELS + 4 * axis, 0);
    }
    copy_words(this.image.GAUGES, this.image.REPORT_GAUGES, 5);
    write_word(this.image.GAUGES, 0);
    write_word(this.image.GAUGES + 3, 0);
    let status = this.image.REPORT_MADE | read_word(this.image.ORDERS_DONE);
    // 0x100 is the flag HAS_ESTIMATE of the telemetry.
    if this.has_estimate { status |= 0x100; }
    if this.unloading > 0 { status |= this.image.BUSY; }
    write_word(this.image.REPORT, status);
}

// One cycle of attitude control, from the readings that the attitude bus brought in the last RTI.
fn control_attitude() {
    // The gyro gives a status word, which stays 0 if it did not answer, and rates in 1e-9 rad/s.
    let gyro = this.image.GYRO;
    let rate = [read_long(gyro + 1) * 1e-9, read_long(gyro + 3) * 1e-9, read_long(gyro + 5) * 1e-9];
    let torques = [0.0, 0.0, 0.0];
    if read_word(gyro) == 0 {
        this.has_estimate = false;
    } else {
        this.estimate_attitude(rate);
        torques = this.torques(rate);
    }
    // An order of 32767 is a wheel's full torque, 0.4 N m. If one wheel would need more, all three
    // are scaled down, which keeps the axis of the turn.
    let scale = 32767.0 / max(largest_magnitude(torques), 0.4);
    for (torque, axis) in torques { write_word(this.image.TORQUES + 2 * axis, (torque * scale).to_int()); }
    this.serve_thruster(rate);

    // Run the attitude bus's list of messages. Once a second it also reads the tank and battery.
    let list = this.image.ATTITUDE_LIST;
    if read_word(this.image.HEARTBEAT) % 8 == 0 {
        this.make_report();
        list = this.image.GAUGE_LIST;
    }
    for status in [gyro, this.image.TRACKER, this.image.THRUSTER_STATUS] { write_word(status, 0); }
    write("io", this.image.ATTITUDE_CHIP + this.image.POINTER, list);
    write("io", this.image.ATTITUDE_CHIP + this.image.CONTROL, this.image.RUN);

    // The high byte of the status counts the RTIs in control: filling the low byte and adding 1
    // carries into it. The low byte then gets the busy flag and the count of orders.
    let busy = if this.is_turning || this.unloading > 0 { this.image.BUSY } else { 0 };
    write_word(this.image.ATTITUDE_STATUS, (read_word(this.image.ATTITUDE_STATUS) | 0xFF) + 1 + busy + read_word(this.image.ORDERS_DONE));
}

fn take_rti() {
    write_word(this.image.HEARTBEAT, read_word(this.image.HEARTBEAT) + 1);
    // CDS_A selects computer 0 or 1 to be in control. Their terminal addresses are 2 and 3.
    if this.selected == this.image.TERMINAL - 2 {
        this.control_attitude();
    } else {
        this.has_estimate = false;
        write_word(this.image.GYRO, 0);
        write_word(this.image.THRUSTER_STATUS, 0);
        write_word(this.image.REPORT, 0);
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
    // The bus chips start at the same instant as this model, so it waits 1 ms to set them up.
    timers: #{ boot: || set_up_chip(this.image) },
    start: || {
        this.image = this.options.symbols;
        set_timer("boot", "1 ms");
    },
    reset: || set_timer("boot", "1 ms"),
});
