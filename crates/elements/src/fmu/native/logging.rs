//! The functions through which an FMU logs. They keep its warnings and errors until the instance
//! takes them, and drop the messages whose status is OK.
//!
//! An FMU (Functional Mock-up Unit) is a model that another tool has exported as a shared library,
//! by the FMI standard.

use flatsat_formats::text::printable;
use parking_lot::Mutex;

use super::abi::{CText, OK, Pointer, Status, read_c_text};

/// The most messages that are kept. Older ones are dropped.
const MAX_MESSAGES: usize = 8;
/// The number of characters to which a message is cut.
const MAX_MESSAGE_LENGTH: usize = 1_000;

/// The messages that are yet to be taken. It has a lock because an FMU may log from its own
/// threads.
pub type MessageLog = Mutex<Vec<String>>;

/// FMI 2's logger takes a `printf` format with variadic arguments, and stable Rust cannot define
/// such a function. So only the format `%s` is filled in, and only on hosts that pass a variadic
/// argument in the same way as a named one. Any other format is shown as it is.
///
/// # Safety
/// As for [`fmi3_logger`].
pub unsafe extern "C" fn fmi2_logger(
    environment: Pointer,
    _instance_name: CText,
    status: Status,
    category: CText,
    format: CText,
    first_argument: CText,
) {
    let can_read_argument = cfg!(not(all(target_vendor = "apple", target_arch = "aarch64")));
    let is_lone_string = unsafe { read_c_text(format) } == "%s";
    let message = if can_read_argument && is_lone_string {
        first_argument
    } else {
        format
    };
    unsafe { fmi3_logger(environment, status, category, message) }
}

/// # Safety
/// `environment` must be null or point to a [`MessageLog`], and `message` must be null or a C
/// string.
pub unsafe extern "C" fn fmi3_logger(
    environment: Pointer,
    status: Status,
    _category: CText,
    message: CText,
) {
    if status == OK {
        return;
    }
    let Some(log) = (unsafe { environment.cast::<MessageLog>().as_ref() }) else {
        return;
    };
    let message = unsafe { read_c_text(message) };
    let shortened: String = message.trim().chars().take(MAX_MESSAGE_LENGTH).collect();
    let mut messages = log.lock();
    if messages.len() == MAX_MESSAGES {
        messages.remove(0);
    }
    messages.push(printable(&shortened));
}
