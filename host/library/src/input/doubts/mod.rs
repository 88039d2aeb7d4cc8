//! The four facts that an accept needs. Each is evident from the values, stated by the user, or in
//! doubt.
//!
//! | Fact | Where |
//! |---|---|
//! | Every failure is counted | `mentions` |
//! | Each counted row is another unit | `columns` |
//! | All rows are the lot | `lots` |
//! | The right column decides | `columns` |

mod column;
mod columns;
mod lots;
mod mentions;

pub use columns::Columns;
pub use lots::{Belonging, Lots};
pub use mentions::{Mention, Mentions};
