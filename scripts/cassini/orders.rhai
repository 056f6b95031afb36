// Converts between attitudes and the words that the attitude computers use.
//
// An order to an attitude computer has three words (see firmware-samples/cassini/common.inc). The
// low 15 bits of each are one of the target's three modified Rodrigues parameters, as a signed
// number, and the top bit is a flag. A quaternion is the list [w, x, y, z].

// This flag is set in every order's second word. In the first word, it asks to unload the wheels.
const FLAG = 0x8000;

// The counts that stand for a modified Rodrigues parameter of 1.
const SCALE = 16384.0;

// The order for a turn. The target is yaw about z, then pitch about the new y, then roll about the
// new x, in degrees.
fn turn(roll, pitch, yaw) {
    let half_angles = [roll, pitch, yaw].map(|angle| angle.to_float().to_radians() / 2.0);
    let cosines = half_angles.map(|angle| angle.cos());
    let sines = half_angles.map(|angle| angle.sin());
    turn_to([
        cosines[0] * cosines[1] * cosines[2] + sines[0] * sines[1] * sines[2],
        sines[0] * cosines[1] * cosines[2] - cosines[0] * sines[1] * sines[2],
        cosines[0] * sines[1] * cosines[2] + sines[0] * cosines[1] * sines[2],
        cosines[0] * cosines[1] * sines[2] - sines[0] * sines[1] * cosines[2],
    ])
}

// The order for a turn to the attitude `quaternion`.
fn turn_to(quaternion) {
    // A quaternion and its negative are the same attitude. The one with a positive w is used,
    // since its parameters lie between -1 and 1.
    let w = quaternion[0];
    let divisor = if w < 0.0 { w - 1.0 } else { w + 1.0 };
    let scale = global::SCALE / divisor;
    let words = quaternion.extract(1).map(|component| {
        let counts = (component * scale).round().to_int();
        // 0x3FFF is the largest signed number that fits in 15 bits.
        min(counts, 0x3FFF) & 0x7FFF
    });
    words[1] |= global::FLAG;
    words
}

// The order to unload the wheels.
fn unload() {
    [global::FLAG, global::FLAG, 0]
}

// The quaternion that a turn's words stand for.
fn target(words) {
    let scale = global::SCALE;
    // Bit 14 is the sign, in two's complement.
    let parameters = words.map(|word| ((word & 0x3FFF) - (word & 0x4000)) / scale);
    let length_squared = parameters.reduce(|sum, parameter| sum + parameter * parameter, 0.0);
    let w = (1.0 - length_squared) / (1.0 + length_squared);
    [w] + parameters.map(|parameter| 2.0 * parameter / (1.0 + length_squared))
}

// Scales a quaternion to a length of exactly 1, and refuses one that is far from that length.
fn normalized(quaternion) {
    let length = sqrt(quaternion.reduce(|sum, part| sum + part * part, 0.0));
    if abs(length - 1.0) > 0.001 {
        throw `its length is ${length}, and that of a quaternion must be 1`;
    }
    quaternion.map(|part| part / length)
}

// Converts each number to the two words of a 32-bit float (MIL-STD-1750A, 4.1.5): a signed fraction
// of 24 bits, and then a signed exponent of 8 bits.
fn float_words(numbers) {
    let words = [];
    for number in numbers {
        if abs(number) < 1e-12 {
            words += [0, 0];
            continue;
        }
        // A normalized fraction is in [0.5, 1) or [-1, -0.5).
        let fraction = number;
        let exponent = 0;
        while fraction >= 1.0 || fraction < -1.0 {
            fraction /= 2.0;
            exponent += 1;
        }
        while fraction < 0.5 && fraction >= -0.5 {
            fraction *= 2.0;
            exponent -= 1;
        }
        let rounded = (fraction * 0x800000).round().to_int();
        let mantissa = min(rounded, 0x7FFFFF) & 0xFFFFFF;
        words += [mantissa >> 8, (mantissa & 0xFF) << 8 | (exponent & 0xFF)];
    }
    words
}
