//! How the editor writes lines, columns and paths, as it has said in its request `initialize`.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::requests::InitializeArguments;

/// The characters that are escaped in the path of a URI: all but the separator, and those that
/// RFC 3986 calls unreserved (2.3).
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// The editor's conventions. Flatsat itself counts lines from 1, and uses the host's paths.
#[derive(Clone, Copy)]
pub struct Conventions {
    first_line: usize,
    pub first_column: usize,
    /// Whether the editor names files by `file:` URIs (RFC 8089).
    uses_uris: bool,
}

impl From<InitializeArguments> for Conventions {
    fn from(arguments: InitializeArguments) -> Self {
        Self {
            first_line: arguments.lines_start_at1.unwrap_or(true).into(),
            first_column: arguments.columns_start_at1.unwrap_or(true).into(),
            uses_uris: arguments.path_format.as_deref() == Some("uri"),
        }
    }
}

impl Default for Conventions {
    fn default() -> Self {
        InitializeArguments::default().into()
    }
}

impl Conventions {
    pub fn line_to_editor(self, line: usize) -> usize {
        line - 1 + self.first_line
    }

    pub fn line_from_editor(self, line: usize) -> usize {
        line.saturating_add(1 - self.first_line)
    }

    /// The editor's name for the file at an absolute path.
    pub fn path_to_editor(self, path: &Path) -> String {
        let text = path.display().to_string();
        if !self.uses_uris {
            return text;
        }
        // On Windows a canonical path begins with `\\?\`, and has no slash before its drive.
        let text = text
            .trim_start_matches(r"\\?\")
            .replace(MAIN_SEPARATOR, "/");
        let from_root = utf8_percent_encode(text.trim_start_matches('/'), ESCAPED);
        format!("file:///{from_root}")
    }

    /// The file that the editor has named. Text that is no `file:` URI is a path in any editor, as
    /// users write those in launch configurations.
    pub fn path_from_editor(self, name: &str) -> PathBuf {
        let rest = match name.strip_prefix("file:") {
            Some(rest) if self.uses_uris => rest,
            _ => return name.into(),
        };
        // The host may be left out, empty or `localhost` (RFC 8089, 2).
        let escaped = match rest.strip_prefix("//") {
            Some(with_host) => with_host.trim_start_matches("localhost"),
            None => rest,
        };
        let path = percent_decode_str(escaped).decode_utf8_lossy();
        if cfg!(windows) {
            return path.trim_start_matches('/').into();
        }
        path.into_owned().into()
    }
}
