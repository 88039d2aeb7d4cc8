//! Telling from a panel's samples whether it has a singular end, or only a steep one.

use crate::numeric::elementary::sqrt;
use crate::numeric::quadrature::grid::{GRID_16, Grid};
use crate::numeric::quadrature::panel::Fit;
use crate::numeric::quadrature::quick::rough_log2;

/// Under a power law, the second ratio of steps is about the first to this power.
const RATIO_POWER: f64 = 0.37;

/// If it is this many bits above that, the samples level off before the end.
const LEVELLING: f64 = 0.9;

/// A square is enough for a singularity whose last coefficient is below this over the size cubed.
const WEAK: f64 = 0.4;

/// The ends that keep a panel from being accurate.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub lower: bool,
    pub upper: bool,
    pub kind: End,
}

#[derive(Clone, Copy)]
pub(super) enum End {
    /// The samples follow a power or a logarithm, which a map of this power flattens.
    Singular(u8),
    /// They level off within the length of the panel, halved this many times.
    Steep(u8),
    /// It may be a weak singularity, or a pole beyond the end.
    Unclear(u8),
}

impl Ends {
    #[inline(always)]
    pub fn read(grid: &Grid, values: &[f64], fit: &Fit, is_level: bool) -> Option<Self> {
        let [below, above] = pulls(fit)?;
        let (&low, &[a, b, c, d]) = values.first_chunk().zip(values.last_chunk())?;
        let (near, far) = if below > above { (low, [d, c, b, a]) } else { ([d, c, b, a], low) };
        let distances = grid.places.first_chunk::<4>()?.map(|place| 0.5 + 0.5 * place);
        let is_small = grid.size() == GRID_16.size();
        // On a larger panel these four samples are so close that a smooth function is a parabola.
        if !is_small && !is_level && is_parabola(distances, near) {
            return None;
        }

        // The ratio of the first two steps from the end tells which power of the distance it follows.
        let roots = distances.map(sqrt);
        let ([found, next], [line, _], [root, root_next]) =
            (steps(near), steps(distances), steps(roots));
        let is_like = |law: f64| (found - law).abs() < 0.07 * law;
        let (bits, next_bits) = (rough_log2(found / root), rough_log2(next / root_next));
        let is_one_sided = below > 5.0 * above || above > 5.0 * below;
        let kind = if found > line
            && next > 0.0
            && next_bits - RATIO_POWER * bits > LEVELLING
            && is_one_sided
        {
            // Follow the power law of the inner steps back to the height at the end.
            let power = (0.5 * (next_bits - 0.9)).max(1.0);
            let halvings = rough_log2(found) / power - rough_log2(distances[1]);
            End::Steep((halvings + 0.5).clamp(3.0, 15.0) as u8)
        } else if is_like(root) || is_like(root * roots[2] / roots[0]) {
            End::Singular(2)
        } else if found > 1.5 * line
            && *values.get(values.len() / 2)? != 0.0
            && (!is_small || fit.fall() > 0.1)
        {
            let power = if found < 1.5 * root { 4 } else { 8 };
            if fit.is_rough { End::Singular(power) } else { End::Unclear(power) }
        } else {
            let is_weak = grid.size().pow(3) as f64 * fit.unresolved < WEAK * fit.magnitude;
            End::Unclear(if is_weak { 2 } else { 4 })
        };
        // A strong singularity at one end drowns the coefficients of a weak one at the other.
        let is_both = matches!(kind, End::Singular(4..)) && is_small && steps(far)[0] > 1.5 * line;
        Some(Self {
            lower: below > 0.4 * above || is_both,
            upper: above > 0.4 * below || is_both,
            kind,
        })
    }
}

/// The share of the lower and of the upper end in the coefficients. `None` unless these fall slowly
/// and all pull the same way, as they do where an end is the cause.
#[inline(always)]
fn pulls(fit: &Fit) -> Option<[f64; 2]> {
    let [even, odd] = fit.coefficients[0];
    let slack = 0.02 * (even.abs() + odd.abs());
    let is_steady = |is_odd: bool, first: f64| {
        fit.coefficients.is_sorted_by(|before, after| {
            let signed = |pair: &[f64; 2]| first.signum() * if is_odd { pair[1] } else { pair[0] };
            let (before, after) = (signed(before), signed(after));
            first.abs() < slack || (after > 0.15 * before && after < before)
        })
    };
    (is_steady(false, even) && is_steady(true, odd))
        .then(|| [(even - odd).abs(), (even + odd).abs()])
}

/// Whether the two second divided differences agree.
fn is_parabola([p, q, r, s]: [f64; 4], [a, b, c, d]: [f64; 4]) -> bool {
    let slopes = [(b - a) / (q - p), (c - b) / (r - q), (d - c) / (s - r)];
    let (outer, inner) = ((slopes[1] - slopes[0]) / (r - p), (slopes[2] - slopes[1]) / (s - q));
    (outer - inner).abs() < 0.2 * outer.abs()
}

/// The ratio of each step to the next.
fn steps([a, b, c, d]: [f64; 4]) -> [f64; 2] {
    [(b - a) / (c - b), (c - b) / (d - c)]
}
