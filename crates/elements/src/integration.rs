//! What the elements that integrate differential equations have in common: the options that choose
//! their integrator, and the way in which they report its failure.

use flatsat_base::Result;
use flatsat_dynamics::integrator::Integrator;
use flatsat_kernel::{Context, Kind, Options, Policy};

/// Adds to `kind` the options that [`integrator_from_options`] reads.
pub fn with_integrator_options(kind: Kind, default_step: &str) -> Kind {
    kind.option(
        "step",
        default_step,
        "The time between outputs, which is also the integrator's longest step",
    )
    .option(
        "integrator",
        "rk4",
        "The method of integration: rk4, or the adaptive dormand_prince",
    )
    .option(
        "tolerance",
        1e-10,
        "The error that dormand_prince allows in a step, as both an absolute and a relative limit",
    )
}

/// Makes the integrator that the options ask for, with `state` as its first state.
pub fn integrator_from_options(options: &Options, state: Vec<f64>) -> Result<Integrator> {
    let step = options.period("step")?;
    let method_name: String = options.get("integrator")?;
    Integrator::new(state, step, &method_name, options.get("tolerance")?)
}

/// Fails the run if the integration has just failed. Returns whether the state can still be used.
#[inline]
pub fn check_integration(integrator: &mut Integrator, cx: &mut Context) -> bool {
    let Some(fault) = integrator.take_fault() else {
        return true;
    };
    cx.notice(fault, Policy::Fail);
    false
}
