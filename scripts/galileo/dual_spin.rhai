// The dynamics that `--set dynamics=true` adds. The body has a spinning section (the rotor), and a
// section that is held still (the stator), which carries the scan platform. The element `platform`
// is the attitude computer, which LLM2 commands. The platform's two axes are `cone` and `clock`.
//
//   LLM2 --> platform ==registers== gyro, spin_bearing, cone_gimbal, clock_gimbal <--signals--> body

import "attitude_computer" as computer;

// 3.15 turns a minute, in rad/s.
const SPIN_RATE = 3.15 * 2.0 * PI() / 60.0;

// One degree a second, in rad/s.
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

// Puts a gimbal on one of the body's joints. The attitude computer finds its registers at
// `address`.
fn servo(name, joint, address, options) {
    create("gimbal", name, options + #{ counts: computer::COUNTS });    // Encoder counts a turn.
    splice(`body.joints.${joint}.motion`, `${name}.motion`);
    splice(`${name}.torque`, `body.joints.${joint}.torque`);
    splice("platform.units", `${name}.registers`, #{ at: address });
}

// Stiffness is in N m/rad, damping in N m s/rad, torque in N m, and rate in rad/s.
servo("spin_bearing", "spin", computer::BEARING, #{
    stiffness: 9000, damping: 3500, max_torque: 20, max_rate: 0.5,
});

// The platform's two servos are critically damped, so that a slew to a limit does not overshoot it.
servo("cone_gimbal", "cone", computer::AXES[0], #{
    stiffness: 800, damping: 160, max_torque: 2, max_rate: SLEW_RATE,
});
servo("clock_gimbal", "clock", computer::AXES[1], #{
    stiffness: 900, damping: 180, max_torque: 2, max_rate: SLEW_RATE,
});

// Returns the starting values that put an axis at an angle. The attitude computer, the joint and
// the servo must all agree on it. `degrees` and `radians` are that one angle in both units, so that
// whichever the user gave is kept exactly.
fn starting_values(axis, max_degrees, degrees, radians) {
    if degrees < 0.0 || degrees > max_degrees {
        throw `${degrees} degrees is out of its range, which is 0 to ${max_degrees.to_int()}`;
    }
    let values = #{};
    values[`platform.${axis}`] = degrees;
    values[`body.joints.${axis}.angle`] = radians;
    values[`${axis}_gimbal.reference`] = radians;
    values
}

// The user may give an axis's starting angle as the computer's reading, or as the joint's angle.
for (name, index) in ["cone", "clock"] {
    // The closures need a copy, since all rounds of a loop share the loop's own variable.
    let axis = name;
    let max_degrees = computer::LIMITS[index];
    on_starting_value(`platform.${axis}`, |degrees, given_paths| {
        starting_values(axis, max_degrees, degrees, degrees.to_radians())
    });
    on_starting_value(`body.joints.${axis}.angle`, |radians, given_paths| {
        let degrees = computer::in_hundredths(radians.to_degrees());
        starting_values(axis, max_degrees, degrees, radians)
    });
}
