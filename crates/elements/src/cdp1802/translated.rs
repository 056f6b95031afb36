//! The accesses that the 1802's translated code makes through the element's ports.

use flatsat_cdp1802::Translator;
use flatsat_kernel::{Context, PortId};
use flatsat_translator::{LineLevel, PortAccess, Space};

use super::pins::{EF1, EF4, INTERRUPT, IO, MEMORY};
use crate::processor::{Ports, try_unit_access};

pub struct TranslatedPorts;

impl Ports for TranslatedPorts {
    /// A fault changes nothing in the 1802, so no access is refused.
    #[inline(always)]
    fn access(access: &PortAccess, cx: &mut Context) -> Option<u64> {
        let port = match access.space {
            Space::Memory => MEMORY,
            Space::Io => IO,
        };
        let value = try_unit_access(access, port, cx);
        Some(value.unwrap_or_else(|| commit_fault(port, access.address, access.written, cx)))
    }

    /// A new request for an interrupt or for DMA may have to be served before the next instruction,
    /// so translated code goes on only after the end of an interrupt request, or a change of a
    /// flag.
    #[inline]
    fn line_level(port: PortId, word: u64) -> Option<LineLevel> {
        let is_asserted = word != 0;
        let line = match port {
            INTERRUPT if !is_asserted => Translator::INTERRUPT_LINE,
            // The translator numbers the flags EF1 to EF4 from 1.
            EF1..=EF4 => 1 + port - EF1,
            _ => return None,
        };
        Some(LineLevel { line, is_asserted })
    }
}

/// Makes an access that is known to be a fault, so that the kernel reports it.
#[cold]
fn commit_fault(port: PortId, address: u32, written: Option<u64>, cx: &mut Context) -> u64 {
    match written {
        Some(value) => {
            cx.write(port, address, value as u16);
            value
        }
        None => cx.read(port, address).into(),
    }
}
