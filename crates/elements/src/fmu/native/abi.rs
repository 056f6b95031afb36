//! The C types and constants of the FMI standard that a co-simulation importer needs.
//!
//! An FMU (Functional Mock-up Unit) is a model that another tool has exported as a shared library,
//! by the FMI standard.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::null_mut;

use flatsat_base::{Error, Result};

/// An opaque pointer, such as an instance's handle.
pub type Pointer = *mut c_void;

/// A UTF-8 string that ends in a zero byte.
pub type CText = *const c_char;

/// `fmi2Status` or `fmi3Status`, which have the same values.
pub type Status = c_int;

pub const OK: Status = 0;
pub const WARNING: Status = 1;
pub const DISCARD: Status = 2;
pub const ERROR: Status = 3;
pub const FATAL: Status = 4;

/// `fmi2CallbackLogger`, with only the first of its variadic arguments.
pub type Fmi2Logger = unsafe extern "C" fn(
    environment: Pointer,
    instance_name: CText,
    status: Status,
    category: CText,
    format: CText,
    first_argument: CText,
);

/// `fmi3LogMessageCallback`.
pub type Fmi3Logger =
    unsafe extern "C" fn(environment: Pointer, status: Status, category: CText, message: CText);

/// `fmi2Instantiate`.
pub type Fmi2Instantiate = unsafe extern "C" fn(
    instance_name: CText,
    fmu_type: c_int,
    guid: CText,
    resource_location: CText,
    callbacks: *const Fmi2Callbacks,
    visible: c_int,
    logging_on: c_int,
) -> Pointer;

/// `fmi3InstantiateCoSimulation`.
pub type Fmi3Instantiate = unsafe extern "C" fn(
    instance_name: CText,
    instantiation_token: CText,
    resource_path: CText,
    visible: bool,
    logging_on: bool,
    event_mode_used: bool,
    early_return_allowed: bool,
    required_intermediate_variables: *const u32,
    required_intermediate_variable_count: usize,
    environment: Pointer,
    logger: Fmi3Logger,
    intermediate_update: Pointer,
) -> Pointer;

/// `fmi2CallbackFunctions`.
#[repr(C)]
pub struct Fmi2Callbacks {
    logger: Fmi2Logger,
    allocate: unsafe extern "C" fn(count: usize, size: usize) -> Pointer,
    free: unsafe extern "C" fn(memory: Pointer),
    /// Null, so that the FMU's steps are not asynchronous.
    step_finished: Pointer,
    /// What the FMU passes to the logger as its first argument.
    pub environment: Pointer,
}

unsafe extern "C" {
    fn calloc(count: usize, size: usize) -> Pointer;
    fn free(memory: Pointer);
}

impl Fmi2Callbacks {
    /// Callbacks that log through `logger`, and allocate from the C library.
    pub fn new(logger: Fmi2Logger, environment: Pointer) -> Self {
        Self {
            logger,
            allocate: calloc,
            free,
            step_finished: null_mut(),
            environment,
        }
    }
}

/// Copies a string that the FMU has given. A null pointer gives an empty string.
///
/// # Safety
/// `text` must be null, or point to bytes that end in a zero.
pub unsafe fn read_c_text(text: CText) -> String {
    if text.is_null() {
        return String::new();
    }
    let text = unsafe { CStr::from_ptr(text) };
    text.to_string_lossy().into_owned()
}

/// Makes a string to give to the FMU.
pub fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| Error::new("an FMU's text cannot hold a zero byte"))
}
