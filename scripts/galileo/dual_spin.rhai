// The craft's dynamics: a spun rotor, a despun stator, and the scan platform on that.
//
//   LLM2 --> platform ==registers== gyro, spin_bearing, cone_gimbal, clock_gimbal <--signals--> body

import "attitude_computer" as computer;

// 3.15 turns a minute, in rad/s.
const SPIN_RATE = 3.15 * 2.0 * PI() / 60.0;
const SLEW_RATE = PI() / 180.0;

create("multibody", "body", #{
    urdf: "dual_spin.urdf",
    step: "1/60 s",
    joints: #{ spin: #{ rate: SPIN_RATE }, cone: #{ angle: PI() / 2.0 } },
});
create("attitude_computer", "platform", #{ spin_rate: SPIN_RATE, cone: 90, clock: 0 });

create("gyro", "gyro", #{ noise: 1e-6 });
splice("body.rate", "gyro.rate");
splice("platform.units", "gyro.registers", #{ at: computer::GYRO });

fn servo(name, joint, address, options) {
    create("gimbal", name, options + #{ counts: computer::COUNTS });
    splice(`body.joints.${joint}.motion`, `${name}.motion`);
    splice(`${name}.torque`, `body.joints.${joint}.torque`);
    splice("platform.units", `${name}.registers`, #{ at: address });
}

// The platform's servos are critically damped, so that a slew to a limit does not pass it.
servo("spin_bearing", "spin", computer::BEARING, #{ stiffness: 9000, damping: 3500, max_torque: 20, max_rate: 0.5 });
servo("cone_gimbal", "cone", computer::AXES[0], #{ stiffness: 800, damping: 160, max_torque: 2, max_rate: SLEW_RATE });
servo("clock_gimbal", "clock", computer::AXES[1], #{ stiffness: 900, damping: 180, max_torque: 2, max_rate: SLEW_RATE });

// To start an axis at an angle, its joint, its servo and the computer must all be there.
fn axis_at(axis, limit, degrees, radians) {
    if degrees < 0.0 || degrees > limit { throw `${degrees} degrees is out of its range, which is 0 to ${limit.to_int()}`; }
    let values = #{};
    values[`platform.${axis}`] = degrees;
    values[`body.joints.${axis}.angle`] = radians;
    values[`${axis}_gimbal.reference`] = radians;
    values
}

for (name, number) in ["cone", "clock"] {
    let axis = name;
    let limit = computer::LIMITS[number];
    on_starting_value(`platform.${axis}`, |degrees, given| axis_at(axis, limit, degrees, degrees.to_radians()));
    on_starting_value(`body.joints.${axis}.angle`, |radians, given| {
        axis_at(axis, limit, computer::in_hundredths(radians.to_degrees()), radians)
    });
}
