//! What a single cell can say: a number with its unit, a result, or that it has no value.

mod number;
mod unit;
mod words;

pub use number::{Mark, Numbers, looks_numeric};
pub use unit::{Limits, PhysicalUnit, is_quantity, split_unit};
pub use words::{
    Missing, Words, is_among, is_failure_word, is_not_available, is_result_word, is_same_label,
    is_truth, mentions_error, mentions_failure, starts_with_trouble, words_of,
};
