//! Attitudes and directions.
//!
//! An attitude is a unit quaternion that rotates vectors from a body's frame to the inertial frame.
//! Signals and state vectors hold it as `[w, x, y, z]`, with the scalar part first.

use glam::{DQuat, DVec3};

/// Reads an attitude from the first four numbers of `wxyz`, and gives it a length of 1.
///
/// A signal (a value that one part of the craft passes to another) is all zeros until it is first
/// set, which stands for no rotation.
#[inline]
pub fn attitude_from_wxyz(wxyz: &[f64]) -> DQuat {
    match *wxyz {
        [w, x, y, z, ..] if [w, x, y, z] != [0.0; 4] => DQuat::from_xyzw(x, y, z, w).normalize(),
        _ => DQuat::IDENTITY,
    }
}

/// The components of a quaternion, with the scalar part first.
#[inline]
pub fn to_wxyz(quaternion: DQuat) -> [f64; 4] {
    [quaternion.w, quaternion.x, quaternion.y, quaternion.z]
}

/// Expresses a vector of the inertial frame in the frame of a body that has the attitude `wxyz`.
#[inline]
pub fn in_body_frame(wxyz: &[f64; 4], inertial_vector: [f64; 3]) -> DVec3 {
    attitude_from_wxyz(wxyz).conjugate() * DVec3::from(inertial_vector)
}

/// The angle between two directions, in rad. Unlike the arc cosine of their dot product, this keeps
/// its precision near 0 and 180 degrees.
#[inline]
pub fn angle_between(first: DVec3, second: DVec3) -> f64 {
    libm::atan2(first.cross(second).length(), first.dot(second))
}

#[cfg(test)]
mod tests {
    /// `glam` uses the host's sine and cosine unless its feature `libm` is on. Common hosts round a
    /// few per cent of these angles differently from `libm`, so the same run would give different
    /// results on different hosts.
    #[test]
    fn rotations_have_the_bits_of_libm() {
        for milliradians in 0..10_000 {
            let angle = f64::from(milliradians) * 0.001;
            let turned_x = glam::DMat3::from_rotation_z(angle).x_axis;
            assert_eq!((turned_x.y, turned_x.x), libm::sincos(angle));
        }
    }
}
