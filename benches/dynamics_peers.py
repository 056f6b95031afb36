"""Times MuJoCo and Basilisk on the cases that `cargo bench --bench dynamics` times.

Each case in data/ is a JSON file of inputs beside a URDF model. Each simulator takes
RK4 steps of 1 ms on one thread, and is charged its processor time without its set-up.
"""

import argparse
import json
import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

# The linear algebra libraries read these when they are imported.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["OMP_NUM_THREADS"] = "1"

import mujoco
import numpy as np
from Basilisk.architecture import messaging
from Basilisk.simulation import (
    extForceTorque,
    hingedRigidBodyStateEffector,
    reactionWheelStateEffector,
    spacecraft,
    spinningBodyNDOFStateEffector,
)
from Basilisk.utilities import RigidBodyKinematics, SimulationBaseClass, simIncludeRW
from numpy.typing import NDArray

DATA = Path(__file__).resolve().parent / "data"
STEP_NANOSECONDS = 1_000_000

Array = NDArray[np.float64]
# A case's JSON file.
Case = dict[str, Any]
# Takes the given number of steps.
Stepper = Callable[[int], None]


@dataclass(frozen=True)
class Link:
    """A link's mass properties in its own frame, with the inertia about its centre."""

    mass: float
    centre: Array
    inertia: Array


@dataclass(frozen=True)
class Joint:
    """A joint's geometry from the URDF, with its force law and state from the case."""

    child: Link
    position: Array
    # From the child's frame to the parent's, at an angle of zero.
    rotation: Array
    axis: Array
    torque: float
    stiffness: float
    damping: float
    angle: float
    rate: float


def read_numbers(parent: ElementTree.Element, path: str, attribute: str) -> Array:
    text = parent.findall(path)[0].attrib[attribute]
    return np.array(text.split(), dtype=np.float64)


def read_rotation(parent: ElementTree.Element, path: str) -> Array:
    roll, pitch, yaw = read_numbers(parent, path, "rpy")
    parent_to_child = RigidBodyKinematics.euler3212C([yaw, pitch, roll])
    return np.array(parent_to_child, dtype=np.float64).T


def read_link(robot: ElementTree.Element, name: str) -> Link:
    inertial = robot.findall(f"link[@name='{name}']/inertial")[0]
    entries = inertial.findall("inertia")[0].attrib
    rows = [["ixx", "ixy", "ixz"], ["ixy", "iyy", "iyz"], ["ixz", "iyz", "izz"]]
    tensor = np.array([[float(entries[key]) for key in row] for row in rows])
    rotation = read_rotation(inertial, "origin")
    return Link(
        mass=float(read_numbers(inertial, "mass", "value")[0]),
        centre=read_numbers(inertial, "origin", "xyz"),
        inertia=rotation @ tensor @ rotation.T,
    )


def read_joints(robot: ElementTree.Element, case: Case) -> list[Joint]:
    joints = []
    for index, law in enumerate(case["joints"]):
        node = robot.findall(f"joint[@name='{law['name']}']")[0]
        joint = Joint(
            child=read_link(robot, node.findall("child")[0].attrib["link"]),
            position=read_numbers(node, "origin", "xyz"),
            rotation=read_rotation(node, "origin"),
            axis=read_numbers(node, "axis", "xyz"),
            torque=law["torque"],
            stiffness=law["stiffness"],
            damping=law["damping"],
            angle=case["initial"]["joint_angles"][index],
            rate=case["initial"]["joint_rates"][index],
        )
        joints.append(joint)
    return joints


def merge_links(links: list[Link]) -> Link:
    """The one rigid body that links in a common frame make, by parallel axes."""
    mass = sum(link.mass for link in links)
    centre = np.sum([link.mass * link.centre for link in links], axis=0) / mass
    inertia = np.zeros((3, 3))
    for link in links:
        offset = link.centre - centre
        shift = (offset @ offset) * np.eye(3) - np.outer(offset, offset)
        inertia += link.inertia + link.mass * shift
    return Link(mass, centre, inertia)


