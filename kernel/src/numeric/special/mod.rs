//! Special functions, as logarithms. The manual's accuracy page lists their measured errors.

mod beta;
mod cylinder;
mod fourfold;
mod gamma;
mod hypergeometric;
mod incomplete_beta;
mod normal;
mod wide;

pub(crate) use beta::{BetaKernel, BetaView, require_shape};
pub(crate) use cylinder::Cylinder;
pub(crate) use fourfold::Fourfold;
pub(crate) use gamma::{LN_SQRT_TAU, ln_beta_by_stirling};
pub use gamma::{ln_beta, ln_gamma};
pub(crate) use hypergeometric::{exponential_integral_series, gauss_series, sum_terms};
pub(crate) use incomplete_beta::student_tail;
pub use incomplete_beta::{Tails, ln_incomplete_beta};
pub(crate) use normal::{far_voigt, ln_normal_area};
