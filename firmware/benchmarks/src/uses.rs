//! Calls of the kernel whose arguments the optimiser cannot see, so that all their code is linked.

#![allow(missing_docs)]

use core::hint::black_box as any;

use deciban::quadrature::{GaussLegendre, Peak, area, integrate};
use deciban::sequential::measurement::{Cutoffs, MeasurementMonitor};
use deciban::sequential::{
    Chart, ChartedPlan, FiniteLot, LineMonitor, LinePlan, Monitor, Outcome, SequentialTest, Verdict,
};
use deciban::special::{ln_beta, ln_gamma, ln_incomplete_beta};
use deciban::*;

const POINT: Hypothesis = Hypothesis::point(0.5);

pub fn x() -> f64 {
    any(0.0)
}

pub fn n() -> u64 {
    any(0)
}

#[inline]
pub fn monitor(chart: impl Fn() -> &'static Chart) -> Verdict {
    let mut monitor = Monitor::constant(chart);
    loop {
        if let Some(verdict) = monitor.observe(any(Outcome::Pass)) {
            return verdict;
        }
    }
}

pub fn default_binomial() -> Result<Evidence, Error> {
    Binomial::new(n(), n())?.against_beta(x(), x(), x())
}

pub fn any_test(data: Result<impl Likelihood, Error>) -> Result<Evidence, Error> {
    bayes_factor(&data?, &any(POINT), &any(POINT))
}

pub fn whole_kernel() -> [Result<(), Error>; 6] {
    [special_functions(), binomial(), measurements(), models(), sequential(), measured()]
}

fn special_functions() -> Result<(), Error> {
    any((ln_gamma(x())?, ln_beta(x(), x())?, ln_incomplete_beta(x(), x(), x())?));
    any(area(any, any(Interval::REAL), x())?);
    any(const { GaussLegendre::<8>::new() }.area(any, any(Interval::UNIT)));
    any(integrate(any, any(Interval::REAL), Peak { at: x(), width: x() }, x())?);
    Ok(())
}

fn binomial() -> Result<(), Error> {
    let data = Binomial::new(any(0), any(0))?;
    any((data.ln_probability(x())?, data.tails(x())?));
    any((data.against_beta(x(), x(), x())?, data.between_rates(x(), x())?));
    analyse(&any(TwoProportions::new(n(), n(), n(), n())?))?;
    analyse(&data)
}

fn measurements() -> Result<(), Error> {
    let (mut sample, mut pairs) = any((Sample::of_spread(any(&[]))?, Pairs::new()));
    any((sample.push(x())?, pairs.push(x(), x())?, sample.mean(), sample.sd()));
    any((sample.t_against(x())?, sample.t_between(pairs.x(), x())?, pairs.t_against(x())?));
    any((pairs.correlation()?, pairs.variance_correlation()?));
    let mut variances = any(PairedVariances::new());
    any((variances.push(x(), x())?, variances.test()?.preferred()));
    let (mut values, mut paired) = any((OneMean::new(), PairedMeans::new()));
    any((values.push(x())?, paired.push(x(), x())?, values.test(x())?, paired.test(x())?));
    let forms = Sample::from_summary(n(), x(), x())?.compare_means(&sample, x())?;
    any(forms.choose(&any(POINT), &any(POINT))?);
    analyse(&any([Estimate::normal(x(), x())?, Estimate::student(x(), x(), x())?])[0])?;
    analyse(&any(TStatistic::two_sample(x(), any(0), any(0))?))?;
    analyse(&any(Correlation::new(x(), any(0))?))
}

fn models() -> Result<(), Error> {
    any(models::bic(x(), any(0), any(0), any(models::Penalty::Usual))?);
    any(models::posterior_probabilities(any(&[]))?.last());
    Ok(())
}

fn analyse(data: &dyn Classical) -> Result<(), Error> {
    any((data.estimate(), data.p_value(x(), any(Tail::Both))?, data.confidence_interval(x())?));
    let evidence = bayes_factor(data, &any(POINT), &any(POINT))?;
    any((evidence.bf10(), evidence.p_h1(x())?, evidence.favours(), evidence.strength().label()));
    let posterior = Posterior::new(data, &any(POINT))?;
    any((posterior.quantile(x())?, posterior.summary(x())?, posterior.ln_density(x())?));
    Ok(())
}

fn measured() -> Result<(), Error> {
    let Some(plan) = any(None) else { return Ok(()) };
    let mut monitor = any(MeasurementMonitor::new(plan, any::<&[Cutoffs]>(&[]))?);
    any((monitor.observe(x())?, monitor.doubt(), monitor.evidence(), monitor.speaks_against(x())));
    any((monitor.veto(), monitor.stand_in(Interval::new(x(), x()))));
    Ok(())
}

fn sequential() -> Result<(), Error> {
    let Some(rule) = any(None::<ChartedPlan>) else { return Ok(()) };
    let mut monitor = any(Monitor::new(rule)?);
    any((monitor.observe(any(Outcome::Pass)), monitor.record(any(0), any(0))?, monitor.counts()));
    any((
        monitor.expose(n(), n())?,
        FiniteLot::from_rates(n(), x(), x())?.evidence(monitor.counts())?,
    ));
    let mut line = any(LineMonitor::new(LinePlan::from_rates(x(), x(), x())?)?);
    any((line.take(any(Outcome::Pass.into()))?, line.plan().recent(line.state())));
    any(line.restore(any(line.state()), any(None))?);
    any(monitor.restore(any(monitor.state()), any(None))?);
    Ok(())
}
