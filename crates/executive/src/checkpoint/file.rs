//! The file of a checkpoint, which is a saved craft. It is an envelope with the format, its version
//! and a checksum, around the contents. Both the envelope and the contents are CBOR.

use std::path::Path;

use ciborium::de::Error as CborError;
use flatsat_base::files::{self, guard, guard::Content};
use flatsat_base::{Error, Result, refuse};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use sha2::{Digest, Sha256};

const FORMAT_NAME: &str = "flatsat checkpoint";

/// Raised with each change that an older reader would get wrong. A file of each version stays in
/// `tests/data/checkpoints`.
const VERSION: u64 = 1;

/// How deep the CBOR may be nested. A rule's condition may be a tree of up to 1,000 nested parts,
/// and each part takes two levels.
const MAX_DEPTH: usize = 4_096;

/// How many bytes are read from the start of a file to see whether it is a checkpoint.
const BYTES_TO_RECOGNISE: u64 = 64;

/// A shorter file is not taken for a checkpoint by its contents, as it could match by chance.
const MIN_BYTES_TO_RECOGNISE: usize = 9;

/// The SHA-256 of the contents.
pub type Checksum = [u8; 32];

/// The fields with which the envelope begins in every version.
#[derive(Deserialize)]
struct Heading {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Envelope {
    format: String,
    version: u64,
    sha256: ByteBuf,
    contents: ByteBuf,
}

/// Whether a file is meant as a checkpoint, by its name or by its first bytes.
pub fn is_checkpoint(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    if extension.eq_ignore_ascii_case("ckpt") {
        return true;
    }
    let first_bytes = files::first_bytes(path, BYTES_TO_RECOGNISE);
    first_bytes.len() >= MIN_BYTES_TO_RECOGNISE && begins_as_checkpoint(&first_bytes)
}

/// Reserves a path for checkpoints. It fails if another kind of file is there, so that a mistyped
/// name cannot destroy that file.
pub fn check_destination(path: &Path) -> Result<()> {
    guard::claim_working_file(path, Content::Checkpoint)?;
    let is_empty = files::first_bytes(path, BYTES_TO_RECOGNISE).is_empty();
    if !is_empty && !is_checkpoint(path) {
        let path = path.display();
        refuse!("{path} is not a checkpoint, and will not be overwritten");
    }
    Ok(())
}

/// Puts `contents` in an envelope. Gives the bytes of the file, and the checksum of the contents.
pub fn seal(contents: &impl Serialize) -> Result<(Vec<u8>, Checksum)> {
    let contents = encode(contents)?;
    // Contents that are too large even without their envelope are not worth hashing.
    check_size(&contents)?;
    let checksum: Checksum = Sha256::digest(&contents).into();
    let bytes = encode(&Envelope {
        format: FORMAT_NAME.into(),
        version: VERSION,
        sha256: checksum.to_vec().into(),
        contents: contents.into(),
    })?;
    check_size(&bytes)?;
    Ok((bytes, checksum))
}

/// Refuses a checkpoint that would be too large to be read again.
fn check_size(bytes: &[u8]) -> Result<()> {
    const MEBIBYTE: u64 = 1 << 20;
    let size = bytes.len() as u64;
    if size > files::MAX_FILE_SIZE {
        refuse!(
            "the craft's state, with all the memory that it has filled, takes {} MiB, and a \
             checkpoint can hold at most {} MiB",
            size.div_ceil(MEBIBYTE),
            files::MAX_FILE_SIZE / MEBIBYTE
        );
    }
    Ok(())
}

/// Checks a file's envelope, and gives its contents with their checksum.
pub(super) fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, Checksum)> {
    check_heading(bytes)?;
    let mut unread = bytes;
    let envelope: Envelope = ciborium::from_reader(&mut unread).map_err(damaged)?;
    let checksum: Checksum = Sha256::digest(&envelope.contents).into();
    if **envelope.sha256 != checksum || !unread.is_empty() {
        refuse!("it has been altered: its checksum is wrong");
    }
    match ciborium::de::from_reader_with_recursion_limit(&**envelope.contents, MAX_DEPTH) {
        Ok(contents) => Ok((contents, checksum)),
        Err(cause) => refuse!("its contents do not fit its version: {cause}"),
    }
}

fn check_heading(bytes: &[u8]) -> Result<()> {
    if bytes.is_empty() {
        refuse!("it is empty");
    }
    if !begins_as_checkpoint(bytes) {
        refuse!("it is not a Flatsat checkpoint");
    }
    let Heading { format, version } = ciborium::from_reader(bytes).map_err(damaged)?;
    if format != FORMAT_NAME || version == 0 {
        refuse!("it is not a Flatsat checkpoint");
    }
    if version > VERSION {
        refuse!(
            "it has format version {version}, and this Flatsat reads up to {VERSION}: use a newer \
             one"
        );
    }
    Ok(())
}

fn damaged(cause: CborError<std::io::Error>) -> Error {
    match cause {
        CborError::Io(_) => Error::new("it has been cut short"),
        _ => Error::new("it has been altered: its fields are not a checkpoint's"),
    }
}

/// Whether bytes begin as a checkpoint does, or as one that was cut short would.
fn begins_as_checkpoint(bytes: &[u8]) -> bool {
    // The envelope is a CBOR map that begins with this key and this value. A list of those two is
    // encoded in the same bytes, except for the first byte, which says "list" or "map" and gives
    // the length. So that byte is skipped.
    let expected = encode(&("format", FORMAT_NAME)).unwrap_or_default();
    let mut pairs = bytes.iter().zip(&expected).skip(1);
    pairs.all(|(byte, expected)| byte == expected)
}

fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).map_err(|cause| Error::new(cause.to_string()))?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_large_a_state_is_refused_with_its_size_and_the_limit() {
        let filled_memory = ByteBuf::from(vec![0; files::MAX_FILE_SIZE as usize]);
        let message = seal(&filled_memory).unwrap_err().to_string();
        assert!(message.contains("takes 257 MiB"), "{message}");
        assert!(message.contains("at most 256 MiB"), "{message}");
    }
}
