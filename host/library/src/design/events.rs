//! Plans for failures in an exposure: hours on test, cycles, or boards inspected.
//!
//! Exposure is counted in ticks so short that the Poisson process is a pass/fail stream to ten
//! digits. Such a plan is designed like any other, and then stated in the user's unit.

use anyhow::{Context, Result, bail, ensure};
use deciban::sequential::Schedule;
use serde::{Deserialize, Serialize};

use super::{AcceptanceDesign, Basis, Batch, Goal, Looks, MAX_N, PlanRequest, Requirement, Risks};
use crate::format::{exact, tidy, up_to_digits};

/// The chance of a failure in one tick at the RQL is at most this, and over a tenth of it.
const PER_TICK: f64 = 1e-10;

/// Beyond these rates, one unit of exposure or one whole test has too many ticks.
const RATES: std::ops::RangeInclusive<f64> = 1e-12..=1e4;

/// How exposure is counted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clock {
    /// The ticks in one unit of exposure: a power of ten, so that decimal exposures are exact.
    pub ticks_per_unit: u64,
    /// Whether the plan was asked for by mean times between failures, rather than by rates.
    pub is_mtbf: bool,
}

/// A plan for events. The fields are those of an acceptance plan, with exposure in place of n.
#[derive(Serialize)]
pub struct EventsDesign {
    /// The same plan, counting ticks.
    #[serde(skip)]
    pub in_ticks: AcceptanceDesign,
    /// What a tick is.
    #[serde(flatten)]
    pub clock: Clock,
    /// Where the table comes from.
    pub basis: Basis,
    /// The rates are failures per unit of exposure.
    pub requested: Requirement,
    /// The Bayes factor that rejects.
    pub bf10: f64,
    /// The Bayes factor for the AQL that accepts.
    pub bf01: f64,
    /// The exact risks and mean exposures, if the plan is applied at each of its looks.
    #[serde(flatten)]
    pub risks: Risks,
    /// No verdict comes before this exposure.
    pub min_n: f64,
    /// The longest exposure.
    pub max_n: f64,
    /// The exposure between two looks, unless the plan decides at every moment.
    pub batch: Option<f64>,
    /// How many units gather exposure at once.
    pub on_test: u64,
    /// From zero failures up.
    pub table: Vec<ExposureRow>,
    /// The shortest test of fixed length with the same risks.
    pub fixed: FixedExposure,
}

/// With this many failures, the plan accepts from one exposure on and rejects up to another.
#[derive(Clone, Copy, Serialize)]
#[allow(missing_docs)]
pub struct ExposureRow {
    pub failures: u64,
    pub accept_from: Option<f64>,
    pub reject_until: Option<f64>,
}

/// Test for the exposure `n` and accept with up to `c` failures.
#[derive(Clone, Copy, Serialize)]
#[allow(missing_docs)]
pub struct FixedExposure {
    pub n: f64,
    pub c: u64,
    pub alpha: f64,
    pub beta: f64,
}

impl Clock {
    /// Ticks as exposure.
    pub fn exposure(&self, ticks: u64) -> f64 {
        ticks as f64 / self.ticks_per_unit as f64
    }

    /// A chance per tick as failures per unit of exposure.
    pub fn rate(&self, per_tick: f64) -> f64 {
        per_tick * self.ticks_per_unit as f64
    }

    /// A chance per tick in the user's terms, such as "an MTBF of 2000".
    pub fn describe(&self, per_tick: f64) -> String {
        match self.rate(per_tick) {
            rate if self.is_mtbf => format!("an MTBF of {}", exact(tidy(1.0 / rate, 6))),
            rate => format!("a rate of {}", exact(tidy(rate, 6))),
        }
    }

    /// Ticks as exposure, rounded up so that the exposure shown is enough.
    pub fn shown(&self, ticks: u64) -> String {
        exact(up_to_digits(self.exposure(ticks), 6))
    }

    /// How often a plan looks at its counts, as the end of a sentence.
    pub fn looks(&self, &Schedule { min_n, batch, .. }: &Schedule) -> String {
        let step = if batch == 1 {
            "at every moment".into()
        } else {
            format!("after each exposure of {}", self.shown(batch))
        };
        if min_n > batch { format!("{step} from {} on", self.shown(min_n)) } else { step }
    }

