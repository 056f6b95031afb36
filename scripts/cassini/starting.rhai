// What goes with a starting attitude or wheel speed, so that the craft begins there and holds it.

import "body" as body;
import "hardware" as hardware;
import "orders" as orders;

fn ram_at(computer, address) {
    `${computer}.ram.data[0x${address.to_hex().to_upper()}]`
}

// The attitude computers aim at it, and CDS_A keeps it for a handover.
fn aiming_at(target) {
    let inverse = [target[0], -target[1], -target[2], -target[3]];
    let values = #{};
    for computer in hardware::ATTITUDE_COMPUTERS {
        if hardware::IS_FUNCTIONAL {
            values[`${computer}.cpu.from_target`] = inverse;
        } else {
            values[ram_at(computer, hardware::ATTITUDE_SYMBOLS.FROM_TARGET)] = orders::float_words(inverse);
        }
    }
    let order = orders::turn_to(target);
    order[2] |= 0x8000 >> hardware::SYMBOLS.RESUME_BIT;
    values[ram_at("cds_a", hardware::SYMBOLS.TARGET + 1)] = order;
    values
}

// The computer in control knows the attitude, and forgets what its star tracker saw during the boot.
fn knowing(attitude) {
    let values = #{};
    values[ram_at("aacs_a", hardware::ATTITUDE_SYMBOLS.TRACKER)] = 0;
    if hardware::IS_FUNCTIONAL {
        values["aacs_a.cpu.estimate"] = attitude;
    } else {
        values[ram_at("aacs_a", hardware::ATTITUDE_SYMBOLS.ESTIMATE)] = orders::float_words(attitude);
    }
    values
}

on_starting_value("pointing.target", |target, given| aiming_at(orders::normalized(target)));

if body::IS_SETTABLE {
    on_starting_value("body.quaternion", |quaternion, given| {
        let attitude = orders::normalized(quaternion);
        if "pointing.target" in given { return knowing(attitude); }
        knowing(attitude) + aiming_at(attitude) + #{ "pointing.target": attitude }
    });
    for axis in ["x", "y", "z"] {
        let joint = `body.joints.wheel_${axis}.rate`;
        on_starting_value(`wheel_${axis}.speed`, |speed, given| {
            let values = #{};
            values[joint] = speed;
            values
        });
    }
}
