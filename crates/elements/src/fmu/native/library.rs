//! Loads an FMU's shared library, and names its folder of resources as FMI 2 requires.
//!
//! An FMU (Functional Mock-up Unit) is a model that another tool has exported as a shared library,
//! by the FMI standard.

use std::error::Error as _;
use std::path::{MAIN_SEPARATOR, Path};

use flatsat_base::{Error, Result};
use flatsat_formats::text::printable;
use libloading::Library;

/// Loads the library for the rest of the process. Unloading it would be unsafe: it may leave
/// threads behind, or have started an interpreter that other FMUs now use.
pub fn load(path: &Path) -> Result<&'static Library> {
    match open(path) {
        Ok(library) => Ok(Box::leak(Box::new(library))),
        Err(error) => Err(explain_failure(&error, path)),
    }
}

/// Binds every symbol at once, so that a missing one is an error here, and does not end the process
/// when it is first called.
#[cfg(unix)]
fn open(path: &Path) -> Result<Library, libloading::Error> {
    use libloading::os::unix;
    let library = unsafe { unix::Library::open(Some(path), unix::RTLD_NOW) }?;
    Ok(library.into())
}

#[cfg(not(unix))]
fn open(path: &Path) -> Result<Library, libloading::Error> {
    unsafe { Library::new(path) }
}

fn explain_failure(error: &libloading::Error, path: &Path) -> Error {
    let cause = match error.source() {
        Some(system_error) => system_error.to_string(),
        None => error.to_string(),
    };
    // The path is that of a temporary folder, and would mean nothing to the user.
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
}

/// The `file` URI of an absolute path, by RFC 3986.
pub fn file_uri(path: &Path) -> String {
    let path = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let mut uri = String::from("file:///");
    for byte in path.trim_start_matches('/').bytes() {
        if byte.is_ascii_alphanumeric() || b"/:-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    uri
}
