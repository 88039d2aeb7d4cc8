//! What every kind of sequential test has in common.

use super::Verdict;
use crate::Error;

/// A test that takes observations until it reaches a verdict. The first verdict is final.
///
/// This is all that a test station needs to count with, and to survive a loss of power: it saves
/// the [`state`](Self::state) and the verdict whenever the test [`must_save`](Self::must_save),
/// and gives both back to [`restore`](Self::restore).
///
/// ```
/// use deciban::sequential::{Monitor, Outcome, Plan, SequentialTest};
///
/// let mut test = Monitor::new(Plan::from_risks(0.01, 0.05, 0.05, 0.10))?;
/// let saved = test.state();
/// test.take(Outcome::Pass.into())?;
/// assert!(!test.must_save(&saved));
/// test.take(Outcome::Fail.into())?;
/// assert!(test.must_save(&saved));
/// # Ok::<(), deciban::Error>(())
/// ```
pub trait SequentialTest {
    /// What the test takes in, such as the result of a unit.
    type Observation: Copy;

    /// All that the test has to remember of its observations. The default is that of none.
    type State: Copy + Default + PartialEq;

    /// Takes one observation, and returns the verdict once there is one.
    ///
    /// An observation that is refused, or that comes after the verdict, changes nothing.
    fn take(&mut self, observation: Self::Observation) -> Result<Option<Verdict>, Error>;

    /// Where the test stands.
    fn state(&self) -> Self::State;

    /// The verdict, once the test has stopped.
    fn verdict(&self) -> Option<Verdict>;

    /// Whether falling back to `saved` could favour the lot, so that the state must be saved now.
    ///
    /// Losing a pass only delays `accept`, while losing a failure could bring it about. A verdict
    /// must be saved whatever this says.
    fn must_save(&self, saved: &Self::State) -> bool;

    /// Takes up a test that had reached `state` and `verdict`, and returns its verdict.
    ///
    /// Without a verdict, the test decides as if it had just reached the state.
    fn restore(
        &mut self,
        state: Self::State,
        verdict: Option<Verdict>,
    ) -> Result<Option<Verdict>, Error>;
}
