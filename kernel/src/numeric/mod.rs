//! The numerical methods beneath the likelihoods. None of them knows of hypotheses or evidence.

pub(crate) mod density;
pub(crate) mod elementary;
pub(crate) mod lanes;
pub(crate) mod mass;
pub mod quadrature;
pub(crate) mod root;
pub mod special;
pub(crate) mod step;
