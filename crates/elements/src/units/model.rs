//! The physical model of a sensor or an actuator, apart from the power, reset, registers and bus
//! terminal that every unit has.
//!
//! A *unit* is a sensor or an actuator. Software reads its *readings* (status and measurements) and
//! writes its *orders* (commands), which are both 16-bit registers.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use flatsat_base::time::{NEVER, Nanos};
use flatsat_kernel::{Context, Message, PortId};
use glam::DVec3;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::element::{FIRST_MODEL_FAILURE, FIRST_MODEL_PORT};
use super::registers::{Orders, Readings};

/// What one kind of unit does.
///
/// Every change has three steps: [`Model::advance_to`], then the call that makes the change, such
/// as [`Model::execute_order`], and then [`Model::update_outputs`].
#[expect(unused_variables, reason = "the defaults ignore their arguments")]
pub trait Model: Clone + Send + Serialize + DeserializeOwned + 'static {
    /// Brings whatever changes with time, such as a temperature, up to `now`.
    fn advance_to(&mut self, now: Nanos) {}

    /// The element has been created or switched on, so time passes for the model from `now` on.
    fn start(&mut self, now: Nanos) {}

    /// The element has been switched off, so no time passes for the model until it starts again.
    /// That is not the same as a loss of power, after which a heater goes on cooling.
    fn stop(&mut self) {}

    /// The unit has been reset, or its power has come or gone.
    fn reset(&mut self) {}

    /// A message has come to one of the model's own ports.
    fn receive(&mut self, port: PortId, message: &Message, cx: &mut ModelContext) {}

    /// Software has written `orders[register]`.
    fn execute_order(&mut self, register: usize, orders: &Orders, cx: &mut ModelContext) {}

    /// Drives the outputs, and returns the instant at which they will next change by themselves.
    fn update_outputs(&mut self, cx: &mut ModelContext) -> Nanos {
        NEVER
    }

    /// The reason why the run cannot go on, if one has just arisen.
    fn take_fault(&mut self) -> Option<String> {
        None
    }

    /// Fills in the readings, which are all zero but for the status bit that shows power.
    fn measure(&mut self, readings: &mut Readings, cx: &mut ModelContext);
}

/// What a model can reach during a call. It numbers the model's own ports and failure modes from 0.
pub struct ModelContext<'a, 'b> {
    pub(super) element: &'a mut Context<'b>,
    pub is_powered: bool,
    /// The option `noise`: the standard deviation of the unit's errors.
    pub(super) noise_deviation: f64,
    /// The element's ports that have lost a splice.
    pub(super) cut_ports: &'a BTreeSet<PortId>,
}

impl ModelContext<'_, '_> {
    pub fn now(&self) -> Nanos {
        self.element.now()
    }

    pub fn has_failed(&self, mode: usize) -> bool {
        self.element.has_failed(FIRST_MODEL_FAILURE + mode)
    }

    /// Whether a port has a splice, or has had one while the unit was running.
    pub fn has_been_spliced(&self, port: PortId) -> bool {
        let port = FIRST_MODEL_PORT + port;
        self.element.is_spliced(port) || self.cut_ports.contains(&port)
    }

    pub fn drive(&mut self, port: PortId, value: Message) {
        self.element.drive(FIRST_MODEL_PORT + port, value);
    }

    pub fn send(&mut self, port: PortId, message: Message) {
        self.element.send(FIRST_MODEL_PORT + port, message);
    }

    /// A random number above 0 and below 1.
    pub fn uniform(&mut self) -> f64 {
        const MANTISSA_BITS: u32 = 52;
        let random_bits = self.element.random() >> (u64::BITS - MANTISSA_BITS);
        open_unit_interval(random_bits, MANTISSA_BITS)
    }

    /// A random error with the standard deviation of the option `noise`.
    pub fn noise(&mut self) -> f64 {
        if self.noise_deviation == 0.0 {
            return 0.0;
        }
        let [deviate, _] = self.standard_normal_pair();
        self.noise_deviation * deviate
    }

    /// Three independent errors with the standard deviation of the option `noise`.
    pub fn noise_vector(&mut self) -> DVec3 {
        self.normal_vector(self.noise_deviation)
    }

    /// Three independent normal deviates. A standard deviation of zero draws no random numbers.
    pub fn normal_vector(&mut self, standard_deviation: f64) -> DVec3 {
        if standard_deviation == 0.0 {
            return DVec3::ZERO;
        }
        let [x, y] = self.standard_normal_pair();
        let [z, _] = self.standard_normal_pair();
        DVec3::new(x, y, z) * standard_deviation
    }

    /// Two standard normal deviates from one random draw, by the Box-Muller transform.
    fn standard_normal_pair(&mut self) -> [f64; 2] {
        let random_bits = self.element.random();
        let for_radius = open_unit_interval(random_bits >> 32, 32);
        let for_angle = open_unit_interval(random_bits & 0xFFFF_FFFF, 32);
        let radius = libm::sqrt(-2.0 * libm::log(for_radius));
        let (sine, cosine) = libm::sincos(TAU * for_angle);
        [radius * cosine, radius * sine]
    }
}

/// Maps a number of `width` bits evenly to between 0 and 1. It never gives either end, so the
/// result's logarithm is finite.
fn open_unit_interval(number: u64, width: u32) -> f64 {
    (number as f64 + 0.5) / (1u64 << width) as f64
}
