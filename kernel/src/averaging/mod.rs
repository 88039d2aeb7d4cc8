//! Averaging a likelihood over a hypothesis, which Bayes factors and posteriors both rest on.

mod peaks;
mod prior;
mod product;

pub(crate) use prior::{Prior, Support};
pub(crate) use product::Product;
