// When the user gives a starting attitude or wheel speed, this sets the other variables that must
// agree with it, so that the craft begins in that state and holds it. Each function returns a map
// from the paths of variables to their values.

import "body" as body;
import "hardware" as hardware;
import "orders" as orders;

fn ram_at(computer, address) {
    `${computer}.ram.data[0x${address.to_hex().to_upper()}]`
}

// Makes both attitude computers aim at the quaternion `target`. The command computer CDS_A gets it
// as a three-word order marked to resume a turn, which it sends if it hands control to the other.
fn values_for_target(target) {
    let inverse = [target[0], -target[1], -target[2], -target[3]];
    let values = #{};
    for computer in hardware::ATTITUDE_COMPUTERS {
        if hardware::IS_FUNCTIONAL { // A model stands in for the processor and its flight code.
            values[`${computer}.cpu.from_target`] = inverse;
        } else {
            let path = ram_at(computer, hardware::ATTITUDE_SYMBOLS.FROM_TARGET);
            values[path] = orders::float_words(inverse);
        }
    }
    let order = orders::turn_to(target);
    // The 1750A numbers a word's bits from the top.
    order[2] |= 0x8000 >> hardware::SYMBOLS.RESUME_BIT;
    values[ram_at("cds_a", hardware::SYMBOLS.TARGET + 1)] = order; // The first word is a tag.
    values
}

// Makes `attitude` the estimate of AACS_A, which is in control at the start. It also discards the
// star tracker's last reading, which was taken during the boot, at the old attitude.
fn values_for_estimate(attitude) {
    let values = #{};
    values[ram_at("aacs_a", hardware::ATTITUDE_SYMBOLS.TRACKER)] = 0;
    if hardware::IS_FUNCTIONAL {
        values["aacs_a.cpu.estimate"] = attitude;
    } else {
        let path = ram_at("aacs_a", hardware::ATTITUDE_SYMBOLS.ESTIMATE);
        values[path] = orders::float_words(attitude);
    }
    values
}

on_starting_value("pointing.target", |target, given_paths| values_for_target(orders::normalized(target)));

if body::IS_SETTABLE { // It is not if another program simulates the body.
    on_starting_value("body.quaternion", |quaternion, given_paths| {
        let attitude = orders::normalized(quaternion);
        if "pointing.target" in given_paths { return values_for_estimate(attitude); }
        let values = values_for_estimate(attitude) + values_for_target(attitude);
        values + #{ "pointing.target": attitude }
    });
    for axis in ["x", "y", "z"] {
        let joint = `body.joints.wheel_${axis}.rate`;
        on_starting_value(`wheel_${axis}.speed`, |speed, given_paths| {
            let values = #{};
            values[joint] = speed;
            values
        });
    }
}
