//! Each integrator behind one signature. All call the integrand through the same pointer.

use std::ffi::{c_int, c_void};

use deciban::Interval;
use gkquad::Tolerance;
use gkquad::single::Integrator;

use crate::integrals::{Function, Parameters, Problem};

const PANELS: usize = 1000;

/// The integral to a relative tolerance, or `None` if the program reports a failure.
pub type Program = fn(&Problem, f64) -> Option<f64>;

pub const ALL: [(&str, Program); 4] =
    [("deciban", deciban), ("GSL", gsl), ("gkquad", gkquad), ("quadrature", double_exponential)];

fn deciban(problem: &Problem, tolerance: f64) -> Option<f64> {
    Some(deciban::quadrature::area(|x| problem.at(x), problem.range, tolerance).ok()?.value)
}

fn gkquad(problem: &Problem, tolerance: f64) -> Option<f64> {
    let integrator = Integrator::new(|x: f64| problem.at(x));
    let mut integrator = integrator.tolerance(Tolerance::Relative(tolerance)).max_iters(PANELS);
    integrator.run(problem.range.lower..problem.range.upper).estimate().ok()
}

/// This crate takes only finite ranges and absolute tolerances. So it gets QUADPACK's change of
/// variable, and is told the size of the result.
fn double_exponential(problem: &Problem, tolerance: f64) -> Option<f64> {
    let (Interval { lower, upper }, goal) = (problem.range, tolerance * problem.exact.abs());
    let folded = |t: f64| {
        let x = (1.0 - t) / t;
        let sum =
            if lower.is_finite() { problem.at(lower + x) } else { problem.at(x) + problem.at(-x) };
        sum / (t * t)
    };
    let found = match upper.is_finite() {
        true => quadrature::integrate(|x| problem.at(x), lower, upper, goal),
        false => quadrature::integrate(folded, 0.0, 1.0, goal),
    };
    (found.error_estimate <= goal).then_some(found.integral)
}

#[repr(C)]
struct GslFunction<'a>(Function, &'a Parameters);

#[link(name = "gsl")]
#[link(name = "gslcblas")]
#[rustfmt::skip]
unsafe extern "C" {
    fn gsl_set_error_handler_off() -> *mut c_void;
    fn gsl_integration_workspace_alloc(panels: usize) -> *mut c_void;
    fn gsl_integration_qags(f: &GslFunction, lower: f64, upper: f64, absolute: f64, relative: f64,
        panels: usize, space: *mut c_void, value: &mut f64, error: &mut f64) -> c_int;
    fn gsl_integration_qagiu(f: &GslFunction, lower: f64, absolute: f64, relative: f64,
        panels: usize, space: *mut c_void, value: &mut f64, error: &mut f64) -> c_int;
    fn gsl_integration_qagi(f: &GslFunction, absolute: f64, relative: f64,
        panels: usize, space: *mut c_void, value: &mut f64, error: &mut f64) -> c_int;
}

thread_local! {
    // SAFETY: neither call has a precondition. The workspace is allocated once, outside the timing.
    static WORKSPACE: *mut c_void = unsafe {
        gsl_set_error_handler_off();
        gsl_integration_workspace_alloc(PANELS)
    };
}

fn gsl(problem: &Problem, tolerance: f64) -> Option<f64> {
    let (f, Interval { lower, upper }) =
        (&GslFunction(problem.f, &problem.parameters), problem.range);
    let (value, error, space) = (&mut 0.0, &mut 0.0, WORKSPACE.with(|space| *space));
    // SAFETY: the workspace has room for `PANELS`, and belongs to this thread.
    let status = unsafe {
        match (lower.is_finite(), upper.is_finite()) {
            (true, true) => {
                gsl_integration_qags(f, lower, upper, 0.0, tolerance, PANELS, space, value, error)
            }
            (true, false) => {
                gsl_integration_qagiu(f, lower, 0.0, tolerance, PANELS, space, value, error)
            }
            (false, _) => gsl_integration_qagi(f, 0.0, tolerance, PANELS, space, value, error),
        }
    };
    (status == 0).then_some(*value)
}
