//! A floating tree of bodies as a system of equations: its state, its inputs, and its joints' stops.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::articulated::Work;
use super::solver::System;
use super::spatial::Spatial;
pub use super::totals::Totals;
use super::tree::{Spec, Tree};
use super::{parts, quaternion};
use flatsat_base::{Error, Result};
use flatsat_formats::urdf::Link;

/// Where each part lies in the state. The speeds come last.
#[derive(Clone, Copy)]
pub struct Layout {
    pub masses: usize,
    pub velocity: usize,
    pub omega: usize,
    pub rates: usize,
    pub size: usize,
}

impl Layout {
    pub const POSITION: usize = 0;
    pub const QUATERNION: usize = 3;
    pub const ANGLES: usize = 7;
}

/// What is held between changes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Inputs {
    /// For each coordinate: its torque or force, or its acceleration if it is prescribed.
    pub efforts: Vec<f64>,
    /// For each mount, in its frame: the force and the torque.
    pub loads: Vec<[[f64; 3]; 2]>,
    /// For each tank, in kg/s.
    pub flows: Vec<f64>,
    /// For each coordinate: -1 or 1 while it rests on its lower or upper stop.
    pub stops: Vec<i8>,
}

#[derive(Clone)]
pub struct Multibody {
    pub tree: Arc<Tree>,
    pub layout: Layout,
    pub(super) inputs: Inputs,
    /// For each body, the sum of its mounts' loads.
    pub(super) applied: Vec<Spatial>,
    pub(super) work: Vec<Work>,
    /// Two sets of rates, for events.
    spare: Vec<f64>,
}

impl Multibody {
    /// Gives it with its first state, at rest at the origin.
    pub fn new(links: &[Link], spec: &Spec) -> Result<(Self, Vec<f64>)> {
        let tree = Arc::new(Tree::new(links, spec)?);
        let (count, tanks) = (tree.coordinates.len(), tree.tanks.len());
        let velocity = Layout::ANGLES + count + tanks;
        let layout = Layout {
            masses: Layout::ANGLES + count,
            velocity,
            omega: velocity + 3,
            rates: velocity + 6,
            size: velocity + 6 + count,
        };
        let (mut state, mut efforts) = (vec![0.0; layout.size], vec![0.0; count]);
        state[Layout::QUATERNION] = 1.0;
        for (index, joint) in tree.coordinates[..tree.joints]
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index, spec.joints.get(&it.name)?)))
        {
            (state[Layout::ANGLES + index], state[layout.rates + index]) =
                (joint.angle, joint.rate);
            efforts[index] = joint.acceleration.unwrap_or(joint.torque);
        }
        state[layout.masses..]
            .iter_mut()
            .zip(spec.tanks.values())
            .for_each(|(mass, tank)| *mass = tank.mass);
        let loads = spec
            .mounts
            .iter()
            .map(|(_, mount)| [mount.force, mount.torque])
            .collect();
        let inputs = Inputs {
            efforts,
            loads,
            flows: vec![0.0; tanks],
            stops: vec![0; count],
        };
        let (work, spare) = (
            vec![Work::NEW; tree.bodies.len()],
            vec![0.0; 2 * layout.size],
        );
        let mut own = Self {
            applied: vec![Spatial::ZERO; work.len()],
            tree,
            layout,
            inputs,
            work,
            spare,
        };
        own.change(|_| {});
        own.check(links, &state).map(|()| (own, state))
    }

    /// Refuses a body that some motion would give no energy.
    fn check(&mut self, links: &[Link], state: &[f64]) -> Result<()> {
        self.rates(0.0, state, &mut vec![0.0; state.len()]);
        let is_light = |body: &usize| match body {
            0 => !self.work[0].inertia.is_positive(),
            _ => {
                !(self.tree.coordinates[self.tree.bodies[*body].coordinate].is_prescribed
                    || self.work[*body].pivot > 0.0)
            }
        };
        let Some(link) = (0..self.work.len())
            .rev()
            .find(is_light)
            .map(|body| &links[self.tree.bodies[body].link])
        else {
            return Ok(());
        };
        let cause = format!(
            "link `{}`: with all that it carries, it has too little mass or inertia for its joints and modes",
            link.name
        );
        Err(Error::new(cause).or_at(&link.place))
    }

    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    pub fn set_effort(&mut self, coordinate: usize, effort: f64) {
        self.inputs.efforts[coordinate] = effort;
    }

    pub fn change(&mut self, action: impl FnOnce(&mut Inputs)) {
        action(&mut self.inputs);
        self.applied.fill(Spatial::ZERO);
        for ((body, pose), [force, torque]) in self.tree.mounts.iter().zip(&self.inputs.loads) {
            self.applied[*body] +=
                pose.force_outwards(Spatial::new((*torque).into(), (*force).into()));
        }
    }

    /// A mount's attitude, and its rate in its own frame.
    pub fn motion_of(&mut self, state: &[f64], mount: usize) -> (DQuat, DVec3) {
        self.place_bodies(state);
        let (body, pose) = self.tree.mounts[mount];
        let turn = DQuat::from_mat3(&(self.work[body].in_root.rotation * pose.rotation));
        (
            quaternion(&state[Layout::QUATERNION..]) * turn,
            pose.rotation.transpose() * self.work[body].velocity.angular,
        )
    }

    /// The first joint that has passed a limit, or that its stop would have to pull on.
    fn first_event(&mut self, state: &[f64]) -> Option<(usize, i8)> {
        if self.inputs.stops.iter().any(|&stop| stop != 0) {
            let mut spare = std::mem::take(&mut self.spare);
            self.rates(0.0, state, &mut spare[..state.len()]);
            self.spare = spare;
        }
        (1..self.work.len()).find_map(|body| {
            let index = self.tree.bodies[body].coordinate;
            let (joint, angle) = (&self.tree.coordinates[index], state[Layout::ANGLES + index]);
            let [lower, upper] = joint.limits.filter(|_| !joint.is_prescribed)?;
            match self.inputs.stops[index] {
                0 => (angle < lower || angle > upper)
                    .then_some((index, if angle < lower { -1 } else { 1 })),
                stop => (f64::from(stop) * self.reaction(body, state) > 0.0).then_some((index, 0)),
            }
        })
    }

    /// Ends a joint's motion by an impulse between its two bodies.
    fn strike(&mut self, state: &mut [f64], index: usize) {
        let (
            mut spare,
            effort,
            Layout {
                velocity,
                rates,
                size,
                ..
            },
        ) = (
            std::mem::take(&mut self.spare),
            self.inputs.efforts[index],
            self.layout,
        );
        let (plain, pushed) = spare.split_at_mut(size);
        self.rates(0.0, state, plain);
        self.inputs.efforts[index] += effort.abs() + 1.0;
        self.rates(0.0, state, pushed);
        self.inputs.efforts[index] = effort;
        let impulse = -state[rates + index] / (pushed[rates + index] - plain[rates + index]);
        (velocity..size).for_each(|item| state[item] += impulse * (pushed[item] - plain[item]));
        (state[rates + index], self.spare) = (0.0, spare);
    }
}

