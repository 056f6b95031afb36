// Measures how well the Galileo-like craft points with dynamics on, over the slews of
// pointing.seqn. docs/galileo.md has the command.

// The largest errors so far. Three are in degrees: the body's turn about the spin axis, its tilt,
// and the error of an axis of the scan platform. The last is the relative change in angular
// momentum.
let worst = #{ turn: 0.0, tilt: 0.0, axis: 0.0, momentum: 0.0 };
let first_momentum = ();

every("1/7 s", || {
    // For a small rotation, each vector part of the quaternion is half the angle about its axis.
    let quaternion = peek("body.quaternion");
    worst.turn = max(worst.turn, abs(2.0 * quaternion[3]).to_degrees());
    worst.tilt = max(worst.tilt, (2.0 * hypot(quaternion[1], quaternion[2])).to_degrees());

    let momentum = peek("body.angular_momentum");
    first_momentum = first_momentum ?? momentum;
    let change = [0, 1, 2].map(|axis| momentum[axis] - first_momentum[axis]);
    worst.momentum = max(worst.momentum, hypot(hypot(change[0], change[1]), change[2]) / first_momentum[2]);
});

// As each slew ends, compare each joint's true angle with what its encoder says.
when(begins(!flag("platform.moving")), || {
    for axis in ["cone", "clock"] {
        let true_angle = peek(`body.joints.${axis}.angle`).to_degrees();
        worst.axis = max(worst.axis, abs(true_angle - peek(`platform.${axis}`)));
    }
});

// The two long slews take six minutes each.
at("730 s", || print(worst));
