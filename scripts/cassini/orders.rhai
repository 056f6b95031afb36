// The three words of an order to an attitude computer, as firmware-samples/cassini/common.inc lays them out.

const FLAG = 0x8000;

// Counts for a modified Rodrigues parameter of 1.
const SCALE = 16384.0;

// The target is yaw about z, then pitch about the new y, then roll about the new x, in degrees.
fn turn(roll, pitch, yaw) {
    let halves = [roll, pitch, yaw].map(|angle| angle.to_float().to_radians() / 2.0);
    let c = halves.map(|half| half.cos());
    let s = halves.map(|half| half.sin());
    let w = c[0] * c[1] * c[2] + s[0] * s[1] * s[2];
    let vector = [
        s[0] * c[1] * c[2] - c[0] * s[1] * s[2],
        c[0] * s[1] * c[2] + s[0] * c[1] * s[2],
        c[0] * c[1] * s[2] - s[0] * s[1] * c[2],
    ];
    let scale = global::SCALE / if w < 0.0 { w - 1.0 } else { w + 1.0 };
    let words = vector.map(|part| min((part * scale).round().to_int(), 0x3FFF) & 0x7FFF);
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
