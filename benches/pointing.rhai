// A monitor of how well the dual spinner points. docs/galileo.md has the command.

let most = #{ turn: 0.0, tilt: 0.0, axis: 0.0, momentum: 0.0 };
let first = ();
every("1/7 s", || {
    let q = peek("body.quaternion");
    let h = peek("body.angular_momentum");
    first = first ?? h;
    most.turn = max(most.turn, abs(2.0 * q[3]).to_degrees());
    most.tilt = max(most.tilt, (2.0 * hypot(q[1], q[2])).to_degrees());
    most.momentum = max(most.momentum, hypot(hypot(h[0] - first[0], h[1] - first[1]), h[2] - first[2]) / first[2]);
});
when(begins(!flag("platform.moving")), || {
    for axis in ["cone", "clock"] {
        most.axis = max(most.axis, abs(peek(`body.joints.${axis}.angle`).to_degrees() - peek(`platform.${axis}`)));
    }
});
at("730 s", || print(most));
