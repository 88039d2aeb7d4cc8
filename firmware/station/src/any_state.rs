//! The state of any kind of test, as the wire and the journal carry it.

use core::fmt;

use deciban::sequential::measurement::Sums;
use deciban::sequential::{Counts, LineState};
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// What a test has counted. A new kind of test is a new last variant.
///
/// Pass/fail counts are encoded bare, so a host that runs only such tests may read them as
/// [`Counts`]. Any other variant follows counts that cannot occur.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[serde(rename_all = "snake_case")]
#[serde(remote = "Self")] // The derived encoding becomes inherent functions, which `Tagged` calls.
pub enum AnyState {
    /// That of a test on pass/fail results.
    PassFail(Counts),
    /// That of a line that is being watched.
    Line(LineState),
    /// That of a test on failures in an exposure. Its passes are ticks.
    #[allow(missing_docs)]
    Exposure { counts: Counts, ticks_per_unit: u64 },
    /// That of a test on measurements.
    Measured(Sums),
}

/// Says that a variant's number and fields follow.
const ESCAPE: Counts = Counts { n: 0, failures: 1 };

#[derive(Serialize, Deserialize)]
struct Tagged(#[serde(with = "AnyState")] AnyState);

/// The form in text, such as a run's record: the counts, and any other kind's whole state.
#[derive(Serialize, Deserialize)]
struct Readable {
    n: u64,
    failures: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    state: Option<Tagged>,
}

impl AnyState {
    /// The units tested and those of them that failed, which every kind of test counts.
    pub const fn counts(self) -> Counts {
        match self {
            Self::PassFail(counts) | Self::Exposure { counts, .. } => counts,
            Self::Line(state) => state.counts,
            Self::Measured(sums) => sums.counts(),
        }
    }

    /// The counts, if the test is on pass/fail results.
    pub const fn pass_fail(self) -> Option<Counts> {
        if let Self::PassFail(counts) = self { Some(counts) } else { None }
    }
}

impl Default for AnyState {
    fn default() -> Self {
        Self::PassFail(Counts::default())
    }
}

impl Serialize for AnyState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            let Counts { n, failures } = self.counts();
            let state = self.pass_fail().is_none().then_some(Tagged(*self));
            return Readable { n, failures, state }.serialize(serializer);
        }
        match self.pass_fail() {
            Some(counts) => (counts,).serialize(serializer),
            None => (ESCAPE, Tagged(*self)).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for AnyState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            let Readable { n, failures, state } = Readable::deserialize(deserializer)?;
            return Ok(state.map_or(Self::PassFail(Counts { n, failures }), |Tagged(state)| state));
        }
        deserializer.deserialize_tuple(2, StateVisitor)
    }
}

struct StateVisitor;

impl<'de> Visitor<'de> for StateVisitor {
    type Value = AnyState;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the state of a test")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<AnyState, A::Error> {
        let state = match parts.next_element()? {
            Some(ESCAPE) => parts.next_element()?.map(|Tagged(state)| state),
            counts => counts.map(AnyState::PassFail),
        };
        state.ok_or_else(|| de::Error::missing_field("state"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_bare_and_an_unknown_kind_is_refused() {
        let state = AnyState::PassFail(Counts { n: 5, failures: 1 });
        assert_eq!(postcard::to_slice(&state, &mut [0; 9]).unwrap(), [5, 1]);
        let read = |bytes| postcard::take_from_bytes::<AnyState>(bytes).ok();
        assert_eq!(read(&[5, 1, 9]), Some((state, &[9][..])));
        assert_eq!(read(&[0, 1, 0, 5, 1, 9]), Some((state, &[9][..])));
        let line = LineState { counts: Counts { n: 5, failures: 1 }, level: 7, recent_passes: 2 };
        assert_eq!(read(&[0, 1, 1, 5, 1, 14, 2, 9]), Some((AnyState::Line(line), &[9][..])));
        assert_eq!(read(&[0, 1, 99, 5, 1, 9]), None);
    }
}
