// Creates the craft's body, in cruise at 1 AU, and its units: the sensors and actuators.
//
// At the start the body's axes are the inertial axes, and the Sun is along z. The solar array faces
// z, the star tracker -z, and the camera x. docs/reference/kinds.md gives each option's unit.

const AXES = ["x", "y", "z"];
const ASTRONOMICAL_UNIT = 149597870700.0; // m
const SUN_GRAVITATIONAL_PARAMETER = 1.32712440018e20; // m3/s2
const CIRCULAR_ORBIT_SPEED = 29784.7; // m/s, at 1 AU

// Each thruster is 1.5 m from the centre. Thrusters 0, 2 and 4 turn the craft forwards about x, y
// and z, and thrusters 1, 3 and 5 turn it backwards.
const THRUSTERS = [
    #{ point: [0.0, 0.0, -1.5], axis: [0.0, 1.0, 0.0] },
    #{ point: [0.0, 0.0, -1.5], axis: [0.0, -1.0, 0.0] },
    #{ point: [0.0, 0.0, -1.5], axis: [-1.0, 0.0, 0.0] },
    #{ point: [0.0, 0.0, -1.5], axis: [1.0, 0.0, 0.0] },
    #{ point: [1.5, 0.0, 0.0], axis: [0.0, 1.0, 0.0] },
    #{ point: [1.5, 0.0, 0.0], axis: [0.0, -1.0, 0.0] },
];

// The units' names, in the order of their addresses on the attitude bus, from 1.
let units = ["gyro", "star_tracker"] + AXES.map(|axis| `wheel_${axis}`);
let mounts = #{ hub: #{}, tracker: #{ rpy: [PI(), 0.0, 0.0] } };
for (mount, n) in THRUSTERS {
    units.push(`thruster${n}`);
    mounts[`thruster${n}`] = mount;
}
units += ["tank", "battery"];

// Creates a body that another program simulates. It has the ports that the multibody below has.
fn create_node(step, thruster_count) {
    let vector = |length, unit| #{ type: "vector", length: length, unit: unit };
    let inputs = #{ "mounts.hub.torque": vector.call(3, "N m"), "tanks.hydrazine.contents": vector.call(2, "kg, kg/s") };
    let outputs = #{
        attitude: vector.call(4, "quaternion"),
        rate: vector.call(3, "rad/s"),
        acceleration: vector.call(3, "m/s2"),
        "mounts.tracker.attitude": vector.call(4, "quaternion"),
    };
    for axis in ["x", "y", "z"] {
        inputs[`joints.wheel_${axis}.torque`] = #{ type: "signal", unit: "N m" };
        outputs[`joints.wheel_${axis}.motion`] = vector.call(2, "rad, rad/s");
    }
    for number in 0..thruster_count {
        inputs[`mounts.thruster${number}.thrust`] = #{ type: "signal", unit: "N" };
    }
    create("node", "body", #{ period: step, inputs: inputs, outputs: outputs });
}

const STEP = parameter("step", "1/16 s");
const BODY = parameter("body", "multibody");

if BODY == "node" {
    create_node(STEP, THRUSTERS.len());
} else if BODY == "multibody" {
    create("multibody", "body", #{
        urdf: "body.urdf",
        step: STEP,
        mounts: mounts,
        tanks: #{ hydrazine: #{ mass: 130.0 } },
        // The boom lies along y, and bends two ways.
        modes: #{
            boom_z: #{ frequency: 0.7, damping_ratio: 0.01, linear: [0.0, 0.0, 3.0], angular: [25.0, 0.0, 0.0] },
            boom_x: #{ frequency: 0.75, damping_ratio: 0.01, linear: [-3.0, 0.0, 0.0], angular: [0.0, 0.0, 25.0] },
        },
    });
} else {
    throw "the parameter `body` is `multibody` or `node`, not `" + BODY + "`";
}

create("orbit", "orbit", #{
    mu: SUN_GRAVITATIONAL_PARAMETER,
    position: [0.0, 0.0, -ASTRONOMICAL_UNIT],
    velocity: [0.0, CIRCULAR_ORBIT_SPEED, 0.0],
    step: "10 s",
});
create("environment", "sky", #{ sun: [0.0, 0.0, 0.0] });
splice("orbit.state", "sky.orbit");
splice("body.acceleration", "orbit.acceleration");

create("solar_pressure", "sunshine", #{
    plates: [#{ area: 12.0, normal: [0.0, 0.0, 1.0], point: [0.0, 0.3, 2.0], specular: 0.1, diffuse: 0.5 }],
});
splice("sunshine.torque", "body.mounts.hub.torque");

create("gyro", "gyro", #{ address: 1, noise: 1e-6, bias: [2e-6, -1e-6, 1.5e-6], drift: 1e-9 });
splice("body.rate", "gyro.rate");

create("star_tracker", "star_tracker", #{ address: 2, noise: 2e-5 });
create("solar_array", "array", #{ area: 1.5, efficiency: 0.25 });
create("battery", "battery", #{ address: 13, capacity: 500 });
splice("array.watts", "battery.supply");

create("pointing", "pointing", #{ boresight: [1.0, 0.0, 0.0] });
splice("body.rate", "pointing.rate");

// These elements need to know which way they face, and where the Sun is.
for element in ["sunshine", "array", "pointing", "star_tracker"] {
    let frame = if element == "star_tracker" { "body.mounts.tracker" } else { "body" };
    splice(`${frame}.attitude`, `${element}.attitude`);
    splice("sky.sunlight", `${element}.sunlight`);
}

for (axis, n) in AXES {
    let wheel = `wheel_${axis}`;
    create("reaction_wheel", wheel, #{
        address: 3 + n,
        max_torque: 0.4,
        max_speed: 314,
        friction: 0.002,
        damping: 5e-5,
    });
    splice(`body.joints.${wheel}.motion`, `${wheel}.motion`);
    splice(`${wheel}.torque`, `body.joints.${wheel}.torque`);
}

create("tank", "tank", #{ address: 12, mass: 130, outlets: THRUSTERS.len() });
splice("tank.contents", "body.tanks.hydrazine.contents");
for n in 0..THRUSTERS.len() {
    let thruster = `thruster${n}`;
    create("thruster", thruster, #{ address: 6 + n, thrust: 1.0, specific_impulse: 195, noise: 0.02 });
    splice(`${thruster}.thrust`, `body.mounts.${thruster}.thrust`);
    splice(`${thruster}.flow`, `tank.flow${n}`);
    splice("tank.fuel", `${thruster}.fuel`);
}

export const UNITS = units;

// Whether a starting value can set the body's state. It cannot if another program supplies the
// body.
export const IS_SETTABLE = BODY == "multibody";