    fn ticks(&self, name: &str, units: u64) -> Result<u64> {
        let ticks = units.checked_mul(self.ticks_per_unit).filter(|&ticks| ticks <= MAX_N);
        ticks.with_context(|| format!("`{name}` must be at most {}", MAX_N / self.ticks_per_unit))
    }
}

impl EventsDesign {
    /// `min_n`, `max_n` and a `batch` that is given count units of exposure.
    pub(super) fn new(request: &PlanRequest) -> Result<Self> {
        let [aql, rql, below] = rates(request)?;
        let limit = rql.or(below).context("give both `aql` and `rql`, or `below`")?;
        ensure!(
            RATES.contains(&limit),
            "a bad product must have from {:e} to {:e} failures per unit of exposure; choose another unit",
            RATES.start(),
            RATES.end()
        );
        ensure!(
            aql.is_none_or(|aql| (0.0..limit).contains(&aql)),
            "`aql` must be from 0 to below `rql`"
        );
        let on_test = request.on_test.unwrap_or(1);
        ensure!(on_test > 0, "`on_test` must be at least 1");
        let digits = ((limit / PER_TICK).log10() - 1e-9).ceil().max(0.0) as u32;
        let clock = Clock { ticks_per_unit: 10u64.pow(digits), is_mtbf: !request.mtbf.is_empty() };
        let per_tick = |rate: Option<f64>| rate.map(|rate| rate / clock.ticks_per_unit as f64);
        let batch = match request.batch {
            Some(Batch::Of(units)) => Some(Batch::Of(clock.ticks("batch", units)?)),
            other => other,
        };
        let in_ticks = PlanRequest {
            aql: per_tick(aql),
            rql: per_tick(rql),
            below: per_tick(below),
            max_n: request.max_n.map(|units| clock.ticks("max_n", units)).transpose()?,
            min_n: clock.ticks("min_n", request.min_n)?,
            batch,
            ..request.clone()
        };
        let (looks, max_n) = in_ticks.schedule()?;
        if let Some(max_n) = max_n.filter(|_| batch != Some(Batch::Any)) {
            let needed = in_ticks.requirement()?.smallest_fixed(looks)?.n;
            let needed_units = clock.exposure(needed).ceil();
            ensure!(max_n >= needed, "these risks need a `max_n` of {needed_units} or more");
        }
        Ok(Self::stated(in_ticks.acceptance(looks, max_n)?, clock, on_test, looks))
    }

    fn stated(in_ticks: AcceptanceDesign, clock: Clock, on_test: u64, looks: Looks) -> Self {
        let AcceptanceDesign { basis, requested, ref performance, fixed, .. } = in_ticks;
        let (exposure, per_unit) = (|ticks| clock.exposure(ticks), clock.ticks_per_unit as f64);
        let Risks { asn_aql, asn_rql, .. } = performance.risks;
        let row = |row: &super::TableRow| ExposureRow {
            failures: row.failures,
            accept_from: row.accept_from.map(exposure),
            reject_until: row.reject_until.map(exposure),
        };
        let [aql, rql] = [requested.aql, requested.rql].map(|rate| tidy(clock.rate(rate), 15));
        Self {
            clock,
            basis,
            requested: Requirement { aql, rql, ..requested },
            bf10: performance.bf10,
            bf01: performance.bf01,
            risks: Risks {
                asn_aql: asn_aql / per_unit,
                asn_rql: asn_rql / per_unit,
                ..performance.risks
            },
            min_n: exposure(in_ticks.min_n),
            max_n: exposure(in_ticks.max_n),
            batch: (looks.batch > 1).then(|| exposure(looks.batch)),
            on_test,
            table: in_ticks.table.iter().map(row).collect(),
            fixed: FixedExposure {
                n: exposure(fixed.n),
                c: fixed.c,
                alpha: fixed.alpha,
                beta: fixed.beta,
            },
            in_ticks,
        }
    }
}

/// The AQL, the RQL and the limit to demonstrate, as far as they are given.
fn rates(request: &PlanRequest) -> Result<[Option<f64>; 3]> {
    ensure!(request.mtbf.iter().all(|&time| time > 0.0), "an `mtbf` must be above 0");
    match request.mtbf[..] {
        [] => Ok([request.aql, request.rql, request.below]),
        [limit] => Ok([None, None, Some(1.0 / limit)]),
        [good, bad] if good > bad => Ok([Some(1.0 / good), Some(1.0 / bad), None]),
        _ => bail!(
            "`mtbf` is a good product's and then a bad one's, which is lower, or one to demonstrate"
        ),
    }
}
