//! Covering an interval with panels, halved as often as need be, without a list of them.

/// The length of a stretch, counted in its smallest panels.
const WHOLE: u64 = 1 << 52;

/// An interval that is covered from its inner end: by one panel, or else each half in the same way.
pub(super) struct Stretch {
    inner: f64,
    pub outer: f64,
    /// The length covered so far, and that of the next panel.
    done: u64,
    size: u64,
}

impl Stretch {
    pub fn new(inner: f64, outer: f64) -> Self {
        Self { inner, outer, done: if inner == outer { WHOLE } else { 0 }, size: WHOLE }
    }

    /// From `inner` towards `end`, for no more than `length`.
    pub fn towards(inner: f64, end: f64, length: f64) -> Self {
        let left = end - inner;
        Self::new(inner, if length < left.abs() { inner + length.copysign(left) } else { end })
    }

    pub fn is_covered(&self) -> bool {
        self.done == WHOLE
    }

    /// The middle of the next panel, and the signed distance from there to its outer end.
    /// Once all is covered, the distance is that of the last panel.
    pub fn panel(&self) -> (f64, f64) {
        let unit = (self.outer - self.inner) * (0.5 / WHOLE as f64);
        (self.inner + unit * (2 * self.done + self.size) as f64, unit * self.size as f64)
    }

    /// Puts the panel's inner half in its place, if it can be halved.
    pub fn halve(&mut self) -> Option<()> {
        self.size /= 2;
        (self.size > 0).then_some(())
    }

    /// Moves on to the smallest outer half that is still left.
    pub fn advance(&mut self) {
        self.done += self.size;
        if !self.is_covered() {
            self.size = self.done & self.done.wrapping_neg();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_only_around_a_bad_point() {
        let (mut stretch, mut ends) = (Stretch::new(8.0, 0.0), std::vec::Vec::new());
        while !stretch.is_covered() {
            let (middle, half) = stretch.panel();
            if (middle - 5.2).abs() < -half && half < -0.5 {
                stretch.halve().unwrap();
            } else {
                ends.push([middle - half, middle + half]);
                stretch.advance();
            }
        }
        assert_eq!(ends, [[8.0, 6.0], [6.0, 5.0], [5.0, 4.0], [4.0, 0.0]]);
    }
}
