//! An instance in an FMU's binary, through the C functions of FMI 2.0 (sections 2.1 and 4.2) and 3.0 (2.2 and 4.2).
//!
//! The binary is trusted to keep to the standard: each call is sound if its signature is the standard's.
#![expect(unsafe_code, reason = "it calls a foreign library")]

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::{MAIN_SEPARATOR, Path};
use std::ptr::{null, null_mut};
use std::sync::Arc;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use libloading::Library;
use parking_lot::Mutex;

use super::interface::Quantity;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_formats::fmu::{Description, Scalar, Unpacked, Version};
use flatsat_formats::text::printable;
use flatsat_kernel::Value;

type Pointer = *mut c_void;
type Text = *const c_char;
type Log = Mutex<Vec<String>>;

const OK: c_int = 0;
const WARNING: c_int = 1;
const DISCARD: c_int = 2;
const ERROR: c_int = 3;
const FATAL: c_int = 4;
const MAX_MESSAGES: usize = 8;
const MAX_MESSAGE_LENGTH: usize = 1_000;
const MAX_STATE_SIZE: usize = 128 << 20;

/// `fmi2CallbackFunctions`.
#[repr(C)]
struct Callbacks {
    logger: unsafe extern "C" fn(Pointer, Text, c_int, Text, Text, Text),
    allocate: unsafe extern "C" fn(usize, usize) -> Pointer,
    free: unsafe extern "C" fn(Pointer),
    step_finished: Pointer,
    environment: Pointer,
}

unsafe extern "C" {
    fn calloc(count: usize, size: usize) -> Pointer;
    fn free(memory: Pointer);
}

/// FMI 2's logger takes a `printf` format and its arguments, and stable Rust cannot define such a function. Only the
/// format `%s` is filled in, on hosts that pass a variadic argument as they do a named one.
unsafe extern "C" fn log_2(
    log: Pointer,
    _: Text,
    status: c_int,
    category: Text,
    format: Text,
    first: Text,
) {
    let has_first = cfg!(not(all(target_vendor = "apple", target_arch = "aarch64")));
    unsafe {
        log_3(
            log,
            status,
            category,
            if has_first && text_at(format) == "%s" {
                first
            } else {
                format
            },
        )
    }
}

unsafe extern "C" fn log_3(log: Pointer, status: c_int, _: Text, message: Text) {
    if let Some(log) = unsafe { log.cast::<Log>().as_ref() }.filter(|_| status != OK) {
        let (mut log, message) = (log.lock(), unsafe { text_at(message) });
        if log.len() == MAX_MESSAGES {
            log.remove(0);
        }
        log.push(printable(&String::from_iter(
            message.trim().chars().take(MAX_MESSAGE_LENGTH),
        )));
    }
}

unsafe fn text_at(text: Text) -> String {
    if text.is_null() {
        String::new()
    } else {
        unsafe { CStr::from_ptr(text) }
            .to_string_lossy()
            .into_owned()
    }
}

fn c_text(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| Error::new("an FMU's text cannot hold a zero byte"))
}

/// A `file` URI, by RFC 3986.
fn uri(path: &Path) -> String {
    let path = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/:-._~".contains(&byte);
    let escaped = |byte| {
        if is_plain(byte) {
            char::from(byte).into()
        } else {
            format!("%{byte:02X}")
        }
    };
    format!(
        "file:///{}",
        String::from_iter(path.trim_start_matches('/').bytes().map(escaped))
    )
}

/// It is never unloaded: a binary may leave threads behind, or have started an interpreter that others now use.
fn load(path: &Path) -> Result<&'static Library> {
    // Binding every symbol now makes a missing one an error here, and not the end of the process later.
    #[cfg(unix)]
    let library =
        unsafe { libloading::os::unix::Library::open(Some(path), libloading::os::unix::RTLD_NOW) }
            .map(Library::from);
    #[cfg(not(unix))]
    let library = unsafe { Library::new(path) };
    library
        .map(|library| &*Box::leak(Box::new(library)))
        .map_err(|error| {
            let cause =
                std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
            let cause = cause.replace(&format!("{}: ", path.display()), "");
            let needs_python = cause.contains("symbol: Py") || cause.contains("symbol: _Py");
            let hint = if needs_python {
                "; name Python's shared library in LD_PRELOAD"
            } else {
                ""
            };
            Error::new(format!(
                "cannot load its binary: {}{hint}",
                printable(&cause)
            ))
        })
}

/// A copy of an instance's state, which the FMU holds until it is freed.
pub struct HeldState(Pointer);

pub struct Instance {
    description: Arc<Description>,
    library: &'static Library,
    functions: BTreeMap<&'static str, unsafe extern "C" fn()>,
    pointer: Pointer,
    /// The FMU keeps pointers to these three.
    log: Arc<Log>,
    callbacks: Arc<Callbacks>,
    texts: [CString; 3],
    is_initialised: bool,
    /// The worst status since the instance was made or set back, which limits the calls that it may be given.
    status: c_int,
    _files: Unpacked,
}

