//! The way that a run took, in bounded memory.

use deciban::sequential::Counts;

const MOST_MARKS: usize = 2048;

/// The counts after each failure or batch. A long run keeps every second, fourth, ... of them.
#[derive(Clone, Debug, Default)]
pub struct Path {
    marks: Vec<Counts>,
    offered: u64,
    halvings: u32,
}

impl Path {
    pub fn mark(&mut self, counts: Counts) {
        self.offered += 1;
        if self.offered.trailing_zeros() < self.halvings {
            return;
        }
        self.marks.push(counts);
        if self.marks.len() == MOST_MARKS {
            self.marks = self.marks.iter().copied().skip(1).step_by(2).collect();
            self.halvings += 1;
        }
    }

    /// The start of the run, its marks, and `end`.
    pub fn until(&self, end: Counts) -> Vec<Counts> {
        let marks = self.marks.iter().copied().take_while(|mark| mark.n < end.n);
        [Counts::default()].into_iter().chain(marks).chain([end]).collect()
    }
}