def set_up_mujoco(case: Case) -> Stepper:
    spec = mujoco.MjSpec.from_file(str(DATA / case["urdf"]))
    spec.body(case["root"]).add_freejoint()
    for index, load in enumerate(case["body_forces"]):
        site = f"force{index}"
        spec.body(load["link"]).add_site(name=site, pos=load["point"])
        spec.add_actuator(
            target=site,
            trntype=mujoco.mjtTrn.mjTRN_SITE,
            gear=load["force"] + load["torque"],
        )
    for law in case["joints"]:
        joint = spec.joint(law["name"])
        joint.stiffness[0] = law["stiffness"]
        joint.damping[0] = law["damping"]
        joint.springref = law["rest_angle"]
    spec.option.gravity = [0, 0, 0]
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_RK4
    spec.option.timestep = STEP_NANOSECONDS / 1e9
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONSTRAINT.value
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT.value

    model = spec.compile()
    state = mujoco.MjData(model)
    initial = case["initial"]
    # Each actuator's gear is its whole force and torque, so its control is 1.
    state.ctrl[:] = 1
    state.qpos[:7] = initial["position"] + initial["quaternion"]
    state.qvel[:6] = initial["velocity"] + initial["omega"]
    for index, law in enumerate(case["joints"]):
        joint = state.joint(law["name"])
        joint.qpos = initial["joint_angles"][index]
        joint.qvel = initial["joint_rates"][index]
        joint.qfrc_applied = law["torque"]
    return lambda steps: mujoco.mj_step(model, state, steps)


class BasiliskCraft:
    """One case in Basilisk, whose default integrator is RK4."""

    TASK = "dynamics"

    def __init__(self, case: Case, add_joints: "AddJoints") -> None:
        self.simulation = SimulationBaseClass.SimBaseClass()
        task = self.simulation.CreateNewTask(self.TASK, STEP_NANOSECONDS)
        self.simulation.CreateNewProcess("process").addTask(task)
        self.craft = spacecraft.Spacecraft()
        # Basilisk holds raw pointers to these, so Python must not free them.
        self.kept_alive: list[object] = []

        robot = ElementTree.parse(DATA / case["urdf"]).getroot()
        self.hub = read_link(robot, case["root"])
        if case["joints"]:
            add_joints(self, read_joints(robot, case))
        if case["body_forces"]:
            self.add_hub_forces(case["body_forces"])
        self.initialise(case["initial"])

    def initialise(self, initial: dict[str, list[float]]) -> None:
        hub = self.craft.hub
        hub.mHub = self.hub.mass
        hub.r_BcB_B = self.hub.centre.tolist()
        hub.IHubPntBc_B = self.hub.inertia.tolist()
        hub.sigma_BNInit = RigidBodyKinematics.EP2MRP(initial["quaternion"]).tolist()
        hub.omega_BN_BInit = initial["omega"]
        self.simulation.AddModelToTask(self.TASK, self.craft)
        self.simulation.InitializeSimulation()
        # Basilisk's initial values are of the centre of mass, but a case's are of the
        # hub's origin, so they go straight into the state.
        for name, values in [
            (hub.nameOfHubPosition, initial["position"]),
            (hub.nameOfHubVelocity, initial["velocity"]),
        ]:
            column = [[value] for value in values]
            self.craft.dynManager.getStateObject(name).setState(column)

    def add_to_task(self, effector: object) -> None:
        self.kept_alive.append(effector)
        self.simulation.AddModelToTask(self.TASK, effector)

    def drive(self, torque_input: Any, joints: list[Joint]) -> None:
        torques = [joint.torque for joint in joints]
        payload = messaging.ArrayMotorTorqueMsgPayload(motorTorque=torques)
        message = messaging.ArrayMotorTorqueMsg().write(payload)
        self.kept_alive.append(message)
        torque_input.subscribeTo(message)

    def add_wheels(self, joints: list[Joint]) -> None:
        # Basilisk's balanced wheels have no mass, so theirs goes into the hub.
        links = [self.hub]
        factory = simIncludeRW.rwFactory()
        for joint in joints:
            inertia = joint.rotation @ joint.child.inertia @ joint.rotation.T
            links.append(Link(joint.child.mass, joint.position, inertia))
            factory.create(
                "custom",
                (joint.rotation @ joint.axis).tolist(),
                Omega=joint.rate * 30 / np.pi,  # In revolutions a minute.
                Js=float(joint.axis @ joint.child.inertia @ joint.axis),
                useMaxTorque=False,
            )
        self.hub = merge_links(links)
        wheels = reactionWheelStateEffector.ReactionWheelStateEffector()
        factory.addToSpacecraft("wheels", wheels, self.craft)
        self.kept_alive.append(factory)
        self.drive(wheels.rwMotorCmdInMsg, joints)
        self.add_to_task(wheels)

    def add_panels(self, joints: list[Joint]) -> None:
        """Adds panels that are hinged about y, with their centres along x."""
        for joint in joints:
            panel = hingedRigidBodyStateEffector.HingedRigidBodyStateEffector()
            panel.mass = joint.child.mass
            panel.IPntS_S = joint.child.inertia.tolist()
            panel.d = -joint.child.centre[0]
            panel.k = joint.stiffness
            panel.c = joint.damping
            panel.thetaInit = joint.angle
            panel.thetaDotInit = joint.rate
            panel.r_HB_B = joint.position.tolist()
            panel.dcm_HB = joint.rotation.T.tolist()
            self.craft.addStateEffector(panel)
            self.add_to_task(panel)

    def add_chain(self, joints: list[Joint]) -> None:
        """Adds one serial chain, in which each joint hangs on the one before it."""
        chain = spinningBodyNDOFStateEffector.SpinningBodyNDOFStateEffector()
        for joint in joints:
            body = spinningBodyNDOFStateEffector.SpinningBody()
            body.setMass(joint.child.mass)
            body.setISPntSc_S(joint.child.inertia.tolist())
            body.setR_ScS_S(joint.child.centre.tolist())
            body.setR_SP_P(joint.position.tolist())
            body.setSHat_S(joint.axis.tolist())
            body.setDCM_S0P(joint.rotation.T.tolist())
            body.setK(joint.stiffness)
            body.setC(joint.damping)
            body.setThetaInit(joint.angle)
            body.setThetaDotInit(joint.rate)
            chain.addSpinningBody(body)
            self.kept_alive.append(body)
        self.craft.addStateEffector(chain)
        self.drive(chain.motorTorqueInMsg, joints)
        self.add_to_task(chain)

    def add_hub_forces(self, loads: list[dict[str, Any]]) -> None:
        force = np.zeros(3)
        torque = np.zeros(3)
        for load in loads:
            force += load["force"]
            torque += np.cross(load["point"], load["force"]) + load["torque"]
        effector = extForceTorque.ExtForceTorque()
        effector.extForce_B = force.tolist()
        effector.extTorquePntB_B = torque.tolist()
        self.craft.addDynamicEffector(effector)
        self.add_to_task(effector)

    def step(self, steps: int) -> None:
        self.simulation.ConfigureStopTime(steps * STEP_NANOSECONDS)
        self.simulation.ExecuteSimulation()


