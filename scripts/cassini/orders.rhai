// The three words of an order to an attitude computer, as firmware-samples/cassini/common.inc lays them out, and the
// words of that computer's floats.

const FLAG = 0x8000;

// Counts for a modified Rodrigues parameter of 1.
const SCALE = 16384.0;

// The target is yaw about z, then pitch about the new y, then roll about the new x, in degrees.
fn turn(roll, pitch, yaw) {
    let halves = [roll, pitch, yaw].map(|angle| angle.to_float().to_radians() / 2.0);
    let c = halves.map(|half| half.cos());
    let s = halves.map(|half| half.sin());
    let w = c[0] * c[1] * c[2] + s[0] * s[1] * s[2];
    turn_to([
        w,
        s[0] * c[1] * c[2] - c[0] * s[1] * s[2],
        c[0] * s[1] * c[2] + s[0] * c[1] * s[2],
        c[0] * c[1] * s[2] - s[0] * s[1] * c[2],
    ])
}

fn turn_to(quaternion) {
    let w = quaternion[0];
    let scale = global::SCALE / if w < 0.0 { w - 1.0 } else { w + 1.0 };
    let words = quaternion.extract(1).map(|part| min((part * scale).round().to_int(), 0x3FFF) & 0x7FFF);
    words[1] |= global::FLAG;
    words
}

fn unload() {
    [global::FLAG, global::FLAG, 0]
}

// The quaternion that a turn's words stand for.
fn target(words) {
    let scale = global::SCALE;
    let parameters = words.map(|word| ((word & 0x3FFF) - (word & 0x4000)) / scale);
    let square = parameters.reduce(|sum, part| sum + part * part, 0.0);
    [(1.0 - square) / (1.0 + square)] + parameters.map(|part| 2.0 * part / (1.0 + square))
}

fn normalized(quaternion) {
    let length = sqrt(quaternion.reduce(|sum, part| sum + part * part, 0.0));
    if abs(length - 1.0) > 0.001 { throw `its length is ${length}, and that of a quaternion must be 1`; }
    quaternion.map(|part| part / length)
}

// The two words of each number as a 32-bit float of MIL-STD-1750A 4.1.5: a fraction of 24 bits, and an exponent of 8.
fn float_words(numbers) {
    let words = [];
    for number in numbers {
        if abs(number) < 1e-12 {
            words += [0, 0];
            continue;
        }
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
        let bits = min((fraction * 0x800000).round().to_int(), 0x7FFFFF) & 0xFFFFFF;
        words += [bits >> 8, (bits & 0xFF) << 8 | (exponent & 0xFF)];
    }
    words
}
