//! The hard stops at a joint's limits.
//!
//! A joint that reaches a limit loses its rate at once, with no bounce. It then rests on the stop
//! until the stop would have to pull on it. Both changes are events for the integrator.
//!
//! An *event* is an instant at which the equations change, so the integrator ends a step there. An
//! *effort* is the torque or force on a joint. A *prescribed* joint is given an acceleration
//! instead of an effort. `rates(time, state, out)` writes the derivative of the whole state, and
//! ignores `time`.

use serde::{Deserialize, Serialize};

use super::{Multibody, StateLayout};
use crate::System;

/// The stop on which a joint rests. It is stored as -1, 0 or 1.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "i8", into = "i8")]
pub(super) enum Contact {
    LowerStop = -1,
    Free = 0,
    UpperStop = 1,
}

impl From<i8> for Contact {
    fn from(sign: i8) -> Self {
        match sign {
            ..0 => Self::LowerStop,
            0 => Self::Free,
            1.. => Self::UpperStop,
        }
    }
}

impl From<Contact> for i8 {
    fn from(contact: Contact) -> Self {
        contact as i8
    }
}

/// A joint meets a stop, or leaves one.
pub(super) struct ContactChange {
    /// The index of the joint among the coordinates.
    joint: usize,
    new_contact: Contact,
    /// The position of the stop.
    limit: f64,
}

impl Multibody {
    /// Frees every joint from its stop, as is needed when the state has been changed from outside.
    /// A joint that is still pressed against its stop meets it again in the next step.
    pub fn release_stops(&mut self) {
        self.inputs.contacts.fill(Contact::Free);
    }

    /// Finds the first joint that has passed a limit, or that its stop would have to pull on.
    pub(super) fn find_contact_change(&mut self, state: &[f64]) -> Option<ContactChange> {
        if self
            .inputs
            .contacts
            .iter()
            .any(|&contact| contact != Contact::Free)
        {
            // The effort of a stop follows from the accelerations.
            let mut buffer = std::mem::take(&mut self.rates_buffer);
            self.rates(0.0, state, &mut buffer[..state.len()]);
            self.rates_buffer = buffer;
        }
        // Body 0 is the root, which has no joint.
        (1..self.tree.bodies.len()).find_map(|body| self.contact_change_of(body, state))
    }

    fn contact_change_of(&self, body: usize, state: &[f64]) -> Option<ContactChange> {
        let joint = self.tree.bodies[body].joint;
        let coordinate = &self.tree.coordinates[joint];
        if coordinate.is_prescribed {
            return None;
        }
        let [lower, upper] = coordinate.limits?;
        let position = state[StateLayout::COORDINATES + joint];
        let (new_contact, limit) = match self.inputs.contacts[joint] {
            Contact::Free if position < lower => (Contact::LowerStop, lower),
            Contact::Free if position > upper => (Contact::UpperStop, upper),
            Contact::LowerStop if self.stop_effort(body, state) < 0.0 => (Contact::Free, lower),
            Contact::UpperStop if self.stop_effort(body, state) > 0.0 => (Contact::Free, upper),
            _ => return None,
        };
        Some(ContactChange {
            joint,
            new_contact,
            limit,
        })
    }

    pub(super) fn apply_contact_change(&mut self, change: &ContactChange, state: &mut [f64]) {
        if change.new_contact != Contact::Free {
            state[StateLayout::COORDINATES + change.joint] = change.limit;
            self.apply_stopping_impulse(change.joint, state);
        }
        self.inputs.contacts[change.joint] = change.new_contact;
    }

    /// Brings a joint to rest by an impulse between its two bodies, which conserves momentum.
    ///
    /// The rates are worked out twice, once with some extra effort at the joint. Accelerations are
    /// linear in efforts, so the difference between the two is in proportion to the change that an
    /// impulse at the joint makes to the velocities. That difference is scaled to stop the joint.
    fn apply_stopping_impulse(&mut self, joint: usize, state: &mut [f64]) {
        let layout = self.layout;
        let mut buffer = std::mem::take(&mut self.rates_buffer);
        let (rates, pushed_rates) = buffer.split_at_mut(layout.len);
        self.rates(0.0, state, rates);
        // The extra effort is large enough not to be lost in rounding beside the present one.
        let effort = self.inputs.efforts[joint];
        self.inputs.efforts[joint] += effort.abs() + 1.0;
        self.rates(0.0, state, pushed_rates);
        self.inputs.efforts[joint] = effort;

        let joint_rate = layout.coordinate_rates + joint;
        let scale = -state[joint_rate] / (pushed_rates[joint_rate] - rates[joint_rate]);
        for velocity in layout.velocity..layout.len {
            state[velocity] += scale * (pushed_rates[velocity] - rates[velocity]);
        }
        state[joint_rate] = 0.0;
        self.rates_buffer = buffer;
    }
}
