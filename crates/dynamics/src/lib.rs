//! The continuous dynamics of a spacecraft: integrators, trees of rigid bodies, orbits and
//! sunlight.
//!
//! This crate is plain mathematics, and knows nothing of elements or ports. Quantities are in SI
//! units and angles in radians. Every transcendental function comes from `libm`, so that results
//! have the same bits on every host.
//!
//! A model, such as a [`multibody::Multibody`] or an [`orbit::Gravity`], is a [`System`] of
//! differential equations. An [`integrator::Integrator`] holds that system's state and advances it
//! through simulated time.
#![warn(missing_docs)]

pub mod attitude;
pub mod environment;
pub mod integrator;
pub mod multibody;
pub mod orbit;

pub use self::integrator::System;
