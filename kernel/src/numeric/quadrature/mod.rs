//! Adaptive Gauss-Legendre quadrature, without a heap.
//!
//! | For | Use |
//! |---|---|
//! | Any function | [`area`], or [`area_by_slices`] to evaluate many nodes in one call |
//! | A function that is known by its logarithm, such as a likelihood | [`integrate`] |
//! | A fixed number of nodes | [`GaussLegendre`] |

// The range is cut into panels. A panel is sampled on a `grid`, through a `map` (a change of
// variable), and `panel` estimates its error. `adaptive` picks the worst panel, `remedy` reads from
// its samples what is wrong, and `survey` replaces it. Some words have a meaning of their own here:
//
// guard    a sample just inside an end of a panel, which checks the fit and adds no area
// rough    the fit's coefficients fall too slowly for a smooth function
// flatten  to map a singular end by a power of the distance
// spread   to map a peak or a steep end by a sinh
// faint    the share of a height or an area that is too small to matter
// blur     the error that comes from rounding `x`
// doubt    the error of a power law that stands in where no `f64` can go
//
// Thresholds without a stated reason were chosen for the fewest calls on the integrals in
// `tests/integrals`, other than `held_out.rs`. Those in `remedy` only steer the search; whether a
// result is accepted is up to `panel`, `survey/judge.rs` and `survey/seams.rs`.

mod adaptive;
mod climb;
mod grid;
mod integrand;
mod law;
mod locate;
mod map;
mod panel;
mod quick;
mod remedy;
mod rule;
mod survey;
mod sweep;

pub use rule::GaussLegendre;
pub(crate) use sweep::Sweep;

use core::iter::repeat;

use crate::error::{Error, require_finite, require_positive};
use crate::interval::Interval;
use crate::numeric::elementary::{exp, ln};
use adaptive::{Panels, ROUNDING};
use climb::{Summit, climb};
use grid::GRID_16;
use integrand::Integrand;
use panel::{Fit, LEAST_ERROR_SHARE};
use quick::larger;
use survey::Survey;

/// The relative error that the crate asks of its own integrals.
pub const TOLERANCE: f64 = 1e-12;

/// How many panels of an [`area`] can be open to improvement at a time.
const OPEN_PANELS: usize = 48;

/// How many places are tried before a function counts as zero everywhere.
const SEARCH_PLACES: u16 = 1024;

/// `integrate` starts again if it meets a logarithm this far above the top that it had found.
const OVERLOOKED: f64 = 300.0;
const MOST_STARTS: usize = 8;

/// Where a function is highest, and how far from there it changes noticeably.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Peak {
    /// The position of the maximum, to within a width or two.
    pub at: f64,
    /// The standard deviation of a bell, or the decay length of a slope.
    pub width: f64,
}

/// The result of [`area`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Area {
    /// The integral.
    pub value: f64,
    /// An estimate of its absolute error.
    pub error: f64,
    /// At how many places the integrand was evaluated.
    pub evaluations: u32,
}

/// The result of [`integrate`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Integral {
    /// The logarithm of the integral.
    pub ln_value: f64,
    /// An estimate of the integral's relative error, which is the absolute error of `ln_value`.
    pub relative_error: f64,
    /// How often the integrand was called.
    pub evaluations: u32,
}

/// `∫ f(x) dx` over `range`, to the relative `tolerance`.
///
/// The range may be infinite. The integrand may change sign, and have jumps, kinks, several peaks
/// and integrable singularities. It is never called at an end of the range.
///
/// A tolerance below 1.4e-14 counts as that. Where the signs cancel to zero, the result is zero
/// within `error`. NaN, an integral that diverges, and one that cannot be had to the tolerance in
/// 200,000 evaluations give [`Error::NoConvergence`]. As with any method that samples, a narrow
/// peak that leaves no trace at any node is missed: cut the range there.
///
/// ```
/// use deciban::Interval;
/// use deciban::quadrature::area;
///
/// let found = area(|x| (-x).exp() / x.sqrt(), Interval::starting_at(0.0), 1e-10)?;
/// assert!((found.value - std::f64::consts::PI.sqrt()).abs() < 1e-10);
/// # Ok::<(), deciban::Error>(())
/// ```
#[inline]
pub fn area(mut f: impl FnMut(f64) -> f64, range: Interval, tolerance: f64) -> Result<Area, Error> {
    area_by_slices(|nodes| nodes.iter_mut().for_each(|x| *x = f(*x)), range, tolerance)
}

