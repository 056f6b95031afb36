//! The check `GUEST_FAULT`: flight code has run an illegal instruction, touched unmapped memory or
//! written to ROM. The *guest* is the code that runs on an emulated processor.

use flatsat_kernel::Fault;
use serde::{Deserialize, Serialize};

use super::{Blame, CheckViolation, GUEST_FAULT};
use crate::Time;

#[derive(Clone, Serialize, Deserialize)]
pub struct GuestFault {
    pub time: Time,
    message: String,
    /// The kernel records no more faults of this kind from this element. So this fault stands for
    /// them, and its violation lasts until the run ends.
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

    pub(super) fn violation(&self) -> CheckViolation {
        CheckViolation {
            check: GUEST_FAULT,
            start: self.time,
            end: if self.is_last_recorded {
                None
            } else {
                Some(self.time)
            },
            blame: Blame::LastExecuted,
            message: self.message.clone(),
        }
    }
}
