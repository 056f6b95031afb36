//! Ephemerides in the key-value form of the CCSDS Orbit Ephemeris Message (OEM, 502.0-B).
//!
//! A file has one or more *segments*. Each lists the *state* of a body, which is its position and
//! velocity, at many instants, and says how to interpolate between them.

mod read;
mod segment;

use self::segment::Segment;

/// A position in m and then a velocity in m/s, each as x, y and z.
pub type State = [f64; 6];

/// The path of one body, as an OEM file gives it.
pub struct Ephemeris {
    segments: Vec<Segment>,
    /// The body from which positions are measured: the file's `CENTER_NAME`, in upper case.
    pub centre: String,
}

impl Ephemeris {
    /// The state at `time`, which is in nanoseconds from the epoch given to [`Ephemeris::read`].
    ///
    /// It is `None` outside every segment. If two segments cover `time`, the one that comes later
    /// in the file is used.
    pub fn state(&self, time: i64) -> Option<State> {
        let segment = self.segments.iter().rfind(|segment| segment.covers(time))?;
        Some(segment.interpolate(time))
    }
}
