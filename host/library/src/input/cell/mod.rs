//! What a single cell can say: a number with its unit, a result, or that it has no value.

mod number;
mod shape;
mod unit;
mod words;

pub use number::{Mark, Numbers, is_digits, looks_numeric};
pub use shape::{Shape, are_numbered_alike, has_digit, is_time, outline, tokens_of};
pub use unit::{Limits, PhysicalUnit, is_quantity, split_bound, split_unit};
pub use words::{
    FAILURES, Missing, Words, is_among, is_failure_word, is_not_available, is_pass_word,
    is_result_word, is_same_label, is_truth, mentions_error, starts_with_trouble, words_of,
};