impl System for Multibody {
    #[inline]
    fn rates(&mut self, _: f64, state: &[f64], rates: &mut [f64]) {
        let Layout {
            masses,
            velocity,
            omega,
            rates: speeds,
            ..
        } = self.layout;
        let [w, x, y, z] = [0, 1, 2, 3].map(|part| state[Layout::QUATERNION + part]);
        let (attitude, spin) = (
            DQuat::from_xyzw(x, y, z, w),
            DVec3::from_slice(&state[omega..]),
        );
        let root = self.accelerate(state, &mut rates[speeds..]);
        rates[..3].copy_from_slice(&state[velocity..omega]);
        rates[Layout::QUATERNION..Layout::ANGLES].copy_from_slice(&parts(
            attitude * DQuat::from_xyzw(spin.x, spin.y, spin.z, 0.0) * 0.5,
        ));
        rates[Layout::ANGLES..masses].copy_from_slice(&state[speeds..]);
        rates[masses..velocity].copy_from_slice(&self.inputs.flows);
        // Between steps the quaternion is not quite of length 1.
        (attitude * root.linear / attitude.length_squared()).write_to_slice(&mut rates[velocity..]);
        root.angular.write_to_slice(&mut rates[omega..]);
    }

    #[inline]
    fn is_past_event(&mut self, state: &[f64]) -> bool {
        self.tree.has_limits && self.first_event(state).is_some()
    }

    fn meet_event(&mut self, state: &mut [f64]) {
        let Some((index, stop)) = self.first_event(state) else {
            return;
        };
        if let Some(limits) = self.tree.coordinates[index].limits.filter(|_| stop != 0) {
            state[Layout::ANGLES + index] = limits[usize::from(stop > 0)];
            self.strike(state, index);
        }
        self.inputs.stops[index] = stop;
    }

    #[inline]
    fn tidy(&mut self, state: &mut [f64]) {
        let attitude = parts(quaternion(&state[Layout::QUATERNION..]));
        state[Layout::QUATERNION..Layout::ANGLES].copy_from_slice(&attitude);
        state[self.layout.masses..self.layout.velocity]
            .iter_mut()
            .for_each(|mass| *mass = mass.max(0.0));
    }
}
