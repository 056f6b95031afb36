//! An instance of an FMU's model, which is called through the C functions of FMI 2.0 (sections 2.1
//! and 4.2) or FMI 3.0 (sections 2.2 and 4.2).
//!
//! The FMU's shared library is trusted to keep to the standard. So each `unsafe` call in this
//! module is sound as long as the function is given the signature and the arguments that the
//! standard prescribes.
//!
//! An FMU (Functional Mock-up Unit) is a model that another tool has exported as a shared library,
//! by the FMI standard.
#![expect(unsafe_code, reason = "it calls a foreign library")]

/// Calls the function `fmi2NAME` or `fmi3NAME` on an instance, and turns its status into a
/// `Result`. Each argument after the instance's own pointer is written as `value => C type`.
macro_rules! call {
    ($instance:ident, $name:expr $(, $argument:expr => $type:ty)*) => {{
        let name = $name;
        let function: unsafe extern "C" fn(Pointer $(, $type)*) -> Status =
            $instance.function(name)?;
        let status = unsafe { function($instance.pointer $(, $argument)*) };
        $instance.check_status(name, status)
    }};
}

mod abi;
mod library;
mod logging;
mod states;
mod values;

use std::collections::BTreeMap;
use std::ffi::{CString, c_int};
use std::path::MAIN_SEPARATOR;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use flatsat_base::{Error, Result, refuse};
use flatsat_formats::fmu::{Description, UnpackedFmu, Version};
use libloading::Library;

use self::abi::{
    DISCARD, ERROR, FATAL, Fmi2Callbacks, Fmi2Instantiate, Fmi3Instantiate, OK, Pointer, Status,
    WARNING, c_string,
};
use self::logging::MessageLog;
pub use self::states::StateCopy;

pub struct Instance {
    description: Arc<Description>,
    library: &'static Library,
    /// The functions that have been looked up, by their names without `fmi2` or `fmi3`.
    functions: BTreeMap<&'static str, unsafe extern "C" fn()>,
    /// The FMU's handle for the instance, or null while there is none.
    pointer: Pointer,

    // The FMU may keep pointers to these five fields' contents.
    log: Arc<MessageLog>,
    callbacks: Arc<Fmi2Callbacks>,
    instance_name: CString,
    instantiation_token: CString,
    resource_location: CString,

    is_initialised: bool,
    /// The worst status since the instance was made or its state was set. After an error the
    /// standard allows only a few calls, and after a fatal error none.
    worst_status: Status,
    /// The FMU's files are kept for as long as it may read them.
    _files: UnpackedFmu,
}

// The standard lets any thread call an instance, but only one at a time, which `&mut` ensures.
unsafe impl Send for Instance {}

