"""Basilisk supplies the dynamics for Cassini's flight code, in place of Flatsat's own multibody.

Both fly `turn.seqn`: 30 degrees, a picture, back again, and an unloading of the wheels by thrusters. The exit status
is 1 unless both pass the flight rules, and agree all through within the tolerances below.
"""

import sys
from pathlib import Path

import numpy as np
from Basilisk.architecture import messaging
from Basilisk.simulation import extForceTorque, reactionWheelStateEffector, spacecraft
from Basilisk.utilities import RigidBodyKinematics, SimulationBaseClass
from numpy.typing import NDArray

import flatsat
from flatsat import Signal, Tick, Value

DEGREES_TOLERANCE = 0.01
WHEEL_TOLERANCE = 1.0  # rad/s

SEQUENCE = Path(__file__).parents[2] / "firmware-samples/sequences/turn.seqn"
STEP = 62_500_000  # ns: the period of the craft's node

# The figures of scripts/cassini/body.urdf and body.rhai. The boom's two bending modes are left out.
HUB_MASS = 2100.0 + 130.0  # with a full tank at its origin
HUB_INERTIA = np.array([[6000.0, -40.0, 60.0], [-40.0, 5500.0, 25.0], [60.0, 25.0, 3500.0]])
WHEEL_MASS, WHEEL_ARM, WHEEL_SPIN_INERTIA, WHEEL_CROSS_INERTIA = 12.0, 0.5, 0.16, 0.085
WHEELS = [f"joints.wheel_{axis}" for axis in "xyz"]
THRUSTERS = [f"mounts.thruster{n}.thrust" for n in range(6)]
THRUSTER_POINTS = np.array([[0.0, 0.0, -1.5]] * 4 + [[1.5, 0.0, 0.0]] * 2)
THRUSTER_AXES = np.array([[0, 1, 0], [0, -1, 0], [-1, 0, 0], [1, 0, 0], [0, 1, 0], [0, -1, 0]])

MASS = HUB_MASS + 3 * WHEEL_MASS
CENTRE = np.full(3, WHEEL_MASS * WHEEL_ARM / MASS)

WANTS = {
    "mounts.hub.torque": Signal.vector(3, "N m"),
    **{f"{wheel}.torque": Signal.real("N m") for wheel in WHEELS},
    **{thruster: Signal.real("N") for thruster in THRUSTERS},
}
PUBLISHES = {
    "attitude": Signal.vector(4, "quaternion"),
    "mounts.tracker.attitude": Signal.vector(4, "quaternion"),
    "rate": Signal.vector(3, "rad/s"),
    "acceleration": Signal.vector(3, "m/s2"),
    **{f"{wheel}.motion": Signal.vector(2, "rad, rad/s") for wheel in WHEELS},
}


