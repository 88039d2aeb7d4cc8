//! Integrals with known values, shared by the tests and by `benchmarks/integrals`.

pub mod draws;
pub mod families;
pub mod held_out;
pub mod standard;
pub mod textbook;

use deciban::Interval;

pub type Parameters = [f64; 5];

/// In C's calling convention, so that every program calls the very same code.
pub type Function = extern "C" fn(f64, &Parameters) -> f64;

#[derive(Clone, Copy, Debug)]
pub struct Problem {
    pub f: Function,
    pub parameters: Parameters,
    pub range: Interval,
    pub exact: f64,
}

impl Problem {
    pub fn at(&self, x: f64) -> f64 {
        (self.f)(x, &self.parameters)
    }

    pub fn is_met_by(&self, value: f64, tolerance: f64) -> bool {
        (value - self.exact).abs() <= tolerance * self.exact.abs()
    }
}

/// `problem!(|x, a, b| integrand, lower, upper, exact)`, where `a` and `b` are local variables.
macro_rules! problem {
    (|$x:ident $(, $name:ident)*| $integrand:expr, $lower:expr, $upper:expr, $exact:expr) => {{
        extern "C" fn f($x: f64, parameters: &super::Parameters) -> f64 {
            let [$($name,)* ..] = *parameters;
            $integrand
        }
        let (given, mut parameters): (&[f64], _) = (&[$($name),*], [0.0; 5]);
        parameters[..given.len()].copy_from_slice(given);
        Problem { f, parameters, range: deciban::Interval::new($lower, $upper), exact: $exact }
    }};
}
use problem;