AddJoints = Callable[[BasiliskCraft, list[Joint]], None]

# Each case, with the Basilisk model that is made for joints of its sort.
CASES: dict[str, AddJoints] = {
    "tumble": BasiliskCraft.add_chain,
    "wheels": BasiliskCraft.add_wheels,
    "dual_spin": BasiliskCraft.add_chain,
    "panels": BasiliskCraft.add_panels,
}


def steps_per_second(stepper: Stepper, steps: int) -> float:
    start = time.process_time()
    stepper(steps)
    return steps / (time.process_time() - start)


def print_rates(label: str, rates: list[float]) -> None:
    median = statistics.median(rates)
    print(f"{label:32} best {max(rates):9.0f}/s  median {median:9.0f}/s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=50_000, help="steps in a run")
    parser.add_argument("--repeats", type=int, default=5, help="runs of each case")
    options = parser.parse_args()
    for name, add_joints in CASES.items():
        case = json.loads((DATA / f"{name}.json").read_text())
        basilisk_rates = []
        mujoco_rates = []
        for _ in range(options.repeats):
            basilisk = BasiliskCraft(case, add_joints)
            basilisk_rates.append(steps_per_second(basilisk.step, options.steps))
            mujoco_rates.append(steps_per_second(set_up_mujoco(case), options.steps))
        print_rates(f"{name} Basilisk RK4 steps", basilisk_rates)
        print_rates(f"{name} MuJoCo RK4 steps", mujoco_rates)


if __name__ == "__main__":
    main()