/// [`area`] of an integrand that replaces each node in a slice by its value there.
///
/// A slice has up to 64 nodes, so work that they share is done once, and vector code can be used.
///
/// ```
/// use deciban::Interval;
/// use deciban::quadrature::area_by_slices;
///
/// let square = |nodes: &mut [f64]| nodes.iter_mut().for_each(|x| *x *= *x);
/// assert!((area_by_slices(square, Interval::new(0.0, 3.0), 1e-12)?.value - 9.0).abs() < 1e-12);
/// # Ok::<(), deciban::Error>(())
/// ```
#[inline]
pub fn area_by_slices(
    mut f: impl FnMut(&mut [f64]),
    range: Interval,
    tolerance: f64,
) -> Result<Area, Error> {
    require_positive(tolerance, "the tolerance")?;
    let integrand = &mut Integrand::new(&mut f, range.non_empty()?);
    match range.length().is_finite() {
        true => over_finite_range(integrand, range, tolerance),
        false => survey(integrand, range, Start::Nothing, tolerance),
    }
}

/// `ln ∫ exp(ln_f(x)) dx` over `range`, to the relative `tolerance`.
///
/// This is [`area`] for a function that may be far beyond the range of an `f64`, or far narrower
/// than `range`. It climbs from `peak` to the top and measures the width there, so a poor hint
/// only costs evaluations. A second peak is found if it leaves a trace at any node.
///
/// ```
/// use deciban::Interval;
/// use deciban::quadrature::{Peak, integrate};
///
/// let cauchy = |x: f64| -(x * x).ln_1p();
/// let area = integrate(cauchy, Interval::REAL, Peak { at: 0.0, width: 1.0 }, 1e-12)?;
/// assert!((area.ln_value.exp() - std::f64::consts::PI).abs() < 1e-12);
/// # Ok::<(), deciban::Error>(())
/// ```
pub fn integrate(
    mut ln_f: impl FnMut(f64) -> f64,
    range: Interval,
    mut peak: Peak,
    tolerance: f64,
) -> Result<Integral, Error> {
    require_finite(peak.at, "the position of the peak")?;
    require_positive(peak.width, "the width of the peak")?;
    require_positive(tolerance, "the tolerance")?;
    let (range, mut evaluations) = (range.non_empty()?, 0u32);
    let mut ln_f = |x| {
        evaluations = evaluations.saturating_add(1);
        ln_f(x)
    };
    for _ in 0..MOST_STARTS {
        let summit = climb(&mut ln_f, range, peak)?;
        let ln_unit = summit.ln_height.max(f64::MIN);
        let mut highest = (peak.at, ln_unit + OVERLOOKED);
        let mut f = |nodes: &mut [f64]| {
            for node in nodes.iter_mut() {
                let ln_value = ln_f(*node);
                if ln_value > highest.1 && ln_value.is_finite() {
                    highest = (*node, ln_value);
                }
                *node = ln_value - ln_unit;
            }
            super::lanes::map(nodes, exp);
        };
        // A logarithm of 10^6 is not known to better than 10^-10, however fine the panels.
        let noise = (4.0 * f64::EPSILON * ln_unit.abs()).min(0.1);
        let start =
            if summit.ln_height.is_finite() { Start::Summit(&summit) } else { Start::Nothing };
        let found = survey(&mut Integrand::new(&mut f, range), range, start, tolerance + noise);
        if highest.1 == ln_unit + OVERLOOKED {
            let Area { value, error, .. } = found?;
            let relative_error = if value > 0.0 { error / value } else { 0.0 };
            return Ok(Integral { ln_value: ln_unit + ln(value), relative_error, evaluations });
        }
        peak.at = highest.0;
    }
    Err(Error::NoConvergence)
}

