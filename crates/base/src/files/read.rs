//! Reads a user's file or a built-in one, as bytes, as text or as a checksum.
//!
//! *The command* is the `flatsat` command that is running. Its inputs are reported to the
//! [`guard`], which keeps it from overwriting them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::{BUILT_IN, built_in, guard};
use crate::{Error, Result, refuse};

const MEBIBYTE: u64 = 1 << 20;

/// The size of the largest file that is read whole, in bytes.
pub const MAX_FILE_SIZE: u64 = 256 * MEBIBYTE;

/// Reads an input of the command, which no output of the command may then replace.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    guard::note_input(path)?;
    read_working_file(path)
}

/// Reads an input of the command as text, as [`decode_text`] understands it.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode_text(&read_bytes(path)?))
}

/// Reads a file in which the command keeps its own records, and which it may therefore replace.
pub fn read_working_file(path: &Path) -> Result<Vec<u8>> {
    if let Ok(built_in_path) = path.strip_prefix(BUILT_IN) {
        let Some(bytes) = built_in::contents(built_in_path) else {
            refuse!("there is no file {}", path.display())
        };
        return Ok(bytes.to_vec());
    }
    // One byte more than the limit is enough to tell that a file, or an endless pipe, passes it.
    let bytes = read_at_most(path, MAX_FILE_SIZE + 1).map_err(|cause| cannot_read(path, &cause))?;
    if bytes.len() as u64 > MAX_FILE_SIZE {
        refuse!(
            "{} is larger than the limit of {} MiB",
            path.display(),
            MAX_FILE_SIZE / MEBIBYTE
        );
    }
    Ok(bytes)
}

/// Up to `length` bytes from the start of an ordinary file, by which to tell what kind of file it
/// is.
///
/// Anything else gives no bytes, so that nothing is taken out of a pipe.
pub fn first_bytes(path: &Path, length: u64) -> Vec<u8> {
    if !path.is_file() {
        return Vec::new();
    }
    read_at_most(path, length).unwrap_or_default()
}

fn read_at_most(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The error for a file that the operating system would not let be read.
pub fn cannot_read(path: &Path, cause: &io::Error) -> Error {
    Error::new(format!("cannot read {}: {cause}", path.display()))
}

/// Decodes bytes as UTF-8, or as UTF-16 if a byte-order mark says so. The mark is dropped, and
/// bytes that are no character become U+FFFD.
pub fn decode_text(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text.into_owned()
}

/// The SHA-256 of an input of the command, in hexadecimal. The file may have any size.
pub fn sha256(path: &Path) -> Result<String> {
    if path.starts_with(BUILT_IN) {
        return Ok(sha256_of(&read_bytes(path)?));
    }
    guard::note_input(path)?;
    sha256_in_pieces(path).map_err(|cause| cannot_read(path, &cause))
}

fn sha256_in_pieces(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    let mut reader = BufReader::new(File::open(path)?);
    loop {
        let piece = reader.fill_buf()?;
        if piece.is_empty() {
            return Ok(hexadecimal(&hasher.finalize()));
        }
        hasher.update(piece);
        let length = piece.len();
        reader.consume(length);
    }
}

/// The SHA-256 of bytes in memory, in hexadecimal.
pub fn sha256_of(bytes: &[u8]) -> String {
    hexadecimal(&Sha256::digest(bytes))
}

/// Writes each byte as two lower-case hexadecimal digits.
pub fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
