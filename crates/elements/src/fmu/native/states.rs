//! Copies, restores and serialises the whole state of an FMU's instance. An FMU has these functions
//! only if its description says so.
//!
//! An FMU (Functional Mock-up Unit) is a model that another tool has exported as a shared library,
//! by the FMI standard. The macro `call!` calls the FMU's C function of a given name, with each
//! argument written as `value => C type`.

use std::ptr::null_mut;

use flatsat_base::{Result, refuse};

use super::Instance;
use super::abi::{OK, Pointer, Status};
use crate::fmu::MIB;

const MAX_SERIALISED_BYTES: usize = 128 * MIB;

/// A copy of an instance's state, which the FMU holds until [`Instance::free_state`].
pub struct StateCopy {
    pointer: Pointer,
}

// The pointer is only ever passed to its instance, which any thread may call.
unsafe impl Send for StateCopy {}

impl Instance {
    /// The two versions of the standard spell these functions' names with different capitals.
    fn name_by_version(&self, in_fmi2: &'static str, in_fmi3: &'static str) -> &'static str {
        if self.is_fmi2() { in_fmi2 } else { in_fmi3 }
    }

    pub fn copy_state(&mut self) -> Result<StateCopy> {
        let name = self.name_by_version("GetFMUstate", "GetFMUState");
        let mut pointer = null_mut();
        call!(self, name, &mut pointer => *mut Pointer)?;
        Ok(StateCopy { pointer })
    }

    /// Returns the instance to a copied state, which also undoes any error since.
    pub fn set_state(&mut self, copy: &StateCopy) -> Result<()> {
        let name = self.name_by_version("SetFMUstate", "SetFMUState");
        call!(self, name, copy.pointer => Pointer)?;
        self.worst_status = OK;
        Ok(())
    }

    pub fn free_state(&mut self, mut copy: StateCopy) -> Result<()> {
        let name = self.name_by_version("FreeFMUstate", "FreeFMUState");
        call!(self, name, &mut copy.pointer => *mut Pointer)
    }

    pub fn serialise(&mut self, copy: &StateCopy) -> Result<Vec<u8>> {
        let name = self.name_by_version("SerializedFMUstateSize", "SerializedFMUStateSize");
        let mut size = 0;
        call!(self, name, copy.pointer => Pointer, &mut size => *mut usize)?;
        if size > MAX_SERIALISED_BYTES {
            refuse!(
                "the FMU's state is larger than the limit of {} MiB",
                MAX_SERIALISED_BYTES / MIB
            );
        }
        let name = self.name_by_version("SerializeFMUstate", "SerializeFMUState");
        let mut bytes = vec![0; size];
        call!(self, name, copy.pointer => Pointer, bytes.as_mut_ptr() => *mut u8, size => usize)?;
        Ok(bytes)
    }

    pub fn deserialise(&mut self, bytes: &[u8]) -> Result<StateCopy> {
        let name = self.name_by_version("DeSerializeFMUstate", "DeserializeFMUState");
        let mut pointer = null_mut();
        call!(self, name,
            bytes.as_ptr() => *const u8,
            bytes.len() => usize,
            &mut pointer => *mut Pointer
        )?;
        Ok(StateCopy { pointer })
    }
}