def point_inertia(mass: float, place: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(mass * (place @ place * np.eye(3) - np.outer(place, place)))


def whole_inertia() -> NDArray[np.float64]:
    """About the centre of mass. Basilisk counts balanced wheels as part of the hub."""
    wheels = (WHEEL_SPIN_INERTIA + 2 * WHEEL_CROSS_INERTIA) * np.eye(3)
    offsets = sum(point_inertia(WHEEL_MASS, WHEEL_ARM * axis - CENTRE) for axis in np.eye(3))
    return np.asarray(HUB_INERTIA + point_inertia(HUB_MASS, -CENTRE) + wheels + offsets)


class Body:
    """A Basilisk spacecraft with three wheels, and a force and torque from outside."""

    def __init__(self) -> None:
        self.craft = spacecraft.Spacecraft()
        self.craft.hub.mHub = MASS
        self.craft.hub.IHubPntBc_B = whole_inertia().tolist()

        self.wheels = reactionWheelStateEffector.ReactionWheelStateEffector()
        self.designs = [reactionWheelStateEffector.RWConfigPayload() for _ in WHEELS]
        for n, design in enumerate(self.designs):
            design.gsHat_B, design.w2Hat0_B, design.w3Hat0_B = np.roll(np.eye(3), -n, axis=0).tolist()
            design.Js, design.RWModel = WHEEL_SPIN_INERTIA, reactionWheelStateEffector.BalancedWheels
            # The craft's own wheel units apply the limits and the friction, so -1 turns Basilisk's off.
            design.u_max = design.Omega_max = design.P_max = design.betaStatic = -1.0
            self.wheels.addReactionWheel(design)
        self.orders = messaging.ArrayMotorTorqueMsg().write(messaging.ArrayMotorTorqueMsgPayload())
        self.wheels.rwMotorCmdInMsg.subscribeTo(self.orders)
        self.craft.addStateEffector(self.wheels)
        self.angles, self.speeds = np.zeros(3), np.zeros(3)

        self.loads = extForceTorque.ExtForceTorque()
        self.craft.addDynamicEffector(self.loads)

        # The effectors go first, so that the step up to a tick's end feels that tick's torques.
        self.simulation = SimulationBaseClass.SimBaseClass()
        self.simulation.CreateNewProcess("dynamics").addTask(self.simulation.CreateNewTask("step", STEP))
        for priority, model in enumerate([self.craft, self.loads, self.wheels]):
            self.simulation.AddModelToTask("step", model, priority)
        self.simulation.InitializeSimulation()

    def advance(self, tick: Tick) -> dict[str, Value]:
        forces = THRUSTER_AXES * np.array([[tick.mean(thruster)] for thruster in THRUSTERS])
        torque = tick.mean("mounts.hub.torque") + np.cross(THRUSTER_POINTS - CENTRE, forces).sum(axis=0)
        self.loads.extForce_B, self.loads.extTorquePntB_B = forces.sum(axis=0).tolist(), torque.tolist()
        orders = messaging.ArrayMotorTorqueMsgPayload()
        orders.motorTorque = [tick.mean(f"{wheel}.torque") for wheel in WHEELS]
        self.orders.write(orders)

        self.simulation.ConfigureStopTime(tick.end)
        self.simulation.ExecuteSimulation()

        state = self.craft.scStateOutMsg.read()
        speeds = np.array([self.wheels.rwOutMsgs[n].read().Omega for n in range(3)])
        self.angles, self.speeds = self.angles + tick.seconds * (self.speeds + speeds) / 2, speeds
        w, x, y, z = RigidBodyKinematics.MRP2EP(state.sigma_BN)
        return {
            "attitude": [w, x, y, z],
            "mounts.tracker.attitude": [-x, w, z, -y],  # half a turn about x
            "rate": state.omega_BN_B,
            "acceleration": RigidBodyKinematics.MRP2C(state.sigma_BN).T @ forces.sum(axis=0) / MASS,
            **{f"{wheel}.motion": [self.angles[n], speeds[n]] for n, wheel in enumerate(WHEELS)},
        }


def fly(body: str, attitude: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The attitude and the wheels' speeds at each second."""
    with flatsat.start("cassini", sequences=[SEQUENCE], parameters={"dynamics": True, "body": body}) as craft:
        if body == "node":
            flatsat.Node(craft.address, "body", publishes=PUBLISHES, wants=WANTS).serve_in_background(Body().advance)
        speeds = [f"wheel_{axis}.speed" for axis in "xyz"]
        # A node's outputs are those of its last tick, so both bodies are sampled 1 ns after a tick.
        craft.run(1)
        log = craft.log([attitude, *speeds], "1 s")
        craft.run()
        verdict = craft.call("report").splitlines()[0]
        print(f"body={body}: {verdict}")
        if not verdict.startswith("PASS"):
            sys.exit(1)
        samples = log.read()
        return samples[attitude], np.column_stack([samples[speed] for speed in speeds])


def degrees_between(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.degrees(2 * np.arccos(np.minimum(np.abs((a * b).sum(axis=-1)), 1.0))))


def main() -> int:
    flatsat_attitudes, flatsat_speeds = fly("multibody", "body.quaternion")
    basilisk_attitudes, basilisk_speeds = fly("node", "body.attitude")
    samples = min(len(flatsat_attitudes), len(basilisk_attitudes))
    turned = degrees_between(basilisk_attitudes, basilisk_attitudes[0]).max()
    parting = degrees_between(flatsat_attitudes[:samples], basilisk_attitudes[:samples]).max()
    wheels = np.abs(flatsat_speeds[:samples] - basilisk_speeds[:samples]).max()
    flights = f"a flight of {len(basilisk_attitudes)} s against {len(flatsat_attitudes)} s"
    print(f"Basilisk's body turns by {turned:.3f} degrees, in {flights}")
    print(f"the attitudes part by at most {parting:.5f} degree; the tolerance is {DEGREES_TOLERANCE}")
    print(f"the wheels part by at most {wheels:.3f} rad/s; the tolerance is {WHEEL_TOLERANCE}")
    return 0 if abs(turned - 30) < 0.1 and parting < DEGREES_TOLERANCE and wheels < WHEEL_TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main())
