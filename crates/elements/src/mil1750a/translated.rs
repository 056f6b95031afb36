//! The accesses that the 1750A's translated code makes through the element's ports.

use flatsat_kernel::Context;
use flatsat_translator::{PortAccess, Space};

use super::pins::{IO, MEMORY};
use crate::processor::{Ports, try_unit_access};

pub struct TranslatedPorts;

impl Ports for TranslatedPorts {
    #[inline(always)]
    fn access(access: &PortAccess, cx: &mut Context) -> Option<u64> {
        let port = match access.space {
            Space::Memory => MEMORY,
            Space::Io => IO,
        };
        // A fault changes the processor's own registers, so it is left to the interpreter.
        try_unit_access(access, port, cx)
    }
}