/// Many integrals need only one small panel, and no survey.
#[inline(never)]
fn over_finite_range(
    integrand: &mut Integrand<'_>,
    range: Interval,
    tolerance: f64,
) -> Result<Area, Error> {
    let mut values = [0.0; GRID_16.size()];
    GRID_16.lay_over(range, &mut values);
    integrand.replace(&mut values);
    let (fit, half, evaluations) =
        (Fit::new(GRID_16, &values), 0.5 * range.length(), integrand.evaluations);
    let rounding = larger(ROUNDING, f64::EPSILON * range.upper.abs() / half);
    let error = larger(fit.error(LEAST_ERROR_SHARE), rounding * fit.magnitude);
    if error < tolerance * fit.area.abs() && fit.is_nearly_resolved() {
        return Ok(Area { value: half * fit.area, error: half * error, evaluations });
    }
    survey(integrand, range, Start::Panel(&values, &fit), tolerance)
}

/// What is known when a survey starts.
#[derive(Clone, Copy)]
enum Start<'a> {
    Nothing,
    /// The samples of a small panel over the whole range.
    Panel(&'a [f64], &'a Fit),
    Summit(&'a Summit),
}

#[inline(never)]
fn survey(
    integrand: &mut Integrand<'_>,
    range: Interval,
    start: Start<'_>,
    tolerance: f64,
) -> Result<Area, Error> {
    if let Some(found) = attempt(integrand, range, start, tolerance)? {
        return Ok(found);
    }
    let Some(peak) = search(integrand, range) else {
        return Ok(Area { value: 0.0, error: 0.0, evaluations: integrand.evaluations });
    };
    let summit = climb(&mut |x| ln(integrand.at([x])[0].abs()), range, peak)?;
    attempt(integrand, range, Start::Summit(&summit), tolerance)?.ok_or(Error::NoConvergence)
}

/// `None` if every sample was zero.
fn attempt(
    integrand: &mut Integrand<'_>,
    range: Interval,
    start: Start<'_>,
    tolerance: f64,
) -> Result<Option<Area>, Error> {
    let mut open = heapless::Vec::<_, OPEN_PANELS>::new();
    let mut survey = Survey::new(integrand, Panels::new(&mut open), range, tolerance);
    match start {
        Start::Nothing => survey.cover()?,
        Start::Panel(values, fit) => survey.begin(values, fit)?,
        Start::Summit(&Summit { at, reach, .. }) => {
            // Next to a singular end, most of the area can lie far beyond the reach.
            let breadth = (1e24 * larger(reach[0], reach[1])).min(1.0);
            survey.surround(range, at, reach.map(|reach| 0.25 * reach), breadth)?;
        }
    }
    survey.finish()
}

/// A place where the integrand is not zero: among evenly spaced ones, or at distances of every
/// magnitude from zero and from the ends.
fn search(integrand: &mut Integrand<'_>, range: Interval) -> Option<Peak> {
    let scale = if range.length().is_finite() { range.length() } else { 1e9 };
    // Most places lie within a factor of e^40 from the scale, and a few go down as far as an `f64`.
    let (near, deep) =
        ((1..SEARCH_PLACES).zip(repeat(40.0)), (1..SEARCH_PLACES / 8).zip(repeat(740.0)));
    near.chain(deep).find_map(|(index, depth)| {
        // With its bits reversed, the index goes from coarse steps to fine ones.
        let share = f64::from(index.reverse_bits()) / 65_536.0;
        let distance = scale * exp(-depth * share);
        let (start, end) = (range.lower + distance, range.upper - distance);
        let places = [range.lower + share * scale, start, end, distance, -distance];
        let inside = places.into_iter().filter(|&x| range.lower < x && x < range.upper);
        let at = inside.into_iter().find(|&x| integrand.at([x])[0] != 0.0)?;
        Some(Peak { at, width: 1e-3 * distance })
    })
}
