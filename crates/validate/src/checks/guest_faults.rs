//! `GUEST_FAULT`: flight code runs an illegal instruction, touches unmapped memory or writes ROM.

use serde::{Deserialize, Serialize};

use super::{Blame, Finding, GUEST_FAULT};
use crate::Time;
use flatsat_kernel::Fault;

#[derive(Clone, Serialize, Deserialize)]
pub struct GuestFault {
    pub time: Time,
    message: String,
    /// Later faults of this kind and element go unrecorded, so this one stands for them until the run ends.
    is_last_recorded: bool,
}

impl GuestFault {
    pub fn new(time: Time, element: &str, fault: &Fault) -> Self {
        Self {
            time,
            message: format!("`{element}`: {fault}"),
            is_last_recorded: fault.last_recorded,
        }
    }

    pub(super) fn finding(&self) -> Finding {
        let end = if self.is_last_recorded {
            None
        } else {
            Some(self.time)
        };
        Finding {
            check: GUEST_FAULT,
            start: self.time,
            end,
            blame: Blame::LastExecuted,
            message: self.message.clone(),
        }
    }
}
