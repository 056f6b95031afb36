//! Simple spacecraft devices, such as a camera and a tape recorder, that a command sequence
//! operates.
//!
//! All but `readout`, which only reports a position, take commands of six bytes each and show a
//! status word, as [`decoder`] describes. Unlike the sensors and actuators in `units`, they need no
//! model of the dynamics.

mod camera;
mod decoder;
mod platform;
mod power;
mod readout;
mod recorder;

use flatsat_kernel::Kind;

pub fn kinds() -> [Kind; 5] {
    [
        camera::kind(),
        platform::kind(),
        power::kind(),
        readout::kind(),
        recorder::kind(),
    ]
}
