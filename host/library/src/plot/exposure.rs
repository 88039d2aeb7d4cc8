//! The plots of a plan on ticks, redrawn in the user's unit of exposure.

use deciban::Interval;

use super::{Axis, Figure, Panel};
use crate::design::Clock;

impl Figure {
    /// For a figure whose x is n.
    pub fn in_exposure(mut self, clock: Clock) -> Self {
        for panel in &mut self.panels {
            panel.scale_x("Exposure", clock.exposure(1));
            for mark in &mut panel.marks {
                // These names go on to give a number of ticks.
                for (start, name) in [("maximum n", "longest exposure"), ("at n =", "at the end")] {
                    if mark.name.starts_with(start) {
                        mark.name = name.into();
                    }
                }
            }
        }
        self
    }
}

impl Panel {
    /// Multiplies every x by `factor`.
    pub(super) fn scale_x(&mut self, title: &str, factor: f64) {
        self.x = scaled(&self.x, title, factor);
        self.marks.iter_mut().flat_map(|mark| &mut mark.points).for_each(|point| point.0 *= factor);
    }

    /// The same for y.
    pub(super) fn scale_y(&mut self, title: &str, factor: f64) {
        self.y = scaled(&self.y, title, factor);
        self.marks.iter_mut().flat_map(|mark| &mut mark.points).for_each(|point| point.1 *= factor);
    }
}

fn scaled(axis: &Axis, title: &str, factor: f64) -> Axis {
    Axis::linear(title, Interval::new(factor * axis.span.lower, factor * axis.span.upper))
}
