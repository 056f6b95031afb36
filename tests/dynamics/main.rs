//! Tests of the dynamics, the sensors and actuators, and their failures.
//!
//! Each test runs a Rhai script in the `flatsat` program, and holds the results to a closed form or
//! a conserved quantity. The scripts' own assertions are in `prelude.rhai`.

mod conservation;
mod continuous;
mod ephemeris;
mod failures;
mod joints;
mod orbits;
mod propulsion;
mod signals;
mod summit_bypass;
mod support;
mod switching;
mod units;
mod urdf;

#[path = "../common/folder.rs"]
mod folder;