impl Instance {
    /// Loads the FMU's library, and makes an instance that is yet to be initialised.
    pub fn new(description: Arc<Description>, files: UnpackedFmu) -> Result<Self> {
        let resource_location = match description.version {
            Version::Fmi2 => library::file_uri(&files.resources()),
            Version::Fmi3 => format!("{}{MAIN_SEPARATOR}", files.resources().display()),
        };
        let log = Arc::new(MessageLog::default());
        #[expect(
            clippy::arc_with_non_send_sync,
            reason = "unlike a box, an `Arc` may be moved while something points into it"
        )]
        let callbacks = Arc::new(Fmi2Callbacks::new(
            logging::fmi2_logger,
            Arc::as_ptr(&log).cast_mut().cast(),
        ));
        let mut instance = Self {
            library: library::load(&files.binary())?,
            functions: BTreeMap::new(),
            pointer: null_mut(),
            log,
            callbacks,
            instance_name: c_string(&description.model_identifier)?,
            instantiation_token: c_string(&description.instantiation_token)?,
            resource_location: c_string(&resource_location)?,
            is_initialised: false,
            worst_status: OK,
            description,
            _files: files,
        };
        instance.reinstantiate()?;
        Ok(instance)
    }

    fn is_fmi2(&self) -> bool {
        self.description.version == Version::Fmi2
    }

    /// Looks up the function `fmi2NAME` or `fmi3NAME`. `F` must be that function's pointer type.
    fn function<F: Copy>(&mut self, name: &'static str) -> Result<F> {
        if self.worst_status == FATAL {
            refuse!("the FMU has had a fatal error, after which it may not be called");
        }
        if !self.functions.contains_key(name) {
            let symbol = format!("fmi{}{name}", self.description.version as u8);
            let Ok(function) = (unsafe { self.library.get(symbol.as_bytes()) }) else {
                refuse!("its binary has no function {symbol}")
            };
            self.functions.insert(name, *function);
        }
        Ok(unsafe { std::mem::transmute_copy(&self.functions[name]) })
    }

    fn check_status(&mut self, function_name: &str, status: Status) -> Result<()> {
        let status_name = match status {
            OK | WARNING => return Ok(()),
            DISCARD => "Discard",
            ERROR => "Error",
            FATAL => "Fatal",
            _ => "Pending, or no status at all",
        };
        self.worst_status = if status == FATAL { FATAL } else { ERROR };
        let version = self.description.version as u8;
        Err(self.error_with_messages(format!(
            "fmi{version}{function_name} gave fmi{version}{status_name}"
        )))
    }

    /// An error that states `problem`, and then whatever the FMU has logged about it.
    fn error_with_messages(&self, problem: String) -> Error {
        let mut parts = vec![problem];
        parts.extend(self.take_messages());
        Error::new(parts.join(": "))
    }

    /// The warnings and errors that the FMU has logged since they were last taken.
    pub fn take_messages(&self) -> Vec<String> {
        std::mem::take(&mut self.log.lock())
    }

    pub fn is_initialised(&self) -> bool {
        self.is_initialised
    }

    /// Replaces the instance with a new one. The standard also has a function that resets an
    /// instance, but few FMUs reset as reliably as they start.
    pub fn reinstantiate(&mut self) -> Result<()> {
        self.free_instance()?;
        self.pointer = if self.is_fmi2() {
            self.instantiate_fmi2()?
        } else {
            self.instantiate_fmi3()?
        };
        if self.pointer.is_null() {
            return Err(self.error_with_messages("the FMU made no instance".into()));
        }
        Ok(())
    }

    fn instantiate_fmi2(&mut self) -> Result<Pointer> {
        const CO_SIMULATION: c_int = 1;
        let is_visible = false;
        let is_logging_on = true;
        let instantiate: Fmi2Instantiate = self.function("Instantiate")?;
        Ok(unsafe {
            instantiate(
                self.instance_name.as_ptr(),
                CO_SIMULATION,
                self.instantiation_token.as_ptr(),
                self.resource_location.as_ptr(),
                Arc::as_ptr(&self.callbacks),
                is_visible.into(),
                is_logging_on.into(),
            )
        })
    }

    fn instantiate_fmi3(&mut self) -> Result<Pointer> {
        let is_visible = false;
        let is_logging_on = true;
        let uses_event_mode = false;
        let allows_early_return = false;
        let intermediate_variables = null();
        let intermediate_variable_count = 0;
        let intermediate_update = null_mut();
        let instantiate: Fmi3Instantiate = self.function("InstantiateCoSimulation")?;
        Ok(unsafe {
            instantiate(
                self.instance_name.as_ptr(),
                self.instantiation_token.as_ptr(),
                self.resource_location.as_ptr(),
                is_visible,
                is_logging_on,
                uses_event_mode,
                allows_early_return,
                intermediate_variables,
                intermediate_variable_count,
                self.callbacks.environment,
                logging::fmi3_logger,
                intermediate_update,
            )
        })
    }

    fn free_instance(&mut self) -> Result<()> {
        if self.pointer.is_null() {
            return Ok(());
        }
        let was_initialised = std::mem::take(&mut self.is_initialised);
        if was_initialised && self.worst_status == OK {
            // Nothing more is wanted of the instance, so a failure here does not matter.
            _ = call!(self, "Terminate");
        }
        let free: unsafe extern "C" fn(Pointer) = self.function("FreeInstance")?;
        unsafe { free(self.pointer) };
        self.pointer = null_mut();
        self.worst_status = OK;
        Ok(())
    }

    /// Starts the initialisation, at the FMU's own start time and with its own tolerance.
    pub fn enter_initialisation(&mut self) -> Result<()> {
        let has_tolerance = self.description.tolerance.is_some();
        let tolerance = self.description.tolerance.unwrap_or(0.0);
        let start_time = self.description.start_time;
        // A craft may run for any length of time.
        let has_stop_time = false;
        let stop_time = 0.0;
        if self.is_fmi2() {
            call!(self, "SetupExperiment",
                has_tolerance.into() => c_int,
                tolerance => f64,
                start_time => f64,
                has_stop_time.into() => c_int,
                stop_time => f64
            )?;
            call!(self, "EnterInitializationMode")
        } else {
            call!(self, "EnterInitializationMode",
                has_tolerance => bool,
                tolerance => f64,
                start_time => f64,
                has_stop_time => bool,
                stop_time => f64
            )
        }
    }

    pub fn exit_initialisation(&mut self) -> Result<()> {
        call!(self, "ExitInitializationMode")?;
        self.is_initialised = true;
        Ok(())
    }

    /// Has the FMU step from `time` by `step_size`, both in seconds.
    pub fn step(&mut self, time: f64, step_size: f64) -> Result<()> {
        // This tells the FMU that it will never be set to a state from before `time`.
        let never_goes_back = !self.description.can_get_and_set_state;
        if self.is_fmi2() {
            return call!(self, "DoStep",
                time => f64,
                step_size => f64,
                never_goes_back.into() => c_int
            );
        }
        // The flags are read as bytes, because a Rust `bool` may hold nothing but 0 and 1.
        let mut needs_event_handling = 0;
        let mut asks_to_terminate = 0;
        let mut has_returned_early = 0;
        let mut time_reached = time;
        call!(self, "DoStep",
            time => f64,
            step_size => f64,
            never_goes_back => bool,
            &mut needs_event_handling => *mut u8,
            &mut asks_to_terminate => *mut u8,
            &mut has_returned_early => *mut u8,
            &mut time_reached => *mut f64
        )?;
        if asks_to_terminate != 0 {
            return Err(self.error_with_messages("the FMU asked to end the simulation".into()));
        }
        Ok(())
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if self.free_instance().is_err() {
            // The instance lives on and may yet log, so what it points to is never freed.
            std::mem::forget(self.log.clone());
            std::mem::forget(self.callbacks.clone());
        }
    }
}
