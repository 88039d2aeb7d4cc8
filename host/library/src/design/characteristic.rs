//! The operating characteristic as a table, with the quality that leaves the inspection.
//!
//! AOQ, AOQL and ATI assume rectifying inspection: a rejected lot is tested in full, and every
//! defective that is found is replaced by a good unit.

use anyhow::Result;
use serde::Serialize;

use super::lot::LotLattice;
use super::search::least;
use super::{Boundaries, Goal, Lattice};

/// The table's failure rates, as multiples of the AQL and of the RQL.
const TIMES_AQL: [f64; 3] = [0.0, 0.5, 1.0];
const TIMES_RQL: [f64; 8] = [0.1, 0.3, 0.4, 0.6, 0.8, 1.0, 1.5, 2.0];

/// The AOQL is sought on a grid of this many rates, and then between the best one's neighbours.
const GRID: u64 = 24;

/// What an acceptance plan does at a range of failure rates.
#[derive(Clone, Debug, Serialize)]
pub struct Characteristic {
    /// From the lowest rate up.
    pub oc: Vec<OcRow>,
    /// The highest AOQ at any failure rate.
    pub aoql: f64,
    /// The failure rate that gives it.
    pub aoql_at: f64,
}

/// What it does at one failure rate.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct OcRow {
    /// The failure rate of the lots that come in.
    pub rate: f64,
    /// The same as a count, in a lot of known size.
    pub defectives: Option<u64>,
    /// The chance of accepting.
    pub p_accept: f64,
    /// The mean sample size.
    pub asn: f64,
    /// The average outgoing quality: the failure rate of the lots that go out.
    pub aoq: f64,
    /// The average total inspection of a lot of known size.
    pub ati: Option<f64>,
}

/// Works out [`OcRow`]s for one plan.
pub struct OcCurve(Walker);

enum Walker {
    Process(Lattice),
    Lot(LotLattice, u64),
}

impl OcCurve {
    /// Without a lot size, lots are taken to be far larger than their samples.
    pub fn new(goal: &dyn Goal, boundaries: &Boundaries) -> Self {
        Self(match goal.lot() {
            Some(lot) => Walker::Lot(LotLattice::new(boundaries, lot.size), lot.size),
            None => Walker::Process(Lattice::new(boundaries)),
        })
    }

    /// In a lot, the rate is rounded to whole defectives.
    pub fn at(&self, rate: f64) -> Result<OcRow> {
        Ok(match &self.0 {
            Walker::Process(lattice) => {
                let found = lattice.at(rate)?;
                let (p_accept, asn) = (found.for_h0, found.mean_n);
                OcRow { rate, defectives: None, p_accept, asn, aoq: rate * p_accept, ati: None }
            }
            Walker::Lot(lattice, size) => {
                let (size, defectives) = (*size as f64, (rate * *size as f64).round());
                let found = lattice.at(defectives as u64);
                OcRow {
                    rate: defectives / size,
                    defectives: Some(defectives as u64),
                    p_accept: found.operating.for_h0.min(1.0),
                    asn: found.operating.mean_n,
                    aoq: found.escaped / size,
                    ati: Some(found.tested_if_accepted + size * found.operating.for_h1),
                }
            }
        })
    }

    /// The rate with the highest AOQ, and that AOQ.
    fn peak(&self, rql: f64) -> Result<(f64, f64)> {
        // A process is searched as if it were a lot with a million defectives at the RQL.
        let size = if let Walker::Lot(_, size) = self.0 { size as f64 } else { (1e6 / rql).ceil() };
        let aoq = |defectives: u64| match &self.0 {
            Walker::Lot(lattice, _) => Ok(lattice.without_mean_n(defectives).escaped / size),
            Walker::Process(_) => self.at(defectives as f64 / size).map(|row| row.aoq),
        };
        let mut highest = rql;
        while highest < 1.0 && self.at(highest)?.p_accept > 1e-3 {
            highest = (1.5 * highest).min(1.0);
        }
        let last = (highest * size).round() as u64;
        let (stride, mut best) = (last.div_ceil(GRID).max(1), (0, 0.0));
        for defectives in (0..=last).step_by(stride as usize) {
            let found = aoq(defectives)?;
            best = if found > best.1 { (defectives, found) } else { best };
        }
        let (from, to) = (best.0.saturating_sub(stride), (best.0 + stride).min(last));
        let falls = |defectives| Ok(defectives == to || aoq(defectives + 1)? <= aoq(defectives)?);
        let peak = least(from..=to, best.0, falls)?.unwrap_or(to);
        Ok((peak as f64 / size, aoq(peak)?))
    }
}

impl Characteristic {
    pub(super) fn of(goal: &dyn Goal, boundaries: &Boundaries) -> Result<Self> {
        let (curve, [aql, rql]) = (OcCurve::new(goal, boundaries), goal.rates());
        let mut rates = Vec::from(TIMES_AQL.map(|times| times * aql));
        rates.extend(TIMES_RQL.map(|times| (times * rql).min(1.0)));
        rates.sort_by(f64::total_cmp);
        let mut oc = rates.into_iter().map(|rate| curve.at(rate)).collect::<Result<Vec<_>>>()?;
        oc.dedup_by(|next, last| next.rate <= last.rate * (1.0 + 1e-12));
        let (aoql_at, aoql) = curve.peak(rql)?;
        Ok(Self { oc, aoql, aoql_at })
    }
}
