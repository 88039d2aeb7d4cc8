//! From a file or an instrument to units, with every line accounted for.
//!
//! Reading has three steps. A source gives rows with line numbers. A layout names the
//! columns, and a [`Table`] gives the rows of data under it. A [`Selection`] turns those into units
//! of a [`Log`] or into [`Observations`].
//!
//! A line is set aside only if it could not be a result. If it could, or if two readings of it
//! differ, the input is refused with a [`ReadError`]. What could make only an accept wrong is a
//! [`Mention`] of a failure or a [`Log::doubt`], which a run looks at before it accepts.

mod account;
mod cell;
mod doubts;
mod error;
mod groups;
mod labels;
mod layout;
mod log;
mod measurements;
mod observations;
mod row;
mod selection;
mod source;
mod table;

pub use account::{Account, Aside, Used};
pub use cell::{Limits, Mark, Numbers, PhysicalUnit, is_result_word, looks_numeric, split_unit};
pub use doubts::Mention;
pub use error::{Cause, ReadError};
pub use groups::{Name, are_reversed};
pub(crate) use labels::Labels;
pub use layout::{Holds, Wanted};
pub use log::{Answer, Criterion, Exposure, Judge, Log, LogRequest, Unit, Unread};
pub use observations::{Arrangement, Observation, Observations};
pub use row::Row;
pub use selection::{Column, Filter, Keep, ResultOptions, Selection, UnitKey};
pub use source::{Cells, DataSource, Frame, Input, open_text};
pub use table::Table;

pub use crate::excerpt::Excerpt;

type Result<T, E = ReadError> = std::result::Result<T, E>;
