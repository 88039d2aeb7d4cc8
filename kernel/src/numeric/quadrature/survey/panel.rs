//! Where a panel lies, and what to do if it is not accurate enough.

use crate::Interval;
use crate::numeric::quadrature::grid::Grid;
use crate::numeric::quadrature::map::Map;
use crate::numeric::quadrature::remedy::Remedy;

#[derive(Clone, Copy)]
pub struct Panel {
    pub map: Map,
    /// In the map's variable `u`.
    pub span: Interval,
    pub grid: &'static Grid,
    pub remedy: Remedy,
}

impl Panel {
    /// The `u` of a sample. The ends stand in for the guards.
    pub fn place(&self, index: u8) -> f64 {
        match self.grid.places.get(usize::from(index)..) {
            _ if index == 0 => self.span.lower,
            Some([place, _, ..]) => self.middle() + 0.5 * self.span.length() * place,
            _ => self.span.upper,
        }
    }

    pub fn middle(&self) -> f64 {
        0.5 * self.span.lower + 0.5 * self.span.upper
    }

    /// The values of `x` between two of `u`.
    pub fn between(&self, from: f64, to: f64) -> Interval {
        ordered(self.map.at(from), self.map.at(to))
    }

    pub fn extent(&self) -> Interval {
        self.between(self.span.lower, self.span.upper)
    }
}

pub(super) fn ordered(a: f64, b: f64) -> Interval {
    if a < b { Interval::new(a, b) } else { Interval::new(b, a) }
}
