//! The accesses that the 1802's translated code makes through the element's ports.

use flatsat_kernel::Context;
use flatsat_translator::{PortAccess, Space};

use super::pins::{IO, MEMORY};
use crate::processor::Ports;

pub struct TranslatedPorts;

impl Ports for TranslatedPorts {
    #[inline]
    fn access(access: &PortAccess, cx: &mut Context) -> Option<u64> {
        let port = match access.space {
            Space::Memory => MEMORY,
            Space::Io => IO,
        };
        match access.written {
            Some(value) => {
                cx.write(port, access.address, value as u16);
                Some(value)
            }
            None => Some(cx.read(port, access.address).into()),
        }
    }
}
