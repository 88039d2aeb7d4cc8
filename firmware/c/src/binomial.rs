//! The binomial Bayes factor.

use core::mem::MaybeUninit;

use deciban::{Binomial, Hypothesis, bayes_factor};

use crate::{DECIBAN_INVALID, DecibanStatus, status};

/// How a hypothesis spreads its belief.
pub type DecibanFamily = u8;
/// Parameters: the value.
pub const DECIBAN_POINT: DecibanFamily = 0;
/// Parameters: the shapes a and b.
pub const DECIBAN_BETA: DecibanFamily = 1;
/// Parameters: the lower and the upper end.
pub const DECIBAN_UNIFORM: DecibanFamily = 2;
/// Parameters: the mean and the standard deviation.
pub const DECIBAN_NORMAL: DecibanFamily = 3;
/// Parameters: location, scale and degrees of freedom. With one degree it is a Cauchy.
pub const DECIBAN_STUDENT: DecibanFamily = 4;

/// Which values a hypothesis allows.
pub type DecibanRegion = u8;
/// All.
pub const DECIBAN_ANYWHERE: DecibanRegion = 0;
/// Those from `lower` to `upper`.
pub const DECIBAN_WITHIN: DecibanRegion = 1;
/// All others.
pub const DECIBAN_OUTSIDE: DecibanRegion = 2;

/// A claim about a rate. Fields that are left zero mean no restriction.
#[repr(C)]
#[allow(missing_docs)]
pub struct DecibanHypothesis {
    pub family: DecibanFamily,
    pub parameters: [f64; 3],
    pub region: DecibanRegion,
    pub lower: f64,
    pub upper: f64,
}

impl DecibanHypothesis {
    fn convert(&self) -> Option<Hypothesis> {
        let [first, second, third] = self.parameters;
        let whole = match self.family {
            DECIBAN_POINT => Hypothesis::point(first),
            DECIBAN_BETA => Hypothesis::beta(first, second),
            DECIBAN_UNIFORM => Hypothesis::uniform(first, second),
            DECIBAN_NORMAL => Hypothesis::normal(first, second),
            DECIBAN_STUDENT => Hypothesis::student(first, second, third),
            _ => return None,
        };
        match self.region {
            DECIBAN_ANYWHERE => Some(whole),
            DECIBAN_WITHIN => Some(whole.within(self.lower, self.upper)),
            DECIBAN_OUTSIDE => Some(whole.outside(self.lower, self.upper)),
            _ => None,
        }
    }
}

/// The natural logarithm of the Bayes factor for `h1` against `h0`. It is written only on success.
///
/// A plan's hypotheses are about the failure rate, so pass its failures as `successes`.
#[unsafe(no_mangle)]
pub extern "C" fn deciban_binomial(
    successes: u64,
    trials: u64,
    h0: Option<&DecibanHypothesis>,
    h1: Option<&DecibanHypothesis>,
    ln_bf10: Option<&mut MaybeUninit<f64>>,
) -> DecibanStatus {
    let [h0, h1] = [h0, h1].map(|hypothesis| hypothesis?.convert());
    let (Some(h0), Some(h1), Some(result)) = (h0, h1, ln_bf10) else { return DECIBAN_INVALID };
    let evidence = Binomial::new(successes, trials).and_then(|data| bayes_factor(&data, &h0, &h1));
    status(evidence.map(|evidence| result.write(evidence.ln_bf10())))
}

/// The same for two rates, in a sixth of the flash. An acceptance plan's rates are
/// `PLAN_H0.parameters[0]` and `PLAN_H1.parameters[0]`.
#[unsafe(no_mangle)]
pub extern "C" fn deciban_between_rates(
    successes: u64,
    trials: u64,
    h0: f64,
    h1: f64,
    ln_bf10: Option<&mut MaybeUninit<f64>>,
) -> DecibanStatus {
    let Some(result) = ln_bf10 else { return DECIBAN_INVALID };
    let evidence = Binomial::new(successes, trials).and_then(|data| data.between_rates(h0, h1));
    status(evidence.map(|evidence| result.write(evidence.ln_bf10())))
}
