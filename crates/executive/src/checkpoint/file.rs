//! A checkpoint's file: a CBOR map of its format, version and checksum, around the CBOR of its contents.

use std::path::Path;

use ciborium::de::Error as CborError;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use sha2::{Digest, Sha256};

use flatsat_base::files::guard::{self, Content};
use flatsat_base::refuse;
use flatsat_base::{Error, Result, files};

const FORMAT: &str = "flatsat checkpoint";

/// Raised with each change that an older reader would get wrong. A file of each stays in `tests/data/checkpoints`.
const VERSION: u64 = 1;

/// Levels of CBOR; a condition of 1,000 parts takes two for each.
const MAX_DEPTH: usize = 4_096;

pub type Checksum = [u8; 32];

/// Every version begins with these two fields.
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

fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).map_err(|cause| Error::new(cause.to_string()))?;
    Ok(bytes)
}

/// Whether a file begins as a checkpoint does, or as one that was cut short would.
fn begins_as_one(bytes: &[u8]) -> bool {
    let opening = encode(&("format", FORMAT)).unwrap_or_default();
    bytes
        .iter()
        .zip(opening)
        .skip(1)
        .all(|(byte, expected)| *byte == expected)
}

/// The first bytes of an ordinary file.
fn opening_of(path: &Path) -> Vec<u8> {
    files::opening(path, 64)
}

/// Whether a file is meant as a checkpoint, by its name or its first bytes.
pub fn is_checkpoint(path: &Path) -> bool {
    let opening = opening_of(path);
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("ckpt"))
        || opening.len() > 8 && begins_as_one(&opening)
}

/// Claims a file for checkpoints. Refuses to let one replace a file that is something else, as a slip in a name would make it.
pub fn check_destination(path: &Path) -> Result<()> {
    guard::claim_working_file(path, Content::Checkpoint)?;
    if !is_checkpoint(path) && !opening_of(path).is_empty() {
        refuse!(
            "{} is not a checkpoint, and will not be overwritten",
            path.display()
        );
    }
    Ok(())
}

pub fn seal(contents: &impl Serialize) -> Result<(Vec<u8>, Checksum)> {
    let contents = encode(contents)?;
    let checksum: Checksum = Sha256::digest(&contents).into();
    let sha256 = checksum.to_vec().into();
    let bytes = encode(&Envelope {
        format: FORMAT.into(),
        version: VERSION,
        sha256,
        contents: contents.into(),
    })?;
    if bytes.len() as u64 > files::MAX_FILE_SIZE {
        refuse!(
            "it would be past the limit of {} MiB",
            files::MAX_FILE_SIZE >> 20
        );
    }
    Ok((bytes, checksum))
}

pub fn read<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<(T, Checksum)> {
    let damaged = |cause: CborError<std::io::Error>| match cause {
        CborError::Io(_) => Error::new("it has been cut short"),
        _ => Error::new("it has been altered: its fields are not a checkpoint's"),
    };
    if bytes.is_empty() {
        refuse!("it is empty");
    }
    if !begins_as_one(bytes) {
        refuse!("it is not a Flatsat checkpoint");
    }
    let Heading { format, version } = ciborium::from_reader(bytes).map_err(damaged)?;
    if format != FORMAT || version == 0 {
        refuse!("it is not a Flatsat checkpoint");
    }
    if version > VERSION {
        refuse!(
            "it has format version {version}, and this Flatsat reads up to {VERSION}: use a newer one"
        );
    }
    let Envelope {
        sha256, contents, ..
    } = ciborium::from_reader(&mut bytes).map_err(damaged)?;
    let checksum: Checksum = Sha256::digest(&contents).into();
    if **sha256 != checksum || !bytes.is_empty() {
        refuse!("it has been altered: its checksum is wrong");
    }
    let contents = ciborium::de::from_reader_with_recursion_limit(&**contents, MAX_DEPTH);
    Ok((
        contents
            .map_err(|cause| Error::new(format!("its contents do not fit its version: {cause}")))?,
        checksum,
    ))
}