// The standard lets any thread call an instance, one at a time, which `&mut` sees to.
unsafe impl Send for Instance {}
unsafe impl Send for HeldState {}

/// Calls the function `fmi2NAME` or `fmi3NAME` on an instance, and judges its status.
macro_rules! call {
    ($instance:ident, $name:expr $(, $argument:expr => $type:ty)*) => {{
        let name = $name;
        let function: unsafe extern "C" fn(Pointer $(, $type)*) -> c_int = $instance.function(name)?;
        let status = unsafe { function($instance.pointer $(, $argument)*) };
        $instance.judge(name, status)
    }};
}

impl Instance {
    pub fn new(description: Arc<Description>, files: Unpacked) -> Result<Self> {
        let resources = match description.version {
            Version::Two => uri(&files.resources()),
            Version::Three => format!("{}{MAIN_SEPARATOR}", files.resources().display()),
        };
        let log = Arc::new(Log::default());
        let environment = Arc::as_ptr(&log).cast_mut().cast();
        #[expect(
            clippy::arc_with_non_send_sync,
            reason = "unlike a box, it may be pointed into while it is moved"
        )]
        let callbacks = Arc::new(Callbacks {
            logger: log_2,
            allocate: calloc,
            free,
            step_finished: null_mut(),
            environment,
        });
        let mut instance = Self {
            library: load(&files.binary())?,
            functions: BTreeMap::new(),
            pointer: null_mut(),
            log,
            callbacks,
            texts: [
                c_text(&description.identifier)?,
                c_text(&description.token)?,
                c_text(&resources)?,
            ],
            is_initialised: false,
            status: OK,
            description,
            _files: files,
        };
        instance.renew()?;
        Ok(instance)
    }

    fn is_2(&self) -> bool {
        self.description.version == Version::Two
    }

    fn spelt(&self, in_2: &'static str, in_3: &'static str) -> &'static str {
        if self.is_2() { in_2 } else { in_3 }
    }

    /// `F` must be the function's type.
    fn function<F: Copy>(&mut self, name: &'static str) -> Result<F> {
        if self.status == FATAL {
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

    fn judge(&mut self, function: &str, status: c_int) -> Result<()> {
        let word = match status {
            OK | WARNING => return Ok(()),
            DISCARD => "Discard",
            ERROR => "Error",
            FATAL => "Fatal",
            _ => "Pending, or no status at all",
        };
        self.status = if status == FATAL { FATAL } else { ERROR };
        let version = self.description.version as u8;
        Err(self.explained(format!("fmi{version}{function} gave fmi{version}{word}")))
    }

    fn explained(&self, problem: String) -> Error {
        Error::new([vec![problem], self.take_messages()].concat().join(": "))
    }

    /// The warnings and errors that the FMU has logged since they were last taken.
    pub fn take_messages(&self) -> Vec<String> {
        std::mem::take(&mut self.log.lock())
    }

    pub fn is_initialised(&self) -> bool {
        self.is_initialised
    }

    /// Puts a new instance in the place of any old one. Few FMUs reset as soundly as they start.
    pub fn renew(&mut self) -> Result<()> {
        type In2 = unsafe extern "C" fn(
            Text,
            c_int,
            Text,
            Text,
            *const Callbacks,
            c_int,
            c_int,
        ) -> Pointer;
        type Logger = unsafe extern "C" fn(Pointer, c_int, Text, Text);
        #[rustfmt::skip]
        type In3 = unsafe extern "C" fn(
            Text, Text, Text, bool, bool, bool, bool, *const u32, usize, Pointer, Logger, Pointer,
        ) -> Pointer;
        const CO_SIMULATION: c_int = 1;
        self.end()?;
        let [name, token, resources] = self.texts.each_ref().map(|text| text.as_ptr());
        // It is unseen, with logging on, and in FMI 3 has no event mode, early return or intermediate update.
        self.pointer = if self.is_2() {
            let make: In2 = self.function("Instantiate")?;
            unsafe {
                make(
                    name,
                    CO_SIMULATION,
                    token,
                    resources,
                    Arc::as_ptr(&self.callbacks),
                    0,
                    1,
                )
            }
        } else {
            let (make, log): (In3, _) = (
                self.function("InstantiateCoSimulation")?,
                self.callbacks.environment,
            );
            unsafe {
                make(
                    name,
                    token,
                    resources,
                    false,
                    true,
                    false,
                    false,
                    null(),
                    0,
                    log,
                    log_3,
                    null_mut(),
                )
            }
        };
        if self.pointer.is_null() {
            Err(self.explained("the FMU made no instance".into()))
        } else {
            Ok(())
        }
    }

    fn end(&mut self) -> Result<()> {
        if self.pointer.is_null() {
            return Ok(());
        }
        if std::mem::take(&mut self.is_initialised) && self.status == OK {
            // Nothing more is wanted of it, so its failure does not matter.
            _ = call!(self, "Terminate");
        }
        let free: unsafe extern "C" fn(Pointer) = self.function("FreeInstance")?;
        unsafe { free(std::mem::take(&mut self.pointer)) };
        self.status = OK;
        Ok(())
    }

    /// No stop time is given, as a craft has none.
    pub fn enter_initialisation(&mut self) -> Result<()> {
        let (start, tolerance) = (self.description.start_time, self.description.tolerance);
        let (has_tolerance, tolerance) = (tolerance.is_some(), tolerance.unwrap_or(0.0));
        if !self.is_2() {
            return call!(self, "EnterInitializationMode",
                has_tolerance => bool, tolerance => f64, start => f64, false => bool, 0.0 => f64);
        }
        call!(self, "SetupExperiment",
            has_tolerance.into() => c_int, tolerance => f64, start => f64, 0 => c_int, 0.0 => f64)?;
        call!(self, "EnterInitializationMode")
    }

    pub fn exit_initialisation(&mut self) -> Result<()> {
        call!(self, "ExitInitializationMode")?;
        self.is_initialised = true;
        Ok(())
    }

    /// Steps from `time` by `step`, in seconds.
    pub fn step(&mut self, time: f64, step: f64) -> Result<()> {
        let never_goes_back = !self.description.can_go_back;
        if self.is_2() {
            return call!(self, "DoStep", time => f64, step => f64, never_goes_back.into() => c_int);
        }
        let (mut has_event, mut has_ended, mut is_early, mut reached) = (0, 0, 0, time);
        call!(self, "DoStep", time => f64, step => f64, never_goes_back => bool, &mut has_event => *mut u8,
            &mut has_ended => *mut u8, &mut is_early => *mut u8, &mut reached => *mut f64)?;
        if has_ended != 0 {
            Err(self.explained("the FMU asked to end the simulation".into()))
        } else {
            Ok(())
        }
    }

    /// The type as the binary holds it, with the functions that get and set it.
    fn accessors(&self, scalar: Scalar) -> (Scalar, [&'static str; 2]) {
        let names = match scalar {
            Scalar::Text => ["GetString", "SetString"],
            Scalar::Boolean if self.is_2() => {
                return (Scalar::Signed { bits: 32 }, ["GetBoolean", "SetBoolean"]);
            }
            Scalar::Boolean => return (Scalar::Unsigned { bits: 8 }, ["GetBoolean", "SetBoolean"]),
            Scalar::Float { .. } if self.is_2() => ["GetReal", "SetReal"],
            _ if self.is_2() => ["GetInteger", "SetInteger"],
            Scalar::Float { bits: 32 } => ["GetFloat32", "SetFloat32"],
            Scalar::Float { .. } => ["GetFloat64", "SetFloat64"],
            Scalar::Signed { bits: 8 } => ["GetInt8", "SetInt8"],
            Scalar::Signed { bits: 16 } => ["GetInt16", "SetInt16"],
            Scalar::Signed { bits: 32 } => ["GetInt32", "SetInt32"],
            Scalar::Signed { .. } => ["GetInt64", "SetInt64"],
            Scalar::Unsigned { bits: 8 } => ["GetUInt8", "SetUInt8"],
            Scalar::Unsigned { bits: 16 } => ["GetUInt16", "SetUInt16"],
            Scalar::Unsigned { bits: 32 } => ["GetUInt32", "SetUInt32"],
            Scalar::Unsigned { .. } => ["GetUInt64", "SetUInt64"],
        };
        (scalar, names)
    }

    /// Getters and setters have one signature, in which `items` has room for all of the quantity's.
    fn transfer(
        &mut self,
        function: &'static str,
        quantity: &Quantity,
        items: &mut [u64],
    ) -> Result<()> {
        let (reference, count, items) = (&quantity.reference, items.len(), items.as_mut_ptr());
        if self.is_2() {
            call!(self, function, reference => *const u32, 1 => usize, items => *mut u64)
        } else {
            call!(self, function, reference => *const u32, 1 => usize, items => *mut u64, count => usize)
        }
    }

    pub fn get(&mut self, quantity: &Quantity) -> Result<Vec<Value>> {
        fn read<T: Pod, V: Into<Value>>(buffer: &[u64], value: impl Fn(T) -> V) -> Vec<Value> {
            cast_slice(buffer)[..buffer.len()]
                .iter()
                .map(|&item| value(item).into())
                .collect()
        }
        let (held_as, [getter, _]) = self.accessors(quantity.scalar);
        let buffer = &mut vec![0; quantity.count()];
        self.transfer(getter, quantity, buffer)?;
        let values = match held_as {
            Scalar::Float { bits: 32 } => read::<f32, f64>(buffer, f64::from),
            Scalar::Float { .. } => read::<f64, f64>(buffer, f64::from),
            Scalar::Signed { bits: 8 } => read::<i8, i64>(buffer, i64::from),
            Scalar::Signed { bits: 16 } => read::<i16, i64>(buffer, i64::from),
            Scalar::Signed { bits: 32 } => read::<i32, i64>(buffer, i64::from),
            Scalar::Unsigned { bits: 8 } => read::<u8, i64>(buffer, i64::from),
            Scalar::Unsigned { bits: 16 } => read::<u16, i64>(buffer, i64::from),
            Scalar::Unsigned { bits: 32 } => read::<u32, i64>(buffer, i64::from),
            Scalar::Text => read(buffer, |address: usize| {
                Value::Text(unsafe { text_at(address as Text) }.into())
            }),
            _ => read::<i64, i64>(buffer, i64::from),
        };
        let as_flag = |value: &Value| Value::from(value.integer() != 0);
        Ok(if quantity.scalar == Scalar::Boolean {
            values.iter().map(as_flag).collect()
        } else {
            values
        })
    }

    pub fn set(&mut self, quantity: &Quantity, values: &[Value]) -> Result<()> {
        fn write<T: Pod>(buffer: &mut [u64], items: impl Iterator<Item = T>) {
            cast_slice_mut(buffer)
                .iter_mut()
                .zip(items)
                .for_each(|(place, item)| *place = item);
        }
        let (held_as, [_, setter]) = self.accessors(quantity.scalar);
        let (buffer, mut texts) = (&mut vec![0; quantity.count()], Vec::new());
        let (reals, integers) = (
            values.iter().map(Value::real),
            values.iter().map(Value::integer),
        );
        match held_as {
            Scalar::Float { bits: 32 } => write(buffer, reals.map(|real| real as f32)),
            Scalar::Float { .. } => write(buffer, reals),
            Scalar::Signed { bits: 8 } | Scalar::Unsigned { bits: 8 } => {
                write(buffer, integers.map(|it| it as u8))
            }
            Scalar::Signed { bits: 16 } | Scalar::Unsigned { bits: 16 } => {
                write(buffer, integers.map(|it| it as u16))
            }
            Scalar::Signed { bits: 32 } | Scalar::Unsigned { bits: 32 } => {
                write(buffer, integers.map(|it| it as u32))
            }
            Scalar::Text => {
                values.iter().try_for_each(|value| {
                    c_text(&value.to_string()).map(|text| texts.push(text))
                })?;
                write(buffer, texts.iter().map(|text| text.as_ptr() as usize));
            }
            _ => write(buffer, integers),
        }
        self.transfer(setter, quantity, buffer)
    }

    pub fn hold_state(&mut self) -> Result<HeldState> {
        let mut state = null_mut();
        call!(self, self.spelt("GetFMUstate", "GetFMUState"), &mut state => *mut Pointer)?;
        Ok(HeldState(state))
    }

    pub fn return_to(&mut self, state: &HeldState) -> Result<()> {
        call!(self, self.spelt("SetFMUstate", "SetFMUState"), state.0 => Pointer)?;
        self.status = OK;
        Ok(())
    }

    pub fn free_state(&mut self, mut state: HeldState) -> Result<()> {
        call!(self, self.spelt("FreeFMUstate", "FreeFMUState"), &mut state.0 => *mut Pointer)
    }

    pub fn serialise(&mut self, state: &HeldState) -> Result<Vec<u8>> {
        let mut size = 0;
        call!(self, self.spelt("SerializedFMUstateSize", "SerializedFMUStateSize"),
            state.0 => Pointer, &mut size => *mut usize)?;
        if size > MAX_STATE_SIZE {
            refuse!(
                "the FMU's state is larger than the limit of {} MiB",
                MAX_STATE_SIZE >> 20
            );
        }
        let mut bytes = vec![0; size];
        call!(self, self.spelt("SerializeFMUstate", "SerializeFMUState"),
            state.0 => Pointer, bytes.as_mut_ptr() => *mut u8, size => usize)?;
        Ok(bytes)
    }

    pub fn deserialise(&mut self, bytes: &[u8]) -> Result<HeldState> {
        let mut state = null_mut();
        call!(self, self.spelt("DeSerializeFMUstate", "DeserializeFMUState"),
            bytes.as_ptr() => *const u8, bytes.len() => usize, &mut state => *mut Pointer)?;
        Ok(HeldState(state))
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if self.end().is_err() {
            // The instance lives on, and may yet log.
            std::mem::forget((self.log.clone(), self.callbacks.clone()));
        }
    }
}
